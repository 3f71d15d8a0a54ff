"""What the corrections make of each version's questions, and of the answers to them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from msgspec.structs import replace

from ..document.phrases import joined
from ..errors import UserError, unknown
from ..formula.numbers import values_in
from ..option_marks import marks
from ..paper.model import Version
from ..question.given import Given, in_digits, read_answer
from ..question.judge import RIGHT, Verdict, judge
from ..question.model import Answer, ManyOf, Option, Question
from ..wording import say
from .corrections import UNJUDGED, Action, Correction, Corrections, Questions, is_mistake
from .counterparts import is_same_question, meaning

DROPPED = Verdict("dropped")


class Ruling(NamedTuple):
    """On one question of one student's paper."""

    action: Action
    question: Question | None = None  # With its corrected key, if that has changed.
    optional: tuple[int, ...] = ()  # In select-all, the options that may be ticked or left.
    values: tuple[Answer, ...] = ()  # The numbers that are right besides the key.
    credit: Fraction | None = None  # The share of its points that was given by hand.

    def verdict(self, own: Verdict, given: Given, earlier: Sequence[Given]) -> Verdict:
        """`own` is the verdict without this ruling."""
        if self.action in UNJUDGED:
            return DROPPED if self.action == "drop" else RIGHT
        verdict = self._against(self.question, given, earlier) if self.question else own
        if self.credit is None or self.credit == verdict.credit:
            return verdict
        if self.credit == 1:
            return RIGHT
        return verdict._replace(outcome="partly" if self.credit else "wrong", credit=self.credit)

    def _against(self, question: Question, given: Given, earlier: Sequence[Given]) -> Verdict:
        left = set(self.optional).difference(given.options)
        if left and not left.issuperset(question.keys):
            options = [
                replace(one, correct=False) if i in left else one
                for i, one in enumerate(question.options)
            ]
            question = replace(question, options=tuple(options))
        ways = [question, *(replace(question, answer=one) for one in self.values)]
        return max((judge(one, given, earlier) for one in ways), key=lambda one: one.credit)


def as_corrected(version: Version, rulings: Mapping[int, Ruling]) -> Version:
    """With the keys that its answers were marked by."""
    questions = list(version.questions)
    for position, ruling in rulings.items():
        questions[position] = ruling.question or questions[position]
    return replace(version, questions=tuple(questions))


class Rulings:
    """Applies corrections to one version at a time, and notes where one has no counterpart."""

    def __init__(self, questions: Questions, corrections: Corrections) -> None:
        self._questions = questions
        self._by_place: dict[int, list[Correction]] = defaultdict(list)
        for one in corrections:
            if one.action != "points":
                self._by_place[questions.place(one.question)].append(one)
        self.changes_keys = any(one.answers for one in corrections)
        self.without: dict[Correction, set[str]] = defaultdict(set)  # The versions' labels.
        self._unfound = {(c.question, a) for c in corrections for a in c.answers if is_mistake(a)}
        self._mistakes: dict[str, set[str]] = defaultdict(set)

    def of(self, version: Version) -> dict[int, Ruling]:
        """By position. If any correction `changes_keys`, the version must be unpacked whole."""
        rulings = {}
        for planned, corrections in self._by_place.items():
            position = version.position(planned)
            if corrections[0].action in UNJUDGED:
                rulings[position] = Ruling(corrections[0].action)
            elif ruling := self._ruling(version, version.questions[position], corrections):
                rulings[position] = ruling
        return rulings

    def check_mistakes(self) -> None:
        """Once all versions have been seen."""
        for label, mistake in sorted(self._unfound):
            problem = unknown("mistake", mistake, sorted(self._mistakes[label]))
            raise UserError("correct.in_question", label=label, problem=problem)

    def _ruling(
        self, version: Version, question: Question, corrections: list[Correction]
    ) -> Ruling | None:
        found: dict[Action, list[Option]] = {"key": [], "accept": []}
        for one in corrections:
            counterparts = [self._counterpart(one.question, question, a) for a in one.answers]
            if one.action == "key" and question.options:
                counterparts = self._new_keys(one.question, question, counterparts)
            if counterparts and all(counterparts):
                found[one.action] += filter(None, counterparts)
            else:
                self.without[one].add(version.label)
        if not any(found.values()):
            return None
        if question.options:
            return _with_options(question, found["key"], found["accept"])
        return _with_values(question, found["key"], found["accept"], self._questions.lang)

    def _new_keys(
        self, label: str, question: Question, named: list[Option | None]
    ) -> list[Option | None]:
        """The right options under a new key, of whose options this version has those `named`.

        The teacher has judged only the first version's options, so any other stays as it is.
        """
        letters = [marks("en")[key] for key in self._questions[label].keys]
        old = [self._counterpart(label, question, letter) for letter in letters]
        right = [one for one in question.options if one.correct]
        new = [one for one in question.options if one in named or (one in right and one not in old)]
        return [] if new == right and not all(named) else [*new]

    def _counterpart(self, label: str, question: Question, answer: str) -> Option | None:
        """This version's option for that answer. A typed number is given as a trap."""
        first, offered = self._questions[label], question.options or question.traps
        if is_mistake(answer):
            self._mistakes[label].update(m for one in offered for m in one.mistakes)
            option = next((one for one in offered if one.mistakes == (answer,)), None)
            if option:
                self._unfound.discard((label, answer))
            return option
        if first.options:
            own = first.options[marks("en").index(answer)]
        else:
            given = read_answer(first, answer, "thousands")
            if (verdict := judge(first, given)).outcome == "right":  # The old key.
                return _trap(question.answer.text)
            if verdict.trap is None:
                return _trap(in_digits(first, given)) if is_same_question(first, question) else None
            own = first.traps[verdict.trap]
        wanted = meaning(first, own)
        alike = [one for one in offered if meaning(question, one) == wanted]
        return own if own in alike else alike[0] if len(alike) == 1 else None


def _trap(text: str) -> Option:
    return Option(text, None, False, (), "", (text.replace("-", "−"),), ())


def _with_options(question: Question, key: list[Option], accepted: list[Option]) -> Ruling:
    def corrected(option: Option) -> Option:
        is_right = option in accepted or (option in key if key else option.correct)
        if is_right == option.correct:
            return option
        return replace(option, correct=is_right, mistakes=(), why="", feedback=())

    options = tuple(map(corrected, question.options))
    right = [one for one in options if one.correct]
    line = joined([one.line or (one.text,) for one in right], " / ")
    answer = replace(question.answer, text=" / ".join(one.text for one in right), line=line)
    is_ticked = type(question.response) is ManyOf
    optional = [i for i, one in enumerate(question.options) if is_ticked and one in accepted]
    changed = _rekeyed(question) if key else question
    changed = replace(changed, options=options, answer=answer)
    return Ruling("key" if key else "accept", changed, tuple(optional))


def _with_values(
    question: Question, key: list[Option], accepted: list[Option], lang: str
) -> Ruling:
    def as_answer(trap: Option) -> Answer:
        value = float(values_in(trap.text)[0])
        return replace(question.answer, text=trap.text, line=trap.line, value=value, exact=None)

    first, *others = [*([] if key else [question.answer]), *map(as_answer, [*key, *accepted])]
    either = f" {say('correct.or', lang)} "
    answer = replace(first, line=joined([one.line for one in (first, *others)], either))
    traps = tuple([one for one in question.traps if one not in key and one not in accepted])
    changed = replace(_rekeyed(question) if key else question, answer=answer, traps=traps)
    return Ruling("key" if key else "accept", changed, values=tuple(others))


def _rekeyed(question: Question) -> Question:
    """Without the solution and the follow-through, which both lead to the old key."""
    part = question.part and replace(question.part, follows=None)
    return replace(question, steps=(), figure=None, part=part)

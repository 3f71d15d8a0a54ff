"""What a teacher corrects after an exam, as plain data, and how it is read from what they type."""

import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import chain
from typing import Literal

from msgspec import Struct

from ..errors import UserError
from ..formula.typed_numbers import read_number
from ..names import fold, plain_digits
from ..option_marks import marks, read_marks
from ..paper.model import Paper
from ..paper.numbering import question_labels
from ..paper.student import Student
from ..question.given import read_answer
from ..question.model import ManyOf, NumberList, OneNumber, Question, WrittenAnswer

# `accept` adds to the key, and `key` replaces it.
Action = Literal["drop", "full-credit", "accept", "key", "points"]
UNJUDGED: tuple[Action, ...] = ("drop", "full-credit")  # With these, no answer matters.

_THOUSANDS = re.compile(r"[-−]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?")
_ONE_OR_TWO = re.compile(r"([-−]?\d+),(\d+%?)")
_MISTAKE = re.compile(r"[^\W\d_][\w-]{2,}")


class Correction(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    action: Action
    question: str  # Its label in the first version: "8" or "3a".
    answers: tuple[str, ...] = ()  # The first version's letters or numbers, or mistakes' ids.
    # The rest is for one student's points.
    name: str = ""
    number: str = ""
    points: float | None = None  # None takes back those that were given earlier.
    rows: tuple[str, ...] = ()  # Tells their class from another: see `hand_points`.

    @property
    def student(self) -> Student:
        return Student(self.name, self.number)


Corrections = tuple[Correction, ...]
_WHOLE_CLASS = Student("")  # The `student` of any correction but points.


class UndoFirstError(UserError):
    """A saved correction contradicts a new one. Its `label` is their question's."""


class Questions:
    """The first version's questions, by which corrections name those of every version."""

    def __init__(self, paper: Paper) -> None:
        first = paper.versions[0]
        self.lang, self.version = paper.lang, first.label
        self.planned = first.as_planned()
        self.labels = question_labels(self.planned, paper.lang)
        self._places = {label: place for place, label in enumerate(self.labels)}

    def place(self, label: str) -> int:
        if label not in self._places:
            raise self._unknown(label)
        return self._places[label]

    def __getitem__(self, label: str) -> Question:
        return self.planned[self.place(label)]

    def unjudged(self, corrections: Corrections) -> list[int]:
        """The places of those whose answers do not matter."""
        return [self.place(one.question) for one in corrections if one.action in UNJUDGED]

    def named(self, text: str) -> list[str]:
        """Reads 8, 8번, Q8, 3(a), a list, and a range such as 1-20. 3 is all of 3a, 3b and 3c."""
        labels: list[str] = []
        for one in re.split(r"[,;]|(?<=[\d번])\s+(?=\d)", plain_digits(text)):
            ends = [self._parts(end) for end in re.split("[-~–]", one, maxsplit=1)]
            first, last = self.place(ends[0][0]), self.place(ends[-1][-1])
            if last < first or (ends[1:] and ends[0][1:] and "-" in one):  # 3-2 may mean 3b.
                raise self._unknown(one)
            labels += self.labels[first : last + 1]
        return labels

    def one(self, text: str) -> str:
        label, *more = self.named(text)
        if more:
            raise UserError("correct.which_one", text=text, labels=", ".join([label, *more]))
        return label

    def _parts(self, text: str) -> list[str]:
        found = re.fullmatch(r"(?:q|question|no|문항?|문제)?0*(\d+)번?([a-z]?)", fold(text))
        # Folding drops signs, and would make question 15 of 1.5 or 1/5.
        if not found or len(re.findall(r"\d+", text)) > 1:
            raise self._unknown(text)
        label = found[1] + found[2]
        return [one for one in self.labels if re.fullmatch(f"{label}[a-z]?", one)] or [label]

    def _unknown(self, text: str) -> UserError:
        return UserError("correct.no_question", text=text.strip()[:40], last=self.labels[-1])


def of_answers(
    questions: Questions, action: Action, label: str, typed: Iterable[str], saved: Corrections
) -> list[Correction]:
    """A new key, or answers to accept. Each accepted answer is a correction, to be undone alone."""
    question, answers = questions[label], read_answers(questions, label, typed)
    keys = [marks("en")[key] for key in question.keys] or [question.answer.text]
    if action == "accept":  # Beside a new key, the old one may be accepted.
        newer = (one.answers for one in saved if (one.action, one.question) == ("key", label))
        keys = list(next(newer, keys))
    others = [one for one in answers if one not in keys]
    if action == "accept" and type(question.response) is ManyOf and len(others) < len(answers):
        # Naming part of the key names a whole answer, so the rest of the key becomes optional.
        others += [one for one in keys if one not in answers]
    if not others and (action == "accept" or len(answers) == len(keys)):
        key = shown(question, keys, questions.lang)
        raise UserError("correct.already_right", label=label, key=key)
    if action == "key":
        return [Correction(action, label, answers)]
    return [Correction(action, label, (one,)) for one in others]


def read_answers(questions: Questions, label: str, typed: Iterable[str]) -> tuple[str, ...]:
    """As `Correction.answers` has them. Each text may itself be a list, such as "A,B"."""
    try:
        answers = [one for text in typed for one in _answers(questions[label], text.strip())]
    except UserError as error:
        raise UserError("correct.in_question", label=label, problem=error) from None
    letters = [letter for letter in marks("en") if letter in answers]
    return tuple(dict.fromkeys([*letters, *answers]))


def _answers(question: Question, text: str) -> list[str]:
    way = type(question.response)
    if way is WrittenAnswer:
        raise UserError("correct.written")
    marked = read_marks(text)
    if marked and not marked.rest and max(marked.places) < len(question.options):
        return [marks("en")[place] for place in sorted(marked.places)]
    for mistake, name in question.mistake_names.items():
        if fold(text) == fold(name) and fold(text):
            return [mistake]
    # A list has commas of its own, and so may a large number.
    is_whole = way is NumberList or (way is OneNumber and _THOUSANDS.fullmatch(text))
    if way is OneNumber and not is_whole and (both := _ONE_OR_TWO.fullmatch(text)):
        raise UserError("correct.one_or_two", before=both[1], after=both[2])
    parts = re.split(";" if is_whole else "[;,]", text)
    return [_answer(question, part.strip()) for part in parts]


def _answer(question: Question, text: str) -> str:
    if text in question.mistake_names and not read_marks(text):
        return text
    try:
        given = read_answer(question, text, "thousands", "position")
    except UserError:
        if _MISTAKE.fullmatch(text):  # Only another version may offer it, which marking shows.
            return text
        raise
    if len(given.options) == 1:
        return marks("en")[given.options[0]]
    if not given.numbers:
        raise UserError("correct.not_an_answer", text=text[:40])
    return given.text


def is_mistake(answer: str) -> bool:
    """Whether one of `Correction.answers` is a mistake's id."""
    return answer[:1].isalpha() and answer not in tuple(marks("en"))


def points_for(questions: Questions, student: Student, label: str, typed: str) -> Correction:
    high = questions[label].points
    try:
        number = read_number(typed.strip().removesuffix("점"))
        points = float(number.value) * (high / 100 if number.percent else 1)
    except (UserError, OverflowError):
        points = -1
    if not 0 <= points <= high + 0.005:  # A third of 10 is shown as 3.33.
        raise UserError("correct.points_range", label=label, text=typed[:40], high=f"{high:g}")
    return Correction("points", label, (), student.name, student.number, min(points, high))


def added(questions: Questions, saved: Corrections, new: Iterable[Correction]) -> Corrections:
    """Refuses those that contradict one another. Giving one again changes nothing."""
    result, given = list(saved), set[Correction]()
    # By question and student, so that a whole class's points are not all compared with each other.
    filed: dict[str, dict[Student, list[Correction]]] = defaultdict(lambda: defaultdict(list))
    for one in saved:
        filed[one.question][one.student].append(one)
    for one in new:
        by_student = filed[one.question]
        whose = (_WHOLE_CLASS, one.student) if one.action == "points" else tuple(by_student)
        for other in chain.from_iterable(by_student[student] for student in whose):
            if _conflict(other, one, other in given):
                both = {"one": described(questions, other), "other": described(questions, one)}
                if other in given:
                    raise UserError("correct.conflict", **both)
                raise UndoFirstError("correct.saved", label=one.question, **both)
        if one not in by_student[one.student]:
            by_student[one.student].append(one)
            result.append(one)
        given.add(one)
    return tuple(result)


def _conflict(earlier: Correction, later: Correction, is_same_run: bool) -> bool:
    actions = {earlier.action, later.action}
    if earlier == later:
        return False
    if actions == {"points"}:
        return is_same_run and earlier.student == later.student
    if earlier.action == "points" and not is_same_run:  # They may be another class's.
        return False
    return actions == {"key"} or not actions.isdisjoint(UNJUDGED)


def check(questions: Questions, corrections: Corrections) -> None:
    """Refuses corrections that marking cannot apply, as from a file that was edited by hand."""
    added(questions, (), [one for one in corrections if one.action != "points"])
    for one in corrections:
        question = questions[one.question]
        letters = tuple(marks("en")[: len(question.options)])
        for answer in one.answers:
            if not (answer in letters or is_mistake(answer) or _is_value(question, answer)):
                raise UserError("correct.not_an_answer", text=answer[:40])
        if bool(one.answers) != (one.action in ("accept", "key")):
            raise UserError("correct.answers_form", text=one.question)
        if one.points is not None:
            points_for(questions, one.student, one.question, f"{one.points:f}")
    if len({one.question for one in corrections if one.action == "drop"}) == len(questions.labels):
        raise UserError("correct.all_dropped")


def _is_value(question: Question, text: str) -> bool:
    return not question.options and bool(read_answer(question, text, "thousands").numbers)


def shown(question: Question, answers: Iterable[str], lang: str) -> str:
    """Options as the paper marks them, and mistakes by name."""
    names = question.mistake_names | dict(zip(marks("en"), marks(lang), strict=True))
    return ", ".join(names.get(one, one) for one in answers)


def described(questions: Questions, one: Correction) -> UserError:
    question = questions[one.question]
    is_tick = one.action == "accept" and type(question.response) is ManyOf
    return UserError(
        "correct.accept-tick" if is_tick else f"correct.{one.action}",
        label=one.question,
        answers=shown(question, one.answers, questions.lang),
        student=str(one.student) if one.name else one.number,
        points=f"{one.points or 0:.4g}",
        high=f"{question.points:.4g}",
    )

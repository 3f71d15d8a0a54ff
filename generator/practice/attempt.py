"""One try at a question: hints, steps and the answer, which is saved before any feedback."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from threading import RLock
from typing import Literal

from msgspec import Struct

from ..bank.schema import pick
from ..bank.sources import Source, Story
from ..document.phrases import phrase
from ..document.tree import Blocks, Paragraph, Step
from ..errors import UserError
from ..question.checkpoints import Checkpoint, Checkpoints, StepVerdict, scope_of
from ..question.given import Given, read_answer
from ..question.judge import Verdict, diagnosis, earned, judge
from ..question.model import ManyOf, NumberList, OneOf, Question, WrittenAnswer
from ..question.solution import solution
from ..solver.scope import Scope
from .hints import hints_for
from .history import History, Saved
from .schedule import Mark

LONGEST_ANSWER = 2000  # characters; the rest of a written answer is not kept

Outcome = Literal[
    "right",
    "helped",
    "recovered",  # Right after a wrong step, and recorded as wrong.
    "followed",  # Right on the student's own answer to an earlier part.
    "partly",
    "wrong",
    "unmarked",  # A written answer, until `mark_own` is called.
]


class AskAgainError(UserError):
    """The input was not marked. Show the message, and ask the same thing again."""


class Result(Struct, frozen=True):
    outcome: Outcome
    given: str
    chosen: int | None  # The position of the option, from 0.
    mistakes: tuple[str, ...]
    diagnosis: Blocks  # Of the student's own answer. The key and the working are in the question.
    picked: tuple[int, ...] = ()  # The positions of all the options picked or ticked.
    points: float = 0  # Out of the question's.


class Attempt:
    """Safe to share between threads. A question is recorded once, however often it is answered.

    For a part, `earlier` has the attempts at the parts before it.
    """

    def __init__(
        self,
        source: Source,
        question: Question,
        history: History,
        lang: str,
        earlier: Sequence["Attempt"] = (),
    ) -> None:
        self.question, self.lang, self.earlier = question, lang, tuple(earlier)
        self.title = pick(source.title, lang)  # Of the whole question, if this is a part.
        self.hints: list[Step] = []  # Those given so far.
        self.checked: list[StepVerdict] = []  # The steps taken so far.
        self.mark: Mark | None = None  # Set once it is in the history.
        self.result: Result | None = None
        self._source, self._history = source, history
        self._given = Given()
        self._saved: Saved | None = earlier[-1]._saved if earlier else None  # One row for a run.
        self._stepping = False
        self._lock = RLock()

    @property
    def parts_left(self) -> int:
        """In its run, after this one."""
        part = self.question.part
        return part.of - part.place - 1 if part else 0

    def hint(self) -> Step | None:
        """One more hint, if there is one. None gives the answer away."""
        with self._lock:
            if self.result or not self.hints_left:
                return None
            self.hints.append(self._hints_here[len(self.current_hints)])
            return self.hints[-1]

    @property
    def current_hints(self) -> list[Step]:
        """Those given on what is being asked now: step by step, on this step alone."""
        return [hint for hint in self._hints_here if hint in self.hints]

    @property
    def hints_left(self) -> int:
        return len(self._hints_here) - len(self.current_hints)

    @property
    def has_steps(self) -> bool:
        return bool(self._checkpoints and self._checkpoints.all)

    def start_steps(self) -> None:
        """From now on, `checkpoint` is the next intermediate value to ask for."""
        self._stepping = self.has_steps

    @property
    def checkpoint(self) -> Checkpoint | None:
        """None when it is the answer itself that is wanted."""
        if self._stepping and self._checkpoints and not self.result:
            return next(iter(self._checkpoints.all[len(self.checked) :]), None)
        return None

    def check(self, text: str) -> StepVerdict:
        """Judge the checkpoint's value. A wrong one makes the question count as wrong."""
        with self._lock:
            checkpoint = self.checkpoint
            if not (checkpoint and self._checkpoints):
                raise AskAgainError("drill.no_steps")
            try:
                verdict = self._checkpoints.judge(checkpoint, text)
            except UserError as error:
                raise AskAgainError(error.key, **error.values) from None
            if not verdict.right:
                self._record(f"{checkpoint.name}: {verdict.given}", "wrong", verdict.mistakes)
            self.checked.append(verdict)
            return verdict

    def answer(self, text: str) -> Result:
        """Judge options, numbers or words. Raises `AskAgainError` for what cannot be marked."""
        with self._lock:
            if self.result is None:
                self.result = self._judged(self._read(text.strip()))
            return self.result

    @property
    def awaits_own_mark(self) -> bool:
        return bool(self.result and self.result.outcome == "unmarked")

    def mark_own(self, met: int) -> Result:
        """The student's verdict on their written answer: how many lines of the guide it meets."""
        with self._lock:
            response = self.question.response
            if not (self.result and isinstance(response, WrittenAnswer)):
                raise AskAgainError("drill.nothing_written")
            lines = len(response.guide) or 1
            if not 0 <= met <= lines:
                raise AskAgainError("errors.out_of_range", name="met", low=0, high=lines)
            if self.awaits_own_mark:
                self.result = self._judged(self._given._replace(credit=Fraction(met, lines)))
            return self.result

    def _read(self, text: str) -> Given:
        question = self.question
        try:
            if isinstance(question.response, WrittenAnswer):  # Even a number is the answer itself.
                given = Given(text[:LONGEST_ANSWER])
            else:
                given = read_answer(
                    question, text, digits="position" if self.lang == "ko" else "either"
                )
        except UserError as error:
            raise AskAgainError(error.key, **error.values) from None
        if judge(question, given).outcome not in ("blank", "void"):
            return given
        match question.response:
            case OneOf():
                raise AskAgainError("drill.one_option")
            case ManyOf():
                raise AskAgainError("drill.some_options")
            case NumberList(heads):
                raise AskAgainError("answers.needs_values", count=len(heads))
            case WrittenAnswer():
                raise AskAgainError("drill.nothing_written")
        raise AskAgainError("errors.not_a_number", text=text)

    def _judged(self, given: Given) -> Result:
        question, text = self.question, given.text
        verdict, mistakes, why = self._verdict(given)
        outcome: Outcome
        if verdict.outcome == "unmarked":
            outcome = "unmarked"
        elif verdict.credit < 1:
            outcome = "partly" if verdict.credit else "wrong"
            self._record(text, "wrong", mistakes)
        elif self.mark == "wrong":
            outcome = "recovered"
        else:
            mark: Mark = "helped" if self.hints or self._stepping else "right"
            self._record(text, mark)
            outcome = "followed" if verdict.outcome == "followed" and self.earlier else mark
        self._given = given
        chosen, points = next(iter(given.options), None), float(earned(question, verdict))
        return Result(outcome, text, chosen, mistakes, why, given.options, points)

    def _verdict(self, given: Given) -> tuple[Verdict, tuple[str, ...], Blocks]:
        """With the mistakes that the answer reveals, and what to say of it."""
        question = self.question
        if self._checkpoints and (self.checked or self.hints):
            verdict = self._checkpoints.judge_answer(question, given)
            if verdict.outcome == "followed":
                return verdict, (), (Paragraph(phrase("drill.from_rounded", self.lang)),)
        else:
            verdict = judge(question, given, [attempt._given for attempt in self.earlier])
        if verdict.outcome == "too_few_digits":
            raise AskAgainError("drill.too_few_digits", places=question.answer.decimals)
        # A question keeps only the likeliest pairs of mistakes, and those only by name.
        if given.numbers and self._scope and not verdict.credit and len(verdict.mistakes) != 1:
            found = solution(self._scope, given.text)
            if found.got:
                return verdict, verdict.mistakes or found.got[:2], found.got_feedback
        opposite = tuple(one._replace(value=-one.value) for one in given.numbers)
        is_unexplained = opposite and verdict.credit < 1 and not verdict.mistakes
        if is_unexplained and judge(question, Given(numbers=opposite)).outcome == "right":
            return verdict, (), (Paragraph(phrase("drill.reversed", self.lang)),)
        return verdict, verdict.mistakes, diagnosis(question, verdict, self.lang)

    def _record(self, given: str, mark: Mark, made: tuple[str, ...] = ()) -> None:
        avoided = self._offered_mistakes() if mark == "right" else set()
        self._saved = self._history.record(
            self.question, given, mark, made, avoided, skill=self._source.skill, earlier=self._saved
        )
        self.mark = mark

    def _offered_mistakes(self) -> set[str]:
        """The mistakes that this question gave the student a chance to make."""
        question = self.question
        if question.calculation is None:
            return set(question.mistake_names)
        wrong = [one for one in (*question.options, *question.traps) if not one.correct]
        return {one.mistakes[0] for one in wrong if len(one.mistakes) == 1}

    @cached_property
    def _scope(self) -> Scope | None:
        if isinstance(self._source, Story) and self.question.kind in ("choice", "number"):
            return scope_of(self._source, self.question, self.lang)
        return None

    @cached_property
    def _checkpoints(self) -> Checkpoints | None:
        return Checkpoints(self._scope) if self._scope else None

    @property
    def _hints_here(self) -> list[Step]:
        if not (self._stepping and self._checkpoints):
            return self._all_hints
        checkpoint = self.checkpoint
        return self._checkpoints.hints(checkpoint) if checkpoint else self._all_hints[-1:]

    @cached_property
    def _all_hints(self) -> list[Step]:
        return hints_for(self._source, self.question, self.lang)

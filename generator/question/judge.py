"""The one judge of an answer, for the drill, marking and the practice page's tables.

It needs nothing but the question, so a record is enough.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Literal, NamedTuple

from ..document.phrases import joined, phrase
from ..document.tree import Blocks, Paragraph
from ..formula.functions.registry import cells
from ..formula.numbers import Number, Value, exact, is_number, meant, rounded, values_in
from ..formula.typed_numbers import Typed
from ..option_marks import marks
from .follow_through import followed_values
from .given import Given
from .model import ManyOf, NumberList, OneNumber, OneOf, Question, WrittenAnswer, is_all_or_nothing

Outcome = Literal[
    "right",
    "followed",  # Right on the student's own answer to an earlier part.
    "partly",
    "wrong",
    "too_few_digits",
    "void",
    "blank",
    "unmarked",  # A written answer that has not been given its points.
    "dropped",  # The teacher took the question out, after the exam.
]

_NONE, _ALL = Fraction(0), Fraction(1)
_NO_ANSWER = Given()
_MOST_PLACES = 22  # A number can be typed with 20 decimals, and a percent sign adds two.


class Verdict(NamedTuple):
    outcome: Outcome
    credit: Fraction = _NONE  # The share of the question's points.
    mistakes: tuple[str, ...] = ()  # What the answer reveals.
    # Where it went wrong, from 0: the option picked, the options misjudged, or a list's values.
    places: tuple[int, ...] = ()
    trap: int | None = None  # The known wrong number, or list, that was written.


RIGHT, FOLLOWED = Verdict("right", _ALL), Verdict("followed", _ALL)


class Band(NamedTuple):
    """The numbers, both ends included, that earn one verdict."""

    low: Number
    high: Number
    verdict: Verdict
    places: int | None = None  # If set, it holds only a number typed with that many decimals.

    def holds(self, typed: Typed) -> bool:
        return bool(self.low <= typed.value <= self.high) and self.places in (None, typed.places)


def judge(question: Question, given: Given, earlier: Sequence[Given] = ()) -> Verdict:
    """For a part, `earlier` has the answers to the parts before it, from (a) on."""
    if given == _NO_ANSWER:
        return Verdict("blank")
    if given.spoilt or (type(question.response) is OneOf and given.options[1:]):
        return Verdict("void")
    verdict = _against_key(question, given)
    if verdict.credit < 1:
        for value in followed_values(question, earlier):
            if (followed := _against_followed(value, question, given)).credit > verdict.credit:
                verdict = followed
    return verdict


def judge_all(questions: Sequence[Question], answers: Sequence[Given]) -> list[Verdict]:
    """A whole version, in which each part has the answers to its run's earlier parts."""
    return [
        judge(question, given, answers[i - question.part.place : i] if question.part else ())
        for i, (question, given) in enumerate(zip(questions, answers, strict=True))
    ]


def earned(question: Question, verdict: Verdict, penalty: Fraction = _NONE) -> Fraction:
    """The points. Negative marking is for what is all or nothing, and never for a blank."""
    is_lost = not verdict.credit and verdict.outcome != "blank" and is_all_or_nothing(question)
    return meant(question.points) * (-penalty if is_lost else verdict.credit)


def _against_key(question: Question, given: Given) -> Verdict:
    options = question.options
    match question.response:
        case OneOf():
            [picked] = given.options
            if options[picked].correct:  # A correction may have made several right.
                return RIGHT
            # Where the task is to find a planted mistake, missing it is what the answer reveals.
            planted = next((one.mistakes for one in options if one.correct and one.mistakes), ())
            return Verdict("wrong", _NONE, planted or options[picked].mistakes, (picked,))
        case ManyOf():
            return _ticked(question, given.options)
        case OneNumber():
            held = (band.verdict for band in bands(question) if band.holds(given.numbers[0]))
            return next(held, Verdict("wrong"))
        case NumberList():
            return _listed(question, given.numbers or given.with_gaps)
        case WrittenAnswer():
            return Verdict("unmarked") if given.credit is None else _for_credit(given.credit)


def _for_credit(credit: Fraction) -> Verdict:
    return RIGHT if credit == 1 else Verdict("partly" if credit else "wrong", credit)


def _ticked(question: Question, ticked: Sequence[int]) -> Verdict:
    """The share of the right options ticked, less that of the wrong ones: all of them earn 0."""
    options, keys = question.options, question.keys
    hits = sum(place in keys for place in ticked)
    wrong = len(options) - len(keys) or 1  # After a correction there may be none.
    credit = Fraction(hits, len(keys)) - Fraction(len(ticked) - hits, wrong)
    misjudged = tuple(i for i in range(len(options)) if (i in keys) != (i in ticked))
    mistakes = dict.fromkeys(mistake for i in misjudged for mistake in options[i].mistakes)
    return _for_credit(max(credit, _NONE))._replace(mistakes=tuple(mistakes), places=misjudged)


def _listed(question: Question, typed: Sequence[Typed | None]) -> Verdict:
    """Each value earns an equal share. One that was left out earns none."""
    tolerance = exact(question.answer.tolerance or 0)

    def off(text: str) -> tuple[int, ...]:
        pairs = enumerate(zip(typed, values_in(text), strict=True))
        return tuple(
            i for i, (one, value) in pairs if not one or abs(one.value - value) > tolerance
        )

    wrong = off(question.answer.text)
    verdict = _for_credit(1 - Fraction(len(wrong), len(typed)))._replace(places=wrong)
    for place, trap in enumerate(question.traps if wrong else ()):
        if not off(trap.text):
            return verdict._replace(mistakes=trap.mistakes, trap=place)
    return verdict


def bands(question: Question) -> Iterator[Band]:
    """For one number. The first that holds a number decides; any other is wrong.

    The key with too few decimals is tested before the traps. It may equal a trap by chance, and
    then does not show that the student made that mistake.
    """
    answer = question.answer
    tolerance = exact(answer.tolerance or 0)

    def around(text: str, verdict: Verdict) -> Band:
        [middle] = values_in(text)
        return Band(middle - tolerance, middle + tolerance, verdict)

    yield around(answer.text, RIGHT)
    for places in range(min(answer.decimals, _MOST_PLACES)):
        is_short = answer.exact and len(answer.exact) <= 20  # `exact` reads no longer numbers.
        short = rounded(exact(answer.exact if is_short else f"{answer.value:.15f}"), places)
        if short and (places or abs(answer.value or 0) >= 1):
            yield Band(short, short, Verdict("too_few_digits"), places)
    for place, trap in enumerate(question.traps):
        yield around(trap.text, Verdict("wrong", _NONE, trap.mistakes, trap=place))


def followed_band(question: Question, value: Number) -> Band:
    """The numbers that are accepted when the student's earlier answers lead to `value`."""
    places, tolerance = question.answer.decimals, exact(question.answer.tolerance or 0)
    if not tolerance:  # The key comes out even, but what follows from a wrong answer need not.
        places = max(places, 2)
        tolerance = exact(f"1/{2 * 10**places}")
    middle = rounded(value, places)
    return Band(middle - tolerance, middle + tolerance, FOLLOWED)


def _against_followed(value: Value, question: Question, given: Given) -> Verdict:
    """The answer, judged as if `value` were the key."""
    if given.options and question.part and question.part.follows:
        is_it = question.part.follows.labels[given.options[0]] == str(value)
        return FOLLOWED if is_it else Verdict("wrong")
    values, typed = cells(value), given.numbers or given.with_gaps
    if len(values) != len(typed) or not all(map(is_number, values)):
        return Verdict("wrong")
    pairs = enumerate(zip(values, typed, strict=True))
    off = tuple(i for i, (v, one) in pairs if not (one and followed_band(question, v).holds(one)))
    return (
        _for_credit(1 - Fraction(len(off), len(values)))._replace(places=off) if off else FOLLOWED
    )


def diagnosis(question: Question, verdict: Verdict, lang: str) -> Blocks:
    """What to tell the student about their own answer. The key and the working are apart."""

    def said(key: str, **values: str) -> Blocks:
        return (Paragraph(phrase(f"answers.{key}", lang, **values)),)

    if verdict.outcome in ("followed", "too_few_digits", "void"):
        return said(verdict.outcome)
    if verdict.outcome not in ("wrong", "partly"):
        return ()
    if verdict.trap is not None:
        return question.traps[verdict.trap].feedback
    match question.response:
        case OneOf():
            return question.options[verdict.places[0]].feedback if verdict.places else ()
        case ManyOf():
            return tuple(b for place in verdict.places for b in _misjudged(question, place, lang))
        case NumberList(heads) if verdict.credit:
            return said("values_off", places=", ".join(heads[i] for i in verdict.places))
        case OneNumber() | NumberList():
            return said("no_known_mistake")
    return ()


def _misjudged(question: Question, place: int, lang: str) -> Blocks:
    option = question.options[place]
    key = "left_out" if option.correct else "wrongly_ticked"
    lead = phrase(f"answers.{key}", lang, mark=marks(lang)[place])
    match option.feedback:
        case (Paragraph(line), *rest):
            return (Paragraph(joined([lead, line])), *rest)
    return (Paragraph(lead), *option.feedback)

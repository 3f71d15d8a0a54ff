"""Answers judged beforehand, as tables in which the practice page's script only looks up.

Every number is an exact fraction, as text. A verdict is [outcome, points, notes], and a note is a
position in the question's list of things to tell the student. On the study site, a fourth item
names the facts that were missed.

Follow-through is limited to earlier answers that are known beforehand: the key, each single
mistake's value, and what itself follows from those. A single number may also be a fraction, or
have one decimal fewer or up to two more. At most two earlier answers differ from their keys.
"""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations, islice, product
from typing import Any, NamedTuple

from ..document.tree import Blocks
from ..formula.functions.registry import cells
from ..formula.numbers import Number, exact, from_json, is_number, rounded, values_in
from ..formula.syntax import names, parse
from ..formula.typed_numbers import Typed
from ..question.follow_through import MOST_EARLIER, followed_values
from ..question.given import Given
from ..question.judge import (
    FOLLOWED,
    Verdict,
    bands,
    diagnosis,
    earned,
    followed_band,
    judge,
)
from ..question.model import (
    FollowThrough,
    ManyOf,
    NumberList,
    OneNumber,
    OneOf,
    Question,
    WrittenAnswer,
)

MOST_CASES = 150  # of follow-through, for one part

Numbers = tuple[Number, ...]


class _LikelyAnswers(NamedTuple):
    """What a student may well have answered to an earlier part."""

    key: list[Numbers]
    likely: list[Numbers]  # A mistake's value, one that follows from such, or the key re-rounded.
    rare: list[Numbers]  # A mistake's value, re-rounded.


class AnswerTables:
    """For one question, or for the parts of one run in order."""

    def __init__(self, lang: str, penalty: Fraction) -> None:
        self._lang, self._penalty = lang, penalty
        self._known: list[_LikelyAnswers] = []

    def of(
        self,
        question: Question,
        notes: list[Blocks],
        missed: Callable[[Verdict], list[str]] | None = None,
    ) -> dict[str, Any]:
        """`notes` has what the page already holds. Whatever else is to be said is added to it."""

        def row(verdict: Verdict, is_explained: bool = True) -> list[Any]:
            said = diagnosis(question, verdict, self._lang) if is_explained else ()
            # Many sets of ticks share each paragraph.
            pieces = [(one,) for one in said] if type(question.response) is ManyOf else [said]
            notes.extend(piece for piece in pieces if piece and piece not in notes)
            points = str(earned(question, verdict, self._penalty))
            places = [notes.index(piece) for piece in pieces if piece]
            facts = [missed(verdict)] if missed and verdict.credit < 1 else []
            return [verdict.outcome, points, places, *facts]

        table: dict[str, Any] = {}
        match question.response:
            case OneOf() | ManyOf():
                places = range(len(question.options))
                sizes = [1] if type(question.response) is OneOf else [n + 1 for n in places]
                table["picks"] = {
                    ",".join(map(str, some)): row(judge(question, Given(options=some)))
                    for size in sizes
                    for some in combinations(places, size)
                }
            case OneNumber():
                table["bands"] = [
                    [str(low), str(high), places, row(verdict)]
                    for low, high, verdict, places in bands(question)
                ]
                table["byCount"] = [row(Verdict("wrong"))]
            case NumberList():
                table["values"] = _ranges(question, question.answer.text)
                table["traps"] = [
                    [_ranges(question, trap.text), row(Verdict("wrong", trap=place))[2]]
                    for place, trap in enumerate(question.traps)
                ]
                table["byCount"] = [row(one, not one.credit) for one in _by_count(question)]
            case WrittenAnswer(guide):
                lines = len(guide) or 1
                shares = (Given(credit=Fraction(met, lines)) for met in range(lines + 1))
                table["byCount"] = [row(judge(question, given)) for given in shares]
        followed: list[Numbers] = []
        if question.part and (follows := question.part.follows) and follows.earlier:
            table["followed"] = row(FOLLOWED)
            table["after"] = sorted(set(follows.earlier.values()))
            table["cases"] = list(self._cases(question, follows, followed))
        if question.part:
            self._known.append(_likely_answers_to(question, followed))
        return table

    def _cases(
        self, question: Question, follows: FollowThrough, followed: list[Numbers]
    ) -> Iterator[list[Any]]:
        """Earlier answers by their places, with the options or the ranges that follow from them."""
        for answers in islice(self._likely_answers(follows), MOST_CASES):
            earlier = [_given(answers.get(place, ())) for place in range(len(self._known))]
            condition = {place: ",".join(map(str, some)) for place, some in answers.items()}
            if question.options:
                picks = [
                    place
                    for place in range(len(question.options))
                    if judge(question, Given(options=(place,)), earlier) == FOLLOWED
                ]
                if picks:
                    yield [condition, picks]
            elif (value := next(followed_values(question, earlier), None)) is not None:
                values = cells(value)
                if len(values) == len(values_in(question.answer.text)) and all(
                    map(is_number, values)
                ):
                    held = [followed_band(question, one) for one in values]
                    followed.append(tuple((band.low + band.high) / 2 for band in held))
                    yield [condition, [[str(band.low), str(band.high)] for band in held]]

    def _likely_answers(self, follows: FollowThrough) -> Iterator[dict[int, Numbers]]:
        """The keys as rounded; then with one of them replaced; then with two."""
        known = self._known
        groups = [some for some in _used_together(follows) if all(known[p].key for p in some)]
        for replaced in ([], ["likely"], ["rare"], ["likely", "likely"]):
            for group in groups:
                for places in combinations(group, len(replaced)):
                    sorts = dict.fromkeys(group, "key") | dict(zip(places, replaced, strict=True))
                    for some in product(*(getattr(known[p], sort) for p, sort in sorts.items())):
                        yield dict(zip(group, some, strict=True))


def _used_together(follows: FollowThrough) -> Iterator[tuple[int, ...]]:
    """The sets of earlier parts that a student can go on from, each of them making a difference."""
    latest = sorted(set(follows.earlier.values()), reverse=True)[:MOST_EARLIER]
    for size in range(1, len(latest) + 1):
        for places in combinations(latest, size):
            needed = {next(reversed(follows.steps))}
            for name in reversed(follows.steps):
                if name in needed and follows.earlier.get(name) not in places:
                    needed.update(names(parse(follows.steps[name])))
            if set(map(follows.earlier.get, needed)).issuperset(places):
                yield places


def _likely_answers_to(question: Question, followed: Sequence[Numbers]) -> _LikelyAnswers:
    if not isinstance(question.response, OneNumber | NumberList):
        return _LikelyAnswers([], [], [])
    places = question.answer.decimals

    def rerounded(value: float | None) -> list[Numbers]:
        """To one place fewer, to one or two more, and as a fraction."""
        if value is None:
            return []
        number = from_json(value)
        return [(number,), *((rounded(number, max(places + more, 0)),) for more in (-1, 1, 2))]

    key = tuple(values_in(question.answer.text))
    traps = [tuple(values_in(trap.text)) for trap in question.traps]
    likely = dict.fromkeys([*traps, *rerounded(question.answer.value), *followed])
    rare = dict.fromkeys(some for trap in question.traps for some in rerounded(trap.value))
    return _LikelyAnswers(
        [key],
        [some for some in likely if some != key],
        [some for some in rare if some != key and some not in likely],
    )


def _given(numbers: Sequence[Number]) -> Given:
    return Given(numbers=tuple(Typed(number, None, False) for number in numbers))


def _ranges(question: Question, text: str) -> list[list[str]]:
    tolerance = exact(question.answer.tolerance or 0)
    return [[str(value - tolerance), str(value + tolerance)] for value in values_in(text)]


def _by_count(question: Question) -> Iterator[Verdict]:
    """For a list with none of its values right, with one, and so on."""
    values, far = values_in(question.answer.text), 10**30
    for count in range(len(values) + 1):
        yield judge(question, _given([*values[:count], *[exact(1) * far] * (len(values) - count)]))

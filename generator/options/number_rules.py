"""Blind rules for options that are numbers: ways to pick one without doing the calculation.

Each function takes the options as displayed, the key first, and gives each rule's chance of
picking the key. A tie is a random pick among the tied, and a rule that picks nothing a guess.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations, starmap
from math import inf
from operator import sub

from msgspec import Struct

_RANKS = ("smallest", "second smallest", "middle", "second largest", "largest")
NAMES = (
    *_RANKS,
    "nearest the mean", "farthest from the mean", "closest to another",
    "whole", "not whole", "neat ending", "no neat ending",
    "shortest", "longest", "commonest denominator",
    "source of a pair", "result of a pair", "one of a ± pair", "one of two that add up to 1",
    "most related", "least related", "source of an exact pair", "result of an exact pair",
)  # fmt: skip

_NEAT = {0, 20, 25, 33, 40, 50, 60, 67, 75, 80}
_FACTORS = {2, 3, 4, 5, 6, 10, 100}
_SOURCE, _RESULT, _OPPOSITE, _COMPLEMENT = 1, 2, 4, 8
_EXACT = 16  # A pair even without allowing for rounding: 11 and 33, but not 5.67 and 17.

# Its ending (2 for whole, 1 for neat, 0 for neither), its length and its denominator.
_Form = tuple[int, int, str]


class _Look(Struct, eq=False, gc=False):
    value: float
    units: int  # In billionths, so that ties are exact.
    slack: float  # How far rounding may have moved it.
    whole: int  # What it and its complement add up to: 1, or 100 for a percentage.
    form: _Form


@lru_cache(maxsize=1024)
def hit(flags: tuple[object, ...]) -> float:
    """The chance of picking the key, the first, among the options that a rule flags."""
    flagged = sum(map(bool, flags))
    return bool(flags[0]) / flagged if flagged else 1 / len(flags)


def hit_least(sizes: Sequence[float]) -> float:
    return 1 / sizes.count(sizes[0]) if sizes[0] == min(sizes) else 0.0


def hit_most(sizes: Sequence[float]) -> float:
    return 1 / sizes.count(sizes[0]) if sizes[0] == max(sizes) else 0.0


@lru_cache(maxsize=64)
def one_hot(place: int, count: int) -> tuple[float, ...]:
    return tuple([float(i == place) for i in range(count)])


def rule_names(count: int) -> tuple[str, ...]:
    """Those of `NAMES` that `number_scores` gives for that many options, in its order."""
    half = count // 2
    return (*_RANKS[:half], *["middle"] * (count % 2), *NAMES[len(_RANKS) - half :])


def number_scores(texts: Sequence[str], usual_keys: tuple[float, ...] = ()) -> tuple[float, ...]:
    """For the rules of `rule_names`, and then for picking the nearest to each usual key.

    That is the rule of a guesser who knows how large this calculation's keys tend to be.
    """
    looks = [*map(_look, texts)]
    units = [look.units for look in looks]
    count, ordered = len(units), sorted(units)
    rank, total = ordered.index(units[0]), sum(units)
    off = [abs(count * one - total) for one in units]
    scores = (
        *one_hot(rank, count),
        hit_least(off),
        hit_most(off),
        _closest([*map(sub, ordered[1:], ordered)], rank),
        *_by_looks(*[look.form for look in looks]),
        *_relations(count, *starmap(_link, combinations(looks, 2))),
    )
    for usual in usual_keys:
        scores += (hit_least([abs(look.value - usual) for look in looks]),)
    return scores


def _closest(gaps: list[int], rank: int) -> float:
    """Given the gaps between neighbours in rising order, and the key's place in that order."""
    least = min(gaps)
    if least not in gaps[max(rank - 1, 0) : rank + 1]:
        return 0.0
    if gaps.count(least) == 1:
        return 0.5
    return 1 / [*map(min, [inf, *gaps], [*gaps, inf])].count(least)


def look_of(text: str) -> tuple[float, tuple[int, int, bool]]:
    """A number's value, and what can be seen of it at a glance: its ending, length and sign."""
    look = _look(text)
    return look.value, (*look.form[:2], look.value < 0)


@lru_cache(maxsize=16384)
def _look(text: str) -> _Look:
    top, _, bottom = text.rstrip("%").partition("/")
    value = int(top) / int(bottom) if bottom else float(top)
    places = len(top.partition(".")[2])
    slack = 0.5 / 10**places if places else 1e-9
    hundredths = abs(value) % 1 * 100
    neat = int(hundredths + 0.5) in _NEAT and (places <= 2 or abs(hundredths % 1) < 0.01)
    ending = 2 if value % 1 == 0 else int(neat)
    whole = 100 if text[-1] == "%" else 1
    return _Look(value, round(value * 1e9), slack, whole, (ending, len(text), bottom))


@lru_cache(maxsize=16384)
def _by_looks(*forms: _Form) -> tuple[float, ...]:
    endings, lengths, bottoms = zip(*forms, strict=True)
    by_bottom = hit_most([*map(bottoms.count, bottoms)])
    return (*_by_ending(endings), hit_least(lengths), hit_most(lengths), by_bottom)


@lru_cache(maxsize=512)
def _by_ending(endings: tuple[int, ...]) -> tuple[float, ...]:
    tests = ({2}, {0, 1}, {1, 2}, {0})
    return tuple(hit(tuple([ending in test for ending in endings])) for test in tests)


@lru_cache(maxsize=256)  # A pair recurs among the sets of one draw, and seldom later.
def _link(a: _Look, b: _Look) -> int:
    slack = a.slack + b.slack + 1e-9
    link = _OPPOSITE if a.units == -b.units else 0
    if abs(a.value + b.value - a.whole) <= slack:
        link |= _COMPLEMENT
    if forward := _leads_to(a, b):
        link |= _SOURCE | _EXACT * (forward == 2)
    if backward := _leads_to(b, a):
        link |= _RESULT | _EXACT * (backward == 2)
    return link


def _leads_to(source: _Look, result: _Look) -> int:
    """2 if `result` is exactly a multiple or the square of `source`, 1 if within rounding."""
    x, y = source.value, result.value
    if not x:
        return 0
    if (ratio := y / x) > 1 and (factor := round(ratio)) in _FACTORS:
        gap = abs(y - factor * x)
        if gap <= factor * source.slack + result.slack:
            return 1 + (gap < 1e-8)
    gap = abs(y - x * x)
    return (gap <= 2 * abs(x) * source.slack + result.slack) + (gap < 1e-9)


@lru_cache(maxsize=16384)
def _relations(count: int, *links: int) -> tuple[float, ...]:
    roles, exact, related = [0] * count, [0] * count, [0] * count
    for (i, j), link in zip(combinations(range(count), 2), links, strict=True):
        mirrored = link & ~3 | (link & _SOURCE) * 2 | (link & _RESULT) // 2
        roles[i] |= link
        roles[j] |= mirrored
        if link & _EXACT:
            exact[i] |= link
            exact[j] |= mirrored
        related[i] += bool(link)
        related[j] += bool(link)
    parts = (_SOURCE, _RESULT, _OPPOSITE, _COMPLEMENT)
    picks = [hit(tuple([role & part for role in roles])) for part in parts]
    exactly = [hit(tuple([role & part for role in exact])) for part in parts[:2]]
    return (*picks, hit_most(related), hit_least(related), *exactly)

"""Blind rules for options that are statements, terms, formulas or labels. The key comes first."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import combinations
from operator import add, not_

from ..option_marks import MAX_OPTIONS
from .number_rules import hit, hit_least, hit_most

_TOKEN = re.compile(r"-?\d+(?:[./]\d+)?|\w+|\S")
_WORD = r"[a-z]{3,}|[가-힣]{2,}"  # Slow to compile, and so compiled on first use.
_FILLERS = {"the", "and", "for", "with", "from", "that"}
_NUMBER = re.compile(r"(-?\d+(?:\.\d+)?)(?:/(\d+))?")

Rule = Callable[[Sequence[str]], float]


def _finder(pattern: str) -> Callable[[str], bool]:
    """Tells whether a text has the pattern."""
    return lru_cache(maxsize=8192)(lambda text: re.search(pattern, text) is not None)


_is_absolute = _finder(r"(?i)\b(always|never|only|all)\b|항상|반드시|모든|절대")
_is_hedged = _finder(
    r"(?i)\b(can|may|might|usually|often|generally|tends?)\b|수 있|경향|대체로|보통|일반적"
)
_is_negated = _finder(r"(?i)\b(not|no|cannot|without)\b|않|없|아니|못")


@lru_cache(maxsize=8192)
def _pieces(text: str) -> frozenset[tuple[str, int]]:
    tokens = _TOKEN.findall(text)
    return frozenset((token, tokens[:i].count(token)) for i, token in enumerate(tokens))


@lru_cache(maxsize=1)  # Two rules ask the same.
def _differences(*texts: str) -> list[float]:
    """How far each is from the rest. Options made by changing the key tend to surround it."""
    totals = [0.0] * len(texts)
    for (i, first), (j, second) in combinations(enumerate(map(_pieces, texts)), 2):
        apart = len(first ^ second)
        totals[i] += apart
        totals[j] += apart
    return totals


@lru_cache(maxsize=8192)
def _order(text: str, direction: int) -> tuple[list[float], str]:
    numbers = [float(top) / float(bottom or 1) for top, bottom in _NUMBER.findall(text)]
    return numbers[::direction], text


@lru_cache(maxsize=2)  # A rule for each rank asks the same.
def _place(texts: tuple[str, ...], direction: int) -> int:
    key, *others = [_order(text, direction) for text in texts]
    return sum([other < key for other in others])


def _rank(rank: int, direction: int) -> Rule:
    return lambda texts: float(_place(tuple(texts), direction) == rank)


_LENGTH: dict[str, Rule] = {
    "longest": lambda texts: hit_most([*map(len, texts)]),
    "shortest": lambda texts: hit_least([*map(len, texts)]),
}
FORMULAS = _LENGTH | {
    "most like the others": lambda texts: hit_least(_differences(*texts)),
    "least like the others": lambda texts: hit_most(_differences(*texts)),
}
STATEMENTS = _LENGTH | {
    "absolute word": lambda texts: hit(tuple(map(_is_absolute, texts))),
    "no absolute word": lambda texts: hit(tuple(map(not_, map(_is_absolute, texts)))),
    "negation": lambda texts: hit(tuple(map(_is_negated, texts))),
    "hedging word": lambda texts: hit(tuple(map(_is_hedged, texts))),
}


@lru_cache(maxsize=MAX_OPTIONS)
def label_rules(count: int) -> dict[str, Rule]:
    return FORMULAS | {
        f"rank {rank + 1} by {part} part": _rank(rank, direction)
        for part, direction in (("first", 1), ("last", -1))
        for rank in range(count)
    }


LABELS = label_rules(MAX_OPTIONS)
SIGNS = ("long", "absolute word", "negation", "hedging word")


def signs(text: str, usual_length: float) -> tuple[bool, ...]:
    """Which of `SIGNS` a statement has. A guesser takes each to mean true, or to mean false."""
    return len(text) > usual_length, _is_absolute(text), _is_negated(text), _is_hedged(text)


def text_scores(rules: dict[str, Rule], texts: Sequence[str]) -> tuple[float, ...]:
    return tuple([rule(texts) for rule in rules.values()])


@lru_cache(maxsize=1024)  # A pair of numbers reads the same in every language.
def label_scores(texts: tuple[str, ...]) -> tuple[float, ...]:
    return text_scores(label_rules(len(texts)), texts)


@lru_cache(maxsize=16384)
def _roots(text: str) -> frozenset[str]:
    """The first five letters of each English word, and every two syllables of a Korean one."""
    roots: set[str] = set()
    for word in re.findall(_WORD, text.lower()):
        roots.update([word[:5]] if word.isascii() else map(add, word, word[1:]))
    return frozenset(roots - _FILLERS)


@lru_cache(maxsize=16384)
def echo(first: str, second: str) -> int:
    """How many roots of words two texts share."""
    return len(_roots(first) & _roots(second))


TERMS = (*FORMULAS, "echoes the question")


def term_scores(texts: Sequence[str], echoes: Sequence[int]) -> tuple[float, ...]:
    """For the rules `TERMS`. `echoes` is each option's `echo` of what the question describes."""
    return (*_by_names(texts[0], *sorted(texts[1:])), hit_most(echoes))


@lru_cache(maxsize=16384)
def _by_names(*texts: str) -> tuple[float, ...]:
    lengths, likeness = [*map(len, texts)], [0] * len(texts)
    for (i, first), (j, second) in combinations(enumerate(texts), 2):
        shared = echo(first, second)
        likeness[i] += shared
        likeness[j] += shared
    return hit_most(lengths), hit_least(lengths), hit_most(likeness), hit_least(likeness)

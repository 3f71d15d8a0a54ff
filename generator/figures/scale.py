"""Round tick values, and the mapping from values to pixels."""

from collections.abc import Iterable
from functools import lru_cache
from math import ceil, floor, log10
from typing import NamedTuple

from .text import typeset, width

_NOISE = 1e-9  # The share of a step by which a float may miss the tick that it means.


class Ticks(NamedTuple):
    """Evenly spaced values. The lowest is `first` steps from zero."""

    values: tuple[float, ...]
    labels: tuple[str, ...]
    first: int = 0

    @property
    def widest(self) -> float:
        return max(map(width, self.labels))


class Scale(NamedTuple):
    """Ticks laid out from pixel `start` to pixel `end`."""

    ticks: Ticks
    start: float
    end: float

    def __call__(self, value: float) -> float:
        (values, _, _), start, end = self
        return start + (value - values[0]) / (values[-1] - values[0]) * (end - start)


class Step(NamedTuple):
    """The distance between ticks: 1, 2 or 5 times a power of ten."""

    power: int
    digit: int

    def ticks(self, low: float, high: float, spare: int = 0) -> Ticks:
        """The ticks that cover `low` to `high`, and `spare` more on either side."""
        size = self.digit * 10.0**self.power
        first = floor(low / size + _NOISE) - spare
        return _ticks(self, first, max(ceil(high / size - _NOISE) + spare, first + 1))


def extent(values: Iterable[float]) -> tuple[float, float]:
    """The lowest and highest value, moved apart if an axis could not tell them apart."""
    ordered = sorted(values)
    low, high = ordered[0], ordered[-1]
    size = max(-low, high)
    if size < 1e-290:
        return 0, 1
    if high - low < size * 1e-9:
        return low - size / 4, high + size / 4
    return low, high


def step_for(span: float, most: int, whole: bool = False) -> Step:
    """The finest step that divides `span` into at most `most` parts; at least 1 if `whole`."""
    least = max(span / most, whole)
    power = floor(log10(least))
    for digit in (1, 2, 5):
        if digit * 10.0**power >= least * (1 - _NOISE):
            return Step(power, digit)
    return Step(power + 1, 1)


def nice(values: list[float], most: int) -> Ticks:
    """About `most` ticks or fewer around the values, and whole ones for whole numbers."""
    low, high = extent(values)
    return step_for(high - low, most, all(value % 1 == 0 for value in values)).ticks(low, high)


@lru_cache(maxsize=512)
def _ticks(step: Step, first: int, last: int) -> Ticks:
    # Going through text gives 0.3 where multiplying gives 0.30000000000000004.
    values = tuple(float(f"{k * step.digit}e{step.power}") for k in range(first, last + 1))
    digits = max(len(str(max(-first, last) * step.digit)), 7)
    return Ticks(values, tuple(typeset(f"{value:.{digits}g}") for value in values), first)

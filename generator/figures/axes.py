"""Axes with their gridlines, labels and names."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from .marks import EDGE, FAINT, INK, LINE, RULE, WIDTH, Point, label, line, upright
from .scale import Scale, Ticks
from .schema import Name
from .text import name, shorten


def across(ticks: Ticks, left: float = 0, right: float = WIDTH) -> Scale:
    """A horizontal scale, drawn in from `left` and `right` if its end labels need the room."""
    margin = EDGE + max(ticks.widest / 2, 8)
    return Scale(ticks, round(max(left, margin)), round(min(right, WIDTH - margin)))


@lru_cache(maxsize=512)
def x_axis(x: Scale, top: float, bottom: float) -> str:
    """Upright gridlines, and the axis at `bottom` with one line of labels under it."""
    named, others = _positions(x, x.ticks.widest + 8)
    return (
        line("".join(f"M{at:.1f} {top:g}V{bottom:g}" for at in others), FAINT)
        + line("".join(f"M{at:.1f} {top:g}V{bottom:g}" for at in named), RULE)
        + line(f"M{x.start:g} {bottom:g}H{x.end:g}" + _stubs(named, bottom))
        + "".join(label(at, bottom + 13, words) for at, words in named.items())
    )


def y_axis(y: Scale, left: float, right: float) -> str:
    """Level gridlines, and the axis at `left` with its labels beside it."""
    named, others = _positions(y, LINE)
    stubs = "".join(f"M{left:g} {at:.1f}h-4" for at in named)
    return (
        line("".join(f"M{left:g} {at:.1f}H{right:g}" for at in others), FAINT)
        + line("".join(f"M{left:g} {at:.1f}H{right:g}" for at in named), RULE)
        + line(f"M{left:g} {y.start:g}V{y.end:g}{stubs}", INK)
        + "".join(label(left - 8, at, words, "end") for at, words in named.items())
    )


def y_margin(ticks: Ticks) -> int:
    """The room that a vertical axis and its name take on the left."""
    return round(EDGE + LINE + ticks.widest + 9)


def x_name(x: Scale, bottom: float, words: str) -> str:
    middle = (x.start + x.end) / 2
    return label(
        middle, bottom + 13 + LINE, shorten(words, 2 * (min(middle, WIDTH - middle) - EDGE))
    )


def y_name(y: Scale, left: float, words: str) -> str:
    x = left - y_margin(y.ticks) + EDGE + 7
    return upright(x, (y.start + y.end) / 2, shorten(words, y.start - y.end + 16))


class Plot(NamedTuple):
    """Two scales at right angles."""

    x: Scale
    y: Scale

    @classmethod
    def of(cls, x: Ticks, y: Ticks, top: float, height: float) -> "Plot":
        return cls(across(x, y_margin(y)), Scale(y, top + height, top))

    @property
    def bottom(self) -> float:
        """Where the name of the horizontal axis ends."""
        return self.y.start + 2 * LINE + 6

    def at(self, x: float, y: float) -> Point:
        return self.x(x), self.y(y)

    def axes(self, x_words: str, y_words: str) -> str:
        x, y = self
        return (
            x_axis(x, y.end, y.start)
            + y_axis(y, x.start, x.end)
            + line(f"M{x.start:g} {y.start:g}H{x.end:g}")  # The lowest gridline has covered it.
            + x_name(x, y.start, x_words)
            + y_name(y, x.start, y_words)
        )


class Slots(NamedTuple):
    """A vertical scale, and a place of equal width for each of some names along its foot."""

    names: list[str]
    y: Scale
    left: float
    right: float

    @classmethod
    def of(
        cls, names: Sequence[Name], y: Ticks, top: float, right: float = WIDTH - EDGE
    ) -> "Slots":
        return cls([name(one) for one in names], Scale(y, top + 180, top), y_margin(y), right)

    @property
    def room(self) -> float:
        return (self.right - self.left) / len(self.names)

    @property
    def bottom(self) -> float:
        return self.y.start + LINE + 6

    def middle(self, place: int) -> float:
        return self.left + (place + 0.5) * self.room

    def axes(self, y_words: str) -> str:
        names, y, left, right = self
        return (
            y_axis(y, left, right)
            + line(f"M{left:g} {y.start:g}H{right:g}")
            + y_name(y, left, y_words)
            + headings(names, left, right, y.start + 13)
        )


def headings(names: Sequence[Name], left: float, right: float, y: float) -> str:
    """A line of names, each in the middle of an equal share of it."""
    room = (right - left) / len(names)
    return "".join(
        label(left + (k + 0.5) * room, y, shorten(name(one), room - 2))
        for k, one in enumerate(names)
    )


def _stubs(positions: dict[float, str], y: float) -> str:
    return "".join(f"M{at:.1f} {y:g}v4" for at in positions)


def _positions(scale: Scale, room: float) -> tuple[dict[float, str], list[float]]:
    """Where the ticks lie: those with a label, kept `room` apart, and those without."""
    values, labels, first, strides = scale.ticks
    count = len(values)
    apart = abs(scale.end - scale.start) / (count - 1)
    stride = next((n for n in strides if n * apart >= room), count)
    chosen = [k for k in range(count) if (first + k) % stride == 0]
    if len(chosen) < 2:
        chosen = [0, count - 1] if apart * (count - 1) >= room else [count - 1]
    named = {scale(values[k]): labels[k] for k in chosen}
    return named, [scale(values[k]) for k in range(count) if k not in chosen]

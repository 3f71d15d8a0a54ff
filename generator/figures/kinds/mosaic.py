"""A two-way table as tiles: a column's width is its total, and a tile's area is its count."""

from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta

from ..captions import legend
from ..marks import EDGE, INK, LINE, WIDTH, Drawing, label, rectangle, shades, shape, swatch
from ..scale import cuts
from ..schema import Name, Positive, Schema
from ..text import name, shorten

_GAP, _HEIGHT = 4, 170


class Data(Schema, frozen=True):
    rows: Annotated[list[Name], Meta(min_length=1, max_length=4)]
    columns: Annotated[list[Name], Meta(min_length=1, max_length=6)]
    counts: list[list[Positive]]

    def check(self) -> None:
        self.same_length("rows", "counts")
        self.rows_as_long_as("columns", "counts")


def draw(data: Data) -> Drawing:
    fills = shades(len(data.rows))
    body, top = legend(*zip(map(swatch, fills), map(name, data.rows), strict=True))
    columns = list(zip(*data.counts, strict=True))
    bottom = top + _HEIGHT
    widths = _spaced([sum(counts) for counts in columns], EDGE, WIDTH - EDGE)
    for heading, counts, (left, right) in zip(data.columns, columns, widths, strict=True):
        for fill, (upper, lower) in zip(fills, _spaced(counts, top, bottom), strict=True):
            body += shape(rectangle(left, upper, right, lower), fill, INK)
        if right - left >= 14:
            body += label((left + right) / 2, bottom + 13, shorten(name(heading), right - left))
    return Drawing(body, bottom + LINE + 6)


def _spaced(sizes: Sequence[float], start: float, end: float) -> list[tuple[float, float]]:
    parts = cuts(sizes, start, end - _GAP * (len(sizes) - 1))
    return [(a + _GAP * k, b + _GAP * k) for k, (a, b) in enumerate(parts)]

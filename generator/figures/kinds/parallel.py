"""Parallel coordinates: an upright axis for each variable, and a line for each case."""

from typing import Annotated

from msgspec import Meta

from ..axes import headings
from ..marks import ACCENT, EDGE, INK, LINE, WIDTH, Drawing, line, through
from ..scale import relative
from ..schema import Name, Number, Schema

_TOP, _BOTTOM = 10, 180


class Data(Schema, frozen=True):
    names: Annotated[list[Name], Meta(min_length=2, max_length=8)]
    cases: Annotated[list[list[Number]], Meta(min_length=1, max_length=40)]

    def check(self) -> None:
        self.rows_as_long_as("names", "cases")


def draw(data: Data) -> Drawing:
    room = (WIDTH - 2 * EDGE) / len(data.names)
    xs = [EDGE + (k + 0.5) * room for k in range(len(data.names))]
    columns = [
        [(x, _BOTTOM - share * (_BOTTOM - _TOP)) for share in relative(values)]
        for x, values in zip(xs, zip(*data.cases, strict=True), strict=True)
    ]
    body = (
        line("".join(map(through, zip(*columns, strict=True))), ACCENT, 1.1)
        + line("".join(f"M{x:.1f} {_TOP - 4}V{_BOTTOM + 4}" for x in xs), INK, 1.8)
        + headings(data.names, EDGE, WIDTH - EDGE, _BOTTOM + 16)
    )
    return Drawing(body, _BOTTOM + LINE + 10)

"""A stem-and-leaf plot: tens to the left of a line, and units to its right."""

from typing import Annotated

from msgspec import Meta

from ..marks import LINE, WIDTH, Drawing, label, line
from ..schema import Schema

TwoDigits = Annotated[int, Meta(ge=0, le=99)]


class Data(Schema, frozen=True):
    values: Annotated[list[TwoDigits], Meta(min_length=1, max_length=30)]


def draw(data: Data) -> Drawing:
    ordered = sorted(data.values)
    stems = range(ordered[0] // 10, ordered[-1] // 10 + 1)
    rows = [[value % 10 for value in ordered if value // 10 == stem] for stem in stems]
    longest = max(map(len, rows))
    step = min(16, 270 // longest)
    rule, bottom = (WIDTH - longest * step) / 2 + 6, 8 + LINE * len(rows)
    body = line(f"M{rule:g} 8V{bottom}", weight=1.3)
    for k, (stem, leaves) in enumerate(zip(stems, rows, strict=True)):
        y = 8 + LINE * (k + 0.5)
        body += label(rule - 12, y, str(stem))
        body += "".join(label(rule + 12 + step * i, y, str(leaf)) for i, leaf in enumerate(leaves))
    return Drawing(body, bottom + 8)

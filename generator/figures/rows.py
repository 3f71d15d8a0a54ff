"""Named rows of horizontal bars, from zero."""

from collections.abc import Sequence

from .axes import across, x_axis, x_name
from .marks import ACCENT, EDGE, INK, LINE, PALE, WIDTH, Drawing, label, line, rectangle, shape
from .placing import tag
from .scale import nice
from .text import number, shorten, width

FILLS = (ACCENT, PALE)
MOST_ROWS = 13  # Twelve cases, and their total or mean.
_BAR, _GAP = 16, 8


def bar_rows(
    names: Sequence[str],
    series: Sequence[Sequence[float]],
    *,
    top: float,
    axis: str,
    numbered: bool,
    reach: float = 0,
    only: int | None = None,
) -> Drawing:
    """One bar of each series in every row, on an axis that goes at least as far as `reach`.

    With `only`, that row alone, counted from 1, keeps its colour.
    """
    names = [shorten(words, 100) for words in names]
    every = [value for values in series for value in values]
    number_room = max(width(number(value)) for value in every) + 6 if numbered else 0
    left = EDGE + max(map(width, names)) + 8
    if reach:  # Spare room, so that the axis stays still as the labels change.
        left, number_room = max(left, 64), max(number_room, 44)
    x = across(nice([0, reach, *every], 8), left, WIDTH - EDGE - number_room)
    row, zero = len(series) * _BAR + _GAP, x(0)
    bottom = top + row * len(names)

    body = x_axis(x, top, bottom)
    for k, words in enumerate(names):
        body += label(x.start - 8, top + (k + 0.5) * row, words, "end")
    for place, (values, fill) in enumerate(zip(series, FILLS, strict=False)):
        routes = {fill: "", PALE: ""}
        for k, value in enumerate(values):
            y = top + k * row + _GAP / 2 + place * _BAR
            paint = fill if only in (None, k + 1) else PALE
            routes[paint] += rectangle(zero, y + 1, x(value), y + _BAR - 1)
            if numbered:
                words = number(value)
                body += tag(max(zero, x(value)) + 4 + width(words) / 2, y + _BAR / 2, words)
        body += "".join([shape(route, paint, ACCENT) for paint, route in routes.items()])
    body += line(f"M{zero:.1f} {top:g}V{bottom:g}", INK)
    if axis:
        return Drawing(body + x_name(x, bottom, axis), bottom + 2 * LINE + 6)
    return Drawing(body, bottom + LINE + 6)

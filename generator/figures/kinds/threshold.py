"""Scores on one axis, a row for each actual class, and the threshold that cuts both."""

from collections import Counter
from math import ceil, log10

from ..axes import across, x_axis, x_name
from ..captions import legend, noted, spread
from ..marks import (
    ACCENT,
    DASHED,
    DOT,
    EDGE,
    INK,
    LINE,
    PALE,
    RING,
    Drawing,
    Point,
    label,
    line,
    rectangle,
    shape,
    swatch,
)
from ..scale import nice
from ..schema import Number, Numbers, Schema
from ..text import shorten, width

_MOST, _ROW, _APART, _PILE = 100, 46, 8, 5


class Data(Schema, frozen=True):
    scores: Numbers
    labels: Numbers
    threshold: Number
    positive: str | None = None
    negative: str | None = None

    def check(self) -> None:
        self.same_length("scores", "labels")


def draw(data: Data) -> Drawing:
    cases = [(data.scores[k], data.labels[k] == 1) for k in spread(len(data.scores), _MOST)]
    heads = [
        shorten(data.word("actual_positive", data.positive), 84),
        shorten(data.word("actual_negative", data.negative), 84),
    ]
    body, top = legend((swatch(PALE), data.word("predicted_positive")))
    reach = [0, data.threshold, *(score for score, _ in cases)]
    if 0 < (largest := max(map(abs, reach))) <= 0.1:  # Small scores get an axis of their size.
        reach.append(10 ** ceil(log10(largest)))
    else:
        reach.append(1)
    x = across(nice(reach, 10), EDGE + max(map(width, heads)) + 12)
    cut, bottom = x(data.threshold), top + 2 * _ROW

    body += shape(rectangle(cut, top, x.end, bottom), PALE, "none") + x_axis(x, top, bottom)
    body += line(f"M{cut:.1f} {top - 3:g}V{bottom:g}", ACCENT, 2, DASHED)
    for row, (words, symbol) in enumerate(zip(heads, (DOT, RING), strict=True)):
        y = top + (row + 0.5) * _ROW
        places = [x(score) for score, is_positive in cases if is_positive != row]
        body += label(x.start - 10, y, words, "end", INK) + symbol.at(_piled(places, y))
    body += x_name(x, bottom, data.word("score"))
    drawing = Drawing(body, bottom + 2 * LINE + 6)
    return noted(drawing, "points", len(cases), len(data.scores), data.lang)


def _piled(places: list[float], y: float) -> list[Point]:
    """Cases with one score stand above one another, so that each can be counted."""
    points = []
    for place, count in Counter(round(place) for place in places).items():
        pile = min(count, _PILE)
        points += [(float(place), y + (k - (pile - 1) / 2) * _APART) for k in range(pile)]
    return points

"""A ROC curve, on a grid that its points lie on wherever that is possible."""

from math import gcd
from typing import Annotated

from msgspec import Meta

from ..axes import Plot, y_margin
from ..captions import noted, spread
from ..marks import ACCENT, DASHED, DOT, GREY, Drawing, circle, line, shape, through
from ..scale import Scale, Ticks
from ..schema import Schema

Rate = Annotated[float, Meta(ge=0, le=1)]
Rates = Annotated[list[Rate], Meta(min_length=1)]
_MOST, _MOST_MARKED, _SIDE = 300, 25, 234


class Data(Schema, frozen=True):
    fpr: Rates
    tpr: Rates
    shaded: bool = False
    highlight: tuple[Rate, Rate] | None = None
    x_name: str | None = None
    y_name: str | None = None

    def check(self) -> None:
        self.same_length("fpr", "tpr")


def draw(data: Data) -> Drawing:
    ordered = sorted(zip(data.fpr, data.tpr, strict=True))
    rates = [ordered[k] for k in spread(len(ordered), _MOST)]
    x, y = _grid([fpr for fpr, _ in rates]), _grid([tpr for _, tpr in rates])
    left = y_margin(y)
    plot = Plot(Scale(x, left, left + _SIDE), Scale(y, 12 + _SIDE, 12))
    points = [plot.at(*rate) for rate in rates]

    body = plot.axes(data.word("fpr", data.x_name), data.word("tpr", data.y_name))
    if data.shaded:
        under = [plot.at(rates[0][0], 0), *points, plot.at(rates[-1][0], 0)]
        body += shape(through(under) + "z", ACCENT, "none", extra=' fill-opacity=".16"')
    body += line(through([plot.at(0, 0), plot.at(1, 1)]), GREY, extra=DASHED)
    body += line(through(points), ACCENT, 2.2, ' stroke-linejoin="round"')
    if len(points) <= _MOST_MARKED:
        body += DOT.at(points)
    if data.highlight:
        body += circle(*plot.at(*data.highlight), 8, "none", ACCENT, 1.8)
    return noted(Drawing(body, plot.bottom), "points", len(points), len(ordered), data.lang)


def _grid(rates: list[float]) -> Ticks:
    """Tenths, unless the rates all lie on other parts, such as quarters or sixths."""
    parts = next(
        (n for n in (10, *range(3, 21)) if all(abs(r * n - round(r * n)) < 1e-4 for r in rates)), 10
    )
    steps = range(parts + 1)
    return Ticks(tuple(k / parts for k in steps), tuple(_label(k, parts) for k in steps))


def _label(k: int, parts: int) -> str:
    if 100 % parts == 0 or k in (0, parts):
        return f"{k / parts:g}"
    common = gcd(k, parts)
    return f"{k // common}/{parts // common}"

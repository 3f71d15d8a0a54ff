"""Points, and a straight line through them."""

from fractions import Fraction

from ...errors import UserError
from ..axes import Plot
from ..captions import noted, spread
from ..marks import ACCENT, DOT, Drawing, line, through
from ..scale import nice
from ..schema import Number, Numbers, Schema

_MOST = 300


class Data(Schema, frozen=True):
    x: Numbers
    y: Numbers
    slope: Number | None = None
    intercept: Number | None = None
    x_name: str = "x"
    y_name: str = "y"

    def check(self) -> None:
        self.same_length("x", "y")
        if (self.slope is None) != (self.intercept is None):
            key = "slope" if self.slope is None else "intercept"
            raise UserError("figures.missing_key", key=key)


def draw(data: Data) -> Drawing:
    shown = spread(len(data.x), _MOST)
    xs, ys = [data.x[k] for k in shown], [data.y[k] for k in shown]
    plot = Plot.of(nice(xs, 10, padded=True), nice(ys, 9, padded=True), 12, 190)
    body = plot.axes(data.x_name, data.y_name)
    if data.slope is not None and data.intercept is not None:
        body += _line(plot, Fraction(data.slope), Fraction(data.intercept))
    body += DOT.at(map(plot.at, xs, ys))
    return noted(Drawing(body, plot.bottom), "points", len(xs), len(data.x), data.lang)


def _line(plot: Plot, slope: Fraction, intercept: Fraction) -> str:
    """The part of the line within the axes. Fractions cannot overflow, however steep it is."""
    left, right, low, high = (Fraction(scale.ticks.values[k]) for scale in plot for k in (0, -1))
    if slope:
        enters, leaves = sorted((y - intercept) / slope for y in (low, high))
        left, right = max(left, enters), min(right, leaves)
    if left > right or not low <= slope * left + intercept <= high:
        return ""
    ends = [plot.at(float(x), float(slope * x + intercept)) for x in (left, right)]
    return line(through(ends), ACCENT, 2)

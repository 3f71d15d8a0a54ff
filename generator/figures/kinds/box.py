"""A box plot, over a grid fine enough to read it from."""

from ...errors import UserError
from ..axes import across, x_axis, x_name
from ..captions import legend, noted, spread
from ..marks import ACCENT, DASHED, DASHES, INK, LINE, PALE, RING, Drawing, line, rectangle, shape
from ..placing import stacked
from ..scale import nice
from ..schema import Number, Schema
from ..text import number

_MOST_OUTLIERS = 40


class Data(Schema, frozen=True):
    low: Number
    q1: Number
    median: Number
    q3: Number
    high: Number
    outliers: list[Number] = []
    fences: tuple[Number, Number] | None = None
    values: bool = False
    x_name: str = ""

    def check(self) -> None:
        check_order(self.low, self.q1, self.median, self.q3, self.high)


def check_order(low: float, q1: float, median: float, q3: float, high: float) -> None:
    # An interpolated quartile can lie beyond the last value inside the fence.
    if not (q1 <= median <= q3 and low <= median <= high):
        raise UserError("figures.out_of_order", keys="low, q1, median, q3, high")


def draw(data: Data) -> Drawing:
    five = [data.low, data.q1, data.median, data.q3, data.high]
    ordered, fences = sorted(data.outliers), data.fences or ()
    outliers = [ordered[k] for k in spread(len(ordered), _MOST_OUTLIERS)]
    x = across(nice([*five, *outliers, *fences], 48, padded=True))
    keys = [(RING, "outlier")] * bool(outliers) + [(DASHES, "fence")] * bool(fences)
    body, top = legend(*((symbol, data.word(key)) for symbol, key in keys))
    if data.values:
        numbers, top = stacked({x(value): number(value) for value in five}, top - 6)
        body += numbers
    middle, bottom = top + 34, top + 68

    low, q1, median, q3, high = (x(value) for value in five)
    whiskers = "".join(
        f"M{edge:.1f} {middle:g}H{end:.1f}m0-9v18" for edge, end in ((q1, low), (q3, high))
    )
    body += (
        x_axis(x, top, bottom)
        + line("".join(f"M{x(at):.1f} {top:g}V{bottom:g}" for at in fences), INK, 1.3, DASHED)
        + line(whiskers, INK, 1.5)
        + shape(rectangle(q1, middle - 18, q3, middle + 18), PALE, INK, 1.5)
        + line(f"M{median:.1f} {middle - 18:g}v36", ACCENT, 3)
        + RING.at((x(value), middle) for value in outliers)
    )
    drawing = Drawing(body, bottom + LINE + 6)
    if data.x_name:
        drawing = Drawing(body + x_name(x, bottom, data.x_name), drawing.height + LINE)
    return noted(drawing, "outliers", len(outliers), len(ordered), data.lang)

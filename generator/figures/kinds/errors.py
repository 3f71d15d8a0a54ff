"""Each error as the gap between an actual and a predicted value."""

from ..axes import across, x_axis
from ..captions import legend, noted
from ..marks import ACCENT, DIAMOND, DOT, EDGE, GREY, LINE, WIDTH, Drawing, label, line
from ..scale import nice
from ..schema import Numbers, Schema
from ..text import number, shorten, width

_MOST, _ROW = 12, 22


class Data(Schema, frozen=True):
    actual: Numbers
    predicted: Numbers
    values: bool = False
    actual_name: str | None = None
    predicted_name: str | None = None

    def check(self) -> None:
        self.same_length("actual", "predicted")


def draw(data: Data) -> Drawing:
    actual, predicted = data.actual[:_MOST], data.predicted[:_MOST]
    body, top = legend(
        (DOT, shorten(data.word("actual", data.actual_name), 90)),
        (DIAMOND, shorten(data.word("predicted", data.predicted_name), 90)),
    )
    top -= 4
    rows = [top + _ROW * k + _ROW // 2 for k in range(len(actual))]
    bottom = top + _ROW * len(rows)

    right: float = WIDTH
    if data.values:
        column = [data.word("error"), *map(_gap, actual, predicted)]
        right -= EDGE + max(map(width, column)) + 12
        for y, words in zip([12, *rows], column, strict=True):
            body += label(WIDTH - EDGE, y, words, "end", ACCENT)

    x = across(nice(actual + predicted, 6), 32, right)
    starts, ends = [x(value) for value in actual], [x(value) for value in predicted]
    gaps = [f"M{a:.1f} {y}H{b:.1f}" for a, b, y in zip(starts, ends, rows, strict=True)]
    body += (
        x_axis(x, top, bottom)
        + "".join([label(x.start - 18, y, str(k), fill=GREY) for k, y in enumerate(rows, 1)])
        + line("".join(gaps), ACCENT, 3)
        # The dot fits inside the diamond, so both show when the error is zero.
        + DIAMOND.at(zip(ends, rows, strict=True))
        + DOT.at(zip(starts, rows, strict=True))
    )
    return noted(Drawing(body, bottom + LINE + 6), "first", len(rows), len(data.actual), data.lang)


def _gap(actual: float, predicted: float) -> str:
    error = actual - predicted
    if error % 1:
        # Subtract the decimals as written: as floats, 100000.3 - 100000.1 is 0.19999999999709.
        from decimal import Decimal

        error = float(Decimal(repr(actual)) - Decimal(repr(predicted)))
    words = number(error)
    return f"+{words}" if error > 0 and words[0] != "≈" else words

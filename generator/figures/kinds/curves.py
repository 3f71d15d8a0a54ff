"""Training and validation scores against complexity, epochs or a hyperparameter."""

from ..axes import Plot
from ..captions import legend, noted, spread
from ..marks import ACCENT, DASHED, DOT, INK, PALE, SQUARE, Drawing, line, through
from ..scale import Ticks, nice
from ..schema import Number, Numbers, Schema
from ..text import number

_MOST, _MOST_MARKED = 200, 20


class Data(Schema, frozen=True):
    x: Numbers
    training: Numbers
    validation: Numbers
    even: bool = False
    highlight: Number | None = None
    x_name: str | None = None
    y_name: str | None = None
    training_name: str | None = None
    validation_name: str | None = None

    def check(self) -> None:
        self.same_length("x", "training", "validation")


def draw(data: Data) -> Drawing:
    ordered = sorted(zip(data.x, data.training, data.validation, strict=True))
    rows = [ordered[k] for k in spread(len(ordered), _MOST_MARKED if data.even else _MOST)]
    xs, training, validation = (list(column) for column in zip(*rows, strict=True))
    chosen = xs.index(data.highlight) if data.highlight in xs else None
    if data.even and len(xs) > 1:
        x = Ticks(tuple(range(len(xs))), tuple(map(number, xs)))
        xs = list(x.values)
    else:
        x = nice(xs, 12)

    body, top = legend(
        (DOT, data.word("training", data.training_name)),
        (SQUARE, data.word("validation", data.validation_name)),
        lines=(DASHED, ""),
    )
    plot = Plot.of(x, nice(training + validation, 8), top, 170)
    if chosen is not None:
        body += line(f"M{plot.x(xs[chosen]):.1f} {plot.y.start:g}V{plot.y.end:g}", PALE, 14)
    body += plot.axes(data.word("complexity", data.x_name), data.word("error", data.y_name))
    for ys, symbol, colour, dash in (validation, SQUARE, ACCENT, ""), (training, DOT, INK, DASHED):
        points = list(map(plot.at, xs, ys))
        body += line(through(points), colour, 1.6, dash + ' stroke-linejoin="round"')
        if len(points) <= _MOST_MARKED:
            body += symbol.at(points)
    return noted(Drawing(body, plot.bottom), "points", len(rows), len(ordered), data.lang)

"""A normal, t, χ² or F density, with its tails, or the part between two values, shaded."""

from math import exp, log, log1p, sqrt
from typing import Annotated, Literal

from msgspec import Meta

from ..marks import ACCENT, DASHED, EDGE, GREY, INK, WIDTH, Drawing, label, line, shape, through
from ..schema import Schema
from ..text import number, width

_TOP, _BASE, _LEFT, _RIGHT = 26, 126, EDGE + 4, WIDTH - EDGE - 4
_POINTS = 120
_FARTHEST = 2  # times the usual width of the picture. A value beyond that is drawn at the edge.

Value = Annotated[float, Meta(ge=-1e15, le=1e15)]
ValueOrNone = Value | Annotated[list[Value], Meta(max_length=1)]  # A formula can give [] for none.
Df = Annotated[float, Meta(ge=0.1, le=1e6)]


class Data(Schema, frozen=True):
    distribution: Literal["normal", "t", "chi2", "f"] = "normal"
    mean: Value = 0
    sd: Annotated[float, Meta(ge=1e-15, le=1e15)] = 1
    df: Df = 1
    df2: Df = 1
    below: ValueOrNone = []
    above: ValueOrNone = []
    between: tuple[Value, Value] | None = None
    mark: ValueOrNone = []


def draw(data: Data) -> Drawing:
    """It is laid out in standard units. Only the labels are in the data's own."""
    is_symmetric = data.distribution in ("normal", "t")
    centre, unit = (data.mean, data.sd) if is_symmetric else (0, 1)
    below, above, mark = (
        v if isinstance(v, list) else [v] for v in (data.below, data.above, data.mark)
    )
    cuts = [*below, *above, *(data.between or ())]
    usual = _usual_end(data)
    farthest = max((abs(value - centre) / unit for value in cuts + mark), default=0)
    high = min(max(usual, 1.15 * farthest), _FARTHEST * usual)
    low = -high if is_symmetric else 0

    def standard(value: float) -> float:
        return min(max((value - centre) / unit, low), high)

    def across(x: float) -> float:
        return _LEFT + (x - low) / (high - low) * (_RIGHT - _LEFT)

    xs = [low + (high - low) * k / _POINTS for k in range(_POINTS + 1)]
    # With one degree of freedom, χ² and F rise without limit towards 0.
    peak = max(_log_density(data, x) for x in xs[6 if data.df < 2 else 0 :])

    def curve(start: float, end: float) -> list[tuple[float, float]]:
        along = [start, *(x for x in xs if start < x < end), end]
        heights = [exp(min(_log_density(data, x) - peak, 0)) for x in along]
        return [
            (across(x), _BASE - h * (_BASE - _TOP)) for x, h in zip(along, heights, strict=True)
        ]

    shaded = [(low, standard(v)) for v in below] + [(standard(v), high) for v in above]
    if data.between:
        shaded.append((standard(min(data.between)), standard(max(data.between))))
    body = ""
    for start, end in shaded:
        outline = [(across(start), _BASE), *curve(start, end), (across(end), _BASE)]
        body += shape(through(outline) + "z", ACCENT, ACCENT, extra=' fill-opacity="0.45"')
        # A tail may be too thin to see, so the axis under it is marked too.
        body += line(f"M{across(start):.1f} {_BASE}H{across(end):.1f}", ACCENT, 4)
    body += line(through(curve(low, high)), INK, 1.6) + line(f"M{_LEFT} {_BASE}H{_RIGHT}")

    taken: list[tuple[float, float, int]] = []  # Each label's middle, half its width, and its row.
    for value, colour in [*((cut, INK) for cut in cuts), (centre, GREY)]:
        x, words = across(standard(value)), _short(value, unit)
        middle, half = _inside(x, words), width(words) / 2 + 3
        crowded = {row for other, room, row in taken if abs(middle - other) < half + room}
        row = min(set(range(len(taken) + 1)) - crowded)
        if not row or colour == INK:
            taken.append((middle, half, row))
            body += line(f"M{x:.1f} {_BASE}v4")
            body += label(middle, _BASE + 13 + 15 * row, words, fill=colour)
    for value in mark:
        x, words = across(standard(value)), _short(value, unit)
        body += line(f"M{x:.1f} {_BASE}V{_TOP - 4}", INK, 1.3, DASHED)
        body += label(_inside(x, words), _TOP - 13, words)
    return Drawing(body, _BASE + 24 + 15 * max(row for _, _, row in taken))


def _usual_end(data: Data) -> float:
    """About where the upper tail becomes too thin to see."""
    if data.distribution == "chi2":
        return data.df + 4.5 * sqrt(2 * data.df)
    if data.distribution == "f":
        return 1 + 3.5 * sqrt(2 / data.df + 2 / data.df2)
    return 3.6 if data.distribution == "normal" else 4.2


def _log_density(data: Data, x: float) -> float:
    """Less a constant, since the curve is scaled to fit."""
    df, df2 = data.df, data.df2
    if data.distribution == "normal":
        return -x * x / 2
    if data.distribution == "t":
        return -(df + 1) / 2 * log1p(x * x / df)
    rise = (df / 2 - 1) * log(max(x, 1e-12))
    return rise - (x / 2 if data.distribution == "chi2" else (df + df2) / 2 * log1p(df * x / df2))


def _short(value: float, unit: float) -> str:
    """To about a thousandth of a standard unit, as a table has it."""
    return number(round(value, 3 - round(log(unit, 10))))


def _inside(x: float, words: str) -> float:
    half = width(words) / 2 + EDGE
    return min(max(x, half), WIDTH - half)

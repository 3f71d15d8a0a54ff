"""Each squared error as the area of a square."""

from functools import lru_cache
from math import ceil

from ..captions import noted
from ..marks import ACCENT, EDGE, LINE, PALE, WIDTH, Drawing, label, line, shape
from ..schema import Numbers, Schema, Size
from ..text import number, typeset, width

_MOST, _GAP = 12, 12
_LARGEST_SIDE, _LARGEST_UNIT, _SMALLEST_UNIT = 120, 24, 5


class Data(Schema, frozen=True):
    errors: Numbers
    up_to: Size = 0


def draw(data: Data) -> Drawing:
    errors = data.errors[:_MOST]
    unit = _unit(max(data.up_to, *map(abs, errors)), len(errors))
    gridded = _SMALLEST_UNIT <= unit <= _LARGEST_UNIT
    outlines = grid = labels = ""
    y = 0
    for row in _rows([(abs(error) * unit, _caption(error)) for error in errors]):
        y += 8 + ceil(max([side for side, _, _ in row]))
        x = (WIDTH - sum([room for _, _, room in row])) / 2
        for side, words, room in row:
            corner, length = f"M{round(x + (room - side) / 2)} {y}", f"{round(side, 2):g}"
            if side >= 0.5:
                outlines += f"{corner}h{length}v-{length}h-{length}z"
            else:  # Too small to see: a dot holds its place.
                outlines += f"{corner}m-.5 0h1v-1h-1z"
            if gridded and (inner := ceil(side / unit) - 1) > 0:
                grid += corner + f"m{unit} 0v-{length}m0 {length}" * inner
                grid += corner + f"m0-{unit}h{length}m-{length} 0" * inner
            labels += label(x + room / 2, y + 12, words)
            x += room
        y += LINE + 6
    body = shape(outlines, PALE, ACCENT, 1.5) + line(grid, ACCENT, 0.5) + labels
    return noted(Drawing(body, y), "first", len(errors), len(data.errors), data.lang)


def _unit(largest: float, count: int) -> float:
    """The pixels for an error of 1: a whole number wherever unit squares are drawn."""
    room = _LARGEST_SIDE if count <= 4 else _LARGEST_SIDE * 2 // 3
    if 0 < largest < 1:
        return room / 2 / max(largest, 1e-300)
    unit = min(room / (largest or 1), _LARGEST_UNIT)
    return int(unit) if unit >= _SMALLEST_UNIT else unit


@lru_cache(maxsize=1024)
def _caption(error: float) -> str:
    if error and not 1e-150 < abs(error) < 1e150:  # The area is beyond a float.
        from decimal import Decimal

        return "≈" + typeset(f"{Decimal(error) ** 2:.2e}")
    side, area = number(error), number(error * error)
    if len(side) > 6 or "≈" in side + area or "e" in side:
        return area
    return f"({side})² = {area}" if error < 0 else f"{side}² = {area}"


def _rows(squares: list[tuple[float, str]]) -> list[list[tuple[float, str, float]]]:
    """Sides and captions, each with the width that it takes, broken into rows that fit."""
    rows: list[list[tuple[float, str, float]]] = []
    free = 0.0
    for side, words in squares:
        room = max(side, width(words)) + _GAP
        if room > free:
            rows.append([])
            free = WIDTH - 2 * EDGE + _GAP
        rows[-1].append((side, words, room))
        free -= room
    return rows

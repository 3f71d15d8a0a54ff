"""Labels that lie among other marks."""

from collections.abc import Iterable

from .marks import EDGE, GREY, WHITE, WIDTH, Drawing, Point, label, rectangle, shape
from .text import width

Area = tuple[float, float, float, float]  # Left, top, right, bottom.
_AROUND = ((1, -1), (-1, -1), (1, 1), (-1, 1), (1, 0), (-1, 0), (0, -1.4), (0, 1.4))


def tag(x: float, y: float, words: str) -> str:
    """A label on a white patch, so that no gridline runs through it."""
    room = width(words)
    patch = f'x="{x - room / 2:.1f}" y="{y - 6:.1f}" width="{room:.1f}" height="12"'
    return f'<rect {patch} fill="{WHITE}"/>' + label(x, y, words)


def framed(x: float, y: float, words: str) -> str:
    """A label in a box, so that the line on which it lies cannot pass for a minus sign."""
    half = width(words) / 2 + 4
    return shape(rectangle(x - half, y - 8, x + half, y + 8), WHITE, GREY) + label(x, y, words)


def beside(named: dict[Point, str], marks: Iterable[Point], within: Area) -> tuple[str, int]:
    """Each name at the first free side of its point, and how many found a free side."""
    taken = [(x - 5, y - 5, x + 5, y + 5) for x, y in marks]
    tags = []
    for (x, y), words in named.items():
        half = width(words) / 2
        for right, down in _AROUND:
            at = x + right * (half + (7 if down else 11)), y + down * 13
            area = at[0] - half - 1, at[1] - 7, at[0] + half + 1, at[1] + 7
            if _inside(area, within) and not any(_overlap(area, other) for other in taken):
                taken.append(area)
                tags.append(tag(*at, words))
                break
    return "".join(tags), len(tags)


def stacked(labels: dict[float, str], top: float) -> Drawing:
    """Labels above their places on an axis, each on the lowest line that has room for it."""
    ends: list[float] = []
    placed = []
    for at, words in sorted(labels.items()):
        half = width(words) / 2
        x = min(max(at, EDGE + half), WIDTH - EDGE - half)
        level = next((k for k, end in enumerate(ends) if end + 4 <= x - half), len(ends))
        ends[level : level + 1] = [x + half]
        placed.append((x, level, words))
    bottom = top + 15 * len(ends)
    body = "".join(label(x, bottom - 8 - 15 * level, words) for x, level, words in placed)
    return Drawing(body, bottom)


def _inside(a: Area, b: Area) -> bool:
    return a[0] >= b[0] and a[1] >= b[1] and a[2] <= b[2] and a[3] <= b[3]


def _overlap(a: Area, b: Area) -> bool:
    return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]

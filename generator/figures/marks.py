"""The palette, and the few SVG elements of which every figure is made."""

import re
from collections.abc import Iterable
from html import unescape
from math import cos, sin, tau
from typing import Literal, NamedTuple

from .text import escape

WIDTH = 320
EDGE = 6  # Nothing is drawn closer than this to the left or right.
LINE = 18  # The height of a line of text.
INK = "#1c2430"
ACCENT = "#1f5f8b"
PALE = "#d5e3ee"
GREY = "#566070"
RULE = "#c3c9d1"
FAINT = "#e2e5ea"
WHITE = "#fff"
DASHED = ' stroke-dasharray="5 3"'
# What `label` writes, unless `upright` has turned it.
_LEVEL_LABEL = (
    r'<text x="(-?\d+)" y="(-?\d+)"(?: text-anchor="(\w+)")?(?: fill="(#\w+)")?'
    r'(?: font-size="(\d+)")?>([^<]*)</text>(?!</g>)'
)

Point = tuple[float, float]
Anchor = Literal["start", "middle", "end"]


class Drawing(NamedTuple):
    body: str
    height: float


class Label(NamedTuple):
    x: int
    baseline: int
    words: str
    anchor: str
    fill: str
    size: int


class Symbol(NamedTuple):
    """A small mark: its outline, as a path relative to its centre, and its paint."""

    outline: str
    fill: str
    stroke: str

    def at(self, points: Iterable[Point]) -> str:
        route = "".join([f"M{x:.1f} {y:.1f}{self.outline}" for x, y in points])
        return shape(route, self.fill, self.stroke, 1.3)


_CIRCLE = "m-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0"
_SQUARE = "m-3.5-3.5h7v7h-7z"
_TRIANGLE = "m0-5l4.5 8h-9z"
DOT = Symbol(_CIRCLE, INK, INK)
RING = Symbol(_CIRCLE, WHITE, INK)
SPECK = Symbol("m-1 0a1 1 0 1 0 2 0a1 1 0 1 0-2 0", ACCENT, ACCENT)
DIAMOND = Symbol("m0-6l6 6-6 6-6-6z", WHITE, ACCENT)
SQUARE = Symbol(_SQUARE, WHITE, ACCENT)
CROSS = Symbol("m-5.5-5.5l11 11m0-11l-11 11", "none", INK)
DASHES = Symbol("m0-7v5m0 3v5", "none", INK)
DISTINCT = (
    DOT,
    SQUARE,
    Symbol(_TRIANGLE, ACCENT, ACCENT),
    RING,
    Symbol(_SQUARE, INK, INK),
    Symbol(_TRIANGLE, WHITE, ACCENT),
)


def shade(depth: float) -> str:
    """From nearly white at 0 to dark blue at 1. Shades differ in lightness, and so in grey too."""
    ends = (244, 22), (248, 62), (251, 94)
    return "#" + "".join(f"{round(light + depth * (dark - light)):02x}" for light, dark in ends)


def shades(count: int) -> list[str]:
    """That many shades, as far apart as they can be, from dark to light."""
    return [shade(0.9 - 0.85 * k / max(count - 1, 1)) for k in range(count)]


def swatch(fill: str) -> Symbol:
    return Symbol("m-6-5h12v10h-12z", fill, ACCENT)


def document(drawing: Drawing, alt: str) -> str:
    """The whole image, on its own white ground so that a dark page cannot hide the ink."""
    height = round(drawing.height)
    size = f'width="{WIDTH}" height="{height}"'
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" {size} '
        f'role="img" aria-label="{escape(alt)}" font-family="Noto Sans KR, sans-serif" '
        f'font-size="12" text-anchor="middle" fill="{INK}">'
        f'<rect {size} fill="{WHITE}"/>{drawing.body}</svg>'
    )


def shape(route: str, fill: str, stroke: str, weight: float = 1, extra: str = "") -> str:
    if not route:
        return ""
    thickness = "" if weight == 1 else f' stroke-width="{weight}"'
    return f'<path d="{route}" fill="{fill}" stroke="{stroke}"{thickness}{extra}/>'


def line(route: str, stroke: str = INK, weight: float = 1, extra: str = "") -> str:
    return shape(route, "none", stroke, weight, extra)


def through(points: Iterable[Point]) -> str:
    """The route of straight lines that joins the points."""
    return "M" + "L".join([f"{x:.1f} {y:.1f}" for x, y in points])


def polygon(points: Iterable[Point]) -> str:
    return through(points) + "z"


def around(centre: Point, radius: float, turn: float) -> Point:
    """The point that share of a full turn clockwise from the top of a circle."""
    return centre[0] + radius * sin(tau * turn), centre[1] - radius * cos(tau * turn)


def rectangle(left: float, top: float, right: float, bottom: float) -> str:
    return f"M{left:.1f} {top:.1f}H{right:.1f}V{bottom:.1f}H{left:.1f}z"


def circle(x: float, y: float, radius: float, fill: str, stroke: str, weight: float) -> str:
    paint = f'fill="{fill}" stroke="{stroke}" stroke-width="{weight}"'
    return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius}" {paint}/>'


def label(
    x: float, y: float, words: str, anchor: Anchor = "middle", fill: str = INK, size: int = 12
) -> str:
    """Text whose middle is at height `y`. Renderers disagree on `dominant-baseline`."""
    style = "" if anchor == "middle" else f' text-anchor="{anchor}"'
    if fill != INK:
        style += f' fill="{fill}"'
    if size != 12:
        style += f' font-size="{size}"'
    return f'<text x="{round(x)}" y="{round(y) + size // 3}"{style}>{escape(words)}</text>'


def split_labels(svg: str) -> tuple[str, list[Label]]:
    """The image without its level labels, and those, for a reader that sets text faster itself."""
    labels = [
        Label(
            int(x),
            int(y),
            " ".join(unescape(words).split()),
            anchor or "middle",
            fill or INK,
            int(size or 12),
        )
        for x, y, anchor, fill, size, words in re.findall(_LEVEL_LABEL, svg)
    ]
    return re.sub(_LEVEL_LABEL, "", svg), labels


def upright(x: float, y: float, words: str, anchor: Anchor = "middle", fill: str = INK) -> str:
    """A label that reads from bottom to top."""
    turn = f"rotate(-90 {round(x)} {round(y)})"
    return f'<g transform="{turn}">{label(x, y, words, anchor, fill)}</g>'

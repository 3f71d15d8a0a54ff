"""A fully connected network, or one neuron with its inputs, weights and bias."""

from itertools import pairwise, product
from typing import Annotated

from msgspec import Meta

from ...errors import UserError
from ..captions import noted
from ..marks import (
    ACCENT,
    EDGE,
    GREY,
    INK,
    PALE,
    WHITE,
    WIDTH,
    Drawing,
    Point,
    circle,
    label,
    line,
    through,
)
from ..placing import framed, tag
from ..schema import Name, Schema
from ..text import name, shorten, width

_MOST_LAYERS, _MOST_NODES, _RADIUS = 6, 8, 10


class Data(Schema, frozen=True):
    layers: Annotated[list[Annotated[int, Meta(ge=1, le=10**9)]], Meta(min_length=2)]
    inputs: list[Name] | None = None
    weights: list[Name] | None = None
    bias: Name | None = None

    def check(self) -> None:
        if (self.weights is not None or self.bias is not None) and self.layers[1:] != [1]:
            raise UserError("figures.single_neuron")
        for key, values in ("inputs", self.inputs), ("weights", self.weights):
            if values is not None and len(values) != self.layers[0]:
                count, found = self.layers[0], len(values)
                raise UserError("figures.one_per_input", key=key, count=count, found=found)


def draw(data: Data) -> Drawing:
    sizes = data.layers[:-1][: _MOST_LAYERS - 1] + data.layers[-1:]
    counts = [min(size, _MOST_NODES) for size in sizes]
    room = 60 if len(sizes) < _MOST_LAYERS else 36
    inputs = [shorten(name(value), room) for value in (data.inputs or [])[:_MOST_NODES]]
    single = data.layers[1:] == [1]
    apart = 44 if single else 28
    height = max(apart * max(counts), 0 if data.bias is None else 110) + 8
    left = max(60 if len(sizes) < 4 else 32, EDGE + max(map(width, inputs), default=0) + 18)
    step = (WIDTH - (70 if len(sizes) < 4 else 32) - left) / (len(sizes) - 1)
    columns = [
        [(left + k * step, height / 2 + (row - (count - 1) / 2) * apart) for row in range(count)]
        for k, count in enumerate(counts)
    ]

    edges = [edge for pair in pairwise(columns) for edge in product(*pair)]
    body = line("".join(map(through, edges)), GREY, 1 if single else 0.6)
    for ((x1, y1), (x2, y2)), weight in zip(edges, data.weights or (), strict=False):
        body += framed(x1 + (x2 - x1) * 0.36, y1 + (y2 - y1) * 0.36, shorten(name(weight), 60))
    if single:
        body += _neuron(columns[-1][0], data)
    for (x, y), words in zip(columns[0], inputs, strict=False):
        body += label(x - _RADIUS - 6, y, words, "end")
    roles = ["input", *["hidden"] * (len(sizes) - 2), "output"]
    for column, role, size in zip(columns, roles, sizes, strict=True):
        paint = (PALE, ACCENT) if role == "hidden" else (WHITE, INK)
        body += "".join(circle(x, y, _RADIUS, *paint, 1.4) for x, y in column)
        body += label(column[0][0], height + 8, data.word(role), fill=GREY)
        if size > _MOST_NODES:
            body += label(column[0][0], height + 24, shorten(str(size), 50))
    drawing = Drawing(body, height + (36 if max(sizes) > _MOST_NODES else 20))
    drawing = noted(drawing, "layers", len(sizes), len(data.layers), data.lang)
    return noted(drawing, "nodes", sum(counts), sum(data.layers), data.lang)


def _neuron(at: Point, data: Data) -> str:
    """The arrow out of a single neuron, and the one that brings its bias."""
    x, y = at
    body = line(f"M{x:.1f} {y:.1f}h44m-6-4l6 4-6 4", INK)
    if data.bias is not None:
        words = shorten(f"{data.word('bias')} {name(data.bias)}", 110)
        body += line(f"M{x:.1f} {y - 38:.1f}v{37 - _RADIUS}m-4-6l4 6 4-6", INK)
        body += tag(x, y - 47, words)
    return body

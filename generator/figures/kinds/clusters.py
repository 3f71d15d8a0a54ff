"""Points in the plane, with a symbol for each cluster and one scale for both axes."""

from typing import Annotated

from msgspec import Meta

from ...errors import UserError
from ..axes import Plot, across, y_margin
from ..captions import legend, noted, spread
from ..marks import ACCENT, CROSS, DISTINCT, WIDTH, Drawing, Point, circle, line, through
from ..placing import beside
from ..scale import Scale, common_grid
from ..schema import Name, Number, Schema
from ..text import name, shorten

_MOST, _MOST_CENTRES, _TALLEST = 300, 20, 250


class Data(Schema, frozen=True):
    points: Annotated[list[tuple[Number, Number]], Meta(min_length=1)]
    labels: list[Name] | None = None
    names: list[Name] | None = None
    centres: list[tuple[Number, Number]] = []
    highlight: int | None = None
    towards: list[tuple[Number, Number]] | None = None
    cover: list[tuple[Number, Number]] = []
    x_name: str = "x"
    y_name: str = "y"

    def check(self) -> None:
        self.same_length("points", "labels", "names", "towards")
        if self.highlight is not None and not 1 <= self.highlight <= len(self.points):
            raise UserError("figures.no_such_point", count=len(self.points))


def draw(data: Data) -> Drawing:
    clusters = _clusters(data)
    shown = sorted(k for members in clusters.values() for k in members)
    centres = data.centres[:_MOST_CENTRES]
    entries = [
        (symbol, _called(key, data))
        for symbol, key in zip(DISTINCT, clusters if data.labels else (), strict=False)
    ]
    body, top = legend(*entries, *([(CROSS, data.word("centre"))] if centres else []))
    ends = {k: data.towards[k] for k in shown} if data.towards else {}
    plot = _plot([*(data.points[k] for k in shown), *centres, *ends.values(), *data.cover], top)
    at = {k: plot.at(*data.points[k]) for k in shown}
    crosses = [plot.at(*centre) for centre in centres]

    body += plot.axes(data.x_name, data.y_name)
    body += line("".join([through([at[k], plot.at(*ends[k])]) for k in ends]), ACCENT, 1.3)
    names = _names(data.names, at) if data.names else {}
    area = plot.x.start + 1, top - 6, WIDTH - 2, plot.y.start - 1
    tags, placed = beside(names, [*at.values(), *crosses], area)
    body += tags + CROSS.at(crosses)
    for symbol, members in zip(DISTINCT, clusters.values(), strict=False):
        body += symbol.at(at[k] for k in members)
    if data.highlight:
        body += circle(*at[data.highlight - 1], 8, "none", ACCENT, 1.8)

    drawing = noted(Drawing(body, plot.bottom), "points", len(at), len(data.points), data.lang)
    drawing = noted(drawing, "centres", len(centres), len(data.centres), data.lang)
    return noted(drawing, "names", placed, len(names), data.lang)


def _called(key: Name, data: Data) -> str:
    """A label such as 2 or B reads as "Cluster 2"; a longer one speaks for itself."""
    if isinstance(key, str) and len(key) > 1:
        return key
    return data.word("cluster", name=name(key))


def _names(names: list[Name], at: dict[int, Point]) -> dict[Point, str]:
    """What to write at each place. Points that coincide share one label."""
    together: dict[Point, list[str]] = {}
    for k, point in at.items():
        together.setdefault(point, []).append(name(names[k]))
    return {point: shorten(", ".join(words), 80) for point, words in together.items()}


def _clusters(data: Data) -> dict[Name, list[int]]:
    """The points to draw, by cluster: as many clusters as there are symbols."""
    first = [data.highlight - 1] if data.highlight else []
    clusters: dict[Name, list[int]] = {}
    for k in dict.fromkeys(first + spread(len(data.points), _MOST)):
        key = data.labels[k] if data.labels else ""
        if key in clusters or len(clusters) < len(DISTINCT):
            clusters.setdefault(key, []).append(k)
    return dict(sorted(clusters.items(), key=lambda item: (isinstance(item[0], str), item[0])))


def _plot(points: list[Point], top: float) -> Plot:
    x, y = common_grid([x for x, _ in points], [y for _, y in points], 20)
    columns, rows = len(x.values) - 1, len(y.values) - 1
    room = across(x, y_margin(y))
    cell = min((room.end - room.start) / columns, _TALLEST / rows, 40)
    left = (room.start + room.end - cell * columns) / 2
    return Plot(Scale(x, left, left + cell * columns), Scale(y, top + cell * rows, top))

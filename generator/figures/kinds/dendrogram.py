"""The merges of a hierarchical clustering, as a tree."""

from typing import Annotated

from msgspec import Meta

from ...errors import UserError
from ..axes import y_axis, y_margin, y_name
from ..captions import noted
from ..marks import ACCENT, DASHED, EDGE, INK, WIDTH, Drawing, label, line, upright
from ..scale import Scale, nice
from ..schema import Name, Schema, Size
from ..text import name, shorten, width

_MOST_MERGES, _TOP, _BOTTOM = 11, 12, 202


class Data(Schema, frozen=True):
    names: Annotated[list[Name], Meta(min_length=2)]
    merges: list[tuple[int, int, Size]]
    cut: Size | None = None
    y_name: str | None = None

    def check(self) -> None:
        leaves, found = len(self.names), len(self.merges)
        if found != leaves - 1:
            raise UserError("figures.merge_count", names=leaves, needed=leaves - 1, found=found)
        free = set(range(1, leaves + 1))
        for row, (left, right, _) in enumerate(self.merges, 1):
            for cluster in left, right:
                if cluster not in free:
                    raise UserError("figures.bad_merge", row=row, cluster=cluster)
                free.remove(cluster)
            free.add(leaves + row)


def draw(data: Data) -> Drawing:
    numbered = list(enumerate(data.merges, len(data.names) + 1))
    merges = dict(numbered[-_MOST_MERGES:])
    ticks = nice([0, data.cut or 0, *(height for _, _, height in merges.values())], 18)
    y, left = Scale(ticks, _BOTTOM, _TOP), y_margin(ticks)
    tips = _tips(max(merges), merges)
    room = (WIDTH - EDGE - left) / len(tips)

    at = {tip: (left + (k + 0.5) * room, y(0)) for k, tip in enumerate(tips)}
    route = ""
    for cluster, (first, second, height) in merges.items():
        (x1, y1), (x2, y2) = at[first], at[second]
        route += f"M{x1:.1f} {y1:.1f}V{y(height):.1f}H{x2:.1f}V{y2:.1f}"
        at[cluster] = (x1 + x2) / 2, y(height)
    body = y_axis(y, left, WIDTH - EDGE) + y_name(y, left, data.word("height", data.y_name))
    body += line(route, INK, 1.8)
    if data.cut is not None:
        body += line(f"M{left} {y(data.cut):.1f}H{WIDTH - EDGE}", ACCENT, 1.8, DASHED)

    names = {at[tip][0]: words for tip, words in zip(tips, _names(data, tips), strict=True)}
    below = _name_row(names, room)
    drawing = Drawing(body + below.body, _BOTTOM + below.height)
    return noted(drawing, "merges", len(merges), len(numbered), data.lang)


def _tips(cluster: int, merges: dict[int, tuple[int, int, float]]) -> list[int]:
    """The ends of the branches from left to right, so that no two branches cross."""
    if cluster not in merges:
        return [cluster]
    left, right, _ = merges[cluster]
    return _tips(left, merges) + _tips(right, merges)


def _names(data: Data, tips: list[int]) -> list[str]:
    """A leaf's name, or the size in brackets of a cluster whose own merges are not drawn."""
    sizes = [0] + [1] * len(data.names)
    for left, right, _ in data.merges:
        sizes.append(sizes[left] + sizes[right])
    return [
        shorten(name(data.names[tip - 1]), 90) if sizes[tip] == 1 else f"({sizes[tip]:,})"
        for tip in tips
    ]


def _name_row(names: dict[float, str], room: float) -> Drawing:
    widest = max(map(width, names.values()))
    if widest <= room - 2:
        return Drawing("".join(label(x, _BOTTOM + 13, words) for x, words in names.items()), 24)
    body = "".join(upright(x, _BOTTOM + 6, words, "end") for x, words in names.items())
    return Drawing(body, widest + 12)

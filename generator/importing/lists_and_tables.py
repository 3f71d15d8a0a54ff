"""Reads HTML's lists and tables, which can hold more than those of the document tree."""

import re
from collections.abc import Callable, Iterator
from itertools import count, product

from ..bank.files import MAX_TEXT
from ..document.text import plain
from ..document.tree import (
    MAX_TABLE_CELLS,
    Block,
    Blocks,
    Formula,
    Items,
    Line,
    Paragraph,
    Table,
)
from ..errors import UserError
from .lines import one_line, tidied
from .xml import Element

Inside = Callable[[Element], Blocks]  # Reads what an item or a cell holds.


def list_blocks(element: Element, inside: Inside) -> Iterator[Block]:
    """A list that is lettered, or whose items are more than a line, becomes paragraphs."""
    items = [inside(item) for item in element]
    is_numbered = element.tag == "ol"
    marks = _marks(element) if is_numbered else ("•" for _ in items)
    marked = list(zip(marks, items, strict=False))
    is_usual = not (is_numbered and marked and marked[0][0] != "1.")
    if is_usual and all(len(item) == 1 and isinstance(item[0], Paragraph) for item in items):
        if items:
            yield Items(tuple(map(one_line, items)), is_numbered)
        return
    for (mark, item), child in zip(marked, element, strict=True):
        if child.tag != "li":
            yield from item
        elif item and isinstance(item[0], Paragraph):
            yield from (Paragraph(tidied([f"{mark} ", *item[0].line])), *item[1:])
        else:
            yield from (Paragraph((mark,)), *item)


def table_blocks(
    table: Element, inside: Inside, note: Callable[[UserError], None]
) -> Iterator[Block]:
    """A merged cell is repeated in each place that it covers."""
    yield from (block for one in table.iterfind("caption") for block in inside(one))
    rows = [row for row in table.iter("tr") if next(row.iterancestors("table")) is table]
    grid: dict[tuple[int, int], Blocks] = {}
    cells = []
    for top, row in enumerate(rows):
        left = 0
        for cell in (cell for cell in row if cell.tag in ("td", "th")):
            left = next(place for place in count(left) if (top, place) not in grid)
            cells.append(inside(cell))
            height, width = (_span(cell, name) for name in ("rowspan", "colspan"))
            below = range(top, min(top + height, len(rows)))
            grid |= {(y, x): cells[-1] for y in below for x in range(left, left + width)}
            if max(len(grid), (left + width) * len(rows)) > MAX_TABLE_CELLS:
                raise UserError("print.large_table", limit=MAX_TABLE_CELLS)
    blocks = [block for cell in cells for block in cell]
    if len(cells) < 2 or not all(isinstance(b, Paragraph | Formula | Items) for b in blocks):
        if len(cells) > 1:
            note(UserError("importing.table_undone"))
        yield from blocks
        return
    if len(grid) > len(cells):
        note(UserError("importing.merged_cells"))
    columns = range(1 + max(x for _, x in grid))
    lines: list[list[Line]] = [[] for _ in rows]
    room = MAX_TEXT
    for y, x in product(range(len(rows)), columns):
        lines[y].append(one_line(grid.get((y, x), ())))
        if (room := room - len(plain(lines[y][x]))) < 0:
            raise UserError("importing.long_source", limit=f"{MAX_TEXT:,}")
    yield Table(tuple(map(tuple, lines)))


def _span(cell: Element, name: str) -> int:
    found = re.match(r"[1-9][0-9]?", cell.get(name, ""))
    return int(found[0]) if found else 1


def _marks(ordered: Element) -> Iterator[str]:
    """What a browser puts before the items of an <ol>."""
    styled = re.search(r"(lower|upper)-(alpha|latin|roman)", ordered.get("style", ""))
    kind = ordered.get("type", "1")
    if styled:
        kind = "i" if styled[2] == "roman" else "a"
        kind = kind.upper() if styled[1] == "upper" else kind
    start = re.fullmatch("[0-9]{1,4}", ordered.get("start", ""))
    for place in count(int(start[0]) if start else 1):
        mark = str(place)
        if kind.lower() == "a" and 0 < place <= 26:
            mark = chr(ord("a") + place - 1)
        elif kind.lower() == "i" and 0 < place < 40:
            units = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
            mark = "x" * (place // 10) + units[place % 10]
        yield f"{mark.upper() if kind.isupper() else mark}."

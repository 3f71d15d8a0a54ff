"""The rows above a header: titles, an earlier table of the same sort, or rows that are astray.

An earlier table is read if it has some of the same headers and no others. One with other headers,
or rows like those below, stop the run. Anything else is a title, which is left out and named.
"""

import re
from collections.abc import Sequence
from itertools import pairwise

from ..names import fold
from .header import TITLE_ROWS, Header, is_word
from .model import IsName, MayBeData, Row, Sheet, Tab

_NUMBER = re.compile(r"[-+−(]?[$€£¥₩]?\d[\d., ]*([eE][-+]?\d+)?[%)원]?")
_LONGEST_MARK = 2  # characters, as in B or 2번


def rows_above(tab: Tab, header: Header) -> list[Row]:
    start = min((line.number for line in header.lines), default=0)
    return [row for row in tab.rows[:TITLE_ROWS] if row.number < start]


def with_earlier_tables(
    tab: Tab, header: Header, is_name: IsName, may_be_data: MayBeData | None
) -> tuple[Tab, Header]:
    """Makes one table, if those above the header only lack some of its columns."""
    above = rows_above(tab, header)
    if not (tables := _earlier_tables(above, is_name, may_be_data)):
        return tab, header
    moved: list[Row] = []
    for own, rows in tables:
        places = _places(own, header)
        if not places or any(c and i not in places for r in rows for i, c in enumerate(r.cells)):
            return tab, header
        moved += [_moved(row, places, len(header.row.cells)) for row in rows]
    if {one.row for one in tab.lost} & {row.number for row in moved}:  # Its column would be wrong.
        return tab, header
    top = header.row._replace(number=tables[0][0].number)
    titles = [row for row in above if row.number < top.number]
    body = [row for row in tab.rows if row.number > header.row.number]
    joined = tab._replace(rows=[*titles, top, *moved, *body])
    return joined, header._replace(row=top, lines=[top, *header.lines])


def stray_rows(sheet: Sheet, is_name: IsName, may_be_data: MayBeData | None) -> list[Row]:
    """Those of the sheet's titles that are data, by a header of their own or by what they hold."""
    if not sheet.titles:
        return []
    tables = _earlier_tables(sheet.titles, is_name, may_be_data)
    stray = {row.number for _, rows in tables for row in rows}
    # If the header was sorted to the very end, the rows above it are all that there is.
    body = [row.cells for row in sheet.rows[:TITLE_ROWS]]
    if not body:
        return [row for row in sheet.titles if len(row.filled) > 1 or row.number in stray]
    columns = [[cell for cell in column if cell] for column in zip(*body, strict=True)]
    usual = {i: column for i, column in enumerate(columns) if 2 * len(column) >= len(body)}
    alike = [
        row
        for row in sheet.titles
        if _is_like(row, usual, is_name) and (not may_be_data or may_be_data(sheet.header, row))
    ]
    # In a table of one column of text, a title or two look just like its rows.
    is_one_text = len(usual) == 1 and not all(map(_NUMBER.fullmatch, *usual.values()))
    if not is_one_text or alike[2:] or _is_sorted([*alike, sheet.header, *sheet.rows], *usual):
        stray.update(row.number for row in alike)
    return [row for row in sheet.titles if row.number in stray]


def _earlier_tables(
    above: Sequence[Row], is_name: IsName, may_be_data: MayBeData | None
) -> list[tuple[Row, Sequence[Row]]]:
    """Each row that is a header too, with the rows under it, if any of them is data."""
    known = {i: names for i, row in enumerate(above) if (names := _as_header(row, is_name))}
    tables = []
    for start, end in pairwise([*known, len(above)]):
        header, rows = above[start], above[start + 1 : end]
        for row in rows:
            values = [cell for i, cell in enumerate(row.cells) if cell and i in known[start]]
            if may_be_data:
                is_data = bool(values) and may_be_data(header, row)
            else:  # Under one word, text is as likely to be the rest of a title.
                is_data = len(values) > 1 or any(map(_NUMBER.fullmatch, values))
            if is_data:
                tables.append((header, rows))
                break
    return tables


def _as_header(row: Row, is_name: IsName) -> set[int]:
    """The columns that it names, or none if it is more likely a title or data."""
    filled = row.filled
    known = {i for i, cell in filled.items() if is_name(cell)}
    words = [i for i in known if is_word(filled[i])]
    has_values = any(_NUMBER.fullmatch(cell) for i, cell in filled.items() if i not in known)
    is_labelled = any(cell.endswith((":", "：")) for cell in filled.values())
    is_header = words and (3 * len(known) >= len(filled) or words[1:])
    return known if is_header and not (has_values or is_labelled) else set()


def _places(own: Row, header: Header) -> dict[int, int]:
    """Where each column of an earlier table is in the header. Empty if that is in any doubt."""
    names = [fold(cell) for cell in header.row.cells]
    given = {i: fold(cell) for i, cell in own.filled.items()}
    lacking = header.names - set(given.values())
    is_sure = len(set(given.values())) == len(given) and all(
        names.count(name) == 1 for name in given.values()
    )
    # A question or an option that it lacks is not one that was left empty.
    if not is_sure or any(re.search(r"\d", name) or not is_word(name) for name in lacking):
        return {}
    return {i: names.index(name) for i, name in given.items()}


def _moved(row: Row, places: dict[int, int], width: int) -> Row:
    cells = {places[i]: cell for i, cell in row.filled.items()}
    formats = {places[i]: code for i, code in row.formats.items() if i in places}
    return row._replace(cells=[cells.get(i, "") for i in range(width)], formats=formats)


def _is_like(row: Row, usual: dict[int, list[str]], is_name: IsName) -> bool:
    """Whether it fills the table's columns with the sort of thing that they hold."""
    if not (filled := row.filled):
        return False
    column, first = next(iter(filled.items()))
    # One word, where the table has sentences or, as with "Room, 4", whole names.
    spaces = min(cell.count(" ") for cell in usual.get(column, [""]))
    is_pair = len(filled) == 2 and first.isascii()
    is_short = first.isalpha() and len(filled) <= 4 and spaces >= (1 if is_pair else 2)
    is_heading = is_word(first) and is_name(first) and not first[-1].isdigit()
    if first.endswith((":", "：")) or is_short or is_heading:  # A label, beside its value.
        return False
    if len(filled) > 1 and all(map(_NUMBER.fullmatch, filled.values())):
        return True
    if first.endswith(("?", "？")) and usual.keys() <= filled.keys():  # Whatever its answer is.
        return True
    fitting = sum(_fits(cell, usual[i]) for i, cell in filled.items() if i in usual)
    return 3 * fitting > 2 * len(usual) or (fitting > 2 and 4 * fitting > 3 * len(filled))


def _fits(cell: str, column: Sequence[str]) -> bool:
    if all(map(_NUMBER.fullmatch, column)):
        return bool(_NUMBER.fullmatch(cell))
    return len(cell) <= _LONGEST_MARK or any(len(other) > 1 for other in column)


def _is_sorted(rows: Sequence[Row], column: int) -> bool:
    cells = [cell.casefold() for row in rows for cell in row.cells[column : column + 1]]
    return sorted(cells) in (cells, cells[::-1])

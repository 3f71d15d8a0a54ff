"""Finds the header among a table's top rows, and its repeats further down."""

from collections.abc import Collection, Sequence
from itertools import zip_longest
from typing import NamedTuple

from ..errors import UserError
from ..names import fold
from .model import IsName, Row, Sheet

MAX_COLUMNS = 2000
TITLE_ROWS = 30  # How far down the header may be, empty rows aside.
_TITLE_BLOCK = 6  # How far above the header a title that looks like one may be, in rows.


class Header(NamedTuple):
    row: Row  # Two rows are made into one. Its number is 0 if there is no header.
    lines: Sequence[Row]  # As they are in the file.
    names: frozenset[str]  # Those that the caller knows, folded.


def find_header(rows: Sequence[Row], is_name: IsName) -> Header:
    """The top row with most cells that pass `is_name`, with the row that completes it, if any."""
    top = [row._replace(cells=row.cells[: MAX_COLUMNS + 1]) for row in rows[:TITLE_ROWS]]
    known = [_known_names(row, is_name) for row in top]
    most = max(map(len, known), default=0)
    if not most:
        return Header(Row(0, []), (), frozenset())
    best = next(i for i, names in enumerate(known) if len(names) == most)
    for later in range(best + 1, len(top) - 1):
        if later - best <= _TITLE_BLOCK and _is_title(
            top[best], top[best + 1 :], later - best - 1, is_name
        ):
            best = later
    row, lines = top[best], top[best : best + 1]
    if top[best + 1 :] and (joined := _with_row_below(row, top[best + 1], is_name)):
        row, lines = joined, top[best : best + 2]
    elif best and (joined := _with_row_above(row, top[best - 1], is_name)):
        row, lines = joined, top[best - 1 : best + 1]
    return Header(row, lines, _known_names(row, is_name))


def repeats(sheet: Sheet, header: Header, is_name: IsName) -> list[Row]:
    """The rows that say the header again, as at the top of each printed page, and its titles."""
    found: list[Row] = []
    line = max(header.lines, key=lambda row: len(header.names & set(map(fold, row.cells))))
    names = {i: fold(cell) for i, cell in enumerate(line.cells) if fold(cell) in header.names}
    # A header of numbers alone could equal a row of answers.
    column = next((i for i, name in names.items() if is_word(name)), None)
    if column is None:
        return found
    above = [row.filled for row in (*sheet.titles, *header.lines)]
    _refuse_moved_names(sheet, above, is_name)
    word = line.cells[column]
    lower = word.lower()
    for row in sheet.rows:
        if word in row.cells or row.cells[column].lower() == lower:
            folded = [fold(cell) for cell in row.cells]
            if all(folded[i] == name for i, name in names.items()):
                found.append(row)
            elif len(names) > 1 and set(names.values()) <= set(folded):
                raise sheet.at(row, UserError("spreadsheets.other_header"))
    if not found:
        return found
    again = {row.number for row in found}
    return [row for row in sheet.rows if row.number in again or row.filled in above]


def _refuse_moved_names(sheet: Sheet, above: Collection[dict[int, str]], is_name: IsName) -> None:
    """A later row of nothing but headers, with one of ours in another column, starts a table."""
    names = [fold(cell) for cell in sheet.header.cells]
    words = [cell for cell in sheet.header.cells if is_word(cell) and is_name(cell)]
    spellings = {form for word in words for form in (word, word.lower(), word.capitalize())}
    for row in sheet.rows[:-1]:
        if spellings.isdisjoint(row.cells) or (cells := row.filled) in above:
            continue
        is_moved = any(cell in spellings and fold(cell) != names[i] for i, cell in cells.items())
        if is_moved and all(map(is_name, cells.values())):
            raise sheet.at(row, UserError("spreadsheets.other_header"))


def _known_names(row: Row, is_name: IsName) -> frozenset[str]:
    return frozenset(fold(cell) or cell for cell in set(row.cells) if cell and is_name(cell))


def is_word(name: str) -> bool:
    """Whether it has two letters or more. 2 or B may be an answer as well as a header."""
    return sum(map(str.isalpha, name)) > 1


def _is_title(row: Row, below: Sequence[Row], place: int, is_name: IsName) -> bool:
    """Whether a row that looks like a header is a title, above the real one at `below[place]`.

    Such are "Students (class 1)", and labels beside their values: "Instructor, Name, Dr Hong".
    """
    other = below[place]
    own, words = (
        {i: fold(cell) for i, cell in one.filled.items() if is_word(cell) and is_name(cell)}
        for one in (row, other)
    )
    # A word that the next row has too is a value, such as "Student" in a column of roles.
    following = below[place + 1].filled
    words = {i: word for i, word in words.items() if other.cells[i] != following.get(i)}
    columns = [list(one.filled) for one in (row, *below[: place + 1])]
    has_own_rows = place > 0 and all(one == columns[0] for one in columns) and own == words
    is_in_list = place > 0 and all(len(one) == 1 for one in columns[-2:]) and len(columns[0]) == 1
    is_repeat = set(map(fold, row.cells)) - {""} == set(map(fold, other.cells)) - {""}
    if not words or has_own_rows or is_in_list or is_repeat:
        return False
    shares_word = not set(own.values()).isdisjoint(words.values())
    if len(_known_names(other, is_name)) < len(_known_names(row, is_name)):
        return shares_word and all(i + 1 in columns[0] and i + 1 not in own for i in own)
    is_narrower = len(columns[0]) < len(columns[-1])
    return shares_word or is_narrower or not own.keys().isdisjoint(words)


def _with_row_below(upper: Row, lower: Row, is_name: IsName) -> Row | None:
    """One header, if a cell of `upper` spans several of `lower`: Name over Last and First."""
    cells, spanning, has_span = [], "", False
    pairs = list(zip_longest(upper.cells, lower.cells, fillvalue=""))
    for i, (top, below) in enumerate(pairs):
        has_span |= bool(spanning and below and not top and pairs[i - 1][1])
        spanning = top or spanning
        if not below:
            cells.append(top)
            continue
        wordings = [below, f"{below} {spanning}", f"{spanning} {below}"]
        name = next(filter(is_name, wordings), None)
        if top and is_name(top):
            is_spanning = i + 1 < len(pairs) and not pairs[i + 1][0] and pairs[i + 1][1]
            if not (name and is_spanning and (is_word(name) or not name.isascii())):
                return None  # A value under a known column: this row is data.
        cells.append(name or wordings[-1].strip())
    return lower._replace(cells=cells, formats={}) if has_span else None


def _with_row_above(lower: Row, upper: Row, is_name: IsName) -> Row | None:
    """One header, if `upper` names columns that `lower` leaves empty, as merged cells do."""
    pairs = list(zip_longest(upper.cells, lower.cells, fillvalue=""))
    if len(upper.filled) > 1 and any(top and not below and is_name(top) for top, below in pairs):
        return lower._replace(cells=[below or top for top, below in pairs])
    return None

"""Finds the names and the numbers in a class list that has no header, by what its cells hold."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ..spreadsheets import Sheet
from .student_rows import is_full_name, is_name, most

_NUMBER = re.compile(r"[^\s/@]*\d\d|\d[.)번]?|\d\d[.)번]|\d{5,}[A-Za-z]")
_PHONE_OR_DATE = re.compile(r"\+.*|\d{3,4}[-.]\d{2,4}[-.]\d{2,4}")


class BareColumns(NamedTuple):
    names: list[int]  # Two, if a comma has split "Lee, Ann".
    numbers: list[int]  # Several, for a school's year, class and number.
    others: list[int]


def bare_columns(sheet: Sheet) -> BareColumns | None:
    """None if the names may be in more than one column, as on a seating plan."""
    columns = zip(*(row.cells for row in sheet.rows), strict=True)
    cells = [[cell for cell in column if cell] for column in columns]
    fullest = max(map(len, cells))
    filled = [i for i, column in enumerate(cells) if 2 * len(column) > fullest]
    numeric = [i for i in filled if most(cells[i], _NUMBER.fullmatch)]
    texts = [i for i in filled if i not in numeric] or filled[:1]
    full = [i for i in texts if most(cells[i], is_full_name) and _is_varied(cells[i])]
    words = [i for i in texts if most(cells[i], _is_part_of_name)]
    first = (full or words or texts)[0]
    if _is_split(sheet, first):
        names = [first, first + 1]
    elif len(full) > 1 or (not full and len(words or texts) > 1):
        return None
    else:
        names = [first]
    numbers = _numbers(cells, [i for i in numeric if i != first], first)
    others = [i for i, column in enumerate(cells) if column and i not in names + numbers]
    return BareColumns(names, numbers, others)


def _is_varied(column: Sequence[str]) -> bool:
    """Whether most of its cells differ, as names do and departments do not."""
    return 2 * len(set(column)) > len(column)


def _is_part_of_name(text: str) -> bool:
    """Whether it could be a given or a family name, which a user name, M and F could not."""
    return is_name(text) and not text.islower() and (len(text) > 1 or not text.isascii())


def _is_split(sheet: Sheet, column: int) -> bool:
    """Whether the next column has the rest of the names: "Lee, Ann", or 김 and 민수."""
    pairs = [row.cells[column : column + 2] for row in sheet.rows]
    pairs = [pair for pair in pairs if len(pair) == 2 and all(pair)]
    halves = sum(
        all(map(_is_part_of_name, (first, second)))
        and (len(first) == 1 < len(second) if re.match("[가-힣]", first) else " " not in first)
        for first, second in pairs
    )
    return 3 * halves >= len(pairs) > 0


def _numbers(cells: Sequence[Sequence[str]], numeric: Sequence[int], name: int) -> list[int]:
    short = [i for i in numeric if most(cells[i], lambda cell: len(cell) <= 3)]
    for i in numeric:
        if i not in short and _is_varied(cells[i]) and not most(cells[i], _PHONE_OR_DATE.fullmatch):
            return [i]
    if before := [i for i in short if i < name][-3:]:
        return [i for i in before[:-1] if len(set(cells[i])) < len(cells[i])] + before[-1:]
    # After the name, short numbers that do not rise are marks.
    return [i for i in short if list(cells[i]) == sorted(set(cells[i]), key=_padded)][:1]


def _padded(number: str) -> str:
    return number.zfill(3)

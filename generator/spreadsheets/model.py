"""A table that has been read: text cells under a header."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from pathlib import Path
from types import MappingProxyType
from typing import Literal, NamedTuple

from .. import notices
from ..errors import Problems, UserError
from ..formula.typed_numbers import Comma

IsName = Callable[[str], object]
IsTable = Callable[[Sequence[str]], bool]  # Of a header's cells.
MayBeData = Callable[["Row", "Row"], bool]  # Of a header and a row, which may differ in length.

MAX_CELLS = 5_000_000  # in the rectangle from the first cell to the last
MAX_PROBLEMS = 200
NO_FORMATS: Mapping[int, str] = MappingProxyType({})
_LISTED = 50
_LOCALE = re.compile(r"\[\$-\w+]")  # In a number format. xlfmt would print its dollar sign.
_DOTTED = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")
_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
# What Excel makes of 3/5 or 1-2, as a date cell and as it then saves it in a CSV file.
_DATE = re.compile(
    rf"\d{{1,4}}([-/.]) ?\d\d?\1 ?\d{{1,4}}\b.*|\d\d?[-. ]+{_MONTH}([- ]\d+)?|{_MONTH}[- ]\d+"
    r"|(\d+년 ?)?\d\d?월( ?\d\d?일)?|\d+:\d\d(:\d\d)?",
    re.IGNORECASE,
)


class NoHeaderError(UserError):
    """No row of the file names a column that the caller knows."""

    likely: Sequence[str] = ()  # The cells of the row that looks most like a header.


def check_extent(path: Path, height: int, width: int) -> None:
    if width * height > MAX_CELLS:
        raise UserError(
            "spreadsheets.extent", path=path, rows=height, columns=width, high=MAX_CELLS
        )


def quoted(names: Iterable[str]) -> str:
    return ", ".join(f"'{name}'" for name in names)


def is_date(text: str) -> bool:
    """Whether a cell is a date or a time, which Excel may have made of 1/4 or 1-2."""
    return bool(_DATE.fullmatch(text))


class Row(NamedTuple):
    number: int  # In its tab, from 1.
    cells: list[str]  # Trimmed, and as many as the header has. A number has all its stored digits.
    tab: str = ""  # Empty unless the workbook has several.
    formats: Mapping[int, str] = NO_FORMATS  # By column: the format of a number that has one.

    def shown(self, column: int) -> str:
        """The cell as the spreadsheet displays it: 00123, 5.67, 1/6, 12,000."""
        text = self.cells[column]
        if self.formats.get(column, "@").startswith("@"):
            return text
        from xlfmt import format_value

        number = float(text[:-1]) / 100 if text.endswith("%") else float(text)
        code = _LOCALE.sub("", self.formats[column]).replace("G/표준", "General")
        try:
            return " ".join(format_value(float(f"{number:.15g}"), code).split()) or text
        except ArithmeticError:  # Too many digits for its format: Excel shows ####.
            return text

    @property
    def filled(self) -> dict[int, str]:
        """The cells that are not empty, by column."""
        return {i: cell for i, cell in enumerate(self.cells) if cell}

    @property
    def place(self) -> UserError:
        """For a message: "row 4", or "tab '2반', row 4"."""
        key = "spreadsheets.tab_row" if self.tab else "spreadsheets.row"
        return UserError(key, tab=self.tab, row=self.number)

    @property
    def summary(self) -> str:
        """Its first few filled cells, by which a reader knows it."""
        return " ".join(" ".join([cell[:40] for cell in self.cells if cell][:4]).split())


Loss = Literal["uncalculated", "struck", "underlined", "picture", "shape"]


class Lost(NamedTuple):
    """Something in or over a cell that its text does not hold."""

    kind: Loss
    row: int  # From 1. It is 0 if the file does not say where.
    column: int  # From 0.

    @property
    def cell(self) -> str:
        from openpyxl.utils import get_column_letter

        return f"{get_column_letter(self.column + 1)}{self.row}" if self.row else "?"


class Merged(NamedTuple):
    """A cell that spans rows. Only the first of them holds its text."""

    column: int  # From 0.
    first: int  # From 1, as is `last`.
    last: int


class Tab(NamedTuple):
    """A worksheet's filled rows, before its header is known."""

    name: str
    rows: list[Row]
    is_hidden: bool = False
    hidden_rows: Collection[int] = ()
    has_filter: bool = False  # Its rows may be hidden only by the filter.
    lost: Sequence[Lost] = ()
    merged: Sequence[Merged] = ()


def listed(rows: Iterable[Row]) -> UserError:
    """For a notice: each row's place and summary, one to a line."""
    rows = list(rows)
    lines = [
        UserError("spreadsheets.listed", place=r.place, text=r.summary) for r in rows[:_LISTED]
    ]
    if more := len(rows[_LISTED:]):
        lines.append(UserError("spreadsheets.more", count=more))
    return Problems(lines)


class Sheet(NamedTuple):
    path: Path
    header: Row  # Its number is 0, and its cells are empty, in a file that has none.
    rows: list[Row]
    comma: Comma
    titles: Sequence[Row] = ()  # The rows above the header, of any length.
    lost: Sequence[Lost] = ()
    merged: Sequence[Merged] = ()

    def warn_of(self, key: str, lost: Sequence[Lost]) -> None:
        """Names their cells, if there are any."""
        if lost:
            cells = ", ".join(one.cell for one in lost[:_LISTED]) + ", …" * (len(lost) > _LISTED)
            tab = f"'{self.header.tab}'!" if self.header.tab else ""
            notices.warn(key, path=self.path, cells=tab + cells)

    def column(self, is_name: IsName) -> int | None:
        """The position of the one column whose header passes the test."""
        found = [i for i, name in enumerate(self.header.cells) if name and is_name(name)]
        if len(found) > 1:
            first, second = (self.header.cells[i][:40] for i in found[:2])
            raise self.at(
                self.header, UserError("spreadsheets.two_columns", first=first, second=second)
            )
        return found[0] if found else None

    def at(self, row: Row, problem: UserError, column: int | None = None) -> UserError:
        """`problem`, with the file, the row and the column where it is."""
        name = "" if column is None else self.header.cells[column][:30]
        key = "spreadsheets.at_cell" if name else "spreadsheets.at_place"
        return UserError(key, path=self.path, place=row.place, column=name, problem=problem)

    def bad_number(self, row: Row, column: int, problem: UserError) -> UserError:
        """As `at`, for a cell that is no number: if it became a date, that is the cause."""
        if is_date(text := row.cells[column]):
            problem = UserError("spreadsheets.date", text=text[:40])
        return self.at(row, problem, column)

    def doubtful_points(self, column: Sequence[str]) -> set[str]:
        """The cells, such as 1.200, whose point may group thousands, as it does beside 3,5."""
        joined = " ".join(column)
        has_commas = self.comma != "thousands" and re.search(r",(?!\d{3}\b)", joined)
        if not has_commas and self.comma != "decimal":
            return set()
        doubtful = set(filter(_DOTTED.fullmatch, column))
        has_points = any("." in cell and cell not in doubtful for cell in column)
        return doubtful if has_commas or not has_points else set()

    @staticmethod
    def refuse(problems: Sequence[UserError]) -> None:
        """Raises them all together, if there are any."""
        if (more := len(problems) - MAX_PROBLEMS) > 0:
            raise Problems([*problems[:MAX_PROBLEMS], UserError("spreadsheets.more", count=more)])
        if problems:
            raise Problems(problems)

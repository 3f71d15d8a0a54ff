"""The tabs of an Excel workbook: XLSX through openpyxl, and the older XLS through xlrd."""

import datetime
import io
import re
import unicodedata
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from ..errors import UserError
from .model import NO_FORMATS, Lost, Merged, Row, Tab, check_extent
from .rich_text import Font, flattened

MAX_UNPACKED = 100_000_000  # bytes

_OTHER_ZIPS = {
    "word/document.xml": "Word",
    "Contents/content.hpf": "HWPX",
    "Index/Document.iwa": "Apple Numbers",
    "xl/workbook.bin": "XLSB",
}
_SCRIPTS = {"superscript": "^", "subscript": "_", 1: "^", 2: "_"}  # In XLSX, and in XLS.
_PICTURES = (b"\x89PNG\r\n", b"JFIF\0")
_LITERAL = re.compile(r'"[^"]*"|[\\_*].|\[[^]]*]')

Cell = tuple[int, object, str]  # Its column from 0, its value and its number format.


@contextmanager
def unzipped(content: bytes, path: Path) -> Iterator[ZipFile]:
    """An XLSX or ODS file, for the time that it takes to read."""
    try:
        with ZipFile(io.BytesIO(content)) as archive, warnings.catch_warnings(action="ignore"):
            if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED:
                raise UserError("spreadsheets.unpacked", path=path, megabytes=MAX_UNPACKED // 10**6)
            for part in _OTHER_ZIPS.keys() & archive.namelist():
                raise UserError("spreadsheets.other_format", path=path, format=_OTHER_ZIPS[part])
            yield archive
    except UserError:
        raise
    except Exception:  # Neither openpyxl nor lxml has one error for a damaged file.
        raise UserError("spreadsheets.not_a_sheet", path=path) from None


def xlsx_tabs(archive: ZipFile, path: Path) -> list[Tab]:
    import openpyxl

    # A program that cannot calculate stores 0 for each formula, and asks Excel to do it.
    is_stale = b'fullCalcOnLoad="1"' in archive.read("xl/workbook.xml")
    book = openpyxl.load_workbook(archive.fp, read_only=True, keep_links=False, rich_text=True)
    return [_xlsx_tab(book, sheet, is_stale, path) for sheet in book.worksheets]


def _xlsx_tab(book: Any, sheet: Any, is_stale: bool, path: Path) -> Tab:
    """Drives openpyxl's row parser, which gives everything in one pass over the file.

    Its public readers need two passes to see both a formula and its value, and only the one that
    keeps every cell as an object sees hidden rows.
    """
    from openpyxl.cell.read_only import ReadOnlyCell
    from openpyxl.utils import column_index_from_string
    from openpyxl.worksheet._reader import FORMULA_TAG, VALUE_TAG, WorkSheetParser

    lost = list(_drawings(book._archive, sheet._worksheet_path))

    @cache
    def style(number: str | None) -> tuple[str, Font, bool]:
        """Its number format, its font, and whether a number in it is read just as it is stored."""
        if not int(number or 0):
            return "", Font(), 0 not in book._date_formats
        styled = ReadOnlyCell(sheet, 1, 1, None, style_id=int(number or 0))
        font = _xlsx_font(styled.font)
        is_date = styled._style_id in book._date_formats
        return str(styled.number_format), font, not (is_date or font.is_struck)

    def cell(element: Any) -> Cell:
        code, font, is_plain = style(element.get("s"))
        place, stored = element.get("r"), element.findtext(VALUE_TAG)
        if is_plain and place and stored and len(element) == 1 and element.get("t", "n") == "n":
            # Nearly every cell of a large file. The parser would take three times as long.
            parser.col_counter = column_index_from_string(place.rstrip("0123456789"))
            return (
                parser.col_counter - 1,
                int(stored) if stored.isdecimal() else float(stored),
                code,
            )
        read = WorkSheetParser.parse_cell(parser, element)
        row, column, value = parser.row_counter, read["column"] - 1, read["value"]
        if not value and (formula := element.find(FORMULA_TAG)) is not None:
            is_missing = value is None and element.get("t") != "str"
            if is_missing or (is_stale and type(value) is int):
                lost.append(Lost("uncalculated", row, column))
                value = f"={formula.text or ''}"
        if element.get("vm") and read["data_type"] == "e":  # A picture placed in the cell.
            lost.append(Lost("picture", row, column))
        if isinstance(value, list) or (font.is_struck and value is not None):
            value, kinds = flattened(
                (str(run), _xlsx_font(run.font) if hasattr(run, "font") else font)
                for run in (value if isinstance(value, list) else [value])
            )
            lost.extend(Lost(kind, row, column) for kind in kinds)
        return column, value, code

    with sheet._get_source() as source:
        parser = WorkSheetParser(
            source, sheet._shared_strings, True, book.epoch, book._date_formats, rich_text=True
        )
        parser.parse_cell = cell
        rows = filled_rows(parser.parse(), path)
    hidden = {
        int(number)
        for number, row in parser.row_dimensions.items()
        if row.get("hidden") in ("1", "true") or row.get("ht") == "0"
    }
    # A range that is formatted as a table has a filter of its own.
    filters = getattr(parser, "auto_filter", None)
    has_filter = bool((filters and filters.filterColumn) or parser.tables.tablePart)
    spans = parser.merged_cells.mergeCell if parser.merged_cells else ()
    merged = [Merged(one.min_col - 1, one.min_row, one.max_row) for one in spans]
    is_hidden = sheet.sheet_state != "visible"
    return Tab(sheet.title, rows, is_hidden, hidden, has_filter, lost, merged)


def _xlsx_font(font: Any) -> Font:
    return Font(_SCRIPTS.get(font.vertAlign, ""), bool(font.strike), bool(font.u))


def _drawings(archive: ZipFile, part: str) -> Iterator[Lost]:
    """What floats over a tab, each at the cell under the middle of its left edge."""
    from openpyxl.packaging.relationship import get_dependents, get_rels_path
    from openpyxl.xml.functions import fromstring

    if (listing := get_rels_path(part)) not in archive.namelist():
        return
    for related in get_dependents(archive, listing):
        if not (related.Type.endswith("/drawing") and related.target in archive.namelist()):
            continue
        for anchor in fromstring(archive.read(related.target)):
            rows = [int(row.text) + 1 for row in anchor.findall(".//{*}row")] or [0]
            tags = {inner.tag.rpartition("}")[2] for inner in anchor.iter()}
            yield Lost(
                "picture" if tags & {"pic", "graphicFrame", "oMath"} else "shape",
                sum(rows) // len(rows),
                int(anchor.findtext(".//{*}col", "0")),
            )


def xls_tabs(content: bytes, path: Path) -> list[Tab]:
    import xlrd

    @cache
    def font(number: int) -> Font:
        read = book.font_list[number]
        script = _SCRIPTS.get(read.escapement, "")
        return Font(script, bool(read.struck_out), bool(read.underline_type))

    def cell(sheet: Any, row: int, column: int, lost: list[Lost]) -> Cell:
        read = sheet.cell(row, column)
        value, style = read.value, book.xf_list[read.xf_index]
        if read.ctype == xlrd.XL_CELL_DATE:
            value = xlrd.xldate_as_datetime(value, book.datemode)
        elif read.ctype == xlrd.XL_CELL_BOOLEAN:
            value = bool(value)
        elif read.ctype == xlrd.XL_CELL_ERROR:
            value = xlrd.error_text_from_code[value]
        changes = sheet.rich_text_runlist_map.get((row, column), ())  # Where, and to which font.
        if changes or font(style.font_index).is_struck:
            text, runs = str(value), pairwise([(0, style.font_index), *changes, (None, None)])
            value, kinds = flattened((text[start:end], font(n)) for (start, n), (end, _) in runs)
            lost += [Lost(kind, row + 1, column) for kind in kinds]
        return column, value, book.format_map[style.format_key].format_str

    def tab(sheet: Any) -> Tab:
        # xlrd passes over pictures, so it is only known that the file holds one.
        lost = [Lost("picture", 0, 0)] * any(signature in content for signature in _PICTURES)
        cells = (
            (row + 1, [cell(sheet, row, column, lost) for column in range(sheet.row_len(row))])
            for row in range(sheet.nrows)
        )
        hidden = {i + 1 for i, row in sheet.rowinfo_map.items() if row.hidden}
        merged = [Merged(column, first + 1, last) for first, last, column, _ in sheet.merged_cells]
        rows = filled_rows(cells, path)
        return Tab(sheet.name, rows, bool(sheet.visibility), hidden, lost=lost, merged=merged)

    try:
        book = xlrd.open_workbook(
            file_contents=content, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
        )
        return [tab(sheet) for sheet in book.sheets()]
    except UserError:
        raise
    except Exception:  # A locked XLSX file, and Word and HWP files, also end here.
        raise UserError("spreadsheets.not_a_sheet", path=path) from None


def filled_rows(read: Iterator[tuple[int, Iterable[Cell]]], path: Path) -> list[Row]:
    rows, width = [], 0
    for number, cells in read:
        texts: list[str] = []
        formats = {}
        for column, value, code in cells:
            if value is None or not (text := _text(value)):
                continue
            if code and type(value) in (int, float) and code.lower() not in ("general", "@"):
                formats[column] = code
                if _is_percentage(code):
                    text = f"{float(text) * 100:.15g}%"
            elif code and type(value) is str and code.startswith("@") and code != "@":
                formats[column] = code  # It shows words beside the text.
            if column == len(texts):
                texts.append(text)
            else:
                texts += [""] * (column + 1 - len(texts))
                texts[column] = text
        if texts:
            width = max(width, len(texts))
            check_extent(path, number, width)
            rows.append(Row(number, texts, "", formats or NO_FORMATS))
    return rows


@cache
def _is_percentage(code: str) -> bool:
    return "%" in _LITERAL.sub("", code)


def _text(value: object) -> str:
    if type(value) is float:
        return f"{value:.15g}"  # Excel keeps 15 digits; any more are noise from binary fractions.
    if type(value) is str:
        text = value.replace("_x000D_", "").replace("\u200b", "")
        return unicodedata.normalize("NFC", text).strip()
    if type(value) is bool:
        return str(value).upper()
    if type(value) is datetime.datetime:
        return str(value).removesuffix(" 00:00:00")  # So it cannot pass for a number.
    return str(value)

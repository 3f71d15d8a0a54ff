"""The tabs of an ODS file, as LibreOffice saves it and Moodle exports it."""

import datetime
import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import ZipFile

from lxml import etree

from ..errors import UserError
from .header import MAX_COLUMNS
from .model import Lost, Merged, Tab, check_extent
from .rich_text import Font, flattened
from .workbook import Cell, filled_rows

_TABLE, _OFFICE, _TEXT, _STYLE, _NUMBER, _DRAW = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("table", "office", "text", "style", "datastyle", "drawing")
)
_SPACES = {f"{_TEXT}s": " ", f"{_TEXT}tab": "\t", f"{_TEXT}line-break": "\n"}
_CELLS = f"{_TABLE}table-cell", f"{_TABLE}covered-table-cell"
_MOST_DIGITS = 30  # in a number format


def ods_tabs(archive: ZipFile, path: Path) -> list[Tab]:
    styles, tabs = _Styles(), []
    if "styles.xml" in archive.namelist():
        parser = etree.XMLParser(resolve_entities=False)
        styles.add(etree.fromstring(archive.read("styles.xml"), parser))
    wanted = [f"{_TABLE}table{end}" for end in ("", "-column", "-row")]
    wanted += [f"{_OFFICE}{name}" for name in ("automatic-styles", "text", "presentation")]
    with archive.open("content.xml") as content:
        events = etree.iterparse(content, ("start", "end"), tag=wanted, resolve_entities=False)
        for event, element in events:
            if element.tag == f"{_TABLE}table":
                tabs.append(_Table(styles, path).read(element, events))
            elif element.tag != f"{_OFFICE}automatic-styles":
                raise UserError("spreadsheets.other_format", path=path, format="OpenDocument")
            elif event == "end":
                styles.add(element)
    return tabs


class _Style(NamedTuple):
    code: str = ""  # Its number format, as Excel writes it.
    font: Font = Font()
    is_hidden: bool = False  # Of a tab.


_PLAIN = _Style()


class _Styles:
    def __init__(self) -> None:
        self._styles: dict[str, Any] = {}
        self._codes: dict[str, str] = {}
        self._resolved: dict[tuple[str, _Style], _Style] = {}

    def add(self, parent: Any) -> None:
        self._styles |= {one.get(f"{_STYLE}name"): one for one in parent.iter(f"{_STYLE}style")}
        for one in parent.iter(f"{_NUMBER}*"):
            if name := one.get(f"{_STYLE}name"):
                # It maps to the sections before its own, such as that for positive numbers.
                maps = (m.get(f"{_STYLE}apply-style-name") for m in one.iterfind(f"{_STYLE}map"))
                earlier = [self._codes.get(m, "").rpartition(";")[2] for m in maps]
                own = "".join(map(_format_piece, one.iterchildren(f"{_NUMBER}*")))
                self._codes[name] = ";".join([*earlier[:3], own])

    def get(self, name: str, around: _Style = _PLAIN) -> _Style:
        """What it does not set comes from its parent style, and then from `around`."""
        if (key := (name, around)) not in self._resolved and name in self._styles:
            self._resolved[key] = around  # So that a circle of parents ends.
            style = self._styles[name]
            code, font, is_hidden = self.get(style.get(f"{_STYLE}parent-style-name"), around)
            for setting, value in chain.from_iterable(one.items() for one in style):
                if setting in (f"{_STYLE}text-line-through-{end}" for end in ("style", "type")):
                    font = font._replace(is_struck=value != "none")
                elif setting == f"{_STYLE}text-underline-style":
                    font = font._replace(is_underlined=value != "none")
                elif setting == f"{_STYLE}text-position":  # "super", "sub" or a percentage.
                    lowered, level = value.startswith(("sub", "-")), re.match("0+%", value)
                    font = font._replace(script="" if level else "_" if lowered else "^")
                elif setting == f"{_TABLE}display":
                    is_hidden = value == "false"
            code = self._codes.get(style.get(f"{_STYLE}data-style-name"), code)
            self._resolved[key] = _Style(code, font, is_hidden)
        return self._resolved.get(key, around)


def _format_piece(piece: Any) -> str:
    """One element of a number format, in Excel's notation."""

    def digits(mark: str, name: str, usual: int = 0) -> str:
        return mark * min(int(piece.get(f"{_NUMBER}{name}", usual)), _MOST_DIGITS)

    kind, text = str(piece.tag).removeprefix(_NUMBER), str(piece.text or "").replace('"', "")
    if kind == "text-content":
        return "@"
    if kind == "fraction":
        whole = "# " * (f"{_NUMBER}min-integer-digits" in piece.attrib)
        below = piece.get(f"{_NUMBER}denominator-value") or digits("?", "min-denominator-digits", 1)
        return f"{whole}?/{below}"
    if kind not in ("number", "scientific-number"):
        return text if text.strip() in ("", "%") else f'"{text}"'
    if f"{_NUMBER}decimal-places" not in piece.attrib:
        return "General"
    whole = "#,##" * (piece.get(f"{_NUMBER}grouping") == "true") + digits("0", "min-integer-digits")
    most = len(digits("0", "decimal-places"))
    decimals = digits("0", "min-decimal-places", most).ljust(most, "#")
    return f"{whole or '#'}.{decimals}".removesuffix(".") + "E+00" * (kind != "number")


class _Table:
    def __init__(self, styles: _Styles, path: Path) -> None:
        self._styles, self._path = styles, path
        self._column_styles: list[str] = []
        self._hidden: dict[int, str] = {}  # By row: "collapse" or "filter".
        self._lost: list[Lost] = []
        self._merged: list[Merged] = []

    def read(self, table: Any, events: Iterator[tuple[str, Any]]) -> Tab:
        """Takes the events up to the table's end."""
        rows = filled_rows(self._rows(events), self._path)
        for shape in table.iterfind(f"{_TABLE}shapes/*"):
            self._add_drawing(shape, 0, 0)
        is_hidden = self._styles.get(table.get(f"{_TABLE}style-name")).is_hidden
        name, has_filter = table.get(f"{_TABLE}name", ""), "filter" in self._hidden.values()
        return Tab(name, rows, is_hidden, set(self._hidden), has_filter, self._lost, self._merged)

    def _rows(self, events: Iterator[tuple[str, Any]]) -> Iterator[tuple[int, list[Cell]]]:
        number = 1
        for element in (element for event, element in events if event == "end"):
            if element.tag == f"{_TABLE}table":
                return
            if element.tag == f"{_TABLE}table-column":
                count = min(_repeats(element, "columns"), MAX_COLUMNS - len(self._column_styles))
                self._column_styles += [element.get(f"{_TABLE}default-cell-style-name")] * count
                continue
            cells, count = list(self._cells(element, number)), _repeats(element, "rows")
            if cells:
                check_extent(self._path, number + count - 1, cells[-1][0] + 1)
                for repeat in range(number, number + count):
                    if (visibility := element.get(f"{_TABLE}visibility", "visible")) != "visible":
                        self._hidden[repeat] = visibility
                    yield repeat, cells
            number += count
            element.clear()

    def _cells(self, row: Any, number: int) -> Iterator[Cell]:
        end = 0
        for cell in row.iterchildren(*_CELLS):
            start, end = end, end + _repeats(cell, "columns")
            if (spanned := int(cell.get(f"{_TABLE}number-rows-spanned", 1))) > 1:
                self._merged.append(Merged(start, number, number + spanned - 1))
            for shape in cell.iterchildren(f"{_DRAW}*"):
                self._add_drawing(shape, number, start)
            is_filled = len(cell) or cell.get(f"{_OFFICE}value") or cell.get(f"{_TABLE}formula")
            if is_filled and cell.tag == _CELLS[0]:  # The other kind lies under a merged cell.
                check_extent(self._path, number, end)
                yield from (self._cell(cell, number, column) for column in range(start, end))

    def _cell(self, cell: Any, row: int, column: int) -> Cell:
        usual = self._column_styles[column] if column < len(self._column_styles) else ""
        style = self._styles.get(cell.get(f"{_TABLE}style-name", usual))
        lines = ([("\n", Font()), *self._runs(one, style)] for one in cell.iterfind(f"{_TEXT}p"))
        runs = list(chain.from_iterable(lines))[1:]
        text, losses = flattened(runs)
        self._lost += [Lost(kind, row, column) for kind in losses]
        kind, code = cell.get(f"{_OFFICE}value-type"), style.code
        if style.font.is_struck and not text:
            return column, None, ""
        if not (kind or runs) and (formula := cell.get(f"{_TABLE}formula")):
            self._lost.append(Lost("uncalculated", row, column))
            return column, formula.removeprefix("of:"), ""
        if cell.get(f"{_TABLE}formula") and text.startswith(("#", "Err:", "TRUE", "FALSE")):
            return column, text, ""  # Its stored value may be a number.
        if kind in ("float", "currency", "percentage"):
            code = code or "General%" * (kind == "percentage")
            return column, float(cell.get(f"{_OFFICE}value")), code
        if kind == "date":
            return column, datetime.datetime.fromisoformat(cell.get(f"{_OFFICE}date-value")), ""
        if kind == "boolean":
            return column, cell.get(f"{_OFFICE}boolean-value") == "true", ""
        return column, cell.get(f"{_OFFICE}string-value") or text, code

    def _runs(self, element: Any, style: _Style) -> Iterator[tuple[str, Font]]:
        if element.text:
            yield element.text, style.font
        for child in element:
            if space := _SPACES.get(child.tag):
                yield space * min(int(child.get(f"{_TEXT}c", 1)), 100), style.font
            yield from self._runs(child, self._styles.get(child.get(f"{_TEXT}style-name"), style))
            if child.tail:
                yield child.tail, style.font

    def _add_drawing(self, shape: Any, row: int, column: int) -> None:
        is_picture = any(True for _ in shape.iter(f"{_DRAW}image", f"{_DRAW}object"))
        self._lost.append(Lost("picture" if is_picture else "shape", row, column))


def _repeats(element: Any, way: str) -> int:
    return int(element.get(f"{_TABLE}number-{way}-repeated", 1))

"""Tells a file's format by its content, and loads its filled rows."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

from ..errors import UserError
from ..formula.typed_numbers import Comma
from ..reading import decoded, read_bytes
from .delimited import COMMAS, Delimited
from .header import TITLE_ROWS, find_header
from .model import IsName, Row, Tab

MAX_BYTES = 20_000_000

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_OTHER_FORMATS = {
    b"{\\rtf": "RTF",
    b"%PDF-": "PDF",
    b"MIME-Version:": "MHTML",
    b"\x89PNG": "PNG",
    b"\xff\xd8\xff": "JPEG",
    b"\x1f\x8b": "gzip",
}
_MARKUP = re.compile(
    r"\s*<(\?xml|!doctype|!--|(html|head|meta|body|style|table|div|p|h\d)\b)", re.I
)


def load_tabs(path: Path, is_name: IsName, max_rows: int) -> tuple[list[Tab], Comma, bool]:
    """The filled tabs, what a comma means in them, and whether the file keeps cells in a grid."""
    content = read_bytes(path, MAX_BYTES)
    if content.startswith((_ZIP, _OLD_EXCEL)):
        tabs = [tab for tab in _workbook_tabs(content, path) if tab.rows]
        return [_named(tab, len(tabs) > 1) for tab in tabs], "either", True
    for signature, name in _OTHER_FORMATS.items():
        if content.startswith(signature):
            raise UserError("spreadsheets.other_format", path=path, format=name)
    # macOS may save a Korean syllable as its separate letters.
    text = unicodedata.normalize("NFC", decoded(content, path))
    text = text.replace("\ufeff", "").replace("\u200b", "").rstrip("\x1a")
    if _MARKUP.match(text):
        from .html_table import html_tab

        if text.lstrip().startswith("<?xml") and "<html" not in text[:2000].lower():
            raise UserError("spreadsheets.other_format", path=path, format="XML")
        return [html_tab(text, path)], "either", True
    rows, comma = _delimited(Delimited(path, text), is_name)
    return [Tab("", list(islice(rows, max_rows + TITLE_ROWS + 2)))], comma, False


def _workbook_tabs(content: bytes, path: Path) -> list[Tab]:
    from .workbook import unzipped, xls_tabs, xlsx_tabs

    if content.startswith(_OLD_EXCEL):
        return xls_tabs(content, path)
    with unzipped(content, path) as archive:
        if "content.xml" not in archive.namelist():
            return xlsx_tabs(archive, path)
        from .opendocument import ods_tabs

        return ods_tabs(archive, path)


def _named(tab: Tab, is_one_of_several: bool) -> Tab:
    if not is_one_of_several:
        return tab._replace(name="")
    return tab._replace(rows=[Row(r.number, r.cells, tab.name, r.formats) for r in tab.rows])


def _delimited(file: Delimited, is_name: IsName) -> tuple[Iterable[Row], Comma]:
    """By the delimiter that gives the best header or, failing that, the most rows of one width."""

    def merit(mark: str) -> tuple[int, int, int]:
        top = list(islice(file.top(mark), TITLE_ROWS))
        header = find_header(top, is_name)
        widths = sorted(len(row.cells) for row in top) or [0]
        width = len(header.row.cells) or widths[len(widths) // 2]
        return len(header.names), width, -header.row.number

    merits = {mark: merit(mark) for mark in file.delimiters}
    mark = max(merits, key=merits.__getitem__)
    is_split = merits[mark][1] > 1  # A lone column shows no delimiter, and so no locale.
    return file.rows(mark), COMMAS.get(mark, "either") if is_split else "either"

"""The text of an ODS file, which is what Moodle exports unless it is told otherwise.

It sees no formatting, so it serves only for what a program wrote: `load_tabs` refuses ODS.
"""

import io
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from ..errors import UserError
from .header import MAX_COLUMNS
from .model import Row, Tab, check_extent
from .workbook import MAX_UNPACKED

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"


def ods_tabs(content: bytes, path: Path) -> list[Tab]:
    from lxml import etree

    try:
        with ZipFile(io.BytesIO(content)) as archive:
            if archive.getinfo("content.xml").file_size > MAX_UNPACKED:
                raise UserError("spreadsheets.unpacked", path=path, megabytes=MAX_UNPACKED // 10**6)
            parser = etree.XMLParser(resolve_entities=False)
            root = etree.fromstring(archive.read("content.xml"), parser)
        return [Tab("", [*_rows(table, path)]) for table in root.iter(f"{_TABLE}table")]
    except UserError:
        raise
    except Exception:  # A damaged archive, or damaged XML, has no one error.
        raise UserError("spreadsheets.not_a_sheet", path=path) from None


def _rows(table: Any, path: Path) -> Iterator[Row]:
    """A row that the file repeats comes once."""
    number, filled = 1, 0
    for row in table.iter(f"{_TABLE}table-row"):
        cells: list[str] = []
        for cell in row:
            repeats = int(cell.get(f"{_TABLE}number-columns-repeated", 1))
            cells += [_text(cell)] * min(repeats, MAX_COLUMNS - len(cells))
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            check_extent(path, filled := filled + 1, len(cells))
            yield Row(number, cells)
        number += int(row.get(f"{_TABLE}number-rows-repeated", 1))


def _text(cell: Any) -> str:
    shown = " ".join("".join(line.itertext()) for line in cell.findall(f"{_TEXT}p")).strip()
    if cell.get(f"{_OFFICE}value-type") == "float" and not shown.isdigit():
        return str(cell.get(f"{_OFFICE}value", shown))
    return unicodedata.normalize("NFC", shown)

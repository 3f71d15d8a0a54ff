"""CSV and TSV."""

import csv
import io
import re
from collections.abc import Iterator
from pathlib import Path

from ..errors import UserError
from ..formula.typed_numbers import Comma
from .model import Row

COMMAS: dict[str, Comma] = {",": "thousands", ";": "decimal", "\t": "either", "|": "either"}
# Moodle offers colons. Other text has them too, so they count only in a first line of many cells.
_COLONS = re.compile(r'(?:(?:"[^"\r\n]*"|\w[^\t\r\n",;:]*):){5}')
_DECLARED = re.compile(r'"?sep=([,;\t|])[^\r\n]*', re.IGNORECASE)
_TOP = 200_000  # characters that hold the titles and the header


class Delimited:
    def __init__(self, path: Path, text: str) -> None:
        if "\0" in text:
            raise UserError("spreadsheets.not_a_sheet", path=path)
        declared = _DECLARED.match(text)
        self.path = path
        self.text = text[declared.end() :] if declared else text
        self.delimiters = [declared[1]] if declared else list(COMMAS)
        if _COLONS.match(text):
            self.delimiters.append(":")

    def top(self, delimiter: str) -> Iterator[Row]:
        """The first rows, read leniently: the delimiter may be the wrong one."""
        try:
            yield from self._rows(self.text[:_TOP], delimiter, strict=False)
        except UserError:
            return

    def rows(self, delimiter: str) -> Iterator[Row]:
        """Strictly, since a quote that is never closed would swallow the rows after it."""
        return self._rows(self.text, delimiter, strict=True)

    def _rows(self, text: str, delimiter: str, strict: bool) -> Iterator[Row]:
        lines = io.StringIO(text, newline="")
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)
        number = 0
        try:
            for number, raw in enumerate(reader, 1):
                if any(cells := [cell.strip() for cell in raw]):
                    yield Row(number, cells)
        except csv.Error:
            problem = UserError("spreadsheets.quote")
            raise UserError(
                "spreadsheets.at_row", path=self.path, row=number + 1, problem=problem
            ) from None

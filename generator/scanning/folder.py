"""What `scan` keeps beside its responses sheets: every page's picture, and an index of them."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from ..errors import UserError
from ..paper.assignments import assignments
from ..paper.model import Paper
from ..paper.student import Student
from ..reading import read_bytes
from .intake import PAGE_ID, Page, Picture, Places, short_digest
from .sheets import Sheet

FORMAT_VERSION = 1
PAGES = "scanned-pages"
INDEX = f"{PAGES}/index.json"

_MAX_BYTES = 200_000_000


class Written(Struct, frozen=True, gc=False):
    """A row of a responses sheet, as `scan` wrote it."""

    pages: tuple[str, ...]
    student: Student
    known: Literal["read", "entered", "no"]  # How the student is known: from the page, or by hand.


class Batch(Struct, frozen=True):
    """One run, and the responses sheet that it wrote."""

    pages: list[Page]  # Those that it added.
    rows: dict[str, Written]  # By what the sheet has in its column "scan".
    number: int = 1  # In the name of the sheet.


class Index(Struct, frozen=True, kw_only=True):
    format_version: int = FORMAT_VERSION
    paper: str  # Its `fingerprint`.
    roster: list[Student] = []  # The class list that was given for an unnamed paper.
    batches: list[Batch] = []

    def pages(self, batches: int | None = None) -> list[Page]:
        """Of the first so many batches, or of all."""
        return [page for batch in self.batches[:batches] for page in batch.pages]


class _Versioned(Struct):
    format_version: int


def fingerprint(paper: Paper) -> str:
    """The exam's code and a checksum of its class list, since two classes may share a code."""
    printed = [(one.label, one.student, one.student_number) for one in assignments(paper)]
    return f"{paper.code}-{short_digest(msgspec.json.encode(printed))}"


def written_rows(sheets: Sequence[Sheet], batch: int) -> dict[str, Written]:
    """An id starts with a letter, so that no spreadsheet takes it for a number or a date."""
    return {
        f"s{sheet.pages[0].id[:9]}-{batch}": Written(
            sheet.ids,
            sheet.student,
            "no" if sheet.is_unknown else "entered" if sheet.student_doubt else "read",
        )
        for sheet in sheets
    }


def read_index(folder: Path) -> Index | None:
    if not (path := folder / INDEX).is_file():
        return None
    content = read_bytes(path, _MAX_BYTES)
    try:
        if msgspec.json.decode(content, type=_Versioned).format_version > FORMAT_VERSION:
            raise UserError("scan.newer_index", path=path)
        index = msgspec.json.decode(content, type=Index)
    except (msgspec.DecodeError, UnicodeDecodeError):
        raise UserError("scan.damaged_index", path=path) from None
    ids = {page.id for page in index.pages()}
    used = {id for batch in index.batches for row in batch.rows.values() for id in row.pages}
    if not (used <= ids and all(map(PAGE_ID.fullmatch, ids))):
        raise UserError("scan.damaged_index", path=path)
    return index


def write_picture(folder: Path, page: str, picture: Picture) -> None:
    (folder / PAGES).mkdir(exist_ok=True)
    (folder / f"{PAGES}/{page}.jpg").write_bytes(picture.jpeg)
    (folder / f"{PAGES}/{page}.json").write_bytes(msgspec.json.encode(picture.places))


def has_picture(folder: Path, page: str) -> bool:
    return all((folder / f"{PAGES}/{page}.{ending}").is_file() for ending in ("jpg", "json"))


def read_picture(folder: Path, page: str) -> Picture:
    path = folder / f"{PAGES}/{page}.json"
    try:
        places = msgspec.json.decode(read_bytes(path, _MAX_BYTES), type=Places)
    except (msgspec.DecodeError, UnicodeDecodeError):
        raise UserError("scan.damaged_index", path=path) from None
    return Picture(read_bytes(path.with_suffix(".jpg"), _MAX_BYTES), places)

"""The files of the `docx` format: each a zip of the document, its styles, footers and images."""

import tempfile
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from ...paper.model import Paper
from ..files import File, Settings, paper_file
from ..layouts import render
from ..printing import grids, headings
from ..printing.jobs import counted, in_parallel
from .images import Batch, as_files
from .markup import escape, paragraph
from .sections import PAGE_WIDTH, Section
from .sheets import Sheets

_IMAGES = 25  # to a batch
_CHUNK = 1 << 20


def files(paper: Paper, settings: Settings) -> Iterator[File]:
    for role in headings.roles(paper):
        yield paper_file(paper, role, "docx", _package(paper, role, settings))


def _package(paper: Paper, role: str, settings: Settings) -> Iterator[bytes]:
    sheets = Sheets(paper, role)
    stamps: list[str] = []
    with (
        tempfile.TemporaryFile() as whole,
        tempfile.TemporaryFile() as body,
        tempfile.TemporaryDirectory() as empty,
    ):
        with ZipFile(whole, "w") as archive:
            add = partial(_add, archive)
            batches = _write_body(body, sheets, role, settings, stamps)
            for images in in_parallel(partial(as_files, root=Path(empty)), batches):
                for name, content in images.items():
                    add(f"word/media/{name}", [content], ZIP_STORED)
            opening, closing = b"".join(render("docx/document.xml")).split(b"<!-- body -->")
            add("word/document.xml", _enclosed(opening, body, closing), size=body.tell())
            for name, layout, values in _parts(sheets, stamps):
                add(name, render(f"docx/{layout}.xml", **values))
        yield from _enclosed(b"", whole, b"")


def _sections(sheets: Sheets, role: str, settings: Settings) -> Iterator[Section]:
    paper = sheets.paper
    if paper.exam and role == "key":
        return (section for page in grids.key_pages(paper) for section in sheets.key(page))
    write = {
        "worksheet": sheets.worksheet,
        "papers": sheets.exam,
        "answer-sheets": sheets.answer_sheet,
    }.get(role, sheets.solutions)
    return (one for version in counted(paper, role, settings.progress) for one in write(version))


def _write_body(
    body: IO[bytes], sheets: Sheets, role: str, settings: Settings, stamps: list[str]
) -> Iterator[Batch]:
    """Adds the footers' texts to `stamps`, and yields the images as they gather."""
    images, ending = sheets.word.images, ""
    for section in _sections(sheets, role, settings):
        # A section's properties close it: in a paragraph or, for the last, in the body itself.
        closing = paragraph("Spacer", direct=ending) if ending else ""
        body.write((closing + section.content).encode())
        stamps += filter(None, [section.stamp])
        ending = section.properties(settings.page, f"footer{len(stamps)}" if stamps else "")
        if len(images.waiting) >= _IMAGES:
            yield images.take()
    body.write(ending.encode())
    yield images.take()


def _parts(sheets: Sheets, stamps: list[str]) -> Iterator[tuple[str, str, dict[str, object]]]:
    """Each remaining part's name, layout and values."""
    yield "_rels/.rels", "package", {}
    yield "docProps/core.xml", "core", {"title": escape(sheets.title)}
    yield "word/styles.xml", "styles", {"lang": sheets.lang, "width": PAGE_WIDTH}
    yield "word/settings.xml", "settings", {}
    parts: dict[str, object] = {"footers": len(stamps), "images": sheets.word.images.names.values()}
    yield "word/_rels/document.xml.rels", "parts", parts
    yield "[Content_Types].xml", "types", parts
    for number, stamp in enumerate(stamps, 1):
        yield f"word/footer{number}.xml", "footer", {"stamp": escape(stamp)}


def _add(
    archive: ZipFile, name: str, chunks: Iterable[bytes], method: int = ZIP_DEFLATED, size: int = 0
) -> None:
    entry = ZipInfo(name)  # Dated 1980, so that the same paper gives the same bytes.
    entry.compress_type, entry.create_system = method, 0
    entry.file_size = size  # Tells whether it needs ZIP64.
    with archive.open(entry, "w") as stream:
        stream.writelines(chunks)


def _enclosed(opening: bytes, file: IO[bytes], closing: bytes) -> Iterator[bytes]:
    file.seek(0)
    yield opening
    yield from iter(partial(file.read, _CHUNK), b"")
    yield closing

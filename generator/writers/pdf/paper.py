"""The files of the `pdf` format, each typeset in batches and joined."""

import tempfile
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from ...paper.model import Paper
from ...wording import data_folder
from ..files import File, Settings, paper_file
from ..printing import grids, headings
from ..printing.jobs import counted, in_parallel
from . import engine
from .blocks import Typst
from .joining import joined
from .sheets import Sheets
from .strings import quoted

_BATCH = 20_000  # characters of Typst code


def files(paper: Paper, settings: Settings) -> Iterator[File]:
    for role in headings.roles(paper):
        yield paper_file(paper, role, "pdf", _document(paper, role, settings))


def _document(paper: Paper, role: str, settings: Settings) -> Iterator[bytes]:
    layout = (data_folder("templates") / "pdf" / "layout.typ").read_text(encoding="utf-8")
    size = "us-letter" if settings.page == "letter" else "a4"
    opening = f"#let (lang, paper) = ({quoted(paper.lang)}, {quoted(size)})\n{layout}\n#"
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        sheets = Sheets(paper, role, root)
        batches = _batches(_each_sheet(sheets, role, settings), sheets.typst)
        parts = in_parallel(lambda batch: engine.pdf(opening + batch, root), batches)
        yield from joined(parts, headings.title(paper, role), paper.lang)


def _each_sheet(sheets: Sheets, role: str, settings: Settings) -> Iterator[str]:
    paper = sheets.paper
    if paper.exam and role == "key":
        return map(sheets.key, grids.key_pages(paper))
    write = {
        "worksheet": sheets.worksheet,
        "papers": sheets.exam,
        "answer-sheets": sheets.answer_sheet,
    }.get(role)
    versions = counted(paper, role, settings.progress)
    return map(write, versions) if write else chain.from_iterable(map(sheets.solutions, versions))


def _batches(sheets: Iterable[str], typst: Typst) -> Iterator[str]:
    batch = ""
    for sheet in sheets:
        batch += sheet + ";"
        if len(batch) >= _BATCH:
            yield "{" + typst.definitions() + batch + "}"
            batch = ""
    if batch:
        yield "{" + typst.definitions() + batch + "}"

"""Typesets a long job a few sheets at a time, so that memory does not grow with it.

Memory depends on the length of one paper: about 250 MiB for versions of 20 MSE questions, and
340 MiB for one of 800.
"""

import tempfile
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple, TypeVar

from ...parallel import in_order, in_processes, processes
from ...wording import data_folder, say
from ..files import Page
from . import engine
from .blocks import Typst
from .engine import array, quoted

_WORKERS = 2  # Each holds a batch's pages in memory.
_AHEAD = 3  # batches
# Typst reuses what it has set only if it comes from the same place in the same file. With the
# layout in a file of its own, one batch can use the work of the last.
_IMPORT = '#import "layout.typ": *\n#show: styled\n#'

Writer = TypeVar("Writer", bound=Typst)


class Document(NamedTuple):
    name: str
    sheets: Iterable[str]  # The Typst code of each.
    batch_size: int  # in characters of that code


def opening(lang: str, page: Page, *more: str) -> str:
    """The layout, and then the further files of `templates/pdf/` that are named."""
    size = "us-letter" if page == "letter" else "a4"
    given = array(map(quoted, (lang, size, say("print.page_of", lang))))
    paths = (data_folder("templates") / "pdf" / f"{name}.typ" for name in ("layout", *more))
    layouts = "".join(path.read_text(encoding="utf-8") for path in paths)
    return f"#let (lang, paper, page-of) = {given}\n{layouts}"


def typeset(
    layout: str,
    new_writer: Callable[[Path], Writer],
    documents: Callable[[Writer], Iterable[Document]],
    system_fonts: bool,
) -> Iterator[tuple[str, Iterator[bytes]]]:
    """Each document's name, and a PDF for each of its batches, to be joined.

    The documents share one queue, so that no core is idle between one and the next. So each has
    to be used up before the next is taken.
    """

    def parts() -> Iterator[tuple[str, bytes]]:
        with tempfile.TemporaryDirectory() as folder:

            def work(batch: tuple[str, str]) -> tuple[str, bytes]:
                name, code = batch
                return name, engine.pdf(_IMPORT + code, Path(folder), system_fonts)

            Path(folder, "layout.typ").write_text(layout, encoding="utf-8")
            writer = new_writer(Path(folder))
            jobs = ((one.name, code) for one in documents(writer) for code in _batches(writer, one))
            # Processes are an eighth quicker than threads, which contend for Typst's caches.
            if processes() > 1 and not engine.has_run():
                yield from in_processes(work, jobs, _AHEAD, most=_WORKERS)
            else:
                yield from in_order(ThreadPoolExecutor(_WORKERS), work, jobs, _AHEAD)

    return ((name, map(itemgetter(1), own)) for name, own in groupby(parts(), itemgetter(0)))


def _batches(writer: Typst, document: Document) -> Iterator[str]:
    batch = ""
    for sheet in document.sheets:
        batch += sheet + ";"
        if len(batch) >= document.batch_size:
            yield "{" + writer.definitions() + batch + "}"
            batch = ""
    if batch:
        yield "{" + writer.definitions() + batch + "}"

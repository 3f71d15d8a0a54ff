"""Typesets a long job a few sheets at a time, so that memory does not grow with it.

Memory depends on the length of one paper: about 250 MiB for versions of 20 MSE questions, and
340 MiB for one of 800.
"""

import tempfile
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

from ...parallel import in_order
from ...wording import data_folder, say
from ..files import Page
from . import engine
from .blocks import Typst
from .engine import array, quoted

BATCH = 20_000  # characters of Typst code
_THREADS = 2  # Each holds a batch's pages in memory. Typst lets go of Python's lock.

Writer = TypeVar("Writer", bound=Typst)


def opening(lang: str, page: Page, *more: str) -> str:
    """The layout, and then the further files of `templates/pdf/` that are named."""
    size = "us-letter" if page == "letter" else "a4"
    given = array(map(quoted, (lang, size, say("print.page_of", lang))))
    paths = (data_folder("templates") / "pdf" / f"{name}.typ" for name in ("layout", *more))
    layouts = "".join(path.read_text(encoding="utf-8") for path in paths)
    return f"#let (lang, paper, page-of) = {given}\n{layouts}\n#"


def typeset(
    layout: str,
    new_writer: Callable[[Path], Writer],
    sheets: Callable[[Writer], Iterable[str]],
    system_fonts: bool,
    size: int = BATCH,
) -> Iterator[bytes]:
    """A PDF for each batch, to be joined. `sheets` gives the code of each sheet."""
    with tempfile.TemporaryDirectory() as folder:
        writer = new_writer(Path(folder))
        yield from in_order(
            ThreadPoolExecutor(_THREADS),
            lambda batch: engine.pdf(layout + batch, Path(folder), system_fonts),
            _batches(writer, sheets(writer), size),
            ahead=_THREADS,
        )


def _batches(writer: Typst, sheets: Iterable[str], size: int) -> Iterator[str]:
    batch = ""
    for sheet in sheets:
        batch += sheet + ";"
        if len(batch) >= size:
            yield "{" + writer.definitions() + batch + "}"
            batch = ""
    if batch:
        yield "{" + writer.definitions() + batch + "}"

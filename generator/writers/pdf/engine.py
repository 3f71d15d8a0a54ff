"""Runs Typst, with the fonts that come with our dependencies and none of the computer's."""

import os
import re
import unicodedata
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import TypeVar, cast

import pylopdf_fonts_ko
import typst

from ...errors import UserError

Job = TypeVar("Job")
Result = TypeVar("Result")

_WORKERS = 2  # Each holds a batch's pages in memory.
_NO_GLYPH = re.compile(r'the text `"(.+?)"` could not be displayed')
_CONTEXT = 20  # characters on each side of one that is missing


def pdf(source: str, root: Path) -> bytes:
    try:
        # Only under a PDF/A standard does Typst refuse to print an empty box for a missing glyph.
        made = _compiler(root).compile(source.encode(), pdf_standards=["a-2b"], pdf_tags=False)
    except typst.TypstError as error:
        raise _explained(error.message, source) from None
    return cast(bytes, made)


def pngs(source: str, root: Path, ppi: float) -> list[bytes]:
    """One for each page."""
    made = _compiler(root).compile(source.encode(), format="png", ppi=ppi)
    return made if isinstance(made, list) else [cast(bytes, made)]


def in_parallel(work: Callable[[Job], Result], jobs: Iterable[Job]) -> Iterator[Result]:
    """In order, and never far ahead. Threads will do, since Typst lets go of Python's lock."""
    _fonts()
    with ThreadPoolExecutor(min(_WORKERS, os.cpu_count() or 1)) as pool:
        running: deque[Future[Result]] = deque()
        for job in jobs:
            running.append(pool.submit(work, job))
            if len(running) > _WORKERS:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()


def _compiler(root: Path) -> typst.Compiler:
    return typst.Compiler(root=root, font_paths=_fonts(), ignore_system_fonts=True)


@cache
def _fonts() -> typst.Fonts:
    return typst.Fonts(include_system_fonts=False, font_paths=[pylopdf_fonts_ko.sans_path().parent])


def _explained(message: str, source: str) -> UserError:
    if not (found := _NO_GLYPH.search(message)):
        return UserError("print.not_typeset", detail=message)
    escape = re.match(r"\\u\{(\w+)\}", found[1])
    letter = chr(int(escape[1], 16)) if escape else found[1][0]
    name = f"U+{ord(letter):04X} {unicodedata.name(letter, '')}".strip()
    near = f'[^"<>]{{0,{_CONTEXT}}}'
    at = source.find(letter)
    place = re.search(near + re.escape(letter) + near, source[max(at - _CONTEXT, 0) :])
    text = place[0] if place else letter
    return UserError("print.missing_glyph", character=f"{letter} ({name})", text=text)

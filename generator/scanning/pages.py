"""Reads every page of some files as an answer sheet of one paper."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import lru_cache, partial
from io import BytesIO
from itertools import groupby
from math import dist
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np
from PIL import Image

from ..paper import answer_sheet as layout
from ..paper.answer_sheet import Block, NewerLayoutError, Row, SheetPage, Stamp
from ..paper.model import Paper
from ..paper.versions import Progress
from ..parallel import in_order
from .aligning import find_bubbles
from .handwriting import Shift, inspect, read_pointer, read_writing
from .loading import Loader, Unreadable
from .locating import (
    SCALE,
    SIZE,
    Array,
    Found,
    Straightened,
    find_sheets,
    paper_brightness,
    pixel_box,
    pixels,
    straighten,
)
from .marks import Judged, judge_page
from .measuring import Ink, measure
from .model import AnswerReading, BlankPage, NumberReading, PageReading, PageResult, UnreadPage

# Pixels along a picture's longer side. The first is 100 dpi, which is enough for a scan.
_SIDES = (1090, 2180, 4000)
_ENOUGH, _TOO_FEW = 3.4, 2.0  # pixels to a millimetre
_MOST_THREADS = 4
_SHOWING_THROUGH = 0.35  # The most contrast that codes have from the other side of the paper.
_QUALITY = 50
_SLIGHT = ("faint", "stray")


def read_pages(
    paper: Paper, files: Sequence[Path], progress: Progress | None = None
) -> Iterator[PageResult]:
    """In the order of the files and their pages. A bad file or page is an `UnreadPage`."""
    with closing(Loader()) as loader:
        jobs: list[tuple[Path, int] | UnreadPage] = []
        for path in files:
            try:
                jobs += [(path, index) for index in range(loader.count_pages(path))]
            except Unreadable as error:
                jobs.append(UnreadPage(str(path), None, error.reason, error.detail))
        threads = min(os.cpu_count() or 1, _MOST_THREADS)
        read = _Reader(paper, loader).read
        results = in_order(ThreadPoolExecutor(threads), read, jobs, ahead=2 * threads)
        with closing(results):  # type: ignore[type-var]
            for done, some in enumerate(results, 1):
                yield from some
                if progress:
                    progress(done, len(jobs))


class _Reader:
    def __init__(self, paper: Paper, loader: Loader) -> None:
        self._paper, self._loader = paper, loader
        self._layout = lru_cache(64)(self._find_layout)

    def read(self, job: tuple[Path, int] | UnreadPage) -> list[PageResult]:
        if isinstance(job, UnreadPage):
            return [job]
        path, index = job
        unread = partial(UnreadPage, str(path), index + 1)
        try:
            picture, sheets = self._look(path, index)
        except Unreadable as error:
            return [unread(error.reason, error.detail)]
        except NewerLayoutError:
            return [unread("newer_layout")]
        results: list[PageResult] = []
        for sheet in sheets:
            page = straighten(picture, sheet)
            if (sheet.is_mirrored or len(sheet.codes) < 3) and page.contrast < _SHOWING_THROUGH:
                continue
            if results and len(sheet.codes) == 1:  # The corner of a sheet lower in the pile.
                continue
            try:
                results.append(self._read_sheet(page, sheet, str(path), index + 1))
            except Unreadable as error:
                results.append(unread(error.reason, error.detail))
        return results or [
            BlankPage(str(path), index + 1) if _is_blank(picture) else unread("no_codes")
        ]

    def _look(self, path: Path, index: int) -> tuple[Image.Image, list[Found]]:
        """At more and more pixels, until the codes are all found and large enough."""
        looks: list[tuple[Image.Image, list[Found]]] = []
        for side in _SIDES:
            if looks and max(looks[-1][0].size) >= side:
                continue
            picture = self._loader.picture(path, index, side)
            if looks and picture.size == looks[-1][0].size:
                break
            looks.append((picture, sheets := find_sheets(picture)))
            if sheets and all(len(s.codes) > 2 and s.resolution >= _ENOUGH for s in sheets):
                break
            if not sheets and (looks[1:] or _is_blank(picture)):
                break
        return max(reversed(looks), key=lambda look: sum(len(s.codes) > 2 for s in look[1]))

    def _find_layout(self, stamp: Stamp) -> tuple[str, list[SheetPage]]:
        paper = self._paper
        if stamp.code != paper.code:
            raise Unreadable("other_exam", stamp.code)
        if stamp.place < len(paper.versions):
            version = paper.versions[stamp.place]
            pages = layout.sheet_pages(paper, version, stamp.room)
            if stamp.check == layout.check_of(version) and stamp.page < len(pages):
                return version.label, pages
        raise Unreadable("other_class")

    def _read_sheet(self, page: Straightened, sheet: Found, file: str, number: int) -> PageReading:
        stamp = sheet.stamp
        label, pages = self._layout(stamp)
        if len(sheet.codes) < 3:
            raise Unreadable("corners", len(sheet.codes))
        if sheet.resolution < _TOO_FEW:
            raise Unreadable("too_small")
        meant = pages[stamp.page]
        answers, student_number = _read_answers(page, meant)
        if 2 * sum(answer.doubt == "hidden" for answer in answers) > max(len(answers), 10):
            raise Unreadable("distorted")
        other = layout.OTHER_NAME
        name = (
            layout.WRITTEN_NAME if meant.number else layout.PRINTED_NAME._replace(width=other.right)
        )
        page.evenly_lit().save(jpeg := BytesIO(), "JPEG", quality=_QUALITY)
        return PageReading(
            file=file,
            page=number,
            code=stamp.code,
            version=label,
            place=stamp.place,
            sheet_page=stamp.page + 1,
            sheet_pages=len(pages),
            answers=tuple(answers),
            number=student_number,
            name_box=pixel_box(name.grown(3)),
            has_other_name=not meant.number and inspect(page, other).has_ink,
            picture=jpeg.getvalue(),
            size=SIZE,
        )


def _read_answers(
    page: Straightened, meant: SheetPage
) -> tuple[list[AnswerReading], NumberReading | None]:
    rows = [row for block in meant.blocks for row in block.rows]
    asked, digits = [row for row in rows if row.centres], meant.number.rows if meant.number else ()
    blocks = [block for block in meant.blocks if any(row.centres for row in block.rows)]
    found = _find_rows(page, [*blocks, *filter(None, [meant.number])])
    judged = judge_page(asked, digits, {row: one.inks for row, one in found.items()})
    answers = {row.position: _row_reading(row, found.get(row), judged[row]) for row in asked}
    answers |= {one.question: read_writing(page, meant, one) for one in meant.writings}
    for row in rows:
        in_box = answers.get(row.position)  # None if the box is on a later page.
        if not (row.centres or (in_box and (in_box.has_ink or in_box.doubt))) and (
            in_row := read_pointer(page, row, _shift_near(row, found))
        ):
            answers[row.position] = in_row
    number = meant.number and _read_number([judged[row] for row in digits])
    return [answers[position] for position in sorted(answers)], number


class _FoundRow(NamedTuple):
    centres: Array  # in pixels
    inks: list[Ink]


def _row_reading(row: Row, found: _FoundRow | None, judged: Judged) -> AnswerReading:
    centres, radius = found.centres if found else pixels(row.centres), layout.BUBBLE / 2 * SCALE
    bubbles = [
        (round(x - radius), round(y - radius), round(x + radius), round(y + radius))
        for x, y in centres.tolist()
    ]
    # A row that was not found is shown with its neighbours, since it may be among them.
    box = (
        pixel_box(row.box.grown(1.5), _shift(row, found)) if found else pixel_box(row.box.grown(7))
    )
    return AnswerReading(row.position, box, tuple(bubbles), *judged)


def _shift(row: Row, found: _FoundRow) -> Shift:
    x, y = (found.centres[-1] - pixels(row.centres[-1])).tolist()
    return x, y


def _shift_near(row: Row, found: dict[Row, _FoundRow]) -> Shift:
    """A row with no bubbles has moved as the nearest with some has."""
    nearest = min(found, key=lambda one: dist(one.box[:2], row.box[:2]), default=None)
    return _shift(nearest, found[nearest]) if nearest else (0, 0)


def _find_rows(page: Straightened, blocks: list[Block]) -> dict[Row, _FoundRow]:
    placed = zip(blocks, find_bubbles(page.darkness, blocks), strict=True)
    found = [(block, centres) for block, centres in placed if centres is not None]
    if not found:
        return {}
    rows = [row for block, _ in found for row in block.rows if row.centres]
    centres = np.concatenate([centres for _, centres in found])
    squares = np.array([row.is_select_all for row in rows for _ in row.centres], int)
    # Bubbles at one place in rows of one kind have the same letter. The grid's rows are longer.
    letters = [i - 10 * (len(row.centres) == 10) for row in rows for i in range(len(row.centres))]
    inks = measure(page.darkness, centres, squares, np.array(letters))
    stops = np.cumsum([len(row.centres) for row in rows]).tolist()
    spans = map(slice, [0, *stops], stops)
    measured = {
        row: _FoundRow(centres[span], inks[span]) for row, span in zip(rows, spans, strict=True)
    }
    for block, _ in found:
        own = [row for row in block.rows if row.centres]
        shows = [fmean([ink.is_visible for ink in measured[row].inks]) > 0.5 for row in own]
        # Only its first and last rows prove that a block is not a row too high or too low.
        if not (shows[0] and shows[-1] and fmean(shows) > 0.5):
            for row in own:
                del measured[row]
    return measured


def _read_number(columns: list[Judged]) -> NumberReading:
    """The digits may start in any column, but must then follow one another."""
    digits = "".join(str(one.marked[0]) if one.marked else " " for one in columns).strip()
    # Slight ink is no digit if there is an empty column between it and the number.
    runs = [list(run) for is_used, run in groupby(columns, any) if is_used]
    runs = [run for run in runs if not (digits and all(one.doubt in _SLIGHT for one in run))]
    doubts = (one.doubt for run in runs for one in run if one.doubt)
    doubt = next(doubts, "gap" if " " in digits else None)
    return NumberReading(pixel_box(layout.NUMBER_PANEL.grown(3)), "" if doubt else digits, doubt)


def _is_blank(picture: Image.Image) -> bool:
    """Specks, print that shows through, and the holes and shadows at the edges do not count."""
    small = picture.reduce(max(max(picture.size) // 500, 1))
    paper = paper_brightness(small, 20)
    is_dark = (np.asarray(small) < 0.72 * paper) | (paper < 64)
    y, x = np.array(is_dark.shape) // 12
    return bool(is_dark[y : -y or None, x : -x or None].mean() < 0.0004)

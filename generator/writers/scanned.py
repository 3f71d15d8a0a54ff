"""What `scan` writes: a responses sheet with flags, and a page of their cut-outs."""

import tempfile
from base64 import b64encode
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from io import BytesIO
from itertools import groupby
from typing import IO, Any, NamedTuple

from ..marking.cells import FLAG
from ..marking.model import called
from ..marking.responses_file import SCAN_HEADERS, RawRow
from ..paper.model import Paper
from ..paper.numbering import question_labels
from ..question.model import Question
from ..scanning.intake import WRITTEN, Page, Pictures
from ..scanning.model import Box
from ..scanning.sheets import Sheet
from ..wording import say
from .responses import add_responses_sheet
from .workbook import workbook_chunks

_NAME_COLUMN, _NUMBER_COLUMN, _FIRST_ANSWER_COLUMN = 0, 1, 3
_QUALITY = 50
_ROW_HEIGHT = 16  # points


class Flag(NamedTuple):
    row: int  # From 0, below the header.
    column: int
    sheet: Sheet
    position: int | None  # None for a doubt about whose sheet it is.
    page: Page | None
    why: str
    number: int = 0  # By which its cell names its cut-out, wherever sorting moves the cell.

    @property
    def cell(self) -> str:
        """Such as "F12"."""
        from xlsxwriter.utility import xl_rowcol_to_cell

        return str(xl_rowcol_to_cell(self.row + 1, self.column))


class ScanTable(NamedTuple):
    rows: list[list[str]]
    flags: list[Flag]  # In the order of their numbers.


def scan_table(
    sheets: Mapping[str, Sheet], versions: Mapping[str, str], typed: Sequence[RawRow], lang: str
) -> ScanTable:
    """`sheets` are by their rows' ids, `versions` by page; `typed` rows come from no scan."""
    rows, found = [], list[Flag]()
    for row, (id, sheet) in enumerate(sheets.items()):
        files = "; ".join(page.where().message(lang) for page in sheet.pages)
        version = versions.get(sheet.pages[0].id, sheet.version)
        student = ("", "") if sheet.is_unknown else sheet.student
        rows.append([*student, version, *sheet.cells, id, files])
        found += _flags(sheet, row, lang)
    found.sort(key=lambda flag: flag.sheet.group(flag.position))
    flags = [flag._replace(number=number) for number, flag in enumerate(found, 1)]
    for flag in flags:
        rows[flag.row][flag.column] = f"{FLAG} #{flag.number} {flag.why}"
    rows += [[*one.student, one.version, *one.cells, "", ""] for one in typed]
    return ScanTable(rows, flags)


def _flags(sheet: Sheet, row: int, lang: str) -> Iterator[Flag]:
    first = sheet.pages[0]
    if sheet.student_doubt and sheet.is_unknown:
        column = _NAME_COLUMN if first.student.name else _NUMBER_COLUMN
        yield Flag(row, column, sheet, None, first, sheet.student_doubt.why.message(lang))
    elif sheet.twins:
        is_whole = all(doubt.page for doubt in sheet.doubts.values())
        text = say("scan.twin" if is_whole else "scan.twin_page", lang, who=called(sheet.student))
        if sheet.twins_agree:
            text += f". {say('scan.twins_agree', lang)}"
        yield Flag(row, _NAME_COLUMN, sheet, None, first, text)
    for position in sheet.open:
        why, page, _ = sheet.doubts[position]
        yield Flag(row, _FIRST_ANSWER_COLUMN + position, sheet, position, page, why.message(lang))


def scanned_chunks(paper: Paper, rows: Sequence[Sequence[str]]) -> Iterator[bytes]:
    """Each row has a name, a number, a version, the answers, the scan's id and its file."""
    return workbook_chunks(partial(_fill_scanned, paper, rows))


def _fill_scanned(paper: Paper, rows: Sequence[Sequence[str]], book: Any) -> None:
    more = [SCAN_HEADERS[paper.lang], say("scan.column_file", paper.lang)]
    sheet, last = add_responses_sheet(paper, book, True, more), len(rows[0]) - 1
    sheet.set_column(last - 1, last, 18, book.add_format({"num_format": "@"}))
    sheet.autofilter(0, 0, len(rows), last)  # Its buttons sort whole rows.
    # By a rule, so that the colour goes when the teacher types over the flag.
    colour = book.add_format({"bg_color": "#FFD966", "font_color": "#5C3B00"})
    rule = {"type": "formula", "criteria": f'=LEFT(A2,{len(FLAG)})="{FLAG}"', "format": colour}
    sheet.conditional_format(1, 0, len(rows), last, rule)
    # The pale fill stays, and shows what was settled. Wrapping keeps a flag within its cell.
    look = {"num_format": "@", "text_wrap": True, "valign": "top", "bg_color": "#FFF7DC"}
    flagged = book.add_format(look)
    for row, cells in enumerate(rows, 1):
        sheet.set_row(row, _ROW_HEIGHT)
        for column, cell in enumerate(cells):
            if cell:
                sheet.write_string(row, column, cell, flagged if cell.startswith(FLAG) else None)


def review_chunks(
    paper: Paper, flags: Sequence[Flag], pictures: Pictures, sheet_name: str, notes: Sequence[str]
) -> Iterator[bytes]:
    """One page that needs no other file. It goes a question at a time, across the class."""
    from .layouts import render

    labels = question_labels(paper.versions[0].questions, paper.lang)

    def written(flag: Flag) -> Question | None:
        first = flag.sheet.pages[0]
        if flag.position is None or first.ways[flag.position] != WRITTEN:
            return None
        return paper.versions[first.place].questions[flag.position]

    def heading(group: Sequence[Flag]) -> str:
        first, version = group[0], paper.versions[0]
        if first.position is None:
            return say("scan.heading_student", paper.lang)
        if not first.page:
            return say("scan.heading_missing", paper.lang)
        if all(flag.position == first.position for flag in group):
            return say("scan.question", paper.lang, n=labels[first.position])
        label = labels[version.position(first.sheet.group(first.position))]
        return say("scan.question_in", paper.lang, n=label, version=version.label)

    with tempfile.TemporaryFile() as spool:
        cut_outs = _CutOuts(spool, flags, pictures)
        yield from render(
            "scan/review.html",
            lang=paper.lang,
            paper=paper,
            sheet_name=sheet_name,
            notes=notes,
            count=len(flags),
            groups=(
                (heading(group), group)
                for _, run in groupby(flags, lambda flag: flag.sheet.group(flag.position))
                if (group := list(run))
            ),
            labels=labels,
            cut_out=cut_outs.address,
            written=written,
            called=called,
        )


class _CutOuts:
    """Each picture is opened once, and what is cut from it waits in a file."""

    def __init__(self, spool: IO[bytes], flags: Sequence[Flag], pictures: Pictures) -> None:
        from PIL import Image

        self._spool, self._spans = spool, dict[int, tuple[int, int]]()
        by_page = defaultdict(list)
        for flag in flags:
            if flag.page:
                by_page[flag.page.id].append(flag)
        for page, on_page in by_page.items():
            jpeg, places = pictures(page)
            with Image.open(BytesIO(jpeg)) as image:
                for flag in on_page:
                    box: Box = places.student
                    if flag.position is not None:
                        box = places.answers[flag.position].box
                    elif flag.sheet.twins:  # Only the whole sheets tell two apart.
                        box = (0, 0, *places.size)
                    image.crop(box).save(cut := BytesIO(), "JPEG", quality=_QUALITY)
                    self._spans[flag.number] = spool.tell(), spool.write(cut.getvalue())

    def address(self, flag: Flag) -> str:
        start, size = self._spans[flag.number]
        self._spool.seek(start)
        return f"data:image/jpeg;base64,{b64encode(self._spool.read(size)).decode()}"

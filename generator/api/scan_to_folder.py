"""`scan`: pictures of answer sheets in; a responses sheet and a page to review out."""

import tempfile
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from os import PathLike
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from .. import notices
from ..errors import UserError
from ..marking.cells import FLAG
from ..marking.model import called
from ..marking.scanned import Earlier, earlier_work
from ..paper.model import Paper
from ..paper.record import read_record
from ..paper.roster import read_roster
from ..paper.student import Student
from ..paper.validate_record import check_paper
from ..paper.versions import Progress
from ..scanning import folder as scan_folder
from ..scanning.finding import scan_files
from ..scanning.folder import Batch, Index
from ..scanning.intake import (
    MANY,
    ONE,
    SUFFIXES,
    Page,
    Picture,
    file_name,
    place_in_file,
    printed_students,
    take_in,
)
from ..scanning.model import BlankPage, UnreadPage
from ..scanning.sheets import Gathered, Sheet, gather, options_in
from ..wording import LANGUAGES
from ..writers.files import File, save
from ..writers.scanned import ScanTable, review_chunks, scan_table, scanned_chunks
from .arguments import FilePath

_LISTED = 30  # pages in one notice


class ScannedSheet(msgspec.Struct, frozen=True):
    file: str  # Of its first page.
    page: int
    version: str
    name: str | None
    number: str | None
    answers: list[int | list[int] | None]  # Options from 1. None for a blank or a doubt.
    doubtful: list[int]  # Places in `answers`, from 1.


class Unread(msgspec.Struct, frozen=True):
    file: str
    page: int | None
    why: str


class Scan(NamedTuple):
    sheets: list[ScannedSheet]
    unread: list[Unread]
    flags: int  # How many cells the teacher has to settle.
    missing: list[Student]  # On the class list, with no sheet.
    responses: Path | None = None
    review: Path | None = None  # None if no cell is flagged.


def scan(
    record: Paper | FilePath,
    *files: FilePath | Iterable[FilePath],
    roster: FilePath | None = None,
    folder: FilePath | None = "output",
    force: bool = False,
    lang: str = "en",
    progress: Progress | None = None,
) -> Scan:
    """Read answer sheets from files and folders, and write a responses sheet for `grade`.

    They are added to what was scanned into `folder` before, unless `force` starts afresh. No
    responses sheet is ever replaced. With no `folder`, nothing is written. `roster` puts names to
    the numbers on unnamed sheets. `lang` is that of the reasons in `unread`.
    """
    if not isinstance(record, Paper) and Path(record).suffix.lower() in SUFFIXES:
        raise UserError("scan.record_first", path=record)
    paper = record if isinstance(record, Paper) else read_record(Path(record))
    check_paper(paper)
    paths = scan_files(Path(path) for given in files for path in _each(given))
    within = f"{paper.name}/scan"
    home = None if folder is None else Path(folder, within)
    index = _index(paper, None if force else home, roster)
    earlier = earlier_work(paper, index, home) if home and index.batches else Earlier()
    with tempfile.TemporaryDirectory(prefix="examsmith-") as temporary:
        new = Path(temporary)  # The pictures wait here, so that memory stays flat.
        read, unread = _read(paper, paths, new if home else None, lang, progress)
        if not read:
            return Scan([], unread, 0, [])
        pages = _new_pages(read, index)
        students = printed_students(paper) or index.roster
        gathered = gather([*index.pages(), *pages], students, earlier.decisions, paper.lang)
        batch = Batch(pages, scan_folder.written_rows(gathered.sheets, len(index.batches) + 1))
        sheets = dict(zip(batch.rows, gathered.sheets, strict=True))
        table = scan_table(sheets, earlier.versions, earlier.typed, paper.lang)
        found = Scan(
            list(map(_scanned_sheet, gathered.sheets)), unread, len(table.flags), gathered.missing
        )
        notes = list(_notes(gathered))
        for note in (*_student_notes(gathered), *notes):
            notices.warn("grade.note", note=note)
        if folder is None or home is None:
            return found
        if earlier.path and not pages and _is_as_before(table, earlier):
            review = home / _names(paper, index.batches[earlier.batch - 1].number)[1]
            is_useful = bool(table.flags) and review.is_file()
            return found._replace(responses=earlier.path, review=review if is_useful else None)
        if earlier.path:
            notices.tell("scan.carried_over", path=earlier.path)
        taken = {path.name for path in home.glob("*")}
        number = next(n for n in count(1) if taken.isdisjoint(_names(paper, n)))
        index = replace(index, batches=[*index.batches, replace(batch, number=number)])
        told = [one.message(paper.lang) for one in (*map(_unread_note, unread), *notes)]
        written = (
            file._replace(path=f"{within}/{file.path}")
            for file in _files(paper, index, table, new, home, told)
        )
        saved = dict(save(written, Path(folder), force=True))
        return found._replace(responses=saved["scanned"], review=saved.get("review"))


def _each(given: FilePath | Iterable[FilePath]) -> Iterable[FilePath]:
    return [given] if isinstance(given, str | PathLike) else given


def _index(paper: Paper, home: Path | None, roster: FilePath | None) -> Index:
    """What was scanned before, with the class list that now holds."""
    ours = scan_folder.fingerprint(paper)
    index = (home and scan_folder.read_index(home)) or Index(paper=ours)
    if index.paper != ours:
        raise UserError("scan.other_class", path=home)
    if roster is None:
        return index
    if printed_students(paper):
        notices.warn("scan.roster_unused")
        return index
    students = read_roster(Path(roster))
    if not any(student.number for student in students):
        raise UserError("scan.roster_unnumbered", path=roster)
    return replace(index, roster=students)


def _read(
    paper: Paper,
    paths: Sequence[Path],
    pictures: Path | None,
    lang: str,
    progress: Progress | None,
) -> tuple[list[Page], list[Unread]]:
    """The pages, whose pictures it puts in the folder `pictures`; and those not read."""
    from ..scanning.pages import read_pages

    pages, unread, blank = [], [], 0
    for result in read_pages(paper, paths, progress):
        if isinstance(result, BlankPage):
            blank += 1
        elif isinstance(result, UnreadPage):
            unread.append(Unread(file_name(result.file), result.page, result.why(lang)))
        else:
            page, picture = take_in(paper, result, result.file)
            pages.append(page)
            if pictures:
                scan_folder.write_picture(pictures, page.id, picture)
    for one in unread:
        notices.warn("grade.note", note=_unread_note(one))
    if blank:
        notices.tell("scan.blank_pages", count=blank)
    return pages, unread


def _new_pages(pages: Sequence[Page], index: Index) -> list[Page]:
    known, new, repeated = {page.id for page in index.pages()}, list[Page](), list[Page]()
    for page in pages:
        (repeated if page.id in known else new).append(page)
        known.add(page.id)
    if repeated:
        notices.tell("scan.read_before", count=len(repeated), pages=_listed(repeated))
    return new


def _unread_note(unread: Unread) -> UserError:
    return UserError("scan.unread", place=place_in_file(unread.file, unread.page), why=unread.why)


def _notes(gathered: Gathered) -> Iterator[UserError]:
    if gathered.aside:
        yield UserError("scan.left_out", pages=_listed(gathered.aside))
    if gathered.missing:
        names = ", ".join(map(called, gathered.missing))
        yield UserError("scan.no_sheet", count=len(gathered.missing), names=names)


def _student_notes(gathered: Gathered) -> Iterator[UserError]:
    """Doubts about whose a sheet is. They are notices, since `ScannedSheet` has no such field."""
    for sheet in gathered.sheets:
        if sheet.student_doubt and sheet.is_unknown:
            yield UserError(
                "scan.on_page", place=sheet.pages[0].where(), why=sheet.student_doubt.why
            )
        elif sheet.twins[:1] == sheet.pages[:1]:
            yield UserError("scan.twins", who=called(sheet.student), pages=_listed(sheet.twins))


def _listed(pages: Sequence[Page]) -> dict[str, str]:
    more = "; …" * (len(pages) > _LISTED)
    return {
        lang: "; ".join(page.where().message(lang) for page in pages[:_LISTED]) + more
        for lang in LANGUAGES
    }


def _scanned_sheet(sheet: Sheet) -> ScannedSheet:
    first = sheet.pages[0]
    answers: list[int | list[int] | None] = []
    for way, text in zip(first.ways, sheet.cells, strict=True):
        picked = [option + 1 for option in options_in(text)] if way in (ONE, MANY) else []
        answers.append(picked[0] if way == ONE and len(picked) == 1 else picked or None)
    # A printed name in doubt is left out. A number in doubt is given as it was marked.
    name, number = ("", "") if sheet.is_unknown and sheet.student.name else sheet.student
    doubtful = [position + 1 for position in sheet.open]
    return ScannedSheet(
        first.file, first.page, sheet.version, name or None, number or None, answers, doubtful
    )


def _is_as_before(table: ScanTable, earlier: Earlier) -> bool:
    """Whether a new responses sheet would have the same rows as the existing one."""

    def plain(cells: Iterable[str]) -> list[str]:
        return [FLAG if FLAG in cell else cell for cell in cells]

    old = (plain([*row.student, row.version, *row.cells]) for row in earlier.rows)
    return sorted(old) == sorted(plain(row[:-2]) for row in table.rows)


def _names(paper: Paper, number: int) -> tuple[str, str]:
    """Of a responses sheet, and of its page to review."""
    ending = f"-{number}" if number > 1 else ""
    return f"{paper.name}-responses-scan{ending}.xlsx", f"{paper.name}-review{ending}.html"


def _files(
    paper: Paper, index: Index, table: ScanTable, new: Path, home: Path, notes: Sequence[str]
) -> Iterator[File]:
    """`new` has the pictures of this run, and `home` those of earlier ones."""

    def picture(page: str) -> Picture:
        return scan_folder.read_picture(new if scan_folder.has_picture(new, page) else home, page)

    sheet, review = _names(paper, index.batches[-1].number)
    yield File("scanned", sheet, scanned_chunks(paper, table.rows))
    if table.flags:
        yield File("review", review, review_chunks(paper, table.flags, picture, sheet, notes))
    yield File("", scan_folder.INDEX, [msgspec.json.encode(index)])
    for path in new.glob(f"{scan_folder.PAGES}/*"):
        yield File("", f"{scan_folder.PAGES}/{path.name}", [path.read_bytes()])

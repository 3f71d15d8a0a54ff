"""Ties the rows of a responses sheet to the scans that they came from.

A row names its scan, and so keeps it when rows are sorted or deleted, or a name is corrected. But
a teacher may sort or shift only some of the columns. So a row is believed only if its student and
its answers bear it out.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

from .. import notices
from ..errors import UserError
from ..paper.model import Paper
from ..paper.student import Student
from ..scanning.folder import PAGES, Index, fingerprint, has_picture, read_index, read_picture
from ..scanning.intake import ShownSheet
from ..scanning.sheets import Answered, ClassList, Decision, Identified, SetAside, options_in
from ..spreadsheets import NoHeaderError
from .cells import FLAG
from .model import Submission, called
from .responses_file import SPREADSHEETS, RawRow, Responses, read_raw_rows

_MOST_CHANGED = 0.2  # of the answers that were read, in a row that was given to another student


class Earlier(NamedTuple):
    """What the teacher did in a sheet, to be carried into the next."""

    path: Path | None = None
    batch: int = 0  # The one that wrote the sheet, from 1.
    rows: Sequence[RawRow] = ()
    typed: Sequence[RawRow] = ()  # Those of `rows` that came from no scan.
    decisions: Sequence[Decision] = ()
    versions: Mapping[str, str] = MappingProxyType({})  # By page, where one was changed.


def with_sheets(paper: Paper, read: Responses, folder: Path, swapped: bool) -> list[Submission]:
    """The submissions, each with its scanned pages if `scan` left them in `folder`."""
    index = read_index(folder)
    if not index or index.paper != fingerprint(paper):
        notices.warn("scan.no_pictures", path=folder / PAGES)
        return read.submissions
    listed = ClassList(index.roster)
    rows = [
        RawRow(scan, listed.completed(one.student), one.version, [a.text for a in one.answers])
        for scan, one in zip(read.scans, read.submissions, strict=True)
    ]
    links, pictures = _Links(index, rows), partial(read_picture, folder)
    submissions, without = [], []
    for row, submission in zip(rows, read.submissions, strict=True):
        submission = submission._replace(student=row.student)
        pages = links.written[row.scan].pages if links.holds(row, swapped) else ()
        if pages and all(has_picture(folder, page) for page in pages):
            submission = submission._replace(sheet=ShownSheet(pages, pictures))
        elif row.scan:
            without.append(called(row.student))
        submissions.append(submission)
    if without:
        notices.warn("scan.not_shown", names=", ".join(without))
    if late := sum(len(batch.pages) for batch in index.batches[links.batch :]):
        notices.warn("scan.later_batch", count=late)
    return submissions


def earlier_work(paper: Paper, index: Index, folder: Path) -> Earlier:
    """From the responses sheet in `folder` that was saved last, under whatever name."""
    files = [
        path
        for path in folder.iterdir()
        if path.suffix.lower() in SPREADSHEETS and not path.name.startswith((".", "~$"))
    ]
    for path in sorted(files, key=lambda path: path.stat().st_mtime_ns, reverse=True):
        with suppress(NoHeaderError):
            links = _Links(index, rows := read_raw_rows(paper, path))
            if links.batch:
                return _work_in(path, rows, links, index)
    notices.warn("scan.no_earlier_sheet", path=folder)
    return Earlier()


def _work_in(path: Path, rows: Sequence[RawRow], links: "_Links", index: Index) -> Earlier:
    scanned = [row for row in rows if row.scan in links.written]
    if astray := [row.scan for row in scanned if not links.holds(row, swapped=True)]:
        raise UserError("scan.rows_astray", path=path, scans=", ".join(astray[:20]))
    kept = {page for row in scanned for page in links.written[row.scan].pages}
    deleted = tuple(page.id for page in index.pages(links.batch) if page.id not in kept)
    decisions = [SetAside(deleted), *(one for row in scanned for one in links.decisions(row))]
    versions = {
        page: row.version
        for row in scanned
        for page in links.written[row.scan].pages
        if row.version != links.pages[page].version
    }
    typed = [row._replace(scan="") for row in rows if row.scan not in links.written]
    return Earlier(path, links.batch, rows, typed, decisions, versions)


def _unflagged(student: Student) -> Student:
    return Student(*["" if FLAG in text else text for text in student])


def _keys(student: Student) -> set[tuple[str, str]]:
    keys = {("name", student.name_key), ("number", student.number_key)}
    return {key for key in keys if key[1]}


class _Links:
    def __init__(self, index: Index, rows: Sequence[RawRow]) -> None:
        self._uses = Counter(row.scan for row in rows)
        self.pages = {page.id: page for page in index.pages()}
        batches = enumerate(index.batches, 1)
        self.batch = max((n for n, one in batches if one.rows.keys() & self._uses), default=0)
        self.written = {id: row for one in index.batches for id, row in one.rows.items()}
        self._scans_of: dict[tuple[str, str], set[str]] = defaultdict(set)  # By `_keys`.
        for id, row in index.batches[self.batch - 1].rows.items() if self.batch else ():
            for key in _keys(row.student):
                self._scans_of[key].add(id)
        # The students who are now in a row that was not written for them.
        self._moved = {
            key
            for row in rows
            for key in _keys(row.student)
            if row.scan in self.written and row.scan not in self._scans_of[key]
        }

    def holds(self, row: RawRow, swapped: bool) -> bool:
        """Whether the scan that the row names is surely the one that it was filled in from."""
        if self._uses[row.scan] > 1 or not (written := self.written.get(row.scan)):
            return False
        keys, old_keys = _keys(_unflagged(row.student)), _keys(written.student)
        changed = self._changed(row, row.scan)
        if any(self._changed(row, other) < changed for other in self._others(keys, row)):
            return False  # The student has another scan, which the answers fit better.
        if not (new_keys := keys - old_keys):
            return True
        others = self._others(new_keys, row)
        if changed > _MOST_CHANGED or any(self._changed(row, one) == changed for one in others):
            return False
        # Students who have changed places may be a sort of the names alone.
        is_shuffled = others or not self._moved.isdisjoint(old_keys)
        return swapped or written.known != "read" or not is_shuffled

    def _others(self, keys: set[tuple[str, str]], row: RawRow) -> set[str]:
        """The scans that were read as that student's, but for the row's."""
        return {id for key in keys for id in self._scans_of[key]} - {row.scan}

    def _changed(self, row: RawRow, scan: str) -> float:
        """The share of the answers read from a scan that the row does not have."""
        pages = map(self.pages.__getitem__, self.written[scan].pages)
        marked = [(row.cells[i], options) for page in pages for i, options in page.marked.items()]
        changed = sum(options_in(text) != options for text, options in marked)
        return changed / len(marked) if marked else 0

    def decisions(self, row: RawRow) -> Iterator[Decision]:
        written, student = self.written[row.scan], _unflagged(row.student)
        if _keys(student) - _keys(written.student) or (written.known == "no" and any(student)):
            yield Identified(written.pages, student)
        elif written.known == "entered":
            yield Identified(written.pages, written.student)
        pages = [self.pages[page] for page in written.pages]
        cells: dict[str, dict[int, str]] = defaultdict(dict)
        for position, text in enumerate(row.cells):
            if FLAG not in text:
                holder = next((page for page in pages if page.holds(position)), pages[0])
                cells[holder.id][position] = text
        yield from (Answered(page, texts) for page, texts in cells.items())

"""Keeps a paper's responses in step with its scans: each settled sheet is copied into a row."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from ..errors import UserError
from ..marking.mark import NotMarkedError
from ..marking.typed_rows import TypedRows
from ..paper.assignments import is_erased
from ..paper.student import Student
from ..paper.student_index import StudentIndex
from ..scanning.intake import Page, printed_students
from ..scanning.model import UnreadPage
from ..scanning.review import Step, steps
from ..scanning.sheets import ClassList, Decision, Identified, SetAside, Sheet, gather
from . import scans as stored
from .database import Workspace
from .known_names import without_own_copy
from .papers import StoredPaper, get_paper, read_stored_record, record_path
from .responses import Row, changing, put_row, remove_row, rows_of
from .scans import StoredPage


class OpenDoubtsError(NotMarkedError):
    """The scanned sheets have doubts that the teacher has yet to settle."""


class Scans(NamedTuple):
    sheets: list[Sheet]
    steps: list[Step]
    aside: list[Page]
    roster: list[Student]
    missing: list[Student]  # On the roster, with no sheet and no other answers.
    unread: list[UnreadPage]
    last_step: int  # That of the decision which can be undone; 0 if there is none.

    @property
    def open_count(self) -> int:
        return sum(step.is_open for step in self.steps)


def scans_of(workspace: Workspace, id: int) -> Scans:
    with workspace.reading():
        state = _SheetsAndRows(workspace, id)
        unread, last = stored.unread_of(workspace, id), stored.last_step(workspace, id)
    if state.has_rows_to_update():  # The class list has changed, and that has settled a sheet.
        with changing_scans(workspace, id):
            pass
    sheets, aside, missing = state.gathered
    find = StudentIndex(
        [row.student for row in state.rows if not row.scan and any(row.answers)]
    ).find
    erased = {one for entry, one in enumerate(state.roster) if is_erased(entry, one.name)}
    missing = [student for student in missing if student not in erased and not find(student)]
    return Scans(sheets, steps(sheets), aside, state.roster, missing, unread, last)


def settled_pages(workspace: Workspace, id: int) -> dict[str, tuple[str, ...]]:
    """Each sheet's pages, by what its row has as `scan`. Raises while any doubt is open."""
    if not stored.has_pages(workspace, id):
        return {}
    scans = scans_of(workspace, id)
    if scans.open_count:
        raise OpenDoubtsError([UserError("scan.blocked", count=scans.open_count)])
    return {sheet.ids[0]: sheet.ids for sheet in scans.sheets}


@contextmanager
def changing_scans(workspace: Workspace, id: int) -> Iterator[None]:
    """One transaction. At its end, the responses are updated from the settled sheets."""
    with changing(workspace, id, None):
        state = _SheetsAndRows(workspace, id)
        stored.add_decisions(workspace, id, state.edits, step=0)
        for page in state.edited:
            stored.update_page(workspace, id, page)
        yield
        _SheetsAndRows(workspace, id).update_rows()


@lru_cache(maxsize=4)
def _printed_students(record: Path) -> list[Student]:
    return printed_students(read_stored_record(record))


@lru_cache(maxsize=4)
def _typed_rows(record: Path) -> TypedRows:
    return TypedRows.of(read_stored_record(record))


class _SheetsAndRows:
    """A paper's scanned sheets and its rows of responses, to bring the two into agreement.

    The first page of a sheet remembers the student (`owner`) and the answers (`sent`) that were
    last copied into its row. A change on either side shows as a difference from those.
    """

    def __init__(self, workspace: Workspace, id: int) -> None:
        self._workspace, self._id = workspace, id
        self._pages = {one.page.id: one for one in stored.pages_of(workspace, id)}
        self.rows = rows_of(workspace, id)
        self._row_of = {row.scan: row for row in self.rows if row.scan}
        paper = get_paper(workspace, id)
        self.roster = self._roster(paper)
        pages = [one.page for one in self._pages.values()]
        decisions = stored.decisions_on(workspace, id)
        self.gathered = gather(pages, self.roster, decisions, paper.lang)
        # A row that was renamed or removed among the responses is a decision about its sheet.
        self.edits: list[Decision] = []
        self.edited: list[StoredPage] = []
        for sheet in self.gathered.sheets:
            self._note_edits_of_row(sheet)
        if self.edits:
            self._pages |= {one.page.id: one for one in self.edited}
            self.gathered = gather(pages, self.roster, [*decisions, *self.edits], paper.lang)

    def _roster(self, paper: StoredPaper) -> list[Student]:
        path = record_path(self._workspace, self._id)
        printed = _printed_students(path) if paper.named else []
        students = [*printed, *without_own_copy(self._workspace, paper, printed).values()]
        # One who has left the class since their sheet was settled is still known.
        listed = ClassList(students)
        sent = (one.owner for one in self._pages.values() if one.sent and one.owner.number)
        return students and [*students, *(one for one in sent if not listed.numbered(one))]

    def _note_edits_of_row(self, sheet: Sheet) -> None:
        for page in (self._pages[id] for id in sheet.ids if self._pages[id].sent):
            if not (row := self._row_of.get(page.page.id)):
                self.edits.append(SetAside(sheet.ids))
                self.edited.append(page._replace(sent=None))
            elif row.student != page.owner and any(row.student):
                self.edits.append(Identified(sheet.ids, row.student))
                self.edited.append(page._replace(owner=row.student))

    def _is_in_row(self, sheet: Sheet) -> bool:
        first = self._pages[sheet.ids[0]]
        return (first.owner, first.sent) == (sheet.student, tuple(sheet.cells))

    def has_rows_to_update(self) -> bool:
        return any(
            sheet.is_settled and not self._is_in_row(sheet) for sheet in self.gathered.sheets
        )

    def update_rows(self) -> None:
        """Copies each settled sheet into its row.

        A sheet that is in doubt again keeps its old row: no marking is done while a doubt is open.
        """
        sheets, free = self.gathered.sheets, dict(self._row_of)
        own = [next((free.pop(id) for id in sheet.ids if id in free), None) for sheet in sheets]
        # A new sheet takes over the row of one that it replaces, or its student's empty row.
        spare = [*free.values(), *(row for row in self.rows if not (row.scan or any(row.answers)))]
        find, taken = StudentIndex([row.student for row in spare]).find, set[int]()
        pages = {
            id: one._replace(sent=None) if id in free else one for id, one in self._pages.items()
        }
        for sheet, row in zip(sheets, own, strict=True):
            if not sheet.is_settled or self._is_in_row(sheet):
                continue
            if not row and len(found := [i for i in find(sheet.student) if i not in taken]) == 1:
                row = spare[found[0]]
                taken.update(found)
            put_row(self._workspace, self._id, self._row(sheet, row))
            for id in sheet.ids:
                sent = tuple(sheet.cells) if id == sheet.ids[0] else None
                pages[id] = StoredPage(pages[id].page, sheet.student, sent)
        for place, row in enumerate(spare):
            if row.scan and place not in taken:
                remove_row(self._workspace, self._id, row.id)
        self._save_pages(sheets, pages)

    def _save_pages(self, sheets: Sequence[Sheet], pages: Mapping[str, StoredPage]) -> None:
        """Each is saved with its student, so that erasing the student erases the page too."""
        owners = {id: sheet.student for sheet in sheets for id in sheet.ids}
        for id, page in pages.items():
            if not page.sent:
                page = page._replace(owner=owners.get(id, page.owner))
            if page != self._pages[id]:
                stored.update_page(self._workspace, self._id, page)

    def _row(self, sheet: Sheet, old: Row | None) -> Row:
        """The sheet's row, keeping the answers and points that the teacher fixed in `old`."""
        typed = _typed_rows(record_path(self._workspace, self._id))
        cells = enumerate(sheet.cells)
        answers = [typed.spelt(sheet.student, sheet.version, i, text)[0] for i, text in cells]
        row = Row(*sheet.student, sheet.version, tuple(answers), scan=sheet.ids[0])
        if not old:
            return row
        row = replace(row, id=old.id, token=old.token, points=old.points)
        if old.fixes.get("version", old.version) == sheet.version:
            fixed = dict(zip(typed.labels, old.answers, strict=False), version=old.version)
            for label in old.fixes:
                row = row.fixed(typed.labels, label, fixed[label])
        return row

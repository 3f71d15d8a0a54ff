"""Gathers scanned pages into students' sheets, and says what a teacher has yet to settle.

Nothing is guessed. Pages are joined only if they surely are one student's, and none of them is
there twice. Any other page is a sheet by itself, whose other pages are missing.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from msgspec import Struct

from ..errors import UserError
from ..option_marks import marks, read_marks
from ..paper.student import Student
from ..paper.student_index import StudentIndex
from .intake import WRITTEN, Page

MISSING_PAGE = UserError("scan.missing_page")
NOTHING_WRITTEN = "-"  # For a written answer, a dash is no points, and an empty cell is not marked.


class Answered(Struct, frozen=True, tag="answers"):
    """What the teacher entered for some questions of the sheet that has this page."""

    page: str
    cells: dict[int, str]  # By position, as in a responses sheet.


class Identified(Struct, frozen=True, tag="student"):
    pages: tuple[str, ...]
    student: Student


class SetAside(Struct, frozen=True, tag="aside"):
    pages: tuple[str, ...]
    is_undone: bool = False


Decision = Answered | Identified | SetAside  # Of two about one thing, the later holds.


class Doubt(NamedTuple):
    why: UserError
    page: Page | None  # None if the page with this question is missing.
    is_settled: bool = False


class Sheet(NamedTuple):
    pages: list[Page]  # In their printed order.
    student: Student  # As far as it is known.
    student_doubt: Doubt | None
    twins: list[Page]  # All the pages of this student, if they do not make one sheet.
    cells: list[str]  # As in a responses sheet; "" for an open doubt.
    doubts: dict[int, Doubt]  # By position, the settled ones too.

    @property
    def version(self) -> str:
        return self.pages[0].version

    @property
    def ids(self) -> tuple[str, ...]:
        return tuple([page.id for page in self.pages])

    @property
    def is_unknown(self) -> bool:
        """Whether the teacher has yet to say whose it is."""
        return bool(self.student_doubt and not self.student_doubt.is_settled)

    @property
    def open(self) -> list[int]:
        """The positions of the answers that are still in doubt."""
        return [position for position, doubt in self.doubts.items() if not doubt.is_settled]

    @property
    def is_settled(self) -> bool:
        return not (self.open or self.is_unknown or self.twins)

    @property
    def twins_agree(self) -> bool:
        """Whether the same bubbles are surely marked on all, as on one page scanned twice."""
        if not self.twins or any(page.doubts for page in self.twins):
            return False
        first, *others = [(page.version, page.sheet_page, page.marked) for page in self.twins]
        return all(other == first for other in others)

    def group(self, position: int | None) -> int:
        """The order of review: whose sheet it is, missing pages, then each planned question."""
        if position is None:
            return -2
        if not (page := self.doubts[position].page):
            return -1
        return page.order[position] if page.order else position


class Gathered(NamedTuple):
    sheets: list[Sheet]  # In the order in which their first pages were read.
    aside: list[Page]
    missing: list[Student]  # On the class list, with no sheet that is surely theirs.


def marks_text(options: Iterable[int], lang: str) -> str:
    """The options as letters or circled digits. A plain digit could be taken for a value."""
    return ",".join([marks(lang)[option] for option in options])


@lru_cache(maxsize=1024)
def options_in(cell: str) -> tuple[int, ...]:
    marked = read_marks(cell)
    return tuple(sorted(marked.places)) if marked else ()


class ClassList:
    def __init__(self, students: Sequence[Student]) -> None:
        self.students = students
        self._names = Counter(student.name_key for student in students)
        self._index = StudentIndex(students)

    def numbered(self, student: Student) -> Student | None:
        """The one student who has that number."""
        found = {self.students[i] for i in self._index.bubbled(student.number)}
        return found.pop() if len(found) == 1 else None

    def completed(self, student: Student) -> Student:
        """With the name or the number that was left out, if the list tells it."""
        if not student.name:
            return self.numbered(student) or student
        if not student.number and len(named := self._index.named(student.name)) == 1:
            return self.students[named[0]]
        return student

    def key(self, student: Student, place: int) -> object:
        """The same for the same student. Namesakes with no numbers differ by their papers."""
        if student.number:
            return student.number_key
        return student.name_key, place if self._names[student.name_key] > 1 else None


def gather(
    pages: Sequence[Page], roster: Sequence[Student], decisions: Iterable[Decision], lang: str
) -> Gathered:
    """For a named paper, `roster` is in the order of its versions."""
    students: dict[str, Student] = {}
    is_aside: dict[str, bool] = {}
    entered: dict[str, dict[int, str]] = defaultdict(dict)
    for decision in decisions:
        match decision:
            case Answered(page_id, cells):
                entered[page_id] |= cells
            case Identified(ids, student):
                students |= dict.fromkeys(ids, student)
            case SetAside(ids, is_undone):
                is_aside |= dict.fromkeys(ids, not is_undone)
    listed = ClassList(roster)
    groups: dict[object, list[_Owned]] = defaultdict(list)
    for page in pages:
        if not is_aside.get(page.id):
            owned = _owned(page, students.get(page.id), listed)
            groups[listed.key(owned.student, page.place) if owned.is_known else page.id].append(
                owned
            )
    sheets = []
    for group in groups.values():
        numbers = {one.page.sheet_page for one in group}
        if len(numbers) == len(group) and len({one.page.version for one in group}) == 1:
            sheets.append(_sheet(sorted(group, key=lambda one: one.page.sheet_page), entered, lang))
        else:
            twins = [one.page for one in group]
            sheets += [_sheet([one], entered, lang)._replace(twins=twins) for one in group]
    missing = [one for place, one in enumerate(roster) if listed.key(one, place) not in groups]
    return Gathered(sheets, [page for page in pages if is_aside.get(page.id)], missing)


class _Owned(NamedTuple):
    page: Page
    student: Student
    doubt: Doubt | None

    @property
    def is_known(self) -> bool:
        return not self.doubt or self.doubt.is_settled


def _owned(page: Page, decided: Student | None, listed: ClassList) -> _Owned:
    student, why = page.student, None
    if page.student_doubt:
        why = UserError(page.student_doubt, student=student)
    elif listed.students and not student.name:
        if found := listed.numbered(student):
            student = found
        else:
            why = UserError("scan.not_listed", number=student.number)
    if decided:
        why = why or UserError("scan.named_by_hand")
        return _Owned(page, listed.completed(decided), Doubt(why, page, is_settled=True))
    return _Owned(page, student, Doubt(why, page) if why else None)


def _sheet(group: list[_Owned], entered: dict[str, dict[int, str]], lang: str) -> Sheet:
    pages = [one.page for one in group]
    ways = pages[0].ways
    cells = [""] * len(ways)
    doubts = dict.fromkeys(range(len(ways)), Doubt(MISSING_PAGE, None))
    is_used = any(page.doubts or any(page.marked.values()) for page in pages)
    for page in pages:
        for position, options in page.marked.items():
            del doubts[position]
            if options:
                cells[position] = marks_text(options, lang)
            elif is_used and ways[position] == WRITTEN:
                cells[position] = NOTHING_WRITTEN
    # Last, since an answer may be written in its row on one page, and its box on another be empty.
    for page in pages:
        for position, why in page.doubts.items():
            cells[position], doubts[position] = "", Doubt(UserError(why), page)
    for page in pages:
        for position, text in entered.get(page.id, {}).items():
            # What was left blank for want of a page gives way to that page, once it is found.
            is_own = position in doubts and doubts[position].page is page
            is_found = not is_own and any(one.holds(position) for one in pages if one is not page)
            if not (is_found and text in ("", NOTHING_WRITTEN)):
                cells[position] = text
                if position in doubts:
                    doubts[position] = doubts[position]._replace(is_settled=True)
    doubt = next((one.doubt for one in group if one.doubt), None)
    return Sheet(pages, group[0].student, doubt, [], cells, doubts)

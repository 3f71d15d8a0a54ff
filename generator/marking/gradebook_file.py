"""Reads the gradebook that Canvas or Moodle exported: who is in it, and its assignments."""

import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from pathlib import Path
from typing import Literal, NamedTuple

from ..errors import UserError
from ..names import fold
from ..paper.student import Student
from ..paper.student_columns import CUT_SHORT, StudentColumns, names_a_student, student_columns
from ..paper.student_rows import TEST_STUDENT, most
from ..spreadsheets import Row, Sheet
from ..spreadsheets.header import TITLE_ROWS
from ..spreadsheets.load import load_tabs
from ..spreadsheets.model import check_extent

MAX_ROWS = 10_000

# The columns that tell students apart. `number` is Canvas's SIS User ID, or Moodle's ID number.
# `login` is the SIS Login ID, or the user name. `id` is Canvas's own number for a user.
Identifier = Literal["number", "other_number", "login", "email", "id"]
Site = Literal["Canvas", "Moodle"]

_CANVAS: dict[Identifier, str] = {
    "number": "sisuserid", "login": "sisloginid", "other_number": "integrationid", "id": "id",
}  # fmt: skip
_MOODLE: dict[Identifier, str] = {
    "number": "id(number|번호)",
    "login": "username|사용자(아이디|이름|id)|아이디",
    "email": "email(address)?|이메일(주소)?",
}
_WITH_ID = re.compile(r"(.*\S)\s+\(\d+\)")  # Canvas: "Midterm (417)".
_WITH_TYPE = re.compile(r"(.*\S)\s+\([^()]+\)")  # Moodle: "Quiz: Midterm (Real)".
_POSTING = re.compile("(?i)|muted|manual posting.*")
_TEST_LOGIN = re.compile("[0-9a-f]{40}")  # Canvas's test student, whose name is translated.
_TIME = re.compile("[12][0-9]{9}")  # Seconds since 1970.
_EXPORT_SECONDS = 3600


class Member(NamedTuple):
    """A student of the course."""

    name: str
    ids: Mapping[Identifier, str]  # Without what a spreadsheet adds, such as ".0".
    row: Row

    def __str__(self) -> str:
        shown = (self.ids.get(one) for one in ("number", "login", "email"))
        return str(Student(self.name, next(filter(None, shown), "")))


class Assignment(NamedTuple):
    title: str  # Moodle puts an activity's type before its name: "Quiz: Midterm".
    column: int
    points: str = ""  # Canvas's Points Possible. Moodle exports no maximum.


class Gradebook(NamedTuple):
    site: Site
    sheet: Sheet
    columns: Mapping[Identifier, int]
    members: Sequence[Member]
    assignments: Sequence[Assignment]
    extra: int | None  # The column of Canvas's Section, or of the time of Moodle's export.


def number_in(cell: str) -> Fraction | None:
    """As Canvas reads one: the last comma or point is the decimal mark."""
    if not (
        found := re.fullmatch(r"(-?\d[\d.,]{0,20}?)(?:[.,](\d{1,20}))?", re.sub(r"\s", "", cell))
    ):
        return None
    return Fraction(f"{re.sub('[.,]', '', found[1])}.{found[2] or 0}")


def read_gradebook(path: Path) -> Gradebook:
    for tab in load_tabs(path, names_a_student, MAX_ROWS)[0]:
        if len(tab.rows) > MAX_ROWS + TITLE_ROWS:
            raise UserError("spreadsheets.many_rows", path=path, high=MAX_ROWS)
        for place, header in enumerate(tab.rows[:TITLE_ROWS]):
            sheet = _table(path, header, tab.rows[place + 1 :])
            if not tab.is_hidden and (book := _canvas(sheet) or _moodle(sheet)):
                _check(book)
                return book
    raise UserError("gradebook.unknown_layout", path=path)


def _table(path: Path, header: Row, rows: Sequence[Row]) -> Sheet:
    """Short rows are padded, and repeats of the header are left out."""
    width = len(header.cells)
    check_extent(path, len(rows), width)
    padded = (row._replace(cells=row.cells + [""] * (width - len(row.cells))) for row in rows)
    return Sheet(path, header, [row for row in padded if row.cells != header.cells], "either")


def _check(book: Gradebook) -> None:
    sheet, problems = book.sheet, []
    width = len(sheet.header.cells)
    for _, ids, row in book.members:
        if any(row.cells[width:]):  # A stray delimiter may have shifted its cells.
            problem = UserError("spreadsheets.long_row", cells=len(row.cells), columns=width)
            problems.append(sheet.at(row, problem))
        for name in (name for name, text in ids.items() if CUT_SHORT.fullmatch(text)):
            problem = UserError("gradebook.number_cut", number=ids[name], site=book.site)
            raise sheet.at(row, problem, book.columns[name])
    sheet.refuse(problems)
    if not book.members:
        raise UserError("spreadsheets.no_rows", path=sheet.path)


def _members(
    names: StudentColumns, columns: Mapping[Identifier, int], rows: Sequence[Row]
) -> list[Member]:
    """Each once. A row with no identifier, such as a total or a note, is nobody's."""
    members = {}
    for row in rows:
        ids = {key: names._replace(number=i).as_written(row).number for key, i in columns.items()}
        # Canvas writes a name that looks like a formula as ="name", and Moodle as 'name.
        name = re.sub(r'^="(.*)"$', r"\1", names.as_written(row).name)
        if any(ids.values()):
            members[name, *ids.values()] = Member(name, ids, row)
    return list(members.values())


def _canvas(sheet: Sheet) -> Gradebook | None:
    places = {fold(cell): i for i, cell in reversed([*enumerate(sheet.header.cells)])}
    name = places.get("student", places.get("firstname"))
    if name is None or not {"id", "section"} <= places.keys():
        return None
    family = None if "student" in places else places.get("lastname")
    columns = {key: places[header] for key, header in _CANVAS.items() if header in places}
    possible = next((r for r in sheet.rows if "pointspossible" in map(fold, r.cells)), None)
    rows = [
        r for r in sheet.rows if r is not possible and not all(map(_POSTING.fullmatch, r.cells))
    ]
    members = [
        one
        for one in _members(StudentColumns(sheet, name, family, None), columns, rows)
        if one.ids.get("number")
        or not (
            TEST_STUDENT.fullmatch(fold(one.name)) or _TEST_LOGIN.match(one.ids.get("login", ""))
        )
    ]
    assignments = []
    for i, header in enumerate(sheet.header.cells):
        points, found = possible.cells[i] if possible else "", _WITH_ID.fullmatch(header)
        # Totals have "(read only)" for their points, in the teacher's language.
        if number_in(points) is not None or (found and not points):
            assignments.append(Assignment(found[1] if found else header, i, points))
    return Gradebook("Canvas", sheet, columns, members, assignments, places["section"])


def _moodle(sheet: Sheet) -> Gradebook | None:
    headers = sheet.header.cells
    items = {i: found[1] for i, h in enumerate(headers) if (found := _WITH_TYPE.fullmatch(h))}
    columns = {
        key: i
        for key, pattern in _MOODLE.items()
        for i, header in enumerate(headers)
        if i not in items and re.fullmatch(pattern, fold(header))
    }

    others = [i for i in range(len(headers)) if i not in items and i not in columns.values()]
    times = (i for i in reversed(others) if not names_a_student(headers[i]) and _is_time(sheet, i))
    time = next(times, None)
    if not items and time is None:
        return None
    profile = sheet.header._replace(cells=["" if i in items else h for i, h in enumerate(headers)])
    names = student_columns(sheet._replace(header=profile))
    has_addresses = 5 in others and most((r.cells[5] for r in sheet.rows), lambda c: "@" in c)
    if "email" not in columns and time is not None and has_addresses:
        # In another language. These are the places of the fields that Moodle exports by default.
        names, columns = StudentColumns(sheet, 0, 1, None), {"number": 2, "email": 5}
    if not columns:
        return None
    if names.number is not None and names.number not in columns.values():
        columns["other_number"] = names.number  # A field that the school added, such as 학번.
    firsts = {title: i for i, title in reversed(items.items())}  # Real, before Letter or Feedback.
    assignments = [Assignment(title, i) for title, i in reversed(firsts.items())]
    members = _members(names, columns, sheet.rows)
    return Gradebook("Moodle", sheet, columns, members, assignments, time)


def time_in(cell: str) -> str:
    """Moodle's time of export, which a spreadsheet may have grouped or given decimals; or ""."""
    digits = re.sub(r"[\s.,]", "", re.sub(r"[.,]00?$", "", cell))
    return digits if _TIME.fullmatch(digits) else ""


def _is_time(sheet: Sheet, column: int) -> bool:
    """Its header is translated, but all its cells were written within one export."""
    times = [int(time) for row in sheet.rows if (time := time_in(row.cells[column]))]
    return 2 * len(times) > len(sheet.rows) and max(times) - min(times) < _EXPORT_SECONDS

"""Reads a class list.

The student number is taken from the first of these that the file has: `student number` or
`학번`; `SIS User ID` or `ID number`; `학년`, `반` and `번호`, joined as 2-3-15; `id`, `no` or
`번호`. A list printed in halves (번호, 이름, 번호, 이름) is read half by half.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from .. import notices
from ..errors import Problems, UserError
from ..names import fold
from ..reading import is_garbled
from ..spreadsheets import NoHeaderError, Row, Sheet, listed, read_tabs
from .bare_list import bare_columns
from .student import MAX_NAME, Student
from .student_columns import (
    clean_name,
    columns_where,
    heading,
    is_number_header,
    is_serial_header,
    names_a_student,
    number_in_class,
    read_student_number,
    student_columns,
    student_fault,
    whole_name,
)
from .student_rows import (
    Candidate,
    has_digit,
    is_about_leaving,
    is_full_name,
    is_name,
    is_role,
    most,
    sort_rows,
)
from .versions import MAX_VERSIONS, one_line

_EXPECTED = "name (이름)"
_NO = ("", "n", "no", "false", "0", "x", "아니요", "아니오")

_CLASS = re.compile(r"(\d) ?학년(?!도)(?: ?(\d\d?) ?반)?|(\d\d?) ?분?반|^(\d)-(\d\d?)\b")
_NUMBER_AND_NAME = (
    re.compile(
        r"(?P<number>(?:\d+(?:학년 ?|반 ?|[- ]))*\d+)(?:번 |[.)_ ]|(?<=\d{4})) ?(?P<name>[^\W\d].+)"
    ),
    re.compile(r"(?P<name>\D+?)[ _]?\(?(?P<number>\d[\d-]{3,})\)?"),
)


_is_status = heading(
    "(course|user|enroll?ment|registration|reg|student)?(roles?|status|state)|(user|enroll?ment)type"
    "|availability|역할|구분|신분|권한|(학적|수강|재학|등록)(상태|구분|변동|여부)?|상태"
)
_is_remark = heading("|notes?|remarks?|comments?|비고|메모|특이사항|참고")  # Or no header at all.


class _Entry(NamedTuple):
    student: Student
    row: Row
    is_serial: bool  # Its number is from a column such as "No.".
    heading: str  # The class that its tab, or a title above it, names.


def read_roster(path: Path) -> list[Student]:
    """A table with a name column, or a bare list of names. Tells who was found, and who not."""
    tabs = read_tabs(
        path,
        lambda header: names_a_student(header) or is_serial_header(header),
        _EXPECTED,
        header_optional=True,
        max_rows=2 * MAX_VERSIONS,  # Not every row is a student.
        may_be_data=_may_be_student,
    )
    entries: list[_Entry] = []
    for sheet in (block for tab in tabs for block in _side_by_side(tab)):
        found = _entries(sheet)
        if again := _listed_already(found, entries):
            notices.tell("roster.listed_twice", path=path, rows=listed(e.row for e in again))
        repeated = {entry.row.number for entry in again}
        entries += [entry for entry in found if entry.row.number not in repeated]
    if not entries:
        raise UserError("exam.no_students")
    if len(entries) > MAX_VERSIONS:
        raise UserError("spreadsheets.many_rows", path=path, high=MAX_VERSIONS)
    students = _numbered(tabs[0], entries)
    names = ("; " if any("," in one.name for one in students) else ", ").join(map(str, students))
    notices.tell("roster.found", path=path, count=len(students), names=names)
    _warn_of_namesakes(students)
    return students


def _may_be_student(header: Row, row: Row) -> bool:
    """Whether a row above the header has a whole name, or any name beside a number."""
    pairs = [(name, cell) for name, cell in zip(header.cells, row.cells, strict=False) if cell]
    numbers = [
        c for name, c in pairs if any(test(name) for test in (is_number_header, is_serial_header))
    ]
    names = [c for name, c in pairs if names_a_student(name) and c not in numbers]
    if not names or not all(map(is_name, names)) or any(map(is_role, row.cells[:1])):
        return False
    return any(map(has_digit, numbers)) or bool(names[1:]) or is_full_name(names[0])


def listed_students(names: Iterable[str]) -> list[Student]:
    students = [Student(name) for name in map(clean_name, names) if name]
    if not students:
        raise UserError("exam.no_students")
    for fault in filter(None, map(student_fault, students)):
        raise fault
    _warn_of_namesakes(students)
    return students


def students_in(roster: str | PathLike[str] | Iterable[str] | None) -> list[Student]:
    """A class list's file, the names, or no class."""
    if isinstance(roster, str | PathLike):
        return read_roster(Path(roster))
    return [] if roster is None else listed_students(roster)


def typed_student(name: str, number: str) -> Student:
    if fault := student_fault(student := Student(clean_name(name), one_line(number))):
        raise fault
    return student


def _warn_of_namesakes(students: Sequence[Student]) -> None:
    uses = Counter(one.name_key for one in students if not one.number)
    if names := {one.name_key: one.name for one in students if uses[one.name_key] > 1}:
        notices.warn("roster.namesakes", names=", ".join(names.values()))


def _side_by_side(sheet: Sheet) -> list[Sheet]:
    """A long class is often printed in two halves: 번호, 이름, 번호, 이름."""
    names = [re.sub("^[남여]", "", fold(name)) for name in sheet.header.cells]
    first = next(filter(None, names), None)
    starts = [i for i, name in enumerate(names) if name == first]
    spans = [slice(*ends) for ends in zip(starts, [*starts[1:], None], strict=False)]
    halves = {tuple(filter(None, names[span])) for span in spans}
    if len(spans) < 2 or len(halves) > 1:
        return [sheet]

    def cut(row: Row, span: slice) -> Row:
        formats = {i - span.start: code for i, code in row.formats.items()}
        return row._replace(cells=row.cells[span], formats=formats)

    return [
        sheet._replace(
            header=cut(sheet.header, span),
            rows=[cut(row, span) for row in sheet.rows if any(row.cells[span])],
            titles=[cut(row, span) for row in sheet.titles if any(row.cells[span])],
        )
        for span in spans
    ]


def _entries(sheet: Sheet) -> list[_Entry]:
    candidates, is_serial = _under_header(sheet) if sheet.header.number else (_bare(sheet), True)
    if not any(one.number for one in candidates):
        candidates, is_serial = _numbers_from_names(candidates), True
    sheet.refuse(
        [
            sheet.at(one.row, UserError("roster.garbled", name=one.name[:MAX_NAME]))
            for one in candidates
            if len(one.name.split()) < 5 and is_garbled(one.name)  # A longer text is a note.
        ]
    )
    if most((one.name for one in candidates), is_role):  # "Student" was a role, and no header.
        raise UserError("roster.which_column", path=sheet.path)
    rows = sort_rows(candidates, has_header=bool(sheet.header.number), is_serial=is_serial)
    for key, found in (("roster.left_out", rows.left_out), ("roster.doubtful", rows.doubtful)):
        if lines := [
            UserError("roster.row", place=one.row.place, text=one.summary, why=why)
            for one, why in found
        ]:
            notices.warn(key, path=sheet.path, rows=Problems(lines))
    headings = _headings(sheet, [one.row for one, _ in rows.left_out])
    numbers = filter(has_digit, (one.number for one in rows.students))
    is_numeric = most(numbers, re.compile(r"^\d|\d{4}").search)  # Unlike user names.
    entries, problems = [], []
    for one in rows.students:
        is_word = is_numeric and not has_digit(one.number)  # Such as "pending" or 전입.
        student = Student(one.name, "" if is_word else one.number)
        if fault := student_fault(student):
            problems.append(sheet.at(one.row, fault))
        else:
            may_repeat = is_serial and student.number.count("-") < 2  # 2-3-15 is one student's.
            entries.append(_Entry(student, one.row, may_repeat, headings[one.row.number]))
    if problems:
        sheet.refuse(problems + _numbers_twice(sheet, [e for e in entries if not e.is_serial]))
    return entries


def _under_header(sheet: Sheet) -> tuple[list[Candidate], bool]:
    """The rows, and whether their numbers are only serial ones."""
    header = sheet.header.cells
    columns = student_columns(sheet)
    if columns.name is None and columns.family_name is None:
        raise NoHeaderError("spreadsheets.no_header", path=sheet.path, expected=_EXPECTED)
    is_serial = columns.number is None
    columns = columns.with_class_numbers()
    serials, statuses, remarks, leaving = (
        columns_where(sheet, test)
        for test in (is_serial_header, _is_status, _is_remark, is_about_leaving)
    )
    if columns.number is None and serials:
        # "No." often only counts the rows, beside an "ID".
        longest = max(serials, key=lambda i: sum(len(row.cells[i]) for row in sheet.rows))
        columns = columns._replace(number=longest)
    return [
        Candidate(
            row,
            *columns.as_written(row),
            {i: row.cells[i] for i in statuses},
            [row.cells[i] for i in remarks]
            + [f"{header[i]}: {row.cells[i]}" for i in leaving if fold(row.cells[i]) not in _NO],
        )
        for row in sheet.rows
    ], is_serial


def _bare(sheet: Sheet) -> list[Candidate]:
    if not (columns := bare_columns(sheet)):
        raise UserError("roster.which_column", path=sheet.path)
    if len(columns.names) > 1:
        notices.warn("roster.joined", path=sheet.path)
    elif columns.others:
        notices.tell("roster.guessed", path=sheet.path, column=columns.names[0] + 1)
    candidates = []
    for row in sheet.rows:
        parts = [row.cells[i] for i in columns.names]
        name = whole_name(parts[0], "".join(parts[1:]), ", ".join(filter(None, parts)))
        number = "-".join(filter(None, (read_student_number(row, i) for i in columns.numbers)))
        candidates.append(Candidate(row, name, number, {}, [row.cells[i] for i in columns.others]))
    return candidates


def _numbers_from_names(candidates: list[Candidate]) -> list[Candidate]:
    """Parts "20301 김민수", "1. Ann Lee" or "Ann Lee (2026001)", if most rows are like that."""
    for pattern in _NUMBER_AND_NAME:
        parts = [pattern.fullmatch(one.name) for one in candidates]
        names = [found["name"] for found in parts if found]
        if 2 * len(names) > len(parts) and len(set(names)) > 1:
            return [
                one._replace(name=found["name"], number=re.sub(r"\D+", "-", found["number"]))
                if found
                else one
                for one, found in zip(candidates, parts, strict=True)
            ]
    return candidates


def _headings(sheet: Sheet, left_out: Sequence[Row]) -> dict[int, str]:
    """By row number: the class, such as "2-3", that was last named by a title or by the tab."""
    titles = {row.number: row.summary for row in (*sheet.titles, *left_out)}
    latest, headings = "", {}
    for number in sorted({0, *titles, *(row.number for row in sheet.rows)}):
        if found := _CLASS.search(titles.get(number, "") if number else sheet.header.tab):
            latest = "-".join(filter(None, found.groups()))
        headings[number] = latest
    return headings


def _listed_already(found: Sequence[_Entry], earlier: Sequence[_Entry]) -> list[_Entry]:
    """Those whom an earlier tab has too, as when one tab is for attendance and one for marks."""
    keys = {(e.student.name_key, e.student.number_key) for e in earlier if not e.is_serial}
    names = {entry.student.name_key for entry in earlier}
    if not (keys and found and not found[0].is_serial):
        # A name alone may be a namesake's, unless every name is there.
        return list(found) if all(entry.student.name_key in names for entry in found) else []
    return [e for e in found if (e.student.name_key, e.student.number_key) in keys]


def _numbered(sheet: Sheet, entries: Sequence[_Entry]) -> list[Student]:
    """A serial number may start again in each class, and then needs its class before it."""
    sheet.refuse(_numbers_twice(sheet, [entry for entry in entries if not entry.is_serial]))
    if _numbers_twice(sheet, entries):
        entries = [
            e._replace(
                student=Student(e.student.name, number_in_class(e.heading, e.student.number))
            )
            for e in entries
        ]
    if twice := _numbers_twice(sheet, entries):
        notices.warn("roster.numbers_unused", problem=twice[0])
        return [Student(e.student.name) if e.is_serial else e.student for e in entries]
    return [entry.student for entry in entries]


def _numbers_twice(sheet: Sheet, entries: Sequence[_Entry]) -> list[UserError]:
    problems = []
    firsts: dict[str, Row] = {}
    for student, row, *_ in entries:
        if student.number and (first := firsts.setdefault(student.number_key, row)) is not row:
            problem = UserError("roster.number_twice", number=student.number, first=first.place)
            problems.append(sheet.at(row, problem))
    return problems

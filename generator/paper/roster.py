"""A class list, and the columns that say who a student is in any sheet.

The student number is taken from the first of these that the file has: `student number` or `학번`;
`SIS User ID` or `ID number`; `학년`, `반` and `번호`, joined as 2-3-15; `id`, `no` or `번호`. A list
printed in halves (번호, 이름, 번호, 이름) is read half by half.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

from .. import notices
from ..errors import Problems, UserError
from ..names import caseless, caseless_unspaced, fold
from ..reading import is_garbled, without_colours
from ..spreadsheets import NoHeaderError, Row, Sheet, listed, read_tabs
from .bare_list import bare_columns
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

MAX_NAME = 80
MAX_NUMBER = 40
_EXPECTED = "name (이름)"
_NO = ("", "n", "no", "false", "0", "x", "아니요", "아니오")

# Excel shows a long number as 2.02601E+11, and saves only that much of it in a CSV file.
CUT_SHORT = re.compile(r"\d([.,]\d+)?e\+\d+", re.IGNORECASE)
_AS_QUANTITY = re.compile(r"(\d{1,3}(?:[,. ]\d{3})+|\d+)(?:\.00?)?")  # 2,026,001 or 2026001.0
# A school's year, class and number. Excel takes 2-3-15 for a date, and saves it as 2002-03-15.
_IN_SCHOOL = re.compile(r"(?:(?:200)?(\d)-)?(\d\d?)-(\d\d?)")
_CLASS = re.compile(r"(\d) ?학년(?!도)(?: ?(\d\d?) ?반)?|(\d\d?) ?분?반|^(\d)-(\d\d?)\b")
_NUMBER_AND_NAME = (
    re.compile(
        r"(?P<number>(?:\d+(?:학년 ?|반 ?|[- ]))*\d+)(?:번 |[.)_ ]|(?<=\d{4})) ?(?P<name>[^\W\d].+)"
    ),
    re.compile(r"(?P<name>\D+?)[ _]?\(?(?P<number>\d[\d-]{3,})\)?"),
)


def heading(pattern: str) -> Callable[[str], bool]:
    """A test for a header, which a form may word as "Your name (in full)" or "이름을 쓰세요"."""
    whole = re.compile(
        "(please)?(whatis|whats|enter|type|write|select|choose)?(your|본인의?|자신의|귀하의)?"
        f"({pattern})(here|please|[을를은는](.{{3,}})?|[이가](무엇|뭐|어떻).*|입력|기입|작성)?"
    )
    return lambda name: bool(whole.fullmatch(fold(re.sub(r"(?s)(?<=.)[(\[].*", "", name))))


_is_name = heading(
    "(students?|candidate|pupil|learner|participant)?(full)?names?2?|first(name)?(and)?lastname"
    "|lastnamefirstname|firstnamesurname|(학생|응시자|수험자|수강생|한글|국문)?(이름|성명)"
    "|(이름|성명)(한글|국문)|(학생|수강생)명"
)
# These count only where there is no plainer header for the name.
_is_other_name = heading(
    "(full)?names?of(the)?(student|candidate|pupil|learner|participant|examinee|child)s?"
    "|((student|examinee|respondent|child)s?)?(full|legal|official|preferred|real|complete)*name"
    "|nameinfull|nameandsurname|((학생|응시자|수험[자생]|수강생|학습자|응답자|참가자)의?)?(성함|존함|이름|성명)"
)
_is_student = heading(
    "(student|candidate|pupil|learner|participant)s?|[남여]?학생|응시자|수험자|수강생|학습자"
)
_is_given_name = heading("(student)?(first(name)?|givennames?|forenames?)")
_is_family_name = heading("(student)?(last(name)?|familyname|surname)|성(?!은)")
# Where a file has several, the first that is filled in counts. Canvas's plain "ID" is its own.
_NUMBERS = (
    heading("(student|candidate)(number|no|id(number)?)|학번|(수험|응시|학생)번호"),
    heading(
        "sis(user)?id|sid|id(number|번호)|orgdefinedid|(roll|adm(ission)?|matric(ulation)?)(number|no)"
    ),
)
_is_login = heading("sisloginid|username|사용자아이디")
_is_serial = heading("id|no|number|아이디|번|(출석|(학년)?반)?번호")
_is_year, _is_class = heading("학년"), heading("(학년)?(반|학급)")
_is_status = heading(
    "(course|user|enroll?ment|registration|reg|student)?(roles?|status|state)|(user|enroll?ment)type"
    "|availability|역할|구분|신분|권한|(학적|수강|재학|등록)(상태|구분|변동|여부)?|상태"
)
_is_remark = heading("|notes?|remarks?|comments?|비고|메모|특이사항|참고")  # Or no header at all.
# In brackets after "Name", where the list has several.
_OTHER_NAME = re.compile(r"[(\[] ?(영문|영어|한자|한문|보호자|eng|roman|parent|guardian)", re.I)


class Student(NamedTuple):
    name: str
    number: str = ""

    @property
    def name_key(self) -> str:
        return caseless_unspaced(self.name)

    @property
    def number_key(self) -> str:
        """A spreadsheet may drop leading zeros, group the digits or add ".0". 2-3-15 is 20315."""
        number = caseless(self.number).removesuffix(".0")
        if parts := _IN_SCHOOL.fullmatch(number):
            number = "".join(part.zfill(2) for part in parts.groups(""))
        return re.sub(r"[\s,.]", "", number).lstrip("0") or self.number[:1]

    def number_fits(self, other: "Student") -> bool:
        """Whether two numbers that differ may be one student's: 2-3-15 and 3-15, 15 or 2315.

        A place in a class also says nothing against a number of another sort, such as S2026001.
        """
        if not any(_IN_SCHOOL.fullmatch(one.number) for one in (self, other)):
            return not other.number
        return all(a == b for a, b in zip(self._place(), other._place(), strict=False))

    def _place(self) -> list[int]:
        """The number in the class, the class and the year, as far as the number gives them."""
        forms = (_IN_SCHOOL, r"(\d)(\d\d?)(\d\d)", r"(\d)?(\d\d)", r"(\d)")
        parts = next(filter(None, (re.fullmatch(form, self.number) for form in forms)), None)
        return [int(part) for part in reversed(parts.groups()) if part] if parts else []

    def __str__(self) -> str:
        return f"{self.name} ({self.number})" if self.number else self.name


class StudentColumns(NamedTuple):
    sheet: Sheet
    name: int | None
    family_name: int | None
    number: int | None
    classes: Mapping[tuple[str, int], str] = MappingProxyType({})  # By tab and row: "2-3".

    def student(self, row: Row, name_optional: bool = False) -> Student:
        student = self.as_written(row)
        if fault := _fault(student, name_optional):
            raise self.sheet.at(row, fault)
        return student

    def as_written(self, row: Row) -> Student:
        name, family = ("" if i is None else row.cells[i] for i in (self.name, self.family_name))
        number = "" if self.number is None else _number(row, self.number)
        in_class = _in_class(self.classes.get((row.tab, row.number), ""), number)
        return Student(_whole_name(family, name, f"{name} {family}"), in_class)

    def with_class_numbers(self) -> "StudentColumns":
        """Where there is no student number, a school's 학년, 반 and 번호 make one: 2-3-15."""
        years, rooms, serials = (
            _columns(self.sheet, test) for test in (_is_year, _is_class, _is_serial)
        )
        if self.number is not None or not (rooms and serials):
            return self
        # A "No." before the class only counts the rows.
        number = next((i for i in serials if i > rooms[0]), serials[-1])
        latest = dict.fromkeys(years[:1] + rooms[:1], "")
        classes = {}
        for row in self.sheet.rows:
            for i in latest:  # A merged cell has its value in its first row only.
                text = re.sub(r"\s|반$|\b0+(?=\d)", "", _number(row, i)).replace("학년", "-")
                latest[i] = text.strip("-") or latest[i]
            year = "" if "-" in latest[rooms[0]] or not years else latest[years[0]]
            classes[row.tab, row.number] = f"{year}-{latest[rooms[0]]}".strip("-")
        return self._replace(number=number, classes=classes)


def _columns(sheet: Sheet, test: Callable[[str], bool]) -> list[int]:
    return [i for i, name in enumerate(sheet.header.cells) if test(name)]


def _in_class(label: str, number: str) -> str:
    """Puts the class before a number that counts within it."""
    found = re.fullmatch(r"0?((?:\d\d?-)?\d{1,3})번?", number)
    return f"{label}-{found[1]}" if label and found else number


def _whole_name(family: str, given: str, western: str) -> str:
    return _plain(family + given if re.fullmatch("[가-힣]+", family + given) else western)


def _plain(name: str) -> str:
    """Without what copying brings along: colours, a bullet, direction marks, a mail address."""
    extras = r"^[-*•·]\s|[\u200e\u200f\u202a-\u202e]| <[^\s@]+@\S+>;?$"
    return one_line(re.sub(extras, "", without_colours(name)))


def _number(row: Row, column: int) -> str:
    """With the zeros and dashes that its format adds, but not as 2.03E+07 or 20,260,001.00."""
    shown = row.shown(column)
    text = one_line(row.cells[column] if re.search("[.,]", shown) else shown)
    text = re.sub(r"""^[#']|^="|"$|(?<=\d)[.)]$""", "", text)  # Exports write #007 or ="007".
    if quantity := _AS_QUANTITY.fullmatch(text):
        return re.sub(r"\D", "", quantity[1])
    return text


def _fault(student: Student, name_optional: bool = False) -> UserError | None:
    if CUT_SHORT.match(student.number):
        return UserError("exam.number_cut", number=student.number)
    if not student.name and not name_optional:
        return UserError("exam.no_name")
    if len(student.name) > MAX_NAME or len(student.number) > MAX_NUMBER:
        return UserError("exam.long_name", name=MAX_NAME, number=MAX_NUMBER)
    return None


def names_a_student(header: str) -> bool:
    tests = (_is_name, _is_other_name, _is_student, _is_given_name, _is_family_name, *_NUMBERS)
    return any(test(header) for test in tests)


def student_columns(sheet: Sheet) -> StudentColumns:
    name = sheet.column(lambda header: _is_name(header) and not _OTHER_NAME.search(header))
    family = sheet.column(_is_family_name)
    if name is None:
        name = sheet.column(_is_name)
    if name is None:
        name = sheet.column(_is_given_name)
    elif sheet.column(_is_given_name) is not None:
        family = None  # The whole name is there too.
    if name is None and (name := sheet.column(_is_other_name)) is not None:
        family = None
    if name is None:
        name = sheet.column(_is_student)
    numbers = (i for i in map(sheet.column, _NUMBERS) if i is not None)
    number = next((i for i in numbers if any(row.cells[i] for row in sheet.rows)), None)
    if number is None:  # A course site that hides student numbers may have them as its logins.
        logins = (i for i in _columns(sheet, _is_login) if _holds_numbers(sheet, i))
        number = next(logins, None)
    return StudentColumns(sheet, name, family, number)


def _holds_numbers(sheet: Sheet, column: int) -> bool:
    cells = filter(None, (row.cells[column] for row in sheet.rows))
    return most(cells, re.compile(r"[A-Za-z]?\d{5,}").fullmatch)


class _Entry(NamedTuple):
    student: Student
    row: Row
    is_serial: bool  # Its number is from a column such as "No.".
    heading: str  # The class that its tab, or a title above it, names.


def read_roster(path: Path) -> list[Student]:
    """A table with a name column, or a bare list of names. Tells who was found, and who not."""
    tabs = read_tabs(
        path,
        lambda header: names_a_student(header) or _is_serial(header),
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
    numbers = [c for name, c in pairs if any(test(name) for test in (*_NUMBERS, _is_serial))]
    names = [c for name, c in pairs if names_a_student(name) and c not in numbers]
    if not names or not all(map(is_name, names)) or any(map(is_role, row.cells[:1])):
        return False
    return any(map(has_digit, numbers)) or bool(names[1:]) or is_full_name(names[0])


def listed_students(names: Iterable[str]) -> list[Student]:
    students = [Student(name) for name in map(_plain, names) if name]
    if not students:
        raise UserError("exam.no_students")
    for fault in filter(None, map(_fault, students)):
        raise fault
    _warn_of_namesakes(students)
    return students


def students_in(roster: str | PathLike[str] | Iterable[str] | None) -> list[Student]:
    """A class list's file, the names, or no class."""
    if isinstance(roster, str | PathLike):
        return read_roster(Path(roster))
    return [] if roster is None else listed_students(roster)


def typed_student(name: str, number: str) -> Student:
    if fault := _fault(student := Student(_plain(name), one_line(number))):
        raise fault
    return student


def printed_names(students: Sequence[Student]) -> list[str]:
    """A name that two share has its number beside it, so that each gets the right paper."""
    uses = Counter(student.name_key for student in students)
    return [str(one) if uses[one.name_key] > 1 else one.name for one in students]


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
        if fault := _fault(student):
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
        _columns(sheet, test) for test in (_is_serial, _is_status, _is_remark, is_about_leaving)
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
        name = _whole_name(parts[0], "".join(parts[1:]), ", ".join(filter(None, parts)))
        number = "-".join(filter(None, (_number(row, i) for i in columns.numbers)))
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
            e._replace(student=Student(e.student.name, _in_class(e.heading, e.student.number)))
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

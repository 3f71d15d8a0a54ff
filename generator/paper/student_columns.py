"""Finds the columns that say who a student is in any sheet, and reads a student from a row."""

import re
from collections.abc import Callable, Mapping
from types import MappingProxyType
from typing import NamedTuple

from ..errors import UserError
from ..names import fold
from ..reading import without_colours
from ..spreadsheets import Row, Sheet
from .student import MAX_NAME, MAX_NUMBER, Student
from .student_rows import most
from .versions import one_line

# Excel shows a long number as 2.02601E+11, and saves only that much of it in a CSV file.
CUT_SHORT = re.compile(r"\d([.,]\d+)?e\+\d+", re.IGNORECASE)
_AS_QUANTITY = re.compile(r"(\d{1,3}(?:[,. ]\d{3})+|\d+)(?:\.00?)?")  # 2,026,001 or 2026001.0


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
is_serial_header = heading("id|no|number|아이디|번|(출석|(학년)?반)?번호")
_is_year, _is_class = heading("학년"), heading("(학년)?(반|학급)")
# In brackets after "Name", where the list has several.
_OTHER_NAME = re.compile(r"[(\[] ?(영문|영어|한자|한문|보호자|eng|roman|parent|guardian)", re.I)


class StudentColumns(NamedTuple):
    sheet: Sheet
    name: int | None
    family_name: int | None
    number: int | None
    classes: Mapping[tuple[str, int], str] = MappingProxyType({})  # By tab and row: "2-3".

    def student(self, row: Row, name_optional: bool = False) -> Student:
        student = self.as_written(row)
        if fault := student_fault(student, name_optional):
            raise self.sheet.at(row, fault)
        return student

    def as_written(self, row: Row) -> Student:
        name, family = ("" if i is None else row.cells[i] for i in (self.name, self.family_name))
        number = "" if self.number is None else read_student_number(row, self.number)
        in_class = number_in_class(self.classes.get((row.tab, row.number), ""), number)
        return Student(whole_name(family, name, f"{name} {family}"), in_class)

    def with_class_numbers(self) -> "StudentColumns":
        """Where there is no student number, a school's 학년, 반 and 번호 make one: 2-3-15."""
        years, rooms, serials = (
            columns_where(self.sheet, test) for test in (_is_year, _is_class, is_serial_header)
        )
        if self.number is not None or not (rooms and serials):
            return self
        # A "No." before the class only counts the rows.
        number = next((i for i in serials if i > rooms[0]), serials[-1])
        latest = dict.fromkeys(years[:1] + rooms[:1], "")
        classes = {}
        for row in self.sheet.rows:
            for i in latest:  # A merged cell has its value in its first row only.
                text = re.sub(r"\s|반$|\b0+(?=\d)", "", read_student_number(row, i)).replace(
                    "학년", "-"
                )
                latest[i] = text.strip("-") or latest[i]
            year = "" if "-" in latest[rooms[0]] or not years else latest[years[0]]
            classes[row.tab, row.number] = f"{year}-{latest[rooms[0]]}".strip("-")
        return self._replace(number=number, classes=classes)


def columns_where(sheet: Sheet, test: Callable[[str], bool]) -> list[int]:
    return [i for i, name in enumerate(sheet.header.cells) if test(name)]


def number_in_class(label: str, number: str) -> str:
    """Puts the class before a number that counts within it."""
    found = re.fullmatch(r"0?((?:\d\d?-)?\d{1,3})번?", number)
    return f"{label}-{found[1]}" if label and found else number


def whole_name(family: str, given: str, western: str) -> str:
    return clean_name(family + given if re.fullmatch("[가-힣]+", family + given) else western)


def clean_name(name: str) -> str:
    """Without what copying brings along: colours, a bullet, direction marks, a mail address."""
    extras = r"^[-*•·]\s|[\u200e\u200f\u202a-\u202e]| <[^\s@]+@\S+>;?$"
    return one_line(re.sub(extras, "", without_colours(name)))


def read_student_number(row: Row, column: int) -> str:
    """With the zeros and dashes that its format adds, but not as 2.03E+07 or 20,260,001.00."""
    shown = row.shown(column)
    text = one_line(row.cells[column] if re.search("[.,]", shown) else shown)
    text = re.sub(r"""^[#']|^="|"$|(?<=\d)[.)]$""", "", text)  # Exports write #007 or ="007".
    if quantity := _AS_QUANTITY.fullmatch(text):
        return re.sub(r"\D", "", quantity[1])
    return text


def student_fault(student: Student, name_optional: bool = False) -> UserError | None:
    if CUT_SHORT.match(student.number):
        return UserError("exam.number_cut", number=student.number)
    if not student.name and not name_optional:
        return UserError("exam.no_name")
    if len(student.name) > MAX_NAME or len(student.number) > MAX_NUMBER:
        return UserError("exam.long_name", name=MAX_NAME, number=MAX_NUMBER)
    return None


def is_number_header(header: str) -> bool:
    return any(test(header) for test in _NUMBERS)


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
        logins = (i for i in columns_where(sheet, _is_login) if _holds_numbers(sheet, i))
        number = next(logins, None)
    return StudentColumns(sheet, name, family, number)


def _holds_numbers(sheet: Sheet, column: int) -> bool:
    cells = filter(None, (row.cells[column] for row in sheet.rows))
    return most(cells, re.compile(r"[A-Za-z]?\d{5,}").fullmatch)

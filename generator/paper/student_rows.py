"""Tells the students on a class list from its titles, totals, staff and those who have left.

A row is left out only on evidence. One that is merely unlike the others is kept, and pointed out.
"""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import pairwise
from statistics import median, median_low, mode
from typing import NamedTuple

from ..errors import UserError
from ..names import fold
from ..spreadsheets import Row

_SUMMARY = re.compile(
    r"(class|grand|overall)?((sub)?totals?|sum|count|average|mean|median|max(imum)?|min(imum)?)"
    r"(students|enrolled|points|score)?\d*|points(possible)?|(due)?date|(number|no)ofstudents\d*"
    r"|(반|학급|전체)?([합총소누]?계|총원|총?인원수?|총점|평균|만점|배점|재적)(\d+명?)?"
)
_COUNT = re.compile(
    r"\d\s*(명|(students?|pupils?|people|rows?|records?|enrolled|total)\b)", re.IGNORECASE
)
TEST_STUDENT = re.compile("studenttest|teststudent|테스트학생|학생테스트|.*previewuser")
# These two are matched with a whole cell, folded: "TaEnrollment", "전출(3/15)".
_STAFF = re.compile(
    "(course|non|co|head|lead)?(editing)?(teacher|instructor|professor|lecturer|faculty|staff|ta"
    "|teachingassistant|tutor|grader|reader|designer|builder|observer|manager|admin(istrator)?"
    "|aide|host|proctor|parent|guardian)(s|enrollment)?"
    "|(담당|담임|교과)?(교수자?|교사|강사|선생님)|부?담임|조교|튜터|관리자|학부모"
)
_GONE = re.compile(
    r"\d*(withdr[ae]wn?|drop(ped)?|unenroll?ed|transferr?edout|(tobe)?deleted|cancell?ed"
    r"|vacant|refund(ed)?|환불|퇴원|결번|전출|자퇴|퇴학|제적|휴학|유예|(수강)?(취소|철회|포기))생?\d*"
)
_UNSURE = re.compile("wait(ing)?list|audit|inactive|대기|청강|위탁|유학$")
_ENROLLED = re.compile(
    "(student|learner)(enrollment)?|active|enroll?ed|(web)?registered|yes|true|학생|수강생?|재학생?"
)
_TITLE_WORD = re.compile(
    r"\b(roster|(student|name|seating|wait(ing)?) ?list(ed)?|class|end of|section|period|group"
    r"|course|semester|exam|midterm|quiz|attendance|instructor|teacher|students|printed"
    r"|intro(duction)?|\w{2,}(ology|ometry|graphy|[mst]atics|istics|nomics)|physics|chemistry"
    r"|sciences?|studies|learning|engineering|analysis|maths?|algebra|calculus|history)\b"
    r"|명단|명렬|명부|출석부|학년|학기|분반|학과|고사|시험|담임|담당|교수|교사|여백|.?학생|\d ?반"
    r"|\b(학번|번호|이름|성명)\b",
    re.IGNORECASE,
)
_KOREAN_NAME = re.compile(r"[가-힣] ?[가-힣] ?[가-힣]{0,2} ?(\(.*\)|[A-Za-z\d])?")
_COMMON_FAMILY_NAME = (
    "(남궁|선우|황보|제갈|독고|사공|서문"
    "|[김이박최정강조윤장임한오서신권황안송전홍유류고문양손배백허남심노하곽성차주우구민나진지엄채원천"
    "방공현함변염여추도소석선설마길연위표명기반라왕금옥육인맹제모탁국어은편용예경봉])"
)
_NOTE_MARK = re.compile(r"[:：※=@]|^\W|\d{4}")
_MOST_WORDS = 6


class Candidate(NamedTuple):
    row: Row
    name: str
    number: str
    statuses: Mapping[int, str]  # By column: its role, or whether it is enrolled.
    remarks: Sequence[str]  # Free text, which may say the same.

    @property
    def summary(self) -> str:
        """The start of the row, and the name if that is further on."""
        start = self.row.summary
        is_named = all(word in start for word in self.name[:40].split()[:1])
        return start if is_named else f"{start} … {self.name[:40]}"


class SortedRows(NamedTuple):
    students: list[Candidate]
    doubtful: list[tuple[Candidate, UserError]]  # Among the students, with the reason.
    left_out: list[tuple[Candidate, UserError]]


class _Usual(NamedTuple):
    """What most rows of the list are like."""

    has_number: bool
    has_digits: bool  # In the name, as in "Student 01".
    is_korean: bool
    words: float
    cells: float
    digits: float  # The length of the number.
    marks: str  # What the number has besides letters and digits.
    enrolment: set[int]  # The columns that say of someone that they are an enrolled student.
    shared: set[str]  # What every row says of itself, as on a course for teachers.


def is_name(text: str) -> bool:
    """Whether it could be a person's name."""
    text = _without_note(text)
    if _KOREAN_NAME.fullmatch(text):
        # 김학기 is a name, and 2학기 and 학생명단 are not.
        is_three = len(re.findall("[가-힣]", text)) == 3
        return not (_TITLE_WORD.match(text) if is_three else _TITLE_WORD.search(text))
    has_mark = _NOTE_MARK.search(text) or _TITLE_WORD.search(text) or has_digit(text)
    return any(map(str.isalpha, text)) and not has_mark and len(text.split()) <= _MOST_WORDS


def is_full_name(text: str) -> bool:
    """Whether it reads as a family name and a given name together."""
    if re.match("[가-힣]", text):
        return is_name(text) and bool(re.match(_COMMON_FAMILY_NAME + "[가-힣]{2}(?![가-힣])", text))
    return is_name(text) and " " in text


def is_summary_word(text: str) -> bool:
    return bool(_SUMMARY.fullmatch(fold(text)))


def is_role(text: str) -> bool:
    return bool(_STAFF.fullmatch(fold(text)) or _ENROLLED.fullmatch(fold(text)))


def is_about_leaving(text: str) -> bool:
    return bool(_GONE.match(fold(text)))


def has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def most(texts: Iterable[str], test: Callable[[str], object]) -> bool:
    results = [bool(test(text)) for text in texts]
    return 2 * sum(results) > len(results)


def sort_rows(candidates: Sequence[Candidate], has_header: bool, is_serial: bool) -> SortedRows:
    rows = SortedRows([], [], [])
    if not candidates:
        return rows
    usual, heading = _usual(candidates), ""
    for i, one in enumerate(candidates):
        is_top = not has_header and not rows.students and i + 1 < len(candidates)
        follows_on = has_header and (not i or one.row.number == candidates[i - 1].row.number + 1)
        why = _why_not(one, usual, is_serial, follows_on) or _not_enrolled(one, usual)
        if not why and is_top and _is_title(candidates[i : i + 3], usual):
            why = UserError("roster.title")
        if not why and i + 3 >= len(candidates) and _counts(one, len(rows.students), usual):
            why = UserError("roster.summary")
        if why:
            rows.left_out.append((one, why))
            if len(one.row.filled) == 1 and not is_full_name(one.row.summary.split(" - ")[0]):
                heading = one.row.summary  # Those under "Waitlist" are on it.
            continue
        rows.students.append(one)
        if doubt := _doubt(one, usual, heading):
            rows.doubtful.append((one, doubt))
        elif is_top and not one.number and _is_out_of_order([c.name for c in candidates[i:]]):
            rows.doubtful.append((one, UserError("roster.perhaps_title")))
    return rows


def _usual(candidates: Sequence[Candidate]) -> _Usual:
    named = [one for one in candidates if re.search(r"[^\W\d]", one.name) and not _is_summary(one)]
    named = named or list(candidates)
    has_digits = most((one.name for one in named), has_digit)
    named = [one for one in named if has_digits or is_name(one.name)] or named
    statuses = {status for one in named for status in one.statuses.items()}
    return _Usual(
        has_number=2 * sum(has_digit(one.number) for one in named) >= len(named),
        has_digits=has_digits,
        is_korean=most((one.name for one in named), _KOREAN_NAME.fullmatch),
        words=median(len(one.name.split()) for one in named),
        digits=median(len(one.number) for one in named),
        cells=median_low(len(one.row.filled) for one in named),
        marks=mode(_marks(one.number) for one in named),
        enrolment={i for i, text in statuses if _ENROLLED.fullmatch(fold(text))},
        shared=set.intersection(*(set(_said(one)) for one in named)) if named[1:] else set(),
    )


def _why_not(one: Candidate, usual: _Usual, is_serial: bool, follows_on: bool) -> UserError | None:
    """Why the row names no person, if so. It `follows_on` under a header, with no gap above it."""
    if TEST_STUDENT.fullmatch(fold(one.name)):
        return UserError("roster.test_student")
    if _is_summary(one):
        return UserError("roster.summary")
    has_number = has_digit(one.number) and not _is_note(one.number)
    if not one.name or not (usual.has_digits or any(map(str.isalpha, one.name))):
        # A student number with no name is a fault to report; a serial number is a spare line.
        return None if has_number and not is_serial else UserError("roster.no_name")
    if has_number:
        return None
    is_lone, is_person = len(one.row.filled) == 1, is_name(one.name)
    if usual.has_number:
        is_word = is_lone and len(one.name.split()) == 1 < usual.words and one.name.isascii()
        is_label = bool(fold(one.number)) and not is_name(one.number)
        is_page = " / " in next(filter(None, one.row.cells))
        is_other = not is_person or is_label or is_page or (is_word and usual.cells > 1)
        return UserError("roster.no_number") if is_other else None
    is_sparse = len(one.row.filled) < usual.cells
    if follows_on and not is_sparse and _may_be_surname(one.name):
        return None
    is_note = _is_note(one.name) and not usual.has_digits and (is_lone or is_sparse)
    if is_note or (is_lone and is_sparse and not is_person):
        return UserError("roster.not_a_name")
    return None


def _said(one: Candidate) -> list[str]:
    """What the row says about the person, also beside the name: "Ann Lee (TA)"."""
    beside = re.findall(r"(?:[(\[]| - )([^()\[\]]+)", one.name)
    return [*filter(None, (*one.statuses.values(), *one.remarks, *beside))]


def _not_enrolled(one: Candidate, usual: _Usual) -> UserError | None:
    # "Parent" or "담임" among the remarks may say who was told something.
    roles = [text for text in _said(one) if text not in one.remarks] + [one.number]
    for text in (*_said(one), one.number, one.name, one.row.tab):
        is_staff = text in roles and _STAFF.fullmatch(fold(text))
        if (is_staff or _GONE.fullmatch(fold(text))) and text not in usual.shared:
            return UserError("roster.marked", text=text[:40])
    return None


def _is_title(top: Sequence[Candidate], usual: _Usual) -> bool:
    """Whether the first of the top rows of a list with no header is its title."""
    one = top[0]
    if usual.has_number or has_digit(one.number) or len(one.row.filled) > usual.cells:
        return False
    is_set_apart = [b.row.number - a.row.number > 1 for a, b in pairwise(top)] == [True, False]
    is_long = usual.is_korean and re.fullmatch(r"[가-힣]{5,}|[가-힣]{3,} [가-힣].*", one.name)
    return is_set_apart or bool(is_long) or not (usual.has_digits or is_name(one.name))


def _doubt(one: Candidate, usual: _Usual, heading: str) -> UserError | None:
    """Why a row that is kept may be no student, if it may."""
    for column, text in one.statuses.items():
        if text and column in usual.enrolment and not _ENROLLED.fullmatch(fold(text)):
            return UserError("roster.marked", text=text[:40])
    for text in (*_said(one), one.row.tab):
        if text not in usual.shared and _casts_doubt(text):
            return UserError("roster.marked", text=text[:40])
    if _casts_doubt(heading) and not re.search(r"[\d:]|결번|(?i:vacant)", heading):
        return UserError("roster.under", text=heading)
    if usual.has_number and not has_digit(one.number):
        return UserError("roster.number_missing")
    if usual.has_number and _marks(one.number) != usual.marks:
        return UserError("roster.odd_number", number=one.number[:40])
    if one.number or usual.has_digits:
        is_like = usual.has_digits or is_name(re.sub(r"\d$", "", one.name))
    elif usual.is_korean and re.match("[가-힣]", one.name):
        pattern = _COMMON_FAMILY_NAME + "( ?[가-힣]){1,2}(?! ?[가-힣])"
        is_like = is_name(one.name) and bool(re.match(pattern, one.name))
    else:
        is_like = is_name(one.name) and (usual.words < 2 or not re.fullmatch(r"[!-~]+", one.name))
    is_lone = len(one.row.filled) == 1 < usual.cells
    is_several = sum(map(is_full_name, one.name.split())) > 1
    return None if is_like and not (is_lone or is_several) else UserError("roster.unlike")


def _casts_doubt(text: str) -> bool:
    """Such as "전출 예정", "Drop/Delete" or "Student, TA"."""
    words = map(fold, [text, *re.findall(r"[^\W\d]+", text)])
    is_staff = any(_STAFF.fullmatch(fold(role)) for role in re.split("[,/]", text))
    return is_staff or any(is_about_leaving(word) or _UNSURE.match(word) for word in words)


def _is_out_of_order(names: Sequence[str]) -> bool:
    """Whether all but the first are sorted, by their first word or by their last."""
    keys = ([name.casefold().split()[end] for name in names if name] for end in (0, -1))
    return any(len(key) > 4 and key[1:] == sorted(key[1:]) and key[0] > key[1] for key in keys)


def _is_summary(one: Candidate) -> bool:
    """A count or a total. Min and Sum are also names, so a student number outweighs the word."""
    if any(_COUNT.search(cell) for cell in (one.name, one.number)):
        return True
    if is_summary_word(one.number):
        return True
    is_word = is_summary_word(one.name) and fold(one.name) not in ("min", "max")
    return is_word and len(one.number) < 5


def _counts(one: Candidate, above: int, usual: _Usual) -> bool:
    """Whether its number is that of the students above it, and it is unlike them."""
    is_unlike = len(one.name.split()) == 1 < usual.words or len(one.number) + 2 < usual.digits
    return one.number == str(above) and is_unlike


def _is_note(text: str) -> bool:
    """Plainly not a name or a student number, wherever in the list it stands."""
    text = _without_note(text)
    if _KOREAN_NAME.fullmatch(text):
        return not is_name(text)
    has_mark = re.search(r"[:：※]| / |\d of \d", text) or _TITLE_WORD.search(text)
    return bool(has_mark) or len(text.split()) > _MOST_WORDS or not any(map(str.isalnum, text))


def _may_be_surname(text: str) -> bool:
    """Whether a word of titles stands where a family name would: John Class, or "Class, John"."""
    family, comma, given = text.partition(", ")
    if not comma:
        given, _, family = text.rpartition(" ")
    is_plain = family.isalpha() and family.isascii() and len(given.split()) < 3
    starts_as_title = not comma and _TITLE_WORD.match(text)  # Such as "Waiting List".
    return is_plain and family[0].isupper() and is_name(given) and not starts_as_title


def _without_note(text: str) -> str:
    """The name in "Ann Lee (Biology)" or "김민수(2반)"."""
    name, bracket, _ = text.partition("(")
    return name.strip() if bracket and is_full_name(name.strip()) else text


def _marks(number: str) -> str:
    return re.sub(r"\w", "", number)

"""Finds the columns of a responses file: ours, a teacher's own, a form's or a scanner's."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from ..errors import UserError
from ..names import caseless, fold
from ..paper.numbering import question_labels
from ..paper.student import Student
from ..paper.student_columns import StudentColumns, heading, names_a_student, student_columns
from ..question.model import Question
from ..spreadsheets import Row, Sheet

_is_version = heading(
    "(exam|paper|test|key|quiz)?(version|form)(letter|code)?|(시험지?|문제지?)?(유형|형별|버전)"
)
_is_name = heading("(student)?(full)?name2?|이름2?|성명")
_is_all_answers = heading("(student)?(answers?|responses?)(string)?|(학생)?(답안?|응답|마킹)")
_NAME_WORD = re.compile(r"\bname\b|이름|성명")
_NUMBER_WORD = re.compile(r"\b(number|no|id)\b|학번|번호")
_NUMBER_IN_NAME = re.compile(r"([A-Za-z]{0,2}\d+(?:-\d+)*) ?(?:학년|반|번)?(?<! )(?=\W|$)|(\d+)")
# What tells students apart where there is neither a name nor a student number, best first.
_OTHER_IDENTITIES = (
    heading("(sis|custom|external|zipgrade|user|login)(user)?id|username|아이디"),
    heading("email(address)?|이메일(주소)?|전자메일"),
    heading("id|no|number|번호|출석번호"),
)

# A header is some words, a number, perhaps a part, and then more words or the question's title.
_NUMBERED = re.compile(
    r"""(?P<before>\D{0,30}?) (?P<number>\d{1,4})(?!\d) (?:[.,]0+(?!\d))? (?:\ ?번)?
    (?: [-.\ ]{0,2}\((?P<bracketed>[a-z]|\d\d?)\)
      | (?P<joined>[a-z])(?![a-z])
      | [-._\ ](?P<letter>[a-z])(?=$|[.):\]])
      | (?:[-_]|\.(?=\d(?!\d)))(?P<digits>[1-9]\d?)(?!\d) )?
    (?P<after>.*)""",
    re.DOTALL | re.VERBOSE,
)
_IN_GRID = re.compile(r".*\[([^][]+)]", re.DOTALL)  # A form's grid gives "Answers [1]".
_WORTH = re.compile(r"[(\[][\d.]+ ?(점|points?|pts?|marks?)[)\]]")
_NEUTRAL = re.compile("question|item|problem|number|no|q|문항|문제|문|제")
_OF_STUDENT = re.compile("students?|stu|responses?|resp|answers?|ans|choice|학생|응답|답안|답|선택")
_OF_MARKING = re.compile("key|correct|right|score|point|pts|mark|weight|feedback|정답|점수|배점")
# What a quiz adds for each of its questions, the name among them.
_EXTRA = re.compile(
    r"(.*?) ?\[(?:score|feedback|점수|의견|피드백)]"
    r"|(?:points|feedback|점수|피드백|사용자 의견) - (.*)",
    re.DOTALL,
)
_CANVAS_TITLE, _CANVAS_POINTS = re.compile(r"\d+: .*", re.DOTALL), re.compile(r"\d+([.,]\d+)?")


class Columns(NamedTuple):
    who: StudentColumns
    version: int | None
    questions: list[int]  # One for each question or, if `is_packed`, the one that holds them all.
    is_packed: bool = False

    def student(self, row: Row) -> Student:
        """A form may ask for the number and the name in one box: "20301 김민수"."""
        student, column = self.who.student(row, name_optional=True), self.who.name
        if student.number or column is None or not _asks_both(self.who.sheet.header.cells[column]):
            return student
        numbers = [one[1] or one[2] for one in _NUMBER_IN_NAME.finditer(student.name)]
        if not numbers:
            return student
        name = _NUMBER_IN_NAME.sub("", student.name).strip(" ,.:/_-()[]")
        if len(set(numbers)) == 1 and len(numbers[0]) > 2:  # A student number, perhaps twice.
            del numbers[1:]
        return Student(name, "-".join(numbers))  # As in 2-3-15: a year, a class and a place.


class _Numbered(NamedTuple):
    label: str  # "3" or "3a"
    # Headers that are worded alike have one family. It is (2, "") for "Answer 3", (1, "") for "Q3"
    # or "3", and (0, "week") for "Week 3": the higher, the likelier a column of answers.
    family: tuple[int, str]


def is_known(name: str) -> bool:
    """Whether a cell may be a header of a responses file."""
    plain = caseless(name)
    if _CANVAS_TITLE.fullmatch(plain):
        return True
    if numbered := _numbered(plain):
        return numbered.family[0] > 0 or bool(re.fullmatch(r"[^\W\d]{2,} ?\d+", plain))
    tests = (_says_who, _is_version, _is_all_answers)
    return bool(_EXTRA.fullmatch(plain)) or any(test(name) for test in tests)


def holds_answers(header: Sequence[str], count: int) -> bool:
    """Whether a tab has students' answers, unlike a class list, a key or a page of notes."""
    plain = [caseless(name) for name in header if name]
    families = Counter(one.family for one in map(_numbered, plain) if one)
    # "Room 4" is not a question. An unknown word counts only if it heads a column for each one.
    questions = sum(size for family, size in families.items() if family[0] or size >= count)
    questions += sum(bool(_CANVAS_TITLE.fullmatch(n) or _EXTRA.fullmatch(n)) for n in plain)
    if any(map(_says_who, header)):
        return bool(questions) or any(map(_is_all_answers, plain))
    # The students may be under a header that is not known, which is then reported.
    return 2 < questions < len(plain) - sum(map(_is_version, plain))


def find_columns(sheet: Sheet, questions: Sequence[Question], lang: str) -> Columns:
    plain = [caseless(name) for name in sheet.header.cells]
    is_filled = [any(row.cells[i] for row in sheet.rows) for i in range(len(plain))]
    problems: list[UserError] = []
    found = _canvas_questions(plain, len(questions))
    if not found:
        found, problems = _numbered_questions(sheet, plain, is_filled, questions, lang)
    is_packed = False
    if not found:
        packed = [i for i, name in enumerate(plain) if is_filled[i] and _is_all_answers(name)]
        is_packed = len(packed) == 1
        if found := packed if is_packed else _quiz_questions(plain, len(questions)):
            problems = []
    # An anonymous form has an empty Name of its own, perhaps beside the teacher's question for it.
    names = [
        name if is_filled[i] and i not in found and not _EXTRA.fullmatch(plain[i]) else ""
        for i, name in enumerate(sheet.header.cells)
    ]
    if plain[0] == "id" and len(whole := [i for i, n in enumerate(names) if _is_name(n)]) == 2:
        names[whole[1]] = ""  # Microsoft Forms has the name of whoever signed in, before that.
    rest = sheet._replace(header=sheet.header._replace(cells=names))
    return Columns(who_columns(rest, problems), rest.column(_is_version), found, is_packed)


def who_columns(sheet: Sheet, problems: Sequence[UserError] = ()) -> StudentColumns:
    """If there is none, that is reported together with the header's other `problems`."""
    if not (who := _who(sheet)):
        problems = [UserError("grade.no_column", name=UserError("grade.name")), *problems]
    sheet.refuse([sheet.at(sheet.header, problem) for problem in problems])
    assert who
    return who


def question_columns(sheet: Sheet) -> dict[str, int]:
    """By label: the columns that are plainly headed as questions."""
    numbered = enumerate(_numbered(caseless(name)) for name in sheet.header.cells)
    return {one.label: column for column, one in numbered if one and one.family[0]}


def student_cells(header: Row, row: Row) -> list[str]:
    """The row's filled cells in the columns that say who a student is."""
    pairs = zip(header.cells, row.cells, strict=False)
    return [cell for name, cell in pairs if cell and _says_who(name)]


def _says_who(name: str) -> bool:
    return any(test(name) for test in (names_a_student, _asks_both, *_OTHER_IDENTITIES))


@lru_cache(maxsize=64)
def _asks_both(name: str) -> bool:
    """As "학번과 이름" and "Name (with student ID)" do."""
    plain = caseless(name)
    return bool(len(plain) < 80 and _NAME_WORD.search(plain) and _NUMBER_WORD.search(plain))


def _who(sheet: Sheet) -> StudentColumns | None:
    who = student_columns(sheet).with_class_numbers()
    if who.name is None and who.family_name is None:
        both = sheet.column(lambda name: _asks_both(name) and not _EXTRA.fullmatch(caseless(name)))
        if both is not None:
            return who._replace(name=both, number=None if who.number == both else who.number)
    if any(column is not None for column in (who.name, who.family_name, who.number)):
        return who
    for is_identity in _OTHER_IDENTITIES:
        for i, name in enumerate(sheet.header.cells):
            values = [row.cells[i] for row in sheet.rows if row.cells[i]]
            if name and is_identity(name) and (len(set(values)) > 1 or len(values) == 1):
                return who._replace(number=i)
    return None


def _numbered_questions(
    sheet: Sheet, plain: list[str], is_filled: list[bool], questions: Sequence[Question], lang: str
) -> tuple[list[int], list[UserError]]:
    """The columns, unless some are missing; and what is wrong with them."""
    families: dict[tuple[int, str], list[tuple[str, int]]] = defaultdict(list)
    has_parts = any(question.part for question in questions)
    for column, name in enumerate(plain):
        if (one := _numbered(name)) and (has_parts or one.label.isdigit()):
            families[one.family].append((one.label, column))
    # An export may have several columns for each question: Stu1, PriKey1, Points1, Mark1.
    merits = {
        family: (min(len(dict(columns)), len(questions)), family[0])
        for family, columns in families.items()
    }
    best = [family for family in merits if merits[family] == max(merits.values())]
    header, problems = sheet.header.cells, []
    columns = [pair for family in best for pair in families[family]]
    labels = _numbering(dict(columns), is_filled, questions, lang)
    wanted, found = set(labels), dict[str, int]()
    for label, column in columns:
        if label not in wanted:
            if is_filled[column]:
                name = header[column][:30]
                problems.append(UserError("grade.extra_question", name=name, count=len(labels)))
        elif found.setdefault(label, column) != column:
            first, second = header[found[label]][:30], header[column][:30]
            problems.append(UserError("spreadsheets.two_columns", first=first, second=second))
    if absent := [label for label in labels if label not in found]:
        numbers = ", ".join(absent[:20]) + ", …" * (len(absent) > 20)
        missing = UserError("grade.missing_questions", count=len(labels), numbers=numbers)
        return [], [missing, *problems[:3] * bool(found)]
    return [found[label] for label in labels], problems


def _numbering(
    columns: dict[str, int], is_filled: list[bool], questions: Sequence[Question], lang: str
) -> list[str]:
    """The labels as printed, or another numbering of the parts if the file surely uses it."""
    lettered, positions = question_labels(questions, "en"), question_labels(questions, "ko")
    if not all(map(str.isdigit, columns)):
        return lettered if columns.keys() >= set(lettered) else question_labels(questions, lang)
    # A scanner's form has more columns than the paper, however its parts were numbered.
    last = columns.get(positions[-1])
    if last is not None and (is_filled[last] or len(columns) == len(positions)):
        return positions
    return question_labels(questions, lang)


def _numbered(name: str) -> _Numbered | None:
    if _EXTRA.fullmatch(name):
        return None
    if cell := _IN_GRID.fullmatch(name):
        in_grid = _numbered(cell[1])
        if in_grid and in_grid.family[0] and not name[0].isdigit():
            return in_grid
    if not (found := _NUMBERED.fullmatch(name)) or not 0 < int(found["number"]) <= 1000:
        return None
    part = found["bracketed"] or found["joined"] or found["letter"] or found["digits"] or ""
    label = str(int(found["number"])) + (chr(ord("a") + int(part) - 1) if part.isdigit() else part)
    after = _WORTH.sub("", found["after"]).rstrip()
    is_title = (
        after.lstrip().startswith((".", ")", ":", "- "))
        or "번" in name[: found.start("after")]
        or after.endswith("?")
        or after.count(" ") > 3
    )
    if is_title and not _OF_MARKING.fullmatch(fold(after)):
        after = ""
    words = fold(found["before"] + after)
    if _OF_MARKING.search(words):
        return None
    own = _NEUTRAL.sub("", unknown := _OF_STUDENT.sub("", words))
    return _Numbered(label, (0, own) if own else (1 if unknown == words else 2, ""))


def _canvas_questions(plain: list[str], count: int) -> list[int]:
    """Canvas heads a question "48213: its text", and the next column with its points."""
    found = [
        i
        for i in range(len(plain) - 1)
        if _CANVAS_TITLE.fullmatch(plain[i]) and _CANVAS_POINTS.fullmatch(plain[i + 1])
    ]
    return found if len(found) == count else []


def _quiz_questions(plain: list[str], count: int) -> list[int]:
    """A form's quiz whose questions have no numbers: each is a column that has a score."""
    scored = {one[1] or one[2] for one in map(_EXTRA.fullmatch, plain) if one}
    found = [
        i
        for i, name in enumerate(plain)
        if name in scored and not (names_a_student(name) or _asks_both(name) or _is_version(name))
    ]
    return found if len(found) == count else []

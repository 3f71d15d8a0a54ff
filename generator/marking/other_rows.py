"""Tells students' rows from a key, an average and the like, by what each row is evidence of.

A name alone never decides: a student may be called Key. A row that is on the roster, or has a
student number, is always a student's.

A key is all right and has no person's name, or stands above the students without what they have,
such as a time. One under a person's name is marked, and may get a note.
"""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from itertools import combinations, groupby, takewhile
from statistics import fmean
from typing import NamedTuple

from ..errors import UserError
from ..names import fold
from ..option_marks import read_marks
from ..paper.model import Paper
from ..paper.numbering import question_labels
from ..paper.student import Student
from ..paper.student_rows import is_name, is_summary_word
from ..question.given import Given
from ..question.judge import judge
from ..question.model import WrittenAnswer
from ..spreadsheets import Row
from .register import Register

_KEY_WORDS = (
    "answers?|keys?|correct|solutions?|master|version|teacher|instructor|정답|답안|해답|답지"
)
# What a row of marks may be called, beyond the totals and averages that any class list may have.
_MARKS_WORDS = (
    "avg|mode|std?dev|possible|scores?|weights?|percent(?:age)?|difficulty|common|점수|최고점|최저점"
    "|최빈값|중앙값|표준편차|정답[률율자]"
)
# These count only beside one of the words above, since alone Max, Mark and 지수 are names.
_LESSER_WORDS = (
    "right|model|official|form|sheet|class|overall|group|max|min|marks?|point|students|most|the|of"
    "|for|per|question|모범|교사|표|지|용|유형|형|반|학급|전체|문항|별|수|명"
)
_LESSER = re.compile(f"(?:{_LESSER_WORDS})*")
_LABEL = re.compile(f"(?:{_MARKS_WORDS}|{_KEY_WORDS}|{_LESSER_WORDS})+")
_WORD = re.compile("[a-z]+|[^\\W\\d_a-z]+")
_VERSION_LETTERS = set("abcdef")
_STATISTIC = re.compile(r"[-+]?[\d.,]*\d ?%?|\d+ ?/ ?\d+|#.+[!?]")  # The last is as in #DIV/0!
_NEARLY_ALL = 0.85
_TEACHER = re.compile(
    r"(?i:^(mrs?|ms|miss|dr|prof(essor)?)\b|\b(teacher|instructor)\b)|\bTA\b"
    "|선생|교사|교수|강사|조교|담임|쌤"
)
_FOOT, _COMPARED = 5, 40  # rows


class Line(NamedTuple):
    row: Row
    student: Student
    place: int | None  # Of its version, if that is known.
    has_version: bool  # Whether the row itself names a version.
    cells: Sequence[str]
    readings: Sequence[Sequence[Given]]  # Its answers; twice, if some digits can be read two ways.
    unreadable: int  # cells
    others: frozenset[int]  # The filled columns that hold neither an answer nor the version.


class _Finding(NamedTuple):
    wording: str
    is_kept: bool = False  # Whether the row is marked all the same.


_KEY, _NOTE = _Finding("grade.row_key"), _Finding("grade.row_note")
_STATISTICS, _LABELLED = _Finding("grade.row_statistics"), _Finding("grade.row_label")
_NOT_THE_KEY, _PERHAPS_KEY = _Finding("grade.row_kept", True), _Finding("grade.row_perfect", True)


class SortedOut(NamedTuple):
    left_out: set[int]
    notes: list[UserError]
    problems: dict[int, UserError]  # For the rows that could be either.


def sort_out(paper: Paper, register: Register, lines: Sequence[Line]) -> SortedOut:
    outcome, start = SortedOut(set(), [], {}), 0
    for _, rows in groupby(lines, lambda line: line.row.tab):
        table = _Table(paper, register, list(rows))
        for index, line in enumerate(table.lines):
            try:
                if finding := table.what_else(index):
                    name = (line.student.name or line.student.number)[:40] or "–"
                    outcome.notes.append(
                        UserError(finding.wording, place=line.row.place, name=name)
                    )
                    if not finding.is_kept:
                        outcome.left_out.add(start + index)
            except UserError as error:
                outcome.problems[start + index] = error
        start += len(table.lines)
    return outcome


class _Table:
    def __init__(self, paper: Paper, register: Register, lines: list[Line]) -> None:
        self._paper, self._register, self.lines = paper, register, lines
        self._entries = [register.entries(line.student) for line in lines]
        filled = Counter(column for line in lines for column in line.others)
        usual = {column for column, count in filled.items() if count > max(len(lines) / 2, 1)}
        self._has_plain_names = 2 * sum(is_name(one.student.name) for one in lines) > len(lines)
        is_rostered = 2 * sum(map(bool, self._entries)) >= len(lines)
        # An ordinary row has all that most rows have, such as a number or a time.
        ordinary = [
            index
            for index, line in enumerate(lines)
            if (self._entries[index] if is_rostered else usual <= line.others)
            and not _is_dummy(line.student.number)
        ]
        self._students = range(ordinary[0], ordinary[-1] + 1) if ordinary else range(len(lines))

    def what_else(self, index: int) -> _Finding | None:
        """What a row is, unless it is plainly a student's.

        Raises a `UserError` if it could as well be either.
        """
        line = self.lines[index]
        name, number = line.student
        has_number = fold(number) and not _is_dummy(number) and not is_label(number)
        if self._entries[index]:
            return None
        if has_number:
            return _PERHAPS_KEY if _TEACHER.search(name) and self._is_perfect(line) else None
        has_label, is_outside = is_label(name), index not in self._students
        if not any(line.cells):
            is_unlike = has_label or (self._has_plain_names and not is_name(name))
            is_note = not fold(name) or (is_unlike and not line.has_version)
            return _NOTE if is_note else None
        if self._is_statistics(index, has_label):
            return _STATISTICS
        if line.place is None:
            return _LABELLED if has_label else None
        if not (has_label or is_outside or not (name or number)):
            return _PERHAPS_KEY if self._may_be_key(index) else None
        differing = self._differing(line, line.place)
        if not differing:
            return self._perfect(index, has_label or not name)
        if has_label and len(differing) <= (1 - _NEARLY_ALL) * len(line.cells):
            raise UserError("grade.key_differs", name=name, numbers=", ".join(differing))
        return _NOT_THE_KEY if has_label else None

    def _may_be_key(self, index: int) -> bool:
        """A perfect row with a teacher's title, or at one end of a class that has no other."""
        if _TEACHER.search(self.lines[index].student.name):
            return self._is_perfect(self.lines[index])
        return index in self._perfect_ends

    @cached_property
    def _perfect_ends(self) -> set[int]:
        """A teacher fills in a form first, or types the key above or below the class."""
        rows = [i for i, line in enumerate(self.lines) if any(line.cells) and not line.unreadable]
        ends: set[int] = set()
        for run in (rows, rows[::-1]):
            ends.update(takewhile(lambda i: self._is_perfect(self.lines[i]), run[:_FOOT]))
        is_telling = len(rows) - len(ends) > max(len(ends), 1) and len(self.lines[0].cells) >= _FOOT
        if not (ends and is_telling):
            return set()
        # Where others are perfect too, it takes the first row of all to stand out.
        others = (i for i in rows[:_COMPARED] if i not in ends)
        perfect = sum(self._is_perfect(self.lines[i]) for i in others)
        return ends & {rows[0]} if perfect else ends

    def _is_perfect(self, line: Line) -> bool:
        return line.place is not None and not self._differing(line, line.place)

    def _perfect(self, index: int, has_label: bool) -> _Finding | None:
        """Every answer is right, and the row is not like the students' rows."""
        line = self.lines[index]
        if has_label:
            return _KEY
        if self._register.roster:  # It may be a misspelt name, unless nobody is left to have it.
            entered = {entry for entries in self._entries for entry in entries}
            is_spare = entered.issuperset(self._register.holders(line.place or 0))
            return _KEY if is_spare and index < self._students.start else None
        if index < self._students.start or _is_dummy(line.student.number):
            return _KEY
        raise UserError("grade.key_or_student", name=line.student.name)

    def _differing(self, line: Line, place: int) -> list[str]:
        """The labels of the questions on which the row does not have the key."""
        questions = self._paper.versions[place].questions
        return [
            label
            for i, label in enumerate(question_labels(questions, self._paper.lang))
            if type(questions[i].response) is not WrittenAnswer
            and all(judge(questions[i], one[i]).outcome != "right" for one in line.readings)
        ]

    def _is_statistics(self, index: int, has_label: bool) -> bool:
        line = self.lines[index]
        filled = {i: cell for i, cell in enumerate(line.cells) if cell}
        are_numbers = all(map(_STATISTIC.fullmatch, filled.values()))
        is_constant = len(set(filled.values())) == 1 < len(filled)  # As the points of each are.
        if has_label and are_numbers and (line.unreadable or is_constant):
            return True
        if not are_numbers or (line.has_version and not has_label):
            return False
        if 2 * line.unreadable > len(filled):
            # Numbers that are no answers, under columns in which the others name options.
            others = [one for one in self.lines[: 2 * _FOOT] if one is not line]
            cells = [one.cells[i] for one in others for i in filled if one.cells[i]]
            if 2 * sum(bool(read_marks(cell)) for cell in cells) > len(cells):
                return True
        is_at_foot = len(self.lines) - index <= _FOOT
        return is_at_foot and (self._is_worked_out(index, filled) or self._is_count(index))

    def _is_count(self, index: int) -> bool:
        """Whether it counts right answers, in a class so small that counts pass for options."""
        line, above = self.lines[index], self.lines[:index]
        if not 2 < len(above) <= 2 * _FOOT or len(line.cells) < _FOOT:
            return False
        missed = Counter(label for one in above for label in self._differing(one, one.place or 0))
        labels = question_labels(self._paper.versions[0].questions, self._paper.lang)
        return list(line.cells) == [str(len(above) - missed[label]) for label in labels]

    def _is_worked_out(self, index: int, filled: dict[int, str]) -> bool:
        """Whether its cells are the means or the sums of the rows above, and not just copies."""
        above = [one for one in self.lines[:index] if not is_label(one.student.name)]
        matches = copies = 0
        for i, cell in filled.items():
            with suppress(ValueError, OverflowError):
                value, column = (
                    _float(cell),
                    [_float(one.cells[i]) for one in above if one.cells[i]],
                )
                half = 0.51 / 10 ** min(len(cell.replace(",", ".").partition(".")[2]), 9)
                matches += min(abs(value - fmean(column)), abs(value - sum(column))) <= half
                copies += value in column
        enough = max(_NEARLY_ALL * len(filled), 2)
        return len(above) > 2 and matches >= enough and matches - copies >= 2


def is_label(name: str) -> bool:
    """Whether all its words describe a row, as in "Answer key (B)" and "1반 평균"."""
    words = _WORD.findall(name.casefold()) if len(name) <= 40 else []
    rest = [word for word in words if word not in _VERSION_LETTERS and not _LESSER.fullmatch(word)]
    return bool(rest) and all(map(_describes_a_row, rest))


@lru_cache(maxsize=1024)
def _describes_a_row(word: str) -> bool:
    """Korean joins its words, as in 문항별평균 and 평균점수."""
    if _LABEL.fullmatch(word):
        return True
    ends = range(len(word) + 1) if not word.isascii() else (0, len(word))
    return any(
        is_summary_word(word[start:end])
        and all(not side or _LABEL.fullmatch(side) for side in (word[:start], word[end:]))
        for start, end in combinations(ends, 2)
    )


def _is_dummy(number: str) -> bool:
    """A key sheet goes through a scanner with a number such as 0 or 999999."""
    return bool(re.fullmatch("0+|9{4,}", number))


def _float(cell: str) -> float:
    return float(cell.rstrip("%").replace(",", "."))

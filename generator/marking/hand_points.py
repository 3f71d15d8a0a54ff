"""Finds the student to whom points were given by hand.

One record may serve two classes, which may share a name, or all of their numbers. So saved points
keep a trace of a few rows of the class, and apply only where most of those rows are found again.
The first row is the student's own. It must be unchanged, unless they are found by their name.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import islice
from zlib import crc32

from msgspec.structs import replace

from ..errors import UserError
from ..formula.numbers import meant
from ..option_marks import marks
from ..paper.student import Student
from ..paper.student_index import StudentIndex
from ..question.given import Given
from .corrections import UNJUDGED, Correction, Corrections, Questions, described
from .model import Submission, called

_ROWS = 5
_BLANK = "-"


class HandPoints:
    """Students are known by their index among the submissions."""

    def __init__(
        self,
        questions: Questions,
        corrections: Corrections,
        students: Mapping[int, Student],
        submissions: Sequence[Submission],
    ) -> None:
        self._questions, self._students, self._submissions = questions, students, submissions
        self._lookup = _Lookup(students)
        self._given: dict[tuple[int, str], Correction] = {}
        self.unused: list[Correction] = []  # Saved ones that do nothing in this marking.
        self.notes: list[UserError] = []
        self._unsure: dict[Correction, int] = {}  # Saved ones, and who now has their number.
        for one in corrections:
            if one.action == "points":
                (self._add_saved if one.rows else self._add_new)(one)
        for one, index in self._unsure.items():
            if one in self.unused and (index, one.question) not in self._given:
                correction = described(questions, one)
                self.notes.append(UserError("correct.number_changed", correction=correction))
        for index, student in students.items():
            for label, points in submissions[index].points.items():
                one = Correction("points", label, (), *student, points)
                if not submissions[index].is_blank:
                    self._give(index, one)
        unjudged = {one.question for one in corrections if one.action in UNJUDGED}
        for key in [key for key in self._given if key[1] in unjudged]:
            self._set_aside(self._given.pop(key), "correct.overruled")
        self.credits: dict[int, dict[int, Fraction]] = {}  # By student and planned question.
        for (index, label), one in self._given.items():
            credit = meant(one.points or 0) / meant(questions[label].points)
            self.credits.setdefault(index, {})[questions.place(label)] = credit

    @property
    def applied(self) -> list[Correction]:
        return list(self._given.values())

    def _add_saved(self, one: Correction) -> None:
        found = [
            i
            for i in self._lookup.sharing(*one.student)
            if _is_same(self._students[i], one.student)
        ]
        is_this_class = self._has_rows(one.rows)
        if is_this_class and len(found) == 1 and not self._submissions[found[0]].is_blank:
            if self._is_surely(found[0], one):
                self._given[found[0], one.question] = one
            else:
                self._unsure[one] = found[0]
                self.unused.append(one)
        elif is_this_class:
            self._set_aside(one, "correct.student_gone")
        else:
            self._set_aside(one, "correct.other_class" if found else "")

    def _is_surely(self, index: int, saved: Correction) -> bool:
        """A number is not enough: it may have been mistyped, or be a seat in any class."""
        name = saved.student.name_key
        if name and name == self._students[index].name_key:
            return True
        is_taken = any(
            name == self._students[i].name_key for i in self._lookup.sharing(saved.name, "")
        )
        return not is_taken and not self._changed(index, saved.rows[0].partition(" ")[2])

    def _set_aside(self, one: Correction, why: str) -> None:
        self.unused.append(one)
        if why:
            self.notes.append(UserError(why, correction=described(self._questions, one)))

    def _add_new(self, one: Correction) -> None:
        found = self._lookup.meant(one.student)
        typed = called(one.student)
        if len(found) > 1:
            names = ", ".join(called(self._students[index]) for index in found)
            raise UserError("correct.which_student", name=typed, names=names)
        if one.points is None:
            self._take_back(one, found)
            return
        if not found:
            raise UserError("correct.no_student", name=typed)
        if self._submissions[found[0]].is_blank:
            raise UserError("correct.absent", name=typed)
        self._give(found[0], one)

    def _give(self, index: int, one: Correction) -> None:
        student = self._students[index]
        others = (i for i, row in enumerate(self._submissions) if i != index and not row.is_blank)
        rows = tuple(map(self._trace, [index, *islice(others, _ROWS - 1)]))
        one = replace(one, name=student.name, number=student.number, rows=rows)
        self._given[index, one.question] = one

    def _take_back(self, asked: Correction, found: list[int]) -> None:
        if found and (found[0], asked.question) in self._given:
            del self._given[found[0], asked.question]
            return
        unused = _Lookup({i: one.student for i, one in enumerate(self.unused)})
        for i in unused.meant(asked.student):
            if self.unused[i].question == asked.question and self._has_rows(self.unused[i].rows):
                del self.unused[i]
                return
        raise UserError("correct.nothing_to_undo", text=f"{asked.name}:{asked.question}")

    def _trace(self, index: int) -> str:
        """A checksum of who it is, and a character for each answer."""
        answers = "".join(map(_character, self._submissions[index].answers))
        return f"{_checksum(self._students[index])} {answers}"

    def _has_rows(self, rows: Sequence[str]) -> bool:
        """Whether most of them are in this class. Blanks may be filled, and a tenth changed."""
        found = sum(
            self._changed(index, old) <= (len(old) + 6) // 10
            for checksum, old in dict(row.partition(" ")[::2] for row in rows).items()
            for index in self._by_checksum.get(checksum, ())
        )
        return 2 * found > min(len(rows), len(self._students))

    @cached_property
    def _by_checksum(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for index, student in self._students.items():
            found[_checksum(student)].append(index)
        return found

    def _changed(self, index: int, old: str) -> int:
        """How many of the answers in an `old` trace are now different."""
        pairs = zip(old, map(_character, self._submissions[index].answers), strict=False)
        return sum(was not in (now, _BLANK) for was, now in pairs)


def _checksum(student: Student) -> str:
    """Of the name alone, if there is one, since numbers may be added to a file later."""
    return f"{crc32((student.name_key or student.number_key).encode(errors='replace')):08x}"


def _character(given: Given) -> str:
    if len(given.options) == 1:
        return marks("en")[given.options[0] % len(marks("en"))]
    if given == Given():
        return _BLANK
    return chr(ord("a") + crc32(repr(given.options or given.text).encode()) % 26)


def _is_same(one: Student, other: Student) -> bool:
    if one.number and other.number:
        return one.number_key == other.number_key
    return bool(one.name) and one.name_key == other.name_key


class _Lookup:
    """Gives the keys of the students that it finds."""

    def __init__(self, students: Mapping[int, Student]) -> None:
        self._index, self._keys = StudentIndex(students.values()), list(students)

    def sharing(self, name: str, number: str) -> list[int]:
        """Those who have that name, or that number."""
        found = {*self._index.named(name), *self._index.numbered(number)}
        return [self._keys[i] for i in sorted(found)]

    def meant(self, typed: Student) -> list[int]:
        """A teacher types a name, a number, or both as the report has them: Ann Lee (17)."""
        return (
            self.sharing("", typed.number) if typed.number else self.sharing(typed.name, typed.name)
        )

"""Says who on the roster each submission is from, and which version they sat."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from ..errors import UserError
from ..names import fold
from ..paper.assignments import Assignment, is_erased
from ..paper.student import Student
from ..paper.student_index import StudentIndex
from ..paper.versions import version_label
from .model import called

_LABEL = re.compile(r"(?:version|form|key|type|set|유형)?(.+?)(?:유?형)?")
_LISTED = 8


class NotTheirPaperError(UserError):
    """The version was printed for someone else."""


class Register:
    """The versions of a paper and, if it was made from a roster, who was given each.

    An `entry` is a position in `paper.versions`: one student's paper. A `place` is the first entry
    with some label, and stands for all that share it. `latecomers` joined the class after the
    paper was made, and may sit a spare copy of any version.
    """

    def __init__(
        self, assignments: Iterable[Assignment], latecomers: Sequence[Student] = ()
    ) -> None:
        self._latecomers = StudentIndex(latecomers)
        self.labels: dict[int, str] = {}  # By place.
        self.roster: dict[int, Student] = {}  # By entry.
        self._places: dict[str, int] = {}
        self._place_of: list[int] = []
        self._holders: dict[int, list[int]] = defaultdict(list)
        for entry, one in enumerate(assignments):
            place = self._places.setdefault(fold(one.label), entry)
            is_shared = place != entry
            if self.labels.setdefault(place, one.label) != one.label or (
                is_shared and not one.student
            ):
                raise UserError("files.damaged_record", detail="label")
            self._place_of.append(place)
            if one.student:
                self.roster[entry] = Student(one.name, one.student_number or "")
                self._holders[place].append(entry)
        self._index, self._entries = StudentIndex(self.roster.values()), list(self.roster)

    def place(self, student: Student, label: str) -> int:
        """Where only one version can be meant, its label may be left out."""
        if label:
            if (place := self.labelled(label)) is None:
                raise UserError("grade.unknown_version", label=label[:20], known=self._known())
            return place
        places = {0} if len(self.labels) == 1 else self.places_of(student)
        if len(places) != 1:
            raise UserError("grade.no_version", known=self._known())
        return places.pop()

    def labelled(self, label: str) -> int | None:
        """Reads A, a, A형 and Form A; and 1, as scanners number the versions."""
        if (whole := fold(label)) in self._places:
            return self._places[whole]
        if not (found := _LABEL.fullmatch(whole)):
            return None
        is_counted = re.fullmatch("[1-9]", found[1])
        return self._places.get(fold(version_label(int(found[1]) - 1)) if is_counted else found[1])

    def places_of(self, student: Student) -> set[int]:
        return {self._place_of[entry] for entry in self.entries(student)}

    def holders(self, place: int) -> list[int]:
        """The entries of the students who were given that version."""
        return self._holders.get(place, [])

    def entries(self, student: Student) -> list[int]:
        """Who on the roster this may be. Nobody, if the name and the number disagree."""
        return [self._entries[i] for i in self._index.find(student)]

    def is_latecomer(self, student: Student) -> bool:
        return bool(self._latecomers.find(student)) and not self.entries(student)

    def expected(self) -> dict[int, Student]:
        """The roster, without those who have been erased from it."""
        return {entry: one for entry, one in self.roster.items() if not is_erased(entry, one.name)}

    def own_entries(self, student: Student, place: int) -> list[int]:
        return [entry for entry in self.entries(student) if self._place_of[entry] == place]

    def _known(self) -> str:
        labels = list(self.labels.values())
        return ", ".join(labels) if len(labels) <= _LISTED else f"{labels[0]} … {labels[-1]}"


class Attendance:
    """Takes the students of one marking in turn. Refuses a second submission, and a wrong paper."""

    def __init__(self, register: Register, students: list[Student], swapped: bool) -> None:
        self._register, self._swapped = register, swapped
        known = sum(bool(register.entries(one)) for one in students) if swapped else len(students)
        # Another class may sit spare papers. A namesake in it is not the student on the roster.
        self._is_other_class = 2 * known <= len(students) and len(students) > known
        self._has_classmates = known > 1
        self._first: dict[tuple[str, object], UserError | str] = {}  # Where each was first seen.
        self._namesakes: dict[str, tuple[UserError | str, bool]] = {}

    def enter(self, student: Student, place: int | None, origin: UserError | str) -> Student:
        """The student as the roster has them. `place` is None for one who sat no version."""
        entry, student = self._on_roster(student, place)
        keys: list[tuple[str, object]] = [] if entry is None else [("entry", entry)]
        keys += [("number", student.number_key)] if student.number else []
        earlier = [self._first.setdefault(key, origin) for key in keys]
        # Namesakes are two people only if each has a number or a paper of their own.
        first, has_own = self._namesakes.setdefault(student.name_key, (origin, bool(keys)))
        if not (keys and has_own):
            earlier.append(first)
        for other in earlier:
            if other is not origin:
                raise UserError("grade.repeated", student=called(student), first=other)
        return student

    def missing(self) -> list[Student]:
        roster = {} if self._is_other_class else self._register.expected()
        return [one for entry, one in roster.items() if ("entry", entry) not in self._first]

    def _on_roster(self, student: Student, place: int | None) -> tuple[int | None, Student]:
        register = self._register
        if not register.roster or self._is_other_class or register.is_latecomer(student):
            return None, student
        entries = register.entries(student)
        own = entries if place is None else register.own_entries(student, place)
        if place is not None and not own and not self._swapped:
            raise self._refusal(student, place)
        if not own and len(entries) != 1:
            return None, student
        if len({register.roster[entry].name_key for entry in own}) > 1:
            names = "; ".join(str(register.roster[entry]) for entry in own)
            raise UserError("grade.which_student", student=called(student), names=names)
        free = (entry for entry in own if ("entry", entry) not in self._first)
        entry = next(free, (own or entries)[0])
        listed = register.roster[entry]
        # Without a number of their own, a student gets the roster's only if it is surely theirs.
        is_sure = len(own) == 1 if own else self._has_classmates
        if self._swapped and len(entries) > 1:
            is_sure = False
        number = listed.number if is_sure or student.number else ""
        return entry, Student(listed.name, number or student.number)

    def _refusal(self, student: Student, place: int) -> UserError:
        register, name = self._register, called(student)
        label, holders = register.labels[place], register.holders(place)
        theirs = ", ".join(register.labels[one] for one in sorted(register.places_of(student)))
        if len(holders) != 1:
            key = "grade.given_another" if theirs else "grade.unknown_student"
            return NotTheirPaperError(key, label=label, student=name, theirs=theirs)
        key = "grade.not_theirs" if theirs else "grade.not_on_roster"
        return NotTheirPaperError(key, label=label, owner=register.roster[holders[0]], student=name)

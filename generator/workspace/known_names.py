"""Who is who on a class's papers, which keep each name as it was when they were made."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import NamedTuple

from ..paper.student import Student
from ..paper.student_index import StudentIndex, spellings
from .classes import students_of
from .database import Workspace
from .papers import StoredPaper

_LONG_NUMBER = 6


class Known(NamedTuple):
    """A name that a student has had in a class. They may have moved or been deleted since."""

    id: int
    name: str
    number: str
    joined: float

    @property
    def student(self) -> Student:
        return Student(self.name, self.number)


def known_in(workspace: Workspace, class_id: int | None) -> list[Known]:
    query = """
        SELECT id, name, number, joined FROM students WHERE class = ?1
        UNION SELECT student, name, number, joined FROM former_names WHERE class = ?1"""
    return workspace.rows(Known, query, class_id)


def classes_of(workspace: Workspace, student: int) -> list[int]:
    """Their own, and any that they were moved from."""
    query = """
        SELECT class FROM students WHERE id = ?1
        UNION SELECT class FROM former_names WHERE student = ?1"""
    return [id for (id,) in workspace.rows(tuple[int], query, student)]


def former_classes(workspace: Workspace, class_id: int) -> list[tuple[int, int]]:
    """Each of its students who was moved here, with each class that they came from."""
    query = """
        SELECT DISTINCT s.id, f.class FROM students s JOIN former_names f ON f.student = s.id
        WHERE s.class = ?1 AND f.class != ?1"""
    return workspace.rows(tuple[int, int], query, class_id)


def latecomers(workspace: Workspace, paper: StoredPaper) -> list[Student]:
    """Those who joined its class after it was made, so that no copy bears their name."""
    return [one.student for one in known_in(workspace, paper.class_id) if one.joined > paper.made]


def without_own_copy(
    workspace: Workspace, paper: StoredPaper, printed: Iterable[Student]
) -> dict[int, Student]:
    """By id, those of its class who may sit it besides the students whose names are `printed`."""
    students = students_of(workspace, paper.class_id) if paper.class_id else {}
    if not paper.named:
        return students
    if not (late := set(latecomers(workspace, paper))):
        return {}
    find = StudentIndex(printed).find
    return {id: one for id, one in students.items() if one in late and not find(one)}


def present_names(workspace: Workspace, class_id: int | None) -> Callable[[Student], Student]:
    """Gives a student on one of the class's papers the name and number that they have now."""
    query = """
        SELECT id, name, number FROM students
        WHERE id IN (SELECT student FROM former_names WHERE class = ?)"""
    with workspace.reading():
        edited = workspace.rows(tuple[int, str, str], query, class_id)
        known = known_in(workspace, class_id) if edited else []
    tests = [
        (Student(*now), [one.student for one in known if one.id == id], recogniser(id, known))
        for id, *now in edited
    ]

    @cache
    def present(found: Student) -> Student:
        for now, names, is_theirs in tests:
            if any(_agree(found, one) for one in names) and is_theirs(found):
                return now
        return found

    return present


def _agree(found: Student, one: Student) -> bool:
    """A namesake with another number is someone else."""
    has_name = not found.name or bool(spellings(found.name) & spellings(one.name))
    return has_name and (not (found.number and one.number) or found.number_key == one.number_key)


def recogniser(id: int, known: list[Known]) -> Callable[[Student], bool]:
    """Whether it is that student. What fits a classmate as well is the classmate's."""
    own = [one.student for one in known if one.id == id]
    others = [one.student for one in known if one.id != id]
    return lambda found: _fit(found, own) > 0 and _fit(found, own) > _fit(found, others)


def _fit(found: Student, students: Iterable[Student]) -> int:
    """0 for none of them, 1 for a number, 2 for a name and 3 for both."""
    best, names = 0, spellings(found.name)
    for one in students:
        has_name = bool(names & spellings(one.name))
        has_number = bool(found.number) and found.number_key == one.number_key
        # Beside another name, a short number is a place in the class, which another may have had.
        if has_name or not found.name or len(found.number_key) >= _LONG_NUMBER:
            best = max(best, 2 * has_name + has_number)
    return best

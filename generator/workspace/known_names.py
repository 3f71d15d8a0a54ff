"""Matches the names on a class's papers to its students, who may since have been renamed."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache
from typing import NamedTuple

from ..paper.student import Student
from ..paper.student_index import StudentIndex
from .classes import students_of
from .database import Workspace
from .papers import StoredPaper

_LONG_NUMBER = 6  # digits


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
    now: dict[int | None, Student] = {id: Student(*rest) for id, *rest in edited}
    whose, names = recogniser(known), defaultdict[int | None, list[Student]](list)
    for one in known:
        names[one.id].append(one.student)

    @cache
    def present(found: Student) -> Student:
        if (id := whose(found)) not in now:
            return found
        own = StudentIndex(names[id])
        named = own.namesakes(found.name) if found.name else range(len(own.students))
        # A namesake with another number is someone else.
        numbers = {own.students[i].number_key for i in named}
        agrees = numbers and (not found.number or numbers & {"", found.number_key})
        return now[id] if agrees else found

    return present


def recogniser(known: list[Known]) -> Callable[[Student], int | None]:
    """Gives the id of the one student who fits best: by name and number, by name, or by number."""
    index = StudentIndex(one.student for one in known)

    def whose(found: Student) -> int | None:
        numbered = index.numbered(found.number)
        best = [i for i in index.namesakes(found.name) if i in numbered] or index.named(found.name)
        # Beside another name, a short number is a place in the class, which another may have had.
        if not best and (not found.name or len(found.number_key) >= _LONG_NUMBER):
            best = numbered
        ids = {known[i].id for i in best}
        return ids.pop() if len(ids) == 1 else None

    return whose

"""Classes and their students."""

import re
from collections.abc import Iterable
from time import time

from msgspec import Struct

from ..paper.student import Student
from .database import Workspace


class StoredClass(Struct, frozen=True, array_like=True):
    id: int
    title: str
    revision: int
    students: int
    papers: int


_SELECT = """
    SELECT id, title, revision,
        (SELECT count(*) FROM students WHERE class = c.id AND deleted IS NULL),
        (SELECT count(*) FROM papers WHERE class = c.id AND deleted IS NULL)
    FROM classes c WHERE deleted IS NULL"""


def add_class(workspace: Workspace, title: str, students: Iterable[Student]) -> int:
    """Gives its id."""
    with workspace.writing():
        id = workspace.insert("classes", {"title": title})
        add_students(workspace, id, students)
    return id


def rename_class(workspace: Workspace, id: int, revision: int, title: str) -> None:
    with workspace.changing("classes", id, revision) as db:
        db.execute("UPDATE classes SET title = ? WHERE id = ?", [title, id])


def add_students(workspace: Workspace, id: int, students: Iterable[Student]) -> None:
    with workspace.writing():
        get_class(workspace, id)
        _retry_failed_markings(workspace, id)
        joining = {"class": id, "joined": time()}
        for one in students:
            workspace.insert("students", {"name": one.name, "number": one.number, **joining})


def change_student(
    workspace: Workspace, id: int, revision: int, student: Student, class_id: int
) -> None:
    """`revision` is that of the class that they are in, and `class_id` may be another."""
    with workspace.writing():
        old_class, _ = get_student(workspace, id)
        with workspace.changing("classes", old_class, revision) as db:
            before = "SELECT id, class, name, number, joined FROM students WHERE id = ?"
            db.execute(f"INSERT INTO former_names {before}", [id])
            db.execute("UPDATE students SET name = ?, number = ? WHERE id = ?", [*student, id])
            _retry_failed_markings(workspace, class_id)
            if class_id != old_class:
                get_class(workspace, class_id)
                query = "UPDATE students SET class = ?, joined = ? WHERE id = ?"
                db.execute(query, [class_id, time(), id])
                # A tab from before the move has the old class's revision, which must not fit.
                query = "UPDATE classes SET revision = max(revision, ?) + 1 WHERE id = ?"
                db.execute(query, [revision, class_id])


def _retry_failed_markings(workspace: Workspace, id: int) -> None:
    """Forgets that the class's papers could not be marked: an unknown name may now be known."""
    with workspace.writing() as db:
        papers = "SELECT id FROM papers WHERE class = ?"
        db.execute(f"DELETE FROM results WHERE mistakes IS NULL AND paper IN ({papers})", [id])


def get_student(workspace: Workspace, id: int) -> tuple[int, Student]:
    """Their class's id, and who they are."""
    query = "SELECT class, name, number FROM students WHERE id = ? AND deleted IS NULL"
    class_id, name, number = workspace.row(tuple[int, str, str], query, id)
    return class_id, Student(name, number)


def get_class(workspace: Workspace, id: int) -> StoredClass:
    return workspace.row(StoredClass, f"{_SELECT} AND id = ?", id)


def list_classes(workspace: Workspace) -> list[StoredClass]:
    """By title, with class 2 before class 10."""
    found = workspace.rows(StoredClass, _SELECT)
    return sorted(found, key=lambda one: re.sub(r"\d+", lambda n: n[0].zfill(9), one.title.lower()))


def students_of(workspace: Workspace, id: int) -> dict[int, Student]:
    """By id, in the order of the class list."""
    query = """
        SELECT id, name, number FROM students WHERE class = ? AND deleted IS NULL
        ORDER BY joined, id"""
    with workspace.reading():
        get_class(workspace, id)
        rows = workspace.rows(tuple[int, str, str], query, id)
    return {key: Student(name, number) for key, name, number in rows}

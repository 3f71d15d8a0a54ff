"""Classes and their students."""

from collections.abc import Iterable

from msgspec import Struct

from ..paper.roster import Student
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
        for one in students:
            workspace.insert("students", {"class": id, "name": one.name, "number": one.number})
    return id


def get_class(workspace: Workspace, id: int) -> StoredClass:
    return workspace.row(StoredClass, f"{_SELECT} AND id = ?", id)


def list_classes(workspace: Workspace) -> list[StoredClass]:
    return workspace.rows(StoredClass, f"{_SELECT} ORDER BY title, id")


def students_of(workspace: Workspace, id: int) -> dict[int, Student]:
    """By id, in the order of the class list."""
    query = "SELECT id, name, number FROM students WHERE class = ? AND deleted IS NULL ORDER BY id"
    with workspace.reading():
        get_class(workspace, id)
        rows = workspace.rows(tuple[int, str, str], query, id)
    return {key: Student(name, number) for key, name, number in rows}

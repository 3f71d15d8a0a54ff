"""Takes one student out of their classes' papers, and leaves the others' as they are."""

import re
from collections.abc import Callable
from contextlib import suppress

import msgspec
from msgspec.structs import replace

from ..names import fold
from ..paper.assignments import assignments, erased_name
from ..paper.model import Paper, Version
from ..paper.record import VersionsOnDisk, record_chunks
from ..paper.student import Student
from .database import DamagedError, Workspace, tables
from .known_names import classes_of, former_classes, known_in, recogniser
from .papers import read_stored_record, record_path, set_summary

_NUMBER_IN_FILE = 5  # digits. A shorter number in a file's name may be a camera's counter.


def erase_student(workspace: Workspace, id: int) -> None:
    """Deletes their rows, and replaces their name in each record with a placeholder."""
    for class_id in classes_of(workspace, id):
        _erase_from_class(workspace, id, class_id)


def erase_from_former_classes(workspace: Workspace, class_id: int) -> None:
    """Before a class is erased. Afterwards, nothing would say whose those names and marks are."""
    for student, former in former_classes(workspace, class_id):
        _erase_from_class(workspace, student, former)


def _erase_from_class(workspace: Workspace, id: int, class_id: int) -> None:
    with workspace.writing() as db:
        known = known_in(workspace, class_id)
        whose = recogniser(known)

        def is_theirs(student: Student) -> bool:
            return whose(student) == id

        about_students = [
            t for t, has in tables(db).items() if {"paper", "name", "number"} <= {*has}
        ]
        for (paper,) in workspace.rows(
            tuple[int], "SELECT id FROM papers WHERE class = ?", class_id
        ):
            before = db.total_changes
            with suppress(DamagedError):  # A lost record must not keep the rest from being erased.
                _erase_from_record(workspace, paper, is_theirs)
            for table in about_students:
                query = f"SELECT rowid, name, number FROM {table} WHERE paper = ?"
                for row, name, number in db.execute(query, [paper]).fetchall():
                    if is_theirs(Student(name, number)):
                        db.execute(f"DELETE FROM {table} WHERE rowid = ?", [row])
            # A photo that could not be read may be named after its student.
            query = "SELECT rowid, file FROM unread_pages WHERE paper = ?"
            for row, file in db.execute(query, [paper]).fetchall():
                if any(_is_named_after(file, one.student) for one in known if one.id == id):
                    db.execute("DELETE FROM unread_pages WHERE rowid = ?", [row])
            if db.total_changes > before:
                db.execute("DELETE FROM results WHERE paper = ?", [paper])  # It names the absent.
                db.execute("UPDATE papers SET revision = revision + 1 WHERE id = ?", [paper])
                set_summary(workspace, paper, None, None)


def _is_named_after(file: str, student: Student) -> bool:
    """True for lee_ann.jpg and 20270001-2.jpg, but not for scan-2.jpg and student number 2."""
    words = [*filter(None, map(fold, student.name.split()))]
    if words and all(word in fold(file) for word in words):
        return True
    numbers = [Student("", digits).number_key for digits in re.findall(r"\d+", file)]
    return len(student.number_key) >= _NUMBER_IN_FILE and student.number_key in numbers


def _erase_from_record(workspace: Workspace, id: int, is_theirs: Callable[[Student], bool]) -> None:
    path = record_path(workspace, id)
    paper: Paper = read_stored_record(path)
    listed = [Student(one.name, one.student_number or "") for one in assignments(paper)]
    if not (places := {place for place, one in enumerate(listed) if is_theirs(one)}):
        return

    def version(place: int) -> Version:
        if place not in places:
            return paper.versions[place]
        # The place stays, since the classmates' printed sheets are known by theirs.
        word = erased_name(place, paper.lang)
        return replace(paper.versions[place], student=word, student_number=None)

    versions = VersionsOnDisk(msgspec.json.encode(version(i)) for i in range(len(listed)))
    with workspace.writing() as db:
        db.execute("DELETE FROM files WHERE name = ?", [path.name])
        workspace.add_file(id, "record", "json", record_chunks(replace(paper, versions=versions)))

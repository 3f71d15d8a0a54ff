"""Takes one student out of their class's papers, and leaves the others' as they are."""

from collections.abc import Callable, Iterable
from contextlib import suppress

import msgspec
from msgspec.structs import replace

from ..paper.assignments import assignments
from ..paper.model import Paper, Version
from ..paper.record import VersionsOnDisk, record_chunks
from ..paper.roster import Student
from ..wording import say
from .database import DamagedError, Workspace, tables
from .papers import read_stored_record, record_path, set_summary

_LONG_NUMBER = 6
# Papers keep a name as it was when they were made, so former names count too.
_NAMES = """
    SELECT id, name, number FROM students WHERE class = ?1
    UNION SELECT student, f.name, f.number FROM former_names f JOIN students s ON s.id = student
    WHERE class = ?1"""


def erase_student(workspace: Workspace, id: int) -> None:
    """Their rows go, and on a record a word takes the place of their name."""
    with workspace.writing() as db:
        [class_id] = workspace.row(tuple[int], "SELECT class FROM students WHERE id = ?", id)
        known = workspace.rows(tuple[int, str, str], _NAMES, class_id)
        is_theirs = _test_for(id, known)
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
            query = "DELETE FROM unread_pages WHERE paper = ? AND instr(lower(file), lower(?))"
            db.executemany(query, [(paper, name) for key, name, _ in known if key == id])
            if db.total_changes > before:
                db.execute("DELETE FROM results WHERE paper = ?", [paper])  # It names the absent.
                db.execute("UPDATE papers SET revision = revision + 1 WHERE id = ?", [paper])
                set_summary(workspace, paper, None, None)


def _test_for(id: int, known: list[tuple[int, str, str]]) -> Callable[[Student], bool]:
    """What fits a classmate as well is the classmate's: nobody else's marks may be lost."""
    own = [Student(name, number) for key, name, number in known if key == id]
    others = [Student(name, number) for key, name, number in known if key != id]
    return lambda found: _fit(found, own) > 0 and _fit(found, own) > _fit(found, others)


def _fit(found: Student, students: Iterable[Student]) -> int:
    """0 for none of them, 1 for a number, 2 for a name and 3 for both."""
    best = 0
    for one in students:
        has_name = found.name_key == one.name_key
        has_number = bool(found.number) and found.number_key == one.number_key
        # Beside another name, a short number is a place in the class, which another may have had.
        if has_name or not found.name or len(found.number_key) >= _LONG_NUMBER:
            best = max(best, 2 * has_name + has_number)
    return best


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
        word = say("workspace.erased_name", paper.lang, place=place + 1)
        return replace(paper.versions[place], student=word, student_number=None)

    versions = VersionsOnDisk(msgspec.json.encode(version(i)) for i in range(len(listed)))
    with workspace.writing() as db:
        db.execute("DELETE FROM files WHERE name = ?", [path.name])
        workspace.add_file(id, "record", "json", record_chunks(replace(paper, versions=versions)))

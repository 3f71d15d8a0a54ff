"""The teacher's workspace: its classes and papers, and what has been deleted."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ..errors import UserError
from ..names import fold
from ..notices import tell
from ..paper.model import Paper
from ..paper.roster import read_roster, typed_student
from ..paper.student import Student
from ..paper.student_index import StudentIndex
from ..paper.versions import MAX_HEADER, MAX_VERSIONS, one_line
from ..workspace import classes
from ..workspace.classes import (
    add_class,
    get_class,
    get_student,
    list_classes,
    students_of,
)
from ..workspace.database import (
    ConflictError,
    DamagedError,
    MissingError,
    Workspace,
    WorkspaceError,
)
from ..workspace.drafts import StoredDraft, list_drafts, stored_draft
from ..workspace.known_names import classes_of, former_classes
from ..workspace.papers import (
    Printing,
    StoredPaper,
    add_paper,
    file_under,
    get_paper,
    list_papers,
    note_download,
    printing_of,
    record_of,
    record_path,
)
from ..workspace.restore import replaced_copies
from ..workspace.trash import (
    DAYS,
    Kind,
    delete,
    erase,
    erase_copy,
    erase_expired,
    erased_at,
    get_deleted,
    list_deleted,
    undelete,
)

__all__ = [
    "DAYS",
    "ConflictError",
    "DamagedError",
    "Kind",
    "MissingError",
    "Printing",
    "StoredDraft",
    "Student",
    "Workspace",
    "WorkspaceError",
    "add_class",
    "add_paper",
    "delete",
    "erase",
    "erase_copy",
    "erase_expired",
    "erased_at",
    "file_under",
    "get_class",
    "get_deleted",
    "get_paper",
    "get_student",
    "list_classes",
    "list_deleted",
    "list_drafts",
    "list_papers",
    "note_download",
    "printing_of",
    "read_roster",
    "record_of",
    "record_path",
    "replaced_copies",
    "students_of",
    "undelete",
]


def one_to_a_line(names: str) -> str:
    """Splits names that were pasted on one line. Two parts stay together, as in "Lee, Ann"."""
    parts = re.split("[,;，、]", names.strip())
    is_in_line = len(parts) > 2 and not re.search(r"[\n\t\d@]", names.strip())
    return "\n".join(part.strip() for part in parts) if is_in_line else names


def new_class(workspace: Workspace, title: str, students: Sequence[Student]) -> int:
    with workspace.writing():
        return add_class(workspace, _class_title(workspace, title), students)


def rename_class(workspace: Workspace, id: int, revision: int, title: str) -> None:
    with workspace.writing():
        classes.rename_class(workspace, id, revision, _class_title(workspace, title, id))


def _class_title(workspace: Workspace, typed: str, id: int | None = None) -> str:
    if not 1 <= len(title := one_line(typed)) <= MAX_HEADER:
        raise UserError("workspace.no_class_title", high=MAX_HEADER)
    if any(one.title == title and one.id != id for one in list_classes(workspace)):
        raise UserError("workspace.class_exists", title=title)
    return title


def join_class(workspace: Workspace, id: int, students: Sequence[Student]) -> None:
    """Adds those who are not in the class yet, so an updated class list can be given whole."""
    with workspace.writing():
        present = [*students_of(workspace, id).values()]
        index = StudentIndex(present)
        known = {
            one
            for one in students
            for i in index.named(one.name)
            if not one.number or present[i].number_key in ("", one.number_key)
        }
        new = [one for one in students if one not in known]
        _check_can_join(new, present)
        classes.add_students(workspace, id, new)
    if known:
        tell("workspace.in_class_already", names=", ".join(str(s) for s in students if s in known))
    tell("workspace.students_added", count=len(new))


def edit_student(
    workspace: Workspace, id: int, revision: int, name: str, number: str, to: int | None = None
) -> None:
    """`to` is a class to move them to. Their marks stay with the papers that they sat."""
    student = typed_student(name, number)
    with workspace.writing():
        class_id = to or get_student(workspace, id)[0]
        classmates = [one for key, one in students_of(workspace, class_id).items() if key != id]
        _check_can_join([student], classmates)
        classes.change_student(workspace, id, revision, student, class_id)


def _check_can_join(new: Sequence[Student], present: Sequence[Student]) -> None:
    """Student numbers must be unique, since marking and scanning find a student by them."""
    if len(present) + len(new) > MAX_VERSIONS:
        raise UserError("workspace.large_class", high=MAX_VERSIONS)
    owners = {one.number_key: one for one in present if one.number}
    for one in new:
        if owner := owners.get(one.number_key):
            raise UserError("workspace.number_taken", student=one, owner=owner)


def find_papers(workspace: Workspace, query: str) -> list[StoredPaper]:
    """Those that have it in their title, class, date or code; if none has, each of its words."""
    papers = list_papers(workspace)

    def having(*words: str) -> list[StoredPaper]:
        return [
            one
            for one in papers
            for texts in [[*map(fold, (one.title, one.class_title or "", one.day, one.code))]]
            if all(any(word in text for text in texts) for word in words)
        ]

    return (having(fold(query)) or having(*map(fold, query.split()))) if query else papers


def keep_paper(
    workspace: Workspace,
    paper: Paper,
    class_id: int | None,
    printing: Printing | None = None,
    draft: bytes | None = None,
) -> int:
    """As `add_paper`, but a paper that is there already is not added twice."""
    with workspace.writing():
        for one in list_papers(workspace):
            if (one.code, one.lang, one.title) == (paper.code, paper.lang, paper.title):
                tell("workspace.have_already")
                return one.id
        return add_paper(workspace, paper, class_id, printing=printing, draft=draft)


class Loss(NamedTuple):
    """What deleting something would affect."""

    title: str
    students: int = 0
    papers: Sequence[StoredPaper] = ()
    moved: Sequence[Student] = ()  # Those of a class who are also on other classes' papers.


def loss_of(workspace: Workspace, kind: Kind, id: int) -> Loss:
    match kind:
        case "classes":
            group = get_class(workspace, id)
            came = {student for student, _ in former_classes(workspace, id)}
            moved = [one for key, one in students_of(workspace, id).items() if key in came]
            return Loss(group.title, group.students, list_papers(workspace, id), moved)
        case "students":
            (_, student), own = get_student(workspace, id), classes_of(workspace, id)
            return Loss(str(student), 1, [p for p in list_papers(workspace) if p.class_id in own])
        case "papers":
            paper = get_paper(workspace, id)
            return Loss(paper.title, paper.named, [paper])
        case "drafts":
            return Loss(stored_draft(workspace, id).title)

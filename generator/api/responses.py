"""Puts a paper's responses into the workspace, from a file or from scans."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from .. import notices
from ..errors import UserError
from ..marking.corrections import Corrections, Questions, added, described
from ..marking.mark import UnprovenNote
from ..marking.model import called
from ..marking.typed_rows import TypedRows
from ..paper.model import Paper
from ..paper.record import record_chunks
from ..paper.student import Student
from ..paper.student_index import StudentIndex
from ..paper.versions import Progress
from ..workspace.database import MissingError, Workspace
from ..workspace.known_names import latecomers
from ..workspace.papers import get_paper, list_papers, record_of
from ..workspace.responses import (
    Row,
    changing,
    decisions_of,
    put_back,
    put_row,
    remove_for_now,
    removed_rows,
    rows_of,
    set_decisions,
)
from .grading import mark_file

__all__ = ["Corrections", "Row"]

MAX_STUDENTS = 1000


def rows_in_file(
    workspace: Workspace,
    id: int | None,
    paper: Paper,
    path: Path,
    name: str,
    uploaded: Corrections = (),
    *,
    swapped: bool,
    confirm: bool,
    progress: Progress | None = None,
) -> list[Row]:
    """The rows of a responses file, which is refused if `grade` would refuse it.

    `id` is None for a paper that is not stored yet. `uploaded` are the corrections that came
    with the file: any student's own points among them go into that student's row.
    """
    corrections = _with_uploaded(
        paper, decisions_of(workspace, id).corrections if id else (), uploaded
    )
    corrections += tuple([one for one in uploaded if one.action == "points"])
    late = latecomers(workspace, get_paper(workspace, id)) if id else []
    marks, notes = mark_file(paper, path, name, corrections, swapped, confirm, progress, late)
    check_size(len(marks.students))
    # The other notes are shown in the report.
    for note in (*notes, *(one for one in marks.notes if isinstance(one, UnprovenNote))):
        notices.warn("grade.note", note=note)
    typed = TypedRows.of(paper)
    points: dict[Student, dict[str, float]] = defaultdict(dict)
    for given in marks.corrections:
        if given.action == "points":
            points[given.student][given.question] = given.points or 0
    return [
        Row(
            *one.student,
            one.version,
            typed.texts_of(one),
            from_file=True,
            points=points[one.student],
        )
        for one in marks.students
    ]


def _with_uploaded(paper: Paper, saved: Corrections, uploaded: Corrections) -> Corrections:
    return added(Questions(paper), saved, [one for one in uploaded if one.action != "points"])


def bring_corrections(workspace: Workspace, id: int, uploaded: Corrections) -> None:
    """Saves those of a corrections file that are about whole questions."""
    if uploaded:
        with changing(workspace, id, None):
            old = decisions_of(workspace, id)
            corrections = _with_uploaded(record_of(workspace, id), old.corrections, uploaded)
            set_decisions(workspace, id, replace(old, corrections=corrections))


def warn_of_points(paper: Paper, uploaded: Corrections) -> None:
    """Without responses, there is no row to keep a student's own points in."""
    for one in uploaded:
        if one.action == "points":
            correction = described(Questions(paper), one)
            notices.warn("results.points_need_responses", correction=correction)


def check_size(students: int) -> None:
    if students > MAX_STUDENTS:
        raise UserError("results.many_students", high=MAX_STUDENTS)


def kept_as(workspace: Workspace, paper: Paper, rows: Sequence[Row]) -> int | None:
    """The id of a stored paper with this record, and with mostly these students or none yet."""
    unused = None
    for one in list_papers(workspace):
        if one.code == paper.code and _is_same(record_of(workspace, one.id), paper):
            if one.named:  # It was printed for one class, so it has no other students.
                return one.id
            find = StudentIndex([row.student for row in rows_of(workspace, one.id)]).find
            known = sum(bool(find(row.student)) for row in rows)
            if 2 * known > max(len(rows), one.responses) or known == len(rows) > 1:
                return one.id
            if not one.responses and one.class_id is None:
                unused = one.id
    return unused


def _is_same(one: Paper, other: Paper) -> bool:
    return all(a == b for a, b in zip_longest(record_chunks(one), record_chunks(other)))


class Difference(NamedTuple):
    label: str  # On the student's own paper, or "version".
    old: str
    new: str
    by_hand: bool  # Whether the teacher typed or fixed the old one.


class Merge(NamedTuple):
    """What new rows would make of the stored ones."""

    revision: int
    rows: list[Row]  # To be saved.
    added: list[Student]
    changed: list[tuple[Student, list[Difference]]]
    same: int
    others: list[Row]  # Stored, and not among the new ones.

    @property
    def fixes(self) -> int:
        return sum(one.by_hand for _, differences in self.changed for one in differences)


def merge_rows(
    workspace: Workspace, id: int, rows: Sequence[Row], overwrite: bool = False
) -> Merge:
    """What was typed by hand stays, unless told to `overwrite`. An empty row erases nothing."""
    with workspace.reading():
        revision, stored = get_paper(workspace, id).revision, rows_of(workspace, id)
        labels = Questions(record_of(workspace, id)).labels
    find, free = StudentIndex([one.student for one in stored]).find, dict(enumerate(stored))
    merged, newcomers, changed = [], [], []
    for row in rows:
        found = [i for i in find(row.student) if i in free]
        if found[1:]:
            found = [i for i in found if stored[i].version == row.version]
        if len(found) != 1:
            merged.append(row)
            newcomers.append(row.student)
            continue
        old = free.pop(found[0])
        if any(row.answers):
            new, differences = _merged(old, row, labels, overwrite)
            merged.append(new)
            changed += [(old.student, differences)] * bool(differences)
    same = len(rows) - len(newcomers) - len(changed)
    return Merge(revision, merged, newcomers, changed, same, list(free.values()))


def _merged(old: Row, new: Row, labels: list[str], overwrite: bool) -> tuple[Row, list[Difference]]:
    row = replace(
        new, id=old.id, token=old.token, points=new.points | old.points,
        scan=new.scan or old.scan, name=new.name or old.name, number=new.number or old.number,
    )  # fmt: skip
    cells = [*zip(labels, old.answers, new.answers, strict=False)]
    cells += [("version", old.version, new.version)] * bool(old.version and new.version)
    differences = [
        Difference(label, was, now, label in old.fixes or bool(was and old.is_typed))
        for label, was, now in cells
        if was != now
    ]
    for one in differences:
        if one.by_hand and not overwrite:
            row = row.fixed(labels, one.label, one.old)
    return row, differences


def save_merge(
    workspace: Workspace,
    id: int,
    merge: Merge,
    *,
    remove_others: bool = False,
    swapped: bool = False,
    confirm: bool = False,
) -> None:
    """Raises `ConflictError` if the paper has changed since `merge.revision`."""
    with changing(workspace, id, merge.revision):
        for row in merge.rows:
            put_row(workspace, id, row)
        for row in merge.others if remove_others else ():
            remove_for_now(workspace, id, row)
        check_size(get_paper(workspace, id).responses)
        old = decisions_of(workspace, id)
        set_decisions(workspace, id, replace(old, swapped=swapped or old.swapped, confirm=confirm))


def undo_removal(workspace: Workspace, id: int, revision: int, key: int) -> None:
    with changing(workspace, id, revision):
        if not (row := removed_rows(workspace, id).get(key)):
            raise MissingError
        if StudentIndex([one.student for one in rows_of(workspace, id)]).find(row.student):
            raise UserError("results.has_answers", student=called(row.student))
        put_back(workspace, id, key, row)

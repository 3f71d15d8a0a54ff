"""A paper's responses as a grid, which is saved cell by cell."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from ..errors import UserError
from ..marking.register import Register
from ..marking.typed_rows import TypedRows
from ..paper.assignments import assignments
from ..paper.student import MAX_NAME, MAX_NUMBER, Student
from ..paper.student_index import StudentIndex
from ..paper.versions import one_line
from ..workspace.database import Workspace
from ..workspace.known_names import present_names, without_own_copy
from ..workspace.papers import get_paper, read_stored_record, record_of, record_path
from ..workspace.responses import (
    Row,
    changing,
    decisions_of,
    put_row,
    remove_row,
    rows_of,
    set_decisions,
)
from .responses import check_size

_LONGEST_CELL = 200


class GridRow(NamedTuple):
    key: str
    cells: list[str]  # The name, the number, the version, and then the answers.
    is_stored: bool  # False for the empty row of a student on the class list.
    faults: dict[int, UserError]  # By column.


class _Layout(NamedTuple):
    labels: list[str]
    # By version: for each question, how many options it has if one is picked, and otherwise 0.
    keys: dict[str, list[int]]
    listed: dict[str, tuple[Student, str]]  # By row's key: who has a named paper, and its version.


class Grid(NamedTuple):
    labels: list[str]
    keys: dict[str, list[int]]
    rows: list[GridRow]


WHO = ("name", "number", "version")  # The first columns.


@lru_cache(maxsize=16)
def _layout(record: Path) -> _Layout:
    paper = read_stored_record(record)
    typed = TypedRows(paper, register := Register(assignments(paper)))
    keys = {label: typed.option_counts(place) for place, label in register.labels.items()}
    labels = [one.label for one in assignments(paper)]
    listed = {f"paper-{i}": (one, labels[i]) for i, one in register.expected().items()}
    return _Layout(typed.labels, keys, listed)


def grid_of(workspace: Workspace, id: int) -> Grid:
    """The class list in its order, and then anyone else."""
    with workspace.reading():
        stored, rows = get_paper(workspace, id), rows_of(workspace, id)
        layout = _layout(record_path(workspace, id))
        others = without_own_copy(workspace, stored, [one for one, _ in layout.listed.values()])
        present = present_names(workspace, stored.class_id)
    listed = layout.listed | {f"student-{key}": (one, "") for key, one in others.items()}
    find_renamed = StudentIndex([present(row.student) for row in rows]).find
    find, free = StudentIndex([row.student for row in rows]).find, {row.key: row for row in rows}
    shown = []
    for key, (student, version) in listed.items():
        keys = [key, *(rows[i].key for i in find(student) or find_renamed(student))]
        if row := next((free.pop(one) for one in keys if one in free), None):
            shown.append(_shown(row))
        else:
            shown.append(GridRow(key, [*student, version, *[""] * len(layout.labels)], False, {}))
    return Grid(layout.labels, layout.keys, [*shown, *map(_shown, free.values())])


def _shown(row: Row, faults: dict[int, UserError] | None = None) -> GridRow:
    return GridRow(row.key, [row.name, row.number, row.version, *row.answers], True, faults or {})


class Edit(Struct, frozen=True):
    key: str  # Of its row, which is added if there is none.
    column: int
    old: str  # What the page showed.
    new: str


class Saved(NamedTuple):
    rows: list[GridRow]  # Those that were edited, as they now are.
    refused: list[Edit]  # Their cells had been changed elsewhere.


def save_cells(workspace: Workspace, id: int, edits: Sequence[Edit]) -> Saved:
    """Cell by cell, so that two tabs clash only in one cell. What cannot be read is kept as typed.

    Sending the same edits again changes nothing. A row that is left empty is removed.
    """
    paper, refused = record_of(workspace, id), []
    with changing(workspace, id, None):
        decisions = decisions_of(workspace, id)
        typed = TypedRows.of(paper, decisions.corrections)
        stored, edited = {row.key: row for row in rows_of(workspace, id)}, dict[str, Row]()
        for edit in edits:
            if not 0 <= edit.column < len(WHO) + len(typed.labels):
                raise UserError("grade.answer_count", count=len(typed.labels))
            empty = Row("", "", "", ("",) * len(typed.labels), token=edit.key[:40])
            row = edited[edit.key] = edited.get(edit.key) or stored.get(edit.key, empty)
            new = _edited(typed, row, edit.column, edit.new)
            if new == row or _shown(row).cells[edit.column] == edit.old:
                edited[edit.key] = new
            else:
                refused.append(edit)
        for key, row in edited.items():
            if any([*row.student, row.version, *row.answers]):
                edited[key] = row = _in_standard_spelling(typed, row)
                put_row(workspace, id, row)
            else:
                remove_row(workspace, id, row.id)
            if key not in stored or stored[key].version != row.version:  # Needs a new check of fit.
                decisions = replace(decisions, confirm=False)
        set_decisions(workspace, id, decisions)
        check_size(get_paper(workspace, id).responses)
    return Saved([_shown(row, _faults(typed, row)) for row in edited.values()], refused)


def _edited(typed: TypedRows, row: Row, column: int, text: str) -> Row:
    text = one_line(text)[:_LONGEST_CELL]
    if column == 0:
        return replace(row, name=text[:MAX_NAME])
    if column == 1:
        return replace(row, number=text[:MAX_NUMBER])
    if column == 2:
        label, text = "version", typed.version_label(text)
    else:
        label = typed.labels[position := column - len(WHO)]
        if text != row.answers[position]:
            text, _ = typed.spelt(row.student, row.version, position, text)
    new = row.fixed(typed.labels, label, text)
    return replace(new, fixes=row.fixes) if row.is_typed and label not in row.fixes else new


def _in_standard_spelling(typed: TypedRows, row: Row) -> Row:
    """Done for the whole row, since its answers may have been typed before its version."""
    spelt = (typed.spelt(row.student, row.version, *cell)[0] for cell in enumerate(row.answers))
    return replace(row, answers=tuple(spelt))


def _faults(typed: TypedRows, row: Row) -> dict[int, UserError]:
    faults = typed.read(row.student, row.version, row.answers)[1]
    found = {position + len(WHO): fault for position, fault in faults.items()}
    try:
        typed.register.place(row.student, row.version)
    except UserError as error:
        if row.version or any(row.answers):
            found[WHO.index("version")] = error
    return found


def faults_of(workspace: Workspace, id: int) -> list[GridRow]:
    """The rows with a cell that cannot be read."""
    with workspace.reading():
        paper, rows = record_of(workspace, id), rows_of(workspace, id)
        corrections = decisions_of(workspace, id).corrections
    typed = TypedRows.of(paper, corrections)
    return [_shown(row, faults) for row in rows if (faults := _faults(typed, row))]

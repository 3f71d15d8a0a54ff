"""A paper's responses, a row for each student, and its corrections.

Write within `changing(workspace, paper, revision)`, which makes the stored results out of date.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

import msgspec
from msgspec import Struct

from ..marking.corrections import Corrections
from ..paper.roster import Student
from .database import Workspace
from .papers import set_summary


class Row(Struct, frozen=True):
    name: str
    number: str
    version: str  # Its label; "" if there is one version, or if the class list tells.
    # In the order of their own paper, as `read_answer` reads them. A digit is a position.
    answers: tuple[str, ...]
    scan: str = ""  # The scanned sheet that it came from, if any.
    from_file: bool = False
    # What a fix replaced: by the question's label on their own paper, or by "version".
    fixes: dict[str, str] = {}
    points: dict[str, float] = {}  # Those given by hand, by the label in the first version.
    token: str = ""  # What the grid called it before it had an id.
    id: int = 0

    @property
    def student(self) -> Student:
        return Student(self.name, self.number)


class Decisions(Struct, frozen=True, omit_defaults=True):
    """What the teacher has decided about a paper's marking as a whole."""

    corrections: Corrections = ()  # Points by hand are in their student's row.
    swapped: bool = False
    confirm: bool = False


_JSON = ("answers", "fixes", "points")
_Stored = tuple[str, str, str, bytes, str, bool, bytes, bytes, str, int]


@contextmanager
def changing(
    workspace: Workspace, paper: int, revision: int | None
) -> Iterator[sqlite3.Connection]:
    with workspace.changing("papers", paper, revision) as db:
        set_summary(workspace, paper, None, None)
        db.execute("DELETE FROM results WHERE paper = ?", [paper])
        yield db


def rows_of(workspace: Workspace, paper: int) -> list[Row]:
    """In the order in which they were added."""
    query = f"SELECT {', '.join(Row.__struct_fields__)} FROM responses WHERE paper = ? ORDER BY id"
    decoded = workspace.decoded
    return [
        Row(
            *row[:3], decoded(row[3], tuple[str, ...]), *row[4:6],
            decoded(row[6], dict[str, str]), decoded(row[7], dict[str, float]), *row[8:],
        )
        for row in workspace.rows(_Stored, query, paper)
    ]  # fmt: skip


def put_row(workspace: Workspace, paper: int, row: Row) -> int:
    """Adds it or, if it has an id, replaces that row. Gives its id."""
    values = msgspec.structs.asdict(row)
    values |= {column: msgspec.json.encode(values[column]) for column in _JSON}
    del values["id"]
    if not row.id:
        return workspace.insert("responses", {"paper": paper, **values})
    query = f"UPDATE responses SET {' = ?, '.join(values)} = ? WHERE id = ? AND paper = ?"
    with workspace.writing() as db:
        db.execute(query, [*values.values(), row.id, paper])
    return row.id


def remove_row(workspace: Workspace, paper: int, id: int) -> None:
    with workspace.writing() as db:
        db.execute("DELETE FROM responses WHERE id = ? AND paper = ?", [id, paper])


def decisions_of(workspace: Workspace, paper: int) -> Decisions:
    query = "SELECT corrections FROM papers WHERE id = ?"
    [content] = workspace.row(tuple[bytes | None], query, paper)
    return workspace.decoded(content or b"{}", Decisions)


def set_decisions(workspace: Workspace, paper: int, decisions: Decisions) -> None:
    with workspace.writing() as db:
        content = msgspec.json.encode(decisions)
        db.execute("UPDATE papers SET corrections = ? WHERE id = ?", [content, paper])

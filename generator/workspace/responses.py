"""A paper's responses, a row for each student, and its corrections.

Write within `changing(workspace, paper, revision)`, which makes the stored results out of date.
"""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from time import time

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from ..marking.corrections import Corrections
from ..paper.student import Student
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

    @property
    def key(self) -> str:
        return self.token or f"row-{self.id}"

    @property
    def is_typed(self) -> bool:
        """Whether all of it was typed into the grid."""
        return not (self.scan or self.from_file)

    def fixed(self, labels: Sequence[str], label: str, text: str) -> "Row":
        """With that answer or version, and a note of what it first was."""
        cells = dict(zip(labels, self.answers, strict=False), version=self.version)
        fixes = {label: cells[label]} | self.fixes
        if fixes[label] == text:
            del fixes[label]
        *answers, version = (cells | {label: text}).values()
        return replace(self, answers=tuple(answers), version=version, fixes=fixes)


class Decisions(Struct, frozen=True, omit_defaults=True):
    """What the teacher has decided about a paper's marking as a whole."""

    corrections: Corrections = ()  # Points by hand are in their student's row.
    swapped: bool = False
    confirm: bool = False


_JSON = ("answers", "fixes", "points")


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
    with workspace.reading() as db:
        rows = [
            dict(zip(Row.__struct_fields__, row, strict=True)) for row in db.execute(query, [paper])
        ]
        for row in rows:
            row |= {column: workspace.decoded(row[column], object) for column in _JSON}
        return msgspec.convert(rows, list[Row], strict=False)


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


def remove_for_now(workspace: Workspace, paper: int, row: Row) -> None:
    """Moves it to `removed_responses`, from which it can be put back until it expires."""
    kept = {"paper": paper, **row.student._asdict(), "deleted": time()}
    with workspace.writing():
        workspace.insert("removed_responses", kept | {"content": msgspec.json.encode(row)})
        remove_row(workspace, paper, row.id)


def removed_rows(workspace: Workspace, paper: int) -> dict[int, Row]:
    query = "SELECT id, content FROM removed_responses WHERE paper = ? ORDER BY id"
    found = workspace.rows(tuple[int, bytes], query, paper)
    return {key: workspace.decoded(content, Row) for key, content in found}


def put_back(workspace: Workspace, paper: int, key: int, row: Row) -> None:
    """One of `removed_rows`. Its scanned sheet, which the removal set aside, stays aside."""
    with workspace.writing() as db:
        db.execute("DELETE FROM removed_responses WHERE id = ?", [key])
        put_row(workspace, paper, replace(row, id=0, token="", scan="", from_file=not row.is_typed))


def erase_removed(workspace: Workspace, before: float) -> bool:
    """Erases the rows that were removed before that time. Gives whether there were any."""
    query = "SELECT DISTINCT paper FROM removed_responses WHERE deleted <= ?"
    if papers := workspace.rows(tuple[int], query, before):
        with workspace.writing() as db:
            db.executemany("DELETE FROM results WHERE paper = ?", papers)  # A report names them.
            db.execute("DELETE FROM removed_responses WHERE deleted <= ?", [before])
    return bool(papers)


def decisions_of(workspace: Workspace, paper: int) -> Decisions:
    query = "SELECT corrections FROM papers WHERE id = ?"
    [content] = workspace.row(tuple[bytes | None], query, paper)
    return workspace.decoded(content or b"{}", Decisions)


def set_decisions(workspace: Workspace, paper: int, decisions: Decisions) -> None:
    with workspace.writing() as db:
        content = msgspec.json.encode(decisions)
        db.execute("UPDATE papers SET corrections = ? WHERE id = ?", [content, paper])

"""Deleted items: they can be brought back for a while, and are then erased."""

import shutil
from contextlib import suppress
from pathlib import Path
from time import time
from typing import Literal, get_args

from msgspec import Struct

from ..cache import clear_memory
from .database import MissingError, Workspace, WorkspaceError
from .erase_student import erase_from_former_classes, erase_student
from .responses import erase_removed
from .restore import replaced_copies

Kind = Literal["classes", "students", "papers", "drafts"]
KINDS: tuple[Kind, ...] = get_args(Kind)

DAYS = 30
_KEPT_SECONDS = DAYS * 24 * 3600


class Deleted(Struct, frozen=True, array_like=True):
    kind: Kind
    id: int
    title: str
    class_title: str | None
    deleted: float

    @property
    def until(self) -> float:
        return erased_at(self.deleted)


# What belongs to a deleted class is not listed: it comes back, or is erased, with the class.
_LISTED = """
    SELECT 'classes', id, title, NULL, deleted FROM classes WHERE deleted
    UNION ALL SELECT 'drafts', id, title, NULL, deleted FROM drafts WHERE deleted
    UNION ALL SELECT 'students', s.id, name, c.title, s.deleted
        FROM students s JOIN classes c ON c.id = class WHERE s.deleted AND c.deleted IS NULL
    UNION ALL SELECT 'papers', p.id, p.title, c.title, p.deleted
        FROM papers p LEFT JOIN classes c ON c.id = class WHERE p.deleted AND c.deleted IS NULL
    ORDER BY 5 DESC"""


def erased_at(deleted: float) -> float:
    return deleted + _KEPT_SECONDS


def list_deleted(workspace: Workspace) -> list[Deleted]:
    return workspace.rows(Deleted, _LISTED)


def get_deleted(workspace: Workspace, kind: Kind, id: int) -> Deleted:
    for one in list_deleted(workspace):
        if (one.kind, one.id) == (kind, id):
            return one
    raise MissingError


def delete(workspace: Workspace, kind: Kind, id: int) -> None:
    """A class takes its papers with it, since they hold its students' names and answers."""
    with workspace.writing() as db:
        now, change = time(), "SET deleted = ? WHERE deleted IS NULL AND"
        if not db.execute(f"UPDATE {kind} {change} id = ?", [now, id]).rowcount:
            raise MissingError
        if kind == "classes":
            db.execute(f"UPDATE papers {change} class = ?", [now, id])


def undelete(workspace: Workspace, kind: Kind, id: int) -> Deleted:
    with workspace.writing() as db:
        found = get_deleted(workspace, kind, id)
        db.execute(f"UPDATE {kind} SET deleted = NULL WHERE id = ?", [id])
        if kind == "classes":  # A paper that was deleted before its class stays deleted.
            query = "UPDATE papers SET deleted = NULL WHERE class = ? AND deleted = ?"
            db.execute(query, [id, found.deleted])
    return found


def erase(workspace: Workspace, items: list[Deleted]) -> None:
    """For good: nothing of them is left in the database's file, or in any other."""
    with workspace.writing() as db:
        for one in items:
            query = f"SELECT id FROM {one.kind} WHERE id = ? AND deleted = ?"
            if workspace.rows(tuple[int], query, one.id, one.deleted):  # Unless it was undeleted.
                if one.kind == "students":
                    erase_student(workspace, one.id)
                elif one.kind == "classes":
                    erase_from_former_classes(workspace, one.id)
                db.execute(f"DELETE FROM {one.kind} WHERE id = ?", [one.id])
    clear_memory()
    workspace.sweep()
    workspace.vacuum()


def erase_copy(workspace: Workspace, copy: Path) -> None:
    """One of `replaced_copies`."""
    with workspace.errors():
        shutil.rmtree(copy)


def erase_expired(workspace: Workspace) -> bool:
    """Erases expired items and copies, and stray files. Gives whether any item had expired."""
    has_due = _erase_due(workspace, now := time())
    workspace.sweep()
    for copy, made in replaced_copies(workspace).items():
        if erased_at(made) <= now:
            erase_copy(workspace, copy)
        else:  # What was deleted before the restore is due before the copy is.
            with suppress(WorkspaceError):  # It may have been set aside for being damaged.
                _erase_due(Workspace(copy), now)
    return has_due


def _erase_due(workspace: Workspace, now: float) -> bool:
    due = [one for one in list_deleted(workspace) if one.until <= now]
    if has_due := erase_removed(workspace, now - _KEPT_SECONDS) or bool(due):
        erase(workspace, due)
    return has_due

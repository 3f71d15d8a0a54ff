"""Papers that are still being edited."""

from time import time
from typing import TypeVar

import msgspec
from msgspec import Struct

from .database import Workspace

T = TypeVar("T")


class StoredDraft(Struct, frozen=True, array_like=True):
    id: int
    title: str
    changed: float
    revision: int


_SELECT = "SELECT id, title, changed, revision FROM drafts WHERE deleted IS NULL"


def add_draft(workspace: Workspace, title: str, draft: object) -> int:
    """Gives its id."""
    row = {"title": title, "changed": time(), "content": msgspec.json.encode(draft)}
    return workspace.insert("drafts", row)


def get_draft(workspace: Workspace, id: int, shape: type[T]) -> tuple[StoredDraft, T]:
    with workspace.reading():
        stored = workspace.row(StoredDraft, f"{_SELECT} AND id = ?", id)
        [content] = workspace.row(tuple[bytes], "SELECT content FROM drafts WHERE id = ?", id)
    return stored, workspace.decoded(content, shape)


def save_draft(workspace: Workspace, id: int, revision: int, title: str, draft: object) -> None:
    with workspace.changing("drafts", id, revision) as db:
        query = "UPDATE drafts SET title = ?, changed = ?, content = ? WHERE id = ?"
        db.execute(query, [title, time(), msgspec.json.encode(draft), id])


def list_drafts(workspace: Workspace) -> list[StoredDraft]:
    """The one last changed is first."""
    return workspace.rows(StoredDraft, f"{_SELECT} ORDER BY changed DESC")

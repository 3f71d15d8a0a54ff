"""Papers that are still being edited, and what became of those that were finished."""

from time import time

from msgspec import Struct

from ..paper.draft import Draft, decode_draft, encode_draft, without_history
from ..paper.model import Paper
from .database import Workspace
from .papers import Printing, add_paper, draft_of


class StoredDraft(Struct, frozen=True, array_like=True):
    id: int
    title: str
    changed: float
    revision: int
    paper: int | None  # What it became. It can then only be copied.


_SELECT = "SELECT id, title, changed, revision, paper FROM drafts WHERE deleted IS NULL"


def add_draft(workspace: Workspace, title: str, draft: Draft) -> int:
    """Gives its id."""
    row = {"title": title, "changed": time(), "content": encode_draft(draft)}
    return workspace.insert("drafts", row)


def stored_draft(workspace: Workspace, id: int) -> StoredDraft:
    return workspace.row(StoredDraft, f"{_SELECT} AND id = ?", id)


def get_draft(workspace: Workspace, id: int) -> tuple[StoredDraft, Draft]:
    with workspace.reading():
        stored = stored_draft(workspace, id)
        [content] = workspace.row(tuple[bytes], "SELECT content FROM drafts WHERE id = ?", id)
        if stored.paper:
            content = draft_of(workspace, stored.paper) or content
    return stored, decode_draft(content)


def save_draft(workspace: Workspace, id: int, revision: int, title: str, draft: Draft) -> None:
    with workspace.changing("drafts", id, revision) as db:
        query = "UPDATE drafts SET title = ?, changed = ?, content = ? WHERE id = ?"
        db.execute(query, [title, time(), encode_draft(draft), id])


def finish_draft(
    workspace: Workspace,
    stored: StoredDraft,
    draft: Draft,
    paper: Paper,
    class_id: int | None,
    printing: Printing,
) -> int:
    """Keeps the paper with its draft, unless the draft has changed since. Gives the paper's id."""
    content = encode_draft(without_history(draft))
    with workspace.writing() as db:
        id = add_paper(workspace, paper, class_id, printing=printing, draft=content)
        if not stored.paper:
            with workspace.changing("drafts", stored.id, stored.revision):
                db.execute(
                    "UPDATE drafts SET paper = ?, content = x'' WHERE id = ?", [id, stored.id]
                )
    return id


def has_code(workspace: Workspace, code: str) -> bool:
    """Whether any paper has it, deleted ones included."""
    return bool(workspace.rows(tuple[int], "SELECT id FROM papers WHERE code = ?", code))


def list_drafts(workspace: Workspace) -> list[StoredDraft]:
    """Those that are not finished. The one last changed is first."""
    return workspace.rows(StoredDraft, f"{_SELECT} AND paper IS NULL ORDER BY changed DESC")

"""A paper's scanned pages, and what the teacher decided about them."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

import msgspec

from ..paper.student import Student
from ..scanning.intake import Page, Picture, Places
from ..scanning.model import Reason, UnreadPage
from ..scanning.sheets import Answered, Decision, Identified, SetAside
from .database import Workspace

_OF_PAGE = "FROM scanned_pages WHERE paper = ? AND page = ?"
_Kind = Literal["answers", "student", "aside", "back"]


class StoredPage(NamedTuple):
    page: Page
    owner: Student
    sent: tuple[str, ...] | None  # The answers of the row of responses that names this page.


def pages_of(workspace: Workspace, paper: int) -> list[StoredPage]:
    """In the order in which they were read."""
    query = "SELECT reading, name, number, sent FROM scanned_pages WHERE paper = ? ORDER BY id"
    return [
        StoredPage(
            workspace.decoded(reading, Page),
            Student(name, number),
            workspace.decoded(sent, tuple[str, ...]) if sent else None,
        )
        for reading, name, number, sent in workspace.rows(
            tuple[bytes, str, str, bytes | None], query, paper
        )
    ]


def has_pages(workspace: Workspace, paper: int) -> bool:
    query = "SELECT id FROM scanned_pages WHERE paper = ? LIMIT 1"
    return bool(workspace.rows(tuple[int], query, paper))


def add_page(workspace: Workspace, paper: int, page: Page, picture: Picture) -> bool:
    """Gives False, and adds nothing, if the paper has that page already."""
    with workspace.writing():
        if workspace.rows(tuple[int], f"SELECT id {_OF_PAGE}", paper, page.id):
            return False
        row = {
            "paper": paper,
            "page": page.id,
            **page.student._asdict(),
            "picture": workspace.add_file(paper, "scan", "jpg", [picture.jpeg]),
            "places": msgspec.json.encode(picture.places),
            "reading": msgspec.json.encode(page),
        }
        workspace.insert("scanned_pages", row)
    return True


def update_page(workspace: Workspace, paper: int, stored: StoredPage) -> None:
    sent = stored.sent and msgspec.json.encode(stored.sent)
    query = "UPDATE scanned_pages SET name = ?, number = ?, sent = ? WHERE paper = ? AND page = ?"
    with workspace.writing() as db:
        db.execute(query, [*stored.owner, sent, paper, stored.page.id])


def picture_of(workspace: Workspace, paper: int, page: str) -> Picture:
    query = f"SELECT picture, places {_OF_PAGE}"
    with workspace.reading():
        name, places = workspace.row(tuple[str, bytes], query, paper, page)
        return Picture(workspace.file(name).read_bytes(), workspace.decoded(places, Places))


def decisions_on(workspace: Workspace, paper: int) -> list[Decision]:
    """In the order in which they were made."""
    query = "SELECT page, kind, name, number, cells FROM scan_decisions WHERE paper = ? ORDER BY id"
    decisions: list[Decision] = []
    for page, kind, name, number, cells in workspace.rows(
        tuple[str, _Kind, str, str, bytes], query, paper
    ):
        if kind == "answers":
            decisions.append(Answered(page, workspace.decoded(cells, dict[int, str])))
        elif kind == "student":
            decisions.append(Identified((page,), Student(name, number)))
        else:
            decisions.append(SetAside((page,), is_undone=kind == "back"))
    return decisions


def add_decisions(
    workspace: Workspace, paper: int, decisions: Iterable[Decision], step: int
) -> None:
    for decision in decisions:
        pages: Sequence[str]
        row: dict[str, object]
        match decision:
            case Answered(page, cells):
                pages, row = [page], {"kind": "answers", "cells": msgspec.json.encode(cells)}
            case Identified(pages, student):
                row = {"kind": "student", **student._asdict()}
            case SetAside(pages, is_undone):
                row = {"kind": "back" if is_undone else "aside"}
        for page in pages:
            workspace.insert("scan_decisions", {"paper": paper, "page": page, "step": step, **row})


def last_step(workspace: Workspace, paper: int) -> int:
    """0 if there is nothing to undo."""
    query = "SELECT coalesce(max(step), 0) FROM scan_decisions WHERE paper = ?"
    return workspace.row(tuple[int], query, paper)[0]


def remove_step(workspace: Workspace, paper: int, step: int) -> None:
    with workspace.writing() as db:
        db.execute("DELETE FROM scan_decisions WHERE paper = ? AND step = ?", [paper, step])


def unread_of(workspace: Workspace, paper: int) -> list[UnreadPage]:
    query = "SELECT DISTINCT file, page, reason, detail FROM unread_pages WHERE paper = ?"
    rows = workspace.rows(tuple[str, int | None, Reason, str], query, paper)
    return [UnreadPage(*row) for row in rows]


def add_unread(workspace: Workspace, paper: int, unread: UnreadPage) -> None:
    workspace.insert("unread_pages", {"paper": paper, **msgspec.structs.asdict(unread)})


def forget_unread(workspace: Workspace, paper: int) -> None:
    with workspace.writing() as db:
        db.execute("DELETE FROM unread_pages WHERE paper = ?", [paper])

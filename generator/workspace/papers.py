"""Papers: a row for lists, and a record whose questions never change."""

from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from time import localtime, strftime, time

import msgspec
from msgspec import Struct

from ..paper.assignments import assignments
from ..paper.model import Paper
from ..paper.record import read_record, record_chunks
from .classes import get_class
from .database import ConflictError, Workspace, WorkspaceError


class Printing(Struct, frozen=True):
    """How a paper was last downloaded."""

    formats: tuple[str, ...] = ("pdf",)
    page: str = "a4"
    layout: str = "auto"
    room: str = "normal"


class StoredPaper(Struct, frozen=True, array_like=True):
    id: int
    class_id: int | None
    class_title: str | None
    title: str
    code: str
    date: str  # As it is printed, which may be not at all.
    lang: str
    is_exam: bool
    questions: int
    versions: int
    named: int  # How many students have a paper with their name.
    made: float
    is_downloaded: bool
    revision: int
    responses: int
    marked: int | None
    mean: float | None

    @property
    def day(self) -> str:
        """The printed date, or else when it was made."""
        return self.date or strftime("%Y-%m-%d", localtime(self.made))


_SELECT = """
    SELECT p.id, p.class, c.title, p.title, code, date, lang, is_exam, questions, versions, named,
        made, is_downloaded, p.revision, (SELECT count(*) FROM responses WHERE paper = p.id),
        marked, mean
    FROM papers p LEFT JOIN classes c ON c.id = p.class WHERE p.deleted IS NULL"""


def add_paper(
    workspace: Workspace,
    paper: Paper,
    class_id: int | None = None,
    *,
    printing: Printing | None = None,
    draft: bytes | None = None,
) -> int:
    """Gives its id. `draft` is the JSON of what it was made from."""
    sheets = assignments(paper)
    row = {
        "class": class_id,
        "title": paper.title,
        "code": paper.code,
        "date": paper.header.date,
        "lang": paper.lang,
        "is_exam": paper.exam is not None,
        "questions": len(paper.versions[0].questions),
        "versions": len({one.label for one in sheets}),
        "named": sum(bool(one.student) for one in sheets),
        "made": time(),
        "printing": msgspec.json.encode(printing or Printing()),
        "draft": draft,
    }
    with workspace.writing():
        if class_id is not None:
            get_class(workspace, class_id)
        id = workspace.insert("papers", row)
        workspace.add_file(id, "record", "json", record_chunks(paper))
    return id


def file_under(workspace: Workspace, id: int, class_id: int) -> None:
    """Gives a class to a paper that has none."""
    with workspace.writing() as db:
        get_class(workspace, class_id)
        if get_paper(workspace, id).class_id not in (None, class_id):
            raise ConflictError
        db.execute("UPDATE papers SET class = ? WHERE id = ?", [class_id, id])


def get_paper(workspace: Workspace, id: int) -> StoredPaper:
    return workspace.row(StoredPaper, f"{_SELECT} AND p.id = ?", id)


def list_papers(workspace: Workspace, class_id: int | None = None) -> list[StoredPaper]:
    """All, or one class's. The latest is first."""
    query = f"{_SELECT} AND (?1 IS NULL OR p.class = ?1) ORDER BY p.id DESC"
    return workspace.rows(StoredPaper, query, class_id)


def record_of(workspace: Workspace, id: int) -> Paper:
    get_paper(workspace, id)
    return read_stored_record(record_path(workspace, id))


def record_path(workspace: Workspace, id: int) -> Path:
    query = "SELECT name FROM files WHERE paper = ? AND role = 'record'"
    with workspace.reading():
        return workspace.file(workspace.row(tuple[str], query, id)[0])


read_stored_record = lru_cache(maxsize=4)(read_record)  # A stored file never changes.


def draft_of(workspace: Workspace, id: int) -> bytes | None:
    return workspace.row(tuple[bytes | None], "SELECT draft FROM papers WHERE id = ?", id)[0]


def printing_of(workspace: Workspace, id: int) -> Printing:
    [content] = workspace.row(tuple[bytes], "SELECT printing FROM papers WHERE id = ?", id)
    return workspace.decoded(content, Printing)


def note_download(workspace: Workspace, id: int, printing: Printing) -> None:
    """Remembers the settings. A failure is ignored, so that a full disk does not stop printing."""
    with suppress(WorkspaceError), workspace.writing() as db:
        content = msgspec.json.encode(printing)
        db.execute("UPDATE papers SET printing = ?, is_downloaded = 1 WHERE id = ?", [content, id])


def set_summary(workspace: Workspace, id: int, marked: int | None, mean: float | None) -> None:
    """What lists show of its results: how many were marked, and their mean percentage."""
    with workspace.writing() as db:
        db.execute("UPDATE papers SET marked = ?, mean = ? WHERE id = ?", [marked, mean, id])

"""Puts a backup in a workspace's place, and keeps what was there for a while."""

import re
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from ..errors import UserError
from ..notices import tell
from ..private import QUESTIONS, make_private_folder, open_private, sync, sync_folder
from .backup import unpacked, write_backup
from .classes import list_classes
from .database import DATABASE, FILES, REVISED, DamagedError, Workspace, tables
from .papers import list_papers

_STAMP = "%Y%m%d-%H%M%S-%f"
_STAMPED = re.compile(r"\d{8}-\d{6}-\d{6}")


def restore_from(workspace: Workspace, backup: Path) -> Path | None:
    """Gives the folder with what it replaced, if anything. That may be a later `backup`."""
    with workspace.errors(), TemporaryDirectory(dir=workspace.temporary()) as scratch:
        if backup.is_dir():
            if not (backup / DATABASE).is_file():
                raise UserError("workspace.none_here", path=backup)
            with open_private(packed := Path(scratch, "backup.zip")) as stream:
                write_backup(Workspace(backup), stream)
            backup = packed
        make_private_folder(folder := Path(scratch, "new"))
        new = unpacked(backup, folder)
        counts = {"classes": len(list_classes(new)), "papers": len(list_papers(new))}
        try:
            old = _replace_rows(workspace, new)
        except sqlite3.IntegrityError as error:
            raise UserError("workspace.bad_backup", path=backup, detail=error) from None
        except DamagedError:
            old = _replace_database(workspace, new)
        if new.questions.exists():
            new.questions.rename(workspace.questions)
        sync_folder(workspace.folder)
        workspace.sweep()
    tell("workspace.restored", **counts)
    return old


def replaced_copies(workspace: Workspace) -> dict[Path, float]:
    """What each restore replaced, and when. The latest is first."""
    found = (path for path in workspace.replaced.glob("*") if _STAMPED.fullmatch(path.name))
    return {
        path: datetime.strptime(path.name, _STAMP).replace(tzinfo=UTC).timestamp()
        for path in sorted(found, reverse=True)
    }


def _replace_rows(workspace: Workspace, new: Workspace) -> Path | None:
    """In one transaction, so that a server may be running. Only rows are taken, no SQL."""
    old = None
    with ExitStack() as until_committed, workspace.writing() as db, new.reading() as source:
        workspace.check(db)
        revisions = [db.execute(f"SELECT max(revision) FROM {t}").fetchone()[0] for t in REVISED]
        if any(revisions) or workspace.questions.exists():
            old = _set_aside(workspace, {DATABASE: db.serialize()})
        _move_files(new, workspace)
        db.execute("PRAGMA defer_foreign_keys = ON")
        for table in tables(db):
            db.execute(f"DELETE FROM {table}")
        for table, columns in tables(db).items():
            names, marks = ", ".join(f'"{c}"' for c in columns), ", ".join("?" * len(columns))
            rows = source.execute(f"SELECT {names} FROM {table}")
            db.executemany(f"INSERT INTO {table} ({names}) VALUES ({marks})", rows)
        for table, latest in zip(REVISED, revisions, strict=True):  # Every open page is stale.
            db.execute(f"UPDATE {table} SET revision = revision + ?", [latest or 0])
        if old:
            until_committed.enter_context(_questions_moved(workspace, old))
    return old


def _replace_database(workspace: Workspace, new: Workspace) -> Path:
    """For a damaged database, which is set aside unchanged in case it can be repaired."""
    journal = workspace.folder / f"{DATABASE}-journal"
    parts = filter(Path.exists, (workspace.database, journal))
    old = _set_aside(workspace, {path.name: path.read_bytes() for path in parts})
    _move_files(new, workspace)
    with _questions_moved(workspace, old):
        journal.unlink(missing_ok=True)
        new.database.replace(workspace.database)
    return old


@contextmanager
def _questions_moved(workspace: Workspace, old: Path) -> Iterator[None]:
    """Windows moves no folder in which Excel has a file open, so this comes before the commit."""
    with ExitStack() as undo:
        if workspace.questions.exists():
            workspace.questions.rename(old / QUESTIONS)
            undo.callback((old / QUESTIONS).rename, workspace.questions)
        yield
        undo.pop_all()


def _set_aside(workspace: Workspace, database: dict[str, bytes]) -> Path:
    """A copy that is itself a workspace's folder. It gets its name only once it is whole."""
    with TemporaryDirectory(dir=workspace.temporary()) as scratch:
        make_private_folder((copy := Path(scratch, "old")) / FILES)
        for name, content in database.items():
            with open_private(copy / name) as file:
                file.write(content)
                sync(file)
        for path in workspace.stored_files():
            with path.open("rb") as source, open_private(copy / FILES / path.name) as file:
                shutil.copyfileobj(source, file)
                sync(file)
        make_private_folder(workspace.replaced)
        old = copy.rename(workspace.replaced / datetime.now(UTC).strftime(_STAMP))
    for folder in (old / FILES, old, workspace.replaced):
        sync_folder(folder)
    return old


def _move_files(new: Workspace, workspace: Workspace) -> None:
    """Names are random and files never change, so one of the same name has the same content."""
    make_private_folder(workspace.files)
    for (name,) in new.rows(tuple[str], "SELECT name FROM files"):
        with suppress(DamagedError):  # The backup says that it lacks this one.
            new.file(name).replace(workspace.files / name)
    sync_folder(workspace.files)

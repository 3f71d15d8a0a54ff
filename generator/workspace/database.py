"""The folder and its database: transactions, revisions, and the files that rows name."""

import re
import secrets
import shutil
import sqlite3
import threading
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import cache, lru_cache
from hashlib import file_digest, sha256
from pathlib import Path
from typing import Any, Literal, TypeVar, get_args

import msgspec

from ..causes import cause
from ..errors import UserError
from ..private import (
    QUESTIONS,
    make_private_folder,
    open_private,
    sync,
    sync_folder,
    user_data_folder,
)
from .schema import APPLICATION_ID, SCHEMA, VERSION

T = TypeVar("T")
Revised = Literal["classes", "drafts", "papers"]
REVISED: tuple[Revised, ...] = get_args(Revised)

DATABASE, FILES = "workspace.sqlite", "papers"
_REPLACED, _TEMPORARY, _SERVER = "replaced", "examsmith-temporary", "examsmith-server"
_OURS = (DATABASE, FILES, QUESTIONS, _REPLACED, _TEMPORARY, _SERVER, "history.sqlite")
FILE_NAME = re.compile(r"[0-9a-f]{16}-[a-z]+\.[a-z0-9]+")

_WAIT_SECONDS = 30  # for another writer
# The journal is SQLite's default, which is deleted at each commit and so keeps no old rows.
_SETTINGS = ("foreign_keys = ON", "secure_delete = ON", "synchronous = EXTRA")
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


class WorkspaceError(UserError):
    """The workspace cannot be read or written. What it held before is unchanged."""


class DamagedError(WorkspaceError):
    """The database or a stored file is damaged, and has to be restored from a backup."""


class MissingError(UserError):
    """There is no such class, draft or paper, or it has been deleted."""

    def __init__(self) -> None:
        super().__init__("workspace.missing")


class ConflictError(UserError):
    """It has been changed since the page showed it."""

    def __init__(self) -> None:
        super().__init__("workspace.conflict")


class Workspace:
    """Any thread or process may use it. The folder is made on first use.

    Transactions nest: several calls within one `writing()` are kept together or not at all.
    """

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = (folder or user_data_folder()).absolute()
        self.database, self.files = self.folder / DATABASE, self.folder / FILES
        self.questions, self.replaced = self.folder / QUESTIONS, self.folder / _REPLACED
        self.server = self.folder / _SERVER
        self._thread = threading.local()
        self._is_checked = False

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """A transaction in which all reads see the same state."""
        with self._transaction("DEFERRED") as db:
            yield db

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """A transaction that is on disk when it ends, or rolled back if it raises."""
        with self._transaction("IMMEDIATE") as db:
            yield db

    @contextmanager
    def changing(
        self, table: Revised, id: int, revision: int | None
    ) -> Iterator[sqlite3.Connection]:
        """`writing()`, which also adds one to the row's revision.

        Raises `ConflictError` unless `revision`, which the user saw, is still the row's. None skips
        that check, for a change that can overwrite nothing.
        """
        with self.writing() as db:
            query = f"SELECT revision FROM {table} WHERE id = ? AND deleted IS NULL"
            found = self.row(tuple[int], query, id)[0]
            if revision not in (None, found):
                raise ConflictError
            db.execute(f"UPDATE {table} SET revision = revision + 1 WHERE id = ?", [id])
            yield db

    def rows(self, shape: type[T], query: str, *values: object) -> list[T]:
        """Each as a tuple or an `array_like` Struct, with its types checked."""
        with self.reading() as db:
            found = db.execute(query, values).fetchall()
            return [msgspec.convert(row, shape, strict=False) for row in found]

    def row(self, shape: type[T], query: str, *values: object) -> T:
        if not (found := self.rows(shape, query, *values)):
            raise MissingError
        return found[0]

    def insert(self, table: str, values: dict[str, Any]) -> int:
        """Gives the new row's id."""
        marks = ", ".join("?" * len(values))
        query = f"INSERT INTO {table} ({', '.join(values)}) VALUES ({marks})"
        with self.writing() as db:
            return db.execute(query, [*values.values()]).lastrowid or 0

    def decoded(self, content: bytes, shape: type[T]) -> T:
        """A column of JSON."""
        with self.errors():
            return msgspec.json.decode(content, type=shape)

    def add_file(self, paper: int, role: str, extension: str, chunks: Iterable[bytes]) -> str:
        """Gives its name, for a column that REFERENCES files. It is on disk before its row is."""
        name, digest = f"{secrets.token_hex(8)}-{role}.{extension}", sha256()
        with self.writing():
            make_private_folder(self.files)
            self._thread.added.append(self.files / name)
            with open_private(self.files / name) as file:
                for chunk in chunks:
                    digest.update(chunk)
                    file.write(chunk)
                sync(file)
            sync_folder(self.files)
            row = {"name": name, "paper": paper, "role": role, "sha256": digest.hexdigest()}
            self.insert("files", row)
        return name

    def file(self, name: str) -> Path:
        """A stored file's path. Raises `DamagedError` if it is missing or fails its checksum."""
        [expected] = self.row(tuple[str], "SELECT sha256 FROM files WHERE name = ?", name)
        path = self.files / name
        with self.errors():
            if not (path.is_file() and _checksum(path, path.stat().st_mtime_ns) == expected):
                raise DamagedError("workspace.damaged_file", path=path)
        return path

    def sweep(self) -> None:
        """Removes the files that no row names: their rows were deleted, or never committed.

        Call it after the transaction that deleted the rows, never within it.
        """
        with self.writing() as db:  # No file is being added while this lock is held.
            named = {name for (name,) in db.execute("SELECT name FROM files")}
            for path in self.stored_files():
                if path.name not in named:
                    path.unlink()

    def vacuum(self) -> None:
        """Deleted rows are overwritten, but SQLite may have left copies when it moved them."""
        with self.errors(), closing(self._connected()) as db:
            db.execute("VACUUM")

    def check(self, db: sqlite3.Connection) -> None:
        """Reads all of the database, so that damage is found before anything is built on it."""
        if (verdict := db.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
            raise self.damaged(cause(verdict.splitlines()[-1]))
        if tables(db) != _expected_tables():
            raise self.damaged("sqlite_master")
        self._is_checked = True

    def temporary(self) -> Path:
        """A private folder for uploads and the like. A server empties it when it starts."""
        make_private_folder(path := self.folder / _TEMPORARY)
        return path

    def clear_temporary(self) -> None:
        shutil.rmtree(self.folder / _TEMPORARY, ignore_errors=True)

    def make_private(self) -> None:
        """Closes our files to other accounts, and the folder too unless it holds other files."""
        make_private_folder(self.folder)
        is_ours = all(path.name.startswith(_OURS) for path in self.folder.glob("[!.]*"))
        for path in [self.folder] * is_ours + [self.folder / name for name in _OURS]:
            with suppress(OSError):  # It is missing, or on a memory stick, which has no modes.
                path.chmod(0o700 if path.is_dir() else 0o600)

    @contextmanager
    def errors(self) -> Iterator[None]:
        """Turns the errors of the disk and of SQLite into messages for the user."""
        try:
            yield
        except (sqlite3.IntegrityError, sqlite3.ProgrammingError):
            raise  # Our own fault.
        except OverflowError:  # An id in an address, too large for SQLite.
            raise MissingError from None
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise self.damaged(error) from None
        except sqlite3.DatabaseError as error:
            # Text that is not UTF-8 has no code. The low byte is the code without its detail.
            if getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF in _DAMAGE:
                raise self.damaged(error) from None
            raise WorkspaceError("workspace.unusable", path=self.folder, detail=error) from None
        except OSError as error:
            raise WorkspaceError("workspace.unusable", path=self.folder, detail=error) from None

    def damaged(self, detail: object) -> DamagedError:
        self._is_checked = False
        return DamagedError("workspace.damaged", path=self.database, detail=detail)

    @contextmanager
    def _transaction(self, mode: str) -> Iterator[sqlite3.Connection]:
        if outer := getattr(self._thread, "db", None):
            yield outer
            return
        with self.errors(), closing(self._connected()) as db:
            db.execute(f"BEGIN {mode}")
            self._thread.db, self._thread.added = db, []
            try:
                yield db
            except BaseException:
                for path in self._thread.added:
                    with suppress(OSError):
                        path.unlink()
                raise  # Closing rolls back.
            finally:
                self._thread.db = None
            db.execute("COMMIT")

    def _connected(self) -> sqlite3.Connection:
        if not self.database.exists():
            self._require_no_files()
            self.make_private()
            self.database.touch(0o600)  # SQLite gives its journal the same mode.
        db = _connect(self.database)
        try:
            if not db.execute("PRAGMA page_count").fetchone()[0]:
                self._create(db)
            if (found := _version_of(db)) is None:
                raise self.damaged("application_id")
            if found > VERSION:
                raise WorkspaceError("workspace.newer", path=self.folder, version=found)
            if not self._is_checked:
                self.check(db)
        except BaseException:
            db.close()
            raise
        return db

    def _create(self, db: sqlite3.Connection) -> None:
        db.execute("BEGIN IMMEDIATE")
        if _version_of(db) is None:  # Or else another process was first.
            self._require_no_files()
            for statement in SCHEMA.split(";\n"):
                db.execute(statement)
            db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
            db.execute(f"PRAGMA user_version = {VERSION}")
        db.execute("COMMIT")

    def _require_no_files(self) -> None:
        """A new database would take a lost one's records for leftovers, and sweep them away."""
        if self.stored_files():
            raise DamagedError("workspace.lost_database", path=self.database)

    def stored_files(self) -> list[Path]:
        return [path for path in self.files.glob("*") if FILE_NAME.fullmatch(path.name)]


def _connect(path: Path) -> sqlite3.Connection:
    db = sqlite3.connect(path, _WAIT_SECONDS, isolation_level=None)
    try:
        for setting in _SETTINGS:
            db.execute(f"PRAGMA {setting}")
    except BaseException:
        db.close()
        raise
    return db


def _version_of(db: sqlite3.Connection) -> int | None:
    """None if it is not a workspace's database."""
    if db.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
        return None
    return int(db.execute("PRAGMA user_version").fetchone()[0])


@lru_cache(maxsize=64)
def _checksum(path: Path, mtime: int) -> str:
    """`mtime` is only part of the cache's key."""
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()


def tables(db: sqlite3.Connection) -> dict[str, list[str]]:
    """The names of each table's columns."""
    found: dict[str, list[str]] = {}
    for table, column in db.execute(
        "SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c"
        " WHERE t.type = 'table' AND t.name NOT LIKE 'sqlite%'"
    ):
        found.setdefault(table, []).append(column)
    return found


@cache
def _expected_tables() -> dict[str, list[str]]:
    with closing(sqlite3.connect(":memory:")) as db:
        db.executescript(SCHEMA)
        return tables(db)

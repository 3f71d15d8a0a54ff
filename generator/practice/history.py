"""A student's answers and running tallies, in SQLite. See docs/development/storage.md."""

import sqlite3
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from time import time

import msgspec

from ..bank.catalogue import Bank
from ..bank.files import SPREADSHEETS
from ..errors import UserError
from ..private import make_private_folder, user_data_folder
from ..question.model import Question
from .schedule import Mark, Tally, reviewed, worst

SCHEMA_VERSION = 1
AVOIDED_ENOUGH = 2  # times running, after which a mistake is no longer offered on purpose

_APPLICATION_ID = int.from_bytes(b"ExSm")
_WAIT_SECONDS = 30  # for another drill's commit
_SCHEMA = (
    """CREATE TABLE answers (
        id INTEGER PRIMARY KEY, at REAL NOT NULL, skill TEXT NOT NULL, question TEXT NOT NULL,
        kind TEXT NOT NULL, difficulty TEXT NOT NULL, given TEXT NOT NULL, mark TEXT NOT NULL,
        mistakes TEXT NOT NULL)""",
    """CREATE TABLE skills (
        skill TEXT PRIMARY KEY, answered INTEGER NOT NULL, correct INTEGER NOT NULL,
        form REAL NOT NULL, state INTEGER NOT NULL, step INTEGER, stability REAL NOT NULL,
        difficulty REAL NOT NULL, due REAL NOT NULL, reviewed REAL NOT NULL) WITHOUT ROWID""",
    """CREATE TABLE mistakes (
        skill TEXT, mistake TEXT, made INTEGER NOT NULL, avoided INTEGER NOT NULL,
        last REAL NOT NULL, PRIMARY KEY (skill, mistake)) WITHOUT ROWID""",
    f"PRAGMA application_id = {_APPLICATION_ID}",
    f"PRAGMA user_version = {SCHEMA_VERSION}",
)


class Habit(msgspec.Struct, frozen=True, array_like=True):
    """A mistake that the student has made in one skill."""

    skill: str
    mistake: str
    made: int
    avoided: int  # times running, since it was last made
    last: float

    @property
    def is_open(self) -> bool:
        return self.avoided < AVOIDED_ENOUGH


class Saved(msgspec.Struct, frozen=True):
    """An answer's row in the history, with what is needed to amend it."""

    row: int | None
    mark: Mark
    made: tuple[tuple[str, str], ...]  # Each mistake with its skill, as in `avoided`.
    avoided: frozenset[tuple[str, str]]
    before: Tally | None
    after: Tally


class History:
    """Every call is one transaction on its own connection, so any thread or process may call."""

    def __init__(self, path: Path | None = None, clock: Callable[[], float] = time) -> None:
        self.path = path or user_data_folder() / "history.sqlite"
        self.clock = clock
        self._was_checked = False

    def tallies(self) -> dict[str, Tally]:
        with self._errors():
            tallies = msgspec.convert(self._read("SELECT * FROM skills"), list[Tally])
        return {tally.skill: tally for tally in tallies}

    def habits(self, skill: str | None = None) -> list[Habit]:
        """Of one skill or of all, the latest first."""
        where, values = ("WHERE skill = ?", [skill]) if skill else ("", [])
        with self._errors():
            rows = self._read(f"SELECT * FROM mistakes {where} ORDER BY last DESC", values)
            return msgspec.convert(rows, list[Habit])

    def record(
        self,
        question: Question,
        given: str,
        mark: Mark,
        made: Collection[str] = (),
        avoided: Collection[str] = (),
        *,
        skill: str | None = None,
        earlier: Saved | None = None,
    ) -> Saved:
        """When this returns, the answer and all that follows from it are on disk.

        A question's later steps and parts pass the `earlier` row, which they amend: it keeps the
        worst mark, and counts each mistake once. A set of parts is a `skill` of its own, but each
        mistake stays with its part's calculation.
        """
        skill = skill or question.skill
        known, passed = (earlier.made, earlier.avoided) if earlier else ((), frozenset())
        every = tuple(dict.fromkeys([*known, *[(question.skill, one) for one in made]]))
        not_made = {(question.skill, one) for one in avoided}.difference(passed, every)
        with self._errors(), self._writing() as db:
            now = self.clock()
            row = db.execute("SELECT * FROM skills WHERE skill = ?", [skill]).fetchone()
            tally = row and msgspec.convert(row, Tally)
            saved = earlier
            if not saved or worst([saved.mark, mark]) != saved.mark:
                # If another drill has reviewed the skill since, the earlier review has to stand.
                stale = saved if saved and saved.after == tally else None
                before = stale.before if stale else tally
                after = reviewed(skill, before, mark, now)
                asked = (skill, question.id, question.kind, question.difficulty)
                place = db.execute(
                    "REPLACE INTO answers VALUES (?, ?, ?, ?, ?, ?, ?, ?, '')",
                    (stale and stale.row, now, *asked, given, mark),
                ).lastrowid
                db.execute(
                    "REPLACE INTO skills VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                    msgspec.structs.astuple(after),
                )
                saved = Saved(place, mark, (), frozenset(), before, after)
            listed = ",".join(mistake for _, mistake in every)
            db.execute("UPDATE answers SET mistakes = ? WHERE id = ?", (listed, saved.row))
            db.executemany(
                "UPDATE mistakes SET avoided = avoided + 1 WHERE skill = ? AND mistake = ?",
                not_made,
            )
            db.executemany(
                "INSERT INTO mistakes VALUES (?, ?, 1, 0, ?) ON CONFLICT (skill, mistake) "
                "DO UPDATE SET made = made + 1, avoided = 0, last = excluded.last",
                [(*mistake, now) for mistake in every[len(known) :]],
            )
        return msgspec.structs.replace(saved, made=every, avoided=passed | not_made)

    def follow(self, bank: Bank) -> None:
        """Updates the ids of spreadsheet rows that were stored by row number, or since edited."""
        sheets = {name for name in bank.own if bank.paths[name].suffix.lower() in SPREADSHEETS}
        if not sheets:
            return
        known = (skill for skill in self.tallies() if skill.partition(".")[0] in sheets)
        skills = [(new, old) for old in known if (new := bank.id_now(old)) != old]
        pairs = [
            (new, one.skill, one.mistake)
            for one in self.habits()
            if one.skill in sheets
            and (new := bank.file(one.skill).name_now(one.mistake)) != one.mistake
        ]
        if not (skills or pairs):
            return
        with self._errors(), self._writing() as db:
            for new, old in skills:
                # If it has both names, the counts add up, and the new name's schedule stands.
                db.execute(
                    "INSERT INTO skills SELECT ?, answered, correct, form, state, step, stability, "
                    "difficulty, due, reviewed FROM skills WHERE skill = ? ON CONFLICT (skill) DO "
                    "UPDATE SET answered = answered + excluded.answered, "
                    "correct = correct + excluded.correct",
                    (new, old),
                )
                db.execute("DELETE FROM skills WHERE skill = ?", [old])
                db.execute(
                    "UPDATE answers SET skill = ?1, question = ?1 WHERE skill = ?2", (new, old)
                )
            db.executemany(
                "UPDATE OR REPLACE mistakes SET mistake = ? WHERE skill = ? AND mistake = ?", pairs
            )

    def _read(self, query: str, values: Sequence[str] = ()) -> list[object]:
        if not self.path.exists():  # Looking creates nothing.
            return []
        with self._connection() as db:
            db.execute("BEGIN")
            return db.execute(query, values).fetchall() if self._has_tables(db) else []

    @contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        make_private_folder(self.path.parent)
        self.path.touch(0o600)
        with self._connection() as db:
            # The lock comes before the tally is read, so two drills cannot both update the old one.
            db.execute("BEGIN IMMEDIATE")
            if not self._has_tables(db):
                for statement in _SCHEMA:
                    db.execute(statement)
            elif not self._was_checked:  # Once: damage among old answers would otherwise go unseen.
                [verdict] = db.execute("PRAGMA quick_check(1)").fetchone()
                if verdict != "ok":
                    raise UserError("drill.damaged_history", path=self.path)
            if not self._was_checked:
                with suppress(OSError):  # An earlier release left it open to all.
                    self.path.chmod(0o600)
            self._was_checked = True
            yield db
            db.execute("COMMIT")  # Closing without it rolls back.

    def _connection(self) -> closing[sqlite3.Connection]:
        return closing(sqlite3.connect(self.path, _WAIT_SECONDS, isolation_level=None))

    def _has_tables(self, db: sqlite3.Connection) -> bool:
        """False for an empty file. Anything but that or a history that we know is refused."""
        [owner] = db.execute("PRAGMA application_id").fetchone()
        [version] = db.execute("PRAGMA user_version").fetchone()
        if (owner, version) == (_APPLICATION_ID, SCHEMA_VERSION):
            return True
        if owner == _APPLICATION_ID and version > SCHEMA_VERSION:
            raise UserError("drill.newer_history", path=self.path, version=version)
        if owner or version or db.execute("SELECT 1 FROM sqlite_master").fetchone():
            raise UserError("drill.damaged_history", path=self.path)
        return False

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise UserError("drill.no_history", path=self.path, detail=error) from None
        except (sqlite3.DatabaseError, msgspec.ValidationError) as error:
            # A missing table is a plain SQLITE_ERROR. Locks and full disks have their own codes.
            code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR)
            if isinstance(error, sqlite3.OperationalError) and code != sqlite3.SQLITE_ERROR:
                raise UserError("drill.no_history", path=self.path, detail=error) from None
            raise UserError("drill.damaged_history", path=self.path) from None

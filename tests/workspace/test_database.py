"""Nothing is lost to a kill, a full disk or a second writer, and damage is never passed over."""

import errno
import os
import sqlite3
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from examsmith.api import workspace as api
from examsmith.api.reusing import Reuse, use_again
from examsmith.api.workspace import ConflictError, DamagedError, Student, Workspace, WorkspaceError
from examsmith.workspace import database
from systems import WINDOWS, cache_in, data_in, not_on_windows, set_variables
from term import contents

# It adds a paper, and kills itself at the given call: a sync, or the statement that names the file.
KILLED = """
import os, pathlib, sys
from examsmith.workspace import database, papers
workspace = database.Workspace(pathlib.Path(sys.argv[1]))
paper = papers.record_of(workspace, 2)
def die(*_): os.kill(os.getpid(), 9)
if sys.argv[2] != "commit": setattr(database, sys.argv[2], die)
with workspace.writing() as db:
    db.execute("PRAGMA cache_size = 1")  # So that changed pages reach the file before the commit.
    db.execute("UPDATE students SET name = zeroblob(99999)")
    papers.add_paper(workspace, paper)
    die()
"""


@pytest.mark.parametrize("moment", ["sync", "commit"])
def test_a_kill_in_the_middle_of_a_write_loses_nothing_and_leaves_nothing(filled, moment):
    before = contents(filled)
    ended = subprocess.run([sys.executable, "-c", KILLED, filled.folder, moment])
    assert ended.returncode == (9 if WINDOWS else -9)
    assert len([*filled.files.iterdir()]) == 4
    api.erase_expired(Workspace(filled.folder))
    assert contents(filled) == before


def test_a_disk_that_fills_under_a_file_changes_nothing(filled, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    before = contents(filled)
    with monkeypatch.context() as patch, pytest.raises(WorkspaceError, match="No space left"):
        patch.setattr(os, "fsync", full)
        use_again(filled, 1, Reuse(title="Again"))
    assert contents(filled) == before
    assert use_again(filled, 1, Reuse(title="Again")) == 4


def test_a_disk_that_fills_under_the_database_changes_nothing(filled, client, monkeypatch):
    before = contents(filled)
    monkeypatch.setattr(database, "_SETTINGS", (*database._SETTINGS, "max_page_count = 1"))
    names = "\n".join(f"Student {a}{b}{c}" for a in "ABCDEFGH" for b in "abcdefgh" for c in "aeiou")
    page = client.post("/classes/new", data={"title": "Large", "names": names})
    assert "disk is full" in page.text
    assert names in page.text
    assert contents(filled) == before


def test_writers_at_once_lose_nothing_and_a_stale_one_is_refused(workspace):
    def write(n):  # Each has its own Workspace, as a second process has, and may be the first.
        return api.new_class(Workspace(workspace.folder), f"Class {n}", [Student("Ann")])

    def rename(n):
        try:
            api.rename_class(Workspace(workspace.folder), 1, 1, f"Tab {n}")
        except ConflictError:
            return None
        return f"Tab {n}"

    with ThreadPoolExecutor(6) as pool:
        assert sorted(pool.map(write, range(12))) == [*range(1, 13)]
        [winner] = filter(None, pool.map(rename, range(6)))
    assert api.get_class(workspace, 1).title == winner


@pytest.mark.parametrize(
    "damage",
    [
        lambda path: path.unlink(),
        lambda path: path.write_bytes(b""),
        lambda path: path.write_bytes(b"my notes" * 99),
        lambda path: path.write_bytes(path.read_bytes()[:9000]),
        lambda path: path.write_bytes(path.read_bytes()[:-4096] + b"\xff" * 4096),
    ],
)
def test_a_damaged_database_gives_a_page_and_no_fresh_start(filled, client, damage):
    damage(filled.database)
    before = {path: path.read_bytes() for path in filled.folder.rglob("*.*")}
    for page in client.get("/"), client.post("/classes/new", data={"title": "A", "names": "Ann"}):
        assert (page.status_code, "estore a backup" in page.text) == (422, True)
    with pytest.raises(DamagedError):
        api.erase_expired(Workspace(filled.folder))
    assert client.get("/backup").status_code == 200
    assert {path: path.read_bytes() for path in filled.folder.rglob("*.*")} == before


@pytest.mark.parametrize("damage", [lambda p: p.unlink(), lambda p: p.write_bytes(b"{}")])
def test_a_lost_record_concerns_only_its_own_paper(filled, client, damage):
    damage(api.record_path(filled, 2))
    for page in client.get("/papers/2"), client.post("/papers/2", data={"format": "md"}):
        assert "is missing or has been changed" in page.text
    assert client.get("/papers/3").status_code == 200
    assert client.post("/papers/2/delete").status_code == 303


def test_a_later_version_is_refused_and_left_alone(filled, client):
    with closing(sqlite3.connect(filled.database)) as db:
        db.execute("PRAGMA user_version = 2")
    before = filled.database.read_bytes()
    assert "Upgrade examsmith" in client.get("/").text
    assert filled.database.read_bytes() == before


@not_on_windows("file modes")
def test_files_are_private_whatever_the_umask(tmp_path, filled, cli, monkeypatch):
    paper, home = api.record_of(filled, 2), tmp_path / "home"
    set_variables(monkeypatch, cache_in(home / "cache") | data_in(home / "data"))
    usual = os.umask(0)
    try:
        api.add_paper(Workspace(), paper)
        cli("backup", home / "one.zip", "--workspace", filled.folder)
        cli("restore", home / "one.zip")
        cli("drill", "mse", "--kind", "number", input="1\nq\n")
        cli("worksheet", "mse", "-n", 1)
    finally:
        os.umask(usual)
    assert {"history.sqlite", "replaced", "responses"} <= {path.name for path in home.rglob("*")}
    modes = {(path.is_dir(), stat.S_IMODE(path.stat().st_mode)) for path in home.rglob("*")}
    assert modes == {(True, 0o700), (False, 0o600)}


def test_a_folder_with_other_uses_keeps_its_files_and_its_mode(tmp_path):
    (tmp_path / "papers").mkdir()
    (own := tmp_path / "papers" / "quiz-record.json").touch()
    (tmp_path / "notes.txt").touch()
    tmp_path.chmod(0o755)
    api.erase_expired(Workspace(tmp_path))
    assert own.exists()
    assert WINDOWS or stat.S_IMODE(tmp_path.stat().st_mode) == 0o755

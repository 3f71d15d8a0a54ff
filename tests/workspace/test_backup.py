import json
import sqlite3
from contextlib import closing
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import examsmith
import pytest
from examsmith.api import workspace as api
from examsmith.api.reusing import Reuse, use_again
from examsmith.api.workspace import Workspace
from examsmith.workspace import backup as backups
from examsmith.workspace import restore
from term import contents

DATABASE, MANIFEST = "workspace.sqlite", "examsmith-backup.json"


@pytest.fixture
def backup(filled, tmp_path):
    return examsmith.backup(tmp_path / "one.zip", workspace=filled.folder)


def altered(path, change):
    with ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    change(members)
    with ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)


def with_sql(statement):
    def change(members):
        with closing(sqlite3.connect(":memory:", isolation_level=None)) as db:
            db.deserialize(members[DATABASE])
            db.execute(statement)
            members[DATABASE] = db.serialize()

    return change


def a_record(members):
    return next(name for name in members if name.endswith("-record.json"))


def test_a_backup_restores_all_on_another_computer(filled, backup, tmp_path):
    other = Workspace(tmp_path / "other")
    assert examsmith.restore(backup, workspace=other.folder) is None
    assert contents(other) == contents(filled)


def test_excels_lock_file_is_not_backed_up(filled, tmp_path):
    (filled.questions / "~$quiz.xlsx").touch()
    with ZipFile(examsmith.backup(tmp_path / "one.zip", workspace=filled.folder)) as archive:
        assert "questions/~$quiz.xlsx" not in archive.namelist()


def test_a_restore_can_be_undone_and_makes_open_pages_stale(filled, client):
    with client.post("/backup") as sent:
        file, first = sent.data, contents(filled)
    use_again(filled, 1, Reuse(title="Later"))
    (filled.questions / "later.txt").write_text("later", encoding="utf-8")
    second = contents(filled)
    sent = {"backup": (BytesIO(file), "backup.zip")}
    assert "Papers: 3" in client.post("/backup/restore", data=sent, follow_redirects=True).text
    assert contents(filled) == first
    assert "another tab" in client.post("/classes/1", data={"title": "A", "revision": 1}).text
    [copy] = api.replaced_copies(filled)
    client.post("/backup/restore", data={"copy": copy.name})
    assert contents(filled) == second
    assert not [*filled.temporary().iterdir()]


@pytest.mark.parametrize("content", [None, b"", b"damaged" * 99])
def test_a_restore_mends_a_damaged_workspace_and_keeps_its_remains(filled, backup, client, content):
    before = contents(filled)
    filled.database.unlink() if content is None else filled.database.write_bytes(content)
    assert client.get("/").status_code == 422
    old = examsmith.restore(backup, workspace=filled.folder)
    assert (contents(filled), client.get("/").status_code) == (before, 200)
    assert len([*(old / "papers").iterdir()]) == 3
    assert content is None or (old / DATABASE).read_bytes() == content


def test_a_lost_record_does_not_keep_the_rest_from_being_backed_up(filled, cli):
    api.record_path(filled, 2).unlink()
    assert "not in the backup" in cli("backup", "one.zip", "--workspace", filled.folder).stderr
    assert "Papers: 3" in cli("restore", "one.zip", "--workspace", "other").stderr
    assert "--force" in cli("backup", "one.zip", "--workspace", filled.folder, code=1).stderr
    assert "no workspace" in cli("backup", "--workspace", "mistyped", code=1).stderr


@pytest.mark.parametrize(
    ("change", "said"),
    [
        *(
            (lambda members, name=name: members.update({name: b"x"}), "no examsmith backup has")
            for name in ("../x", "/x", "questions/../../x", "questions/a\\..\\x", "papers/x", "x")
        ),
        (lambda m: m.update({MANIFEST: json.dumps({"format_version": 2})}), "Upgrade"),
        (lambda m: m.pop(MANIFEST), "not a whole"),
        (lambda m: m.pop(a_record(m)), "not a whole"),
        (lambda m: m.update({a_record(m): b"{}"}), "not a whole"),
        (lambda m: m.update({DATABASE: m[DATABASE][:9000]}), "not a whole"),
        (lambda m: m.update({DATABASE: b""}), "not a whole"),
        (lambda m: m.update({"questions/a": b"", "questions/a/b/c": b""}), "not a whole"),
        (with_sql("UPDATE files SET name = '../' || name"), "not a whole"),
        (with_sql("DELETE FROM classes"), "not a whole"),
        (with_sql("DROP TABLE students"), "not a whole"),
        (with_sql("UPDATE papers SET made = 'never'"), "not a whole"),
    ],
)
def test_a_bad_backup_is_refused_before_anything_changes(filled, backup, change, said):
    before = contents(filled)
    altered(backup, change)
    with pytest.raises(examsmith.UserError, match=said):
        examsmith.restore(backup, workspace=filled.folder)
    assert contents(filled) == before
    assert not api.replaced_copies(filled)
    assert not [*filled.temporary().iterdir()]


def test_one_that_is_too_large_or_cut_short_is_refused(filled, backup, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(examsmith.UserError, match="at most"):
        patch.setattr(backups, "MAX_BYTES", 10_000)
        examsmith.restore(backup, workspace=filled.folder)
    backup.write_bytes(backup.read_bytes()[:-50])
    with pytest.raises(examsmith.UserError, match="not a whole"):
        examsmith.restore(backup, workspace=filled.folder)


def test_a_restore_changes_nothing_while_a_question_file_is_held_open(filled, backup, monkeypatch):
    def refuse(path, target, rename=Path.rename):  # As Windows does.
        if path == filled.questions:
            raise PermissionError(13, "Access is denied")
        return rename(path, target)

    api.new_class(filled, "Later", [])
    before = contents(filled)
    monkeypatch.setattr(Path, "rename", refuse)
    with pytest.raises(examsmith.UserError, match="close that"):
        examsmith.restore(backup, workspace=filled.folder)
    assert contents(filled) == before


def test_a_restore_that_fails_halfway_leaves_what_was_there(filled, backup, monkeypatch):
    def full(db):
        raise OSError(28, "No space left on device")

    api.new_class(filled, "Later", [])
    before = contents(filled)
    monkeypatch.setattr(restore, "tables", full)
    with pytest.raises(examsmith.UserError, match="No space"):
        examsmith.restore(backup, workspace=filled.folder)
    assert contents(filled) == before

"""Files reach the output folder all together or not at all, and a damaged cache costs only time."""

import errno
import itertools
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Barrier

import examsmith
import pytest
from examsmith.cache import read_cached, write_cached
from examsmith.writers.files import File, Settings, save
from examsmith.writers.formats import files_of
from systems import cache_in

NAMES = ("exam/students/papers", "exam/teacher/key", "exam/teacher/record")
OLD_RECORD = Path(__file__).parents[1] / "records" / "exam-v1.json"


def files(content, names=NAMES):
    return [File("key", name, [content]) for name in names]


def contents(folder):
    return {
        path.relative_to(folder).as_posix(): path.is_file() and path.read_bytes()
        for path in folder.rglob("*")
    }


def visible(folder):
    return [(folder / name).read_bytes() for name in NAMES if (folder / name).exists()]


@pytest.mark.parametrize("failure", [PermissionError, KeyboardInterrupt])
@pytest.mark.parametrize("failing", range(7))
def test_a_failure_at_any_move_changes_nothing(tmp_path, monkeypatch, failure, failing):
    save(files(b"old"), tmp_path)
    before, moves, replace = contents(tmp_path), itertools.count(), Path.replace

    def refusing(source, target):
        if next(moves) == failing:
            raise failure(errno.EACCES, "Permission denied", str(source))
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", refusing)
    with pytest.raises((examsmith.UserError, KeyboardInterrupt)) as caught:
        save(files(b"new", [*NAMES, "exam/more/pages"]), tmp_path, force=True)
    assert contents(tmp_path) == before
    if failure is PermissionError:
        assert str(caught.value).startswith(str(tmp_path / "exam"))


def test_a_file_where_a_folder_must_go_changes_nothing(tmp_path):
    save(files(b"old", [NAMES[0], "exam/teacher"]), tmp_path)
    before = contents(tmp_path)
    with pytest.raises(examsmith.UserError, match="teacher"):
        save(files(b"new"), tmp_path, force=True)
    assert contents(tmp_path) == before


KILLED = """
import itertools, os, sys
from pathlib import Path
from examsmith.writers.files import File, save

folder, last, *names = sys.argv[1:]
changes = itertools.count()

def die(event, arguments):
    is_change = event in ("os.rename", "os.remove", "os.rmdir")
    # Only Windows has lock files. They are not counted, so that a number is one step everywhere.
    if is_change and not str(arguments[0]).endswith("-lock") and next(changes) == int(last):
        os._exit(9)

sys.addaudithook(die)
save([File("key", name, [b"new"]) for name in names], Path(folder), force=True)
"""


def test_the_next_run_finishes_or_undoes_one_that_was_killed(tmp_path):
    outcomes = set()
    for last in itertools.count():
        folder = tmp_path / str(last)
        save(files(b"old"), folder)
        if not subprocess.run([sys.executable, "-c", KILLED, folder, str(last), *NAMES]).returncode:
            break
        assert len(set(visible(folder))) <= 1
        save(files(b"other", ["other"]), folder)
        assert sorted(path.name for path in folder.iterdir()) == ["exam", "other"]
        outcomes.add(tuple(visible(folder)))
    assert outcomes == {(b"old",) * 3, (b"new",) * 3}


def test_finishing_a_killed_run_replaces_nothing_that_was_saved_since(tmp_path):
    save(files(b"old"), tmp_path)
    subprocess.run([sys.executable, "-c", KILLED, tmp_path, "4", *NAMES])
    (tmp_path / NAMES[2]).write_bytes(b"mine")
    save([], tmp_path)
    assert visible(tmp_path) == [b"new", b"new", b"mine"]


def test_only_our_own_hidden_folders_are_cleared(tmp_path):
    for path in (".examsmith-k3_x9abc/0", ".examsmith-settings/notes.txt"):
        (tmp_path / path).parent.mkdir()
        (tmp_path / path).touch()
    save([], tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == [".examsmith-settings"]


@pytest.mark.parametrize("force", [False, True])
def test_runs_at_once_never_mix(tmp_path, force):
    drafted = Barrier(4, timeout=60)

    def run(content):
        def slowly():
            yield from files(content)
            drafted.wait()

        try:
            return save(slowly(), tmp_path, force) and content
        except examsmith.UserError as error:
            assert "--force" in str(error)

    with ThreadPoolExecutor(4) as pool:
        saved = list(filter(None, pool.map(run, [b"a", b"b", b"c", b"d"])))
    assert len(saved) == (4 if force else 1)
    assert visible(tmp_path) in [[content] * 3 for content in saved]
    assert [path.name for path in tmp_path.iterdir()] == ["exam"]


@pytest.mark.parametrize("force", [False, True])
def test_a_record_of_format_1_stays_when_its_paper_is_written_again(tmp_path, force):
    paper = examsmith.read_record(OLD_RECORD)
    record = dict(examsmith.write(paper, tmp_path, format="json"))["record"]
    shutil.copy(OLD_RECORD, record)
    examsmith.write(examsmith.read_record(record), tmp_path, format="md", force=force)
    assert record.read_bytes() == OLD_RECORD.read_bytes()

    record.write_bytes(OLD_RECORD.read_bytes().replace(b'"label":"A"', b'"label":"Z"'))
    with pytest.raises(examsmith.UserError, match="--force"):
        examsmith.write(paper, tmp_path, format="json")


def test_the_cache_gives_back_only_what_was_written(tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_cache_path", lambda _: tmp_path)
    write_cached("a/b", b"0.125")
    stored = (tmp_path / "a/b").read_bytes()
    assert read_cached("a/b") == b"0.125"
    for damaged in (b"", stored[:-1], stored.replace(b"0.125", b"0.126"), bytes(len(stored))):
        (tmp_path / "a/b").write_bytes(damaged)
        assert read_cached("a/b") is None
    write_cached("a/b/under-a-file", b"x")
    assert read_cached("a/b/under-a-file") is read_cached("a") is None


def test_damaged_compiled_layouts_are_compiled_again(tmp_path):
    command = [sys.executable, "-m", "examsmith", "worksheet", "mse", "-n", "1", "--seed", "1"]
    command += ["--format", "qti", "-o", "-"]
    environment = os.environ | cache_in(tmp_path)
    expected = subprocess.check_output(command, env=environment)
    cached = list(tmp_path.glob("**/layouts/*"))
    for path in cached:
        whole = path.read_bytes()
        path.write_bytes(whole[:400] + bytes(64) + whole[464:])
    assert cached and subprocess.check_output(command, env=environment) == expected


def test_each_html_file_is_the_same_in_whatever_order_they_are_read():
    paper = examsmith.exam("model-evaluation", versions=2, seed=5)

    def contents(files):
        return {file.role: b"".join(file.chunks) for file in files}

    in_order = contents(files_of(paper, "html", Settings()))
    assert contents([*files_of(paper, "html", Settings())][::-1]) == in_order
    for role, content in in_order.items():
        alone = (file for file in files_of(paper, "html", Settings()) if file.role == role)
        assert contents(alone) == {role: content}

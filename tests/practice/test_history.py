import signal
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from examsmith.api.studying import drill, progress
from examsmith.errors import UserError
from examsmith.practice.schedule import reviewed
from systems import WINDOWS, not_on_windows


def sql(history, script):
    history.path.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(history.path)) as db:
        db.executescript(script)


def rows(history, query):
    with closing(sqlite3.connect(history.path)) as db:
        return db.execute(query).fetchall()


@pytest.fixture
def old(history):
    sql(
        history,
        (Path(__file__).parents[1] / "records" / "history-v1.sql").read_text(encoding="utf-8"),
    )
    return history


def assert_nothing_lost(history, count):
    """Every answer is there, and the schedule is what those answers give one after another."""
    answers = rows(history, "SELECT skill, mark, at FROM answers ORDER BY id")
    assert len(answers) == count
    replayed = {}
    for skill, mark, at in answers:
        replayed[skill] = reviewed(skill, replayed.get(skill), mark, at)
    assert history.tallies() == replayed


def start(history, *arguments):
    command = [sys.executable, "-m", "examsmith", "drill", "mse", "--kind", "number", *arguments]
    return subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8",
        preexec_fn=None if WINDOWS else lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )  # fmt: skip


def test_version_1_opens_though_the_bank_has_lost_a_skill_and_a_mistake(old):
    report = progress(history=old)
    assert (report.answered, report.correct, report.elsewhere) == (4, 1, ["lost_skill"])
    assert [(m.id, m.made) for m in report.mistakes] == [("no_division", 2)]
    assert [skill.id for skill in report.due] == ["mse", "sse"]
    attempt = drill(history=old, seed=1).next()
    assert ("no_division",) in [option.mistakes for option in attempt.question.options]
    attempt.answer("ABCD"[attempt.question.key])
    assert old.tallies()["mse"].answered == 3
    assert "lost_skill" in old.tallies()


def test_looking_creates_no_file(history):
    drill("mse", history=history).next()
    assert progress(history=history).answered == 0
    assert not history.path.parent.exists()


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda h: sql(h, "PRAGMA user_version = 2"), "newer examsmith"),
        (lambda h: sql(h, "PRAGMA application_id = 0; PRAGMA user_version = 0"), "damaged"),
        (lambda h: sql(h, "DROP TABLE skills"), "damaged"),
        (lambda h: sql(h, "UPDATE skills SET stability = 'x'"), "damaged"),
        (lambda h: h.path.write_bytes(b"my notes\n" * 50), "damaged"),
        (lambda h: h.path.write_bytes(h.path.read_bytes()[:6000]), "damaged"),
    ],
)
def test_a_newer_or_damaged_file_is_refused_and_left_alone(old, cli, spoil, message):
    spoil(old)
    before = old.path.read_bytes()
    for command in (["drill", "mse"], ["progress"]):
        error = cli(*command, code=1, input="a\n").stderr
        assert message in error
        assert str(old.path) in error
    assert old.path.read_bytes() == before


def test_damage_among_the_answers_is_found_before_anything_is_written(old):
    [(page,)] = rows(old, "SELECT rootpage FROM sqlite_master WHERE name = 'answers'")
    [(size,)] = rows(old, "PRAGMA page_size")
    content = bytearray(old.path.read_bytes())
    content[(page - 1) * size + 10 : (page - 1) * size + 12] = b"\0\1"  # The second row's place.
    old.path.write_bytes(content)
    with pytest.raises(UserError, match="damaged"):
        drill("mse", history=old).next().answer("a")
    assert old.path.read_bytes() == content


def test_an_answer_that_cannot_be_saved_is_not_judged(history):
    attempt = drill("mse", kind="choice", history=history).next()
    history.path.parent.parent.write_text("a file where the folder should be")
    with pytest.raises(UserError, match="cannot be read or saved"):
        attempt.answer("a")
    assert attempt.result is None


def test_the_next_question_and_progress_never_read_the_answers(old):
    sql(old, "DROP TABLE answers")
    assert drill(history=old).next().question.skill == "mse"
    assert progress(history=old).answered == 4


@not_on_windows("signals that one process can send to another")
@pytest.mark.parametrize("name", ["SIGINT", "SIGKILL"])
def test_an_answer_is_safe_once_its_feedback_shows(history, name):
    with start(history) as process:
        for _ in range(3):
            process.stdin.write("987654\n")
            process.stdin.flush()
            assert any("Not right" in line for line in process.stdout)
        process.send_signal(getattr(signal, name))
        rest = process.stdout.read()
    if name == "SIGINT":
        assert process.returncode == 0
        assert "0 of 3 right" in rest
    assert_nothing_lost(history, 3)


def test_two_drills_at_once(history):
    processes = [start(history, "-n", "15") for _ in range(2)]
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda process: process.communicate("987654\n" * 15), processes))
    assert [process.returncode for process in processes] == [0, 0]
    assert_nothing_lost(history, 30)


def test_threads_lose_nothing_and_a_double_click_counts_once(history):
    sitting = drill("mse", "sse", kind="choice", history=history, seed=1)
    attempts = [sitting.next() for _ in range(16)]
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda one: one.answer("a"), [one for one in attempts for _ in range(2)]))
    assert_nothing_lost(history, 16)

"""`run.py`, and the files that a teacher double-clicks."""

import os
import re
import runpy
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from systems import WINDOWS, not_on_windows

ROOT = Path(__file__).parents[2]
STARTER = "examsmith-windows.bat" if WINDOWS else "examsmith-mac.command"


@pytest.fixture
def folder(tmp_path):
    (made := tmp_path / "내 문서 (1)").mkdir()
    for name in (STARTER, "run.py", "pyproject.toml", "constraints.txt"):
        shutil.copy(ROOT / name, made)
    return made


def double_click(folder, programs):
    command = ["cmd", "/c", STARTER] if WINDOWS else [folder / STARTER]
    environment = os.environ | {"PATH": os.pathsep.join(map(str, programs))}
    ended = subprocess.run(command, input=b"\n", cwd=folder, env=environment, capture_output=True)
    return ended.returncode, ended.stdout.decode(errors="replace")


def test_without_python_it_says_where_to_get_one(folder):
    code, said = double_click(folder, [folder])
    assert (code, said.count("https://www.python.org/downloads/")) == (1, 2)


@pytest.mark.parametrize("code", [0, 1])
def test_with_python_it_serves_and_passes_on_a_failure(folder, code):
    (folder / "run.py").write_bytes(b"import sys; print(sys.argv[1:]); sys.exit(%d)" % code)
    ended, said = double_click(folder, [Path(sys.executable).parent, os.environ["PATH"]])
    assert (ended, "['serve']" in said) == (code, True)


def test_line_endings_suit_each_shell():
    batch = (ROOT / "examsmith-windows.bat").read_bytes()
    assert batch.startswith(b"@echo off") and batch.count(b"\n") == batch.count(b"\r\n")
    assert b"\r" not in (ROOT / "examsmith-mac.command").read_bytes()


def test_it_installs_once_and_again_after_a_failure_or_a_move(folder, monkeypatch):
    installs, exit_codes = [], [1, 0, 0]

    def create(path, **_):
        path.mkdir(exist_ok=True)
        (path / "pyvenv.cfg").write_text(f"executable = {sys.executable}", encoding="utf-8")

    def run(command, cwd, **_):
        if "install" in command:
            installs.append(cwd.name)
            subprocess.CompletedProcess(command, exit_codes.pop(0)).check_returncode()

    def set_up(where):
        runpy.run_path(str(where / "run.py"))["set_up"]("")

    monkeypatch.setattr("venv.create", create)
    monkeypatch.setattr("subprocess.run", run)
    (folder / "templates" / "html").mkdir(parents=True)
    (folder / "templates" / "html" / "math.woff2").touch()
    with pytest.raises(SystemExit, match=r"(?s)설치하지 못했습니다.*installation failed"):
        set_up(folder)
    set_up(folder)
    set_up(folder)
    set_up(folder.rename(folder.with_name("moved")))
    assert installs == [folder.name, folder.name, "moved"]


@not_on_windows("SIGTERM")
def test_terminating_run_py_stops_the_server():
    script = (
        "import sys, run; run.set_up = len; run.PYTHON = sys.executable;"
        "run.main(['serve', '--port', '0', '--no-browser'])"
    )
    with subprocess.Popen([sys.executable, "-c", script], cwd=ROOT, stdout=subprocess.PIPE) as app:
        port = int(re.search(rb"127\.0\.0\.1:(\d+)", app.stdout.readline())[1])
        app.terminate()
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.1", port))

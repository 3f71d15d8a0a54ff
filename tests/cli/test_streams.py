"""Commands whose standard streams are closed or broken, and `run.py` under a signal."""

import os
import re
import socket
import subprocess
import sys
from pathlib import Path

import pytest

EXAMSMITH = [sys.executable, "-m", "examsmith"]


def run(arguments, redirection, folder, **streams):
    command = ["sh", "-c", f'exec "$@" {redirection}', "sh", *EXAMSMITH, *arguments.split()]
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
    return subprocess.run(command, cwd=folder, encoding="utf-8", timeout=120, **streams)


@pytest.fixture
def broken_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    yield writer
    os.close(writer)


@pytest.mark.parametrize("redirection", ["<&-", ">&-", "2>&-", "<&- >&- 2>&-", "2</dev/null"])
def test_files_are_written_whatever_is_closed(tmp_path, redirection):
    result = run("worksheet mse -n 2", redirection, tmp_path)
    assert (result.returncode, result.stderr) == (0, "")
    assert len(list((tmp_path / "output").iterdir())) == 4


@pytest.mark.parametrize("arguments", ["list", "--help", "worksheet mse -o -", "new mine -o -"])
def test_a_result_that_cannot_be_printed_is_an_error(tmp_path, arguments, broken_pipe):
    result = run(arguments, ">&-", tmp_path)
    assert result.returncode == 1 and re.fullmatch(
        r".*Standard output is closed.*\n", result.stderr
    )
    result = run(arguments, "", tmp_path, stdout=broken_pipe)
    assert (result.returncode, result.stderr) == (1, "")


def test_a_broken_standard_error_changes_neither_the_result_nor_the_code(tmp_path, broken_pipe):
    result = run("worksheet mse -o -", "", tmp_path, stderr=broken_pipe)
    assert result.returncode == 0 and result.stdout.rstrip().endswith("</html>")
    assert run("list --no-such", "", tmp_path, stderr=broken_pipe).returncode == 2


def test_a_drill_with_closed_input_says_so(tmp_path):
    result = run("drill mse", "<&-", tmp_path)
    assert result.returncode == 1 and re.fullmatch(r"Error: .*standard input.*\n", result.stderr)


def test_terminating_run_py_stops_the_server():
    script = (
        "import pathlib, sys, run; run.set_up = len;"
        "run.PROGRAMS = pathlib.Path(sys.executable).parent;"
        "run.main(['serve', '--port', '0', '--no-browser'])"
    )
    root = Path(__file__).parents[2]
    with subprocess.Popen([sys.executable, "-c", script], cwd=root, stdout=subprocess.PIPE) as app:
        port = int(re.search(rb"127\.0\.0\.1:(\d+)", app.stdout.readline())[1])
        app.terminate()
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.1", port))

"""Commands whose standard streams are closed or broken."""

import os
import re
import subprocess

import pytest
from systems import EXAMSMITH, not_on_windows

PRINTING = ["list", "--help", "worksheet mse -o -", "new mine -o -"]
needs_sh = not_on_windows("shell that closes a stream")


def run(arguments, redirection, folder, **streams):
    shell = ["sh", "-c", f'exec "$@" {redirection}', "sh"] if redirection else []
    command = [*shell, *EXAMSMITH, *arguments.split()]
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
    return subprocess.run(command, cwd=folder, encoding="utf-8", timeout=120, **streams)


@pytest.fixture
def broken_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    yield writer
    os.close(writer)


@needs_sh
@pytest.mark.parametrize("redirection", ["<&-", ">&-", "2>&-", "<&- >&- 2>&-", "2</dev/null"])
def test_files_are_written_whatever_is_closed(tmp_path, redirection):
    result = run("worksheet mse -n 2", redirection, tmp_path)
    assert (result.returncode, result.stderr) == (0, "")
    assert len(list((tmp_path / "output").iterdir())) == 4


@needs_sh
@pytest.mark.parametrize("arguments", PRINTING)
def test_a_result_that_cannot_be_printed_is_an_error(tmp_path, arguments):
    result = run(arguments, ">&-", tmp_path)
    assert result.returncode == 1 and re.fullmatch(
        r".*Standard output is closed.*\n", result.stderr
    )


@pytest.mark.parametrize("arguments", PRINTING)
def test_a_reader_that_leaves_early_gets_no_message(tmp_path, arguments, broken_pipe):
    result = run(arguments, "", tmp_path, stdout=broken_pipe)
    assert (result.returncode, result.stderr) == (1, "")


def test_a_broken_standard_error_changes_neither_the_result_nor_the_code(tmp_path, broken_pipe):
    result = run("worksheet mse -o -", "", tmp_path, stderr=broken_pipe)
    assert result.returncode == 0 and result.stdout.rstrip().endswith("</html>")
    assert run("list --no-such", "", tmp_path, stderr=broken_pipe).returncode == 2


@needs_sh
def test_a_drill_with_closed_input_says_so(tmp_path):
    result = run("drill mse", "<&-", tmp_path)
    assert result.returncode == 1 and re.fullmatch(r"Error: .*standard input.*\n", result.stderr)

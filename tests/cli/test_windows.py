"""What Windows does its own way: code pages, wildcards, long paths, and files that Excel holds."""

import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from examsmith.cli import shell
from examsmith.errors import UserError
from examsmith.writers.files import File, save
from systems import EXAMSMITH, WINDOWS


@contextmanager
def held(path):
    """Open in a program that shares it with no other. Elsewhere, Windows' refusal is imitated."""
    if WINDOWS:
        import _winapi

        handle = _winapi.CreateFile(str(path), _winapi.GENERIC_READ, 0, 0, 3, 0, 0)  # 3: existing
        try:
            yield
        finally:
            _winapi.CloseHandle(handle)
        return

    def refusing(method):
        def call(self, *arguments, **named):
            if self.resolve() == path.resolve():
                raise PermissionError(13, "Permission denied", str(self))
            return method(self, *arguments, **named)

        return call

    with pytest.MonkeyPatch.context() as patch:
        for name in ("open", "replace"):
            patch.setattr(Path, name, refusing(getattr(Path, name)))
        yield


def test_a_held_input_says_to_close_it(cli, tmp_path):
    (roster := tmp_path / "1반 명단.csv").write_bytes(b"name\nAnn\nBo\n")
    with held(roster):
        assert "close it" in cli("exam", "model-evaluation", "--roster", roster, code=1).stderr


def test_a_held_output_says_to_close_it_and_no_file_changes(tmp_path):
    def files(content):
        return [File("scores", name, [content]) for name in ("a.html", "b.xlsx", "c.html")]

    save(files(b"old"), tmp_path)
    with held(tmp_path / "b.xlsx"), pytest.raises(UserError, match=r"b\.xlsx.*close it"):
        save(files(b"new"), tmp_path, force=True)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"] * 3


def test_a_path_too_long_for_windows_is_called_so(tmp_path, monkeypatch):
    def chunks():
        monkeypatch.setattr(sys, "platform", "win32")
        raise FileNotFoundError(2, "No such file or directory", str(tmp_path / ("x" * 250)))
        yield

    with pytest.raises(UserError, match="too long for Windows"):
        save([File("scores", "a.xlsx", chunks())], tmp_path)


@pytest.mark.parametrize(("code_page", "written_in"), [("cp949", "cp949"), ("cp1252", "utf-8")])
def test_redirected_korean_can_be_read(code_page, written_in):
    environment = os.environ | {"PYTHONIOENCODING": code_page}
    printed = subprocess.check_output([*EXAMSMITH, "list", "mse", "--lang", "ko"], env=environment)
    assert "평균제곱오차" in printed.decode(written_in)


def test_only_stars_and_question_marks_are_wildcards(tmp_path, monkeypatch):
    for name in ("scores1.xlsx", "scores[1].xlsx"):
        (tmp_path / name).touch()
    monkeypatch.chdir(tmp_path)
    kept = ["scores[1].xlsx", "$PATH, 5%%", "Why?", "~$scores1.xlsx"]
    monkeypatch.setattr(sys, "argv", ["examsmith", *kept, "*[1].xlsx", "~/scans"])
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        expanded = shell._arguments()
    assert expanded == [*kept, "scores[1].xlsx", f"{Path.home()}/scans"]

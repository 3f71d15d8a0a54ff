"""Finds and reads the question files in a teacher's folder."""

from collections.abc import Iterator
from pathlib import Path

from .files import SPREADSHEETS, read_spec
from .schema import FileSpec

_NOT_QUESTIONS = {"exams", "lessons", "balance", "output"}


def question_files(folder: Path) -> Iterator[Path]:
    """Those at most one folder down. A link that leads out of the folder is not followed."""
    for path in sorted([*folder.glob("*"), *folder.glob("*/*")]):
        parts = path.relative_to(folder).parts
        hidden = any(part.startswith((".", "~$")) or part in _NOT_QUESTIONS for part in parts)
        inside = path.resolve().is_relative_to(folder.resolve())
        if inside and not hidden and path.is_file() and _is_question_file(path):
            yield path


def _is_question_file(path: Path) -> bool:
    if path.suffix.lower() in SPREADSHEETS:
        from .spreadsheet import holds_questions

        return holds_questions(path)
    return path.name.lower().endswith((".toml", ".toml.txt"))  # Notepad adds the .txt.


def read_own(path: Path) -> FileSpec:
    if path.suffix.lower() in SPREADSHEETS:
        from .spreadsheet import read_spreadsheet

        return read_spreadsheet(path)
    return read_spec(path, FileSpec)

"""Which files in a teacher's folder are question files or blueprints, and the id of each."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from unicodedata import normalize

from ..errors import UserError
from ..reading import read_text
from .files import MAX_BYTES, SPREADSHEETS

_NOT_QUESTIONS = {"exams", "lessons", "balance", "output"}  # Subfolders that are not searched.
# A blueprint has a [subjects] table, and no question file does.
_SUBJECT = re.compile(r"^[ \t]*\[ *subjects *[.\]]", re.MULTILINE)


def id_of(path: Path) -> str:
    return re.sub(r"[\s.]+", "_", normalize("NFC", path.stem.lower().removesuffix(".toml")))


def question_files(folder: Path, only: str | None = None) -> Iterator[Path]:
    """With `only`, those of that id."""
    return filter(_is_question_file, _files_in(folder, only))


def loose_blueprints(given: Path) -> Iterator[Path]:
    """That file, or those among that folder's question files, if they are blueprints."""
    return filter(_is_blueprint, _files_in(given) if given.is_dir() else [given])


def _files_in(folder: Path, only: str | None = None) -> Iterator[Path]:
    """Those at most one folder down. A link that leads out of the folder is not followed."""
    paths = [*folder.glob("*"), *folder.glob("*/*")]
    for path in sorted(path for path in paths if only is None or id_of(path) == only):
        parts = path.parts[len(folder.parts) :]
        hidden = any(part.startswith((".", "~$")) or part in _NOT_QUESTIONS for part in parts)
        if hidden or not path.is_file():
            continue
        may_lead_out = parts[1:] or path.is_symlink()
        if not may_lead_out or path.resolve().is_relative_to(folder.resolve()):
            yield path


def _is_question_file(path: Path) -> bool:
    if path.suffix.lower() in SPREADSHEETS:
        from .spreadsheet import holds_questions

        return holds_questions(path)
    return _is_toml(path) and not _is_blueprint(path)


def _is_toml(path: Path) -> bool:
    return path.name.lower().endswith((".toml", ".toml.txt"))  # Notepad adds the .txt.


def _is_blueprint(path: Path) -> bool:
    with suppress(UserError):  # Reading it as a question file will say what is wrong.
        return _is_toml(path) and bool(_SUBJECT.search(read_text(path, MAX_BYTES)))
    return False

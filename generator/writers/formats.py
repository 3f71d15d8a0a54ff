"""The formats, each imported only when it is asked for."""

from collections.abc import Collection, Iterator
from importlib import import_module

from ..errors import UserError, unknown
from ..paper.model import Paper
from .files import File, Settings

_MODULES = {
    "html": "html.paper",
    "md": "markdown",
    "json": "record",
    "pdf": "pdf.paper",
    "docx": "docx.paper",
    "moodle": "moodle",
    "qti": "qti",
    "anki": "anki",
    "practice": "practice",
}
FORMATS = tuple(_MODULES)
EXPORTS = ("moodle", "qti", "anki")
MAX_ITEMS = 5000  # questions times variants, in an export
_PRACTICE_VARIANTS = 6


def usual_versions(formats: Collection[str]) -> int:
    """A practice page needs spare versions, for "another like this"."""
    return _PRACTICE_VARIANTS if "practice" in formats else 1


def check_export_size(questions: int, versions: int, formats: Collection[str] = EXPORTS) -> None:
    """A command calls this before it draws, so that a refusal does not cost a long job."""
    if questions * versions > MAX_ITEMS and any(name in EXPORTS for name in formats):
        raise UserError("export.too_many", size=questions * versions, high=MAX_ITEMS)


def files_of(paper: Paper, format: str, settings: Settings) -> Iterator[File]:
    """The files in order, the one to hand out first. Use each up before taking the next."""
    if format not in _MODULES:
        raise unknown("format", format, FORMATS)
    files: Iterator[File] = import_module(f".{_MODULES[format]}", __package__).files(
        paper, settings
    )
    return files

"""The formats, each imported only when it is asked for."""

from collections.abc import Iterator
from importlib import import_module

from ..errors import unknown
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


def files_of(paper: Paper, format: str, settings: Settings) -> Iterator[File]:
    """The files in order, the one to hand out first. Use each up before taking the next."""
    if format not in _MODULES:
        raise unknown("format", format, FORMATS)
    files: Iterator[File] = import_module(f".{_MODULES[format]}", __package__).files(
        paper, settings
    )
    return files

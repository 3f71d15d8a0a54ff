"""`write`, for a new paper or a saved record."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from ..notices import warn
from ..paper import record
from ..paper.model import Paper
from ..paper.validate_record import check_whole
from ..paper.versions import Progress
from ..writers.files import LAYOUTS, PAGES, ROOMS, File, Settings, readership, save
from ..writers.formats import (
    FORMATS,
    PRACTICE_VERSIONS,
    check_export_size,
    files_of,
    is_practice,
    usual_versions,
)
from .arguments import FilePath, Folders, one_of, open_bank, several

__all__ = [
    "FORMATS",
    "LAYOUTS",
    "ROOMS",
    "File",
    "Paper",
    "Progress",
    "Settings",
    "check_export_size",
    "format_names",
    "is_practice",
    "paper_files",
    "read_record",
    "settings_of",
    "usual_versions",
    "write",
]

_ON_PAPER = {"pdf", "docx", "html", "md"}  # A worksheet in these gets a responses sheet.


def format_names(format: str | Iterable[str]) -> list[str]:
    return [one_of("format", name, FORMATS) for name in several(format)]


def settings_of(page: str = "a4", layout: str = "auto", room: str = "normal") -> Settings:
    return Settings(
        one_of("page", page, PAGES),
        layout=one_of("layout", layout, LAYOUTS),
        room=one_of("room", room, ROOMS),
    )


def paper_files(
    paper: Paper, formats: Iterable[str], settings: Settings, bank: Folders | None = None
) -> Iterator[tuple[str, File]]:
    """Who each file is for, and the file: those of each format, the record, the responses sheet.

    A practice page contains its answers. So that it does not give away a real paper, it gets
    other questions from `bank`. If `bank` is None it keeps the paper's, and is for the teacher.
    """
    formats = list(dict.fromkeys([*formats, "json"]))
    is_real = not (paper.practice or (is_practice(formats) and not paper.exam))
    reader = "teacher"
    for name in formats:
        shown, holds_key = paper, name == "practice" and is_real
        if holds_key and bank is not None:
            from ..paper.practice_paper import practice_paper

            shown, holds_key = practice_paper(paper, open_bank(bank), PRACTICE_VERSIONS), False
        for file in files_of(shown, name, settings):
            if holds_key:
                warn("exam.practice_holds_key")
                yield "teacher", file._replace(path=file.path.replace("/students/", "/teacher/"))
            else:  # A file without a role is a picture of the page before it.
                yield (reader := readership(file.role) if file.role else reader), file
    if paper.exam or not _ON_PAPER.isdisjoint(formats):
        from ..writers.responses import responses_file

        yield "teacher", responses_file(paper)


def read_record(path: FilePath) -> Paper:
    """A saved record, checked throughout, so that no writer stops halfway at a damaged one."""
    paper = record.read_record(Path(path))
    check_whole(paper)
    return paper


def paper_of(given: Paper | FilePath) -> Paper:
    return given if isinstance(given, Paper) else read_record(given)


def write(
    paper: Paper,
    folder: FilePath = "output",
    *,
    format: str | Iterable[str] = "html",
    page: str = "a4",
    layout: str = "auto",
    room: str = "normal",
    bank: Folders | None = None,
    force: bool = False,
    progress: Progress | None = None,
) -> list[tuple[str, Path]]:
    """Save a paper and its record. Returns what each file is ("key") and its path."""
    settings = settings_of(page, layout, room)._replace(progress=progress)
    files = paper_files(paper, format_names(format), settings, bank)
    return save((file for _, file in files), Path(folder), force)

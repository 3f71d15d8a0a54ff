"""`write`."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from ..paper.model import Paper
from ..paper.versions import Progress
from ..writers.files import PAGES, File, Settings, save
from ..writers.formats import FORMATS, files_of
from .arguments import Place, one_of, several


def paper_files(
    paper: Paper,
    format: str | Iterable[str] = "html",
    page: str = "a4",
    progress: Progress | None = None,
) -> Iterator[File]:
    """The files of each format, then the record."""
    formats = [one_of("format", name, FORMATS) for name in [*several(format), "json"]]
    settings = Settings(one_of("page", page, PAGES), progress)
    return (file for one in dict.fromkeys(formats) for file in files_of(paper, one, settings))


def write(
    paper: Paper,
    folder: Place = "output",
    *,
    format: str | Iterable[str] = "html",
    page: str = "a4",
    force: bool = False,
    progress: Progress | None = None,
) -> list[tuple[str, Path]]:
    """Save a paper and its record. Returns what each file is ("key") and its path."""
    return save(paper_files(paper, format, page, progress), Path(folder), force)

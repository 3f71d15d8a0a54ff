"""The `json` format: the record itself."""

from collections.abc import Iterator

from ..paper.model import Paper
from ..paper.record import record_chunks
from .files import File, Settings, paper_file


def files(paper: Paper, settings: Settings) -> Iterator[File]:
    yield paper_file(paper, "record", "json", record_chunks(paper))

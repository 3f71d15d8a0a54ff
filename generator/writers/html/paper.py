"""The `html` format."""

from collections.abc import Iterator

from ...paper.model import Paper
from ..files import File, Settings, paper_file
from ..layouts import render


def files(paper: Paper, settings: Settings) -> Iterator[File]:
    for role in ("worksheet", "key"):
        page = render(f"html/{role}.html", paper=paper, lang=paper.lang, page=settings.page)
        yield paper_file(paper, role, "html", page)

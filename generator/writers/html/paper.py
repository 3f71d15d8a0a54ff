"""The `html` format."""

from collections.abc import Iterator

from ...paper.model import Paper
from ..files import File, Settings, paper_file
from ..layouts import render
from ..printing.headings import roles
from ..printing.layout import layout_for


def files(paper: Paper, settings: Settings) -> Iterator[File]:
    for role in roles(paper):
        layout, values = layout_for(paper, role, settings)
        yield paper_file(paper, role, "html", render(f"html/{layout}.html", **values))

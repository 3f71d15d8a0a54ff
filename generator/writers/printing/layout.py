"""Which Jinja layout writes a role's page, in HTML or in Markdown, and what it is given."""

from typing import Any

from ...paper.model import Paper
from ..files import Settings


def layout_for(paper: Paper, role: str, settings: Settings) -> tuple[str, dict[str, Any]]:
    """The layout's name, without its folder or extension, and its values."""
    values = {"paper": paper, "lang": paper.lang, "page": settings.page}
    if not paper.exam:
        return role, values
    # A worksheet is the quickest job there is, and needs none of these.
    from . import fitting, grids, headings, jobs

    return f"exam-{role}", {
        **values,
        "title": headings.title(paper, role),
        "subjects": headings.subjects(paper),
        "versions": jobs.counted(paper, role, settings.progress),
        "headings": headings,
        "grids": grids,
        "fitting": fitting,
    }

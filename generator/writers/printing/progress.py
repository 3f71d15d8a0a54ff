"""One count of progress through all of a format's files."""

from collections.abc import Iterator

from ...paper.model import Paper, Version
from ...paper.versions import Progress
from .headings import roles


def counted(paper: Paper, role: str, progress: Progress | None) -> Iterator[Version]:
    """The versions, each reported once it is written. An exam's key is too quick to count."""
    passes = [one for one in roles(paper) if one != "key" or not paper.exam]
    count = len(paper.versions)
    for done, version in enumerate(paper.versions, passes.index(role) * count + 1):
        yield version
        if progress:
            progress(done, len(passes) * count)

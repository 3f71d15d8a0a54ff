"""Long jobs: one count of progress through all of a format's files, and work on two cores."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from ...paper.model import Paper, Version
from ...paper.versions import Progress
from ...parallel import in_order
from .headings import roles

Job = TypeVar("Job")
Result = TypeVar("Result")

_WORKERS = 2  # Each holds a batch's pages in memory.


def counted(paper: Paper, role: str, progress: Progress | None) -> Iterator[Version]:
    """The versions, each reported once it is written. An exam's key is too quick to count."""
    passes = [one for one in roles(paper) if one != "key" or not paper.exam]
    count = len(paper.versions)
    for done, version in enumerate(paper.versions, passes.index(role) * count + 1):
        yield version
        if progress:
            progress(done, len(passes) * count)


def in_parallel(work: Callable[[Job], Result], jobs: Iterable[Job]) -> Iterator[Result]:
    """In order, and never far ahead. Threads will do, since Typst lets go of Python's lock."""
    return in_order(ThreadPoolExecutor(_WORKERS), work, jobs, ahead=_WORKERS)

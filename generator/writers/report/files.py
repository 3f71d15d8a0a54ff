"""Names the files of one marking."""

import re
from collections.abc import Iterator, Sequence
from itertools import count
from urllib.parse import quote

from ...marking.fresh import Fresh
from ...marking.model import Marks, Result
from ...paper.versions import Progress
from ..files import File
from .class_page import report_chunks
from .scores import scores_chunks
from .student_page import StudentPages


def result_files(marks: Marks, fresh: Fresh, progress: Progress | None = None) -> Iterator[File]:
    """The report, the scores, then the students' pages, of which only the first has a role."""
    name = marks.paper.name
    # Two classes may sit one exam, so each responses file has a folder of its own.
    source = _safe(marks.source.replace(f"{name}-responses", ""))
    folder = f"{name}/results-{source}" if source else f"{name}/results"
    pages = page_names(marks.students)
    links = [page and quote(page) for page in pages]
    yield File("report", f"{folder}/{name}-report.html", report_chunks(marks, links))
    yield File("scores", f"{folder}/{name}-scores.xlsx", scores_chunks(marks))
    writer = StudentPages(marks.paper, fresh)
    owed = [(page, result) for page, result in zip(pages, marks.students, strict=True) if page]
    for done, (page, result) in enumerate(owed, 1):
        yield File("feedback" if done == 1 else "", f"{folder}/{page}", writer.chunks(result))
        if progress:
            progress(done, len(owed))


def page_names(results: Sequence[Result]) -> list[str | None]:
    """All differ, even where case does not count. The absent get no page: it holds the key."""
    taken: set[str] = set()
    names: list[str | None] = []
    for result in results:
        student = result.student
        stem = f"{_safe(student.name) or 'student'}-{_safe(student.number or result.version)}"
        numbered = (stem if n == 1 else f"{stem}-{n}" for n in count(1))
        free = next(one for one in numbered if one.casefold() not in taken)
        taken.add(free.casefold())
        names.append(None if result.absent else f"feedback/{free}.html")
    return names


def _safe(text: str) -> str:
    return re.sub(r"\W+", "-", text)[:30].strip("-")

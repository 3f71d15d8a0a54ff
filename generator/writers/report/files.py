"""Names the files of one marking."""

import re
from collections.abc import Iterator, Sequence
from hashlib import sha256
from itertools import count
from urllib.parse import quote

from ...marking.model import Marks, Result
from ...marking.review import Fresh
from ...paper.record import record_chunks
from ...paper.versions import Progress
from ..files import File
from .pages import StudentPages, report_chunks
from .scores import scores_chunks

_LONGEST = 30


def result_files(marks: Marks, fresh: Fresh, progress: Progress | None = None) -> Iterator[File]:
    """The report, the scores, then the students' pages, of which only the first has a role."""
    pages = f"{_folder(marks)}/feedback"
    return _files(marks, fresh, results_stem(marks), pages, "feedback", progress)


def results_stem(marks: Marks) -> str:
    """What the paths of the teacher's files start with."""
    return f"{_folder(marks)}/{marks.paper.name}"


def _folder(marks: Marks) -> str:
    """Two classes may sit one exam, so each responses file has a folder of its own."""
    return "-".join(filter(None, [f"{marks.paper.name}/results", _source(marks)]))


def download_files(marks: Marks, fresh: Fresh, progress: Progress | None) -> Iterator[File]:
    """The same with the record, for a zip: a folder for the teacher, and one for students.

    Two uploads may have one name, so the names also have four letters that depend on who sat.
    """
    students = repr(sorted(result.student for result in marks.students))
    stem = "-".join(filter(None, [_source(marks), _digest(students), marks.paper.name]))
    teacher, pages = f"{stem}-results/teacher", f"{stem}-results/students"
    yield from _files(marks, fresh, f"{teacher}/{stem}", pages, "../students", progress)
    yield File("record", f"{teacher}/{marks.paper.name}-record.json", record_chunks(marks.paper))


def _files(
    marks: Marks, fresh: Fresh, stem: str, folder: str, link: str, progress: Progress | None
) -> Iterator[File]:
    """The students' pages go in `folder`, to which the report's `link` leads."""
    pages = page_names(marks.students)
    links = [page and f"{link}/{quote(page)}" for page in pages]
    yield File("report", f"{stem}-report.html", report_chunks(marks, links))
    yield File("scores", f"{stem}-scores.xlsx", scores_chunks(marks))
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
        names.append(None if result.absent else f"{free}.html")
    return names


def _source(marks: Marks) -> str:
    """What the teacher added to the responses file's name. If cut short, it gets a checksum."""
    own = marks.source.replace(f"{marks.paper.name}-responses", "")
    if re.fullmatch(r"-scan-\d+", own):  # A later scan's sheet takes the place of the earlier one.
        own = "-scan"
    return f"{_safe(own)}-{_digest(own)}" if len(own) > _LONGEST else _safe(own)


def _digest(text: str) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()[:4]


def _safe(text: str) -> str:
    return re.sub(r"\W+", "-", text)[:_LONGEST].strip("-")

"""The marks of a paper in the workspace, which always follow its responses and corrections."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache, lru_cache, partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

import msgspec
from msgspec.structs import replace

from ..bank.catalogue import Bank
from ..errors import UserError
from ..marking.corrections import Questions, added, described, points_for
from ..marking.corrections_file import corrections_bytes, corrections_name
from ..marking.mark import NotMarkedError, mark, mark_again
from ..marking.model import Marks, Origin, Result, Submission, called
from ..marking.register import Register
from ..marking.review import Fresh
from ..marking.typed_rows import TypedRows
from ..paper.assignments import assignments
from ..paper.model import Paper
from ..paper.student import Student
from ..paper.versions import Progress
from ..scanning.intake import ShownSheet
from ..workspace.classes import students_of
from ..workspace.database import MissingError, Workspace, WorkspaceError
from ..workspace.known_names import latecomers, present_names
from ..workspace.papers import get_paper, read_stored_record, record_of, record_path
from ..workspace.responses import (
    Decisions,
    Row,
    changing,
    decisions_of,
    put_row,
    removed_rows,
    rows_of,
    set_decisions,
)
from ..workspace.results import keep_results, scored_student, stored_report
from ..workspace.scanned_rows import OpenDoubtsError, settled_pages
from ..workspace.scans import picture_of
from ..writers.files import File
from ..writers.report.files import download_files
from ..writers.report.pages import Editing, StudentPages, Undo, report_chunks
from .corrections import Change, with_changes
from .grid import grid_of

__all__ = ["NotMarkedError", "OpenDoubtsError"]


class _Marked(NamedTuple):
    marks: Marks
    rows: list[Row]  # One for each of `marks.students`.


def marks_of(workspace: Workspace, id: int) -> Marks:
    return _current(workspace, id).marks


def marks_by_present_names(workspace: Workspace, id: int) -> Marks:
    """For a gradebook or a retake, which need each student as the class list now has them."""
    marks = marks_of(workspace, id)
    present = present_names(workspace, get_paper(workspace, id).class_id)
    students = [one._replace(student=present(one.student)) for one in marks.students]
    return marks._replace(students=students, missing=[*map(present, marks.missing)])


class _Entered(NamedTuple):
    """All that a marking depends on, besides the record."""

    rows: list[Row]
    decisions: Decisions
    scanned: dict[str, tuple[str, ...]]
    latecomers: list[Student]


def _entered(workspace: Workspace, id: int) -> _Entered:
    scanned = settled_pages(workspace, id)
    with workspace.reading():
        late = latecomers(workspace, get_paper(workspace, id))
        return _Entered(rows_of(workspace, id), decisions_of(workspace, id), scanned, late)


def _current(workspace: Workspace, id: int) -> _Marked:
    if not (entered := _entered(workspace, id)).rows:
        raise UserError("results.no_responses")
    places = {row.key: place for place, row in enumerate(grid_of(workspace, id).rows)}
    entered.rows.sort(key=lambda row: places.get(row.key, len(places)))  # As the class list.
    marks, rows = _marked(workspace, id, record_path(workspace, id), msgspec.json.encode(entered))
    return _Marked(marks._replace(source=get_paper(workspace, id).class_title or ""), rows)


@lru_cache(maxsize=4)
def _marked(workspace: Workspace, id: int, record: Path, content: bytes) -> _Marked:
    """Cached, so that a correction and the report that follows it share one marking."""
    paper, entered = read_stored_record(record), msgspec.json.decode(content, type=_Entered)
    register, decisions = Register(assignments(paper), entered.latecomers), entered.decisions
    marks = mark(
        paper,
        list(_submissions(workspace, id, paper, register, entered)),
        decisions.corrections,
        swapped=decisions.swapped,
        confirm=decisions.confirm,
        is_this_exam=True,
        register=register,
    )
    return _Marked(marks, entered.rows)


def _result(workspace: Workspace, id: int, response: int) -> tuple[Row, Result]:
    """Once the class has been marked as it stands, one student can be marked alone."""
    with workspace.reading():
        entered, student = _entered(workspace, id), scored_student(workspace, id, response)
    row = _row(entered.rows, response)
    if student is None:
        marks, rows = _current(workspace, id)
        row = _row(rows, response)
        return row, marks.students[rows.index(row)]
    paper = record_of(workspace, id)
    register = Register(assignments(paper))
    [submission] = _submissions(workspace, id, paper, register, entered._replace(rows=[row]))
    result = mark_again(paper, submission, entered.decisions.corrections, register)
    return row, result._replace(student=student)


def _submissions(
    workspace: Workspace, id: int, paper: Paper, register: Register, entered: _Entered
) -> Iterator[Submission]:
    typed = TypedRows(paper, register, entered.decisions.corrections)
    pictures = partial(picture_of, workspace, id)
    sheets = {scan: ShownSheet(pages, pictures) for scan, pages in entered.scanned.items()}
    for row in entered.rows:
        locate = partial(_about, called(row.student) or UserError("results.row"))
        answers, faults = typed.read(row.student, row.version, row.answers)
        problems = [
            locate(UserError("correct.in_question", label=typed.labels[i], problem=fault))
            for i, fault in faults.items()
        ]
        origin = Origin(UserError("results.other_row"), locate)
        yield Submission(
            row.student,
            row.version,
            answers,
            origin,
            problems,
            points=row.points,
            sheet=sheets.get(row.scan),
        )


def _about(student: object, problem: UserError) -> UserError:
    return UserError("results.about", student=student, problem=problem)


def report_of(workspace: Workspace, id: int, lang: str) -> str:
    """The body of the report in `lang`, with forms to correct it. It is kept until a change."""
    with workspace.reading():
        paper = get_paper(workspace, id)
        listed = students_of(workspace, paper.class_id) if paper.class_id else {}
    revision, stamp = paper.revision, f"{_release()} {lang} {crc32(msgspec.json.encode(listed))}"
    if report := stored_report(workspace, id, stamp):
        return report
    try:
        marks, rows = _current(workspace, id)
    except NotMarkedError:
        with suppress(WorkspaceError):
            keep_results(workspace, id, revision, None)
        raise
    links = [
        None if one.absent else _address(r) for one, r in zip(marks.students, rows, strict=True)
    ]
    removals = [
        Undo(UserError("results.removed", student=called(row.student)), "removed", "row", str(key))
        for key, row in removed_rows(workspace, id).items()
    ]
    editing = Editing(lang, revision, [*_undoable(marks, rows), *removals])
    report = _body(report_chunks(marks, links, editing))
    with suppress(WorkspaceError):  # A full disk must not hide the marks.
        keep_results(workspace, id, revision, marks, [row.id for row in rows], stamp, report)
    return report


@cache
def _release() -> str:
    from importlib.metadata import version

    return version("examsmith")


def _address(row: Row) -> str:
    return f"students/{row.id}"


def _body(chunks: Iterator[bytes]) -> str:
    return b"".join(chunks).decode().partition("<main>")[2].rpartition("</main>")[0]


def _undoable(marks: Marks, rows: Sequence[Row]) -> Iterator[Undo]:
    questions = Questions(marks.paper)
    for one in marks.corrections:
        if one.action != "points":
            text = str(Change("undo", one.question, one.answers[:1]))
            yield Undo(described(questions, one), "corrections", "undo", text)
    for row, result in zip(rows, marks.students, strict=True):
        yield from _own_undoable(questions, row, result)


def _own_undoable(questions: Questions, row: Row, result: Result) -> Iterator[Undo]:
    """Under the numbers of the student's own paper, by which they were entered."""
    for label, points in row.points.items():
        text = UserError(
            "results.fixed_points",
            student=called(row.student),
            label=questions.labels[result.position(questions.place(label))],
            points=f"{points:.4g}",
            high=f"{questions[label].points:.4g}",
        )
        yield Undo(text, _address(row), "undo_points", label)
    now = dict(zip(questions.labels, row.answers, strict=False), version=row.version)
    for label, old in row.fixes.items():
        text = UserError(
            "results.fixed_version" if label == "version" else "results.fixed",
            student=called(row.student),
            label=label,
            old=old or "–",
            new=now.get(label) or "–",
        )
        yield Undo(text, _address(row), "undo_answer", label)


class StudentPage(NamedTuple):
    row: Row
    result: Result
    labels: list[str]
    undoable: list[Undo]
    body: str  # What the student gets, as HTML. Empty for one who was absent.


def student_page(workspace: Workspace, id: int, response: int, bank: Bank) -> StudentPage:
    row, result = _result(workspace, id, response)
    questions = Questions(record_of(workspace, id))
    pages = _pages(record_path(workspace, id), bank)
    body = "" if result.absent else _body(pages.chunks(result))
    undoable = list(_own_undoable(questions, row, result))
    return StudentPage(row, result, questions.labels, undoable, body)


@lru_cache(maxsize=2)
def _pages(record: Path, bank: Bank) -> StudentPages:
    """Cached, since classmates get many of the same new questions."""
    paper = read_stored_record(record)
    return StudentPages(paper, Fresh(bank, paper.seed, paper.lang))


def _row(rows: Sequence[Row], response: int) -> Row:
    if row := next((one for one in rows if one.id == response), None):
        return row
    raise MissingError


def results_files(
    workspace: Workspace, id: int, bank: Bank, progress: Progress
) -> tuple[str, Iterator[File]]:
    """Their folder's name, and the files. With the corrections, `grade` gives the same marks."""
    marks = marks_of(workspace, id)
    files = download_files(marks, Fresh(bank, marks.paper.seed, marks.paper.lang), progress)
    first = [next(files)]
    teacher = first[0].path.rpartition("/")[0]
    if marks.corrections:
        path = f"{teacher}/{corrections_name(marks.paper)}"
        first.append(File("", path, [corrections_bytes(marks.paper, marks.corrections)]))
    return teacher.partition("/")[0], chain(first, files)


def correct(workspace: Workspace, id: int, revision: int, changes: Sequence[Change]) -> None:
    """For whole questions. `fix_points` is for one student."""
    with changing(workspace, id, revision):
        decisions = decisions_of(workspace, id)
        corrections = with_changes(decisions.corrections, record_of(workspace, id), changes)
        set_decisions(workspace, id, replace(decisions, corrections=corrections))
        # The report will say why a class cannot be marked, but a faulty correction stops here.
        with suppress(NotMarkedError):
            marks_of(workspace, id)


def allow(workspace: Workspace, id: int, revision: int, swapped: bool, confirm: bool) -> None:
    """Lets a stopped marking go on, as `grade`'s `swapped` and `confirm` do."""
    with changing(workspace, id, revision):
        old = decisions_of(workspace, id)
        new = replace(old, swapped=swapped or old.swapped, confirm=confirm or old.confirm)
        set_decisions(workspace, id, new)


def fix_answer(
    workspace: Workspace, id: int, revision: int, response: int, label: str, text: str | None
) -> None:
    """`label` is that of the student's own paper. None puts back what was there before."""
    with changing(workspace, id, revision):
        paper, row = record_of(workspace, id), _row(rows_of(workspace, id), response)
        typed = TypedRows.of(paper)
        if text is None:
            if label not in row.fixes:
                raise UserError("correct.nothing_to_undo", text=label)
            text = row.fixes[label]
        else:
            position = Questions(paper).place(label)
            text, fault = typed.spelt(row.student, row.version, position, text)
            if fault:
                raise fault
        put_row(workspace, id, row.fixed(typed.labels, label, text))


def fix_points(
    workspace: Workspace, id: int, revision: int, response: int, label: str, text: str | None
) -> None:
    """Sets a student's points on the question that has `label` on their own paper.

    A `text` of None takes them back, and `label` is then that of the first version.
    """
    with changing(workspace, id, revision):
        row = _row(rows_of(workspace, id), response)
        points = {key: value for key, value in row.points.items() if key != label}
        if text is not None:
            _, result = _result(workspace, id, response)
            questions = Questions(record_of(workspace, id))
            if result.absent:
                raise UserError("correct.absent", name=called(row.student))
            position = questions.place(label)
            planned = questions.labels[result.planned(position)]
            one = points_for(questions, row.student, planned, text)
            added(questions, decisions_of(workspace, id).corrections, [one])
            points = row.points | {planned: one.points or 0}
        put_row(workspace, id, replace(row, points=points))

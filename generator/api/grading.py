"""`grade`, and the files that come of it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path, PurePath
from typing import TYPE_CHECKING

from .. import notices
from ..errors import UserError
from ..marking.corrections import Correction, Corrections, Questions, UndoFirstError, described
from ..marking.corrections_file import corrections_bytes, corrections_path, read_corrections
from ..marking.mark import NotMarkedError, mark
from ..marking.model import Marks, called
from ..marking.register import Register
from ..marking.responses_file import SPREADSHEETS, read_responses
from ..paper.assignments import assignments
from ..paper.model import Paper
from ..paper.record import read_record
from ..paper.student import Student
from ..paper.validate_record import check_paper, check_version
from ..paper.versions import Progress
from ..writers.files import File, save
from ..writers.report.scores import marks_data
from ..writers.report.words import summary
from .arguments import FilePath, Folders, open_bank
from .corrections import Asked, Change, changes_of, with_changes

if TYPE_CHECKING:
    from .handing_back import FilledGradebook

__all__ = [
    "Marks",
    "NotMarkedError",
    "UndoFirstError",
    "grade",
    "grading",
    "marks_data",
    "marks_files",
    "summary",
    "write_marks",
]

_MOST_NAMED = 200  # students in the notice of who was read


def grade(
    record: Paper | FilePath,
    responses: FilePath,
    *,
    drop: Asked = (),
    accept: Asked = (),
    key: Asked = (),
    full_credit: Asked = (),
    points: Asked = (),
    undo: Asked = (),
    swapped: bool = False,
    confirm: bool = False,
    name: str | None = None,
    progress: Progress | None = None,
) -> Marks:
    """Mark a CSV or XLSX file of answers against an exam's or a worksheet's record.

    Corrections are given as `drop=[8]`, `accept={8: ["A", "B"]}` and
    `points={("Ann Lee", 8): 1.5}`, or as the command's texts: `accept="8=A,B"`. If `record` is
    a path, they are saved beside it, and those saved earlier apply too.

    `swapped` accepts students who sat a paper that was printed with another's name. `confirm`
    marks answers as they were entered, though they seem to be for another version or exam.
    `name` is the file's own name, if `responses` is a copy under another.
    """
    changes = changes_of(
        drop=drop, accept=accept, key=key, full_credit=full_credit, points=points, undo=undo
    )
    with grading(record, responses, changes, swapped, confirm, name, progress) as marks:
        return marks


@contextmanager
def grading(
    record: Paper | FilePath,
    responses: FilePath,
    changes: Sequence[Change],
    swapped: bool,
    confirm: bool,
    name: str | None = None,
    progress: Progress | None = None,
) -> Iterator[Marks]:
    """As `grade`, but the changes are saved only if what is done with the marks succeeds."""
    if not isinstance(record, Paper) and Path(record).suffix.lower() in SPREADSHEETS:
        raise UserError("grade.record_first", path=record)
    paper = record if isinstance(record, Paper) else read_record(Path(record))
    check_version(paper, paper.versions[0], check_paper(paper))
    kept_in = None if isinstance(record, Paper) else corrections_path(paper, Path(record))
    saved = read_corrections(paper, kept_in) if kept_in else ()
    corrections = with_changes(saved, paper, changes)
    path, name = Path(responses), name or Path(responses).name
    marks, notes = mark_file(paper, path, name, corrections, swapped, confirm, progress)
    questions, notes = Questions(paper), [*notes, *marks.notes]
    for one in marks.corrections:
        _tell_applied(marks, questions, one)
    for note in notes:
        notices.warn("grade.note", note=note)
    yield marks._replace(source=PurePath(name).stem, notes=notes)
    if kept_in and corrections != saved:
        content = corrections_bytes(paper, (*marks.corrections, *marks.unused))
        save([File("", kept_in.name, [content])], kept_in.parent, force=True)
    for change in changes:
        if change.action == "undo":
            notices.tell("correct.undone", text=str(change))
    if kept_in and marks.corrections:
        notices.tell("correct.kept_in", path=kept_in)


def mark_file(
    paper: Paper,
    path: Path,
    name: str,
    corrections: Corrections,
    swapped: bool,
    confirm: bool,
    progress: Progress | None,
    latecomers: Sequence[Student] = (),
) -> tuple[Marks, list[UserError]]:
    """The marks, and the notes on the file itself."""
    register = Register(assignments(paper), latecomers)
    read = read_responses(paper, register, path, name, corrections)
    submissions = read.submissions
    if any(read.scans):
        from ..marking.scanned import with_sheets

        submissions = with_sheets(paper, read, path.parent, swapped)
    marks = mark(
        paper,
        submissions,
        corrections,
        swapped=swapped,
        confirm=confirm,
        is_this_exam=read.is_this_exam,
        register=register,
        progress=progress,
    )
    names = [called(result.student) for result in marks.students]
    listed = ", ".join(names[:_MOST_NAMED]) + ", …" * (len(names) > _MOST_NAMED)
    notices.tell("grade.read", path=path, count=len(names), names=listed)
    return marks, read.notes


def marks_files(
    marks: Marks, *, bank: Folders = (), progress: Progress | None = None
) -> Iterator[File]:
    """The report, the scores and each student's page. `bank` gives those pages new questions."""
    from ..marking.review import Fresh
    from ..writers.report.files import result_files

    return result_files(marks, Fresh(open_bank(bank), marks.paper.seed, marks.paper.lang), progress)


def _tell_applied(marks: Marks, questions: Questions, one: Correction) -> None:
    """A teacher who gives points may have taken the number from the student's own paper."""
    correction, place = described(questions, one), questions.place(one.question)
    for result in marks.present if one.action == "points" else ():
        if result.student == one.student and result.planned(place) != place:
            own = questions.labels[result.position(place)]
            values = {"version": result.version, "own": own}
            notices.warn("correct.applied_moved", correction=correction, **values)
            return
    notices.warn("correct.applied", correction=correction)


def write_marks(
    marks: Marks,
    folder: FilePath = "output",
    *,
    gradebook: "FilledGradebook | FilePath | None" = None,
    pdf: bool = False,
    page: str = "a4",
    bank: Folders = (),
    force: bool = False,
    progress: Progress | None = None,
) -> list[tuple[str, Path]]:
    """Save the results. Returns what each is and its path; for "feedback", that of the folder.

    `gradebook` is the file that Canvas or Moodle exported, or what `fill_gradebook` made of it.
    `pdf` adds all the feedback as one file to print, a sheet a student.
    Earlier results are replaced without `force` if all of their answers are still there.
    """
    from ..writers.report.files import page_names
    from ..writers.report.replacing import save_results

    files = marks_files(marks, bank=bank, progress=progress)
    if gradebook is not None or pdf:
        from .handing_back import handback_files

        files = chain(files, handback_files(marks, Path(folder), gradebook, pdf, page, progress))
    saved = save_results(marks, files, Path(folder), force)
    # A student who was renamed, removed or found absent still has the page of an earlier run.
    pages = saved[0][1].parent / "feedback"
    ours = {page.casefold() for page in page_names(marks.students) if page}
    if old := sorted(p.name for p in pages.glob("*.html") if p.name.casefold() not in ours):
        notices.warn("grade.old_pages", path=pages, names=", ".join(old))
    return [(role, path.parent if role == "feedback" else path) for role, path in saved]

"""What goes back after marking: the scores to a gradebook, and the feedback on paper."""

from pathlib import Path

from ..errors import UserError
from ..marking.model import Marks
from ..notices import tell
from ..paper.versions import Progress
from ..writers.files import PAGES, File
from ..writers.report.files import results_stem
from ..writers.report.gradebook import FilledGradebook, fill
from .arguments import FilePath, one_of

__all__ = ["FilledGradebook", "feedback_pdf", "fill_gradebook", "gradebook_file"]


def fill_gradebook(
    marks: Marks, exported: FilePath, *, assignment: str | None = None, out_of: float | None = None
) -> FilledGradebook:
    """From the gradebook that Canvas or Moodle exported, a file of these scores that it imports.

    `assignment` is the column to fill or to add; by default, the paper's title. `out_of` is its
    maximum, where the gradebook does not give it. Pass the result to `write_marks` to save it.
    """
    from ..marking.gradebook_file import read_gradebook

    return fill(marks, read_gradebook(Path(exported)), assignment, out_of)


def gradebook_file(marks: Marks, filled: FilledGradebook) -> File:
    path = f"{results_stem(marks)}-for-{filled.site.lower()}.csv"
    return File("gradebook", path, [filled.content])


def feedback_pdf(marks: Marks, page: str = "a4", progress: Progress | None = None) -> File:
    from ..writers.pdf.handouts import handouts_chunks

    if not marks.present:
        raise UserError("grade.no_answers")
    chunks = handouts_chunks(marks, one_of("page", page, PAGES), progress)
    tell("handout.print_both_sides")
    return File("feedback-pdf", f"{results_stem(marks)}-feedback.pdf", chunks)


def handback_files(
    marks: Marks,
    folder: Path,
    gradebook: FilledGradebook | FilePath | None,
    pdf: bool,
    page: str,
    progress: Progress | None,
) -> list[File]:
    """Those that are wanted, to be saved in `folder` with the other results."""
    files = [feedback_pdf(marks, page, progress)] if pdf else []
    if gradebook is not None:
        filled = (
            gradebook
            if isinstance(gradebook, FilledGradebook)
            else fill_gradebook(marks, gradebook)
        )
        files.append(gradebook_file(marks, filled))
        if (target := folder / files[-1].path).exists() and target.samefile(filled.exported):
            raise UserError("gradebook.is_input", path=target)
    return files

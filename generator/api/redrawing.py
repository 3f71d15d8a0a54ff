"""Papers that are drawn from an earlier one."""

from collections.abc import Sequence

from ..notices import warn
from ..paper.model import Paper
from ..paper.redraw import Redraw, redrawn_paper
from ..paper.roster import Student
from ..paper.versions import Progress, chosen_seed
from .arguments import FilePath, Folders, open_bank
from .writing import read_record


def with_new_numbers(
    record: Paper | FilePath,
    *,
    students: Sequence[Student] = (),
    versions: int | None = None,
    seed: int | None = None,
    bank: Folders = (),
    progress: Progress | None = None,
) -> Paper:
    """The same paper with new numbers and other statements. Fixed questions are asked again.

    It has the same title, header, outline, points and rules, and is named only for `students`.
    There are as many `versions` as before or, if each student had their own, one for each.
    """
    paper = record if isinstance(record, Paper) else read_record(record)
    how = Redraw(chosen_seed(seed, warn), students, versions)
    return redrawn_paper(paper, open_bank(bank), how, progress)

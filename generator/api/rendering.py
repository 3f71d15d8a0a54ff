"""`render`: a paper again, for another class or with new numbers."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from ..errors import UserError
from ..notices import warn
from ..paper.model import Paper
from ..paper.reuse import for_class, retitled
from ..paper.roster import students_in
from ..paper.versions import Progress
from .arguments import FilePath, Folders
from .writing import paper_of

if TYPE_CHECKING:
    from ..marking.corrections import Corrections


def render(
    record: Paper | FilePath,
    *,
    roster: FilePath | Iterable[str] | None = None,
    versions: int | None = None,
    new_numbers: bool = False,
    title: str | None = None,
    date: str | None = None,
    tables: bool = False,
    seed: int | None = None,
    bank: Folders = (),
    progress: Progress | None = None,
) -> Paper:
    """A saved paper, to `write` again. With no options, it is the same paper with the same code.

    `roster` is another class's list: a file, or the names. They share the paper's versions, or
    its first `versions`. `new_numbers` draws it again from `bank`, and leaves out its old date.
    Each of those gives a paper with a code of its own.
    """
    if seed is not None and not new_numbers:
        raise UserError("workspace.seed_alone")
    paper = paper_of(record)
    paper = retitled(paper, title, "" if new_numbers and date is None else date)
    paper, students = replace(paper, tables=tables or paper.tables), students_in(roster)
    if new_numbers:
        from .redrawing import with_new_numbers

        new = with_new_numbers(
            paper, students=students, versions=versions, seed=seed, bank=bank, progress=progress
        )
    else:
        new = for_class(paper, students, versions) if students or versions is not None else paper
    if not isinstance(record, Paper):
        warn_of_corrections(Path(record), paper, new)
    return new


def warn_of_corrections(record: Path, paper: Paper, new: Paper) -> None:
    """Those saved beside the `record` of a `paper` do not apply to one with another code."""
    if new.code == paper.code:
        return
    from ..marking.corrections_file import corrections_path, read_corrections

    warn_not_corrected(read_corrections(paper, corrections_path(paper, record)))


def warn_not_corrected(corrections: "Corrections") -> None:
    if labels := dict.fromkeys(one.question for one in corrections if one.action != "points"):
        warn("redraw.not_corrected", numbers=", ".join(labels))

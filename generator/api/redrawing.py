"""Papers that are drawn from an earlier one."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from ..errors import check_range
from ..marking.model import Marks
from ..notices import tell, warn
from ..paper.model import Paper
from ..paper.redraw import Redraw, redrawn_paper
from ..paper.reuse import retitled
from ..paper.student import Student
from ..paper.versions import Progress, chosen_seed
from ..wording import say
from .arguments import FilePath, Folders, open_bank
from .writing import paper_of

MOST_EACH = 8  # follow-up questions on one mistake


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
    how = Redraw(chosen_seed(seed, warn), students, versions)
    return redrawn_paper(paper_of(record), open_bank(bank), how, progress)


def retake(
    marks: Marks,
    *,
    below: float | None = None,
    absent: bool = False,
    repeat_fixed: bool = False,
    after: Iterable[Paper | FilePath] = (),
    versions: int | None = None,
    title: str | None = None,
    date: str | None = None,
    seed: int | None = None,
    bank: Folders = (),
    progress: Progress | None = None,
) -> Paper:
    """Named papers for those who failed: the same outline and rules, and nothing that they saw.

    With `below`, it is for those under that percentage instead. `absent` adds those who did not
    sit. Dropped questions are left out. A fixed question gives way to another from its file, or
    is left out, unless `repeat_fixed`. `after` has further papers that they have seen.
    """
    from ..marking.retake import retake_paper

    old, how = marks.paper, Redraw(chosen_seed(seed, warn), versions=versions)
    how = how._replace(after=[*map(paper_of, after)], keeps_fixed=repeat_fixed)
    heading = _heading(old, "retake", title, date)
    return retake_paper(
        marks._replace(paper=heading), open_bank(bank), how, below, absent, progress
    )


def follow_up(
    marks: Marks,
    *,
    each: int = 3,
    title: str | None = None,
    date: str | None = None,
    seed: int | None = None,
    bank: Folders = (),
) -> Paper:
    """A worksheet on the class's shared mistakes, with `each` new questions on every one.

    A misjudged statement or term gets one. If no mistake is shared, it raises `UserError`.
    """
    from ..marking.follow_up import follow_up_paper

    check_range("each", each, 1, MOST_EACH)
    heading = _heading(marks.paper, "follow_up", title, date)
    return follow_up_paper(
        marks._replace(paper=heading), open_bank(bank), each, chosen_seed(seed, tell)
    )


def _heading(old: Paper, kind: str, title: str | None, date: str | None) -> Paper:
    """The old paper under the new one's title and date."""
    ending = say(f"redraw.{kind}_title", old.lang, title="")
    usual = old.title.removesuffix(ending) + ending
    return retitled(replace(old, title=usual, practice=False), title, date or "")

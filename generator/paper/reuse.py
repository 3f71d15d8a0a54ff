"""The same paper, question for question, for another class or with another title."""

from collections.abc import Sequence

from msgspec.structs import replace

from ..errors import UserError
from .assignments import distinct_versions
from .exam import handed_out
from .model import Paper
from .student import Student
from .versions import check_size, check_title, code_of, header_of, name_like, one_line


def for_class(
    paper: Paper, students: Sequence[Student], versions: int | None = None, *apart: object
) -> Paper:
    """The students take its first `versions` in turn. With no students, they are unnamed.

    It has a code of its own, so that one class's sheets are never marked as another's. That
    also depends on `apart`, which may tell two classes with the same list from each other.
    """
    distinct, questions = distinct_versions(paper), len(paper.versions[0].questions)
    check_size(questions, 1 if versions is None else versions)
    count = versions or len(distinct)
    count = min(count, len(students) or count)
    if count > len(distinct):
        raise UserError("workspace.few_versions", has=len(distinct), wanted=versions)
    check_size(questions, len(students) or count)
    code = code_of(paper.seed, paper.code, count, [tuple(one) for one in students], *apart)
    copies = handed_out(distinct, count, students)
    return replace(paper, code=code, name=name_like(paper, code), versions=copies)


def retitled(paper: Paper, title: str | None, date: str | None) -> Paper:
    check_title(title or "")
    old = paper.header
    header = header_of(old.course, old.teacher, old.date if date is None else date)
    return replace(paper, title=one_line(title or "") or paper.title, header=header)

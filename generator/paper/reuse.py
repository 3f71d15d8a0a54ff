"""A paper's very questions, for another class."""

from collections.abc import Sequence

import msgspec
from msgspec.structs import replace

from ..errors import UserError
from .assignments import assignments
from .model import Paper, Version
from .record import VersionsOnDisk
from .student import Student, printed_names
from .versions import IN_MEMORY, check_size, check_title, code_of, header_of, name_like, one_line


def for_class(
    paper: Paper, students: Sequence[Student], versions: int | None = None, *apart: object
) -> Paper:
    """The students take its first `versions` in turn. With no students, they are unnamed.

    It has a code of its own, so that one class's sheets are never marked as another's. That
    also depends on `apart`, which may tell two classes with the same list from each other.
    """
    labels = [one.label for one in assignments(paper)]
    firsts = [labels.index(label) for label in dict.fromkeys(labels)]
    questions = len(paper.versions[0].questions)
    check_size(questions, 1 if versions is None else versions)
    count = min(versions or len(firsts), len(students) or versions or len(firsts))
    if count > len(firsts):
        raise UserError("workspace.few_versions", has=len(firsts), wanted=versions)
    copies, names = len(students) or count, printed_names(students)
    check_size(questions, copies)

    def copy(place: int) -> Version:
        name, number = (names[place], students[place].number) if students else (None, None)
        old = paper.versions[firsts[place % count]]
        return replace(old, student=name, student_number=number or None)

    made = map(copy, range(copies))
    is_large = copies * questions > IN_MEMORY
    code = code_of(paper.seed, paper.code, count, [tuple(one) for one in students], *apart)
    return replace(
        paper,
        code=code,
        name=name_like(paper, code),
        versions=VersionsOnDisk(map(msgspec.json.encode, made)) if is_large else list(made),
    )


def retitled(paper: Paper, title: str | None, date: str | None) -> Paper:
    check_title(title or "")
    old = paper.header
    header = header_of(old.course, old.teacher, old.date if date is None else date)
    return replace(paper, title=one_line(title or "") or paper.title, header=header)

"""What a teacher does with a paper's scans in the workspace: adds them, and settles doubts."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from ..errors import UserError
from ..formula.numbers import meant
from ..marking.model import called
from ..marking.typed_rows import read_cell
from ..paper.numbering import question_labels
from ..paper.student import MAX_NAME, MAX_NUMBER, Student
from ..paper.versions import Progress, one_line
from ..question.model import Question, WrittenAnswer
from ..scanning.intake import SUFFIXES, Page, Picture, Places, file_name, place_in_file, take_in
from ..scanning.model import BlankPage, UnreadPage
from ..scanning.review import Step, student_step
from ..scanning.sheets import NOTHING_WRITTEN, Answered, Decision, Identified, SetAside, marks_text
from ..workspace import scans as stored
from ..workspace.database import MissingError, Workspace
from ..workspace.papers import record_of
from ..workspace.scanned_rows import Scans, changing_scans, scans_of
from ..workspace.scans import forget_unread, picture_of

__all__ = [
    "SUFFIXES",
    "Step",
    "Student",
    "called",
    "forget_unread",
    "picture_of",
    "place_in_file",
    "scans_of",
]

_SAVED_TOGETHER = 60  # pages
_LONGEST_ANSWER = 400


class Reading(NamedTuple):
    done: int  # pages
    total: int
    counts: Counter[str]  # Of "pages" that were added, and those "repeated", "blank" and "unread".


def add_scans(
    workspace: Workspace, id: int, files: Mapping[Path, str], progress: Progress
) -> Iterator[Reading]:
    """Reads the files, given with their original names, and yields the progress after each page.

    Pages are saved as it goes, and one that is there already is not added again.
    """
    from ..scanning.pages import read_pages

    paper, state = record_of(workspace, id), Reading(0, 0, Counter())
    waiting: list[tuple[Page, Picture] | UnreadPage] = []

    def report(done: int, total: int) -> None:
        nonlocal state
        state = Reading(done, total, state.counts)
        progress(done, total)

    def save() -> None:
        with changing_scans(workspace, id):
            for one in waiting:
                if isinstance(one, UnreadPage):
                    stored.add_unread(workspace, id, one)
                    state.counts["unread"] += 1
                else:
                    is_new = stored.add_page(workspace, id, *one)
                    state.counts["pages" if is_new else "repeated"] += 1
        waiting.clear()

    for result in read_pages(paper, list(files), report):
        name = file_name(files[Path(result.file)])
        if isinstance(result, BlankPage):
            state.counts["blank"] += 1
        elif isinstance(result, UnreadPage):
            waiting.append(replace(result, file=name))
        else:
            waiting.append(take_in(paper, result, name))
        if len(waiting) >= _SAVED_TOGETHER:
            save()
        yield state
    if waiting:
        save()
    yield state


class Shown(NamedTuple):
    """One screen of the review."""

    scans: Scans
    step: Step
    questions: Sequence[Question]  # Of the sheet's version.
    labels: list[str]
    places: Places
    before: str | None  # The keys of the steps on either side.
    after: str | None


def shown(workspace: Workspace, id: int, key: str) -> Shown | None:
    """None if there is no such step any more."""
    scans = scans_of(workspace, id)
    if not (step := _find(scans, key)):
        return None
    paper = record_of(workspace, id)
    questions = paper.versions[step.page.place].questions
    before, after = _around(scans, step)
    return Shown(
        scans, step, questions, question_labels(questions, paper.lang),
        picture_of(workspace, id, step.page.id).places,
        before[-1].key if before else None, after[0].key if after else None,
    )  # fmt: skip


def first_open(scans: Scans, after: Step | None = None) -> str | None:
    """The key of the next step to settle, from the top again once the last is passed."""
    later = _around(scans, after)[1] if after else []
    return next((step.key for step in (*later, *scans.steps) if step.is_open), None)


def usual_points(question: Question) -> list[str]:
    """The points for 0, 1, 2... lines of a marking guide, if they have at most two decimals."""
    lines = len(question.response.guide) if isinstance(question.response, WrittenAnswer) else 0
    shares = (meant(question.points) * Fraction(n, lines or 1) for n in range((lines or 1) + 1))
    return [f"{float(points):g}" for points in shares if (100 * points).denominator == 1]


def _find(scans: Scans, key: str) -> Step | None:
    every = (*scans.steps, *map(student_step, scans.sheets))
    return next((step for step in every if step.key == key), None)


def _around(scans: Scans, step: Step) -> tuple[list[Step], list[Step]]:
    """The steps before it and after it, even if it is no longer among the steps."""
    keys = [one.key for one in scans.steps]
    if step.key in keys:
        place = keys.index(step.key)
        return scans.steps[:place], scans.steps[place + 1 :]
    place = sum(one.rank < step.rank for one in scans.steps)
    return scans.steps[:place], scans.steps[place:]


class Choice(NamedTuple):
    """The teacher's input at a step. Which fields are used depends on the step's kind."""

    text: str | None  # For all of its questions. "" is a blank.
    cells: Mapping[int, str]  # By position, where there is no such text.
    student: Student
    keep: str = ""  # The page to keep, of one student's several.
    set_aside: bool = False


def settle(workspace: Workspace, id: int, key: str, state: str, choice: Choice) -> Step:
    """Saves a decision. It is refused if the step no longer has the `state` that was shown."""
    with changing_scans(workspace, id):
        scans = scans_of(workspace, id)
        if not (step := _find(scans, key)) or step.state != state:
            raise UserError("scan.changed_meanwhile")
        decision = _decision(workspace, id, step, choice)
        stored.add_decisions(workspace, id, [decision], scans.last_step + 1)
    return step


def _decision(workspace: Workspace, id: int, step: Step, choice: Choice) -> Decision:
    if choice.set_aside:
        return SetAside(step.sheet.ids)
    if step.kind == "twins":
        if choice.keep not in (rivals := [page.id for page in step.rivals]):
            raise MissingError
        return SetAside(tuple([page for page in rivals if page != choice.keep]))
    if step.kind == "student":
        name, number = (one_line(text).strip() for text in choice.student)
        if not (name or number):
            raise UserError("scan.student_needed")
        return Identified(step.sheet.ids, Student(name[:MAX_NAME], number[:MAX_NUMBER]))
    paper = record_of(workspace, id)
    questions = paper.versions[step.page.place].questions
    labels, cells = question_labels(questions, paper.lang), {}
    for position in step.positions:
        if (text := choice.cells.get(position) if choice.text is None else choice.text) is None:
            raise UserError("scan.answer_needed")
        try:
            cells[position] = _cell(questions[position], text.strip()[:_LONGEST_ANSWER], paper.lang)
        except UserError as error:
            raise UserError("scan.in_question", n=labels[position], problem=error) from None
    return Answered(step.page.id, cells)


def _cell(question: Question, text: str, lang: str) -> str:
    given = read_cell(question, text)
    if isinstance(question.response, WrittenAnswer):
        if text and given.credit is None:
            raise UserError("scan.points_needed", points=f"{question.points:g}")
        return text or NOTHING_WRITTEN
    return marks_text(given.options, lang) or given.text


def undo(workspace: Workspace, id: int, step: int) -> str | None:
    """Takes back the last decision, if it is still `step`. Gives the key of what it was about."""
    with changing_scans(workspace, id):
        before = scans_of(workspace, id)
        if not step or before.last_step != step:
            raise UserError("scan.changed_meanwhile")
        stored.remove_step(workspace, id, step)
    states = {one.key: one.state for one in before.steps}
    changed = (one for one in scans_of(workspace, id).steps if states.get(one.key) != one.state)
    return next((one.key for one in changed), None)


def put_back(workspace: Workspace, id: int, page: str) -> None:
    with changing_scans(workspace, id):
        scans = scans_of(workspace, id)
        if page in [one.id for one in scans.aside]:
            decision = SetAside((page,), is_undone=True)
            stored.add_decisions(workspace, id, [decision], scans.last_step + 1)

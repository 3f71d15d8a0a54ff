"""The changes that a caller asks for in a paper's corrections."""

from collections.abc import Iterable, Mapping
from typing import Any, Literal, NamedTuple

from ..errors import UserError
from ..marking.corrections import (
    Action,
    Correction,
    Corrections,
    Questions,
    added,
    of_answers,
    points_for,
    read_answers,
)
from ..marking.corrections_file import read_corrections
from ..paper.model import Paper
from ..paper.student import Student

__all__ = ["changes_of", "read_corrections"]

# A mapping from questions to answers or points; or questions, such as 8, "3a" or [8, "8=A,B"].
Asked = Mapping[Any, Any] | str | int | Iterable[str | int]
Verb = Action | Literal["undo"]
# An undo makes room for what follows it, and a new key decides what may be accepted beside it.
_ORDER: tuple[Verb, ...] = ("undo", "drop", "full-credit", "key", "accept", "points")


class Change(NamedTuple):
    """A correction to add or to undo. Its fields are as typed, and not yet checked."""

    action: Verb
    question: str  # To drop, give full credit or undo, it may be several: "1-20".
    values: tuple[str, ...] = ()  # Answers, or the one number of points.
    student: str = ""  # A name or a number, for points.

    def __str__(self) -> str:
        """For messages, as the command line takes it."""
        target = f"{self.student}:{self.question}" if self.student else self.question
        return f"{target}={','.join(self.values)}" if self.values else target


def changes_of(**asked: Asked) -> list[Change]:
    """From `grade`'s arguments `drop`, `accept`, `key`, `full_credit`, `points` and `undo`."""
    changes = []
    for action in _ORDER:
        given = asked.get(action.replace("-", "_"), ())
        if isinstance(given, Mapping):
            changes += [_change(action, target, value) for target, value in given.items()]
        else:
            changes += [_read_change(action, text) for text in _texts(given)]
    return changes


def _change(action: Verb, target: object, value: object) -> Change:
    """`target` is a question, or a student and a question: ("Ann Lee", 8) or "Ann Lee:8"."""
    if isinstance(target, tuple):
        student, question = _texts(target)
    else:
        student, _, question = str(target).replace("：", ":").rpartition(":")
    return Change(action, question, _texts(value), student.strip())


def _texts(given: object) -> tuple[str, ...]:
    if isinstance(given, Iterable) and not isinstance(given, str):
        return tuple(map(str, given))
    return (str(given),)


def _read_change(action: Verb, text: str) -> Change:
    """Reads the value of a command's option: `8`, `8=A,B`, `Ann Lee:8` or `Ann Lee:8=1.5`."""
    text = text.replace("＝", "=")
    target, *values = text.rsplit("=", 1) if action == "points" else text.split("=", 1)
    return _change(action, target, values)


def with_changes(saved: Corrections, paper: Paper, changes: Iterable[Change]) -> Corrections:
    questions, new = Questions(paper), list[Correction]()
    for change in changes:
        action, question, values, student = change
        match action:
            case "undo":
                saved = _undone(questions, saved, change)
            case "points":
                if not (student and len(values) == 1):
                    raise UserError("correct.points_form", text=str(change)[:80])
                label = questions.one(question)
                new.append(points_for(questions, Student(student), label, values[0]))
            case "key" | "accept":
                if student or not any(map(str.strip, values)):
                    raise UserError("correct.answers_form", text=str(change)[:40])
                label = questions.one(question)
                new += of_answers(questions, action, label, values, (*saved, *new))
            case _:
                if student or values:  # It would be for everyone, which is not what was asked.
                    raise UserError("correct.questions_only", text=str(change)[:80])
                new += [Correction(action, label) for label in questions.named(question)]
    return added(questions, saved, new)


def _undone(questions: Questions, saved: Corrections, change: Change) -> Corrections:
    if change.student:  # Only marking can tell whose points those are.
        return (*saved, Correction("points", questions.one(change.question), name=change.student))
    if change.values:
        label = questions.one(change.question)
        answers = set(read_answers(questions, label, change.values))
        gone = [one for one in saved if one.question == label and answers & set(one.answers)]
    else:
        labels = questions.named(change.question)
        on_them = [one for one in saved if one.question in labels]
        gone = [one for one in on_them if one.action != "points"]
        if on_them and not gone:
            student, label = on_them[0].number or on_them[0].name, on_them[0].question
            raise UserError("correct.undo_whose", label=label, student=student)
    if not gone:
        raise UserError("correct.nothing_to_undo", text=str(change)[:80])
    return tuple([one for one in saved if one not in gone])

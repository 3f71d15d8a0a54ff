"""Answers kept as text, in one spelling, so that a file, a scan and the grid can be compared."""

from collections.abc import Collection, Sequence
from contextlib import suppress

from ..errors import UserError
from ..formula.numbers import fixed
from ..question.given import Given, meant, read_answer
from ..question.model import Question
from .cells import says_absent


def read_cell(question: Question, text: str) -> Given:
    """A digit is always a position here, since each answer is typed with one key."""
    if text == "*":
        text = "void"
    return Given() if says_absent(text) else read_answer(question, text, digits="position")


def read_cells(
    questions: Sequence[Question], texts: Sequence[str], unjudged: Collection[int] = ()
) -> tuple[list[Given], dict[int, UserError]]:
    """The answers and, by position, what could not be read, unless it does not matter."""
    answers, faults = [], {}
    for position, (question, text) in enumerate(zip(questions, texts, strict=False)):
        try:
            answers.append(read_cell(question, text))
        except UserError as error:
            answers.append(Given(text, spoilt=True))
            if position not in unjudged:
                faults[position] = error
    return answers, faults


def cell_text(question: Question, given: Given, lang: str) -> str:
    """What `read_cell` reads as this answer, whatever its file meant by a digit or a comma."""
    if given.spoilt:
        return "*"
    if given.options:
        places = given.options
        return (
            ",".join(str(i + 1) for i in places)
            if lang == "ko"
            else "".join("ABCDE"[i] for i in places)
        )
    if given.credit is not None:
        return f"{float(given.credit * meant(question.points)):.12g}"
    with suppress(UserError):
        if read_cell(question, given.text) == given:
            return given.text
    return in_digits(question, given)


def in_digits(question: Question, given: Given) -> str:
    """Numbers as an answer's `text` has them: 1200 for 1,200, and 0.8 for 80%."""
    return ", ".join(
        "-"
        if one is None
        else (str(one.value) if one.places is None else fixed(one.value, one.places))
        + question.answer.unit
        for one in given.numbers or given.with_gaps
    )

"""The empty sheet into which a teacher types the class's answers."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from ..paper.assignments import assignments
from ..paper.model import Paper
from ..paper.numbering import question_labels
from ..question.model import ManyOf, NumberList, WrittenAnswer
from ..wording import say
from .files import File, paper_file
from .workbook import HEAD, add_table, put_row, workbook_chunks

_ROWS = 10_000
_HINTS = {
    ManyOf: "grade.hint_ticks",
    NumberList: "grade.hint_list",
    WrittenAnswer: "grade.hint_written",
}


def responses_file(paper: Paper) -> File:
    return paper_file(paper, "responses", "xlsx", workbook_chunks(partial(_fill, paper)))


def _fill(paper: Paper, book: Any) -> None:
    named = [seat for seat in assignments(paper) if seat.student]
    numbered = any(seat.student_number for seat in named)
    sheet = add_responses_sheet(paper, book, numbered)
    for row, seat in enumerate(named, 1):
        put_row(sheet, row, [seat.name, *[seat.student_number] * numbered, seat.label])


def add_responses_sheet(paper: Paper, book: Any, numbered: bool, more: Sequence[str] = ()) -> Any:
    """The header, with `more` after the questions, and the columns' formats."""
    lang, first = paper.lang, paper.versions[0].questions
    who = [say(f"grade.{key}", lang) for key in ("name", *["number"] * numbered, "version")]
    questions = [say("grade.column", lang, n=label) for label in question_labels(first, lang)]
    sheet = add_table(book, say("roles.responses", lang), [*who, *questions, *more], len(who))
    # The cell shows the code, which so outlasts a new name and a save as CSV. Its value, by which
    # programs find the column, has no code.
    shown = f'@" ({say("grade.code_in_sheet", lang, code=paper.code)})"'
    put_row(sheet, 0, who[:1], book.add_format(HEAD | {"num_format": shown}))
    # As text, or Excel would turn 3/5 into a date and drop the zeros of 007.
    text = book.add_format({"num_format": "@"})
    centred = book.add_format({"num_format": "@", "align": "center"})
    sheet.set_column(0, len(who) - 2, 22, text)
    sheet.set_column(len(who) - 1, len(who) - 1, 9, centred)
    ways = {type(question.response) for question in first}
    answers = len(who), len(who) + len(questions) - 1
    sheet.set_column(*answers, 14 if NumberList in ways else 6, centred)
    # Questions move between versions, so every cell has the same hint, which Excel shows beside it.
    if hints := [say(key, lang) for way, key in _HINTS.items() if way in ways]:
        hint = {"validate": "any", "input_message": "\n".join(hints)}
        sheet.data_validation(1, answers[0], _ROWS, answers[1], hint)
    return sheet

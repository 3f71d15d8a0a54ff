"""The empty sheet into which a teacher types the class's answers.

The exam's code is in the number format of the first cell. There it outlasts renaming and Save As
CSV, though not every converter.
"""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from msgspec.structs import replace

from ..cache import derived
from ..paper.assignments import assignments
from ..paper.model import Paper
from ..paper.numbering import question_labels
from ..question.model import ManyOf, NumberList, WrittenAnswer
from ..wording import data_folder, say
from .files import File, paper_file, zipped
from .workbook import HEAD, add_table, put_row, workbook_chunks

_ANY_CODE = "ANYCODE"
_ROWS = 10_000
_HINTS = {
    ManyOf: "grade.hint_ticks",
    NumberList: "grade.hint_list",
    WrittenAnswer: "grade.hint_written",
}


def responses_file(paper: Paper) -> File:
    is_named = paper.versions[0].student is not None
    chunks = workbook_chunks(partial(_fill, paper)) if is_named else _unnamed_chunks(paper)
    return paper_file(paper, "responses", "xlsx", chunks)


def _unnamed_chunks(paper: Paper) -> Iterator[bytes]:
    """Importing XlsxWriter would add a tenth to a worksheet's time, so the sheet is cached.

    Papers with the same columns have the same sheet, apart from the code.
    """
    first = paper.versions[0].questions
    ways = sorted({type(question.response).__name__ for question in first})
    columns = sha256(repr((paper.lang, question_labels(first, paper.lang), ways)).encode())
    here, wording = Path(__file__), data_folder("templates") / "wording"
    content = derived(
        f"responses/{columns.hexdigest()[:16]}",
        [here, here.with_name("workbook.py"), wording / "grade.toml", wording / "roles.toml"],
        lambda: b"".join(workbook_chunks(partial(_fill, replace(paper, code=_ANY_CODE)))),
    )
    with ZipFile(BytesIO(content)) as book:
        swap = _ANY_CODE.encode(), re.sub(r"\W", "", paper.code).encode()
        yield zipped({name: [book.read(name).replace(*swap)] for name in book.namelist()})


def _fill(paper: Paper, book: Any) -> None:
    named = [one for one in assignments(paper) if one.student]
    numbered = any(one.student_number for one in named)
    sheet = add_responses_sheet(paper, book, numbered)
    for row, one in enumerate(named, 1):
        put_row(sheet, row, [one.name, *[one.student_number] * numbered, one.label])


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

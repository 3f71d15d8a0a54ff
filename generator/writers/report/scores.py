"""The scores spreadsheet."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Any

from ...marking.model import Marks, Result
from ...wording import say
from ..workbook import add_table, put_row, workbook_chunks
from . import words

Cell = str | float | None


def scores_chunks(marks: Marks) -> Iterator[bytes]:
    return workbook_chunks(partial(_fill, marks))


def _fill(marks: Marks, book: Any) -> None:
    lang, students = marks.paper.lang, marks.students
    numbered = any(result.student.number for result in students)
    several = len(students[0].subjects) > 1

    def word(*keys: str) -> list[str]:
        return [say(f"grade.{key}", lang) for key in keys]

    def who(result: Result) -> list[Cell]:
        return [result.student.name, *[result.student.number] * numbered, result.version]

    def scores(result: Result) -> list[Cell]:
        row = [*who(result), *map(float, (result.score, result.out_of, round(result.percent, 2)))]
        row.append(words.verdict(result, lang))
        if several:
            row += [float(subject.score) for subject in result.subjects]
            failed = [one.title for one in result.subjects if not one.passed and not result.absent]
            row.append(", ".join(failed))
        return row

    named = word("student", *["student_number"] * numbered, "paper_version")
    header = [*named, *word("score", "out_of", "percent", "result")]
    if several:
        header += [*(subject.title for subject in students[0].subjects), *word("below_in")]
    _table(book, say("roles.scores", lang), header, map(scores, students))
    _table(
        book,
        say("grade.by_question", lang),
        header=[*named, *(say("grade.column", lang, n=item.number) for item in marks.items)],
        rows=([*who(result), *map(float, result.points)] for result in students),
    )
    _table(
        book,
        say("grade.questions", lang),
        header=word("question_number", "question", "difficulty", "discrimination", "blanks"),
        rows=(
            [i.number, i.title, _short(i.difficulty, 100), _short(i.discrimination), i.blanks]
            for i in marks.items
        ),
    )
    _table(
        book,
        say("grade.mistakes_sheet", lang),
        header=word("mistake", "made", "offered", "question"),
        rows=(
            [one.name, len(one.students), one.offered, ", ".join(map(str, one.questions))]
            for one in marks.mistakes
        ),
    )


def _table(book: Any, name: str, header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
    sheet = add_table(book, name, header, frozen=1)
    widths = list(map(_width, header))
    for number, row in enumerate(rows, 1):
        put_row(sheet, number, row)
        for i, cell in enumerate(row):
            if isinstance(cell, str):
                widths[i] = max(widths[i], _width(cell))
    for i, width in enumerate(widths):
        sheet.set_column(i, i, min(max(width + 3, 7), 80))


def _width(text: str) -> int:
    """A Korean syllable is twice as wide as a letter, and three bytes long."""
    return (len(text) + len(text.encode())) // 2


def _short(value: float | None, scale: int = 1) -> float | None:
    return None if value is None else round(value * scale, 3)

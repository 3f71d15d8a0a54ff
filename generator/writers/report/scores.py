"""The marks as data: the scores spreadsheet, and JSON."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from typing import Any

from ...marking.corrections import Correction
from ...marking.model import CommonMistake, Marks, QuestionStats, Result
from ...option_marks import marks as option_marks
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
    word = partial(_words, lang)

    def who(result: Result) -> list[Cell]:
        return [result.student.name, *[result.student.number] * numbered, result.version]

    def earned(result: Result, number: Fraction) -> Cell:
        """Empty for one who was absent: a 0 could be copied into a gradebook, or averaged."""
        return None if result.absent else float(number)

    def scores(result: Result) -> list[Cell]:
        row = [*who(result), earned(result, result.score), float(result.out_of)]
        row += [earned(result, round(result.percent, 2)), words.verdict(result, lang)]
        if several:
            row += [earned(result, subject.score) for subject in result.subjects]
            failed = [one.title for one in result.subjects if not one.passed and not result.absent]
            row.append(", ".join(failed))
        return row

    def points(result: Result) -> list[Cell]:
        pairs = zip(marks.items, result.points, strict=True)
        return [None if item.dropped else earned(result, one) for item, one in pairs]

    named = word("student", *["student_number"] * numbered, "paper_version")
    header = [*named, *word("score", "out_of", "percent", "result")]
    if several:
        header += [*(subject.title for subject in students[0].subjects), *word("below_in")]
    _table(book, say("roles.scores", lang), header, map(scores, students))
    labels = [item.label for item in marks.items]
    header = [say("grade.column", lang, n=label) for label in labels]
    for i, item in enumerate(marks.items):
        if item.dropped:
            header[i] = say("correct.column_dropped", lang, n=header[i])
    if is_moved := any(result.order for result in students):
        first = marks.paper.versions[0].label
        header = [say("grade.column_in", lang, n=one, label=first) for one in header]
        header.append(say("grade.own_numbers", lang, label=first))
    _table(
        book,
        say("grade.by_question", lang),
        header=[*named, *header],
        rows=(
            [*who(result), *points(result), *[_own_numbers(result, labels)] * is_moved]
            for result in students
        ),
    )
    header = word("question_number", "question", "difficulty", "discrimination", "blanks", "points")
    if is_moved:
        header[0] = say("grade.column_in", lang, n=header[0], label=first)
    _table(
        book,
        say("grade.questions", lang),
        header,
        rows=(
            [
                _label(i), i.title,
                _short(i.difficulty, 100), _short(i.discrimination), i.blanks, i.points,
            ]
            for i in marks.items
        ),
    )  # fmt: skip
    _mistakes(marks, book)
    _answers(marks, book, header[0])
    if corrections := words.corrections(marks, lang):
        about = say("correct.numbered_as", lang, label=marks.paper.versions[0].label)
        _table(book, say("correct.heading", lang), [about], [[one] for one in corrections])


def _mistakes(marks: Marks, book: Any) -> None:
    lang = marks.paper.lang
    keys = "mistake", "shared", "consistent", "by_guessing", "made", "offered", "question"
    rows: list[list[Cell]] = [
        [
            one.name, say("grade.is_shared" if one.shared else "grade.not_shared", lang),
            len(one.consistent), round(one.by_guessing, 1), len(one.students), one.offered,
            ", ".join(marks.items[n - 1].label for n in one.questions),
        ]
        for one in marks.mistakes
    ]  # fmt: skip
    if not marks.shared:
        rows.insert(0, [words.none_shared(marks, lang)])
    _table(book, say("grade.mistakes_sheet", lang), _words(lang, *keys), rows)


def _answers(marks: Marks, book: Any, number: str) -> None:
    """`number` heads the column of question numbers."""
    lang = marks.paper.lang
    header = [number, *_words(lang, "answer", "chose", "had_it")]
    rows: list[list[Cell]] = [
        [_label(item), words.answer(one, lang), one.students, one.offered]
        for item in marks.items
        for one in item.answers
    ]
    _table(book, say("grade.answers_sheet", lang), header, rows)
    keys = "paper_version", "option", "option_text", "chose", "answer_right", "behind"
    rows = [
        [
            _label(item), version, mark, one.text, one.students,
            "○" * one.correct, " + ".join(one.mistakes),
        ]
        for item in marks.items
        for version, options in item.versions
        for mark, one in zip(option_marks(lang), options, strict=False)
    ]  # fmt: skip
    if rows:
        _table(book, say("grade.options_sheet", lang), [number, *_words(lang, *keys)], rows)


def _words(lang: str, *keys: str) -> list[str]:
    return [say(f"grade.{key}", lang) for key in keys]


def _label(item: QuestionStats) -> Cell:
    return int(item.label) if item.label.isdigit() else item.label


def _own_numbers(result: Result, labels: Sequence[str]) -> str:
    """Such as "1→3, 2→1": the planned first question was this student's third."""
    own = sorted(range(len(labels)), key=(result.order or range(len(labels))).__getitem__)
    pairs = (f"{label}→{labels[position]}" for label, position in zip(labels, own, strict=True))
    return "" if result.absent else ", ".join(pairs)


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


def marks_data(marks: Marks) -> dict[str, Any]:
    return {
        "code": marks.paper.code,
        "students": [_student(result) for result in marks.students],
        "notes": [note.message(marks.paper.lang) for note in marks.notes],
        "missing": [{"name": one.name, "number": one.number or None} for one in marks.missing],
        "mean": _number(marks.mean),
        "median": _number(marks.median),
        "deviation": marks.deviation,
        "reliability": marks.reliability,
        "questions": list(map(_question, marks.items)),
        "mistakes": list(map(_mistake, marks.mistakes)),
        "corrections": list(
            map(_correction, marks.corrections, words.corrections(marks, marks.paper.lang))
        ),
        "rejected_keys": [one._asdict() for one in marks.rejected_keys],
    }


def _correction(one: Correction, text: str) -> dict[str, Any]:
    return {
        "action": one.action,
        "question": one.question,
        "answers": one.answers,
        "name": one.name or None,
        "number": one.number or None,
        "points": one.points,
        "text": text,
    }


def _question(item: QuestionStats) -> dict[str, Any]:
    versions = [
        {"version": version, "options": [one._asdict() for one in options]}
        for version, options in item.versions
    ]
    return item._asdict() | {"answers": [a._asdict() for a in item.answers], "versions": versions}


def _mistake(one: CommonMistake) -> dict[str, Any]:
    return one._asdict() | {"students": len(one.students), "consistent": len(one.consistent)}


def _student(result: Result) -> dict[str, Any]:
    return {
        "name": result.student.name,
        "number": result.student.number or None,
        "version": result.version,
        "score": _number(result.score),
        "out_of": _number(result.out_of),
        "passed": result.passed,
        "absent": result.absent,
        "subjects": [
            one._asdict() | {"score": _number(one.score), "out_of": _number(one.out_of)}
            for one in result.subjects
        ],
    }


def _number(value: Fraction | None) -> float | None:
    if value is None:
        return None
    return int(value) if value.denominator == 1 else float(value)

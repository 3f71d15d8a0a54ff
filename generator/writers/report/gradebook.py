"""The file that Canvas or Moodle imports.

It has one assignment, and only the students who have a score in it. Both sites clear a grade
whose cell is empty, and would set any other column back to what it was at the export.
"""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from ...errors import Problems, UserError, check_range
from ...formula.numbers import meant
from ...marking.gradebook_file import Assignment, Gradebook, Identifier, Member, number_in, time_in
from ...marking.gradebook_matching import Matches, match_students
from ...marking.model import Marks, Result, called
from ...notices import tell, warn
from ...paper.student import Student
from ...paper.versions import one_line
from . import words

_MOODLE_MAXIMUM = Fraction(100)  # of a grade item that an import makes
_MAX_POINTS = 100_000
_FORMULA = re.compile(r"\s*[=+\-@]")
_NO_GRADE = ("", "-")
_NOT_GRADED = ("EX", "N/A")  # In Canvas: excused, and not assigned to that student.
# Canvas ignores a column with these words in its header, in just this case.
_CANVAS_TOTAL = re.compile(
    "(?:(?<=Current )|(?<=Final )|(?<=Override ))(Score|Points|Grade|Status)"
)
_MOODLE_KEYS: tuple[Identifier, ...] = ("number", "login", "email")


class FilledGradebook(NamedTuple):
    site: str  # "Canvas" or "Moodle"
    assignment: str  # The header of the one column of scores.
    is_new: bool  # Whether the import will make that assignment.
    out_of: float
    scores: int  # How many students have one.
    unmatched: list[Student]  # They sat the paper, and the file has no score for them.
    without_score: list[str]  # In the gradebook, and left as they are.
    content: bytes  # The CSV file.
    exported: Path  # The gradebook that was read.


class _Scored(NamedTuple):
    student: Student
    member: Member
    score: str


def fill(
    marks: Marks, book: Gradebook, assignment: str | None, out_of: float | None
) -> FilledGradebook:
    """Fills the `assignment`, by default the one with the paper's title, or else adds it."""
    if not marks.present:
        raise UserError("grade.no_answers")
    if out_of is not None:
        check_range("out_of", out_of, 0.01, _MAX_POINTS)
    title = one_line(assignment or "") or marks.paper.title
    existing, own = _existing(book, title), marks.present[0].out_of
    header = _header(book, existing, title)
    points = _points(book, existing, own, None if out_of is None else meant(out_of))
    students = [*(result.student for result in marks.students), *marks.missing]
    matches = match_students(students, book)
    sat = {place: one for place, one in enumerate(marks.students) if not one.absent}
    rows = [
        _Scored(one.student, book.members[matches.members[place]], _score(one, points, book))
        for place, one in sat.items()
        if place in matches.members
    ]
    if not rows:
        raise UserError("gradebook.nobody", path=book.sheet.path)
    rows.sort(key=lambda one: one.member.row.number)
    notes: list[UserError] = []
    if existing:
        rows = _replacing(rows, existing, bool(assignment), notes)
    key: Identifier = "id"
    if book.site == "Moodle":
        key, rows = _moodle_key(book, rows, notes)
        if existing and book.extra is None:
            notes.append(UserError("gradebook.no_time"))
        content = _csv(_moodle_rows(book, header, rows))
    else:
        content = _csv(_canvas_rows(book, header, points, rows))

    written = {id(one.student) for one in rows}
    scored = {one.member.row.number for one in rows}
    filled = FilledGradebook(
        book.site, header, not existing, float(points), len(rows),
        [one.student for one in sat.values() if id(one.student) not in written],
        [str(member) for member in book.members if member.row.number not in scored],
        content, book.sheet.path,
    )  # fmt: skip
    _report(filled, book, key, own, matches)
    if book.site == "Moodle":
        notes += _listing(
            "below_zero", [called(one.student) for one in sat.values() if one.score < 0]
        )
    for note in [*notes, *_match_notes(students, sat.keys(), book, matches)]:
        warn("grade.note", note=note)
    return filled


# Which column, and out of how much


def _new_title(title: str) -> str:
    """A title that Canvas takes neither for a total nor, as "Quiz (2)", for an assignment's id."""
    title = re.sub(r"\((\d+)\)$", r"[\1]", title)
    return _CANVAS_TOTAL.sub(lambda found: found[0].lower(), title)


def _existing(book: Gradebook, title: str) -> Assignment | None:
    def plain(text: str) -> str:
        return " ".join(_new_title(text).lstrip("'").casefold().split())

    def names(one: Assignment) -> tuple[str, ...]:
        """From the most exact to the least."""
        own = re.split("[:：]", one.title, maxsplit=1)[-1] if book.site == "Moodle" else one.title
        return book.sheet.header.cells[one.column], one.title, own

    for same_level in zip(*map(names, book.assignments), strict=True):
        pairs = zip(book.assignments, same_level, strict=True)
        found = [one for one, name in pairs if plain(name) == plain(title)]
        if found[1:]:
            headers = ", ".join(f"'{names(one)[0]}'" for one in found)
            raise UserError(
                "gradebook.several_columns", flag="--assignment", name=title, headers=headers
            )
        if found:
            return found[0]
    return None


def _header(book: Gradebook, existing: Assignment | None, title: str) -> str:
    headers = book.sheet.header.cells
    if existing:
        return headers[existing.column] if book.site == "Canvas" else existing.title
    if title in headers:  # Such as Canvas's Notes, which the import would overwrite.
        raise UserError("gradebook.not_an_assignment", flag="--assignment", name=title)
    return _new_title(title) if book.site == "Canvas" else title


def _points(
    book: Gradebook, existing: Assignment | None, own: Fraction, stated: Fraction | None
) -> Fraction:
    if existing is None and book.site == "Canvas":
        return stated or own
    if existing is None:
        if stated not in (None, _MOODLE_MAXIMUM):
            raise UserError("gradebook.new_is_100")
        return _MOODLE_MAXIMUM
    possible = number_in(existing.points)
    if possible and stated and possible != stated:
        raise UserError(
            "gradebook.other_points", flag="--out-of", name=existing.title, points=_plain(possible)
        )
    if not (points := possible or stated):
        raise UserError(
            "gradebook.points_unknown", flag="--out-of", name=existing.title, own=_plain(own)
        )
    for member in () if possible else book.members:
        if (number_in(grade := member.row.cells[existing.column]) or 0) > points:
            raise UserError(
                "gradebook.above_maximum", flag="--out-of", name=existing.title, grade=grade
            )
    return points


def _plain(number: Fraction) -> str:
    return words.points(number).replace("−", "-")


def _score(result: Result, points: Fraction, book: Gradebook) -> str:
    score = result.score * points / result.out_of
    return _plain(max(score, Fraction(0)) if book.site == "Moodle" else score)


def _replacing(
    rows: Sequence[_Scored],
    column: Assignment,
    is_named: bool,
    notes: list[UserError],
) -> list[_Scored]:
    """The rows that may be written. Grades that differ are replaced only in a named assignment.

    Two papers from one blueprint have one title, so the title alone does not show whose they are.
    """
    kept, changed, exempt = [], [], []
    for one in rows:
        old = one.member.row.cells[column.column]
        if old.upper() in _NOT_GRADED:
            exempt.append(f"{one.member}: {old}")
            continue
        kept.append(one)
        number = number_in(old)
        if old not in _NO_GRADE and (number is None or _plain(number) != one.score):
            changed.append(f"{one.member}: {old} → {one.score}")
    if changed and not is_named:
        count, example = len(changed), changed[0]
        raise UserError(
            "gradebook.has_grades",
            flag="--assignment",
            name=column.title,
            count=count,
            example=example,
        )
    notes += _listing("replaced", changed) + _listing("exempt", exempt)
    return kept


# The two layouts


def _text(cell: str) -> str:
    """So that a spreadsheet does not take it for a formula. Neither site matches by such a cell."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def _csv(rows: Iterable[Sequence[str]]) -> bytes:
    """With commas and points, which both sites read in any language, and a BOM for Excel."""
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode("utf-8-sig")


def _canvas_rows(
    book: Gradebook, header: str, points: Fraction, rows: Sequence[_Scored]
) -> Iterator[list[str]]:
    yield ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", _text(header)]
    yield ["    Points Possible", "", "", "", "", _plain(points)]
    for _, (name, ids, row), score in rows:
        section = "" if book.extra is None else one_line(row.cells[book.extra])
        who = [name, ids["id"], ids.get("number", ""), ids.get("login", ""), section]
        yield [*map(_text, who), score]


def _moodle_rows(book: Gradebook, header: str, rows: Sequence[_Scored]) -> Iterator[list[str]]:
    """The time of the export stays: by it, Moodle refuses to replace a grade given since."""
    keys = [key for key in _MOODLE_KEYS if key in book.columns]
    headers, time = book.sheet.header.cells, [] if book.extra is None else [book.extra]
    names = [headers[book.columns[key]] for key in keys]
    yield [*map(_text, ["Name", *names, header, *(headers[i] for i in time)])]
    for _, (name, ids, row), score in rows:
        who = map(_text, [name, *(ids[key] for key in keys)])
        yield [*who, score, *(time_in(row.cells[i]) for i in time)]


def _moodle_key(
    book: Gradebook, rows: Sequence[_Scored], notes: list[UserError]
) -> tuple[Identifier, list[_Scored]]:
    """The column by which Moodle will find the most students, and those that it will find.

    One that it cannot find stops the import, and one with an empty cell gives their score to
    the student on the row above.
    """

    def found_by(key: Identifier) -> list[_Scored]:
        uses = Counter(member.ids[key].casefold() for member in book.members)
        return [
            one
            for one in rows
            if (cell := one.member.ids[key]).strip("0") and uses[cell.casefold()] == 1
            if not _FORMULA.match(cell)
        ]

    def merit(key: Identifier) -> tuple[int, int]:
        """Moodle needs the very text, of which a spreadsheet may have dropped the zeros."""
        found, column = found_by(key), book.columns[key]
        return len(found), -sum(
            (cell := member.ids[key]) != member.row.cells[column]
            or (student.number != cell and student.number.lstrip("0") == cell)
            for student, member, _ in found
        )

    key = max((key for key in _MOODLE_KEYS if key in book.columns), key=merit)
    found = found_by(key)
    places = {one.member.row.number for one in found}
    lost = [str(one.member) for one in rows if one.member.row.number not in places]
    notes += _listing("no_identifier", lost)
    return key, found


# What the teacher is told


def _listing(key: str, names: Sequence[str]) -> list[UserError]:
    return (
        [UserError(f"gradebook.{key}", count=len(names), names="; ".join(names))] if names else []
    )


def _report(
    filled: FilledGradebook, book: Gradebook, key: Identifier, own: Fraction, matches: Matches
) -> None:
    headers, points = book.sheet.header.cells, words.points(filled.out_of)
    what = {"name": filled.assignment, "points": points}
    lines = [
        UserError(
            f"gradebook.{'added' if filled.is_new else 'filled'}",
            site=book.site,
            count=filled.scores,
            **what,
        )
    ]
    if points != words.points(own):
        lines.append(UserError("gradebook.scaled", own=words.points(own), points=points))
    if matches.column:
        lines.append(UserError("gradebook.by_number", column=headers[book.columns[matches.column]]))
    if book.site == "Moodle":
        item = UserError("gradebook.new_item") if filled.is_new else filled.assignment
        column, field = headers[book.columns[key]], UserError(f"gradebook.field_{key}")
        lines.append(
            UserError("gradebook.moodle_steps", column=column, field=field, item=item, **what)
        )
    tell("grade.note", note=Problems(lines))


def _match_notes(
    students: Sequence[Student], sat: Collection[int], book: Gradebook, matches: Matches
) -> list[UserError]:
    def paired(place: int, members: Iterable[int]) -> str:
        return f"{called(students[place])} → {' / '.join(str(book.members[m]) for m in members)}"

    def matched(places: Iterable[int]) -> list[str]:
        return [
            paired(i, [matches.members[i]]) for i in places if i in sat and i in matches.members
        ]

    unknown = [i for i in sat if i not in matches.members and i not in matches.doubtful]
    ours = set(matches.members.values())
    groups = {
        "by_name": matched(matches.by_name),
        "other_name": matched(matches.other_name),
        "doubtful": [paired(i, some[:5]) for i, some in matches.doubtful.items() if i in sat],
        "not_in_gradebook": [called(students[i]) for i in unknown],
        "not_marked": [str(one) for i, one in enumerate(book.members) if i not in ours],
        "absent": [called(one) for i, one in enumerate(students) if i not in sat],
    }
    return [note for key, names in groups.items() for note in _listing(key, names)]

"""Joins tabs that share out the questions, as one for choices and one for written answers do."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from ..errors import UserError
from ..paper.student import Student
from ..paper.student_index import StudentIndex
from ..spreadsheets import Row, Sheet
from .columns import question_columns, who_columns
from .model import called
from .other_rows import is_label


class Table(NamedTuple):
    sheet: Sheet
    # For each row and each of its cells: the row that it was copied from. Empty if none was.
    sources: Sequence[Sequence[Row]] = ()


class _Section:
    """The rows of all tabs that have some of the questions. Each is taken once, by its student."""

    def __init__(self, sheets: Sequence[Sheet]) -> None:
        self.sheet = sheets[0]
        columns = question_columns(self.sheet)
        self.header = [self.sheet.header.cells[column] for column in columns.values()]
        rows = []
        for sheet in sheets:
            own = question_columns(sheet)
            for student, row in _students(sheet):
                answers = row._replace(cells=[row.cells[own[label]] for label in columns])
                rows.append((student, answers))
        self._index, self._left = StudentIndex(one for one, _ in rows), dict(enumerate(rows))

    def take(self, student: Student) -> Row | None:
        """Nothing for namesakes, whose rows cannot be paired."""
        found = self._index.find(student)
        return self._left.pop(found[0])[1] if len(found) == 1 and found[0] in self._left else None

    def left(self) -> list[tuple[Student, Row]]:
        return list(self._left.values())


def tables_of(sheets: Sequence[Sheet]) -> list[Table]:
    """The tabs as they are or, if they have different questions, with a whole row to a student."""
    groups = defaultdict(list)
    for sheet in sheets:
        groups[frozenset(question_columns(sheet))].append(sheet)
    if len(groups) < 2 or not all(groups) or any(a & b for a, b in combinations(groups, 2)):
        return list(map(Table, sheets))
    firsts, *others = groups.values()
    sections = [_Section(group) for group in others]
    problems: list[UserError] = []
    tables = [_joined(sheet, sections, problems) for sheet in firsts]
    for section in sections:
        for student, row in section.left():
            problems += _unpaired(section.sheet, student, row, firsts[0])
    firsts[0].refuse(problems)
    return tables


def _joined(sheet: Sheet, sections: Sequence[_Section], problems: list[UserError]) -> Table:
    rows, sources, columns = [], [], question_columns(sheet).values()
    for student, row in _students(sheet):
        cells, source = list(row.cells), [row] * len(row.cells)
        for section in sections:
            if not (more := section.take(student)):
                answers = row._replace(cells=[row.cells[column] for column in columns])
                problems += _unpaired(sheet, student, answers, section.sheet)
                more = row._replace(cells=[""] * len(section.header))
            cells += more.cells
            source += [more] * len(more.cells)
        rows.append(row._replace(cells=cells))
        sources.append(source)
    header = [*sheet.header.cells, *(name for section in sections for name in section.header)]
    return Table(sheet._replace(header=sheet.header._replace(cells=header), rows=rows), sources)


def _unpaired(sheet: Sheet, student: Student, answers: Row, other: Sheet) -> list[UserError]:
    """The problem of a student who is on only one tab. It is none for a key or a row of totals."""
    is_student = any(student) and (student.number or not is_label(student.name))
    if not is_student or not any(char.isalnum() for cell in answers.cells for char in cell):
        return []
    problem = UserError("grade.unpaired", student=called(student), tab=other.header.tab)
    return [sheet.at(answers, problem)]


def _students(sheet: Sheet) -> Iterator[tuple[Student, Row]]:
    who = who_columns(sheet)
    return ((who.as_written(row), row) for row in sheet.rows)

"""Joins tabs that share out the questions, as one for choices and one for written answers do."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from ..errors import UserError
from ..paper.student import Student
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

    def __init__(self, sheets: Sequence[Sheet], by_number: bool) -> None:
        self.sheet, self._by_number = sheets[0], by_number
        columns = question_columns(self.sheet)
        self.header = [self.sheet.header.cells[column] for column in columns.values()]
        self._rows: dict[str, list[tuple[Student, Row]]] = defaultdict(list)
        for sheet in sheets:
            own = question_columns(sheet)
            for student, row in _students(sheet):
                answers = row._replace(cells=[row.cells[own[label]] for label in columns])
                self._rows[self._key(student)].append((student, answers))

    def _key(self, student: Student) -> str:
        return (self._by_number and student.number_key) or student.name_key or student.number_key

    def take(self, student: Student) -> Row | None:
        """Nothing for namesakes, whose rows cannot be paired."""
        found = self._rows[self._key(student)]
        return found.pop()[1] if len(found) == 1 else None

    def left(self) -> list[tuple[Student, Row]]:
        return [pair for pairs in self._rows.values() for pair in pairs]


def tables_of(sheets: Sequence[Sheet]) -> list[Table]:
    """The tabs as they are or, if they have different questions, with a whole row to a student."""
    groups = defaultdict(list)
    for sheet in sheets:
        groups[frozenset(question_columns(sheet))].append(sheet)
    if len(groups) < 2 or not all(groups) or any(a & b for a, b in combinations(groups, 2)):
        return list(map(Table, sheets))
    by_number = all(who_columns(sheet).number is not None for sheet in sheets)
    firsts, *others = groups.values()
    sections = [_Section(group, by_number) for group in others]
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
    """A student with half their answers must not be marked on those. A key or a total may lack."""
    is_student = any(student) and (student.number or not is_label(student.name))
    if not is_student or not any(char.isalnum() for cell in answers.cells for char in cell):
        return []
    problem = UserError("grade.unpaired", student=called(student), tab=other.header.tab)
    return [sheet.at(answers, problem)]


def _students(sheet: Sheet) -> Iterator[tuple[Student, Row]]:
    who = who_columns(sheet)
    return ((who.as_written(row), row) for row in sheet.rows)

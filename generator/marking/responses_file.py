"""A responses file as a source of submissions: a row for each student."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby, starmap
from pathlib import Path, PurePath
from typing import NamedTuple

from ..errors import UserError
from ..option_marks import marks
from ..paper.model import Paper
from ..paper.numbering import question_labels
from ..paper.student import Student
from ..paper.validate_record import check_paper, check_version
from ..question.given import Style
from ..question.model import OneOf, WrittenAnswer
from ..spreadsheets import Row, Sheet, read_tabs
from .cells import DASHES, FLAG, AnswerCells, is_remark, says_absent, unpacked
from .columns import Columns, find_columns, holds_answers, is_known, student_cells
from .corrections import Corrections, Questions
from .model import Origin, Submission
from .other_rows import Line, is_label, sort_out
from .register import Register
from .split_tabs import Table, tables_of
from .unpacking import version_to_judge

MAX_STUDENTS = 10_000
SPREADSHEETS = (".xlsx", ".xls", ".ods", ".csv", ".tsv")

_CODE_IN_HEADER = re.compile(r"\((?:exam|시험) ([2-9A-Z]{6})\)")
_CODE_IN_NAME = re.compile(r"-(?:en|ko)-([2-9A-Z]{6})-responses")
SCAN_HEADERS = {"en": "scan", "ko": "스캔"}


class Responses(NamedTuple):
    submissions: list[Submission]
    is_this_exam: bool  # Whether the file bears the paper's code.
    notes: list[UserError]  # On the rows that were left out, and the columns that are empty.
    scans: list[str]  # For each submission, what the column "scan" has, or "".


class RawRow(NamedTuple):
    """A row's cells as they stand, flagged or not."""

    scan: str
    student: Student
    version: str
    cells: list[str]


@dataclass(slots=True)
class _Entry:
    """A row while it is being read."""

    sheet: Sheet
    columns: Columns
    row: Row
    sources: Sequence[Row]  # As in `Table`.
    cells: AnswerCells
    student: Student
    label: str
    place: int | None = None  # Of its version, if that is known.
    problems: list[UserError] = field(default_factory=list)

    def at_cell(self, position: int, problem: UserError) -> UserError:
        column = self.columns.questions[0 if self.columns.is_packed else position]
        row = self.sources[column]._replace(cells=self.row.cells) if self.sources else self.row
        return self.sheet.bad_number(row, column, problem)

    @property
    def others(self) -> frozenset[int]:
        """The filled columns that hold neither an answer nor the version."""
        return frozenset(self.row.filled).difference(self.columns.questions, [self.columns.version])


def read_responses(
    paper: Paper, register: Register, path: Path, name: str, corrections: Corrections = ()
) -> Responses:
    """`name` is what the file's owner calls it, which an upload's `path` does not tell."""
    count = check_paper(paper)
    check_version(paper, first := paper.versions[0], count)
    sheets = _read_tabs(path, count)
    is_this_exam = _check_code(paper, sheets, name)
    _refuse_flags(sheets)
    entries: list[_Entry] = []
    for table in tables_of(sheets):
        columns = find_columns(table.sheet, first.questions, paper.lang)
        entries += _entries(table, columns, register, count)
    unjudged = Questions(paper).unjudged(corrections)
    _read_answers(paper, entries, count, unjudged)
    sorted_out = sort_out(paper, register, list(map(_line, entries)))
    for index, problem in sorted_out.problems.items():
        entries[index].problems.append(entries[index].sheet.at(entries[index].row, problem))
    kept = [entry for index, entry in enumerate(entries) if index not in sorted_out.left_out]
    if not kept:
        raise UserError("grade.no_students", path=path)
    styles = {style for entry in kept for style in entry.cells.styles}
    submissions = [_submission(entry, styles) for entry in kept]
    notes = [*sorted_out.notes, *_empty_columns(paper, kept, unjudged)]
    scans = [_scan_of(entry.sheet, entry.row) for entry in kept]
    return Responses(submissions, is_this_exam, notes, scans)


def read_raw_rows(paper: Paper, path: Path) -> list[RawRow]:
    """Of a sheet that `scan` wrote, and the teacher may have changed. None of any other sheet."""
    first, rows = paper.versions[0].questions, []
    for sheet in _read_tabs(path, len(first)):
        if any(_scan_of(sheet, row) for row in sheet.rows):
            columns = find_columns(sheet, first, paper.lang)
            rows += [
                RawRow(
                    _scan_of(sheet, row),
                    columns.who.as_written(row),
                    "" if columns.version is None else row.cells[columns.version],
                    [row.cells[column] for column in columns.questions],
                )
                for row in sheet.rows
            ]
    return rows


def _read_tabs(path: Path, count: int) -> list[Sheet]:
    return read_tabs(
        path,
        is_known,
        "name, version, 1, 2, …",
        max_rows=MAX_STUDENTS,
        keep_filtered=True,
        is_table=partial(holds_answers, count=count),
        may_be_data=_may_be_student,
    )


def _refuse_flags(sheets: Sequence[Sheet]) -> None:
    flagged = [
        sheet.at(row, UserError("scan.flagged", text=cell[:150]), column)
        for sheet in sheets
        for row in sheet.rows
        for column, cell in enumerate(row.cells)
        if FLAG in cell
    ]
    if flagged:
        Sheet.refuse([UserError("scan.flags_stand", count=len(flagged)), *flagged])


def _scan_of(sheet: Sheet, row: Row) -> str:
    header, names = sheet.header.cells, SCAN_HEADERS.values()
    return next((row.cells[header.index(name)] for name in names if name in header), "")


def _may_be_student(header: Row, row: Row) -> bool:
    """Above the header there may also be the key, the points, or a label beside its value."""
    who = [cell for cell in student_cells(header, row) if cell not in marks("en")]
    is_wide = sum(map(bool, row.cells)) > 2 or sum(map(bool, header.cells)) == 2
    return bool(who) and is_wide and not all(map(is_label, who))


def _check_code(paper: Paper, sheets: Sequence[Sheet], name: str) -> bool:
    """Our responses sheet has the exam's code in its header; an earlier release's, in its name."""
    # A workbook has it in a cell's format, and a CSV file saved from one, in the cell's text.
    texts = (t for one in sheets for t in (*one.header.cells, *one.header.formats.values()))
    headers = " ".join(texts).replace("\\", "").replace('"', "")
    codes = _CODE_IN_HEADER.findall(headers) or _CODE_IN_NAME.findall(PurePath(name).stem)
    for code in codes:
        if code != paper.code:
            raise UserError("grade.other_exam", path=sheets[0].path, theirs=code, ours=paper.code)
    return bool(codes)


def _entries(table: Table, columns: Columns, register: Register, count: int) -> Iterator[_Entry]:
    for index, row in enumerate(table.sheet.rows):
        sources = table.sources[index] if table.sources else ()
        texts = [row.cells[column] for column in columns.questions]
        problems, student, fault = [], Student(""), None
        try:
            student = columns.student(row)
        except UserError as error:
            problems.append(error)
        if columns.is_packed:
            is_absent = texts[0] in DASHES or says_absent(texts[0])
            if is_absent or len(texts := unpacked(texts[0], count)) != count:
                found, texts = len(texts), [""] * count
                if not is_absent:
                    fault = UserError("grade.packed_count", found=found, count=count)
        label = "" if columns.version is None else row.cells[columns.version]
        entry = _Entry(table.sheet, columns, row, sources, AnswerCells(texts), student, label)
        entry.problems = problems + ([entry.at_cell(0, fault)] if fault else [])
        if label in DASHES:
            entry.label = ""
        with suppress(UserError):  # `mark` reports it.
            entry.place = register.place(student, entry.label)
        yield entry


def _read_answers(paper: Paper, entries: Sequence[_Entry], count: int, unjudged: list[int]) -> None:
    """Each version is unpacked once, for all who sat it, and only if their cells need it."""
    first = paper.versions[0].questions
    # Where every question has the same options to pick from, B or ② means the same in any version.
    ways = {(type(question.response), len(question.options)) for question in first}
    way, options = ways.pop()
    plain = (
        set() if ways or way is not OneOf else {"", *marks("en")[:options], *marks("ko")[:options]}
    )
    sitters = defaultdict(list)
    for entry in entries:
        sitters[entry.place or 0].append(entry)
    for place, rows in sitters.items():
        questions, ignored = first, []
        if not all(plain.issuperset(entry.cells.texts) for entry in rows):
            version = version_to_judge(paper, place, count)
            questions, ignored = version.questions, list(map(version.position, unjudged))
        for entry in rows:
            has_reason = entry.place is None and is_remark(entry.label)  # In place of a version.
            is_said_absent = has_reason or any(
                says_absent(entry.row.cells[i]) for i in entry.others
            )
            entry.cells.read(questions, entry.sheet.comma, is_said_absent)
            for position in ignored:
                entry.cells.faults.pop(position, None)
            if has_reason and not any(entry.cells.texts):
                entry.label = ""


def _line(entry: _Entry) -> Line:
    cells, has_version = entry.cells, bool(entry.label) and entry.place is not None
    return Line(
        entry.row, entry.student, entry.place, has_version,
        cells.texts, cells.readings(), len(cells.faults), entry.others,
    )  # fmt: skip


def _submission(entry: _Entry, styles: set[Style]) -> Submission:
    # A row of no known version was read against the first, only to see what it holds.
    if entry.place is not None:
        entry.cells.settle_digits(styles)
        entry.problems += starmap(entry.at_cell, sorted(entry.cells.faults.items()))
    origin = Origin(entry.row.place, partial(entry.sheet.at, entry.row._replace(cells=[])))
    return Submission(entry.student, entry.label, entry.cells.answers, origin, entry.problems)


def _empty_columns(
    paper: Paper, entries: Sequence[_Entry], unjudged: list[int]
) -> Iterator[UserError]:
    """A column that is empty for a whole class may have been skipped in typing."""
    questions = paper.versions[0].questions
    labels = question_labels(questions, paper.lang)
    for tab, group in groupby(entries, lambda entry: entry.row.tab):
        rows = [entry.cells.texts for entry in group if any(entry.cells.texts)]
        empty = [
            label
            for i, label in enumerate(labels)
            if type(questions[i].response) is not WrittenAnswer and not any(row[i] for row in rows)
            if i not in unjudged
        ]
        if empty and len(rows) > 1:
            note = UserError("grade.empty_columns", numbers=", ".join(empty))
            yield UserError("grade.in_tab", tab=tab, note=note) if tab else note

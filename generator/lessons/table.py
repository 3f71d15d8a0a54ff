"""Reads the cells of a lesson's table, as typed."""

from collections.abc import Mapping, Sequence

from ..errors import UserError
from ..formula.evaluate import Values
from ..formula.numbers import Value, exact, is_whole
from ..formula.typed_numbers import read_number
from ..solver.given import labels_of
from .schema import MAX_ROWS, MIN_ROWS, Field, LessonSpec

MAX_CHARACTERS = 12  # in one cell

Cells = Mapping[str, Sequence[str]]  # For each input, its column's texts, or its one text.


class FieldError(UserError):
    """A fault that a page can mark: in which input, and in which of its rows, counted from 0."""

    def __init__(self, name: str, row: int, problem: UserError, where: object = None) -> None:
        if where is not None:
            problem = UserError("errors.in_input", name=where, problem=problem)
        super().__init__(problem.key, **problem.values)
        self.name, self.row = name, row


def is_column(field: Field) -> bool:
    return isinstance(field.example, tuple)


def example_cells(spec: LessonSpec) -> Cells:
    examples = {name: field.example for name, field in spec.inputs.items()}
    return {k: [*map(str, v if isinstance(v, tuple) else [v])] for k, v in examples.items()}


def row_count(spec: LessonSpec, cells: Cells) -> int:
    lengths = {len(cells.get(name, ())) for name, field in spec.inputs.items() if is_column(field)}
    if len(lengths) != 1 or not MIN_ROWS <= min(lengths) <= MAX_ROWS:
        raise UserError("lesson.rows", low=MIN_ROWS, high=MAX_ROWS)
    return min(lengths)


def resized(spec: LessonSpec, cells: Cells, rows: int) -> Cells:
    """Rows are dropped from the end, or added as copies of the last, so that all stays valid."""
    row_count(spec, cells)
    rows = min(max(rows, MIN_ROWS), MAX_ROWS)
    columns = {name: cells[name] for name, field in spec.inputs.items() if is_column(field)}
    return {**cells, **{k: [*texts, *[texts[-1]] * rows][:rows] for k, texts in columns.items()}}


def read_cells(spec: LessonSpec, cells: Cells) -> Values:
    row_count(spec, cells)
    values: Values = {}
    for name, field in spec.inputs.items():
        texts = cells[name] if is_column(field) else cells.get(name, ())[:1] or [""]
        read = [_placed(name, field, row, text.strip()) for row, text in enumerate(texts)]
        column = labels_of(read) if field.shape == "label" else tuple(read)
        values[name] = column if is_column(field) else column[0]
    return values


def _placed(name: str, field: Field, row: int, text: str) -> Value:
    try:
        return _cell(field, text)
    except UserError as problem:
        in_row = UserError("lesson.cell", name=field.label, row=row + 1)
        raise FieldError(name, row, problem, in_row if is_column(field) else field.label) from None


def _cell(field: Field, text: str) -> Value:
    if not text:
        raise UserError("lesson.empty")
    if len(text) > MAX_CHARACTERS:
        raise UserError("lesson.too_long", limit=MAX_CHARACTERS)
    if field.shape == "label":
        return text
    number = read_number(text).as_share().value
    if field.whole and not is_whole(number):
        raise UserError("lesson.whole")
    if field.min is not None and number < exact(field.min):
        raise UserError("lesson.at_least", limit=f"{field.min:g}")
    if field.max is not None and number > exact(field.max):
        raise UserError("lesson.at_most", limit=f"{field.max:g}")
    return number

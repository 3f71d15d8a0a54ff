"""Reads the cells of a lesson's table, as typed."""

import re
from collections.abc import Mapping, Sequence

from ..bank.schema import pick
from ..document.parse import parse_line
from ..document.text import plain
from ..document.tree import Line
from ..errors import UserError
from ..formula.evaluate import Values
from ..formula.numbers import Value, exact, is_whole
from ..formula.typed_numbers import read_number
from ..solver.typed_inputs import in_unit, labels_of
from .schema import MAX_ROWS, MIN_ROWS, Field, LessonSpec

MAX_CHARACTERS = 12  # in one cell

Cells = Mapping[str, Sequence[str]]  # For each input, its column's texts, or its one text.


class FieldError(UserError):
    """A fault that a page can mark: in which inputs, and in which of their rows, counted from 0."""

    def __init__(self, problem: UserError, labels: Mapping[str, Line], row: int = 0) -> None:
        """`labels` has each such input's label, which the message holds as plain text."""
        super().__init__(problem.key, **problem.values)
        self.labels, self.row = labels, row
        self.name = [*labels][-1]

    def line(self, lang: str) -> Line:
        """The message with its labels typeset. Nothing that the user typed is read as markup."""
        typeset = {plain(label): label for label in self.labels.values() if plain(label)}
        if not typeset:
            return (self.message(lang),)
        longest_first = map(re.escape, sorted(typeset, key=len, reverse=True))
        pieces = re.split(rf"(?a)(?<!\w)({'|'.join(longest_first)})(?!\w)", self.message(lang))
        return tuple(span for piece in pieces if piece for span in typeset.get(piece, (piece,)))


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


def read_cells(spec: LessonSpec, cells: Cells, lang: str = "en") -> Values:
    row_count(spec, cells)
    values: Values = {}
    for name, field in spec.inputs.items():
        texts = cells[name] if is_column(field) else cells.get(name, ())[:1] or [""]
        read = [_placed(name, field, row, text.strip(), lang) for row, text in enumerate(texts)]
        column = labels_of(read) if field.shape == "label" else tuple(read)
        values[name] = column if is_column(field) else column[0]
    return values


def _placed(name: str, field: Field, row: int, text: str, lang: str) -> Value:
    try:
        return _cell(field, text)
    except UserError as problem:
        label = parse_line(pick(field.label, lang))
        in_row = UserError("lesson.cell", name=plain(label), row=row + 1)
        where = in_row if is_column(field) else plain(label)
        placed = UserError("errors.in_input", name=where, problem=problem)
        raise FieldError(placed, {name: label}, row) from None


def _cell(field: Field, text: str) -> Value:
    if not text:
        raise UserError("lesson.empty")
    if len(text) > MAX_CHARACTERS:
        raise UserError("lesson.too_long", limit=MAX_CHARACTERS)
    if field.shape == "label":
        return text
    number = in_unit(read_number(text, "thousands" if ",000" in text else "either"), field.max)
    if field.whole and not is_whole(number):
        raise UserError("lesson.whole")
    if field.min is not None and number < exact(field.min):
        raise UserError("lesson.at_least", limit=f"{field.min:g}")
    if field.max is not None and number > exact(field.max):
        raise UserError("lesson.at_most", limit=f"{field.max:g}")
    return number

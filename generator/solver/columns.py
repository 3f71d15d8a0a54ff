"""Takes a calculation's inputs from the columns of a user's spreadsheet."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from gmpy2 import mpq

from .. import notices
from ..bank.calculation import Calculation
from ..bank.schema import Input
from ..errors import UserError, unknown
from ..formula.evaluate import Values
from ..formula.numbers import Number, Value
from ..formula.typed_numbers import read_number
from ..names import fold
from ..spreadsheets import NoHeaderError, Row, Sheet, listed, quoted, read_tabs
from .classes import LABELS, counts_classes, scores_classes
from .headers import inputs_in, inputs_of, places_of, row_inputs
from .inputs import input_named, needed_inputs
from .summary_rows import refuse_summary
from .typed_inputs import in_unit, labels_of, warn_of_percentages

_PLAIN = re.compile(r"-?[0-9]{1,20}(\.[0-9]{1,20}|,[0-9]{1,2})?")
_CURRENCY = re.compile(r"^(-?)[$€£¥₩]\s*|\s*[$€£¥₩원]$")
_MISSING = {"na", "n/a", "#n/a", "nan", "null", "?"}  # What programs write for an empty cell.


class Columns(NamedTuple):
    values: Values
    places: dict[str, list[int]]  # Of each input's columns, in the sheet.
    digest: str  # Of the cells that were read.


def read_data(path: Path, calculations: Iterable[Calculation], chosen: Mapping[str, str]) -> Sheet:
    """`chosen` gives the headers of inputs whose columns have other names."""
    asked = list(calculations)
    calculations = [*asked, *[LABELS] * any(map(counts_classes, asked))]
    for name in chosen:
        if not any(input_named(calculation, name) for calculation in calculations):
            raise unknown("input", name, (one for c in calculations for one in c.inputs))
    named = {fold(part) for text in chosen.values() for part in (text, *text.split(","))}

    def is_name(header: str) -> bool:
        return fold(header) in named or any(inputs_of(c, [header])[0] for c in calculations)

    try:
        return _one_tab(path, is_name)
    except NoHeaderError as error:
        headers = error.likely
    # Some headers name an input only beside another, and so could not show which row they are in.
    for calculation in calculations:
        inputs = inputs_of(calculation, headers)
        named.update(fold(header) for header, name in zip(headers, inputs, strict=True) if name)
    if not named.isdisjoint(map(fold, headers)):
        return _one_tab(path, is_name)
    needed = list(LABELS.inputs) if counts_classes(asked[0]) else needed_inputs(asked[0])
    raise UserError(
        "data.no_header",
        path=path,
        expected=", ".join(chosen.values() or needed),
        found=quoted(header[:30] for header in headers[:20]) or "-",
        name=next(iter(needed or asked[0].inputs)),
    )


def _one_tab(path: Path, is_name: Callable[[str], bool]) -> Sheet:
    """Several are never joined: they may be Train and Test."""
    first, *others = sheets = read_tabs(path, is_name, "")
    if others:
        tabs = quoted(sheet.header.tab for sheet in sheets)
        raise UserError("spreadsheets.one_tab", path=path, tabs=tabs)
    return first


def from_file(
    calculation: Calculation, path: Path, chosen: Mapping[str, str], skip: Iterable[str]
) -> Values:
    """Every input that is needed or that has a column, but for those in `skip`.

    In place of a confusion matrix that the file does not have, the labels to count it from.
    """
    sheet = read_data(path, [calculation], chosen)
    if counts_classes(calculation):
        has_labels = inputs_in(sheet, LABELS, chosen) == LABELS.inputs.keys()
        if has_labels or not inputs_in(sheet, calculation, chosen):
            calculation = LABELS
    wanted = inputs_in(sheet, calculation, chosen)
    needed = LABELS.inputs if calculation is LABELS else needed_inputs(calculation)
    wanted |= row_inputs(calculation).keys() & needed
    wanted -= {input_named(calculation, name) for name in skip}
    columns = read_columns(
        sheet, calculation, [k for k in calculation.inputs if k in wanted], chosen
    )
    tell_what_was_read(sheet, columns.places)
    return columns.values


def read_columns(
    sheet: Sheet, calculation: Calculation, names: Sequence[str], chosen: Mapping[str, str]
) -> Columns:
    places = {name: places_of(sheet, calculation, name, chosen) for name in names}
    used = [place for some in places.values() for place in some]
    rows = _with_values(sheet, used, True)
    if used and not rows:
        raise UserError("spreadsheets.no_rows", path=sheet.path)
    # One column's 12.5 shows that another's 33.125 has a decimal point too.
    numeric = [
        p for k, some in places.items() if calculation.inputs[k].shape != "labels" for p in some
    ]
    texts = {place: [row.cells[place] for row in rows] for place in numeric}
    doubtful = sheet.doubtful_points([text for some in texts.values() for text in some])
    values: Values = {}
    problems: list[UserError] = []
    for name, some in places.items():
        spec = calculation.inputs[name]
        if name == "labels" and scores_classes(calculation):  # They may be words, such as yes.
            spec = Input("labels")
        is_single = spec.shape == "number" or spec.own_length
        own = [row for row in rows if row.cells[some[0]]] if is_single else rows
        lists = [_column(sheet, own, place, spec, doubtful, problems) for place in some]
        values[name] = tuple(zip(*lists, strict=True)) if spec.shape == "table" else lists[0]
        if (
            spec.shape in ("number", "any")
            and len(set(lists[0])) == 1
            and (is_single or not own[1:])
        ):
            values[name] = lists[0][0]
    refuse_summary(sheet, rows, used, [] if problems else list(values.values()))
    sheet.refuse(problems)
    lists_at = [some[0] for k, some in places.items() if calculation.inputs[k].shape == "list"]
    warn_of_percentages({sheet.header.cells[place][:30]: texts[place] for place in lists_at})
    content = "\0".join([row.cells[place] for row in rows for place in used])
    return Columns(values, places, sha256(content.encode(errors="replace")).hexdigest())


def _with_values(sheet: Sheet, places: Collection[int], wanted: bool) -> list[Row]:
    """The rows that have, or that lack, a value in any of those columns."""
    if any(all(row.cells[place] for row in sheet.rows) for place in places):  # As is usual.
        return sheet.rows if wanted else []
    return [row for row in sheet.rows if any(row.cells[place] for place in places) is wanted]


def headers_of(sheet: Sheet, places: Iterable[int]) -> str:
    return ", ".join(sheet.header.cells[place] for place in places)


def tell_what_was_read(sheet: Sheet, places: Mapping[str, Sequence[int]]) -> None:
    """How many rows, which column was taken for which input, and what was left out."""
    used = {place for some in places.values() for place in some}
    empty = _with_values(sheet, used, False)
    taken = [f"{name} = '{headers_of(sheet, some)[:60]}'" for name, some in places.items()]
    count = f"{len(sheet.rows) - len(empty):,}"
    notices.tell("data.read", path=sheet.path, count=count, columns=", ".join(taken) or "-")
    if rest := [h[:30] for i, h in enumerate(sheet.header.cells) if h and i not in used]:
        notices.tell("data.columns_unused", columns=quoted(rest[:12]) + ", …" * (len(rest) > 12))
    if empty:
        notices.warn("data.rows_empty", path=sheet.path, rows=listed(empty))


def _column(
    sheet: Sheet,
    rows: Sequence[Row],
    place: int,
    spec: Input,
    doubtful: set[str],
    problems: list[UserError],
) -> Value:
    texts = [row.cells[place] for row in rows]
    if spec.shape in ("labels", "text"):
        gaps = {text for text in set(texts) if not text or text.casefold() in _MISSING}
        for row, text in zip(rows, texts, strict=True) if gaps else ():
            if text in gaps:
                key = "data.missing_label" if text else "data.empty_cell"
                problems.append(sheet.at(row, UserError(key, text=text), place))
        return () if gaps else labels_of(texts)
    numbers: dict[str, Number] = {}
    for row, text in zip(rows, texts, strict=True):
        if text in numbers:
            continue
        try:
            if not text:
                raise UserError("data.empty_cell")
            if text in doubtful:
                raise UserError("data.ambiguous_point", text=text)
            numbers[text] = _number(sheet, text, spec)
        except UserError as error:
            problems.append(sheet.bad_number(row, place, error))
    return tuple(map(numbers.get, texts))


def _number(sheet: Sheet, text: str, spec: Input) -> Number:
    if _PLAIN.fullmatch(text):  # Nearly every cell, and ten times as quick.
        return mpq(text.replace(",", "."))
    signed = re.sub(r"^\((.*)\)$", r"-\1", text)  # Accounts write −35 as (35).
    return in_unit(read_number(_CURRENCY.sub(r"\1", signed), sheet.comma), spec.max)

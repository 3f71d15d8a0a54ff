"""Reads the inputs that a user types, or passes from Python."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from numbers import Number as PythonNumber
from typing import Any

from .. import notices
from ..bank.calculation import Calculation
from ..bank.schema import Input
from ..errors import UserError, unknown
from ..formula.evaluate import Values
from ..formula.limits import MAX_CELLS, bounded
from ..formula.numbers import Number, Value, exact, is_exact
from ..formula.typed_numbers import Typed, read_number, split_list, split_row, split_rows
from .inputs import InputError, InputName, input_named, needed_inputs

_ANY = Input()
_PRINTED = re.compile(r"(?s)(?:(?:np\.)?array\(|c(?=\())?[(\[{](.*?)[)\]}](?:, dtype=[^()]*)?\)?")
_QUOTED = re.compile(r"""'([^']*)'|"([^"]*)"|‘([^’]*)’|“([^”]*)”""")


def read_inputs(calculation: Calculation, given: Mapping[str, Any]) -> Values:
    """From Python values, or from text as it is typed or pasted."""
    values: Values = {}
    typed: dict[str, list[str]] = {}
    for written, value in given.items():
        name = input_named(calculation, written)
        if name is None:
            raise unknown("input", written, calculation.inputs)
        if name in values:
            raise InputError("errors.given_twice", name=InputName(name))
        values[name] = read_input(calculation, name, value)
        if isinstance(value, str) and calculation.inputs[name].shape == "list":
            typed[name] = split_list(_unquoted(value))
    warn_of_percentages(typed)
    if missing := [name for name in needed_inputs(calculation) if name not in values]:
        listed = ", ".join(missing)
        raise InputError("errors.missing_inputs", missing, id=calculation.id, names=listed)
    return _points_on_a_line(calculation, values)


def warn_of_percentages(lists: Mapping[str, Sequence[str]]) -> None:
    """12% beside 10 is 0.12 beside 10, though a sign was more likely forgotten."""

    def first(pattern: str) -> dict[str, str]:
        is_such = re.compile(pattern).fullmatch
        found = {name: next(filter(is_such, texts), "") for name, texts in lists.items()}
        return {name: text[:20] for name, text in found.items() if text}

    if not any("%" in "".join(texts) for texts in lists.values()):
        return
    signed, above_one = first(r".*[%％]"), first(r"[-+−]?(?!1([.,]0*)?$)[1-9][\d.,]*")
    if signed and above_one:
        (name, text), (other, plain) = min(signed.items()), min(above_one.items())
        notices.warn("data.some_percentages", name=name, text=text, other=other, plain=plain)


def read_input(calculation: Calculation, name: str, given: Any) -> Value:
    try:
        return _value(calculation.inputs[name], given)
    except UserError as error:
        raise InputError("errors.in_input", name=InputName(name), problem=error) from None


def _points_on_a_line(calculation: Calculation, values: Values) -> Values:
    """Beside four labels, points=1,2,8,9 is four points, not one."""
    paired = {k: v for k, v in values.items() if not calculation.inputs[k].own_length}
    lengths = {len(v) for k, v in paired.items() if calculation.inputs[k].shape == "labels"}
    return values | {
        name: tuple((cell,) for cell in value[0])
        for name, value in paired.items()
        if calculation.inputs[name].shape == "table"
        and len(value) == 1
        and len(value[0]) in lengths
    }


def _value(spec: Input, given: Any) -> Value:
    if spec.shape == "text":
        return _text([*map(str, given)] if _is_list(given) else _split_text(str(given)))
    if isinstance(given, str):
        given = _split(spec, given)
    if not _is_list(given):
        if spec.shape not in ("number", "any"):
            raise UserError("errors.needs_values")
        return _number(given, spec)
    items = _filled(list(given))
    if spec.shape == "number":
        raise UserError("errors.needs_one")
    if spec.shape == "labels":
        return labels_of(items)
    if spec.shape == "list" or (spec.shape == "any" and not _is_list(items[0])):
        return tuple([_number(item, spec) for item in items])
    rows = (row if _is_list(row) else [row] for row in items)
    table = tuple(tuple([_number(cell, spec) for cell in row]) for row in rows)
    if len(set(map(len, table))) > 1:
        raise UserError("errors.ragged")
    return _filled(table[0]) and table


def _split(spec: Input, text: str) -> str | list[str] | list[list[str]]:
    """Typed text as one number, a list or a table, still as text."""
    if spec.shape == "labels":
        return _split_labels(text)
    rows = split_rows(text := _unquoted(text))
    if spec.shape == "number" and len(rows) == 1:
        if re.fullmatch(r"[1-9]\d{0,2}([, ]\d{3})+(\.\d+)?", rows[0]):  # It cannot be a list.
            is_thousands = spec.whole or re.search(r",000|\.|,.*,", rows[0])
            return re.sub("[, ]" if is_thousands else " ", "", rows[0])
        if re.fullmatch(r"[-+−]?0,\d+", rows[0]):
            return rows[0]
    if spec.shape == "table" or (spec.shape == "any" and rows[1:]):
        table = [split_row(row) for row in rows]
        if spec.shape == "table" or max(map(len, table)) > 1:
            return table
    values = split_list(text)
    return values[0] if spec.shape in ("number", "any") and len(values) == 1 else values


def _unquoted(text: str) -> str:
    """Numbers as a program prints them: array([1, 2]), c(1, 2) or ['1', '2']."""
    bare = re.sub(r"^\s*((np\.)?array|c)(?=\()", "", text)
    return re.sub(r"""(?<!\d)(['"])([^'",]*)\1""", r"\2", bare)


def _split_labels(text: str) -> list[str]:
    """Spaces separate labels only where nothing else does: "New York, Paris" is two.

    A list may be as a program prints it: ['cat', 'dog'], ['cat' 'dog'] or c("cat", "dog").
    """
    printed = _PRINTED.fullmatch(text.strip())
    bare = printed[1] if printed else text.strip()
    if (quoted := _QUOTED.findall(bare)) and not _QUOTED.sub("", bare).strip(",; \t\r\n"):
        return ["".join(groups) for groups in quoted]
    row = re.sub(r"[,\s]*[;\r\n]\s*", ",", bare).strip(", ")
    return re.split(r"[,\t]" if re.search(r"[,\t]", row) else r"\s+", row)


def _split_text(text: str) -> list[str]:
    """1 0 1 1 is four values, but "hello world" is one text."""
    parts = _split_labels(text)
    is_list = re.search(r"[,;\t\n]", text) or all(len(p) == 1 or p.isdigit() for p in parts)
    return parts if is_list else [text]


def _text(parts: list[str]) -> Value:
    """1011 and 1,0,1,1 are the same text, but 10,11 is two values."""
    values = [_filled(part.strip()) for part in _filled(parts)]
    is_text = len(values) == 1 or max(map(len, values)) == 1
    return bounded("".join(values) if is_text else tuple(values))


def _is_list(given: Any) -> bool:
    return isinstance(given, Iterable) and not isinstance(given, str)


def _filled(items: Any) -> Any:
    if not len(items):
        raise UserError("errors.needs_values")
    if len(items) > MAX_CELLS:
        raise UserError("errors.too_many_cells", cells=len(items), limit=MAX_CELLS)
    return items


def _number(given: Any, spec: Input = _ANY) -> Value:
    if is_exact(given):
        return given
    if isinstance(given, str):
        return in_unit(read_number(given), spec.max)
    if isinstance(given, PythonNumber) and not isinstance(given, bool):
        return exact(given)
    if _is_list(given):
        raise UserError("errors.needs_flat")
    return exact({"True": 1, "False": 0}.get(str(given), str(given)))


def in_unit(typed: Typed, largest: float | None) -> Number:
    """10% is 0.1, except for an input that is itself a percentage, and so ends at 100."""
    return typed.value if largest == 100 else typed.as_share().value


def labels_of(items: list[Any]) -> Value:
    """Numbers if they all are, so that 1 and 1.0 are one label; otherwise text."""
    try:
        return tuple(map(cache(_number), items))
    except (UserError, TypeError):
        return tuple(_filled(bounded(str(item).strip())) for item in items)

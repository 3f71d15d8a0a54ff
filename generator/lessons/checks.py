"""Finds the faults of a lesson file, so that none reaches a reader as an "undefined" value."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from typing import Any

from msgspec import to_builtins

from .. import figures
from ..bank.catalogue import Bank
from ..bank.files import Keys
from ..document.mathml import mathml
from ..document.parse import parse_blocks
from ..document.walk import formulas_in
from ..errors import UserError, unknown
from ..formula.syntax import names, parse
from ..wording import PLACEHOLDER
from .schema import ROW, STEP_OF_RUN, LessonSpec
from .table import example_cells, read_cells

Found = Iterator[tuple[Keys, UserError]]


def problems(spec: LessonSpec, bank: Bank) -> Found:
    own = [*spec.inputs, *spec.values, *spec.runs, *spec.metrics, spec.slider.name]
    for name, times in Counter(own).items():
        if times > 1:
            yield (name,), UserError("lesson.name_twice", name=name)
    known = {*own, *spec.slider.set}
    steps: set[str] = set()
    yield from _runs(spec, bank, steps)
    yield from _table(spec, known)
    yield from _questions(spec, bank)
    for keys, formula in _formulas(spec):
        if keys[0] == "values" and STEP_OF_RUN.fullmatch(formula):
            yield from _among(keys, "step", [formula], steps)
            continue
        try:
            yield from _among(keys, "value", names(parse(formula)), {*known, ROW})
        except UserError as error:
            yield keys, error
    for keys, text in _texts(to_builtins(spec), ()):
        if keys[-1] == "figure":
            yield from _among(keys, "figure", [text], figures.KINDS)
        elif keys[-2:-1] == ("symbols",):
            yield from _prose(keys, f"${text}$", ())
        elif "{{" in text or "$" in text or "![" in text:
            yield from _prose(keys, text, {*known, *steps, *spec.words})


def _runs(spec: LessonSpec, bank: Bank, steps: set[str]) -> Found:
    """Also gathers, in `steps`, every `run.step` that may be looked up."""
    mistakes: set[str] = set()
    for name, run in spec.all_runs.items():
        metric = spec.metrics.get(name)
        keys = ("metrics" if metric else "runs", name)
        try:
            calculation = bank.calculation(run.calculation or name)
        except UserError as error:
            yield keys, error
            continue
        yield from _among((*keys, "inputs"), "input", run.inputs, calculation.inputs)
        if metric:
            yield from _among(keys, "step", [*metric.formula, *metric.symbols], calculation.steps)
        if not (run.each_row or (metric and metric.value)):
            steps.update(f"{name}.{one}" for one in (*calculation.inputs, *calculation.steps))
            mistakes.update(f"{name}.{one}" for one in calculation.mistakes)
    worked = {step.partition(".")[0] for step in steps}
    yield from _among(("working", "of"), "calculation", spec.working.of, worked)
    yield from _among(("mistakes",), "mistake", spec.mistakes, mistakes)


def _table(spec: LessonSpec, known: Collection[str]) -> Found:
    yield from _among(("data", "columns"), "value", spec.data.columns, known)
    for name, field in spec.inputs.items():
        if isinstance(field.example, tuple) and name not in spec.data.columns:
            yield ("data", "columns"), UserError("lesson.column_left_out", name=name)
    try:
        read_cells(spec, example_cells(spec))
    except UserError as error:
        yield ("inputs",), error


def _questions(spec: LessonSpec, bank: Bank) -> Found:
    for question in spec.questions:
        try:
            if {"choice", "concept"}.isdisjoint(bank.source(question).kinds):
                raise UserError("lesson.no_options", id=question)
        except UserError as error:
            yield ("questions",), error


def _formulas(spec: LessonSpec) -> Iterator[tuple[Keys, str]]:
    slider = spec.slider
    tables: list[tuple[Keys, dict[str, Any]]] = [
        (("values",), spec.values),
        (("slider",), {"stops": slider.stops, "start": slider.start}),
        (("slider", "set"), slider.set),
        (("slider", "picture"), slider.picture.data if slider.picture else {}),
        (("data", "picture"), spec.data.picture.data),
        *((("story",), panel.picture.data) for panel in spec.story),
        *((("runs", name), run.inputs) for name, run in spec.runs.items()),
    ]
    for name, metric in spec.metrics.items():
        own = metric.inputs, metric.picture.data, {"value": metric.value or 0}
        tables += [(("metrics", name), table) for table in own]
    for keys, table in tables:
        yield from (((*keys, key), str(formula)) for key, formula in table.items())


def _texts(raw: Any, keys: Keys) -> Iterator[tuple[Keys, str]]:
    if isinstance(raw, dict):
        for key, value in raw.items():
            yield from _texts(value, (*keys, key))
    elif isinstance(raw, list | tuple):
        for item in raw:
            yield from _texts(item, keys)
    elif isinstance(raw, str):
        yield keys, raw


def _prose(keys: Keys, text: str, known: Collection[str]) -> Found:
    yield from _among(keys, "value", PLACEHOLDER.findall(text), known)
    try:
        for tex in formulas_in(parse_blocks(text)):
            mathml(PLACEHOLDER.sub("1", tex))
    except UserError as error:
        yield keys, error


def _among(keys: Keys, sort: str, used: Iterable[str], known: Collection[str]) -> Found:
    return ((keys, unknown(sort, name, sorted(known))) for name in used if name not in known)

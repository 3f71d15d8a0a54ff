"""A calculation's formula for display, written by the solver from its steps."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from ..bank.calculation import Calculation
from ..bank.schema import FileSpec, pick
from ..document.parse import parse_line
from ..document.phrases import joined
from ..document.tree import Blocks, Formula, Line, Math
from ..formula.syntax import Expr, names
from ..solver.paths import Path
from ..solver.symbols import definition, in_full, in_symbols
from .loading import Lesson


class Formulas(NamedTuple):
    blocks: Blocks
    symbols: tuple[Line, ...]  # Each symbol in them, with its meaning.


@lru_cache(maxsize=512)
def formulas_of(lesson: Lesson, name: str, lang: str) -> Formulas:
    """Those of the steps that the metric lists or, by default, its whole calculation as one."""
    metric = lesson.spec.metrics[name]
    calculation = _for_display(lesson.calculation(name), metric.symbols)
    path = Path(calculation, ())
    whole, kept = in_full(path)
    if whole and not metric.formula:
        sym = calculation.steps[calculation.answer].sym
        written = [f"{sym} = {whole}" if sym and sym != whole else whole]
        return _formulas(calculation, lang, written, kept)
    shown = [step for step in metric.formula or [calculation.answer] if in_symbols(path, step)]
    used = [one for step in shown for one in _symbols_in(path, step) if one not in shown]
    return _formulas(calculation, lang, [definition(path, step) for step in shown], used)


def _for_display(calculation: Calculation, symbols: dict[str, str]) -> Calculation:
    """A copy that is never run. A step with no notation can be written once it has a symbol."""
    steps = {k: replace(calculation.steps[k], sym=sym, label="") for k, sym in symbols.items()}
    spec = FileSpec(steps=steps, answer=calculation.spec.answer)
    copy = Calculation(calculation.id, calculation.topic, spec, [calculation])
    copy.formulas = {step: _usual_case(formula) for step, formula in copy.formulas.items()}
    return copy


def _usual_case(formula: Expr) -> Expr:
    """The formula without its `… if … else 0` for an edge case, and without `join` or `flatten`."""
    op, args = formula.op, formula.args
    if op in ("if", "where") and args[2].op == "value" and args[1].op != "value":
        return _usual_case(args[1])
    if op in ("join", "flatten") and len(args) == 1:
        return _usual_case(args[0])
    return Expr(op, tuple(map(_usual_case, args)), formula.leaf)


def _symbols_in(path: Path, step: str) -> Iterable[str]:
    """A step with no symbol is spelt out in the formulas that use it."""
    for name in names(path.formulas[step]):
        spelt_out = name in path.formulas and not path.calculation.steps[name].sym
        yield from _symbols_in(path, name) if spelt_out else [name]


def _formulas(
    calculation: Calculation, lang: str, written: Sequence[str], used: Iterable[str]
) -> Formulas:
    described = [calculation.describe(name) for name in dict.fromkeys(used)]
    symbols = [
        joined([(Math(one.sym),), parse_line(pick(one.label, lang))], ": ")
        for one in described
        if one.sym and one.label
    ]
    return Formulas(tuple(Formula((tex,)) for tex in written), tuple(symbols))

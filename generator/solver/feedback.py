"""Tells a student which mistake gives a wrong answer, and how, on their own numbers."""

from collections.abc import Sequence
from functools import lru_cache

from ..bank.calculation import Calculation
from ..bank.schema import pick
from ..document.parse import parse_line
from ..document.phrases import joined, phrase
from ..document.text import plain
from ..document.tree import Block, Blocks, Formula, Line, Paragraph
from ..formula.latex import ATOM, symbol
from .by_hand import as_worked, looked_up
from .by_table import table_steps
from .equation import breakable, chain, listed, sides
from .paths import Path
from .scope import Scope
from .symbols import in_symbols

_MOST_STEPS = 4


@lru_cache(maxsize=4096)
def mistake_name(calculation: Calculation, mistake: str, lang: str) -> str:
    return plain(parse_line(pick(calculation.mistake_name(mistake), lang)))


@lru_cache(maxsize=4096)
def diagnosis(path: Path, lang: str, key: str = "you_get") -> Line:
    """'This is what you get by …': true even if the student came to the value another way."""
    first, *second = (mistake_name(path.calculation, m, lang) for m in path.mistakes)
    if second:
        return phrase(f"question.{key}_two", lang, first=first, second=second[0])
    return phrase(f"question.{key}", lang, mistake=first)


def feedback(right: Scope, paths: Sequence[Path]) -> Blocks:
    """`paths` are equally simple ways to one value. The first is followed through."""
    path = paths[0]
    scope = right.mistaken(path.values(right.values))
    if looked_up(path) or table_steps(path):  # With the printed values, as in the right working.
        scope = as_worked(scope, path)
    # An author's explanation speaks of one mistake, and may be untrue once there is a second.
    said = () if path.mistakes[1:] else scope.say(path.calculation.mistakes[path.mistakes[0]].say)
    blocks: list[Block] = [Paragraph(joined([diagnosis(path, right.lang), said]))]
    if parts := _trail(scope, right, path):
        blocks.append(Formula(parts))
    blocks += [Paragraph(diagnosis(other, right.lang, "also")) for other in paths[1:]]
    return tuple(blocks)


def _trail(scope: Scope, right: Scope, path: Path) -> tuple[str, ...]:
    """The steps that come out differently, with arrows between."""
    parts: list[str] = []
    for name in _to_show(scope, right, path)[-_MOST_STEPS:]:
        if type(scope.values[name]) is tuple and name != path.calculation.answer:
            head = in_symbols(path, name) or path.calculation.steps[name].sym
            pieces = breakable((head and head + r"\colon\ ") + listed(scope, name))
        else:
            formula = path.formulas[name]
            while formula.op == "name" and formula.leaf in path.formulas:
                formula = path.formulas[formula.leaf]  # "mse = total" shows how the total came.
            sym = _name_of(path, name)
            pieces = chain([(sym, False), *sides(scope, name, formula, brief=True)])
            if not pieces[1:]:  # A number that was only read off says nothing by itself.
                continue
        parts += [r"{}\to " + pieces[0], *pieces[1:]] if parts else pieces
    return tuple(parts) if parts[1:] else ()


@lru_cache(maxsize=8192)
def _name_of(path: Path, step: str) -> str:
    """Its symbol, if that is only a name: Σ|e| would be untrue of a sum of squares."""
    sym = path.calculation.steps[step].sym
    is_name = symbol(sym).binding == ATOM and "|" not in sym
    return sym if is_name and step != path.calculation.answer else ""


def _to_show(scope: Scope, right: Scope, path: Path) -> list[str]:
    """The steps whose numbers differ from the right ones. A table or a label is left out."""
    shown = []
    for name, is_taken_over in _shown_steps(path):
        value = scope.values.get(name)
        if type(value) is tuple:
            is_writable = bool(value) and type(value[0]) is not tuple
        else:
            is_writable = value is not None and type(value) is not str and not is_taken_over
        if is_writable and value != right.values.get(name):
            shown.append(name)
    return shown


@lru_cache(maxsize=4096)
def _shown_steps(path: Path) -> list[tuple[str, bool]]:
    """Each shown step, and whether a later one only takes its value over, as in "mse = total"."""
    taken_over = {path.formulas[name].leaf for name in path.shown}
    return [(name, name in taken_over) for name in path.shown]

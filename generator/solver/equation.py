"""One step as a chain of equalities: its symbol, its formula, the numbers put in, the result."""

import re
from collections.abc import Iterable

from ..formula.latex import compose, in_a_row
from ..formula.numbers import (
    Value,
    fixed,
    is_exact,
    is_number,
    terminates,
)
from ..formula.syntax import Expr
from .display import Written, as_given, fits_fraction
from .scope import Scope, shortened
from .substitute import SPREAD, Numbers, Side

_SIMPLIFIED = {"+", "-", "*", "/", "**", "sqrt", "abs", "floor", "ceil", "larger", "ln", "log2"}
_BREAK = re.compile(r"[{(]|[})]|\\left|\\right| [-+] |,\\ ")
_LINE = 36  # About what fits across a phone, in characters of LaTeX.


def sides(scope: Scope, step: str, formula: Expr, brief: bool = False) -> list[Side]:
    """From the numbers put in to the result. `brief` leaves out what lies between."""
    numbers = Numbers(scope, step)
    found = [numbers.side(formula, numbers.put_in)]
    if not brief and (formula.op in _SIMPLIFIED or formula.op in SPREAD):
        found.append(numbers.side(formula, numbers.simplify))
    value = scope.values[step]
    if step != scope.calculation.answer or type(value) is str:
        return [*found, numbers.side(Expr("name", leaf=step), numbers.put_in)]
    if type(value) is tuple:
        parts = [
            scope.label_tex(text) if type(part) is str else Written(text).tex
            for part, text in zip(value, scope.answer_parts(value), strict=True)
        ]
        inexact = any(is_number(part) and not _is_shown_exactly(scope, part) for part in value)
        only_gathers = all(arg.op == "name" for arg in formula.args) or formula.op != "[]"
        return [*([] if only_gathers else found[:1]), (compose("[]", parts).text, inexact)]
    return _ending(scope, value, found, brief)


def _is_shown_exactly(scope: Scope, number: Value) -> bool:
    as_fraction = scope.format.style == "fraction" and fits_fraction(number)
    return as_fraction or terminates(number, scope.format.decimals)


def _ending(scope: Scope, value: Value, found: list[Side], brief: bool) -> list[Side]:
    """… = 17/3 = 5.666… ≈ 5.67"""
    form = scope.format
    answer = Written(scope.answer_parts(value)[0]).tex.text
    bare = as_given(value).tex.text if terminates(value, form.decimals) else None
    found = [side for side in found if side[0] != bare]  # Never 14 = 14.00.
    if scope.fractions and fits_fraction(value) and bare is None and not form.unit:
        found.append((Written(str(value)).tex.text, False))
    if _is_shown_exactly(scope, value):
        return [*found, (answer, False)]
    if is_exact(value) and not brief and not any(rounded for _, rounded in found):
        places = form.decimals + 1
        cut = fixed(abs(value), places + 12)[:-12] + r"\ldots"
        digits = as_given(abs(value)).text if terminates(value, places + 2) else cut
        found.append(("-" * (value < 0) + digits + form.unit.replace("%", r"\%"), False))
    return [*found, (answer, True)]


def chain(all_sides: Iterable[Side]) -> tuple[str, ...]:
    """The sides joined by = or ≈, none twice, in pieces between which a line may break."""
    parts: list[str] = []
    seen = {""}
    was_rounded = False
    for tex, rounded in all_sides:
        if tex not in seen:
            relation = r"{}\approx " if rounded or was_rounded else "{}= "
            parts += breakable((relation if parts else "") + tex)
            seen.add(tex)
            was_rounded = rounded
    return tuple(parts)


def breakable(tex: str) -> list[str]:
    """A long sum or list in pieces, cut outside all brackets."""
    if len(tex) <= _LINE:
        return [tex]
    pieces, start, depth = [], 0, 0
    for found in _BREAK.finditer(tex):
        mark = found[0]
        depth += (mark in ("{", "(", r"\left")) - (mark in ("}", ")", r"\right"))
        if not depth and mark.endswith(" ") and found.start() - start > _LINE // 3:
            cut = found.start() if mark.startswith(" ") else found.end()
            pieces.append(tex[start:cut])
            start = cut
    pieces.append(tex[start:])
    return ["{}" + piece if piece.startswith(" ") else piece for piece in pieces]


def listed(scope: Scope, step: str) -> str:
    """A list's values, with commas between."""
    numbers = Numbers(scope, step)
    return in_a_row([numbers.tex(step, item) for item in shortened(scope.values[step])])

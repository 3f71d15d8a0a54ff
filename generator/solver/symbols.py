"""A step's formula in symbols."""

import re
from functools import lru_cache

from ..formula.latex import Tex, UnwritableError, as_text, symbol, write
from ..formula.syntax import Expr
from .display import as_given
from .paths import Path

_DEEPEST = 10  # steps within steps
_LONGEST = 600  # Steps that each use the last one twice would double in length each time.


@lru_cache(maxsize=8192)
def in_symbols(path: Path, step: str) -> str:
    """In terms of earlier steps' symbols; empty if there is no way to write it."""
    return _Symbols(path, in_full=False).of(step)


@lru_cache(maxsize=8192)
def definition(path: Path, step: str) -> str:
    """The step's symbol and its formula, `e = y - ŷ`, or whichever of them there is."""
    sym, formula = path.calculation.steps[step].sym, in_symbols(path, step)
    if re.sub(r"[{} ]|\\left|\\right", "", sym) == re.sub(r"[{} ]|\\left|\\right", "", formula):
        return sym
    return " = ".join(filter(None, (sym, formula)))


@lru_cache(maxsize=8192)
def in_full(path: Path) -> tuple[str, tuple[str, ...]]:
    """The whole calculation as one formula of its inputs, and the names that stay as symbols."""
    symbols = _Symbols(path, in_full=True)
    return symbols.of(path.calculation.answer), tuple(symbols.kept)


class _Symbols:
    def __init__(self, path: Path, in_full: bool) -> None:
        self.path = path
        self.in_full = in_full
        self.depth = 0
        self.kept: dict[str, None] = {}

    def of(self, step: str) -> str:
        try:
            return self._expanded(step).text
        except UnwritableError:
            return ""

    def _expanded(self, step: str) -> Tex:
        if self.depth == _DEEPEST:
            raise UnwritableError(step)
        self.depth += 1
        written = write(self.path.formulas[step], self._leaf)
        self.depth -= 1
        if len(written.text) > _LONGEST:
            raise UnwritableError(step)
        return written

    def _leaf(self, expr: Expr) -> Tex | None:
        if expr.op == "value":
            return Tex(as_text(expr.leaf)) if type(expr.leaf) is str else as_given(expr.leaf).tex
        if expr.op != "name":
            return None
        calculation, name = self.path.calculation, expr.leaf
        sym = calculation.describe(name).sym
        if step := calculation.steps.get(name):
            is_given = step.given and name not in self.path.changed
            # Once a mistake has replaced a step, its symbol no longer says what it holds.
            is_replaced = self.path.formulas[name] != calculation.formulas[name]
            if not sym or (self.in_full and not is_given) or (is_replaced and not step.given):
                return self._expanded(name)
        self.kept[name] = None
        return (
            symbol(sym) if sym else Tex(name if len(name) == 1 else as_text(name.replace("_", " ")))
        )

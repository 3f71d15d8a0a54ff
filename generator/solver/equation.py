"""One step as a chain of equalities: its symbol, its formula, the numbers put in, the result."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache

from ..bank.schema import Format
from ..errors import UserError
from ..formula.evaluate import compiled, computed
from ..formula.functions import FUNCTIONS
from ..formula.functions.arithmetic import looking_up
from ..formula.functions.registry import cells, stacked
from ..formula.latex import Tex, compose, has_notation, in_a_row
from ..formula.limits import TooSlowError, begin_run
from ..formula.numbers import (
    ONE,
    ZERO,
    Number,
    Value,
    exact,
    fixed,
    is_exact,
    is_number,
    is_whole,
    precisely,
    scientific,
    settled,
    terminates,
)
from ..formula.syntax import Expr
from .display import (
    SIGNIFICANT,
    Written,
    as_given,
    fits_fraction,
    is_extreme,
    on_the_way,
    written_as,
)
from .scope import Scope, shortened

_SIMPLIFIED = {"+", "-", "*", "/", "**", "sqrt", "abs", "floor", "ceil", "larger", "ln", "log2"}
_BREAK = re.compile(r"[{(][-\w.]*[})]|[{(})]|\\left|\\right| [-+] |,\\ ")  # {12} is one match.
_DEEPER = {"{": 1, "(": 1, r"\left": 1, "}": -1, ")": -1, r"\right": -1}
_LINE = 36  # About what fits across a phone, in characters of LaTeX.
Side = tuple[str, bool]  # LaTeX, and whether a rounded number is in it.

SPREAD = {"sum", "mean", "product", "max", "min"}  # Written out term by term.
_TESTS = {"<", "<=", ">", ">=", "==", "!=", "and", "or", "not"}
_MOST_EXTRA = 12  # places
_read_number = lru_cache(maxsize=8192)(exact)


def sides(scope: Scope, step: str, formula: Expr, brief: bool = False) -> list[Side]:
    """From the numbers put in to the result. `brief` leaves out what lies between."""
    found = [_side(scope, step, formula, Numbers.put_in)]
    if not brief and (formula.op in _SIMPLIFIED or formula.op in SPREAD):
        found.append(_side(scope, step, formula, Numbers.simplify))
    value = scope.values[step]
    if step != scope.calculation.answer or type(value) is str:
        numbers = Numbers(scope, step)
        return [*found, (numbers.tex(step, value).text, numbers.rounded)]
    if type(value) is tuple:
        parts = [
            scope.label_tex(text) if type(part) is str else written_as(text).tex
            for part, text in zip(value, scope.answer_parts(value), strict=True)
        ]
        form = scope.format_of(value)
        inexact = any(is_number(part) and not _is_shown_exactly(form, part) for part in value)
        only_gathers = all(arg.op == "name" for arg in formula.args) or formula.op != "[]"
        return [*([] if only_gathers else found[:1]), (compose("[]", parts).text, inexact)]
    return _ending(scope, value, found, brief)


def _side(scope: Scope, step: str, formula: Expr, how: Callable[["Numbers", Expr], Tex]) -> Side:
    """With as many places as it takes to give the step's result: 4400 × 1.1964 is not 5264.2195."""
    usual = Numbers(scope, step)
    first = how(usual, formula)
    if not usual.rounded or _gives_result(scope, step, usual.as_printed(first)):
        return first.text, usual.rounded
    for numbers in _more_precise(scope, step):
        tex = how(numbers, formula)
        if _gives_result(scope, step, numbers.as_printed(tex)):
            return tex.text, numbers.rounded
    return first.text, True


def _more_precise(scope: Scope, step: str) -> Iterator["Numbers"]:
    """Fractions come last: no number of places in 2.666…7 makes 55 ÷ (8/3) round up to 20.63."""
    for run in filter(None, (scope, scope.unrounded)):
        yield from (Numbers(run, step, extra) for extra in range(1, _MOST_EXTRA))
    yield Numbers(scope.unrounded or scope, step, fractions=True)


def _gives_result(scope: Scope, step: str, reached: Value | None) -> bool:
    """Whether it rounds to the step's result as printed. None, for what cannot be told, does."""
    results = cells(scope.values[step])
    if reached is None or len(cells(reached)) != len(results) or not all(map(is_number, results)):
        return True
    if step == scope.calculation.answer:
        texts = [text.removesuffix("%") for text in scope.answer_parts(scope.values[step])]
    else:
        texts = [scope.written(step, result).text for result in results]
    return all(map(_rounds_to, cells(reached), texts))


def _rounds_to(number: Number, text: str) -> bool:
    digits, is_scientific, _ = text.partition("e")
    places = len(digits.partition(".")[2])
    if is_scientific:
        return bool(number) and scientific(number, places + 1) == text
    return text == (str(number) if "/" in text else fixed(number, places))


def _is_shown_exactly(form: Format, number: Value) -> bool:
    as_fraction = form.style == "fraction" and fits_fraction(number)
    return as_fraction or (terminates(number, form.decimals) and not is_extreme(number))


def _ending(scope: Scope, value: Value, found: list[Side], brief: bool) -> list[Side]:
    """… = 17/3 = 5.666… ≈ 5.67"""
    form = scope.format_of(value)
    answer = written_as(scope.answer_parts(value)[0]).tex.text
    if is_extreme(value):
        return [*found, (answer, True)]
    bare = as_given(value).tex.text if terminates(value, form.decimals) else None
    found = [side for side in found if side[0] != bare]  # Never 14 = 14.00.
    if scope.fractions and fits_fraction(value) and bare is None and not form.unit:
        found.append((written_as(str(value)).tex.text, False))
    if _is_shown_exactly(form, value):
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


def breakable(tex: str) -> tuple[str, ...]:
    """A long sum or list in pieces, cut outside all brackets."""
    return (tex,) if len(tex) <= _LINE else _in_pieces(tex)


@lru_cache(maxsize=512)  # Formulas in symbols recur in every question.
def _in_pieces(tex: str) -> tuple[str, ...]:
    pieces, start, depth = [], 0, 0
    for found in _BREAK.finditer(tex):
        mark = found[0]
        if mark in _DEEPER:
            depth += _DEEPER[mark]
        elif not depth and mark[-1] == " " and found.start() - start > _LINE // 3:
            cut = found.start() if mark.startswith(" ") else found.end()
            pieces.append(tex[start:cut])
            start = cut
    pieces.append(tex[start:])
    return tuple(["{}" + piece if piece.startswith(" ") else piece for piece in pieces])


def listed(scope: Scope, step: str) -> str:
    """A list's values, with commas between."""
    numbers = Numbers(scope, step)
    return in_a_row([numbers.tex(step, item) for item in shortened(scope.values[step])])


class Numbers:
    """For one side of one step. It notes whether any number had to be rounded.

    Rounded numbers get `extra` places or, with `fractions`, are written exactly where they can be.
    """

    def __init__(self, scope: Scope, step: str, extra: int = 0, fractions: bool = False) -> None:
        self.scope, self.step, self.extra, self.fractions = scope, step, extra, fractions
        self.rounded = False
        self.row: int | None = None  # Within a sum: which term is being written.
        self.known: dict[Expr, Value] = {}
        # What each piece was written from: a number's digits, or an operation and its operands.
        self.sources: dict[str, str | tuple[str, list[Tex]]] = {}

    def put_in(self, formula: Expr) -> Tex:
        op = formula.op
        if not formula.args:
            return self._result(formula)
        if op == "if":
            return self.put_in(formula.args[1 if self._value(formula.args[0]) else 2])
        if op in SPREAD:
            is_written_out = self.row is None and not self._counts_tests(formula)
            return self._terms(formula) if is_written_out else self._result(formula)
        if has_notation(op) and (self.row is None or FUNCTIONS[op].each):
            return self._compose(op, [self.put_in(arg) for arg in formula.args])
        return self._result(formula)

    def as_printed(self, side: Tex) -> Value | None:
        """Its value by calculator and printed logarithms. None if it has labels or a gap."""
        try:
            with looking_up(self.scope.look_up):
                return computed(self._read, side)
        except TooSlowError:
            raise
        except UserError:
            return None

    def _read(self, piece: Tex) -> Value:
        source = self.sources[piece.text]
        if isinstance(source, str):
            return _read_number(source)
        op, operands = source[0], tuple(map(self._read, source[1]))
        return FUNCTIONS[op].call(*([stacked(operands)] if op in SPREAD else operands))

    def _compose(self, op: str, operands: list[Tex]) -> Tex:
        tex = compose(op, operands)
        self.sources[tex.text] = op, operands
        return tex

    def simplify(self, formula: Expr) -> Tex:
        """The last operation alone, on the values of its operands."""
        if formula.op in SPREAD:
            if self._counts_tests(formula):
                return self._result(formula)
            terms = cells(self._value(formula.args[0]))
            if formula.op == "mean":
                total = self._value(Expr("sum", formula.args))
                return self._compose(
                    "/", [self.tex(self.step, total), self.tex("", exact(len(terms)))]
                )
            owner = formula.args[0].leaf if formula.args[0].op == "name" else self.step
            return self._spread(formula.op, [self.tex(owner, t) for t in shortened(terms)], 0)
        first, *rest = formula.args
        if formula.op in ("floor", "ceil") and is_whole(self._value(first)):
            return self._result(formula)
        chained = formula.op in "+-" and first.op in ("+", "-")
        head = self.simplify(first) if chained else self._result(first)
        return self._compose(formula.op, [head, *map(self._result, rest)])

    def tex(self, name: str, value: Value) -> Tex:
        if value is None:
            return Tex(r"\cdots")
        if type(value) is str:
            return self.scope.label_tex(value)
        if type(value) is tuple:
            items = [self.tex(name, item) for item in shortened(value)]
            return self._compose("[]", items or [Tex("")])
        written = self.scope.written(name, value)
        if written.rounded:
            if self.fractions and fits_fraction(value):
                written = written_as(str(value))
            elif self.extra:
                written = self._longer(value, written)
            self.rounded |= written.rounded
        tex = written.tex
        self.sources[tex.text] = written.text
        return tex

    def _longer(self, number: Number, usual: Written) -> Written:
        """A value that was rounded by hand has no further digits to show."""
        places = len(usual.text.partition(".")[2])
        if is_extreme(number):
            return written_as(scientific(number, SIGNIFICANT + self.extra), rounded=True)
        if terminates(settled(number), places):
            return usual
        return on_the_way(number, places + self.extra, fraction=False)

    def _value(self, expr: Expr) -> Value:
        if expr.op == "name":
            return self.scope.values[expr.leaf]
        if expr.op == "value":
            return expr.leaf
        if expr not in self.known:
            begin_run()
            with precisely(), looking_up(self.scope.look_up):
                self.known[expr] = compiled(expr)(self.scope.values)
        return self.known[expr]

    def _result(self, expr: Expr) -> Tex:
        # The owner is the step or input whose way of writing numbers applies.
        if expr.op == "name":
            owner, value = expr.leaf, self.scope.values[expr.leaf]
        else:
            owner, value = self.step if expr.args else "", self._value(expr)
        if self.row is not None and type(value) is tuple:
            value = value[self.row]
        return self.tex(owner, value)

    def _counts_tests(self, expr: Expr) -> bool:
        """A teacher writes how many there are, not 1 + 0 + 1 + 1."""
        inner = expr.args[0]
        return self.scope.calculation.formulas.get(inner.leaf, inner).op in _TESTS

    def _terms(self, expr: Expr) -> Tex:
        inner = expr.args[0]
        values = self._value(inner)
        terms = cells(values)
        if terms is not values:  # A table's cells, or a single number.
            return self._spread(
                expr.op, [self.tex(self.step, t) for t in shortened(terms)], len(terms)
            )
        written = []
        for self.row in shortened(tuple(range(len(terms)))):
            written.append(self.tex("", None) if self.row is None else self.put_in(inner))
        self.row = None
        return self._spread(expr.op, written, len(terms))

    def _spread(self, op: str, terms: list[Tex], count: int) -> Tex:
        if len(terms) < 2:
            return terms[0] if terms else self.tex("", ONE if op == "product" else ZERO)
        if op in ("max", "min"):
            tex = Tex(f"\\{op}" + compose("[]", terms).text)
        elif op == "product":
            tex = compose("*", terms)
        else:
            tex = compose("+", terms)
            tex = compose("/", [tex, Tex(str(count))]) if op == "mean" else tex
        self.sources[tex.text] = op, terms
        return tex

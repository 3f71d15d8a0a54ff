"""A calculation worked with printed tables, whose answer is as right as a calculator's.

The key is the calculator's answer. Where the table gives another, the question says that either is
right, and the tolerance grows to the gap plus half a unit, on both sides. Numbers are drawn again
if the two are too far apart, or differ at all for a count or a label. So they are if a statistic
of 1.125, looked up as 1.12 instead of 1.13, would fall outside the tolerance.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache

from ..document.tree import Box
from ..errors import UserError
from ..formula.evaluate import Program, Values, program, run
from ..formula.functions.registry import cells
from ..formula.numbers import ZERO, Number, Value, is_number, rounded
from .paths import Path, paths_of
from .scope import Scope
from .tables import Place, as_read, excerpts, places_in

_MOST_APART = 0.03  # the two answers, as a share of the key


@lru_cache(maxsize=4096)
def table_steps(path: Path) -> tuple[str, ...]:
    """The steps in which the student looks something up. A hidden one is not the student's."""
    return tuple(
        [name for name in path.shown if as_read(path.formulas[name]) != path.formulas[name]]
    )


@lru_cache(maxsize=1024)
def table_program(path: Path, halves_down: bool = False) -> Program:
    read = {name: as_read(path.formulas[name], halves_down) for name in table_steps(path)}
    return program((path.formulas | read).items())


def read_tables(scope: Scope) -> bool:
    """Sets `scope.by_table`. False if the tables are too rough for these numbers."""
    name, right = scope.calculation.answer, paths_of(scope.calculation).right
    if not table_steps(right):
        return True
    usual, other = _inputs(scope), _inputs(scope)
    run(table_program(right), usual)
    run(table_program(right, halves_down=True), other)
    if not all(name in values and _is_close(scope, values[name]) for values in (usual, other)):
        return False
    scope.by_table = usual
    return bool(_gap(scope, other) <= _gap(scope, usual))


def _is_close(scope: Scope, read: Value) -> bool:
    """A count or a label must be the key itself."""
    key, form = scope.values[scope.calculation.answer], scope.format
    if scope.answer_parts(key) == scope.answer_parts(read):
        return True
    if not (form.decimals or form.unit) or len(cells(key)) != len(cells(read)):
        return False
    pairs = zip(cells(key), cells(read), strict=True)
    return all(
        is_number(a) and is_number(b) and abs(a - b) <= _MOST_APART * abs(a) for a, b in pairs
    )


def _inputs(scope: Scope) -> Values:
    return {name: scope.values[name] for name in scope.calculation.inputs if name in scope.values}


def table_gap(scope: Scope) -> Number:
    """How far the tables' answer is from the key, when both are rounded."""
    return ZERO if scope.by_table is None else _gap(scope, scope.by_table)


def _gap(scope: Scope, read: Values) -> Number:
    name, places = scope.calculation.answer, scope.format.decimals
    pairs = zip(cells(scope.values[name]), cells(read.get(name)), strict=False)
    numbers = [(a, b) for a, b in pairs if is_number(a) and is_number(b)]
    return max((abs(rounded(a, places) - rounded(b, places)) for a, b in numbers), default=ZERO)


def places_read(scope: Scope) -> list[Place]:
    """What the student looks up on the right way."""
    right, values = paths_of(scope.calculation).right, scope.by_table
    if values is None:
        return []
    return [one for name in table_steps(right) for one in places_in(right.formulas[name], values)]


def printed_tables(scopes: Sequence[Scope], lang: str) -> Iterator[Box]:
    """One excerpt of each table that those runs need."""
    needed: list[Place] = []
    tempting: list[Place] = []
    for scope in scopes:
        if scope.by_table is None:
            continue
        needed += places_read(scope)
        for path in paths_of(scope.calculation).singles:
            steps = [name for name in table_steps(path) if name in path.changed]
            values = _inputs(scope)
            run(path.program if steps else (), values)
            for name in filter(values.__contains__, steps):
                with suppress(UserError):  # A mistake may ask for what no table has.
                    tempting += places_in(path.formulas[name], values)
    return excerpts(needed, tempting, lang)

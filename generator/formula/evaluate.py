"""The one evaluator behind every answer, every wrong answer and every working."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from operator import itemgetter
from typing import TypeVar

from ..errors import UserError
from .functions import FUNCTIONS
from .functions.registry import cellwise_on_two
from .limits import TooSlowError, begin_run, bounded, check_time
from .numbers import Value, is_number, precisely, whole
from .syntax import Expr

Given = TypeVar("Given")
Values = dict[str, Value]
Compiled = Callable[[Values], Value]
Program = tuple[tuple[str, Compiled], ...]

CHANCE = "(chance)"  # The name under which random functions find their source of chance.
_FAILURES = (UserError, ArithmeticError, LookupError, TypeError, ValueError, AttributeError)


@lru_cache(maxsize=16384)
def compiled(expr: Expr) -> Compiled:
    if (value := _constant(expr)) is not None:
        return lambda _: value
    if expr.op == "name":
        return itemgetter(expr.leaf)
    args = [compiled(arg) for arg in expr.args]
    if expr.op == "if":
        test, then, otherwise = args
        return lambda values: then(values) if whole(test(values)) else otherwise(values)
    function = FUNCTIONS[expr.op]
    call = function.call
    if function.random:
        args.insert(0, itemgetter(CHANCE))
    match args:
        case [only]:
            return lambda values: call(only(values))
        case [left, right] if function.each:
            plain, on_lists = function.plain, cellwise_on_two(function.plain)

            def on_two(values: Values) -> Value:
                a, b = left(values), right(values)
                return on_lists(a, b) if type(a) is tuple or type(b) is tuple else plain(a, b)

            def on_constant(values: Values) -> Value:
                a = left(values)
                return on_lists(a, second) if type(a) is tuple else plain(a, second)

            return on_constant if is_number(second := expr.args[1].leaf) else on_two
        case [left, right]:
            return lambda values: call(left(values), right(values))
        case [left, middle, right]:
            return lambda values: call(left(values), middle(values), right(values))
    return lambda values: call(*[arg(values) for arg in args])


def _constant(expr: Expr) -> Value | None:
    """A number or a label, a negative number, or a list of those, as it was typed."""
    if expr.op == "-x" and is_number(expr.args[0].leaf):
        return -expr.args[0].leaf
    if expr.op == "[]" and all(arg.op in ("value", "-x") for arg in expr.args):
        items = tuple(map(_constant, expr.args))
        return None if None in items else items
    return expr.leaf if expr.op == "value" else None


def program(formulas: Iterable[tuple[str, Expr]]) -> Program:
    return tuple((name, compiled(expr)) for name, expr in formulas)


def run(
    steps: Program, values: Values, keep: Callable[[str, Value], Value] | None = None
) -> dict[str, Exception]:
    """Add each step's result to `values`, and return why the others have none.

    A step that cannot be done (a mistake that divides by zero) only stops the steps that use it.
    `keep` may change a result before it is stored.
    """
    failures: dict[str, Exception] = {}
    check_time()
    begin_run()
    with precisely():
        for name, step in steps:
            try:
                value = bounded(step(values))
                values[name] = keep(name, value) if keep else value
            except TooSlowError:
                raise
            except _FAILURES as error:
                # A traceback would hold this frame, in a cycle that is slow to collect.
                failures[name] = error.with_traceback(None)
    return failures


def evaluate(expr: Expr, values: Values) -> Value:
    """The value of one formula, or a UserError that says why it has none."""
    return computed(compiled(expr), values)


def computed(compute: Callable[[Given], Value], given: Given) -> Value:
    """What `compute` gives, with the precision, the limits and the errors of a formula."""
    begin_run()
    try:
        with precisely():
            return bounded(compute(given))
    except _FAILURES as error:
        raise explained(error) from None


def explained(failure: Exception) -> UserError:
    if isinstance(failure, UserError):
        return failure
    if isinstance(failure, ZeroDivisionError):
        return UserError("errors.division_by_zero")
    if isinstance(failure, KeyError):
        return UserError("errors.no_value", name=failure.args[0])
    return UserError("errors.wrong_operands", detail=failure)

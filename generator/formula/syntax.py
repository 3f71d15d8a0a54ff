"""Reads a formula into a small tree of our own. Only the syntax listed here is accepted."""

import ast
import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from inspect import signature
from typing import Any

from msgspec import Struct

from ..errors import UserError
from .functions import FUNCTIONS
from .limits import MAX_DEPTH, MAX_LENGTH
from .numbers import exact

# What people type when they know spreadsheets or another language.
_SIGNS = str.maketrans({"×": "*", "÷": "/", "−": "-", "^": "**", "≤": "<=", "≥": ">=", "≠": "!="})
_LABEL = re.compile(r"""("[^"]*"|'[^']*')""")
# Among commas that have a space after them, one that has none is a decimal comma.
_DECIMAL_COMMA = re.compile(r"\d,\d+, +-?\d|\d, +-?\d+,\d")
_OTHER_NAMES = {
    "average": "mean", "avg": "mean", "len": "count", "length": "count", "head": "first",
    "tail": "last", "sorted": "sort", "log": "ln, log2, log10", "power": "**", "pow": "**",
    "randbetween": "integer", "randint": "integer", "random": "integer", "choice": "pick",
    "cumsum": "running_sum", "range": "sequence", "combin": "choose", "fact": "factorial",
    "pnorm": "normal_cdf", "qnorm": "normal_inv", "dnorm": "normal_pdf", "pt": "t_cdf",
    "qt": "t_inv", "pchisq": "chi2_cdf", "qchisq": "chi2_inv", "pf": "f_cdf", "qf": "f_inv",
    "dbinom": "binomial_pmf", "pbinom": "binomial_cdf", "dpois": "poisson_pmf",
    "ppois": "poisson_cdf", "pexp": "exponential_cdf", "phi": "normal_cdf",
}  # fmt: skip


class Expr(Struct, frozen=True, cache_hash=True, gc=False):
    op: str  # "value", "name", "if", or a key of FUNCTIONS
    args: tuple["Expr", ...] = ()
    leaf: Any = None  # the value or the name


_OPERATORS: dict[type[ast.AST], str] = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "**", ast.Mod: "%",
    ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!=",
    ast.And: "and", ast.Or: "or", ast.Not: "not", ast.USub: "-x",
}  # fmt: skip


@lru_cache(maxsize=8192)
def parse(formula: str) -> Expr:
    if len(formula) > MAX_LENGTH:
        raise UserError("errors.long_formula", limit=MAX_LENGTH)
    try:
        tree = ast.parse(_tidied(formula), mode="eval")
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise _unreadable(formula) from None
    if isinstance(tree.body, ast.Tuple):
        raise _unreadable(formula)
    return _read(tree.body, MAX_DEPTH)


def _read(node: ast.expr, depth: int) -> Expr:
    if not depth:
        raise UserError("errors.deep_formula", limit=MAX_DEPTH)

    def call(op: str, *args: ast.expr) -> Expr:
        return Expr(op, tuple(_read(arg, depth - 1) for arg in args))

    match node:
        case ast.Constant(str(label)):
            return Expr("value", leaf=label)
        case ast.Constant(bool(flag)):
            return Expr("value", leaf=exact(int(flag)))
        case ast.Constant(int(number) | float(number)):
            return Expr("value", leaf=exact(number))
        case ast.Name(name):
            return Expr("name", leaf=name)
        case ast.UnaryOp(op, operand) if type(op) in _OPERATORS:
            return call(_OPERATORS[type(op)], operand)
        case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
            return call(_OPERATORS[type(op)], left, right)
        case ast.BoolOp(op, [first, *rest]):
            return call(_OPERATORS[type(op)], first, ast.BoolOp(op, rest) if rest[1:] else rest[0])
        case ast.Compare(left, [op], [right]) if type(op) in _OPERATORS:
            return call(_OPERATORS[type(op)], left, right)
        case ast.Compare(ast.expr() as low, [below, above], [ast.Name() as middle, high]):
            halves = ast.Compare(low, [below], [middle]), ast.Compare(middle, [above], [high])
            return call("and", *halves)
        case ast.IfExp(test, then, otherwise):
            return call("if", test, then, otherwise)
        case ast.List(items):
            return call("[]", *items)
        case ast.Subscript(whole, position):
            return call("at", whole, position)
        case ast.Call(ast.Name(name), args, []):
            _check_call(name.lower(), len(args))
            return call(name.lower(), *args)
        case ast.Slice():
            raise UserError("errors.slice")
    raise UserError("errors.not_allowed", part=type(node).__name__)


@lru_cache(maxsize=512)
def _check_call(name: str, arguments: int) -> None:
    if name not in FUNCTIONS:
        raise _no_such_function(name, filter(str.isidentifier, FUNCTIONS))
    function = FUNCTIONS[name]
    try:
        signature(function.plain).bind(*range(arguments + function.random))
    except TypeError:
        raise UserError("errors.arguments", usage=usage(name), count=arguments) from None


def usage(name: str) -> str:
    """How a function is called: `integer(low, high, [step])`."""
    function = FUNCTIONS[name]
    parameters = list(signature(function.plain).parameters.values())[function.random :]
    written = [
        (p.name if p.default is p.empty else f"[{p.name}]") + "…" * (p.kind is p.VAR_POSITIONAL)
        for p in parameters
    ]
    return f"{name}({', '.join(written)})"


@lru_cache(maxsize=8192)
def names(expr: Expr) -> tuple[str, ...]:
    """The names that a formula uses, in order."""
    if expr.op == "name":
        return (expr.leaf,)
    return tuple(dict.fromkeys(name for arg in expr.args for name in names(arg)))


def operations(expr: Expr) -> set[str]:
    return {expr.op}.union(*map(operations, expr.args))


def replace(expr: Expr, by: Mapping[str, Expr]) -> Expr:
    """The formula with other formulas in place of some names."""
    if expr.op == "name":
        return by.get(expr.leaf, expr)
    return Expr(expr.op, tuple(replace(arg, by) for arg in expr.args)) if expr.args else expr


def _tidied(formula: str) -> str:
    """On one line, with typeset signs as operators and without a spreadsheet's leading =."""
    pieces = _LABEL.split(" ".join(formula.split()).removeprefix("=").strip())
    if _DECIMAL_COMMA.search(" ".join(pieces[::2])):
        raise UserError("errors.decimal_comma", formula=formula)
    return "".join(p if i % 2 else p.translate(_SIGNS) for i, p in enumerate(pieces))


def _unreadable(formula: str) -> UserError:
    if re.search(r"\d,\d", formula) and "(" not in formula and "[" not in formula:
        return UserError("errors.decimal_comma", formula=formula)
    if re.search(r"(?i)\bif\s*\([^)]*,", formula):
        return UserError("errors.if_function", formula=formula)
    if re.search(r"\d\s*%\s*($|[-+*/)])", formula):
        return UserError("errors.percent_sign", formula=formula)
    return UserError("errors.bad_formula", formula=formula)


def _no_such_function(name: str, known: Iterable[str]) -> UserError:
    from difflib import get_close_matches

    close = _OTHER_NAMES.get(name) or ", ".join(get_close_matches(name, list(known), cutoff=0.7))
    if close:
        return UserError(
            "errors.misspelt", sort=UserError("sorts.function"), name=name, close=close
        )
    return UserError("errors.no_function", name=name)

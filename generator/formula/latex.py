"""Writes a formula as LaTeX, with the brackets that a teacher would put and no others."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache

from msgspec import Struct

from .functions import FUNCTIONS
from .syntax import Expr

# How tightly a piece holds together. A SERIES (Σx) would swallow a factor written after it.
SUM, SERIES, PRODUCT, FRACTION, ATOM = range(5)
_GROUP = re.compile(r"\{[^{}]*\}|\([^()]*\)|\[[^][]*\]|\|[^|]*\|")
_SLOT = re.compile(r"([@#])(\d)")


class Tex(Struct, frozen=True, gc=False):
    text: str
    binding: int = ATOM


class UnwritableError(Exception):
    """The formula uses a function, such as `sort`, that has no mathematical notation."""


def write(expr: Expr, leaf: Callable[[Expr], Tex | None]) -> Tex:
    """`leaf` writes the names and values, and any larger part that it wants to."""
    if (written := leaf(expr)) is not None:
        return written
    if not has_notation(expr.op):
        raise UnwritableError(expr.op)
    return compose(expr.op, [write(arg, leaf) for arg in expr.args])


@cache
def has_notation(op: str) -> bool:
    return op in {"+", "-", "*", "/", "**", "-x", "[]"} or bool(op != "if" and FUNCTIONS[op].tex)


def compose(op: str, args: Sequence[Tex]) -> Tex:
    first, last = args[0], args[-1]
    match op:
        case "+":
            terms = [first.text, *[_after(arg, SUM) for arg in args[1:]]]
            return Tex(" + ".join(terms), SUM) if args[1:] else first
        case "-":
            return Tex(f"{first.text} - {_after(last, SERIES)}", SUM)
        case "-x":
            return Tex(f"-{_after(first, SERIES)}", min(max(first.binding, SERIES), PRODUCT))
        case "*":
            factors = [_held(first, PRODUCT), *[_after(arg, SERIES) for arg in args[1:]]]
            return Tex(r" \times ".join(factors), SERIES if last.binding == SERIES else PRODUCT)
        case "/":
            return Tex(rf"\frac{{{first.text}}}{{{last.text}}}", FRACTION)
        case "**":
            return Tex(f"{_held(first, ATOM)}^{{{last.text}}}", FRACTION)
        case "[]":
            return Tex(_bracketed(in_a_row(args)))
        case "sum" | "product":
            return Tex(str(FUNCTIONS[op].tex).replace("@1", _after(first, SERIES)), SERIES)
        case "factorial":
            return Tex(f"{_after(first, ATOM)}!", FRACTION)
    forms = FUNCTIONS[op].tex
    template = forms[len(args) - 1] if isinstance(forms, tuple) else str(forms)

    def fill(slot: re.Match[str]) -> str:
        arg = args[int(slot[2]) - 1]
        return arg.text if slot[1] == "@" else _after(arg, ATOM if "^" in arg.text else FRACTION)

    closed = template.endswith(("|", ")", "]", "floor", "ceil"))
    return Tex(
        _SLOT.sub(fill, template), ATOM if closed else FRACTION if "@" in template else PRODUCT
    )


@lru_cache(maxsize=1024)
def symbol(text: str) -> Tex:
    """An author's symbol, which may itself be a sum (TP + FN) or a power (e^2)."""
    outside, found = text, 1
    while found:
        outside, found = _GROUP.subn("", outside)
    if "+" in outside or "-" in outside:
        return Tex(text, SUM)
    if r"\sum" in outside:
        return Tex(text, SERIES)
    if re.search(r"\\times|\\cdot|\\log|\\ln|/", outside):
        return Tex(text, PRODUCT)
    return Tex(text, FRACTION if "^" in outside or r"\frac" in outside else ATOM)


def as_text(words: str) -> str:
    """Plain words inside a formula."""
    safe = re.sub(r"[\\^~]", " ", words)
    return r"\text{" + re.sub(r"([{}$%&#_])", r"\\\1", safe) + "}"


def in_a_row(items: Iterable[Tex]) -> str:
    """With commas between. The braces keep a minus sign from being spaced as a subtraction."""
    return r",\ ".join([f"{{{one.text}}}" if one.text[:1] == "-" else one.text for one in items])


def _held(piece: Tex, needed: int) -> str:
    return piece.text if piece.binding >= needed else _bracketed(piece.text)


def _after(piece: Tex, needed: int) -> str:
    """As `_held`, after an operator, where a minus sign needs brackets too."""
    text = piece.text
    return text if piece.binding >= needed and text[:1] != "-" else _bracketed(text)


def _bracketed(text: str) -> str:
    tall = r"\frac" in text or r"\sum" in text or r"\binom" in text
    return rf"\left({text}\right)" if tall else f"({text})"

"""Judges a number as a student types it."""

import re
import unicodedata
from typing import Literal, NamedTuple

from ..errors import UserError
from ..formula.numbers import Number, exact, rounded
from .model import Option, Question

Comma = Literal["decimal", "thousands", "either"]
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?")


class Typed(NamedTuple):
    value: Number
    places: int | None  # None for a fraction, which is exact.
    percent: bool


class Verdict(NamedTuple):
    outcome: Literal["right", "too_few_digits", "wrong"]
    trap: Option | None = None  # What a known mistake gives, if the number is that.


def read_number(text: str, comma: Comma = "either") -> Typed:
    """Reads 5.67, 17/3, 5,67, 11.46% and −3.

    In 1,234 the comma may group thousands or mark decimals. `comma` says which; with "either",
    such a number is refused.
    """
    typed = unicodedata.normalize("NFKC", text).strip().replace("⁄", "/")
    typed = re.sub(r"\s*([-/%])\s*", r"\1", re.sub("[−–]", "-", typed))
    digits = typed.removesuffix("%")
    doubtful = _GROUPED.fullmatch(digits) and len(re.findall("[,.]", digits)) == 1
    if doubtful and comma == "either":
        raise UserError("errors.ambiguous_comma", text=typed)
    grouped = comma == "thousands" if doubtful else _GROUPED.fullmatch(digits)
    digits = digits.replace(",", "" if grouped else ".")
    try:
        value = exact(digits)
    except UserError:
        raise UserError("errors.not_a_number", text=text[:40]) from None
    places = None if re.search("[/eE]", digits) else len(digits.partition(".")[2])
    return Typed(value, places, typed.endswith("%"))


def judge(question: Question, typed: Typed) -> Verdict:
    """For a `number` question. It needs nothing but the question, so a record is enough."""
    answer = question.answer
    value, places = typed.value, typed.places
    if typed.percent and not answer.unit:  # 80% for 0.80
        value, places = value / 100, None if places is None else places + 2
    tolerance = exact(answer.tolerance or 0)
    key = exact(answer.text.rstrip("%"))
    if abs(value - key) <= tolerance:
        return Verdict("right")
    for trap in question.traps:
        if abs(value - exact(trap.text.rstrip("%"))) <= tolerance:
            return Verdict("wrong", trap)
    if places is not None and places < answer.decimals:
        unrounded = exact(answer.exact or f"{answer.value:.15f}")
        if value == rounded(unrounded, places) and (places or abs(unrounded) >= 1):
            return Verdict("too_few_digits")
    return Verdict("wrong")

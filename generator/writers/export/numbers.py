"""Numbers as an importer's answer box needs them."""

from typing import NamedTuple

from ...errors import UserError
from ...formula.numbers import Number, exact, fixed, terminates
from .pools import Variant

# Moodle stores a key with PHP's 14 significant digits, and Canvas as a float.
MAX_DIGITS = 14
_PLACES = 20  # The most that a key or a tolerance is written with.
_RECURRING_PLACES = 8


class Key(NamedTuple):
    value: Number
    tolerance: Number


def key_of(variant: Variant) -> Key:
    """Refuses a key that a student could not type, or that the importer would change."""
    answer = variant.question.answer
    key = Key(number_in(answer.text), exact(answer.tolerance or 0))
    written = digits(key.value)
    too_long = len(written.replace(".", "").lstrip("-0")) > MAX_DIGITS
    if too_long or abs(exact(written) - key.value) > key.tolerance:
        raise UserError("export.untypable", name=variant.name, key=answer.text, high=MAX_DIGITS)
    return key


def number_in(text: str) -> Number:
    return exact(text.rstrip("%"))


def digits(number: Number) -> str:
    """Never with an exponent, a fraction bar or a typeset minus."""
    places = _PLACES if terminates(number, _PLACES) else _RECURRING_PLACES
    return fixed(number, places).rstrip("0").rstrip(".")


def points_text(points: float) -> str:
    """To the seven places that Moodle keeps of a mark."""
    return f"{points:.7f}".rstrip("0").rstrip(".")

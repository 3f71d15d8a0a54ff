"""How numbers are written: on the way to an answer, and as the answer."""

from functools import lru_cache
from typing import NamedTuple

from ..bank.schema import Format
from ..document.tree import Math, Span
from ..formula.latex import ATOM, FRACTION, PRODUCT, Tex
from ..formula.numbers import Number, Value, fixed, is_exact, is_whole, terminates

GUARD = 2  # Values on the way carry this many more places than the answer.
_GIVEN_PLACES = 20
_LARGEST_DENOMINATOR = 5000


class Written(NamedTuple):
    text: str  # "-3/5", "0.3333"
    rounded: bool = False

    @property
    def tex(self) -> Tex:
        return _tex(self.text)

    @property
    def span(self) -> Span:
        return typeset(self.text)


@lru_cache(maxsize=8192)
def _tex(text: str) -> Tex:
    sign, digits = ("-", text[1:]) if text.startswith("-") else ("", text)
    top, _, bottom = digits.replace("%", r"\%").partition("/")
    if bottom:
        return Tex(rf"{sign}\frac{{{top}}}{{{bottom}}}", PRODUCT if sign else FRACTION)
    return Tex(sign + top, PRODUCT if sign else ATOM)


def typeset(text: str) -> Span:
    return Math(_tex(text).text) if "/" in text else text.replace("-", "−")


def fits_fraction(number: Number) -> bool:
    return is_exact(number) and number.denominator <= _LARGEST_DENOMINATOR


@lru_cache(maxsize=8192, typed=True)
def on_the_way(number: Number, places: int, fraction: bool) -> Written:
    """Exactly if that is short, and otherwise rounded to `places` or four significant digits."""
    if not number:
        return Written("0")
    if is_whole(number) or (fraction and fits_fraction(number)):
        return Written(str(number))
    if terminates(number, places + GUARD):
        return Written(fixed(number, places + GUARD).rstrip("0"))
    return Written(fixed(number, places_for(number, places)), rounded=True)


def places_for(number: Number, places: int) -> int:
    """More than `places` for a tiny number, which would otherwise show as 0.0000."""
    while places < _GIVEN_PLACES and abs(number) * 10**places < 10:
        places += 1
    return places


@lru_cache(maxsize=8192, typed=True)
def as_given(number: Number) -> Written:
    """An input, with all its digits."""
    if terminates(number, _GIVEN_PLACES):
        return on_the_way(number, _GIVEN_PLACES, fraction=False)
    return on_the_way(number, 4, fraction=True)


def as_answer(value: Value, form: Format) -> str | None:
    """A number or label in the question's one format, or None if it cannot be written so."""
    if type(value) is str:
        return value
    if type(value) is tuple:
        return None
    if form.style == "fraction":
        return str(value) if fits_fraction(value) else None
    if not form.decimals and not form.unit and not is_whole(value):
        return None  # A count of 7.5 shown as 8 would hide the mistake behind it.
    return fixed(value, form.decimals) + form.unit


def answer_parts(value: Value, form: Format) -> tuple[str, ...] | None:
    """As `as_answer`, for an answer that may be a pair or a longer tuple."""
    parts = [as_answer(part, form) for part in (value if type(value) is tuple else (value,))]
    return None if None in parts or not 0 < len(parts) <= 12 else tuple(map(str, parts))

"""How numbers are written: on the way to an answer, and as the answer."""

import re
from functools import lru_cache

from gmpy2 import from_binary, to_binary
from msgspec import Struct, structs

from ..bank.schema import Format
from ..document.tree import Math, Span
from ..formula.functions.registry import cells
from ..formula.latex import ATOM, FRACTION, PRODUCT, Tex
from ..formula.limits import LARGEST
from ..formula.numbers import (
    MOST_PLACES,
    Number,
    Value,
    enough_places,
    fixed,
    is_exact,
    is_number,
    is_whole,
    magnitude,
    rounded,
    scientific,
    terminates,
)

GUARD = 2  # Values on the way carry this many more places than the answer.
SIGNIFICANT = 5  # The digits of a value on the way that is written with a power of ten.
_GIVEN_PLACES = 20
_PLAIN = (1e-10, 1e21)  # Outside these sizes, a number is written with a power of ten.
_LARGEST_DENOMINATOR = 5000
_SCIENTIFIC = re.compile(r"([\d.]+)e(-?\d+)(%?)")


class Written(Struct, frozen=True, gc=False):
    text: str  # "-3/5", "0.3333", "5.53e-76"
    rounded: bool
    tex: Tex
    span: Span


@lru_cache(maxsize=4096)
def written_as(text: str, rounded: bool = False) -> Written:
    return Written(text, rounded, _tex(text), typeset(text))


def _tex(text: str) -> Tex:
    sign, digits = ("-", text[1:]) if text.startswith("-") else ("", text)
    if found := _SCIENTIFIC.fullmatch(digits):
        front, power, unit = found.groups()
        return Tex(rf"{sign}{front} \times 10^{{{power}}}" + r"\%" * bool(unit), PRODUCT)
    top, _, bottom = digits.replace("%", r"\%").partition("/")
    if bottom:
        return Tex(rf"{sign}\frac{{{top}}}{{{bottom}}}", PRODUCT if sign else FRACTION)
    return Tex(sign + top, PRODUCT if sign else ATOM)


def typeset(text: str) -> Span:
    return Math(_tex(text).text) if "/" in text or "e" in text else text.replace("-", "−")


def in_thousands(number: Span) -> Span:
    """1,422,000 for 1422000. A fraction or a power of ten stays as it is."""
    if not isinstance(number, str):
        return number
    return re.sub(r"(?<![.\d])\d{4,}", lambda whole: f"{int(whole[0]):,}", number)


def fits_fraction(number: Number) -> bool:
    return is_exact(number) and number.denominator <= _LARGEST_DENOMINATOR


def is_extreme(number: Number) -> bool:
    """Whether it has too many zeros to count at a glance."""
    return bool(number) and not _PLAIN[0] <= abs(number) < _PLAIN[1]


def on_the_way(number: Number, places: int, fraction: bool) -> Written:
    """Exactly if that is short, and otherwise rounded to `places` or three significant digits."""
    return _on_the_way(to_binary(number), places, fraction)


# These caches take a number's bytes, which are ten times as quick to hash as a new fraction.
@lru_cache(maxsize=16384)
def _on_the_way(binary: bytes, places: int, fraction: bool) -> Written:
    number = from_binary(binary)
    if not number:
        return written_as("0")
    if is_extreme(number) and (abs(number) > 1 or -magnitude(number) > places):
        return written_as(scientific(number, SIGNIFICANT), rounded=True)
    if is_whole(number) or (fraction and fits_fraction(number)):
        return written_as(str(number))
    if terminates(number, places + GUARD):
        return written_as(fixed(number, places + GUARD).rstrip("0"))
    return written_as(fixed(number, places_for(number, places)), rounded=True)


def places_for(number: Number, places: int) -> int:
    """More than `places` for a tiny number, which would otherwise show as 0.0000."""
    while places < _GIVEN_PLACES and abs(number) * 10**places < 100:
        places += 1
    return places


def as_given(number: Number) -> Written:
    """An input, with all its digits."""
    return _as_given(to_binary(number))


@lru_cache(maxsize=8192)
def _as_given(binary: bytes) -> Written:
    number = from_binary(binary)
    if terminates(number, _GIVEN_PLACES):
        return on_the_way(number, _GIVEN_PLACES, fraction=False)
    return on_the_way(number, 4, fraction=True)


def fitted(usual: Format, value: Value) -> Format:
    """The format for an answer on a user's own numbers, which may be of any size.

    It has more decimals than usual where that would leave fewer than two significant digits,
    hide the gap between the ends of an interval, or show 0.9996 as a perfect 1.00.
    """
    numbers = [x for x in cells(value) if is_number(x)]
    places = usual.decimals or (0 if all(map(is_whole, numbers)) else 2)
    sizes = [*numbers, max(numbers) - min(numbers)] if numbers else []
    places = max([places, *(enough_places(x, places) for x in sizes if not is_extreme(x))])
    for x in numbers:
        if usual.max and x < usual.max and not is_extreme(usual.max - x):
            while rounded(x, places) == usual.max:
                places += 1
    return with_decimals(usual, places)


def with_decimals(usual: Format, places: int) -> Format:
    """An author's tolerance is meant for the usual decimals, and is dropped with more."""
    tolerance = usual.tolerance if places <= usual.decimals else None
    return structs.replace(usual, decimals=min(places, MOST_PLACES), tolerance=tolerance)


def as_answer(value: Value, form: Format) -> str | None:
    """A number or label in the question's one format, or None if it cannot be written so."""
    if type(value) is str:
        return value
    if type(value) is tuple or not abs(value) < LARGEST:
        return None
    if form.style == "fraction":
        return str(value) if fits_fraction(value) else None
    if not form.decimals and not form.unit and not is_whole(value):
        return None  # A count of 7.5 shown as 8 would hide the mistake behind it.
    return fixed(value, form.decimals) + form.unit


def answer_parts(value: Value, form: Format) -> tuple[str, ...] | None:
    """As `as_answer`, for an answer that may be a pair or a longer tuple."""
    if type(value) is not tuple:
        return None if (text := as_answer(value, form)) is None else (text,)
    parts = [as_answer(part, form) for part in value]
    return None if None in parts or not 0 < len(parts) <= 12 else tuple(map(str, parts))

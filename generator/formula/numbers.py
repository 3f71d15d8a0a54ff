"""Numbers: exact fractions, or 192-bit approximations once a root or a logarithm is involved."""

import re
from fractions import Fraction
from functools import lru_cache
from typing import Any, TypeAlias

from gmpy2 import context, floor, from_binary, log10, mpfr, mpq, mpz, rint, to_binary

from ..errors import UserError, wrong_operands

Number: TypeAlias = Any  # mpq or mpfr; gmpy2 ships no types.
Value: TypeAlias = Any  # A Number, a label (str), a list (tuple) or a table (tuple of tuples).

PRECISION = 192
ZERO, ONE = mpq(0), mpq(1)
# An approximation is trusted to 30 digits, so √8 ÷ √2 is exactly 2 and ties round as they should.
# Digits are counted from the first that is not 0, so e^-130 is as good as e^-1.
TRUSTED_DIGITS = 30
NOISE = 10.0**-TRUSTED_DIGITS  # as a share of the number
_TRUSTED = mpz(10**TRUSTED_DIGITS)
_SHORT_DIGITS = 12  # An approximation that agrees with so short a decimal is that decimal.
_SHIFT = mpz(10**_SHORT_DIGITS)
_PRECISE = context(precision=PRECISION)
_WIDE = context(precision=2 * PRECISION)  # In which an approximation times _TRUSTED is exact.
_SMALL, _LARGE = mpfr(1e-3), mpfr(1e9)  # Most numbers lie between, and take short cuts.
_AGREES = _WIDE.mul(NOISE, _SHIFT)
MOST_PLACES = 18  # to which an answer is rounded
_TYPED = re.compile(
    r"[-+]?(\d{1,20}(\.\d{0,20})?|\.\d{1,20})(e(\+?0?[012]?\d|-[0-3]?\d?\d))?", re.ASCII
)


def precisely() -> Any:
    """The context in which to compute; gmpy2's own default is only as fine as a float."""
    return _PRECISE.copy()


def exact(number: object) -> Number:
    """The fraction that a number is written as: 0.1 is 1/10."""
    if type(number) is int:
        return mpq(number)
    text = str(number).strip().lower().replace("−", "-")
    top, slash, bottom = text.partition("/")
    if _TYPED.fullmatch(top) and not slash:
        return mpq(top.lstrip("+").replace("-.", "-0."))
    if _TYPED.fullmatch(top) and _TYPED.fullmatch(bottom) and (divisor := exact(bottom)):
        return exact(top) / divisor
    key = "many_digits" if re.search(r"\d{21}", text) else "not_a_number"
    raise UserError(f"errors.{key}", text=str(number)[:40])


def values_in(text: str) -> list[Number]:
    """The numbers of an answer's or a trap's `text`."""
    return [exact(part.rstrip("%")) for part in text.split(", ")]


@lru_cache(maxsize=256)
def meant(number: float) -> Fraction:
    """The fraction that an author wrote: 0.1 is 1/10, and 0.333… is 1/3."""
    return Fraction(number).limit_denominator(1_000_000)


def approximate(number: Number) -> Number:
    """The same number, marked as not exact."""
    return mpfr(number, PRECISION)


def is_number(value: Value) -> bool:
    return type(value) is mpq or type(value) is mpfr


def is_exact(value: Value) -> bool:
    return type(value) is mpq


def is_whole(value: Value) -> bool:
    return type(value) is mpq and value.denominator == 1


def whole(number: Number) -> int:
    if type(number) is not mpq:
        number = settled(number)
    if type(number) is not mpq or number.denominator != 1:
        raise wrong_operands("whole_operand")
    return int(number)


def magnitude(number: Number) -> int:
    """The power of ten of its first digit: 2 for 567, and -4 for 0.000567. It must not be 0."""
    with precisely():
        return int(floor(log10(abs(number)) + NOISE))


def settled(value: Value) -> Value:
    """An approximation without its untrusted digits, fit to compare; anything else as it is."""
    if type(value) is not mpfr:
        return value
    if _SMALL < abs(value) < _LARGE or not value:
        return mpq(_trusted_units(value), _TRUSTED)
    if not 1e-300 < abs(value) < 1e300:  # As a fraction it could have millions of digits.
        return mpfr(value, 100)
    unit = mpq(10) ** (magnitude(value) - TRUSTED_DIGITS)
    return round(mpq(value) / unit) * unit


def _trusted_units(number: Number) -> Number:
    return mpz(_WIDE.mul(number, _TRUSTED))  # To the nearest, as `round`.


def simplified(number: Number) -> Number:
    """Roots and logarithms can cancel, or come out even. The result is then exact again."""
    size = abs(number)
    if _SMALL < size < _LARGE:
        shift = _SHIFT
    elif not size < 1e20 or 0 < size < 1e-20:
        return number
    else:
        shift = _SHIFT if size > _SMALL or not size else _SHIFT * 10 ** -magnitude(number)
    shifted = number * shift
    nearest = rint(shifted)
    return mpq(mpz(nearest), shift) if abs(shifted - nearest) < _AGREES else number


def scaled(number: Number, places: int) -> int:
    """`number` in units of its last place, halves rounded away from zero."""
    if type(number) is mpfr and _SMALL < abs(number) < _LARGE:
        top, bottom = _trusted_units(number), _TRUSTED
    elif type(number) is not mpfr or type(number := settled(number)) is mpq:
        top, bottom = number.numerator, number.denominator  # as_integer_ratio() leaks memory.
    elif abs(number) > 1:
        raise UserError("errors.too_large", digits=300)
    else:
        return 0
    top, bottom = int(top), int(bottom)
    size: int = (abs(top) * 2 * 10**places + bottom) // (2 * bottom)
    return size if top >= 0 else -size


def rounded(number: Number, places: int) -> Number:
    return mpq(scaled(number, places), 10**places)


def fixed(number: Number, places: int) -> str:
    """Plain digits with exactly `places` decimals, and never -0.00."""
    return _fixed(to_binary(number), places)


@lru_cache(maxsize=4096)  # A number's bytes are ten times as quick to hash as a new fraction.
def _fixed(binary: bytes, places: int) -> str:
    units = scaled(from_binary(binary), places)
    if not places:
        return str(units)
    sign, digits = ("-", str(-units)) if units < 0 else ("", str(units))
    return f"{sign}{digits[:-places] or 0}.{digits[-places:].zfill(places)}"


def scientific(number: Number, digits: int) -> str:
    """5.53e-76, with that many significant digits."""
    power = magnitude(number)
    with precisely():
        front = fixed(number / mpfr(10) ** power, digits - 1)
    if front.lstrip("-").startswith("10"):  # 9.996 has been rounded up.
        front, power = front.replace("10", "1", 1), power + 1
    return f"{front}e{power}"


def enough_places(number: Number, usual: int) -> int:
    """`usual`, unless that leaves one significant digit or none: then enough for three.

    A number that ends sooner takes no more places than it has.
    """
    if not number or abs(number) * 10**usual >= 10:
        return usual
    needed = 2 - magnitude(number)
    return next((p for p in range(usual, min(needed, 40)) if terminates(number, p)), needed)


def terminates(number: Number, places: int) -> bool:
    """Whether `places` decimals show the number exactly."""
    return type(number) is mpq and not 10**places % number.denominator


def to_json(value: Value) -> Any:
    if type(value) is tuple:
        return [to_json(item) for item in value]
    if type(value) is str:
        return value
    return int(value) if is_whole(value) else float(value)


def from_json(value: Any) -> Value:
    if isinstance(value, list):
        return tuple(map(from_json, value))
    if isinstance(value, float):  # A drawn 1/3 is kept as 0.333…
        simple = Fraction(value).limit_denominator()
        return exact(simple if float(simple) == value else f"{value:.15e}")
    return value if isinstance(value, str) else exact(value)

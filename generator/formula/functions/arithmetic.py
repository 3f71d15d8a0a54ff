"""Operators, and functions of one number. All of them work cell by cell."""

import math
import operator
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache

import gmpy2
from gmpy2 import mpfr, mpq

from ...errors import UserError
from ..limits import LARGEST, MAX_DIGITS
from ..numbers import (
    NOISE,
    ONE,
    ZERO,
    Number,
    Value,
    enough_places,
    is_exact,
    is_whole,
    magnitude,
    rounded,
    settled,
    simplified,
    whole,
)
from .registry import function

# Called with a function's name, its argument and its irrational result; returns the result to use.
LookUp = Callable[[str, Number, Number], Number]
LOOKED_UP = {"log2": "log2", "plog2": "log2", "ln": "ln", "log10": "log10", "exp": "exp"}
# Squaring doubles a fraction's length. Past this it is not kept exact.
_LONG = gmpy2.mpz(2) ** 4000
_LARGEST_EXPONENT = 10**8
_MOST_EXACT_FACTORS = 200  # of a binomial coefficient
_look_up: ContextVar[LookUp | None] = ContextVar("look_up", default=None)


@contextmanager
def looking_up(look_up: LookUp | None) -> Iterator[None]:
    """Pass through it every root and logarithm: the values that no student has exactly."""
    token = _look_up.set(look_up)
    try:
        yield
    finally:
        _look_up.reset(token)


def irrational(name: str, x: Number, result: Number) -> Number:
    """The result of the function `name` at x, checked, and passed through `looking_up`."""
    if gmpy2.is_infinite(result) and x:
        raise UserError("errors.too_large", digits=MAX_DIGITS)
    if not gmpy2.is_finite(result):
        raise UserError("errors.outside_domain", function=name, value=f"{float(x):g}")
    look_up = _look_up.get()
    if (look_up or gmpy2.is_integer(result)) and is_whole(simple := simplified(result)):
        return simple
    return look_up(name, x, result) if look_up else result


def _comparison(test: Callable[[Value, Value], bool]) -> Callable[[Value, Value], Number]:
    def compare(a: Value, b: Value) -> Number:
        if type(a) is mpfr or type(b) is mpfr:
            a, b = settled(a), settled(b)
        return ONE if test(a, b) else ZERO

    return compare


@function("+", each=True)
def add(a: Number, b: Number) -> Number:
    """Where two approximations cancel, what is left of their untrusted digits is 0."""
    total = a + b
    return ZERO if type(total) is mpfr and abs(total) < abs(a) * NOISE else total


@function("-", each=True)
def subtract(a: Number, b: Number) -> Number:
    gap = a - b
    return ZERO if type(gap) is mpfr and abs(gap) < abs(a) * NOISE else gap


function("*", each=True)(operator.mul)
for _sign, _test, _tex in (
    ("<", operator.lt, "<"),
    ("<=", operator.le, r"\le"),
    (">", operator.gt, ">"),
    (">=", operator.ge, r"\ge"),
    ("==", operator.eq, "="),
    ("!=", operator.ne, r"\ne"),
):
    function(_sign, each=True, tex=f"[@1 {_tex} @2]")(_comparison(_test))
function("-x", each=True)(operator.neg)
function("and", each=True)(lambda a, b: ONE if a and b else ZERO)
function("or", each=True)(lambda a, b: ONE if a or b else ZERO)
function("not", each=True)(lambda a: ZERO if a else ONE)
function("%", each=True)(lambda a, b: mpq(whole(a) % whole(b)))


@function("/", each=True)
def divide(a: Number, b: Number) -> Number:
    if not b:  # An approximation divided by 0 would be infinite instead.
        raise ZeroDivisionError
    return a / b


@function("**", each=True)
def power(base: Number, exponent: Number) -> Number:
    if exponent == 2:
        is_long = type(base) is mpq and (base.denominator > _LONG or abs(base) > _LONG)
        return mpfr(base) ** 2 if is_long else base * base
    if abs(exponent) > _LARGEST_EXPONENT:
        raise UserError("errors.too_large", digits=MAX_DIGITS)
    if is_whole(exponent) and is_exact(base):
        size = base.numerator.bit_length() + base.denominator.bit_length()
        if size * abs(exponent) < 8000:
            return base ** int(exponent)
    return irrational("**", base, mpfr(base) ** exponent)


@function(each=True, tex=r"\left|@1\right|")
def abs_(x: Number) -> Number:
    """The absolute value."""
    return abs(x)


@function(each=True, tex=r"\sqrt{@1}")
def sqrt(x: Number) -> Number:
    """The square root."""
    if is_exact(x) and gmpy2.is_square(x.numerator) and gmpy2.is_square(x.denominator):
        return mpq(gmpy2.isqrt(x.numerator), gmpy2.isqrt(x.denominator))
    return irrational("sqrt", x, gmpy2.sqrt(x))


def _logarithm(name: str, of: Callable[[Number], Number], x: Number) -> Number:
    return irrational(name, x, _kept(of, gmpy2.to_binary(x))) if subtract(x, ONE) else ZERO


@lru_cache(maxsize=2048)
def _kept(of: Callable[[Number], Number], binary: bytes) -> Number:
    """Each logarithm is taken again for the mistakes and the working. Bytes are quick to hash."""
    return of(gmpy2.from_binary(binary))


@function(each=True, tex=r"\log_2 #1")
def log2(x: Number) -> Number:
    """The logarithm to base 2. A question prints those that it needs."""
    return _logarithm("log2", gmpy2.log2, x)


@function(each=True, tex=r"#1 \log_2 #1")
def plog2(p: Number) -> Number:
    """p × log2(p), which is 0 when p is 0."""
    return p * log2(p) if p else ZERO


@function(each=True, tex=r"\ln #1")
def ln(x: Number) -> Number:
    """The natural logarithm."""
    return _logarithm("ln", gmpy2.log, x)


@function(each=True, tex=r"\log_{10} #1")
def log10(x: Number) -> Number:
    """The logarithm to base 10."""
    return _logarithm("log10", gmpy2.log10, x)


@function(each=True, tex="e^{@1}")
def exp(x: Number) -> Number:
    """e to the power x."""
    return irrational("exp", x, gmpy2.exp(x))


@function(each=True, tex=r"\left\lfloor @1 \right\rfloor")
def floor(x: Number) -> Number:
    """Rounded down."""
    if not abs(x) < LARGEST:
        return x
    return mpq(math.floor(settled(x) if abs(x) > NOISE else gmpy2.sign(x) / 2))


@function(each=True, tex=r"\left\lceil @1 \right\rceil")
def ceil(x: Number) -> Number:
    """Rounded up."""
    return -floor(-x)


@function(each=True)
def round_(x: Number, places: Number = ZERO) -> Number:
    """Rounded to up to 12 decimal places, halves away from zero."""
    if not 0 <= places <= 12:
        raise UserError("errors.outside_domain", function="round", value=places)
    return rounded(x, whole(places))


@function(each=True)
def round_enough(x: Number, places: Number) -> Number:
    """As `round`, but a small number keeps three significant digits."""
    usual = round_(x, places)
    return rounded(x, enough_places(x, whole(places))) if abs(x) > 1e-40 else usual


@function(each=True)
def round_step(x: Number) -> Number:
    """The largest of …, 0.5, 1, 2, 5, 10, … that is not above x, or 1 if x is 0."""
    if not 1e-40 < abs(x) < LARGEST:
        return ONE
    unit = mpq(10) ** magnitude(x)
    return unit * next((digit for digit in (5, 2) if digit * unit <= settled(abs(x))), 1)


@function(each=True, tex=r"\binom{@1}{@2}")
def choose(n: Number, k: Number) -> Number:
    """The number of ways to choose k things from n."""
    total, some = whole(n), whole(k)
    if min(some, total - some) <= _MOST_EXACT_FACTORS:
        return mpq(math.comb(total, some))
    log_factorial = [gmpy2.lngamma(m + 1) for m in (total, some, total - some)]
    return gmpy2.exp(log_factorial[0] - sum(log_factorial[1:]))


@function(each=True, tex=r"\max(@1, @2)")
def larger(a: Number, b: Number) -> Number:
    """The larger of two numbers."""
    return max(a, b)


@function(each=True, tex=r"\min(@1, @2)")
def smaller(a: Number, b: Number) -> Number:
    """The smaller of two numbers."""
    return min(a, b)


@function(each=True)
def where(test: Number, then: Value, otherwise: Value) -> Value:
    """`then` where the test holds, and `otherwise` elsewhere."""
    return then if test else otherwise

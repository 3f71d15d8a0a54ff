"""What keeps a stranger's formula from taking all the time or memory there is."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from math import inf
from time import monotonic

from gmpy2 import mpq, mpz

from ..errors import UserError
from .numbers import Value, approximate, simplified

MAX_LENGTH = 1000  # characters in a formula
MAX_DEPTH = 20  # nesting in a formula
MAX_CELLS = 1_000_000  # in a list or table
MAX_ROWS = 100  # values in a drawn input, all of which a question prints
MAX_DIGITS = 60  # before the decimal point
MAX_LABEL = 200  # characters

_LARGEST = mpq(10**MAX_DIGITS)
_LONGEST_DENOMINATOR = mpz(2**2000)
_deadline: ContextVar[tuple[float, int]] = ContextVar("deadline", default=(inf, 0))


class TooSlowError(UserError):
    """Unlike other failures of a formula, this one ends the job instead of the draw."""


@contextmanager
def time_limit(seconds: int) -> Iterator[None]:
    token = _deadline.set((monotonic() + seconds, seconds))
    try:
        yield
    finally:
        _deadline.reset(token)


def check_time() -> None:
    deadline, seconds = _deadline.get()
    if monotonic() > deadline:
        raise TooSlowError("errors.too_slow", seconds=seconds)


def room_for(cells: int) -> int:
    """Call before building a list or table that is larger than what it is built from."""
    check_time()
    if not 0 <= cells <= MAX_CELLS:
        raise UserError("errors.too_many_cells", cells=cells, limit=MAX_CELLS)
    return cells


def bounded(value: Value) -> Value:
    """`value`, once it is known to be of a size that later steps can afford."""
    kind = type(value)
    if kind is mpq and abs(value) < _LARGEST and value.denominator < _LONGEST_DENOMINATOR:
        return value
    if kind is tuple:
        if len(value) > MAX_ROWS:
            check_time()
        for x in value:  # Nearly every list is of modest fractions, and can stay as it is.
            if type(x) is not mpq or abs(x) >= _LARGEST or x.denominator >= _LONGEST_DENOMINATOR:
                return tuple(map(bounded, value))
        return value
    if kind is str:
        if len(value) > MAX_LABEL:
            raise UserError("errors.long_label", limit=MAX_LABEL)
        return value
    if not abs(value) < _LARGEST:
        raise UserError("errors.too_large", digits=MAX_DIGITS)
    return approximate(value) if kind is mpq else simplified(value)

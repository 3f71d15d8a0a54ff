"""Functions for counted things: shares that may be empty, and sets of items."""

from ..limits import room_for
from ..numbers import ONE, ZERO, Number, whole
from .arithmetic import divide
from .lists import keep
from .registry import List, Table, function


@function(each=True, tex=r"\frac{@1}{@2}")
def ratio(top: Number, bottom: Number) -> Number:
    """top ÷ bottom, which is 0 whenever top is 0, as in the F1 of a class that is never found."""
    return divide(top, bottom) if top else ZERO


@function()
def marked(marks: Table, names: List) -> Table:
    """For each row of 0s and 1s, the names of its 1s: the items in each basket."""
    return tuple(keep(names, row) for row in marks)


@function()
def subsets(n: Number) -> Table:
    """Every way to take one or more of n items, each as a row of 0s and 1s."""
    size = room_for(whole(n))
    room_for(size * 2 ** min(size, 30))
    return tuple(
        tuple(ONE if code >> item & 1 else ZERO for item in range(size))
        for code in range(1, 2**size)
    )

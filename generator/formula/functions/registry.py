"""The table of functions, and the means by which one works on every cell of a list or table."""

from collections.abc import Callable
from functools import cache
from itertools import chain, repeat
from typing import TypeVar

from msgspec import Struct

from ...errors import UserError, wrong_operands
from ..limits import MAX_ROWS, SHORT_LIST, check_time, count_built, room_for
from ..numbers import Value

List = tuple[Value, ...]
Table = tuple[List, ...]
Call = TypeVar("Call", bound=Callable[..., Value])


class Function(Struct, frozen=True):
    call: Callable[..., Value]
    plain: Callable[..., Value]  # As written, for the docs: its parameters and its docstring.
    # @1 is the first argument; #1 is the same, bracketed unless it is simple. Where arguments may
    # be left out, there is a form for one argument, for two, and so on.
    tex: str | tuple[str, ...] | None
    each: bool  # Works cell by cell.
    random: bool


FUNCTIONS: dict[str, Function] = {}


def function(
    name: str = "",
    *,
    tex: str | tuple[str, ...] | None = None,
    each: bool = False,
    random: bool = False,
) -> Callable[[Call], Call]:
    """Offer a Python function to formulas, under its own name less any trailing underscore."""

    def register(plain: Call) -> Call:
        call = cellwise(plain) if each else _counted(plain)
        FUNCTIONS[name or plain.__name__.rstrip("_")] = Function(call, plain, tex, each, random)
        return plain

    return register


def _counted(plain: Callable[..., Value]) -> Callable[..., Value]:
    def call(*args: Value) -> Value:
        result = plain(*args)
        if type(result) is tuple and len(result) > MAX_ROWS:
            count_built(len(result))
        return result

    return call


def cellwise(plain: Callable[..., Value]) -> Callable[..., Value]:
    """Lists pair off by position, a list goes down a table's rows, and a number goes with all."""

    def call(*args: Value) -> Value:
        if tuple not in map(type, args):
            return plain(*args)
        if len(args) == 1:
            return tuple(map(call if _has_table(*args) else plain, *args))
        lists = [arg for arg in args if type(arg) is tuple]
        columns = [arg if type(arg) is tuple else repeat(arg) for arg in args]
        return tuple(map(call if _has_table(*lists) else plain, *columns))

    return call


@cache
def cellwise_on_two(plain: Callable[[Value, Value], Value]) -> Callable[[Value, Value], Value]:
    """As `cellwise`, but quicker. Most of what formulas do has two operands."""

    def call(a: Value, b: Value) -> Value:
        if type(a) is not tuple:
            if type(b) is not tuple:
                return plain(a, b)
            return tuple(map(call if _has_table(b) else plain, repeat(a), b))
        if type(b) is not tuple:
            return tuple(map(call if _has_table(a) else plain, a, repeat(b)))
        return tuple(map(call if _has_table(a, b) else plain, a, b))

    return call


def _has_table(*lists: List) -> bool:
    """Also checks that they pair off, and counts what is about to be built from them."""
    length, nested = len(lists[0]), False
    for one in lists:
        if len(one) != length:
            raise UserError("errors.lengths", first=length, second=len(one))
        if length and type(one[0]) is tuple:
            nested = True
            count_built(length * min(len(one[0]), SHORT_LIST))
    if length > SHORT_LIST:
        count_built(length)
    return nested


def cells(value: Value) -> List:
    """The cells of a number, a list or a table, in reading order."""
    if type(value) is not tuple:
        return (value,)
    if len(value) > MAX_ROWS:
        check_time()
    if value and type(value[0]) is tuple:
        return tuple(chain.from_iterable(value))
    return value


def stacked(items: List) -> List:
    """`items` as a list, or as a table if they are lists. Nothing nests deeper than a table."""
    if tuple in (kinds := set(map(type, items))) and len(kinds) > 1:
        raise wrong_operands("mixed_list")
    if items and type(items[0]) is tuple:
        if any(row and type(row[0]) is tuple for row in items):
            raise wrong_operands("deep_table")
        room_for(sum(map(len, items)))
    return items

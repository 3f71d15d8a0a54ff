"""Functions that build tables, take them apart and measure between their rows."""

from operator import mul

from ..limits import room_for
from ..numbers import ZERO, Number, Value, whole
from .arithmetic import sqrt
from .lists import argmin, at, mean, sum_
from .registry import List, Table, cells, function, stacked


@function()
def transpose(table: Table) -> Table:
    """Rows as columns. `transpose([x, y])` makes points of two lists."""
    return tuple(zip(*table, strict=True))


@function()
def column(table: Table, where: Value) -> List:
    """The column at a position, or a table of those at a list of positions."""
    return stacked(tuple(at(row, where) for row in table))


@function()
def diagonal(table: Table) -> List:
    """The cells from top left to bottom right."""
    return tuple(row[i] for i, row in enumerate(table))


@function()
def flatten(table: Table) -> List:
    """All the cells, row by row."""
    return cells(table)


@function()
def rows_of(values: List, width: Number) -> Table:
    """A list cut into rows of that width."""
    size = whole(width)
    return stacked(tuple(values[i : i + size] for i in range(0, len(values), size)))


@function()
def row_sums(table: Table) -> List:
    """The total of each row."""
    return tuple(map(sum_, table))


@function()
def column_sums(table: Table) -> List:
    """The total of each column."""
    return row_sums(transpose(table))


@function()
def column_means(table: Table) -> List:
    """The mean of each column: the centroid of a table of points."""
    return tuple(map(mean, transpose(table)))


@function()
def row_min(table: Table) -> List:
    """The smallest value in each row."""
    return tuple(map(min, table))


@function()
def row_max(table: Table) -> List:
    """The largest value in each row."""
    return tuple(map(max, table))


@function()
def row_argmin(table: Table) -> List:
    """The position of the first smallest value in each row."""
    return tuple(map(argmin, table))


@function()
def outer(rows: List, columns: List) -> Table:
    """The table of every product of a value from each list."""
    room_for(len(cells(rows)) * len(cells(columns)))
    return tuple(tuple(map(mul, [a] * len(columns), columns)) for a in rows)


def _between(points: Table, others: Value, power: int) -> List:
    if type(others[0]) is tuple:
        room_for(len(points) * len(others))
        return transpose(tuple(_between(points, other, power) for other in others))
    room_for(len(points) * len(others))
    return tuple(
        sum([abs(a - b) ** power for a, b in zip(point, others, strict=True)], ZERO)
        for point in points
    )


@function()
def squared_distances(points: Table, others: Value) -> List:
    """From each point to one other (a list), or to each of several (a table, a column each)."""
    return _between(points, others, 2)


@function()
def distances(points: Table, others: Value) -> List:
    """Euclidean distances, laid out as `squared_distances`."""
    squares = _between(points, others, 2)
    return tuple(tuple(map(sqrt, row)) if type(row) is tuple else sqrt(row) for row in squares)


@function()
def manhattan_distances(points: Table, others: Value) -> List:
    """Manhattan distances, laid out as `squared_distances`."""
    return _between(points, others, 1)

"""Functions that group by label. Groups come in the order of `unique(labels)`."""

from collections import Counter

from gmpy2 import mpq

from ..limits import room_for
from ..numbers import Value
from .lists import mean, sum_, unique
from .registry import List, Table, function
from .tables import column_means


def _groups(values: List, labels: List) -> list[List]:
    members: dict[Value, list[Value]] = {label: [] for label in unique(labels)}
    for value, label in zip(values, labels, strict=True):
        members[label].append(value)
    return [tuple(group) for group in members.values()]


@function()
def group_sizes(labels: List) -> List:
    """How often each label occurs."""
    return tuple(mpq(len(group)) for group in _groups(labels, labels))


@function()
def group_numbers(labels: List) -> List:
    """The position of each value's group."""
    numbers = {label: mpq(i) for i, label in enumerate(unique(labels), 1)}
    return tuple(numbers[label] for label in labels)


@function()
def group_sums(values: List, labels: List) -> List:
    """The total of each group."""
    return tuple(map(sum_, _groups(values, labels)))


@function()
def group_means(values: List, labels: List) -> List:
    """The mean of each group; for a table of points, each group's centroid."""
    return tuple(map(column_means if type(values[0]) is tuple else mean, _groups(values, labels)))


@function()
def crosstab(rows: List, columns: List) -> Table:
    """How often each pair of labels occurs together."""
    together = Counter(zip(rows, columns, strict=True))
    down, across = unique(rows), unique(columns)
    room_for(len(down) * len(across))
    return tuple(tuple(mpq(together[a, b]) for b in across) for a in down)

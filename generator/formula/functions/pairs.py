"""Functions that take things two at a time: every pair of a list, or the joins of a tree."""

import math
from itertools import combinations

from gmpy2 import mpq

from ..chance import Chance
from ..limits import room_for
from ..numbers import Number, Value, whole
from .registry import List, Table, function, stacked


@function()
def all_pairs(values: List) -> Table:
    """A row for each pair of values: first with second, first with third, and so on."""
    room_for(len(values) * (len(values) - 1))
    return stacked(tuple(combinations(values, 2)))


@function()
def by_member(values: List) -> Table:
    """From a value for each row of `all_pairs`, a row for each member with those of its pairs."""
    members = math.isqrt(room_for(2 * len(values))) + 1
    rows: list[list[Value]] = [[] for _ in range(members)]
    for (first, second), value in zip(combinations(rows, 2), values, strict=True):
        first.append(value)
        second.append(value)
    return stacked(tuple(map(tuple, rows)))


@function(random=True)
def random_joins(chance: Chance, n: Number) -> Table:
    """The n − 1 joins [left, right] of a tree. Leaves are 1 to n, and the k-th join is n + k."""
    leaves = room_for(2 * whole(n)) // 2
    branches = [mpq(leaf + 1) for leaf in range(leaves)]
    joins = []
    for joined in range(leaves + 1, 2 * leaves):
        # Only neighbours join, so that a drawing of the tree has its leaves in order.
        left = chance.below(len(branches) - 1)
        joins.append((branches[left], branches[left + 1]))
        branches[left : left + 2] = [mpq(joined)]
    return tuple(joins)

"""Facts, by which a paper keeps one question from giving away another.

A fact's id is `FILE.NAME` for a term or a pair of statements, and `FILE` for a calculation or for
all that a file holds.
"""

from collections.abc import Hashable, Iterable
from typing import NamedTuple

Mark = tuple[str, str]  # A file, and a name in it.

_ALL, _SOME = "", "*"  # In place of a name: the whole file, and any part of it.


class Facts(NamedTuple):
    """What a question prints or asks."""

    marks: frozenset[Hashable]  # It leaves these among what the paper has used.
    rivals: frozenset[Mark]  # It must not share a paper with a question that left any of these.


def facts(ids: Iterable[str]) -> Facts:
    marks, rivals = set(), set()
    for one in ids:
        file, _, name = one.partition(".")
        marks |= {(file, name), (file, _SOME)}
        rivals |= {(file, name), (file, _ALL)} if name else {(file, _SOME)}
    return Facts(frozenset(marks), frozenset(rivals))

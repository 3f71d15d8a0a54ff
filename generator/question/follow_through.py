"""What a part's answer would be, had a student's answers to the earlier parts been right."""

from collections.abc import Iterator, Sequence
from itertools import combinations, product

from ..formula.evaluate import program, run
from ..formula.functions.registry import cells
from ..formula.limits import time_limit
from ..formula.numbers import Number, Value, from_json
from ..formula.syntax import parse
from ..solver.tables import as_read
from .given import Given
from .model import Question

_SECONDS = 5
MOST_EARLIER = 6  # Earlier answers that are followed. Every subset of them is tried.


def followed_values(question: Question, earlier: Sequence[Given]) -> Iterator[Value]:
    """The answers that follow from all of a student's earlier answers, then from fewer of them.

    A student may go on from the unrounded value behind an answer, or from the data again,
    and by calculator or with printed tables.
    """
    follows = question.part and question.part.follows
    if not follows:
        return
    own = {
        step: tuple(typed.value for typed in earlier[place].numbers)
        for step, place in follows.earlier.items()
        if place < len(earlier) and earlier[place].numbers
    }
    exactly = tuple((name, parse(formula)) for name, formula in follows.steps.items())
    by_table = tuple((name, as_read(formula)) for name, formula in exactly)
    ways = [program(way) for way in dict.fromkeys((exactly, by_table))]
    data = {name: from_json(value) for name, value in question.data.items()}
    latest = list(own)[-MOST_EARLIER:]
    for size in range(len(latest), 0, -1):
        for used, steps in product(combinations(latest, size), ways):

            def as_answered(name: str, value: Value, used: tuple[str, ...] = used) -> Value:
                return _shaped(own[name], value) if name in used else value

            values = dict(data)
            with time_limit(_SECONDS):
                run(steps, values, as_answered)
            value = values.get(steps[-1][0])
            # Anyone can write 0 for the MSE and for its root, and that shows no method.
            written = {*cells(value), *(number for name in used for number in own[name])}
            if value is not None and not written <= {0, 1}:
                yield value


def _shaped(numbers: tuple[Number, ...], like: Value) -> Value:
    """As one number, a list, or a table that was written row by row."""
    if type(like) is not tuple:
        return numbers[0]
    if not (like and type(like[0]) is tuple):
        return numbers
    width = len(like[0])
    return tuple(numbers[start : start + width] for start in range(0, len(numbers), width))

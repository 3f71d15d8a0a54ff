"""Makes several questions side by side, a stage at a time.

A processor is quicker at the same work over and over. Drawing the numbers of many questions, then
all their feedback, and so on, takes a tenth less time than making each whole in its turn.

A maker in stages is a generator that yields between them. Its first stage must do all that reads
or adds to what the paper has `used`. The questions are then the same as if made one by one.
"""

from collections.abc import Generator, Sequence
from typing import TypeVar

from ..formula.limits import time_limit

SECONDS = 10  # for one stage of one question

Made = TypeVar("Made")
Stages = Generator[None, None, Made]


def side_by_side(makers: Sequence[Stages[Made]]) -> list[Made]:
    made: dict[int, Made] = {}
    while unfinished := [place for place in range(len(makers)) if place not in made]:
        for place in unfinished:
            with time_limit(SECONDS):
                try:
                    next(makers[place])
                except StopIteration as end:
                    made[place] = end.value
    return [made[place] for place in range(len(makers))]


def completed(maker: Stages[Made]) -> Made:
    return side_by_side([maker])[0]

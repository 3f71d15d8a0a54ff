"""What one student should look at again."""

from collections.abc import Hashable
from itertools import islice
from typing import NamedTuple

from ..paper.model import Version
from ..question.model import Option, Question
from .answers import mistakes_shown, picked
from .fresh import Fresh
from .model import Response, Result

FEW_MISSED = 5  # Up to this many, each gets two fresh questions; beyond it, one.


class Missed(NamedTuple):
    number: int  # On the student's own paper.
    question: Question
    response: Response
    option: Option | None  # What they picked, or the known wrong number that they typed.
    fresh: list[Question]


def review(result: Result, version: Version, fresh: Fresh) -> list[Missed]:
    pairs = enumerate(zip(version.questions, result.responses, strict=True), 1)
    wrong = [(n, question, given) for n, (question, given) in pairs if given.outcome != "right"]
    seen = set(map(_identity, version.questions))

    def is_new(question: Question) -> bool:
        before = len(seen)
        seen.add(_identity(question))
        return len(seen) > before

    missed = []
    for number, question, response in wrong:
        offers = filter(is_new, fresh.like(question, mistakes_shown(question, response)))
        chosen = list(islice(offers, 2 if len(wrong) <= FEW_MISSED else 1))
        missed.append(Missed(number, question, response, picked(question, response), chosen))
    return missed


def _identity(question: Question) -> Hashable:
    """Other options, or another story, do not make the same numbers a new question."""
    if question.data:
        return question.calculation, repr(question.data)
    return question.stem, frozenset(option.text for option in question.options)

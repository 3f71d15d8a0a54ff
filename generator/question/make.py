"""Sends a request to the maker of its kind."""

from typing import Any

from ..bank.schema import Kind, Level
from ..bank.sources import Fixed, Source, Story, Theme
from ..formula.limits import time_limit
from ..options.balance import Contest
from . import choice, claims, concept, faulty_step, fixed, formula, number
from .model import Question
from .request import Request

SECONDS = 10  # for one question

_MAKERS = {
    "choice": choice.make,
    "number": number.make,
    "formula": formula.make,
    "faulty-step": faulty_step.make,
    "claims": claims.make,
}


def make_question(source: Source, request: Request) -> Question:
    with time_limit(SECONDS):
        if isinstance(source, Story):
            return _MAKERS[request.kind](source, request)
        if isinstance(source, Fixed):
            return fixed.make(source, request)
        if isinstance(source, Theme):
            return concept.make(source, request)
    raise TypeError(source)


def contest_of(source: Source, kind: Kind, level: Level) -> Contest[Any] | None:
    """None where the options are fair by construction, or where there are none."""
    if isinstance(source, Story) and kind == "choice":
        return choice.contest(source, level)
    if isinstance(source, Story) and kind == "formula":
        return formula.contest(source, level)
    if isinstance(source, Theme) and level != "hard":
        return concept.contest(source, level)
    return None

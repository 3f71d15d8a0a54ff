"""The live page of any calculation: a drawn example to start from, and its inputs as typed."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from ..bank.calculation import Calculation
from ..bank.catalogue import Bank
from ..bank.schema import Input, pick
from ..bank.sources import Story
from ..document.parse import parse_line
from ..document.phrases import joined
from ..document.text import plain
from ..document.tree import Line, Math
from ..draw.data import draw
from ..errors import UserError
from ..formula.chance import Chance
from ..formula.evaluate import evaluate
from ..formula.limits import time_limit
from ..formula.numbers import Value
from ..formula.syntax import parse
from ..question.solution import Solution, solution, solved
from ..solver.display import as_given
from ..solver.given import needed_inputs
from ..solver.scope import Scope
from .content import SECONDS
from .table import FieldError

MAX_VALUES = 40  # in one input, so that even distances between all pairs keep up with typing
MAX_CHARACTERS = 1000


class Entry(NamedTuple):
    """One field of the form."""

    name: str
    label: Line
    shape: str
    optional: bool


class Outcome(NamedTuple):
    solution: Solution
    note: Line  # The conventions on which the answer depends.


def entries(calculation: Calculation, lang: str) -> list[Entry]:
    """Those that the answer needs come first."""
    needed = needed_inputs(calculation)
    found = [
        Entry(name, _label(name, spec, lang), spec.shape, name not in needed)
        for name, spec in calculation.inputs.items()
    ]
    return sorted(found, key=lambda entry: entry.optional)


def _label(name: str, spec: Input, lang: str) -> Line:
    words = parse_line(pick(spec.label, lang))
    sym = (Math(spec.sym),) if spec.sym else ()
    return joined([words, sym]) or (name.replace("_", " "),)


def example(bank: Bank, calculation: Calculation, lang: str, number: int = 0) -> dict[str, str]:
    """Drawn inputs, as one would type them: none, if the calculation has no question."""
    files = [name for name in bank.own if bank.file(name).spec.calculation == calculation.id]
    sources = [source for name in (calculation.id, *files) for source in bank.sources(name)]
    stories = [s for s in sources if isinstance(s, Story) and s.calculation is calculation]
    if not stories:
        return {}
    story, chance = stories[number % len(stories)], Chance(calculation.id, number)
    with time_limit(SECONDS):
        scope = draw(story, "medium", chance, story.format, lambda drawn: drawn)
    scope.lang = lang
    return {
        name: _typed(scope, spec, scope.values[name])
        for name, spec in calculation.inputs.items()
        # Left blank, a default follows the other inputs as they are edited.
        if name in scope.values and not _is_default(scope, spec, scope.values[name])
    }


def _is_default(scope: Scope, spec: Input, value: Value) -> bool:
    return spec.default is not None and evaluate(parse(str(spec.default)), scope.values) == value


def _typed(scope: Scope, spec: Input, value: Value, between: str = "") -> str:
    if type(value) is str:
        # The calculation's own words are what its steps test for; a story's only name things.
        return value if value in scope.calculation.words else plain(scope.word(value))
    if type(value) is not tuple:
        return as_given(value).text
    is_table = spec.shape == "table" or type(value[0]) is tuple
    between = between or ("\n" if is_table else ", ")
    return between.join(_typed(scope, spec, item, ", ") for item in value)


def outcome(calculation: Calculation, typed: Mapping[str, str], lang: str) -> Outcome:
    given = {}
    for entry in entries(calculation, lang):
        try:
            if text := _tidied(typed.get(entry.name, "")):
                given[entry.name] = text
            elif not entry.optional:
                raise UserError("lesson.empty")
        except UserError as problem:
            raise FieldError(entry.name, 0, problem, plain(entry.label)) from None
    try:
        scope = solved(calculation, given, lang)
    except UserError as error:
        raise _as_labelled(calculation, error, lang) from None
    try:
        note = scope.say(calculation.note)
    except UserError:
        note = ()  # It speaks of a story's own values, and here there is no story.
    return Outcome(solution(scope), note)


def _tidied(text: str) -> str:
    """As `solve` takes it. A comma or a new line at the end only means that more is to come."""
    if len(text) > MAX_CHARACTERS:
        raise UserError("lesson.too_long", limit=MAX_CHARACTERS)
    rows = [row.strip().rstrip(",") for row in re.split(r"[;\r\n]", text)]
    tidy = ";".join(filter(None, rows))
    if tidy.count(",") + tidy.count(";") >= MAX_VALUES:
        raise UserError("lesson.too_many", limit=MAX_VALUES)
    return tidy


def _as_labelled(calculation: Calculation, error: UserError, lang: str) -> UserError:
    """The solver names inputs by their ids, but the reader of a form sees their labels."""
    labels = {entry.name: plain(entry.label) for entry in entries(calculation, lang)}
    named = {k: v for k, v in error.values.items() if k in ("name", "a", "b") and v in labels}
    if not named:
        return error
    worded = UserError(error.key, **error.values | {k: labels[str(v)] for k, v in named.items()})
    return FieldError(str([*named.values()][-1]), 0, worded)

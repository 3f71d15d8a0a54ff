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
from ..formula.functions.registry import cells
from ..formula.limits import time_limit
from ..formula.numbers import Value
from ..formula.syntax import Expr, names, parse
from ..korean import agree
from ..question.solution import Solution, solution, solved
from ..solver.display import as_given
from ..solver.inputs import InputError, InputName, UnmetNeedError, inputs_behind, needed_inputs
from ..solver.scope import Scope
from ..solver.typed_inputs import read_input
from .content import SECONDS
from .table import FieldError

MAX_VALUES = 40  # in one input, so that even distances between all pairs keep up with typing
MAX_CHARACTERS = 1000
_SEPARATORS = " \t\r\n,;"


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
    filled = _inputs_to_fill(calculation)
    return {
        name: _typed(scope, spec, scope.values[name])
        for name, spec in calculation.inputs.items()
        # Left blank, a default follows the other inputs as they are edited.
        if name in filled and not _is_default(scope, spec, scope.values[name])
    }


def _inputs_to_fill(calculation: Calculation) -> set[str]:
    """The inputs that decide the answer, and any others that could never contradict them."""
    found = set(inputs_behind(calculation, [calculation.answer]))
    for name, spec in calculation.inputs.items():
        if name in found and spec.default is not None:
            found.update(names(parse(str(spec.default))))
            if spec.shape == "labels":  # They only name the rows.
                found.remove(name)
    tested = [name for need in calculation.needs for name in names(parse(need.formula))]
    free = calculation.inputs.keys() - inputs_behind(calculation, tested)
    return found | {
        name
        for name in free
        if calculation.inputs[name].shape == "number" and calculation.inputs[name].default is None
    }


def _is_default(scope: Scope, spec: Input, value: Value) -> bool:
    return spec.default is not None and evaluate(parse(str(spec.default)), scope.values) == value


def _typed(scope: Scope, spec: Input, value: Value, between: str = "") -> str:
    if type(value) is str:
        # A label that the formulas test for must stay as it is. Others are shown in the language.
        calculation = scope.calculation
        formulas = [*calculation.formulas.values(), *(parse(n.formula) for n in calculation.needs)]
        is_tested = value in calculation.words or any(_mentions(one, value) for one in formulas)
        return value if is_tested else plain(scope.word(value))
    if type(value) is not tuple:
        return as_given(value).text
    is_table = spec.shape == "table" or type(value[0]) is tuple
    between = between or ("\n" if is_table else ", ")
    return between.join(_typed(scope, spec, item, ", ") for item in value)


def _mentions(formula: Expr, label: str) -> bool:
    if formula.op == "value":
        return bool(formula.leaf == label)
    return any(_mentions(one, label) for one in formula.args)


def outcome(calculation: Calculation, typed: Mapping[str, str], lang: str) -> Outcome:
    fields = entries(calculation, lang)
    given = {}
    try:
        for entry in fields:
            text = typed.get(entry.name, "")
            if entry.optional and not text.strip(_SEPARATORS):
                continue
            given[entry.name] = _read(calculation, entry.name, text)
        scope = solved(calculation, given, lang)
    except InputError as error:
        raise _as_labelled(error, {entry.name: entry.label for entry in fields}, lang) from None
    try:
        note = scope.say(calculation.note)
    except UserError:
        note = ()  # It speaks of a story's own values, and here there is no story.
    return Outcome(solution(scope), note)


def _read(calculation: Calculation, name: str, text: str) -> Value:
    if len(text) > MAX_CHARACTERS:
        problem = UserError("lesson.too_long", limit=MAX_CHARACTERS)
    elif not text.strip(_SEPARATORS):
        problem = UserError("lesson.empty")
    elif len(cells(value := read_input(calculation, name, text))) > MAX_VALUES:
        problem = UserError("lesson.too_many", limit=MAX_VALUES)
    else:
        return value
    raise InputError("errors.in_input", name=InputName(name), problem=problem)


def _as_labelled(error: InputError, labels: Mapping[str, Line], lang: str) -> UserError:
    """The solver names inputs by their ids, but the reader of a form sees their labels."""
    involved = {name: labels[name] for name in error.inputs if name in labels}
    if not involved:
        return error
    words = {name: plain(label) for name, label in involved.items()}
    if isinstance(error, UnmetNeedError):
        worded = UserError("errors.plain", text=_with_labels(error.message(lang), words))
    else:
        ids = {k: v for k, v in error.values.items() if isinstance(v, InputName)}
        worded = UserError(error.key, **error.values | {k: words.get(v, v) for k, v in ids.items()})
    return FieldError(worded, involved)


def _with_labels(text: str, labels: Mapping[str, str]) -> str:
    """An author's sentence, with labels for its ids. Ids such as `size` already read as words."""
    ids = [name for name in labels if "_" in name or (len(name) == 1 and name != "a")]
    if not ids:
        return text
    start, *rest = re.split(rf"(?a)\b({'|'.join(ids)})\b", text)
    pairs = zip(rest[::2], rest[1::2], strict=True)
    return start + "".join(f"‘{labels[name]}’{agree(labels[name], after)}" for name, after in pairs)

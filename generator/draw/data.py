"""One acceptable set of numbers for a story, found within a bounded number of draws.

Numbers are drawn again if a condition fails, if a step divides by zero, or if working with the
printed, rounded values would change the answer. Versions of one question have as many rows as each
other, and ties in all or in none, unless the story has no such numbers left.
"""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import lru_cache
from graphlib import CycleError, TopologicalSorter
from itertools import chain, repeat
from typing import NamedTuple, TypeVar

from ..bank.schema import Format, Level
from ..bank.sources import Story
from ..errors import UserError
from ..formula.chance import Chance
from ..formula.evaluate import CHANCE, Program, Values, evaluate, explained, program, run
from ..formula.functions import FUNCTIONS
from ..formula.functions.registry import cells
from ..formula.limits import MAX_ROWS, TooSlowError
from ..formula.numbers import Value, exact, is_number
from ..formula.syntax import Expr, names, parse
from ..solver.by_hand import agrees_by_hand
from ..solver.by_table import read_tables
from ..solver.display import answer_parts
from ..solver.inputs import work_out
from ..solver.scope import Scope
from .shares import SITE_ONE_IN, Share, share_of

MAX_DRAWS = 2000
_ENOUGH_TO_SHARE = 24  # different sets of numbers
_PROBES = 200
_ORDERING = re.compile(r"\b(sort|median|count_below)\(")
_COUNT_ARGUMENT = {"integers": 2, "distinct": 2, "picks": 1, "sample": 1}
_DIGITS = 15  # of an answer, before the point: a student has to be able to type it.
_TOO_LARGE = exact(10**_DIGITS)

Result = TypeVar("Result")


class Work(NamedTuple):
    """What must be equal for two draws to take a student equally long."""

    inputs: tuple[tuple[int, bool], ...]  # Each one's number of values, and whether some are tied.
    counts: tuple[tuple[str, Value], ...]  # The draws that set those numbers, to be reused.


class RejectedError(UserError):
    """These numbers will not do, though others may."""


def draw(
    story: Story,
    level: Level,
    chance: Chance,
    form: Format,
    use: Callable[[Scope], Result],
    most: int = MAX_DRAWS,
    work: Work | None = None,
    share: Share = "any",
) -> Result:
    """What `use` makes of the first acceptable numbers. It may reject them by raising UserError.

    Numbers that are that much `work` are sought first. Others are taken only if there are none,
    as when a long paper has used them up. Numbers outside the `share` are never taken.
    """
    if share != "any" and too_few_to_share(story, level):
        share = "any"
    elif share == "exams":  # As many draws as usual fall within it.
        most += most // (SITE_ONE_IN - 1)
    reasons: list[str] = []
    errors: dict[str, UserError] = {}
    for wanted in chain(repeat(work, most if work else 0), repeat(None, most)):
        try:
            inputs = _inputs(story, level, chance, dict(wanted.counts) if wanted else {})
            if share != "any" and share != share_of(story.calculation, inputs):
                continue
            if wanted is None or work_of(story, level, inputs) == wanted:
                return use(_acceptable(story, inputs, form))
        except TooSlowError:
            raise
        except UserError as error:
            reason = f"{error.key} {error.values.get('condition', '')}"
            reasons.append(reason)
            errors[reason] = error.with_traceback(None)  # It would hold this frame in a cycle.
    if not reasons:
        raise UserError("errors.other_share", id=story.id)
    [(reason, times)] = Counter(reasons).most_common(1)
    raise UserError(
        "errors.no_draw", id=story.id, draws=len(reasons), times=times, why=errors[reason]
    )


def identity(scope: Scope) -> Hashable:
    """Two questions with this in common are the same question, whatever their stories."""
    return scope.calculation.id, *[scope.values.get(name) for name in scope.calculation.inputs]


@lru_cache(maxsize=2048)
def too_few_to_share(story: Story, level: Level) -> frozenset[Hashable]:
    """The identities of all its numbers, if exams need them all. The site then keeps off them.

    This is for teachers' stories. A test shows that each built-in one has some to spare.
    """
    if story.file.built_in:
        return frozenset()
    chance, found = Chance("share"), set()
    for _ in range(_PROBES):
        found.add(draw(story, level, chance, story.format, identity))
        if len(found) == _ENOUGH_TO_SHARE:
            return frozenset()
    return frozenset(found)


def work_of(story: Story, level: Level, values: Values) -> Work:
    work = []
    for name, ties_matter in _drawn_inputs(story, level):
        numbers = cells(values[name])
        work.append((len(numbers), ties_matter and len(set(numbers)) < len(numbers)))
    return Work(tuple(work), tuple([(name, values[name]) for name in _counts(story, level)]))


@lru_cache(maxsize=2048)
def _counts(story: Story, level: Level) -> tuple[str, ...]:
    """The draws that say how long an input is: `rows`, in `10 * integers(1, 9, rows)`."""

    def found(expr: Expr) -> Iterator[str]:
        if expr.op in _COUNT_ARGUMENT:
            yield expr.args[_COUNT_ARGUMENT[expr.op]].leaf
        elif expr.op in FUNCTIONS and FUNCTIONS[expr.op].each:
            yield from chain.from_iterable(map(found, expr.args))

    drawn, calculation = recipe_formulas(story, level), story.calculation
    counts = {n for name in calculation.inputs if name in drawn for n in found(drawn[name])}
    # One that follows from other draws cannot be kept while they change.
    free = [name for name in drawn if not names(drawn[name]) and name not in calculation.steps]
    return tuple(filter(counts.__contains__, free))


@lru_cache(maxsize=2048)
def _drawn_inputs(story: Story, level: Level) -> list[tuple[str, bool]]:
    """Ties matter in a list of numbers, if the calculation puts anything in order."""
    calculation, drawn = story.calculation, recipe_formulas(story, level)
    orders = any(_ORDERING.search(str(step.formula)) for step in calculation.steps.values())
    inputs = calculation.inputs.items()
    return [
        (name, orders and one.shape in ("list", "any")) for name, one in inputs if name in drawn
    ]


def _inputs(story: Story, level: Level, chance: Chance, given: Values) -> Values:
    values: Values = {CHANCE: chance, **given}
    recipe = _recipe(story, level)
    if given:
        recipe = tuple([step for step in recipe if step[0] not in given])
    for name, failure in run(recipe, values).items():
        raise UserError("errors.step_failed", step=name, cause=explained(failure))
    del values[CHANCE]
    # The samples behind readings are summed up, and not printed.
    for name in story.calculation.inputs if story.calculation.answer else ():
        if len(cells(values.get(name))) > MAX_ROWS:
            raise UserError("errors.many_rows", limit=MAX_ROWS)
    return values | _sampled(story.sample.columns, values, chance) if story.sample else values


def _sampled(columns: Values, drawn: Values, chance: Chance) -> Values:
    """As many rows as were drawn for this difficulty, in the file's order."""
    name, column = next(iter(columns.items()))
    rows: set[int] = set()
    while len(rows) < min(len(drawn[name]), max(len(column) - 1, 2), len(column)):
        rows.add(chance.below(len(column)))
    return {name: tuple([column[i] for i in sorted(rows)]) for name, column in columns.items()}


def _acceptable(story: Story, inputs: Values, form: Format) -> Scope:
    calculation = story.calculation
    early, late = _conditions(story)
    _require(early, inputs)
    values = work_out(calculation, inputs)
    _require(late, values)
    fractions = story.format.style == "fraction"
    scope = Scope(calculation, values, form, fractions, "en", story.words, story.spec.labels)
    if not calculation.answer:
        return scope
    if answer_parts(values[calculation.answer], form) is None:
        raise RejectedError("errors.unwritable_key")
    for part in cells(values[calculation.answer]):
        if is_number(part) and abs(part) >= _TOO_LARGE:
            raise RejectedError("errors.too_large", digits=_DIGITS)
    if not (agrees_by_hand(scope) and read_tables(scope)):
        raise RejectedError("errors.rounding_decides")
    return scope


def _require(conditions: Sequence[tuple[str, Expr]], values: Values) -> None:
    for text, condition in conditions:
        if not all(cells(evaluate(condition, values))):
            raise RejectedError("errors.condition", condition=text)


@lru_cache(maxsize=2048)
def _conditions(story: Story) -> tuple[list[tuple[str, Expr]], ...]:
    """Those that the drawn values settle, to try first, and those that need the steps."""
    calculation = story.calculation
    texts = (*story.spec.require, *calculation.spec.require)
    parsed = [(text, parse(text)) for text in texts]
    derived = {*calculation.steps, *(k for k, v in calculation.inputs.items() if v.default)}
    early = [condition for condition in parsed if derived.isdisjoint(names(condition[1]))]
    return early, [condition for condition in parsed if condition not in early]


def recipe_formulas(story: Story, level: Level) -> dict[str, Expr]:
    sources = story.spec.draws_at(level)
    return {name: parse(str(source)) for name, source in sources.items()}


@lru_cache(maxsize=2048)
def _recipe(story: Story, level: Level) -> Program:
    """The draws in an order in which each has what it needs."""
    formulas = recipe_formulas(story, level)
    needs = {name: [n for n in names(f) if n in formulas] for name, f in formulas.items()}
    try:
        return program((name, formulas[name]) for name in TopologicalSorter(needs).static_order())
    except CycleError as error:
        raise UserError("files.draw_cycle", names=" → ".join(error.args[1])) from None

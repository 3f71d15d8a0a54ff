"""Works a user's own numbers, and explains a wrong answer to them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from msgspec import Struct, structs

from .. import figures
from ..bank.calculation import Calculation
from ..bank.schema import pick
from ..document.markdown import markdown
from ..document.tree import Blocks, Figure, Line, Step
from ..errors import UserError, check_range
from ..formula.evaluate import Values
from ..formula.functions.registry import cells
from ..formula.limits import MAX_ROWS, TooMuchBuiltError, room_for_data, time_limit
from ..formula.numbers import Number, Value, is_number, rounded, scientific, settled
from ..formula.typed_numbers import Typed, read_number, split_list
from ..solver.by_table import read_tables
from ..solver.display import fitted, is_extreme
from ..solver.feedback import feedback, mistake_name
from ..solver.figure import solution_figure
from ..solver.inputs import is_too_large, work_out
from ..solver.paths import Path, Reach, paths_of
from ..solver.scope import Scope
from ..solver.typed_inputs import read_inputs
from ..solver.working import working
from .model import Answer
from .worked import answer_of, in_decimals

SECONDS = 60
MANY_CELLS = 20  # Beyond this, formulas get room in proportion to the inputs.
MANY_ROWS = 10_000  # Beyond this, only the likely mistakes are worked through unasked.


class Mistaken(Struct, frozen=True):
    id: str
    text: str
    value: float | None
    why: str  # `feedback` as Markdown.
    name: str
    line: Line
    feedback: Blocks


class Solution(Struct, frozen=True):
    calculation: str
    title: str
    answer: Answer
    steps: tuple[Step, ...]
    mistakes: tuple[Mistaken, ...]  # What each single mistake gives, if not the answer.
    figure: Figure | None
    got: tuple[str, ...] = ()  # The mistakes that explain the value asked about.
    got_is_right: bool = False
    got_feedback: Blocks = ()
    got_too_few_digits: bool = False  # It is the answer, rounded too far.


Answers = Sequence[tuple[Path, Value]]


def solved(
    calculation: Calculation,
    inputs: Mapping[str, Any],
    lang: str,
    decimals: int | None = None,
    usual_decimals: int | None = None,
) -> Scope:
    """A run on a user's inputs: Python values, or text as typed on the command line.

    The answer has just `decimals`, or else the usual ones and any more that its size calls for.
    """
    if decimals is not None:
        check_range("decimals", decimals, 0, 10)
    given = read_inputs(calculation, inputs)
    with _limits(calculation, given):
        values = work_out(calculation, given)
    form = calculation.spec.answer
    places = next(n for n in (decimals, usual_decimals, form.decimals) if n is not None)
    usual = structs.replace(in_decimals(form), decimals=places)
    scope = Scope(calculation, values, usual, form.style == "fraction", lang, calculation.words)
    if decimals is None:
        scope.usual, scope.format = usual, fitted(usual, values[calculation.answer])
    with _limits(calculation, given):
        read_tables(scope)
    return scope


@contextmanager
def _limits(calculation: Calculation, values: Values) -> Iterator[None]:
    given = sum(len(cells(values[name])) for name in calculation.inputs if name in values)
    with time_limit(SECONDS), room_for_data(given if given > MANY_CELLS else 0):
        yield


def solution(scope: Scope, got: str | None = None) -> Solution:
    calculation, paths = scope.calculation, paths_of(scope.calculation)
    key = scope.values[calculation.answer]
    with _limits(calculation, scope.values):
        likely_only = scope.rows > MANY_ROWS and got is None
        wrong = _wrong_answers(scope, Reach.LIKELY if likely_only else Reach.SINGLES)
        differing = [(p, v) for p, v in wrong if scope.answer_text(v) != scope.answer_text(key)]
        answer = answer_of(scope)
        if is_number(key) and is_extreme(key):  # Its text has a power of ten, not decimal places.
            answer = structs.replace(answer, tolerance=None)
        result = Solution(
            calculation.id,
            pick(calculation.title, scope.lang),
            answer,
            working(scope, paths.right),
            tuple(_mistaken(scope, path, value) for path, value in differing),
            _figure(scope),
        )
        return result if got is None else _judged(result, scope, got, wrong)


def _wrong_answers(scope: Scope, reach: Reach) -> Answers:
    """Less those that are too large to write, or that would take too much to work out."""
    paths, name = paths_of(scope.calculation), scope.calculation.answer
    try:
        found = paths.wrong_answers(scope.values, reach)
    except TooMuchBuiltError:
        found = []
        for path in paths.singles:
            with suppress(TooMuchBuiltError, KeyError):
                found.append((path, path.values(scope.values)[name]))
    return [(path, value) for path, value in found if not is_too_large(value)]


def _judged(result: Solution, scope: Scope, got: str, singles: Answers) -> Solution:
    """As `judge` has it, the answer rounded too far is no evidence of any mistake."""

    def giving(answers: Answers, strictly: bool) -> list[Path]:
        return [path for path, value in answers if _matches(scope, got, value, strictly)]

    key = scope.values[scope.calculation.answer]
    by_table = (scope.by_table or scope.values)[scope.calculation.answer]
    if any(_matches(scope, got, value, strictly=True) for value in (key, by_table)):
        return structs.replace(result, got_is_right=True)
    if _matches(scope, got, key, strictly=False):
        return structs.replace(result, got_too_few_digits=True)
    # 17 is too rough to be taken for a mistake's 16.67, and so is 0.5 for its 0.52.
    is_fine = bool(re.search(r"[1-9]\d*[.,]\d|[.,]\d*[1-9]\d", got))
    ways = giving(singles, strictly=True) or giving(singles, strictly=not is_fine)
    if not ways:
        pairs = _wrong_answers(scope, Reach.ALL_PAIRS)
        ways = giving(pairs, strictly=True) or giving(pairs, strictly=not is_fine)
    ids = tuple(dict.fromkeys(mistake for path in ways for mistake in path.mistakes))
    return structs.replace(result, got=ids, got_feedback=feedback(scope, ways) if ways else ())


def _figure(scope: Scope) -> Figure | None:
    """A user's numbers may be more than a figure can show, such as points in three dimensions."""
    if scope.rows > MAX_ROWS:
        return None
    try:
        if figure := solution_figure(scope):
            figures.validate(figure)
    except UserError:
        return None
    return figure


def _mistaken(scope: Scope, path: Path, value: Value) -> Mistaken:
    why, [mistake] = feedback(scope, [path]), path.mistakes
    return Mistaken(
        mistake,
        scope.answer_text(value),
        float(value) if is_number(value) else None,
        markdown(why),
        mistake_name(scope.calculation, mistake, scope.lang),
        scope.answer_line(value),
        why,
    )


def _matches(scope: Scope, got: str, value: Value, strictly: bool) -> bool:
    """Whether `got` is the value, rounded. `strictly`: to at least the digits that it is given."""
    if type(value) is str:
        spellings = (value, *(pick(scope.words.get(value, value), lang) for lang in ("en", "ko")))
        return got.strip().lower() in map(str.lower, spellings)
    if type(value) is not tuple:
        return _is_rounding(scope, read_number(got), value, strictly)
    parts = split_list(got) if all(map(is_number, value)) else got.strip("()[] ").split(",")
    return len(parts) == len(value) and all(
        _matches(scope, part, one, strictly) for part, one in zip(parts, value, strict=True)
    )


def _is_rounding(scope: Scope, typed: Typed, value: Number, strictly: bool) -> bool:
    number, places, _ = typed if scope.format.unit else typed.as_share()
    if is_extreme(value):
        return bool(number) and scientific(number, 3) == scientific(value, 3)
    if places is None:  # A fraction, or a number with a power of ten.
        return number in (settled(value), rounded(value, scope.format_of(value).decimals))
    if strictly:
        return bool(number == rounded(value, max(places, scope.format_of(value).decimals)))
    # Nobody rounds 0.004 to 0.00, or 0.6 to 1.
    return bool(number and (places or abs(value) >= 1) and number == rounded(value, places))

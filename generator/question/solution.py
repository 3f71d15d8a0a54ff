"""Works a user's own numbers, and explains a wrong answer to them."""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any

from msgspec import Struct, structs

from .. import figures
from ..bank.calculation import Calculation
from ..bank.schema import pick
from ..document.markdown import markdown
from ..document.tree import Blocks, Figure, Line, Step
from ..errors import UserError
from ..formula.limits import MAX_ROWS, time_limit
from ..formula.numbers import Value, is_number, is_whole, rounded, settled
from ..formula.typed_numbers import read_number
from ..solver.feedback import feedback, mistake_name
from ..solver.figure import solution_figure
from ..solver.given import read_inputs
from ..solver.inputs import work_out
from ..solver.paths import Path, Reach, paths_of
from ..solver.scope import Scope
from ..solver.working import working
from .model import Answer
from .worked import answer_of, in_decimals

SECONDS = 60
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


def solved(
    calculation: Calculation, inputs: Mapping[str, Any], lang: str, decimals: int | None = None
) -> Scope:
    """A run on a user's inputs: Python values, or text as typed on the command line."""
    if decimals is not None and not 0 <= decimals <= 10:
        raise UserError("errors.out_of_range", name="decimals", low=0, high=10)
    with time_limit(SECONDS):
        values = work_out(calculation, read_inputs(calculation, inputs))
    form, answer = calculation.spec.answer, values[calculation.answer]
    if decimals is None:
        is_count = all(map(is_whole, answer if type(answer) is tuple else [answer]))
        decimals = form.decimals or (0 if is_count else 2)
    shown = structs.replace(in_decimals(form), decimals=decimals)
    return Scope(calculation, values, shown, form.style == "fraction", lang, calculation.words)


def solution(scope: Scope, got: str | None = None) -> Solution:
    calculation, paths = scope.calculation, paths_of(scope.calculation)
    key = scope.values[calculation.answer]
    with time_limit(SECONDS):
        likely_only = scope.rows > MANY_ROWS and got is None
        wrong = paths.wrong_answers(scope.values, Reach.LIKELY if likely_only else Reach.SINGLES)
        differing = [(p, v) for p, v in wrong if scope.answer_text(v) != scope.answer_text(key)]
        result = Solution(
            calculation.id,
            pick(calculation.title, scope.lang),
            answer_of(scope),
            working(scope, paths.right),
            tuple(_mistaken(scope, path, value) for path, value in differing),
            _figure(scope),
        )
        if got is None:
            return result
        ways = _ways(scope, got, [(paths.right, key)], wrong) or _ways(
            scope, got, paths.wrong_answers(scope.values)
        )
        if ways == [paths.right]:
            return structs.replace(result, got_is_right=True)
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


def _ways(scope: Scope, got: str, *groups: Sequence[tuple[Path, Value]]) -> list[Path]:
    """The paths of the first group to give `got` exactly, or else to as many digits as it has."""
    for strictly, group in product((True, False), groups):
        if found := [path for path, value in group if _matches(scope, got, value, strictly)]:
            return found
    return []


def _matches(scope: Scope, got: str, value: Value, strictly: bool) -> bool:
    if type(value) is tuple:
        parts = got.strip("()[] ").split(",")
        return len(parts) == len(value) and all(
            _matches(scope, part, one, strictly) for part, one in zip(parts, value, strict=True)
        )
    if type(value) is str:
        spellings = (value, *(pick(scope.words.get(value, value), lang) for lang in ("en", "ko")))
        return got.strip().lower() in map(str.lower, spellings)
    typed = read_number(got)
    number, places, _ = typed if scope.format.unit else typed.as_share()
    if places is None:
        return bool(number == settled(value))
    # 17 is not how anyone would round 16.67 when two decimals are asked for.
    if strictly or not places:
        places = max(places, scope.format.decimals, 0 if is_whole(value) else 1)
    return bool(number == rounded(value, places))

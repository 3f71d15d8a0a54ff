"""What a student can do with pencil and paper: rounded steps, and logarithms read off the page."""

from functools import lru_cache

from ..formula.evaluate import Values, run
from ..formula.functions.arithmetic import LOOKED_UP, looking_up
from ..formula.functions.registry import cells
from ..formula.latex import compose
from ..formula.numbers import Number, Value, exact, is_exact, rounded, settled, terminates
from ..formula.syntax import operations
from .display import GUARD, answer_parts, on_the_way, places_for
from .paths import Path, paths_of
from .scope import Scope


def agrees_by_hand(scope: Scope) -> bool:
    """Whether working with the printed, rounded values leads to the same displayed answer."""
    calculation, path = scope.calculation, paths_of(scope.calculation).right
    places = max(scope.format.decimals, 1) + GUARD

    def as_printed(name: str, value: Value) -> Value:
        if type(value) is tuple:
            return tuple([as_printed(name, item) for item in value])
        if type(value) is str or name == calculation.answer or name not in path.shown:
            return value
        written = scope.written(name, value)
        return exact(written.text) if written.rounded else value

    if all(map(is_exact, cells(scope.values[calculation.answer]))) and not any(
        as_printed(name, scope.values[name]) != scope.values[name] for name in path.shown
    ):
        return True
    values: Values = {k: v for k, v in scope.values.items() if k not in calculation.steps}
    with looking_up(lambda _, __, result: rounded(result, places_for(result, places))):
        run(path.program, values, keep=as_printed)
    key = answer_parts(scope.values[calculation.answer], scope.format)
    answer = values.get(calculation.answer)
    return answer is not None and answer_parts(answer, scope.format) == key


def printed_values(scope: Scope) -> list[str]:
    """The logarithms to print, as LaTeX.

    Those that likely mistakes need are among them, so that the list does not give the way.
    """
    paths = paths_of(scope.calculation)
    wanted = _looked_up(paths.right)
    if not wanted:
        return []
    found: dict[tuple[str, Number], Number] = {}

    def note(function: str, x: Number, result: Number) -> Number:
        if function in wanted:
            found[function, settled(x)] = result
        return result

    for path in (paths.right, *(single for single in paths.singles if single.likely)):
        with looking_up(note):
            steps = tuple(step for step in path.program if step[0] in path.steps)
            run(steps, dict(scope.values))
    places = max(scope.format.decimals, 1) + GUARD
    # The arguments look alike: all decimals if they can be, and otherwise fractions.
    fractions = scope.fractions or not all(terminates(x, places) for _, x in found)
    return [
        compose(function, [on_the_way(x, places, fractions).tex]).text
        + rf" \approx {on_the_way(result, places, False).text}"
        for (function, x), result in sorted(found.items())
    ]


@lru_cache(maxsize=1024)
def _looked_up(path: Path) -> set[str]:
    used = {op for name in path.steps for op in operations(path.formulas[name])}
    return {LOOKED_UP[op] for op in used if op in LOOKED_UP}

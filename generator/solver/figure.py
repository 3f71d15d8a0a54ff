"""A figure from a run's own numbers."""

from ..bank.schema import Show
from ..document.text import plain
from ..document.tree import Figure
from ..formula.evaluate import evaluate
from ..formula.numbers import Value, to_json
from ..formula.syntax import parse
from .scope import Scope


def is_shown(show: Show, scope: Scope) -> bool:
    return not show.when or bool(evaluate(parse(show.when), scope.values))


def figure(show: Show, scope: Scope) -> Figure:
    def worded(value: Value) -> object:
        if type(value) is tuple:
            return [worded(item) for item in value]
        return plain(scope.word(value)) if type(value) is str else to_json(value)

    data = {key: worded(evaluate(parse(str(f)), scope.values)) for key, f in show.data.items()}
    return Figure(show.figure, data | {"lang": scope.lang}, plain(scope.say(show.alt)))


def solution_figure(scope: Scope) -> Figure | None:
    """The calculation's picture, unless it needs an input that the user left out."""
    show = scope.calculation.spec.figure
    complete = all(name in scope.values for name in scope.calculation.inputs)
    return figure(show, scope) if show and complete and is_shown(show, scope) else None

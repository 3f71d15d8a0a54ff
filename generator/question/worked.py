"""What the kinds of question that rest on a calculation have in common."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any, TypeVar

from gmpy2 import mpq
from msgspec import structs

from ..bank.schema import Format, Level
from ..bank.sources import Story
from ..document.tree import Blocks, Line, Paragraph
from ..draw.data import RejectedError, Work, draw, identity, work_of
from ..draw.shares import Share
from ..formula.chance import Chance
from ..formula.limits import time_limit
from ..formula.numbers import ZERO, Number, exact, fixed, is_exact, is_number, rounded, to_json
from ..options.balance import FIT_DRAWS, fingerprint
from ..options.wrong import Wrong, wrong_answers
from ..solver.by_table import table_gap
from ..solver.feedback import diagnosis, feedback, mistake_name
from ..solver.figure import solution_figure
from ..solver.paths import Path, Reach, paths_of
from ..solver.scope import Scope
from ..solver.working import working
from .model import Answer, Option, Question
from .request import Request, finish, option
from .stages import Stages
from .stem import conventions, setting, task, with_notes

Result = TypeVar("Result")
Drawn = tuple[Scope, list[Wrong]]

_FIT_SECONDS = 60


def in_decimals(form: Format) -> Format:
    """For an answer that is typed or checked against a calculator."""
    return structs.replace(form, style="decimal")


def common_work(story: Story, request: Request) -> Work | None:
    """How many rows all versions of this question have, and whether with ties."""
    if request.common is None:
        return None
    return _sampled_work(story, request.level, request.common.below(2**53), request.share)


@lru_cache(maxsize=1024)
def _sampled_work(story: Story, level: Level, seed: int, share: Share) -> Work:
    def work(scope: Scope) -> Work:
        wrong_answers(scope, Reach.LIKELY)  # It rejects numbers that no question could use.
        return work_of(story, level, scope.values)

    return draw(story, level, Chance(seed), story.format, work, share=share)


def draw_new(
    story: Story, request: Request, form: Format, use: Callable[[Scope], Result]
) -> tuple[Scope, Result]:
    """Numbers that the paper has not used yet, and what `use` makes of them."""

    def if_new(scope: Scope) -> tuple[Scope, Result]:
        if identity(scope) in request.used:
            raise RejectedError("errors.repeated")
        scope.lang = request.lang
        return scope, use(scope)

    work = common_work(story, request)
    scope, result = draw(
        story, request.level, request.chance, form, if_new, work=work, share=request.share
    )
    request.used.add(identity(scope))
    return scope, result


def story_fingerprint(story: Story, level: Level, options: int, *more: object) -> str:
    """Changes with anything that can change a story's numbers, but not with its wording."""
    calculation, spec = story.calculation, story.spec
    return fingerprint(
        [(k, v.whole, v.min, v.max, v.default) for k, v in calculation.inputs.items()],
        [(k, v.formula, v.hide, v.style, v.decimals) for k, v in calculation.steps.items()],
        [
            (k, v.instead, v.likely, v.alone, v.not_with, v.share)
            for k, v in calculation.mistakes.items()
        ],
        [need.formula for need in calculation.needs],
        [calculation.spec.require, spec.require, spec.draws_at(level), story.format],
        *more,
        story.sample and story.sample.digest,
        options=options,
    )


@lru_cache(maxsize=2)
def fit_draws(story: Story, level: Level, reach: Reach, as_decimals: bool = False) -> list[Drawn]:
    """What weights are fitted on. One sample serves every number of options."""
    chance, form = Chance("fit"), in_decimals(story.format) if as_decimals else story.format
    with time_limit(_FIT_SECONDS):
        return [
            draw(story, level, chance, form, lambda scope: (scope, wrong_answers(scope, reach)))
            for _ in range(FIT_DRAWS)
        ]


def where_possible(
    draws: Iterable[Drawn], use: Callable[[Scope, list[Wrong]], Result]
) -> list[Result]:
    results = []
    for scope, wrongs in draws:
        with suppress(RejectedError):
            results.append(use(scope, wrongs))
    return results


def data_of(scope: Scope) -> dict[str, Any]:
    values = scope.values
    return {name: to_json(values[name]) for name in scope.calculation.inputs if name in values}


def answer_of(scope: Scope) -> Answer:
    value, form = scope.values[scope.calculation.answer], scope.format
    text, line = scope.answer_text(value), scope.answer_line(value)
    if not is_number(value):
        return Answer(text, None, None, line)
    allowed = tolerance_of(scope)
    rational = str(value) if is_exact(value) else None
    return Answer(text, float(value), rational, line, form.decimals, form.unit, allowed)


def tolerance_of(scope: Scope) -> str:
    """Wide enough for the answer that the printed tables give."""
    form, key = scope.format, scope.values[scope.calculation.answer]
    stated: Number = form.tolerance
    if isinstance(stated, str):  # A share of the key, but never less than its rounding.
        size = abs(rounded(key, form.decimals)) if is_number(key) else ZERO
        usual = exact(tolerance_text(None, form.decimals, form.unit))
        stated = max(size * exact(stated[:-1]) / 100, usual)
    return tolerance_text(stated, form.decimals, form.unit, table_gap(scope))


@lru_cache(maxsize=256)
def tolerance_text(stated: Number | None, decimals: int, unit: str, gap: Number = ZERO) -> str:
    """Unless the author states one: half a unit in the last place, and nothing for a count."""
    half = mpq(1, 2 * 10**decimals) if decimals or unit else mpq(0)
    allowed = half if stated is None else stated if is_exact(stated) else exact(stated)
    return fixed(max(allowed, gap + half) if gap else allowed, 20).rstrip("0").rstrip(".")


def wrong_option(scope: Scope, wrong: Wrong, brief: bool = False) -> Option:
    """`brief` names the mistakes without following them through."""
    path, value = wrong.paths[0], wrong.value
    why: Blocks = (
        (Paragraph(diagnosis(path, scope.lang)),) if brief else feedback(scope, wrong.paths)
    )
    return option(
        scope.answer_line(value),
        why,
        mistakes=path.mistakes,
        text=scope.answer_text(value),
        value=float(value) if is_number(value) else None,
    )


def names_of(paths: Iterable[Path], lang: str) -> dict[str, str]:
    return {m: mistake_name(path.calculation, m, lang) for path in paths for m in path.mistakes}


def finish_asking(
    request: Request,
    story: Story,
    scope: Scope,
    answer: Answer,
    wrongs: Sequence[Wrong],
    rounding: Line,
    *,
    options: Sequence[Option] = (),
    traps: Sequence[Option] = (),
) -> Stages[Question]:
    """A question that asks for the calculation's answer, with or without options."""
    yield
    steps = working(scope, paths_of(story.calculation).right)
    yield
    notes = [*conventions(story, scope), rounding]
    ask = with_notes(task(story, scope), notes, request.lang, [scope])
    return finish(
        request,
        story,
        (*setting(story, scope), *ask),
        steps,
        options=options,
        answer=answer,
        traps=traps,
        names=names_of([wrong.paths[0] for wrong in wrongs], request.lang),
        data=data_of(scope),
        figure=solution_figure(scope),
    )

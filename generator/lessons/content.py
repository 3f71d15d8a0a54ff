"""Builds a lesson's five parts from its file and the numbers in its table.

Where the numbers make a result undefined, only that piece is replaced, by the reason.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from .. import figures
from ..bank.schema import Show, Text, pick
from ..document.fill import fill_blocks
from ..document.parse import parse_blocks, parse_line
from ..document.phrases import phrase
from ..document.tree import Blocks, Figure, Line, Paragraph
from ..errors import UserError
from ..formula.chance import Chance
from ..formula.limits import time_limit
from ..formula.numbers import MOST_PLACES, Value, settled
from ..question.make import make_question
from ..question.model import Question
from ..question.request import Request
from ..solver.display import with_decimals
from ..solver.feedback import feedback, mistake_name
from ..solver.figure import figure, is_shown
from ..solver.inputs import is_too_large
from ..solver.paths import Reach, paths_of
from ..solver.scope import Scope
from ..solver.working import working
from .formulas import formulas_of
from .loading import Lesson
from .model import Card, Column, Content, Frame, Part, Reading, ShownMistake, Worked
from .numbers import Numbers
from .schema import MAX_ROWS, MAX_STOPS, MIN_ROWS
from .table import Cells, example_cells, is_column, read_cells, row_count

SECONDS = 5


def content(
    lesson: Lesson, lang: str, cells: Cells | None = None, stop: int | None = None
) -> Content:
    """On the typed cells, or else the lesson's example. `stop` is the slider's place, from 0."""
    spec = lesson.spec
    cells = example_cells(spec) if cells is None else cells
    numbers = Numbers(lesson, read_cells(spec, cells, lang), lang)
    rows, first = row_count(spec, cells), spec.working.of
    others = [name for name in spec.metrics if numbers.is_solved(name) and name not in first]
    singles = [name for name, field in spec.inputs.items() if not is_column(field)]
    with time_limit(SECONDS):
        stops, start = _stops(numbers), numbers[spec.slider.name]
        if stop is None:
            stop = stops.index(start) if start in stops else 0
        stop = min(max(stop, 0), len(stops) - 1)
        return Content(
            goals=tuple(map(numbers.scope.say, spec.goals)),
            terms=tuple(part(numbers, term.say, title=term.name) for term in spec.terms),
            setting=part(numbers, spec.data.say),
            columns=tuple(_column(numbers, name, cells, rows) for name in spec.data.columns),
            singles=tuple(_column(numbers, name, cells, 1) for name in singles),
            can_grow=rows < MAX_ROWS,
            can_shrink=rows > MIN_ROWS,
            plot=part(numbers, spec.data.notice, spec.data.picture),
            readings=tuple(reading(numbers, name) for name in spec.metrics),
            comparing=part(numbers, spec.slider.say),
            stops=len(stops),
            stop=stop,
            frame=_frame(numbers, stops[stop]),
            method=part(numbers, spec.working.say),
            worked=tuple(worked(numbers, name, illustrated=True) for name in first),
            also_worked=tuple(worked(numbers, name, illustrated=False) for name in others),
            story=tuple(part(numbers, one.say, one.picture, one.title) for one in spec.story),
            mistakes=tuple(
                filter(None, [shown_mistake(numbers, named) for named in spec.mistakes])
            ),
            summary=tuple(part(numbers, text) for text in spec.summary),
        )


def frames(lesson: Lesson, lang: str, cells: Cells | None = None) -> list[Frame]:
    """The lesson at every stop of the slider, for a page that has no server to ask."""
    cells = example_cells(lesson.spec) if cells is None else cells
    numbers = Numbers(lesson, read_cells(lesson.spec, cells, lang), lang)
    with time_limit(SECONDS):
        return [_frame(numbers, stop) for stop in _stops(numbers)]


@lru_cache(maxsize=64)
def questions(lesson: Lesson, lang: str) -> tuple[Question, ...]:
    """Always the same ones, on numbers of their own, so that the lesson gives no answer away."""
    made = []
    for number, name in enumerate(lesson.spec.questions):
        source, chance = lesson.bank.source(name), Chance(lesson.name, name, number)
        kind = next(kind for kind in source.kinds if kind in ("choice", "concept"))
        request = Request(lesson.bank, kind, "medium", lang, chance, share="site")
        made.append(make_question(source, request))
    return tuple(made)


def _stops(numbers: Numbers) -> tuple[Value, ...]:
    stops = numbers.of(numbers.lesson.spec.slider.stops)
    if type(stops) is not tuple or not 0 < len(stops) <= MAX_STOPS:
        raise UserError("lesson.stops", limit=MAX_STOPS)
    return stops


def _frame(before: Numbers, stop: Value) -> Frame:
    numbers, slider = before.at(stop), before.lesson.spec.slider
    scene = part(numbers, slider.notice, slider.picture)
    return Frame(numbers.scope.say(slider.label), scene, tuple(_cards(numbers, before)))


def _cards(numbers: Numbers, before: Numbers) -> Iterator[Card]:
    lesson = numbers.lesson
    for name, metric in lesson.spec.metrics.items():
        now, was = reading(numbers, name), reading(before, name).value
        formulas = formulas_of(lesson, name, numbers.lang)
        if now.value:
            told = part(numbers, metric.say, metric.picture, metric.asks)
        else:  # Looking the metric up gives the reason why it is undefined.
            told = part(numbers, "{{ " + name + " }}", title=metric.asks)
        yield Card(now, was if was != now.value else (), formulas, told)


def _column(numbers: Numbers, name: str, cells: Cells, rows: int) -> Column:
    scope = numbers.scope
    try:
        value = numbers[name]
    except UserError:
        value = ()
    shown: list[Line] = [scope.cell(name, v) for v in (value if type(value) is tuple else [value])]
    typed = cells[name][:rows] if len(cells.get(name, ())) >= rows else ()
    return Column(name, scope.heading(name), (*shown, *[("–",)] * rows)[:rows], tuple(typed))


def part(numbers: Numbers, text: Text, picture: Show | None = None, title: Text = "") -> Part:
    scope, problem = numbers.scope, ""
    heading: Line = ()
    blocks: Blocks = ()
    drawn = None
    try:
        heading = scope.say(title)
        blocks = fill_blocks(parse_blocks(pick(text, scope.lang)), scope)
    except UserError as error:
        problem = error.message(scope.lang)
    try:
        drawn = _drawable(picture, scope)
    except UserError as error:
        problem = problem or error.message(scope.lang)
    return Part(heading, blocks, drawn, problem)


def _drawable(picture: Show | None, scope: Scope) -> Figure | None:
    if picture is None or not is_shown(picture, scope):
        return None
    drawn = figure(picture, scope)
    figures.validate(drawn)
    return drawn


def reading(numbers: Numbers, name: str) -> Reading:
    try:
        value = numbers.scope.line(name)
    except UserError:
        value = ()
    return Reading(name, _name(numbers, name), value)


def _name(numbers: Numbers, run: str) -> Line:
    metric = numbers.lesson.spec.metrics.get(run)
    text = metric.name if metric else numbers.lesson.calculation(run).title
    return parse_line(pick(text, numbers.lang))


def worked(numbers: Numbers, run: str, illustrated: bool) -> Worked:
    calculation = numbers.lesson.calculation(run)
    title = parse_line(pick(calculation.title, numbers.lang))
    try:
        scope = numbers.run(run)
    except UserError as error:
        return Worked(title, problem=error.message(numbers.lang))
    try:
        drawn = _drawable(calculation.spec.figure if illustrated else None, scope)
    except UserError:
        drawn = None  # The steps stand without it.
    steps = working(scope, paths_of(calculation).right)
    return Worked(title, numbers.scope.line(run), steps, drawn)


def shown_mistake(numbers: Numbers, named: str) -> ShownMistake | None:
    """`named` is `run.mistake`. None where the metric or the mistake gives no value at all."""
    run, _, mistake = named.partition(".")
    try:
        scope = numbers.run(run)
    except UserError:
        return None
    right = numbers.scope.line(run)
    for path, value in paths_of(scope.calculation).wrong_answers(scope.values, Reach.SINGLES):
        if path.mistakes == (mistake,):
            if is_too_large(value):
                break
            if settled(value) != settled(scope.values[scope.calculation.answer]):
                scope = _telling_apart(scope, value)
                wrong, right = scope.answer_line(value), scope.line("answer")
                return ShownMistake(_name(numbers, run), wrong, right, feedback(scope, [path]))
            name = mistake_name(scope.calculation, mistake, scope.lang)
            lucky = Paragraph(phrase("lesson.lucky", scope.lang, mistake=name))
            return ShownMistake(_name(numbers, run), (), right, (lucky,))
    return None


def _telling_apart(scope: Scope, wrong: Value) -> Scope:
    """The run with as many more decimals as it takes for the wrong answer to look different."""
    right = scope.values[scope.calculation.answer]
    for places in range(scope.format.decimals + 1, MOST_PLACES):
        if scope.answer_line(wrong) != scope.answer_line(right):
            break
        finer = with_decimals(scope.format, places)
        scope = replace(scope, format=finer, usual=finer)
    return scope

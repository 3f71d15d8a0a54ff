"""`parts`: one story and one draw, with a run of questions on it.

Since a student may go on from rounded keys, a value on the way is also accepted one unit out in
its last place.
"""

from collections.abc import Sequence
from dataclasses import replace as replace_fields

from msgspec.structs import replace

from ..bank.schema import Format, WrittenSpec, pick
from ..bank.sources import PartSet, Story
from ..document.phrases import joined, phrase
from ..document.tree import Blocks, Line, Step
from ..draw.data import RejectedError
from ..formula.evaluate import Values, evaluate
from ..formula.functions.registry import cells
from ..formula.numbers import (
    Number,
    Value,
    enough_places,
    exact,
    fixed,
    is_whole,
    rounded,
    terminates,
    values_in,
)
from ..formula.syntax import parse
from ..options.wrong import Wrong, wrong_answers
from ..solver.by_hand import agrees_by_hand, as_worked
from ..solver.by_table import read_tables
from ..solver.display import fitted, typeset
from ..solver.figure import figure, is_shown, solution_figure
from ..solver.paths import Reach, paths_of
from ..solver.scope import Scope
from ..solver.working import by_table_too, working
from . import written
from .follow_through import followed_values
from .given import Given, read_answer
from .model import Answer, FollowThrough, NumberList, OneNumber, Option, Part, Question
from .part_plan import PlannedPart, planned_parts, typable, worked_out
from .part_texts import PartRun, SetScope, ask, defined, heads, lead, order_of
from .request import Request, finish, option
from .stem import filled, rounding, setting, with_notes
from .worked import answer_of, data_of, draw_new, in_decimals, names_of, tolerance_of, wrong_option

_TABLE_PLACES = 4  # No printed table has more.


def make(story: Story, request: Request) -> list[Question]:
    parts = planned_parts(request.bank, story, request.level)

    def ask_all(drawn: Scope) -> list[Question]:
        values = worked_out(parts, drawn.values)
        known = drawn.values | {p.name: values[p.name][p.target] for p in parts if p.calculation}
        for condition in (condition for part in parts for condition in part.spec.require):
            if not all(cells(evaluate(parse(condition), known))):
                raise RejectedError("errors.condition", condition=condition)
        runs = {p.name: _run(story, p, values[p.name], drawn) for p in parts if p.calculation}
        texts, answered = SetScope(drawn, runs), SetScope(replace_fields(drawn, values=known), runs)
        passage = (*setting(story, drawn), *lead(story, drawn, list(runs.values())))
        questions: list[Question] = []
        for place, part in enumerate(parts):
            if part.calculation:
                question, follows = _question(story, request, passage, runs[part.name], texts)
            else:
                spec, scope = _written(part, runs, texts)
                question, follows = written.question(story, request, passage, spec, scope), None
            if (show := part.spec.figure) and is_shown(show, answered):
                question = replace(question, figure=figure(show, answered))
            placed = Part(place, len(parts), len(passage), follows) if parts[1:] else None
            question = replace(question, points=float(part.spec.points), part=placed)
            questions.append(_allowing_for_rounding(question, questions, part))
        return questions

    return draw_new(story, request, in_decimals(story.format), ask_all)[1]


def _run(story: Story, part: PlannedPart, values: Values, drawn: Scope) -> PartRun:
    assert part.calculation
    calculation, spec = part.calculation, part.spec
    is_own = calculation is drawn.calculation
    form = drawn.format if is_own else in_decimals(calculation.spec.answer)
    is_answer = part.target == calculation.answer
    if is_answer and spec.decimals is not None:
        form = replace(form, decimals=spec.decimals)
    if story.sample:  # A user's numbers may be tiny.
        form = fitted(form, values[calculation.answer])
    # A story's headings are for its own inputs, not for others that are put in their place.
    labels = {name: text for name, text in drawn.labels.items() if name not in spec.inputs}
    labels |= {k: drawn.labels[str(f)] for k, f in spec.inputs.items() if f in drawn.labels}
    fractions = drawn.fractions or calculation.spec.answer.style == "fraction"
    words = calculation.words | drawn.words
    scope = Scope(calculation, drawn.values | values, form, fractions, drawn.lang, words, labels)
    if not (agrees_by_hand(scope) and read_tables(scope)):
        raise RejectedError("errors.rounding_decides")
    if is_answer:
        numbers = typable(values[part.target])
        if not (form.decimals or form.unit or all(map(is_whole, numbers))):
            raise RejectedError("errors.unwritable_key")
        asked = scope
    else:
        asked = replace_fields(
            scope, calculation=part.up_to_target, format=_step_format(part, scope)
        )
    return PartRun(part, scope, asked, wrong_answers(asked, Reach.SINGLES))


def _step_format(part: PlannedPart, scope: Scope) -> Format:
    """Exact if that is short, and otherwise to one place less than the working shows."""
    numbers = typable(scope.values[part.target])
    if not numbers:
        raise RejectedError("errors.unwritable_key")
    own = scope.calculation.steps[part.target].decimals
    usual = scope.places - (2 if min(map(abs, numbers)) >= 100 else 1)
    if scope.by_table:
        usual = min(usual, _TABLE_PLACES)
    most = next(p for p in (part.spec.decimals, own, usual) if p is not None)
    for places in (0, *range(2, most + 1)):  # With one place, 0.54 would pass for 0.5.
        if all(terminates(number, places) for number in numbers):
            return Format(decimals=places)
    most = max(enough_places(number, most) for number in numbers if number)
    by_hand = typable(as_worked(scope, paths_of(scope.calculation).right).values[part.target])
    right = (numbers, typable((scope.by_table or scope.values)[part.target]))
    if [rounded(x, most) for x in by_hand] not in [[rounded(x, most) for x in xs] for xs in right]:
        raise RejectedError("errors.rounding_decides")
    return Format(decimals=most)


def _question(
    story: Story, request: Request, passage: Blocks, run: PartRun, texts: SetScope
) -> tuple[Question, FollowThrough | None]:
    part, asked, lang = run.part, run.asked, request.lang
    value, is_answer = asked.values[part.target], asked is run.scope
    steps = [*working(run.scope, part.path)]
    if not is_answer and (remark := by_table_too(asked)):
        steps.append(Step((), remark))
    if part.spec.why:
        why = Step((), filled(story.file, part.spec.why, texts))
        steps = [*steps, why] if typable(value) else [why]
    options: list[Option] = []
    traps: list[Option] = []
    notes: list[Line] = []
    follows, response = part.follows, None
    if numbers := typable(value):
        is_list = type(value) is tuple
        answer = _listed(asked, numbers) if is_list else answer_of(asked)
        response = NumberList(heads(run, len(numbers))) if is_list else OneNumber()
        traps = [_trap(run, wrong) for wrong in run.wrongs]
        if not (is_answer or part.spec.ask):
            notes.append(defined(run, texts))
        if is_list and numbers[1:]:
            notes.append(phrase(f"parts.{order_of(run)}", lang, count=len(numbers)))
        if is_answer or not all(terminates(n, min(asked.format.decimals, 2)) for n in numbers):
            notes.append(rounding(asked.format, lang, typed=True))
    else:
        answer, (options, values) = answer_of(asked), _options(run, request)
        labels = tuple(map(str, values))
        follows = replace(follows, labels=labels) if follows else None
    question = finish(
        request,
        story,
        (*passage, *with_notes(ask(story, run, texts), notes, lang)),
        steps,
        options=options,
        response=response,
        answer=answer,
        traps=traps,
        names=names_of([wrong.paths[0] for wrong in run.wrongs], lang),
        data=data_of(run.scope),
        figure=solution_figure(run.scope) if is_answer and not isinstance(story, PartSet) else None,
    )
    if part.spec.formula:  # It practises no calculation of the bank's.
        return replace(question, calculation=None), follows
    calculation = run.scope.calculation
    title = pick(calculation.title, lang)
    return replace(question, calculation=calculation.id, title=title), follows


def _listed(scope: Scope, numbers: Sequence[Number]) -> Answer:
    form = scope.format
    texts = scope.answer_parts(tuple(numbers))
    one = answer_of(
        replace_fields(
            scope, values={scope.calculation.answer: numbers[0]}, format=replace(form, form="")
        )
    )
    line = joined([(typeset(text),) for text in texts], ", ")
    text, allowed = ", ".join(texts), tolerance_of(scope)
    return replace(one, text=text, value=None, exact=None, line=line, tolerance=allowed)


def _trap(run: PartRun, wrong: Wrong) -> Option:
    """A mistake's explanation speaks of the final answer, so an earlier step only names it."""
    trap = wrong_option(run.asked, wrong, brief=run.asked is not run.scope)
    if type(wrong.value) is not tuple:
        return trap
    listed = _listed(run.asked, wrong.value)
    return replace(trap, text=listed.text, line=listed.line)


def _options(run: PartRun, request: Request) -> tuple[list[Option], list[Value]]:
    """For an answer that is no number: the author's options, or what the mistakes give."""
    scope, spec = run.asked, run.part.spec
    key = scope.values[run.part.target]
    made = {wrong.value: wrong_option(scope, wrong) for wrong in run.wrongs[: request.options - 1]}
    values: list[Value] = [*spec.options] or [key, *made]
    if spec.shuffle or not spec.options:
        values = request.chance.shuffled(values)
    if key not in values or len(values) < 2:
        raise RejectedError("checking.few_mistakes", count=1)
    options = [
        made.get(value)
        or option(scope.answer_line(value), (), value == key, text=scope.answer_text(value))
        for value in values
    ]
    return options, values


def _written(
    part: PlannedPart, runs: dict[str, PartRun], texts: Scope
) -> tuple[WrittenSpec, Scope]:
    spec = part.spec
    if not spec.interpret:
        return WrittenSpec(spec.ask, spec.model, spec.guide), texts
    scope = runs[spec.interpret].scope
    own = scope.calculation.spec.written
    assert own
    return replace(own, ask=spec.ask or own.ask), scope


def _allowing_for_rounding(
    question: Question, earlier: Sequence[Question], part: PlannedPart
) -> Question:
    """A student who goes on from the earlier keys, as rounded, must reach this one.

    Marking would follow them through in any case, but Moodle and Canvas cannot.
    """
    keys = [
        read_answer(one, one.answer.text) if one.answer.tolerance and not one.options else Given()
        for one in earlier
    ]
    answer, gap = question.answer, exact(0)
    for value in followed_values(question, keys):
        if question.options:
            assert question.part and question.part.follows
            if str(value) != question.part.follows.labels[question.key]:
                raise RejectedError("errors.rounding_decides")
            continue
        if len(numbers := typable(value)) != len(wanted := values_in(answer.text)):
            raise RejectedError("errors.rounding_decides")
        gap = max(
            gap,
            *(abs(rounded(a, answer.decimals) - b) for a, b in zip(numbers, wanted, strict=True)),
        )
    tolerance = exact(answer.tolerance or 0)
    if gap <= tolerance:
        return question
    # An intermediate value may be out by one in its last place. A final answer may not.
    is_intermediate = part.calculation and part.target != part.calculation.answer
    if not is_intermediate or gap * 10**answer.decimals > 1 or not tolerance:
        raise RejectedError("errors.rounding_decides")
    return replace(question, answer=replace(answer, tolerance=fixed(gap, answer.decimals)))

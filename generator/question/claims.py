"""Metrics of one table. In `claims` one is worked out wrongly, and in `select-all` some are."""

from functools import lru_cache

from msgspec.structs import replace

from ..bank.calculation import Calculation
from ..bank.catalogue import Bank
from ..bank.schema import pick
from ..bank.sources import Story
from ..document.phrases import phrase, stressed
from ..document.tree import Blocks, Line, Paragraph
from ..draw.data import RejectedError
from ..errors import UserError
from ..options.wrong import Wrong, wrong_answers
from ..solver.by_hand import agrees_by_hand
from ..solver.by_table import read_tables
from ..solver.feedback import feedback
from ..solver.inputs import format_on, work_out
from ..solver.paths import Reach, paths_of
from ..solver.scope import Scope
from ..solver.working import working
from ..wording import say
from .model import ManyOf, Option, Question
from .request import Request, finish, option
from .stem import setting, with_notes
from .worked import data_of, draw_new, in_decimals, names_of


def make(story: Story, request: Request) -> Question:
    chance, lang = request.chance, request.lang
    others, count = _siblings(request.bank, story.calculation), request.options
    if len(others) < count - 1:
        raise UserError("errors.few_siblings", id=story.id)
    if request.level != "hard":  # Many long calculations are too much for one question.
        others = others[: max(count - 1, (len(others) + 1) // 2)]
    claimed = chance.shuffled([story.calculation, *chance.shuffled(others)[: count - 1]])
    ticking = request.kind == "select-all"
    if ticking:
        false = chance.shuffled(range(count))[: 1 + chance.below(count - 1)]
    else:
        false = [chance.below(count)]

    def claim(scope: Scope) -> tuple[list[Scope], dict[int, Wrong]]:
        scopes = [_solved(story, calculation, scope) for calculation in claimed]
        planted: dict[int, Wrong] = {}
        for place in false:
            # Calculations may use one id for different mistakes, so no id is planted twice.
            made = [wrong.paths[0].mistakes for wrong in planted.values()]
            wrongs = [
                wrong
                for wrong in wrong_answers(scopes[place], Reach.SINGLES)
                if not wrong.impossible and wrong.paths[0].mistakes not in made
            ]
            if not wrongs:
                raise RejectedError("checking.no_wrong_value")
            planted[place] = chance.weighted(wrongs, [wrong.weight for wrong in wrongs])
        return scopes, planted

    scope, (scopes, planted) = draw_new(story, request, in_decimals(story.format), claim)
    notes = [*(one.say(one.calculation.note) for one in scopes), scope.say(story.spec.note)]
    notes.append(phrase("question.values_rounded", lang))
    ask = stressed(phrase("question.all_claims" if ticking else "question.which_claim", lang))
    # Metrics share their first steps, which are shown once.
    steps = [step for one in scopes for step in working(one, paths_of(one.calculation).right)]
    question = finish(
        request,
        story,
        (*setting(story, scope), *with_notes((Paragraph(ask),), notes, lang, scopes)),
        list(dict.fromkeys(steps)),
        options=[_option(one, planted.get(i), ticking) for i, one in enumerate(scopes)],
        response=ManyOf() if ticking else None,
        names=names_of([wrong.paths[0] for wrong in planted.values()], lang),
        data=data_of(scope),
    )
    return replace(question, title=say("question.claims_title", lang, title=question.title))


def most_options(bank: Bank, calculation: Calculation) -> int:
    return len(_siblings(bank, calculation)) + 1


@lru_cache(maxsize=1024)
def _siblings(bank: Bank, calculation: Calculation) -> list[Calculation]:
    """The others of its topic that take the same inputs and offer claims, short first."""
    specs = {name: bank.file(name).spec for name in bank.by_topic[calculation.topic]}
    offering = [name for name, spec in specs.items() if spec.calculates and "claims" in spec.kinds]
    alike = [
        other
        for other in map(bank.calculation, offering)
        if other.id != calculation.id and other.inputs.keys() == calculation.inputs.keys()
    ]
    return sorted(alike, key=lambda other: len(paths_of(other).right.shown))


def _solved(story: Story, calculation: Calculation, drawn: Scope) -> Scope:
    values = work_out(calculation, {name: drawn.values[name] for name in calculation.inputs})
    form = calculation.spec.answer
    if story.sample:
        form = format_on(story.sample.columns, calculation, form, values)
    fractions = form.style == "fraction"
    words = calculation.words | drawn.words
    scope = Scope(calculation, values, in_decimals(form), fractions, drawn.lang, words)
    if not (agrees_by_hand(scope) and read_tables(scope)):
        raise RejectedError("errors.rounding_decides")
    return scope


def _option(scope: Scope, wrong: Wrong | None, ticking: bool) -> Option:
    title, lang = pick(scope.calculation.title, scope.lang), scope.lang
    true = scope.answer_line(scope.values[scope.calculation.answer])
    line: Line = (f"{title}: ", *(scope.answer_line(wrong.value) if wrong else true))
    if wrong is None:
        why = phrase("question.claim_right" if ticking else "question.claim_right_not_key", lang)
        return option(line, (Paragraph(why),), correct=ticking)
    return option(line, refutation(scope, wrong), not ticking, wrong.paths[0].mistakes)


def refutation(scope: Scope, wrong: Wrong) -> Blocks:
    """The right value, and the mistake that gives the claimed one."""
    true = scope.answer_line(scope.values[scope.calculation.answer])
    said = phrase("question.claim_wrong", scope.lang, value=true)
    return (Paragraph(said), *feedback(scope, wrong.paths))

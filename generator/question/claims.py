"""`claims`: four metrics of one table, of which one was worked out wrongly."""

from functools import lru_cache

from ..bank.calculation import Calculation
from ..bank.catalogue import Bank
from ..bank.schema import pick
from ..bank.sources import Story
from ..document.phrases import phrase, stressed
from ..document.tree import Blocks, Line, Paragraph
from ..draw.data import RejectedError
from ..errors import UserError
from ..options.wrong import Wrong, wrong_answers
from ..solver.by_hand import agrees_by_hand, printed_values
from ..solver.feedback import feedback
from ..solver.inputs import work_out
from ..solver.paths import Reach, paths_of
from ..solver.scope import Scope
from ..solver.working import working
from .model import Option, Question
from .request import Request, finish, option
from .stem import asking, setting
from .worked import data_of, draw_new, in_decimals, names_of


def make(story: Story, request: Request) -> Question:
    chance, lang = request.chance, request.lang
    others = _siblings(request.bank, story.calculation)
    if len(others) < 3:
        raise UserError("errors.few_siblings", id=story.id)
    if request.level != "hard":  # Four long calculations are too much for one question.
        others = others[: max(3, (len(others) + 1) // 2)]
    four = chance.shuffled([story.calculation, *chance.shuffled(others)[:3]])
    false = chance.below(4)

    def claim(scope: Scope) -> tuple[list[Scope], Wrong]:
        scopes = [_solved(calculation, scope) for calculation in four]
        wrongs = [w for w in wrong_answers(scopes[false], Reach.SINGLES) if not w.impossible]
        if not wrongs:
            raise RejectedError("errors.few_mistakes")
        return scopes, chance.weighted(wrongs, [wrong.weight for wrong in wrongs])

    scope, (scopes, wrong) = draw_new(story, request, in_decimals(story.format), claim)
    notes = [*(one.say(one.calculation.note) for one in scopes), scope.say(story.spec.note)]
    notes.append(phrase("question.values_rounded", lang))
    printed = [tex for one in scopes for tex in printed_values(one)]
    ask = stressed(phrase("question.which_claim", lang))
    # Metrics share their first steps, which are shown once.
    steps = [step for one in scopes for step in working(one, paths_of(one.calculation).right)]
    return finish(
        request,
        story,
        (*setting(story, scope), asking(ask, notes, lang, printed)),
        list(dict.fromkeys(steps)),
        options=[_option(one, wrong if i == false else None) for i, one in enumerate(scopes)],
        names=names_of(wrong.paths[:1], lang),
        data=data_of(scope),
    )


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


def _solved(calculation: Calculation, drawn: Scope) -> Scope:
    values = work_out(calculation, {name: drawn.values[name] for name in calculation.inputs})
    form = calculation.spec.answer
    fractions = form.style == "fraction"
    words = calculation.words | drawn.words
    scope = Scope(calculation, values, in_decimals(form), fractions, drawn.lang, words)
    if not agrees_by_hand(scope):
        raise RejectedError("errors.rounding_decides")
    return scope


def _option(scope: Scope, wrong: Wrong | None) -> Option:
    title, lang = pick(scope.calculation.title, scope.lang), scope.lang
    true = scope.answer_line(scope.values[scope.calculation.answer])
    line: Line = (f"{title}: ", *(scope.answer_line(wrong.value) if wrong else true))
    if wrong is None:
        return option(line, (Paragraph(phrase("question.claim_right", lang)),))
    why: Blocks = (Paragraph(phrase("question.claim_wrong", lang, value=true)),)
    return option(line, why + feedback(scope, wrong.paths), True, wrong.paths[0].mistakes)

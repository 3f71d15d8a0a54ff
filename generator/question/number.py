"""`number`: the student writes the answer. The question keeps what each mistake would give."""

from ..bank.sources import Story
from ..errors import UserError
from ..formula.numbers import is_number
from ..options.wrong import wrong_answers
from .model import Question
from .request import Request
from .stages import Stages
from .stem import rounding
from .worked import answer_of, draw_new, finish_asking, in_decimals, wrong_option

_MOST_PAIRS = 12


def make(story: Story, request: Request) -> Stages[Question]:
    scope, wrongs = draw_new(story, request, in_decimals(story.format), wrong_answers)
    if not is_number(scope.values[story.calculation.answer]):
        raise UserError("errors.not_numeric", id=story.id)
    yield
    singles = [wrong for wrong in wrongs if len(wrong.paths[0].mistakes) == 1]
    pairs = sorted(wrongs[len(singles) :], key=lambda wrong: -wrong.weight)[:_MOST_PAIRS]
    shown = singles + pairs
    traps = [wrong_option(scope, wrong, brief=wrong in pairs) for wrong in shown]
    answer, note = answer_of(scope), rounding(scope.format, request.lang, typed=True)
    return (yield from finish_asking(request, story, scope, answer, shown, note, traps=traps))

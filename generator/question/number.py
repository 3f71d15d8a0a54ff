"""`number`: the student writes the answer. The question keeps what each mistake would give."""

from ..bank.sources import Story
from ..errors import UserError
from ..formula.numbers import is_number
from ..options.wrong import wrong_answers
from ..solver.by_hand import printed_values
from ..solver.figure import solution_figure
from ..solver.paths import paths_of
from ..solver.working import working
from .model import Question
from .request import Request, finish
from .stem import asking, conventions, rounding, setting, task
from .worked import answer_of, data_of, draw_new, first_paths, in_decimals, names_of, wrong_option

_MOST_PAIRS = 12


def make(story: Story, request: Request) -> Question:
    scope, wrongs = draw_new(story, request, in_decimals(story.format), wrong_answers)
    if not is_number(scope.values[story.calculation.answer]):
        raise UserError("errors.not_numeric", id=story.id)
    singles = [wrong for wrong in wrongs if len(wrong.paths[0].mistakes) == 1]
    pairs = sorted(wrongs[len(singles) :], key=lambda wrong: -wrong.weight)[:_MOST_PAIRS]
    traps = [wrong_option(scope, wrong, brief=wrong in pairs) for wrong in singles + pairs]
    lang = request.lang
    notes = [*conventions(story, scope), rounding(scope.format, lang, typed=True)]
    return finish(
        request,
        story,
        (*setting(story, scope), asking(task(story, scope), notes, lang, printed_values(scope))),
        working(scope, paths_of(story.calculation).right),
        answer=answer_of(scope),
        traps=traps,
        names=names_of(first_paths(singles + pairs), lang),
        data=data_of(scope),
        figure=solution_figure(scope),
    )

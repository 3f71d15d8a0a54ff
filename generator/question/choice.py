"""`choice`: the key and three results of named mistakes."""

from collections.abc import Sequence
from functools import lru_cache, partial

from ..bank.schema import Level
from ..bank.sources import Story
from ..draw.data import RejectedError, draw
from ..formula.chance import Chance
from ..formula.numbers import is_number
from ..options.balance import Contest, Offer, choose
from ..options.number_rules import number_scores
from ..options.text_rules import LABELS, text_scores
from ..options.wrong import Wrong, trios, wrong_answers
from ..solver.scope import Scope
from ..wording import LANGUAGES
from .model import Question
from .request import Request, option
from .stem import rounding
from .worked import (
    answer_of,
    finish_asking,
    identity,
    story_fingerprint,
    wrong_option,
)

Candidate = tuple[Scope, list[Wrong]]

_MOST_PAIRS = 0.4  # The share of wrong options that may take two mistakes to explain.


def make(story: Story, request: Request) -> Question:
    offers = partial(_offers, story, request.level, request=request)
    scope, wrongs = choose(contest(story, request.level), request.chance, offers)
    request.used.add(identity(scope))
    scope.lang = request.lang
    answer = answer_of(scope)
    key = option(answer.line, (), correct=True, text=answer.text, value=answer.value)
    options = [key, *[wrong_option(scope, wrong) for wrong in wrongs]]
    numeric = any(type(part) is int for part in wrongs[0].place)
    note = rounding(scope.format, request.lang, typed=False) if numeric else ()
    shuffled = request.chance.shuffled(options)
    return finish_asking(request, story, scope, answer, wrongs, note, options=shuffled)


@lru_cache(maxsize=2048)
def contest(story: Story, level: Level) -> Contest[Candidate]:
    # The fit holds scores down, so a share to be reached enters it with a minus sign.
    floors = [-mistake.share for mistake in story.calculation.mistakes.values() if mistake.share]
    return Contest(
        story.home,
        story_fingerprint(story, level, story.calculation.words),
        partial(_offers, story, level),
        shares=(_MOST_PAIRS, *floors),
    )


def _offers(
    story: Story, level: Level, chance: Chance, count: int, request: Request | None = None
) -> list[Offer[Candidate]]:
    wanted = [(name,) for name, mistake in story.calculation.mistakes.items() if mistake.share]

    def sets(scope: Scope) -> list[Offer[Candidate]]:
        if request and identity(scope) in request.used:
            raise RejectedError("errors.repeated")
        forced = request.mistakes if request else ()
        key = scope.values[scope.calculation.answer]
        key_text = scope.answer_parts(key)[0]
        offers = []
        for trio in trios(wrong_answers(scope), scope.format, chance, count, forced):
            a, b, c = trio
            if is_number(key):
                scores = number_scores((key_text, a.parts[0], b.parts[0], c.parts[0]))
            else:
                scores = _label_scores(scope, [key, a.value, b.value, c.value])
            made = [a.paths[0].mistakes, b.paths[0].mistakes, c.paths[0].mistakes]
            pairs = sum(map(len, made)) / 3 - 1
            offers.append(((scope, trio), (*scores, pairs, *[-(one in made) for one in wanted])))
        return offers

    return draw(story, level, chance, story.format, sets)


def _label_scores(scope: Scope, values: Sequence[object]) -> tuple[float, ...]:
    """In every language at once, since the language must not change the options."""
    scores: tuple[float, ...] = ()
    for scope.lang in LANGUAGES:
        scores += text_scores(LABELS, [scope.answer_text(value) for value in values])
    return scores

"""`formula`: which formula is the metric? The wrong ones are its mistakes, written out."""

from __future__ import annotations  # Or an inner function's would be worked out on every call.

from functools import lru_cache, partial

from ..bank.schema import Level, Text, pick
from ..bank.sources import Story
from ..document.phrases import phrase
from ..document.text import spoken
from ..document.tree import Formula, Math, Paragraph, Step
from ..draw.data import RejectedError, draw
from ..formula.chance import Chance
from ..options.balance import Contest, Offer, choose
from ..options.text_rules import FORMULAS, text_scores
from ..options.wrong import Wrong, any_sets, wrong_answers
from ..solver.feedback import diagnosis
from ..solver.paths import Path, Reach, paths_of
from ..solver.scope import Scope
from ..solver.symbols import definition, in_full, in_symbols
from ..wording import PLACEHOLDER
from .model import Question
from .request import Request, finish, option
from .stem import legend, with_notes
from .worked import fit_draws, in_decimals, names_of, story_fingerprint, where_possible

Candidate = tuple[Scope, list[Path]]


def make(story: Story, request: Request) -> Question:
    lang, right = request.lang, paths_of(story.calculation).right
    fitted = contest(story, request.level, request.options)

    def offers(chance: Chance, count: int) -> list[Offer[Candidate]]:
        def if_new(scope: Scope) -> list[Offer[Candidate]]:
            return _offers(fitted.options, chance, count, request, scope, wrong_answers(scope))

        return draw(story, "hard", chance, in_decimals(story.format), if_new)

    # If versions had other options, the one formula that they shared would be the key.
    scope, paths = choose(fitted, request.common or request.chance, offers)
    request.used.add(frozenset(paths))
    # No story is told, so its names for things do not apply.
    scope.lang, scope.labels, scope.words = lang, {}, story.words | story.calculation.words
    options = [
        option(
            (Math(rf"\displaystyle {in_full(path)[0]}"),),
            (Paragraph(diagnosis(path, lang)),) if path.mistakes else (),
            correct=not path.mistakes,
            mistakes=path.mistakes,
        )
        for path in (right, *paths)
    ]
    ask = phrase("question.which_formula", lang, title=pick(story.calculation.title, lang))
    used = {name for path in (right, *paths) for name in in_full(path)[1]}
    notes = [scope.say(story.calculation.note), legend(scope, used)]
    steps = [
        Step(
            scope.say(step.say) if _only_words(step.say, scope) else (),
            (Formula((definition(right, name),)),),
        )
        for name, step in story.calculation.steps.items()
        if name in right.shown and in_symbols(right, name)
    ]
    return finish(
        request,
        story,
        with_notes((Paragraph(ask),), notes, lang),
        steps,
        options=request.chance.shuffled(options),
        names=names_of(paths, lang),
        data={},
    )


def _only_words(text: Text, scope: Scope) -> bool:
    """Whether the text has no placeholder for a number. This kind of question shows none."""
    names = PLACEHOLDER.findall(pick(text, scope.lang))
    return all(name in scope.words and name not in scope.values for name in names)


@lru_cache(maxsize=2048)
def contest(story: Story, level: Level, options: int) -> Contest[Candidate]:
    """The same at every level: the numbers only prove that no two formulas are equivalent."""
    paths = paths_of(story.calculation)
    written = [in_full(path)[0] for path in (paths.right, *paths.singles) if _is_writable(path)]

    def sample(count: int) -> list[list[Offer[Candidate]]]:
        draws = fit_draws(story, "hard", Reach.LIKELY_PAIRS, as_decimals=True)
        return where_possible(draws, partial(_offers, options, Chance("sets"), count, None))

    return Contest(story.home, story_fingerprint(story, "hard", options, written), sample, options)


def _offers(
    options: int,
    chance: Chance,
    count: int,
    request: Request | None,
    scope: Scope,
    wrongs: list[Wrong],
) -> list[Offer[Candidate]]:
    right = paths_of(scope.calculation).right
    if not _is_writable(right):
        raise RejectedError("errors.no_notation")
    forced = request.mistakes if request else ()
    writable = [wrong for wrong in wrongs if _is_writable(wrong.paths[0])]
    offers = []
    for chosen in any_sets(writable, scope.format, chance, count, forced, options):
        paths = [wrong.paths[0] for wrong in chosen]
        if not (request and frozenset(paths) in request.used):
            offers.append(((scope, paths), _scores(right, frozenset(paths))))
    if not offers:
        raise RejectedError("errors.repeated")
    return offers


@lru_cache(maxsize=4096)
def _scores(right: Path, wrong: frozenset[Path]) -> tuple[float, ...]:
    return text_scores(FORMULAS, [spoken(in_full(path)[0]) for path in (right, *wrong)])


@lru_cache(maxsize=4096)
def _is_writable(path: Path) -> bool:
    mistakes = [path.calculation.mistakes[name] for name in path.mistakes]
    return bool(in_full(path)[0]) and not any(mistake.numbers_only for mistake in mistakes)

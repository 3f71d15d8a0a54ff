"""`choice`: the key among results of named mistakes."""

from __future__ import annotations  # Or an inner function's would be worked out on every call.

from collections.abc import Callable, Collection, Hashable, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from typing import NamedTuple

from ..bank.calculation import Calculation
from ..bank.schema import Level
from ..bank.sources import Story
from ..draw.data import RejectedError, Work, draw, identity, work_of
from ..draw.shares import Share
from ..formula.chance import Chance
from ..formula.numbers import Value, is_number
from ..option_marks import USUAL_OPTIONS
from ..options.balance import LEEWAY, Contest, Offer, balance_of, choose
from ..options.number_rules import number_scores
from ..options.text_rules import label_scores
from ..options.wrong import Wrong, any_sets, wrong_answers, wrong_sets
from ..solver.paths import Reach
from ..solver.scope import Scope
from ..wording import LANGUAGES
from .model import Answer, Option, Question
from .request import Request, option
from .stages import Stages
from .stem import rounding
from .usual_key import count_of_usual_keys, other_fingerprints, usual_keys
from .worked import (
    answer_of,
    finish_asking,
    fit_draws,
    story_fingerprint,
    where_possible,
    wrong_option,
)

Candidate = tuple[Scope, list[Wrong]]
Scorer = Callable[[list[Wrong]], tuple[float, ...]]  # The blind rules, on a set beside its key.

MOST_PAIRS = 0.10  # The share of wrong options that may take two mistakes to explain.
_FITTED_PAIRS = 0.08  # Lower, since a fit may end a little above its ceilings.


class _Rules(NamedTuple):
    """Which sets of wrong options may be offered.

    They are relaxed in two cases. With the usual number of options, a file with too few mistakes
    for the rules gets whatever they give. With fewer options, where a likely mistake in every
    question would give the key away, a question may go without one.
    """

    options: int
    relaxed: bool

    @property
    def takes_any(self) -> bool:
        return self.relaxed and self.options == USUAL_OPTIONS

    @property
    def reach(self) -> Reach:
        return Reach.LIKELY_PAIRS if self.takes_any else Reach.BOTH_LIKELY

    def sets(
        self, scope: Scope, wrongs: list[Wrong], chance: Chance, count: int, forced: Sequence[str]
    ) -> list[list[Wrong]]:
        if self.takes_any:
            return any_sets(wrongs, scope.format, chance, count, forced, self.options)
        return wrong_sets(
            wrongs, scope.format, chance, count, forced, self.options, need_likely=not self.relaxed
        )


def make(story: Story, request: Request) -> Stages[Question]:
    scope, wrongs = _like_other_versions(story, request)
    request.used.add(identity(scope))
    yield
    answer, options = _worded(scope, wrongs, request)
    numeric = any(type(part) is int for part in wrongs[0].place)
    note = rounding(scope.format, request.lang, typed=False) if numeric else ()
    return (yield from finish_asking(request, story, scope, answer, wrongs, note, options=options))


def options_alone(story: Story, request: Request) -> list[Option]:
    """Those that `make` would give, with their mistakes named but not worked through."""
    return _worded(*_like_other_versions(story, request), request, brief=True)[1]


def _worded(
    scope: Scope, wrongs: list[Wrong], request: Request, brief: bool = False
) -> tuple[Answer, list[Option]]:
    scope.lang = request.lang
    answer = answer_of(scope)
    key = option(answer.line, (), correct=True, text=answer.text, value=answer.value)
    options = [key, *[wrong_option(scope, wrong, brief) for wrong in wrongs]]
    return answer, request.chance.shuffled(options)


def keeps_the_rules(story: Story, level: Level, options: int = USUAL_OPTIONS) -> bool:
    return not balance_of(contest(story, level, options)).relaxed


def _like_other_versions(story: Story, request: Request) -> Candidate:
    """One question sets the work for all versions. The first asks it, and so draws only once."""
    asked = story, request.level, request.options, tuple(request.mistakes), request.share
    work = None
    if request.common:
        seed = request.common.below(2**53)
        scope, wrongs, work = _common(*asked, seed)
        if request.first_version and identity(scope) not in request.used:
            return replace(scope), wrongs
    return _chosen(*asked, request.chance, request.used, work)


def _chosen(
    story: Story,
    level: Level,
    options: int,
    forced: Sequence[str],
    share: Share,
    chance: Chance,
    used: Collection[Hashable] = (),
    work: Work | None = None,
) -> Candidate:
    fitted = contest(story, level, options)
    balance = balance_of(fitted)
    rules = _Rules(options, balance.relaxed)
    reach = rules.reach

    def offers(chance: Chance, count: int) -> list[Offer[Candidate]]:
        def if_new(scope: Scope) -> list[Offer[Candidate]]:
            if identity(scope) in used:
                raise RejectedError("errors.repeated")
            sets = rules.sets(scope, wrong_answers(scope, reach), chance, count, forced)
            return _scored(scope, sets, balance.usual_keys)

        return draw(story, level, chance, story.format, if_new, work=work, share=share)

    return choose(fitted, chance, offers)


@lru_cache(maxsize=1024)
def _common(
    story: Story, level: Level, options: int, forced: tuple[str, ...], share: Share, seed: int
) -> tuple[Scope, list[Wrong], Work]:
    """A question chosen like any other, since some numbers of rows give fairer options."""
    scope, wrongs = _chosen(story, level, options, forced, share, Chance(seed))
    return scope, wrongs, work_of(story, level, scope.values)


@lru_cache(maxsize=2048)
def contest(story: Story, level: Level, options: int) -> Contest[Candidate]:
    calculation = story.calculation
    # The fit holds scores down, so a share to be reached enters it with a minus sign. A file's
    # shares are meant for the usual number of options.
    scale = min(1, (options - 1) / (USUAL_OPTIONS - 1))
    floors = [-one.share * scale for one in calculation.mistakes.values() if one.share]
    relaxed = partial(_sample, story, level, _Rules(options, relaxed=True))
    near_usual = [1 / options + LEEWAY] * count_of_usual_keys(options)
    more = calculation.words, calculation.spec.always_one_of, *other_fingerprints(story, options)
    return Contest(
        story.home,
        story_fingerprint(story, level, options, *more),
        partial(_sample, story, level, _Rules(options, relaxed=False)),
        options,
        shares=(*near_usual, _FITTED_PAIRS * (options - 1), *floors),
        usual_keys=partial(usual_keys, story, level, options),
        relaxed=relaxed if options <= USUAL_OPTIONS else None,
    )


def _sample(story: Story, level: Level, rules: _Rules, count: int) -> list[list[Offer[Candidate]]]:
    chance, usual = Chance("sets"), usual_keys(story, level, rules.options)

    def offers(scope: Scope, wrongs: list[Wrong]) -> list[Offer[Candidate]]:
        return _scored(scope, rules.sets(scope, wrongs, chance, count, ()), usual)

    return where_possible(fit_draws(story, level, rules.reach), offers)


def _scored(
    scope: Scope, sets: list[list[Wrong]], usual: tuple[float, ...]
) -> list[Offer[Candidate]]:
    """The blind rules' scores, then: the usual keys', the pairs, and each mistake with a share."""
    calculation = scope.calculation
    key = scope.values[calculation.answer]
    by_rules = _number_scorer(scope, key, usual) if is_number(key) else _label_scorer(scope, key)
    unscored = () if is_number(key) else (0,) * len(usual)
    known: dict[frozenset[Wrong], tuple[float, ...]] = {}
    offers = []
    for wrongs in sets:
        if (scores := known.get(same := frozenset(wrongs))) is None:
            made = [wrong.paths[0].mistakes for wrong in wrongs]
            scores = known[same] = by_rules(wrongs) + unscored + _by_mistakes(calculation, *made)
        offers.append(((scope, wrongs), scores))
    return offers


def _number_scorer(scope: Scope, key: Value, usual: tuple[float, ...]) -> Scorer:
    text = scope.answer_parts(key)[0]
    return lambda wrongs: number_scores([text, *sorted([one.parts[0] for one in wrongs])], usual)


def _label_scorer(scope: Scope, key: Value) -> Scorer:
    """In every language at once, since the language must not change the options."""
    known: dict[Wrong | None, list[str]] = {}  # None stands for the key.

    def worded(wrong: Wrong | None) -> list[str]:
        if wrong not in known:
            value = wrong.value if wrong else key
            known[wrong] = [scope.answer_text(value) for scope.lang in LANGUAGES]
        return known[wrong]

    def scores(wrongs: list[Wrong]) -> tuple[float, ...]:
        by_language = zip(worded(None), *map(worded, wrongs), strict=True)
        return sum(map(label_scores, by_language), ())

    return scores


@lru_cache(maxsize=16384)
def _by_mistakes(calculation: Calculation, *made: tuple[str, ...]) -> tuple[float, ...]:
    """How many options take two mistakes; then -1 for each mistake with a share that is shown."""
    wanted = [(name,) for name, mistake in calculation.mistakes.items() if mistake.share]
    return sum(map(len, made)) - len(made), *[-(one in made) for one in wanted]

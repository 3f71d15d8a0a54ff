"""How large a key tends to be, for the blind rule "nearest the usual key"."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import product
from statistics import quantiles

from ..bank.catalogue import built_in_bank
from ..bank.schema import LEVELS, Level
from ..bank.sources import Story
from ..draw.data import draw
from ..formula.chance import Chance
from ..formula.numbers import is_number
from ..option_marks import USUAL_OPTIONS
from ..solver.paths import Reach
from ..solver.scope import Scope
from .worked import fit_draws, story_fingerprint

_DRAWS = 40  # of each story at each level


@lru_cache(maxsize=8)
def usual_keys(story: Story, level: Level, options: int) -> tuple[float, ...]:
    """The median, or with few options the three quartiles."""
    if stories := _known_stories(story, options):
        keys = _keys_across(stories)
    else:
        keys = _keys(scope for scope, _ in fit_draws(story, level, Reach.BOTH_LIKELY))
    return tuple(round(key, 6) for key in quantiles(keys, n=count_of_usual_keys(options) + 1))


def count_of_usual_keys(options: int) -> int:
    """With few options, a fit that avoids one value would only move the keys' median to another."""
    return 3 if options < USUAL_OPTIONS else 1


def other_fingerprints(story: Story, options: int) -> list[str]:
    """The fingerprints of the other stories on which this story's usual key depends."""
    return _fingerprints(_known_stories(story, options))


@lru_cache(maxsize=256)
def _fingerprints(stories: tuple[Story, ...]) -> list[str]:
    return [story_fingerprint(one, level, USUAL_OPTIONS) for one, level in product(stories, LEVELS)]


def _known_stories(story: Story, options: int) -> tuple[Story, ...]:
    """Those over which the usual key is taken, or none where it is this story's own.

    Among two or three options, it is enough to know roughly how large the calculation's keys are
    in the whole bank. Among more, a guesser needs to know the story.
    """
    if options >= USUAL_OPTIONS or story.sample or not story.file.built_in:
        return ()
    sources = built_in_bank().sources(story.home.id)
    return tuple(one for one in sources if isinstance(one, Story) and "choice" in one.kinds)


@lru_cache(maxsize=8)
def _keys_across(stories: tuple[Story, ...]) -> list[float]:
    chance = Chance("usual")
    return _keys(
        draw(story, level, chance, story.format, lambda scope: scope)
        for story, level, _ in product(stories, LEVELS, range(_DRAWS))
    )


def _keys(scopes: Iterable[Scope]) -> list[float]:
    keys = [scope.values[scope.calculation.answer] for scope in scopes]
    return [float(key) for key in keys if is_number(key)] or [0, 0]

"""Whether a question can do what a sitting needs of it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from ..bank.schema import Level
from ..bank.sources import Source, Story
from ..document.text import plain
from ..document.tree import Figure, Picture
from ..document.walk import spans_in
from ..draw.data import RejectedError, draw
from ..formula.chance import Chance
from ..formula.limits import time_limit
from ..option_marks import marks
from ..options.wrong import wrong_answers, wrong_sets
from ..question.model import Question
from ..question.stages import SECONDS
from ..solver.scope import Scope
from ..wording import LANGUAGES, say

_MOST_FORCED = 2
_PROBES = 25
_NUMBER = re.compile(r"\d+(?:\.\d+)?")


def offerable(
    source: Source, level: Level, mistakes: Sequence[str], options: int
) -> tuple[str, ...]:
    """The first of those mistakes that can be options together. The bank may have lost some."""
    # Of several wrong options one stays free, to keep the set from being guessed.
    most = min(max(options - 2, 1), _MOST_FORCED)
    if not isinstance(source, Story):
        return tuple(filter(source.file.items.__contains__, mistakes))[:most]
    chosen: tuple[str, ...] = ()
    for mistake in filter(source.calculation.mistakes.__contains__, mistakes):
        if len(chosen) < most and _can_offer(source, level, (*chosen, mistake), options):
            chosen += (mistake,)
    return chosen


@lru_cache(maxsize=4096)
def _can_offer(story: Story, level: Level, mistakes: tuple[str, ...], options: int) -> bool:
    """A few draws tell. The maker of questions would give up only after thousands."""
    chance = Chance(story.id, level)

    def fits(scope: Scope) -> bool:
        try:
            return bool(
                wrong_sets(wrong_answers(scope), scope.format, chance, 1, mistakes, options)
            )
        except RejectedError:
            return False

    with time_limit(SECONDS):
        return any(draw(story, level, chance, story.format, fits) for _ in range(_PROBES))


def works_as_text(question: Question) -> bool:
    """Whether the text, with each picture's alternative, holds all that is needed."""
    # What stands in for a picture that its author did not describe.
    unnamed = {say("files.picture_option", lang, mark=m) for lang in LANGUAGES for m in marks(lang)}
    shown = [option.text for option in question.options if option.picture]
    if len(set(shown) - unnamed) < len(shown):
        return False
    pictures = [block for block in question.body if isinstance(block, Figure | Picture)]
    if not pictures:
        return True
    texts = [*(plain((span,)) for span in spans_in(question.body)), *(p.alt for p in pictures)]
    written = Counter(map(float, _NUMBER.findall(" ".join(texts))))

    def is_told(data: Any) -> bool:
        needed = Counter(_sizes(data))
        return bool(needed) and needed <= written

    return is_told(question.data) or all(
        isinstance(picture, Figure) and all(map(is_told, _to_read(picture))) for picture in pictures
    )


def _to_read(figure: Figure) -> list[Any]:
    """Its series of values or, if it has none, its single numbers. 1, 2, 3… only marks an axis."""
    data = figure.data
    if figure.kind == "dendrogram":  # The rest of a merge only names its branches.
        return [[height for *_, height in data["merges"]], *filter(None, [data.get("cut")])]
    series = [one for one in data.values() if isinstance(one, list) and any(_sizes(one))]
    return [one for one in series if one != list(range(1, len(one) + 1))] or [data]


def _sizes(data: Any) -> Iterator[float]:
    if isinstance(data, dict | list):
        for item in data.values() if isinstance(data, dict) else data:
            yield from _sizes(item)
    elif not isinstance(data, str):
        yield abs(data)

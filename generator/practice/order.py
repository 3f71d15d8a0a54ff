"""The order in which a student meets new skills."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain, islice, zip_longest

from ..bank.catalogue import Bank
from ..bank.files import read_built_in
from ..bank.sources import Source, Story
from ..wording import data_folder


def study_order(bank: Bank, sources: Iterable[Source]) -> list[str]:
    """Topics take turns, so that the basics of each come before the fine points of any."""
    topics: dict[str, dict[str, Source]] = {}
    for source in sources:
        topics.setdefault(source.topic, {}).setdefault(source.skill, source)
    turns = zip_longest(*(_within_topic(bank, skills) for skills in topics.values()))
    return list(filter(None, chain.from_iterable(turns)))


def _within_topic(bank: Bank, skills: dict[str, Source]) -> Iterator[str]:
    """The basics, then the shortest calculations; a theme of statements after every two."""

    def rank(skill: str) -> tuple[int, int]:
        source = skills[skill]
        steps = len(source.calculation.steps) if isinstance(source, Story) else 0
        return _basics().get(skill, len(_basics())), steps

    def after_parents(name: str) -> Iterator[str]:
        for parent in bank.calculation(name).spec.parents:
            yield from after_parents(parent)
        yield name

    ranked = sorted(skills, key=rank)
    worked = [skill for skill in ranked if isinstance(skills[skill], Story)]
    lineage = dict.fromkeys(name for skill in worked for name in after_parents(skill))
    calculations = filter(worked.__contains__, lineage)
    for other in (skill for skill in ranked if skill not in worked):
        yield from islice(calculations, 2)
        yield other
    yield from calculations


@cache
def _basics() -> dict[str, int]:
    topics = read_built_in(data_folder("question_bank") / "basics.toml", dict[str, list[str]])
    return {skill: place for place, skill in enumerate(chain.from_iterable(topics.values()))}

"""The order in which a topic is learnt, which the drill and a worksheet both follow."""

from collections.abc import Collection, Iterable, Iterator
from functools import cache
from itertools import chain, islice, zip_longest

from ..bank.catalogue import Bank
from ..bank.files import read_built_in
from ..bank.schema import LEVELS
from ..bank.sources import PartSet, Source, Story
from ..wording import data_folder

_STAGE = 3  # skills: two calculations and a theme of statements


def study_order(bank: Bank, sources: Iterable[Source]) -> list[str]:
    """Topics take turns, so that the basics of each come before the fine points of any."""
    turns = zip_longest(*(_within_topic(bank, skills) for skills in _by_topic(sources)))
    return list(filter(None, chain.from_iterable(turns)))


def stages(bank: Bank, sources: Iterable[Source], named: Collection[str] = ()) -> dict[str, int]:
    """How soon a worksheet asks each skill, from 0. Within a stage, chance decides.

    A topic's basics come a few at a time, and all else after them. A teacher's own questions, the
    skills `named` and sets of parts, which come only on request, are in the first stage.
    """
    found = {}
    for skills in _by_topic(sources):
        basics = [skill for skill in _within_topic(bank, skills) if skill in _basics()]
        for skill, source in skills.items():
            if skill in named or isinstance(source, PartSet) or not source.file.built_in:
                found[skill] = 0
            else:
                found[skill] = basics.index(skill) // _STAGE if skill in basics else len(_basics())
    return found


def _by_topic(sources: Iterable[Source]) -> Iterable[dict[str, Source]]:
    """Each topic's skills, with one source of each."""
    topics: dict[str, dict[str, Source]] = {}
    for source in sources:
        topics.setdefault(source.topic, {}).setdefault(source.skill, source)
    return topics.values()


def _within_topic(bank: Bank, skills: dict[str, Source]) -> Iterator[str]:
    """The basics, then the shortest calculations; a theme of statements after every two."""

    def rank(skill: str) -> tuple[int, int]:
        source = skills[skill]
        steps = len(source.calculation.steps) if type(source) is Story else 0
        hardness = LEVELS.index(source.level) - 1 if source.level else 0
        return _basics().get(skill, len(_basics())), steps + hardness

    def after_parents(bank: Bank, name: str) -> Iterator[str]:
        for parent in bank.calculation(name).spec.parents:
            yield from after_parents(bank.seen_by(bank.file(name)), parent)
        yield name

    ranked = sorted(skills, key=rank)
    worked = [skill for skill in ranked if type(skills[skill]) is Story]
    homes = {skill: bank.seen_by(skills[skill].file) for skill in worked}
    lineage = dict.fromkeys(name for skill in worked for name in after_parents(homes[skill], skill))
    calculations = filter(worked.__contains__, lineage)
    for other in (skill for skill in ranked if skill not in worked):
        yield from islice(calculations, 2)
        yield other
    yield from calculations


@cache
def _basics() -> dict[str, int]:
    topics = read_built_in(data_folder("question_bank") / "basics.toml", dict[str, list[str]])
    return {skill: place for place, skill in enumerate(chain.from_iterable(topics.values()))}

"""What a history says about a student, read from its tallies alone.

A topic's mastery is the mean over all its skills, started or not. A built-in set of parts counts
once it has been tried.
"""

from collections.abc import Iterator
from datetime import UTC, datetime

from msgspec import Struct

from ..bank.catalogue import Bank
from ..bank.index import Listed, listed_in, plain_words, shortened
from ..bank.schema import pick
from ..bank.sources import Fixed, Source, Story, TermSet
from ..document.parse import parse_line
from ..document.text import plain
from ..question import output, terms
from ..solver.feedback import mistake_name
from ..wording import say
from .history import Habit, History
from .schedule import Tally, mastery

_TITLE = 70  # characters of a fixed question


class SkillProgress(Struct, frozen=True):
    id: str
    title: str
    topic: str
    mastery: float  # From 0 to 1.
    answered: int
    correct: int
    due: datetime


class TopicProgress(Struct, frozen=True):
    id: str
    title: str
    mastery: float  # The mean over its skills, one not yet started counting as 0.
    skills: int
    started: int
    answered: int
    correct: int
    due: int


class MistakeProgress(Struct, frozen=True):
    skill: str
    title: str  # The skill's.
    id: str
    name: str
    made: int
    open: bool  # Whether the drill still offers it on purpose.


class Progress(Struct, frozen=True):
    answered: int  # In the whole history, as is `correct`.
    correct: int
    topics: list[TopicProgress]  # Those that are started first.
    mistakes: list[MistakeProgress]  # Repeated or still open; the open and frequent first.
    due: list[SkillProgress]  # The longest overdue first.
    later: list[SkillProgress]  # The soonest first.
    elsewhere: list[str]  # Skills in the history that this bank does not have.
    history: str  # The file's path.


def progress_of(history: History, bank: Bank, lang: str) -> Progress:
    history.follow(bank)
    tallies, now = history.tallies(), history.clock()
    listed: dict[str, Listed] = {}
    for name in bank.paths:
        for one in listed_in(bank, name):
            # A built-in set of parts is asked only by name, so it counts once it has been tried.
            if one.skill in tallies or not one.is_part_set or name in bank.own:
                listed.setdefault(one.skill, one)
    habits = history.habits()
    met = [*tallies, *(habit.skill for habit in habits)]
    sources = {skill: bank.source(listed[skill].id) for skill in met if skill in listed}
    started = sorted((t for t in tallies.values() if t.skill in sources), key=lambda t: t.due)
    skills = [_skill(sources[tally.skill], tally, lang, now) for tally in started]
    due = skills[: sum(tally.due <= now for tally in started)]
    topics = []
    for topic in bank.by_topic:
        count = sum(one.topic == topic for one in listed.values())
        own = [skill for skill in skills if skill.topic == topic]
        if count:
            topics.append(
                TopicProgress(
                    topic,
                    pick(bank.topic_title(topic), lang),
                    sum(skill.mastery for skill in own) / count,
                    count,
                    len(own),
                    sum(skill.answered for skill in own),
                    sum(skill.correct for skill in own),
                    sum(skill.topic == topic for skill in due),
                )
            )
    return Progress(
        sum(tally.answered for tally in tallies.values()),
        sum(tally.correct for tally in tallies.values()),
        sorted(topics, key=lambda topic: not topic.started),
        list(_mistakes(habits, sources, lang)),
        due,
        skills[len(due) :],
        [skill for skill in tallies if skill not in sources],
        str(history.path),
    )


def _skill(source: Source, tally: Tally, lang: str, now: float) -> SkillProgress:
    due = datetime.fromtimestamp(int(tally.due), UTC)
    counts = (mastery(tally, now), tally.answered, tally.correct)
    return SkillProgress(tally.skill, _title(source, lang), source.topic, *counts, due)


def _title(source: Source, lang: str) -> str:
    if isinstance(source, Fixed) and (words := plain_words(source.spec.ask, lang)):
        return shortened(words, _TITLE)  # Its title is its whole file's.
    return pick(source.calculation.title if type(source) is Story else source.title, lang)


def _mistakes(
    habits: list[Habit], sources: dict[str, Source], lang: str
) -> Iterator[MistakeProgress]:
    for habit in sorted(habits, key=lambda habit: (not habit.is_open, -habit.made)):
        source = sources.get(habit.skill)
        matters = habit.is_open or habit.made > 1
        if source and matters and (name := _name(source, habit.mistake, lang)):
            named = (_title(source, lang), habit.mistake, name)
            yield MistakeProgress(habit.skill, *named, habit.made, habit.is_open)


def _name(source: Source, mistake: str, lang: str) -> str | None:
    """None for a mistake that the bank no longer has."""
    if isinstance(source, Story):
        known = mistake in source.calculation.mistakes
        return mistake_name(source.calculation, mistake, lang) if known else None
    if isinstance(source, TermSet):
        return terms.mistake_name(source, mistake, lang) if mistake in source.file.items else None
    if reading := source.file.spec.readings.get(mistake):
        return output.mistake_name(reading, lang)
    if (pair := source.file.spec.statements.get(mistake)) is None:
        return None
    return say("question.misjudging", lang, fact=plain(parse_line(pick(pair.true, lang))))

"""What a study site covers: its skills and its exams, from the names that a teacher gave."""

from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from msgspec.structs import replace

from ..bank.catalogue import Bank, built_in_bank
from ..bank.index import shortened
from ..bank.outline import coverage_named, coverage_titled
from ..bank.schema import LEVELS, Text
from ..bank.search import files_named, select, topic_named
from ..bank.sources import Fixed, Output, Source, Story
from ..draw.data import too_few_to_share
from ..errors import UserError
from ..notices import warn
from ..paper.blueprint import Blueprint, blueprint_paths, read_blueprint
from ..paper.study_order import study_order


class Skill(NamedTuple):
    """What a student's progress is kept under. Its id is the same in every build and language."""

    id: str
    title: Text
    topic: str
    sources: tuple[Source, ...]


class Contents(NamedTuple):
    bank: Bank
    skills: dict[str, Skill]  # In the order in which to study them.
    exams: dict[str, Blueprint]
    named_exams: list[str]
    leads_with_exam: bool  # Whether a new student starts on the first exam, or on the topics.
    kept_for_exams: frozenset[Hashable]  # The numbers of stories that have too few to share.


def skill_id(source: Source) -> str:
    """A file's fixed questions on one topic are one skill."""
    return f"{source.file.id}.{source.topic}" if isinstance(source, Fixed) else source.skill


def subject_skills(blueprint: Blueprint, subject: str) -> set[str]:
    return {skill_id(source) for group in blueprint.groups[subject] for source in group.wanted}


def site_contents(bank: Bank, what: Sequence[str]) -> Contents:
    """With no names, the whole bank. A teacher's fixed questions come only by their own names."""
    named: set[Source] = set()
    sources: list[Source] = []
    exams: dict[str, Blueprint] = {}
    for name, subjects in _exams_named(bank, what).items():
        exams[name] = read_blueprint(bank, blueprint_paths(bank)[name], subjects=subjects)
        sources += _drawn_from(exams[name])
    for name in (one for one in what if not _exams_named(bank, [one])):
        sources += (found := select(bank, [name], kinds=["parts"]))
        if not any(source.file.built_in for source in found):
            named.update(found)
    if not what:
        for topic in bank.topics:
            bank.preload(topic)
        files = (name for name in bank.paths if name not in bank.on_request)
        sources = [source for name in files for source in bank.sources(name)]

    unnamed = [one for one in sources if isinstance(one, Fixed) and one not in named]
    scarce = [one for one in sources if any(_scarce_numbers(one))]
    _warn_left_out("site.fixed_left_out", [one.file.id for one in unnamed])
    _warn_left_out("site.scarce_left_out", [one.id for one in scarce])
    left_out = {*unnamed, *scarce}
    skills = _skills(bank, [one for one in dict.fromkeys(sources) if one not in left_out])
    if not skills:
        raise UserError("site.nothing")

    exams = {name: left for name in exams if (left := _without(exams[name], left_out)).groups}
    named_exams = list(exams)
    for name, blueprint in _built_in_exams():
        if all(subject_skills(blueprint, one) <= skills.keys() for one in blueprint.groups):
            exams.setdefault(name, blueprint)
    # Whether or not they are on the site: it may have other stories on their calculations.
    own = [one for name in bank.own if not bank.faults([name]) for one in bank.sources(name)]
    kept = frozenset(numbers for one in own for some in _scarce_numbers(one) for numbers in some)
    return Contents(bank, skills, exams, named_exams, bool(named_exams or not what), kept)


def _exams_named(bank: Bank, what: Sequence[str]) -> dict[str, list[str]]:
    """The blueprints among the names, each with the subjects named, or with none for them all."""
    subjects: dict[str, list[str]] = {}
    for name in what:
        if name in bank.paths or topic_named(bank, name):
            continue
        if name in blueprint_paths(bank):
            subjects.setdefault(name, []).append("")
        elif coverage := coverage_named(bank, name) or (
            not files_named(bank, name) and coverage_titled(name)
        ):
            exam, _, subject = coverage.id.partition(".")
            subjects.setdefault(exam, []).append(subject)
    return {exam: some if all(some) else [] for exam, some in subjects.items()}


def _built_in_exams() -> list[tuple[str, Blueprint]]:
    """The longest first, since a student who has not chosen is shown the first."""
    bank = built_in_bank()
    read = [(name, read_blueprint(bank, path)) for name, path in blueprint_paths(bank).items()]
    return sorted(read, key=lambda one: -one[1].size)


def _drawn_from(blueprint: Blueprint) -> Iterator[Source]:
    for groups in blueprint.groups.values():
        for group in groups:
            yield from group.wanted


def _without(blueprint: Blueprint, left_out: Collection[Source]) -> Blueprint:
    """A group that is left with nothing to ask goes, and so does a subject."""
    groups = {}
    for subject, some in blueprint.groups.items():
        kept = [
            group._replace(wanted={k: v for k, v in group.wanted.items() if k not in left_out})
            for group in some
        ]
        if kept := [group for group in kept if group.wanted]:
            groups[subject] = kept
    return blueprint._replace(
        spec=replace(blueprint.spec, subjects={k: blueprint.spec.subjects[k] for k in groups}),
        groups=groups,
        mixes={subject: mix for subject, mix in blueprint.mixes.items() if subject in groups},
    )


def _scarce_numbers(source: Source) -> Iterator[frozenset[Hashable]]:
    stories = source.stories if isinstance(source, Output) else [source]
    for story, level in product(stories, LEVELS):
        if isinstance(story, Story):
            yield too_few_to_share(story, level)


def _skills(bank: Bank, sources: Sequence[Source]) -> dict[str, Skill]:
    place = {skill: place for place, skill in enumerate(study_order(bank, sources))}
    grouped: dict[str, list[Source]] = {}
    for source in sorted(sources, key=lambda one: place[one.skill]):
        grouped.setdefault(skill_id(source), []).append(source)
    return {
        id: Skill(id, _title(some[0]), some[0].topic, tuple(some)) for id, some in grouped.items()
    }


def _title(source: Source) -> Text:
    return (source.calculation.spec.title if type(source) is Story else "") or source.title


def _warn_left_out(key: str, names: Iterable[str]) -> None:
    if listed := ", ".join(dict.fromkeys(names)):
        warn(key, names=shortened(listed, 200))

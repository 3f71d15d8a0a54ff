"""Fills a draft: from a blueprint, from topics, from the user's data, or with a chosen question."""

import zlib
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from .. import notices
from ..bank.catalogue import Bank
from ..bank.index import summary
from ..bank.schema import Kind, Level, pick
from ..bank.search import select
from ..bank.sources import Source, Story
from ..errors import UserError, unknown
from ..option_marks import USUAL_OPTIONS
from ..paper import draft_plan
from ..paper.blueprint import blueprint_paths, read_blueprint
from ..paper.draft import (
    DataFile,
    Draft,
    Settings,
    check_count,
    empty_draft,
    with_settings,
)
from ..paper.draft_plan import Asking, TopicChoice
from ..paper.draft_questions import on_data
from ..paper.model import Paper
from ..paper.plan import check_mistakes, mistakes_of
from ..paper.versions import chosen_seed
from ..paper.worksheet import exam_title
from ..solver.classes import LABELS, counts_classes
from ..solver.headers import row_inputs
from ..spreadsheets import read_tabs
from ..wording import LANGUAGES
from .arguments import language, several
from .exams import tell_earlier
from .listing import Topic, askable

_MOST_COLUMNS = 60


class Wishes(NamedTuple):
    """What the teacher chose for all the questions that are added together."""

    kinds: Sequence[Kind] = ()
    level: Level | None = None
    options: int | None = None
    mistakes: Sequence[str] = ()


def blank_draft(lang: str, is_exam: bool, seed: int | None = None) -> Draft:
    notify = notices.warn if is_exam else notices.tell
    return empty_draft(chosen_seed(seed, notify), Settings(language(lang), is_exam))


def blueprint_draft(
    bank: Bank,
    name: str,
    lang: str,
    *,
    subjects: str = "",
    options: int | None = None,
    after: Sequence[Paper] = (),
    seed: int | None = None,
) -> Draft:
    """The arguments are those of `exam`, but `name` is never taken for a path."""
    if name not in (known := blueprint_paths(bank)):
        raise unknown("blueprint", name, known)
    blueprint = read_blueprint(bank, known[name], options, several(subjects))
    check_count(blueprint.size)
    tell_earlier(after)
    seed = chosen_seed(seed, notices.warn)
    return draft_plan.from_blueprint(bank, blueprint, seed, language(lang), after)


def with_topics(
    bank: Bank, draft: Draft, counts: Sequence[tuple[Topic, Sequence[str], int]], wishes: Wishes
) -> Draft:
    """`counts` has each topic, the files to which it is narrowed, if any, and how many to ask."""
    found = [
        (topic.title, askable(bank, only or topic.names(bank), wishes.kinds, topic.title), count)
        for topic, only, count in counts
    ]
    settings = draft.settings
    if not (draft.items or settings.title or settings.is_exam):
        ids = [topic.id for topic, _, _ in counts]
        titles = {lang: exam_title(bank, ids, lang) or "" for lang in LANGUAGES}
        draft = with_settings(replace(draft, texts=(titles,)), title=titles[settings.lang])
    return _planned(bank, draft, found, wishes)


def with_data(
    bank: Bank,
    draft: Draft,
    path: Path,
    what: str,
    count: int,
    wishes: Wishes,
    columns: Mapping[str, str],
    positive: str | None,
) -> Draft:
    """As `worksheet` with `data`. The draft keeps the columns that it may draw from again."""
    from ..paper.own_data import needed_part, on_own_data

    sources = select(bank, [what] if what else [], wishes.kinds)
    suited = {one.id for one in on_own_data(sources, path, columns, not what, positive)}
    ids = tuple(source.id for source in sources)
    packed = zlib.compress(needed_part(sources, path, columns, positive))
    file = DataFile(packed, ids, tuple(columns.items()), positive)
    if file not in draft.data:
        draft = replace(draft, data=(*draft.data, file))
    found: list[Source] = [one for one in on_data(bank, file).values() if one.id in suited]
    title = UserError("editor.own_data")
    return _planned(bank, draft, [(title, found, count)], wishes, draft.data.index(file))


def _planned(
    bank: Bank,
    draft: Draft,
    topics: Sequence[tuple[object, Sequence[Source], int]],
    wishes: Wishes,
    data: int | None = None,
) -> Draft:
    check_count(len(draft.items) + sum(count for _, _, count in topics))
    kinds, mistakes, options = tuple(wishes.kinds), wishes.mistakes, wishes.options or USUAL_OPTIONS
    check_mistakes([source for _, some, _ in topics for source in some], mistakes, options)
    choices = []
    for title, sources, count in topics:
        # If any of a topic's questions have the chosen mistakes, only those are asked.
        wanted = {s: kinds or ("choice",) for s in sources if mistakes_of(s, mistakes)}
        choices.append(TopicChoice(title, wanted or {s: kinds or s.kinds for s in sources}, count))
    asking = Asking(wishes.level, options, mistakes, data)
    return draft_plan.with_topics(bank, draft, choices, asking)


@lru_cache(maxsize=4)
def data_subjects(bank: Bank, lang: str) -> dict[str, dict[str, str]]:
    """For each topic, the titles of its calculations that can be asked on a user's data."""
    found: dict[str, dict[str, str]] = {}
    for name in bank.paths:
        if summary(bank, name).calculates:
            calculation = bank.calculation(name)
            if row_inputs(calculation) or counts_classes(calculation):
                title = pick(calculation.title, lang) or name
                found.setdefault(calculation.topic, {})[name] = title
    return found


def data_columns(bank: Bank, path: Path, what: str, lang: str) -> tuple[list[str], dict[str, str]]:
    """A file's headers, and what a column can be for: the labels of the inputs, by name."""
    with notices.listening(lambda _: None):
        sheet = read_tabs(path, lambda cell: any(map(str.isalpha, cell)), "actual, predicted")[0]
    stories = (one for one in select(bank, [what] if what else []) if isinstance(one, Story))
    inputs: dict[str, str] = {}
    for calculation in dict.fromkeys(story.calculation for story in stories):
        for name, spec in row_inputs(
            LABELS if counts_classes(calculation) else calculation
        ).items():
            inputs.setdefault(name, pick(spec.label, lang) or name)
    return [*filter(None, dict.fromkeys(sheet.header.cells))][:_MOST_COLUMNS], inputs

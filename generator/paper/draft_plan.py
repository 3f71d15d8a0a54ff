"""Plans questions for a draft, from a blueprint, topics or a teacher's choice, and adds them."""

from collections.abc import Hashable, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import asdict, replace

from ..bank.catalogue import Bank
from ..bank.facts import Facts
from ..bank.schema import LEVELS, Kind, Level, pick
from ..bank.sources import Fixed, Source
from ..errors import UserError
from ..formula.chance import Chance
from .blueprint import Blueprint, BlueprintSpec, Group, header_texts
from .draft import (
    Draft,
    Drawn,
    Item,
    Section,
    Settings,
    empty_draft,
    gives_away,
    with_added,
    with_drawn,
    with_sections,
)
from .draft_paper import penalty_text
from .draft_questions import (
    draw,
    fits,
    slot_of,
    source_of,
)
from .exam import series_seed
from .exam_plan import plan_exam
from .model import Paper
from .plan import Slot, mistakes_of, plan, with_items
from .series import Earlier, Series
from .study_order import stages
from .versions import header_of, one_line

_TRIES = 20

Sources = Mapping[Source, tuple[Kind, ...]]  # Each with the kinds in which it may be asked.


class TopicChoice(NamedTuple):
    """What is asked of one topic."""

    title: object
    wanted: Sources
    size: int


class Asking(NamedTuple):
    """What holds for all the topics."""

    level: Level | None
    options: int
    mistakes: Sequence[str] = ()
    data: int | None = None  # Which of the draft's data files the sources are on.


def from_blueprint(
    bank: Bank, blueprint: Blueprint, seed: int, lang: str, after: Sequence[Paper] = ()
) -> Draft:
    spec, earlier = blueprint.spec, Earlier(bank, after)
    header = header_of(*header_texts(spec, lang))
    settings = Settings(
        lang,
        is_exam=not spec.worksheet,
        title=one_line(pick(spec.title, lang)),
        tables=spec.tables,
        note=one_line(pick(spec.note, lang)),
        minutes=spec.minutes,
        pass_mark=spec.pass_mark,
        penalty=penalty_text(blueprint.penalty),
        shuffle=bool(spec.shuffle),
        **asdict(header),
    )
    sections = [
        Section(key, (), one_line(pick(subject.title, lang)), subject.minimum)
        for key, subject in enumerate(spec.subjects.values())
    ]
    texts = [spec.title, spec.note, spec.course, spec.teacher]
    texts += [subject.title for subject in spec.subjects.values()]
    draft = replace(
        with_sections(empty_draft(seed, settings), sections),
        stream=series_seed(seed, earlier),
        series=earlier.series,
        name=blueprint.name,
        texts=tuple(text for text in texts if isinstance(text, dict)),
        count=len(sections) + blueprint.size,  # Past every stream that the plan hands out.
    )
    groups = {group.keys: group for some in blueprint.groups.values() for group in some}
    for place, slots in enumerate(plan_exam(bank, blueprint, draft.stream, earlier)):
        for slot in slots:
            wanted = groups[slot.group].wanted
            draft = _with_planned(bank, draft, slot, wanted, place, points=slot.points)
    return draft


def with_topics(
    bank: Bank, draft: Draft, topics: Sequence[TopicChoice], asking: Asking, section: int = -1
) -> Draft:
    """With more questions, planned beside those that it has."""
    for topic in topics:  # By itself first, so that a refusal can name the topic.
        try:
            plan(bank, topic.wanted, topic.size, Chance(0), asking.level, options=asking.options)
        except UserError as error:
            raise UserError("web.in_topic", topic=topic.title, problem=error) from None
    planner = exam_slots if draft.settings.is_exam else _worksheet_slots
    for slot in planner(bank, draft, topics, asking, draft.items):
        mistakes = tuple(mistakes_of(slot.source, asking.mistakes))
        slot = slot._replace(repeat=draft.count, mistakes=mistakes)
        wanted = topics[int(slot.group[0])].wanted
        draft = _with_planned(bank, draft, slot, wanted, section, asking.data)
    return draft


def exam_slots(
    bank: Bank, draft: Draft, topics: Sequence[TopicChoice], asking: Asking, beside: Sequence[Item]
) -> list[Slot]:
    groups = [
        Group((str(i),), dict(one.wanted), [None] * one.size, asking.level, asking.options, False)
        for i, one in enumerate(topics)
    ]
    blueprint = Blueprint(None, BlueprintSpec(shuffle=False), {"": groups}, {}, 0)
    seed, earlier = _chance(draft, "plan").below(2**52), earlier_papers(bank, draft.series)
    return plan_exam(bank, blueprint, seed, earlier, _slots(bank, draft, beside))[0]


def _worksheet_slots(
    bank: Bank, draft: Draft, topics: Sequence[TopicChoice], asking: Asking, beside: Sequence[Item]
) -> list[Slot]:
    """From easy to hard. The topics share a plan, or each would start with the same kinds."""
    chance, left = _chance(draft, "plan"), [topic.size for topic in topics]
    owner = {source: i for i, topic in enumerate(topics) for source in topic.wanted}
    kept, order = [slot for slot, _ in _slots(bank, draft, beside)], stages(bank, owner)
    slots: list[Slot] = []
    while any(left):  # Each round places its first slot, at least.
        unfilled = {source: topics[i].wanted[source] for source, i in owner.items() if left[i]}
        earlier = [*kept, *slots]
        for slot in plan(
            bank, unfilled, sum(left), chance, asking.level, earlier, asking.options, order
        ):
            if left[topic := owner[slot.source]]:
                left[topic] -= 1
                slots.append(slot._replace(group=(str(topic),)))
    return sorted(slots, key=lambda slot: LEVELS.index(slot.level))


def _slots(bank: Bank, draft: Draft, items: Sequence[Item]) -> list[tuple[Slot, Facts]]:
    """For a planner: what those items ask and show."""
    found = []
    for drawn in (draft.drawn[item.drawn] for item in items):
        with suppress(UserError):  # Its file is gone, so that no plan can choose it again.
            slot = slot_of(source_of(bank, draft, drawn.recipe), drawn.recipe)
            if not fits(slot.source, drawn.recipe):
                slot = slot._replace(picked=None)
            found.append((slot, Facts(frozenset(drawn.marks), frozenset(drawn.rivals))))
    return found


@lru_cache(maxsize=4)
def earlier_papers(bank: Bank, series: Series) -> Earlier:
    return Earlier(bank, series)


def _chance(draft: Draft, *purpose: str | int) -> Chance:
    return Chance(draft.stream, draft.count, *purpose)


def _with_planned(
    bank: Bank,
    draft: Draft,
    slot: Slot,
    wanted: Sources,
    section: int,
    data: int | None = None,
    **fields: object,
) -> Draft:
    """`wanted` is what it was planned from, and so what can replace it."""
    pool = tuple((source.id, kinds) for source, kinds in wanted.items())
    if pool not in draft.pools:
        draft = replace(draft, pools=(*draft.pools, pool))
    draft, drawn = new_question(bank, draft, slot, data, draft.others())
    return with_added(draft, drawn, section, pool=draft.pools.index(pool), **fields)


def new_question(
    bank: Bank,
    draft: Draft,
    slot: Slot,
    data: int | None,
    others: Sequence[Drawn],
    old: Drawn | None = None,
) -> tuple[Draft, Drawn]:
    """A question that is neither `old` nor one of the `others`, and that gives away the fewest.

    The draft is returned with its `count` raised, so that the failed tries are not made again.
    """
    used: set[Hashable] = {mark for one in others for mark in one.marks}
    taken = {one.identity for one in (*others, *filter(None, [old]))}
    asked_before = earlier_papers(bank, draft.series).items
    found: list[tuple[int, Drawn]] = []
    for attempt in range(_TRIES):
        tried = slot._replace(repeat=draft.count, preview=None) if attempt else slot
        if attempt or not slot.picked:
            # Every other try may reuse the old statements, in case all others give something away.
            avoided = used.union(old.marks) if old and attempt % 2 == 0 else used
            tried = with_items(bank, tried, _chance(draft, "items"), avoided, asked_before)[0]
        drawn = draw(bank, draft, tried, data)
        if drawn.identity not in taken:
            found.append((sum(gives_away(drawn, other) for other in others), drawn))
            # Only other statements or terms can show other facts. A plan has chosen its own.
            if not (found[-1][0] and old and tried.picked):
                break
        draft = replace(draft, count=draft.count + 1)
    if not found:
        raise UserError("editor.no_new", title=slot.source.title)
    return draft, min(found, key=lambda one: one[0])[1]


def with_chosen(
    bank: Bank, draft: Draft, slot: Slot, section: int = -1, instead: int | None = None
) -> Draft:
    """With a question that the teacher chose, at the end of a section or `instead` of an item.

    A previewed one is taken as it is. Any other is drawn to suit the rest of the paper.
    """
    others = draft.others(instead)
    slot = slot._replace(repeat=draft.count)
    asked = {(one.recipe.id, one.recipe.asks) for one in others}
    if (slot.asks or isinstance(slot.source, Fixed)) and (slot.source.id, slot.asks) in asked:
        raise UserError("editor.already_there")
    if slot.preview is None:
        draft, drawn = new_question(bank, draft, slot, None, others)
    else:
        drawn = draw(bank, draft, slot)
        if any((one.identity, one.recipe.kind) == (drawn.identity, slot.kind) for one in others):
            raise UserError("editor.already_there")
    if instead is None:
        return with_added(draft, drawn, section, by_hand=True)
    return with_drawn(draft, instead, drawn, by_hand=True)

"""Plans a draft's questions, and makes the edits that draw: add, redraw, replace and translate."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import asdict, replace

from ..bank.catalogue import Bank
from ..bank.facts import Facts
from ..bank.schema import LEVELS, Kind, Level, pick
from ..bank.search import select
from ..bank.sources import Fixed, Source
from ..errors import UserError
from ..formula.chance import Chance
from ..notices import warn
from ..question.make import asked_item
from .blueprint import Blueprint, BlueprintSpec, Group, header_texts
from .draft import (
    Draft,
    Drawn,
    Item,
    Section,
    Settings,
    empty_draft,
    gives_away,
    numbers_of,
    with_added,
    with_drawn,
    with_language,
    with_sections,
)
from .draft_paper import penalty_text
from .draft_questions import (
    Standing,
    draw,
    fits,
    on_data,
    slot_of,
    source_of,
    standing,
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
    planner = _exam_slots if draft.settings.is_exam else _worksheet_slots
    for slot in planner(bank, draft, topics, asking, draft.items):
        mistakes = tuple(mistakes_of(slot.source, asking.mistakes))
        slot = slot._replace(repeat=draft.count, mistakes=mistakes)
        wanted = topics[int(slot.group[0])].wanted
        draft = _with_planned(bank, draft, slot, wanted, section, asking.data)
    return draft


def _exam_slots(
    bank: Bank, draft: Draft, topics: Sequence[TopicChoice], asking: Asking, beside: Sequence[Item]
) -> list[Slot]:
    groups = [
        Group((str(i),), dict(one.wanted), [None] * one.size, asking.level, asking.options, False)
        for i, one in enumerate(topics)
    ]
    blueprint = Blueprint(None, BlueprintSpec(shuffle=False), {"": groups}, {}, 0)
    seed, earlier = _chance(draft, "plan").below(2**52), _earlier(bank, draft.series)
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
def _earlier(bank: Bank, series: Series) -> Earlier:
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
    draft, drawn = _new(bank, draft, slot, data, draft.others())
    return with_added(draft, drawn, section, pool=draft.pools.index(pool), **fields)


def _new(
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
    asked_before = _earlier(bank, draft.series).items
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
        draft, drawn = _new(bank, draft, slot, None, others)
    else:
        drawn = draw(bank, draft, slot)
        if any((one.identity, one.recipe.kind) == (drawn.identity, slot.kind) for one in others):
            raise UserError("editor.already_there")
    if instead is None:
        return with_added(draft, drawn, section, by_hand=True)
    return with_drawn(draft, instead, drawn, by_hand=True)


def redrawn(bank: Bank, draft: Draft, key: int) -> Draft:
    """With other numbers, statements or terms. A chosen statement or mistake stays."""
    old = draft.drawn[draft.item(key).drawn]
    others = draft.others(key)
    slot = _slot_now(bank, draft, old)._replace(repeat=draft.count, preview=None, picked=None)
    if isinstance(slot.source, Fixed):
        return with_drawn(draft, key, draw(bank, draft, slot))
    draft, new = _new(bank, draft, slot, old.recipe.data, others, old)
    if draft.settings.is_exam and any(gives_away(new, x) > gives_away(old, x) for x in others):
        raise UserError("editor.no_clean_draw")
    return with_drawn(draft, key, new)


def all_redrawn(bank: Bank, draft: Draft, seed: int) -> Draft:
    """For another term. The teacher is told which questions have no other form, and so stay."""
    draft, kept = replace(draft, seed=seed, stream=seed), list[int]()
    for key, numbers in numbers_of(draft).items():
        old = draft.drawn[draft.item(key).drawn]
        with suppress(UserError):
            draft = redrawn(bank, draft, key)
        if draft.drawn[draft.item(key).drawn].identity == old.identity:
            kept += numbers
    if kept:
        warn("editor.not_redrawn", numbers=", ".join(map(str, kept)))
    return draft


def _slot_now(bank: Bank, draft: Draft, drawn: Drawn) -> Slot:
    """Its slot, without any kind, mistake or statement that has since left its file."""
    recipe, source = drawn.recipe, source_of(bank, draft, drawn.recipe)
    slot = slot_of(source, recipe)
    try:
        asked_item(source, slot.asks)
    except UserError:
        slot = slot._replace(asks="")
    return slot._replace(
        kind=slot.kind if slot.kind in source.offered else source.kinds[0],
        level=source.level or slot.level,
        mistakes=tuple(mistakes_of(source, slot.mistakes)),
        picked=slot.picked if fits(source, recipe) else None,
    )


def updated(bank: Bank, draft: Draft, key: int) -> Draft:
    """From its file as it is now, and in the draft's language: if possible, the same question."""
    old = draft.drawn[draft.item(key).drawn]
    slot = _slot_now(bank, draft, old)
    others = [one for one in draft.others(key) if one.identity != old.identity]
    draft, new = _new(bank, draft, slot, old.recipe.data, others)
    return with_drawn(draft, key, new)


def translated(bank: Bank, draft: Draft, lang: str) -> Draft:
    """The same questions in another language. The teacher is told of those that cannot be."""
    before, draft = draft, with_language(draft, lang)
    afresh = 0
    for item in before.items:
        old = before.drawn[item.drawn]
        with suppress(UserError):  # It stays as it is, and is marked.
            draft = updated(bank, draft, item.key)
            is_sure = not old.is_copied and standing(bank, before, old) is Standing.CURRENT
            afresh += (
                not is_sure and draft.drawn[draft.item(item.key).drawn].identity != old.identity
            )
    if afresh:
        warn("editor.drawn_afresh", count=afresh)
    return draft


def replaced(bank: Bank, draft: Draft, key: int) -> Draft:
    """With another question of the same topic or group: on another skill, if there is one."""
    item = draft.item(key)
    old, beside = draft.drawn[item.drawn], [one for one in draft.items if one.key != key]
    others, recipe = [draft.drawn[one.drawn] for one in beside], old.recipe
    found: list[tuple[Draft, Drawn]] = []
    for wanted, level in _replacements(bank, draft, item):
        asking = Asking(level, recipe.options)
        with suppress(UserError):
            [slot] = _exam_slots(bank, draft, [TopicChoice("", wanted, 1)], asking, beside)
            mistakes = tuple(mistakes_of(slot.source, recipe.mistakes))
            slot = slot._replace(repeat=draft.count, mistakes=mistakes)
            found.append(_new(bank, draft, slot, recipe.data, others))
            if not any(gives_away(found[-1][1], other) for other in others):
                return with_drawn(found[-1][0], key, found[-1][1], by_hand=False)
    if not found:
        raise UserError("web.no_other")
    if draft.settings.is_exam:
        raise UserError("editor.no_clean_other")
    return with_drawn(found[0][0], key, found[0][1], by_hand=False)


def _replacements(bank: Bank, draft: Draft, item: Item) -> Iterator[tuple[Sources, Level | None]]:
    """Where to look, the most similar first."""
    old = draft.drawn[item.drawn]
    recipe = old.recipe
    pool: dict[Source, tuple[Kind, ...]] = {}
    for id, kinds in () if item.pool is None else draft.pools[item.pool]:
        with suppress(UserError):
            pool[source_of(bank, draft, replace(recipe, id=id))] = kinds
    if all(source.id == recipe.id for source in pool):
        pool = _of_its_topic(bank, draft, old)
    other = {source: kinds for source, kinds in pool.items() if source.id != recipe.id}
    unlike = {source: kinds for source, kinds in other.items() if source.skill != old.skill}
    same_kind: Sources = {
        source: (recipe.kind,) for source in unlike if recipe.kind in source.offered
    }
    choices = [same_kind, unlike, other]
    if draft.series.asked:  # What its earlier papers did not ask comes first, in whatever kind.
        usage = _earlier(bank, draft.series).usage
        choices[:0] = (
            {s: new for s in some if (new := tuple(k for k in some[s] if not usage(s, k)[0]))}
            for some in (same_kind, unlike)
        )
    for level in (recipe.level, None):  # No fixed question of that difficulty may be left.
        yield from ((wanted, level) for wanted in choices if wanted)


def _of_its_topic(bank: Bank, draft: Draft, old: Drawn) -> dict[Source, tuple[Kind, ...]]:
    if old.recipe.data is not None:
        return {one: one.kinds for one in on_data(bank, draft.data[old.recipe.data]).values()}
    topic = old.questions()[0].topic
    sources = select(bank, bank.by_topic[topic]) if topic in bank.by_topic else []
    return {
        source: source.kinds
        for source in sources
        if source.topic == topic and (source.kinds != ("parts",) or old.recipe.kind == "parts")
    }

"""Changes questions that a draft already has: redraws, updates, translates or replaces them."""

from collections.abc import Iterator
from contextlib import suppress

from msgspec.structs import replace

from ..bank.catalogue import Bank
from ..bank.schema import Kind, Level
from ..bank.search import select
from ..bank.sources import Fixed, Source
from ..errors import UserError
from ..notices import warn
from ..question.items import asked_item
from .draft import (
    Draft,
    Drawn,
    Item,
    gives_away,
    numbers_of,
    with_drawn,
    with_language,
)
from .draft_plan import Asking, Sources, TopicChoice, earlier_papers, exam_slots, new_question
from .draft_questions import (
    Standing,
    draw,
    fits,
    on_data,
    slot_of,
    source_of,
    standing,
)
from .plan import Slot, mistakes_of


def redrawn(bank: Bank, draft: Draft, key: int) -> Draft:
    """With other numbers, statements or terms. A chosen statement or mistake stays."""
    old = draft.drawn[draft.item(key).drawn]
    others = draft.others(key)
    slot = _slot_now(bank, draft, old)._replace(repeat=draft.count, preview=None, picked=None)
    if isinstance(slot.source, Fixed):
        return with_drawn(draft, key, draw(bank, draft, slot))
    draft, new = new_question(bank, draft, slot, old.recipe.data, others, old)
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
    draft, new = new_question(bank, draft, slot, old.recipe.data, others)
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
            [slot] = exam_slots(bank, draft, [TopicChoice("", wanted, 1)], asking, beside)
            mistakes = tuple(mistakes_of(slot.source, recipe.mistakes))
            slot = slot._replace(repeat=draft.count, mistakes=mistakes)
            found.append(new_question(bank, draft, slot, recipe.data, others))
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
        usage = earlier_papers(bank, draft.series).usage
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

"""Decides what a paper asks, before any number is drawn."""

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from ..bank.catalogue import Bank
from ..bank.facts import Facts, Mark
from ..bank.schema import LEVELS, Kind, Level
from ..bank.sources import Fixed, PartSet, Source, Story, TermSet, Theme
from ..errors import UserError, unknown
from ..formula.chance import Chance
from ..option_marks import USUAL_OPTIONS
from ..question.make import can_offer
from ..question.model import Question
from ..question.request import Request

# The preferred kind of each question in turn. Most are calculations.
_KINDS: tuple[Kind, ...] = (
    "choice", "concept", "number", "choice", "faulty-step",
    "choice", "concept", "claims", "choice", "formula",
)  # fmt: skip
USUAL_LEVELS: tuple[Level, ...] = ("medium", "easy", "hard", "medium")


class TooFewError(UserError):
    """There are not as many different questions as were asked for."""

    def __init__(self, count: int, level: Level | None) -> None:
        key = "errors.few_of_level" if count else "errors.none_of_level"
        super().__init__(
            key if level else "errors.few_fixed",
            count=count,
            level=level and UserError(f"web.{level}"),
        )


_Offer = tuple[Source, Kind]
_Offers = dict[str, list[_Offer]]  # By skill.


class Slot(NamedTuple):
    source: Source
    kind: Kind
    level: Level
    repeat: int  # How many earlier slots have this source; each has its own stream of chance.
    options: int = USUAL_OPTIONS
    points: float | None = None  # In all. By default a point, or each part's own.
    picked: Hashable = None  # Its statements or terms, where all versions share them.
    asks: str = ""  # A statement or a term that it must ask: see `pick_items`.
    mistakes: tuple[str, ...] = ()  # To be among its options.
    group: tuple[str, ...] = ()  # The keys of the blueprint's group that it was planned for.
    preview: int | None = None  # If its first version is one that the Bank showed: which draw.


def plan(
    bank: Bank,
    wanted: Mapping[Source, Sequence[Kind]],
    count: int,
    chance: Chance,
    level: Level | None = None,
    earlier: Sequence[Slot] = (),
    options: int = USUAL_OPTIONS,
    stages: Mapping[str, int] | None = None,
    usage: Callable[[Source, Kind], tuple[float, ...]] = lambda _, __: (),
) -> list[Slot]:
    """`count` slots, spread over skills, then kinds, then topics, then stories.

    `wanted` has the kinds in which each source may be asked, of those that it offers.
    `earlier` slots, of the same paper, count as already asked.
    With `stages`, the skills of an earlier stage are asked first, and get the easier questions.
    Of equals, that with the least `usage` on earlier papers is asked first.
    """
    stages = stages or {}
    fitting = of_level(wanted, level)
    is_narrowed = len(fitting) < len(wanted)
    levels = [USUAL_LEVELS[position % len(USUAL_LEVELS)] for position in range(count)]
    if any(stages.values()):
        levels.sort(key=LEVELS.index)
    offers: _Offers = {}
    for source in chance.shuffled(fitting):
        for kind in filter(wanted[source].__contains__, source.offered):
            offers.setdefault(source.skill, []).append((source, kind))
    if not (offers or is_narrowed):
        asked = dict.fromkeys(kind for kinds in wanted.values() for kind in kinds)
        offered = dict.fromkeys(kind for source in wanted for kind in source.offered)
        raise UserError("errors.no_such_kind", kinds=", ".join(asked), offered=", ".join(offered))
    on_offer = {kind for pairs in offers.values() for _, kind in pairs}
    kinds_in_turn = [kind for kind in _KINDS if kind in on_offer] + sorted(on_offer - set(_KINDS))
    used = Counter(key for slot in earlier for key in _keys(slot.source, slot.kind))

    def drop_used_up(skill: str) -> None:
        offers[skill] = [one for one in offers[skill] if not _is_used_up(*one, used)]

    for skill in offers.keys() & {slot.source.skill for slot in earlier}:
        drop_used_up(skill)
    slots: list[Slot] = []
    unable: dict[Level, set[_Offer]] = {}  # They have too few real wrong options.
    while (position := len(slots)) < count:
        if not (unasked := {skill: pairs for skill, pairs in offers.items() if pairs}):
            raise TooFewError(position, level if is_narrowed else None)
        turn = kinds_in_turn[position % len(kinds_in_turn)]
        # Where nothing has enough options at the planned level, another level will do.
        for at_level in [level] if level else [levels[position], *LEVELS]:
            if able := _without(unasked, unable.get(at_level)):
                break
        else:
            source, kind = next(iter(unasked.values()))[0]
            raise UserError("checking.cannot_offer", id=source.id, kind=kind, count=options)
        if level and any(source.level for source, _ in chain(*able.values())):
            # They go before those of no stated level.
            fixed = [pair for pair in chain(*able.values()) if isinstance(pair[0], Fixed)]
            able = _without(able, {pair for pair in fixed if not pair[0].level})
        priority = {skill: (used.get(("skill", skill), 0), stages.get(skill, 0)) for skill in able}
        least = min(priority.values())
        source, kind = min(
            chain(*[pairs for skill, pairs in able.items() if priority[skill] == least]),
            key=lambda pair: (usage(*pair)[:1], _cost(pair[0], pair[1], turn, used), usage(*pair)),
        )
        if options != USUAL_OPTIONS and not can_offer(bank, source, kind, at_level, options):
            unable.setdefault(at_level, set()).add((source, kind))
            continue
        slots.append(
            Slot(source, kind, source.level or at_level, used["source", source.id], options)
        )
        used.update(_keys(source, kind))
        drop_used_up(source.skill)
    return slots


def _without(offers: _Offers, unwanted: set[_Offer] | None) -> _Offers:
    if not unwanted:
        return offers
    left = {skill: [one for one in its if one not in unwanted] for skill, its in offers.items()}
    return {skill: its for skill, its in left.items() if its}


def with_items(
    bank: Bank, slot: Slot, chance: Chance, used: set[Hashable], earlier: Mapping[Mark, int]
) -> tuple[Slot, Facts]:
    """The slot with its statements or terms, if it takes any, and the facts that it would show.

    They avoid what the paper has `used` as far as they can, and then what `earlier` papers asked.
    """
    if not isinstance(slot.source, Theme | TermSet):
        return slot, slot.source.facts
    from ..question.items import pick_items

    request = Request(
        bank, slot.kind, slot.level, "", chance, used=used, options=slot.options, earlier=earlier
    )
    picked, facts = pick_items(slot.source, request, slot.asks)
    return slot._replace(picked=picked), facts


def level_and_options(question: Question) -> tuple[Level, int]:
    """What to ask for, to draw another question like this one of a record."""
    level = next((one for one in LEVELS if one == question.difficulty), LEVELS[1])
    # True or false always has two options, and the parts of a run each have their own number.
    is_chosen = question.options and question.kind != "true-false" and not question.part
    return level, len(question.options) if is_chosen else USUAL_OPTIONS


def of_level(sources: Collection[Source], level: Level | None) -> list[Source]:
    """Without the fixed questions whose author gave them another difficulty."""
    return [source for source in sources if not level or source.level in (None, level)]


def _keys(source: Source, kind: Kind) -> list[tuple[str, str]]:
    """The counts in `used` that one such question adds to."""
    return [
        ("skill", source.skill),
        ("source", source.id),
        ("topic", source.topic),
        (source.skill, kind),
    ]


def _is_used_up(source: Source, kind: Kind, used: Counter[tuple[str, str]]) -> bool:
    asked = used["source", source.id] if isinstance(source, Fixed) else used[source.skill, kind]
    return bool(asked) and asked >= source.most(kind)


def _cost(
    source: Source, kind: Kind, turn: Kind, used: Counter[tuple[str, str]]
) -> tuple[int, ...]:
    """Lower is asked first: a kind that is new to the skill, then the kind whose `turn` it is."""
    asked = used[source.skill, kind]
    # A formula has no numbers to change, so it is asked again only when nothing else is on offer.
    stale = kind == "formula" and asked > 0
    return (
        stale, asked > 0, kind != turn, asked, kind != "choice", not isinstance(source, PartSet),
        used["topic", source.topic], used["source", source.id],
    )  # fmt: skip


def check_mistakes(sources: Sequence[Source], mistakes: Sequence[str], options: int) -> None:
    """Refuses mistakes that no question has, and more than a question has wrong options."""
    stories = [source for source in sources if isinstance(source, Story)]
    known = [mistake for story in stories for mistake in story.calculation.mistakes]
    for mistake in mistakes:
        if mistake not in known:
            raise unknown("mistake", mistake, known)
    if any(len(mistakes_of(story, mistakes)) >= options for story in stories):
        raise UserError("exam.many_mistakes", high=options - 1)


def mistakes_of(source: Source, mistakes: Sequence[str]) -> list[str]:
    """Those that can be made in its questions."""
    known = source.calculation.mistakes if isinstance(source, Story) else ()
    return [mistake for mistake in mistakes if mistake in known]

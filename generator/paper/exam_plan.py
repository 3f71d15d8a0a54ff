"""Plans an exam from a blueprint, so that no question gives away another.

The plan settles each question's statements or terms too, since all versions share them.
"""

from bisect import bisect
from collections import ChainMap, Counter
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import accumulate
from typing import cast

from ..bank.catalogue import Bank
from ..bank.facts import Facts, Mark
from ..bank.files import at
from ..bank.schema import Kind, Level
from ..bank.sources import Source, TermSet, Theme
from ..errors import UserError
from ..formula.chance import Chance
from ..question import concept
from ..question.make import can_offer, pick_items
from ..question.request import Request
from ..question.term_picks import Picked
from .blueprint import Blueprint, Group, Shape
from .plan import USUAL_LEVELS, Slot, mistakes_of, of_level, plan
from .series import Earlier

_ATTEMPTS = 5
_LAST = 1000  # As if earlier papers had asked it that often.


def plan_exam(
    bank: Bank,
    blueprint: Blueprint,
    seed: int,
    earlier: Earlier | None = None,
    beside: Sequence[tuple[Slot, Facts]] = (),
) -> list[list[Slot]]:
    """The slots of each subject. No skill comes twice while its group has another to offer.

    `beside` has the questions that the paper has already, each with what it shows.
    """
    plans: list[_Planner] = []
    # An early choice may leave a later group nothing clean. Another plan then usually has none.
    while len(plans) < _ATTEMPTS and all(one.clashes for one in plans):
        plans.append(_Planner(bank, blueprint, (seed, len(plans)), earlier or Earlier(bank)))
        plans[-1].complete(beside)
    planner = min(plans, key=lambda one: one.clashes)
    subjects = []
    for name, groups in blueprint.groups.items():
        slots = [
            slot._replace(points=points, mistakes=tuple(mistakes_of(slot.source, group.mistakes)))
            for group in groups
            for slot, points in zip(planner.slots[group.keys], group.points, strict=True)
        ]
        if blueprint.spec.shuffle is True:
            slots = Chance(seed, "mix", name).shuffled(slots)
            slots.sort(key=lambda slot: slot.kind == "parts")  # The long ones last.
        subjects.append(slots)
    return subjects


def shapes_of(mix: dict[Shape, float], count: int, chance: Chance) -> list[Shape]:
    """Each shape's share of `count`, rounded up or down by chance: it is right on average."""
    shapes, start = chance.shuffled(list(mix)), chance.random()
    ends = list(accumulate(mix[shape] for shape in shapes))
    points = [(start + i) * ends[-1] / count for i in range(count)]
    return [shapes[bisect(ends, point, hi=len(ends) - 1)] for point in points]


class _Planner:
    def __init__(
        self, bank: Bank, blueprint: Blueprint, seed: tuple[int, int], earlier: Earlier
    ) -> None:
        self.bank, self.blueprint, self.seed, self.earlier = bank, blueprint, seed, earlier
        self.clashes = 0  # Questions that had to repeat a fact or a file.
        self.groups = [group for some in blueprint.groups.values() for group in some]
        self.slots: dict[tuple[str, ...], list[Slot]] = {group.keys: [] for group in self.groups}
        self._chance = Chance(*seed, "plan")
        self._used: set[Hashable] = set()
        self._skills: set[str] = set()  # Those that the paper has, or is about to.
        self._terms: set[str] = set()  # The names of those that the paper asks.
        self._repeats: Counter[str] = Counter()
        self._beside: list[Slot] = []

    def complete(self, beside: Sequence[tuple[Slot, Facts]]) -> None:
        self._beside = [self._taken(slot, facts) for slot, facts in beside]
        self.fill([group for group in self.groups if not group.is_mixed])
        for name, mix in self.blueprint.mixes.items():
            self.deal([group for group in self.blueprint.groups[name] if group.is_mixed], mix)
        self.fill(self.groups)

    def fill(self, groups: Sequence[Group]) -> None:
        """Gives each group the questions that it lacks, in any of its kinds."""
        places: list[tuple[Group, int]] = []
        for group in filter(self._room, groups):
            slots, chance = self.slots[group.keys], Chance(*self.seed, "plan", *group.keys)
            asked = [*self._beside, *(slot for some in self.slots.values() for slot in some)]
            places += [(group, i) for i in range(len(slots), len(group.points))]
            with self._placing_errors(group):
                new = plan(
                    self.bank, group.wanted, self._room(group), chance,
                    group.level, asked, group.options, wear=self.earlier.wear,
                )  # fmt: skip
            slots += [slot._replace(asks=group.asks, group=group.keys) for slot in new]
            self._skills.update(slot.source.skill for slot in slots)
        # Those with the least choice of what to show go first.
        for group, i in sorted(places, key=lambda one: _choice(self.slots[one[0].keys][one[1]])):
            slots = self.slots[group.keys]
            with self._placing_errors(group):
                planned, facts = self._drawn(slots[i])
            kinds = [planned.kind, *self._other_kinds(group, planned.kind)]
            clean = (self._clean(group, kind, planned.level) for kind in kinds)
            if self._is_new(facts) or not (other := next(filter(None, clean), None)):
                other = planned, facts
            # A group that names too few skills repeats one in every plan.
            is_short = len({source.skill for source in group.wanted}) < len(group.points)
            is_clean = self._is_new(other[1]) and not self._repeats[other[0].source.id]
            self.clashes += not (is_clean or is_short)
            slots[i] = self._taken(*other)

    def deal(self, groups: Sequence[Group], mix: dict[Shape, float]) -> None:
        """Shares a subject's shapes among its groups. What none can take is left to `fill`."""

        def offers(shape: Shape) -> tuple[bool, int]:
            able = [s for g in groups for s, kinds in g.wanted.items() if shape.kind in kinds]
            return shape.kind == "concept", len({source.skill for source in able})

        chance = self._chance
        shapes = shapes_of(mix, sum(map(self._room, groups)), chance)
        for kind, level in sorted(shapes, key={shape: offers(shape) for shape in mix}.__getitem__):
            seats = chance.shuffled([g for g in groups for _ in range(self._room(g))])
            turns = list({group.keys: group for group in seats}.values())
            for group in sorted(turns, key=partial(self._wear, kind=kind)):
                at_level = group.level or level or chance.pick(USUAL_LEVELS)
                if found := self._clean(group, kind, at_level):
                    self.slots[group.keys].append(self._taken(*found))
                    break

    def _wear(self, group: Group, kind: Kind) -> bool:
        """Whether earlier papers have asked all that it has of that kind."""
        if not self.earlier.codes:
            return False
        return all(self.earlier.wear(source, kind)[0] for source in self._able(group, kind))

    def _able(self, group: Group, kind: Kind) -> list[Source]:
        return [
            source
            for source in of_level(group.wanted, group.level)
            if kind in group.wanted[source] and kind in source.offered
            if source.skill not in self._skills
        ]

    def _room(self, group: Group) -> int:
        return len(group.points) - len(self.slots[group.keys])

    def _other_kinds(self, group: Group, kind: Kind) -> Collection[Kind]:
        kinds = (k for source, some in group.wanted.items() for k in some if k in source.offered)
        return dict.fromkeys(other for other in kinds if other not in (kind, "parts"))

    def _clean(self, group: Group, kind: Kind, level: Level) -> tuple[Slot, Facts] | None:
        """A question on a skill, and on facts, that the paper does not have."""
        able, wear = self._able(group, kind), partial(self.earlier.wear, kind=kind)
        # One story for each skill, so that a skill with many is no likelier than another.
        stories = {s.skill: s for s in sorted(self._chance.shuffled(able), key=wear, reverse=True)}
        stale: dict[int, tuple[Slot, Facts]] = {}  # The first found of each staleness.
        for source in sorted(self._chance.shuffled([*stories.values()]), key=wear):
            with self._placing_errors(group):
                if can_offer(self.bank, source, kind, level, group.options):
                    slot = Slot(source, kind, source.level or level, 0, group.options)
                    slot, facts = self._drawn(slot._replace(asks=group.asks, group=group.keys))
                    if self._is_new(facts):
                        if not (staleness := self._staleness(slot)):
                            return slot, facts
                        stale.setdefault(staleness, (slot, facts))
        return stale[min(stale)] if stale else None

    def _staleness(self, slot: Slot) -> int:
        """More for each of its statements that hints at a term, or that earlier papers asked."""
        if not isinstance(slot.source, Theme):
            return 0
        worn, pairs = self._worn(slot.source), cast(concept.Picked, slot.picked)
        return sum(worn.get((slot.source.id, name), 0) for name, _ in pairs)

    def _worn(self, source: Theme | TermSet) -> Mapping[Mark, int]:
        """A statement that only names a term that the paper asks may hint at it, so goes last."""
        texts = source.texts if isinstance(source, Theme) else {}
        hinting = [name for name, text in texts.items() if any(t in text for t in self._terms)]
        return ChainMap({(source.id, name): _LAST for name in hinting}, self.earlier.items)

    def _drawn(self, slot: Slot) -> tuple[Slot, Facts]:
        """With its statements or terms, if it has any, and all that it would show."""
        source = slot.source
        if not isinstance(source, Theme | TermSet):
            return slot, source.facts
        request = Request(
            self.bank, slot.kind, slot.level, "", self._chance,
            used=self._used, options=slot.options, earlier=self._worn(source),
        )  # fmt: skip
        picked, facts = pick_items(source, request, slot.asks)
        return slot._replace(picked=picked), facts

    def _is_new(self, facts: Facts) -> bool:
        return facts.rivals.isdisjoint(self._used)

    def _taken(self, slot: Slot, facts: Facts) -> Slot:
        self._used |= facts.marks
        self._skills.add(slot.source.skill)
        if isinstance(slot.source, TermSet) and isinstance(slot.picked, Picked):
            asked = slot.picked.terms if slot.picked.among else slot.picked.rows[0]
            self._terms.update(name for term in asked for name in slot.source.names(term))
        self._repeats[slot.source.id] += 1
        return slot._replace(repeat=self._repeats[slot.source.id] - 1)

    @contextmanager
    def _placing_errors(self, group: Group) -> Iterator[None]:
        try:
            yield
        except UserError as error:
            path = self.blueprint.path
            raise (at(path, group.keys, error) if path else error) from None


def _choice(slot: Slot) -> int:
    if slot.asks:
        return 0
    return 2 if isinstance(slot.source, Theme) else isinstance(slot.source, TermSet)

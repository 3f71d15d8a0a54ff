"""Plans an exam from a blueprint, so that no question gives away another.

The plan settles each question's statements or terms too, since all versions share them.
"""

from bisect import bisect
from collections import ChainMap, Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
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
from ..question.make import can_offer
from ..question.term_picks import Picked
from .blueprint import Blueprint, Group, Shape
from .plan import USUAL_LEVELS, Slot, mistakes_of, of_level, plan, with_items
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
    # An early choice may force a later group to repeat a fact. Another attempt usually avoids it.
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
            self.share_mix([group for group in self.blueprint.groups[name] if group.is_mixed], mix)
        self.fill(self.groups)

    def fill(self, groups: Sequence[Group]) -> None:
        """Gives each group the questions that it lacks, in any of its kinds."""
        places: list[tuple[Group, int]] = []
        for group in filter(self._lacking, groups):
            slots, chance = self.slots[group.keys], Chance(*self.seed, "plan", *group.keys)
            asked = [*self._beside, *(slot for some in self.slots.values() for slot in some)]
            places += [(group, i) for i in range(len(slots), len(group.points))]
            with self._errors_at(group):
                new = plan(
                    self.bank, group.wanted, self._lacking(group), chance,
                    group.level, asked, group.options, usage=self.earlier.usage,
                )  # fmt: skip
            slots += [slot._replace(asks=group.asks, group=group.keys) for slot in new]
            self._skills.update(slot.source.skill for slot in slots)
        # Those with the least choice of what to show go first.
        for group, i in sorted(places, key=lambda one: _freedom(self.slots[one[0].keys][one[1]])):
            slots = self.slots[group.keys]
            with self._errors_at(group):
                planned, facts = self._drawn(slots[i])
            if not self._is_new(facts):
                planned, facts = self._substitute(group, planned) or (planned, facts)
            # A group that names too few skills repeats one in every plan.
            is_short = len({source.skill for source in group.wanted}) < len(group.points)
            is_new = self._is_new(facts) and not self._repeats[planned.source.id]
            self.clashes += not (is_new or is_short)
            slots[i] = self._taken(planned, facts)

    def share_mix(self, groups: Sequence[Group], mix: dict[Shape, float]) -> None:
        """Gives the kinds and levels of a subject's mix to its groups. `fill` does what is left."""

        def offers(shape: Shape) -> tuple[bool, int]:
            """Kinds that few skills offer are placed first, and `concept` last."""
            able = [s for g in groups for s, kinds in g.wanted.items() if shape.kind in kinds]
            return shape.kind == "concept", len({source.skill for source in able})

        chance = self._chance
        shapes = shapes_of(mix, sum(map(self._lacking, groups)), chance)
        for kind, level in sorted(shapes, key={shape: offers(shape) for shape in mix}.__getitem__):
            # In a random order, in which a group that lacks more questions tends to come sooner.
            vacancies = chance.shuffled([g for g in groups for _ in range(self._lacking(g))])
            turns = list({group.keys: group for group in vacancies}.values())
            self._give(sorted(turns, key=partial(self._is_used_up, kind=kind)), kind, level)

    def _give(self, turns: Sequence[Group], kind: Kind, level: Level | None) -> None:
        """A question to the first group that has one with no old terms, or else that has any."""
        best = None
        for group in turns:
            at_level = group.level or level or self._chance.pick(USUAL_LEVELS)
            if found := self._without_repeats(group, kind, at_level):
                if not self._old_terms(found[0]):
                    best = group, found
                    break
                best = best or (group, found)
        if best:
            group, (slot, facts) = best
            self.slots[group.keys].append(self._taken(slot, facts))

    def _is_used_up(self, group: Group, kind: Kind) -> bool:
        """Whether earlier papers have asked all that it has of that kind."""
        if not self.earlier.codes:
            return False
        return all(self.earlier.usage(source, kind)[0] for source in self._able(group, kind))

    def _able(self, group: Group, kind: Kind) -> list[Source]:
        return [
            source
            for source in of_level(group.wanted, group.level)
            if kind in group.wanted[source] and kind in source.offered
            if source.skill not in self._skills
        ]

    def _lacking(self, group: Group) -> int:
        """How many more questions it needs."""
        return len(group.points) - len(self.slots[group.keys])

    def _substitute(self, group: Group, slot: Slot) -> tuple[Slot, Facts] | None:
        """Another question of the group that repeats nothing, and if possible of the same kind."""
        offered = (k for source, some in group.wanted.items() for k in some if k in source.offered)
        kinds = dict.fromkeys([slot.kind, *(kind for kind in offered if kind != "parts")])
        return next(
            filter(None, (self._without_repeats(group, kind, slot.level) for kind in kinds)), None
        )

    def _without_repeats(self, group: Group, kind: Kind, level: Level) -> tuple[Slot, Facts] | None:
        """A question on a skill, and on facts, that the paper does not have."""
        able, usage = self._able(group, kind), partial(self.earlier.usage, kind=kind)
        # One story for each skill, so that a skill with many is no likelier than another.
        stories = {s.skill: s for s in sorted(self._chance.shuffled(able), key=usage, reverse=True)}
        stale: dict[int, tuple[Slot, Facts]] = {}  # The first found of each staleness.
        for source in sorted(self._chance.shuffled([*stories.values()]), key=usage):
            with self._errors_at(group):
                if can_offer(self.bank, source, kind, level, group.options):
                    slot = Slot(source, kind, source.level or level, 0, group.options)
                    slot, facts = self._drawn(slot._replace(asks=group.asks, group=group.keys))
                    if self._is_new(facts):
                        if not (staleness := self._staleness(slot)):
                            return slot, facts
                        stale.setdefault(staleness, (slot, facts))
        return stale[min(stale)] if stale else None

    def _staleness(self, slot: Slot) -> int:
        """More for each statement that hints at a term, and for all that earlier papers asked."""
        if not isinstance(slot.source, Theme):
            return self._old_terms(slot)
        avoid, pairs = self._to_avoid(slot.source), cast(concept.Picked, slot.picked)
        return sum(avoid.get((slot.source.id, name), 0) for name, _ in pairs)

    def _old_terms(self, slot: Slot) -> int:
        """How often earlier papers asked the terms that it tests."""
        tested = slot.picked.tested if isinstance(slot.picked, Picked) else ()
        return sum(self.earlier.items[slot.source.id, term] for term in tested)

    def _to_avoid(self, source: Source) -> Mapping[Mark, int]:
        """How strongly to avoid each statement or term: by how often earlier papers asked it.

        A statement that mentions a term that this paper asks may hint at it, so it goes last.
        """
        texts = source.texts if isinstance(source, Theme) else {}
        hinting = [name for name, text in texts.items() if any(t in text for t in self._terms)]
        return ChainMap({(source.id, name): _LAST for name in hinting}, self.earlier.items)

    def _drawn(self, slot: Slot) -> tuple[Slot, Facts]:
        """With its statements or terms, if it has any, and all that it would show."""
        return with_items(self.bank, slot, self._chance, self._used, self._to_avoid(slot.source))

    def _is_new(self, facts: Facts) -> bool:
        return facts.rivals.isdisjoint(self._used)

    def _taken(self, slot: Slot, facts: Facts) -> Slot:
        """Counts the slot as being on the paper, and gives it with its `repeat`."""
        self._used |= facts.marks
        self._skills.add(slot.source.skill)
        if isinstance(slot.source, TermSet) and isinstance(slot.picked, Picked):
            asked = slot.picked.tested
            self._terms.update(name for term in asked for name in slot.source.names(term))
        self._repeats[slot.source.id] += 1
        return slot._replace(repeat=self._repeats[slot.source.id] - 1)

    @contextmanager
    def _errors_at(self, group: Group) -> Iterator[None]:
        """Adds the group's line in the blueprint to any error."""
        try:
            yield
        except UserError as error:
            path = self.blueprint.path
            raise (at(path, group.keys, error) if path else error) from None


def _freedom(slot: Slot) -> int:
    """How much choice it has of which facts to show: none, of terms (1) or of statements (2)."""
    if slot.asks:
        return 0
    return 2 if isinstance(slot.source, Theme) else isinstance(slot.source, TermSet)

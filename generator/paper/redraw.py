"""Draws a paper again from its record: the same outline, with other numbers and statements."""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple, cast

from msgspec.structs import replace

from ..bank.catalogue import Bank
from ..bank.facts import Facts, Mark
from ..bank.schema import TERM_KINDS
from ..bank.sources import Fixed, Source, TermSet, Theme
from ..errors import UserError
from ..formula.chance import Chance
from ..notices import tell, warn
from ..question import concept
from ..question.make import can_offer
from ..question.model import Question
from ..question.stages import Stages, completed
from ..question.term_picks import Picked, key_mark
from .assignments import distinct_versions
from .exam import exam_versions
from .model import Exam, Paper, Version
from .numbering import question_labels, runs
from .plan import Slot, level_and_options, with_items
from .series import identity, item_mark, items_asked
from .student import Student
from .versions import MAX_VERSIONS, Job, Progress, check_size, name_like

_REDRAWS = 20


class Seen:
    """What some versions printed."""

    def __init__(self, bank: Bank, versions: Iterable[Version]) -> None:
        self.questions: set[int] = set()  # Their `identity`s.
        self.by_label: dict[str, set[int]] = {}  # The same, for each version.
        self.ids: set[str] = set()
        self.items: Counter[Mark] = Counter()  # Statements and terms, and how often each was asked.
        for version in versions:
            own = self.by_label.setdefault(version.label, set())
            own.update(map(identity, version.questions))
            self.questions |= own
            for question in version.questions:
                self.ids.add(bank.id_now(question.id))
                self.items.update(item_mark(bank, question.id, x) for x in items_asked(question))


class Unlike(Job, frozen=True, kw_only=True):
    """A job whose questions are none of those that were `seen`."""

    seen: Seen
    # For each new version, the labels of the old ones that its students had.
    had: Sequence[Collection[str]] = ()

    def stages(self, slot: Slot, version: int, used: set[Hashable]) -> Stages[list[Question]]:
        items = (mark for mark in self.seen.items if mark[0] == slot.source.id)
        avoided = {one for mark in items for one in (mark, key_mark(*mark))}
        tried = []
        for attempt in range(1 if slot.picked or isinstance(slot.source, Fixed) else _REDRAWS):
            marks = used | avoided
            questions = completed(super().stages(slot, version + attempt * MAX_VERSIONS, marks))
            tried.append((identity(questions[0]), questions, marks))
            if tried[-1][0] not in self.seen.questions:
                break
        # A large class may have had every set of numbers. Then nobody gets their own again.
        had = [self.seen.by_label.get(one, ()) for one in self.had[version]] if self.had else []
        _, questions, marks = min(
            reversed(tried), key=lambda one: any(one[0] in old for old in had)
        )
        used |= marks - avoided
        yield  # It had to be made whole, to see whether it is new.
        return questions


def slots_like(paper: Paper, bank: Bank) -> dict[range, Slot]:
    """What each question, or run of parts, would be drawn from. The keys are planned places."""
    questions, slots = paper.versions[0].as_planned(), {}
    repeats: Counter[str] = Counter()
    for run in runs(questions):
        first = questions[run.start]
        file = first.id.partition(".")[0]
        if file not in bank.paths and file not in bank.left_out:
            raise UserError("redraw.not_in_bank", flag="--bank", title=first.title)
        try:
            source, kind = bank.source(first.id), first.kind
        except UserError as error:
            raise UserError("redraw.not_in_file", title=first.title, problem=error) from None
        if kind == "formula":  # It has no numbers to change, so the calculation is asked instead.
            kind = next((other for other in source.kinds if other != kind), "number")
        level, options = level_and_options(first)
        points = sum(questions[i].points for i in run)
        slots[run] = Slot(source, kind, level, repeats[source.id], options, points)
        repeats[source.id] += 1
    return slots


def rules_like(exam: Exam | None, sizes: Mapping[range, int]) -> Exam | None:
    """The same rules, for a paper that has so many questions in the place of each old run."""
    if exam is None:
        return None
    counted = (
        replace(subject, count=sum(size for run, size in sizes.items() if run.start in span))
        for subject, span in exam.spans()
    )
    return replace(exam, subjects=tuple(one for one in counted if one.count))


class Redraw(NamedTuple):
    """How the new paper differs from the old one, apart from its questions."""

    seed: int
    students: Sequence[Student] = ()
    versions: int | None = None  # By default, as many as before, or again one for each student.
    had: Sequence[str] = ()  # The label of each student's old version.
    after: Sequence[Paper] = ()  # Further papers whose questions are to be avoided.
    dropped: Collection[int] = ()  # Planned places, from 0, that get no question.
    keeps_fixed: bool = True  # If not, a fixed question gives way to another, or to none.
    suffix: str = ""  # For the files' names.


def redrawn_paper(old: Paper, bank: Bank, how: Redraw, progress: Progress | None = None) -> Paper:
    """With the old one's title, header, points and rules."""
    distinct = distinct_versions(old)
    # A worksheet's versions have different statements, and together may have them all.
    own = (one for one in distinct if old.exam or not how.had or one.label in how.had)
    earlier = [own, *map(distinct_versions, how.after)]
    seen = Seen(bank, (version for some in earlier for version in some))
    slots = _Planner(old, bank, seen, how).slots()
    is_one_each = old.versions[0].student is not None and len(distinct) == len(old.versions)
    check_size(1, 1 if how.versions is None else how.versions)
    count = how.versions or (is_one_each and len(how.students)) or len(distinct)
    count = min(count, len(how.students) or count)
    had = [how.had[index::count] for index in range(count)]
    job = Unlike(bank, [*slots.values()], how.seed, old.lang, True, seen=seen, had=had)
    check_size(job.size, len(how.students) or count)
    exam = rules_like(old.exam, dict(zip(slots, job.sizes, strict=True)))
    moves = exam if len(distinct) == 1 or distinct[1].order else None
    code = job.code(old.code, count, [tuple(one) for one in how.students])
    return replace(
        old,
        seed=how.seed,
        name=name_like(old, code, how.suffix),
        code=code,
        exam=exam,
        versions=exam_versions(job, count, how.students, moves, progress),
    )


class _Planner:
    """Settles the statements, terms and fixed questions, which all the new versions share."""

    def __init__(self, old: Paper, bank: Bank, seen: Seen, how: Redraw) -> None:
        self._bank, self._seen, self._how = bank, seen, how
        self._chance = Chance(how.seed, "plan")
        self._old = slots_like(old, bank)
        self._labels = question_labels(old.versions[0].as_planned(), old.lang)
        self._spans = [span for _, span in old.exam.spans()] if old.exam else []
        self._used: set[Hashable] = {m for s in self._old.values() for m in s.source.facts.marks}

    def slots(self) -> dict[range, Slot]:
        slots, dropped = {}, set(self._how.dropped)
        changes: dict[str, list[str]] = {}
        for run, slot in self._old.items():
            new: Slot | None = slot
            change = "part_dropped" if dropped.intersection(run) else ""
            if dropped.issuperset(run):
                new, change = None, "dropped"
            elif isinstance(slot.source, Theme | TermSet):
                new, is_new = self._with_items(run, slot)
                change = "" if is_new else "repeated"
            elif isinstance(slot.source, Fixed) and self._how.keeps_fixed:
                change = "fixed_kept"
            elif isinstance(slot.source, Fixed):
                new = self._other_fixed(slot)
                change = "fixed_replaced" if new else "fixed_left_out"
            if new:
                # Each has its own stream of chance, though its source may now be another's.
                slots[run] = new._replace(repeat=run.start)
            changes.setdefault(change, []).extend(self._labels[i] for i in run)
        if not slots:
            raise UserError("redraw.nothing_new", flag="--repeat-fixed")
        changes.pop("", None)
        for change, labels in changes.items():
            say = tell if change in ("dropped", "fixed_replaced") else warn
            flag = "--repeat-fixed" if change == "fixed_left_out" else ""
            say(f"redraw.{change}", numbers=", ".join(labels), flag=flag)
        return slots

    def _other_fixed(self, slot: Slot) -> Slot | None:
        """One of the same file and kind that nobody has seen, and if possible of the same level."""
        spare = [
            source
            for source in self._chance.shuffled(self._bank.sources(slot.source.file.id))
            if isinstance(source, Fixed) and slot.kind in source.offered
            if source.id not in self._seen.ids and source.id not in self._used
        ]
        if not spare:
            return None
        source = min(spare, key=lambda one: one.level != slot.source.level)
        self._used.add(source.id)
        return slot._replace(source=source, level=source.level or slot.level)

    def _with_items(self, run: range, slot: Slot) -> tuple[Slot, bool]:
        """The slot with statements or terms, and whether all are new. If not, the fewest old."""
        found: list[tuple[tuple[int, bool], Slot, Facts]] = []
        for other in self._alternatives(run, slot):
            used = self._used | self._seen.items.keys()
            with suppress(UserError):  # It has no further question of that kind.
                new, facts = with_items(self._bank, other, self._chance, used, self._seen.items)
                items = [(new.source.id, item) for item in _tested(new.picked)]
                old = sum(item in self._seen.items or item in self._used for item in items)
                faults = old, not facts.rivals.isdisjoint(self._used)
                found.append((faults, new, facts))
                if not any(faults):
                    break
        if not found:
            return slot, False
        (old, _), best, facts = min(found, key=lambda one: one[0])
        self._used |= facts.marks
        return best, not old

    def _alternatives(self, run: range, slot: Slot) -> Iterator[Slot]:
        """The slot, then others on what its subject also asked, since that was surely taught."""
        span = next((span for span in self._spans if run.start in span), None)
        beside = [s.source for at, s in self._old.items() if span is None or at.start in span]
        sources: dict[Source, None] = dict.fromkeys([slot.source, *self._chance.shuffled(beside)])
        # These are all answered by picking one option, so one can stand in for another.
        alike = ("concept", *TERM_KINDS)
        for source in sources:
            for kind in dict.fromkeys([slot.kind, *alike]) if slot.kind in alike else [slot.kind]:
                is_able = isinstance(source, Theme | TermSet) and kind in source.offered
                if is_able and can_offer(self._bank, source, kind, slot.level, slot.options):
                    yield slot._replace(source=source, kind=kind)


def _tested(picked: Hashable) -> Sequence[str]:
    """The statements or terms that a student must know to answer."""
    if isinstance(picked, Picked):
        return picked.tested
    return [name for name, _ in cast(concept.Picked, picked)]

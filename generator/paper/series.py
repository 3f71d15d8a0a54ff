"""What earlier papers asked, so that the next of a series asks other things first."""

from collections import Counter
from collections.abc import Iterable
from functools import cache

from msgspec import Struct
from msgspec.structs import replace

from ..bank.catalogue import Bank
from ..bank.facts import Mark
from ..bank.schema import Kind
from ..bank.sources import Source, TermSet, Theme
from ..option_marks import USUAL_OPTIONS
from ..question.model import Question
from .model import Paper


def items_asked(question: Question) -> list[str]:
    """The statements or terms on which it tested the student. A `term` question's are its key."""
    if question.calculation:
        return []
    if question.kind == "term":
        beside = {term for option in question.options for term in option.mistakes}
        return [term for term in question.mistake_names if term not in beside]
    return list(question.mistake_names)


def identity(question: Question) -> int:
    """Other options, or another story, do not make the same numbers a new question."""
    if question.data:
        return hash((question.calculation, repr(question.data)))
    return hash((question.stem, frozenset(option.text for option in question.options)))


class Asked(Struct, frozen=True, array_like=True):
    """All that a series needs to know of an earlier question, or of a run of parts."""

    id: str
    skill: str
    kind: Kind
    items: tuple[str, ...]


class Series(Struct, frozen=True):
    """The earlier papers, in a form that a draft can keep."""

    codes: tuple[str, ...] = ()
    asked: tuple[Asked, ...] = ()


def series_of(papers: Iterable[Paper]) -> Series:
    by_code = {paper.code: paper for paper in papers}  # Each once, in whatever language.
    asked = (
        Asked(question.id, question.skill, question.kind, tuple(items_asked(question)))
        for paper in by_code.values()
        for question in paper.versions[0].questions
        if not (question.part and question.part.place)
    )
    return Series(tuple(sorted(by_code)), tuple(asked))


def item_mark(bank: Bank, id: str, item: str) -> Mark:
    """A record's statement or term, under the names that it and its source have now."""
    id = bank.id_now(id)
    return id, bank.id_now(f"{id}.{item}").removeprefix(f"{id}.")


class Earlier:
    """How often the earlier papers asked each source, skill, statement and term."""

    def __init__(self, bank: Bank, papers: Iterable[Paper] | Series = ()) -> None:
        self.series = papers if isinstance(papers, Series) else series_of(papers)
        self.codes = self.series.codes
        questions = [replace(one, id=bank.id_now(one.id)) for one in self.series.asked]
        asked = self.series.asked
        self.items = Counter(item_mark(bank, one.id, item) for one in asked for item in one.items)
        self._sources = Counter(question.id for question in questions)
        self._skills = Counter(question.skill for question in questions)
        self._kinds = Counter((question.id, question.kind) for question in questions)
        self.usage = cache(self._usage)  # A planner asks again for every question that it places.

    def _usage(self, source: Source, kind: Kind) -> tuple[float, ...]:
        """A sort key, lower for what was asked less. It starts with 0 if something new is left."""
        times = max(self._skills[source.skill], self._sources[source.id])
        rounds: float = times
        if isinstance(source, Theme):
            asked = sorted(self.items[source.id, pair] for pair in source.file.items)
            rounds = sum(asked[:USUAL_OPTIONS]) / USUAL_OPTIONS
        elif isinstance(source, TermSet) and kind in ("term", "match"):
            rounds = min(self.items[source.id, term] for term in source.described)
        elif isinstance(source, TermSet):
            lists = source.file.spec.orders if kind == "order" else source.file.spec.groups
            rounds = self._kinds[source.id, kind] // len(lists)
        return rounds, times, self._sources[source.id]

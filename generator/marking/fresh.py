"""New questions on exactly what a student got wrong. Only this part of marking needs the bank."""

from collections.abc import Iterator
from functools import lru_cache

from ..bank.catalogue import Bank
from ..bank.schema import LEVELS, Kind, pick
from ..bank.sources import Source, Story, Theme
from ..errors import UserError
from ..formula.chance import Chance
from ..question.make import make_question
from ..question.model import Question
from ..question.request import Request

_VARIANTS = 8
_KEPT = 2048  # questions; students who made the same mistake get the same ones


class Fresh:
    def __init__(self, bank: Bank, seed: int, lang: str) -> None:
        self._bank, self._seed, self._lang = bank, seed, lang
        self._drawn = lru_cache(maxsize=_KEPT)(self._draw)

    def like(self, missed: Question, mistakes: tuple[str, ...]) -> Iterator[Question]:
        """Those on which the same mistakes are on offer, or else any of the same kind."""
        try:
            source = self._source(missed, mistakes)
        except UserError:
            return
        if not isinstance(source, Story | Theme):  # Written out whole: it has no other numbers.
            return
        ways: list[tuple[Kind, tuple[str, ...]]] = []
        if mistakes:
            # A `number` question has a trap for every mistake that its numbers can show.
            able: tuple[Kind, ...] = ("choice", "number", "concept")
            own = ["formula" if missed.kind == "formula" else able[0], *able]
            ways = [(k, mistakes) for k in source.kinds if k in own]
            ways.sort(key=lambda way: own.index(way[0]))
        ways.append((missed.kind if missed.kind in source.kinds else source.kinds[0], ()))
        for kind, forced in ways:
            for variant in range(_VARIANTS):
                question = self._drawn(source, kind, missed.difficulty, forced, variant)
                if question is None:
                    break
                if set(forced) <= question.mistake_names.keys():
                    yield question

    def _source(self, missed: Question, mistakes: tuple[str, ...]) -> Source:
        """In `claims`, the planted mistake belongs to the metric of the false claim."""
        bank = self._bank
        source = bank.source(missed.id)
        if missed.kind == "claims" and mistakes and missed.options:
            claim = missed.options[missed.key].text
            for name in bank.by_topic[source.topic]:
                if claim.startswith(f"{pick(bank.file(name).spec.title, self._lang)}: "):
                    return next(iter(bank.sources(name)), source)
        return source

    def _draw(
        self, source: Source, kind: Kind, difficulty: str, forced: tuple[str, ...], variant: int
    ) -> Question | None:
        if isinstance(source, Story) and not set(forced) <= source.calculation.mistakes.keys():
            return None
        level = next((level for level in LEVELS if level == difficulty), LEVELS[1])
        chance = Chance(self._seed, "fresh", source.id, kind, level, *forced, variant)
        request = Request(self._bank, kind, level, self._lang, chance, mistakes=forced)
        try:
            return make_question(source, request)
        except UserError:
            return None

"""What one student should look at again, and new questions on it. Only these need the bank."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from ..bank.catalogue import Bank
from ..bank.schema import LEVELS, TERM_KINDS, Kind, pick
from ..bank.sources import Fixed, Source, Story
from ..errors import UserError
from ..formula.chance import Chance
from ..option_marks import USUAL_OPTIONS
from ..paper.model import Version
from ..paper.numbering import runs
from ..paper.series import identity
from ..question.make import make_questions
from ..question.model import Question
from ..question.request import Request
from .model import Result

FEW_MISSED = 5  # Up to this many, each gets two fresh questions; beyond it, one.

_VARIANTS = 8
_KEPT = 2048  # runs; students who made the same mistake get the same ones
# These are practised as they were asked. For the others, any kind that offers the mistake will do.
_ASKED_ALIKE = ("parts", "select-all", "true-false", "written", *TERM_KINDS)

Run = Sequence[Question]  # A question that stands alone, or all the parts of one.


class Missed(NamedTuple):
    """A question, or a run of parts, that was not all right."""

    run: range  # Its positions on the student's own paper.
    positions: list[int]  # Those to look at again, the ones that were followed through included.
    fresh: list[Run]


class Fresh:
    def __init__(self, bank: Bank, seed: int, lang: str) -> None:
        self._bank, self._seed, self._lang = bank, seed, lang
        self._drawn = lru_cache(maxsize=_KEPT)(self._draw)

    def like(self, missed: Question, mistakes: tuple[str, ...]) -> Iterator[Run]:
        """Those on which the same mistakes are on offer, or else any of the same kind."""
        try:
            source = self._source(missed, mistakes)
        except UserError:
            return
        if isinstance(source, Fixed):  # Written out whole: it has no other numbers.
            return
        mistakes = tuple(map(source.file.name_now, mistakes))
        same = missed.kind if missed.kind in source.offered else source.kinds[0]
        if same in _ASKED_ALIKE:
            kinds, mistakes = [same], mistakes[:1]
        else:
            # A `number` question has a trap for every mistake that its numbers can show.
            able: list[Kind] = ["choice", "number", "concept", "output"]
            if same == "formula":
                able.insert(0, same)
            kinds = [kind for kind in able if kind in source.kinds]
        for kind, wanted in [*((kind, mistakes) for kind in kinds if mistakes), (same, ())]:
            # Every mistake that the numbers allow is a trap of some part, so none is forced there.
            forced = () if kind == "parts" else wanted
            is_counted = kind == missed.kind and kind != "parts" and missed.options
            options = len(missed.options) if is_counted else USUAL_OPTIONS
            for variant in range(_VARIANTS):
                if not (
                    run := self._drawn(source, kind, missed.difficulty, options, forced, variant)
                ):
                    break
                if any(set(wanted) <= question.mistake_names.keys() for question in run):
                    yield run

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
        self,
        source: Source,
        kind: Kind,
        difficulty: str,
        options: int,
        forced: tuple[str, ...],
        variant: int,
    ) -> Run:
        if isinstance(source, Story) and not set(forced) <= source.calculation.mistakes.keys():
            return ()
        level = next((level for level in LEVELS if level == difficulty), LEVELS[1])
        chance = Chance(self._seed, "fresh", source.id, kind, level, *forced, variant)
        request = Request(
            self._bank, kind, level, self._lang, chance, mistakes=forced, options=options
        )
        try:
            return make_questions(source, request)
        except UserError:
            return ()


def review(result: Result, version: Version, fresh: Fresh) -> list[Missed]:
    questions, verdicts = version.questions, [one.verdict for one in result.responses]
    all_runs = list(runs(questions))
    lost = {i for i, one in enumerate(verdicts) if one.outcome not in ("right", "dropped")}
    wrong = [run for run in all_runs if not lost.isdisjoint(run)]
    seen = {identity(questions[run.start]) for run in all_runs}

    def is_new(run: Run) -> bool:
        before = len(seen)
        seen.add(identity(run[0]))
        return len(seen) > before

    missed = []
    for run in wrong:
        positions = [i for i in run if i in lost]
        slip = next((i for i in positions if verdicts[i].mistakes), positions[0])
        offers = filter(is_new, fresh.like(questions[slip], verdicts[slip].mistakes))
        count = 2 if len(wrong) <= FEW_MISSED and len(run) == 1 else 1
        missed.append(Missed(run, positions, list(islice(offers, count))))
    return missed

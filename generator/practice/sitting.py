"""One sitting of the drill: what to ask next.

A skill is a calculation, a theme of statements or a set of parts. While there is anything else to
ask, a skill rests for two questions after its first turn, four after its second, and so on.
"""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from itertools import product
from threading import Lock

from ..bank.catalogue import Bank
from ..bank.schema import LEVELS, Kind, Level
from ..bank.sources import Pool, Source, TermSet
from ..errors import UserError
from ..formula.chance import Chance
from ..option_marks import USUAL_OPTIONS
from ..paper.plan import TooFewError, of_level
from ..paper.study_order import study_order
from ..question.make import can_offer, make_questions
from ..question.model import Question
from ..question.request import Request
from .attempt import Attempt
from .history import History
from .schedule import Mark, Tally, level_for, worst
from .suitable import offerable, works_as_text

# Beginners choose among options. Later they mostly type the answer, or find another's mistake.
_TERMS: dict[Kind, float] = {"term": 5, "odd-one-out": 3, "match": 1, "order": 2}
_WEIGHTS: dict[Level, dict[Kind, float]] = {
    "easy": {"choice": 30, "number": 3, **_TERMS},
    "medium": {"number": 6, "choice": 4, "formula": 2, **_TERMS},
    "hard": {"number": 8, "choice": 3, "faulty-step": 4, "claims": 2, **_TERMS, "match": 4},
}
_RARELY = 0.01
_REST = 2  # questions before a skill returns, for each time that it has been asked
_REST_IF_SKIPPED = 12


class ExhaustedError(UserError):
    """The sitting has asked every different question that it can."""


class Sitting:
    """Call `next` for each question. One that is left unanswered is skipped, and not recorded.

    A run of parts comes a part at a time, and counts as one question.
    """

    def __init__(
        self,
        bank: Bank,
        sources: Sequence[Source],
        history: History,
        *,
        lang: str,
        seed: int,
        kinds: Sequence[Kind] = (),
        level: Level | None = None,
        options: int = USUAL_OPTIONS,
        steps: bool = False,
        text_only: bool = False,
    ) -> None:
        self.bank, self.history, self.lang = bank, history, lang
        self.current: Attempt | None = None
        self.asked = 0
        self._seed, self._level, self._text_only = seed, level, text_only
        self._options, self._by_steps = options, steps
        self._run: Sequence[Question] = ()  # The question being asked, or all its parts.
        self._source: Source | None = None
        if not (sources := of_level(sources, level)):
            raise TooFewError(0, level)
        history.follow(bank)
        self._offers: dict[str, list[tuple[Source, Kind]]] = {
            skill: [] for skill in study_order(bank, sources)
        }
        for source in sources:
            asked = [kind for kind in source.offered if kind in kinds] if kinds else source.kinds
            self._offers[source.skill] += [(source, kind) for kind in asked]
        if not any(self._offers.values()):
            offered = ", ".join(dict.fromkeys(k for source in sources for k in source.offered))
            raise UserError("errors.no_such_kind", kinds=", ".join(kinds), offered=offered)
        self._used: set[Hashable] = set()
        self._used_up: set[tuple[Source, Kind, Level]] = set()
        self._drawn: set[str] = set()  # The skills of which a question has been made.
        self._times: Counter[str] = Counter()  # by skill
        self._rested_at: Counter[str] = Counter()  # How many questions must have been asked.
        self._marks: Counter[Mark] = Counter()  # Of the questions before this one.
        self._why_none = UserError("drill.needs_figures")  # If no question at all can be asked.
        self._lock = Lock()

    @property
    def marks(self) -> Counter[Mark]:
        """How this sitting's questions were marked. A run has the worst mark of its parts."""
        latest = [attempt.mark for attempt in self._attempts if attempt.mark]
        return self._marks + Counter([worst(latest)] if latest else [])

    @property
    def run_points(self) -> tuple[float, float]:
        """What the current question, with all its parts, has earned so far, and out of what."""
        results = [attempt.result for attempt in self._attempts if attempt.result]
        return sum(one.points for one in results), sum(one.points for one in self._run)

    @property
    def _attempts(self) -> list[Attempt]:
        return [*self.current.earlier, self.current] if self.current else []

    def next(self) -> Attempt:
        """The next part; else what is due, else something new, else what will be due soonest.

        Never a repeat.
        """
        with self._lock:
            if self._source and self.current and self.current.parts_left:
                return self._attempt(self._source, self.current.lang, self._attempts)
            tallies, now = self.history.tallies(), self.history.clock()
            if self._source and self.marks == self._marks:
                self._rested_at[self._source.skill] = self.asked + _REST_IF_SKIPPED

            def urgency(skill: str) -> tuple[float, ...]:
                wait = max(0, self._rested_at[skill] - self.asked)
                tally = tallies.get(skill)
                return (wait, 0 if tally.due <= now else 2, tally.due) if tally else (wait, 1)

            for skill in sorted(self._offers, key=urgency):
                for source, run in self._questions(skill, tallies.get(skill), now):
                    self._drawn.add(skill)
                    if not self._text_only or all(map(works_as_text, run)):
                        return self._ask(source, run)
            if self.asked:
                raise ExhaustedError("drill.exhausted", count=self.asked)
            raise self._why_none

    def _ask(self, source: Source, run: Sequence[Question]) -> Attempt:
        skill = source.skill
        self.asked += 1
        self._times[skill] += 1
        self._rested_at[skill] = self.asked + _REST * self._times[skill]
        if run[0].kind == "formula":  # It has no numbers to change.
            self._offers[skill] = [pair for pair in self._offers[skill] if pair[1] != "formula"]
        self._marks, self._source, self._run = self.marks, source, run
        return self._attempt(source, self.lang, ())

    def _attempt(self, source: Source, lang: str, earlier: Sequence[Attempt]) -> Attempt:
        self.current = Attempt(source, self._run[len(earlier)], self.history, lang, earlier)
        if self._by_steps:
            self.current.start_steps()
        return self.current

    def _questions(
        self, skill: str, tally: Tally | None, now: float
    ) -> Iterator[tuple[Source, list[Question]]]:
        """The skill's questions, the most fitting first. One that the caller skips is used up."""
        if not self._offers[skill]:
            return
        chance = Chance(self._seed, skill, self._times[skill])
        wanted = self._level or level_for(tally, now)
        levels = sorted(LEVELS, key=lambda one: abs(LEVELS.index(one) - LEVELS.index(wanted)))
        habits = [habit.mistake for habit in self.history.habits(skill) if habit.is_open]
        offers = chance.shuffled(self._offers[skill])
        kinds = list(dict.fromkeys(kind for _, kind in offers))
        turn = chance.weighted(kinds, [_WEIGHTS[wanted].get(kind, _RARELY) for kind in kinds])

        def forced(source: Source, kind: Kind, level: Level) -> tuple[str, ...]:
            takes_mistakes = kind == "choice" or isinstance(source, Pool)
            return offerable(source, level, habits, self._options) if takes_mistakes else ()

        offers.sort(key=lambda pair: pair[1] != turn)
        if with_habit := next((pair for pair in offers if forced(*pair, wanted)), None):
            offers.insert(0, with_habit)
        for level, (source, kind) in product(levels[:1] if self._level else levels, offers):
            if (source, kind, level) not in self._used_up:
                while run := self._make(source, kind, level, chance, forced(source, kind, level)):
                    yield source, run
                    # The next clue of a term set may need no picture.
                    if not isinstance(source, TermSet):
                        break
                self._used_up.add((source, kind, level))

    def _make(
        self, source: Source, kind: Kind, level: Level, chance: Chance, mistakes: tuple[str, ...]
    ) -> list[Question]:
        count = self._options
        if count != USUAL_OPTIONS and not can_offer(self.bank, source, kind, level, count):
            self._why_none = UserError(
                "checking.cannot_offer", id=source.id, kind=kind, count=count
            )
            return []
        request = Request(
            self.bank, kind, level, self.lang, chance,
            used=self._used, mistakes=mistakes, options=count,
        )  # fmt: skip
        try:
            return make_questions(source, request)
        except UserError:
            if mistakes:
                return self._make(source, kind, level, chance, ())
            if source.skill in self._drawn:
                return []  # It has worked before, so it has only run out of new numbers.
            raise

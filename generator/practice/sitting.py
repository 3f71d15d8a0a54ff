"""One sitting of the drill: what to ask next."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from itertools import product
from threading import Lock

from ..bank.catalogue import Bank
from ..bank.schema import LEVELS, Kind, Level
from ..bank.sources import Source
from ..errors import UserError
from ..formula.chance import Chance
from ..question.make import make_question
from ..question.model import Question
from ..question.request import Request
from .attempt import Attempt
from .history import History
from .order import study_order
from .schedule import Mark, Tally, level_for
from .suitable import offerable, works_as_text

# Beginners choose among options. Later they mostly type the answer, or find another's mistake.
_WEIGHTS: dict[Level, dict[Kind, float]] = {
    "easy": {"choice": 30, "number": 3},
    "medium": {"number": 6, "choice": 4, "formula": 2},
    "hard": {"number": 8, "choice": 3, "faulty-step": 4, "claims": 2},
}
_RARELY = 0.01
_TAKE_MISTAKES = ("choice", "concept")
_REST = 2  # questions before a skill returns, for each time that it has been asked
_REST_IF_SKIPPED = 12


class ExhaustedError(UserError):
    """The sitting has asked every different question that it can."""


class Sitting:
    """Call `next` for each question. One that is left unanswered is skipped, and not recorded."""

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
        text_only: bool = False,
    ) -> None:
        self.bank, self.history, self.lang = bank, history, lang
        self.current: Attempt | None = None
        self.asked = 0
        self._seed, self._level, self._text_only = seed, level, text_only
        self._offers: dict[str, list[tuple[Source, Kind]]] = {
            skill: [] for skill in study_order(bank, sources)
        }
        for source in sources:
            self._offers[source.skill] += [
                (source, kind) for kind in source.kinds if kind in kinds or not kinds
            ]
        if not any(self._offers.values()):
            offered = ", ".join(dict.fromkeys(k for source in sources for k in source.kinds))
            raise UserError("errors.no_such_kind", kinds=", ".join(kinds), offered=offered)
        self._used: set[Hashable] = set()
        self._spent: set[tuple[Source, Kind, Level]] = set()
        self._drawn: set[str] = set()  # The skills of which a question has been made.
        self._times: Counter[str] = Counter()  # by skill
        self._rested_at: Counter[str] = Counter()  # How many questions must have been asked.
        self._marks: Counter[Mark] = Counter()
        self._lock = Lock()

    @property
    def marks(self) -> Counter[Mark]:
        """How this sitting's answers were marked."""
        latest = self.current and self.current.mark
        return self._marks + Counter([latest] if latest else [])

    def next(self) -> Attempt:
        """What is due, else something new, else what will be due soonest. Never a repeat."""
        with self._lock:
            tallies, now = self.history.tallies(), self.history.clock()
            if self.current and not self.current.mark:
                self._rested_at[self.current.question.skill] = self.asked + _REST_IF_SKIPPED

            def urgency(skill: str) -> tuple[float, ...]:
                wait = max(0, self._rested_at[skill] - self.asked)
                tally = tallies.get(skill)
                return (wait, 0 if tally.due <= now else 2, tally.due) if tally else (wait, 1)

            for skill in sorted(self._offers, key=urgency):
                for source, question in self._questions(skill, tallies.get(skill), now):
                    self._drawn.add(skill)
                    if not self._text_only or works_as_text(question):
                        return self._ask(source, question)
            if self.asked:
                raise ExhaustedError("drill.exhausted", count=self.asked)
            raise UserError("drill.needs_figures")

    def _ask(self, source: Source, question: Question) -> Attempt:
        skill = question.skill
        self.asked += 1
        self._times[skill] += 1
        self._rested_at[skill] = self.asked + _REST * self._times[skill]
        if question.kind == "formula":  # It has no numbers to change.
            self._offers[skill] = [pair for pair in self._offers[skill] if pair[1] != "formula"]
        attempt = Attempt(source, question, self.history, self.lang)
        self._marks, self.current = self.marks, attempt
        return attempt

    def _questions(
        self, skill: str, tally: Tally | None, now: float
    ) -> Iterator[tuple[Source, Question]]:
        """The skill's questions, the most fitting first. One that is passed over is spent."""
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
            return offerable(source, level, habits) if kind in _TAKE_MISTAKES else ()

        offers.sort(key=lambda pair: pair[1] != turn)
        if luring := next((pair for pair in offers if forced(*pair, wanted)), None):
            offers.insert(0, luring)
        for level, (source, kind) in product(levels[:1] if self._level else levels, offers):
            if (source, kind, level) not in self._spent:
                if question := self._make(source, kind, level, chance, forced(source, kind, level)):
                    yield source, question
                self._spent.add((source, kind, level))

    def _make(
        self, source: Source, kind: Kind, level: Level, chance: Chance, mistakes: tuple[str, ...]
    ) -> Question | None:
        request = Request(self.bank, kind, level, self.lang, chance, None, self._used, mistakes)
        try:
            return make_question(source, request)
        except UserError:
            if mistakes:
                return self._make(source, kind, level, chance, ())
            if source.skill in self._drawn:
                return None  # It has worked before, so it has only run out of new numbers.
            raise

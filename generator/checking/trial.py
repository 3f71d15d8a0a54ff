"""Draws one skill, in one kind, many times, and reports what went wrong."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product
from math import sqrt
from typing import NamedTuple

from msgspec import Struct

from ..bank.catalogue import Bank
from ..bank.schema import LEVELS, TERM_KINDS, Kind, Level
from ..bank.sources import Fixed, Source, Story
from ..errors import UserError
from ..formula.chance import Chance
from ..formula.limits import time_limit
from ..option_marks import MAX_OPTIONS, MIN_OPTIONS, USUAL_OPTIONS
from ..question.choice import MOST_PAIRS, keeps_the_rules, options_alone
from ..question.make import can_offer, make_questions, most_lead
from ..question.model import Option, Question
from ..question.request import Request
from ..question.stages import SECONDS
from ..wording import LANGUAGES
from ..writers.html.fragments import Html
from .guessing import JUDGED, USUAL_KEY, Seen, rule_name, rule_scores, seen_among, seen_in

DRAWS = 2000
_MAIN_KINDS = ("choice", "concept", "output", *TERM_KINDS)  # These get all the draws.
_COUNTED_KINDS = (*_MAIN_KINDS, "formula", "faulty-step", "claims", "select-all")
# What the draws are divided by: for the other kinds, and for batches that are not `listed`.
_MINOR_DIVISOR = 4
# The same in a check of the whole bank. Numbers and parts have no rules to score.
_QUICK_DIVISORS = {"number": 20, "parts": 20} | dict.fromkeys(("output", *TERM_KINDS), 4)
_QUICK_UNLISTED_DIVISOR = 100
_ROUND = 250  # draws. After each, a calculation's trial ends if it is clearly fair.
_CLEARLY = 3  # standard errors below the limit
_WORKED = 200  # Later `choice` draws get their options, but no text or working.
_RENDERED = 60  # How many of the questions are also written out, to try formulas and figures.


class Trial(Struct, kw_only=True):
    skill: str
    kind: Kind
    options: int | None = None  # Where their number can be chosen.
    draws: int = 0
    failed: int = 0
    equal_options: int = 0
    unexplained: int = 0
    best_rule: str | None = None
    best_score: float | None = None
    pairs: float = 0.0  # The share of wrong options that take two mistakes.
    mistakes: dict[str, float] = {}  # The share of questions in which each stands alone.
    problems: list[str] = []
    advice: list[str] = []


class Batch(NamedTuple):
    """One skill's questions, in one kind and with one number of options."""

    ids: tuple[str, ...]
    kind: Kind
    options: int
    listed: bool  # Whether its file asks for it. If not, it is given only on request.


def subject_of(source: Source) -> str:
    """The stories of one file are tried together."""
    return source.file.id if isinstance(source, Story) else source.id


def batches(sources: Sequence[Source]) -> list[Batch]:
    groups: dict[tuple[str, Kind, int], list[Source]] = {}
    for source in sources:
        for kind in source.offered:
            counted = kind in _COUNTED_KINDS and not isinstance(source, Fixed)
            for options in range(MIN_OPTIONS, MAX_OPTIONS + 1) if counted else [USUAL_OPTIONS]:
                groups.setdefault((subject_of(source), kind, options), []).append(source)
    return [
        Batch(
            tuple([source.id for source in group]),
            kind,
            options,
            options == USUAL_OPTIONS and any(kind in source.kinds for source in group),
        )
        for (_, kind, options), group in groups.items()
    ]


def try_out(bank: Bank, batch: Batch, draws: int, lang: str, quick: bool = False) -> Trial:
    """`quick` starts with fewer draws, for the whole bank. What cannot be asked has no draws.

    If a small sample seems guessable, it is extended to all the `draws` and judged again.
    """
    divisor = usual = 1 if batch.listed and batch.kind in _MAIN_KINDS else _MINOR_DIVISOR
    if quick:
        divisor = (
            _QUICK_DIVISORS.get(batch.kind, usual) if batch.listed else _QUICK_UNLISTED_DIVISOR
        )
    sample = _Sample(bank, batch, quick)
    count = 1 if sample.is_fixed else draws // divisor
    for so_far in range(_ROUND, count, _ROUND) if quick and sample.is_story else ():
        sample.draw_up_to(so_far)
        if sample.is_clearly_fair():
            return _reported(sample, None, lang)
    sample.draw_up_to(count)
    # A listed batch's limit is not widened for a quick sample: a false alarm costs only time.
    guessable = sample.guessable(DRAWS // (divisor if batch.listed else usual))
    if guessable and (divisor > usual or not batch.listed):
        sample.draw_up_to(draws)
        guessable = sample.guessable(DRAWS)
    return _reported(sample, guessable, lang)


def first_fault(bank: Bank, source: Source) -> UserError | None:
    """A quick trial: one question at each difficulty, in the source's first kind."""
    sample = _Sample(bank, Batch((source.id,), source.kinds[0], USUAL_OPTIONS, listed=True))
    for number in range(len(LEVELS) + 1):  # The last is in the other language.
        sample.draw(number)
    return next((_placed(source, error) for error in sample.errors.values()), None)


class _Sample:
    """Draws a batch's sources, levels and languages in turn, and counts what it finds."""

    def __init__(self, bank: Bank, batch: Batch, quick: bool = False) -> None:
        self.bank, self.batch, self.quick = bank, batch, quick
        self.sources = [bank.source(one) for one in batch.ids]
        self.is_fixed = isinstance(self.sources[0], Fixed)
        self.is_story = isinstance(self.sources[0], Story)
        options = batch.options if batch.kind in _COUNTED_KINDS and not self.is_fixed else None
        self.trial = Trial(skill=subject_of(self.sources[0]), kind=batch.kind, options=options)
        self.errors: dict[Source, UserError] = {}  # A source that fails is not drawn again.
        self.seen: list[Seen] = []
        self.single_mistakes: Counter[str] = Counter()
        self.pairs = 0  # wrong options that take two mistakes
        self.usual_key_score = 0.0
        offered = [one for one in product(LEVELS, self.sources) if self._is_offered(*one)]
        self._turns = list(product(LANGUAGES, offered))
        self._drawn = 0
        self._html = Html()

    def _is_offered(self, level: Level, source: Source) -> bool:
        batch = self.batch
        try:
            return batch.listed or can_offer(self.bank, source, batch.kind, level, batch.options)
        except UserError:  # The batch with the usual number of options reports it.
            return False

    def draw_up_to(self, count: int) -> None:
        """Goes on from the last call. Each source, level and language is drawn at least once."""
        count = max(count, len(self._turns)) if self._turns else 0
        # Like after like, which is quicker.
        for number in sorted(range(self._drawn, count), key=lambda n: n % len(self._turns)):
            self.draw(number)
        self._drawn = count

    def draw(self, number: int) -> None:
        lang, (level, source) = self._turns[number % len(self._turns)]
        if source in self.errors:
            return
        self.trial.draws += 1
        batch, chance = self.batch, Chance("check", source.id, number)
        request = Request(self.bank, batch.kind, level, lang, chance, options=batch.options)
        is_brief = self.quick and number >= _WORKED and batch.kind == "choice"
        try:
            if is_brief and isinstance(source, Story):
                with time_limit(SECONDS):
                    options = options_alone(source, request)
                self._count(options, seen_among(options, lang))
                return
            for question in make_questions(source, request):
                if number < _RENDERED and batch.options == USUAL_OPTIONS:
                    _render(question, self._html)
                is_ours = question.options and not self.is_fixed and question.kind != "parts"
                self._count(question.options, seen_in(question, lang) if is_ours else None)
        except UserError as error:
            self.trial.failed += 1
            self.errors[source] = error

    def _count(self, options: Sequence[Option], seen: Seen | None) -> None:
        """`seen` is None where the options are not ours to choose."""
        wrong = [option for option in options if not option.correct]
        if seen:
            self.seen.append(seen)
            self.trial.unexplained += not all(option.why for option in wrong)
        self.trial.equal_options += len({option.text for option in options}) < len(options)
        self.single_mistakes.update(one.mistakes[0] for one in wrong if len(one.mistakes) == 1)
        self.pairs += sum(len(option.mistakes) > 1 for option in wrong)

    @property
    def pair_share(self) -> float:
        """Of the wrong options, those that take two mistakes."""
        made = self.trial.draws - self.trial.failed
        return round(self.pairs / made / (self.batch.options - 1), 3)

    def is_clearly_fair(self) -> bool:
        """Not while it has too many pairs: a small sample would be excused some of those."""
        self._score()
        score, limit = self.trial.best_score, _limit(self.batch, DRAWS, DRAWS)
        if score is None or (self.batch.kind == "choice" and self.pair_share > MOST_PAIRS):
            return False
        return score + _CLEARLY * sqrt(limit * (1 - limit) / len(self.seen)) <= limit

    def guessable(self, usual_count: int) -> UserError | None:
        """Says so if the best blind rule scores above the limit."""
        self._score()
        return _guessable(self.trial, self.batch, len(self.seen), usual_count)

    def _score(self) -> None:
        """Records the best blind rule in the trial."""
        trial, scores = self.trial, rule_scores(self.batch.kind, self.seen)
        # How near its usual size a key lies is often a fact of the subject, as for a
        # concentration. So in a teacher's file, that rule leads only to advice.
        if not self.sources[0].file.built_in:
            self.usual_key_score = scores.pop(USUAL_KEY, 0)
        if scores:
            trial.best_rule = max(scores, key=scores.__getitem__)
            trial.best_score = round(scores[trial.best_rule], 4)


def _reported(sample: _Sample, guessable: UserError | None, lang: str) -> Trial:
    """The sample's trial, with its shares of mistakes, its problems and its advice."""
    trial, batch, first = sample.trial, sample.batch, sample.sources[0]
    made = trial.draws - trial.failed
    trial.mistakes = {name: round(n / made, 3) for name, n in sample.single_mistakes.most_common()}
    problems = [*sample.errors.items(), *((first, fault) for fault in _faults(trial))]
    advice: list[UserError] = []
    if batch.kind == "choice" and isinstance(first, Story) and made:
        trial.pairs = sample.pair_share
        if batch.listed and not trial.failed:
            problems += _unbelievable(sample.sources, trial)
            if not any(mistake.likely for mistake in first.calculation.mistakes.values()):
                advice.append(UserError("checking.mark_likely"))
            if (score := sample.usual_key_score) > _limit(batch, len(sample.seen), DRAWS):
                advice.append(UserError("checking.usual_key", score=f"{score:.0%}"))
    if guessable and batch.listed:
        problems.append((first, guessable))
    elif guessable:
        advice.append(guessable)
    trial.advice = [_placed(first, one).message(lang) for one in advice]
    trial.problems = [_placed(source, problem).message(lang) for source, problem in problems]
    return trial


def _render(question: Question, html: Html) -> None:
    html.blocks((*question.body, *filter(None, [question.figure])))
    for step in question.steps:
        html.line(step.say)
        html.blocks(step.blocks)
    for option in (*question.options, *question.traps):
        html.line(option.line)
        html.blocks(option.feedback)


def _faults(trial: Trial) -> Iterator[UserError]:
    if trial.equal_options:
        yield UserError("checking.equal_options", count=trial.equal_options)
    if trial.unexplained:
        yield UserError("checking.unexplained", count=trial.unexplained)


def _unbelievable(sources: Sequence[Source], trial: Trial) -> Iterator[tuple[Source, UserError]]:
    """Where the wrong options of `choice` questions are not those that students give."""
    short = [
        source
        for source in sources
        if isinstance(source, Story) and not all(keeps_the_rules(source, one) for one in LEVELS)
    ]
    yield from ((source, UserError("checking.weak_options")) for source in short)
    if not short and trial.pairs > MOST_PAIRS + _luck(trial.draws, DRAWS) / 3:
        shares = {"share": f"{trial.pairs:.0%}", "limit": f"{MOST_PAIRS:.0%}"}
        yield sources[0], UserError("checking.many_pairs", **shares)


def _limit(batch: Batch, count: int, usual_count: int) -> float:
    """The most that a blind rule may score."""
    chance = 1 / (2 if batch.kind in JUDGED else batch.options)
    return round(chance + most_lead(batch.kind) + _luck(count, usual_count), 4)


def _luck(count: int, usual_count: int) -> float:
    """With fewer draws than usual, luck alone moves a share further."""
    return max(0, 1.5 / sqrt(count) - 1.5 / sqrt(usual_count))


def _guessable(trial: Trial, batch: Batch, count: int, usual_count: int) -> UserError | None:
    if not (trial.best_score and trial.best_rule):
        return None
    limit = _limit(batch, count, usual_count)
    if trial.best_score <= limit:
        return None
    key = (
        "checking.guessable_concept"
        if trial.kind in ("concept", "output")
        else "checking.guessable"
    )
    key = "terms.guessable" if trial.kind in TERM_KINDS else key
    return UserError(
        key if batch.listed else "checking.guessable_extra",
        kind=trial.kind,
        count=trial.options or 2,
        rule=rule_name(trial.best_rule),
        score=f"{trial.best_score:.0%}",
        limit=f"{limit:.0%}",
    )


def _placed(source: Source, problem: UserError) -> UserError:
    table = "questions" if isinstance(source, Story) else "fixed"
    name = source.id.partition(".")[2]
    pool = next((k for k in ("terms", "readings") if getattr(source.file.spec, k)), "statements")
    return source.file.at([table, name] if name else [pool], problem)

"""Draws one skill, in one kind, many times, and reports what went wrong."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import cycle, islice, product
from math import sqrt
from typing import NamedTuple

from msgspec import Struct

from ..bank.catalogue import Bank
from ..bank.schema import LEVELS, TERM_KINDS, Kind, Level
from ..bank.sources import Fixed, Source, Story
from ..errors import UserError
from ..formula.chance import Chance
from ..option_marks import MAX_OPTIONS, MIN_OPTIONS, USUAL_OPTIONS
from ..question.choice import MOST_PAIRS, keeps_the_rules
from ..question.make import can_offer, make_questions, most_lead
from ..question.model import Question
from ..question.request import Request
from ..wording import LANGUAGES
from ..writers.html.fragments import Html
from .guessing import JUDGED, USUAL_KEY, Seen, rule_name, rule_scores, seen_in

DRAWS = 2000
_MAIN_KINDS = ("choice", "concept", "output", *TERM_KINDS)  # The others get a quarter of the draws.
_COUNTED_KINDS = (*_MAIN_KINDS, "formula", "faulty-step", "claims", "select-all")
_LIGHT = 50  # times fewer draws
# So many times fewer draws, for the whole bank. Numbers and parts have no rules to score, and
# the others get all the draws if a rule passes its limit.
_SCREENED = {"number": 20, "parts": 20} | dict.fromkeys(("output", *TERM_KINDS), 4)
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


def try_out(
    bank: Bank, batch: Batch, draws: int, lang: str, lightly: bool = False, in_full: bool = False
) -> Trial:
    """`lightly` saves time, for the whole bank. What cannot be given has no draws."""
    sources, kind = [bank.source(one) for one in batch.ids], batch.kind
    is_fixed = isinstance(sources[0], Fixed)
    options = batch.options if kind in _COUNTED_KINDS and not is_fixed else None
    trial = Trial(skill=subject_of(sources[0]), kind=kind, options=options)
    share = 1 if in_full or (batch.listed and kind in _MAIN_KINDS) else 4
    fewer = (_SCREENED.get(kind, share) if batch.listed else _LIGHT) if lightly else share
    count = 1 if is_fixed else draws // fewer
    seen: list[Seen] = []
    alone: Counter[str] = Counter()
    pairs = 0
    problems: dict[Source, UserError] = {}
    for question, language in _drawn(bank, sources, batch, count, trial, problems):
        is_drawn = not is_fixed and question.kind != "parts"
        if question.options and is_drawn:
            seen.append(seen_in(question, language))
        texts = {option.text for option in question.options}
        wrong = [option for option in question.options if not option.correct]
        trial.equal_options += len(texts) < len(question.options)
        trial.unexplained += is_drawn and not all(option.why for option in wrong)
        alone.update(option.mistakes[0] for option in wrong if len(option.mistakes) == 1)
        pairs += sum(len(option.mistakes) > 1 for option in wrong)
    made = trial.draws - trial.failed
    trial.mistakes = {name: round(n / made, 3) for name, n in alone.most_common()}
    found = [*problems.items(), *((sources[0], fault) for fault in _faults(trial))]
    advice: list[UserError] = []
    if kind == "choice" and isinstance(sources[0], Story) and made:
        trial.pairs = round(pairs / made / (batch.options - 1), 3)
    scores = rule_scores(kind, seen)
    # How near its usual size a key lies is often a fact of the subject, such as a concentration.
    usual = 0 if sources[0].file.built_in else scores.pop(USUAL_KEY, 0)
    if kind == "choice" and batch.listed and isinstance(sources[0], Story) and not trial.failed:
        found += _unbelievable(sources, trial)
        if not any(mistake.likely for mistake in sources[0].calculation.mistakes.values()):
            advice.append(UserError("checking.mark_likely"))
        if usual > _limit(batch, len(seen), DRAWS):
            advice.append(UserError("checking.usual_key", score=f"{usual:.0%}"))
    if scores:
        trial.best_rule = max(scores, key=scores.__getitem__)
        trial.best_score = round(scores[trial.best_rule], 4)
    # A screening is allowed no luck, since a second look costs only time.
    is_screening = batch.listed and fewer > share
    if guessable := _guessable(
        trial, batch, len(seen), DRAWS // (fewer if is_screening else share)
    ):
        if is_screening or not (batch.listed or in_full):
            # Among so many small trials, some pass their limit by luck alone.
            return try_out(bank, batch, draws, lang, in_full=True)
        if batch.listed:
            found.append((sources[0], guessable))
        else:
            advice.append(guessable)
    trial.advice = [_placed(sources[0], one).message(lang) for one in advice]
    trial.problems = [_placed(source, problem).message(lang) for source, problem in found]
    return trial


def first_fault(bank: Bank, source: Source) -> UserError | None:
    """A quick trial: one question at each difficulty, in the source's first kind."""
    batch = Batch((source.id,), source.kinds[0], USUAL_OPTIONS, listed=True)
    trial, problems = Trial(skill=source.id, kind=batch.kind), dict[Source, UserError]()
    ways = len(LEVELS) + 1  # The last is in the other language.
    for _ in islice(_drawn(bank, [source], batch, 1, trial, problems), ways):
        pass
    return _placed(source, problems[source]) if problems else None


def _drawn(
    bank: Bank,
    sources: Sequence[Source],
    batch: Batch,
    count: int,
    trial: Trial,
    problems: dict[Source, UserError],
) -> Iterator[tuple[Question, str]]:
    """Every source, level and language in turn. A source that fails is not tried again."""

    def is_given(level: Level, source: Source) -> bool:
        try:
            return batch.listed or can_offer(bank, source, batch.kind, level, batch.options)
        except UserError:  # The batch with the usual number of options reports it.
            return False

    given = [
        (level, source) for level, source in product(LEVELS, sources) if is_given(level, source)
    ]
    ways, html = list(product(LANGUAGES, given)), Html()
    for number, (lang, (level, source)) in enumerate(islice(cycle(ways), max(count, len(ways)))):
        if source in problems:
            continue
        trial.draws += 1
        chance = Chance("check", source.id, number)
        request = Request(bank, batch.kind, level, lang, chance, options=batch.options)
        try:
            questions = make_questions(source, request)
            if number < _RENDERED and batch.options == USUAL_OPTIONS:
                for question in questions:
                    _render(question, html)
        except UserError as error:
            trial.failed += 1
            problems[source] = error
        else:
            yield from ((question, lang) for question in questions)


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

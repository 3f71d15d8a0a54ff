"""Draws the study site's questions, and names the facts that each one tests.

The draws need no seed, so the same bank always gives the same site.
"""

from collections import Counter, deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import cycle, islice
from typing import Any, NamedTuple

from ..bank.facts import Mark
from ..bank.schema import LEVELS, Kind, Level
from ..bank.sources import Fixed, Output, PartSet, Source, Story, TermSet, Theme
from ..errors import UserError
from ..formula.chance import Chance
from ..formula.numbers import from_json
from ..option_marks import MIN_OPTIONS, USUAL_OPTIONS
from ..paper.blueprint import Blueprint
from ..paper.exam import build_exam
from ..paper.model import Header, Paper
from ..question.judge import Verdict
from ..question.make import can_offer, make_questions
from ..question.model import Question
from ..question.request import Request
from .site_contents import Contents, Skill

VARIANTS = 20  # of a calculation, each with numbers of its own
MOCKS = 5  # of each exam
ORDER = "order:"  # Before the name of an order of terms, as a fact.

# The kinds of a calculation's variants.
_MIX: tuple[Kind, ...] = (
    "choice", "number", "choice", "faulty-step", "choice", "claims", "number", "choice", "parts",
    "choice", "number", "true-false", "choice", "select-all", "faulty-step", "choice", "number",
    "choice", "number", "choice",
)  # fmt: skip
_TRIES = 6  # for each question or exam that is wanted
_RUNS = 5  # of a set of parts, whose calculations have their own variants besides
_READINGS = 12  # questions on an output, unless it takes more to show every reading
_CLUES = 2  # for each term, unless it takes more to reach its figures
_MOCK_SEED = 0x5173_0000_0000_0000  # Far from any that a teacher types.

Run = list[Question]  # One question, or the parts of one.


class Drawn(NamedTuple):
    source: Source
    run: Run

    @property
    def with_numbers(self) -> Run:
        """The questions that hold all its numbers. In a set, each part has only its own."""
        return self.run if isinstance(self.source, PartSet) else self.run[:1]


Ask = Callable[..., Run]


def questions_of(contents: Contents, skill: Skill, lang: str) -> list[Drawn]:
    chance = Chance("site", skill.id)

    def ask(
        source: Source, kind: Kind, level: Level, avoided: Iterable[Hashable] = (), **more: Any
    ) -> Run:
        """Empty if it cannot be asked so, as when the site's share has no suitable numbers."""
        more.setdefault("used", {*contents.kept_for_exams, *avoided})
        request = Request(contents.bank, kind, level, lang, chance, share="site", **more)
        if can_offer(contents.bank, source, kind, level, request.options):
            with suppress(UserError):
                return make_questions(source, request)
        return []

    stories = [source for source in skill.sources if isinstance(source, Story)]
    drawn = _of_calculation(stories, ask) if stories else []
    for source in (one for one in skill.sources if one not in stories):
        drawn += [Drawn(source, run) for run in _of_source(source, ask) if run]
    return drawn


def mocks_of(contents: Contents, blueprint: Blueprint, lang: str) -> list[Paper]:
    """A series: each asks first what the earlier ones did not."""
    papers: list[Paper] = []
    faults = []
    for seed in range(_MOCK_SEED, _MOCK_SEED + MOCKS * _TRIES):
        try:
            paper = build_exam(
                contents.bank, blueprint, seed, lang,
                versions=1, header=Header(), after=papers, share="site",
            )  # fmt: skip
        except UserError as fault:  # Its plan has a small story with nothing in the site's share.
            faults.append(fault)
            continue
        if contents.kept_for_exams.isdisjoint(map(_numbers_of, paper.versions[0].questions)):
            papers.append(paper)
        if len(papers) == MOCKS:
            break
    if faults and not papers:
        raise faults[0]
    return papers


def _numbers_of(*parts: Question) -> Hashable:
    return parts[0].calculation, *(from_json(one) for part in parts for one in part.data.values())


def _of_calculation(stories: Sequence[Story], ask: Ask) -> list[Drawn]:
    """Stories and levels take turns, and each variant is of the next kind that its story has."""
    found: dict[Hashable, Drawn] = {}
    kinds, wanted = deque(_MIX), _RUNS if isinstance(stories[0], PartSet) else VARIANTS

    def add(story: Story, level: Level, avoided: Iterable[Hashable] = ()) -> bool:
        kind = next((kind for kind in kinds if kind in story.offered), story.kinds[0])
        if kind in kinds:  # It goes to the back of the queue.
            kinds.remove(kind)
            kinds.append(kind)
        run = ask(story, kind, level, avoided)
        if run and len(found) < wanted:
            drawn = Drawn(story, run)
            found.setdefault(_numbers_of(*drawn.with_numbers), drawn)
        return bool(run)

    turns = [(story, LEVELS[(i + n) % 3]) for n in range(3) for i, story in enumerate(stories)]
    for story, level in islice(cycle(turns), 2 * VARIANTS):
        if len(found) < wanted:
            add(story, level)
    # A small story repeats itself. Seeking out the rest of its numbers is slow, so it comes last.
    for story, level in sorted(turns, key=lambda turn: turn[1] != "hard"):
        for _ in range(VARIANTS):
            if len(found) == wanted or not add(story, level, found):
                break
    drawn = list(found.values())
    for extra in ("formula", "written"):
        for story in [one for one in stories if extra in one.offered][:1]:
            drawn += [Drawn(story, run) for run in [ask(story, extra, "medium")] if run]
    return drawn


def _of_source(source: Source, ask: Ask) -> Iterator[Run]:
    ask = partial(ask, source)
    if isinstance(source, Theme):
        yield from _of_theme(source, ask)
    elif isinstance(source, TermSet):
        yield from _of_terms(source, ask)
    elif isinstance(source, Output):
        yield from _of_output(source, ask)
    else:
        yield ask(source.kinds[0], source.level or "medium")


def _of_theme(theme: Theme, ask: Ask) -> Iterator[Run]:
    """Every statement by itself, and sets of them as an exam asks them."""
    pairs = theme.file.spec.statements
    shapes: list[tuple[Kind, Level]] = [
        ("concept", "medium"), ("concept", "easy"), ("select-all", "medium"),
        ("concept", "medium"), ("concept", "hard"),
    ]  # fmt: skip
    asked: Counter[Mark] = Counter()
    for kind, level in islice(cycle(shapes), max(len(pairs), len(shapes))):
        yield (run := ask(kind, level, earlier=asked))
        asked.update((theme.id, name) for question in run for name in question.mistake_names)
    for name in pairs:
        for truth in (True, False):
            yield ask("true-false", "medium", picked=((name, truth),))


def _of_terms(terms: TermSet, ask: Ask) -> Iterator[Run]:
    """Every term is the answer to some question, as far as the set has one for it."""
    spec = terms.file.spec
    keys: set[str] = set()

    def with_key(
        term: str, kind: Kind, level: Level, count: int, options: int = USUAL_OPTIONS
    ) -> Iterator[Run]:
        others = {(terms.id, other): 1 for other in spec.terms if other != term}
        found: dict[str, Run] = {}
        for _ in range(count * _TRIES):
            run = ask(kind, level, earlier=others, options=options)
            if run and tested(terms, run[0]) == [term]:
                found[run[0].stem] = run
                keys.add(term)
            if len(found) == count or not run:
                break
        yield from found.values()

    for term in terms.described if "term" in terms.kinds else ():
        # One that overlaps most of the others can only be asked among fewer options.
        for options in range(USUAL_OPTIONS, MIN_OPTIONS - 1, -1):
            if term not in keys:
                count = len(terms.prompts(term)[: None if spec.terms[term].figures else _CLUES])
                yield from with_key(term, "term", "medium", count, options)
    used: set[Hashable] = set()
    for _ in range(int(terms.most("odd-one-out"))):
        yield (run := ask("odd-one-out", "medium", used=used))
        if not run:
            break
        keys.update(tested(terms, run[0]))
    for term in dict.fromkeys(one for group in spec.groups.values() for one in group.members):
        if term not in keys:
            yield from with_key(term, "odd-one-out", "easy", 1)
    used = set()
    for turn in range(len(terms.described) // 3 if "match" in terms.kinds else 0):
        yield ask("match", LEVELS[1 + turn % 2], used=used)
    shown: Counter[Mark] = Counter()
    for level in LEVELS if spec.orders else ():
        used = set()
        for _ in spec.orders:
            yield (run := ask("order", level, used=used, earlier=shown))
            shown.update((terms.id, term) for question in run for term in question.mistake_names)


def _of_output(output: Output, ask: Ask) -> Iterator[Run]:
    shown: Counter[Mark] = Counter()
    for turn in range(_READINGS * _TRIES):
        if turn >= _READINGS and len(shown) == len(output.file.spec.readings):
            break
        yield (run := ask("output", LEVELS[turn % 3], earlier=shown))
        shown.update((output.id, name) for question in run for name in question.mistake_names)


def tested(source: Source, question: Question) -> list[str]:
    """The facts of its skill that a right answer shows to be known. "" is the skill as a whole."""
    names = list(question.mistake_names)
    if isinstance(source, Fixed):
        return [source.id.partition(".")[2]]
    if not isinstance(source, Theme | TermSet):
        # Neither a formula nor a self-marked sentence shows that the student can work it out.
        return [] if question.kind in ("formula", "written") else [""]
    if question.kind == "order":
        orders = source.file.spec.orders.items()
        return [ORDER + next(k for k, order in orders if {*names} <= {*order.terms})]
    if question.kind == "match":  # The terms that are described come first.
        return names[: len(question.steps[0].blocks)]
    if question.kind in ("true-false", "select-all") or question.steps:
        return names
    beside = {name for option in question.options for name in option.mistakes}
    return [name for name in names if name not in beside]


def missed(source: Source, question: Question, verdict: Verdict) -> list[str]:
    """The facts that a wrong answer puts in the notebook."""
    facts = tested(source, question) or [""]
    if not isinstance(source, Theme) or not verdict.mistakes:
        return facts
    # Where one statement is to be picked, the one passed over was misjudged as well.
    return [*(facts if {*facts}.isdisjoint(verdict.mistakes) else ()), *verdict.mistakes]

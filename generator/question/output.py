"""`output`: which reading of a printed output, a table or a figure is right, or is NOT?

The readings are pairs of statements, as in a theme, but about the numbers of one draw.
"""

from __future__ import annotations  # Or an inner function's would be worked out on every call.

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial
from typing import NamedTuple

from ..bank.schema import Level, Reading, ours, pick
from ..bank.sources import Output, Story
from ..document.parse import parse_line
from ..document.text import plain
from ..document.tree import Line
from ..draw.data import RejectedError, draw, recipe_formulas
from ..errors import UserError
from ..formula.chance import Chance
from ..formula.evaluate import evaluate
from ..formula.functions.registry import cells
from ..formula.numbers import is_number, settled
from ..formula.syntax import parse
from ..options.balance import FIT_DRAWS, Contest, Offer, choose, fingerprint
from ..solver.scope import Scope
from ..wording import LANGUAGES, PLACEHOLDER, say
from .concept import (
    Picked,
    Statement,
    draw_statements,
    facts_of,
    has_statements,
    identity_of,
    option_truths,
    statement_option,
    statement_scores,
)
from .model import Question
from .request import Request, asking, finish
from .stem import conventions, setting, with_notes

_FIT_REUSE = 4  # In a fit, each draw of numbers serves for this many draws of readings.
# A value this near a tie, in units of its last place, may round the other way from the output's
# own digits: 3.2496 is printed as 3.25, which a student rounds to 3.3.
_NEAR_TIE = 0.06


class _Draw(NamedTuple):
    """One story's numbers, and what can be said about them."""

    story: Story
    scope: Scope
    # For each reading that these numbers make clear, its two statements in each language.
    texts: dict[Statement, tuple[str, ...]]
    identity: int  # A hash of the story and its numbers.


Candidate = tuple[_Draw, Picked]  # The key comes first.


def make(source: Output, request: Request) -> Question:
    lang, level = request.lang, request.level

    def offers(chance: Chance, count: int) -> list[Offer[Candidate]]:
        story = chance.pick(source.stories)
        # Versions need different numbers of draws, which must not move their shared stream.
        readings = Chance(chance.below(2**52))

        def use(scope: Scope) -> list[Offer[Candidate]]:
            drawn = _with_texts(story, scope)
            return _offers(source, drawn, level, request.options, readings, count, request)

        return draw(story, level, request.chance, story.format, use, share=request.share)

    drawn, statements = choose(contest(source, level, request.options), request.stream, offers)
    request.used.update(facts_of(source, statements).marks)
    request.used.add(identity_of(source, statements, drawn.identity))
    scope, pairs = replace(drawn.scope, lang=lang), source.file.spec.readings
    options = []
    for place, (name, is_true) in enumerate(statements):
        pair = pairs[name]
        text, why = scope.say(pair.true if is_true else pair.false), scope.say(pair.why)
        options.append(statement_option((name, is_true), text, why, place == 0, lang))
    about = scope.say(source.file.spec.about or ours("output.this"))
    ask = asking(source, "output.right" if level == "easy" else "output.not_right", lang, about)
    body = setting(drawn.story, scope) + with_notes((ask,), conventions(drawn.story, scope), lang)
    names = {name: mistake_name(pairs[name], lang) for name, _ in statements}
    return finish(request, source, body, (), options=request.chance.shuffled(options), names=names)


def mistake_name(reading: Reading, lang: str) -> str:
    """The same for every draw, since a report adds up a class's different versions."""
    line: Line = parse_line(PLACEHOLDER.sub("…", pick(reading.name or reading.true, lang)))
    return plain(line) if reading.name else say("question.misjudging", lang, fact=plain(line))


@lru_cache(maxsize=1024)
def contest(source: Output, level: Level, options: int) -> Contest[Candidate]:
    def sample(count: int) -> list[list[Offer[Candidate]]]:
        chance, found = Chance("fit"), []
        if has_statements(source, options):
            for drawn in _fit_draws(source, level) * _FIT_REUSE:
                with suppress(RejectedError):
                    found.append(_offers(source, drawn, level, options, chance, count))
        return found

    spec, calculation = source.file.spec, source.stories[0].calculation
    pairs = [(k, v.true, v.false, v.when, v.clashes) for k, v in spec.readings.items()]
    steps = [(k, v.formula, v.decimals, v.style) for k, v in calculation.steps.items()]
    stories = [
        ([*map(repr, recipe_formulas(one, level).items())], one.spec.require, one.words)
        for one in source.stories
    ]
    decisive = ("output", level == "easy", pairs, steps, spec.require, stories)
    return Contest(source.file, fingerprint(*decisive, options=options), sample, options)


@lru_cache(maxsize=4)
def _fit_draws(source: Output, level: Level) -> list[_Draw]:
    chance = Chance("fit", "numbers")
    stories = [chance.pick(source.stories) for _ in range(FIT_DRAWS // _FIT_REUSE)]
    return [draw(one, level, chance, one.format, partial(_with_texts, one)) for one in stories]


def _offers(
    source: Output,
    drawn: _Draw,
    level: Level,
    options: int,
    chance: Chance,
    count: int,
    request: Request | None = None,
) -> list[Offer[Candidate]]:
    truths = option_truths(level, options)
    clear = {name for name, _ in drawn.texts}
    offers: list[Offer[Candidate]] = []
    for _ in range(count):
        try:
            statements = draw_statements(source, [truths], chance, request, clear, drawn.identity)
        except UserError:
            raise RejectedError("output.few_readings", count=options) from None
        scores = statement_scores([drawn.texts[one] for one in statements])
        offers.append(((drawn, statements), scores))
    return offers


def _with_texts(story: Story, scope: Scope) -> _Draw:
    scopes = [replace(scope, lang=lang) for lang in LANGUAGES]
    texts = {}
    for name, reading in story.file.spec.readings.items():
        applies = not reading.when or all(cells(evaluate(parse(reading.when), scope.values)))
        if not applies or any(_ties(reading, scope)):
            continue
        true, false = (
            tuple([plain(one.say(text)) for one in scopes])
            for text in (reading.true, reading.false)
        )
        # Where the misreading happens to give the right value, the false statement is true.
        if all(map(str.__ne__, true, false)):
            texts[name, True], texts[name, False] = true, false
    return _Draw(story, scope, texts, hash((story.id, *scope.values.values())))


def _ties(reading: Reading, scope: Scope) -> Iterator[bool]:
    """For each rounded number that the two statements print, whether it is nearly a tie."""
    for name in _placeholders(
        *[pick(t, x) for t in (reading.true, reading.false) for x in LANGUAGES]
    ):
        for value in filter(is_number, cells(scope.values.get(name, ()))):
            written = scope.written(name, value)
            if written.rounded and "e" not in written.text:
                units = abs(settled(value)) * 10 ** len(written.text.partition(".")[2])
                yield abs(units % 1 - 0.5) < _NEAR_TIE


@lru_cache(maxsize=4096)
def _placeholders(*texts: str) -> frozenset[str]:
    return frozenset(PLACEHOLDER.findall(" ".join(texts)))

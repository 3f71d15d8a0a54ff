"""Questions on a theme's statements.

`concept` asks which is true (easy), which is NOT (medium), or which of three are (hard).
`select-all` and `true-false` have each statement judged by itself.
"""

from collections.abc import Collection, Hashable, Sequence
from functools import lru_cache, partial
from itertools import combinations
from statistics import median
from typing import cast

from ..bank.facts import Facts, facts
from ..bank.schema import Level, pick
from ..bank.sources import Pool, Theme
from ..document.parse import parse_line
from ..document.phrases import joined, phrase
from ..document.text import plain
from ..document.tree import Blocks, Box, Line, Paragraph, Step
from ..errors import UserError
from ..formula.chance import Chance
from ..options.balance import FIT_DRAWS, Contest, Offer, choose, fingerprint
from ..options.text_rules import STATEMENTS, signs, text_scores
from ..wording import LANGUAGES, say
from .model import ManyOf, OneOf, Option, Question, Response
from .request import Request, asking, finish, option, true_or_false

Statement = tuple[str, bool]  # A pair's name, and which of its two statements.
Picked = tuple[Statement, ...]

_TRIES = 200
_FRESH_TRIES = 10  # The first so many tries prefer unused pairs.
# The sets of three statements that can be the true ones, in a hard question.
_ANSWERS = [some for size in (1, 2, 3) for some in combinations(range(3), size)]


def pick_statements(theme: Theme, request: Request) -> Picked:
    """The statements of one question. In `concept`, the key comes first."""
    chance = request.stream
    if request.kind == "concept" and request.level == "hard":
        truths = [[i in true for i in range(3)] for true in _ANSWERS]
        return draw_statements(theme, truths, chance, request)
    if request.kind == "concept":
        fitted = contest(theme, request.level, request.options)
        offers = partial(_offers, theme, request.level, fitted.options, request=request)
        return choose(fitted, chance, offers)
    if request.kind == "true-false":
        wanted = [chance.random() < 0.5]
    else:  # Each number of true statements, from one to all but one, is as likely as any other.
        true = 1 + chance.below(request.options - 1)
        wanted = chance.shuffled([i < true for i in range(request.options)])
    return choose(
        truth_contest(theme), chance, partial(_truth_offers, theme, wanted, request=request)
    )


@lru_cache(maxsize=1024)
def facts_of(theme: Pool, statements: Picked) -> Facts:
    shown = facts(fact for name, _ in statements for fact in theme.shown_by(name))
    return shown._replace(marks=shown.marks | {identity_of(theme, statements)})


def _picked(theme: Theme, request: Request) -> Picked:
    return cast(Picked, request.picked) or pick_statements(theme, request)


def make(theme: Theme, request: Request) -> Question:
    statements, lang = _picked(theme, request), request.lang
    if request.level == "hard":
        box, steps, options = _combinations(theme, request.chance.shuffled(statements), request)
        body = (_ask(theme, "concept_hard", lang), box)
        return _finish(theme, request, statements, body, options, OneOf(in_order=True), steps)
    options = [_option(theme, one, i == 0, lang) for i, one in enumerate(statements)]
    ask = _ask(theme, f"concept_{request.level}", lang)
    return _finish(theme, request, statements, (ask,), request.chance.shuffled(options), OneOf())


@lru_cache(maxsize=4096)
def _option(theme: Theme, statement: Statement, is_key: bool, lang: str) -> Option:
    text, why = _text(theme, statement, lang), _why(theme, statement, lang)
    return statement_option(statement, text, why, is_key, lang)


def statement_option(
    statement: Statement, text: Line, why: Line, is_key: bool, lang: str
) -> Option:
    """Its feedback says whether it is true, whether it is therefore the one to pick, and why."""
    name, is_true = statement
    key = f"question.{str(is_true).lower()}_{'key' if is_key else 'not_key'}"
    feedback = Paragraph(joined([phrase(key, lang), why]))
    return option(text, (feedback,), is_key, () if is_key else (name,))


def make_select_all(theme: Theme, request: Request) -> Question:
    statements, lang = _picked(theme, request), request.lang
    options = [
        option(_text(theme, one, lang), (Paragraph(_verdict(theme, one, lang)),), one[1], one[:1])
        for one in request.chance.shuffled(statements)
    ]
    ask = _ask(theme, "all_statements", lang)
    return _finish(theme, request, statements, (ask,), options, ManyOf())


def make_true_false(theme: Theme, request: Request) -> Question:
    [statement], lang = _picked(theme, request), request.lang
    name, is_true = statement
    body = (_ask(theme, "judge_statement", lang), Paragraph(_text(theme, statement, lang)))
    why = (Paragraph(_verdict(theme, statement, lang)),)
    options = true_or_false(is_true, why, (name,), lang)
    put_right = phrase("question.put_right", lang, fact=_text(theme, (name, True), lang))
    steps = [] if is_true else [Step((), (Paragraph(put_right),))]
    return _finish(theme, request, (statement,), body, options, OneOf(in_order=True), steps)


def _ask(theme: Theme, key: str, lang: str) -> Paragraph:
    about = parse_line(pick(theme.file.spec.about or theme.title, lang))
    return asking(theme, f"question.{key}", lang, about)


def _finish(
    theme: Theme,
    request: Request,
    statements: Picked,
    body: Blocks,
    options: Sequence[Option],
    response: Response,
    steps: Sequence[Step] = (),
) -> Question:
    request.used.update(facts_of(theme, statements).marks)
    names = {name: _mistake_name(theme, name, request.lang) for name, _ in statements}
    return finish(request, theme, body, steps, options=options, response=response, names=names)


@lru_cache(maxsize=4096)
def _mistake_name(theme: Theme, pair: str, lang: str) -> str:
    return say("question.misjudging", lang, fact=_plain(theme, (pair, True), lang))


@lru_cache(maxsize=1024)
def contest(theme: Theme, level: Level, options: int) -> Contest[Picked]:
    def sample(count: int) -> list[list[Offer[Picked]]]:
        chance, draws = Chance("fit"), FIT_DRAWS if has_statements(theme, options) else 0
        return [_offers(theme, level, options, chance, count) for _ in range(draws)]

    return Contest(
        theme.file, fingerprint(level, _content(theme), options=options), sample, options
    )


@lru_cache(maxsize=1024)
def truth_contest(theme: Theme) -> Contest[Picked]:
    """For `true-false` and `select-all`. It is fitted on single statements; a set adds them up."""

    def sample(count: int) -> list[list[Offer[Picked]]]:
        chance = Chance("fit")
        return [_truth_offers(theme, [i % 2 == 0], chance, count) for i in range(FIT_DRAWS)]

    return Contest(theme.file, fingerprint("truth", _content(theme)), sample, options=2)


def _content(theme: Theme) -> object:
    return [(k, v.true, v.false, v.clashes) for k, v in theme.file.spec.statements.items()]


@lru_cache(maxsize=1024)
def has_statements(theme: Pool, count: int) -> bool:
    """Whether that many of its pairs can be in one question, without a clash among them."""
    try:
        return bool(draw_statements(theme, [[True] * count], Chance("enough"), None))
    except UserError:
        return False


def _offers(
    theme: Theme,
    level: Level,
    options: int,
    chance: Chance,
    count: int,
    request: Request | None = None,
) -> list[Offer[Picked]]:
    """`count` sets of statements, each with the key first, and with its guessing scores."""
    truths = option_truths(level, options)
    sets = [draw_statements(theme, [truths], chance, request) for _ in range(count)]
    return [(some, _scores(theme, some[0], *sorted(some[1:]))) for some in sets]


def option_truths(level: Level, options: int) -> list[bool]:
    """Whether each option is true, the key first. An easy question asks for the only true one."""
    return [(place == 0) == (level == "easy") for place in range(options)]


@lru_cache(maxsize=4096)
def _scores(theme: Theme, *statements: Statement) -> tuple[float, ...]:
    return statement_scores(
        [[_plain(theme, one, lang) for lang in LANGUAGES] for one in statements]
    )


def statement_scores(translations: Sequence[Sequence[str]]) -> tuple[float, ...]:
    """How each guessing rule does on these statements, each of which is given in every language.

    All languages count at once, since the language must not change which options are chosen.
    """
    by_language = zip(*translations, strict=True)
    return tuple([score for texts in by_language for score in text_scores(STATEMENTS, texts)])


def _truth_offers(
    theme: Theme,
    truths: Sequence[bool],
    chance: Chance,
    count: int,
    request: Request | None = None,
) -> list[Offer[Picked]]:
    sets = [draw_statements(theme, [truths], chance, request) for _ in range(count)]
    scores = _truth_scores(theme)
    return [
        (some, tuple(map(sum, zip(*[scores[one] for one in some], strict=True)))) for some in sets
    ]


@lru_cache(maxsize=1024)
def _truth_scores(theme: Theme) -> dict[Statement, list[bool]]:
    """For each statement, whether each guessing rule judges it rightly.

    Each sign in a text, such as its length, gives two rules: "so it is true" and "so it is false".
    """
    statements = [(name, truth) for name in theme.file.spec.statements for truth in (True, False)]
    agrees = {one: [one[1]] for one in statements}  # The first rule always answers "true".
    for lang in LANGUAGES:
        usual = median([len(_plain(theme, one, lang)) for one in statements])
        for one in statements:
            agrees[one] += [sign == one[1] for sign in signs(_plain(theme, one, lang), usual)]
    return {one: [*hits, *[not hit for hit in hits]] for one, hits in agrees.items()}


def draw_statements(
    theme: Pool,
    patterns: Sequence[Sequence[bool]],
    chance: Chance,
    request: Request | None,
    only: Collection[str] | None = None,
    numbers: Hashable = None,
) -> Picked:
    """Statements that are true and false as in one of the patterns. Unused pairs are preferred.

    For an output, `only` has the pairs that its numbers make clear, and `numbers` identifies those
    numbers: the same statements about other numbers are a new question.
    """
    pairs, used = theme.file.spec.pairs, request.used if request else ()

    def rank(request: Request, name: str) -> tuple[int, ...]:
        """Pairs that were asked for come first, and then those that have been used least."""
        mark = theme.id, name
        is_shown = not theme.item_facts[name].rivals.isdisjoint(request.used)
        return name not in request.mistakes, mark in used, is_shown, request.earlier.get(mark, 0)

    for attempt in range(_TRIES):
        truths, order = chance.pick(patterns), chance.shuffled(list(pairs))
        if request and request.has_preferences and (attempt < _FRESH_TRIES or request.mistakes):
            order.sort(key=partial(rank, request))
        chosen: list[str] = []
        for name in order if only is None else filter(only.__contains__, order):
            if not any(name in pairs[met].clashes or met in pairs[name].clashes for met in chosen):
                chosen.append(name)
                if len(chosen) == len(truths):
                    statements = tuple(zip(chance.shuffled(chosen), truths, strict=True))
                    if identity_of(theme, statements, numbers) not in used:
                        return statements
                    break
    raise UserError("errors.few_statements", id=theme.id)


def identity_of(theme: Pool, statements: Sequence[Statement], numbers: Hashable = None) -> Hashable:
    return theme.id, frozenset(statements), numbers


def _combinations(
    theme: Theme, statements: Sequence[Statement], request: Request
) -> tuple[Box, list[Step], list[Option]]:
    """Every combination is as likely to be the key as to be a wrong option."""
    lang = request.lang
    marks = say("question.statement_marks", lang).split()
    true = tuple(i for i, (_, is_true) in enumerate(statements) if is_true)
    wrong = [some for some in _ANSWERS if some != true]
    others = request.chance.shuffled(wrong)[: request.options - 1]
    verdicts = [(f"{marks[i]}. ", *_verdict(theme, one, lang)) for i, one in enumerate(statements)]
    options = []
    for some in filter([true, *others].__contains__, _ANSWERS):
        misjudged = [i for i in range(3) if (i in some) != (i in true)]
        why = joined(
            phrase(f"question.is_{str(i in true).lower()}", lang, mark=marks[i]) for i in misjudged
        )
        options.append(
            option(
                (", ".join(marks[i] for i in some),),
                (Paragraph(why),) if why else (),
                correct=not misjudged,
                mistakes=tuple(statements[i][0] for i in misjudged),
            )
        )
    listed = [
        Paragraph((f"{marks[i]}. ", *_text(theme, s, lang))) for i, s in enumerate(statements)
    ]
    box = Box(say("question.statements", lang), tuple(listed))
    return box, [Step((), tuple(map(Paragraph, verdicts)))], options


def _text(theme: Theme, statement: Statement, lang: str) -> Line:
    pair = theme.file.spec.statements[statement[0]]
    return parse_line(pick(pair.true if statement[1] else pair.false, lang))


@lru_cache(maxsize=8192)
def _plain(theme: Theme, statement: Statement, lang: str) -> str:
    return plain(_text(theme, statement, lang))


@lru_cache(maxsize=4096)
def _verdict(theme: Theme, statement: Statement, lang: str) -> Line:
    """Says "This statement is true" or "false", and why. A bare "True" could mean the answer."""
    said = phrase("question.true" if statement[1] else "question.false", lang)
    return joined([said, _why(theme, statement, lang)])


def _why(theme: Theme, statement: Statement, lang: str) -> Line:
    return parse_line(pick(theme.file.spec.statements[statement[0]].why, lang))

"""Chooses which terms and clues a question on a set of terms shows. `terms` words it.

`term` needs four terms with clues, and `match` three. `match` asks for two descriptions, or three
when hard. `order` asks for up to five steps, or four when easy.
"""

from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache, partial
from itertools import chain, permutations, product, repeat
from math import factorial, prod
from operator import getitem
from typing import NamedTuple

from ..bank.facts import Facts, facts
from ..bank.schema import Kind, Level, Text, pick
from ..bank.sources import TermSet
from ..document.parse import parse_line
from ..document.text import plain
from ..errors import UserError
from ..formula.chance import Chance
from ..options.balance import (
    FIT_DRAWS,
    MOST_TEXT_LEAD,
    Contest,
    Offer,
    balance_of,
    choose,
    fingerprint,
)
from ..options.text_rules import TERMS, echo, term_scores
from ..wording import LANGUAGES
from .request import Request

_TRIES = 2000
_FRESH_TRIES = 10  # The first so many tries prefer unused terms.
_MATCHED = 3  # terms, of which two or all three are described
_STEPS = {"easy": 4, "medium": 5, "hard": 5}  # of an order, at most

Row = tuple[str, ...]  # The terms of one option.


class Picked(NamedTuple):
    rows: tuple[Row, ...]  # The key comes first.
    clues: tuple[int, ...] = ()  # Which of its prompts describes each term of the key.
    among: str = ""  # The group or the order.

    @property
    def terms(self) -> list[str]:
        return list(dict.fromkeys(chain.from_iterable(self.rows)))

    @property
    def tested(self) -> Sequence[str]:
        """The terms that a student must know, without those that are only wrong options."""
        return self.terms if self.among else self.rows[0]


class Form(NamedTuple):
    kind: Kind
    level: Level
    options: int


# Puts terms in the order in which to use them, as the key (true) or beside it.
Ranking = Callable[[Sequence[str], bool], list[str]]


def pick_terms(source: TermSet, request: Request) -> Picked:
    form, chance = _form(source, request.kind, request.level, request.options), request.stream
    if form.kind == "order":
        return _new_question(source, form, chance, request)
    form = form._replace(level=fair_level(source, *form))
    return choose(contest(source, *form), chance, partial(_offers, source, form, request=request))


def facts_of(source: TermSet, kind: Kind, picked: Picked) -> Facts:
    marks, rivals = _shown(source, kind, frozenset(chain(*picked.rows)), picked.among)
    keys = [key_mark(source.id, term) for term in picked.rows[0]]
    own = [*keys, *_clue_marks(source, picked), _identity(source, kind, picked)]
    return Facts(marks.union(own), rivals)


def _clue_marks(source: TermSet, picked: Picked) -> list[Hashable]:
    return [(source.id, *clue) for clue in zip(picked.rows[0], picked.clues, strict=False)]


@lru_cache(maxsize=2048)
def _shown(source: TermSet, kind: Kind, terms: frozenset[str], among: str) -> Facts:
    spec = source.file.spec
    shown = [fact for term in terms for fact in source.shown_by(term)]
    if among:
        shown += (spec.orders if kind == "order" else spec.groups)[among].shows
    return facts(shown)


def key_mark(source_id: str, term: str) -> Hashable:
    """The entry in `Request.used` which says that this term has been a key."""
    return source_id, term, "key"


def has_terms(source: TermSet, kind: Kind, level: Level, options: int) -> bool:
    """Whether there are enough for that many options."""
    try:
        return bool(
            _new_question(source, _form(source, kind, level, options), Chance("enough"), None)
        )
    except UserError:
        return False


def fair_level(source: TermSet, kind: Kind, level: Level, options: int) -> Level:
    """An easy `odd-one-out` asks for the one member. If that could be guessed, it is medium."""
    if (kind, level) != ("odd-one-out", "easy"):
        return level
    return (
        level
        if balance_of(contest(source, kind, level, options)).lead <= MOST_TEXT_LEAD
        else "medium"
    )


@lru_cache(maxsize=4096)
def _form(source: TermSet, kind: Kind, level: Level, options: int) -> Form:
    """The level becomes medium where it makes no difference, so that one fit serves all three."""
    if kind == "odd-one-out":
        has_outsiders = any(len(g.outside) >= options - 1 for g in source.file.spec.groups.values())
        is_special = level == "easy" and has_outsiders
    else:
        is_special = kind == "order" or (kind, level) == ("match", "hard")
    return Form(kind, level if is_special else "medium", options)


@lru_cache(maxsize=4096)
def contest(source: TermSet, kind: Kind, level: Level, options: int) -> Contest[Picked]:
    form, spec = _form(source, kind, level, options), source.file.spec

    def sample(count: int) -> list[list[Offer[Picked]]]:
        chance, draws = Chance("fit"), FIT_DRAWS if has_terms(source, *form) else 0
        return [_offers(source, form, chance, count) for _ in range(draws)]

    terms = [(k, v.name, source.prompts(k), v.not_with) for k, v in spec.terms.items()]
    groups = [(v.name, v.members, v.outside) for v in spec.groups.values()]
    content = (list(TERMS), kind, form.level, spec.noun, terms, groups)
    return Contest(source.file, fingerprint(*content, options=options), sample, options)


def _offers(
    source: TermSet, form: Form, chance: Chance, count: int, request: Request | None = None
) -> list[Offer[Picked]]:
    drawn = [_new_question(source, form, chance, request) for _ in range(count)]
    return [
        (one, _scores(source, (one.rows[0], *sorted(one.rows[1:])), one.clues, one.among))
        for one in drawn
    ]


@lru_cache(maxsize=4096)
def _scores(
    source: TermSet, rows: tuple[Row, ...], clues: tuple[int, ...], among: str
) -> tuple[float, ...]:
    """In all languages at once, since the language must not change the options."""
    scores: tuple[float, ...] = ()
    for lang in LANGUAGES:
        if among:
            asked = [_echoes(source, among, None, lang)]
        else:
            asked = [*map(_echoes, repeat(source), rows[0], clues, repeat(lang))]
        echoes = [sum(map(getitem, asked, row)) for row in rows]
        scores += term_scores(_texts(source, rows, lang), echoes)
    return scores


def _texts(source: TermSet, rows: Sequence[Row], lang: str) -> list[str]:
    name = _names(source, lang).__getitem__
    return [", ".join(map(name, row)) for row in rows]


def _plain(text: Text, lang: str) -> str:
    return plain(parse_line(pick(text, lang)))


@lru_cache(maxsize=1024)
def _names(source: TermSet, lang: str) -> dict[str, str]:
    return {key: _plain(term.name, lang) for key, term in source.file.spec.terms.items()}


@lru_cache(maxsize=2048)
def _echoes(source: TermSet, name: str, clue: int | None, lang: str) -> dict[str, int]:
    """How much wording each term shares with that clue of `name` or, if None, with that group."""
    text = source.file.spec.groups[name].name if clue is None else source.prompts(name)[clue]
    asked = _plain(text, lang)
    return {term: echo(asked, worded) for term, worded in _names(source, lang).items()}


def _new_question(source: TermSet, form: Form, chance: Chance, request: Request | None) -> Picked:
    """A question that the paper has not asked. Terms that it has not used are preferred."""

    def ranked(terms: Sequence[str], as_key: bool) -> list[str]:
        order = chance.shuffled(terms)
        if request and attempt < _FRESH_TRIES and request.has_preferences:
            order.sort(key=partial(_rank, source, request, as_key))
        return order

    def is_new(picked: Picked, request: Request) -> bool:
        if _identity(source, form.kind, picked) in request.used:
            return False
        if attempt >= _FRESH_TRIES:
            return True
        if picked.among:  # Another group or order may be new to the series.
            return not all(request.earlier.get((source.id, t)) for t in picked.terms[1:])
        return request.used.isdisjoint(_clue_marks(source, picked))

    for attempt in range(_TRIES):  # noqa: B007
        picked = _DRAWS[form.kind](source, form, chance, ranked)
        if picked and (request is None or is_new(picked, request)):
            return picked
    raise UserError("terms.few_questions", id=source.id, kind=form.kind)


def _rank(source: TermSet, request: Request, as_key: bool, term: str) -> tuple[int, ...]:
    """Lower goes first: terms that have been used least, and wrong options that were asked for."""
    was_key = key_mark(source.id, term) in request.used
    is_shown = not source.item_facts[term].rivals.isdisjoint(request.used)
    if as_key:
        return was_key, is_shown, request.earlier.get((source.id, term), 0)
    return term not in request.mistakes, was_key, is_shown


def _identity(source: TermSet, kind: Kind, picked: Picked) -> Hashable:
    """Other wrong options, or other steps of an order, do not make a new question."""
    asked = () if kind == "order" else zip(picked.rows[0], picked.clues or (0,), strict=True)
    return source.id, kind, picked.among, frozenset(asked)


def _not_overlapping(source: TermSet, terms: Sequence[str], count: int) -> list[str] | None:
    """The first `count` terms, skipping any that could be mistaken for one already taken."""
    chosen: list[str] = []
    for term in terms:
        if term not in chosen and source.overlaps[term].isdisjoint(chosen):
            chosen.append(term)
            if len(chosen) == count:
                return chosen
    return None


def _term(source: TermSet, form: Form, chance: Chance, ranked: Ranking) -> Picked | None:
    key = ranked(source.described, True)[0]
    terms = _not_overlapping(source, [key, *ranked(source.described, False)], form.options)
    if not terms:
        return None
    return Picked(tuple(zip(terms)), (chance.below(len(source.prompts(key))),))


def _odd_one_out(source: TermSet, form: Form, chance: Chance, ranked: Ranking) -> Picked | None:
    """An easy question asks for the one member among outsiders."""
    name, group = chance.pick(list(source.file.spec.groups.items()))
    one, rest = group.members, group.outside
    if form.level != "easy":
        one, rest = rest, one
    terms = [ranked(one, True)[0], *ranked(rest, False)[: form.options - 1]]
    return Picked(tuple(zip(terms)), among=name) if len(terms) == form.options else None


def _match(source: TermSet, form: Form, chance: Chance, ranked: Ranking) -> Picked | None:
    """Every arrangement of three terms is as likely to be the key as to be a wrong option."""
    if not (terms := _not_overlapping(source, ranked(source.described, True), _MATCHED)):
        return None
    size = _MATCHED if form.level == "hard" else _MATCHED - 1
    key, *others = permutations([*chance.shuffled(terms[:size]), *terms[size:]], size)
    clues = tuple([chance.below(len(source.clues(term))) for term in key])
    return Picked((key, *chance.shuffled(others)[: form.options - 1]), clues)


def _order(source: TermSet, form: Form, chance: Chance, ranked: Ranking) -> Picked | None:
    """Wrong options rearrange short runs of neighbouring steps.

    Any option gives the others by such rearrangements, so none is the one that the rest resemble.
    """
    name, order = chance.pick(list(source.file.spec.orders.items()))
    asked = ranked(order.terms, True)[: _STEPS[form.level]]
    steps = [term for term in order.terms if term in asked]
    runs: list[list[str]] = []
    while steps:
        size = 1 + chance.below(3)
        runs.append(steps[:size])
        steps = steps[size:]
    if prod(factorial(len(run)) for run in runs) < form.options:
        return None
    key, *others = (tuple(chain(*row)) for row in product(*map(permutations, runs)))
    return Picked((key, *chance.shuffled(others)[: form.options - 1]), among=name)


_DRAWS = {"term": _term, "odd-one-out": _odd_one_out, "match": _match, "order": _order}

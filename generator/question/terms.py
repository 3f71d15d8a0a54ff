"""Questions on a set of terms: `term`, `odd-one-out`, `match` and `order`."""

from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import pairwise
from operator import eq
from typing import NamedTuple

from ..bank.schema import pick
from ..bank.sources import BLANK, TermSet
from ..document.parse import parse_line
from ..document.phrases import joined, phrase
from ..document.text import plain
from ..document.tree import Blocks, Box, Figure, Items, Line, Paragraph, Step
from ..solver.figure import drawn_figure
from ..wording import say
from .model import Option, Question
from .request import Request, asking, finish, option
from .term_picks import Picked, Row, facts_of, pick_terms

_GAP = "(" + "\N{NO-BREAK SPACE}" * 8 + ")"


class _Worded(NamedTuple):
    body: Blocks
    options: list[Option]
    steps: Sequence[Step] = ()


def make(source: TermSet, request: Request) -> Question:
    picked = request.picked if isinstance(request.picked, Picked) else pick_terms(source, request)
    request.used.update(facts_of(source, request.kind, picked).marks)
    body, options, steps = _WORDINGS[request.kind](source, picked, request)
    names = {term: mistake_name(source, term, request.lang) for term in picked.terms}
    shuffled = request.chance.shuffled(options)
    return finish(request, source, body, steps, options=shuffled, names=names)


@lru_cache(maxsize=8192)
def mistake_name(source: TermSet, term: str, lang: str) -> str:
    has_place = any(term in order.terms for order in source.file.spec.orders.values())
    key = "terms.mistaking_in_order" if has_place else "terms.mistaking"
    return say(key, lang, term=plain(_name(source, term, lang)))


def _term(source: TermSet, picked: Picked, request: Request) -> _Worded:
    [key], [clue], lang = picked.rows[0], picked.clues, request.lang
    clues = source.clues(key)
    shown: Box | Figure
    if clue < len(clues):
        ask = "terms.fill" if BLANK.search(pick(clues[clue], lang)) else "terms.which"
        shown = Box("", (Paragraph(_clue(source, key, clue, lang)),))
    else:
        ask, show = "terms.pictured", source.file.spec.terms[key].figures[clue - len(clues)]
        shown = drawn_figure(show, source.file, request.chance, lang)
    options = [_defined(source, term, term == key, lang) for [term] in picked.rows]
    return _Worded((asking(source, ask, lang, _noun(source, lang)), shown), options)


def _odd_one_out(source: TermSet, picked: Picked, request: Request) -> _Worded:
    [key], group, lang = picked.rows[0], source.file.spec.groups[picked.among], request.lang
    options = [_defined(source, term, term == key, lang, picked.among) for [term] in picked.rows]
    ask = "terms.which_member" if key in group.members else "terms.which_outside"
    return _Worded((asking(source, ask, lang, parse_line(pick(group.name, lang))),), options)


@lru_cache(maxsize=4096)
def _defined(source: TermSet, term: str, is_key: bool, lang: str, among: str = "") -> Option:
    """A term as an option. Its feedback says whether it is in the group, and what it means."""
    why = _meaning(source, term, lang)
    if among:
        group = source.file.spec.groups[among]
        verdict = "terms.is_member" if term in group.members else "terms.is_outside"
        why = joined([phrase(verdict, lang, group=parse_line(pick(group.name, lang))), why])
    return option(_name(source, term, lang), (Paragraph(why),), is_key, () if is_key else (term,))


def _match(source: TermSet, picked: Picked, request: Request) -> _Worded:
    key, lang = picked.rows[0], request.lang
    clues = [_clue(source, *one, lang) for one in zip(key, picked.clues, strict=True)]
    box = Box("", tuple(map(Paragraph, _marked(clues, lang))))
    meanings = _marked([_meaning(source, term, lang) for term in key], lang)
    ask = asking(source, "terms.match", lang, _noun(source, lang))
    options = [_matching(source, row, tuple(map(eq, row, key)), lang) for row in picked.rows]
    return _Worded((ask, box), options, [Step((), tuple(map(Paragraph, meanings)))])


@lru_cache(maxsize=4096)
def _matching(source: TermSet, row: Row, is_right: tuple[bool, ...], lang: str) -> Option:
    names = [_name(source, term, lang) for term in row]
    wrong = [i for i, right in enumerate(is_right) if not right]
    said = [phrase("terms.is_not", lang, mark=f"({_marks(lang)[i]})", term=names[i]) for i in wrong]
    # The working explains the terms of the key, so one meaning is enough here.
    why = joined([*said[:1], *[_meaning(source, row[i], lang) for i in wrong[:1]], *said[1:]])
    line, mistakes = joined(_marked(names, lang), ", "), tuple([row[i] for i in wrong])
    return option(line, (Paragraph(why),) if why else (), not wrong, mistakes)


def _marked(lines: Sequence[Line], lang: str) -> list[Line]:
    return [(f"({mark}) ", *line) for mark, line in zip(_marks(lang), lines, strict=False)]


@cache
def _marks(lang: str) -> list[str]:
    return say("terms.marks", lang).split()


def _order(source: TermSet, picked: Picked, request: Request) -> _Worded:
    order, key, lang = source.file.spec.orders[picked.among], picked.rows[0], request.lang
    marks = dict(zip(request.chance.shuffled(key), _marks(lang), strict=False))

    def worded(row: Row) -> Option:
        line = (" → ".join(marks[term] for term in row),)
        turned = [(a, b) for a, b in pairwise(row) if key.index(a) > key.index(b)]
        why = joined(
            phrase("terms.comes_before", lang, a=_name(source, b, lang), b=_name(source, a, lang))
            for a, b in turned
        )
        return option(line, (Paragraph(why),) if why else (), not why, tuple(a for a, _ in turned))

    listed = [Paragraph((f"{mark}. ", *_name(source, term, lang))) for term, mark in marks.items()]
    ask = asking(source, "terms.order", lang, parse_line(pick(order.name, lang)))
    whole = joined([_name(source, term, lang) for term in order.terms], " → ")
    meanings = Items(tuple(_meaning(source, term, lang) for term in order.terms))
    why = (Paragraph(parse_line(pick(order.why, lang))),) if order.why else ()
    body = (ask, Box("", tuple(listed)))
    return _Worded(body, [*map(worded, picked.rows)], [Step(whole, (meanings, *why))])


@lru_cache(maxsize=1024)
def _noun(source: TermSet, lang: str) -> Line:
    return parse_line(pick(source.file.spec.noun or say("terms.term", lang), lang))


@lru_cache(maxsize=8192)
def _name(source: TermSet, term: str, lang: str) -> Line:
    return parse_line(pick(source.file.spec.terms[term].name, lang))


@lru_cache(maxsize=8192)
def _meaning(source: TermSet, term: str, lang: str) -> Line:
    means = parse_line(pick(source.file.spec.terms[term].means, lang))
    return (*_name(source, term, lang), ": ", *means)


@lru_cache(maxsize=8192)
def _clue(source: TermSet, term: str, clue: int, lang: str) -> Line:
    # The gap goes in after parsing, which would shrink its spaces to one.
    line = parse_line(BLANK.sub("\N{OPEN BOX}", pick(source.clues(term)[clue], lang)))
    return tuple(s.replace("\N{OPEN BOX}", _GAP) if isinstance(s, str) else s for s in line)


_WORDINGS = {"term": _term, "odd-one-out": _odd_one_out, "match": _match, "order": _order}

"""One question as the Bank shows it, and what a teacher can choose about it."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from hashlib import sha256
from itertools import islice
from typing import NamedTuple

import msgspec

from .. import notices
from ..bank.catalogue import Bank
from ..bank.schema import Kind, Level, Text, pick
from ..bank.sources import Source, Story, TermSet, Theme
from ..document.parse import parse_line
from ..document.text import plain
from ..document.tree import Line
from ..errors import UserError
from ..names import fold
from ..option_marks import USUAL_OPTIONS
from ..paper.draft import Draft
from ..paper.draft_plan import with_chosen
from ..paper.draft_questions import first_version, previewed
from ..paper.numbering import question_labels
from ..paper.plan import Slot, check_mistakes
from ..question.items import asked_item
from ..question.model import Question
from ..solver.feedback import mistake_name
from . import listing
from .listing import Entry

_MOST_RESULTS, _MOST_ITEMS = 30, 2

Run = list[tuple[str, Question]]  # A question or its parts, each with its label.


class Choice(NamedTuple):
    """A question of the bank, and how it is to be asked."""

    id: str
    kind: Kind | None = None  # By default, its first.
    level: Level = "medium"
    options: int = USUAL_OPTIONS
    mistakes: Sequence[str] = ()
    asks: str = ""  # A statement or a term: see `askable_items`.
    draw: int | None = None  # Which preview's numbers to use. With None, new ones are drawn.


def shown(bank: Bank, choice: Choice, lang: str) -> Run:
    run = first_version(bank, _slot(bank, choice._replace(draw=choice.draw or 0)), 0, lang)
    return list(zip(question_labels(run, lang), run, strict=True))


def digest_of(run: Run) -> str:
    """A checksum, which a form sends back to show which question was on screen."""
    return sha256(msgspec.json.encode(run)).hexdigest()[:16]


def with_choice(
    bank: Bank, draft: Draft, choice: Choice, section: int = -1, instead: int | None = None
) -> Draft:
    """With that question at the end of the section in that place, or `instead` of an item."""
    kinds = [choice.kind]
    if choice.asks and choice.draw is None:  # Not every term can be the key in every kind.
        kinds += bank.source(choice.id).kinds
    for kind in kinds[:-1]:
        with suppress(UserError):
            slot = _slot(bank, choice._replace(kind=kind))
            return with_chosen(bank, draft, slot, section, instead)
    return with_chosen(bank, draft, _slot(bank, choice._replace(kind=kinds[-1])), section, instead)


def _slot(bank: Bank, choice: Choice) -> Slot:
    source = bank.source(choice.id)
    kind = choice.kind or source.kinds[0]
    if kind not in source.offered:
        raise UserError("errors.no_such_kind", kinds=kind, offered=", ".join(source.offered))
    check_mistakes([source], choice.mistakes, choice.options)
    if choice.asks:
        asked_item(source, choice.asks)
    slot = Slot(
        source, kind, source.level or choice.level, 0, choice.options,
        asks=choice.asks, mistakes=tuple(choice.mistakes), preview=choice.draw,
    )  # fmt: skip
    return slot if choice.draw is None else previewed(bank, slot)


class Askable(NamedTuple):
    asks: str
    line: Line
    is_true: bool | None = None  # None for a term.


def askable_items(bank: Bank, id: str, lang: str) -> list[Askable]:
    """A theme's statements, true and false, or a set's terms."""
    source = bank.source(id)
    spec = source.file.spec

    def line(text: Text) -> Line:
        return parse_line(pick(text, lang))

    if isinstance(source, TermSet):
        return [Askable(name, line(spec.terms[name].name)) for name in _askable_terms(source)]
    return [
        Askable(
            f"{name}.{str(is_true).lower()}", line(pair.true if is_true else pair.false), is_true
        )
        for name, pair in (spec.statements if isinstance(source, Theme) else {}).items()
        for is_true in (True, False)
    ]


def _askable_terms(source: TermSet) -> list[str]:
    """Those that can be in the key of a question of medium difficulty."""
    spec = source.file.spec
    keys = {term for group in spec.groups.values() for term in group.outside}
    keys.update(term for order in spec.orders.values() for term in order.terms)
    if "term" in source.kinds or "match" in source.kinds:
        keys.update(source.described)
    return [name for name in spec.terms if name in keys]


class Found(NamedTuple):
    entry: Entry
    items: list[Askable]  # Its statements or terms that have the words that were searched for.


@lru_cache(maxsize=16)
def search(bank: Bank, query: str, lang: str) -> list[Found]:
    """The best few results: one for each file, except that each fixed question has its own."""
    try:
        with notices.listening(lambda _: None):
            entries = listing.search(bank, query, lang).entries
    except UserError:  # Nothing was found.
        return []
    firsts: dict[str, Entry] = {}
    for entry in entries:
        firsts.setdefault(entry.id if entry.text else entry.id.partition(".")[0], entry)
    words, found = [*filter(None, map(fold, query.split()))], []
    for entry in islice(firsts.values(), _MOST_RESULTS):
        items = askable_items(bank, entry.id, lang)
        matching = [one for one in items if all(word in fold(plain(one.line)) for word in words)]
        found.append(Found(entry, matching[:_MOST_ITEMS]))
    return found


def mistake_names(sources: Sequence[Source], lang: str) -> dict[str, str]:
    """The mistakes that can be put among their options, by id."""
    calculations = dict.fromkeys(one.calculation for one in sources if isinstance(one, Story))
    return {id: mistake_name(one, id, lang) for one in calculations for id in one.mistakes}

"""Settles a question's statements or terms before it is made, so that a plan can check them."""

from collections.abc import Hashable
from typing import cast

from msgspec.structs import replace

from ..bank.facts import Facts
from ..bank.sources import Source, TermSet, Theme
from ..errors import UserError, unknown
from . import concept, term_picks
from .request import Request

_ASKING_TRIES = 100


def pick_items(source: Theme | TermSet, request: Request, asks: str = "") -> tuple[Hashable, Facts]:
    """The statements or terms of a question, to be a request's `picked`, and what they show.

    `asks` is a term to be in the key, or a statement to be shown: `PAIR.true`, `PAIR.false`,
    or `PAIR` for either.
    """
    if asks:
        return _pick_asking(source, request, asks)
    if isinstance(source, Theme):
        statements = concept.pick_statements(source, request)
        return statements, concept.facts_of(source, statements)
    picked = term_picks.pick_terms(source, request)
    return picked, term_picks.facts_of(source, request.kind, picked)


def _pick_asking(source: Theme | TermSet, request: Request, asks: str) -> tuple[Hashable, Facts]:
    name, truth = asked_item(source, asks)
    # It is ranked first, even if the paper shows it already. The rest are picked as usual.
    request = replace(
        request,
        used=request.used - source.item_facts[name].rivals - {term_picks.key_mark(source.id, name)},
        mistakes=[name],
        earlier={(source.id, name): -1},
    )
    for _ in range(_ASKING_TRIES):
        picked, facts = pick_items(source, request)
        if isinstance(picked, term_picks.Picked):
            if name in picked.rows[0]:
                return picked, facts
        elif any(
            pair == name and truth in (None, its) for pair, its in cast(concept.Picked, picked)
        ):
            return picked, facts
    raise UserError("editor.cannot_ask", name=name, kind=UserError(f"web.kind_{request.kind}"))


def asked_item(source: Source, asks: str) -> tuple[str, bool | None]:
    """The term or the pair that `asks` names, and which of a pair's statements, if it says."""
    items = source.file.items if isinstance(source, Theme | TermSet) else {}
    name, _, ending = asks.rpartition(".")
    if isinstance(source, Theme) and name in items and ending in ("true", "false"):
        return name, ending == "true"
    if asks not in items:
        raise unknown("item", asks, items)
    return asks, None

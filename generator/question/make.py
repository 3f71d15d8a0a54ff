"""Sends a request to the maker of its kind."""

from collections.abc import Hashable
from typing import Any, cast

from msgspec.structs import replace

from ..bank.catalogue import Bank
from ..bank.facts import Facts
from ..bank.schema import TERM_KINDS, Kind, Level
from ..bank.sources import Fixed, Output, Source, Story, TermSet, Theme
from ..errors import UserError, unknown
from ..formula.limits import time_limit
from ..option_marks import USUAL_OPTIONS
from ..options.balance import MOST_LEAD, MOST_TEXT_LEAD, Contest, balance_of
from . import (
    choice,
    claims,
    concept,
    faulty_step,
    formula,
    number,
    output,
    term_picks,
    terms,
    true_false,
    written,
)
from .model import Question
from .request import Request

SECONDS = 10  # for one question
_ASKING_TRIES = 100

_MAKERS = {
    "choice": choice.make,
    "number": number.make,
    "formula": formula.make,
    "faulty-step": faulty_step.make,
    "claims": claims.make,
    "select-all": claims.make,
    "true-false": true_false.make,
    "written": written.make,
}
_THEME_MAKERS = {
    "concept": concept.make,
    "select-all": concept.make_select_all,
    "true-false": concept.make_true_false,
}
# How far above chance the best blind rule may score. The kinds that are not listed have fewer
# ways to vary: a working with two steps that can go wrong has three possible keys.
_LEADS = {"choice": MOST_LEAD} | dict.fromkeys(("concept", "output", *TERM_KINDS), MOST_TEXT_LEAD)
_OTHER_LEAD = 0.15


def make_questions(source: Source, request: Request) -> list[Question]:
    """One question or, for the kind `parts`, a run of them."""
    if (home := request.bank.seen_by(source.file)) is not request.bank:
        request = replace(request, bank=home)
    if request.kind == "parts" and isinstance(source, Story):
        from . import parts

        with time_limit(SECONDS):
            return parts.make(source, request)
    return [make_question(source, request)]


def question_count(bank: Bank, source: Source, kind: Kind, level: Level) -> int:
    """How many `make_questions` gives."""
    if kind == "parts" and isinstance(source, Story):
        from .part_plan import planned_parts

        with time_limit(SECONDS):
            return len(planned_parts(bank.seen_by(source.file), source, level))
    return 1


def make_question(source: Source, request: Request) -> Question:
    count = request.options
    # With the usual number, the maker itself tells an author what the file lacks.
    if count != USUAL_OPTIONS and not can_offer(
        request.bank, source, request.kind, request.level, count
    ):
        raise UserError("checking.cannot_offer", id=source.id, kind=request.kind, count=count)
    with time_limit(SECONDS):
        if isinstance(source, Story):
            return _MAKERS[request.kind](source, request)
        if isinstance(source, Fixed):
            from . import fixed

            return fixed.make(source, request)
        if isinstance(source, Theme):
            return _THEME_MAKERS[request.kind](source, request)
        if isinstance(source, TermSet):
            return terms.make(source, request)
        if isinstance(source, Output):
            return output.make(source, request)
    raise TypeError(source)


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


def most_lead(kind: Kind) -> float:
    return _LEADS.get(kind, _OTHER_LEAD)


def can_offer(bank: Bank, source: Source, kind: Kind, level: Level, options: int) -> bool:
    """Whether it has that many real options that withstand guessing.

    True where the number is not ours to choose: a fixed question, true or false, or no options.
    For the built-in bank this only looks things up. A teacher's file is fitted, once.
    """
    if isinstance(source, Story) and kind == "faulty-step":
        return options <= faulty_step.most_options(source.calculation)
    if isinstance(source, Story) and kind in ("claims", "select-all"):
        return options <= claims.most_options(bank.seen_by(source.file), source.calculation)
    if isinstance(source, Theme) and kind == "select-all":
        return concept.has_statements(source, options)
    if kind == "true-false" or options == USUAL_OPTIONS:
        return True  # `check` vouches for these.
    contest = contest_of(source, kind, level, options)
    return contest is None or balance_of(contest).lead <= most_lead(kind)


def contest_of(source: Source, kind: Kind, level: Level, options: int) -> Contest[Any] | None:
    """None where the options are fair by construction, or where there are none."""
    if isinstance(source, Story) and kind == "choice":
        return choice.contest(source, level, options)
    if isinstance(source, Story) and kind == "formula":
        return formula.contest(source, level, options)
    if isinstance(source, Theme) and kind != "concept":
        return concept.truth_contest(source)
    if isinstance(source, Theme) and level != "hard":
        return concept.contest(source, level, options)
    if isinstance(source, Output):
        return output.contest(source, level, options)
    if isinstance(source, TermSet) and kind != "order":
        return term_picks.contest(source, kind, level, options)
    return None

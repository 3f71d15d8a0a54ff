"""Sends a request to the maker of its kind.

The rarer kinds are imported only by a job that asks them.
"""

from typing import Any

from msgspec.structs import replace

from ..bank.catalogue import Bank
from ..bank.schema import TERM_KINDS, Kind, Level
from ..bank.sources import Fixed, Output, Source, Story, TermSet, Theme
from ..errors import UserError
from ..formula.limits import time_limit
from ..option_marks import USUAL_OPTIONS
from ..options.balance import MOST_LEAD, MOST_TEXT_LEAD, Contest, balance_of
from . import choice, number
from .model import Question
from .request import Request
from .stages import SECONDS, Stages, completed

_IN_STAGES = {"choice": choice.make, "number": number.make}
# How far above chance the best blind rule may score. The kinds that are not listed have fewer
# ways to vary: a working with two steps that can go wrong has three possible keys.
_LEADS = {"choice": MOST_LEAD} | dict.fromkeys(("concept", "output", *TERM_KINDS), MOST_TEXT_LEAD)
_OTHER_LEAD = 0.15


def make_questions(source: Source, request: Request) -> list[Question]:
    """One question or, for the kind `parts`, a run of them."""
    return completed(stages_of(source, request))


def make_question(source: Source, request: Request) -> Question:
    [question] = make_questions(source, request)
    return question


def stages_of(source: Source, request: Request) -> Stages[list[Question]]:
    if (home := request.bank.seen_by(source.file)) is not request.bank:
        request = replace(request, bank=home)
    count = request.options
    # With the usual number, the maker itself tells an author what the file lacks.
    if count != USUAL_OPTIONS and not can_offer(home, source, request.kind, request.level, count):
        raise UserError("checking.cannot_offer", id=source.id, kind=request.kind, count=count)
    return _stages(source, request)


def _stages(source: Source, request: Request) -> Stages[list[Question]]:
    if isinstance(source, Story) and request.kind in _IN_STAGES:
        return [(yield from _IN_STAGES[request.kind](source, request))]
    if isinstance(source, Story) and request.kind == "parts":
        from . import parts

        return parts.make(source, request)
    return [_at_once(source, request)]


def _at_once(source: Source, request: Request) -> Question:
    if isinstance(source, Story):
        from . import claims, faulty_step, formula, true_false, written

        return {
            "formula": formula.make,
            "faulty-step": faulty_step.make,
            "claims": claims.make,
            "select-all": claims.make,
            "true-false": true_false.make,
            "written": written.make,
        }[request.kind](source, request)
    if isinstance(source, Fixed):
        from . import fixed

        return fixed.make(source, request)
    from . import concept, output, terms

    if isinstance(source, Theme):
        return {
            "concept": concept.make,
            "select-all": concept.make_select_all,
            "true-false": concept.make_true_false,
        }[request.kind](source, request)
    if isinstance(source, TermSet):
        return terms.make(source, request)
    if isinstance(source, Output):
        return output.make(source, request)
    raise TypeError(source)


def question_count(bank: Bank, source: Source, kind: Kind, level: Level) -> int:
    """How many `make_questions` gives."""
    if kind == "parts" and isinstance(source, Story):
        from .part_plan import planned_parts

        with time_limit(SECONDS):
            return len(planned_parts(bank.seen_by(source.file), source, level))
    return 1


def most_lead(kind: Kind) -> float:
    return _LEADS.get(kind, _OTHER_LEAD)


def can_offer(bank: Bank, source: Source, kind: Kind, level: Level, options: int) -> bool:
    """Whether it has that many real options that withstand guessing.

    True where the number is not ours to choose: a fixed question, true or false, or no options.
    For the built-in bank this only looks things up. A teacher's file is fitted, once.
    """
    from . import claims, concept, faulty_step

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
    from . import concept, formula, output, term_picks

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

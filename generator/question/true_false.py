"""`true-false` on a calculation: is the claimed value the key, or a likely mistake's result?

Mistakes tend to give values that are rounder, longer or larger than keys. So from several draws
we take the key and the wrong value that look most alike, and a coin decides which is claimed.
"""

from collections.abc import Hashable
from itertools import product
from typing import NamedTuple

from ..bank.sources import Story
from ..document.phrases import phrase
from ..document.text import plain
from ..document.tree import Paragraph
from ..draw.data import RejectedError, draw, identity
from ..formula.numbers import Value, is_number
from ..options.number_rules import look_of
from ..options.wrong import Wrong, wrong_answers
from ..solver.figure import solution_figure
from ..solver.paths import Reach, paths_of
from ..solver.scope import Scope
from ..solver.working import working
from .claims import refutation
from .model import OneOf, Question
from .request import Request, finish, true_or_false
from .stem import conventions, rounding, setting, task, with_notes
from .worked import common_work, data_of, names_of

_DRAWS = 6  # at a time
_MOST_ROUNDS = 6


class _Claim(NamedTuple):
    scope: Scope
    wrong: Wrong | None  # None for the key.
    size: float
    look: Hashable


def make(story: Story, request: Request) -> Question:
    lang = request.lang
    scope, wrong, _, _ = request.chance.pick(_most_alike(story, request))
    request.used.add(identity(scope))
    scope.lang = lang
    key = scope.values[story.calculation.answer]
    numeric = any(map(is_number, key if type(key) is tuple else [key]))
    notes = [*conventions(story, scope), rounding(scope.format, lang, False) if numeric else ()]
    claimed = scope.answer_line(wrong.value if wrong else key)
    asking = "judge_sentence" if plain(claimed).endswith(".") else "judge_value"
    body = (
        *setting(story, scope),
        *with_notes(task(story, scope), notes, lang, [scope]),
        Paragraph(phrase(f"question.{asking}", lang, value=claimed)),
    )
    why = refutation(scope, wrong) if wrong else (Paragraph(phrase("question.claim_right", lang)),)
    planted = wrong.paths[:1] if wrong else []
    return finish(
        request,
        story,
        body,
        working(scope, paths_of(story.calculation).right),
        options=true_or_false(not wrong, why, planted[0].mistakes if planted else (), lang),
        response=OneOf(in_order=True),
        names=names_of(planted, lang),
        data=data_of(scope),
        figure=solution_figure(scope),
    )


def _most_alike(story: Story, request: Request) -> tuple[_Claim, _Claim]:
    """A true claim and a false one. More is drawn until keys lie on both sides of the false one."""

    def claims(scope: Scope) -> list[_Claim]:
        if identity(scope) in request.used:
            raise RejectedError("errors.repeated")
        wrongs = [wrong for wrong in wrong_answers(scope, Reach.SINGLES) if not wrong.impossible]
        if request.mistakes:
            named = [wrong for wrong in wrongs if wrong.paths[0].mistakes[0] in request.mistakes]
            wrongs = named or wrongs
        wrongs = [wrong for wrong in wrongs if wrong.paths[0].likely] or wrongs
        if not wrongs:
            raise RejectedError("checking.no_wrong_value")
        key = scope.values[story.calculation.answer]
        return [
            _Claim(scope, None, *_appearance(scope, key)),
            *[_Claim(scope, wrong, *_appearance(scope, wrong.value)) for wrong in wrongs],
        ]

    work = common_work(story, request)
    true: list[_Claim] = []
    false: list[_Claim] = []
    for _ in range(_MOST_ROUNDS):
        for _ in range(_DRAWS):
            key, *others = draw(
                story,
                request.level,
                request.chance,
                story.format,
                claims,
                work=work,
                share=request.share,
            )
            true.append(key)
            false += request.chance.shuffled(others)
        alike = [(a, b) for a, b in product(true, false) if a.look == b.look]
        a, b = min(alike or product(true, false), key=_gap_in_size)
        sizes = [claim.size for claim in true]
        if alike and min(sizes) <= b.size <= max(sizes):
            break
    return a, b


def _gap_in_size(pair: tuple[_Claim, _Claim]) -> float:
    a, b = pair
    return abs(a.size - b.size) / (abs(a.size) + abs(b.size) or 1)


def _appearance(scope: Scope, value: Value) -> tuple[float, Hashable]:
    """The size of its numbers, and all else that can be seen of it."""
    parts = zip(value if type(value) is tuple else [value], scope.answer_parts(value), strict=True)
    seen = [look_of(text) if is_number(part) else (0.0, text) for part, text in parts]
    return sum(size for size, _ in seen), tuple([look for _, look in seen])

"""Keys that the strongest students rejected.

docs/development/marking.md gives its error rates.
A hard question is not enough. The stronger half must agree on one other answer, and knowing the
rest of the paper must lead to that answer, and not to the key.

Students are ranked by their other questions. Most of the stronger half who were offered that
answer must give it, beating the key in a sign test. If any gave the key, that answer must also be
commoner there than in the weaker half, and the key hardly so.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import lru_cache
from math import comb
from typing import NamedTuple

from ..formula.numbers import meant
from ..option_marks import marks
from ..paper.model import Paper, Version
from ..question.model import ManyOf, Question, WrittenAnswer
from .corrections import Corrections, Questions
from .counterparts import meaning
from .model import RejectedKey, Response, Result
from .statistics import PointsTable

_CHANCE = 0.03  # That a coin would favour the other answer so much.
_LEAST, _MOST = 7, 50  # students in each of the two groups.


class _Answer(NamedTuple):
    meaning: Hashable  # The same for counterparts. None for a blank, and for the key.
    is_right: bool
    question: Question
    response: Response
    version: str


def rejected_keys(
    paper: Paper,
    questions: Questions,
    present: Sequence[Result],
    table: PointsTable,
    corrections: Corrections,
) -> Iterator[RejectedKey]:
    size = min(len(present) // 2, _MOST)
    corrected = {one.question for one in corrections if one.action != "points"}
    version = lru_cache(maxsize=4 * _MOST)(paper.versions.__getitem__)
    for planned, label in enumerate(questions.labels if size >= _LEAST else ()):
        first = questions.planned[planned]
        if label in corrected or type(first.response) is WrittenAnswer:
            continue
        ranked = [present[i] for i in table.strongest_first(planned)]
        worth = meant(first.points)
        if 2 * sum(one.points[planned] >= worth for one in ranked[:size]) > size:
            continue
        strong = [_answer(version, one, planned) for one in ranked[:size]]
        if rival := _rival(strong, (_answer(version, one, planned) for one in ranked[-size:])):
            yield _described(label, first, paper.lang, *rival)


def _answer(version: Callable[[int], Version], result: Result, planned: int) -> _Answer:
    position = version(result.place).position(planned)
    question = version(result.place).questions[position]
    given, verdict = response = result.responses[position]
    means: Hashable = None
    if verdict.outcome in ("wrong", "partly"):
        if verdict.trap is not None:
            means = frozenset([meaning(question, question.traps[verdict.trap])])
        elif given.options:
            means = frozenset([meaning(question, question.options[i]) for i in given.options])
        elif given.numbers:
            means = question.stem, tuple([one.value for one in given.numbers])
    return _Answer(means, verdict.credit == 1, question, response, result.version)


def _offers(question: Question, rival: _Answer) -> bool:
    if not isinstance(rival.meaning, frozenset):
        return question.stem == rival.question.stem
    return rival.meaning <= {meaning(question, one) for one in question.options or question.traps}


def _rival(strong: list[_Answer], weak: Iterable[_Answer]) -> tuple[list[_Answer], int, int] | None:
    """Those who gave it, how many gave the key, and how many had both to choose from."""
    gave = defaultdict(list)
    for one in strong:
        if one.meaning:
            gave[one.meaning].append(one)
    rivals = max(gave.values(), key=len, default=[])
    if len(rivals) < _LEAST:
        return None

    def counted(group: Iterable[_Answer]) -> tuple[int, int, int]:
        met = [one for one in group if _offers(one.question, rivals[0])]
        counts = Counter("key" if one.is_right else one.meaning for one in met)
        return counts[rivals[0].meaning], counts["key"], len(met)

    chose, right, met = counted(strong)
    both = chose + right
    if 2 * chose <= met or sum(comb(both, n) for n in range(right + 1)) > _CHANCE * 2**both:
        return None
    weak_chose, weak_right, weak_met = counted(weak)
    # A trap catches the weak more than the strong, and a wrong key the other way round.
    is_trap = chose * weak_met <= weak_chose * met or right * weak_met > (weak_right + 1) * met
    return None if is_trap and right else (rivals, right, met)


def _described(
    label: str, first: Question, lang: str, rivals: list[_Answer], right: int, met: int
) -> RejectedKey:
    """As the first version has the answer or, if it has none, as another does."""
    one = rivals[0]
    given, verdict = one.response
    offered = first.options or first.traps
    if not _offers(first, one):
        typed = verdict.mistakes[0] if len(verdict.mistakes) == 1 and first.calculation else ""
        picked = [f"{marks(lang)[i]} {one.question.options[i].text}" for i in given.options]
        text, version = ", ".join(picked) or given.text, one.version
    elif isinstance(one.meaning, frozenset):
        own = [(i, o.text) for i, o in enumerate(offered) if meaning(first, o) in one.meaning]
        typed = ",".join(marks("en")[i] if first.options else text for i, text in own)
        text = ", ".join(f"{marks(lang)[i]} {text}" for i, text in own) if first.options else typed
        version = ""
    else:
        typed, text, version = given.text, given.text, ""
    # In select-all, accepting options that share nothing with the key leaves the key required.
    can_accept = type(first.response) is not ManyOf or bool({*given.options} & {*one.question.keys})
    typed = typed.replace(" ", "")
    return RejectedKey(label, text, version, typed, len(rivals), right, met, can_accept)

"""How often each student made each mistake, of the times that they could have."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from ..paper.numbering import runs
from ..question.model import Question
from .corrections import UNJUDGED
from .model import Marks, Result
from .rulings import as_corrected
from .tally import Key
from .unpacking import version_to_judge


class Chances(NamedTuple):
    made: Counter[Key]
    met: Counter[Key]  # The questions that offered it and were answered. A run of parts is one.


def chances(marks: Marks) -> list[Chances]:
    """For each of `marks.students`."""
    known: dict[object, list[list[_Offer]]] = {}

    def offers(result: Result) -> list[list[_Offer]]:
        """Run by run. Most who sat a version have the same rulings, and so share these."""
        actions = {position: one.action for position, one in result.rulings.items()}
        if (key := (result.place, *actions.items())) not in known:
            version = version_to_judge(marks.paper, result.place, len(marks.items))
            questions = as_corrected(version, result.rulings).questions
            known[key] = [
                [_offer(i, questions[i]) for i in run if actions.get(i) not in UNJUDGED]
                for run in runs(questions)
            ]
        return known[key]

    def of(result: Result) -> Chances:
        made, met = list[Key](), list[Key]()
        for run in offers(result):
            made_here, met_here = set[Key](), set[Key]()
            for position, names, keys in run:
                if (verdict := result.responses[position].verdict).outcome != "blank":
                    met_here |= keys
                    for mistake in verdict.mistakes:
                        made_here.add((mistake, names.get(mistake, mistake)))
            made += made_here
            met += met_here
        return Chances(Counter(made), Counter(met))

    return list(map(of, marks.students))


class _Offer(NamedTuple):
    """The mistakes that a question's wrong answers stand for."""

    position: int
    names: Mapping[str, str]
    keys: set[Key]


def _offer(position: int, question: Question) -> _Offer:
    names, answers = question.mistake_names, question.options or question.traps
    return _Offer(position, names, {(m, names.get(m, m)) for one in answers for m in one.mistakes})

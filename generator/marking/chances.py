"""How often each student made each mistake, of the times that they could have."""

from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from ..paper.numbering import runs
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
    unpacked = lru_cache(maxsize=32)(
        lambda place: version_to_judge(marks.paper, place, len(marks.items))
    )

    def of(result: Result) -> Chances:
        questions, counted = as_corrected(unpacked(result.place), result.rulings).questions, []
        for run in runs(questions):
            made, met = set[Key](), set[Key]()
            for i in run:
                question, verdict, ruling = (
                    questions[i],
                    result.responses[i][1],
                    result.rulings.get(i),
                )
                if verdict.outcome != "blank" and not (ruling and ruling.action in UNJUDGED):
                    names, offers = question.mistake_names, question.options or question.traps
                    met |= {(m, names.get(m, m)) for one in offers for m in one.mistakes}
                    made |= {(m, names.get(m, m)) for m in verdict.mistakes}
            counted.append((made, met))
        return Chances(*(Counter(key for run in counted for key in run[i]) for i in (0, 1)))

    return list(map(of, marks.students))

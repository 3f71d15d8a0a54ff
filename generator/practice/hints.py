"""Hints, for the drill and the study site. None gives the answer away."""

from collections.abc import Iterator

from ..bank.sources import Source, Story
from ..document.phrases import phrase
from ..document.tree import Formula, Step
from ..option_marks import marks
from ..question.model import ManyOf, Question
from ..solver.paths import paths_of
from ..solver.symbols import definition


def hints_for(source: Source, question: Question, lang: str) -> list[Step]:
    """The working, with its last step described but not worked out; or else options ruled out."""
    # These ask which value is wrong, and the right working would show which.
    is_a_check = question.kind in ("claims", "faulty-step") or isinstance(question.response, ManyOf)
    if question.calculation and question.steps and not is_a_check:
        *earlier, last = question.steps
        if question.part and earlier and not last.say:  # An author's remark on the answer.
            last = earlier.pop()
        formula = ""
        if isinstance(source, Story) and question.kind in ("choice", "number"):
            formula = definition(paths_of(source.calculation).right, source.calculation.answer)
        told = Step(last.say, (Formula((formula,)),) if formula else ())
        return [*earlier, told] if told.say or told.blocks else earlier
    return list(_ruled_out(question, lang))[:-1]


def _ruled_out(question: Question, lang: str) -> Iterator[Step]:
    # Where the options share their pieces, why one is wrong tells which is right.
    is_combination = question.kind == "concept" and question.steps
    tells_why = not is_combination and question.kind not in ("match", "faulty-step")
    for mark, option in zip(marks(lang), question.options, strict=False):
        if not option.correct:
            named = (f"{mark} ", *(option.line or (option.text,)))
            why = option.feedback if tells_why else ()
            yield Step(phrase("drill.ruled_out", lang, option=named), why)

"""Hints, for the drill and the study site. None gives the answer away."""

from ..bank.sources import Source, Story
from ..document.phrases import phrase
from ..document.tree import Formula, Step
from ..question.model import ManyOf, Question
from ..solver.paths import paths_of
from ..solver.symbols import definition


def hints_for(source: Source, question: Question, lang: str) -> list[Step]:
    """The working, with its last step told but not done; or else options ruled out."""
    if question.calculation and question.steps and not isinstance(question.response, ManyOf):
        *earlier, last = question.steps
        if question.part and earlier and not last.say:  # An author's remark on the answer.
            last = earlier.pop()
        formula = ""
        if isinstance(source, Story) and question.kind in ("choice", "number"):
            formula = definition(paths_of(source.calculation).right, source.calculation.answer)
        told = Step(last.say, (Formula((formula,)),) if formula else ())
        return [*earlier, told] if told.say or told.blocks else earlier
    wrong = [option for option in question.options if not option.correct]
    return [
        Step(phrase("drill.ruled_out", lang, option=option.line or option.text), option.feedback)
        for option in wrong[:-1]
    ]

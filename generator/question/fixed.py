"""A question that its author wrote out whole. Only the order of its options is drawn."""

from ..bank.schema import pick
from ..bank.sources import Fixed
from ..document.parse import parse_line
from ..document.tree import Step
from ..errors import UserError
from ..formula.numbers import exact
from ..solver.display import typeset
from .model import Answer, Question
from .request import Request, finish, option
from .worked import tolerance_text


def make(source: Fixed, request: Request) -> Question:
    if source.id in request.used:
        raise UserError("errors.fixed_repeated", id=source.id)
    request.used.add(source.id)
    spec, file, lang = source.spec, source.file, request.lang
    body, right = file.blocks(spec.ask, lang), pick(spec.right, lang).strip()
    steps = [Step((), file.blocks(spec.why, lang))] if spec.why else []
    if not spec.wrong:
        return finish(request, source, body, steps, answer=_number(right, spec.tolerance))
    options = [option(parse_line(right), (), correct=True)]
    options += [
        option(parse_line(pick(w.text, lang)), file.blocks(w.why, lang)) for w in spec.wrong
    ]
    return finish(request, source, body, steps, options=request.chance.shuffled(options))


def _number(text: str, tolerance: float | None) -> Answer:
    digits, unit, _ = text.replace("−", "-").partition("%")
    value, decimals = exact(digits), len(digits.strip().partition(".")[2])
    allowed = tolerance_text(tolerance, decimals, unit)
    return Answer(
        digits + unit, float(value), str(value), (typeset(text),), decimals, unit, allowed
    )

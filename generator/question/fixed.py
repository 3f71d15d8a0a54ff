"""A question that its author wrote out whole. Only the order of its options is drawn."""

import re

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

_LAST = re.compile(
    r"(?i)of (the above|these)$|^위\S* .*(모두|없)|^(정답|해당) ?(사항 )?없|^모두 (옳|맞|정답)"
)


def make(source: Fixed, request: Request) -> Question:
    if source.id in request.used:
        raise UserError("errors.fixed_repeated", id=source.id)
    request.used.add(source.id)
    spec, file, lang = source.spec, source.file, request.lang
    body = file.blocks(spec.ask, lang)
    steps = [Step((), file.blocks(spec.why, lang))] if spec.why else []
    if not spec.wrong:
        answer = _number(pick(spec.options[0].text, lang).replace(" ", ""), spec.tolerance)
        return finish(request, source, body, steps, answer=answer)
    options = [
        option(parse_line(pick(one.text, lang)), file.blocks(one.why, lang), correct=i == 0)
        for i, one in enumerate(spec.options)
    ]
    order = sorted(request.chance.shuffled(options), key=lambda o: bool(_LAST.search(o.text)))
    return finish(request, source, body, steps, options=order)


def _number(text: str, tolerance: float | None) -> Answer:
    digits, unit, _ = text.replace("−", "-").partition("%")
    value, decimals = exact(digits), len(digits.strip().partition(".")[2])
    allowed = tolerance_text(tolerance, decimals, unit)
    return Answer(
        digits + unit, float(value), str(value), (typeset(text),), decimals, unit, allowed
    )

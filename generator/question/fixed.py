"""A question that its author wrote out whole. At most the order of its options is drawn."""

from msgspec.structs import replace

from ..bank.fixed import FixedOption, mentions, number_text
from ..bank.option_mentions import with_printed_marks
from ..bank.schema import pick
from ..bank.sources import Fixed
from ..document.parse import parse_line
from ..document.phrases import joined, phrase
from ..document.text import plain
from ..document.tree import Blocks, Paragraph, Step
from ..errors import UserError
from ..formula.numbers import exact
from ..option_marks import marks
from ..solver.display import typeset
from ..wording import say
from .model import Answer, ManyOf, OneOf, Option, Question, WrittenAnswer
from .request import Request, finish, option
from .worked import tolerance_text

_SAYS_TO_SELECT = ("all that", "select all", "choose all", "모두 고르", "있는 대로")


def make(source: Fixed, request: Request) -> Question:
    if source.id in request.used:
        raise UserError("errors.fixed_repeated", id=source.id)
    request.used.add(source.id)
    level = source.spec.difficulty or request.level
    return replace(_question(source, request), points=float(source.spec.points), difficulty=level)


def _question(source: Fixed, request: Request) -> Question:
    spec, file, lang, kind = source.spec, source.file, request.lang, source.spec.kind
    body = file.blocks(spec.ask, lang)
    why, written = _with_printed_marks(source, lang)
    steps = [Step((), file.blocks(why, lang))] if why else []
    if kind == "number":
        answer = _number(number_text(spec, lang).replace(" ", ""), spec.tolerance)
        return finish(request, source, body, steps, answer=answer)
    if kind == "written":
        model = parse_line(pick(spec.model, lang))
        guide = WrittenAnswer(tuple(parse_line(pick(line, lang)) for line in spec.guide))
        answer = Answer(plain(model), None, None, model)
        return finish(request, source, body, steps, response=guide, answer=answer)
    free = source.layout.shuffled  # So many may move. The rest stay last, in their order.
    ordered = [*request.chance.shuffled(written[:free]), *written[free:]]
    options = [_option(source, one, place, lang) for place, one in enumerate(ordered)]
    if kind == "select-all":
        body = _saying_select_all(body, pick(spec.ask, lang), lang)
    response = (ManyOf if kind == "select-all" else OneOf)(in_order=free < len(options))
    return finish(request, source, body, steps, options=options, response=response)


def _with_printed_marks(source: Fixed, lang: str) -> tuple[str, list[FixedOption]]:
    """The solution and the options, naming options as this paper does: by letters, or by ①②③."""
    options, why = [*source.layout.options], pick(source.spec.why, lang)
    if not source.layout.has_marks or not (found := mentions(source.spec, options, lang)).are_sure:
        return why, options
    return with_printed_marks(why, found.solutions[0], lang), [
        one._replace(
            text=with_printed_marks(pick(one.text, lang), in_text, lang),
            why=with_printed_marks(pick(one.why, lang), in_why, lang),
        )
        for one, in_text, in_why in zip(options, found.options, found.solutions[1:], strict=True)
    ]


def _option(source: Fixed, written: FixedOption, place: int, lang: str) -> Option:
    line, picture = source.file.line_and_picture(written.text, lang)
    made = option(line, source.file.blocks(written.why, lang), correct=written.is_right)
    if picture is None:
        return made
    alt = picture.alt or made.text or say("files.picture_option", lang, mark=marks(lang)[place])
    return replace(made, text=made.text or alt, picture=replace(picture, alt=alt))


def _saying_select_all(body: Blocks, ask: str, lang: str) -> Blocks:
    if any(words in ask.lower() for words in _SAYS_TO_SELECT):
        return body
    how = phrase("files.select_all", lang)
    if len(body) == 1 and isinstance(body[0], Paragraph):
        return (Paragraph(joined([body[0].line, how])),)
    return (*body, Paragraph(how))


def _number(text: str, tolerance: float | None) -> Answer:
    digits, unit, _ = text.replace("−", "-").partition("%")
    value, decimals = exact(digits), len(digits.strip().partition(".")[2])
    allowed = tolerance_text(tolerance, decimals, unit)
    return Answer(
        digits + unit, float(value), str(value), (typeset(text),), decimals, unit, allowed
    )

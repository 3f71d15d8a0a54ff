"""`written`: the student says what a value means, and a person marks it against a guide."""

from ..bank.schema import WrittenSpec, pick
from ..bank.sources import Story
from ..document.phrases import phrase
from ..document.text import plain
from ..document.tree import Blocks, Paragraph
from ..solver.scope import Scope
from .model import Answer, Question, WrittenAnswer
from .request import Request, finish
from .stem import filled, setting
from .worked import data_of, draw_new, in_decimals


def make(story: Story, request: Request) -> Question:
    """By itself, the question gives the value. As a part, it leaves that to the earlier parts."""
    spec, lang = story.calculation.spec.written, request.lang
    assert spec
    scope, _ = draw_new(story, request, in_decimals(story.format), lambda _: None)
    title = pick(story.calculation.title, lang)
    value = Paragraph(phrase("parts.value_is", lang, title=title, value=scope.line("answer")))
    return question(story, request, (*setting(story, scope), value), spec, scope)


def question(
    story: Story, request: Request, passage: Blocks, spec: WrittenSpec, scope: Scope
) -> Question:
    model = scope.say(spec.model)
    return finish(
        request,
        story,
        (*passage, *filled(story.file, spec.ask, scope)),
        (),
        response=WrittenAnswer(tuple(map(scope.say, spec.guide))),
        answer=Answer(plain(model), None, None, model),
        data=data_of(scope),
    )

"""A question and its solution as page nodes. In printing, only this knows the ways to answer."""

from collections.abc import Iterator, Sequence
from functools import cache

from ...document.tree import Line
from ...option_marks import bubble_marks, marks
from ...question.model import (
    ManyOf,
    NumberList,
    OneNumber,
    OneOf,
    Option,
    Question,
    WrittenAnswer,
    is_all_or_nothing,
)
from ...wording import say
from .nodes import (
    AnswerBar,
    AnswerBox,
    Choice,
    Explained,
    GridRow,
    Guide,
    NumberBlanks,
    Options,
    Reply,
    RuledLines,
    SolutionNode,
    Working,
)

LISTED_TRAPS = 4
_USUAL_STEPS = 4  # of working, which the usual room holds
_SHORT, _MIDDLING = 9, 26  # characters of an option

_word = cache(say)


def reply(question: Question, lang: str, room: float = 1) -> Reply:
    """Where the student answers. `room` scales the number of lines for a written answer."""
    match question.response:
        case OneOf() | ManyOf():
            return options(question, lang)
        case WrittenAnswer(guide):
            return RuledLines(max(round((2 + min(len(guide), 4)) * room), 1))
        case OneNumber():
            return NumberBlanks(_word("paper.answer", lang), question.answer.unit)
        case NumberList(heads):
            return NumberBlanks(_word("paper.answer", lang), question.answer.unit, heads)


def options(question: Question, lang: str) -> Options:
    """Empty where there is nothing to pick."""
    choices = tuple([choice for choice, _ in _marked(question, lang)])
    return Options(choices, option_columns(question), type(question.response) is ManyOf)


def option_columns(question: Question) -> int:
    """How many options go side by side on a screen."""
    if any(option.picture for option in question.options):
        return 2
    longest = max([len(option.text) for option in question.options], default=0)
    if longest <= _SHORT:
        return len(question.options)
    return 2 if longest <= _MIDDLING or question.kind == "formula" else 1


def solution(question: Question, lang: str) -> tuple[SolutionNode, ...]:
    """The answer, the working, the marking guide and the options explained, of those it has."""
    nodes: list[SolutionNode] = [answer(question, lang)]
    if question.steps or question.figure:
        nodes.append(working(question))
    if type(question.response) is WrittenAnswer and question.response.guide:
        nodes.append(Guide(_word("paper.guide", lang), question.response.guide))
    if (comments := explained(question, lang)).entries:
        nodes.append(comments)
    return tuple(nodes)


def answer(question: Question, lang: str) -> AnswerBar:
    if is_picked(question):
        right = tuple([choice for choice, option in _marked(question, lang) if option.correct])
        return AnswerBar(_word("paper.answer", lang), right)
    key = "paper.model_answer" if type(question.response) is WrittenAnswer else "paper.answer"
    return AnswerBar(_word(key, lang), (Choice("", question.answer.line),))


def working(question: Question) -> Working:
    return Working(question.steps, question.figure)


def explained(question: Question, lang: str) -> Explained:
    """The options that have feedback, the right ones first; or the likeliest wrong numbers."""
    if is_picked(question):
        key, shown = "wrong_options", sorted(_marked(question, lang), key=lambda p: -p[1].correct)
    else:
        traps = question.traps[:LISTED_TRAPS]
        key, shown = "common_mistakes", [(Choice("", trap.line), trap) for trap in traps]
    entries = tuple([(choice, one.feedback) for choice, one in shown if one.feedback])
    brief = all(len(one.text) <= _SHORT and not one.picture for _, one in shown)
    return Explained(_word(f"paper.{key}", lang), entries, brief)


def short_answer(question: Question, lang: str) -> Line:
    """For a table of answers."""
    return question.answer.line if _is_numeric(question) else (key_entry(question, lang),)


def key_entry(question: Question, lang: str) -> str:
    """As `short_answer`, in plain text."""
    if is_picked(question):
        return "".join([marks(lang)[place] for place in question.keys])
    if _is_numeric(question):
        return question.answer.text.replace("-", "−")
    return _word("paper.written", lang)


def is_picked(question: Question) -> bool:
    return isinstance(question.response, OneOf | ManyOf)


def working_room(question: Question) -> float:
    """The share of the usual room that the student needs. A part is only some of a calculation."""
    if question.part:
        return _is_numeric(question) * min(len(question.steps) / _USUAL_STEPS, 1)
    is_calculated = question.kind not in ("formula", "faulty-step") and bool(question.data)
    return _is_numeric(question) or (is_picked(question) and is_calculated)


def on_answer_sheet(
    question: Question, label: str, lang: str, room: float
) -> tuple[GridRow, AnswerBox | None]:
    """Its row of the grid and, if the answer needs more than a row, its box below the grid."""
    match place := reply(question, lang, room):
        case Options(choices, _, ticks):
            inside = bubble_marks(lang)[: len(choices)]
            return GridRow(label, "square" if ticks else "round", inside), None
        case NumberBlanks(_, unit, ()):
            return GridRow(label, "box", unit), None
        case NumberBlanks():
            points = ""
        case RuledLines():
            points = say("print.teachers_points", lang, points=figure(question.points))
    return GridRow(label, "words", _word("print.see_box", lang)), AnswerBox(label, place, points)


def how_to_answer(questions: Sequence[Question]) -> Iterator[str]:
    """For an exam's instructions: the wording's keys for the ways to answer that it has."""
    ways = {type(question.response) for question in questions}
    if OneOf in ways:
        yield "choose_unless_told" if ManyOf in ways else "choose"
    if ManyOf in ways:
        yield "tick"
    if ways - {OneOf, ManyOf}:
        yield "write"


def how_to_fill_in(questions: Sequence[Question]) -> Iterator[str]:
    """Likewise, for the top of an answer sheet."""
    ways = {type(question.response) for question in questions}
    if OneOf in ways:
        yield "fill_bubble"
    if ManyOf in ways:
        yield "fill_squares"


def how_credit_is_given(questions: Sequence[Question]) -> Iterator[str]:
    """Likewise, for each way to earn points other than by the one right answer."""
    ways = {type(question.response) for question in questions}
    if ManyOf in ways:
        yield "credit_ticks"
    if NumberList in ways:
        yield "credit_list"
    if any(q.part and q.part.follows and q.part.follows.earlier for q in questions):
        yield "follow_through"


def penalty_rule(questions: Sequence[Question]) -> str:
    """Likewise, for negative marking, which spares what can earn part of its points."""
    applies = [is_all_or_nothing(question) for question in questions]
    return "penalty" if all(applies) else "penalty_on_some" if any(applies) else "no_penalty"


def figure(value: float) -> str:
    """Points or a percentage, with no zeros at the end."""
    return f"{value:.2f}".rstrip("0").rstrip(".") if value >= 1 else f"{value:.3g}"


def _is_numeric(question: Question) -> bool:
    return isinstance(question.response, OneNumber | NumberList)


def _marked(question: Question, lang: str) -> list[tuple[Choice, Option]]:
    pairs = zip(marks(lang), question.options, strict=False)
    return [(Choice(mark, option.line, option.picture), option) for mark, option in pairs]

"""Reads one cell of a responses file, and judges it."""

import re
import unicodedata

from ..errors import UserError
from ..formula.typed_numbers import Comma, read_number
from ..question.model import Option, Question
from ..question.typed import judge
from .model import Response

_BLANK, _VOID = Response("blank"), Response("void")
_WORDS = {"": _BLANK, "-": _BLANK, "void": _VOID, "무효": _VOID}
_CIRCLES = ("①②③④⑤", "➀➁➂➃➄", "❶❷❸❹❺", "ⒶⒷⒸⒹⒺ", "ⓐⓑⓒⓓⓔ")
_POSITIONS = {mark: i for marks in (*_CIRCLES, "12345", "abcde") for i, mark in enumerate(marks)}
_CIRCLED = re.compile(f"[{''.join(_CIRCLES)}]")
# 2, (2), 2번, B and B., or one of those and then the option's text, as a form's choice may have.
_MARKED = re.compile(r"\(?([1-5a-e])(?:[.)]?| ?번|(?:\) ?|[.:번] )(.+))", re.DOTALL)
_SECOND_MARK = re.compile(r"(^|[,;] ?)\(?[1-5a-e](\)|\. |번)|^[,;]")
_WITH_ZEROS = re.compile(r"([1-5])[.,]0+")


def respond(question: Question, text: str, comma: Comma) -> Response:
    """Raises a `UserError` for what cannot be read. That is never taken as wrong."""
    if word := _WORDS.get(text.casefold()):
        return word
    if question.options:
        choice = _chosen(question.options, text)
        return Response("right" if question.options[choice].correct else "wrong", choice)
    outcome, trap = judge(question, read_number(text, comma))
    return Response(outcome, question.traps.index(trap) if trap else None, text)


def picked(question: Question, response: Response) -> Option | None:
    """The option that was chosen, or the known wrong number that was typed."""
    if response.choice is None:
        return None
    return (question.options or question.traps)[response.choice]


def mistakes_shown(question: Question, response: Response) -> tuple[str, ...]:
    """What a wrong answer reveals. A blank reveals nothing."""
    option = picked(question, response)
    if option is None or response.outcome != "wrong":
        return ()
    if question.kind in ("faulty-step", "claims"):  # The planted mistake, which went unseen.
        return question.options[question.key].mistakes
    return option.mistakes


def _chosen(options: tuple[Option, ...], text: str) -> int:
    choice, rest = _split(options, text)
    count = len(options)
    if choice is not None and choice < count:
        if not rest or _bare(rest) == _bare(options[choice].text):
            return choice
        if any(_bare(rest) == _bare(option.text) for option in options):
            raise UserError("grade.other_option", text=text[:40])
        if not _CIRCLED.search(rest) and not _SECOND_MARK.search(rest):
            return choice
    last = {"letter": "ABCDE"[count - 1], "circled": _CIRCLES[0][count - 1]}
    raise UserError("grade.not_an_option", text=text[:40], count=count, **last)


def _split(options: tuple[Option, ...], text: str) -> tuple[int | None, str]:
    """The position that a cell's mark names, and the text after the mark."""
    if _CIRCLED.match(text):
        return _POSITIONS[text[0]], text[1:].strip().removeprefix("번")
    plain = unicodedata.normalize("NFKC", text).casefold()
    if marked := _MARKED.fullmatch(plain):
        return _POSITIONS[marked[1]], marked[2] or ""
    # Some programs save 2 as 2.0. But 2.00 may be an option's value, and then it is unclear.
    if whole := _WITH_ZEROS.fullmatch(plain):
        choice = _POSITIONS[whole[1]]
        others = options[:choice] + options[choice + 1 :]
        if all(_bare(other.text) != plain.replace(",", ".") for other in others):
            return choice, ""
    return None, ""


def _bare(text: str) -> str:
    return "".join(unicodedata.normalize("NFKC", text).casefold().replace("−", "-").split())

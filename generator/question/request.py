"""What the maker of each kind of question is given, and what they all do to finish."""

from collections.abc import Hashable, Mapping, Sequence
from functools import lru_cache
from typing import Any

from msgspec import Struct

from ..bank.catalogue import Bank
from ..bank.facts import Mark
from ..bank.schema import Kind, Level, pick
from ..bank.sources import Source
from ..document.markdown import markdown
from ..document.phrases import joined, phrase, stressed
from ..document.text import plain
from ..document.tree import Blocks, Figure, Line, Paragraph, Step
from ..draw.shares import Share
from ..formula.chance import Chance
from ..option_marks import USUAL_OPTIONS
from ..wording import say
from .model import Answer, OneNumber, OneOf, Option, Question, Response


class Request(Struct, frozen=True):
    bank: Bank
    kind: Kind
    level: Level
    lang: str
    chance: Chance
    # All versions of a paper share this stream, for what must be alike in them.
    common: Chance | None = None
    used: set[Hashable] = set()  # What the paper has already asked.
    mistakes: Sequence[str] = ()  # To be among the options.
    options: int = USUAL_OPTIONS  # How many, where a question has any.
    same_statements: bool = True  # Whether they are drawn from `common`, as in an exam.
    first_version: bool = False
    # The statements or terms to show, where an exam's plan has settled them for all its versions.
    picked: Hashable = None
    earlier: Mapping[Mark, int] = {}  # Times asked on earlier papers.
    share: Share = "any"  # Of a calculation's possible numbers.

    @property
    def stream(self) -> Chance:
        """For choosing statements and terms."""
        return (self.same_statements and self.common) or self.chance

    @property
    def has_preferences(self) -> bool:
        """Whether some statements or terms are to be used before others."""
        return bool(self.used or self.mistakes or self.earlier)


@lru_cache(maxsize=4096)
def asking(source: Source, key: str, lang: str, about: Line) -> Paragraph:
    """The question's sentence, with the date at which the file's facts held."""
    line = stressed(phrase(key, lang, about=about))
    if as_of := source.file.spec.as_of:
        month = say("question.months", lang).split()[int(as_of[5:]) - 1]
        line = joined([line, phrase("question.as_of", lang, year=as_of[:4], month=month)])
    return Paragraph(line)


def option(
    line: Line,
    feedback: Blocks,
    correct: bool = False,
    mistakes: tuple[str, ...] = (),
    text: str = "",
    value: float | None = None,
) -> Option:
    return Option(text or plain(line), value, correct, mistakes, markdown(feedback), line, feedback)


def true_or_false(is_true: bool, why: Blocks, mistakes: tuple[str, ...], lang: str) -> list[Option]:
    """`why` goes on the wrong option. `mistakes` are what picking it reveals."""
    return [
        option(
            phrase("question.option_true" if says else "question.option_false", lang),
            () if says == is_true else why,
            correct=says == is_true,
            mistakes=() if says else mistakes,
        )
        for says in (True, False)
    ]


def finish(
    request: Request,
    source: Source,
    body: Blocks,
    steps: Sequence[Step],
    *,
    options: Sequence[Option] = (),
    response: Response | None = None,
    answer: Answer | None = None,
    traps: Sequence[Option] = (),
    names: dict[str, str] | None = None,
    data: dict[str, Any] | None = None,
    figure: Figure | None = None,
) -> Question:
    """By default, one option is to be picked or, without any, one number written.

    Without an `answer`, the answer is the text of the right options.
    """
    if answer is None:
        keys = [one for one in options if one.correct]
        line = joined([key.line or (key.text,) for key in keys], " / ")
        answer = Answer(" / ".join([key.text for key in keys]), None, None, line)
    return Question(
        id=source.id,
        topic=source.topic,
        kind=request.kind,
        calculation=None if data is None else source.skill,
        title=pick(source.title, request.lang),
        difficulty=request.level,
        data=data or {},
        stem=markdown(body),
        body=body,
        steps=tuple(steps),
        answer=answer,
        response=response or (OneOf() if options else OneNumber()),
        options=tuple(options),
        traps=tuple(traps),
        mistake_names=names or {},
        figure=figure,
    )

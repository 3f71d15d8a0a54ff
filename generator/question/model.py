"""A finished question: plain, frozen data that needs neither the bank nor the solver again."""

from typing import Any

from msgspec import Struct

from ..bank.schema import Kind
from ..document.tree import Blocks, Figure, Line, Picture, Step


class Answer(Struct, frozen=True, gc=False):
    text: str  # As displayed, in plain text: "-0.50", "3/5", "11.46%".
    value: float | None  # Unrounded, in the displayed unit; None for all but a single number.
    exact: str | None  # "17/3"; None unless the value is rational.
    line: Line  # `text`, typeset. For a written answer, the model answer.
    decimals: int = 0
    unit: str = ""
    tolerance: str | None = None  # How far a typed number may be from `text`, the edge included.


class Option(Struct, frozen=True, gc=False):
    text: str
    value: float | None
    correct: bool
    mistakes: tuple[str, ...]  # The mistakes that, made together, lead here.
    why: str  # `feedback` as Markdown.
    line: Line  # Empty for an option that is only a picture, whose `text` is its alternative.
    feedback: Blocks
    picture: Figure | Picture | None = None


class OneOf(Struct, frozen=True, gc=False, tag="one-of"):
    """The student picks one option."""

    in_order: bool = False  # Whether the options are a sequence, or refer to one another.


class ManyOf(Struct, frozen=True, gc=False, tag="many-of"):
    """The student ticks every option that applies. At least one does, and at least one does not."""

    in_order: bool = False


class OneNumber(Struct, frozen=True, gc=False, tag="number"):
    """The student writes a number."""


class NumberList(Struct, frozen=True, gc=False, tag="numbers"):
    """The student writes several numbers, in order. `answer.text` lists them, as does a trap's."""

    heads: tuple[str, ...]  # What each is for, such as its row.


class WrittenAnswer(Struct, frozen=True, gc=False, tag="written"):
    """The student writes a sentence or two, and a person marks it."""

    guide: tuple[Line, ...]  # What a full answer says. Each line earns an equal share.


Response = OneOf | ManyOf | OneNumber | NumberList | WrittenAnswer


class FollowThrough(Struct, frozen=True, gc=False):
    """How a part's answer comes from the question's `data`, and from earlier parts' answers."""

    steps: dict[str, str]  # Formulas, in order. The last is the answer.
    earlier: dict[str, int]  # The steps that earlier parts ask for, and those parts' places.
    labels: tuple[str, ...] = ()  # Where there are options: the value that each stands for.


class Part(Struct, frozen=True, gc=False):
    """A question's place in a run of questions that share one passage and one draw."""

    place: int  # From 0.
    of: int
    shared: int  # So many of the first blocks of `body` are the passage, which a page prints once.
    follows: FollowThrough | None = None


class Question(Struct, frozen=True, gc=False, kw_only=True):
    id: str
    topic: str
    kind: Kind
    calculation: str | None
    title: str
    difficulty: str
    data: dict[str, Any]  # The calculation's inputs.
    stem: str  # `body` as Markdown.
    body: Blocks  # All that the student needs, even in a part.
    steps: tuple[Step, ...]
    answer: Answer
    response: Response
    points: float = 1.0
    part: Part | None = None
    options: tuple[Option, ...] = ()
    traps: tuple[Option, ...] = ()  # The wrong numbers that mistakes give, likeliest first.
    mistake_names: dict[str, str] = {}  # For every id in `options` and `traps`.
    figure: Figure | None = None  # A picture for the solution.

    @property
    def keys(self) -> tuple[int, ...]:
        """The positions of the right options, from 0."""
        return tuple([i for i, option in enumerate(self.options) if option.correct])

    @property
    def key(self) -> int:
        """The position of the right option, where one is to be picked."""
        return self.keys[0]

    @property
    def skill(self) -> str:
        """What the question practises: its calculation, or else its theme."""
        return self.calculation or self.id


def is_all_or_nothing(question: Question) -> bool:
    return isinstance(question.response, OneOf | OneNumber)

"""A finished question: plain, frozen data that needs neither the bank nor the solver again."""

from typing import Any

from msgspec import Struct

from ..bank.schema import Kind
from ..document.tree import Blocks, Figure, Line, Step


class Answer(Struct, frozen=True, gc=False):
    text: str  # As displayed, in plain text: "-0.50", "3/5", "11.46%".
    value: float | None  # Unrounded, in the displayed unit; None for all but a single number.
    exact: str | None  # "17/3"; None unless the value is rational.
    line: Line  # `text`, typeset.
    decimals: int = 0
    unit: str = ""
    tolerance: str | None = None  # How far a typed number may be from `text`, the edge included.


class Option(Struct, frozen=True, gc=False):
    text: str
    value: float | None
    correct: bool
    mistakes: tuple[str, ...]  # The mistakes that, made together, lead here.
    why: str  # `feedback` as Markdown.
    line: Line
    feedback: Blocks


class Question(Struct, frozen=True, gc=False, kw_only=True):
    id: str
    topic: str
    kind: Kind
    calculation: str | None
    title: str
    difficulty: str
    data: dict[str, Any]  # The calculation's inputs.
    stem: str  # `body` as Markdown.
    body: Blocks
    steps: tuple[Step, ...]
    answer: Answer
    options: tuple[Option, ...] = ()  # Empty when a number is asked for.
    traps: tuple[Option, ...] = ()  # The wrong numbers that mistakes give, likeliest first.
    mistake_names: dict[str, str] = {}  # For every id in `options` and `traps`.
    figure: Figure | None = None  # A picture for the solution.

    @property
    def key(self) -> int:
        """The position of the right option, from 0."""
        return next(i for i, option in enumerate(self.options) if option.correct)

    @property
    def skill(self) -> str:
        """What the question practises: its calculation, or else its theme."""
        return self.calculation or self.id

"""A question as another program stored it. Every format is read into this, and converted once."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Literal, NamedTuple

from ..errors import UserError
from ..wording import templates

MAX_QUESTIONS = 20_000
MAX_PARTS = 50  # gaps or pairs, which become a question each
ZERO, FULL = Decimal(0), Decimal(1)

_NUMBER = re.compile(r"[-+]?(\d{1,20}(\.\d{0,20})?|\.\d{1,20})(e[-+]?\d{1,2})?", re.ASCII)

Syntax = Literal["html", "plain", "markdown", "auto"]  # "auto" is Moodle's: text with some tags.
Kind = Literal["choice", "select-all", "true-false", "number", "written", "matching", "gaps"]
Outcome = Literal["any", "correct", "partiallycorrect", "incorrect"]
Files = Callable[[str], bytes | None]  # The content at an image's address, if the import has it.


def no_files(address: str) -> None:
    return None


class Markup(NamedTuple):
    source: str = ""
    syntax: Syntax = "html"
    files: Files = no_files


class Answer(NamedTuple):
    """An option, or a number or formula that is compared with what a student types."""

    text: Markup
    share: Decimal  # of the question's points
    feedback: Markup = Markup()
    tolerance: Decimal = ZERO
    # The rest is for a formula.
    tolerance_is: Literal["absolute", "relative", "geometric", "rounding"] = "absolute"
    digits: int = 2
    digits_are_significant: bool = False


class Variable(NamedTuple):
    name: str
    low: Decimal
    high: Decimal
    decimals: int
    stored: Sequence[Decimal]  # Its value in each set that the program had ready.
    is_logarithmic: bool = False


class Calculated(NamedTuple):
    program: Literal["moodle", "canvas"]
    variables: Sequence[Variable]
    earlier: Sequence[str] = ()  # Canvas's lines `name = formula`, before that of the answer.
    stored_keys: Sequence[Decimal] = ()


class Gap(NamedTuple):
    """One of several boxes in a text, where `GAP` stands for each."""

    kind: Kind | None  # None for a typed word.
    answers: Sequence[Answer]
    shuffle: bool = False
    points: Decimal | None = None


GAP = "\ue012"


@dataclass
class Original:
    name: str
    line: int
    member: str = ""  # Its file within a zip.
    category: Sequence[str] = ()
    kind: Kind = "choice"
    text: Markup = field(default_factory=Markup)
    prompt: Markup = field(default_factory=Markup)  # What is to be matched, below the text.
    answers: Sequence[Answer] = ()  # For true or false: True, then False.
    feedback: dict[Outcome, Markup] = field(default_factory=dict)
    points: Decimal | None = None
    shuffle: bool | None = None  # None where the format does not say.
    unit: str = ""
    model: Markup = field(default_factory=Markup)
    pairs: Sequence[tuple[Markup, Markup]] = ()  # An answer that matches nothing has no prompt.
    gaps: Sequence[Gap] = ()
    calculated: Calculated | None = None
    changes: list[UserError] = field(default_factory=list)  # What is not carried over.
    refusal: UserError | None = None  # Why all of it is left out.

    def note(self, key: str, **values: object) -> None:
        self.changes.append(UserError(key, **values))


class WholeFileError(UserError):
    """Unlike a problem with one question, this ends the import."""


def number(text: str) -> Decimal:
    written = text.strip().lower().replace("−", "-")
    if not _NUMBER.fullmatch(written):
        raise UserError("importing.not_a_number", text=text.strip()[:40])
    return Decimal(written)


def digits(value: Decimal) -> str:
    """With no exponent, and no zeros at the end."""
    return f"{value.normalize() + 0:f}"


def between(low: Decimal, high: Decimal, share: Decimal, feedback: Markup) -> Answer:
    """A range, as its middle and a tolerance."""
    return Answer(Markup(digits((low + high) / 2)), share, feedback, abs(high - low) / 2)


def other_type(name: str) -> UserError:
    """A plug-in's type keeps the name that the file gives it."""
    key = f"importing.type_{name}"
    named = UserError(key) if key in templates("importing", "en") else name[:40] or "?"
    return UserError("importing.other_type", type=named)

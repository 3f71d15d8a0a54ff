"""The keys that a question file may hold. docs/question-files.md explains each."""

from collections.abc import Mapping
from typing import Annotated, Literal, get_args

from msgspec import Meta, Struct, field

from ..wording import say

Text = str | Annotated[dict[Literal["en", "ko"], str], Meta(min_length=1)]  # Markdown
FormulaText = str | int | float  # A formula, or a bare number.
Kind = Literal[
    "choice",
    "number",
    "formula",
    "faulty-step",
    "claims",
    "concept",
    "parts",
    "written",
    "select-all",
    "true-false",
    "term",
    "odd-one-out",
    "match",
    "order",
    "output",
]
Level = Literal["easy", "medium", "hard"]
Style = Literal["decimal", "fraction"]
Unit = Literal["", "%"]
Places = Annotated[int, Meta(ge=0, le=10)]
MIN_POINTS, MAX_POINTS = 0.001, 1000
Points = Annotated[float, Meta(ge=MIN_POINTS, le=MAX_POINTS)]
Percentage = Annotated[str, Meta(pattern=r"^[0-9]{1,3}(\.[0-9]{1,12})?%$")]

MAX_GUIDE = 6  # lines
KINDS: tuple[Kind, ...] = get_args(Kind)
TERM_KINDS: tuple[Kind, ...] = ("term", "odd-one-out", "match", "order")
LEVELS: tuple[Level, ...] = get_args(Level)


def pick(text: Text, lang: str) -> str:
    """The text in that language or, if its author wrote only the other, in that one."""
    if isinstance(text, str):
        return text
    return text.get("ko" if lang == "ko" else "en") or next(iter(text.values()))


def ours(key: str) -> Text:
    """One of our own wordings, to stand where an author's text would."""
    return {"en": say(key, "en"), "ko": say(key, "ko")}


class Spec(Struct, frozen=True, forbid_unknown_fields=True):
    pass


class Input(Spec, frozen=True):
    shape: Literal["any", "number", "list", "labels", "table", "text"] = "any"
    sym: str = ""
    label: Text = ""
    aliases: tuple[str, ...] = ()
    whole: bool = False
    min: float | None = None
    max: float | None = None
    default: FormulaText | None = None
    own_length: bool = False


class StepSpec(Spec, frozen=True):
    formula: FormulaText = field(name="is")
    sym: str = ""
    say: Text = ""
    label: Text = ""
    hide: bool = False
    given: bool = False
    style: Style | None = None
    decimals: Places | None = None
    rows: str = ""
    columns: str = ""
    beside: tuple[str, ...] = ()


class Mistake(Spec, frozen=True):
    instead: dict[str, FormulaText] = {}
    name: Text = ""
    say: Text = ""
    likely: bool = False
    alone: bool = False
    numbers_only: bool = False
    not_with: tuple[str, ...] = ()
    share: Annotated[float, Meta(ge=0, le=1)] = 0.0


class Need(Spec, frozen=True):
    formula: str = field(name="is")
    say: Text


class Format(Spec, frozen=True):
    """How an answer and all its options are written."""

    step: str = ""
    decimals: Places = 2
    style: Style = "decimal"
    unit: Unit = ""
    min: float | None = None
    max: float | None = None
    form: Text = ""
    tolerance: Annotated[float, Meta(ge=0, le=1e15)] | Percentage | None = None


class Show(Spec, frozen=True):
    """One display of a question's data. It has one of the first seven keys."""

    columns: tuple[str, ...] = ()
    lines: tuple[str, ...] = ()
    grid: tuple[tuple[Text, ...], ...] = ()
    matrix: str = ""
    figure: str = ""
    printout: str = ""
    text: Text = ""
    across: bool = False
    row_heads: str = ""
    column_heads: str = ""
    head_rows: Annotated[int, Meta(ge=0, le=2)] = 1
    head_columns: Annotated[int, Meta(ge=0, le=2)] = 1
    data: dict[str, FormulaText] = {}
    alt: Text = ""
    when: str = ""


class QuestionSpec(Spec, frozen=True):
    like: str = ""
    story: Text = ""
    ask: Text = ""
    note: Text = ""
    draw: dict[str, FormulaText] = {}
    easy: dict[str, FormulaText] = {}
    medium: dict[str, FormulaText] = {}
    hard: dict[str, FormulaText] = {}
    require: tuple[str, ...] = ()
    show: Annotated[tuple[Show, ...], Meta(max_length=20)] | None = None
    labels: dict[str, Text] = {}
    words: dict[str, Text] = {}
    decimals: Places | None = None
    style: Style | None = None
    kinds: tuple[Kind, ...] | None = None

    def draws_at(self, level: Level) -> dict[str, FormulaText]:
        """The formula that draws each value at that difficulty."""
        own: dict[str, FormulaText] = getattr(self, level)
        return self.draw | own

    @property
    def always_drawn(self) -> list[str]:
        """The names that are drawn at every difficulty."""
        first, *others = map(self.draws_at, LEVELS)
        return [name for name in first if all(name in drawn for drawn in others)]


class WrittenSpec(Spec, frozen=True):
    ask: Text
    model: Text
    guide: Annotated[tuple[Text, ...], Meta(min_length=1, max_length=MAX_GUIDE)]


class PartSpec(Spec, frozen=True):
    ask: Text = ""
    points: Points = 1
    require: tuple[str, ...] = ()
    figure: Show | None = None

    # A calculation, or one of its steps.
    calculation: str = ""
    step: str = ""
    inputs: dict[str, FormulaText] = {}
    follows: str = ""
    decimals: Places | None = None

    # A formula of earlier parts.
    formula: str = field(name="is", default="")
    symbols: dict[str, str] = {}
    options: tuple[str, ...] = ()
    shuffle: bool = False  # Whether those options change places from draw to draw.
    why: Text = ""

    # A written answer.
    interpret: str = ""
    model: Text = ""
    guide: Annotated[tuple[Text, ...], Meta(max_length=MAX_GUIDE)] = ()

    @property
    def is_worked(self) -> bool:
        return bool(self.calculation or self.step or self.inputs or self.follows)

    @property
    def is_written(self) -> bool:
        return bool(self.interpret or self.model or self.guide)


class Pair(Spec, frozen=True):
    true: Text
    false: Text
    why: Text
    clashes: tuple[str, ...] = ()
    shows: tuple[str, ...] = ()


class Reading(Pair, frozen=True):
    when: str = ""
    name: Text = ""


class Term(Spec, frozen=True):
    name: Text
    means: Text
    clues: tuple[Text, ...] = ()
    figures: tuple[Show, ...] = ()
    not_with: tuple[str, ...] = ()
    shows: tuple[str, ...] = ()


class TermGroup(Spec, frozen=True):
    name: Text
    members: tuple[str, ...]
    outside: tuple[str, ...]
    shows: tuple[str, ...] = ()


class TermOrder(Spec, frozen=True):
    name: Text
    terms: tuple[str, ...]
    why: Text = ""
    shows: tuple[str, ...] = ()


class OptionSpec(Spec, frozen=True):
    text: Text = ""
    why: Text = ""
    # In place of `text`, so that an option can be written as any other text is.
    en: str = ""
    ko: str = ""

    @property
    def wording(self) -> Text:
        return self.text or {"en": self.en or self.ko, "ko": self.ko or self.en}


class FixedSpec(Spec, frozen=True):
    ask: Text
    right: Text | int | bool | tuple[Text | int, ...] | None = None
    wrong: tuple[OptionSpec | str | int, ...] = ()
    options: tuple[OptionSpec | str | int, ...] = ()
    why: Text = ""
    tolerance: Annotated[float, Meta(ge=0, le=1e15)] | None = None
    model: Text = ""
    guide: Annotated[tuple[Text, ...], Meta(max_length=MAX_GUIDE)] = ()
    topic: str = ""
    points: Points = 1
    difficulty: Level | None = None

    @property
    def kind(self) -> Kind:
        if self.model or self.guide:
            return "written"
        if isinstance(self.right, bool):
            return "true-false"
        if isinstance(self.right, tuple):
            return "select-all"
        return "choice" if self.wrong or self.options else "number"


class FileSpec(Spec, frozen=True):
    format_version: Literal[1] = 1
    title: Text = ""
    topic: str = ""
    synonyms: tuple[str, ...] = ()
    sources: tuple[str, ...] = ()  # Where its facts were confirmed.
    as_of: Annotated[str, Meta(pattern=r"^(\d{4}-(0[1-9]|1[0-2]))?$")] = ""  # When they held.
    shows: tuple[str, ...] = ()  # Facts of other files that all its questions print or need.
    # A calculation.
    extends: str | tuple[str, ...] = ()
    inputs: tuple[str, ...] | dict[str, Input] = ()
    steps: dict[str, StepSpec] = {}
    mistakes: dict[str, Mistake] = {}
    drop: tuple[str, ...] = ()
    always_one_of: tuple[str, ...] = ()  # Mistakes of which every `choice` question offers one.
    needs: tuple[Need, ...] = ()
    answer: Format = Format()
    calculator: bool = False  # Students round nothing on the way, and need no printed values.
    ask: Text = ""
    note: Text = ""
    require: tuple[str, ...] = ()
    kinds: tuple[Kind, ...] = ("choice", "number")
    figure: Show | None = None
    words: dict[str, Text] = {}
    written: WrittenSpec | None = None
    # Questions on it, or on the calculation of another file.
    calculation: str = ""
    questions: dict[str, QuestionSpec] = {}
    parts: dict[str, PartSpec] | tuple[str, ...] = ()
    # Concept statements.
    about: Text = ""
    statements: dict[str, Pair] = {}
    # Statements about what its questions show.
    readings: dict[str, Reading] = {}
    # A set of terms.
    noun: Text = ""
    terms: dict[str, Term] = {}
    groups: dict[str, TermGroup] = {}
    orders: dict[str, TermOrder] = {}
    # Questions with nothing to draw.
    fixed: dict[str, FixedSpec] = {}

    @property
    def parents(self) -> tuple[str, ...]:
        return (self.extends,) if isinstance(self.extends, str) else self.extends

    @property
    def calculates(self) -> bool:
        """Whether it has an answer to work out. The steps behind readings lead to none."""
        return bool(self.steps or self.extends) and not self.readings

    @property
    def pairs(self) -> Mapping[str, Pair]:
        return self.statements or self.readings

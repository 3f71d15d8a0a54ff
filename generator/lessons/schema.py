"""The keys that a lesson file may hold. docs/lesson-files.md explains each."""

import re
from typing import Annotated, Literal

from msgspec import Meta

from ..bank.schema import FormulaText, Places, Show, Spec, Text

MIN_ROWS, MAX_ROWS = 2, 12  # A figure draws twelve rows.
MAX_STOPS = 25  # of a slider
STEP_OF_RUN = re.compile(r"[^\W\d]\w*\.[^\W\d]\w*")  # mse.total
ROW = "row"  # The row's number, in the inputs of a calculation that is run for each row.

Few = Meta(min_length=1, max_length=12)


class Term(Spec, frozen=True):
    name: Text
    say: Text


class Field(Spec, frozen=True):
    """What the reader may edit: a column of the table if its example is a list, or one number."""

    example: (
        int
        | float
        | Annotated[tuple[FormulaText, ...], Meta(min_length=MIN_ROWS, max_length=MAX_ROWS)]
    )
    label: Text
    shape: Literal["number", "label"] = "number"
    whole: bool = False
    min: float | None = None
    max: float | None = None


class Data(Spec, frozen=True):
    say: Text
    columns: Annotated[tuple[str, ...], Few]
    picture: Show
    labels: dict[str, Text] = {}
    notice: Text = ""


class Run(Spec, frozen=True, kw_only=True):
    """One of the bank's calculations, on the lesson's numbers."""

    calculation: str = ""
    inputs: dict[str, FormulaText] = {}
    decimals: Places | None = None
    each_row: bool = False


class Metric(Run, frozen=True, kw_only=True):
    name: Text
    asks: Text
    say: Text
    picture: Show
    formula: tuple[str, ...] = ()
    symbols: dict[str, str] = {}
    value: str = ""


class Slider(Spec, frozen=True):
    say: Text
    name: str
    label: Text
    stops: str
    start: FormulaText = 0
    set: dict[str, FormulaText] = {}
    notice: Text = ""
    picture: Show | None = None


class Working(Spec, frozen=True):
    say: Text
    of: Annotated[tuple[str, ...], Few]


class Panel(Spec, frozen=True):
    title: Text
    say: Text
    picture: Show


class LessonSpec(Spec, frozen=True, kw_only=True):
    format_version: Literal[1] = 1
    title: Text
    about: Text
    order: int = 100
    goals: Annotated[tuple[Text, ...], Few]
    terms: Annotated[tuple[Term, ...], Few]
    inputs: Annotated[dict[str, Field], Few]
    values: dict[str, FormulaText] = {}
    words: dict[str, Text] = {}
    runs: Annotated[dict[str, Run], Meta(max_length=12)] = {}
    data: Data
    metrics: Annotated[dict[str, Metric], Few]
    slider: Slider
    working: Working
    story: Annotated[tuple[Panel, ...], Meta(min_length=4, max_length=4)]
    questions: Annotated[tuple[str, ...], Few]
    mistakes: Annotated[tuple[str, ...], Few]
    summary: Annotated[tuple[Text, ...], Few]

    @property
    def all_runs(self) -> dict[str, Run]:
        return {**self.runs, **self.metrics}

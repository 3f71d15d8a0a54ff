"""One run of a calculation as a reader sees it: its values, in a format and a language."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from gmpy2 import lcm

from ..bank.calculation import Calculation
from ..bank.schema import Format, Text, pick
from ..document.fill import fill_line
from ..document.parse import parse_line
from ..document.phrases import Parts, joined
from ..document.text import plain
from ..document.tree import Line, Math, Span
from ..errors import UserError, unknown
from ..formula.evaluate import Values
from ..formula.functions.arithmetic import LookUp
from ..formula.latex import Tex, as_text
from ..formula.limits import MAX_ROWS, check_time
from ..formula.numbers import (
    Number,
    Value,
    fixed,
    is_exact,
    is_number,
    is_whole,
    scientific,
    terminates,
)
from .display import (
    GUARD,
    Written,
    answer_parts,
    as_given,
    fitted,
    in_thousands,
    is_extreme,
    on_the_way,
    typeset,
    written_as,
)

_LONGEST_LOOK_UP = 3000  # characters
_GROUPED_FROM = 10_000  # A column with such a number has commas in it.
MOST_SHOWN = 12  # In a working, longer lists and tables are shortened.


@dataclass(slots=True)
class Scope:
    calculation: Calculation
    values: Values
    format: Format
    fractions: bool  # Whether the working keeps fractions.
    lang: str
    words: dict[str, Text]
    labels: dict[str, Text] = field(default_factory=dict)
    right: "Scope | None" = None  # For a mistaken run, the right one.
    look_up: LookUp | None = None  # For a run by hand, how its logarithms are rounded.
    unrounded: "Scope | None" = None  # For a run by hand, the exact one.
    # On a user's own numbers: the format from which each answer's is `fitted` to its size.
    usual: Format | None = None
    by_table: Values | None = None  # If it needs tables of z, t, χ² or F: its values by those.
    # The logarithms that the question prints, once `by_hand` has found them.
    printed: dict[tuple[str, Number], Number] | None = field(default=None, init=False)

    @property
    def places(self) -> int:
        """Of a value on the way."""
        return (self.format.decimals or 1) + GUARD

    @property
    def rows(self) -> int:
        """The length of the longest input."""
        inputs = map(self.values.get, self.calculation.inputs)
        return max([len(value) for value in inputs if type(value) is tuple], default=1)

    def mistaken(self, values: Values) -> "Scope":
        return Scope(
            self.calculation, values, self.format, self.fractions, self.lang, self.words,
            self.labels, right=self, usual=self.usual,
        )  # fmt: skip

    def by_hand(self, values: Values, look_up: LookUp) -> "Scope":
        return Scope(
            self.calculation, values, self.format, self.fractions, self.lang, self.words,
            self.labels, self.right, look_up, self, self.usual, self.by_table,
        )  # fmt: skip

    def say(self, text: Text) -> Line:
        """An author's text, with this run's values in it."""
        source = pick(text, self.lang)
        return fill_line(parse_line(source), self) if "{{" in source else parse_line(source)

    def written(self, name: str, number: Number) -> Written:
        """A number that belongs to the step or input `name`."""
        step = self.calculation.steps.get(name)
        if step is None or (step.decimals is None and is_whole(number)):
            return as_given(number)
        fraction = step.style == "fraction" if step.style else self.fractions
        if step.decimals is None:
            return on_the_way(number, self.places, fraction)
        if is_extreme(number):
            return on_the_way(number, step.decimals, fraction)
        return written_as(fixed(number, step.decimals), not terminates(number, step.decimals))

    def show(self, name: str, value: Value) -> Line:
        if type(value) is str:
            return self.word(value)
        if type(value) is not tuple:
            return (self.written(name, value).span,)
        check_time()
        items = [("…",) if v is None else self.cell(name, v) for v in shortened(value, MAX_ROWS)]
        return joined(items, ", ")

    def cell(self, name: str, value: Value) -> Line:
        """One item of a list. A row of numbers is a point, and gets brackets."""
        if is_number(value):
            return (self.written(name, value).span,)
        line = self.show(name, value)
        is_point = type(value) is tuple and value and type(value[0]) is not str
        return ("(", *line, ")") if is_point else line

    def column(self, name: str, values: Sequence[Value]) -> list[Line]:
        """Cells that line up: 129 beside 128.1 is 129.0. None stands for rows left out."""
        if all(map(is_exact, values)):
            numbers = values
            lines = _lined_up(values, [self.written(name, value).span for value in values])
        else:
            numbers = [value for value in values if value is not None]
            lines = [("⋮",) if value is None else self.cell(name, value) for value in values]
            if not all(map(is_number, numbers)):
                return lines
        is_large = max(map(abs, numbers), default=0) >= _GROUPED_FROM
        return [tuple(map(in_thousands, line)) for line in lines] if is_large else lines

    def word(self, label: str) -> Line:
        return parse_line(pick(self.words[label], self.lang)) if label in self.words else (label,)

    def label(self, name: str) -> Line:
        text = self.labels.get(name) or self.calculation.describe(name).label
        return parse_line(pick(text, self.lang))

    def heading(self, name: str) -> Line:
        """What stands over a column of data."""
        sym = self.calculation.describe(name).sym
        return self.label(name) or ((Math(sym),) if sym else (name.replace("_", " "),))

    def format_of(self, answer: Value) -> Format:
        return fitted(self.usual, answer) if self.usual else self.format

    def answer_parts(self, value: Value) -> tuple[str, ...]:
        """An answer's parts in the question's format or, where they do not fit it, as decimals."""
        if not self.usual and (written := answer_parts(value, self.format)):
            return written
        return self._in_decimals(value)

    def _in_decimals(self, value: Value) -> tuple[str, ...]:
        parts, form = value if type(value) is tuple else (value,), self.format_of(value)

        def text(part: Value) -> str:
            if type(part) is str or type(part) is tuple:
                return part if type(part) is str else plain(self.cell("", part))
            if is_extreme(part) and (self.usual or abs(part) > 1):
                return scientific(part, 3) + form.unit
            return fixed(part, form.decimals if self.usual else max(form.decimals, 2)) + form.unit

        return tuple(map(text, parts))

    def answer_line(self, value: Value) -> Line:
        if is_number(value) and not self.format.form:
            return (typeset(self.answer_parts(value)[0]),)
        parts = value if type(value) is tuple else (value,)
        lines = [
            self.word(text) if type(part) is str else (typeset(text),)
            for part, text in zip(parts, self.answer_parts(value), strict=True)
        ]
        if self.format.form:
            form = parse_line(pick(self.format.form, self.lang))
            return fill_line(form, Parts(zip("abcd", lines, strict=False)))
        listed = joined(lines, ", ")
        return ("(", *listed, ")") if parts[1:] and type(parts[0]) is not str else listed

    def answer_text(self, value: Value) -> str:
        if type(value) is str or type(value) is tuple or self.format.form:
            return plain(self.answer_line(value)).replace("−", "-")
        return self.answer_parts(value)[0]

    def line(self, name: str) -> Line:
        if name.startswith("right."):
            return (self.right or self).line(name.removeprefix("right."))
        if name in self.values:
            line = self.show(name, self.values[name])
            if len(line) > 1 and len(plain(line)) > _LONGEST_LOOK_UP:
                raise UserError("errors.long_look_up", name=name, limit=_LONGEST_LOOK_UP)
            return line
        if name in self.words:
            return self.word(name)
        if name == "answer":
            return self.answer_line(self.values[self.calculation.answer])
        if name in self.calculation.steps or name in self.calculation.inputs:
            return ("?",)  # A mistake has left this step without a value.
        raise unknown("value", name, [*self.values, *self.words])

    def tex(self, name: str) -> str:
        line = self.line(name)
        text = "".join(span.tex if isinstance(span, Math) else plain((span,)) for span in line)
        wordy = any(c.isalpha() for span in line if isinstance(span, str) for c in span)
        numeric = text.replace("−", "-").replace("%", r"\%").replace(", ", r",\ ")
        return as_text(plain(line)) if wordy or name in self.words else numeric

    def label_tex(self, label: str) -> Tex:
        return Tex(as_text(plain(self.word(label))))


def _lined_up(numbers: Sequence[Number], spans: list[Span]) -> list[Line]:
    """With the fewest decimals that show them all exactly, if three will do. Else as they are."""
    denominator = lcm(*[number.denominator for number in numbers])
    places = next((places for places in range(4) if not 10**places % denominator), 0)
    if places and Math not in map(type, spans):
        return [(typeset(fixed(number, places)),) for number in numbers]
    return [(span,) for span in spans]


def shortened(items: tuple[Value, ...], most: int = MOST_SHOWN) -> tuple[Value, ...]:
    """The items or, if they are many, the first few and the last, with None for the gap."""
    return items if len(items) <= most else (*items[:5], None, items[-1])

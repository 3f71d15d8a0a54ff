"""Every number of a lesson, by name. Each is worked out when first wanted, and only once.

So a metric that is undefined for some data stops only the sentences and pictures that use it.
"""

from ..bank.calculation import Calculation
from ..bank.schema import FileSpec, Format, FormulaText
from ..document.tree import Line
from ..errors import UserError
from ..formula.evaluate import Values, evaluate
from ..formula.numbers import Value, is_number
from ..formula.syntax import parse, replace
from ..question.solution import solved
from ..solver.scope import Scope
from .loading import Lesson
from .schema import ROW, STEP_OF_RUN

_NO_CALCULATION = Calculation("", "", FileSpec(), ())
_DEEPEST = 30  # A longer chain of values that depend on one another is taken to be circular.


class Numbers(dict[str, Value]):
    def __init__(self, lesson: Lesson, given: Values, lang: str) -> None:
        super().__init__(given)
        self.lesson, self.given, self.lang = lesson, given, lang
        self.runs = lesson.spec.all_runs
        self.scope = _Prose(self)
        self._solved: dict[str, Scope] = {}
        self._depth = 0

    def __missing__(self, name: str) -> Value:
        if self._depth > _DEEPEST:
            raise UserError("lesson.circular", name=name)
        self._depth += 1
        try:
            self[name] = self._worked_out(name)
        finally:
            self._depth -= 1
        return self[name]

    def of(self, formula: FormulaText) -> Value:
        return evaluate(parse(str(formula)), self)

    def run(self, name: str) -> Scope:
        """The solver's run of that calculation. A UserError says why there is none."""
        if name not in self._solved:
            self._solved[name] = self._solve(name, row=0)
        return self._solved[name]

    def is_solved(self, name: str) -> bool:
        """Whether the name stands for one run of the solver, with steps to show."""
        metric = self.lesson.spec.metrics.get(name)
        return name in self.runs and not self.runs[name].each_row and not (metric and metric.value)

    def at(self, stop: Value) -> "Numbers":
        """The numbers with the slider at that stop."""
        slider = self.lesson.spec.slider
        moved = Numbers(self.lesson, self.given | {slider.name: stop}, self.lang)
        changes = {name: moved.of(formula) for name, formula in slider.set.items()}
        return Numbers(self.lesson, moved.given | changes, self.lang)

    def _worked_out(self, name: str) -> Value:
        spec = self.lesson.spec
        if STEP_OF_RUN.fullmatch(name):
            run, _, step = name.partition(".")
            if step in (values := self.run(run).values):
                return values[step]
        elif name in spec.values:
            source = str(spec.values[name])
            return self[source] if STEP_OF_RUN.fullmatch(source) else self.of(source)
        elif name == spec.slider.name:
            return self.of(spec.slider.start)
        elif self.is_solved(name):
            return _answer(self.run(name))
        elif name in spec.metrics and spec.metrics[name].value:
            return self.of(spec.metrics[name].value)
        elif name in self.runs:
            rows = max(len(self[one]) for one in spec.inputs if type(self[one]) is tuple)
            return tuple(_answer(self._solve(name, row + 1)) for row in range(rows))
        raise UserError("errors.no_value", name=name)

    def _solve(self, name: str, row: int) -> Scope:
        spec, run, calculation = self.lesson.spec, self.runs[name], self.lesson.calculation(name)
        shared = {*spec.inputs, *spec.values, spec.slider.name}
        formulas = {one: one for one in calculation.inputs if one in shared} | run.inputs
        this_row = {ROW: parse(str(row))} if row else {}
        inputs = {k: evaluate(replace(parse(str(f)), this_row), self) for k, f in formulas.items()}
        return solved(calculation, inputs, self.lang, usual_decimals=run.decimals)


def _answer(scope: Scope) -> Value:
    return scope.values[scope.calculation.answer]


class _Prose(Scope):
    """Fills a lesson's `{{ look-ups }}`, and writes a metric as the solver writes its answer."""

    def __init__(self, numbers: Numbers) -> None:
        spec = numbers.lesson.spec
        labels = {name: field.label for name, field in spec.inputs.items()} | spec.data.labels
        super().__init__(
            _NO_CALCULATION, numbers, Format(), False, numbers.lang, spec.words, labels
        )
        self.numbers = numbers

    def line(self, name: str) -> Line:
        numbers = self.numbers
        if name in self.words:
            return self.word(name)
        value = numbers[name]
        run, _, step = name.partition(".")
        if numbers.is_solved(run):
            scope = numbers.run(run)
            return scope.show(step, value) if step else scope.answer_line(value)
        if name in numbers.runs and is_number(value):
            places = numbers.runs[name].decimals
            form = Format(decimals=2 if places is None else places)
            scope = Scope(_NO_CALCULATION, {}, form, False, self.lang, {}, usual=form)
            return scope.answer_line(value)
        return self.show(name, value)

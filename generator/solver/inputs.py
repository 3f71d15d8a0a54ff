"""Takes inputs through a calculation, or says what is wrong with them."""

from ..bank.calculation import Calculation
from ..bank.schema import Input
from ..errors import UserError
from ..formula.evaluate import Values, evaluate, explained, run
from ..formula.functions.registry import cells
from ..formula.numbers import Value, is_number, is_whole
from ..formula.syntax import names, parse
from .paths import paths_of


def work_out(calculation: Calculation, inputs: Values) -> Values:
    """The inputs and every step's value. An input that the answer does not use may be absent."""
    values = dict(inputs)
    right = paths_of(calculation).right
    for name, spec in calculation.inputs.items():
        if name not in values and spec.default is not None:
            default = parse(str(spec.default))
            if missing := [used for used in names(default) if used not in values]:
                raise UserError("errors.either_input", name=name, others=", ".join(missing))
            values[name] = evaluate(default, values)
    _check_inputs(calculation, values)
    failures = run(right.program, values)
    for need in calculation.needs:
        test = parse(need.formula)
        if all(name in values for name in names(test)) and not all(cells(evaluate(test, values))):
            raise UserError("errors.plain", text=need.say)
    for name in right.steps if failures else ():
        if name in failures:
            raise UserError("errors.step_failed", step=name, cause=explained(failures[name]))
    return values


def _check_inputs(calculation: Calculation, values: Values) -> None:
    paired = ""
    for name, spec in calculation.inputs.items():
        if name not in values:
            continue
        value = values[name]
        if spec.whole or spec.min is not None or spec.max is not None:
            _check_range(name, spec, value)
        if spec.shape in ("list", "labels", "table", "text") and not spec.own_length:
            if is_number(value):
                raise UserError("errors.needs_list", name=name)
            paired = paired or name
            if len(value) != len(values[paired]):
                raise UserError(
                    "errors.unequal", a=paired, m=len(values[paired]), b=name, n=len(value)
                )


def _check_range(name: str, spec: Input, value: Value) -> None:
    numbers = cells(value)
    if not all(map(is_whole if spec.whole else is_number, numbers)):
        raise UserError("errors.needs_whole", name=name)
    if spec.min is not None and float(min(numbers, default=spec.min)) < spec.min:
        raise UserError("errors.below", name=name, limit=f"{spec.min:g}")
    if spec.max is not None and float(max(numbers, default=spec.max)) > spec.max:
        raise UserError("errors.above", name=name, limit=f"{spec.max:g}")

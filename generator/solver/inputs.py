"""A calculation's inputs: their names, their checks, and taking them through its steps."""

from collections.abc import Iterable
from contextlib import suppress

from msgspec import structs

from ..bank.calculation import Calculation
from ..bank.schema import Format, Input
from ..errors import UserError
from ..formula.chance import Chance
from ..formula.evaluate import Values, evaluate, explained, run
from ..formula.functions.registry import cells
from ..formula.limits import LARGEST, MAX_DIGITS
from ..formula.numbers import Value, is_number, is_whole
from ..formula.syntax import names, parse
from ..names import fold
from .display import fitted, with_decimals
from .paths import paths_of

_TRIALS = 15  # samples, to see how large the answers on a user's data are


class InputName(str):
    """An input's id in a message, where a form would show its label."""


class InputError(UserError):
    """A problem with some of the inputs. The one to look at first comes last in `inputs`."""

    def __init__(self, key: str, inputs: Iterable[str] = (), /, **values: object) -> None:
        super().__init__(key, **values)
        self.inputs = [*inputs] or [v for v in values.values() if isinstance(v, InputName)]


class UnmetNeedError(InputError):
    """Its text is an author's, and may speak of the inputs by their ids."""


def input_named(calculation: Calculation, name: str) -> str | None:
    """The input that goes by that name, an alias or its label, in any letter case."""
    return input_names(calculation).get(fold(name))


def input_names(calculation: Calculation) -> dict[str, str]:
    """From each folded id, alias and label to its input."""
    by_name = {fold(one): one for one in calculation.inputs}
    for one, spec in calculation.inputs.items():
        labels = [spec.label] if isinstance(spec.label, str) else spec.label.values()
        for other in filter(None, (*spec.aliases, *labels)):
            by_name.setdefault(fold(other), one)
    return by_name


def needed_inputs(calculation: Calculation) -> list[str]:
    used = calculation.leading_to_answer(calculation.formulas)
    return [k for k, spec in calculation.inputs.items() if k in used and spec.default is None]


def inputs_behind(calculation: Calculation, used: Iterable[str]) -> list[str]:
    """The inputs on which those inputs and steps depend."""
    found = set(used)
    for step, formula in reversed(calculation.formulas.items()):
        if step in found:
            found.update(names(formula))
    return [name for name in calculation.inputs if name in found]


def work_out(calculation: Calculation, inputs: Values) -> Values:
    """The inputs and every step's value. An input that the answer does not use may be absent."""
    values = dict(inputs)
    right = paths_of(calculation).right
    for name, spec in calculation.inputs.items():
        if name not in values and spec.default is not None:
            default = parse(str(spec.default))
            if missing := [used for used in names(default) if used not in values]:
                others = InputName(", ".join(missing))
                raise InputError("errors.either_input", name=InputName(name), others=others)
            values[name] = evaluate(default, values)
    _check_inputs(calculation, values)
    failures = run(right.program, values)
    for need in calculation.needs:
        test = parse(need.formula)
        if all(name in values for name in names(test)) and not all(cells(evaluate(test, values))):
            involved = [name for name in inputs_behind(calculation, names(test)) if name in inputs]
            raise UnmetNeedError("errors.plain", involved, text=need.say)
    for name in right.steps if failures else ():
        if name in failures:
            raise UserError("errors.step_failed", step=name, cause=explained(failures[name]))
    if calculation.answer and is_too_large(values[calculation.answer]):
        cause = UserError("errors.too_large", digits=MAX_DIGITS)
        raise UserError("errors.step_failed", step=calculation.answer, cause=cause)
    return values


def format_on(columns: Values, calculation: Calculation, usual: Format, drawn: Values) -> Format:
    """For questions on samples of a user's `columns`. The other inputs are as in `drawn`.

    It suits most samples, and does not follow any one answer: its digits would give that away.
    """
    chance, rows = Chance("format"), len(next(iter(columns.values())))
    others = {name: drawn[name] for name in calculation.inputs if name in drawn}
    size = len(drawn[next(iter(columns))])
    places = []
    for _ in range(_TRIALS):
        picked = sorted({chance.below(rows) for _ in range(size)})
        sample = {name: tuple([column[i] for i in picked]) for name, column in columns.items()}
        with suppress(UserError):
            answer = work_out(calculation, others | sample)[calculation.answer]
            places.append(fitted(structs.replace(usual, max=None), answer).decimals)
    return with_decimals(usual, sorted(places)[len(places) * 2 // 3]) if places else usual


def is_too_large(answer: Value) -> bool:
    return any(is_number(part) and not abs(part) < LARGEST for part in cells(answer))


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
                raise InputError("errors.needs_list", name=InputName(name))
            paired = paired or name
            if (n := len(value)) != (m := len(values[paired])):
                raise InputError("errors.unequal", a=InputName(paired), m=m, b=InputName(name), n=n)


def _check_range(name: str, spec: Input, value: Value) -> None:
    numbers = cells(value)
    if not all(map(is_whole if spec.whole else is_number, numbers)):
        raise InputError("errors.needs_whole", name=InputName(name))
    if spec.min is not None and float(min(numbers, default=spec.min)) < spec.min:
        raise InputError("errors.below", name=InputName(name), limit=f"{spec.min:g}")
    if spec.max is not None and float(max(numbers, default=spec.max)) > spec.max:
        raise InputError("errors.above", name=InputName(name), limit=f"{spec.max:g}")

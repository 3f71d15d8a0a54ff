"""Which parts a story is asked in, and which of them build on which. No draw changes this."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from msgspec.structs import replace

from ..bank.calculation import Calculation
from ..bank.catalogue import Bank
from ..bank.files import at
from ..bank.schema import FileSpec, Format, Input, Level, PartSpec, StepSpec, pick
from ..bank.sources import PartSet, Story
from ..draw.data import draw
from ..errors import UserError
from ..formula.chance import Chance
from ..formula.evaluate import Values, evaluate
from ..formula.functions.registry import cells
from ..formula.limits import TooSlowError
from ..formula.numbers import Number, Value, is_number, settled, to_json
from ..formula.syntax import names, parse
from ..solver.inputs import work_out
from ..solver.paths import Path
from ..solver.scope import MOST_SHOWN, Scope
from ..wording import PLACEHOLDER
from .model import FollowThrough

MOST_STEPS = 6  # asked before the answer, where the parts are a calculation's own steps
_PROBES = 8  # Trial draws. Two steps that agree on all of them count as one quantity.
_TESTS = {"<", "<=", ">", ">=", "==", "!=", "and", "or", "not"}


class _PartError(UserError):
    """One part cannot be worked out on these numbers."""

    def __init__(self, part: str, cause: UserError) -> None:
        super().__init__(cause.key, **cause.values)
        self.part = part


@dataclass(eq=False)
class PlannedPart:
    name: str
    spec: PartSpec
    calculation: Calculation | None  # None for a written answer.
    target: str = ""  # The step that it asks for.
    new_steps: list[str] = field(default_factory=list)  # Those that no earlier part has worked.
    follows: FollowThrough | None = None

    @cached_property
    def up_to_target(self) -> Calculation:
        """The calculation, ending at the step that is asked for."""
        assert self.calculation
        whole = self.calculation
        if self.target == whole.answer:
            return whole
        short = Calculation(whole.id, whole.topic, FileSpec(answer=Format(self.target)), [whole])
        # Numbers are drawn again if a likely mistake leaves the answer right, but not a mere step.
        short.mistakes = {name: replace(one, likely=False) for name, one in whole.mistakes.items()}
        return short

    @cached_property
    def path(self) -> Path:
        """The right way through the whole calculation, showing only the new steps."""
        assert self.calculation
        path = Path(self.calculation, ())
        path.shown = self.new_steps
        return path


def typable(value: Value) -> tuple[Number, ...]:
    """Empty unless the value is a number, or a list or table that is short enough to write out."""
    items = tuple(cells(value))
    return items if len(items) <= MOST_SHOWN and all(map(is_number, items)) else ()


@lru_cache(maxsize=1024)
def planned_parts(bank: Bank, story: Story, level: Level) -> tuple[PlannedPart, ...]:
    parts = [*_listed(bank, story)] if isinstance(story, PartSet) else []

    def probe(scope: Scope) -> tuple[Values, dict[str, Values]]:
        return scope.values, worked_out(parts, scope.values)

    try:
        probes = [
            draw(story, level, Chance("parts", i), story.format, probe) for i in range(_PROBES)
        ]
    except UserError as error:
        if isinstance(why := error.values.get("why"), _PartError):
            raise at(story.file.path, ["parts", why.part], why) from None
        raise
    if not parts:
        parts = [*_from_steps(story.calculation, [drawn for drawn, _ in probes])]
        probes = [(drawn, worked_out(parts, drawn)) for drawn, _ in probes]
    for part in parts if isinstance(story, PartSet) else ():
        for _, runs in probes if part.calculation else ():
            if fault := _fault(part, runs[part.name]):
                raise at(story.file.path, ["parts", part.name], fault)
    _link(parts, [runs for _, runs in probes])
    return tuple(parts)


def worked_out(parts: Sequence[PlannedPart], drawn: Values) -> dict[str, Values]:
    """The values of each part's calculation. A later part may use an earlier one by its name."""
    known, runs = dict(drawn), {}
    for part in parts:
        if calculation := part.calculation:
            inputs = {name: known[name] for name in calculation.inputs if name in known}
            try:
                inputs |= {k: evaluate(parse(str(f)), known) for k, f in part.spec.inputs.items()}
                runs[part.name] = work_out(calculation, inputs)
            except TooSlowError:
                raise
            except UserError as error:
                raise _PartError(part.name, error) from None
            known[part.name] = runs[part.name][part.target]
    return runs


def _listed(bank: Bank, story: PartSet) -> Iterator[PlannedPart]:
    for name, spec in story.parts.items():
        if spec.is_written:
            yield PlannedPart(name, spec, None)
            continue
        if spec.formula:
            used = names(parse(spec.formula))
            inputs = {one: Input(sym=spec.symbols.get(one, "")) for one in used}
            step = StepSpec(spec.formula, sym=spec.symbols.get(name, ""))
            own = FileSpec(title=story.title, inputs=inputs, steps={name: step})
            calculation = Calculation(story.file.id, story.topic, own, ())
        else:
            calculation = bank.calculation(spec.calculation or story.calculation.id)
        yield PlannedPart(name, spec, calculation, spec.step or calculation.answer)


def _fault(part: PlannedPart, values: Values) -> UserError | None:
    """An author's error in a part that shows only once its values are worked out."""
    value, spec = values[part.target], part.spec
    try:
        if spec.follows and _settled(evaluate(parse(spec.follows), values)) != _settled(value):
            return UserError("parts.other_value")
    except UserError as error:
        return error
    has_mistakes = not (spec.formula or spec.step)  # They give it its options.
    if value not in spec.options if spec.options else not (typable(value) or has_mistakes):
        return UserError("parts.no_options", value=str(to_json(value))[:40])
    return None


def _from_steps(calculation: Calculation, probes: Sequence[Values]) -> Iterator[PlannedPart]:
    """The steps that a student can write down, and the answer.

    A step's words may speak of those before it, so it is asked only if they were.
    """
    asked: list[str] = []

    def is_known(name: str) -> bool:
        step, formula = calculation.steps.get(name), calculation.formulas.get(name)
        if not (step and formula) or name in asked:
            return True
        return (step.hide or formula.op in _TESTS) and all(map(is_known, names(formula)))

    for name in Path(calculation, ()).shown:
        step, formula = calculation.steps[name], calculation.formulas[name]
        tells_a_step = calculation.steps.keys() & PLACEHOLDER.findall(pick(step.say, "en"))
        is_work = step.say and formula.op not in _TESTS and name != calculation.answer
        can_be_written = all(typable(values[name]) for values in probes)
        if is_work and can_be_written and not tells_a_step and all(map(is_known, names(formula))):
            asked.append(name)
    for name in (*asked[:MOST_STEPS], calculation.answer):
        yield PlannedPart(name, PartSpec(), calculation, name)


def _link(parts: Sequence[PlannedPart], probes: Sequence[Mapping[str, Values]]) -> None:
    """Finds the steps that earlier parts have asked for or worked, even in other calculations.

    F1's first step is the precision, though its formula is not written as the precision's is.
    """

    def quantity(part: PlannedPart, step: str) -> object:
        """Equal for two steps that agree on every trial draw, unless their value is constant."""
        values = [_settled(runs[part.name].get(step)) for runs in probes]
        return tuple(values) if len(set(values)) > 1 else (step, values[0])

    asked: dict[object, int] = {}
    worked: set[object] = set()
    for place, part in enumerate(parts):
        if not (calculation := part.calculation):
            continue
        right = Path(part.up_to_target, ())
        before = [step for step in right.shown if step != part.target]
        part.new_steps = [*(s for s in before if quantity(part, s) not in worked), part.target]
        worked.update(quantity(part, step) for step in part.new_steps)

        sources = {name: str(step.formula) for name, step in calculation.steps.items()}
        sources[part.target] = part.spec.follows or sources[part.target]
        used = part.up_to_target.leading_to_answer({k: parse(f) for k, f in sources.items()})
        # Two steps of one run may always be equal, and still each be a part of its own.
        own = {
            other.target: i
            for i, other in enumerate(parts[:place])
            if other.calculation is calculation and other.spec.inputs == part.spec.inputs
        }
        earlier = {n: own.get(n, asked.get(quantity(part, n), -1)) for n in used[:-1]}
        earlier = {name: i for name, i in earlier.items() if i >= 0}
        if earlier:  # An input that an earlier part asked for becomes a step, to be replaced.
            steps = {n: sources.get(n, n) for n in used if n in sources or n in earlier}
            part.follows = FollowThrough(steps, earlier)
        if all(typable(runs[part.name][part.target]) for runs in probes):
            asked.setdefault(quantity(part, part.target), place)


def _settled(value: Value) -> Value:
    return tuple(map(_settled, value)) if type(value) is tuple else settled(value)

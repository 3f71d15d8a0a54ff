"""A calculation one value at a time: what to ask at each step, and where a student strays.

A value may be rounded or cut off to two decimals. Tables, labels and lists of more than 12 values
are shown, and not asked for.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, product
from math import inf

from msgspec import Struct, structs

from ..bank.sources import Story
from ..document.phrases import joined, phrase
from ..document.tree import Blocks, Formula, Line, Math, Paragraph, Step
from ..errors import UserError
from ..formula.evaluate import Program, Values, evaluate, run
from ..formula.functions.arithmetic import looking_up
from ..formula.limits import time_limit
from ..formula.numbers import Number, Value, from_json, is_number, rounded, settled, values_in
from ..formula.syntax import operations, parse
from ..formula.typed_numbers import Typed, read_numbers
from ..solver.by_hand import as_worked
from ..solver.by_table import table_program, table_steps
from ..solver.equation import chain, sides
from ..solver.feedback import diagnosis
from ..solver.inputs import work_out
from ..solver.paths import Path, paths_of
from ..solver.scope import MOST_SHOWN, Scope
from ..solver.symbols import definition
from ..solver.working import alone
from .given import Given
from .judge import FOLLOWED, Verdict, followed_band, judge
from .model import Question
from .stages import SECONDS
from .worked import answer_of, in_decimals

_MOST_RUNS = 729  # Every choice among three versions of each of the latest six rounded steps.


class Checkpoint(Struct, frozen=True):
    name: str  # The step's.
    number: int  # From 1.
    of: int
    given: tuple[Step, ...]  # Steps since the last one that cannot be typed, such as a table.
    ask: Line
    count: int  # How many numbers it takes.


class StepVerdict(Struct, frozen=True):
    checkpoint: Checkpoint
    given: str
    right: bool
    mistakes: tuple[str, ...]
    diagnosis: Blocks  # Of a wrong value, or a remark on an accepted one.
    working: Blocks  # The step done right, to go on from.


def scope_of(story: Story, question: Question, lang: str) -> Scope:
    """The run behind a question, in its story's own words and rounding."""
    inputs = {name: from_json(value) for name, value in question.data.items()}
    with time_limit(SECONDS):
        values = work_out(story.calculation, inputs)
    form, fractions = in_decimals(story.format), story.format.style == "fraction"
    return Scope(story.calculation, values, form, fractions, lang, story.words, story.spec.labels)


class Checkpoints:
    """The values on the way to the answer, which is not itself among them."""

    def __init__(self, scope: Scope) -> None:
        self._scope, self._paths = scope, paths_of(scope.calculation)
        self._printed = as_worked(scope, self._paths.right)  # With the working's rounded values.
        self._typed: Values = {}  # The student's accepted values, which later steps build on.
        steps = [name for name in self._paths.right.shown if name != scope.calculation.answer]
        asked = [name for name in steps if _numbers(scope.values[name])]
        self.all: list[Checkpoint] = []
        given: list[Step] = []
        for name in steps:
            if name in asked:
                count, number = len(_numbers(scope.values[name])), len(self.all) + 1
                ask = self._ask(name, count)
                self.all.append(Checkpoint(name, number, len(asked), tuple(given), ask, count))
                given = []
            else:
                given.append(Step(scope.say(scope.calculation.steps[name].say), self._done(name)))

    def judge(self, checkpoint: Checkpoint, text: str) -> StepVerdict:
        """Raises a `UserError` for what is unreadable, or right but too roughly rounded."""
        name, lang = checkpoint.name, self._scope.lang
        typed, text = read_numbers(text, _numbers(self._scope.values[name])), text.strip()

        def accepted(own: tuple[Number, ...], *remarks: Line) -> StepVerdict:
            self._typed[name] = own if type(self._scope.values[name]) is tuple else own[0]
            why = tuple(map(Paragraph, remarks))
            return StepVerdict(checkpoint, text, True, (), why, self._done(name))

        with time_limit(SECONDS):
            good = [values[name] for values in self._runs(name) if name in values]
            if own := _matching(typed, good):
                return accepted(own)
            subtracts = "-" in operations(self._paths.right.formulas[name])
            opposite = [_negated(value) for value in good if subtracts]
            is_harmless = subtracts and self._sign_is_lost(name)
            if is_harmless and (own := _matching(typed, opposite)):
                return accepted(own, phrase("drill.reversed_harmless", lang))
            ways = self._ways(name, typed)
        if not ways and any(
            _matching(typed, some, True) for some in (good, opposite * is_harmless)
        ):
            raise UserError("drill.more_digits")
        lines = [diagnosis(way, lang, "also" if i else "you_get") for i, way in enumerate(ways[:2])]
        if not ways and _matching(typed, opposite, roughly=True):
            lines = [phrase("drill.reversed", lang)]
        why = tuple(map(Paragraph, lines or [_unexplained(typed, good, lang)]))
        mistakes = ways[0].mistakes if ways else ()
        return StepVerdict(checkpoint, text, False, mistakes, why, self._done(name))

    def judge_answer(self, question: Question, given: Given) -> Verdict:
        """As `judge`, but "followed" for an answer that follows from the values on the way."""
        verdict, answer = judge(question, given), self._scope.calculation.answer
        if verdict.outcome not in ("wrong", "too_few_digits"):
            return verdict
        with time_limit(SECONDS):
            runs = {values[answer]: values for values in self._runs(answer) if answer in values}
            if given.options:
                return FOLLOWED if given.options[0] in self._nearest(question, [*runs]) else verdict
        [typed], places = given.numbers, question.answer.decimals
        for value, values in runs.items():
            if followed_band(question, value).holds(typed) or typed.value == rounded(value, places):
                return FOLLOWED
            moved = structs.replace(question, answer=answer_of(replace(self._scope, values=values)))
            if (own := judge(moved, given)).outcome == "too_few_digits":
                verdict = own
        return verdict

    def hints(self, checkpoint: Checkpoint) -> list[Step]:
        """The step begun, with its numbers put in or its first value; and then the step done."""
        name, scope = checkpoint.name, self._printed
        aim = scope.say(scope.calculation.steps[name].say) or scope.heading(name)
        done = Step(aim, self._done(name))
        if type(value := scope.values[name]) is tuple:
            start = phrase("drill.first_value", scope.lang, value=scope.show(name, value[0]))
            return [Step(aim, (Paragraph(start),)), done] if value[1:] else [done]
        first, *_, last = sides(scope, name, self._paths.right.formulas[name])
        begun = Formula(chain([(scope.calculation.steps[name].sym, False), first]))
        return [done] if first[0] == last[0] else [Step(aim, (begun,)), done]

    def _runs(self, upto: str) -> Iterator[Values]:
        """Every faultless way to the step `upto`, the exact one first.

        From each earlier step a student may carry on with what they typed, with what the working
        prints, or with what their calculator holds; and with printed logarithms and tables, or
        exact values.
        """
        exact, steps = self._scope.values, self._paths.right.steps
        yield exact
        carried: dict[str, list[Value]] = {}
        for name in steps[: steps.index(upto)]:
            known = [self._typed.get(name), self._printed.values[name]]
            if name in self._paths.right.shown and (carried or {*known} - {None, exact[name]}):
                carried[name] = [*dict.fromkeys(one for one in known if one is not None), None]
        for choice in islice(product(*carried.values()), _MOST_RUNS):
            kept = {k: v for k, v in zip(carried, choice, strict=True) if v is not None}
            yield self._run(kept)
            if table_steps(self._paths.right):
                yield self._run(kept, table_program(self._paths.right))
            if self._printed.look_up:
                with looking_up(self._printed.look_up):
                    values = self._run(kept)
                yield values

    def _run(self, kept: Values, steps: Program = ()) -> Values:
        """The calculation, with those values in place of their steps' own."""
        inputs = self._scope.calculation.inputs
        values = {name: value for name, value in self._scope.values.items() if name in inputs}
        run(steps or self._paths.right.program, values, keep=kept.get)
        return values

    def _sign_is_lost(self, name: str) -> bool:
        """Whether the answer is the same with the step's signs reversed, as when it is squared."""
        exact, answer = self._scope.values, self._scope.calculation.answer
        other = self._run({name: _negated(exact[name])})
        return bool(settled(other.get(answer)) == settled(exact[answer]))

    def _nearest(self, question: Question, reached: Sequence[Value]) -> set[int]:
        """The options that a student would pick for being nearest to one of those results."""
        exact = self._scope.values
        values = {path.mistakes: value for path, value in self._paths.wrong_answers(dict(exact))}
        values[()] = exact[self._scope.calculation.answer]
        offered = [
            values.get(option.mistakes) if option.value is None else values_in(option.text)[0]
            for option in question.options
        ]
        picked: set[int] = set()
        for result in reached:
            gaps = [_gap(result, value) for value in offered]
            picked.update(place for place, gap in enumerate(gaps) if gap == min(gaps) < inf)
        return picked

    def _ways(self, name: str, typed: Sequence[Typed]) -> list[Path]:
        """The simplest ways to that value, first those that agree with the student so far."""
        right = self._scope.values
        pairs = [path for path, _ in self._paths.wrong_answers(dict(right)) if path.mistakes[1:]]
        for paths in (self._paths.singles, pairs):
            runs = {path: path.values(right) for path in paths if name in path.changed}
            if found := [path for path in runs if _matching(typed, [runs[path].get(name)])]:
                true = [p for p in found if all(runs[p].get(k) == right[k] for k in self._typed)]
                return true or found
        return []

    def _ask(self, name: str, count: int) -> Line:
        scope, step = self._scope, self._scope.calculation.steps[name]
        formula = definition(self._paths.right, name)
        aim = scope.say(step.say) or scope.heading(name)
        ask = joined([aim, (Math(formula),) if formula else ()], ": ")
        if count == 1:
            return ask
        rows = evaluate(parse(step.rows), scope.values) if step.rows else ()
        if type(rows) is tuple and len(rows) == count:
            order = phrase("drill.values_for", scope.lang, rows=scope.show("", rows))
        else:
            order = phrase("drill.values", scope.lang, count=count)
        return joined([ask, order])

    def _done(self, name: str) -> Blocks:
        return (alone(self._printed, self._paths.right, name, symbols=False),)


def _numbers(value: Value) -> tuple[Number, ...]:
    """Empty unless the value is a number, or a list that is short enough to type."""
    items = value if type(value) is tuple else (value,)
    return items if len(items) <= MOST_SHOWN and all(map(is_number, items)) else ()


def _negated(value: Value) -> Value:
    return tuple(map(_negated, value)) if type(value) is tuple else -value


def _gap(one: Value, other: Value) -> Number:
    """How far apart two answers are. Different labels are infinitely far."""
    if type(one) is type(other) is tuple and len(one) == len(other):
        return sum(map(_gap, one, other))
    if is_number(one) and is_number(other):
        return abs(settled(one) - settled(other))
    return 0 if one == other else inf


def _matching(
    typed: Sequence[Typed], values: Sequence[Value], roughly: bool = False
) -> tuple[Number, ...]:
    """What was typed, if each number is one of those `values` in its place, sensibly rounded.

    12% may stand for 12 or for 0.12.
    """
    for reading in (typed, [one.as_share() for one in typed]):
        places = zip(reading, _by_place(values, len(typed)), strict=True)
        if all(any(_is_near(one, number, roughly) for number in some) for one, some in places):
            return tuple(one.value for one in reading)
    return ()


def _by_place(values: Sequence[Value], count: int) -> list[set[Number]]:
    lists = [numbers for numbers in map(_numbers, values) if len(numbers) == count]
    return [{settled(numbers[place]) for numbers in lists} for place in range(count)]


def _is_near(typed: Typed, number: Number, roughly: bool) -> bool:
    """Rounded or cut off, to two decimals or to within half a percent."""
    gap = abs(typed.value - number)
    if typed.places is None or not gap:
        return not gap
    if roughly and (typed.value or typed.places) and typed.value == rounded(number, typed.places):
        return True
    is_fine = (typed.places >= 2 and typed.value) or (typed.places and gap * 200 <= abs(number))
    return bool(is_fine and gap * 10**typed.places < 1)


def _unexplained(typed: Sequence[Typed], values: Sequence[Value], lang: str) -> Line:
    pairs = enumerate(zip(typed, _by_place(values, len(typed)), strict=True), 1)
    off = [str(place) for place, (one, some) in pairs if not _matching([one], [*some], True)]
    if 0 < len(off) < len(typed):
        return phrase("drill.values_off", lang, places=", ".join(off))
    return phrase("answers.no_known_mistake", lang)

"""Finds what is wrong with the `[parts]` of a question file, short of drawing from it."""

from collections.abc import Callable, Collection
from itertools import takewhile

from ..errors import UserError, unknown
from ..option_marks import MAX_OPTIONS, MIN_OPTIONS
from .calculation import Calculation
from .files import Keys
from .schema import PartSpec
from .sources import PartSet
from .validate_texts import Found, formula_problems, line_problems, text_problems, unknown_names

MAX_PARTS = 12


def part_problems(
    story: PartSet, files: Collection[str], calculation_of: Callable[[str], Calculation]
) -> Found:
    """`files` has the ids of all the bank's files."""
    spec, file, own = story.spec, story.file, story.calculation
    listed = [*file.spec.parts]
    if not 2 <= len(listed) <= MAX_PARTS:
        yield ("parts",), UserError("parts.how_many", high=MAX_PARTS)
        return
    for name in (name for name in story.parts if listed.count(name) > 1):
        yield ("parts",), UserError("files.part_twice", name=name)
    given = [*spec.always_drawn, *own.inputs]
    known = [*given, *own.steps]
    worked: dict[str, Calculation] = {}
    asked: dict[object, str] = {}
    for name, part in story.parts.items():
        keys = ("parts", name)
        if name in given:
            yield keys, UserError("parts.name_taken", name=name)
        yield from _key_problems(keys, part)
        if part.formula:
            yield from formula_problems((*keys, "is"), part.formula, known, story.parts)
            yield from unknown_names((*keys, "symbols"), "value", part.symbols, [*known, name])
        elif part.interpret:
            if part.interpret not in worked or not worked[part.interpret].spec.written:
                error = UserError("parts.nothing_to_interpret", name=part.interpret)
                yield (*keys, "interpret"), error
        elif part.calculation and part.calculation not in files:
            steps = own.steps if isinstance(file.spec.parts, tuple) else ()
            yield (*keys, "calculation"), unknown("calculation", part.calculation, [*steps, *files])
        elif (
            not (part.is_written or part.calculation or part.step or name in (own.id, own.answer))
            and name in files
        ):
            yield keys, UserError("files.part_or_calculation", name=name, own=own.id)
        elif not part.is_written:
            try:
                calculation = calculation_of(part.calculation or own.id)
            except UserError as error:
                yield (*keys, "calculation"), error
            else:
                yield from _worked_part(keys, part, calculation, known)
                what = calculation.id, part.step or calculation.answer, *sorted(part.inputs.items())
                if asked.setdefault(what, name) != name:
                    yield keys, UserError("files.part_repeats", name=asked[what])
                if not part.step:
                    worked[name] = calculation
        known += [name] * (not part.is_written)
        for condition in part.require:
            yield from formula_problems((*keys, "require"), condition, known, story.parts)
        readable = [*known, *story.words]
        if about := worked.get(part.interpret):  # Its texts are filled from that part's values.
            readable = [
                *given,
                *own.steps,
                *about.inputs,
                *about.steps,
                *about.words,
                *story.words,
                "answer",
            ]
        yield from text_problems(file, (*keys, "ask"), readable, part.ask)
        yield from text_problems(file, (*keys, "why"), readable, part.why)
        yield from line_problems((*keys, "model"), readable, part.model)
        yield from line_problems((*keys, "guide"), readable, *part.guide)


def _key_problems(keys: Keys, part: PartSpec) -> Found:
    """Keys that are missing, and keys that would be ignored."""
    if sum(map(bool, (part.is_worked, part.formula, part.is_written))) > 1:
        yield keys, UserError("parts.one_way")
        return
    is_own_text = part.is_written and not part.interpret
    for key in ["ask", "model", "guide"] if is_own_text else ["ask"] if part.formula else []:
        if not getattr(part, key):
            yield keys, UserError("parts.needs_key", name=key)
    ignored = ["options", "decimals", "why", *["model", "guide"] * bool(part.interpret)]
    for key in ignored if part.is_written else ():
        if getattr(part, key) not in (None, "", ()):
            other = "interpret" if part.interpret else "model"
            yield (*keys, key), UserError("files.not_with", name=key, other=other)
    if part.shuffle and not part.options:
        yield keys, UserError("parts.needs_key", name="options")
    count = len(set(part.options))
    if part.options and not MIN_OPTIONS <= count == len(part.options) <= MAX_OPTIONS:
        yield (*keys, "options"), UserError("parts.option_count")


def _worked_part(keys: Keys, part: PartSpec, calculation: Calculation, known: list[str]) -> Found:
    yield from unknown_names((*keys, "step"), "step", filter(None, [part.step]), calculation.steps)
    yield from unknown_names((*keys, "inputs"), "input", part.inputs, calculation.inputs)
    for name, source in part.inputs.items():
        yield from formula_problems((*keys, "inputs", name), source, known)
    for name in calculation.leading_to_answer(calculation.formulas):
        is_needed = name in calculation.inputs and calculation.inputs[name].default is None
        if is_needed and name not in (*known, *part.inputs):
            yield keys, UserError("parts.no_input", id=calculation.id, name=name)
    if part.follows:
        usable = [
            *calculation.inputs,
            *takewhile((part.step or calculation.answer).__ne__, calculation.steps),
        ]
        yield from formula_problems((*keys, "follows"), part.follows, usable)

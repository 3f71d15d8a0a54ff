"""Finds all that is wrong with a question file short of drawing from it."""

from collections.abc import Callable, Collection, Sequence

from .. import figures, notices, printouts
from ..errors import UserError, unknown
from ..formula.limits import MAX_LABEL
from ..wording import LANGUAGES
from .calculation import Calculation
from .files import Keys
from .schema import LEVELS, TERM_KINDS, Show, pick
from .sources import BankFile, Fixed, Output, PartSet, Source, Story, TermSet, Theme
from .validate_parts import part_problems
from .validate_terms import term_problems
from .validate_texts import Found, formula_problems, line_problems, text_problems, unknown_names

MAX_STEPS = 60
MAX_MISTAKES = 30
MIN_PAIRS = 4


def calculation_problems(calculation: Calculation, file: BankFile) -> Found:
    spec = calculation.spec
    if len(calculation.steps) > MAX_STEPS or len(calculation.mistakes) > MAX_MISTAKES:
        yield ("steps",), UserError("files.too_long", steps=MAX_STEPS, mistakes=MAX_MISTAKES)
        return
    order = [*calculation.inputs, *calculation.steps]
    readable = [*order, *calculation.words, *["answer"] * bool(calculation.answer)]
    if not spec.readings and calculation.answer not in calculation.steps:
        yield ("answer", "step"), unknown("step", calculation.answer, calculation.steps)
    for name, given in calculation.inputs.items():
        yield from text_problems(
            file, ("inputs", name), (), given.label, given.sym and f"${given.sym}$"
        )
        if given.default is not None:
            yield from formula_problems(
                ("inputs", name, "default"), given.default, calculation.inputs
            )
    for name, step in calculation.steps.items():
        keys = ("steps", name)
        if name in calculation.inputs:
            yield keys, UserError("files.step_is_input", name=name)
        yield from formula_problems((*keys, "is"), step.formula, order[: order.index(name)], order)
        yield from text_problems(
            file, keys, readable, step.say, step.label, step.sym and f"${step.sym}$"
        )
        for source in filter(None, (step.rows, step.columns)):
            yield from formula_problems(keys, source, order)
        yield from unknown_names((*keys, "beside"), "value", step.beside, order)
    for name, mistake in calculation.mistakes.items():
        keys = ("mistakes", name)
        if not mistake.instead:
            yield keys, UserError("files.no_instead")
        yield from unknown_names((*keys, "instead"), "step", mistake.instead, order)
        for target in filter(order.__contains__, mistake.instead):
            usable = order[: max(order.index(target) + 1, len(calculation.inputs))]
            yield from formula_problems(
                (*keys, "instead", target), mistake.instead[target], usable, order
            )
        both = [*readable, *(f"right.{value}" for value in readable)]
        yield from text_problems(file, (*keys, "say"), both, mistake.say)
        yield from text_problems(file, (*keys, "name"), (), mistake.name)
        if name in spec.mistakes:
            yield from unknown_names(
                (*keys, "not_with"), "mistake", spec.mistakes[name].not_with, calculation.mistakes
            )
    yield from unknown_names(
        ("always_one_of",), "mistake", spec.always_one_of, calculation.mistakes
    )
    for need in spec.needs:
        yield from formula_problems(("needs",), need.formula, order)
    for condition in spec.require:
        yield from formula_problems(("require",), condition, order)
    yield from text_problems(file, ("note",), readable, spec.note)
    yield from text_problems(file, ("answer", "form"), "abcd", spec.answer.form)
    if written := spec.written:
        yield from text_problems(file, ("written", "ask"), readable, written.ask)
        yield from line_problems(("written", "model"), readable, written.model)
        yield from line_problems(("written", "guide"), readable, *written.guide)
    if spec.figure:
        yield from _show(file, ("figure",), spec.figure, order, readable)


def source_problems(
    file: BankFile,
    sources: Sequence[Source],
    calculations: Collection[str],
    calculation_of: Callable[[str], Calculation],
) -> Found:
    spec = file.spec
    if spec.written and not spec.calculates:
        yield ("written",), UserError("files.written_needs_steps")
    if (spec.groups or spec.orders) and not spec.terms:
        yield ("groups" if spec.groups else "orders",), UserError("terms.no_terms")
    if spec.parts and not spec.questions:
        yield ("parts",), UserError("parts.need_story")
    if spec.questions and not (spec.calculates or spec.calculation or spec.readings):
        yield ("questions",), UserError("files.needs_calculation")
    elif not (sources or spec.calculates or spec.parts):
        yield (), UserError("files.empty")
    yield from text_problems(file, ("words",), (), *spec.words.values())
    words = [*spec.words.values(), *(w for q in spec.questions.values() for w in q.words.values())]
    if any(len(pick(word, lang)) > MAX_LABEL for word in words for lang in LANGUAGES):
        yield ("words",), UserError("errors.long_label", limit=MAX_LABEL)
    if spec.calculation and (spec.calculates or spec.mistakes):
        yield ("calculation",), UserError("files.use_extends")
    for source in sources:
        name = source.id.partition(".")[2]
        if isinstance(source, Story):
            yield from _story(source, ("questions", name))
            if isinstance(source, PartSet):
                yield from part_problems(source, calculations, calculation_of)
                yield from _part_figures(source)
        elif isinstance(source, Theme):
            yield from _theme(file)
        elif isinstance(source, Output):
            yield from _output(source)
        elif isinstance(source, TermSet):
            yield from term_problems(source)
        elif isinstance(source, Fixed):
            yield from _fixed(source, ("fixed", name))


def _story(story: Story, keys: Keys) -> Found:
    spec, calculation, file = story.spec, story.calculation, story.file
    levels = {level: spec.draws_at(level) for level in LEVELS}
    if max(map(len, levels.values())) > MAX_STEPS:
        yield keys, UserError("files.too_long", steps=MAX_STEPS, mistakes=MAX_MISTAKES)
        return
    for level, drawn in levels.items():
        for name, source in drawn.items():
            table = level if name in getattr(spec, level) else "draw"
            yield from formula_problems((*keys, table, name), source, drawn, random=True)
            if name in calculation.steps:
                yield (*keys, table, name), UserError("files.drawn_step", name=name)
        for name, given in calculation.inputs.items():
            if name not in drawn and given.default is None:
                yield (*keys, "draw"), UserError("files.not_drawn", name=name)
    values = _values(story)
    readable = [*values, *story.words]
    for condition in spec.require:
        yield from formula_problems((*keys, "require"), condition, values)
    ask = spec.ask or calculation.spec.ask
    for key, text in (("story", spec.story), ("ask", ask), ("note", spec.note)):
        yield from text_problems(file, (*keys, key), readable, text)
    yield from text_problems(
        file, (*keys, "labels"), (), *spec.labels.values(), *spec.words.values()
    )
    for show in spec.show or ():
        yield from _show(file, (*keys, "show"), show, values, readable)
    if "written" in story.kinds and not calculation.spec.written:
        yield (*keys, "kinds"), UserError("files.needs_key", name="[written]")
    for kind in filter(story.kinds.__contains__, ("concept", "output", *TERM_KINDS)):
        home = {"concept": "[statements]", "output": "[readings]"}.get(kind, "[terms]")
        yield (*keys, "kinds"), UserError("files.concept_kind", kind=kind, table=home)


def _part_figures(story: PartSet) -> Found:
    values = _values(story)
    for name, part in story.parts.items():
        values += [name] * (not part.is_written)
        if part.figure:
            keys = ("parts", name, "figure")
            yield from _show(story.file, keys, part.figure, values, [*values, *story.words])


def _values(story: Story) -> list[str]:
    """The names that have a value at every difficulty."""
    return [*story.spec.always_drawn, *story.calculation.inputs, *story.calculation.steps]


def _output(source: Output) -> Found:
    spec = source.file.spec
    if spec.calculation:
        yield ("calculation",), UserError("output.use_extends", name=spec.calculation)
        return
    for key in ("statements", "terms", "parts", "mistakes", "ask", "figure"):
        if getattr(spec, key):
            yield (key,), UserError("output.not_here", name=key)
    if not source.stories:
        yield ("readings",), UserError("output.needs_story")
        return
    if len(spec.readings) < MIN_PAIRS:
        yield ("readings",), UserError("files.few_pairs", least=MIN_PAIRS)
    for (name, own), story in zip(spec.questions.items(), source.stories, strict=True):
        yield from _story(story, ("questions", name))
        for key in ("ask", "kinds"):
            if getattr(own, key):
                yield ("questions", name, key), UserError("output.not_here", name=key)
    # A reading may be asked on any story, so it can use only what they all have.
    values = sorted(set.intersection(*[set(_values(story)) for story in source.stories]))
    readable = [*values, *sorted(set.intersection(*[set(one.words) for one in source.stories]))]
    yield from line_problems(("about",), readable, spec.about)
    for name, pair in spec.readings.items():
        keys = ("readings", name)
        yield from line_problems(keys, readable, pair.true, pair.false, pair.why)
        yield from line_problems((*keys, "name"), (), pair.name)
        yield from unknown_names((*keys, "clashes"), "statement", pair.clashes, spec.readings)
        if pair.when:
            yield from formula_problems((*keys, "when"), pair.when, values)
        if any(pick(pair.true, lang) == pick(pair.false, lang) for lang in LANGUAGES):
            yield keys, UserError("output.same_statements")


def _theme(file: BankFile) -> Found:
    pairs = file.spec.statements
    if len(pairs) < MIN_PAIRS:
        yield ("statements",), UserError("files.few_pairs", least=MIN_PAIRS)
    for name, pair in pairs.items():
        yield from text_problems(file, ("statements", name), (), pair.true, pair.false, pair.why)
        yield from unknown_names(("statements", name, "clashes"), "statement", pair.clashes, pairs)


def _fixed(source: Fixed, keys: Keys) -> Found:
    from .fixed import FixedKeyError

    spec, file = source.spec, source.file
    try:
        options = source.layout.options
    except FixedKeyError as error:
        yield (*keys, error.where), error
        options = ()
    for key, text in (("ask", spec.ask), ("why", spec.why)):
        yield from text_problems(file, (*keys, key), None, text)
    yield from line_problems((*keys, "model"), None, spec.model)
    yield from line_problems((*keys, "guide"), None, *spec.guide)
    for one in options:
        where = (*keys, "options" if spec.options else "right" if one.is_right else "wrong")
        yield from text_problems(file, where, None, one.text, one.why)
        try:
            for lang in (lang for lang in LANGUAGES if "![" in pick(one.text, lang)):
                file.line_and_picture(one.text, lang)
        except UserError as error:
            yield where, error
    if options and source.layout.may_mislead:
        notices.warn(
            "files.may_name_options", path=file.path, name=file.rows.get(keys[-1], keys[-1])
        )


def _show(file: BankFile, keys: Keys, show: Show, values: list[str], readable: list[str]) -> Found:
    displays = (show.columns, show.lines, show.grid, show.matrix, show.figure, show.text)
    if sum(map(bool, (*displays, show.printout))) != 1:
        yield keys, UserError("files.one_display")
    if len(set(map(len, show.grid))) > 1 or not all(show.grid):
        yield (*keys, "grid"), UserError("files.ragged_grid")
    yield from unknown_names(keys, "value", (*show.columns, *show.lines), values)
    yield from unknown_names(
        (*keys, "figure"), "figure", filter(None, [show.figure]), figures.KINDS
    )
    yield from unknown_names(
        (*keys, "printout"), "printout", filter(None, [show.printout]), printouts.KINDS
    )
    for source in (show.matrix, show.row_heads, show.column_heads, show.when, *show.data.values()):
        if source != "":
            yield from formula_problems(keys, source, values)
    cells = [cell for row in show.grid for cell in row]
    yield from text_problems(file, keys, readable, show.text, show.alt, *cells)

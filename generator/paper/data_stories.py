"""Retells a story of the bank on a user's data: with its sizes, but without its setting."""

import re
from collections.abc import Iterator, Mapping
from itertools import accumulate, product
from pathlib import Path

from msgspec import structs, to_builtins

from ..bank.schema import LEVELS, FormulaText, QuestionSpec, Show, Text, pick
from ..bank.sources import PartSet, Sample, Story
from ..document.markdown import escape
from ..draw.data import draw
from ..errors import UserError
from ..formula.chance import Chance
from ..formula.evaluate import Values
from ..formula.functions.registry import cells
from ..formula.limits import TooSlowError
from ..formula.numbers import Value, is_number, is_whole
from ..formula.syntax import names, parse
from ..names import fold
from ..solver import classes
from ..solver.classes import CELLS, Confusion, matrix_input, scores_classes
from ..solver.columns import Columns
from ..solver.display import as_given
from ..solver.inputs import format_on
from ..solver.scope import Scope
from ..wording import LANGUAGES, PLACEHOLDER, say

_TRIAL_DRAWS = 200
_MOST_CLASSES = 5  # in a question's confusion matrix
_CASES = {"easy": 20, "medium": 50, "hard": 100}  # that a question's confusion matrix counts
_FEWEST_OF_A_CLASS = 6  # The sample is made larger until it can be expected to hold so many.
_MOST_CASES = 2000


def on_rows(
    story: Story, columns: Columns, headers: Mapping[str, str], positive: str | None
) -> Story:
    """A question that shows a sample of the rows. `headers` are the file's, for each input."""
    calculation, values, text = story.calculation, dict(columns.values), _text("story")
    if scores_classes(calculation):
        values["labels"], name = classes.as_ones_and_zeros(values["labels"], positive)
        if name:
            text = _text("story", "labels_story", positive=escape(name[:40]))
    labels = {k: _heading(header, calculation.inputs[k].label) for k, header in headers.items()}
    numbers = (cell for column in values.values() for cell in cells(column))
    format_suits = story.format.decimals or all(is_whole(x) for x in numbers if is_number(x))
    spec = structs.replace(
        _without_setting(story, text),
        labels=labels,
        decimals=story.spec.decimals if format_suits else 2,
    )
    spec = _within_the_data(story, spec, values)
    return _replaced(story, spec, Sample(values, f"{columns.digest}{positive or ''}"))


def on_counts(story: Story, counted: Confusion) -> Story:
    """A question that shows the confusion matrix of a sample of the cases."""
    classes.limit_classes(counted.classes, _MOST_CLASSES)
    width, matrix = len(counted.classes), matrix_input(story.calculation)
    counts = [count for row in counted.counts for count in row]
    total, rarest = sum(counts), min(filter(None, map(sum, counted.counts)))
    # The cases are numbered cell by cell, so a case's number tells which cell it is in.
    ends = [end + 1 for end in accumulate(counts)]
    picking = "distinct" if total <= _MOST_CASES else "integers"
    formulas: dict[str, FormulaText] = {
        "own_so_far": f"count_below({ends}, {picking}(1, {total}, own_size))",
        "own_cells": f"own_so_far - join(0, first(own_so_far, {len(counts) - 1}))",
        "own_table": f"rows_of(own_cells, {width})",
        "own_rows": f"numbered('own_row_', {width})",
        "own_columns": f"numbered('own_column_', {width})",
    }
    if matrix:
        formulas[matrix] = "own_table"
    else:
        formulas |= {name: f"own_cells[{place}]" for place, name in enumerate(CELLS, 1)}
    levels = {}
    for level in LEVELS:
        most = min(max(_CASES[level], _FEWEST_OF_A_CLASS * total // rarest), total, _MOST_CASES)
        size = f"integer({(3 * most + 4) // 5}, {most})"
        levels[level] = getattr(story.spec, level) | formulas | {"own_size": size}

    named = [escape(name[:40]) or _text("rest") for name in counted.classes]
    told = ("matrix_story",) if matrix else ("matrix_story", "positive_story")
    spec = _without_setting(story, _text(*told, positive=pick(named[0], "en")))
    words = spec.words | counted.words() | {"yes": named[0], "no": named[-1]}
    for place, name in enumerate(named, 1):
        for key, side in (("row", "actual"), ("column", "predicted")):
            en, ko = (f"{say(f'data.{side}', lang)}: {pick(name, lang)}" for lang in ("en", "ko"))
            words[f"own_{key}_{place}"] = {"en": en, "ko": ko}
    shows = [Show(matrix="own_table", row_heads="own_rows", column_heads="own_columns")]
    asked = PLACEHOLDER.findall(pick(story.calculation.spec.ask, "en"))
    if others := tuple(k for k in story.calculation.inputs if k not in (*formulas, *asked)):
        shows.append(Show(lines=others))
    spec = structs.replace(spec, words=words, show=tuple(shows), style="decimal", **levels)
    return _replaced(story, spec, None)


def with_enough_digits(story: Story, path: Path) -> Story:
    """With decimals that suit the data, and only samples whose answer they show well."""
    answer, drawn = story.calculation.answer, _trial(story, path).values
    if not all(map(is_number, cells(drawn[answer]))):
        return story
    form = story.format
    if story.sample:
        form = format_on(story.sample.columns, story.calculation, form, drawn)
    if not (places := form.decimals):
        return story
    shows = f"{answer} == 0 or abs({answer}) * 10 ** {places} >= 10"
    spec = structs.replace(story.spec, decimals=places, require=(*story.spec.require, shows))
    _trial(story := structs.replace(story, spec=spec), path)
    return story


def _trial(story: Story, path: Path) -> Scope:
    try:
        return draw(story, "medium", Chance("trial"), story.format, lambda s: s, _TRIAL_DRAWS)
    except TooSlowError:
        raise
    except UserError as error:
        why = error.values.get("why", error)
        raise UserError("data.no_samples", path=path, name=story.skill, why=why) from None


def _text(*keys: str, **values: str) -> Text:
    def one(lang: str) -> str:
        return " ".join(say(f"data.{key}", lang, **values) for key in keys)

    return {"en": one("en"), "ko": one("ko")}


def _without_setting(story: Story, text: Text) -> QuestionSpec:
    """The story's sizes and formats, with `text` in place of its own words and conditions."""
    words = {"unit": _text("unit")}
    return structs.replace(
        story.spec, story=text, ask="", note="", show=None, require=(), words=words, labels={}
    )


def _within_the_data(story: Story, spec: QuestionSpec, columns: Values) -> QuestionSpec:
    """Moves an input that the story draws among its cases to lie among the user's.

    Such are the value to be scaled, a threshold, and the centres that k-means starts from.
    """
    inputs = story.calculation.inputs
    drawn = [
        draw(story, "medium", Chance("within", i), story.format, lambda s: s.values)
        for i in range(8)
    ]
    for name, (column, cases) in product([k for k in inputs if k not in columns], columns.items()):
        is_amount = not inputs[name].whole and inputs[name].max is None
        if not is_amount or inputs[column].shape == "labels":
            continue
        if (type(drawn[0][name]) is tuple) != (type(cases[0]) is tuple):
            continue
        if all(_is_among(one[name], one[column], spare=0.25) for one in drawn) and not all(
            _is_among(one[name], cases) for one in drawn
        ):
            some = _as_formula(tuple(dict.fromkeys(cases[:: len(cases) // 12 + 1])))
            if type(cases[0]) is tuple:
                formula, require = f"sample({some}, {len(drawn[0][name])})", spec.require
            else:
                formula = f"pick({some})"
                require = (*spec.require, f"min({column}) < {name} < max({column})")
            levels = {level: getattr(spec, level) | {name: formula} for level in LEVELS}
            spec = structs.replace(spec, require=require, **levels)
    return spec


def _is_among(value: Value, cases: Value, spare: float = 0) -> bool:
    """Within their range, or outside it by no more than that share of it."""
    numbers = cells(cases)
    if not all(map(is_number, (*numbers, *cells(value)))):
        return False
    low, high = min(numbers), max(numbers)
    return all(max(low - x, x - high) <= spare * (high - low) for x in cells(value))


def _as_formula(value: Value) -> str:
    if type(value) is tuple:
        return f"[{', '.join(map(_as_formula, value))}]"
    return as_given(value).text


def _replaced(story: Story, spec: QuestionSpec, sample: Sample | None) -> Story:
    kinds = tuple(kind for kind in story.kinds if kind != "formula")  # It shows no data.
    retold = structs.replace(story, spec=spec, kinds=kinds, sample=sample)
    if isinstance(retold, PartSet):
        own = {*spec.draw, *spec.easy, *spec.medium, *spec.hard, *story.spec.words}
        own -= {*retold.calculation.inputs, *retold.words, *retold.parts}
        if not own.isdisjoint(_names_in_parts(retold)):
            raise UserError("data.set_needs_story", name=story.skill)
    return retold


def _names_in_parts(story: PartSet) -> Iterator[str]:
    for part in story.parts.values():
        yield from PLACEHOLDER.findall(str(to_builtins(part)))
        for formula in filter(None, (part.formula, *part.require, *part.inputs.values())):
            yield from names(parse(str(formula)))


def _heading(header: str, label: Text) -> Text:
    """What the column is to the calculation, and what the file calls it."""

    def one(lang: str) -> str:
        role = pick(label, lang)
        if fold(re.sub(r"(?<=\w)( values?| class| ?값| 클래스)$", "", role)) in fold(header):
            return escape(header[:40])
        if any(
            fold(header) in (fold(pick(label, x)), *map(fold, pick(label, x).split()))
            for x in LANGUAGES
        ):
            return role
        return (
            f"{role}: {escape(header[:30])}" if ")" in header else f"{role} ({escape(header[:30])})"
        )

    return {"en": one("en"), "ko": one("ko")}

"""Questions on a user's own data: samples of its rows take the place of drawn numbers."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from msgspec import structs

from ..bank.schema import Text, pick
from ..bank.sources import Sample, Source, Story
from ..document.markdown import escape
from ..draw.data import draw
from ..errors import UserError
from ..formula.chance import Chance
from ..formula.functions.registry import cells
from ..formula.numbers import is_number, is_whole
from ..solver.columns import Columns, read_columns, read_data, row_inputs
from ..wording import LANGUAGES, say

_UNSUITED = ("data.no_column", "errors.misspelt", "errors.unknown", "errors.no_draw")
_TRIAL_DRAWS = 200


def on_own_data(
    sources: Sequence[Source], path: Path, chosen: Mapping[str, str], one_topic: bool
) -> list[Source]:
    """One question for each calculation among `sources` that the file's columns suit.

    With `one_topic`, only those of the first topic that has any.
    """
    stories = {source.skill: source for source in sources if isinstance(source, Story)}
    by_rows = [story for story in stories.values() if row_inputs(story.calculation)]
    if not by_rows:
        raise UserError("data.no_calculation")
    sheet = read_data(path, [story.calculation for story in by_rows], chosen)
    found: list[Source] = []
    missing: list[UserError] = []
    read: dict[str, Columns] = {}  # Calculations with the same inputs share one reading.
    for story in by_rows:
        if one_topic and found and story.topic != found[0].topic:
            break
        inputs = row_inputs(story.calculation)
        try:
            if (key := repr(inputs)) not in read:
                read[key] = read_columns(sheet, story.calculation, list(inputs), chosen)
            retold = _retold(story, read[key])
            draw(retold, "medium", Chance("trial"), retold.format, id, _TRIAL_DRAWS)
        except UserError as error:
            if error.key not in _UNSUITED:
                raise
            missing.append(error)
        else:
            found.append(retold)
    if not found:
        raise missing[0]
    return found


def _retold(story: Story, columns: Columns) -> Story:
    """The story's sizes and difficulties, without its setting."""
    calculation = story.calculation
    labels = {
        name: _heading(header, calculation.inputs[name].label)
        for name, header in columns.headers.items()
    }
    numbers = (cell for values in columns.values.values() for cell in cells(values))
    format_suits = story.format.decimals or all(is_whole(x) for x in numbers if is_number(x))
    spec = structs.replace(
        story.spec,
        story={"en": say("data.story", "en"), "ko": say("data.story", "ko")},
        ask="", note="", show=None, require=(), words={}, labels=labels,
        decimals=story.spec.decimals if format_suits else 2,
    )  # fmt: skip
    kinds = tuple(kind for kind in story.kinds if kind != "formula")  # It shows no data.
    return replace(story, spec=spec, kinds=kinds, sample=Sample(columns.values, columns.digest))


def _heading(header: str, label: Text) -> Text:
    """What the column is to the calculation, and what the file calls it."""

    def one(lang: str) -> str:
        role = pick(label, lang)
        if role.casefold() in header.casefold():
            return escape(header[:40])
        is_translation = header.casefold() in (pick(label, x).casefold() for x in LANGUAGES)
        return role if is_translation else f"{role} ({escape(header[:30])})"

    return {"en": one("en"), "ko": one("ko")}

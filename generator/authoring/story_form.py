"""The form for a new story on a calculation.

Its numbers come either from ranges that the teacher gives, or all from an existing story. They
are never mixed: a story's text may print a helper value that only its own draws keep true.
"""

import re
from collections.abc import Iterator, Mapping
from decimal import Decimal
from functools import lru_cache
from math import gcd
from statistics import mode
from typing import NamedTuple

from msgspec import json

from ..bank.calculation import Calculation
from ..bank.catalogue import Bank
from ..bank.schema import Text, pick
from ..bank.sources import Story
from ..document.parse import parse_line
from ..document.text import plain
from ..draw.data import draw, recipe_formulas
from ..errors import UserError
from ..formula.chance import Chance
from ..formula.limits import MAX_ROWS, time_limit
from ..formula.numbers import Value, is_number
from ..formula.syntax import names, parse
from ..importing.toml import table
from ..korean import agree
from ..question.stages import SECONDS
from ..wording import LANGUAGES, PLACEHOLDER
from .fields import Fields, Refill, Table, Typed, as_typed, missing

_SAMPLES = 25
_SCALE = 10_000  # A range has at most four decimals.
_RANGE = re.compile(r"integer(s?)\((.*)\)")


class Range(NamedTuple):
    low: str
    high: str
    length: str  # Empty unless it is a list.
    step: str


class Model(NamedTuple):
    """The story that the form starts from, and what the form offers because of it."""

    story: Story
    ranges: dict[str, Range]  # As its numbers are. Empty if ranges cannot give some input.
    labels: dict[str, Text]  # What each input, and each other column of its table, is called.
    told: list[str]  # The placeholders in its story and its question.

    @property
    def placeholders(self) -> list[str]:
        inputs = self.story.calculation.inputs
        return [*dict.fromkeys([*filter(self.labels.__contains__, inputs), *self.told])]

    def label(self, name: str, lang: str) -> str:
        own = self.story.calculation.describe(name).label or self.labels.get(name, "")
        words = plain(parse_line(pick(own, lang)))
        return name if not words or "{{" in words else words

    def example(self, text: Text, lang: str) -> str:
        return as_typed(re.sub(r"!\[.*?\]\(.*?\)", "", pick(text, lang)))


def stories(bank: Bank, calculation: str) -> list[Story]:
    return [one for one in bank.sources(calculation) if type(one) is Story]


def model_of(bank: Bank, name: str) -> Model:
    """`name` is a story's id, or a calculation's, which stands for its first story."""
    found = stories(bank, name.partition(".")[0])
    story = next((one for one in found if name in (one.id, one.file.id)), None)
    if story is None or story.file is not story.home:
        raise UserError("mine.no_story", name=name)
    return _model(story)


@lru_cache(maxsize=64)
def _model(story: Story) -> Model:
    chance, spec, inputs = Chance("ranges", story.id), story.spec, story.calculation.inputs
    with time_limit(SECONDS):
        drawn = [
            draw(story, "medium", chance, story.format, lambda scope: scope.values)
            for _ in range(_SAMPLES)
        ]
    given = [name for name in inputs if name in spec.draw | spec.medium]
    free = [name for name in given if not _restates(story.calculation, name)]
    ranges = {name: found for name in free if (found := _range([one[name] for one in drawn]))}
    labels: dict[str, Text] = dict.fromkeys(given, "")
    texts = " ".join(pick(text, lang) for text in (spec.story, spec.ask) for lang in LANGUAGES)
    told = [name for name in dict.fromkeys(PLACEHOLDER.findall(texts)) if name not in story.words]
    return Model(story, ranges if len(ranges) == len(free) else {}, labels | spec.labels, told)


def _restates(calculation: Calculation, name: str) -> bool:
    """Whether an input only says another again, as a variance does a standard deviation.

    With a range of its own, it would contradict the other.
    """
    others = set(names(parse(str(calculation.inputs[name].default or 0))))
    used = calculation.leading_to_answer(calculation.formulas)
    return bool(others) and not {name, *others} <= set(used)


def _range(samples: list[Value]) -> Range | None:
    lists = [one for one in samples if isinstance(one, tuple)]
    cells = [cell for one in lists for cell in one] if lists else samples
    scaled = [cell * _SCALE for cell in cells if is_number(cell)]
    if not cells or len(scaled) < len(cells) or any(one.denominator != 1 for one in scaled):
        return None
    whole = [*map(int, scaled)]
    low, high, step = (
        f"{(Decimal(one) / _SCALE).normalize():f}"
        for one in (min(whole), max(whole), gcd(*whole) if len({*whole}) > 1 else _SCALE)
    )
    return Range(low, high, str(mode(map(len, lists))) if lists else "", step)


def blank(model: Model, lang: str) -> Fields:
    spec = model.story.spec
    fields = {
        "model": model.story.id,
        "numbers": "like",
        "language": lang,
        "formulas": "on",
        "decimals": "" if spec.decimals is None else str(spec.decimals),
    }
    fields |= {f"ask.{one}": model.example(spec.ask, one) for one in LANGUAGES}
    for name, one in model.ranges.items():
        fields |= {f"{part}.{name}": value for part, value in one._asdict().items()}
    return fields


def write(bank: Bank, fields: Mapping[str, str]) -> str:
    typed = Typed(fields, has_placeholders=True)
    model = model_of(bank, typed["model"])
    story, is_like = model.story, _is_like(model, typed)
    typed = Typed({**fields, **_following(model, typed)}, has_placeholders=True)
    entries: Table = {
        "like": story.id if is_like else "",
        "story": typed.paragraphs("story"),
        "ask": typed.paragraphs("ask"),
        "decimals": typed.number("decimals"),
        "kinds": [*story.spec.kinds] if is_like and story.spec.kinds else None,
    }
    for name in model.labels if is_like else model.ranges:
        entries[f"labels.{name}"] = typed.line(f"labels.{name}")
    for name in story.words if is_like else story.calculation.words:
        entries[f"words.{name}"] = typed.line(f"words.{name}")
    if not is_like:
        entries["draw"] = {name: _formula(typed, name, one) for name, one in model.ranges.items()}
    # The comment names the story whose ranges and labels the form offers when it is reopened.
    origin = "" if is_like else f"  # {story.id}"
    top = table("", {"calculation": story.skill}).rstrip() + f"{origin}\n"
    return (
        top
        + table("", {"topic": typed["topic"]}).lstrip()
        + "\n"
        + table("questions.main", entries)
    )


def _following(model: Model, typed: Typed) -> Fields:
    """The phrases that were left empty but hold a word that was changed, with the new word.

    With "bag" for "email", the solution must not go on speaking of "each email".
    """
    story = model.story
    words = story.words if _is_like(model, typed) else story.calculation.words
    found = {}
    for lang in typed.languages:
        usual = {f"words.{name}.{lang}": model.example(text, lang) for name, text in words.items()}
        changes = {old.lower(): typed[name] for name, old in usual.items() if old and typed[name]}
        for name, old in usual.items():
            if changes and not typed[name] and (new := _reworded(old, changes)) != old:
                found[name] = new
    return found


def _reworded(text: str, changes: Mapping[str, str]) -> str:
    """Only whole words change, the longest first. A Korean particle follows its new word."""
    olds = "|".join(map(re.escape, sorted(changes, key=len, reverse=True)))
    pattern = rf"(?i)(?<!\w)({olds})(으?로|[이가은는을를와과의에인])?(?!\w)"
    return re.sub(pattern, lambda m: (new := changes[m[1].lower()]) + agree(new, m[2] or ""), text)


def _is_like(model: Model, typed: Typed) -> bool:
    return typed["numbers"] == "like" or not model.ranges


def _formula(typed: Typed, name: str, usual: Range) -> str:
    low, high, length, step = (typed[f"{part}.{name}"].replace(",", " ") for part in Range._fields)
    arguments = [low, high, *[length] * bool(usual.length), *[step] * (step not in ("", "1"))]
    return f"integer{'s' * bool(usual.length)}({', '.join(arguments)})"


def read(bank: Bank, text: str, file: Table) -> Fields:
    spec, form = file["questions"]["main"], Refill()
    model = model_of(bank, spec.get("like") or text.partition("\n")[0].partition("# ")[2])
    for name in ("story", "ask"):
        form.paragraphs(name, spec.get(name, ""))
    for group in ("labels", "words"):
        for name, words in spec.get(group, {}).items():
            form.line(f"{group}.{name}", words)
    form.number("decimals", spec.get("decimals", ""))
    form.fields |= {
        "numbers": "like" if "like" in spec else "ranges",
        "topic": file.get("topic", ""),
    }
    for name, formula in spec.get("draw", {}).items():
        if found := _RANGE.fullmatch(formula):
            parts = [part for part in Range._fields if found[1] or part != "length"]
            values = [*found[2].split(", "), "1"]
            form.fields |= {f"{k}.{name}": value for k, value in zip(parts, values, strict=False)}
    usual = {k: v for k, v in blank(model, "en").items() if not k.startswith("ask.")}
    fields = usual | form.finished()
    # A phrase that only follows other words is left empty, so that it goes on following them.
    for name in [name for name in fields if name.startswith("words.")]:
        if _following(model, Typed(fields | {name: ""})).get(name) == fields[name]:
            fields[name] = ""
    return fields


def problems(bank: Bank, fields: Mapping[str, str]) -> Iterator[UserError]:
    typed = Typed(fields)
    model = model_of(bank, typed["model"])
    yield from missing(typed, "story", "mine.needs_story")
    if not re.fullmatch(r"[0-9]?|10", typed["decimals"]):
        yield UserError("web.whole_number", name=UserError("mine.decimals"), low=0, high=10)
    if _is_like(model, typed):
        yield from _untold(model, typed)
        return
    for name, usual in model.ranges.items():
        label = {lang: model.label(name, lang) for lang in LANGUAGES}
        low, high, length, step = (typed.number(f"{part}.{name}") for part in Range._fields)
        step = Decimal(1) if step == "" else step
        if isinstance(low, str) or isinstance(high, str) or isinstance(step, str):
            yield UserError("mine.bad_range", name=label)
        elif low > high or step <= 0:
            yield UserError("mine.empty_range", name=label)
        if usual.length and (isinstance(length, str) or length not in range(1, MAX_ROWS + 1)):
            yield UserError("mine.bad_count", name=label, high=MAX_ROWS)


def _untold(model: Model, typed: Typed) -> Iterator[UserError]:
    """A number that the model prints only in its text must have a placeholder in the new text."""
    spec, calculation = model.story.spec, model.story.calculation
    if spec.show is None:  # Then every input that the words do not give is printed.
        return
    # Any word of a display or a note may be the name of a value that it prints.
    shown = set(re.findall(r"\w+", json.encode([spec.show, spec.note, calculation.note]).decode()))
    needed = _related_values(model.story, set(calculation.inputs) - shown)
    for lang in typed.languages:
        ask = typed[f"ask.{lang}"] or pick(calculation.spec.ask, lang)
        given = {*shown, *PLACEHOLDER.findall(f"{typed[f'story.{lang}']} {ask}")}
        if untold := [name for name in model.told if name in needed - given]:
            yield UserError("mine.untold", names=", ".join(f"{{{{ {one} }}}}" for one in untold))


def _related_values(story: Story, inputs: set[str]) -> set[str]:
    """Those inputs, the drawn values that they come from, and those that come from them."""
    formulas = recipe_formulas(story, "medium")
    uses = {name: set(names(formula)) for name, formula in formulas.items()}
    return inputs.union(
        *(uses.get(name, ()) for name in inputs), (name for name in uses if uses[name] & inputs)
    )

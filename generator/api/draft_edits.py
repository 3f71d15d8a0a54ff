"""Edits of a draft as a form sends them: what was typed into its fields, and a button."""

import re
from collections.abc import Mapping
from contextlib import suppress

from ..authoring.fields import without_points
from ..bank.catalogue import Bank
from ..errors import UserError
from ..formula.numbers import exact
from ..formula.typed_numbers import read_number
from ..names import plain_digits
from ..notices import tell, warn
from ..paper import draft as edits
from ..paper import draft_redraw
from ..paper.draft import Draft, numbers_of
from ..paper.versions import MAX_HEADER, MAX_QUESTIONS, MAX_TITLE, one_line
from .arguments import language
from .previews import Choice, with_choice
from .writing import settings_of

_TEXTS = {"title": MAX_TITLE, "note": 1000}
_TEXTS |= dict.fromkeys(("course", "teacher", "date"), MAX_HEADER)
_POINTS = 0.001, 1000


def with_fields(bank: Bank, draft: Draft, typed: Mapping[str, str]) -> Draft:
    """A field that is not given stays as it is.

    Settings have their own names. `points.KEY` and `to.KEY` are an item's, and `heading.KEY`,
    `minimum.KEY` and `each.KEY` a section's.
    """
    draft = edits.with_settings(draft, **_settings(typed))
    numbers = numbers_of(draft)
    for item in draft.items:
        if (text := typed.get(f"points.{item.key}")) is not None:
            label = UserError("editor.points_of", number=numbers[item.key][0])
            points = _number(without_points(text), label, *_POINTS)
            # The field shows three decimals, so that much of a difference is no edit.
            if points is None or abs(points - draft.points(item)) >= _POINTS[0] / 2:
                draft = edits.with_item(draft, item.key, points=points)
    for place, section in enumerate(draft.sections):
        if (text := typed.get(f"heading.{section.key}")) is not None:
            draft = edits.with_section(draft, place, title=_text(text, MAX_TITLE))
        if (text := typed.get(f"minimum.{section.key}")) is not None:
            draft = edits.with_section(draft, place, minimum=_percent(text, "minimum") or 0)
        text = without_points(typed.get(f"each.{section.key}", ""))
        if points := _number(text, UserError("editor.each"), *_POINTS):
            for item in section.items:
                draft = edits.with_item(draft, item.key, points=points)
    holders = {number: key for key, span in numbers.items() for number in span}
    for key in numbers:
        text = _plain(typed.get(f"to.{key}", "")).removesuffix("번")
        if to := _number(text, UserError("editor.move_to"), 1, MAX_QUESTIONS):
            draft = edits.moved_to(draft, key, holders[min(int(to), len(holders))])
    lang = language(typed.get("paper_lang", draft.settings.lang))
    return draft if lang == draft.settings.lang else draft_redraw.translated(bank, draft, lang)


def _settings(typed: Mapping[str, str]) -> dict[str, object]:
    found: dict[str, object] = {
        k: _text(typed[k], most) for k, most in _TEXTS.items() if k in typed
    }
    found |= {
        name: typed[name] == "1" for name in ("is_exam", "tables", "shuffle") if name in typed
    }
    page = {name: typed[name] for name in ("page", "layout", "room") if name in typed}
    found |= {name: getattr(settings_of(**page), name) for name in page}
    if "minutes" in typed:
        label = UserError("editor.minutes")
        text = re.sub(r"(?i)(?<=\d) *(분|min(ute)?s?\.?)$", "", _plain(typed["minutes"]))
        if (minutes := _number(text, label, 1, 1440)) and minutes % 1:
            raise UserError("web.whole_number", name=label, low=1, high=1440)
        found["minutes"] = minutes and int(minutes)
    if "pass_mark" in typed:
        found["pass_mark"] = _percent(typed["pass_mark"], "pass_mark")
    if "penalty" in typed:
        found["penalty"] = _penalty(typed["penalty"])
    return found


def _text(text: str, most: int) -> str:
    if len(text := one_line(text)) > most:
        raise UserError("editor.long_text", text=text[:20], high=most)
    return text


def _plain(text: str) -> str:
    return plain_digits(text).strip()


def _number(text: str, label: UserError, low: float, high: float) -> float | None:
    """None for an empty field."""
    if not text.strip():
        return None
    with suppress(UserError, OverflowError):
        number = read_number(text, "thousands")
        if not number.percent and low <= float(number.value) <= high:
            return float(number.value)
    raise UserError("editor.bad_number", name=label, low=low, high=high)


def _percent(text: str, name: str) -> float | None:
    label = UserError(f"editor.{name}")
    if (value := _number(_plain(text).removesuffix("%"), label, 0, 100)) and value < 1:
        problem = UserError("exam.percentage", given=f"{value:g}", meant=f"{value * 100:g}")
        raise UserError("web.in_topic", topic=label, problem=problem)
    return value


def _penalty(text: str) -> str:
    text = re.sub(r" *([/%]) *", r"\1", _plain(text)).replace(",", ".") or "0"
    if re.fullmatch(r"\d{1,3}%", text, re.ASCII):
        text = f"{int(text[:-1]) / 100:g}"
    is_number = re.fullmatch(r"\d?\.?\d{1,9}|\d{1,3}/[1-9]\d{0,2}", text, re.ASCII)
    if not (is_number and exact(text) <= 1):
        label = UserError("editor.penalty")
        raise UserError("web.in_topic", topic=label, problem=UserError("exam.penalty"))
    return text


def _added(draft: Draft, section: int) -> Draft:
    """Tells the number of the question just added to that section, which may be off screen."""
    key, numbers = draft.sections[section].items[-1].key, numbers_of(draft)
    tell("editor.added", number=numbers[key][0])
    if others := sorted(numbers[other][0] for other in edits.give_aways(draft).get(key, ())):
        warn("editor.gives_away", numbers=", ".join(map(str, others)))
    return draft


def edited(bank: Bank, draft: Draft, action: str, section: int | None = None) -> Draft:
    """`action` is a verb and what it applies to, such as "redraw 12". Additions go to `section`."""
    verb, _, rest = action.partition(" ")
    if verb == "add":
        id, _, asks = rest.partition("|")
        place = -1 if section is None else edits.section_place(draft, section)
        return _added(with_choice(bank, draft, Choice(id, asks=asks), place), place)
    key = int(rest) if rest.isdecimal() and len(rest) < 10 else -1
    match verb:
        case "undo":
            return edits.undone(draft)
        case "up" | "down":
            return edits.moved(draft, key, -1 if verb == "up" else 1)
        case "remove":
            return edits.removed(draft, key)
        case "redraw":
            return draft_redraw.redrawn(bank, draft, key)
        case "replace":
            return draft_redraw.replaced(bank, draft, key)
        case "update":
            return draft_redraw.updated(bank, draft, key)
        case "split":
            return edits.split(draft, key if rest else None)
        case "join":
            return edits.joined(draft, key)
        case "section-up" | "section-down":
            return edits.section_moved(draft, key, -1 if verb == "section-up" else 1)
    return draft

"""The form for one fixed question: the file that it writes, and its fields from such a file."""

import re
from collections.abc import Iterator, Mapping
from decimal import Decimal

import msgspec

from ..bank.fixed import FixedKeyError, layout
from ..bank.schema import MAX_GUIDE, FixedSpec, Text
from ..errors import UserError
from ..formula.numbers import exact
from ..importing.markdown import line_markdown
from ..importing.toml import table
from ..option_marks import MAX_OPTIONS, MIN_OPTIONS, marks, read_marks
from ..wording import LANGUAGES
from .fields import Fields, Refill, Table, Typed, missing

KINDS = ("one", "many", "truth", "number", "written")
PICTURES = "pictures"  # The folder of the pictures that are added in the browser.
ROWS = range(1, MAX_OPTIONS + 1)

_ADDRESS = rf"{PICTURES}/[\w-]+\.(?:png|jpg)"
_PICTURE = re.compile(rf"(?:\A|\n\n)!\[(.*)\]\(({_ADDRESS})\)\s*\Z")


def blank(lang: str) -> Fields:
    return {"kind": KINDS[0], "language": lang, "formulas": "on"}


def write(fields: Mapping[str, str]) -> str:
    typed = Typed(fields)
    entries: Table = {"ask": typed.text(lambda lang: _ask(typed, lang))}
    match typed["kind"]:
        case "truth":
            entries["right"] = {"true": True, "false": False}.get(typed["truth"])
        case "number":
            entries |= {"right": typed["number"], "tolerance": typed.number("tolerance")}
        case "written":
            entries |= {"model": typed.line("model"), "guide": typed.lines("guide")}
        case _:
            entries |= _options(typed)
    entries |= {
        "why": typed.paragraphs("why"),
        "topic": typed["topic"],
        "points": typed.number("points"),
        "difficulty": typed["difficulty"],
    }
    return table("fixed.main", entries)


def _ask(typed: Typed, lang: str) -> str:
    words = typed.paragraphs_in(f"ask.{lang}")
    if not re.fullmatch(_ADDRESS, typed["picture"]):
        return words
    alt = line_markdown((typed[f"alt.{lang}"].replace("[", "(").replace("]", ")"),))
    return f"{words}\n\n![{alt}]({typed['picture']})".lstrip()


def _rows(typed: Typed) -> dict[int, bool]:
    """The options that are filled in, and whether each is right."""
    rights = typed["right"].split(",")
    return {row: str(row) in rights for row in ROWS if typed.line(f"option{row}")}


def _options(typed: Typed) -> Table:
    def option(row: int) -> object:
        text, why = typed.line(f"option{row}"), typed.paragraphs(f"feedback{row}")
        if rows[row] or not why:
            return text
        return dict([*(text.items() if isinstance(text, dict) else [("text", text)]), ("why", why)])

    rows = _rows(typed)
    if typed["in_order"]:
        texts = {typed[f"option{row}.{lang}"].casefold() for row in rows for lang in LANGUAGES}
        rights: list[object] = [_mark(i, texts) for i, row in enumerate(rows) if rows[row]]
        others = {"options": [*map(option, rows)]}
    else:
        rights = [option(row) for row in rows if rows[row]]
        others = {"wrong": [option(row) for row in rows if not rows[row]]}
    is_list = typed["kind"] == "many" or rights[1:]
    return {"right": rights if is_list else next(iter(rights), None), **others}


def _mark(place: int, texts: set[str]) -> str:
    """A mark for that option which no option has as its text: not "B" among blood groups."""
    letter = marks("en")[place]
    spellings = (letter, marks("ko")[place], f"({letter})", f"{letter})", f"{letter}.")
    return next((one for one in spellings if one.casefold() not in texts), letter)


def read(file: Table) -> Fields:
    spec, form = file["fixed"]["main"], Refill()
    _read_ask(form, spec.get("ask", ""))
    form.paragraphs("why", spec.get("why", ""))
    form.fields |= {name: spec.get(name, "") for name in ("topic", "difficulty")}
    for name in ("points", "tolerance"):
        form.number(name, spec.get(name, ""))
    right = spec.get("right", "")
    if "guide" in spec:
        form.fields["kind"] = "written"
        form.line("model", spec.get("model", ""))
        for line in spec["guide"]:
            form.line("guide", line)
    elif isinstance(right, bool):
        form.fields |= {"kind": "truth", "truth": str(right).lower()}
    elif "wrong" in spec or "options" in spec:
        _read_options(form, spec)
    else:
        form.fields |= {"kind": "number", "number": right}
    return form.finished()


def _read_ask(form: Refill, ask: Text) -> None:
    for lang, text in ask.items() if isinstance(ask, dict) else [(None, ask)]:
        if picture := _PICTURE.search(text):
            text, form.fields["picture"] = text[: picture.start()], picture[2]
            form.line("alt", {lang: picture[1]} if lang else picture[1])
        form.paragraphs("ask", {lang: text} if lang else text)


def _read_options(form: Refill, spec: Table) -> None:
    right = spec.get("right", [])
    rights = right if isinstance(right, list) else [right]
    if "options" in spec:
        options = spec["options"]
        places = [place for one in filter(None, map(read_marks, rights)) for place in one.places]
    else:
        options, places = [*rights, *spec["wrong"]], [*range(len(rights))]
    form.fields |= {
        "kind": "many" if isinstance(spec.get("right"), list) else "one",
        "in_order": "on" * ("options" in spec),
        "right": ",".join(str(place + 1) for place in places),
    }
    for row, option in enumerate(options, 1):
        if isinstance(option, dict):
            form.paragraphs(f"feedback{row}", option.pop("why", ""))
            option = option.get("text", option)
        form.line(f"option{row}", option)


def problems(fields: Mapping[str, str]) -> Iterator[UserError]:
    """In the form's own words. `check` would name the keys of a file that the teacher never saw."""
    typed = Typed(fields)
    yield from missing(typed, "ask", "mine.needs_ask")
    match typed["kind"]:
        case "truth":
            if not typed["truth"]:
                yield UserError("mine.needs_truth")
        case "number":
            try:
                exact(typed["number"].removesuffix("%"))
            except UserError:
                yield UserError("mine.needs_number")
            if not _is_within(typed.number("tolerance"), 0, 10**15):
                yield UserError("mine.bad_tolerance")
        case "written":
            yield from missing(typed, "model", "mine.needs_model")
            if not 1 <= len(typed.lines("guide")) <= MAX_GUIDE:
                yield UserError("mine.needs_guide", limit=MAX_GUIDE)
        case _:
            yield from _option_problems(typed)
    if not _is_within(typed.number("points"), Decimal("0.001"), 1000):
        yield UserError("mine.bad_points")


def _is_within(number: Decimal | str, low: Decimal | int, high: int) -> bool:
    return not number if isinstance(number, str) else low <= number <= high


def _option_problems(typed: Typed) -> Iterator[UserError]:
    rows = _rows(typed)
    rights = sum(rows.values())
    for row in rows:
        yield from missing(typed, f"option{row}", "mine.needs_options")
    if len(rows) < MIN_OPTIONS:
        yield UserError("mine.needs_options")
    elif not rights or (rights > 1 and typed["kind"] != "many"):
        yield UserError("mine.needs_rights" if typed["kind"] == "many" else "mine.needs_right")
    elif rights == len(rows):
        yield UserError("mine.needs_wrong")
    elif not _has_layout(typed) and _has_layout(Typed({**typed.fields, "in_order": "on"})):
        yield UserError("mine.needs_order")


def _has_layout(typed: Typed) -> bool:
    written = {"ask": typed.paragraphs("ask"), "why": typed.paragraphs("why"), **_options(typed)}
    try:
        layout(msgspec.convert(written, FixedSpec))
    except FixedKeyError:
        return False
    return True

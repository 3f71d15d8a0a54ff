"""Reads a data file, and words its faults with the file's name and line."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from math import isfinite
from pathlib import Path
from typing import Any, TypeVar, cast

import msgspec
import rtoml

from ..cache import derived
from ..causes import cause
from ..errors import Problems, UserError, unknown
from ..reading import read_text

MAX_BYTES = 1_000_000
MAX_PROBLEMS = 100  # reported for one file
MAX_LOOK_UPS = 2000
MAX_TEXT = 5000  # characters
SPREADSHEETS = (".csv", ".tsv", ".xlsx", ".xls")
# What "\frac", "\beta", "\times" and "\rho" turn into between double quotes.
_CONTROL = r"[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|\r(?!\n)|\t(imes|ext|heta|au|o\b)"
# The first that fits the line names the typo.
_TYPOS = (
    ("smart_quotes", r"=\s*[\[{]?\s*[“”‘’]|[”’]\s*[,\]}]?\s*$"),
    ("quoted_key", r"^[^=\"'#]*[^\0-\x7f][^=\"']*(=|\]\s*$)"),
    ("true_or_false", r"(?i)=\s*(yes|no|true|false)\b"),
    ("decimal_point", r"=\s*-?\d+,\d+\s*$"),
    ("closing_quote", r'^[^"]*("[^"]*"[^"]*)*"[^"]*$'),
    ("needs_quotes", r"=\s*[^\s\"'\[{]"),
)
_TOKEN = (
    r'(?s)"""(?:\\.|[^\\])*?"{3,5}|"(?:\\.|[^"\\\n])*"' r"|'''.*?'{3,5}|'[^'\n]*'|#[^\n]*|[][{}\n]"
)
_KEY = r"""[\w-]+|"[^"\n]*"|'[^'\n]*'"""
_DOTTED_KEY = rf"[ \t]*(\[*)((?:[ \t]*(?:{_KEY})[ \t]*\.?)+)"

Spec = TypeVar("Spec")
Keys = tuple[str, ...]


class PlacedError(UserError):
    """An error that already names its file and line."""


def read_spec(path: Path, schema: type[Spec]) -> Spec:
    """A user's TOML file as `schema`."""
    text = read_text(path, MAX_BYTES)
    if text.count("{{") > MAX_LOOK_UPS:
        raise at_line(path, 1, UserError("files.many_look_ups", limit=MAX_LOOK_UPS))
    try:
        raw = rtoml.loads(text)
    except rtoml.TomlParsingError as error:
        found = re.search(r" at line (\d+) column \d+$", str(error))
        detail = str(error)[: found.start() if found else None]
        line = int(found[1]) if found else 1
        written = "".join(text.split("\n")[line - 1 : line])
        raise at_line(path, line, _toml_hint(written, detail)) from None
    return convert_spec(path, raw, schema)


def read_built_in(path: Path, schema: type[Spec]) -> Spec:
    """As `read_spec`, but quicker, for our own files."""
    try:
        return msgspec.convert(rtoml.load(path), schema)
    except (rtoml.TomlParsingError, msgspec.ValidationError):
        return read_spec(path, schema)


def parsed_together(name: str, paths: Sequence[Path]) -> dict[str, msgspec.Raw]:
    """Our own files as MessagePack, by stem. Cached, it is far quicker to read than TOML."""

    def parse() -> bytes:
        tables = {}
        for path in paths:
            with suppress(rtoml.TomlParsingError):  # It is reported when the file is used.
                tables[path.stem] = rtoml.load(path)
        return msgspec.msgpack.encode(tables)

    content = derived(f"topics/{name}", paths, parse)
    return msgspec.msgpack.decode(content, type=dict[str, msgspec.Raw])


def convert_spec(path: Path, raw: dict[str, Any], schema: type[Spec]) -> Spec:
    top = getattr(schema, "__struct_encode_fields__", ())
    found = [*_stray_keys(raw, _shape_of(cast("Any", schema)), (), top), *_bad_texts(raw, ())]
    problems = [at(path, *one) for one in found[:MAX_PROBLEMS]]
    try:
        spec = msgspec.convert(raw, schema)
    except msgspec.ValidationError as error:
        detail, _, place = str(error).partition(" - at ")
        keys = _concrete(raw, re.findall(r"\[\.\.\.\]|[\w-]+", place.partition("$")[2]), schema)
        problems.append(at(path, keys, _bad_value(keys, detail)))
    if problems:
        raise Problems(problems)
    return spec


@lru_cache
def _shape_of(schema: Any) -> Any:
    """Finding it takes longer than reading a small file."""
    from msgspec import inspect

    return inspect.type_info(schema)


def at(path: Path, keys: Sequence[str], error: UserError) -> UserError:
    """The error, placed at the line where those nested keys are written."""
    if isinstance(error, PlacedError) and error.values["path"] == path:
        return error
    if path.suffix.lower() in SPREADSHEETS:
        row, _, tab = "".join(keys[1:2]).removeprefix("row").partition("-")
        place = UserError(
            "spreadsheets.tab_row" if tab else "spreadsheets.row", tab=tab, row=row or 1
        )
        return UserError("spreadsheets.at_place", path=path, place=place, problem=error)
    where = UserError("files.in_key", keys=".".join(keys), problem=error) if keys else error
    return at_line(path, _line_of(read_text(path, MAX_BYTES), keys), where)


def row_key(number: int, tab: str) -> str:
    """How `at` is told a spreadsheet's row. It also names whatever is in that row."""
    return f"row{number}-{tab}" if tab else f"row{number}"


def at_line(path: Path, line: int, error: UserError) -> UserError:
    return PlacedError("files.at", path=path, line=line, problem=error)


def _bad_value(keys: Keys, detail: str) -> UserError:
    if keys[:1] == ("parts",) and not keys[2:] and detail.startswith("Expected"):
        return UserError("files.parts_shape")
    if missing := re.fullmatch(r"Object missing required field `(\w+)`", detail):
        return UserError("files.needs_key", name=missing[1])
    if wanted := re.match(r"Expected `(array|float)[^`]*`, got `str`", detail):
        return UserError(f"files.expected_{wanted[1]}")
    return UserError("files.bad_value", detail=cause(detail))


def _stray_keys(raw: Any, expected: Any, keys: Keys, top: Keys) -> Iterator[tuple[Keys, UserError]]:
    """Reports every misspelt key, and removes it so that the rest can still be checked."""
    for shape in getattr(expected, "types", [expected]):
        if isinstance(raw, dict) and hasattr(shape, "fields"):
            known = {field.encode_name: field.type for field in shape.fields}
            for key in list(raw):
                if key in known:
                    yield from _stray_keys(raw[key], known[key], (*keys, key), top)
                else:
                    misplaced = UserError("files.move_up", name=key)
                    yield (*keys, key), misplaced if key in top else unknown("key", key, known)
                    del raw[key]
        elif isinstance(raw, dict) and hasattr(shape, "value_type"):
            for key, value in list(raw.items()):
                if (
                    key in top
                    and hasattr(shape.value_type, "fields")
                    and _is_misplaced(value, shape)
                ):
                    yield (*keys, key), UserError("files.move_up", name=key)
                    del raw[key]
                else:
                    yield from _stray_keys(value, shape.value_type, (*keys, key), top)
        elif isinstance(raw, list) and hasattr(shape, "item_type"):
            for item in raw:
                yield from _stray_keys(item, shape.item_type, keys, top)


def _is_misplaced(value: Any, table: Any) -> bool:
    """Tells a top-level key typed too low (`answer.decimals = 1`) from a step named `answer`."""
    names = {field.encode_name for field in table.value_type.fields} - {"decimals", "style"}
    return not isinstance(value, dict) or names.isdisjoint(value)


def _bad_texts(raw: Any, keys: Keys) -> Iterator[tuple[Keys, UserError]]:
    if isinstance(raw, dict):
        for key, value in raw.items():
            yield from _bad_texts(key, keys)
            yield from _bad_texts(value, (*keys, key))
    elif isinstance(raw, list):
        for item in raw:
            yield from _bad_texts(item, keys)
    elif isinstance(raw, str) and len(raw) > MAX_TEXT:
        yield keys, UserError("files.long_text", limit=MAX_TEXT)
    elif isinstance(raw, str) and re.search(_CONTROL, raw):
        yield keys, UserError("files.control")
    elif isinstance(raw, float) and not isfinite(raw):
        yield keys, UserError("errors.not_a_number", text=raw)


def _concrete(raw: dict[str, Any], parts: list[str], schema: type[Spec]) -> Keys:
    """msgspec writes `steps[...]` for any entry of a table; this finds which one is at fault."""
    if parts[1:2] == ["[...]"]:
        for name, entry in raw[parts[0]].items():
            try:
                msgspec.convert({parts[0]: {name: entry}}, schema)
            except msgspec.ValidationError:
                parts[1] = name
                break
    return tuple(part for part in parts if part != "[...]" and not part.isdigit())


def _line_of(text: str, keys: Sequence[str]) -> int:
    """Where most of the nested keys are written. A key that is missing gives its table's line."""
    statements = _statements(text)
    depth = next((n for n in range(len(keys), 0, -1) if tuple(keys[:n]) in statements), 0)
    offset, end = statements.get(tuple(keys[:depth]), (0, len(text)))
    for key in keys[depth:]:  # These may be in a { table } within the statement.
        as_key = re.compile(rf"(?<![\w-])[\"']?{re.escape(key)}[\"']?\s*([=\]]|\.[\"']?\w)")
        if found := as_key.search(text, offset, end):
            offset = found.start()
    return text.count("\n", 0, offset) + 1


@lru_cache(maxsize=1)
def _statements(text: str) -> dict[Keys, tuple[int, int]]:
    """For each table and key, where the first heading or `key = value` with it starts and ends."""
    found: dict[Keys, tuple[int, int]] = {}
    table: Keys = ()
    start = depth = 0
    for token in re.finditer(_TOKEN, text + "\n"):
        depth += (token[0] in ("[", "{")) - (token[0] in ("]", "}"))
        if token[0] != "\n" or depth:
            continue
        if written := re.compile(_DOTTED_KEY).match(text, start):
            own = tuple(key.strip("\"'") for key in re.findall(_KEY, written[2]))
            keys = own if written[1] else (*table, *own)
            table = keys if written[1] else table
            for count in range(1, len(keys) + 1):
                found.setdefault(keys[:count], (start, token.start()))
        start = token.end()
    return found


def _toml_hint(line: str, detail: str) -> UserError:
    if "escape" in detail:
        return UserError("files.backslash")
    text = line.strip()[:120]
    if "duplicate" not in detail:
        for typo, pattern in _TYPOS:
            if re.search(pattern, text):
                return UserError(f"files.{typo}", text=text)
    return UserError("files.bad_toml", detail=cause(detail), text=text)

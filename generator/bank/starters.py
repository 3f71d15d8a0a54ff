"""Question files for an author to begin from. Each works as it is."""

import json
import re

from ..errors import UserError
from ..wording import data_folder, say
from .catalogue import Bank
from .schema import pick
from .search import is_built_in_name, select
from .sources import Fixed, Output, PartSet, Story, TermSet

STARTERS = ("calculation", "fixed", "concept", "terms", "parts", "sheet")
_LINES = 12
RESERVED = re.compile(r"(?i)con|prn|aux|nul|(com|lpt)[\d¹²³]")  # Windows keeps these names.
_NAME = re.compile(r"\w[\w-]{0,60}")


def check_name(name: str) -> None:
    """Refuses what cannot be a new file's name."""
    if not _NAME.fullmatch(name) or RESERVED.fullmatch(name):
        raise UserError("new.bad_name", name=name)
    if is_built_in_name(name.lower()):
        raise UserError("new.built_in_name", name=name)


def starter(bank: Bank, name: str, kind: str, model: str | None, lang: str) -> tuple[str, bytes]:
    """A file's name and content: a starter of that kind, or else one like the question `model`."""
    if name.lower() not in bank.own:
        check_name(name)
    if model:
        source = select(bank, [model])[0]
        if isinstance(source, PartSet | Output):  # No calculation holds it, so all is copied.
            return f"{name}.toml", source.file.path.read_bytes()
        if isinstance(source, Story):
            return f"{name}.toml", _story(source, lang).encode()
        kind = {Fixed: "fixed", TermSet: "terms"}.get(type(source), "concept")
    extension = "csv" if kind == "sheet" else "toml"
    path = data_folder("templates") / "starters" / f"{kind}.{lang}.{extension}"
    # Excel takes a CSV file for UTF-8 only if it starts with a byte order mark.
    content = path.read_text(encoding="utf-8").encode("utf-8-sig" if kind == "sheet" else "utf-8")
    return f"{name}.{extension}", content


def _story(story: Story, lang: str) -> str:
    def quoted(text: object) -> str:
        return json.dumps(text, ensure_ascii=False)  # JSON's strings and numbers are TOML's too.

    spec = story.spec
    lines = [
        f"calculation = {quoted(story.skill)}  # {say('new.about_story', lang)}",
        "[questions.main]",
        f"like = {quoted(story.id)}  # {say('new.about_like', lang)}",
        f"story = {quoted(pick(spec.story, lang))}",
    ]
    if spec.ask:
        lines.append(f"ask = {quoted(pick(spec.ask, lang))}")
    own = {"decimals": spec.decimals, "kinds": spec.kinds}
    lines += [f"{key} = {quoted(value)}" for key, value in own.items() if value is not None]
    for table, texts in (("labels", spec.labels), ("words", spec.words)):
        lines += [f"{table}.{key} = {quoted(pick(text, lang))}" for key, text in texts.items()]
    draws = [f"# draw.{key} = {quoted(f)}" for key, f in spec.draws_at("medium").items()]
    if len(lines) < _LINES - 1:
        lines += [f"# {say('new.about_draw', lang)}", *draws]
    return "\n".join(lines[:_LINES]) + "\n"

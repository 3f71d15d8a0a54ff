"""What several forms offer, and how their fields are read."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from flask import request

from ..api.arguments import one_of
from ..bank.schema import KINDS, LEVELS, Kind, Level, pick
from ..bank.sources import Source
from ..errors import UserError
from ..wording import say
from ..writers.files import PAGES
from ..writers.formats import FORMATS, check_export_size, usual_versions
from .jobs import MAX_VERSIONS, check_job
from .site import bank, lang, topic_title


class Topic(NamedTuple):
    id: str
    title: str
    is_usual: bool  # Chosen from the start: a core topic, or one with the teacher's questions.
    files: dict[str, str]  # From id to title.


def topics() -> list[Topic]:
    opened, found = bank(), []
    for topic, names in opened.by_topic.items():
        files = {n: pick(opened.sources(n)[0].title, lang()) for n in names if opened.sources(n)}
        is_core = topic in opened.topics and opened.topics[topic].core
        is_usual = is_core or not opened.own.keys().isdisjoint(files)
        if files:
            found.append(Topic(topic, topic_title(topic), is_usual, files))
    return found


def ticked(topic: Topic) -> list[str]:
    """The files to which the form narrows a topic."""
    return list(filter(request.form.getlist("only").__contains__, topic.files))


def kinds() -> list[Kind]:
    return [one_of("kind", name, KINDS) for name in request.form.getlist("kind")]


def of_kinds(files: Iterable[str], wanted: Sequence[Kind], title: object) -> list[Source]:
    """Those files' questions that can be asked in a wanted kind. With none wanted, all."""
    sources = [source for name in files for source in bank().sources(name)]
    if able := [source for source in sources if not wanted or set(wanted) & set(source.kinds)]:
        return able
    offered = dict.fromkeys(kind for source in sources for kind in source.kinds)
    names = ", ".join(say(f"web.kind_{kind}", lang()) for kind in offered)
    raise UserError("web.no_such_kind", topic=title, offered=names)


def level() -> Level | None:
    name = request.form.get("difficulty")
    return one_of("difficulty", name, LEVELS) if name else None


def number(field: str, label: object, low: int, high: int, default: int) -> int:
    text = request.form.get(field, "").strip()
    if not text:
        return default
    if not (text.isdecimal() and len(text) < 10 and low <= int(text) <= high):
        raise UserError("web.whole_number", name=label, low=low, high=high)
    return int(text)


class Output(NamedTuple):
    formats: list[str]
    page: str
    versions: int


def output(questions: int, versions: int | None = None) -> Output:
    """All checked now, so that a refusal does not cost a long job."""
    formats = [one_of("format", name, FORMATS) for name in request.form.getlist("format")]
    if not formats:
        raise UserError("web.no_format")
    if versions is None:
        usual = usual_versions(formats)
        versions = number("versions", UserError("web.versions"), 1, MAX_VERSIONS, usual)
    check_job(questions, versions)
    check_export_size(questions, versions, formats)
    return Output(formats, one_of("page", request.form.get("page", "a4"), PAGES), versions)

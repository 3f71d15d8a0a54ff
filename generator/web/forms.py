"""What several forms offer, and how their fields are read."""

from flask import request

from ..api.arguments import kinds_of, level_of
from ..api.listing import Kind, Level, Topic, list_subjects, list_topics
from ..errors import UserError
from ..option_marks import MAX_OPTIONS, MIN_OPTIONS
from .context import bank, lang

_LONGEST_QUERY = 100


def query() -> str:
    """What was typed into the page's search box."""
    return request.values.get("q", "").strip()[:_LONGEST_QUERY]


def topics() -> list[Topic]:
    """The subjects of the exam that the page is about, if any, or else the bank's topics."""
    return list_subjects(request.values.get("exam", ""), lang()) or list_topics(bank(), lang())


def ticked(topic: Topic) -> list[str]:
    """The files to which the form narrows a topic."""
    return list(filter(request.form.getlist("only").__contains__, topic.files))


def kinds() -> list[Kind]:
    return kinds_of(request.form.getlist("kind"))


def option_count() -> int | None:
    return number("options", UserError("web.options"), MIN_OPTIONS, MAX_OPTIONS, 0) or None


def level() -> Level | None:
    return level_of(request.form.get("difficulty"))


def number(field: str, label: object, low: int, high: int, default: int) -> int:
    text = request.form.get(field, "").strip()
    if not text:
        return default
    if not (text.isdecimal() and len(text) < 10 and low <= int(text) <= high):
        raise UserError("web.whole_number", name=label, low=low, high=high)
    return int(text)

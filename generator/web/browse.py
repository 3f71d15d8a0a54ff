"""The bank: a list to search, and a preview of any question."""

from flask import Blueprint, abort, request
from werkzeug import Response

from ..bank.schema import LEVELS, pick
from ..bank.search import find
from ..bank.sources import Story
from ..errors import UserError
from ..formula.chance import Chance
from ..question.make import make_question
from ..question.request import Request
from . import forms
from .site import bank, lang, page, topic_title

blueprint = Blueprint("browse", __name__, url_prefix="/bank")

_LONGEST_QUERY = 100


@blueprint.get("")
def search() -> Response:
    query, error = request.args.get("q", "").strip()[:_LONGEST_QUERY], None
    try:
        found = {source.file.id for source in find(bank(), query)}
    except UserError as unknown:
        found, close = set(), unknown.values.get("close")
        error = unknown if close else UserError("web.nothing_found", query=query)
    topics = [
        topic._replace(files={name: topic.files[name] for name in topic.files if name in found})
        for topic in forms.topics()
    ]
    shown = [topic for topic in topics if topic.files]
    return page("web/bank.html", error, query=query, topics=shown, bank=bank())


@blueprint.get("/<name>")
def preview(name: str) -> Response:
    """The address settles the numbers, so a reload or another language shows the same ones."""
    opened, asked = bank(), request.args
    sources = (name in opened.paths and opened.sources(name)) or abort(404)
    source = next((one for one in sources if one.id == asked.get("question")), sources[0])
    kind = next((one for one in source.kinds if one == asked.get("kind")), source.kinds[0])
    level = next((one for one in LEVELS if one == asked.get("difficulty")), LEVELS[1])
    draw = asked.get("draw", 0, type=int) % 10**6
    question, error = None, None
    try:
        chance = Chance("preview", source.id, draw)
        question = make_question(source, Request(opened, kind, level, lang(), chance))
    except UserError as fault:
        error = fault
    return page(
        "web/preview.html",
        error,
        name=name,
        title=pick(source.title, lang()),
        topic=topic_title(source.topic),
        calculation=isinstance(source, Story) and source.skill,
        sources=sources,
        source=source,
        kind=kind,
        level=level,
        draw=draw,
        question=question,
    )

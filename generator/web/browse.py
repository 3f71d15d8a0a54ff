"""The bank: a list to search, and a preview of any question."""

from functools import cache, partial

from flask import Blueprint, abort, request
from werkzeug import Response

from .. import notices
from ..api import listing, previews
from ..api.arguments import language
from ..api.drafts import list_drafts
from ..errors import UserError
from ..option_marks import MAX_OPTIONS, MIN_OPTIONS, USUAL_OPTIONS
from . import forms
from .context import bank, lang, page, topic_title, workspace
from .jobs import job
from .starts import add_to_draft

blueprint = Blueprint("browse", __name__, url_prefix="/bank")


@blueprint.get("")
def search() -> Response:
    query, error = forms.query(), None
    opened, told = bank(), list[notices.Notice]()
    try:
        with notices.listening(told.append):
            entries, is_ranked, _ = listing.search(opened, query, lang())
    except UserError as fault:
        entries, is_ranked, error = [], False, fault
    # A file is one result, except that each fixed question is a result of its own.
    found: dict[str, dict[str, listing.Entry]] = {}
    ranked: dict[str, listing.Entry] = {}
    topics, names = forms.topics(), cache(partial(listing.file_name, opened))
    offered = {name for topic in topics for name in topic.files}
    for one in entries:
        file = _file_of(one.id)
        if (name := names(file, one.topic)) in offered:
            found.setdefault(name, {}).setdefault(one.id if one.text else file, one)
            ranked.setdefault(one.id if one.text else file, one)
    topics = [
        topic._replace(files={name: topic.files[name] for name in topic.files if name in found})
        for topic in topics
    ]
    return page(
        "web/bank.html",
        error or (None if found else UserError("web.nothing_found", query=query)),
        query=query,
        draft=request.args.get("draft", type=int),
        told=[notice.message(lang()) for notice in told],
        ranked=[*ranked.values()] if is_ranked else [],
        topics=[topic for topic in topics if topic.files and not is_ranked],
        found=found,
        own=opened.own,
        topic_title=topic_title,
        shortened=listing.shortened,
    )


def _file_of(question_id: str) -> str:
    return question_id.partition(".")[0]


@blueprint.get("/<name>")
def preview(name: str, error: UserError | None = None) -> Response:
    """The address settles the numbers, so a reload or another language shows the same ones."""
    entries, entry, choice = _asked(name)
    run = []
    try:
        run = previews.shown(bank(), choice, lang())
    except UserError as fault:
        error = fault
    return page(
        "web/preview.html",
        error,
        name=name,
        only=listing.file_name(bank(), name, entry.topic),
        topic=topic_title(entry.topic),
        entries=[one for one in entries if one.topic == entry.topic],
        entry=entry,
        choice=choice,
        kinds=bank().source(entry.id).offered,
        run=run,
        digest=previews.digest_of(run),
        mistakes=previews.mistake_names([bank().source(entry.id)], lang()),
        items=previews.askable_items(bank(), entry.id, lang()),
        drafts=list_drafts(workspace()),
        target=request.args.get("draft", type=int),
        instead=request.args.get("instead", type=int) if "draft" in request.args else None,
        is_mine=name in bank().on_request,
    )


@blueprint.post("/<name>")
def add(name: str) -> Response:
    """Puts the question that the address shows, or one on a chosen statement, on a draft."""
    form, choice = request.form, _asked(name)[2]
    try:
        if asks := form.get("asks"):
            choice = choice._replace(asks=asks, draw=None)
        else:
            seen = previews.shown(bank(), choice, language(form.get("seen_in", lang())))
            if previews.digest_of(seen) != form.get("digest"):
                raise UserError("editor.changed_since")
        instead = form.get("instead", type=int)
        with job():
            return add_to_draft(lambda old: previews.with_choice(bank(), old, choice, -1, instead))
    except UserError as error:
        return preview(name, error)


def _asked(name: str) -> tuple[list[listing.Entry], listing.Entry, previews.Choice]:
    """A file's questions, the one that the address names, and how it is to be asked."""
    asked = request.args
    entries = listing.entries_of(bank(), name, lang()) if name in bank().paths else []
    entry = next((one for one in entries if one.id == asked.get("question")), None)
    entry = entry or (entries or abort(404))[0]
    offered = bank().source(entry.id).offered
    options = asked.get("options", USUAL_OPTIONS, type=int)
    choice = previews.Choice(
        entry.id,
        next((one for one in offered if one == asked.get("kind")), entry.kinds[0]),
        next((one for one in listing.LEVELS if one == asked.get("difficulty")), listing.LEVELS[1]),
        options if MIN_OPTIONS <= options <= MAX_OPTIONS else USUAL_OPTIONS,
        asked.getlist("mistakes"),
        asked.get("asks", ""),
        asked.get("draw", 0, type=int) % 10**6,
    )
    return entries, entry, choice

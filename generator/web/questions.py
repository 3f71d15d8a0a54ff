"""My questions: the list, the two forms and the text editor."""

from pathlib import Path
from typing import Any

from flask import Blueprint, abort, has_request_context, jsonify, redirect, request, url_for
from werkzeug import Response

from ..api import my_questions as mine
from ..api.drafts import StoredDraft, stored_draft
from ..api.listing import list_topics
from ..api.my_questions import Editing, Tried
from ..errors import UserError
from ..wording import LANGUAGES
from .context import bank, lang, page, state, workspace
from .jobs import job

blueprint = Blueprint("questions", __name__, url_prefix="/questions")

MAX_PICTURE = 25_000_000  # bytes, as a phone takes it
_MAX_TEXT = 10_000_000  # bytes. In a form, a question file's megabyte may be three times as long.
_EDITORS = ("fixed", "story", "text")
_PAGES = ("questions", "importing")  # The blueprints of "My questions".
_ADDING = ("browse.preview", "starts.topics")  # The views that add questions to a draft.


def folder() -> Path:
    return state().reloader.default


def target() -> StoredDraft | None:
    """The draft from which these pages were opened."""
    id = request.args.get("draft", type=int)
    return stored_draft(workspace(), id) if id else None


@blueprint.app_url_defaults
def carry_draft(endpoint: str, values: dict[str, Any]) -> None:
    """Adds `?draft=` to these pages' links to one another, and to the views that add to it."""
    is_ours = has_request_context() and request.blueprint in _PAGES
    if is_ours and (endpoint.partition(".")[0] in _PAGES or endpoint in _ADDING):
        values.setdefault("draft", request.args.get("draft", type=int))


@blueprint.get("")
def index() -> Response:
    return page(
        "web/questions.html",
        own=mine.list_own(bank(), folder(), lang()),
        deleted=mine.deleted(folder()),
        days=mine.KEPT_DAYS,
        built_in=mine.built_in_files(bank(), lang()),
        starters=mine.TEXT_STARTERS,
        folder=folder(),
        target=target(),
    )


@blueprint.get("/new")
def new() -> Response:
    asked = request.args
    if asked.get("editor") == "text":
        kind = asked.get("starter", "fixed")
        return _editor(mine.new_text(bank(), kind, asked.get("copy", ""), lang()))
    if "model" in asked:
        return _editor(mine.new_story(bank(), asked["model"], lang()))
    return _editor(mine.new_fixed(lang()))


@blueprint.get("/edit")
def edit() -> Response:
    name, in_form = request.args.get("name", ""), request.args.get("editor") != "text"
    return _editor(mine.open_own(bank(), folder(), name, in_form))


@blueprint.post("/new")
@blueprint.post("/edit")
def submit() -> Response:
    """The page's script asks for JSON, and keeps the page. Without it, the page is sent again."""
    request.max_content_length = MAX_PICTURE + _MAX_TEXT
    request.max_form_memory_size = _MAX_TEXT
    fields = {name: ",".join(values) for name, values in request.form.lists()}
    if fields.get("editor") not in _EDITORS:
        abort(400)
    editing = Editing(fields["editor"], fields, fields.get("name", ""), fields.get("revision", ""))
    action, error = fields.get("action", ""), None
    try:
        if picture := request.files.get("new_picture"):
            fields["picture"] = mine.add_picture(folder(), editing, picture.read())
        if action == "no-picture":
            fields["picture"] = ""
        elif action == "redraw":
            fields["draw"] = str(_view(editing).draw + 1)
        elif action == "text":
            editing = mine.as_text(bank(), editing)
        elif action in ("save", "replace", "copy"):
            name = mine.save(bank(), folder(), editing, action)
            editor = "text" if editing.editor == "text" else None
            address = url_for(".edit", name=name, editor=editor, saved=1)
            return jsonify(go=address) if _wants_json() else redirect(address, 303)
    except UserError as fault:
        error = fault
    tried, is_checked = _tried(editing), False
    if action == "check" and tried.works and not error:
        try:
            with job() as progress:
                found = mine.check_work(bank(), folder(), editing, lang(), progress)
            tried, is_checked = tried._replace(messages=found), True
        except UserError as fault:
            error = fault
    if not _wants_json():
        return _editor(editing, error, tried, is_checked)
    values = _values(editing, error, tried, is_checked)
    return jsonify(
        parts={
            part: page(f"web/question-{part}.html", error, **values).get_data(as_text=True)
            for part in ("failure", "messages", "preview")
        },
        failed=bool(error),
        lines=[one.line for one in tried.messages if one.line],
        picture=fields.get("picture", ""),
    )


def _named() -> mine.Own:
    [own] = mine.list_own(bank(), folder(), lang(), request.args.get("name", "")) or abort(404)
    return own


@blueprint.get("/rename")
def ask_name(error: UserError | None = None) -> Response:
    return page("web/question-rename.html", error, own=_named())


@blueprint.post("/rename")
def rename() -> Response:
    try:
        mine.rename(workspace(), bank(), folder(), _named().name, request.form.get("new", ""))
    except UserError as error:
        return ask_name(error)
    return redirect(url_for(".index"), 303)


@blueprint.get("/delete")
def confirm_deletion() -> Response:
    return page("web/question-delete.html", own=_named(), days=mine.KEPT_DAYS)


@blueprint.post("/delete")
def delete() -> Response:
    mine.delete(folder(), name := request.args.get("name", ""))
    return redirect(url_for(".index", deleted=name), 303)


@blueprint.post("/discard")
def discard() -> Response:
    mine.discard_unfinished(folder(), name := request.args.get("name", ""))
    return redirect(url_for(".edit", name=name), 303)


@blueprint.post("/restore")
def restore() -> Response:
    mine.restore(folder(), request.form.get("token", ""))
    return redirect(url_for(".index"), 303)


def _wants_json() -> bool:
    return request.accept_mimetypes.best == "application/json"


def _view(editing: Editing) -> mine.View:
    fields = editing.fields
    shown_in = next(
        one for one in (fields.get("language"), fields.get("shown_in"), lang()) if one in LANGUAGES
    )
    draw = fields.get("draw", "")
    question, kind, level = (fields.get(f"shown_{x}", "") for x in ("question", "kind", "level"))
    number = int(draw) if draw.isdecimal() and len(draw) < 9 else 0
    return mine.View(shown_in, question, kind, level, number)


def _tried(editing: Editing) -> Tried:
    return mine.try_work(bank(), folder(), editing, _view(editing), lang())


def _values(
    editing: Editing, error: UserError | None, tried: Tried, is_checked: bool
) -> dict[str, Any]:
    return {
        "editing": editing,
        "typed": editing.fields,
        "tried": tried,
        "view": _view(editing),
        "is_checked": is_checked,
        "is_conflict": isinstance(error, mine.ChangedError),
    }


def _editor(
    editing: Editing,
    error: UserError | None = None,
    tried: Tried | None = None,
    is_checked: bool = False,
) -> Response:
    saved = mine.list_own(bank(), folder(), lang(), editing.name) if editing.revision else []
    is_story = editing.editor == "story"
    model = mine.model_of(bank(), editing.fields.get("model", "")) if is_story else None
    return page(
        f"web/question-{editing.editor}.html",
        error,
        **_values(editing, error, tried or _tried(editing), is_checked),
        own=next(iter(saved), None),
        model=model,
        models=mine.stories(bank(), model.story.file.id) if model else (),
        topics=[topic.title for topic in list_topics(bank(), lang()) if topic.id != "own"],
        kinds=mine.FIXED_KINDS,
        rows=mine.ROWS,
        most_bytes=MAX_PICTURE,
        target=target(),
    )

"""The editor: a draft's page, its edits, its preview, and finishing it."""

from base64 import b64encode
from functools import lru_cache

from flask import Blueprint, abort, redirect, request, url_for
from markupsafe import Markup
from werkzeug import Response

from ..api import draft_edits, drafts, previews
from ..api.blueprints import ExistsError, save_blueprint
from ..api.drafts import Draft, Row, StoredDraft
from ..api.workspace import ConflictError, list_classes
from ..errors import UserError
from ..notices import listening, tell
from ..writers.layouts import environment
from . import forms
from .context import bank, keep_notice, lang, page, revision, state, workspace
from .jobs import MAX_VERSIONS, check_job, job

blueprint = Blueprint("editor", __name__)


@blueprint.get("/drafts/<int:draft>")
def show(draft: int, error: UserError | None = None) -> Response:
    """With an `error`, the fields keep what was typed."""
    stored, content = drafts.get_draft(workspace(), draft)
    query = forms.query()
    found = previews.search(bank(), query, lang()) if query else []
    return page(
        "web/editor.html",
        error,
        stored=stored,
        settings=content.settings,
        class_id=content.class_id,
        outline=drafts.outline_of(bank(), content),
        can_undo=bool(content.earlier),
        typed=_typed(),
        asks_to_replace=isinstance(error, ExistsError),
        question=_question,
        query=query,
        found=found,
        classes=list_classes(workspace()),
        most=MAX_VERSIONS,
    )


def _typed() -> dict[str, str]:
    """Each field's last value. A hidden "0" comes before each checkbox, for when it is unticked."""
    return {name: values[-1] for name, values in request.form.lists()}


def _question(row: Row, solved: bool = False) -> tuple[str, Markup]:
    """Its title, and the question or its solution as HTML."""
    number = row.number if row.drawn.size > 1 else 1  # Only a run of parts shows its number.
    return _rendered(bytes(row.drawn.run), number, row.drawn.lang, solved)


@lru_cache(maxsize=500)
def _rendered(run: bytes, number: int, lang: str, solved: bool) -> tuple[str, Markup]:
    labelled = drafts.run_of(run, number, lang)
    layout = environment().get_template("web/editor-question.html")
    return labelled[0][1].title, Markup(layout.render(run=labelled, lang=lang, is_solved=solved))


@blueprint.post("/drafts/<int:draft>")
def edit(draft: int) -> Response:
    """Saves what was typed, and then does what the pressed button says."""
    stored, before = drafts.get_draft(workspace(), draft)
    action, saved = request.form.get("do", ""), stored
    try:
        with listening(keep_notice):
            # Finishing adds a revision, and the page from just before it is still valid.
            if revision() not in (stored.revision, stored.revision - bool(stored.paper)):
                raise ConflictError
            after = before
            if action != "undo":
                after = draft_edits.with_fields(bank(), before, _typed())
            after = draft_edits.edited(bank(), after, action, request.form.get("section", type=int))
            saved = drafts.save_edit(workspace(), bank(), stored, before, after)
            if action == "finish":
                return _finish(saved, after)
            if saved.id != draft:
                tell("editor.copied")
            if action == "blueprint":
                _save_blueprint(after)
    except UserError as error:
        return show(saved.id, error)
    query, anchor = request.form.get("q") or None, _anchor(action, before, after)
    return redirect(url_for(".show", draft=saved.id, q=query, _anchor=anchor), 303)


def _anchor(action: str, before: Draft, after: Draft) -> str | None:
    """Where a browser without scripts comes back to: the item, or the one that took its place."""
    verb, _, key = action.partition(" ")
    keys = [str(item.key) for item in before.items]
    if verb == "add" or (request.form.get("q") and not verb):
        return "add"
    if key not in keys or not after.items:
        return None
    place = min(keys.index(key), len(after.items) - 1)
    return f"q{after.items[place].key if verb == 'remove' else key}"


def _finish(stored: StoredDraft, draft: Draft) -> Response:
    how = drafts.Finishing(
        forms.number("versions", UserError("web.versions"), 1, MAX_VERSIONS, 0) or None,
        request.form.get("class", type=int),
        "practice" in request.form,
    )
    with job() as progress:
        paper = drafts.finish(workspace(), bank(), stored, draft, how, progress, check_job)
    return redirect(url_for("papers.show", paper=paper), 303)


def _save_blueprint(draft: Draft) -> None:
    name = request.form.get("blueprint", "")
    # The tick says which name it was offered for, since another may have been typed since.
    force = bool(name) and request.form.get("replace") == name
    path = save_blueprint(bank(), draft, name, state().reloader.default, force)
    tell("editor.blueprint_saved", name=path.stem, path=path)


@blueprint.get("/drafts/<int:draft>/solutions/<int:key>")
def solution(draft: int, key: int) -> Response:
    stored, content = drafts.get_draft(workspace(), draft)
    rows = drafts.outline_of(bank(), content).rows
    row = next((row for row in rows if row.item.key == key), None) or abort(404)
    return page("web/editor-solution.html", stored=stored, row=row, question=_question)


@blueprint.get("/drafts/<int:draft>/preview")
def preview(draft: int) -> Response:
    stored, content = drafts.get_draft(workspace(), draft)
    pages, error = [], None
    try:
        pages = [b64encode(png).decode() for png in drafts.preview(bank(), content)]
    except UserError as fault:
        error = fault
    return page("web/editor-preview.html", error, stored=stored, pages=pages)


@blueprint.post("/papers/<int:paper>/copy")
def copy(paper: int) -> Response:
    return redirect(url_for(".show", draft=drafts.copy_of(workspace(), bank(), paper)), 303)

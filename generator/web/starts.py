"""The ways into the editor: from topics, a blueprint, own data or nothing."""

from collections.abc import Callable
from contextlib import suppress

from flask import Blueprint, redirect, request, url_for
from werkzeug import Response
from werkzeug.datastructures import MultiDict

from ..api import draft_starts, drafts, previews
from ..api.arguments import several
from ..api.drafts import MAX_ITEMS, Draft
from ..api.exams import list_blueprints
from ..api.listing import Topic, askable
from ..api.workspace import list_papers, record_of
from ..errors import UserError
from ..notices import listening, tell
from . import forms
from .context import bank, keep_notice, lang, page, topic_title, workspace
from .jobs import job
from .uploads import Uploads

blueprint = Blueprint("starts", __name__)

_USUAL_COUNT = 2  # for each topic
_ONE_FILE_COUNT = 6


def add_to_draft(fill: Callable[[Draft], Draft]) -> Response:
    """Fills the draft that the form names, or else a new one, and opens it at what is new."""
    if not (id := request.form.get("draft", type=int)):
        is_exam = request.form.get("is_exam") == "1"
        return _opened(fill(draft_starts.blank_draft(_language(), is_exam, _seed())))
    stored, before = drafts.get_draft(workspace(), id)
    after = fill(before)
    if (id := drafts.save_edit(workspace(), bank(), stored, before, after).id) != stored.id:
        tell("editor.copied")
    anchor = next((f"q{item.key}" for item in after.items if item.drawn not in before.drawn), None)
    return redirect(url_for("editor.show", draft=id, _anchor=anchor), 303)


def _opened(new: Draft) -> Response:
    id = drafts.add_draft(workspace(), bank(), new, request.form.get("class", type=int))
    return redirect(url_for("editor.show", draft=id), 303)


def _language() -> str:
    return request.form.get("paper_lang") or lang()


def _seed() -> int | None:
    if not (text := request.form.get("seed", "").strip()):
        return None
    if not (text.removeprefix("-").isdecimal() and len(text) < 19):
        raise UserError("editor.bad_seed")
    return int(text)


def _wishes() -> draft_starts.Wishes:
    mistakes = several(request.form.getlist("mistakes"))
    return draft_starts.Wishes(forms.kinds(), forms.level(), forms.option_count(), mistakes)


def _page(layout: str, error: UserError | None, **values: object) -> Response:
    """`carried` is what every link and form of the page passes on: a draft, or a class."""
    carried = {k: id for k in ("draft", "class") if (id := request.values.get(k, type=int))}
    target = drafts.stored_draft(workspace(), carried["draft"]) if "draft" in carried else None
    values |= {"target": target, "carried": carried, "most": MAX_ITEMS, "section": "worksheet"}
    return page(f"web/start-{layout}.html", error, **values)


@blueprint.post("/drafts")
def blank() -> Response:
    with listening(keep_notice):
        return add_to_draft(lambda draft: draft)


@blueprint.get("/worksheet")
def topics() -> Response:
    """`only` starts from one file of the bank."""
    only = request.args.get("only")
    usual = 0 if request.args.get("draft") or request.args.get("empty") else _USUAL_COUNT
    choices = MultiDict[str, str]({"only": only or ""})
    for topic in forms.topics():
        count = _ONE_FILE_COUNT * (only in topic.files) if only else usual * topic.is_usual
        most = sum(file.most for name, file in topic.files.items() if not only or name == only)
        choices[f"count.{topic.id}"] = str(min(count, most))
    return _topics_form(choices, is_prefilled=bool(usual and not only))


@blueprint.post("/worksheet")
def from_topics() -> Response:
    if "list_mistakes" in request.form:
        return _topics_form(request.form)
    try:
        with job():
            counts, wishes = _counts(), _wishes()
            return add_to_draft(lambda old: draft_starts.with_topics(bank(), old, counts, wishes))
    except UserError as error:
        return _topics_form(request.form, error)


def _topics_form(
    form: MultiDict[str, str], error: UserError | None = None, is_prefilled: bool = False
) -> Response:
    offered = forms.topics()
    ticked = [name for topic in offered for name in topic.files if name in form.getlist("only")]
    values = {"topics": offered, "mistakes": _mistakes(ticked), "is_prefilled": is_prefilled}
    return _page("topics", error, form=form, **values)


def _mistakes(names: list[str]) -> dict[str, str]:
    """The names of the mistakes in those files or topics, by id."""
    with suppress(UserError):  # Drawing from them says what is wrong.
        if names:
            return previews.mistake_names(askable(bank(), names, (), ""), lang())
    return {}


def _counts() -> list[tuple[Topic, list[str], int]]:
    counts = []
    for topic in forms.topics():
        if count := forms.number(f"count.{topic.id}", topic.title, 0, MAX_ITEMS, 0):
            counts.append((topic, forms.ticked(topic), count))
        elif forms.ticked(topic):
            raise UserError("web.no_count", topic=topic.title)
    if not 1 <= sum(count for *_, count in counts) <= MAX_ITEMS:
        raise UserError("web.question_count", high=MAX_ITEMS)
    return counts


@blueprint.get("/exam")
def blueprints(error: UserError | None = None) -> Response:
    """With `?follows=`, the form is filled in for the next paper of that one's series."""
    listed, faults = list_blueprints(lang(), bank())
    usual = MultiDict({"blueprint": "model-evaluation"})
    if paper := request.args.get("follows", type=int):
        usual["blueprint"], earlier = drafts.series_up_to(workspace(), paper)
        usual.setlist("after", [*map(str, earlier)])
    return _page(
        "blueprint",
        error,
        form=request.form or usual,
        blueprints=listed.values(),
        papers=list_papers(workspace()),
        faults=faults.message(lang()),
    )


@blueprint.post("/exam")
def from_blueprint() -> Response:
    try:
        if "blueprint" not in request.form:  # The paper to follow was not made from a blueprint.
            raise UserError("editor.no_blueprint")
        with job():
            draft = draft_starts.blueprint_draft(
                bank(),
                request.form.get("blueprint", ""),
                _language(),
                subjects=request.form.get("subjects", ""),
                options=forms.option_count(),
                after=[record_of(workspace(), id) for id in request.form.getlist("after", int)],
                seed=_seed(),
            )
    except UserError as error:
        return blueprints(error)
    return _opened(draft)


@blueprint.get("/worksheet/data")
def data() -> Response:
    return _data_form(MultiDict({"count": str(_ONE_FILE_COUNT)}), Uploads())


@blueprint.post("/worksheet/data")
def from_data() -> Response:
    uploads = Uploads()
    try:
        with uploads.received("data"), job():
            if "list_mistakes" in request.form:
                return _data_form(request.form, uploads)
            path = uploads.required("data", "editor.no_data").path
            if request.form.get("columns"):
                return _data_form(request.form, uploads)
            asked = (
                path,
                request.form.get("what", ""),
                forms.number("count", UserError("editor.count"), 1, MAX_ITEMS, _ONE_FILE_COUNT),
                _wishes(),
                _columns(),
                request.form.get("positive", "").strip() or None,
            )
            response = add_to_draft(lambda old: draft_starts.with_data(bank(), old, *asked))
    except UserError as error:
        return _data_form(request.form, uploads, error)
    uploads.discard()
    return response


def _columns() -> dict[str, str]:
    """Each input's headers, as `--column` gives them."""
    headers: dict[str, list[str]] = {}
    for field, name in request.form.items():
        if field.startswith("column.") and name:
            headers.setdefault(name, []).append(field.removeprefix("column."))
    return {name: ",".join(some) for name, some in headers.items()}


def _data_form(
    form: MultiDict[str, str], uploads: Uploads, error: UserError | None = None
) -> Response:
    headers, inputs = list[str](), dict[str, str]()
    if "data" in uploads:
        path = uploads["data"].path
        with suppress(UserError):  # Drawing from it says what is wrong.
            headers, inputs = draft_starts.data_columns(bank(), path, form.get("what", ""), lang())
    return _page(
        "data",
        error,
        form=form,
        uploads=uploads,
        subjects=draft_starts.data_subjects(bank(), lang()),
        topic_title=topic_title,
        headers=headers,
        inputs=inputs,
        mistakes=_mistakes([*filter(None, form.getlist("what"))]),
    )

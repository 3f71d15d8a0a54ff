"""The worksheet: choose, look over, edit and download."""

from dataclasses import dataclass, field
from datetime import datetime

from flask import Blueprint, abort, redirect, request, url_for
from werkzeug import Response
from werkzeug.datastructures import MultiDict

from ..api.arguments import language
from ..errors import UserError
from . import forms
from .downloads import offer
from .draft import Part, Sheet, new_sheet
from .jobs import MAX_QUESTIONS, MAX_VERSIONS, job
from .kept import Kept
from .site import bank, lang, page, site

blueprint = Blueprint("worksheets", __name__, url_prefix="/worksheet")

_USUAL_COUNT = 2  # for each topic
_ONE_FILE_COUNT = 6
_RECENT = 5


@dataclass
class Draft:
    choices: MultiDict[str, str]  # The form that it came from.
    title: str
    made: datetime = field(default_factory=datetime.now)
    # Each sheet, with the token of the one that it is an edit of.
    sheets: Kept[tuple[Sheet, str]] = field(default_factory=lambda: Kept(40))

    def address(self, token: str) -> str:
        return url_for("worksheets.preview", draft=token, sheet=self.sheets.latest()[0][0])


@blueprint.get("")
def choose() -> Response:
    """`like` brings back a draft's choices, and `only` starts from one file of the bank."""
    if earlier := site().drafts.find(request.args.get("like", "")):
        return _form(earlier.choices)
    only = request.args.get("only")
    choices = MultiDict[str, str]({"only": only or ""})
    for topic in forms.topics():
        count = _ONE_FILE_COUNT * (only in topic.files) if only else _USUAL_COUNT * topic.is_usual
        choices[f"count.{topic.id}"] = str(count)
    return _form(choices)


@blueprint.post("")
def draw() -> Response:
    try:
        with job() as progress:
            sheet = new_sheet(bank(), _parts(), forms.level(), lang(), progress)
    except UserError as error:
        return _form(request.form, error)
    draft = Draft(request.form.copy(), sheet.paper(lang()).title)
    draft.sheets.add((sheet, ""))
    return redirect(draft.address(site().drafts.add(draft)), 303)


def _form(choices: MultiDict[str, str], error: UserError | None = None) -> Response:
    shown = {"topics": forms.topics(), "recent": site().drafts.latest()[:_RECENT]}
    return page("web/worksheet.html", error, form=choices, most=MAX_QUESTIONS, **shown)


def _parts() -> list[Part]:
    parts, kinds = [], forms.kinds()
    for topic in forms.topics():
        if count := forms.number(f"count.{topic.id}", topic.title, 0, MAX_QUESTIONS, 0):
            sources = forms.of_kinds(forms.ticked(topic) or topic.files, kinds, topic.title)
            parts.append(Part(topic.title, {s: kinds or s.kinds for s in sources}, count))
    if not 1 <= sum(part.size for part in parts) <= MAX_QUESTIONS:
        raise UserError("web.question_count", high=MAX_QUESTIONS)
    return parts


@blueprint.get("/<draft>/<sheet>")
def preview(draft: str, sheet: str, error: UserError | None = None, at: int = 0) -> Response:
    """`at` is the number of the question that the error is about."""
    sheets = site().drafts[draft].sheets
    before = sheets[sheet][1]
    undo = sheets.find(before) and url_for(".preview", draft=draft, sheet=before)
    shown = sheets[sheet][0]  # Asked for last, so that it is the one that a draft opens at.
    return page(
        "web/sheet.html",
        error,
        at=at,
        draft=draft,
        undo=undo,
        items=shown.items,
        title=shown.paper(lang()).title,
        form=request.form if error and not at else MultiDict({"format": "pdf"}),
        most=MAX_VERSIONS,
    )


@blueprint.post("/<draft>/<sheet>")
def act(draft: str, sheet: str) -> Response:
    sheets = site().drafts[draft].sheets
    shown = sheets[sheet][0]
    at = forms.number("number", "number", 1, len(shown.items), 0)
    try:
        # As it was previewed: another tab may have switched the language since.
        seen_in = language(request.form.get("lang", lang()))
        if not at:
            output = forms.output(len(shown.items))
            with job() as progress:
                title = request.form.get("title", "")
                paper = shown.paper(seen_in, output.versions, title, progress)
                return offer(paper, output, progress, request.path)
        edited = _edited(shown, at - 1, seen_in)
    except UserError as error:
        return preview(draft, sheet, error, at)
    token, anchor = sheets.add((edited, sheet)), f"q{min(at, len(edited.items))}"
    return redirect(url_for(".preview", draft=draft, sheet=token, _anchor=anchor), 303)


def _edited(sheet: Sheet, place: int, lang: str) -> Sheet:
    match request.form.get("do"):
        case "redraw":
            return sheet.redrawn(place, lang)
        case "swap":
            return sheet.swapped(place, lang)
        case "remove":
            return sheet.without(place)
    return abort(400)

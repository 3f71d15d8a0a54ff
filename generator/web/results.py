"""A paper's report and its students' pages, corrected in place; and a class over the term."""

from flask import Blueprint, redirect, request, url_for
from markupsafe import Markup
from werkzeug import Response

from ..api import results
from ..api.class_trends import term_of
from ..api.corrections import changes_of
from ..api.responses import undo_removal
from ..api.results import NotMarkedError, OpenDoubtsError
from ..api.workspace import get_class, get_paper
from ..errors import UserError
from ..notices import Notice
from .context import bank, lang, notices, page, revision, workspace
from .downloads import send_zip
from .jobs import job

blueprint = Blueprint("results", __name__)


@blueprint.get("/papers/<int:paper>/results")
def show(paper: int, error: UserError | None = None) -> Response:
    stored, body, stop = get_paper(workspace(), paper), "", None
    try:
        body = results.report_of(workspace(), paper, lang())
    except UserError as refusal:
        stop = refusal
    return page(
        "web/results.html",
        error,
        paper=stored,
        body=Markup(body),  # We wrote it, with every user's text escaped.
        stop=stop and stop.message(lang()),
        has_swaps=isinstance(stop, NotMarkedError) and stop.has_swaps,
        has_doubts=isinstance(stop, NotMarkedError) and stop.has_doubts,
        has_open_scans=isinstance(stop, OpenDoubtsError),
        form=request.form,
    )


@blueprint.post("/papers/<int:paper>/results")
def download(paper: int) -> Response:
    try:
        with job() as progress:
            return send_zip(*results.results_files(workspace(), paper, bank(), progress))
    except UserError as error:
        return show(paper, error)


@blueprint.post("/papers/<int:paper>/corrections")
def correct(paper: int) -> Response:
    form = request.form
    action = form.get("action", "undo")
    answers = form.getlist("answer") if action in ("accept", "key") else []
    asked = form.getlist("undo") if action == "undo" else {form.get("question", ""): answers}
    try:
        if action == "allow":
            results.allow(workspace(), paper, revision(), "swapped" in form, "confirm" in form)
        else:
            results.correct(workspace(), paper, revision(), changes_of(**{action: asked}))
    except UserError as error:
        return show(paper, error)
    return _saved(url_for(".show", paper=paper))


@blueprint.post("/papers/<int:paper>/removed")
def bring_back(paper: int) -> Response:
    try:
        undo_removal(workspace(), paper, revision(), request.form.get("row", 0, type=int))
    except UserError as error:
        return show(paper, error)
    return _saved(url_for(".show", paper=paper))


@blueprint.get("/papers/<int:paper>/students/<int:response>")
def student(paper: int, response: int, error: UserError | None = None) -> Response:
    stored = get_paper(workspace(), paper)
    try:
        own = results.student_page(workspace(), paper, response, bank())
    except NotMarkedError:
        return redirect(url_for(".show", paper=paper), 303)
    values = {"paper": stored, "own": own, "body": Markup(own.body), "form": request.form}
    return page("web/student.html", error, **values)


@blueprint.post("/papers/<int:paper>/students/<int:response>")
def fix(paper: int, response: int) -> Response:
    form, where = request.form, (workspace(), paper, revision(), response)
    try:
        for name, change in (("answer", results.fix_answer), ("points", results.fix_points)):
            if f"undo_{name}" in form:
                change(*where, form[f"undo_{name}"], None)
            elif name in form:
                change(*where, form[f"{name}_question"], form[name])
    except UserError as error:
        return show(paper, error) if "in_report" in form else student(paper, response, error)
    return _saved(url_for(".show", paper=paper) if "in_report" in form else request.path)


def _saved(address: str) -> Response:
    notices().append(Notice("results.saved"))
    return redirect(address, 303)


@blueprint.get("/classes/<int:id>/term")
@blueprint.get("/classes/<int:id>/term/<int:response>")
def term(id: int, response: int | None = None) -> Response:
    group = get_class(workspace(), id)
    found = term_of(workspace(), id, lang(), response)
    return page("web/term.html", group=group, term=found, is_one=response is not None)

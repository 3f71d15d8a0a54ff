"""An exam from a blueprint."""

from flask import Blueprint, request, url_for
from werkzeug import Response
from werkzeug.datastructures import MultiDict

from ..api.exams import exam, list_blueprints
from ..errors import UserError, unknown
from ..paper.blueprint import blueprint_paths
from ..paper.roster import read_roster
from . import forms
from .downloads import made_at, offer
from .jobs import MAX_VERSIONS, job
from .site import bank, lang, page
from .uploads import LIMITS, Uploads

blueprint = Blueprint("exams", __name__, url_prefix="/exam")


@blueprint.get("")
def choose() -> Response:
    return _form(MultiDict({"blueprint": "model-evaluation", "format": "pdf"}), Uploads())


@blueprint.post("")
def make() -> Response:
    uploads = Uploads()
    try:
        with uploads.received("roster"), job() as progress:
            listed, _ = list_blueprints(lang(), bank())
            # Only a listed name will do: `exam` would take any other for a path.
            if (name := request.form.get("blueprint", "")) not in listed:
                raise unknown("blueprint", name, listed)
            roster = uploads["roster"].path if uploads else None
            students = len(read_roster(roster)) if roster else None
            output = forms.output(listed[name].questions, students)
            paper = exam(
                blueprint_paths(bank())[name],
                versions=1 if roster else output.versions,
                roster=roster,
                title=request.form.get("title"),
                lang=lang(),
                bank=bank(),
                progress=progress,
            )
            return offer(paper, output, progress, request.path)
    except UserError as error:
        return _form(request.form, uploads, error)


def _form(form: MultiDict[str, str], uploads: Uploads, error: UserError | None = None) -> Response:
    listed, faults = list_blueprints(lang(), bank())
    return page(
        "web/exam.html",
        error,
        form=form,
        uploads=uploads,
        limits=LIMITS,
        most=MAX_VERSIONS,
        blueprints=listed.values(),
        recent=[(url_for("downloads.ready", token=t), one) for t, one in made_at(request.path)],
        faults=faults.message(lang()),
    )

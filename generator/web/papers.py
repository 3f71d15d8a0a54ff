"""A paper's page, from which it is downloaded, marked and used again."""

from flask import Blueprint, redirect, request, url_for
from werkzeug import Response
from werkzeug.datastructures import MultiDict

from ..api import reusing
from ..api import workspace as api
from ..api.writing import Paper, format_names, paper_files, settings_of
from ..errors import UserError
from . import forms
from .context import bank, page, workspace
from .downloads import send_zip
from .jobs import MAX_VERSIONS, check_job, job
from .marking import receive_record
from .uploads import Uploads

blueprint = Blueprint("papers", __name__, url_prefix="/papers")


@blueprint.get("/<int:paper>")
def show(paper: int, error: UserError | None = None) -> Response:
    stored, last = api.get_paper(workspace(), paper), api.printing_of(workspace(), paper)
    try:
        api.record_path(workspace(), paper)
    except api.DamagedError as fault:  # The page still shows, so that the paper can be deleted.
        error = fault
    usual = {"format": last.formats, "page": last.page, "layout": last.layout, "room": last.room}
    form = request.form if request.endpoint == "papers.download" else MultiDict(usual)
    classes = [] if stored.class_id else api.list_classes(workspace())
    return page("web/paper.html", error, paper=stored, form=form, classes=classes)


@blueprint.post("/<int:paper>/class")
def file_under(paper: int) -> Response:
    if class_id := request.form.get("class", type=int):
        api.file_under(workspace(), paper, class_id)
    return _to(paper)


@blueprint.post("/<int:paper>")
def download(paper: int) -> Response:
    try:
        with job() as progress:
            record = api.record_of(workspace(), paper)
            if not (formats := format_names(request.form.getlist("format"))):
                raise UserError("web.no_format")
            given = {k: v for k in ("page", "layout", "room") if (v := request.form.get(k))}
            settings = settings_of(**given)._replace(progress=progress)
            chosen = api.Printing(tuple(formats), settings.page, settings.layout, settings.room)
            files = (  # An exam's paths have folders by reader already. A worksheet's get the same.
                file if record.exam else file._replace(path=f"{record.name}/{reader}/{file.path}")
                for reader, file in paper_files(record, formats, settings, bank())
            )
            response = send_zip(record.name, files)
            api.note_download(workspace(), paper, chosen)
            return response
    except UserError as error:
        return show(paper, error)


@blueprint.get("/<int:paper>/again")
def again(paper: int, error: UserError | None = None) -> Response:
    stored, is_new = api.get_paper(workspace(), paper), request.args.get("numbers") == "new"
    usual = {
        "class": request.args.get("class", ""),
        "named": "1",
        "numbers": "new" if is_new else "same",
        "title": stored.title,
        "date": "" if is_new else stored.date,
    }
    return page(
        "web/again.html",
        error,
        paper=stored,
        classes=api.list_classes(workspace()),
        form=request.form or MultiDict(usual),
        most=MAX_VERSIONS,
    )


@blueprint.post("/<int:paper>/again")
def use_again(paper: int) -> Response:
    form = request.form
    try:
        how = reusing.Reuse(
            form.get("class", type=int),
            "named" in form,
            forms.number("versions", UserError("web.versions"), 1, MAX_VERSIONS, 0) or None,
            form.get("numbers") == "new",
            form.get("title"),
            form.get("date"),
        )
        copies = how.versions or 1
        if how.class_id and how.is_named:
            copies = api.get_class(workspace(), how.class_id).students or copies
        check_job(api.get_paper(workspace(), paper).questions, copies)
        with job() as progress:
            return _to(reusing.use_again(workspace(), paper, how, bank(), progress))
    except UserError as error:
        return again(paper, error)


@blueprint.get("/add")
def choose_record(uploads: Uploads | None = None, error: UserError | None = None) -> Response:
    return page(
        "web/add-paper.html",
        error,
        form=request.form,
        uploads=uploads or Uploads(),
        classes=api.list_classes(workspace()),
    )


@blueprint.post("/add")
def add() -> Response:
    def store(record: Paper) -> int:
        return api.keep_paper(workspace(), record, request.form.get("class", type=int))

    uploads = Uploads()
    try:
        paper = receive_record(uploads, store)
    except UserError as error:
        return choose_record(uploads, error)
    return _to(paper)


def _to(paper: int) -> Response:
    return redirect(url_for(".show", paper=paper), 303)

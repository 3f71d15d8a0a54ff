"""Classes and their students."""

from pathlib import PurePath

from flask import Blueprint, redirect, request, url_for
from werkzeug import Response

from ..api import workspace as api
from ..errors import UserError
from .context import page, revision, workspace
from .jobs import job
from .uploads import Uploads

blueprint = Blueprint("classes", __name__)


@blueprint.get("/classes/new")
def new(uploads: Uploads | None = None, error: UserError | None = None) -> Response:
    """With `paper`, it leads back to the form that gives that paper to a class."""
    return page("web/new-class.html", error, form=request.form, uploads=uploads or Uploads())


@blueprint.post("/classes/new")
def create() -> Response:
    uploads = Uploads()
    try:
        students = _sent_students(uploads)
        named_after = PurePath(uploads["roster"].name).stem if "roster" in uploads else ""
        title = request.form.get("title", "").strip() or named_after
        id = api.new_class(workspace(), title, students)
    except UserError as error:
        return new(uploads, error)
    uploads.discard()
    if paper := request.args.get("paper", type=int):
        asked = {"class": id, "numbers": request.args.get("numbers")}
        return redirect(url_for("papers.again", paper=paper, **asked), 303)  # type: ignore[arg-type]
    return _to(id)


@blueprint.get("/classes/<int:id>")
def show(id: int, uploads: Uploads | None = None, error: UserError | None = None) -> Response:
    with workspace().reading():
        found, students = api.get_class(workspace(), id), api.students_of(workspace(), id)
        papers = api.list_papers(workspace(), id)
    return page(
        "web/class.html",
        error,
        group=found,
        students=students,
        papers=papers,
        form=request.form,
        uploads=uploads or Uploads(),
    )


@blueprint.post("/classes/<int:id>")
def change(id: int) -> Response:
    """Renames it, or adds students."""
    uploads = Uploads()
    try:
        # An upload's form must not be read until `Uploads.received` has raised the size limit.
        if request.mimetype != "multipart/form-data" and "title" in request.form:
            api.rename_class(workspace(), id, revision(), request.form["title"])
        else:
            students = _sent_students(uploads)
            with job():
                api.join_class(workspace(), id, students)
    except UserError as error:
        return show(id, uploads, error)
    uploads.discard()
    return _to(id)


@blueprint.get("/students/<int:id>")
def student(id: int, error: UserError | None = None) -> Response:
    with workspace().reading():
        class_id, found = api.get_student(workspace(), id)
        group = api.get_class(workspace(), class_id)
    return page(
        "web/edit-student.html",
        error,
        id=id,
        student=found,
        group=group,
        classes={str(one.id): one.title for one in api.list_classes(workspace())},
        form=request.form or {**found._asdict(), "class": str(class_id)},
    )


@blueprint.post("/students/<int:id>")
def edit_student(id: int) -> Response:
    name, number = request.form.get("name", ""), request.form.get("number", "")
    to = request.form.get("class", type=int)
    try:
        api.edit_student(workspace(), id, revision(), name, number, to)
    except UserError as error:
        return student(id, error)
    return _to(api.get_student(workspace(), id)[0], f"student-{id}")


def _sent_students(uploads: Uploads) -> list[api.Student]:
    """Pasted names are read as a file is, so they may be columns copied from a spreadsheet."""
    with uploads.received("roster"), job():
        names = api.one_to_a_line(request.form.get("names", ""))
        uploads.pasted("names", names, UserError("workspace.pasted"))
        if len(uploads) != 1:
            raise UserError("workspace.file_or_names")
        return api.read_roster(next(iter(uploads.values())).path)


def _to(id: int, anchor: str | None = None) -> Response:
    return redirect(url_for(".show", id=id, _anchor=anchor), 303)

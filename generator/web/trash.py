"""Deleting, undoing that, and erasing for good. Each step that removes something asks first."""

from flask import Blueprint, redirect, request, url_for
from werkzeug import Response

from ..api import my_questions
from ..api import workspace as api
from ..api.reusing import delete_class
from ..notices import Notice
from .context import notices, page, state, workspace
from .uploads import forget_students

blueprint = Blueprint("trash", __name__)

_ITEM = "<any(classes, students, papers, drafts):kind>/<int:id>"


@blueprint.get(f"/{_ITEM}/delete")
def ask(kind: api.Kind, id: int) -> Response:
    with workspace().reading():
        loss = api.loss_of(workspace(), kind, id)
    return page("web/delete.html", kind=kind, loss=loss, days=api.DAYS)


@blueprint.post(f"/{_ITEM}/delete")
def delete(kind: api.Kind, id: int) -> Response:
    if kind == "classes":
        delete_class(workspace(), id, "keep" in request.form)
    else:
        api.delete(workspace(), kind, id)
    title = api.get_deleted(workspace(), kind, id).title
    notices().append(Notice("workspace.deleted", title=title, days=api.DAYS))
    return redirect(url_for(".show"), 303)


@blueprint.get("/trash")
def show() -> Response:
    items, questions = api.list_deleted(workspace()), my_questions.deleted(state().reloader.default)
    return page("web/trash.html", items=items, questions=questions, days=api.DAYS)


@blueprint.post(f"/trash/{_ITEM}/undo")
def undo(kind: api.Kind, id: int) -> Response:
    notices().append(Notice("workspace.undeleted", title=api.undelete(workspace(), kind, id).title))
    return redirect(f"/{kind}/{id}", 303)


@blueprint.get(f"/trash/{_ITEM}")
@blueprint.get("/trash/all")
def ask_to_erase(kind: api.Kind | None = None, id: int = 0) -> Response:
    items = [api.get_deleted(workspace(), kind, id)] if kind else api.list_deleted(workspace())
    return page("web/erase.html", items=items, copies=len(api.replaced_copies(workspace())))


@blueprint.post(f"/trash/{_ITEM}")
@blueprint.post("/trash/all")
def erase(**_: object) -> Response:
    """Only what the page listed: another tab may have deleted more since."""
    listed = set(request.form.getlist("item"))
    deleted = api.list_deleted(workspace())
    api.erase(workspace(), [one for one in deleted if f"{one.kind}/{one.id}" in listed])
    for copy in api.replaced_copies(workspace()) if "copies" in request.form else ():
        api.erase_copy(workspace(), copy)
    forget_students(state())
    notices().append(Notice("workspace.erased"))
    return redirect(url_for(".show"), 303)

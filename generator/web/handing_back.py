"""After marking: the gradebook, the printed feedback, a retake and a follow-up worksheet."""

from collections.abc import Callable

from flask import Blueprint, redirect, request, url_for
from werkzeug import Response

from ..api.handing_back import FilledGradebook, feedback_pdf, fill_gradebook, gradebook_file
from ..api.redrawing import follow_up, retake
from ..api.results import marks_by_present_names, marks_of
from ..api.reusing import earlier_sittings
from ..api.workspace import add_paper, get_paper
from ..api.writing import Paper, Progress
from ..errors import UserError
from ..notices import listening
from .context import bank, page, workspace
from .downloads import send
from .jobs import job
from .uploads import Uploads

blueprint = Blueprint("handing_back", __name__, url_prefix="/papers/<int:paper>/hand-back")


@blueprint.get("")
def show(paper: int) -> Response:
    return _page(paper)


def _page(
    paper: int,
    error: UserError | None = None,
    uploads: Uploads | None = None,
    filled: FilledGradebook | None = None,
) -> Response:
    """An `error` is shown in the form that was sent."""
    stored = get_paper(workspace(), paper)
    try:
        marks = marks_of(workspace(), paper)
    except UserError:  # The results page says what is missing, and puts it right.
        return redirect(url_for("results.show", paper=paper), 303)
    return page(
        "web/handing-back.html", error, paper=stored, marks=marks, filled=filled,
        form=request.form, task=request.args.get("task"), uploads=uploads or Uploads(),
    )  # fmt: skip


@blueprint.post("")
def act(paper: int) -> Response:
    """All the forms post to the page's own address, so that it can be reloaded."""
    task, uploads = request.args.get("task"), Uploads()
    try:
        with job() as progress:
            if task == "feedback":
                size = request.form.get("page", "a4")
                return send(feedback_pdf(marks_of(workspace(), paper), size, progress))
            if task in _LATER_PAPERS:
                made = _LATER_PAPERS[task](paper, progress)
                added = add_paper(workspace(), made, get_paper(workspace(), paper).class_id)
                return redirect(url_for("papers.show", paper=added), 303)
            with uploads.received("gradebook"):
                if "download" in request.form:
                    return _download(paper, uploads)
                filled = _filled(paper, uploads)
    except UserError as error:
        return _page(paper, error, uploads)
    return _page(paper, None, uploads, filled)


def _number(field: str) -> float | None:
    text = request.form.get(field, "").strip()
    try:
        return float(text) if text else None
    except ValueError:
        raise UserError("handing_back.not_a_number", text=text[:40]) from None


def _filled(paper: int, uploads: Uploads) -> FilledGradebook:
    exported = uploads.required("gradebook").path
    marks, assignment = marks_by_present_names(workspace(), paper), request.form.get("assignment")
    return fill_gradebook(marks, exported, assignment=assignment, out_of=_number("out_of"))


def _download(paper: int, uploads: Uploads) -> Response:
    with listening(lambda _: None):  # The page before this has shown these notices.
        filled = _filled(paper, uploads)
    return send(gradebook_file(marks_of(workspace(), paper), filled))


def _retake(paper: int, progress: Progress) -> Paper:
    return retake(
        marks_by_present_names(workspace(), paper),
        below=_number("below"),
        absent="absent" in request.form,
        repeat_fixed="repeat_fixed" in request.form,
        after=earlier_sittings(workspace(), paper),
        date=request.form.get("date"),
        bank=bank(),
        progress=progress,
    )


def _follow_up(paper: int, _: Progress) -> Paper:
    return follow_up(marks_of(workspace(), paper), bank=bank())


_LATER_PAPERS: dict[str | None, Callable[[int, Progress], Paper]] = {
    "retake": _retake,
    "follow-up": _follow_up,
}

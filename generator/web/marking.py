"""Responses from a file: for a paper in the workspace, or along with its record."""

from collections.abc import Callable

from flask import Blueprint, redirect, request, url_for
from werkzeug import Response

from ..api.corrections import read_corrections
from ..api.grading import NotMarkedError
from ..api.responses import (
    Corrections,
    Row,
    bring_corrections,
    kept_as,
    merge_rows,
    rows_in_file,
    save_merge,
    warn_of_points,
)
from ..api.workspace import add_paper, get_paper, list_papers, record_of
from ..api.writing import Paper, Progress, read_record
from ..errors import UserError
from .context import page, revision, workspace
from .jobs import job
from .uploads import Uploads

blueprint = Blueprint("marking", __name__)

_RECENT = 8  # papers


@blueprint.get("/marking")
def choose(uploads: Uploads | None = None, error: UserError | None = None) -> Response:
    return _form("web/marking.html", uploads, error, papers=list_papers(workspace())[:_RECENT])


@blueprint.post("/marking")
def mark() -> Response:
    uploads = Uploads()
    try:
        with uploads.received("record", "responses", "corrections"), job() as progress:
            if not {"record", "responses"} <= uploads.keys():
                raise UserError("web.two_files")
            record = read_record(uploads["record"].path)
            rows = _rows(record, None, uploads, progress)
            with workspace().writing():
                return _save_or_ask(_found_or_added(record, rows), rows, uploads)
    except UserError as error:
        return choose(uploads, error)


@blueprint.post("/marking/scans")
def scan_outside() -> Response:
    try:
        paper = receive_record(Uploads(), lambda record: _found_or_added(record, []))
    except UserError as error:
        return choose(error=error)
    return redirect(url_for("scans.show", paper=paper), 303)


def _found_or_added(record: Paper, rows: list[Row]) -> int:
    return kept_as(workspace(), record, rows) or add_paper(workspace(), record)


def receive_record(uploads: Uploads, store: Callable[[Paper], int]) -> int:
    """Takes a record that comes without responses, and its corrections. Gives the paper's id."""
    with uploads.received("record", "corrections"), job():
        record = read_record(uploads.required("record").path)
        brought = _sent_corrections(record, uploads)
        with workspace().writing():
            bring_corrections(workspace(), paper := store(record), brought)
        warn_of_points(record, brought)
    uploads.discard()
    return paper


@blueprint.get("/papers/<int:paper>/upload")
def upload(paper: int, uploads: Uploads | None = None, error: UserError | None = None) -> Response:
    return _form("web/upload.html", uploads, error, paper=get_paper(workspace(), paper))


@blueprint.post("/papers/<int:paper>/upload")
def receive(paper: int) -> Response:
    uploads, record = Uploads(), record_of(workspace(), paper)
    try:
        with uploads.received("responses", "corrections"), job() as progress:
            return _save_or_ask(paper, _rows(record, paper, uploads, progress), uploads)
    except UserError as error:
        return upload(paper, uploads, error)


def _allowed() -> dict[str, bool]:
    # "Confirm" answers a warning about the files sent before, so it does not count for new ones.
    confirm = "confirm" in request.form and not any(request.files.values())
    return {"swapped": "swapped" in request.form, "confirm": confirm}


def _rows(record: Paper, paper: int | None, uploads: Uploads, progress: Progress) -> list[Row]:
    file = uploads.required("responses")
    brought = _sent_corrections(record, uploads)
    return rows_in_file(
        workspace(), paper, record, file.path, file.name, brought, progress=progress, **_allowed()
    )


def _sent_corrections(record: Paper, uploads: Uploads) -> Corrections:
    return read_corrections(record, uploads["corrections"].path) if "corrections" in uploads else ()


def _save_or_ask(paper: int, rows: list[Row], uploads: Uploads) -> Response:
    """Where there are responses already, it first shows what would change."""
    merge = merge_rows(workspace(), paper, rows, overwrite="overwrite" in request.form)
    is_accepted = merge.revision == revision()  # Only the page of changes sends a revision.
    if not is_accepted and (merge.changed or (merge.added and (merge.same or merge.others))):
        return _form(
            "web/upload-changes.html",
            uploads,
            UserError("results.changed_since") if revision() else None,
            paper=get_paper(workspace(), paper),
            merge=merge,
            allowed=_allowed(),
        )
    remove_others = is_accepted and "remove" in request.form
    with workspace().writing():
        save_merge(workspace(), paper, merge, remove_others=remove_others, **_allowed())
        brought = _sent_corrections(record_of(workspace(), paper), uploads)
        bring_corrections(workspace(), paper, brought)
    uploads.discard()
    return redirect(url_for("results.show", paper=paper), 303)


def _form(
    layout: str, uploads: Uploads | None, error: UserError | None, **values: object
) -> Response:
    has_doubts = isinstance(error, NotMarkedError) and error.has_doubts
    shared = {"form": request.form, "uploads": uploads or Uploads()}
    return page(layout, error, has_doubts=has_doubts, **shared, **values)

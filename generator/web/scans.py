"""Marking by scan: the upload, and the review screen."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec
from flask import Blueprint, abort, redirect, request, stream_with_context, url_for
from werkzeug import Response

from ..api import scan_review
from ..api.scan_review import Choice, Student, first_open, scans_of
from ..api.workspace import get_paper
from ..errors import UserError
from ..notices import Notice
from .context import lang, page, state, workspace
from .guards import MAX_FORM
from .jobs import job
from .uploads import shown_name

blueprint = Blueprint("scans", __name__, url_prefix="/papers/<int:paper>/scans")

MAX_UPLOAD = 190_000_000  # bytes in one request; the page's script sends more in several
_JSON_LINES = "application/x-ndjson"
_COUNTED = ("pages", "repeated", "blank", "unread")


@blueprint.get("")
def show(paper: int, error: UserError | None = None) -> Response:
    return page(
        "web/scans.html",
        error,
        paper=get_paper(workspace(), paper),
        scans=scans_of(workspace(), paper),
        limit=MAX_UPLOAD,
        suffixes=",".join(scan_review.SUFFIXES),
        called=scan_review.called,
        place_in_file=scan_review.place_in_file,
    )


@blueprint.post("")
def upload(paper: int) -> Response:
    """The page's script gets a line of JSON for each page that is read."""
    get_paper(workspace(), paper)
    request.max_content_length = MAX_FORM + MAX_UPLOAD
    if request.headers.get("Accept") != _JSON_LINES:
        try:
            list(_read(paper))
        except UserError as error:
            return show(paper, error)
        return redirect(request.path, 303)

    def lines() -> Iterator[str]:
        problem = None
        try:
            for done, total in _read(paper):
                yield json.dumps({"done": done, "total": total}) + "\n"
        except UserError as error:
            problem = error.message(lang())
        yield json.dumps({"ended": True, "problem": problem}) + "\n"

    return Response(stream_with_context(lines()), mimetype=_JSON_LINES)


def _read(paper: int) -> Iterator[tuple[int, int]]:
    with job() as progress, TemporaryDirectory(dir=workspace().temporary()) as folder:
        files = {}
        for number, file in enumerate(filter(None, request.files.getlist("scans"))):
            file.save(path := Path(folder, str(number)))
            files[path] = shown_name(file.filename)
        if not files:
            raise UserError("scan.no_files")
        for reading in scan_review.add_scans(workspace(), paper, files, progress):
            yield reading.done, reading.total
    # The script sends many files in several requests, which one notice sums up.
    counts, pending = Counter(reading.counts), state().pending_notices
    for earlier in pending.pop(request.path, ()):
        counts.update({key: int(str(earlier.values.get(key, 0))) for key in _COUNTED})
    pending[request.path] = [Notice("scan.added", **{key: counts[key] for key in _COUNTED})]


@blueprint.get("/pages/<page>.jpg")
def picture(paper: int, page: str) -> Response:
    get_paper(workspace(), paper)
    return Response(scan_review.picture_of(workspace(), paper, page).jpeg, mimetype="image/jpeg")


@blueprint.get("/review")
@blueprint.get("/review/<key>")
def review(paper: int, key: str = "", error: UserError | None = None) -> Response:
    if not (shown := scan_review.shown(workspace(), paper, key)):
        return show(paper, error) if error else _go(paper, first_open(scans_of(workspace(), paper)))
    return page(
        "web/scan-review.html",
        error,
        paper=get_paper(workspace(), paper),
        called=scan_review.called,
        usual_points=scan_review.usual_points,
        **shown._asdict(),
    )


@blueprint.post("/review/<key>")
def decide(paper: int, key: str) -> Response:
    try:
        step = scan_review.settle(workspace(), paper, key, request.form["state"], _choice())
    except UserError as error:
        return review(paper, key, error)
    return _go(paper, first_open(scans_of(workspace(), paper), after=step))


def _choice() -> Choice:
    form = request.form
    student = Student(form.get("name", ""), form.get("number", ""))
    if listed := form.get("listed"):
        try:
            student = msgspec.json.decode(listed, type=Student)
        except msgspec.DecodeError:
            abort(400)
    typed = {name: re.fullmatch(r"cell-(\d{1,4})", name) for name in form}
    cells = {int(found[1]): form[name] for name, found in typed.items() if found}
    # A button gives its own value, and the ticked options or the typed text otherwise count.
    text = form.get("choice", ",".join(form.getlist("text")).strip() or None)
    return Choice(text, cells, student, form.get("keep", ""), "aside" in form)


@blueprint.post("/undo")
def undo(paper: int) -> Response:
    try:
        key = scan_review.undo(workspace(), paper, request.form.get("step", 0, type=int))
    except UserError as error:
        return show(paper, error)
    return _go(paper, key)


@blueprint.post("/put-back")
def put_back(paper: int) -> Response:
    scan_review.put_back(workspace(), paper, request.form["page"])
    return _go(paper, None)


@blueprint.post("/forget-unread")
def forget_unread(paper: int) -> Response:
    scan_review.forget_unread(workspace(), paper)
    return _go(paper, None)


def _go(paper: int, key: str | None) -> Response:
    """To that step, or else to the paper's scans."""
    address = url_for(".review", paper=paper, key=key) if key else url_for(".show", paper=paper)
    return redirect(address, 303)

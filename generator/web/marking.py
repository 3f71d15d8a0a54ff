"""Marking: a record and responses in; the report, the scores and students' pages out."""

from collections.abc import Iterator
from itertools import islice
from pathlib import PurePath
from urllib.parse import quote

from flask import Blueprint, abort, redirect, request, url_for
from markupsafe import Markup
from werkzeug import Response

from ..api.grading import grade, marks_files
from ..api.writing import read_record
from ..errors import UserError
from ..marking.mark import check_belongs
from ..marking.model import Marks
from ..paper.record import record_chunks
from ..paper.versions import Progress
from ..writers.files import File
from ..writers.report.class_page import report_chunks
from ..writers.report.files import page_names
from .downloads import Download, made_at
from .jobs import job
from .site import bank, page, site
from .uploads import LIMITS, Upload, Uploads

blueprint = Blueprint("marking", __name__, url_prefix="/marking")

MAX_STUDENTS = 1000


@blueprint.get("")
def choose() -> Response:
    return _form(Uploads())


@blueprint.post("")
def mark() -> Response:
    uploads = Uploads()
    try:
        with uploads.received("record", "responses"), job() as progress:
            if len(uploads) < 2:
                raise UserError("web.two_files")
            marks = _marks(uploads["record"], uploads["responses"], progress)
            name = f"{marks.paper.name}-results"
            download = Download(name, marks.paper, _files(marks, name, progress), request.path)
    except UserError as error:
        return _form(uploads, error)
    return redirect(_report_address(site().downloads.add(download), download), 303)


def _form(uploads: Uploads, error: UserError | None = None) -> Response:
    recent = [(_report_address(token, one), one) for token, one in made_at(request.path)]
    return page(
        "web/marking.html", error, form=request.form, uploads=uploads, limits=LIMITS, recent=recent
    )


def _marks(record: Upload, responses: Upload, progress: Progress) -> Marks:
    paper = read_record(record.path)
    check_belongs(paper, PurePath(responses.name))  # `grade` sees only our name for the upload.
    marks = grade(paper, responses.path, swapped="swapped" in request.form, progress=progress)
    if len(marks.students) > MAX_STUDENTS:
        raise UserError("web.many_students", high=MAX_STUDENTS)
    return marks


def _files(marks: Marks, folder: str, progress: Progress) -> Iterator[File]:
    name, teacher = marks.paper.name, f"{folder}/teacher"
    pages = [one and f"../students/{quote(_last(one))}" for one in page_names(marks.students)]
    yield File("report", f"{teacher}/{name}-report.html", report_chunks(marks, pages))
    # Without the first, a report whose links suit other folders.
    for file in islice(marks_files(marks, bank=bank(), progress=progress), 1, None):
        place = teacher if file.role == "scores" else f"{folder}/students"
        yield file._replace(path=f"{place}/{_last(file.path)}")
    yield File("record", f"{teacher}/{name}-record.json", record_chunks(marks.paper))


def _last(path: str) -> str:
    return path.rpartition("/")[2]


def _report_address(token: str, download: Download) -> str:
    return url_for(".results", token=token, path=next(iter(download.roles)))


@blueprint.get("/<token>/<path:path>")
def results(token: str, path: str) -> Response:
    """The report or a student's page, at its path in the zip, so that their links work."""
    download = site().downloads[token]
    is_page = path in download.roles and path.endswith(".html")
    if not (is_page and "report" in download.roles.values()):
        abort(404)
    # We wrote this page, with every user's text escaped.
    body = download.text(path).partition("<main>")[2].rpartition("</main>")[0]
    return page(
        "web/results.html",
        download=download,
        token=token,
        body=Markup(body),
        report=download.roles[path] != "report" and _report_address(token, download),
    )

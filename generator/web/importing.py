"""The import page."""

import re

from flask import Blueprint, request
from werkzeug import Response

from ..api.importing import Imported, import_upload
from ..errors import UserError
from .jobs import job
from .questions import folder, target
from .site import lang, page
from .uploads import LIMITS, Uploads

blueprint = Blueprint("importing", __name__, url_prefix="/questions/import")


@blueprint.get("")
def choose() -> Response:
    return _page(Uploads())


@blueprint.post("")
def run() -> Response:
    uploads = Uploads()
    try:
        with uploads.received("question_file"), job() as progress:
            if not uploads.get("question_file"):
                raise UserError("mine.needs_file")
            upload, name = uploads["question_file"][0], request.form.get("name", "").strip()
            if suffix := re.search(r"\.[A-Za-z]{1,6}$", upload.name):  # It tells a spreadsheet.
                upload.path = upload.path.replace(upload.path.with_suffix(suffix[0]))
            done = import_upload(upload.path, upload.name, folder(), name, lang(), progress)
    except UserError as error:
        return _page(uploads, error)
    uploads.discard()
    return _page(Uploads(), done=done)


def _page(
    uploads: Uploads, error: UserError | None = None, done: Imported | None = None
) -> Response:
    values = {"uploads": uploads, "limits": LIMITS, "form": request.form, "done": done}
    return page("web/question-import.html", error, target=target(), **values)

"""The import page."""

from flask import Blueprint, request
from werkzeug import Response

from ..api.importing import Imported, import_upload
from ..errors import UserError
from .context import lang, page
from .jobs import job
from .questions import folder, target
from .uploads import Uploads

blueprint = Blueprint("importing", __name__, url_prefix="/questions/import")


@blueprint.get("")
def choose() -> Response:
    return _page(Uploads())


@blueprint.post("")
def run() -> Response:
    uploads = Uploads()
    try:
        with uploads.received("question_file", with_suffix=True), job() as progress:
            upload = uploads.required("question_file", "mine.needs_file")
            name = request.form.get("name", "").strip()
            done = import_upload(upload.path, upload.name, folder(), name, lang(), progress)
    except UserError as error:
        return _page(uploads, error)
    uploads.discard()
    return _page(Uploads(), done=done)


def _page(
    uploads: Uploads, error: UserError | None = None, done: Imported | None = None
) -> Response:
    values = {"uploads": uploads, "form": request.form, "done": done, "target": target()}
    return page("web/question-import.html", error, **values)

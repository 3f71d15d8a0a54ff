"""Backing up and restoring. The page works when the workspace is damaged."""

from pathlib import Path

from flask import Blueprint, abort, redirect, request, url_for
from werkzeug import Response

from ..api import workspace as api
from ..api.backups import backup_name, restore_from, write_backup
from ..errors import UserError
from ..notices import Notice
from .context import notices, page, workspace
from .downloads import send_written
from .jobs import job
from .uploads import Uploads

blueprint = Blueprint("backups", __name__, url_prefix="/backup")


@blueprint.get("")
def show(error: UserError | None = None) -> Response:
    copies = api.replaced_copies(workspace())
    return page(
        "web/backup.html",
        error,
        folder=workspace().folder,
        copies=[(path.name, made, api.erased_at(made)) for path, made in copies.items()],
        days=api.DAYS,
        uploads=Uploads(),
    )


@blueprint.post("")
def download() -> Response:
    try:
        with job():
            return send_written(backup_name(), lambda file: write_backup(workspace(), file))
    except UserError as error:
        return show(error)


@blueprint.post("/restore")
def restore() -> Response:
    """From a file, or from the `copy` that an earlier restore set aside."""
    uploads = Uploads()
    try:
        with uploads.received("backup"), job():
            copy = request.form.get("copy")
            source = _copy_named(copy) if copy else uploads.required("backup").path
            if restore_from(workspace(), source):
                notices().append(Notice("workspace.way_back", days=api.DAYS))
    except UserError as error:
        return show(error)
    finally:
        uploads.discard()
    return redirect(url_for("home.show"), 303)


def _copy_named(name: str) -> Path:
    return {path.name: path for path in api.replaced_copies(workspace())}.get(name) or abort(404)

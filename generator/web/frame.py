"""What surrounds every page: styles, notices, the language switch and errors."""

import re
from urllib.parse import unquote, urlsplit

from flask import Blueprint, abort, redirect, request, send_file
from werkzeug import Response
from werkzeug.exceptions import HTTPException

from ..api.arguments import language
from ..api.workspace import MissingError, WorkspaceError
from ..errors import UserError
from .context import COOKIE_SECONDS, LANG_COOKIE, assets, notices, page, state

blueprint = Blueprint("frame", __name__)

# Windows' registry, which `mimetypes` would ask, may call a script plain text.
_TYPES = {".css": "text/css", ".js": "text/javascript", ".woff2": "font/woff2"}
_LOCAL_ADDRESS = re.compile(r"/(?![/\\])[!-~]*")
_REFUSALS = {403: "foreign", 404: "not_found", 410: "gone", 413: "too_large", 500: "crashed"}


@blueprint.get("/assets/<path:name>")
def asset(name: str) -> Response:
    path = assets().get(name) or abort(404)
    return send_file(path, _TYPES[path.suffix], max_age=COOKIE_SECONDS)


@blueprint.post("/language")
def switch_language() -> Response:
    back = request.form.get("back", "")
    response = redirect(back if _LOCAL_ADDRESS.fullmatch(back) else "/", 303)
    chosen = language(request.form.get("lang", ""))
    response.set_cookie(LANG_COOKIE, chosen, COOKIE_SECONDS, httponly=True, samesite="Lax")
    return response


@blueprint.after_app_request
def keep_notices(response: Response) -> Response:
    """Saves this request's notices for the page that it redirects to, or downloads from."""
    is_download = "Content-Disposition" in response.headers
    if notices() and (address := request.referrer if is_download else response.location):
        state().pending_notices[unquote(urlsplit(address).path)] = notices()
        response.headers["Examsmith-Notices"] = str(len(notices()))
    return response


@blueprint.app_errorhandler(UserError)
def user_error(error: UserError) -> Response:
    """The page for an error that no view has caught."""
    response = page("web/problem.html", error, needs_backup=isinstance(error, WorkspaceError))
    if isinstance(error, MissingError):
        response.status_code = 404
    return response


@blueprint.app_errorhandler(HTTPException)
def refusal(error: HTTPException) -> Response:
    status = error.code or 500
    response = user_error(UserError(f"web.{_REFUSALS.get(status, 'bad_request')}"))
    response.status_code = status
    return response

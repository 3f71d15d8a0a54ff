"""Keeps other sites' pages, open in the same browser, away from the app."""

import re

from flask import Flask, Response, abort, request

from ..wording import say
from .context import lang

MAX_FORM = 100_000  # bytes. A view that takes files raises it for its own request.

_OUR_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:\d{1,5})?", re.ASCII | re.IGNORECASE)
_POLICY = (
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "style-src-attr 'unsafe-inline'",  # MathML's alignment, and the lengths of a report's bars.
    "font-src 'self'",
    "img-src 'self' data:",
    "connect-src 'self'",
    "form-action 'self'",
    "base-uri 'none'",
    "frame-ancestors 'none'",
)
_HEADERS = {
    "Content-Security-Policy": "; ".join(_POLICY),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",  # With no-referrer, our own posts would say Origin: null.
    "X-Content-Type-Options": "nosniff",
}


def install(app: Flask) -> None:
    app.config["MAX_CONTENT_LENGTH"] = MAX_FORM
    app.before_request(_refuse_strangers)
    app.after_request(_add_headers)


def _refuse_strangers() -> None:
    """A browser says where a request comes from, and no page can make it say otherwise."""
    headers = request.headers
    host = headers.get("Host", "")
    # Another name that resolves to this machine would make its pages our own origin.
    if not _OUR_HOST.fullmatch(host):
        abort(Response(say("web.other_host", lang()) + "\n", 400, mimetype="text/plain"))
    ours = f"http://{host}"
    # "same-site" is not enough: that is any other port of this machine.
    is_foreign = headers.get("Sec-Fetch-Site", "none") not in ("same-origin", "none")
    is_link = request.method == "GET" and headers.get("Sec-Fetch-Dest") == "document"
    if headers.get("Origin", ours) != ours or (is_foreign and not is_link):
        abort(403)


def _add_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    if request.endpoint != "frame.asset":
        response.headers["Cache-Control"] = "no-store"  # Pages hold keys and marks.
    return response

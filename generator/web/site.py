"""What a view needs: `bank()`, `lang()`, and `page()` to answer with."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from flask import Response, current_app, g, request, url_for

from ..bank.catalogue import Bank
from ..errors import UserError
from ..practice.history import History
from ..wording import LANGUAGES, data_folder
from ..writers.layouts import environment
from .shelf import Shelf, Stock

LANG_COOKIE = "examsmith-lang"


@dataclass(frozen=True)
class Site:
    """What lasts as long as the server."""

    shelf: Shelf
    lang: str
    history: History


def site() -> Site:
    found: Site = current_app.extensions["examsmith"]
    return found


def bank() -> Bank:
    """The built-in questions and the teacher's own, the same throughout one request."""
    return _stock().bank


def lang() -> str:
    chosen = request.cookies.get(LANG_COOKIE, "")
    return chosen if chosen in LANGUAGES else site().lang


def page(layout: str, error: UserError | None = None, /, **values: Any) -> Response:
    """A layout of `templates/`. With an `error`, the status is 422 and `error` is its message.

    Besides `values`, the layout is given `lang`, `request`, `url_for` and `asset_url`.
    """
    fault = _stock().fault
    shared = {
        "lang": lang(),
        "request": request,
        "url_for": url_for,
        "asset_url": asset_url,
        "error": error and error.message(lang()),
        "bank_fault": fault and fault.message(lang()),
    }
    html = environment().get_template(layout).render(shared | values)
    return Response(html, 422 if error else 200)


def asset_url(name: str) -> str:
    """The address of a style sheet or script, such as "web/web.css". It changes with the file."""
    return url_for("frame.asset", name=name, v=assets()[name].stat().st_mtime_ns)


@cache
def assets() -> dict[str, Path]:
    """All that is served from disk. A client's name is only ever a key of this."""
    root = data_folder("templates")
    found = (path for path in root.glob("*/*") if path.suffix in (".css", ".js", ".woff2"))
    return {path.relative_to(root).as_posix(): path for path in found}


def _stock() -> Stock:
    if "stock" not in g:
        g.stock = site().shelf.stock()
    stock: Stock = g.stock
    return stock

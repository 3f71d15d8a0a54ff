"""What a view needs: `bank()`, `lang()`, and `page()` to answer with."""

from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from string import punctuation
from threading import BoundedSemaphore, Event
from time import localtime, strftime
from typing import Any, Generic, TypeVar
from urllib.parse import quote, urlsplit, urlunsplit

from flask import Response, current_app, g, request, url_for

from ..api import listing
from ..api.listing import KINDS, LEVELS, Bank, BankReloader, LoadedBank
from ..api.studying import History
from ..api.workspace import Workspace
from ..api.writing import FORMATS, LAYOUTS, ROOMS
from ..errors import UserError
from ..notices import Notice
from ..wording import LANGUAGES, data_folder, in_browser
from ..writers.layouts import environment
from .token_store import TokenStore

T = TypeVar("T")

LANG_COOKIE = "examsmith-lang"
COOKIE_SECONDS = 365 * 24 * 3600


@dataclass(frozen=True)
class Site:
    """What lasts as long as the server."""

    reloader: BankReloader
    lang: str
    history: History
    workspace: Workspace
    # What a request had to tell but answered with no page, by the path of the page to show it.
    untold: dict[str, list[Notice]] = field(default_factory=dict)
    stores: dict[object, TokenStore[Any]] = field(default_factory=dict)
    turns: BoundedSemaphore = field(default_factory=lambda: BoundedSemaphore(2))  # for jobs
    closing: Event = field(default_factory=Event)


def site() -> Site:
    found: Site = current_app.extensions["examsmith"]
    return found


class Store(Generic[T]):
    """Declares work in progress that a server keeps. Calling it gives this server's."""

    def __init__(self, limit: int) -> None:
        self._limit = limit

    def __call__(self) -> TokenStore[T]:
        return self.of(site())

    def of(self, server: Site) -> TokenStore[T]:
        return server.stores.setdefault(self, TokenStore(self._limit))


def bank() -> Bank:
    """The built-in questions and the teacher's own, the same throughout one request."""
    return _loaded().bank


def workspace() -> Workspace:
    return site().workspace


def revision() -> int:
    """The one that the form's page showed, from `fields.revision`."""
    return request.form.get("revision", 0, type=int)


def lang() -> str:
    chosen = request.cookies.get(LANG_COOKIE, "")
    return chosen if chosen in LANGUAGES else site().lang


def notices() -> list[Notice]:
    """What this request's page is to tell the user, above its content. It outlasts a redirect."""
    found: list[Notice] = g.setdefault("notices", [])
    return found


def topic_title(topic: str) -> str:
    return listing.topic_title(bank(), topic, lang())


@in_browser()
def page(layout: str, error: UserError | None = None, /, **values: Any) -> Response:
    """A layout of `templates/`. With an `error`, the status is 422 and `error` is its message.

    Besides `values`, the layout is given `lang`, `request`, `url_for` and `asset_url`.
    """
    fault = _loaded().fault
    told = [*site().untold.pop(request.path, ()), *notices()]
    shared = {
        "lang": lang(),
        "request": request,
        "KINDS": KINDS,
        "LEVELS": LEVELS,
        "SECTIONS": listing.SECTIONS,
        "exams": lambda: listing.list_exams(lang()),
        "FORMATS": FORMATS,
        "LAYOUTS": LAYOUTS,
        "ROOMS": ROOMS,
        "url_for": url_for,
        "asset_url": asset_url,
        "day": _day,
        "own_address": _own_address,
        "error": error and error.message(lang()),
        "notices": dict.fromkeys((one.message(lang()), one.is_warning) for one in told),
        "bank_fault": fault and fault.message(lang()),
    }
    html = environment().get_template(layout).render(shared | values)
    return Response(html, 422 if error else 200)


def render_alone(layout: str, **values: Any) -> str:
    """A layout that is given nothing of the workspace or the bank."""
    return environment().get_template(layout).render(values, asset_url=asset_url)


def _day(seconds: float, form: str = "%Y-%m-%d") -> str:
    return strftime(form, localtime(seconds))


def _own_address() -> str:
    """Where to get this page again. If it can only be posted to, that is the page of its form."""
    address = urlsplit(request.url)
    if request.method != "GET" and not current_app.url_map.bind("").test(request.path, "GET"):
        address = urlsplit(request.referrer or "/")
    return quote(urlunsplit(("", "", address.path, address.query, "")), safe=punctuation)


def asset_url(name: str) -> str:
    """The address of a style sheet or script, such as "web/web.css". It changes with the file."""
    return url_for("frame.asset", name=name, v=assets()[name].stat().st_mtime_ns)


@cache
def assets() -> dict[str, Path]:
    """All that is served from disk. A client's name is only ever a key of this."""
    root = data_folder("templates")
    found = (path for path in root.glob("*/*") if path.suffix in (".css", ".js", ".woff2"))
    return {path.relative_to(root).as_posix(): path for path in found}


def _loaded() -> LoadedBank:
    if "loaded" not in g:
        g.loaded = site().reloader.current()
    loaded: LoadedBank = g.loaded
    return loaded

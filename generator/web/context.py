"""What every view uses: the app's state, this request's bank and language, and `page()`."""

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
from ..errors import Problems, UserError
from ..notices import Notice
from ..wording import LANGUAGES, data_folder, in_browser
from ..writers.layouts import environment
from .token_store import TokenStore

T = TypeVar("T")

LANG_COOKIE = "examsmith-lang"
COOKIE_SECONDS = 365 * 24 * 3600


@dataclass(frozen=True)
class AppState:
    """What all requests share, for as long as the server runs."""

    reloader: BankReloader
    lang: str
    history: History
    workspace: Workspace
    # Notices from requests that ended in a redirect or a download, by the page that will show them.
    pending_notices: dict[str, list[Notice]] = field(default_factory=dict)
    stores: dict[object, TokenStore[Any]] = field(default_factory=dict)
    job_slots: BoundedSemaphore = field(default_factory=lambda: BoundedSemaphore(2))
    closing: Event = field(default_factory=Event)


def state() -> AppState:
    found: AppState = current_app.extensions["examsmith"]
    return found


class Store(Generic[T]):
    """A module declares one, and calls it to get the current app's own `TokenStore`."""

    def __init__(self, limit: int) -> None:
        self._limit = limit

    def __call__(self) -> TokenStore[T]:
        return self.of(state())

    def of(self, app_state: AppState) -> TokenStore[T]:
        return app_state.stores.setdefault(self, TokenStore(self._limit))


def bank() -> Bank:
    """The built-in questions and the teacher's own, the same throughout one request."""
    return _loaded().bank


def workspace() -> Workspace:
    return state().workspace


def revision() -> int:
    """The revision of the class, draft or paper when the form was shown, or 0 if it sends none."""
    return request.form.get("revision", 0, type=int)


def lang() -> str:
    chosen = request.cookies.get(LANG_COOKIE, "")
    return chosen if chosen in LANGUAGES else state().lang


def notices() -> list[Notice]:
    """What this request's page is to tell the user, above its content. It outlasts a redirect."""
    found: list[Notice] = g.setdefault("notices", [])
    return found


def keep_notice(notice: Notice) -> None:
    name_uploads(notice)
    notices().append(notice)


def name_uploads(message: UserError) -> None:
    """Puts the user's own name for each of this request's uploads in place of its path."""
    for key, value in message.values.items():
        if isinstance(value, UserError):
            name_uploads(value)
        for upload in g.get("uploads", {}).values():
            if value == upload.path:
                message.values[key] = upload.name
    for problem in message.problems if isinstance(message, Problems) else ():
        name_uploads(problem)


def topic_title(topic: str) -> str:
    return listing.topic_title(bank(), topic, lang())


@in_browser()
def page(layout: str, error: UserError | None = None, /, **values: Any) -> Response:
    """A layout of `templates/`. With an `error`, the status is 422 and `error` is its message.

    Besides `values`, every layout is given the names in `shared` below.
    """
    fault = _loaded().fault
    told = [*state().pending_notices.pop(request.path, ()), *notices()]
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
    """The address that reloads this page. For a POST-only address, that is the form's page."""
    address = urlsplit(request.url)
    if request.method != "GET" and not current_app.url_map.bind("").test(request.path, "GET"):
        address = urlsplit(request.referrer or "/")
    return quote(urlunsplit(("", "", address.path, address.query, "")), safe=punctuation)


def asset_url(name: str) -> str:
    """The address of a style sheet or script, such as "web/web.css". It changes with the file."""
    return url_for("frame.asset", name=name, v=assets()[name].stat().st_mtime_ns)


@cache
def assets() -> dict[str, Path]:
    """The files that may be served. A requested name is looked up here, never used as a path."""
    root = data_folder("templates")
    found = (path for path in root.glob("*/*") if path.suffix in (".css", ".js", ".woff2"))
    return {path.relative_to(root).as_posix(): path for path in found}


def _loaded() -> LoadedBank:
    if "loaded" not in g:
        g.loaded = state().reloader.current()
    loaded: LoadedBank = g.loaded
    return loaded

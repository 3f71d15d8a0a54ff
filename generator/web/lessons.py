"""Lessons with editable numbers, and a live page for every calculation.

Each page has an `update` address, which answers the form's values with the parts that follow them.
"""

from collections.abc import Callable
from functools import partial
from io import BytesIO
from typing import Any

from flask import Blueprint, abort, jsonify, request, send_file
from werkzeug import Response

from ..api import lesson_pages as pages
from ..api.lessons import lesson_index, lesson_names
from ..errors import UserError
from ..writers.layouts import environment
from .context import bank, lang, page

blueprint = Blueprint("lessons", __name__)


@blueprint.get("/lessons")
def index() -> Response:
    lessons, fault = lesson_index(bank(), lang())
    topics, told = pages.calculation_titles(bank(), lang()), fault and fault.message(lang())
    return page("lessons/index.html", lessons=lessons, topics=topics, fault=told)


@blueprint.get("/lessons/<name>")
def lesson(name: str) -> Response:
    return page(
        pages.LAYOUT, live=True, name=name, **pages.lesson_values(bank(), _lesson(name), lang())
    )


@blueprint.get("/lessons/<name>/offline")
def offline(name: str) -> Response:
    """The page's script adds the numbers that it is showing to this address."""
    file = pages.saved_lesson(
        bank(), _lesson(name), lang(), _cells, request.args.get("stop", type=int)
    )
    return send_file(BytesIO(b"".join(file.chunks)), as_attachment=True, download_name=file.path)


@blueprint.post("/lessons/<name>/update")
def update_lesson(name: str) -> Response:
    rows, stop = (request.form.get(field, type=int) for field in ("rows", "stop"))
    shown = partial(pages.lesson_update, bank(), _lesson(name), lang(), _cells, rows, stop)
    return _update("lessons/lesson-update.html", lambda: {"shown": shown(), "live": True})


@blueprint.get("/live/<name>")
def calculation(name: str) -> Response:
    example = request.args.get("example", 0, type=int) % 1000
    values = pages.live_values(bank(), _calculation(name), lang(), example)
    return page("lessons/live.html", name=name, example=example, **values)


@blueprint.post("/live/<name>/update")
def update_calculation(name: str) -> Response:
    typed = {field.removeprefix("input."): text for field, text in request.form.items()}
    outcome = partial(pages.live_outcome, bank(), _calculation(name), lang(), typed)
    return _update("lessons/outcome.html", lambda: {"outcome": outcome()})


def _cells(name: str) -> list[str]:
    return request.values.getlist(f"input.{name}")


def _update(layout: str, values: Callable[[], dict[str, Any]]) -> Response:
    """Half-typed input is ordinary here, so it gets an ordinary reply, which names the field."""
    try:
        return jsonify(html=_rendered(layout, values()))
    except pages.FieldError as error:
        return jsonify(
            problem=error.message(lang()),
            typeset=_rendered("lessons/message.html", {"message": error.line(lang())}),
            field=f"input.{error.name}",
            fields=[f"input.{name}" for name in error.labels],
            row=error.row,
        )
    except UserError as error:
        return jsonify(problem=error.message(lang()))


def _rendered(layout: str, values: dict[str, Any]) -> str:
    return environment().get_template(layout).render(values, lang=lang())


def _lesson(name: str) -> str:
    return name if name in lesson_names(bank()) else abort(404)


def _calculation(name: str) -> str:
    return name if name in bank().paths and bank().file(name).spec.calculates else abort(404)

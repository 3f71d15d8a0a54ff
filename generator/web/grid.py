"""The grid into which answers are typed. Its script sends each cell as it changes."""

from typing import Any

import msgspec
from flask import Blueprint, abort, jsonify, request
from werkzeug import Response

from ..api.grid import Edit, GridRow, faults_of, grid_of, save_cells
from ..api.workspace import get_paper
from ..errors import UserError
from .context import lang, page, workspace

blueprint = Blueprint("grid", __name__, url_prefix="/papers/<int:paper>/grid")

_MAX_EDITS = 2_000_000  # bytes


@blueprint.get("")
def show(paper: int) -> Response:
    grid = grid_of(workspace(), paper)
    data = msgspec.json.encode(grid._asdict() | {"rows": list(map(_row, grid.rows))}).decode()
    return page("web/grid.html", paper=get_paper(workspace(), paper), data=data)


@blueprint.get("/faults")
def faults(paper: int) -> Response:
    return jsonify(rows=list(map(_row, faults_of(workspace(), paper))))


@blueprint.post("")
def save(paper: int) -> Response:
    request.max_content_length = _MAX_EDITS
    try:
        edits = msgspec.json.decode(request.get_data(), type=list[Edit])
    except (msgspec.DecodeError, ValueError):
        abort(400)
    try:
        rows, refused = save_cells(workspace(), paper, edits)
    except UserError as error:
        return jsonify(problem=error.message(lang()))
    return jsonify(rows=list(map(_row, rows)), refused=msgspec.to_builtins(refused))


def _row(row: GridRow) -> dict[str, Any]:
    return row._asdict() | {"faults": {c: one.message(lang()) for c, one in row.faults.items()}}

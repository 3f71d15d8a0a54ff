"""The front page: the teacher's papers and classes."""

from math import ceil

from flask import Blueprint, request
from werkzeug import Response

from ..api.workspace import find_papers, list_classes, list_drafts
from . import forms
from .context import page, workspace

blueprint = Blueprint("home", __name__)

_PER_PAGE = 20


@blueprint.get("/")
def show() -> Response:
    query = forms.query()
    with workspace().reading():
        papers = find_papers(workspace(), query)
        classes, drafts = list_classes(workspace()), list_drafts(workspace())
    pages = max(1, ceil(len(papers) / _PER_PAGE))
    at = min(max(1, request.args.get("page", 1, type=int)), pages)
    return page(
        "web/home.html",
        query=query,
        found=len(papers),
        papers=papers[(at - 1) * _PER_PAGE : at * _PER_PAGE],
        at=at,
        pages=pages,
        classes=classes,
        drafts=drafts,
    )

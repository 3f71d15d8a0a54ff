"""A paper's page, from which it is downloaded, marked and used again."""

from flask import Blueprint, request
from werkzeug import Response
from werkzeug.datastructures import MultiDict

from ..api.workspace import get_paper, record_of
from ..api.writing import paper_files
from ..errors import UserError
from . import forms
from .downloads import send_zip
from .jobs import job
from .site import bank, page, workspace

blueprint = Blueprint("papers", __name__, url_prefix="/papers")


@blueprint.get("/<int:paper>")
def show(paper: int, error: UserError | None = None) -> Response:
    form = request.form or MultiDict({"format": "pdf"})
    return page("web/paper.html", error, paper=get_paper(workspace(), paper), form=form)


@blueprint.post("/<int:paper>")
def download(paper: int) -> Response:
    record = record_of(workspace(), paper)
    try:
        with job() as progress:
            output = forms.output()
            settings = output.settings._replace(progress=progress)
            files = (  # A worksheet's go in the folders that an exam's come in.
                file if record.exam else file._replace(path=f"{record.name}/{reader}/{file.path}")
                for reader, file in paper_files(record, output.formats, settings, bank())
            )
            return send_zip(record.name, files)
    except UserError as error:
        return show(paper, error)

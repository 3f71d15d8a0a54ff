"""The study site, as a download."""

from flask import Blueprint, request
from werkzeug import Response
from werkzeug.datastructures import MultiDict

from ..api.exams import list_blueprints
from ..api.listing import list_topics
from ..api.study_site import site_files
from ..errors import UserError
from .context import bank, lang, page
from .downloads import send_zip
from .jobs import job

blueprint = Blueprint("study_site", __name__, url_prefix="/study-site")


@blueprint.get("")
def form(error: UserError | None = None) -> Response:
    return page(
        "web/study-site.html",
        error,
        form=request.form or MultiDict({"site_lang": lang()}),
        blueprints=list_blueprints(lang())[0].values(),
        topics=[topic for topic in list_topics(bank(), lang()) if topic.id in bank().topics],
        own=sorted(bank().own),
    )


@blueprint.post("")
def download() -> Response:
    asked = request.form
    try:
        with job() as progress:
            files = site_files(
                asked.getlist("what"),
                title=asked.get("title"),
                url=asked.get("url", "").strip(),
                lang=asked.get("site_lang") or lang(),
                bank=bank(),
                progress=progress,
            )
            return send_zip("study-site", (f._replace(path=f"study-site/{f.path}") for f in files))
    except UserError as error:
        return form(error)

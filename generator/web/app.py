"""Puts the app together."""

from pathlib import Path

from flask import Flask

from ..api.arguments import FilePath, Folders, language, open_bank
from ..api.listing import BankReloader
from ..api.studying import History
from ..api.workspace import Workspace
from ..private import questions_folder
from . import (
    backups,
    browse,
    classes,
    drill,
    editor,
    frame,
    grid,
    guards,
    handing_back,
    home,
    importing,
    lessons,
    marking,
    papers,
    questions,
    results,
    scans,
    starts,
    study_site,
    trash,
)
from .context import AppState

BLUEPRINTS = [
    frame.blueprint,
    home.blueprint,
    papers.blueprint,
    handing_back.blueprint,
    starts.blueprint,
    editor.blueprint,
    classes.blueprint,
    trash.blueprint,
    backups.blueprint,
    marking.blueprint,
    grid.blueprint,
    results.blueprint,
    scans.blueprint,
    browse.blueprint,
    questions.blueprint,
    importing.blueprint,
    drill.blueprint,
    lessons.blueprint,
    study_site.blueprint,
]


def create_app(
    bank: Folders = (),
    lang: str = "en",
    history: FilePath | None = None,
    workspace: FilePath | None = None,
) -> Flask:
    """`lang` holds until a browser chooses another. `history` is the drill's file."""
    app = Flask(__name__, static_folder=None, template_folder=None)
    drill_history = History(None if history is None else Path(history))
    storage = Workspace(None if workspace is None else Path(workspace))
    default = questions_folder(storage.folder)
    reloader = BankReloader(open_bank(bank, default), default)
    app.extensions["examsmith"] = AppState(reloader, language(lang), drill_history, storage)
    guards.install(app)
    for blueprint in BLUEPRINTS:
        app.register_blueprint(blueprint)
    return app

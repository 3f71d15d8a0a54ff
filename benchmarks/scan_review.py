"""The web app's pages for a paper with 120 scanned sheets, each with an answer in doubt."""

from pathlib import Path

import examsmith
from examsmith.api.workspace import Workspace, add_paper
from examsmith.scanning.intake import take_in
from examsmith.scanning.model import AnswerReading, NumberReading, PageReading
from examsmith.web.app import create_app
from examsmith.workspace.scanned_rows import changing_scans, scans_of
from examsmith.workspace.scans import add_page
from in_process import timed

BOX = (0, 0, 100, 20)


def reading(paper, number):
    count = len(paper.versions[0].questions)
    answers = [AnswerReading(i, BOX, (BOX,) * 4, (number % 2,)) for i in range(1, count)]
    return PageReading(
        file="pile.pdf", page=number, code=paper.code, version="A", place=0, sheet_page=1,
        sheet_pages=1, answers=(AnswerReading(0, BOX, doubt="faint"), *answers),
        number=NumberReading(BOX, str(number)), name_box=BOX, picture=bytes(80_000),
        size=(930, 1290),
    )  # fmt: skip


def pages():
    workspace, paper = Workspace(Path("scan-workspace")), examsmith.exam("bigdata-analysis")
    client, id = create_app(workspace=workspace.folder).test_client(), add_paper(workspace, paper)
    with changing_scans(workspace, id):
        for number in range(1, 121):
            add_page(workspace, id, *take_in(paper, reading(paper, number), "pile.pdf"))
    doubts = [f"/papers/{id}/scans/review/{step.key}" for step in scans_of(workspace, id).steps]

    def ask(address, **form):
        reply = client.open(address, method="POST" if form else "GET", data=form)
        if reply.status_code != (303 if form else 200):
            raise RuntimeError(f"{address}: {reply.status}")

    yield timed("Scans, 120 × 80", lambda: ask(f"/papers/{id}/scans"), 0.5)
    yield timed("A doubt, 120 × 80", lambda: ask(doubts[0]), 0.5)
    yield timed("Settling a doubt", lambda: ask(doubts.pop(), state="?", choice=""), 0.5)

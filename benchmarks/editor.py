"""The editor, on drafts of 8 and of 80 questions. Any page has half a floor."""

import re
from functools import partial

from in_process import request, timed

PAGE = 0.5


def editor():
    from examsmith.web.app import create_app

    client = create_app(history="history.sqlite", workspace="editor-workspace").test_client()
    ask = partial(request, client)
    for address in ("/worksheet", "/exam", "/worksheet/data", "/bank/recall", "/bank/about_roc"):
        yield timed(f"The page {address}", partial(ask, address), PAGE)
    for size, address, form in (
        (8, "/worksheet", {"count.regression": 8}),
        (80, "/exam", {"blueprint": "bigdata-analysis"}),
    ):
        yield timed(f"Editor, {size}: a new draft", partial(ask, address, form), runs=3)
        yield from _edits(ask, ask(address, form).location, f"Editor, {size}")


def _edits(ask, draft, name):
    key, revision = re.findall(r'data-key="(\d+)"', ask(draft).text)[3], 0

    def edit(action, **fields):
        nonlocal revision
        revision += 1
        ask(draft, {"do": action, "revision": revision} | fields)

    def preview():
        edit("", title=f"Test {revision}")
        ask(f"{draft}/preview")

    yield timed(f"{name}: the page", partial(ask, draft), PAGE)
    yield timed(f"{name}: the page, with a search", partial(ask, f"{draft}?q=recall"), PAGE)
    yield timed(f"{name}: a move", partial(edit, f"down {key}"), PAGE, runs=3)
    yield timed(f"{name}: a replacement", partial(edit, f"replace {key}"), PAGE)
    yield timed(f"{name}: an undo", partial(edit, "undo"), PAGE)
    yield timed(f"{name}: a new preview", preview, runs=3)
    finished = iter(range(30, 40))  # Each other number of versions is another paper.

    def finish():
        ask(draft, {"do": "finish", "revision": revision + 1, "versions": next(finished)})

    yield timed(f"{name}: finishing with about 30 versions", finish, runs=1)

"""My questions, and a worksheet beside them, with 20 and with 200 files in the default folder."""

import shutil
from itertools import count

from in_process import timed

FORM = {
    "editor": "fixed", "kind": "one", "language": "en", "ask.en": "Which is larger?",
    "option1.en": "One", "option2.en": "Two", "right": "2",
}  # fmt: skip
STORY = {"editor": "story", "model": "mse", "numbers": "like", "language": "en"}


def authoring():
    from examsmith.private import questions_folder
    from examsmith.web.app import create_app

    client = create_app().test_client()
    try:
        for files in (20, 200):
            yield from _with_files(client, files)
    finally:
        shutil.rmtree(questions_folder())  # The other groups are timed without it.


def _with_files(client, files):
    import examsmith
    from examsmith.private import questions_folder

    keys = count()

    def get(address):
        assert client.get(address).status_code == 200

    def post(fields, action):
        accept = {"Accept": "application/json"}
        reply = client.post("/questions/new", data=fields | {"action": action}, headers=accept)
        assert not reply.json.get("failed")
        return reply.json

    first = questions_folder() / f"{post(FORM, 'save')['go'].split('=')[1].split('&')[0]}.toml"
    for number in range(files):
        shutil.copy(first, first.with_stem(f"copy-{number}"))
    jobs = {
        "the list": (lambda: get("/questions"), 0.5),
        "a question's form": (lambda: get("/questions/edit?name=copy-1"), 0.5),
        "preview of a fixed question": (lambda: post(FORM, "preview"), 0.5),
        "preview of a story": (lambda: post(STORY | {"story.en": f"{next(keys)}"}, "preview"), 0.5),
        "save, and the page after it": (lambda: get(post(FORM, "save")["go"]), None),
        "`worksheet`, 20 on `mse`": (lambda: examsmith.worksheet("mse", n=20), None),
    }
    for name, (work, target) in jobs.items():
        yield timed(f"{files} own files: {name}", work, target)

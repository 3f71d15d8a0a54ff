"""The web app's pages, on a workspace of 200 papers and 2,000 students."""

from functools import partial
from itertools import product
from pathlib import Path

from in_process import request, timed

CLASSES, STUDENTS, PAPERS = 50, 40, 4  # The last two are for each class.
NAMES = [
    *map(
        "".join,
        product(
            "김이박최정강조윤장임",
            "민서지하도예수현유준은시재승다",
            "준연우윤호은아진원빈영희성린율",
        ),
    )
]


def fill(workspace):
    """Every paper is a named exam of 25 questions over four versions, with all its responses."""
    import examsmith
    from examsmith.api import workspace as api
    from examsmith.api.responses import Row, merge_rows, save_merge
    from examsmith.paper.reuse import for_class

    exams = [examsmith.exam("model-evaluation", versions=4) for _ in range(PAPERS)]
    for group in range(CLASSES):
        places = range(group * STUDENTS, (group + 1) * STUDENTS)
        students = [api.Student(NAMES[i], str(20270000 + i)) for i in places]
        class_id = api.new_class(workspace, f"Class {group + 1}", students)
        for exam in exams:
            paper = for_class(exam, students)
            rows = [
                Row(*student, version.label, tuple(answers(version, i)))
                for i, (student, version) in enumerate(zip(students, paper.versions, strict=True))
            ]
            id = api.add_paper(workspace, paper, class_id)
            save_merge(workspace, id, merge_rows(workspace, id, rows, overwrite=False))


def answers(version, student):
    for place, question in enumerate(version.questions):
        yield "ABCD"[(question.key + ((place + student) % 4 == 0)) % 4]


def pages():
    from examsmith.api.workspace import Workspace, delete
    from examsmith.web.app import create_app

    fill(workspace := Workspace(Path("workspace")))
    for id in range(100, 120):
        delete(workspace, "students", id)
    client = create_app(history="history.sqlite", workspace=workspace.folder).test_client()
    ask = partial(request, client)
    for address in (
        "/", "/?q=class+7&page=2", "/papers/1", "/papers/1/again", "/papers/1/grid",
        "/papers/1/results", "/papers/1/students/1", "/papers/1/scans", "/classes/1",
        "/classes/1/term", "/classes/1/delete", "/students/1", "/worksheet", "/exam", "/marking",
        "/trash", "/backup",
    ):  # fmt: skip
        yield timed(f"`{address}`", partial(ask, address), 0.5)
    numbers = iter(range(10**6))

    def again():
        ask("/papers/1/again", {"class": 2, "named": 1, "title": f"Exam {next(numbers)}"})

    yield timed("Giving a paper to another class", again, runs=3)
    yield timed("A backup", lambda: ask("/backup", {}), runs=1)

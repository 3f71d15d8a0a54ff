"""The web app's marking pages, with 200 papers and 2,000 students kept."""

import random
from functools import partial
from io import BytesIO
from pathlib import Path

import examsmith
from examsmith.api.workspace import Workspace, add_class, add_paper
from examsmith.paper.student import Student
from examsmith.web.app import create_app
from in_process import request, timed

CHANCE = random.Random(1)


def responses(paper, names):
    def answer(question):
        if not question.options:
            return question.answer.text
        return "ABCD"[question.key if CHANCE.random() < 0.6 else CHANCE.randrange(4)]

    lines = [["name", "version", *map(str, range(1, len(paper.versions[0].questions) + 1))]]
    for place, name in enumerate(names):
        version = paper.versions[place % len(paper.versions)]
        lines.append([name, version.label, *map(answer, version.questions)])
    return BytesIO("\n".join(map(",".join, lines)).encode()), "answers.csv"


def pages():
    workspace = Workspace(Path("marking-workspace"))
    client = create_app(workspace=workspace.folder).test_client()
    ask = partial(request, client)
    # The first class has 120 students and ten long exams. Only its papers are marked.
    long = examsmith.exam("bigdata-analysis", versions=4)
    short = examsmith.worksheet("regression", n=10)
    for group in range(20):
        names = [f"Student {group}x{n}" for n in range(99 if group else 120)]
        class_id = add_class(workspace, f"Class {group}", map(Student, names))
        for _ in range(10):
            paper = add_paper(workspace, short if group else long, class_id)
            if not group:
                ask(f"/papers/{paper}/upload", {"responses": responses(long, names)})
    ask("/classes/1/term")
    for job, address in {
        "Marking: the list": "/marking",
        "Report, 120 × 80": "/papers/1/results",
        "Grid, 120 × 80": "/papers/1/grid",
        "A student's page, seen again": "/papers/1/students/1",
        "Term, 120 students × 10 exams": "/classes/1/term",
        "Term, one student": "/classes/1/term/1",
    }.items():
        yield timed(job, partial(ask, address), 0.5)
    students = iter(range(2, 121))
    yield timed("Another student's page", lambda: ask(f"/papers/1/students/{next(students)}"), 0.5)
    names = iter(range(10**6))

    def edit():
        name = f"Late {next(names)}"
        ask("/papers/1/grid", json=[{"key": name, "column": 0, "old": "", "new": name}])

    yield timed("Saving a cell", edit, 0.5)
    yield timed(
        "The report after a change", lambda: (edit(), ask("/papers/1/results")), 0.5, runs=3
    )

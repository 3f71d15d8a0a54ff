"""A small workspace with a bit of everything, for the tests of keeping it."""

import sqlite3
from contextlib import closing

import examsmith
from classroom import letter
from examsmith.api import workspace as api
from examsmith.api.responses import Row, merge_rows, save_merge
from examsmith.api.results import report_of
from examsmith.api.reusing import Reuse, use_again
from examsmith.api.workspace import Student

CLASS_1 = [
    Student("Zenobia Quill", "20270001"),
    Student("김하늘빛", "20270002"),
    Student("Ovid Wray"),
]
CLASS_2 = [Student("Ignatius Pike", "20270051"), Student("박새벽별", "20270052")]
QUESTION = 'title = "Mine"\ncalculation = "mse"\n'


def fill(workspace):
    """Classes 1 and 2; paper 1 is unnamed, and papers 2 and 3 are theirs, named and marked."""
    paper = examsmith.worksheet("recall", n=3, kind="choice", versions=2, seed=10**14)
    api.add_paper(workspace, paper)
    for title, students in (("Class 1", CLASS_1), ("Class 2", CLASS_2)):
        group = api.new_class(workspace, title, students)
        mark(workspace, use_again(workspace, 1, Reuse(group, is_named=True)), students)
    (workspace.questions / "exams").mkdir(parents=True)
    (workspace.questions / "exams" / "내 시험.txt").write_text(QUESTION, encoding="utf-8")


def mark(workspace, id, students):
    """Everyone has every answer right."""
    versions = api.record_of(workspace, id).versions
    rows = [
        Row(*student, version.label, tuple(map(letter, version.questions)))
        for student, version in zip(students, versions, strict=True)
    ]
    save_merge(workspace, id, merge_rows(workspace, id, rows, overwrite=False))
    report_of(workspace, id, "en")


def files_with(folder, text):
    return [p.name for p in folder.rglob("*") if p.is_file() and text.encode() in p.read_bytes()]


def contents(workspace):
    """Every row, but for revisions, and every file."""
    with closing(sqlite3.connect(workspace.database)) as db:
        db.row_factory = sqlite3.Row
        tables = db.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        rows = {
            table: [dict(row) | {"revision": 0} for row in db.execute(f"SELECT * FROM {table}")]
            for (table,) in tables
            if table != "sqlite_sequence"
        }
    paths = [*workspace.files.iterdir(), *workspace.questions.rglob("*.*")]
    return rows, {path.relative_to(workspace.folder): path.read_bytes() for path in paths}

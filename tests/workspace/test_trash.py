"""Deleting asks, can be undone, and then leaves no trace of a student."""

import gc
import re
from io import BytesIO
from time import time
from types import FunctionType, ModuleType
from typing import get_args

import pytest
from examsmith.api import grid, results
from examsmith.api import workspace as api
from examsmith.api.results import marks_of, report_of
from examsmith.api.reusing import Reuse, use_again
from examsmith.api.workspace import Student
from examsmith.scanning.model import Reason, UnreadPage
from examsmith.workspace import papers, scanned_rows, trash
from examsmith.workspace.scans import add_unread, unread_of
from term import CLASS_1, CLASS_2, contents, files_with, mark

DAY = 24 * 3600


def erase_now(client, item):
    client.post(f"/{item}/delete")
    asked = client.get(f"/trash/{item}").text
    form = dict(re.findall(r'name="(item|copies)" value="([^"]+)"', asked))
    assert "Erased for good" in client.post(f"/trash/{item}", data=form, follow_redirects=True).text


def traces(workspace, student):
    return [name for text in student if text for name in files_with(workspace.folder, text)]


@pytest.mark.parametrize("item", ["classes/1", "students/2", "papers/2", "drafts/1"])
def test_asking_changes_nothing_and_undoing_brings_all_back(filled, client, item):
    client.post("/drafts")
    before = contents(filled)
    assert "30 days" in client.get(f"/{item}/delete").text
    assert contents(filled) == before
    client.post(f"/{item}/delete")
    assert client.get(f"/{item}").status_code == 404
    assert client.post(f"/trash/{item}/undo", follow_redirects=True).status_code == 200
    assert contents(filled) == before


def test_a_class_says_what_goes_with_it_and_a_paper_deleted_before_stays_deleted(filled, client):
    assert re.search(r"\(3\).*papers \(1\).*responses \(3\)", client.get("/classes/1/delete").text)
    api.delete(filled, "papers", 2)
    api.delete(filled, "classes", 1)
    assert [one.kind for one in api.list_deleted(filled)] == ["classes"]
    api.undelete(filled, "classes", 1)
    assert [(one.kind, one.id) for one in api.list_deleted(filled)] == [("papers", 2)]


def test_erasing_a_class_leaves_no_trace_in_any_file(filled, client, cli):
    cli("backup", "one.zip", "--workspace", filled.folder)
    cli("restore", "one.zip", "--workspace", filled.folder)  # It sets a copy aside.
    with client.post("/papers/2", data={"format": "md"}):
        pass
    refused = {"title": "Class 2", "roster": (BytesIO(CLASS_1[0].name.encode()), "list.txt")}
    assert "already" in client.post("/classes/new", data=refused).text  # The upload is kept.
    filled.add_file(2, "scan", "jpg", [CLASS_1[1].name.encode()])
    client.post("/classes/1/delete", data={"keep": "1"})
    assert all(traces(filled, one) for one in CLASS_1)
    erase_now(client, "classes/1")
    assert not any(traces(filled, one) for one in CLASS_1)
    assert [result.student for result in marks_of(filled, 3).students] == CLASS_2
    copy = api.record_of(filled, api.list_papers(filled)[0].id)
    assert [(one.label, one.student) for one in copy.versions] == [("A", None), ("B", None)]


def test_erasing_a_student_under_any_of_their_names_keeps_the_others_marks(filled, client):
    code, renamed = api.get_paper(filled, 2).code, Student("Zenobia Thorn", "20279999")
    api.edit_student(filled, 1, 1, *renamed)
    later = use_again(filled, 1, Reuse(1, is_named=True))
    mark(filled, later, [renamed, *CLASS_1[1:]])
    api.delete(filled, "papers", later)
    erase_now(client, "students/1")
    assert not traces(filled, CLASS_1[0]) + traces(filled, renamed)
    assert "Zenobia" not in report_of(filled, 2, "en")
    sat = [(one.student, one.score) for one in marks_of(filled, 2).students if not one.absent]
    assert sat == [(CLASS_1[1], 3), (CLASS_1[2], 3)]
    assert api.record_of(filled, 2).code == code


@pytest.mark.parametrize(
    ("students", "left"),
    [
        ([Student("Ann Lee", "1"), Student("Ann Lee", "2")], [("Ann Lee", "2")]),
        ([Student("Ann Lee", "1"), Student("Bo Lee", "2")], [("Bo Lee", "2")]),
        ([Student("James Thomas"), Student("Thomas James")], [("Thomas James", "")]),
        ([Student("Min-su Kim"), Student("Minsu Kim")], [("Minsu Kim", "")]),
    ],
)
def test_a_namesake_keeps_their_marks(filled, client, students, left):
    group = api.new_class(filled, "Class 3", students)
    mark(filled, paper := use_again(filled, 1, Reuse(group, is_named=True)), students)
    erase_now(client, f"students/{min(api.students_of(filled, group))}")
    assert [one.student for one in marks_of(filled, paper).students if not one.absent] == left


def test_answers_under_a_name_in_another_order_are_erased_too(filled, client):
    api.file_under(filled, 1, 1)
    mark(filled, 1, [Student("Quill, Zenobia"), Student("Wray Ovid")])
    erase_now(client, "students/1")
    assert not files_with(filled.folder, "Zenobia")
    assert [one.student.name for one in marks_of(filled, 1).students] == ["Wray Ovid"]


def test_one_who_was_removed_and_added_again_keeps_their_marks(filled):
    api.delete(filled, "students", 1)
    api.join_class(filled, 1, CLASS_1[:1])
    api.erase(filled, api.list_deleted(filled))
    assert [one.student for one in marks_of(filled, 2).students] == CLASS_1


def test_it_is_erased_after_thirty_days_and_not_before(filled, monkeypatch):
    api.delete(filled, "classes", 2)
    for days, is_left in ((29.9, True), (30.1, False)):
        monkeypatch.setattr(trash, "time", lambda days=days: time() + days * DAY)
        api.erase_expired(filled)
        assert bool(traces(filled, CLASS_2[0])) == is_left


def test_a_class_takes_a_moved_student_off_their_former_papers_and_says_so(filled, client):
    api.edit_student(filled, 1, 1, *CLASS_1[0], to=2)
    assert re.search("other classes: Zenobia Quill", client.get("/classes/2/delete").text)
    erase_now(client, "classes/2")
    assert not traces(filled, CLASS_1[0])
    assert [one.student for one in marks_of(filled, 2).students] == CLASS_1[1:]


def test_unread_photos_that_are_named_after_a_student_are_forgotten(filled, client):
    others = ["IMG_0001.jpg", "20270002.jpg", "Zenobia Pike.jpg"]
    for file in ["quill_zenobia.JPG", "ZenobiaQuill (2).png", "20270001-p2.jpg", *others]:
        add_unread(filled, 2, UnreadPage(file, None, get_args(Reason)[0], ""))
    erase_now(client, "students/1")
    assert [one.file for one in unread_of(filled, 2)] == others


def test_what_a_restore_set_aside_is_erased_on_the_same_day(filled, cli, monkeypatch):
    monkeypatch.setattr(trash, "time", lambda: time() - 20 * DAY)
    api.delete(filled, "students", 1)
    cli("backup", "one.zip", "--workspace", filled.folder)
    cli("restore", "one.zip", "--workspace", filled.folder)
    monkeypatch.setattr(trash, "time", lambda: time() + 11 * DAY)
    api.erase_expired(filled)
    assert api.replaced_copies(filled)
    assert not traces(filled, CLASS_1[0])


def test_the_servers_caches_forget_an_erased_student(filled, client):
    def is_cached(name):
        waiting = [
            one for module in (grid, papers, results, scanned_rows) for one in vars(module).values()
        ]
        seen = set()
        for one in waiting:
            if id(one) not in seen and not isinstance(one, (type, ModuleType, FunctionType)):
                seen.add(id(one))
                waiting += gc.get_referents(one)
        return any(name in one for one in waiting if type(one) is str)

    for page in ("grid", "scans", "hand-back", "students/1"):
        assert client.get(f"/papers/2/{page}").status_code == 200
    assert is_cached("Zenobia")
    erase_now(client, "students/1")
    assert not is_cached("Zenobia")

"""Students join, are renamed, move and leave, while papers keep the names that were printed."""

import re
from io import BytesIO
from time import time

import pytest
from classroom import letter
from examsmith.api import workspace as api
from examsmith.api.class_trends import term_of
from examsmith.api.grid import Edit, grid_of, save_cells
from examsmith.api.responses import merge_rows, save_merge
from examsmith.api.results import NotMarkedError, marks_of
from examsmith.api.workspace import Student
from examsmith.workspace import trash
from examsmith.workspace.responses import rows_of
from examsmith.workspace.scanned_rows import scans_of
from term import CLASS_1, files_with

LATE = Student("Lena Late", "20270009")


def edit(client, workspace, id, student, **form):
    revision = api.get_class(workspace, api.get_student(workspace, id)[0]).revision
    return client.post(f"/students/{id}", data={**student._asdict(), "revision": revision, **form})


def erase(workspace, id):
    api.delete(workspace, "students", id)
    api.erase(workspace, api.list_deleted(workspace))


def type_in(workspace, student):
    cells = [*student, "A", *map(letter, api.record_of(workspace, 2).versions[0].questions)]
    save_cells(workspace, 2, [Edit(student.name, i, "", text) for i, text in enumerate(cells)])
    return cells


def term_rows(workspace, class_id=1):
    return [(one.student, one.mean) for one in term_of(workspace, class_id, "en").students]


def test_a_latecomer_is_offered_and_marked_but_a_stranger_is_not(filled, client):
    api.join_class(filled, 1, [LATE])
    assert [Student(*row.cells[:2]) for row in grid_of(filled, 2).rows] == [*CLASS_1, LATE]
    assert scans_of(filled, 2).missing == [LATE]
    cells = type_in(filled, LATE)
    assert term_rows(filled)[-1] == (LATE, 100)
    sheet = BytesIO(f"name,student number,version,1,2,3\n{','.join(cells)}".encode()), "late.csv"
    assert client.post("/papers/2/upload", data={"responses": sheet}).status_code == 303
    edit(client, filled, 6, Student("Lena Later", "7"), **{"class": 2})
    assert marks_of(filled, 2).students[-1].score == 3
    type_in(filled, Student("Sam Stranger"))
    with pytest.raises(NotMarkedError):
        marks_of(filled, 2)


def test_a_renamed_student_keeps_one_row_and_is_handed_back_by_the_new_name(filled, client):
    now = Student("Zena Marsh", "20279999")
    edit(client, filled, 1, Student("Zena Quill", "20270001"))
    edit(client, filled, 1, now)
    assert term_rows(filled) == [(now, 100), (CLASS_1[1], 100), (CLASS_1[2], 100)]
    book = "Student,ID,SIS User ID,SIS Login ID,Section\n    Points Possible,,,,\n"
    book += "Zena Marsh,1,20279999,z,s"
    form = {"gradebook": (BytesIO(book.encode()), "book.csv"), "download": "yes"}
    with client.post("/papers/2/hand-back?task=gradebook", data=form) as filled_in:
        assert float(filled_in.text.strip().rpartition(",")[2]) == 3
    save_cells(filled, 2, [Edit("row-1", 3, rows_of(filled, 2)[0].answers[0], "*")])
    client.post("/papers/2/hand-back?task=retake", data={"below": "90"})
    [retake] = api.record_of(filled, 4).versions
    assert (retake.student, retake.student_number) == now


def test_a_moved_student_leaves_their_marks_behind_and_is_erased_from_both(filled, client):
    taken = Student("Zenobia Quill", "20270051")
    assert edit(client, filled, 1, taken, **{"class": 2}).status_code == 422
    edit(client, filled, 2, CLASS_1[1])
    edit(client, filled, 1, CLASS_1[0], **{"class": 2})
    assert edit(client, filled, 1, Student("Stale"), revision=2).status_code == 422
    assert [*api.students_of(filled, 2).values()][2:] == [CLASS_1[0]]
    assert term_rows(filled)[-1] == (CLASS_1[0], 100)
    assert [one.id for one in api.loss_of(filled, "students", 1).papers] == [3, 2]
    erase(filled, 1)
    assert files_with(filled.folder, "Zenobia") == []
    assert marks_of(filled, 2).missing == scans_of(filled, 2).missing == []
    assert [Student(*row.cells[:2]) for row in grid_of(filled, 2).rows] == CLASS_1[1:]


def remove_first(workspace):
    merge = merge_rows(workspace, 2, rows_of(workspace, 2)[1:])
    save_merge(workspace, 2, merge, remove_others=True)


def test_answers_that_an_upload_removed_come_back_from_the_report(filled, client):
    def undo():
        report = client.get("/papers/2/results").text
        form = dict(re.findall(r'name="(revision|row)" value="(\d+)"', report))
        return client.post("/papers/2/removed", data=form)

    remove_first(filled)
    assert marks_of(filled, 2).missing == [CLASS_1[0]]
    undo()
    assert [one.score for one in marks_of(filled, 2).students] == [3, 3, 3]
    remove_first(filled)
    type_in(filled, CLASS_1[1])
    save_cells(filled, 2, [Edit(CLASS_1[1].name, 2, "A", "B")])
    assert "has other answers now" in undo().text


def test_removed_answers_go_with_their_student_or_after_thirty_days(filled, client, monkeypatch):
    remove_first(filled)
    erase(filled, 1)
    assert files_with(filled.folder, "Zenobia") == []
    remove_first(filled)
    assert not api.erase_expired(filled)
    assert "answers removed" in client.get("/papers/2/results").text
    monkeypatch.setattr(trash, "time", lambda: time() + 31 * 24 * 3600)
    assert api.erase_expired(filled)
    assert "answers removed" not in client.get("/papers/2/results").text


def test_the_report_follows_the_class_list_and_the_language_of_its_page(filled, client):
    def names():
        return re.findall(r'<a href="students/\d+">(.*?)</a>', client.get("/papers/1/results").text)

    api.file_under(filled, 1, 1)
    answers = [*map(letter, api.record_of(filled, 1).versions[0].questions)]
    for student in [LATE, *CLASS_1[::-1]]:
        cells = enumerate([*student, "A", *answers])
        save_cells(filled, 1, [Edit(student.name, i, "", text) for i, text in cells])
    assert names() == [one.name for one in [*CLASS_1, LATE]]
    api.edit_student(filled, 1, 1, *CLASS_1[0], to=2)
    assert names() == [one.name for one in [*CLASS_1[1:], LATE, CLASS_1[0]]]
    client.post("/language", data={"lang": "ko"})
    report = client.get("/papers/1/results").text
    assert ("<dt>평균</dt>" in report, "<dt>Mean</dt>" in report, "①" in report) == (
        True,
        False,
        False,
    )


def test_the_term_marks_a_stopped_paper_once_its_stranger_has_joined(filled):
    type_in(filled, LATE)
    assert term_of(filled, 1, "en").stopped
    api.join_class(filled, 1, [LATE])
    assert term_rows(filled)[-1] == (LATE, 100)

"""Marking by scan in the web app."""

import json
import re
from io import BytesIO

import pytest
from examsmith.api.results import OpenDoubtsError, fix_answer, marks_of
from examsmith.api.workspace import Workspace, add_class, add_paper, get_paper, join_class
from examsmith.paper.record import record_chunks
from examsmith.paper.student import Student
from examsmith.workspace.erase_student import erase_student
from examsmith.workspace.responses import Row, changing, put_row, remove_row, rows_of
from examsmith.workspace.scanned_rows import scans_of
from msgspec.structs import replace
from pages import assert_usable
from playwright.sync_api import expect
from scanned_class import CLASS, picks, pile, position, quiz
from serving import serving


def kept(workspace, paper=None):
    return add_paper(workspace, paper or quiz()[0], add_class(workspace, "Class 1", CLASS))


def send(client, paper, files, **more):
    data = {"scans": [(BytesIO(content), name) for name, content in files.items()]}
    return client.post(f"/papers/{paper}/scans", data=data, **more)


def decide(client, workspace, paper, kind, **form):
    step = next(one for one in scans_of(workspace, paper).steps if one.kind == kind and one.is_open)
    return client.post(
        f"/papers/{paper}/scans/review/{step.key}", data={"state": step.state} | form
    )


def scores(workspace, paper):
    return {one.student.name: one.score for one in marks_of(workspace, paper).students}


def test_a_class_is_scanned_and_settled_by_keyboard_across_a_restart(page, tmp_path):
    paper, workspace = quiz()[0], Workspace(tmp_path / "examsmith")
    id, first = kept(workspace), paper.versions[0]

    def press(key, heading, typed=""):
        expect(page.locator("h1")).to_have_text(heading)
        page.wait_for_load_state()
        if typed:  # A browser may focus the field only after the page has loaded.
            expect(page.locator("[autofocus]")).to_be_focused()
        page.keyboard.type(typed)
        with page.expect_navigation():
            page.keyboard.press(key)

    with serving(tmp_path, page=page) as address:
        page.goto(f"{address}/marking")
        page.locator(".listing a").first.click()
        page.get_by_role("link", name="Mark by scan").click()
        files = [{"name": n, "mimeType": "image/jpeg", "buffer": c} for n, c in pile().items()]
        page.set_input_files("#scans", [*files[:4], files[0] | {"name": "x.jpg", "buffer": b"x"}])
        page.get_by_role("button", name="Read the sheets").click()
        expect(page.locator("main")).to_contain_text("Pages added: 4.")
        expect(page.locator("main")).to_contain_text("x.jpg This is not a PDF")
        assert_usable(page)
        page.goto(f"{address}/papers/{id}/results")
        page.get_by_role("link", name="Settle the doubts").click()
        assert_usable(page)
        press("Enter", "Whose sheet is it?", "Dee")
        assert_usable(page)
        press("2", "One student, several sheets")
    with serving(tmp_path, page=page) as address:
        page.goto(f"{address}/papers/{id}/scans/review")
        press("u", f"Question {position(first, 'number') + 1}")
        press("p", "One student, several sheets")
        expect(page.locator("#listed")).to_be_focused()
        page.keyboard.press("Escape")  # In the class list, a letter only finds a student.
        press("n", "Whose sheet is it?")
        press("1", "One student, several sheets")
        typed = position(first, "number")
        steps = {
            f"Question {typed + 1}": first.questions[typed].answer.text,
            f"Question {position(first, 'written') + 1}": "1",
        }
        while (heading := page.locator("h1").inner_text()) != "Mark by scan":
            assert_usable(page)
            if heading in steps:
                press("Enter", heading, steps[heading])
            else:
                press("abcd"[paper.versions[1].questions[picks(1)[0]].key], heading)
        page.get_by_role("link", name="See the results").click()
        page.get_by_role("link", name=re.compile("Ann Lee")).first.click()
        expect(page.locator("svg.marked-sheet path.key")).to_have_count(2)
        assert_usable(page)
    assert scores(workspace, id) == {"Ann Lee": 13, "Bo Kim": 14, "Dee Roy": 12}


def test_the_upload_reports_each_page_and_adds_none_twice(client, workspace):
    paper, files = kept(workspace), dict(list(pile().items())[:2])
    for _ in range(2):
        reply = send(client, paper, files, headers={"Accept": "application/x-ndjson"})
        lines = list(map(json.loads, reply.text.splitlines()))
        assert lines[-2:] == [{"done": 2, "total": 2}, {"ended": True, "problem": None}]
    assert "Pages added: 2. Already here: 2." in client.get(f"/papers/{paper}/scans").text
    with pytest.raises(OpenDoubtsError):
        marks_of(workspace, paper)


def test_a_bad_or_stale_decision_is_not_saved(client, workspace):
    send(client, paper := kept(workspace), {"ann.jpg": pile()["1.JPG"]})
    for step in scans_of(workspace, paper).steps:
        address = f"/papers/{paper}/scans/review/{step.key}"
        for text in ("", "well done", "3/0"):
            assert client.post(address, data={"state": "?", "text": text}).status_code == 422
        assert client.post(address, data={"state": "?", "text": "1"}).status_code == 303
        assert "another tab" in client.post(address, data={"state": "?", "text": "2"}).text
    assert scores(workspace, paper) == {"Ann Lee": 11}


def test_a_sheet_follows_its_row_and_keeps_its_fixes_when_retaken(client, workspace):
    paper, content = kept(workspace), pile()["10.jpeg"]
    with changing(workspace, paper, None):
        put_row(workspace, paper, Row(*CLASS[1], "", ("",) * 9))
    send(client, paper, {"bo.jpg": content})
    [row], missed = rows_of(workspace, paper), picks(0)[-1]
    key = "ABCD"[quiz()[0].versions[0].questions[missed].key]
    fix_answer(workspace, paper, get_paper(workspace, paper).revision, row.id, f"{missed + 1}", key)
    send(client, paper, {"again.jpg": content})
    again = scans_of(workspace, paper).sheets[1].ids
    decide(client, workspace, paper, "twins", keep=again[0])
    assert scores(workspace, paper) == {"Bo Kim": 10}
    with changing(workspace, paper, None):
        put_row(workspace, paper, replace(rows_of(workspace, paper)[0], name="Eve", number="9"))
    send(client, paper, {"bo.png": pile()["2.png"]})
    decide(client, workspace, paper, "answer", choice="")
    sheets = {one.student.name: one.sheet.pages for one in marks_of(workspace, paper).students}
    assert sheets == {"Eve": (*again,), "Bo Kim": scans_of(workspace, paper).sheets[1].ids}
    with changing(workspace, paper, None):
        remove_row(workspace, paper, row.id)
    assert scores(workspace, paper) == {"Bo Kim": 12}
    client.post(f"/papers/{paper}/scans/put-back", data={"page": again[0]})
    assert scores(workspace, paper) == {"Bo Kim": 12, "Eve": 8}


def test_the_pages_of_a_long_sheet_join_once_their_student_is_known(client, workspace):
    paper = kept(workspace, quiz(written=3)[0])
    front, back = pile(long=True).items()
    send(client, paper, dict([front]))
    [step] = scans_of(workspace, paper).steps
    assert "A page is missing" in client.get(f"/papers/{paper}/scans/review/{step.key}").text
    decide(client, workspace, paper, "missing", choice="")
    assert scores(workspace, paper) == {"Ann Lee": 14}
    send(client, paper, dict([back]))
    decide(client, workspace, paper, "student", listed=json.dumps(CLASS[0]))
    decide(client, workspace, paper, "answer", choice="2")
    [result] = marks_of(workspace, paper).students
    assert (result.student, result.score, len(result.sheet.pages)) == (Student(*CLASS[0]), 16, 2)


def test_erasing_a_student_erases_their_scan_and_no_others(client, workspace):
    paper = kept(workspace)
    send(client, paper, {name: pile()[name] for name in ("1.JPG", "2.png")})
    for _ in range(3):
        decide(client, workspace, paper, "answer", choice="1")
    erase_student(workspace, 1)
    workspace.sweep()
    assert list(scores(workspace, paper)) == ["Bo Kim"]
    assert len(list(workspace.files.glob("*.jpg"))) == 1


def test_a_student_who_joins_the_class_list_settles_their_sheet(client, workspace):
    send(client, paper := kept(workspace), {"late.jpg": pile()["late.jpg"]})
    assert "777" in client.get(f"/papers/{paper}/scans/review", follow_redirects=True).text
    join_class(workspace, 1, [Student("Eve", "777")])
    assert scores(workspace, paper) == {"Eve": 10}


def test_the_marking_page_takes_a_record_from_outside_to_scan(client):
    record = BytesIO(b"".join(record_chunks(quiz()[0]))), "record.json"
    assert client.post("/marking/scans", data={"record": record}).location == "/papers/1/scans"

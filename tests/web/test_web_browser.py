"""A teacher and a student use the real server in Chromium."""

import re
import sqlite3
from contextlib import closing
from io import BytesIO

import examsmith
import openpyxl
import pytest
from examsmith.paper.record import record_chunks
from pages import assert_usable
from playwright.sync_api import expect
from serving import only, record_in, serving, unzipped

# One question with known numbers: the errors are 2, -3 and 2, so SSE is 17 and MSE is 5.67.
KNOWN = """
title = "Three days"
calculation = "mse"
[questions.days]
story = "The actual values are {{ actual }}, and the predictions {{ predicted }}."
draw = { actual = "[12, 25, 35]", predicted = "[10, 28, 33]" }
"""


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    (folder / "bank").mkdir()
    (folder / "bank" / "days.toml").write_text(KNOWN, encoding="utf-8")
    return folder


@pytest.fixture(scope="module")
def address(home):
    with serving(home, "--bank", home / "bank") as found:
        yield found


@pytest.fixture
def page(page):
    """It also fails if the Content-Security-Policy blocks anything of ours."""
    blocked = []
    page.on("console", lambda m: "Content Security Policy" in m.text and blocked.append(m.text))
    yield page
    assert not blocked


def press(page, name, within=None):
    place = within or page
    control = place.get_by_role("button", name=name).or_(place.get_by_role("link", name=name))
    with page.expect_navigation():
        control.last.press("Enter")


def type_in(page, text):
    expect(page.locator("#answer")).to_be_focused()
    page.fill("#answer", text)
    with page.expect_navigation():
        page.keyboard.press("Enter")


def download(page):
    with page.expect_download() as started:
        page.click(".buttons .main")
    return unzipped(started.value.path().read_bytes())


def upload(page, field, name, content):
    page.set_input_files(f"#{field}", {"name": name, "mimeType": "text/plain", "buffer": content})


def shown(page):
    return [one.inner_html() for one in page.locator(".asked").all()]


def answers(home):
    with closing(sqlite3.connect(home / "examsmith" / "history.sqlite")) as db:
        return db.execute("SELECT given, mark, mistakes FROM answers").fetchall()


def test_a_teacher_browses_the_bank(page, address):
    page.goto(address)
    assert_usable(page)
    press(page, "Bank")
    page.get_by_role("searchbox").fill("squared")
    press(page, "Search", page.get_by_role("search"))
    assert_usable(page)
    press(page, "(mean squared error)")
    first = shown(page)
    press(page, "Redraw")
    assert shown(page) != first
    press(page, "Faulty step")
    expect(page.get_by_text("Try your own numbers")).to_have_attribute("href", "/live/mse")
    assert_usable(page)


def test_a_teacher_marks_an_exam_in_korean(page, address):
    page.goto(address)
    press(page, "한국어")
    paper = examsmith.exam("model-evaluation", roster=["김민수", "<i>Ann</i>"], lang="ko")
    exam = {"exam-record.json": b"".join(record_chunks(paper))}
    first, second = record_in(exam)["versions"]
    assert (first["student"], second["student"]) == ("김민수", "<i>Ann</i>")

    def row(version, wrong):
        keys = [[o["correct"] for o in q["options"]].index(True) for q in version["questions"]]
        picks = [(key + (i < wrong)) % 4 + 1 for i, key in enumerate(keys)]
        return ",".join(map(str, [version["student"], version["label"], *picks]))

    header = ",".join(map(str, ["name", "version", *range(1, 26)]))
    responses = "\n".join([header, row(first, 0), row(second, 2)])
    page.goto(f"{address}/marking")
    upload(page, "record", "record.json", only(exam, "-record.json"))
    upload(page, "responses", "답안.csv", responses.replace(",B,", ",Z,").encode())
    press(page, "채점하기")
    expect(page.get_by_role("alert")).to_contain_text("답안.csv 3행")
    assert_usable(page)
    upload(page, "responses", "답안.csv", responses.encode())
    press(page, "채점하기")
    expect(page.locator(".facts")).to_contain_text("24.0 / 25")
    assert_usable(page)
    results = download(page)
    rows = list(openpyxl.load_workbook(BytesIO(only(results, "-scores.xlsx"))).active.values)
    assert [one[:3] for one in rows[1:]] == [("김민수", "A", 25), ("<i>Ann</i>", "B", 23)]
    assert record_in(results) == record_in(exam)
    pages = sorted(name for name in results if not name.startswith("teacher/"))
    assert pages == ["students/i-Ann-i-B.html", "students/김민수-A.html"]
    press(page, "<i>Ann</i>")
    expect(page.locator(".missed")).to_have_count(2)
    assert_usable(page)


def test_a_student_drills_by_keyboard_and_sees_their_progress(page, address, home):
    def start(kind):
        page.goto(f"{address}/drill?only=days")
        page.get_by_text("Kinds and difficulty").press("Enter")
        page.check(f"[name=kind][value={kind}]")

    start("number")
    assert_usable(page)
    press(page, "Start the drill")
    type_in(page, "five")
    expect(page.get_by_role("alert")).to_contain_text("five")
    expect(page.locator("#answer")).to_have_value("five")
    press(page, "Hint")
    assert "5.67" not in page.content()
    assert_usable(page)
    type_in(page, "17")
    expect(page.locator(".verdict")).to_be_focused()
    expect(page.locator(".verdict")).to_contain_text("not dividing")
    expect(page.locator(".answer")).to_contain_text("5.67")
    page.reload()
    assert_usable(page)
    assert answers(home) == [("17", "wrong", "no_division")]
    press(page, "Next question")
    expect(page.get_by_role("alert")).to_contain_text("no new question")

    start("choice")
    press(page, "Start the drill")
    press(page, "Step by step")
    type_in(page, "2, -3, 2")
    type_in(page, "4, -9, 4")
    expect(page.locator(".step.wrong")).to_contain_text("Step 2 is not right")
    assert_usable(page)
    type_in(page, "17")
    press(page, re.compile(r"^[A-D] ?5\.67$"))
    expect(page.locator(".verdict")).to_contain_text("A step went wrong")
    assert len(answers(home)) == 2

    press(page, "Finish")
    expect(page.locator("main")).to_contain_text("0 of 2 right")
    expect(page.locator(".rows")).to_contain_text("not dividing")
    assert_usable(page)


def test_a_running_job_shows_and_is_not_sent_twice(page, address):
    page.goto(f"{address}/exam")
    sent = page.evaluate("""() => {
        const sent = [];
        addEventListener("submit", (event) => {
            sent.push(!event.defaultPrevented);
            event.preventDefault();
        });
        for (const _ of "12") document.querySelector("button.main").click();
        return sent;
    }""")
    assert sent == [True, False]
    expect(page.get_by_role("status").last).to_contain_text("Drawing the questions")

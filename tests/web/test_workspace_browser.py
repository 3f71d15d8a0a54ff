"""A teacher's term in Chromium, with a restart in the middle."""

from io import BytesIO

import openpyxl
import pytest
from classroom import letter
from examsmith.api.workspace import Workspace, record_of
from pages import assert_usable
from playwright.sync_api import expect
from serving import only, record_in, serving, unzipped


def press(page, name, role="button"):
    with page.expect_navigation():
        page.locator("main").get_by_role(role, name=name).first.press("Enter")


def download(page, format):
    for box in page.locator("[name=format]").all():
        box.set_checked(box.get_attribute("value") == format)
    with page.expect_download() as started:
        page.get_by_role("button", name="Download the zip").press("Enter")
    expect(page.locator("#download")).to_contain_text("Downloaded.")
    return unzipped(started.value.path().read_bytes())


def upload(page, field, name, content):
    page.set_input_files(f"#{field}", {"name": name, "mimeType": "text/plain", "buffer": content})


def switch_language(page):
    with page.expect_navigation():
        page.click("#language button")


def test_an_exam_for_class_1_is_given_to_class_2_after_a_restart(page, tmp_path):
    with serving(tmp_path) as address:
        assert page.goto(address).status == 403
        assert_usable(page)
        page.goto((tmp_path / "examsmith" / "examsmith-server" / "open.html").as_uri())
        page.wait_for_url(f"{address}/")
        press(page, "New class", "link")
        page.fill("#names", "Ann Ames\nBo Burr\nCy Cole")
        page.fill("#title", "Class 1")
        assert_usable(page)
        press(page, "Add the class")
        expect(page.locator(".students li")).to_have_count(3)
        assert_usable(page)
        page.goto(f"{address}/exam")
        press(page, "Draw the questions")
        page.select_option("[name=class]", "1")
        page.fill("[name=versions]", "2")
        with page.expect_navigation():
            page.press("[value=finish]", "Enter")
        first = download(page, "html")
        assert_usable(page)

    with serving(tmp_path, "--port", address.rpartition(":")[2]):
        assert record_in(download(page, "docx")) == record_in(first)  # In the tab that was open.
        press(page, "Give it to another class", "link")
        press(page, "New class", "link")
        upload(
            page, "roster", "2반.csv", "학번,이름\n1,김민수\n2,이서연\n3,박지호\n".encode("cp949")
        )
        press(page, "Add the class")
        expect(page.locator(".notice")).to_contain_text("이서연")
        assert_usable(page)
        press(page, "Make the paper")
        second = download(page, "md")
        assert "박지호" in only(second, "-papers.md").decode()
        assert record_in(second)["code"] != record_in(first)["code"]

        book = openpyxl.load_workbook(BytesIO(only(second, "-responses.xlsx")))
        for row, version in enumerate(record_of(Workspace(tmp_path / "examsmith"), 2).versions, 2):
            for column, question in enumerate(version.questions, 4):
                book.active.cell(row, column, letter(question))
        book.save(answers := BytesIO())
        page.goto(f"{address}/papers/2/upload")
        upload(page, "responses", "answers.xlsx", answers.getvalue())
        with page.expect_navigation():
            page.press("button.main", "Enter")
        expect(page.locator(".facts")).to_contain_text("25.0 / 25")
        expect(page.locator(".notice.warning")).to_have_count(0)
        assert "Ames" not in page.content()
        page.goto(address)
        expect(page.locator(".state")).to_have_text(["3 marked, mean 100%", "Not marked"])
        assert_usable(page)


@pytest.fixture
def address(filled, page, tmp_path):
    with serving(tmp_path, "--workspace", filled.folder, page=page) as found:
        yield found


def test_the_language_switch_keeps_what_was_typed_and_deleting_is_undone(page, address):
    page.goto(f"{address}/papers/1/again")
    page.select_option("#class", "2")
    page.uncheck("[name=named]")
    page.check("[value=new]")
    page.fill("#date", "3월 9일")
    switch_language(page)
    expect(page.locator("h1")).to_have_text("다시 쓰기")
    sent = page.evaluate("Object.fromEntries(new FormData(document.querySelector('main form')))")
    assert sent | {"class": "2", "numbers": "new", "date": "3월 9일"} == sent
    assert "named" not in sent

    page.goto(f"{address}/classes/new")
    page.fill("#title", "Class 1")
    upload(page, "roster", "list.txt", b"Eve Eden")
    switch_language(page)
    page.wait_for_function("() => document.getElementById('roster').files.length")
    press(page, "Add the class")
    expect(page.get_by_role("alert")).to_contain_text("already")
    switch_language(page)  # From a form that came back, whose file only the server still has.
    expect(page.locator("#title")).to_have_value("Class 1")
    page.fill("#title", "Class 3")
    press(page, "학급 만들기")
    expect(page.locator(".students")).to_have_text("Eve Eden")

    page.goto(f"{address}/questions/new?editor=text")
    page.locator("textarea").first.fill('title = "Half typed')
    switch_language(page)
    expect(page.locator("textarea").first).to_have_value('title = "Half typed')

    page.goto(f"{address}/papers/2")
    page.uncheck("[value=pdf]")
    page.click("#download button.main")
    expect(page.get_by_role("alert")).to_contain_text("at least one format")
    press(page, "Delete this paper", "link")
    assert_usable(page)
    press(page, "Delete")
    assert_usable(page)
    press(page, "Undo")
    assert page.url == f"{address}/papers/2"
    page.goto(f"{address}/backup")
    assert_usable(page)


def test_the_language_switch_keeps_the_choices_on_a_data_file(page, address):
    page.goto(f"{address}/worksheet/data")
    rows = "".join(f"\n{n},{n + n % 3}" for n in range(12))
    upload(page, "data", "own.csv", f"first,second{rows}".encode())
    page.select_option("#what", "mse")
    with page.expect_navigation():
        page.click("[name=columns]")
    page.select_option("#column-1", "predicted")
    page.locator("details:has([name=mistakes]) summary").click()
    page.locator("[name=mistakes]").nth(1).check()
    page.click("#language button")
    expect(page.locator("html")).to_have_attribute("lang", "ko")
    expect(page.locator("#column-1")).to_have_value("predicted")
    expect(page.locator("#what")).to_have_value("mse")
    expect(page.locator("[name=mistakes]").nth(1)).to_be_checked()
    expect(page.locator("[name=kept_data]")).to_be_checked()

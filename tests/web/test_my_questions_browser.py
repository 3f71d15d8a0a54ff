"""A teacher writes questions in Chromium, and the server restarts meanwhile."""

import socket
import tomllib

from pages import assert_usable
from playwright.sync_api import expect
from serving import serving


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_a_question_is_written_across_a_restart_then_deleted_and_restored(page, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    file = tmp_path / "examsmith" / "questions" / "중간고사_1.toml"
    with serving(tmp_path, "--port", port, page=page) as address:
        page.goto(f"{address}/questions")
        page.get_by_role("link", name="Write a question").click()
        page.get_by_role("textbox", name="Question", exact=True).fill("Is <b> $5 or $6?")
        page.get_by_role("textbox", name="Option 1", exact=True).fill("Five")
        page.get_by_role("textbox", name="Option 2", exact=True).fill("Six")
        expect(page.locator("#messages")).to_contain_text("Mark the one option")
        page.get_by_label("Option 2 is right").check()
        page.get_by_label("Name").fill("중간고사 1")
        expect(page.locator("#preview")).to_contain_text("Is <b> $5 or $6?")
        assert_usable(page)

        page.get_by_label("Several right options").check()
        page.get_by_label("Option 1 is right").check()
        press(page, "한국어")
        expect(page.get_by_role("textbox", name="선택지 2", exact=True)).to_have_value("Six")
        expect(page.locator("[name=right]:checked")).to_have_count(2)
        press(page, "English")
        page.get_by_label("Option 1 is right").uncheck()
        page.get_by_label("One right option").check()
    press(page, "Save")
    expect(page.locator("#failure")).to_contain_text("nothing was saved")

    with serving(tmp_path, "--port", port, page=page):
        press(page, "Save")
        expect(page.locator("#messages")).to_contain_text("The full check found no problems")
        assert tomllib.loads(file.read_text("utf-8"))["fixed"]["main"]["right"] == "Six"

        file.write_text(file.read_text("utf-8") + "# By hand\n", "utf-8")
        page.get_by_label("Points").fill("3")
        press(page, "Save")
        expect(page.locator("#failure")).to_contain_text("another tab or program")
        press(page, "Save mine under another name")
        page.wait_for_url("**-1&saved=1")
        page.get_by_role("link", name="See it in the Bank").click()
        expect(page.locator(".asked")).to_contain_text("Is <b> $5 or $6?")

        page.goto(f"{address}/questions")
        page.get_by_role("link", name="Delete : 중간고사_1", exact=True).click()
        press(page, "Delete")
        expect(page.locator(".undo")).to_contain_text("Deleted 중간고사_1.")
        assert not file.exists()
        assert_usable(page)
        page.locator(".undo button").click()
        page.get_by_role("link", name="중간고사_1", exact=True).click()
        expect(page.get_by_label("Question file")).to_have_value(file.read_text("utf-8"))


def test_a_story_goes_on_in_the_text_editor_with_messages_on_their_lines(page, tmp_path):
    with serving(tmp_path, page=page) as address:
        page.goto(f"{address}/questions/new?model=mae")
        page.get_by_label("From my own ranges").check()
        page.get_by_role("textbox", name="Story", exact=True).fill("A café sold ")
        page.get_by_role("button", name="{{ actual }}").click()
        expect(page.locator("#preview .asked")).to_contain_text("A café sold")
        before = page.locator("#preview .asked").inner_text()
        press(page, "Other numbers")
        expect(page.locator("#preview .asked")).not_to_have_text(before, use_inner_text=True)
        assert_usable(page)

        press(page, "Go on in the text editor")
        box = page.get_by_label("Question file")
        text = box.input_value().replace("{{ actual }}", "{{ actaul }}")
        line = text[: text.index("actaul")].count("\n") + 1
        box.fill(text)
        page.get_by_role("button", name=f"Line {line}").press("Enter")
        expect(box).to_be_focused()
        expect(page.locator("#on-line")).to_contain_text("actaul")
        expect(page.locator(".gutter .faulty")).to_have_text(str(line))
        assert_usable(page)

        press(page, "Save")
        expect(page.locator(".notice")).to_contain_text("Kept as unfinished")
        expect(box).to_have_value(text)

"""Lessons and live pages as a student meets them: offline, and in the web app."""

import html
import re
import threading

import numpy as np
import pytest
from examsmith.api.lessons import list_lessons, write_lesson
from examsmith.bank.catalogue import built_in_bank
from examsmith.draw.data import draw
from examsmith.formula.chance import Chance
from examsmith.lessons import live
from examsmith.web.app import create_app
from pages import assert_usable
from playwright.sync_api import expect
from werkzeug.serving import make_server

BANK = built_in_bank()
CALCULATIONS = [name for name in BANK.paths if BANK.file(name).spec.calculates]
OWN = """
title = "Range"
inputs.values = { shape = "list", label = "<b>Values</b>" }
steps.spread = { is = "max(values) - min(values)", say = "Subtract" }
"""
STORY = """
calculation = "spread"
questions.one = { story = "Some values.", draw.values = "distinct(1, 50, 4)" }
"""


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    return create_app(history=tmp_path_factory.mktemp("lessons") / "history.db")


@pytest.fixture(scope="module")
def address(app):
    server = make_server("127.0.0.1", 0, app, threaded=True)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield f"http://127.0.0.1:{server.port}"
    server.shutdown()
    server.server_close()


@pytest.fixture
def offline(page, tmp_path):
    page.goto(write_lesson("regression-metrics", tmp_path).as_uri())
    return page


@pytest.fixture
def served(page, address):
    page.goto(f"{address}/lessons/regression-metrics")
    return page


def six(actual, predicted):
    errors = np.array(actual) - np.array(predicted)
    squares, sizes = errors**2, abs(errors)
    means = [errors.mean(), squares.mean(), sizes.mean(), squares.mean() ** 0.5]
    shown = [f"{value:.2f}".replace("-", "−") for value in means]
    return [str(squares.sum()), *shown, f"{100 * (sizes / actual).mean():.2f}%"]


def cell(page, name):
    return page.get_by_role("textbox", name=re.compile(name))


def test_the_offline_slider_works_by_keyboard(offline):
    values = offline.locator(".metric header strong")
    expect(values).to_have_text(["17", "0.33", "5.67", "2.33", "2.38", "11.46%"])
    slider = offline.get_by_role("slider")
    for _ in range(4):
        slider.press("ArrowRight")
    expect(values).to_have_text(six([12, 25, 35], [10, 32, 33]))
    expect(offline.locator(".metric[data-metric=mse] svg")).to_contain_text("(−7)² = 49")
    expect(slider).to_be_focused()
    expect(slider).to_have_attribute("aria-valuetext", "Day 2 is off by 7")


def test_the_offline_question_names_the_mistake_then_gives_the_solution(offline):
    quiz = offline.locator(".quiz:visible")
    actual, predicted = (
        np.array(quiz.locator("table").first.locator("tr").nth(k).inner_text().split()[1:], int)
        for k in (1, 2)
    )
    key = f"{((actual - predicted) ** 2).mean():.2f}"
    right = re.compile(rf"^[A-D]\s*{re.escape(key)}$")
    quiz.locator(".options button").filter(has_not_text=right).first.press("Enter")
    expect(quiz.locator(".verdict:visible")).to_contain_text("This is what you get by")
    expect(quiz.locator(".answer")).to_be_hidden()
    quiz.locator(".options button").filter(has_text=right).press("Enter")
    expect(quiz.locator(".verdict:visible")).to_have_text("Right.")
    expect(quiz.locator(".answer")).to_contain_text(key)
    assert_usable(offline)
    quiz.get_by_role("button", name="Next question").click()
    expect(quiz.get_by_role("heading", name="Question 2 of 3")).to_be_focused()


@pytest.mark.parametrize("name", [lesson.name for lesson in list_lessons()])
def test_every_lesson_is_usable_on_a_phone(page, address, tmp_path, name):
    def unfolded(url):
        page.goto(url)
        page.evaluate("document.querySelectorAll('details').forEach(one => one.open = true)")
        return page

    assert_usable(unfolded(write_lesson(name, tmp_path).as_uri()))
    unfolded(f"{address}/lessons/{name}")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    page.context.add_cookies([{"name": "examsmith-lang", "value": "ko", "url": address}])
    assert_usable(unfolded(f"{address}/lessons/{name}"))


def test_edits_outlast_a_reload_and_a_switch_of_language(served):
    values, expected = served.locator("#totals dd"), six([12, 25, 35, 35], [10, 28, 33, 40])
    served.get_by_role("button", name="Add a row").click()
    cell(served, "Predicted.* 4$").fill("40")
    expect(values).to_have_text(expected)
    served.get_by_role("slider").press("ArrowRight")
    expect(served.locator("#stop-label")).to_have_text("Day 4 is off by 6")
    served.reload()
    expect(values).to_have_text(expected)
    expect(served.locator("#stop-label")).to_have_text("Day 4 is off by 6")
    expect(served.get_by_role("slider")).to_have_value("1")
    cell(served, "Actual.* 4$").fill("3x")
    served.get_by_role("button", name="한국어").click()
    expect(cell(served, "실제값.* 4$")).to_have_value("3x")
    expect(served.get_by_role("alert")).to_contain_text("4행")
    expect(values).to_have_text(expected)
    served.locator("[data-reset]").click()
    expect(values).to_have_text(six([12, 25, 35], [10, 28, 33]))
    served.reload()
    expect(served.locator("#table tbody tr")).to_have_count(3)


def test_a_lesson_leads_to_a_drill_on_its_own_metrics(served):
    served.get_by_role("link", name="Practise in the drill").click()
    ticked = served.locator("[name=only]:checked")
    expect(ticked).to_have_count(6)
    names = {one.get_attribute("value") for one in ticked.all()}
    assert names == {"sse", "mean_error", "mse", "mae", "rmse", "mape"}


def test_typing_changes_everything_and_keeps_the_caret(served):
    served.locator(".other summary").first.click()
    typed = cell(served, "Actual.* 2$")
    typed.press("Home")
    typed.press("1")
    expected = six([12, 125, 35], [10, 28, 33])
    expect(served.locator("#totals dd")).to_have_text(expected)
    expect(served.locator(".metric header strong")).to_have_text(expected)
    expect(served.locator("#table tbody td:last-child")).to_have_text(["2", "97", "2"])
    expect(served.locator("#plot svg")).to_contain_text("+97")
    expect(served.locator(".board table")).to_contain_text(str(97**2))
    expect(served.locator(".other").first).to_have_attribute("open", "")
    expect(typed).to_be_focused()
    assert typed.evaluate("input => input.selectionStart") == 1
    served.get_by_role("slider").press("ArrowRight")
    expect(served.locator("#stop-totals dd")).to_have_text(six([12, 125, 35], [10, 8, 33]))


def test_bad_input_is_marked_and_an_undefined_metric_leaves_the_rest(served):
    typed, values = cell(served, "Actual.* 2$"), served.locator("#totals dd")
    typed.fill("2x")
    expect(served.get_by_role("alert")).to_contain_text("row 2: '2x' is not a number")
    expect(typed).to_have_attribute("aria-invalid", "true")
    expect(values.first).to_have_text("17")
    typed.fill("0")
    expect(values).to_have_text(["792", "−8.00", "264.00", "10.67", "16.25", "undefined"])
    expect(served.locator(".metric[data-metric=mape]")).to_contain_text("actual value is 0")
    expect(served.locator("#problem")).to_be_empty()
    expect(served.locator("[aria-invalid]")).to_have_count(0)


def test_a_cells_label_is_typeset_in_its_message_and_what_was_typed_is_not(served):
    cell(served, "Predicted.* 1$").fill("")
    alert = served.get_by_role("alert")
    expect(alert).to_contain_text("row 1: enter a value")
    expect(alert.locator("math")).to_have_count(1)
    assert "$" not in alert.inner_text() and "\\" not in alert.inner_text()
    cell(served, "Predicted.* 1$").fill("<b>$x$</b>")
    expect(alert).to_contain_text("'<b>$x$</b>' is not a number")


def paste(field, text):
    script = """(field, text) => {
        const clipboardData = new DataTransfer();
        clipboardData.setData("text", text);
        field.select();
        field.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
    }"""
    field.evaluate(script, text)


def test_a_pasted_column_fills_the_table_and_is_in_the_saved_page(served, tmp_path):
    paste(cell(served, "Actual.* 2$"), "20\r\n30\r\n40\r\n")
    expected = six([12, 20, 30, 40], [10, 28, 33, 33])
    expect(served.locator("#totals dd")).to_have_text(expected)
    with served.expect_download() as saving:
        served.get_by_role("link", name="Save as an offline page").click()
    saving.value.save_as(tmp_path / "saved.html")
    served.goto((tmp_path / "saved.html").as_uri())
    expect(served.locator("#totals dd")).to_have_text(expected)
    served.get_by_role("slider").press("ArrowRight")
    expect(served.locator("#stop-totals dd")).to_have_text(six([12, 20, 30, 40], [10, 30, 33, 33]))


def test_a_live_page_takes_pasted_columns_and_thousands(page, address):
    page.goto(f"{address}/live/mse")
    paste(cell(page, "Actual"), "12,000\n25,000\n35,000\n")
    cell(page, "Predicted").fill("10,000, 28,000, 33,000")
    expect(page.locator("#outcome > .answer strong")).to_have_text("5666666.67")


def test_an_example_in_an_optional_field_never_contradicts_the_users_numbers(page, address):
    page.goto(f"{address}/live/support")
    cell(page, "^all transactions").fill("100")
    cell(page, r"with both\W*n").first.fill("20")
    expect(page.locator("#outcome > .answer strong")).to_have_text("0.20")
    cell(page, "left side").fill("5")
    expect(page.get_by_role("alert")).to_contain_text("‘transactions with both")
    expect(page.get_by_role("alert")).not_to_contain_text("n_ab")
    expect(cell(page, "left side")).to_have_attribute("aria-invalid", "true")


def test_a_late_reply_is_ignored(served):
    held = []
    served.route("**/update", lambda route: held.append(route), times=1)
    with served.expect_request("**/update"):
        cell(served, "Actual.* 1$").fill("90")
    cell(served, "Actual.* 1$").fill("15")
    expect(served.locator("#totals dd").first).to_have_text("38")
    with served.expect_event("requestfinished"):
        held[0].continue_()
    served.evaluate("fetch('/lessons').then(reply => reply.text())")  # Time to show it.
    expect(served.locator("#totals dd")).to_have_text(six([15, 25, 35], [10, 28, 33]))


def test_rows_are_added_removed_and_reset(served):
    values = served.locator("#totals dd")
    served.get_by_role("button", name="Add a row").click()
    cell(served, "Predicted.* 4$").fill("40")
    expect(values).to_have_text(six([12, 25, 35, 35], [10, 28, 33, 40]))
    cell(served, "Actual.* 1$").fill("16")
    served.get_by_role("button", name="Remove a row").click()
    expect(values).to_have_text(six([16, 25, 35], [10, 28, 33]))
    expect(served.get_by_role("button", name="Remove a row")).to_be_focused()
    served.get_by_role("button", name="Reset").click()
    expect(values).to_have_text(six([12, 25, 35], [10, 28, 33]))
    expect(cell(served, "Actual.* 1$")).to_have_value("12")


def test_a_calculations_live_page_follows_typing(page, address):
    page.goto(f"{address}/lessons")
    page.get_by_text("Regression", exact=True).click()
    assert_usable(page)
    page.get_by_role("link", name="MSE (mean squared error)").click()
    cell(page, "Actual").fill("12, 25, 35,")
    cell(page, "Predicted").fill("10, 28")
    expect(page.get_by_role("alert")).to_contain_text("same length")
    expect(cell(page, "Predicted")).to_have_attribute("aria-invalid", "true")
    assert_usable(page)
    cell(page, "Predicted").fill("10, 28, 33")
    expect(page.locator("#outcome > .answer strong")).to_have_text("5.67")
    page.reload()
    expect(page.locator("#outcome > .answer strong")).to_have_text("5.67")
    page.get_by_role("link", name="Another example").click()
    expect(cell(page, "Predicted")).not_to_have_value("10, 28, 33")


@pytest.mark.parametrize("name", CALCULATIONS)
def test_every_calculation_has_a_live_page_that_works_its_drawn_example(app, name):
    client, calculation = app.test_client(), BANK.calculation(name)
    for number, story in enumerate(BANK.sources(name)):
        lang = ("en", "ko")[number % 2]
        client.set_cookie("examsmith-lang", lang)
        response = client.get(f"/live/{name}?example={number}")
        assert response.status_code == 200 and '<ol class="steps' in response.text
        # Writing the numbers into the form and reading them back changes none of them.
        drawn = draw(story, "medium", Chance(name, number), story.format, lambda scope: scope)
        typed = live.example(BANK, calculation, lang, number)
        answer = live.outcome(calculation, typed, lang).solution.answer
        if answer.value is not None:
            assert answer.value == pytest.approx(float(drawn.values[calculation.answer]))
        form = {f"input.{key}": text for key, text in typed.items()}
        assert client.post(f"/live/{name}/update", data=form).json["html"].strip() in response.text


def test_a_teachers_calculation_has_a_live_page(tmp_path):
    (tmp_path / "spread.toml").write_text(OWN, encoding="utf-8")
    client = create_app(tmp_path, history=tmp_path / "history.db").test_client()
    assert "/live/spread" in client.get("/lessons").text
    blank = client.get("/live/spread").text
    assert "Fill in the numbers" in blank and html.escape("<b>Values</b>") in blank
    reply = client.post("/live/spread/update", data={"input.values": "4, 19, 7"}).json
    assert "<strong>15.00</strong>" in reply["html"]

    (tmp_path / "story.toml").write_text(STORY, encoding="utf-8")
    started = client.get("/live/spread").text
    values = [*map(int, re.search(r'name="input.values".*value="(.*?)"', started)[1].split(","))]
    assert f"<strong>{max(values) - min(values)}.00</strong>" in started


@pytest.mark.parametrize(
    ("path", "form", "words"),
    [
        ("/live/mse", {"input.actual": "1," * 41, "input.predicted": "1"}, "up to 40 values"),
        ("/live/mse", {"input.actual": "1" * 1001}, "at most 1000 characters"),
        ("/live/mse", {"input.actual": "1, 2"}, "enter a value"),
        ("/live/mape", {"input.actual": "0, 2", "input.predicted": "1, 2"}, "undefined"),
        ("/lessons/ranking-metrics", {"input.relevance": ["1"] * 13}, "2 to 12 rows"),
        ("/lessons/ranking-metrics", {"rows": "5"}, "2 to 12 rows"),
        ("/lessons/ranking-metrics", {"input.relevance": ["1", "2"]}, "enter a value"),
    ],
)
def test_input_that_cannot_be_worked_is_explained(app, path, form, words):
    assert words in app.test_client().post(f"{path}/update", data=form).json["problem"]


def test_only_lessons_and_calculations_have_pages(app):
    client = app.test_client()
    for path in ("/lessons/mse", "/live/regression-metrics", "/live/about_r2"):
        assert client.get(path).status_code == 404
    saved = client.get("/lessons/model-selection/offline")
    assert "lesson-model-selection-en.html" in saved.headers["Content-Disposition"]
    assert saved.text.count('<template class="frame">') == 6

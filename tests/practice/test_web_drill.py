"""The web drill, in a browser at phone width."""

import pytest
from pages import assert_usable
from playwright.sync_api import expect
from serving import serving


@pytest.fixture
def start(page, homework, tmp_path):
    (home := tmp_path / "server").mkdir()
    with serving(home, "--bank", homework, page=page) as address:

        def begin(only, *ticks):
            page.goto(f"{address}/drill?only={only}")
            page.locator(".more summary").press("Enter")
            for name, value in ticks:
                page.check(f"[name={name}][value={value}]")
            press(page, "Start the drill")

        yield begin


def press(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name).press("Enter")


def send(page, *texts):
    for place, text in enumerate(texts):
        page.locator("[name=answer]").nth(place).fill(text)
    press(page, "Check")


def test_a_run_of_parts_and_select_all(page, start):
    start("homework")
    assert_usable(page)
    send(page, "2", "three", "2")
    expect(page.get_by_role("alert")).to_contain_text("not a number")
    expect(page.locator("[name=answer]").nth(2)).to_have_value("2")
    send(page, "2,0", "-3", "5")
    expect(page.locator(".verdict")).to_contain_text("Partly right. Points: 0.667 of 1")
    for text in ("17", "4.12"):
        press(page, "Next part")
        send(page, text)
    expect(page.locator(".verdict")).to_contain_text("on your own earlier answer")
    expect(page.get_by_text("A model makes three predictions")).to_have_count(1)
    press(page, "Next part")
    press(page, "Skip")
    assert "About 2.38" not in page.content()
    send(page, "<b>Typical</b> error")
    expect(page.locator(".verdict")).to_contain_text("<b>Typical</b> error")
    expect(page.locator(".answer")).to_contain_text("About 2.38 off")
    assert_usable(page)
    page.get_by_label("Unit").check()
    press(page, "Mark my answer")
    expect(page.locator("main")).to_contain_text("Points for all the parts: 2.67 of 7")

    start("about_r2", ("kind", "select-all"))
    press(page, "Check")
    expect(page.get_by_role("alert")).to_contain_text("at least one")
    for box in page.locator(".pick input").all():
        box.check()
    press(page, "Check")
    expect(page.locator(".verdict")).to_contain_text("Not right")
    expect(page.locator(".verdict")).to_contain_text("You ticked")
    assert_usable(page)


def test_a_hint_is_in_view_and_a_double_tap_answers_nothing(page, start, double_tap):
    start("example", ("kind", "choice"), ("steps", "yes"))
    for text in ("2 -3 2", "4 9 4", "17"):
        send(page, text)
    press(page, "Hint")
    expect(page.locator(".hint")).to_contain_text("Divide by the number of cases")
    expect(page.locator(".hint")).to_be_in_viewport(ratio=1)

    start("about_r2")
    with page.expect_navigation():
        page.locator(".pick").first.click()
    double_tap(page.get_by_role("button", name="Next question"), ".pick")
    expect(page.locator("h1")).to_have_text("Question 2")
    expect(page.locator(".verdict")).to_have_count(0)
    page.locator(".pick").first.click()
    expect(page.locator(".verdict")).to_have_count(1)

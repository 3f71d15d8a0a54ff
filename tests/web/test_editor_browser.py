"""A teacher's journeys through the editor, in Chromium, each with a restart in the middle."""

import re

from examsmith.bank.catalogue import built_in_bank
from pages import assert_usable
from playwright.sync_api import expect
from serving import only, record_in, serving, unzipped


def press(page, name):
    control = page.get_by_role("button", name=name, exact=True)
    with page.expect_navigation():
        control.or_(page.get_by_role("link", name=name, exact=True)).last.click()


def shown(page):
    return ["".join(one.inner_html().split()) for one in page.locator(".asked").all()]


def saved(page, act):
    """Does something in the editor, and waits until the page shows that it was kept."""
    revision = page.locator("[name=revision]")
    before = revision.input_value()
    act()
    expect(revision).not_to_have_value(before)


def type_in(page, field, text):
    field.fill(text)
    saved(page, lambda: field.press("Tab"))


def download(page, format):
    press(page, "Finish and download")
    page.uncheck("[value=pdf]")
    page.check(f"[value={format}]")
    with page.expect_download() as started:
        page.locator("form[data-download] button.main").click()
    return unzipped(started.value.path().read_bytes())


def test_the_question_on_screen_in_the_bank_is_the_one_on_the_sheet(page, tmp_path):
    with serving(tmp_path, page=page) as address:
        page.goto(f"{address}/bank/recall")
        page.locator(".switches dd").first.get_by_role("link", name="2").click()
        for name in ("Number", "Hard", "Redraw"):
            press(page, name)
        [question], text = shown(page), page.locator(".asked p").first.inner_text()
        assert_usable(page)
        press(page, "Make a worksheet with this question")
        assert shown(page) == [question]

    with serving(tmp_path, page=page) as address:
        page.goto(address)
        page.locator("a[href^='/drafts/']").first.click()
        expect(page.locator("#page-count")).to_have_text("Pages: 1")
        assert shown(page) == [question]
        other = page.context.new_page()
        other.goto(page.url)
        type_in(other, other.get_by_label("Points"), "3")
        page.click("#settings summary")
        page.fill("#title", "Recall")
        page.click("#finish-button")  # This tab has not seen that edit, so it must not finish yet.
        expect(page.get_by_label("Points")).to_have_value("3")
        expect(page.get_by_role("alert")).not_to_be_empty()
        files = download(page, "html")
        assert record_in(files)["title"] == "Recall"
        [printed] = record_in(files)["versions"][0]["questions"]
        assert (printed["kind"], printed["difficulty"]) == ("number", "hard")
        assert printed["id"] == f"recall.{[*built_in_bank().file('recall').spec.questions][1]}"

        page.go_back()  # To the editor, where an edit now makes a copy.
        draft = page.url
        page.get_by_role("button", name="Redraw").click()
        expect(page.locator("#said")).to_contain_text("editing a copy")
        assert page.url != draft and shown(page) != [question]
        page.goto("about:blank")
        page.set_content(only(files, "-worksheet.html").decode())
        expect(page.locator(".question")).to_contain_text(text)


def test_an_exam_is_built_by_hand_and_by_keyboard(page, tmp_path):
    items, titles = page.locator(".item"), page.locator(".gist")
    with serving(tmp_path, page=page) as address:
        page.goto(f"{address}/exam")
        assert_usable(page)
        press(page, "Start from nothing")
        for query in ("mse", "gini", "silhouette"):
            page.fill("#q", query)
            page.keyboard.press("Enter")
            expect(page).to_have_url(re.compile(f"q={query}"))
            saved(page, page.locator("#add-1").click)
        expect(page.locator("#said")).to_have_text("Added as question 3.")
        saved(page, page.get_by_role("button", name="Add a section").click)
        page.click("#settings summary")
        for name, text in (("#title", "Mid <b>term</b>"), ("#minutes", "45"), ("#penalty", "1/3")):
            type_in(page, page.locator(name), text)
        type_in(page, page.get_by_label("Section title").last, "Ideas")
        type_in(page, page.get_by_label("Minimum (%)").last, "40")
        page.fill("#pass_mark", "160")
        page.keyboard.press("Enter")
        expect(page.get_by_role("alert")).to_contain_text("from 0 to 100")
        expect(page.locator("#pass_mark")).to_have_value("160")
        expect(page.locator("#pass_mark")).to_be_focused()
        page.fill("#pass_mark", "60")
        press(page, "From the Bank")  # What was typed last is saved on the way out.
        expect(page).to_have_url(re.compile(r"/bank\?draft="))
        page.goto(page.url.replace("/bank", "/bank/about_roc"))
        statement = page.locator(".found li > span").nth(4).inner_text().removeprefix("True ")
        with page.expect_navigation():
            page.get_by_role("button", name="Ask this").nth(4).click()
        before, path = shown(page), re.search(r"/drafts/\d+", page.url)[0]

    with serving(tmp_path, page=page) as address:
        page.goto(address + path)
        assert shown(page) == before and len(before) == 4
        order = titles.all_inner_texts()
        redraw = items.nth(1).get_by_role("button", name="Redraw")
        redraw = page.locator("#" + redraw.get_attribute("id"))
        redraw.focus()
        height = redraw.bounding_box()["y"]
        saved(page, lambda: page.keyboard.press("Enter"))
        assert [a == b for a, b in zip(before, shown(page), strict=True)] == [
            True,
            False,
            True,
            True,
        ]
        for _ in range(2):  # Past the third question, and then into the next section.
            page.keyboard.press("Alt+ArrowDown")
        expect(page.locator(".section-head .note").first).to_contain_text("Questions: 2")
        expect(redraw).to_be_focused()
        assert abs(redraw.bounding_box()["y"] - height) < 2
        saved(page, items.first.get_by_role("button", name="Remove").dblclick)
        expect(items.first).to_be_focused()
        saved(page, lambda: page.keyboard.press("Control+z"))
        expect(titles).to_have_text([order[i] for i in (0, 2, 1, 3)])
        type_in(page, items.first.get_by_label("Points"), "2.5")
        items.first.get_by_text("Solution").first.click()
        expect(items.first.locator(".answer")).to_be_visible()
        expect(page.locator("#preview img").first).to_be_attached()
        assert_usable(page)

        page.fill("#versions", "3")
        press(page, "한국어")
        assert_usable(page)
        press(page, "English")
        record = record_in(download(page, "html"))
    exam = record["exam"]
    assert (record["title"], record["lang"]) == ("Mid <b>term</b>", "en")
    assert (exam["minutes"], exam["pass_mark"], exam["penalty"]) == (45, 60, 1 / 3)
    subjects = [(one["title"], one["count"], one["minimum"]) for one in exam["subjects"]]
    assert subjects == [("Part 1", 2, 0), ("Ideas", 2, 40)]
    assert [one["points"] for one in record["versions"][0]["questions"]] == [2.5, 1, 1, 1]
    for version in record["versions"]:
        assert statement in [o["text"] for one in version["questions"] for o in one["options"]]
    assert len(record["versions"]) == 3

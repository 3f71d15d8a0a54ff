"""Typing, fixing and correcting in a real browser, with a restart and with two tabs."""

import pytest
from classroom import letter, make_exam, wrong
from examsmith.api.worksheets import worksheet
from examsmith.api.workspace import Workspace, add_class, add_paper
from examsmith.paper.student import Student
from examsmith.workspace.responses import rows_of
from pages import assert_usable
from playwright.sync_api import expect
from serving import serving

QUIZ = '[subjects.a]\nquestions.a = { what = "classification", count = 4, kinds = "choice" }'
PASTE = """text => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text", text);
    document.activeElement.dispatchEvent(new ClipboardEvent("paste", {clipboardData}));
}"""


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path / "examsmith")


def saved(page):
    expect(page.locator("#grid-state")).to_have_text("Saved")


def test_a_class_is_typed_in_and_corrected_across_a_restart(page, workspace, tmp_path):
    paper = make_exam(tmp_path, QUIZ, versions=2)
    add_paper(workspace, paper, add_class(workspace, "2-3", [Student("Ann"), Student("김민수")]))
    first, second = ([letter(one) for one in version.questions] for version in paper.versions)
    slip = wrong(paper.versions[0].questions[0])
    with serving(tmp_path, page=page) as address:
        page.goto(f"{address}/papers/1")
        page.get_by_text("Type the answers").click()
        expect(page.get_by_label("Ann, Version")).to_be_focused()
        page.keyboard.type(f"a{slip}9{''.join(first[1:]).lower()}b {''.join(second[1:])}Late\n\n")
        page.keyboard.type("a" + "".join(first))
        saved(page)
        assert_usable(page)
    with serving(tmp_path, page=page) as address:
        page.goto(f"{address}/papers/1/grid")
        page.get_by_text("See the results").click()
        expect(page.locator(".facts")).to_contain_text("3.3 / 4")
        page.locator("#q1 summary").press("Enter")
        page.locator("#q1 [type=checkbox]").nth(int(slip) - 1).check()
        assert_usable(page)
        page.locator("#q1").get_by_text("Accept too").click()
        expect(page.locator(".facts")).to_contain_text("3.7 / 4")
        page.get_by_role("link", name="김민수").click()
        page.get_by_label("Answer (- for none)").fill(second[0])
        page.keyboard.press("Enter")
        expect(page.locator(".facts")).to_contain_text("4 / 4")
        assert_usable(page)
        page.get_by_role("link", name="Results").click()
        page.get_by_role("button", name="Undo").first.click()
        expect(page.locator(".facts")).to_contain_text("3.7 / 4")
        page.get_by_role("link", name="Over the term").click()
        expect(page.get_by_role("row", name="Ann")).to_contain_text("3 / 4")
        assert_usable(page)


def test_two_tabs_paste_and_a_lost_connection_lose_nothing(page, workspace, tmp_path):
    paper = worksheet("precision", n=3, kind="choice", seed=2)
    add_paper(workspace, paper, add_class(workspace, "2-3", [Student("Ann"), Student("Bo")]))

    def stored():
        return {one.name: "".join(one.answers) for one in rows_of(workspace, 1)}

    with serving(tmp_path, page=page) as address:
        other = page.context.new_page()
        for tab in (page, other):
            tab.goto(f"{address}/papers/1/grid")
        page.keyboard.type("1")
        saved(page)
        other.keyboard.type("23")
        expect(other.get_by_role("alert")).to_contain_text("Ann, 1: A (B)")
        assert stored() == {"Ann": "AC"}

        other.keyboard.press("Home")
        other.evaluate(PASTE, "name\t1\t2\t3\r\nCy\t④\t4\td\r\nBo\tA\tB\tC\r\n")
        saved(other)
        assert stored() == {"Ann": "AC", "Cy": "DDD", "Bo": "ABC"}
        other.keyboard.press("Control+z")
        saved(other)
        assert stored() == {"Ann": "AC", "Bo": ""}
        other.evaluate(PASTE, "Cy\tA\tA\tA\nBo\tB\tB\tB")
        saved(other)
        other.keyboard.press("Control+Z")  # With Caps Lock on, as for typing A to E.
        saved(other)
        assert stored() == {"Ann": "AC", "Bo": ""}

        page.route("**/grid", lambda route: route.abort())
        page.keyboard.press("ArrowRight")
        page.keyboard.type("4")
        expect(page.locator("#grid-state")).to_contain_text("Not saved yet")
        page.unroute("**/grid")
        page.get_by_text("See the results").click()
        page.wait_for_url("**/results")
        assert stored() == {"Ann": "ACD", "Bo": ""}

        other.goto(page.url)
        for tab in (page, other):
            tab.locator("#q1 summary").click()
            tab.locator("#q1").get_by_text(
                "Drop the question" if tab is page else "Full credit"
            ).click()
        expect(other.get_by_role("alert")).to_be_visible()
        expect(other.locator(".undoable li")).to_contain_text(["Question 1 is dropped"])

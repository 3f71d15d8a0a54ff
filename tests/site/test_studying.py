"""The study site in a browser, as a student uses it."""

import json
import re
import shutil
from pathlib import Path

import examsmith
import pytest
from pages import assert_usable
from playwright.sync_api import expect

FROZEN = Path(__file__).parents[1] / "records" / "site-progress-v1.json"
NO_STORAGE = "Object.defineProperty(window, 'localStorage', { get() { throw new Error('no'); } })"
FULL_STORAGE = "Storage.prototype.setItem = () => { throw new Error('quota'); }"
PLAIN_HTTP = """delete Navigator.prototype.serviceWorker;
    Object.defineProperty(window, 'isSecureContext', { value: false })"""
SAVE_DATA = "Object.defineProperty(navigator, 'connection', { value: { saveData: true } })"
SEEDED = (
    "{ let state = 7; Math.random = () => (state = (state * 48271) % 2147483647) / 2147483647; }"
)


@pytest.fixture(autouse=True)
def _same_questions_every_time(page):
    page.context.add_init_script(SEEDED)


def press(page, name, role="button"):
    page.get_by_role(role, name=name).first.press("Enter")


def visit(page, address, shown="#screen > *"):
    page.wait_for_selector("#screen > *")
    page.evaluate("(address) => { $('#screen').replaceChildren(); go(address); }", address)
    page.locator(shown).first.wait_for()


def pick(page, is_right):
    """By the key in the question's solution, which is not the table that the script marks by."""
    key = "ABCDE".index(page.locator(".answer .mark").text_content())
    options = page.locator(".options button")
    options.nth((key + (not is_right)) % options.count()).press("Enter")


def answer(page, is_right):
    """Gives the question's text."""
    if page.locator(".options button").count():
        pick(page, is_right)
    else:
        page.fill("#typed", page.locator(".answer strong").text_content() if is_right else "-98765")
        page.keyboard.press("Enter")
    expect(page.locator(".outcome")).to_have_text("Right." if is_right else "Not right.")
    return page.locator(".stem, .reply").all_text_contents()


def practise(page, scope, is_right):
    visit(page, f"#practise?{scope}", "#question")
    return answer(page, is_right)


def notebook_count(page):
    visit(page, "#notebook")
    return int(page.inner_text("#percent"))


def start_mock(page, number=1):
    visit(page, f"#rules?exam=quiz&number={number}", "#start")
    press(page, "Start")
    expect(page.locator("#heading")).to_have_text("Question 1")


def sit(page, pattern):
    """+ is a right answer, - a wrong one and . a blank."""
    for place, sign in enumerate(pattern):
        if place:
            press(page, "Next")
        if sign != ".":
            pick(page, sign == "+")


def hand_in(page):
    press(page, "Hand in")
    page.press("#confirmed", "Enter")
    page.wait_for_selector("#marks")


def until_saved(page, state="ready"):
    page.wait_for_selector("#screen > *")
    page.evaluate("offline.begin()")
    page.wait_for_selector(f"#offline.{state}")


def restore(page, content):
    visit(page, "#progress")
    page.set_input_files("#restore", {"name": "a.json", "mimeType": "", "buffer": content.encode()})
    return page.locator("#restored:not(:empty)").inner_text()


def test_the_first_question_needs_one_file_of_questions(page, host):
    page.add_init_script(PLAIN_HTTP)
    page.goto(host.url)
    expect(page.locator("h1")).to_have_text("R&D <quiz>")
    expect(page.locator("#offline")).to_contain_text("not https")
    press(page, "Practise 10 questions", "link")
    expect(page.locator("#heading")).to_be_focused()
    assert sum("questions-" in path for path in host.asked) == 1
    assert not any("mock-" in path or "lesson-" in path for path in host.asked)
    page.go_back()
    expect(page.locator("#tabs")).to_be_visible()


def test_a_wrong_answer_is_explained_and_leads_to_its_lesson_and_back(page, small_site):
    page.goto((small_site / "index.html").as_uri() + "#practise?skill=mse&kind=choice")
    press(page, "Hint")
    expect(page.locator(".step.hint")).to_contain_text("Hint 1")
    expect(page.locator(".step.hint")).to_be_focused()
    asked = answer(page, False)
    expect(page.locator(".verdict")).to_be_focused()
    expect(page.locator(".verdict")).to_contain_text("This is what you get")
    expect(page.locator(".steps")).to_be_visible()
    press(page, "Lesson", "link")
    expect(page.locator("h1")).to_have_text("How wrong is a prediction?")
    before = page.inner_text("#stop-label")
    page.press("#stop", "End")
    expect(page.locator("#stop-label")).not_to_have_text(before)
    page.go_back()
    expect(page.locator(".outcome")).to_have_text("Not right.")
    assert page.locator(".stem, .reply").all_text_contents() == asked


def test_a_missed_calculation_returns_with_other_numbers_until_right_twice(page, host):
    page.goto(host.url)
    practise(page, "skill=mae&kind=number", False)
    visit(page, "#practise?skill=mae&kind=choice", "#question")
    press(page, "Hint")
    answer(page, True)
    practise(page, "skill=mae&kind=choice", True)
    expect(page.locator(".news")).to_contain_text("once more")
    practise(page, "skill=mae&kind=choice", False)
    page.reload()
    for left in (1, 0):
        practise(page, "skill=mae&kind=number", True)
        assert notebook_count(page) == left
    assert page.evaluate("new Set(store.answers().map((one) => one.question)).size") == 6


def test_a_missed_term_returns_as_that_term_and_links_to_it(page, host):
    page.goto(host.url)
    practise(page, "skill=big_data_vs&kind=term", False)
    term = page.inner_text(".answer strong")
    press(page, "Term", "link")
    expect(page.locator(".sought h2")).to_have_text(term)
    assert notebook_count(page) == 1
    press(page, "Practise my mistakes", "link")
    for number in (1, 2):
        expect(page.locator("#heading")).to_have_text(f"Question {number} of 2")
        answer(page, True)
        expect(page.locator(".feedback")).to_contain_text(term)
        press(page, "Next")
    expect(page.locator("#percent")).to_have_text("2 / 2")
    assert notebook_count(page) == 0
    visit(page, "#terms", "#search")
    page.fill("#search", "속도")
    expect(page.locator(".rows strong")).to_have_text(["Velocity"])


def test_parts_ticks_and_a_written_answer_count_as_one_answer_each(page, host):
    page.goto(host.url + "#practise?skill=t_interval&kind=parts")
    expect(page.locator(".passage")).to_contain_text("t table")
    parts = int(page.inner_text(".part-head span").split()[-1])
    for part in range(parts):
        key = page.locator(".answer strong").text_content().split(", ")
        for field, text in zip(page.locator(".reply input").all(), key, strict=True):
            field.fill(text)
        press(page, "Check")
        expect(page.locator(".outcome")).to_contain_text("Right.")
        if part == 1:
            page.reload()
        press(page, "Next")
    expect(page.locator("#heading")).to_have_text("Question 2 of 10")

    visit(page, "#practise?skill=about_r2&kind=select-all", "#question")
    keys = page.locator(".answer .mark").all_text_contents()
    for box in page.locator(".pick input").all():
        box.check()
    press(page, "Check")
    expect(page.locator(".verdict")).to_contain_text("You ticked")
    assert notebook_count(page) == 4 - len(keys)

    visit(page, "#practise?skill=mse&kind=written", "#question")
    page.fill("#typed", "<img src=x>")
    press(page, "Check")
    for box in page.locator(".judging input").all():
        box.check()
    press(page, "Mark my answer")
    assert page.evaluate("learnt.now().answers.map((one) => one.credit)") == [1, 0, 1]


def test_a_mock_exam_from_the_clock_to_the_notebook_and_the_standings(page, host):
    page.clock.install(time=1_800_000_000)
    page.goto(host.url)
    start_mock(page)
    sit(page, "++-.")
    press(page, "Flag")
    page.clock.fast_forward("04:00")
    page.reload()
    expect(page.locator("#clock")).to_have_text(re.compile(r"6:00|5:\d\d"))
    expect(page.locator(".feedback")).to_be_hidden()
    press(page, "All questions")
    expect(page.locator(".numbers .answered")).to_have_count(3)
    press(page, "Question 4 Flagged.")
    page.clock.fast_forward("06:00")
    expect(page.locator("#time-up")).to_be_visible()
    expect(page.locator("#percent")).to_have_text("40%")
    expect(page.locator("#outcome")).to_have_text("Not a pass")
    expect(page.locator(".score .below")).to_have_text("Ideas: below the minimum")
    expect(page.locator(".standings li:has(.below)")).to_contain_text("Ideas")
    press(page, "Question 3 Not right.")
    expect(page.locator(".outcome")).to_have_text("Not right.")
    page.go_back()
    page.wait_for_selector("#marks")
    assert notebook_count(page) in (1, 2)  # Two statements, or one term.
    visit(page, "#progress")
    assert [" ".join(row.split()) for row in page.locator(".standings li").all_inner_texts()] == [
        "Sums 100% At or above the pass mark of 60% From only 2 answers: too few to rely on.",
        "Ideas 0% Below the subject's minimum of 40% From only one answer: too few to rely on.",
    ]
    expect(page.locator(".next h2")).to_have_text("Ideas")

    start_mock(page, 2)
    visit(page, "#mocks")
    page.clock.fast_forward("11:00")
    expect(page.locator("section:has(h2:text('Past results')) li")).to_have_count(2)


def test_a_double_tap_on_next_answers_nothing(page, host, double_tap):
    page.goto(host.url)
    start_mock(page)
    double_tap(page.locator("#next"), ".options button")
    expect(page.locator("#answered")).to_have_text("0/5")
    practise(page, "skill=about_r2&kind=concept", True)
    double_tap(page.locator("#next"), ".options button")
    expect(page.locator("#heading")).to_have_text("Question 2 of 10")
    expect(page.locator(".feedback")).to_be_hidden()


def test_two_tabs_lose_nothing_and_two_sites_share_nothing(page, host):
    shutil.copytree(host.folder, host.folder / "night")
    other = page.context.new_page()
    for tab in (page, other):
        tab.goto(host.url + "#practise?skill=mse&kind=choice")
    for tab in (page, other):
        answer(tab, False)
    start_mock(page)
    other.goto(page.url)
    sit(page, "+")
    expect(other.locator("#answered")).to_have_text("1/5")
    hand_in(other)
    page.wait_for_selector("#marks")
    visit(page, "#progress")
    expect(page.locator("#screen")).to_contain_text("Answers in all: 3.")

    until_saved(page)
    other.goto(host.url + "night/#progress")
    until_saved(other)
    expect(other.locator("#screen")).to_contain_text("Answers in all: 0.")
    press(other, "Erase my progress")
    other.press("#confirmed", "Enter")
    host.is_down = True
    page.reload()
    expect(page.locator("#screen")).to_contain_text("Answers in all: 3.")


def test_it_works_offline_and_through_a_rebuild_in_the_middle_of_an_exam(page, host, quiz_bank):
    page.goto(host.url)
    until_saved(page)
    host.is_down = True
    page.goto(host.url + "index.html")
    practise(page, "skill=precision&kind=choice", False)
    press(page, "Lesson", "link")
    press(page, "Back", "link")
    page.wait_for_selector(".verdict")
    start_mock(page)
    sit(page, "++")

    # In another language, with another skill, so that every file of questions changes.
    what = ("quiz", "precision", "recall")
    examsmith.site(*what, folder=host.folder, bank=quiz_bank, lang="ko")
    host.is_down = False
    page.reload()
    expect(page.locator("#answered")).to_have_text("2/5")
    expect(page.locator("#heading")).to_have_text("2번")
    exam = page.url
    assert notebook_count(page) == 1
    visit(page, "#study")
    until_saved(page)
    kept = page.evaluate(
        "caches.open(SITE_NAME).then((c) => c.keys()).then((k) => k.map((r) => r.url))"
    )
    built = ["index.html", *(f"files/{path.name}" for path in (host.folder / "files").iterdir())]
    assert sorted(kept) == sorted(host.url + name for name in built)

    host.is_down = True
    page.goto(exam)
    page.reload()
    press(page, "제출")
    page.press("#confirmed", "Enter")
    expect(page.locator("#percent")).to_have_text("40%")
    press(page, "해설 보기")
    expect(page.locator(".outcome")).to_have_text("정답입니다.")


def test_an_open_page_whose_files_are_gone_loads_the_new_build(page, host):
    page.add_init_script(PLAIN_HTTP)
    page.goto(host.url)
    page.wait_for_selector("#screen > *")
    examsmith.site("big_data_vs", "dikw_levels", "data_units", folder=host.folder, title="New")
    page.evaluate("go('#practise?skill=big_data_vs')")
    page.wait_for_selector("#question")
    assert page.title().endswith("New")


def test_save_data_keeps_only_what_was_opened(page, host):
    page.add_init_script(SAVE_DATA)
    page.goto(host.url)
    practise(page, "skill=big_data_vs&kind=term", True)
    visit(page, "#study")
    until_saved(page, "paused")
    assert not any("mock-" in path for path in host.asked)
    host.is_down = True
    page.reload()
    practise(page, "skill=big_data_vs&kind=term", True)
    visit(page, "#rules?exam=quiz&number=1")
    expect(page.locator("#screen")).to_contain_text("not on your device yet")
    host.is_down = False
    visit(page, "#study")
    press(page, "Download it all")
    until_saved(page)


def test_blocked_or_full_storage_is_told_and_a_file_keeps_the_answers(page, host):
    page.add_init_script(NO_STORAGE)
    page.goto(host.url)
    expect(page.locator("#unsaved")).to_contain_text("blocked")
    practise(page, "skill=mse&kind=choice", False)
    start_mock(page)
    hand_in(page)
    visit(page, "#progress")
    with page.expect_download() as download:
        press(page, "Save to a file")
    saved = download.value.path().read_text("utf-8")

    other = page.context.new_page()
    other.goto(host.url)
    practise(other, "skill=mae&kind=choice", False)
    assert restore(other, saved).endswith("Answers: 1. Mock exams: 1.")
    assert "already" in restore(other, saved)
    other.reload()
    assert notebook_count(other) == 2
    other.evaluate(f"() => {{ {FULL_STORAGE} }}")
    practise(other, "skill=mse&kind=choice", True)
    expect(other.locator("#unsaved")).to_contain_text("full")


def test_the_frozen_file_opens_and_any_other_is_refused_or_stays_text(page, host):
    page.clock.set_fixed_time(1_798_908_600)  # Or its open exam would be handed in meanwhile.
    page.goto(host.url)
    frozen = FROZEN.read_text("utf-8")
    assert restore(page, frozen).endswith("Answers: 3. Mock exams: 2.")
    record = json.loads(frozen)
    stored = page.evaluate("({ ...localStorage })")
    for content, said in [
        ("", "not a saved progress file"),
        ('{"answers": []}', "not a saved progress file"),
        (frozen[:-40], "damaged"),
        (json.dumps(record | {"answers": [{"id": "new"}]}), "damaged"),
        (json.dumps(record | {"version": 2}), "newer version"),
    ]:
        assert said in restore(page, content)
    assert page.evaluate("({ ...localStorage })") == stored

    [sitting] = [one for one in record["sittings"] if one["result"]]
    sitting |= {"id": "x", "title": "<img src=x>", "paper": "https://example.org/mock.js"}
    restore(page, json.dumps(record))
    visit(page, "#sitting?id=x", "#marks")
    expect(page.locator("h1")).to_have_text("<img src=x>")
    expect(page.locator("#percent")).to_have_text("60%")
    expect(page.locator("#screen")).to_contain_text("only its marks")


def test_the_screens_are_usable_when_dark_narrow_and_at_twice_the_size(page, host):
    page.emulate_media(color_scheme="dark")
    page.set_viewport_size({"width": 320, "height": 640})
    page.goto(host.url)
    page.evaluate("document.documentElement.style.fontSize = '200%'")
    practise(page, "skill=t_interval&kind=choice", False)
    assert_usable(page)
    start_mock(page)
    press(page, "All questions")
    assert_usable(page)
    page.keyboard.press("Escape")
    hand_in(page)
    assert_usable(page)
    for screen in ("study", "notebook", "progress"):
        visit(page, f"#{screen}")
        assert_usable(page)


def test_a_confusion_matrix_with_totals_fits_a_phone(page, host):
    page.goto(host.url)
    totals = page.locator(".stem .table", has_text="Total")
    hidden = []
    for _ in range(12):
        practise(page, "skill=precision&kind=choice", True)
        hidden += totals.evaluate_all("(all) => all.map((t) => t.scrollWidth - t.clientWidth)")
    assert set(hidden) == {0}


def test_a_browser_that_cannot_unpack_the_site_is_told_to_update(page, host):
    page.add_init_script("delete window.DecompressionStream")
    page.goto(host.url)
    expect(page.get_by_role("alert")).to_contain_text("iOS to 16.4")

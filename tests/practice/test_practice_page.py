import random
import re
from fractions import Fraction
from itertools import combinations, product
from statistics import NormalDist

import examsmith
import pytest
from examsmith.document.tree import Figure
from examsmith.formula.numbers import exact
from examsmith.formula.typed_numbers import read_number
from examsmith.paper.model import Exam, Subject
from examsmith.question.given import read_answer
from examsmith.question.judge import earned, judge
from examsmith.writers import practice
from msgspec.structs import replace
from pages import assert_usable
from playwright.sync_api import expect

SEED = 987654321987
RULES = Exam((Subject("R&D <one>", 3, 0.1, 40), Subject("Two", 2, 0.1, 40)), 10, 60, penalty=0.25)
NO_STORAGE = "Object.defineProperty(window, 'localStorage', { get() { throw new Error('no'); } })"


@pytest.fixture
def written(tmp_path):
    return lambda paper: examsmith.write(paper, tmp_path, format="practice", force=True)[0][1]


def sheet(n=5, kind="choice", what="mse", **more):
    return examsmith.worksheet(what, **{"n": n, "versions": 2, "kind": kind, "seed": SEED} | more)


def mock(paper, rules=RULES):
    """The worksheet as an exam, with its subjects' points."""
    points = [subject.points for subject, span in rules.spans() for _ in span]
    versions = [
        replace(
            v,
            questions=tuple(replace(q, points=n) for q, n in zip(v.questions, points, strict=True)),
        )
        for v in paper.versions
    ]
    return replace(paper, exam=rules, versions=versions)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def pick(page, position):
    page.locator(".options button").nth(position).press("Enter")


def open_question(page, place):
    """A worksheet shows its numbers below the question, and an exam in a map."""
    if page.locator("#map").count():
        page.press("#map", "Enter")
    page.locator(".numbers button").nth(place).press("Enter")


def subject_rows(page):
    return [" ".join(text.split()) for text in page.locator(".standings li").all_inner_texts()]


def sit(page, questions, pattern):
    """In the pattern, + is a right answer, - a wrong one and . a blank."""
    for place, (question, sign) in enumerate(zip(questions, pattern, strict=True)):
        open_question(page, place)
        if sign != ".":
            pick(page, (question.key + (sign == "-")) % 4)


def hand_in(page):
    button(page, "Hand in").click()
    page.locator("#confirmed").click()


def test_the_command_writes_one_page_without_the_seed(cli, tmp_path):
    cli("worksheet", "mse", "-n", 2, "--practice", "--seed", SEED)
    [path] = tmp_path.glob("output/*.html")
    text = path.read_text(encoding="utf-8")
    assert text.count("<template data-") == 2 * 6
    assert str(SEED) not in text + path.name


def test_no_student_is_named_and_variants_stop_at_the_limits(written, monkeypatch):
    paper = sheet(versions=12)
    named = [replace(version, student="Minji Example") for version in paper.versions]
    text = written(replace(paper, exam=RULES, versions=named)).read_text(encoding="utf-8")
    assert "Minji" not in text
    assert text.count("<template data-") == 5 * 10
    monkeypatch.setattr(practice, "MAX_MEGABYTES", 0.35)
    path = written(paper)
    assert 5 <= path.read_text(encoding="utf-8").count("<template data-") < 5 * 10
    assert path.stat().st_size <= 350_000
    with pytest.raises(examsmith.UserError, match="fewer questions"):
        written(sheet(n=60, versions=1))


@pytest.mark.parametrize("storage", [True, False])
def test_worksheet_by_keyboard_and_across_a_reload(page, written, storage):
    paper = sheet(what="mse.lists", title="R&D: a<b, </script>")
    first, second = (version.questions[0] for version in paper.versions)
    wrong = (first.key + 1) % 4
    if not storage:
        page.add_init_script(NO_STORAGE)
    page.goto(written(paper).as_uri())
    expect(page.locator("h1")).to_have_text("R&D: a<b, </script>")
    expect(page.locator(".feedback")).to_be_hidden()
    for key in ["Tab"] * (wrong + 1) + ["Enter"]:
        page.keyboard.press(key)
    expect(page.locator(".verdict")).to_be_focused()
    page.reload()
    mistake = first.mistake_names[first.options[wrong].mistakes[0]]
    expect(page.locator(".verdict")).to_contain_text(mistake)
    expect(page.locator(".steps")).to_be_visible()
    expect(page.locator("#unsaved")).to_be_visible(visible=not storage)
    button(page, "Another like this").press("Enter")
    expect(page.locator("#context")).to_have_text("Variant 2 of 2")
    pick(page, second.key)
    expect(page.locator(".verdict")).to_have_text("Right.")
    expect(page.locator("#tally")).to_have_text("1 / 5")
    expect(button(page, "Try this again")).to_be_visible()


def test_variants_line_up_when_a_version_is_shuffled(page, written):
    paper = sheet(n=2)
    a, b = paper.versions
    moved = replace(b, questions=b.questions[::-1], order=(1, 0))
    page.goto(written(replace(paper, versions=[a, moved])).as_uri())
    pick(page, 0)
    button(page, "Another like this").click()
    texts = [option.text.replace("-", "−") for option in b.questions[0].options]
    expect(page.locator(".options button > :last-child")).to_have_text(texts)


def test_a_typed_number(page, written, own):
    paper = examsmith.worksheet("example", n=1, kind="number", bank=own(), lang="ko", seed=1)
    page.goto(written(paper).as_uri())
    notices = {"다섯": "읽을 수 없습니다", "5,670": "쉼표", "56700원": "단위에", "5.7": "자릿수"}
    for text, notice in notices.items():
        page.fill("#typed", text)
        page.keyboard.press("Enter")
        expect(page.locator("#notice")).to_contain_text(notice)
    page.fill("#typed", "17")
    page.reload()
    page.press("#typed", "Enter")
    expect(page.locator(".verdict")).to_contain_text("17은 오차제곱의 합이다")
    page.click(".others summary")
    assert_usable(page)

    known = {"17/3": "right", "5,67": "right", "5.665": "right", "5.675": "right", "567 %": "right"}
    known |= {"5.6751": "wrong", "5.70": "wrong", "6": "short", "-17/-3": "right", "1/0": "blank"}
    known |= {"5.67만 원": "right", "$17": "wrong"}
    odd = ["", ".", "5.", "+.5", "−3", "５.６７", "567e-2", "1e", "1/2/3", "1,234.5", "570%", "7/3"]
    for text in [*known, *odd]:
        try:
            outcome = judge(
                question := paper.versions[0].questions[0], read_answer(question, text)
            ).outcome
        except examsmith.UserError:
            outcome = "blank"
        in_page = page.evaluate("text => judge(pageVariants[0][0], text).outcome", text)
        assert in_page == outcome.replace("too_few_digits", "short") == known.get(text, in_page)


@pytest.mark.parametrize(
    ("pattern", "outcome", "total", "rows"),
    [
        ("++.+.", "Pass", "0.3", [("0.2", 2, 0, True), ("0.1", 1, 0, True)]),  # Exactly 60%.
        ("++-+.", "Not a pass", "0.28", [("0.18", 2, 1, True), ("0.1", 1, 0, True)]),
        ("+++..", "Not a pass", "0.3", [("0.3", 3, 0, True), ("0", 0, 0, False)]),
        ("--...", "Not a pass", "−0.05", [("−0.05", 0, 2, False), ("0", 0, 0, False)]),
    ],
)
def test_exam_marks(page, written, pattern, outcome, total, rows):
    paper = mock(sheet())
    page.goto(written(paper).as_uri())
    button(page, "Start").click()
    sit(page, paper.versions[0].questions, pattern)
    hand_in(page)
    expect(page.locator("#outcome")).to_have_text(outcome)
    expect(page.locator("#standing")).to_contain_text(f"Points: {total} / 0.5")
    assert subject_rows(page) == [
        f"{title} {points} / {full} Right {right} · Wrong {wrong} "
        + ("Minimum 40%" if is_enough else "below the minimum")
        for title, full, (points, right, wrong, is_enough) in zip(
            ["R&D <one>", "Two"], [0.3, 0.2], rows, strict=True
        )
    ]


def test_exam_from_start_to_another_version(page, written):
    paper = mock(sheet())
    key = paper.versions[0].questions[0].key
    page.clock.install(time=0)
    page.goto(written(paper).as_uri())
    button(page, "Start").click()
    for position in (key, key):
        pick(page, position)
    expect(page.locator("[aria-pressed=true]")).to_have_count(0)
    for position in ((key + 1) % 4, key):
        pick(page, position)
    expect(page.locator(".feedback")).to_be_hidden()
    page.clock.fast_forward("04:00")
    page.reload()
    expect(page.locator("#clock")).to_have_text(re.compile(r"6:00|5:\d\d"))
    expect(page.locator(".options button").nth(key)).to_have_attribute("aria-pressed", "true")
    assert_usable(page)
    button(page, "Hand in").click()
    expect(page.locator("#unanswered")).to_have_text("4")
    page.clock.fast_forward("06:00")
    expect(page.locator("#time-up")).to_be_visible()
    expect(page.locator("#sheet")).to_be_hidden()
    expect(page.locator("#percent")).to_have_text("20%")
    expect(page.locator("#standing li")).to_have_text(
        ["Points: 0.1 / 0.5", "Pass mark: 60%", "Not answered: 4"]
    )
    assert_usable(page)
    button(page, "Review the answers").click()
    expect(page.locator("#question .verdict")).to_have_text("Right.")
    button(page, "Next").click()
    expect(page.locator("#question .verdict")).to_have_text("Not answered.")
    button(page, "Your marks").click()
    button(page, "Sit another version").click()
    expect(page.locator(".version")).to_contain_text("Version B")
    button(page, "Start").click()
    expect(page.locator("#clock")).to_have_text(re.compile(r"10:00|9:\d\d"))
    expect(page.locator("#answered")).to_have_text("0/5")
    expect(page.locator("#sittings")).to_be_hidden()
    hand_in(page)
    page.reload()
    expect(page.locator("#sittings button")).to_have_text(
        ["Sitting 1 · Version A · 20%", "Sitting 2 · Version B · 0%"]
    )
    assert_usable(page)
    page.locator("#sittings button").first.click()
    button(page, "Review the answers").click()
    open_question(page, 0)
    expect(page.locator("#question .verdict")).to_have_text("Right.")


def test_the_tables_answer_and_the_calculators_are_both_right(page, written):
    paper = sheet(1, "number", "normal_probability", difficulty="hard", versions=1)
    data = paper.versions[0].questions[0].data
    z = (data["x"] - data["mean"]) / data["sd"]
    by_table, exact = (round(NormalDist().cdf(one), 4) for one in (round(z, 2), z))
    assert by_table != exact
    too_far = exact + abs(by_table - exact) + 0.0002
    page.goto(written(paper).as_uri())
    for value, is_right in [(by_table, True), (exact, True), (too_far, False)]:
        page.fill("#typed", f"{value:.4f}")
        page.keyboard.press("Enter")
        expect(page.locator(".verdict")).to_be_visible()
        assert (page.locator(".verdict").inner_text() == "Right.") == is_right
        page.evaluate("localStorage.clear()")
        page.reload()


def test_an_untimed_exam_takes_a_number_and_tells_nothing_early(page, written, own):
    paper = examsmith.worksheet("example", n=1, kind="number", bank=own(), seed=1)
    page.goto(written(mock(paper, Exam((Subject("One", 1, 2),)))).as_uri())
    button(page, "Start").click()
    for text, notice in [("x", "That cannot be read.*"), ("5.7", ""), ("17/3", "")]:
        page.fill("#typed", text)
        page.keyboard.press("Enter")
        expect(page.locator("#notice")).to_have_text(re.compile(f"^{notice}$"))
    hand_in(page)
    assert subject_rows(page) == ["One 2 / 2 Right 1 · Wrong 0"]
    expect(page.locator("#outcome")).to_be_hidden()


def test_each_paper_and_language_has_its_own_state_and_a_spoilt_one_is_dropped(page, written):
    page.goto(first := written(sheet()).as_uri())
    pick(page, 0)
    for other in (sheet(lang="ko"), sheet(seed=1)):
        page.goto(written(other).as_uri())
        expect(page.locator(".feedback")).to_be_hidden()
    page.goto(first)
    expect(page.locator(".feedback")).to_be_visible()
    page.evaluate("localStorage.setItem(data.store, '{\"at\": 99}')")
    page.reload()
    expect(page.locator(".options button:enabled")).to_have_count(4)


def test_a_double_tap_answers_nothing_and_changes_nothing(page, written, double_tap):
    page.goto(written(sheet()).as_uri())
    double_tap(button(page, "Next"), ".options button")
    expect(page.locator("#heading")).to_have_text("Question 2")
    expect(page.locator(".feedback")).to_be_hidden()

    page.goto(written(mock(sheet())).as_uri())
    double_tap(button(page, "Start"), ".options button")
    expect(page.locator("#answered")).to_have_text("0/5")
    double_tap(page.locator(".options button").first, ".options button")
    button(page, "Next").press("Enter")
    double_tap(button(page, "Previous"), ".options button >> nth=1")
    expect(page.locator(".options button").first).to_have_attribute("aria-pressed", "true")


def test_the_script_reads_numbers_as_python_does(page, written):
    page.goto(written(sheet(n=1)).as_uri())
    chance = random.Random(1)
    pieces = [*"0125.,  /%e-+−‐‑‒–—―５⁄²½\u00a0\u202f", "000", "12", "400", " 000", ",234"]
    pieces += ["1,234", "1234", "$", "￦", "원", "만 원", "KG", " pi"]
    texts = ["".join(chance.choices(pieces, k=chance.randint(1, 5))) for _ in range(20_000)]
    texts += ["2.400 00", "12 000", "‐3", "1 2"]

    def in_python(text):
        try:
            typed = read_number(text, key=exact(1000)).as_share()
        except examsmith.UserError:
            return None
        return [str(typed.value), typed.places]

    script = """all => all.map((text) => readNumber(text, "", [1000n, 1n]))
        .map(({ value, places }) => value ? [spelt(value), places] : null)"""
    read = page.evaluate(script, texts)
    assert read[-4:] == [["12/5", 5], ["12000", 0], ["-3", 0], None]
    assert [text for text, got in zip(texts, read, strict=True) if got != in_python(text)] == []


def test_the_script_scores_every_set_of_ticks_as_python_does(page, written):
    paper = examsmith.worksheet("about_r2", "mse", n=4, kind="select-all", seed=1)
    page.goto(written(paper).as_uri())
    ticks = [some for size in range(1, 5) for some in combinations(range(4), size)]
    for place, question in enumerate(paper.versions[0].questions):
        script = f"all => all.map((some) => judge(pageVariants[{place}][0], some).points)"
        right = set(question.keys)
        shares = [
            Fraction(len(right & {*some}), len(right))
            - Fraction(len({*some} - right), 4 - len(right))
            for some in ticks
        ]
        assert page.evaluate(script, [*map(list, ticks)]) == [str(max(one, 0)) for one in shares]
    button(page, "Check").press("Enter")
    expect(page.locator("#notice")).to_contain_text("at least one")
    for box in page.locator(".pick input").all():
        box.check()
    button(page, "Check").press("Enter")
    expect(page.locator(".verdict")).to_contain_text("You ticked")
    assert_usable(page)


def test_the_script_follows_through_as_python_does_from_known_answers(page, written, homework):
    paper = examsmith.worksheet("homework", n=1, bank=homework, seed=1)
    questions = paper.versions[0].questions
    page.goto(written(paper).as_uri())
    errors = [["2", "-3", "2"], ["-12", "1", "11"]]
    mses = ["5.67", "5.7", "17/3", "17", "2.33", "7/3", "8.5", "88.67"]
    rmses = ["2.38", "2.39", "4.12", "1.53", "2.92", "9.42"]
    script = """(all) => all.map((run) => {
        const answers = run.map((given, place) => ({ variant: pageVariants[place][0], given }));
        return answers.map((one, place) => judge(one.variant, one.given, answers.slice(0, place)));
    })"""
    answers = [[*run] for run in product(errors, mses, rmses, (0, 1))]
    roots = [("5.7", "2.39"), ("17", "4.12"), ("2.33", "1.53"), ("7/3", "1.53"), ("8.5", "2.92")]
    for run, verdicts in zip(answers, page.evaluate(script, answers), strict=True):
        texts = [", ".join(run[0]), run[1], run[2], "AB"[run[3]]]
        givens = [read_answer(*pair) for pair in zip(questions, texts, strict=False)]
        for place, got in enumerate(verdicts):
            verdict = judge(questions[place], givens[place], givens[:place])
            agrees = got["points"] == str(earned(questions[place], verdict))
            # Where the tables fall short, they give less and say so.
            assert agrees or (place == 3 and got["mayFollow"] and verdict.credit), (run, place)
            if place == 2 and (run[1], run[2]) in roots:
                assert got["outcome"] == "followed"


def fill_in(page, place, *texts):
    open_question(page, place)
    for field, text in zip(page.locator(".reply [name=answer]").all(), texts, strict=True):
        field.fill(text)


def test_parts_in_the_worksheet_form(page, written, homework):
    path = written(examsmith.worksheet("homework", n=1, bank=homework, seed=1))
    assert path.read_text(encoding="utf-8").count("A model makes three predictions") == 1
    page.goto(path.as_uri())
    expect(page.locator(".numbers button")).to_have_text(["1a", "1b", "1c", "1d", "1e"])
    for place, texts, said in [
        (
            0,
            ["2", "-3", "5"],
            "Partly right. Points: 0.67 of 1.Check your values at these places: 3.",
        ),
        (1, ["26"], "only from common wrong answers"),
        (2, ["2.38"], "Right. Points: 1 of 1."),
        (4, ["Typical error"], "Compare your answer"),
    ]:
        fill_in(page, place, *texts)
        button(page, "Check").press("Enter")
        expect(page.locator(".verdict")).to_contain_text(said)
        expect(page.locator("#question")).to_contain_text("A model makes three predictions")
    assert_usable(page)
    page.get_by_label("Size").check()
    button(page, "Mark my answer").press("Enter")
    expect(page.locator("#points")).to_have_text("Points: 2.67 of 7.")
    button(page, "Try this again").press("Enter")
    expect(page.locator("#heading")).to_have_text("Question 1a")
    for place, text in [(1, "17"), (2, "4.12")]:
        fill_in(page, place, text)
        button(page, "Check").press("Enter")
    expect(page.locator(".verdict")).to_contain_text("Right, on your own earlier answer")


@pytest.mark.parametrize(("pass_mark", "outcome"), [(100 * 11 / 21, "Pass"), (52.4, "Not a pass")])
def test_partial_credit_is_exact_at_the_pass_mark(page, written, homework, pass_mark, outcome):
    """2/3 + 0 + 1 + 1 + 1 is 11/21 of the 7 points."""
    paper = examsmith.worksheet("homework", n=1, bank=homework, seed=1)
    page.goto(written(replace(paper, exam=Exam((Subject("One", 5, 1),), None, pass_mark))).as_uri())
    button(page, "Start").press("Enter")
    for place, texts in [(0, ["2", "-3", ""]), (1, ["17"]), (2, ["4.12"]), (4, ["Typical"])]:
        fill_in(page, place, *texts)
    open_question(page, 3)
    pick(page, 1)
    hand_in(page)
    expect(page.locator("#outcome")).to_be_hidden()
    button(page, "Mark them yourself").press("Enter")
    page.get_by_label("Unit").check()
    button(page, "Mark my answer").press("Enter")
    button(page, "Your marks").press("Enter")
    assert subject_rows(page) == ["One 3.67 / 7 Right 2 · Partly 2 · Wrong 1"]
    expect(page.locator("#outcome")).to_have_text(outcome)
    assert_usable(page)


def test_five_options_that_are_pictures_and_versions_that_students_share(page, written):
    paper = sheet(n=1, options=5)
    first, second = paper.versions
    [question] = first.questions
    drawn = [
        replace(one, line=(), picture=Figure("squares", {"errors": [1, place + 2]}, one.text))
        for place, one in enumerate(question.options)
    ]
    first = replace(first, questions=(replace(question, options=tuple(drawn)),))
    one = Exam((Subject("One", 1, 1),))
    page.goto(written(replace(paper, exam=one, versions=[first, second] * 6)).as_uri())
    assert page.evaluate("data.versions") == ["A", "B"]
    button(page, "Start").press("Enter")
    expect(page.locator(".options button svg")).to_have_count(5)
    assert_usable(page)
    page.locator(".options button svg").nth(question.key).click()
    hand_in(page)
    expect(page.locator("#percent")).to_have_text("100%")


@pytest.mark.parametrize(
    "topic", sorted({e.topic for e in examsmith.list_questions() if e.calculation})
)
def test_every_calculation_in_parts_makes_a_page(written, topic):
    paper = examsmith.worksheet(topic, n=20, kind="parts", difficulty="easy", seed=1)
    text = written(paper).read_text(encoding="utf-8")
    assert text.count("<template data-") == len(paper.versions[0].questions)

"""The web app's pages, through Flask's test client."""

import html
import re
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO

import examsmith
import pytest
from editing import downloaded, edit, go, problem, questions
from examsmith.bank.schema import KINDS, TERM_KINDS
from examsmith.web.app import create_app
from examsmith.writers.formats import FORMATS
from serving import only, record_in

FIXED = 'title = "<b>Quiz</b>"\n[fixed.root]\nask = "The root of 6.25?"\nright = "2.5"\n'


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "bank" / "exams").mkdir(parents=True)
    return tmp_path / "bank"


@pytest.fixture
def client(folder, tmp_path):
    return create_app(folder, "en", tmp_path / "history.sqlite", tmp_path / "kept").test_client()


def test_a_sheet_has_the_counts_asked_for_and_a_mix_of_kinds(client):
    counts = {"regression": 5, "classification": 1, "ranking": 2, "clustering": 1, "trees": 1}
    asked = questions(client, go(client, "/worksheet", **{f"count.{t}": counts[t] for t in counts}))
    assert Counter(question["topic"] for question in asked) == counts
    assert len({question["kind"] for question in asked}) >= 3


def test_every_format_comes_in_one_zip_with_the_seed_only_in_the_teachers_folder(client):
    sheet = go(client, "/worksheet", **{"count.regression": 2}, only="mse", kind="choice")
    zipped = downloaded(client, edit(client, sheet, "finish", versions=2), list(FORMATS))
    seed = str(record_in(zipped)["seed"])
    students = {name: one for name, one in zipped.items() if not name.startswith("teacher/")}
    assert sorted(re.sub(r"^students/mse-en-\w{6}-", "", name) for name in students) == [
        "practice.html", "worksheet.docx", "worksheet.html", "worksheet.md", "worksheet.pdf"
    ]  # fmt: skip
    assert only(zipped, ".apkg")
    assert not any(seed.encode() in content for content in students.values())
    assert seed not in "".join([*zipped, sheet, client.get(sheet).text])


@pytest.mark.parametrize(
    ("form", "message"),
    [
        ({"count.ranking": "0"}, "1 to 200 questions"),
        ({"count.ranking": "2.5"}, "Ranking: give a whole number"),
        ({"count.ranking": "160", "count.trees": "41"}, "1 to 200 questions"),
        ({"count.ranking": "2", "only": "mse"}, "Regression: give it a number"),
        ({"count.ranking": "2", "only": "dcg", "kind": "concept"}, "Ranking has no question"),
    ],
)
def test_a_refused_form_says_why_and_keeps_the_input(client, form, message):
    response = client.post("/worksheet", data=form)
    assert message in problem(response)
    assert re.search(f'name="count.ranking"[^>]*value="{form["count.ranking"]}"', response.text)


@pytest.mark.parametrize("kind", KINDS)
def test_the_bank_previews_each_kind(client, kind):
    files = {"concept": "about_roc", "output": "reading_lm"} | dict.fromkeys(
        TERM_KINDS, "dikw_levels"
    )
    name = files.get(kind, "mse")
    page = client.get(f"/bank/{name}?kind={kind}&difficulty=hard&draw=x").text
    assert re.search(f'kind={kind}[^>]*aria-current="true"', page)
    assert ('class="options' in page) == (kind not in ("number", "parts", "written"))
    assert 'class="answer"' in page


def test_a_search_takes_either_language_and_suggests(client):
    assert 'href="/bank/recall' in client.get("/bank?q=민감도").text
    page = client.get("/bank?q=recoll").text
    assert "Showing results for &#39;recall&#39;" in page
    assert 'href="/bank/recall' in page
    assert "Nothing in the bank matches" in problem(client.get("/bank?q=zzqqxx"))


def test_own_files_appear_everywhere_and_a_broken_one_gives_its_message(client, folder):
    pages = ("/bank", "/worksheet", "/drill")
    (folder / "quiz.toml").write_text("title = ", encoding="utf-8")
    (folder / "exams" / "mine.toml").write_text("minutes = ", encoding="utf-8")
    for address in (*pages, "/", "/exam", "/progress", "/bank/mse"):
        response = client.get(address)
        assert (response.status_code, "quiz.toml" in response.text) == (200, True)
    assert "mine.toml" in client.get("/exam").text

    (folder / "quiz.toml").write_text(FIXED, encoding="utf-8")
    blueprint = '[subjects.all]\nquestions.one = { what = "quiz", count = 1 }'
    (folder / "exams" / "mine.toml").write_text(blueprint, encoding="utf-8")
    for address in (*pages, "/bank/quiz"):
        page = client.get(address).text
        assert "&lt;b&gt;Quiz" in page
        assert "quiz.toml" not in page
    assert "only 1 of these" in problem(client.post("/worksheet", data={"count.own": 2}))
    sheet = go(client, "/worksheet", **{"count.own": 1, "count.regression": 4})
    assert "quiz.root" in [one["id"] for one in questions(client, sheet)]
    assert questions(client, go(client, "/exam", blueprint="mine"))[0]["id"] == "quiz.root"


def test_another_exams_responses_sheet_is_refused(client):
    sheet = go(client, "/worksheet", **{"count.regression": 1})
    zipped = downloaded(client, edit(client, sheet, "finish"))
    sent = {
        "record": (BytesIO(only(zipped, "-record.json")), "record.json"),
        "responses": (BytesIO(b"name,1\nAnn,1"), "quiz-en-222222-responses.csv"),
    }
    assert "responses sheet of exam 222222" in problem(client.post("/marking", data=sent))


def test_a_drill_form_counts_once_however_often_it_is_sent(client):
    drill = go(client, "/drill", only="mse", kind="choice")
    page = client.get(drill).text
    assert len(set(re.findall(r'<button name="answer" value="[A-D]"([^>]*)>', page))) == 1
    turn = re.search(r'name="turn" value="([^"]*)"', page)[1]

    def answer(letter):
        return go(client.application.test_client(), drill, turn=turn, answer=letter)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(answer, "ABCD"))
    answered = re.search(r'name="turn" value="([^"]*)"', client.get(drill).text)[1]
    for _ in range(2):
        go(client, drill, turn=answered, do="next")
    answer("A")  # From a tab that still shows the first question.
    page = client.get(drill).text
    assert "<h1>Question 2</h1>" in page
    assert 'class="verdict' not in page
    assert re.search(r"[01] of 1 right\.", client.get("/progress").text)


def test_a_damaged_history_gives_its_message(client, tmp_path):
    (tmp_path / "history.sqlite").write_text("not a database " * 20, encoding="utf-8")
    assert "is damaged" in problem(client.post("/drill"))
    assert "is damaged" in problem(client.get("/progress"))


def test_a_sheets_topics_are_listed_and_picked(client, folder):
    rows = "topic,question,answer\nSums,What is 1+1?,2\nSums,What is 1+2?,3\nmse,What is 2×3?,6\n"
    (folder / "quiz.csv").write_text(rows, encoding="utf-8")
    assert "What is 1+2?" in client.get("/bank").text
    assert re.search(r'name="count.Sums"[^>]*value="2"', client.get("/worksheet").text)
    for form in ({"count.mse": 1}, {"count.mse": 1, "only": "quiz.mse"}):
        assert "What is 2×3?" in client.post("/worksheet", data=form, follow_redirects=True).text


def files_of(name):
    return {entry.id.partition(".")[0] for entry in examsmith.list_questions(name)}


def test_a_sheet_is_chosen_by_an_exams_subjects(client):
    form = client.get("/worksheet?exam=adsp").text
    assert re.findall(r'name="count\.([^"]+)"', form) == [
        "adsp.understanding", "adsp.planning", "adsp.analysis",
    ]  # fmt: skip
    sheet = go(client, "/worksheet", exam="adsp", **{"count.adsp.planning": 5})
    asked = {question["id"] for question in questions(client, sheet)}
    assert len(asked) == 5 and asked <= files_of("adsp.planning")


def test_the_bank_and_the_drill_keep_to_the_chosen_exam(client):
    linked = set(re.findall(r'href="/bank/(\w+)', client.get("/bank?exam=adsp").text))
    assert linked == files_of("adsp")
    for form, name in (({}, "adsp"), ({"topic": "adsp.planning"}, "adsp.planning")):
        titles = {entry.title for entry in examsmith.list_questions(name)}
        page = html.unescape(client.get(go(client, "/drill", exam="adsp", **form)).text)
        assert any(title in page for title in titles)

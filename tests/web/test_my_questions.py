"""My questions, through the app's forms as a browser without scripts sends them."""

import io
import os
import time
import tomllib
from urllib.parse import parse_qs, urlsplit

import examsmith
import pytest
from examsmith.api import my_questions
from examsmith.api.arguments import open_bank
from examsmith.authoring import fixed_form
from examsmith.authoring.fields import reopened
from examsmith.document.text import plain
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from systems import is_private

CHOICE = {
    "editor": "fixed", "kind": "one", "language": "en", "formulas": "on", "ask.en": "Which?",
    "option1.en": "Apple", "option2.en": "Pear", "right": "2",
}  # fmt: skip
STORY = {
    "editor": "story", "model": "mse", "numbers": "ranges", "language": "en",
    "story.en": "A café sold {{ actual }} cups.",
    "low.actual": "12", "high.actual": "40", "step.actual": "2", "length.actual": "4",
    "low.predicted": "11", "high.predicted": "41", "step.predicted": "1", "length.predicted": "4",
}  # fmt: skip
AWKWARD = [
    'He said "no" and it\'s C:\\new\\table',
    "From $5 and $6, or $7-$8",
    "{a} {{ b }} {% c %} <b>d</b> <script>e()</script> &amp; &#96;",
    "2*3*4 = a_b_c, **x** `y` [z](w) ![p](q.png)",
    "''' \"\"\" ends with \\",
    "1. first",
    "# | > - ~~~",
]


@pytest.fixture
def folder(workspace):
    return workspace.folder / "questions"


@pytest.fixture
def save(client):
    """Gives the name that it was saved under, or the refusal."""

    def post(fields, action="save", status=303, **more):
        response = client.post("/questions/new", data=fields | more | {"action": action})
        assert response.status_code == status, response.text
        return parse_qs(urlsplit(response.location).query)["name"][0] if status == 303 else response

    return post


def opened(folder, name):
    return my_questions.open_own(open_bank((), folder), folder, name)


def again(folder, name):
    editing = opened(folder, name)
    return editing.fields | {"editor": editing.editor, "name": name, "revision": editing.revision}


def asked(folder, name, lang="en", **more):
    paper = examsmith.worksheet(name, n=1, seed=1, lang=lang, bank=folder, **more)
    return paper.versions[0].questions[0]


def keys(question):
    return {option.text for option in question.options if option.correct}


@pytest.mark.parametrize("text", AWKWARD)
def test_typed_text_stays_text(save, folder, client, text):
    typed = {"ask.en": f"{text}\r\nNext line", "option2.en": text, "feedback1.en": text}
    name = save(CHOICE | typed)
    question = asked(folder, name)
    assert [plain(block.line) for block in question.body] == [text, "Next line"]
    assert keys(question) == {text}
    assert opened(folder, name).fields["ask.en"] == f"{text}\nNext line"
    assert "<script>e()" not in client.get(f"/questions/edit?name={name}").text


@given(st.text("ab1가 $\\*_`[]()!<>&#;{}|'\"-.~\n", min_size=1, max_size=14), st.booleans())
def test_a_form_reopens_whatever_it_wrote(text, formulas):
    fields = CHOICE | {"ask.en": text, "option1.en": text, "formulas": "on" * formulas}
    assert reopened(fixed_form.write(fields), fixed_form.read, fixed_form.write)


def test_each_type_has_its_key_and_reopens_in_the_form(save, folder):
    groups = {"option1.en": "B", "option2.en": "A", "option4.en": "AB", "in_order": "on"}
    both = {"language": "both", "ask.ko": "어느 것?", "option1.ko": "사과", "option2.ko": "배"}
    both |= {"feedback1.en": "No.", "feedback1.ko": "아니다."}
    save(CHOICE | groups, name="groups", points="2.5", topic="Blood", difficulty="hard")
    save(CHOICE | both, name="둘 다")
    save(CHOICE | {"option3.en": "Plum"}, name="many", kind="many", right=["1", "3"])
    save(CHOICE, name="truth", kind="truth", truth="false")
    save(CHOICE, name="number", kind="number", number="2.50", tolerance="0.05")
    save(CHOICE | {"model.en": "So.", "guide.en": "One\nTwo"}, name="written", kind="written")

    question = asked(folder, "groups")
    assert [option.text for option in question.options] == ["B", "A", "AB"]
    assert (keys(question), question.points, question.difficulty) == ({"A"}, 2.5, "hard")
    assert keys(asked(folder, "둘_다", "ko")) == {"배"}
    assert keys(asked(folder, "many")) == {"Apple", "Plum"}
    assert keys(asked(folder, "truth")) == {"False"}
    assert asked(folder, "number").answer.text == "2.50"
    assert [*map(plain, asked(folder, "written").response.guide)] == ["One", "Two"]
    for path in sorted(folder.glob("*.toml")):
        before = path.read_bytes()
        assert opened(folder, path.stem).editor == "fixed"
        save(again(folder, path.stem))
        assert path.read_bytes() == before
    assert is_private(folder)


def test_a_solution_that_names_a_place_asks_for_a_fixed_order(save):
    fields = CHOICE | {"why.en": "The second option is right."}
    assert "Tick “Keep the options" in save(fields, "preview", 200).text
    assert "No problems" in save(fields, "preview", 200, in_order="on").text


def test_a_story_draws_from_its_ranges(save, folder):
    name = save(STORY | {"labels.predicted.en": "Expected"})
    question = asked(folder, name, kind="number")
    actual, predicted = ([*map(int, question.data[one])] for one in ("actual", "predicted"))
    assert set(actual) <= set(range(12, 41, 2))
    errors = [a - p for a, p in zip(actual, predicted, strict=True)]
    assert question.answer.value == pytest.approx(sum(e * e for e in errors) / 4)
    assert opened(folder, name).fields.items() >= {("low.actual", "12"), ("numbers", "ranges")}
    like = save(STORY, numbers="like", model="mse.sales")
    assert opened(folder, like).fields["model"] == "mse.sales"


def test_a_story_must_give_the_numbers_that_only_its_model_told(save):
    page = save(STORY | {"story.en": "Hello."}, "preview", 200, model="binomial", numbers="like")
    assert "put them in your words: {{ p }}, {{ n }}" in page.text


@pytest.mark.parametrize("added", ["# my note\n", 'tolerance = 1\n[fixed.more]\nask = "x"\n'])
def test_what_was_added_by_hand_opens_as_text(save, folder, added):
    path = folder / f"{save(CHOICE)}.toml"
    path.write_text(text := path.read_text("utf-8") + added, "utf-8")
    assert opened(folder, path.stem)[:2] == ("text", {"text": text})


@pytest.mark.parametrize("name", ["../up", "a/b", "C:\\x", "CON", "lpt1", ".x", "mse", "adsp"])
def test_a_name_that_cannot_be_used_is_refused_and_the_text_stays(save, workspace, name):
    assert "Pear" in save(CHOICE, status=422, name=name).text
    assert not [*workspace.folder.parent.rglob("*.toml")]


def test_work_with_errors_is_kept_and_the_last_good_version_stays_in_use(save, folder, client):
    name = save(CHOICE)
    save(again(folder, name), right="")
    assert keys(asked(folder, name)) == {"Pear"}
    assert opened(folder, name).fields["right"] == ""
    assert "Kept as unfinished" in client.get("/questions").text
    save(again(folder, name), right="2")
    assert [path.name for path in folder.iterdir()] == [f"{name}.toml"]


def test_nothing_is_overwritten_silently(save, folder, client):
    save(CHOICE, name="q")
    assert "already have" in save(CHOICE, status=422, name="Q").text
    first = again(folder, "q")
    save(first | {"ask.en": "Second tab"})
    assert "another tab" in save(first, status=422).text
    assert save(first, "copy") == "q-1"
    save(first, "replace")
    [replaced] = my_questions.deleted(folder)
    client.post("/questions/restore", data={"token": replaced.token})
    assert (
        tomllib.loads((folder / "q.toml").read_text("utf-8"))["fixed"]["main"]["ask"]
        == "Second tab"
    )


def test_unfinished_work_does_not_undo_a_later_outside_edit(save, folder, client):
    save(again(folder, save(CHOICE, name="q")), right="")
    os.utime(folder / "q.toml.unfinished", (1, 1))
    save(again(folder, "q"), status=422, right="1")
    client.post("/questions/discard?name=q")
    save(again(folder, "q"))


def test_a_full_disk_loses_neither_version(save, folder, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    fields = again(folder, save(CHOICE, name="q"))
    monkeypatch.setattr(os, "fsync", full)
    assert "Newer words" in save(fields | {"ask.en": "Newer words"}, status=422).text
    assert [path.name for path in folder.iterdir()] == ["q.toml"]
    assert opened(folder, "q").fields["ask.en"] == "Which?"


def test_a_deleted_file_goes_for_good_after_30_days(save, folder, client, monkeypatch):
    client.post(f"/questions/delete?name={save(CHOICE)}")
    assert len([*folder.rglob("*.toml")]) == 1
    later = time.time() + 31 * 24 * 3600
    monkeypatch.setattr(time, "time", lambda: later)
    client.get("/questions")
    assert not [*folder.rglob("*.toml")]


def test_a_picture_is_kept_with_the_question(save, folder):
    Image.new("RGB", (20, 10), "red").save(content := io.BytesIO(), "GIF")
    picture = io.BytesIO(content.getvalue()), "../그림 1.gif"
    name = save(CHOICE | {"alt.en": "A [red] box"}, new_picture=picture)
    assert asked(folder, name).body[1].alt == "A (red) box"
    assert opened(folder, name).editor == "fixed"
    assert "cannot be used" in save(CHOICE, status=422, new_picture=(io.BytesIO(b"x"), "a")).text


@pytest.mark.parametrize("starter", my_questions.TEXT_STARTERS)
def test_a_starter_is_previewed_without_fitting(client, starter, monkeypatch):
    monkeypatch.delattr("examsmith.options.fit.fit")
    assert "No problems so far" in client.get(f"/questions/new?editor=text&starter={starter}").text


def test_import_reports_as_the_command_does(client, folder, cli, tmp_path):
    gift = b"::Sum::1+1? {=2 ~3}\n\n::Capital::Of Korea? {=Seoul}\n"

    def upload(content, name):
        return client.post("/questions/import", data={"question_file": (io.BytesIO(content), name)})

    (tmp_path / "3주.gift").write_bytes(gift)
    page = upload(gift, "3주.gift").text
    for line in cli("import", "3주.gift", "--bank", "other").stderr.splitlines():
        assert line.replace("'", "&#39;") in page
    assert keys(asked(folder, "3주")) == {"2"}
    assert "already have" in upload(gift.replace(b"~3", b"~4"), "3주.gift").text
    assert "built-in" in upload(gift, "mse.gift").text
    upload("문제,정답,오답1\n수도는?,서울,부산\n".encode("cp949"), "con.csv")
    assert keys(asked(folder, "con_questions")) == {"서울"}
    assert "list.csv" in upload(b"name,number\nKim,1\n", "list.csv").text
    assert not [*folder.glob("list*")]


def test_a_changed_word_changes_in_the_phrases_that_hold_it(save, folder):
    story = {"editor": "story", "model": "recall.spam", "numbers": "like", "language": "ko"}
    name = save(story | {"story.ko": "결제를 가렸다.", "words.yes.ko": "사기"})
    text = (folder / f"{name}.toml").read_text("utf-8")
    assert "실제 사기 메일" in text and "사기로 예측한" in text
    save(again(folder, name) | {"words.yes.ko": "위험"})
    question = repr(asked(folder, name, "ko"))
    assert "위험으로 예측한" in question and "스팸" not in question and "사기" not in question


def test_points_may_have_their_unit(save, folder):
    name = save(CHOICE, points="3점")
    assert asked(folder, name).points == 3


def test_a_question_is_renamed_unless_something_finds_it_by_name(client, save, folder):
    def rename(name, new):
        return client.post(f"/questions/rename?name={name}", data={"new": new})

    first, second = save(CHOICE), save(CHOICE, name="other")
    assert rename(first, "과일 Quiz").status_code == 303
    assert keys(asked(folder, "과일_quiz")) == {"Pear"} and not (folder / f"{first}.toml").exists()
    assert [rename(second, x).status_code for x in ("과일 quiz", "../x", "")] == [422] * 3
    client.post("/drafts")
    client.post("/drafts/1", data={"do": "add other.main", "revision": 1, "title": "Midterm"})
    client.post("/drafts/1", data={"do": "blueprint", "revision": 2, "blueprint": "mid"})
    assert "Midterm, mid.toml" in rename(second, "third").text
    assert (folder / "other.toml").exists()


def test_a_deleted_question_is_restored_from_the_trash(client, save, folder):
    client.post(f"/questions/delete?name={save(CHOICE, name='fruit')}")
    token = client.get("/trash").text.partition('name="token" value="')[2].partition('"')[0]
    client.post("/questions/restore", data={"token": token})
    assert keys(asked(folder, "fruit")) == {"Pear"}


def test_what_an_import_left_out_is_told_once(client):
    sheet = b"Week 3 quiz\nquestion,A,B,answer\nWhich?,Apple,Pear,B\n"
    page = client.post("/questions/import", data={"question_file": (io.BytesIO(sheet), "w3.csv")})
    assert "Week 3 quiz" in page.text
    asked = {"only": "w3", "count.own": "1"}
    page = client.post("/worksheet", data=asked, follow_redirects=True)
    assert "Apple" in page.text
    assert "Week 3 quiz" not in page.text


def test_writing_and_importing_lead_back_to_the_draft(client):
    draft = client.post("/drafts").location
    query = f"draft={draft.rpartition('/')[2]}"
    assert f'href="/questions/import?{query}"' in client.get(draft).text
    for address in ("/questions", "/questions/new", "/questions/import"):
        assert f'href="{draft}"' in client.get(f"{address}?{query}").text
        assert f'href="{draft}"' not in client.get(address).text
    fields = CHOICE | {"action": "save", "name": "fruit"}
    saved = client.post(f"/questions/new?{query}", data=fields, follow_redirects=True).text
    assert f'href="{draft}"' in saved
    assert f'href="/bank/fruit?{query}"' in saved


def test_the_bank_offers_no_redraw_or_difficulty_on_a_fixed_question(client):
    text = '[fixed.one]\nask = "Which?"\nright = "This"\nwrong = ["That", "Neither"]\n'
    client.post(
        "/questions/new", data={"editor": "text", "text": text, "name": "own", "action": "save"}
    )
    for name, is_offered in (("own", False), ("recall", True)):
        page = client.get(f"/bank/{name}").text
        assert ("Which?" in page) != is_offered
        assert ("draw=1" in page, "difficulty=hard" in page) == (is_offered, is_offered)

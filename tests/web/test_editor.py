"""The editor's pages, through Flask's test client."""

import html
import re
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO

import examsmith
import pymupdf
import pytest
from editing import downloaded, edit, finished, go, keys_of, problem, questions, sent
from examsmith.api.drafts import get_draft
from examsmith.api.workspace import add_class, add_paper, list_drafts, list_papers, record_of
from examsmith.paper.student import Student
from serving import only, record_in, unzipped

SHEET = {"count.regression": 3, "kind": "number", "difficulty": "hard"}
SALES = "Shop,Sold,Guess\n" + "".join(
    f"s{i},{100 + 7 * i},{98 + 7 * i + i % 5}\n" for i in range(12)
)


def asked_in(page):
    return re.findall(r'<div class="asked">.*?\n</div>', page, re.DOTALL)


def from_bank(client, address, **form):
    digest = re.search(r'name="digest" value="(\w+)"', client.get(address).text)[1]
    return client.post(address, data={"digest": digest} | form)


@pytest.mark.parametrize(
    "address",
    [
        "/bank/recall?kind=claims&difficulty=hard&draw=3&options=3",
        "/bank/mse?kind=formula",
        "/bank/about_roc?difficulty=hard&draw=2",
        "/bank/dikw_levels?kind=order&draw=9",
        "/bank/reading_lm?draw=1",
        "/bank/comparing_forecasts",
    ],
)
def test_the_very_question_of_the_bank_goes_on_a_new_or_an_open_draft(client, address):
    shown = asked_in(client.get(address).text)
    assert shown and asked_in(client.get(from_bank(client, address).location).text) == shown
    draft = go(client, "/worksheet", **{"count.ranking": 1})
    assert from_bank(client, address, draft=draft.rpartition("/")[2]).location.startswith(draft)
    assert asked_in(client.get(draft).text)[1:] == shown


@pytest.mark.parametrize("address", ["/bank?q=precision&draft=1", "/bank/precision?draft=1"])
def test_every_link_within_the_bank_keeps_the_draft_that_is_being_added_to(client, address):
    go(client, "/worksheet", **SHEET)
    main = client.get(address).text.partition("<main")[2]
    links = re.findall(r'href="(/bank[^"]*)"', main)
    assert links and [link for link in links if "draft=1" not in link] == []


def test_a_question_can_be_asked_in_another_way_by_way_of_the_bank(client):
    draft = go(client, "/worksheet", **SHEET)
    assert "?draft=1" in client.get("/bank?draft=1").text
    keys, before = keys_of(client, draft), asked_in(client.get(draft).text)
    link = html.unescape(re.findall(r'href="(/bank/[^"]+instead[^"]+)"', client.get(draft).text)[1])
    page = client.get(link := link.replace("kind=number", "kind=choice")).text
    hidden = dict(re.findall(r'type="hidden" name="(draft|instead|digest)" value="(\w+)"', page))
    go(client, link, **hidden)
    assert asked_in(client.get(draft).text) == [before[0], *asked_in(page), before[2]]
    assert keys_of(client, draft) == keys


def test_a_question_that_changed_after_it_was_shown_is_not_added(client, workspace):
    (folder := workspace.folder / "questions").mkdir(parents=True)
    (path := folder / "quiz.toml").write_text('[fixed.a]\nask = "Two?"\nright = "2"', "utf-8")
    digest = re.search(r'name="digest" value="(\w+)"', client.get("/bank/quiz").text)[1]
    path.write_text('[fixed.a]\nask = "Three?"\nright = "3"', "utf-8")
    assert "has changed" in problem(client.post("/bank/quiz", data={"digest": digest}))
    draft = go(client, "/drafts")
    assert 'value="add quiz.a"' in client.get(f"{draft}?q=Three").text
    edit(client, draft, "add quiz.a")
    path.unlink()
    assert "Its file is gone" in client.get(draft).text
    assert questions(client, draft)[0]["stem"] == "Three?"


def test_the_interface_language_leaves_the_papers_alone(client):
    draft = go(client, "/worksheet", **SHEET)
    english = asked_in(client.get(draft).text)
    client.post("/language", data={"lang": "ko"})
    edit(client, draft, f"down {keys_of(client, draft)[2]}", minutes="30")
    assert asked_in(client.get(draft).text) == english
    before = finished(client, draft)
    korean = finished(client, edit(client, draft, paper_lang="ko"))
    assert (before["lang"], korean["lang"]) == ("en", "ko")
    was, now = (one["versions"][0]["questions"] for one in (before, korean))
    assert [one["data"] for one in was] == [one["data"] for one in now]
    assert re.search("[가-힣]", now[0]["stem"]) and re.search("[가-힣]", korean["title"])


def test_a_stale_tab_changes_nothing_and_keeps_what_was_typed(client, workspace):
    draft = go(client, "/worksheet", **SHEET)
    first, *rest = keys_of(client, draft)
    edit(client, draft, f"remove {first}")
    for action in (f"remove {rest[0]}", "finish"):
        refused = client.post(draft, data={"do": action, "revision": 1, "title": "Typed <b>"})
        assert problem(refused) and 'value="Typed &lt;b&gt;"' in refused.text
    assert keys_of(client, draft) == rest and not list_papers(workspace)


def test_a_finished_paper_is_fixed_and_an_edit_makes_a_copy(client, workspace):
    draft = go(client, "/worksheet", **SHEET)
    keys = keys_of(client, draft)

    def finish(_):
        return client.application.test_client().post(draft, data={"do": "finish", "revision": 1})

    with ThreadPoolExecutor(2) as pool:  # A double click.
        [paper] = {reply.location for reply in pool.map(finish, "12")} | {finish(3).location}
    assert not list_drafts(workspace) and "This paper is fixed" in client.get(draft).text
    old = record_in(downloaded(client, paper))
    copy = go(client, draft, do=f"redraw {keys[1]}", revision=1)  # From a tab that was left open.
    assert copy != draft and "editing a copy" in client.get(copy).text
    records = [old, finished(client, copy), finished(client, go(client, f"{paper}/copy"))]
    records.append(finished(client, draft, versions=2))
    assert record_in(downloaded(client, paper)) == old
    assert len({one["code"] for one in records}) == len(list_papers(workspace)) == 4
    was, redrawn, *same = (one["versions"][0]["questions"] for one in records)
    assert same == [was, was] and redrawn[::2] == was[::2] and redrawn[1] != was[1]


def test_a_code_that_is_taken_is_not_given_again(client, monkeypatch):
    codes = iter(["AAAAAA", "AAAAAA", "BBBBBB"])
    monkeypatch.setattr("examsmith.paper.draft_paper.code_of", lambda _: next(codes))
    made = [finished(client, go(client, "/worksheet", **SHEET))["code"] for _ in range(2)]
    assert made == ["AAAAAA", "BBBBBB"]


def test_a_paper_without_a_draft_can_be_copied_and_followed(client, workspace):
    old = examsmith.exam("adsp", subjects="2", roster=["Ann", "Bo"])
    id = add_paper(workspace, old)
    copy = go(client, f"/papers/{id}/copy")
    assert "Ann" not in client.get(copy).text
    edit(client, copy, f"replace {keys_of(client, copy)[0]}")
    stems = [one["stem"] for one in questions(client, copy)]
    assert stems[1:] == [one.stem for one in old.versions[0].questions[1:]]
    page = client.get(go(client, "/exam", blueprint="adsp", subjects="2", after=id, seed="7")).text
    assert old.code in page and "is no secret" in page and page.count("data-key") == 10


def test_a_class_gets_named_papers_and_the_settings_reach_the_record(client, workspace):
    group = add_class(workspace, "2-3", [Student(name) for name in ("Ann", "Bo", "Cy")])
    draft = go(client, "/worksheet", is_exam="1", **{"count.ranking": 2, "class": group})
    assert f'value="{group}" selected' in client.get(draft).text
    typed = {"course": "Stats", "tables": ["0", "1"], "page": "letter", "each.0": "4"}
    paper = edit(client, draft, "finish", versions=2, **typed, **{"class": group})
    assert 'value="letter" selected' in client.get(paper).text
    record = record_in(downloaded(client, paper))
    papers = [(one["student"], one["label"]) for one in record["versions"]]
    assert papers == [("Ann", "A"), ("Bo", "B"), ("Cy", "A")]
    assert (record["header"]["course"], record["tables"]) == ("Stats", True)
    assert [one["points"] for one in record["versions"][1]["questions"]] == [4, 4]
    edit(client, draft, "finish", practice="1")
    practice = record_of(workspace, list_papers(workspace)[0].id)
    assert practice.practice and len(practice.versions) == 6


def test_own_data_is_kept_with_the_draft_and_its_columns_can_be_chosen(client):
    form = {"what": "mse", "count": 2, "kind": "number"}
    refused = client.post(
        "/worksheet/data", data=form | {"data": (BytesIO(SALES.encode()), "a.csv")}
    )
    assert "headers of a.csv" in problem(refused) and 'name="column.Guess"' in refused.text
    kept = re.search(r'name="kept_data" value="([^"]+)"', refused.text)[1]
    columns = {"column.Sold": "actual", "column.Guess": "predicted"}
    draft = go(client, "/worksheet/data", kept_data=kept, **form, **columns)
    edit(client, draft, f"redraw {keys_of(client, draft)[0]}")
    rows = {tuple(map(int, row.split(",")[1:])) for row in SALES.splitlines()[1:]}
    for version in finished(client, draft, versions=3)["versions"]:
        for question in version["questions"]:
            data = [map(int, question["data"][name]) for name in ("actual", "predicted")]
            assert set(zip(*data, strict=True)) <= rows


def test_a_paper_for_another_class_is_copied_with_what_was_chosen(client):
    draft = go(client, "/drafts")
    edit(client, draft, "add dikw_levels|wisdom")
    again = go(client, f"{edit(client, draft, 'finish')}/again", title="For 2-4", date="May")
    page = client.get(go(client, f"{again}/copy")).text
    assert "Asks what you chose" in page and "<h1>For 2-4" in page and 'value="May"' in page


def test_the_positive_class_can_be_chosen(client):
    rows = ["cat,cat"] * 9 + ["cat,dog"] * 3 + ["dog,dog"] * 6 + ["dog,cat"] * 2
    for positive in ("cat", "dog"):
        data = BytesIO("\n".join(["actual,predicted", *rows]).encode()), "pets.csv"
        form = {"what": "recall", "count": 1, "kind": "number", "positive": positive}
        [question] = questions(client, go(client, "/worksheet/data", data=data, **form))
        assert f"The positive class is ‘{positive}’" in question["stem"]


@pytest.mark.parametrize("form", [{"is_exam": "1", "tables": "1"}, {"room": "large"}])
def test_the_preview_has_the_pages_of_the_pdf_but_no_code(client, form):
    draft = edit(client, go(client, "/worksheet", **{"count.regression": 8}), **form)
    page = client.get(f"{draft}/preview").text
    paper = edit(client, draft, "finish")
    with client.post(paper, data={"format": "pdf", "room": form.get("room", "normal")}) as reply:
        files = unzipped(reply.data)
    name = "-papers.pdf" if "is_exam" in form else "-worksheet.pdf"
    count = len(pymupdf.open(stream=only(files, name)))
    assert count > 1 and f"Pages: {count}<" in page and page.count("data:image/png") == count


def test_a_saved_blueprint_is_listed_and_replaced_only_when_ticked(client):
    draft = edit(client, go(client, "/worksheet", **SHEET), title="Week <3>")
    edit(client, draft, "blueprint", blueprint="week 3")
    assert "Week &lt;3&gt;" in client.get("/exam").text
    edit(client, draft, f"remove {keys_of(client, draft)[0]}")
    for form in ({}, {"replace": "another"}):
        refused = sent(client, draft, "blueprint", blueprint="week 3", **form)
        assert "You have a blueprint called week-3" in html.unescape(problem(refused))
    assert len(keys_of(client, go(client, "/exam", blueprint="week-3"))) == 3
    edit(client, draft, "blueprint", blueprint="week 3", replace="week 3")
    assert len(keys_of(client, go(client, "/exam", blueprint="week-3"))) == 2


def test_an_empty_draft_and_odd_requests_get_a_message(client):
    draft = go(client, "/drafts", is_exam="1")
    assert "Add a question first" in problem(sent(client, draft, "finish"))
    assert "Add a question first" in client.get(f"{draft}/preview").text
    for action in ("redraw 99", "up x", "join 7", "add nothing", "add about_roc|no", "add mse.x"):
        assert problem(sent(client, draft, action))
    assert problem(client.get("/bank/mse?mistakes=none")) and problem(
        client.get("/bank/mse?asks=a")
    )
    assert "whole number" in problem(client.post("/drafts", data={"seed": "1e3"}))


@pytest.mark.parametrize("lang", ["en", "ko"])
@pytest.mark.parametrize(
    ("rows", "form"),
    [
        (SALES, {}),
        (SALES, {"what": "mse", "column.Sold": "actual"}),
        ("actual,predicted\n" + "a,a\nb,a\nc,c\n" * 9, {"what": "recall"}),
        ("actual,predicted\n" + "a,a\nb,a\nb,b\nb,b\na,b\n" * 9, {"what": "recall"}),
    ],
    ids=["no header", "one header", "three classes", "the positive class is guessed"],
)
def test_messages_about_data_name_no_option_of_the_command(client, lang, rows, form):
    client.post("/language", data={"lang": lang})
    form = form | {"data": (BytesIO(rows.encode()), "a.csv"), "count": 1, "kind": "number"}
    page = client.post("/worksheet/data", data=form, follow_redirects=True).text
    assert re.search('class="(problem|notice warning)', page)
    assert not re.search("--(column|positive|data)", page)


@pytest.mark.parametrize("address", ["/worksheet", "/worksheet/data"])
def test_mistakes_are_ticked_by_name(client, address):
    page = client.post(address, data={"what": "recall", "only": "recall", "list_mistakes": 1}).text
    assert 'type="checkbox" name="mistakes" value="swapped"' in page


def test_numbers_may_be_typed_with_their_units(client):
    draft = go(client, "/worksheet", **SHEET, is_exam=1)
    first, second, third = keys_of(client, draft)
    typed = {f"points.{first}": "2.5점", f"points.{second}": "4 points", f"to.{third}": "1번"}
    edit(client, draft, minutes="50분", **typed)
    assert problem(sent(client, draft, minutes="1시간"))
    record = finished(client, draft)
    assert record["exam"]["minutes"] == 50
    assert [one.get("points", 1) for one in record["versions"][0]["questions"]] == [1, 2.5, 4]


def test_new_numbers_keep_what_was_chosen_and_say_what_cannot_change(client):
    data = BytesIO(SALES.replace("Sold,Guess", "actual,predicted").encode()), "a.csv"
    draft = go(client, "/worksheet/data", data=data, what="mse", count=1, kind="number")
    from_bank(client, "/bank/about_confusion_matrix?kind=true-false", asks="f1_mean.false", draft=1)
    paper = edit(client, draft, "finish")
    new = go(client, f"{paper}/again", numbers="new")
    assert "they are as before: 2." in client.get(new).text
    was, now = (record_in(downloaded(client, x))["versions"][0]["questions"] for x in (paper, new))
    assert was[0]["data"] != now[0]["data"] and was[1]["stem"] == now[1]["stem"]
    assert set(map(int, now[0]["data"]["actual"])) <= set(range(100, 184, 7))


def test_edits_avoid_what_the_earlier_papers_of_a_series_asked(client, workspace):
    (folder := workspace.folder / "questions" / "exams").mkdir(parents=True)
    (folder / "short.toml").write_text(
        """[subjects.all.questions]
        a = { what = ["mse", "mae", "rmse", "mape", "sse"], count = 2, kinds = "number" }
        b = { what = "about_confusion_matrix", count = 1, kinds = "true-false" }""",
        "utf-8",
    )
    edit(client, go(client, "/exam", blueprint="short", seed=1), "finish")
    first = record_of(workspace, 1).versions[0].questions
    draft = go(client, "/exam", blueprint="short", seed=2, after=1)
    for _ in range(6):
        draft_now = get_draft(workspace, 2)[1]
        keys = {draft_now.drawn[one.drawn].recipe.kind: one.key for one in draft_now.items}
        edit(client, draft, f"replace {keys['number']}")
        edit(client, draft, f"redraw {keys['true-false']}")
        now = [one.questions()[0] for one in get_draft(workspace, 2)[1].others()]
        assert len({one.skill for one in now} & {one.skill for one in first}) == 1  # The theme.
        [old] = (one.mistake_names for one in first if one.kind == "true-false")
        assert all(set(old).isdisjoint(x.mistake_names) for x in now if x.kind == "true-false")

    page = client.get(f"/exam?follows={edit(client, draft, 'finish').rpartition('/')[2]}").text
    ticked = re.findall(r'name="(?:blueprint|after)" value="(\w+)" checked', page)
    assert sorted(ticked) == ["1", "2", "short"]


def test_an_untitled_section_is_numbered_like_the_others_and_files_take_the_title(client):
    draft = go(client, "/worksheet", **SHEET, **{"count.ranking": 1}, is_exam=1, paper_lang="ko")
    edit(client, draft, f"split {keys_of(client, draft)[1]}")
    record = finished(client, draft, title="중간 고사", **{"minimum.0": "40", "heading.0": "회귀"})
    assert [one["title"] for one in record["exam"]["subjects"]] == ["회귀", "제2과목"]
    assert record["name"].startswith("중간-고사-ko-")


def test_no_copy_of_a_data_file_is_left_once_its_questions_are_drawn(client, workspace):
    data = BytesIO(SALES.replace("Sold,Guess", "actual,predicted").encode()), "sales.csv"
    reply = client.post("/worksheet/data", data={"data": data, "what": "mae", "count": 1})
    assert reply.status_code == 303
    assert not list(workspace.temporary().iterdir())

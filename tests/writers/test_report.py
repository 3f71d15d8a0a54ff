"""What `grade` prints and writes."""

import json
from pathlib import Path

import openpyxl
import pytest
from classroom import make_exam, responses, right, row, wrong
from examsmith.api.grading import grade, write_marks
from examsmith.api.worksheets import worksheet
from examsmith.api.writing import write
from examsmith.bank.catalogue import built_in_bank
from examsmith.marking.review import Fresh, review
from pages import assert_usable

QUIZ = """\
title = "R&D: a<b, c>d"
pass_mark = 50
[subjects.sums]
title = "sums"
minimum = 40
questions.all = { what = "mse", count = 2 }
[subjects.ideas]
questions.all = { what = "about_r2", count = 2 }
"""
NAMES = ["=1+1", "<b>Bo</b>", "../CON", "con", "김민수"]
SEED = 987654321987


def sit(folder, lang="en"):
    """The first is always right, the second fails by a subject's minimum, the last is absent."""
    paper = make_exam(folder, QUIZ, roster=NAMES, lang=lang, seed=SEED)
    habits = [right, lambda q: wrong(q) if q.data else right(q), wrong, wrong, lambda q: ""]
    rows = [row(*one) for one in zip(NAMES, paper.versions, habits, strict=True)]
    return dict(write(paper, folder / "exam", format="json"))["record"], responses(folder, rows)


def test_json_is_printed_and_nothing_written(cli, tmp_path):
    printed = json.loads(cli("grade", *sit(tmp_path), "--format", "json").stdout)
    keys = ("name", "version", "score", "out_of", "passed")
    assert [tuple(map(one.get, keys)) for one in printed["students"][:3]] == [
        ("=1+1", "A", 4, 4, True),
        ("<b>Bo</b>", "B", 2, 4, False),
        ("../CON", "C", 0, 4, False),
    ]
    assert not Path("output").exists()


def test_scores_and_a_page_for_each_student(cli, tmp_path):
    files = sit(tmp_path)
    for _ in range(2):  # The same run again is no conflict.
        result = cli("grade", *files)
    assert "Students marked: 4. Mean: 1.5 of 4. Passed: 1." in result.stdout
    assert "김민수" in result.stderr
    sheet = openpyxl.load_workbook(next(Path("output").rglob("*-scores.xlsx"))).active
    assert (sheet["A2"].value, sheet["A2"].data_type) == ("=1+1", "s")
    assert [cell.value for cell in sheet[3]] == [
        "<b>Bo</b>", "B", 2, 4, 50, "Fail (subject minimum)", 0, 2, "sums",
    ]  # fmt: skip
    assert [cell.value for cell in sheet[6]][:6] == ["김민수", "E", None, 4, None, "No answers"]
    pages = {p.name: p.read_text("utf-8") for p in Path("output").glob("*/*/feedback/*")}
    assert sorted(pages) == ["1-1-A.html", "CON-C.html", "b-Bo-b-B.html", "con-D.html"]
    for name, page in pages.items():
        assert str(SEED) not in page
        assert ("&lt;b&gt;Bo" in page) == (name == "b-Bo-b-B.html")
        assert ("=1+1" in page) == (name == "1-1-A.html")


def test_names_that_differ_only_in_signs_get_their_own_pages(tmp_path):
    paper = worksheet("mse", n=1, seed=1)
    rows = [[name, "A", "B"] for name in ("a/b", "A:B", "a?b", "???")]
    folder = dict(write_marks(grade(paper, responses(tmp_path, rows)), tmp_path))["feedback"]
    assert len({path.name.lower() for path in folder.iterdir()}) == 4


@pytest.mark.parametrize("kind", ["choice", "faulty-step", "claims", "concept"])
def test_fresh_questions_offer_the_same_mistake_on_other_numbers(tmp_path, kind):
    paper = worksheet("about_r2" if kind == "concept" else "mse", n=3, kind=kind, seed=3)
    (version,) = paper.versions
    (result,) = grade(paper, responses(tmp_path, [row("Ann", version, wrong)])).students
    missed = review(result, version, Fresh(built_in_bank(), paper.seed, "en"))
    assert [one.positions for one in missed] == [[0], [1], [2]]
    for question, (_, _, fresh) in zip(version.questions, missed, strict=True):
        is_planted = kind in ("faulty-step", "claims")
        blamed = question.options[question.key if is_planted else int(wrong(question)) - 1]
        assert len(fresh) == 2
        for [new] in fresh:
            assert {new.mistake_names[m] for m in blamed.mistakes} == {
                question.mistake_names[m] for m in blamed.mistakes
            }
            assert not new.data or new.data != question.data


def test_marking_does_not_need_the_bank(cli, tmp_path):
    record, answers = sit(tmp_path)
    before = cli("grade", record, answers, "--format", "json").stdout
    record.write_bytes(record.read_bytes().replace(b'"id":"mse.', b'"id":"gone.'))
    after = cli("grade", record, answers, "--format", "json", "-o", "out").stdout
    assert json.loads(after)["students"] == json.loads(before)["students"]
    page = next(Path("out").rglob("*Bo*.html")).read_text("utf-8")
    assert page.count("the question bank no longer has it") == 2


def test_a_class_with_no_answers_still_gets_a_report(cli, tmp_path):
    record, _ = sit(tmp_path)
    (sheet,) = record.parent.glob("*.xlsx")
    assert "Students marked: 0" in cli("grade", record, sheet).stdout
    assert [path.suffix for path in sorted(Path("output").glob("*/results/*"))] == [
        ".html",
        ".xlsx",
    ]


@pytest.mark.parametrize("lang", ["en", "ko"])
def test_the_pages_in_a_browser(page, tmp_path, lang):
    marks = grade(*sit(tmp_path, lang))
    page.goto(dict(write_marks(marks, tmp_path / "out"))["report"].as_uri())
    assert_usable(page)
    assert "R&D: a<b, c>d" in page.inner_text("h1")
    assert marks.mistakes[0].name.lower() in page.text_content(".others li").lower()
    assert "No mistake stands out" in page.inner_text(".none-shared") or lang == "ko"
    assert page.locator("figure > svg:visible").count() == 2
    page.get_by_role("link", name="<b>Bo</b>").click()
    assert "<b>Bo</b>" in page.inner_text("h1")
    assert page.locator(".missed").count() == 2
    answer = page.locator(".fresh .answer").first
    assert not answer.is_visible()
    page.locator(".fresh summary").first.click()
    assert answer.is_visible()
    assert_usable(page)


def test_the_command_says_what_to_do_about_a_slip(cli, tmp_path):
    record, path = sit(tmp_path)
    assert "record.json) first" in cli("grade", path, record, code=1).stderr
    path = responses(tmp_path, [["con", "D", "", "", "", ""]])
    assert "no answers in it" in cli("grade", record, path).stderr
    path = responses(tmp_path, [["김민서", "E", 1, 1, 1, 1], ["con", "D", "결시", 1, "", ""]])
    first, second, hint = cli("grade", record, path, code=1).stderr.splitlines()
    assert "김민서 is not on the roster" in first and "--" not in first
    assert "has answers too" in second
    assert "--swapped" in hint


def test_the_old_page_of_a_student_now_absent_is_named(cli, tmp_path):
    record, _ = sit(tmp_path)
    rows = [["con", "D", 1, 1, 1, 1], ["김민수", "E", 1, 1, 1, 1]]
    assert "hand them out" not in cli("grade", record, responses(tmp_path, rows)).stderr
    rows[1][2:] = ["결시", "", "", ""]
    result = cli("grade", record, responses(tmp_path, rows), "--force")
    assert "Students marked: 1." in result.stdout
    assert "Do not hand them out: 김민수-E.html\n" in result.stderr


def test_points_by_question_say_whose_order_they_are_in(tmp_path):
    paper = make_exam(tmp_path, QUIZ.replace("count = 2", "count = 3", 1), versions=6)
    version = next(one for one in paper.versions[1:] if one.order[0] != 0)
    answers = row("Cy", version)
    answers[2] = wrong(version.questions[0])  # The first on their own paper.
    files = dict(write_marks(grade(paper, responses(tmp_path, [answers])), tmp_path))
    header, cells = openpyxl.load_workbook(files["scores"])["Points by question"].values
    planned = version.order[0] + 1
    assert [name for name, cell in zip(header, cells, strict=True) if cell == 0] == [
        f"{planned} (version A)"
    ]
    assert "own paper" in header[-1]
    assert f"{planned}→1" in cells[-1].split(", ")


def test_two_classes_with_long_names_that_begin_alike_get_two_folders(tmp_path):
    paper = worksheet("mse", n=1, seed=1)
    folders = set()
    for name in ("1", "2"):
        path = responses(tmp_path, [[f"Ann {name}", "A", "B"]])
        path = path.rename(tmp_path / f"Statistics mid-term, spring semester, class {name}.csv")
        folders.add(dict(write_marks(grade(paper, path), tmp_path))["feedback"])
    assert len(folders) == 2

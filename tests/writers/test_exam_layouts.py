"""What all four printable formats share, and the exam forms of HTML and Markdown."""

import examsmith
import printed
import pytest
from examsmith.paper.model import Exam, Subject
from examsmith.writers.files import Settings
from examsmith.writers.printing.nodes import Banner, KeyBand, PageBreak
from examsmith.writers.printing.pages import Pages
from msgspec.structs import replace
from pages import assert_usable
from printed import (
    MARKUP,
    composed,
    exam,
    numbered,
    pages,
    print_out,
    question,
    sheet,
    text_of,
    words,
    written,
)

ROLES = ("papers", "answer-sheets", "key", "solutions")


@pytest.mark.parametrize("format", ["html", "md", "pdf", "docx"])
def test_an_exam_in_each_format(tmp_path, format):
    subjects = (Subject("탐색", 1, 5, 40), Subject("모델링", 1, 5, 40))
    questions = [question(words("첫 문제"), key=2), question(words("둘째 문제"), options=())]
    questions = [replace(one, points=5) for one in questions]
    paper = exam(questions, students=["김민수"], subjects=subjects, lang="ko", title=MARKUP)
    files = written(paper, tmp_path, format)
    assert [files[role].parent.name for role in ROLES] == ["students"] * 2 + ["teacher"] * 2
    papers, sheets, key, solutions = texts = [text_of(files[role]) for role in ROLES]
    for text in texts:
        assert MARKUP in text and "김민수" in text and "K7M2QX" in text
    for expected in ("45분", "10점 만점", "60%", "40% 미만이면 과락", "25%", "제2과목 모델링", "④"):
        assert expected in papers
    assert "73.19" not in papers + sheets
    assert "③ −73.19" in key
    assert "WORKING" in solutions and "FEEDBACK" in solutions


@pytest.mark.parametrize("format", ["html", "md", "pdf", "docx"])
@pytest.mark.parametrize("rules", [None, Exam((Subject("All", 20, 5),))])
def test_students_files_do_not_depend_on_the_answers_or_the_seed(tmp_path, format, rules):
    drawn = examsmith.worksheet("mse", n=20, kind=["choice", "number"], seed=printed.SEED)
    questions = tuple(replace(q, figure=None) for q in drawn.versions[0].questions)
    paper = replace(drawn, exam=rules, versions=[replace(drawn.versions[0], questions=questions)])
    real = written(paper, tmp_path / "1", format)
    other = written(printed.other_answers(paper), tmp_path / "2", format)
    for role in Pages(paper, Settings()).roles:
        is_students = role in ("worksheet", "papers", "answer-sheets")
        assert (real[role].read_bytes() == other[role].read_bytes()) == is_students, role


def banners(paper):
    return [(n.name, n.detail) for n in composed(paper, "papers")[0].body if type(n) is Banner]


def test_instructions_state_only_the_rules_that_apply():
    paper = sheet([replace(question(words("?")), points=points) for points in (1.5, 1.5, 4)])
    uneven = Exam((Subject("Data", 2, 1), Subject("Models", 1, 1, 50)), penalty=1 / 3, note="Hi.")
    assert composed(replace(paper, exam=uneven), "papers")[0].head[1].rules == (
        "Questions: 3. Points: 7 in all, as shown beside each question.",
        "Choose the one best option, and fill in its bubble on the answer sheet.",
        "A wrong answer loses 33.33% of the question's points. A blank scores 0.",
        "To pass, you need at least 50% in Models.",
        "Hi.",
    )
    assert banners(replace(paper, exam=uneven)) == [
        ("Part 1: Data", "Questions 1–2, 1.5 points each"),
        ("Part 2: Models", "Question 3, 4 points"),
    ]


@pytest.mark.parametrize(
    ("titles", "shown"),
    [
        (["제2과목 탐색", "Part 3: Models"], ["제2과목 탐색", "Part 3: Models"]),
        ([""], []),
        (["", "Models"], ["Part 1", "Part 2: Models"]),
    ],
)
def test_a_subject_has_its_own_number_and_title_or_none(titles, shown):
    subjects = tuple(Subject(title, 1, 1) for title in titles)
    paper = exam([question(words("?"))] * len(titles), subjects=subjects)
    assert [name for name, _ in banners(paper)] == shown


@pytest.mark.parametrize(
    ("versions", "count", "sheets"), [(1, 1, 1), (30, 60, 1), (50, 25, 1), (31, 60, 2), (30, 61, 2)]
)
def test_the_key_has_every_answer_once(versions, count, sheets):
    choices = [question(words("?"), key=key) for key in range(4)]
    paper = exam(*([choices[v * q % 4] for q in range(count)] for v in range(versions)))
    laid_out = composed(paper, "key")
    assert sum(1 + page.body.count(PageBreak()) for page in laid_out) == sheets
    found = [
        (row[0], int(number), answer)
        for page in laid_out
        for band in page.body
        if type(band) is KeyBand
        for row in band.rows[1:]
        for number, answer in zip(band.rows[0][1:], row[1:], strict=True)
    ]
    assert sorted(found) == sorted(
        (version.label, q + 1, "ABCD"[v * q % 4])
        for v, version in enumerate(paper.versions)
        for q in range(count)
    )


@pytest.mark.parametrize("format", ["pdf", "html"])
def test_an_answer_sheet_holds_a_hundred_questions_to_a_page(tmp_path, format, request):
    questions = [question(words("?"))] * 100 + [question(words("?"), options=())]
    paper = exam(questions, questions, students=["Ada", "Bo"])
    path = printed.only("answer-sheets", paper, tmp_path, format, "letter")
    if format == "html":
        path = print_out(request.getfixturevalue("page"), path)
    assert [text.count("A B C D") for text in pages(path)] == [100, 0, 100, 0]


def test_pages_fit_a_phone(page, tmp_path):
    paper = exam([*numbered(11), question(words("?"), options=())], students=["Ada"])
    files = written(paper, tmp_path, "html")
    for role in ROLES:
        page.goto(files[role].as_uri())
        assert_usable(page)


def test_chromium_splits_no_question_and_loses_nothing(page, tmp_path):
    def through_chromium(paper, role):
        return print_out(page, written(paper, tmp_path, "html", force=True)[role])

    printed.assert_unsplit(through_chromium(sheet(numbered(40)), "worksheet"), 40, 2)
    printed.assert_unsplit(through_chromium(exam(numbered(40)), "papers"), 40, 2)
    printed.assert_nothing_lost(through_chromium(exam(printed.oversized()), "papers"))
    assert page.locator("h1").count() == 1 and page.locator("h1").is_visible()


@pytest.mark.parametrize("size", ["a4", "letter"])
def test_chromium_starts_each_paper_on_a_fresh_sheet(page, tmp_path, size):
    names = ["Ada", "Bo", "Cy"]
    versions = [[question(*[words("line")] * length)] * 4 for length in (1, 20, 1)]
    files = written(exam(*versions, students=names), tmp_path, "html", page=size)
    texts = pages(print_out(page, files["papers"]))
    for start, label in zip(printed.assert_fresh_sheets(texts, names), "ABC", strict=True):
        assert texts[start].endswith(f"Version {label} · K7M2QX 1 of {2 if label == 'B' else 1}")
    sheets = pages(print_out(page, files["answer-sheets"]))
    assert printed.assert_fresh_sheets(sheets, names) == [0, 2, 4]


def test_chromium_prints_the_key_of_a_class_on_one_page(page, tmp_path):
    path = printed.only("key", printed.big_class("en"), tmp_path, "html", "letter")
    [text] = pages(print_out(page, path))
    printed.assert_whole_key(text)


@pytest.mark.parametrize(
    ("title", "lines"), [("Introduction to machine learning: final exam", 1), ("Long " * 18, 2)]
)
def test_an_answer_sheets_title_shrinks_before_it_wraps(title, lines):
    paper = exam([question(words("Which?"))], title=title.strip())
    [drawing] = next(Pages(paper, Settings()).drawn_sheets()).pages
    shown = [label.text for label in drawing.groups[1] if label.style == "bold"]
    assert len(shown) == lines and " ".join(shown) == f"{title.strip()} (answer sheet)"

"""The printed feedback, the retake and the follow-up worksheet."""

import logging
import re

import pytest
from classroom import by_mistake, make_exam, responses, right, row, wrong
from examsmith import (
    UserError,
    exam,
    follow_up,
    grade,
    read_record,
    retake,
    with_new_numbers,
    worksheet,
    write,
    write_marks,
)
from msgspec.structs import replace
from printed import pages, placed

QUIZ = """\
title = "Midterm"
date = "3 May"
pass_mark = 60
penalty = 0.25
minutes = 20
[subjects.sums]
title = "Sums"
minimum = 40
points = 2
questions.all = { what = ["mse", "precision", "recall"], count = 3, kinds = "choice" }
[subjects.ideas]
title = "Ideas"
questions.all = { what = "regression", count = 2, kinds = "concept" }
"""
NAMES = ["Zoe Ash", "김민수", "Ann Lee", "Bo Park"]


@pytest.fixture(scope="module")
def paper(tmp_path_factory):
    return make_exam(tmp_path_factory.mktemp("quiz"), QUIZ, roster=NAMES)


@pytest.fixture
def answers(paper, tmp_path):
    """Zoe and Ann fail, 김민수 passes, and Bo is absent. The rows are not in the list's order."""
    ways = [wrong, right, wrong, lambda _: ""]
    return responses(tmp_path, [*map(row, NAMES, paper.versions, ways)][::-1])


def printed(marks, folder):
    return dict(write_marks(marks, folder, pdf=True))["feedback-pdf"]


def test_each_student_who_sat_has_one_sheet_in_the_order_of_the_list(paper, answers, tmp_path):
    texts = pages(printed(grade(paper, answers, drop=[1]), tmp_path))
    assert [[name for name in NAMES if name in text] for text in texts] == [
        [name] for name in NAMES[:3] for _ in ("front", "back")
    ]
    zoe, kim = (" ".join(text.split()) for text in texts[0:3:2])
    assert "Fail" in zoe and "Sums (below the minimum)" in zoe and "Question 1 was dropped" in zoe
    missed = paper.versions[0].questions[1]
    assert missed.mistake_names[missed.options[int(wrong(missed)) - 1].mistakes[0]] in zoe
    assert "Question 1:" not in zoe and "lack of room" not in texts[1]
    assert "6 / 6 · Pass" in kim and "Every answer was right" in kim


@pytest.mark.parametrize("lang", ["en", "ko"])
def test_eighty_wrong_answers_fit_a_sheet_and_each_is_accounted_for(tmp_path, lang):
    long = exam("bigdata-analysis", lang=lang, seed=5)
    rows = [row(name, long.versions[0], wrong) for name in ("Ann " * 19, "Bo \U0010fffd")]
    path = printed(grade(long, responses(tmp_path, rows), confirm=True), tmp_path)
    front, back, *rest = pages(path)
    assert len(rest) == 2 and "Bo ?" in rest[0]
    text = " " + " ".join(f"{front} {back}".split())
    explained = {n for n in range(1, 81) if f" Question {n}:" in text or f" {n}번 ·" in text}
    listed = {n for n in range(1, 81) if any(f" {n} ({mark} →" in text for mark in "ABCD①②③④")}
    assert len(explained) >= 10 and listed == set(range(1, 81)) - explained
    assert f"room: {len(listed)}," in text or f" {len(listed)}문항은" in text
    assert all(page.contains(box) for _, _, box, page in placed(path))


def test_a_mistake_that_was_repeated_comes_first(tmp_path):
    sheet = worksheet("mse", n=4, mistakes="no_division", seed=5)
    first, *rest = sheet.versions[0].questions
    given = ["", *(by_mistake(question, "no_division") for question in rest)]
    front = pages(printed(grade(sheet, responses(tmp_path, [["Ann", "A", *given]])), tmp_path))
    text = " ".join(" ".join(front).split())
    assert f"Q2, 3, 4: {first.mistake_names['no_division']}" in text
    assert text.index("Question 4:") < text.index("Question 1:")


def test_statements_are_printed_wherever_the_feedback_calls_them_by_their_labels(tmp_path):
    sheet = worksheet("regression", n=20, kind="concept", difficulty="hard", lang="ko", seed=5)
    marks = grade(sheet, responses(tmp_path, [row("Ann", sheet.versions[0], wrong)]), confirm=True)
    text = "".join(" ".join(pages(printed(marks, tmp_path))).split())
    explained = len(re.findall(r"\d번·", text))
    assert explained >= 5 and text.count("<보기>") == 2 * explained  # The question, and the box.


def asked(paper):
    """Every set of numbers, and every statement."""
    questions = [question for version in paper.versions for question in version.questions]
    statements = {(q.id, pair) for q in questions if not q.data for pair in q.mistake_names}
    return statements | {(q.calculation, repr(q.data)) for q in questions if q.data}


def test_a_retake_has_the_rules_of_the_first_paper_and_none_of_its_questions(paper, answers):
    again = retake(grade(paper, answers), seed=2**50)
    assert [version.student for version in again.versions] == ["Zoe Ash", "Ann Lee"]
    assert (again.exam, again.title, again.header.date) == (paper.exam, "Midterm (retake)", "")
    old, new = (one.versions[0].as_planned() for one in (paper, again))
    assert [(q.skill, q.points) for q in new[:3]] == [(q.skill, q.points) for q in old[:3]]
    assert asked(paper).isdisjoint(asked(again)) and again.code != paper.code


def test_a_retake_follows_saved_corrections_and_is_marked_like_any_exam(cli, paper, answers):
    record = dict(write(paper, format="json"))["record"]
    cli("grade", record, answers, "--drop", 1, "--format", "json")
    result = cli("retake", record, answers, "--absent", "-o", "again")
    assert "and so left out: Q1." in result.stderr
    again = read_record(next(answers.parent.rglob("*retake*-record.json")))
    assert next(answers.parent.rglob("*retake*-answer-sheets.pdf"))
    rows = [row(version.student, version) for version in again.versions]
    marks = grade(again, responses(answers.parent, rows))
    assert [(one.student.name, one.score, one.out_of) for one in marks.students] == [
        (name, 6, 6) for name in ("Zoe Ash", "Ann Lee", "Bo Park")
    ]


def test_a_paper_with_no_pass_mark_needs_one_and_nobody_may_be_under_it(tmp_path):
    sheet = worksheet("mse", n=2, seed=5)
    first, second = sheet.versions[0].questions
    marks = grade(sheet, responses(tmp_path, [["Ann", "A", right(first), wrong(second)]]))
    for below, said in ((None, "no pass mark"), (50, "Nobody scored under 50%"), (0.6, "percent")):
        with pytest.raises(UserError, match=said):
            retake(marks, below=below)
    again = retake(marks, below=51)
    assert again.versions[0].student == "Ann" and again.exam.subjects[0].count == 2


def test_a_key_that_was_corrected_is_not_printed_again(cli, tmp_path):
    (bank := tmp_path / "bank").mkdir()
    text = "question,A,B,answer,shuffle\nHalf of 8?,six,four,{},no\n"
    (bank / "mine.csv").write_text(text.format("A"))
    record = dict(write(worksheet("mine", n=1, bank=bank, seed=1), tmp_path, format="md"))["record"]
    marks = grade(record, responses(tmp_path, [["Ann", "A", "A"]]), key="1=B")
    with pytest.raises(UserError, match=r"Q1, but .*mine\.csv is as it was"):
        retake(marks, below=50, bank=bank, repeat_fixed=True)
    with pytest.raises(UserError, match=r"the folder that holds it\.$"):
        retake(marks, below=50)
    again = cli("render", record, "--new-numbers", "--bank", bank, "--format", "md")
    assert "corrections, to Q1." in again.stderr
    (bank / "mine.csv").write_text(text.format("B"))
    paper = retake(marks, below=50, bank=bank, repeat_fixed=True)
    assert paper.versions[0].questions[0].answer.text == "four"


def test_a_fixed_question_gives_way_to_another_or_is_left_out(tmp_path, caplog):
    fixed = (f'[fixed.q{n}]\nask = "Is {n} it?"\nright = "yes"\nwrong = ["no"]\n' for n in range(3))
    (bank := tmp_path / "bank").mkdir()
    (bank / "mine.toml").write_text("".join(fixed), encoding="utf-8")
    text = 'pass_mark = 50\n[subjects.a]\nquestions.all = { what = "mine", count = 2 }'
    first = make_exam(tmp_path, text, bank=bank)
    marks = grade(first, responses(tmp_path, [row("Ann", first.versions[0], wrong)]))

    def ids(paper):
        return {question.id for question in paper.versions[0].questions}

    with caplog.at_level(logging.INFO):
        again = retake(marks, bank=bank)
    assert ids(again) == {"mine.q0", "mine.q1", "mine.q2"} - ids(first)
    assert "same file: Q1" in caplog.text and "with the points: Q2" in caplog.text
    assert ids(retake(marks, bank=bank, repeat_fixed=True)) == ids(first)
    assert ids(with_new_numbers(first, bank=bank)) == ids(first)
    with pytest.raises(UserError, match="No question is left"):
        retake(marks, bank=bank, after=[again])
    with pytest.raises(UserError, match="give the folder"):
        retake(marks)


def test_parts_are_drawn_again_with_their_points():
    old = worksheet("classification", kind="parts", n=2, versions=2, seed=5)
    new = with_new_numbers(old, seed=2**50)
    before, after = ([(q.id, q.points) for q in one.versions[1].questions] for one in (old, new))
    assert (
        before == after and new.versions[0].questions[0].stem != old.versions[0].questions[0].stem
    )


def test_a_follow_up_offers_the_shared_mistake_in_every_question(cli, tmp_path):
    sheet = replace(worksheet("mse", n=4, mistakes="no_division", seed=5), title="Errors")
    rows = [
        row(f"Ann {c}", sheet.versions[0], lambda q: by_mistake(q, "no_division")) for c in "abcdef"
    ]
    record, answers = dict(write(sheet, format="json"))["record"], responses(tmp_path, rows)
    result = cli("follow-up", record, answers, "--each", 4, "--confirm", "--format", "json")
    assert "Q1, 2, 3, 4" in result.stderr
    new = read_record(next(tmp_path.rglob("*follow-up*-record.json")))
    assert new.title == "Errors (follow-up)" and len(asked(new) - asked(sheet)) == 4
    for question in new.versions[0].questions:
        assert ("no_division",) in [option.mistakes for option in question.options]


def test_no_follow_up_is_made_where_no_mistake_is_shared(paper, answers):
    with pytest.raises(UserError, match="shares no mistake"):
        follow_up(grade(paper, answers))


def test_a_follow_up_takes_turns_among_the_calculations_that_showed_the_mistake(tmp_path):
    sheet = worksheet("precision", "recall", n=4, kind="choice", mistakes="swapped", seed=5)
    rows = [
        row(f"Ann {c}", sheet.versions[0], lambda q: by_mistake(q, "swapped")) for c in "abcdef"
    ]
    new = follow_up(grade(sheet, responses(tmp_path, rows), confirm=True), seed=1)
    assert {one.calculation for one in new.versions[0].questions} == {"precision", "recall"}

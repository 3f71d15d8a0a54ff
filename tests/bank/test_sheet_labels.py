"""The ids, topics, points and difficulties of a spreadsheet's rows."""

import csv
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import examsmith
import openpyxl
import pytest
from examsmith.errors import UserError

RELEASED = Path(__file__).parents[1] / "records" / "sheets-v1"
TENTH, GROUPS, LINE, RESIDUAL = (
    "Which design takes every tenth name on a list?",
    "Which design samples whole groups?",
    "Which line has the smallest squared residuals?",
    "What is an observed value less its prediction?",
)


@pytest.fixture
def bank(tmp_path):
    return shutil.copytree(RELEASED, tmp_path / "bank")


def sheet(folder, header, *columns):
    """Sums, with the cells of those columns beside them."""
    with (folder / "quiz.csv").open("w", encoding="utf-8", newline="") as file:
        rows = [[f"{i} + 1?", i + 1, *cells] for i, cells in enumerate(zip(*columns, strict=True))]
        csv.writer(file).writerows([["question", "answer", *header.split("|")], *rows])
    return examsmith.list_questions("own", bank=folder)


def asked(*what, **settings):
    return examsmith.worksheet(*what, **settings).versions[0].questions


def reorder(path, new_row):
    """The rows are reversed, under a new first one."""
    header, *rows = path.read_text(encoding="utf-8").splitlines()
    path.write_text("\n".join([header, new_row, *rows[::-1]]), encoding="utf-8")


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("Difficulty", ["Easy", "MEDIUM", "very hard"]),
        ("난이도", ["하", "중", "상"]),
        ("난이도(상/중/하)", ["쉬움", "보통", "어려움"]),
        ("Difficulty level", ["1", "2", "3"]),
        ("Difficulty", ["2", "3", "5"]),
        ("Difficulty (1-5)", ["2", "3", "4"]),
        ("난이도(1=상, 2=중, 3=하)", ["3", "2", "1"]),
        ("Level", ["★☆☆", "★★☆", "★★★"]),
        ("Level", ["Level 1", "2 - Moderate", "H"]),
    ],
)
def test_difficulties(tmp_path, header, cells):
    assert [one.difficulty for one in sheet(tmp_path, header, cells)] == ["easy", "medium", "hard"]


@pytest.mark.parametrize("header", ["Points", "배점", "Marks", "Max. score", "배점(점)"])
def test_points(tmp_path, header):
    entries = sheet(tmp_path, header, ["2", "2.5점", "3 pts", "0,5", ""])
    assert [one.points for one in entries] == [2, 2.5, 3, 0.5, 1]


@pytest.mark.parametrize(
    ("header", "cell"),
    [("Points", c) for c in ("2-3", "0", "10%", "2/5")]
    + [("Difficulty", c) for c in ("Easy/Medium", "0.7", "7", "0", "B", "Apply")],
)
def test_an_unclear_value_is_named_and_not_guessed(tmp_path, caplog, header, cell):
    entries = sheet(tmp_path, header, ["", cell])
    assert (entries[1].points, entries[1].difficulty) == (1, None)
    [message] = caplog.messages
    assert "row 3" in message
    assert f"'{cell}'" in message


def test_topics_are_any_text_and_join_the_built_in_ones(tmp_path):
    topics = ["회귀 분석", "Unit 1.1", "Unit 11", "unit 1-1", "표본, 추출", "3", "mse", ""]
    entries = sheet(tmp_path, "과목|Chapter", ["통계학"] * 8, topics)
    assert [one.topic for one in entries] == [
        "regression", "Unit 1.1", "Unit 11", "Unit 1.1", "표본, 추출", "Chapter 3", "mse", "own",
    ]  # fmt: skip
    assert {q.stem for q in asked("unit 1.1", n=2, bank=tmp_path)} == {"1 + 1?", "3 + 1?"}
    assert [q.stem for q in asked("quiz.regression", n=1, bank=tmp_path)] == ["0 + 1?"]
    assert {q.calculation for q in asked("mse", n=2, bank=tmp_path)} == {"mse", None}
    joined = examsmith.list_questions("regression", bank=tmp_path)
    assert [one.text for one in joined if one.text] == ["0 + 1?"]
    (tmp_path / "exams").mkdir()
    blueprint = '[subjects.a.questions.b]\nwhat = "표본, 추출"\ncount = 1'
    (tmp_path / "exams" / "x.toml").write_text(blueprint, encoding="utf-8")
    assert examsmith.exam("x", bank=tmp_path).versions[0].questions[0].stem == "4 + 1?"


def test_a_merged_cell_or_a_heading_labels_the_rows_under_it(tmp_path):
    book = openpyxl.Workbook()
    rows = [["단원", "문제", "정답"], ["표집", "a?", 1], ["", "b?", 1], ["", "c?", 1], ["추정"]]
    for row in [*rows, ["", "d?", 1], ["", "e?", 1]]:
        book.active.append(row)
    book.active.merge_cells("A2:A3")
    book.save(tmp_path / "quiz.xlsx")
    topics = [one.topic for one in examsmith.list_questions("own", bank=tmp_path)]
    assert topics == ["표집", "표집", "own", "추정", "추정"]


def test_a_sheet_runs_easy_to_hard_and_prints_its_points(bank, cli):
    questions = asked("quiz", n=4, bank=bank)
    assert [q.difficulty for q in questions] == ["easy", "easy", "medium", "hard"]
    assert {q.stem: q.points for q in questions} == {TENTH: 2, GROUPS: 3, LINE: 1, RESIDUAL: 4}
    page = cli("worksheet", "quiz.row3", "-n", 1, "--bank", bank, "--format", "md", "-o", "-")
    assert "3\u00a0points" in page.output


def test_a_difficulty_chooses_among_rows(bank, tmp_path):
    assert {q.stem for q in asked("quiz", n=2, difficulty="easy", bank=bank)} == {TENTH, RESIDUAL}
    with pytest.raises(UserError, match=r"Only 1 .*Hard"):
        asked("quiz", n=2, difficulty="hard", bank=bank)
    sitting = examsmith.drill("quiz", difficulty="hard", bank=bank, history=tmp_path / "h")
    assert sitting.next().question.stem == GROUPS
    sheet(bank, "Difficulty", ["", "", "", "hard", "easy"])
    for seed in range(5):
        [question] = asked("quiz", n=1, difficulty="hard", seed=seed, bank=bank)
        assert question.stem == "3 + 1?"


@pytest.mark.parametrize(("points", "expected"), [("", 3), ("points = 5", 5)])
def test_a_blueprint_takes_a_rows_points_unless_it_has_its_own(bank, points, expected):
    group = f'[subjects.a.questions.b]\nwhat = "sampling"\ncount = 1\ndifficulty = "hard"\n{points}'
    (bank / "exams" / "x.toml").write_text(group)
    [question] = examsmith.exam("x", bank=bank).versions[0].questions
    assert (question.stem, question.points) == (GROUPS, expected)


def test_ids_survive_moved_rows_even_where_questions_read_alike(bank):
    def ids():
        return {one.id for one in examsmith.list_questions("own", bank=bank)}

    before = ids()
    reorder(bank / "quiz.csv", f"0,,{TENTH},Random,Snowball,Quota,Stratified,A,,")
    assert before < ids()


def test_an_id_column_names_the_rows_and_errors_still_give_the_row(tmp_path):
    entries = sheet(tmp_path, "문항 ID|해설", ["S 1.2", "dup", "dup"], ["", "", ""])
    assert entries[0].id == "quiz.S-1-2"
    assert len({one.id for one in entries}) == 3
    with pytest.raises(UserError, match=r"row 3: .*LaTeX"):
        sheet(tmp_path, "ID|why", ["a", "b"], ["", r"$\nonsense$"])


def test_a_released_history_follows_its_rows(bank, tmp_path):
    history = tmp_path / "history.sqlite"
    with closing(sqlite3.connect(history)) as db:
        db.executescript((bank / "history.sql").read_text("utf-8"))

    def state():
        report = examsmith.progress(bank=bank, history=history)
        words = {one.id: one.text for one in examsmith.list_questions("own", bank=bank)}
        skills = {words[s.id]: (s.answered, s.correct) for s in (*report.due, *report.later)}
        topics = {one.id: one.answered for one in report.topics if one.answered}
        return skills, topics, {one.name.partition(": ")[2] for one in report.mistakes}

    expected = (
        {GROUPS: (2, 2), RESIDUAL: (1, 0), None: (2, 0)},
        {"Sampling": 2, "regression": 1, "own": 2},
        {"The median resists outliers.", "The range uses two values."},
    )
    assert state() == expected
    reorder(bank / "quiz.csv", "0,,A new one?,w,x,y,z,A,,")
    reorder(bank / "facts.csv", "A new truth.,A new lie.,So it is.")
    assert state() == expected
    (bank / "quiz.csv").write_bytes((bank / "quiz.csv").read_bytes().replace(b"Quota", b"Snowball"))
    assert state() == expected


def test_a_released_blueprint_and_record_still_name_their_rows(bank):
    assert {q.stem for q in examsmith.exam("rows", bank=bank).versions[0].questions} == {
        TENTH,
        LINE,
    }
    (bank / "exams" / "x.toml").write_text('[subjects.a.questions.b]\nwhat = "quiz"\ncount = 2')
    for seed in range(4):
        paper = examsmith.exam("x", bank=bank, after=[bank / "record.json"], seed=10**14 + seed)
        assert {q.stem for q in paper.versions[0].questions} == {GROUPS, RESIDUAL}


def test_list_shows_each_questions_words(bank, cli):
    for what in ([], ["sampling"], ["tenth"], ["quiz"]):
        assert TENTH in cli("list", *what, "--bank", bank).output


def test_the_points_are_marked(bank, tmp_path):
    paper = examsmith.worksheet("quiz", n=4, bank=bank)
    questions = paper.versions[0].questions
    picks = ["ABCD"[(q.key + (q.stem == GROUPS)) % 4] for q in questions]
    (tmp_path / "answers.csv").write_text(f"name,1,2,3,4\nAnn Lee,{','.join(picks)}\n")
    [student] = examsmith.grade(paper, tmp_path / "answers.csv").students
    assert sum(student.points) == 2 + 1 + 4


@pytest.mark.parametrize("last", ["Total,,,5", ",합계,,5", ",,,5"])
def test_a_row_that_adds_up_the_points_is_no_question(tmp_path, last):
    rows = f"No,question,answer,points\n1,1 + 1?,2,2\n2,1 + 2?,3,3\n{last}\n"
    (tmp_path / "quiz.csv").write_text(rows, encoding="utf-8")
    assert [one.points for one in examsmith.list_questions("own", bank=tmp_path)] == [2, 3]

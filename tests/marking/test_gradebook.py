"""Filling the gradebook that Canvas or Moodle exported."""

import pytest
from classroom import make_exam, responses, right, wrong
from examsmith import UserError, fill_gradebook, grade, write, write_marks
from examsmith.notices import listening
from examsmith.paper.roster import read_roster
from examsmith.paper.student import Student
from gradebooks import EXPORTED, canvas, moodle, rows_of, saved

QUIZ = """\
title = "Midterm"
penalty = 0.5
[subjects.a]
points = 2
questions.all = { what = "mse", count = 4 }
"""
# Each with how many of the four they get right, so 8, 5 and −4 points; None is absent.
CLASS = [("Ann Lee", "0026001", 4), ("김민수", "0026002", 3), ("Bo Park", "0026003", 0)]
CLASS += [("Cy Diaz", "0026004", None)]
IN_CANVAS = [("Diaz, Cy", "0026004", "cy"), ("Lee, Ann", "0026001", "ann")]
IN_CANVAS += [("Park, Bo", "0026003", "bo"), ("민수, 김", "0026002", "kim")]
IN_MOODLE = [("Ann", "Lee", "0026001", "ann@x.org"), ("민수", "김", "0026002", "kim@x.org")]
IN_MOODLE += [("Bo", "Park", "0026003", "bo@x.org"), ("Cy", "Diaz", "0026004", "cy@x.org")]


@pytest.fixture(scope="module")
def paper(tmp_path_factory):
    return make_exam(tmp_path_factory.mktemp("quiz"), QUIZ)


def sheet(paper, folder, students=CLASS):
    questions = paper.versions[0].questions

    def answer(place, count):
        return "" if count is None else (right if place < count else wrong)(questions[place])

    rows = [[name, n, *(answer(i, count) for i in range(4))] for name, n, count in students]
    return responses(folder, rows, ["name", "student number", 1, 2, 3, 4])


@pytest.fixture
def fill(paper, tmp_path):
    """Gives the rows to import, and all that the teacher is told."""

    def run(rows, students=CLASS, name="grades.csv", saving=(), changes=(), **settings):
        marks, told = grade(paper, sheet(paper, tmp_path, students), **dict(changes)), []
        with listening(lambda notice: told.append(str(notice))):
            filled = fill_gradebook(marks, saved(tmp_path / name, rows, *saving), **settings)
        return rows_of(filled.content), "\n".join(told)

    return run


def scores(rows):
    """Of a file for Canvas, by its own IDs."""
    return {row[1]: row[-1] for row in rows[2:]}


@pytest.mark.parametrize("saving", [(), (";", "utf-8-sig"), (",", "cp949")])
def test_canvas_gets_one_new_column_and_no_row_for_the_absent(fill, saving):
    rows, told = fill(canvas([*IN_CANVAS, ("Roe, Di", "0026009", "di")]), saving=saving)
    assert rows == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Midterm"],
        ["    Points Possible", "", "", "", "", "8"],
        ["Lee, Ann", "502", "0026001", "ann", "Stats 1", "8"],
        ["Park, Bo", "503", "0026003", "bo", "Stats 1", "-4"],
        ["민수, 김", "504", "0026002", "kim", "Stats 1", "5"],
    ]
    assert "as they are (1): Roe, Di (0026009)" in told and "not even 0 (1): Cy Diaz" in told
    assert "Test" not in told and "another name" not in told


@pytest.mark.parametrize(
    ("name", "delimiter", "lang"),
    [
        *(("g.csv", mark, "en") for mark in ",;:\t"),
        *((name, ",", "ko") for name in ("g.txt", "g.xlsx", "g.ods")),
        ("g.csv", ",", "de"),
    ],
)
def test_moodle_gets_percentages_and_keeps_the_time_of_the_export(fill, name, delimiter, lang):
    [head, *rows], told = fill(moodle(IN_MOODLE, lang=lang), name=name, saving=[delimiter])
    assert head[3:] == ["Midterm", "Last downloaded from this course"]
    assert [row[1:] for row in rows] == [
        ["0026001", "ann@x.org", "100", EXPORTED],
        ["0026002", "kim@x.org", "62.5", EXPORTED],
        ["0026003", "bo@x.org", "0", EXPORTED],
    ]
    assert f"map from '{head[1]}' to ID number" in told and "so given 0 (1): Bo Park" in told


def test_corrections_reach_the_gradebook(fill):
    rows, _ = fill(canvas(IN_CANVAS), changes={"drop": [4], "full_credit": [1]})
    assert rows[1][-1] == "6" and scores(rows) == {"502": "6", "503": "0", "504": "6"}


def test_a_column_that_is_there_is_filled_and_scaled_and_the_excused_stay_so(fill):
    book = canvas(IN_CANVAS, "midterm (77)", "1.000,00", ["7,00", "1.000,00", "EX"])
    rows, told = fill(book, saving=[";"])
    assert [rows[0][-1], rows[1][-1]] == ["midterm (77)", "1000"]
    assert scores(rows) == {"502": "1000", "504": "625"}
    assert "from 8 points to 1000" in told and "Park, Bo (0026003): EX" in told


def test_grades_that_differ_are_replaced_only_in_a_named_column(fill):
    book = canvas(IN_CANVAS, "Midterm (77)", "8.00", ["", "6.50"])
    with pytest.raises(UserError, match=r"already holds other grades.*6\.50 → 8"):
        fill(book)
    rows, told = fill(book, assignment="Midterm")
    assert scores(rows)["502"] == "8" and "will replace (1): Lee, Ann" in told
    assert fill(book, assignment="Second")[0][0][-1] == "Second"


def test_moodle_is_asked_for_the_maximum_that_it_does_not_export(fill):
    book = moodle(IN_MOODLE, "Assignment: Midterm", ["-", "-", "-", "18.00"])
    with pytest.raises(UserError, match="does not say what it is out of"):
        fill(book)
    with pytest.raises(UserError, match="more than the maximum"):
        fill(book, out_of=10)
    rows, _ = fill(book, out_of=20)
    assert [row[3] for row in rows] == ["Assignment: Midterm", "20", "12.5", "0"]


@pytest.mark.parametrize(
    ("given", "written"),
    [("Exam (40)", "Exam [40]"), ("Final Score 2", "Final score 2"), ("=1+1", "'=1+1")],
)
def test_a_new_title_is_neither_an_id_nor_a_total_nor_a_formula(fill, given, written):
    assert fill(canvas(IN_CANVAS), assignment=given)[0][0][-1] == written
    again = canvas(IN_CANVAS, f"{written} (78)")
    assert fill(again, assignment=given)[0][0][-1] == f"{written} (78)"


@pytest.mark.parametrize(
    ("book", "settings", "said"),
    [
        (canvas(IN_CANVAS), {"assignment": "Notes"}, "not an assignment"),
        (canvas(IN_CANVAS, "Lab (77)"), {"assignment": "Lab"}, "Several columns"),
        (canvas(IN_CANVAS), {"assignment": "Lab", "out_of": 6}, "out of 5"),
        (canvas(IN_CANVAS, "Midterm (77)", "0.00"), {}, "does not say"),
        (canvas([("Lee, Ann", "2.02601E+11", "ann")]), {}, "Excel has shortened"),
        (canvas([("Roe, Di", "0026009", "di")]), {}, "Nobody"),
        (moodle(IN_MOODLE), {"out_of": 8}, "is out of 100"),
        (moodle(IN_MOODLE), {"out_of": float("nan")}, "must be from"),
        ([["name", "score"], ["Ann Lee", "3"]], {}, "not a gradebook"),
    ],
)
def test_what_could_go_to_the_wrong_place_is_refused(fill, book, settings, said):
    with pytest.raises(UserError, match=said):
        fill(book, **settings)


@pytest.mark.parametrize("login", ["{}", "{}@uni.example"])
def test_the_number_may_be_the_login_and_have_lost_its_zeros(fill, login):
    book = canvas([(f"X{n}", f"S{n[::-1]}", login.format(n[2:])) for _, n, _ in IN_CANVAS])
    rows, told = fill(book)
    assert scores(rows) == {"502": "8", "503": "-4", "504": "5"}
    assert "'SIS Login ID'" in told and "another name (3)" in told


@pytest.mark.parametrize("number", ["26001", "", "=1+1"])
def test_moodle_is_given_a_column_by_which_it_can_find_everyone(fill, number):
    book = moodle([("Ann", "Lee", number, "0026001@x.org"), *IN_MOODLE[1:]])
    rows, told = fill(book)
    assert "map from 'Email address'" in told and len(rows) == 4
    assert not any(cell.startswith("=") for row in rows for cell in row)


def test_without_numbers_only_a_name_that_is_one_students_is_matched(fill):
    students = [(name, "", count) for name, _, count in CLASS] + [("Eve Wu", "", 4)]
    rows, told = fill(canvas([*IN_CANVAS, ("Park, Bo", "0026008", "bo2")]), students)
    assert scores(rows) == {"502": "8", "504": "5"}
    assert "Matched by name" in told and "by hand (1): Bo Park" in told
    assert "not in the gradebook (1): Eve Wu" in told


def test_a_namesake_in_another_class_is_not_matched(fill):
    others = [(f"Roe, {name}", f"9900{i}", name) for i, name in enumerate(["Di", "Ed", "Flo"])]
    with pytest.raises(UserError, match="Nobody"):
        fill(canvas([("Lee, Ann", "99007", "ann"), *others]))


def test_a_number_and_a_name_that_disagree_give_nobody_the_score(fill):
    students = [("Ann Lee", "0026004", 4), *CLASS[1:3]]
    rows, told = fill(canvas(IN_CANVAS), students)
    assert scores(rows) == {"503": "-4", "504": "5"} and "by hand (1): Ann Lee" in told


def test_places_on_a_class_list_are_not_taken_for_the_sites_numbers(fill):
    students = [("Ann Lee", "501", 4), ("김민수", "502", 3), ("Bo Park", "504", 0)]
    rows, told = fill(canvas(IN_CANVAS), students)
    assert scores(rows) == {"502": "8", "503": "-4", "504": "5"} and "Matched by name" in told


def test_a_number_that_two_have_is_settled_by_the_name_or_not_at_all(fill):
    book = canvas([*IN_CANVAS, ("Roe, Di", "0026001", "di"), ("Park, Bo", "0026003", "bo2")])
    assert scores(fill(book)[0]) == {"502": "8", "504": "5"}


def test_the_command_saves_it_never_over_its_input_and_sets_it_aside_once_outdated(
    cli, paper, tmp_path
):
    record = dict(write(paper, format="json"))["record"]
    answers, book = sheet(paper, tmp_path), saved(tmp_path / "g.csv", canvas(IN_CANVAS))
    before = book.read_bytes()
    cli("grade", record, answers, "--gradebook", book, "--format", "json")
    [written] = tmp_path.rglob("*-for-canvas.csv")
    assert scores(rows_of(written.read_bytes()))["502"] == "8" and book.read_bytes() == before
    with pytest.raises(UserError, match="where the file to import would go"):
        write_marks(grade(record, answers), gradebook=written, force=True)
    cli("grade", record, answers)
    assert written.exists()
    assert "had the earlier scores" in cli("grade", record, answers, "--drop", 1).stderr
    assert not written.exists() and written.with_stem(f"{written.stem}-outdated").exists()


@pytest.mark.parametrize(
    ("rows", "name", "delimiter"),
    [
        (canvas(IN_CANVAS), "g.csv", ";"),
        (canvas([(name, "", number) for name, number, _ in IN_CANVAS]), "g.csv", ","),
        (moodle(IN_MOODLE), "g.csv", ":"),
        (moodle(IN_MOODLE, lang="ko"), "g.xlsx", ""),
    ],
)
def test_a_gradebook_is_a_class_list(tmp_path, rows, name, delimiter):
    students = read_roster(saved(tmp_path / name, rows, delimiter))
    assert sorted(one.number for one in students) == [number for _, number, _ in CLASS]
    assert {Student("Lee, Ann", "0026001"), Student("Ann Lee", "0026001")} & {*students}

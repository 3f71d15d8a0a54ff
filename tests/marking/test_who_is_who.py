"""Marking and the gradebook find a student by the same rules, and give nobody another's mark."""

import openpyxl
import pytest
from classroom import make_exam, responses, right, wrong
from examsmith import UserError, fill_gradebook, grade
from examsmith.paper.student import Student
from gradebooks import canvas, rows_of, saved
from msgspec.structs import replace

OTHERS = [("Di Roe", "20270008"), ("Ed Poe", "20270009")]


@pytest.fixture(scope="module")
def paper(tmp_path_factory):
    text = '[subjects.a]\nquestions.all = { what = "mse", count = 2 }'
    return make_exam(tmp_path_factory.mktemp("quiz"), text)


def for_class(paper, students):
    """They all have the same version."""
    copies = [replace(paper.versions[0], student=a, student_number=b or None) for a, b in students]
    return replace(paper, versions=copies)


def sat(paper, folder, students):
    """The first gets one of the two questions right, and the others none."""
    one, two = paper.versions[0].questions
    rows = [[*who, wrong(one) if i else right(one), wrong(two)] for i, who in enumerate(students)]
    return responses(folder, rows, ["name", "student number", 1, 2])


def on_roster(paper, folder, listed, written):
    """Who on the list is given the point, if anyone."""
    try:
        marks = grade(for_class(paper, [*listed, *OTHERS]), sat(paper, folder, [written, *OTHERS]))
    except UserError:
        return None
    return marks.students[0].student.name


def in_gradebook(paper, folder, listed, written):
    book = canvas([(*who, f"user{i}") for i, who in enumerate([*listed, *OTHERS])])
    marks = grade(paper, sat(paper, folder, [written, *OTHERS]))
    rows = rows_of(fill_gradebook(marks, saved(folder / "book.csv", book)).content)
    return next((row[0] for row in rows[2:] if row[-1] == "1"), None)


@pytest.mark.parametrize("found", [on_roster, in_gradebook])
@pytest.mark.parametrize(
    ("listed", "written", "is_same"),
    [
        (("Lee, Ann", ""), ("ann lee", ""), True),
        (("김민수", ""), ("민수 김", ""), True),
        (("민수, 김", ""), ("김민수", ""), True),
        (("Sean O'Brien", ""), ("Sean O’Brien", ""), True),
        (("Kim, Min-su", ""), ("Min Su Kim", ""), True),
        (("Pupil 1", "1"), ("Pupil 11", ""), False),
        (("Pupil 1-12", ""), ("Pupil 11-2", ""), False),
        (("Ann Lee", ""), ("Ann Leo", ""), False),
        (("Ann Lee", "20270001"), ("Ann Lee", "20270002"), False),
        # Under another name, a long number counts unless the name is plainly someone else's.
        (("김민수", "20270001"), ("Minsu Kim", "20270001"), True),
        (("김민수", "20270001"), ("김도윤", "20270001"), True),
        (("Smith, Robert", "20270001"), ("Bob Smith", "20270001"), True),
        (("Smith, Robert", "20270001"), ("Bob", "20270001"), True),
        (("Cy Diaz", "20270001"), ("Eve Wu", "20270001"), False),
        (("민수, 김", "20270001"), ("이서연", "20270001"), False),
        # Every class has a number 3, so that needs nearly the same name.
        (("김민수", "3"), ("김민슈", "3"), True),
        (("Lee, Ann", "3"), ("Anne Lee", "3"), True),
        (("김민수", "3"), ("김도윤", "3"), False),
        (("김민수", "3"), ("Eve", "3"), False),
    ],
)
def test_who_is_the_same_student(paper, tmp_path, found, listed, written, is_same):
    assert found(paper, tmp_path, [listed], written) == (listed[0] if is_same else None)


def test_names_with_the_same_words_keep_their_own_marks(paper, tmp_path):
    listed = [("James Thomas", ""), ("Thomas James", "")]
    marks = grade(for_class(paper, listed), sat(paper, tmp_path, listed[::-1]))
    assert {one.student.name: one.score for one in marks.students} == {
        "Thomas James": 1,
        "James Thomas": 0,
    }
    with pytest.raises(UserError, match=r"could be any of these.*James Thomas; Thomas James"):
        grade(for_class(paper, listed), sat(paper, tmp_path, [("Thomas, James", "")]))


def test_a_gradebooks_namesakes_are_not_told_apart_by_spelling(paper, tmp_path):
    listed = [("김민수", "20270001"), ("민수, 김", "20270002")]
    assert in_gradebook(paper, tmp_path, listed, ("김민수", "")) is None
    assert in_gradebook(paper, tmp_path, listed, ("김민수", "20270002")) == "민수, 김"


def test_points_by_hand_find_a_name_in_another_order(paper, tmp_path):
    path = sat(paper, tmp_path, [*OTHERS, ("Lee, Ann", "")])
    assert grade(paper, path, points="Ann Lee:2=1").students[2].score == 1


def test_a_whole_class_may_be_given_points_but_nobody_twice(paper, tmp_path):
    students = [(f"Pupil {n}", str(20270000 + n)) for n in range(200)]
    path, points = sat(paper, tmp_path, students), [f"{number}:2=0.5" for _, number in students]
    marks = grade(paper, path, points=points, confirm=True)  # They do worse than guessers.
    assert [one.score for one in marks.students] == [1.5] + [0.5] * 199
    with pytest.raises(UserError, match="20270007"):
        grade(paper, path, points=[*points, "20270007:2=1"])


def two_tabs(paper, folder, first, second):
    """On each tab, the first student is right and the others are wrong."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for label, students in enumerate((first, second), 1):
        question = paper.versions[0].questions[label - 1]
        tab = book.create_sheet(f"part {label}")
        tab.append(["name", "student number", f"Q{label}"])
        for i, student in enumerate(students):
            tab.append([*student, (wrong if i else right)(question)])
    book.save(path := folder / "answers.xlsx")
    return {one.student: one.score for one in grade(paper, path).students}


def test_tabs_are_not_joined_by_a_number_that_is_under_anothers_name(paper, tmp_path):
    ann, bo = Student("Ann Lee", "1"), Student("Bo Park", "2")
    assert two_tabs(paper, tmp_path, [ann, bo], [("Lee, Ann", ""), bo]) == {ann: 2, bo: 0}
    with pytest.raises(UserError, match="Ann Lee"):
        two_tabs(paper, tmp_path, [ann, bo], [("Bo Park", "1"), ("Ann Lee", "2")])

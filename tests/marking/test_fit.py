"""Answers that belong to another version, another exam or another student are not marked unsaid."""

import random
import subprocess

import openpyxl
import pytest
from classroom import make_exam, responses, right, row, wrong
from examsmith.api.exams import exam
from examsmith.api.grading import grade
from examsmith.api.worksheets import worksheet
from examsmith.api.writing import write
from examsmith.errors import UserError
from examsmith.marking.mark import NotMarkedError, mark
from examsmith.marking.model import Submission
from examsmith.paper.student import Student
from examsmith.question.given import Given

NAMES = ["Ann", "Bo", "Cy", "Di", "Ed", "Flo"]


@pytest.fixture(scope="module")
def paper():
    return exam("model-evaluation", versions=6, seed=11)


@pytest.fixture(scope="module")
def other():
    return exam("model-evaluation", versions=6, seed=12)


@pytest.fixture(scope="module")
def shared():
    return exam("model-evaluation", roster=NAMES, versions=2, seed=11)


def knowing(share, chance):
    return lambda q: right(q) if chance.random() < share else str(chance.randint(1, 4))


def class_of(paper, size, share, seed=1):
    answer = knowing(share, random.Random(seed))
    return [row(f"s{i}", paper.versions[i % 6], answer) for i in range(size)]


def notes(marks):
    return "\n".join(map(str, marks.notes))


@pytest.mark.parametrize("slips", [0, 5])
def test_answers_that_fit_another_version_stop_the_run(cli, paper, tmp_path, slips):
    a, b = paper.versions[:2]
    answers = [wrong(q) if i < slips else right(q) for i, q in enumerate(b.questions)]
    path = responses(tmp_path, [*class_of(paper, 20, 0.6), ["Ann", "A", *answers]])
    record = dict(write(paper, "exam", format="json"))["record"]
    said = cli("grade", record, path, "-o", "out", code=1).stderr
    assert f"row 22: Ann's answers fit version B ({25 - slips} of 25 right)" in said
    assert "--confirm" in said
    assert not list(tmp_path.rglob("*-report.html"))
    marks = grade(paper, path, confirm=True)
    on_a = sum(one == right(q) for one, q in zip(answers, a.questions, strict=True))
    assert marks.students[-1].score == on_a
    assert "marked as version A" in notes(marks)


def test_typed_numbers_tell_the_version_too(tmp_path):
    paper = worksheet("mse", "mae", n=6, kind="number", versions=3, seed=4)
    with pytest.raises(NotMarkedError, match=r"fit version C \(6 of 6"):
        grade(paper, responses(tmp_path, [["Ann", "A", *row("", paper.versions[2])[2:]]]))


def test_too_short_a_quiz_gets_a_note_and_no_stop(tmp_path):
    paper = worksheet("mse", n=4, kind="choice", versions=2, seed=6)
    marks = grade(paper, responses(tmp_path, [["Ann", "A", *row("", paper.versions[1])[2:]]]))
    assert "fit version B (4 of 4" in notes(marks)


def test_a_roster_does_not_vouch_for_the_version(shared, tmp_path):
    answers = row("", shared.versions[1])[2:]
    with pytest.raises(NotMarkedError, match=r"fit version B.*swapped"):
        grade(shared, responses(tmp_path, [["Ann", *answers]], ["name", *range(1, 26)]))
    path = responses(tmp_path, [["Ann", "B", *answers]])
    with pytest.raises(NotMarkedError, match="Ann was given version A, not B"):
        grade(shared, path)
    assert grade(shared, path, swapped=True).students[0].score == 25


def test_a_named_class_shares_versions(shared, tmp_path):
    rows = [[name, *row("", shared.versions[i])[2:]] for i, name in enumerate(NAMES[:5])]
    marks = grade(shared, responses(tmp_path, rows, ["name", *range(1, 26)]))
    assert [(one.version, one.score) for one in marks.students] == [(v, 25) for v in "ABABA"]
    assert marks.missing == [("Flo", "")]


def test_guessers_in_a_large_class_are_not_stopped(paper, tmp_path):
    guessers = [[f"g{i}", *one[1:]] for i, one in enumerate(class_of(paper, 300, 0))]
    marks = grade(paper, responses(tmp_path, class_of(paper, 100, 0.7) + guessers))
    assert len(marks.students) == 400


def test_a_class_at_chance_is_queried(paper, other, tmp_path):
    path = responses(tmp_path, class_of(other, 12, 0.8))
    with pytest.raises(NotMarkedError, match="guessing would give 25%") as caught:
        grade(paper, path)
    assert caught.value.has_doubts
    assert "guessing would give 25%" in notes(grade(paper, path, confirm=True))


def test_a_class_that_agrees_on_one_wrong_version_is_queried(paper, other, tmp_path):
    rows = [[f"s{i}", "A", *row("", other.versions[0])[2:]] for i in range(30)]
    with pytest.raises(NotMarkedError, match="guessing would give"):
        grade(paper, responses(tmp_path, rows))


@pytest.mark.parametrize(("size", "share"), [(4, 0), (30, 0.15)])
def test_a_small_class_or_a_weak_one_is_marked(paper, tmp_path, size, share):
    assert len(grade(paper, responses(tmp_path, class_of(paper, size, share))).students) == size


def test_the_code_in_our_sheet_outlasts_a_new_name_and_csv(paper, other, tmp_path, program):
    book = openpyxl.load_workbook(dict(write(paper, tmp_path, format="json"))["responses"])
    book.active.append(row("Ann", paper.versions[1]))
    book.save(renamed := tmp_path / "class 1.xlsx")
    assert book.active["A1"].value == "name"
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    as_shown = "csv:Text - txt - csv (StarCalc):44,34,76"  # The defaults of its Save As dialog.
    command = [program("soffice"), profile, "--headless", "--convert-to", as_shown, renamed]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    saved = renamed.with_suffix(".csv")
    for path in (renamed, saved):
        assert grade(paper, path).students[0].score == 25
        with pytest.raises(UserError, match=f"sheet of exam {paper.code}"):
            grade(other, path, confirm=True)


def test_a_namesake_in_another_class_is_not_given_a_number(tmp_path):
    (roster := tmp_path / "1.csv").write_text("학번,이름\n1,김민수\n2,이서연\n3,박지훈\n", "utf-8")
    text = '[subjects.a]\nquestions.all = { what = "mse", count = 3 }'
    paper = make_exam(tmp_path, text, roster=roster)
    a, b, c = paper.versions

    def who(rows, header=None, **settings):
        marks = grade(paper, responses(tmp_path, rows, header), **settings)
        return [tuple(one.student) for one in marks.students]

    second = [row("김민수", a), row("최유나", b), row("정하준", c)]
    assert who(second, swapped=True) == [("김민수", ""), ("최유나", ""), ("정하준", "")]
    assert who([row("김민수", b), row("이서연", a)], swapped=True) == [
        ("김민수", "1"),
        ("이서연", "2"),
    ]
    with pytest.raises(NotMarkedError, match=r"최유나 \(2\) is not on the roster"):
        who([["2", *row("최유나", b)]], ["학번", "이름", "유형", 1, 2, 3])


def test_submissions_need_no_file(paper):
    def handed_in(name, label, version):
        return Submission(Student(name), label, [Given(options=q.keys) for q in version.questions])

    b = paper.versions[1]
    assert mark(paper, [handed_in("Ann", "B", b)]).students[0].score == 25
    with pytest.raises(NotMarkedError, match="fit version B"):
        mark(paper, [handed_in("Ann", "C", b)])
    with pytest.raises(NotMarkedError, match="each of the 25 questions"):
        mark(paper, [Submission(Student("Ann"), "B", [Given(options=(0,))])])

"""`render`: the same record in another format, for another class, or with new numbers."""

from pathlib import Path

import examsmith
import openpyxl
import pytest
from classroom import letter, make_exam
from examsmith import UserError
from examsmith.bank.catalogue import Bank
from examsmith.paper import record
from examsmith.paper.redraw import slots_like
from examsmith.paper.reuse import for_class
from examsmith.paper.roster import Student
from msgspec.structs import replace

QUIZ = '[subjects.a]\nquestions.a = { what = "recall", count = 3, kinds = "choice" }'


@pytest.fixture(scope="module")
def exam(tmp_path_factory):
    names = ["Ann Ames", "Bo Burr", "Cy Cole", "Di Dale"]
    return make_exam(tmp_path_factory.mktemp("quiz"), QUIZ, roster=names, versions=3, date="May 4")


def records(folder="output"):
    return [examsmith.read_record(path) for path in Path(folder).rglob("*-record.json")]


def test_another_class_gets_the_same_questions_under_another_code(exam, cli):
    record = dict(examsmith.write(exam, "first", format="json"))["record"]
    Path("two.csv").write_bytes("학번,이름\n7,김민수\n8,이서연\n9,김민수\n".encode("cp949"))
    cli("render", record, "--roster", "two.csv", "--versions", 2, "--format", "md")
    [second] = records()
    assert [(one.student, one.student_number, one.label) for one in second.versions] == [
        ("김민수 (7)", "7", "A"), ("이서연", "8", "B"), ("김민수 (9)", "9", "A"),
    ]  # fmt: skip
    assert [one.questions for one in second.versions] == [
        exam.versions[i].questions for i in (0, 1, 0)
    ]
    assert second.code != exam.code and second.name.endswith(second.code)
    assert second == examsmith.render(record, roster="two.csv", versions=2)
    assert not any("Ames" in path.read_text("utf-8") for path in Path("output").rglob("*.md"))
    with pytest.raises(UserError, match=exam.code):
        examsmith.grade(second, next(Path("first").rglob("*-responses.xlsx")))


def test_with_no_options_it_is_the_same_paper(exam):
    assert examsmith.render(exam) == exam


def test_more_versions_need_new_numbers_which_leave_out_the_old_date(exam):
    with pytest.raises(UserError, match="--new-numbers"):
        examsmith.render(exam, versions=4)
    new = examsmith.render(exam, versions=4, new_numbers=True, seed=10**14)
    assert [one.label for one in new.versions] == [*"ABCD"]
    assert (new.title, new.header.date, new.versions[0].student) == (exam.title, "", None)
    old = [question.data for one in exam.versions for question in one.questions]
    assert not any(question.data in old for question in new.versions[0].questions)


@pytest.mark.parametrize("roster", [None, ["Ann Ames"]])
def test_a_worksheet_is_marked_from_its_own_responses_sheet(tmp_path, roster):
    sheets = [examsmith.worksheet("recall", n=2, kind="choice") for _ in range(2)]
    other, paper = (examsmith.render(one, roster=roster) for one in sheets)
    examsmith.write(other, tmp_path, format="md")
    files = dict(examsmith.write(paper, tmp_path, format="md"))
    assert ("Ann Ames" in files["worksheet"].read_text("utf-8")) == bool(roster)
    book = openpyxl.load_workbook(files["responses"])
    for column, cell in enumerate(["Ann Ames", "A", *map(letter, paper.versions[0].questions)], 1):
        book.active.cell(2, column, cell)
    book.save(filled := tmp_path / "filled.xlsx")
    assert [one.score for one in examsmith.grade(paper, filled).students] == [2]
    with pytest.raises(UserError, match=paper.code):
        examsmith.grade(other, filled)


@pytest.mark.parametrize("limit", [10**7, 25_000, 0])
def test_a_named_record_reads_back_whole_and_shares_its_questions(
    exam, tmp_path, monkeypatch, limit
):
    students = [Student(f"Student {n}", str(n)) for n in range(1, 7)]
    named = for_class(exam, students)
    # By hand, one student's copy has been changed under the same label.
    *others, last = named.versions
    edited = replace(last, questions=(replace(last.questions[0], points=7), *last.questions[1:]))
    named = replace(named, versions=[*others, edited])
    (path := tmp_path / "record.json").write_bytes(b"".join(record.record_chunks(named)))
    monkeypatch.setattr(record, "MAX_IN_MEMORY", limit)
    versions = record.read_record(path).versions
    assert list(versions) == named.versions
    assert (versions[0].questions is versions[3].questions) == (limit == 10**7)


def test_a_first_part_with_two_options_does_not_limit_the_later_parts_of_a_redraw(tmp_path):
    own = 'calculation = "mse"\n[questions.one]\nstory = "Sales."\n'
    own += 'draw.actual = "distinct(40, 70, 4)"\ndraw.predicted = "integers(40, 70, 4)"\n'
    own += '[parts.side]\nis = "\'over\'"\noptions = ["over", "under"]\nask = "Over or under?"\n'
    (tmp_path / "forecast.toml").write_text(own + "[parts.mse]\n", encoding="utf-8")
    paper = examsmith.worksheet("forecast", n=1, bank=tmp_path, seed=1)
    assert len(paper.versions[0].questions[0].options) == 2
    assert [slot.options for slot in slots_like(paper, Bank([tmp_path])).values()] == [4]

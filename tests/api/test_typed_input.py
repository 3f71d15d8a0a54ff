"""What the library makes of text as people really type and save it."""

import unicodedata

import examsmith
import pytest
from examsmith.api.arguments import open_bank
from examsmith.api.draft_edits import with_fields
from examsmith.api.draft_starts import blank_draft
from examsmith.api.my_questions import new_text
from examsmith.api.responses import Row, merge_rows, save_merge
from examsmith.api.reusing import earlier_sittings
from examsmith.api.workspace import add_paper, join_class, new_class, students_of
from examsmith.errors import UserError
from examsmith.paper.student import Student

FILE = '[fixed.q]\nask = "대한민국의 수도는 어디인가?"\nright = "서울"\nwrong = ["부산", "대구"]\n'


@pytest.mark.parametrize("encoding", ["cp949", "utf-16", "utf-8-sig"])
def test_a_file_is_copied_in_any_encoding_that_the_bank_reads(tmp_path, encoding):
    (tmp_path / "capital.toml").write_bytes(FILE.replace("\n", "\r\n").encode(encoding))
    assert new_text(open_bank(tmp_path), "", "capital", "ko").fields["text"] == FILE


def minutes(text):
    draft = blank_draft("en", is_exam=True, seed=1)
    return with_fields(open_bank(()), draft, {"minutes": text}).settings.minutes


@pytest.mark.parametrize("text", ["90", " ９０ 분", "90 min", "90,0"])
def test_a_number_in_a_field(text):
    assert minutes(text) == 90


@pytest.mark.parametrize("text", ["1 30", "10²", "1½", "90%", "1e99"])
def test_digits_in_a_field_are_never_run_together(text):
    with pytest.raises(UserError):
        minutes(text)


def test_a_name_pasted_as_separate_letters_is_the_same_name():
    assert Student(unicodedata.normalize("NFD", "김민수")).name_key == Student("김 민수").name_key


def test_a_class_list_sent_again_in_another_order_adds_nobody_twice(workspace):
    id = new_class(workspace, "A", [Student("Ann Lee", "1"), Student("Bo Kim")])
    join_class(workspace, id, [Student("Lee, Ann", "1"), Student("Kim, Bo"), Student("Cy")])
    assert [one.name for one in students_of(workspace, id).values()] == ["Ann Lee", "Bo Kim", "Cy"]


def test_quiz_10_is_no_retake_of_quiz_1(workspace):
    ids = {}
    for seed, title in enumerate(["Quiz 1", "Quiz 10", "Quiz 10 (retake)"]):
        paper = examsmith.worksheet("mse", n=1, title=title, seed=seed)
        id = ids[title] = add_paper(workspace, paper)
        save_merge(workspace, id, merge_rows(workspace, id, [Row("Ann", "", "A", ("A",))]))
    earlier = earlier_sittings(workspace, ids["Quiz 10 (retake)"])
    assert [paper.title for paper in earlier] == ["Quiz 10"]


def test_a_column_without_data_is_not_ignored_in_silence(caplog):
    examsmith.worksheet("mse", n=1, columns={"actual": "y"})
    assert "No --data file" in caplog.text


def test_completion_finds_the_public_names():
    assert {"worksheet", "grade", "UserError"} <= set(dir(examsmith))

"""What users stored with a release must open in every later one. Never regenerate these files."""

import json
import shutil
from pathlib import Path

import examsmith
import msgspec
import pytest
from examsmith.api import workspace as api
from examsmith.api.results import marks_of
from examsmith.writers.formats import FORMATS

RECORDS = Path(__file__).parents[1] / "records"
EXAM, EXAM_2 = RECORDS / "exam-v1.json", RECORDS / "exam-v2.json"


def is_within(old, new):
    if isinstance(old, dict):
        return all(key in new and is_within(value, new[key]) for key, value in old.items())
    if isinstance(old, list):
        return len(old) == len(new) and all(map(is_within, old, new))
    return old == new


def test_a_version_1_record_opens_whole_and_renders_in_every_format(tmp_path):
    paper = examsmith.read_record(EXAM)
    stored = json.loads(EXAM.read_bytes())
    assert (stored.pop("format_version"), paper.format_version) == (1, 2)
    assert is_within(stored, json.loads(msgspec.json.encode(paper)))
    written = examsmith.write(paper, tmp_path, format=FORMATS)
    assert {"papers", "solutions", "moodle", "qti", "anki", "practice"} <= dict(written).keys()


def test_a_version_1_record_is_still_marked(tmp_path):
    def key(question):
        right = [str(n) for n, option in enumerate(question["options"], 1) if option["correct"]]
        return right[0] if right else question["answer"]["text"]

    questions = json.loads(EXAM.read_bytes())["versions"][1]["questions"]
    (tmp_path / "r.csv").write_text(
        "name,version,1,2,3,4,5,6\nX,B," + ",".join(map(key, questions))
    )
    [result] = examsmith.grade(EXAM, tmp_path / "r.csv").students
    assert result.score == 3 * 1 + 3 * 2


def test_a_version_2_record_opens_whole_and_renders_in_every_format(tmp_path):
    written = dict(examsmith.write(examsmith.read_record(EXAM_2), tmp_path, format=FORMATS))
    assert {"papers", "solutions", "moodle", "qti", "anki", "practice"} <= written.keys()
    assert is_within(json.loads(EXAM_2.read_bytes()), json.loads(written["record"].read_bytes()))


def test_a_version_2_record_is_still_marked(tmp_path):
    """Half of the select-all, and an MSE of 36 for 12 that the RMSE follows from."""
    (tmp_path / "r.csv").write_text(
        'name,1,2,3,4,5a,5b,5c,5d,5e,5f\nAnn Lee,D,B,False,A,"4, 4, -2",36,6.00,3.11,B,1.5'
    )
    [result] = examsmith.grade(EXAM_2, tmp_path / "r.csv").students
    assert result.points == (2, 1.5, 1, 1, 1, -0.5, 1, 2, 1, 1.5)


def test_a_version_1_question_file_still_draws():
    paper = examsmith.worksheet("questions-v1", n=3, kind="number", bank=RECORDS)
    assert [question.calculation for question in paper.versions[0].questions] == [
        "questions-v1"
    ] * 3


def test_a_record_of_terms_readings_and_tables_opens_whole_and_is_marked(tmp_path):
    stored = RECORDS / "exam-v2-terms.json"
    written = dict(examsmith.write(examsmith.read_record(stored), tmp_path, format=FORMATS))
    assert is_within(json.loads(stored.read_bytes()), json.loads(written["record"].read_bytes()))
    (tmp_path / "r.csv").write_text("name,1,2,3,4,5,6,7\nX,B,D,B,A,B,A,0.8413")
    [result] = examsmith.grade(stored, tmp_path / "r.csv").students
    assert result.points == (1, 1, 1, 0, 1, 1, 1)


def test_a_version_1_set_of_terms_still_draws():
    questions = examsmith.worksheet("terms-v1", n=4, bank=RECORDS).versions[0].questions
    keys = {question.kind: question.answer.text for question in questions}
    assert keys.keys() == {"term", "odd-one-out", "match", "order"}
    assert keys["odd-one-out"] == "Milligram"


def test_version_1_scanned_pages_still_reach_their_students_page(tmp_path):
    """As in the test of that record: 2, half of the select-all, 1, and a wrong MSE."""
    marks = examsmith.grade(EXAM_2, RECORDS / "scan-v1" / "responses.csv")
    assert marks.students[0].score == 2 + 1.5 + 1 - 0.5
    [page] = dict(examsmith.write_marks(marks, tmp_path))["feedback"].iterdir()
    assert '<svg class="marked-sheet"' in page.read_text(encoding="utf-8")


@pytest.mark.parametrize("is_restored", [True, False])
def test_a_version_1_workspace_opens_as_a_backup_and_as_a_folder(workspace, client, is_restored):
    """It is what `examsmith backup` gave, and so is its own folder once it is unpacked.

    In Class 1 all three had all three right. Then the first student's first answer was changed
    to a wrong one, and question 3 was dropped. Class 2 is deleted. One sheet of paper 4 is scanned.
    """
    if is_restored:
        examsmith.restore(RECORDS / "workspace-v1.zip", workspace=workspace.folder)
    else:
        shutil.unpack_archive(RECORDS / "workspace-v1.zip", workspace.folder)
    assert [(one.title, one.students) for one in api.list_classes(workspace)] == [
        ("Class 1", 3), ("Scanned", 4),
    ]  # fmt: skip
    marked = marks_of(workspace, 2).students
    assert [(one.student.name, one.score, one.out_of) for one in marked] == [
        ("Zenobia Quill", 1, 2), ("김하늘빛", 2, 2), ("Ovid Wray", 2, 2),
    ]  # fmt: skip
    assert api.students_of(workspace, 1)[3] == ("Ovid Gray", "20270003")
    assert [one.title for one in api.list_deleted(workspace)] == ["Class 2"]
    assert (workspace.questions / "exams" / "내 시험.txt").is_file()
    # Four of its six choices are right, and the select-all. The rest is blank. Each has 2 points.
    assert marks_of(workspace, 4).students[0].score == 2 * (4 + 1)
    for address in ("/", "/drafts/1", "/papers/2/results", "/papers/4/scans", "/classes/1/term"):
        assert client.get(address).status_code == 200

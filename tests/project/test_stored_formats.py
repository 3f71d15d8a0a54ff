"""What users stored with a release must open in every later one. Never regenerate these files."""

import json
from pathlib import Path

import examsmith
import msgspec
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

"""Marking in the web app: by file and by grid, fixes in place, and a class over the term."""

import html
import re
from io import BytesIO

import pytest
from classroom import by_mistake, letter, make_exam, responses, row, wrong
from examsmith.api.grading import grade
from examsmith.api.results import marks_of
from examsmith.api.worksheets import worksheet
from examsmith.api.workspace import add_class, add_paper, get_paper, list_papers
from examsmith.paper.record import record_chunks
from examsmith.paper.reuse import for_class
from examsmith.paper.student import Student
from examsmith.workspace.responses import rows_of
from serving import only, unzipped

QUIZ = '[subjects.a]\nquestions.a = { what = "classification", count = 20, kinds = "choice" }'


@pytest.fixture(scope="module")
def paper(tmp_path_factory):
    return make_exam(tmp_path_factory.mktemp("quiz"), QUIZ, versions=2, seed=11)


def as_file(rows):
    lines = [["name", "version", *map(str, range(1, len(rows[0]) - 1))], *rows]
    return BytesIO("\n".join(map(",".join, lines)).encode()), "answers.csv"


def send(client, paper, rows, **form):
    record = BytesIO(b"".join(record_chunks(paper))), "record.json"
    form |= {"record": record, "responses": as_file(rows)}
    return client.post("/marking", data=form, follow_redirects=True)


def again(client, page, **form):
    """Sends a form back with its hidden fields and its kept files."""
    kept = re.findall(r'name="(kept_\w+|revision)" value="([^"]+)"', page.text)
    address = re.search(r'<form method="post" action="(/marking|/papers[^"]+)"', page.text)[1]
    return client.post(address, data=dict(kept) | form, follow_redirects=True)


def post(client, workspace, address, **form):
    form = {"revision": get_paper(workspace, 1).revision} | form
    return client.post(f"/papers/1/{address}", data=form, follow_redirects=True)


def scores(workspace, id=1):
    return {one.student.name: one.score for one in marks_of(workspace, id).students}


def slipping(name, version, *positions):
    cells = row(name, version, letter)
    for position in positions:
        cells[2 + position] = "ABCD"[int(wrong(version.questions[position])) - 1]
    return cells


def test_a_query_is_confirmed_only_for_the_files_that_raised_it(client, workspace, paper):
    rows = [["Ann", "A", *row("", paper.versions[1], letter)[2:]]]
    assert 'name="confirm"' not in client.get("/marking").text
    queried = send(client, paper, rows, confirm="yes")
    assert (queried.status_code, list_papers(workspace)) == (422, [])
    assert "answers.csv, row 2: Ann's answers fit version B" in html.unescape(queried.text)
    assert again(client, queried, confirm="yes").text.count("They were marked as version A") == 1


def test_the_report_says_who_was_read_and_what_was_left_out(client, paper):
    rows = [row("Key", paper.versions[0], letter), slipping("Ann", paper.versions[1], 0)]
    text = send(client, paper, rows).text
    assert "Students read from answers.csv (1): Ann" in text
    assert text.count("Left out as an answer key: row 2 (Key)") == 1


def test_two_classes_get_two_reports_and_files_of_different_names(client, workspace, paper):
    names = []
    for name in ("Ann", "Bo", "Ann"):
        report = send(client, paper, [slipping(name, paper.versions[0], 0)])
        with client.post(report.request.path) as response:
            names.append({response.headers["Content-Disposition"], *unzipped(response.data)})
    assert names[0] & names[1] == {f"teacher/{paper.name}-record.json"}
    assert len(list_papers(workspace)) == 2


def test_a_second_upload_shows_its_changes_and_keeps_fixes(client, workspace, paper):
    first, second = paper.versions
    send(client, paper, [slipping("Ann", first, 0, 1), slipping("Bo", second, 0)])
    post(client, workspace, "students/1", answer_question="1", answer=letter(first.questions[0]))
    post(client, workspace, "students/2", points_question="1", points="0.5")
    assert scores(workspace) == {"Ann": 19, "Bo": 19.5}

    def upload():
        rows = [slipping("ann", first, 0), slipping("Cy", first, 5)]
        return client.post("/papers/1/upload", data={"responses": as_file(rows)})

    changes = upload()
    assert str(workspace.temporary()) not in changes.text
    assert f"your {letter(first.questions[0])} stays" in changes.text
    assert scores(workspace) == {"Ann": 19, "Bo": 19.5}
    post(client, workspace, "corrections", action="full_credit", question="20")
    changes = again(client, changes)
    assert "changed meanwhile" in changes.text
    again(client, changes)
    assert scores(workspace) == {"ann": 20, "Bo": 19.5, "Cy": 19}
    again(client, upload(), overwrite="yes", remove="yes")
    assert scores(workspace) == {"ann": 19, "Cy": 19}


def test_fixes_are_undone_and_the_zip_marks_alike_elsewhere(client, workspace, paper, tmp_path):
    version = paper.versions[1]
    rows = [slipping("Ann", version, 0, 1), slipping("Bo", version, 0)]
    send(client, paper, rows)
    dropped = version.order[0] + 1
    post(client, workspace, "corrections", action="drop", question=dropped)
    assert (
        "undo it first" in post(client, workspace, "students/1", points_question=1, points=1).text
    )
    assert (
        "not an option" in post(client, workspace, "students/1", answer_question=2, answer="E").text
    )
    stale = post(client, workspace, "students/1", points_question=2, points="0.25", revision=1)
    assert (stale.status_code, 'value="0.25"' in stale.text) == (422, True)
    given = post(client, workspace, "students/1", points_question=2, points="0.25")
    assert version.order[1] != 1 and "question 2 on their paper: 0.25 of 1 by hand" in given.text
    assert scores(workspace) == {"Ann": 18.25, "Bo": 19}
    with client.post("/papers/1/results") as response:
        files = unzipped(response.data)
    for end in ("record", "corrections"):
        (tmp_path / f"{paper.name}-{end}.json").write_bytes(only(files, f"{end}.json"))
    marks = grade(tmp_path / f"{paper.name}-record.json", responses(tmp_path, rows))
    assert [(one.score, one.out_of) for one in marks.students] == [(18.25, 19), (19, 19)]
    post(client, workspace, "students/2", answer_question=3, answer="-")
    post(client, workspace, "students/2", undo_answer=3)
    post(client, workspace, "students/1", undo_points=version.order[1] + 1)
    assert "undoable" not in post(client, workspace, "corrections", undo=dropped).text
    assert (scores(workspace), get_paper(workspace, 1).mean) == ({"Ann": 18, "Bo": 19}, 92.5)


def test_a_view_does_not_mark_again(client, paper, monkeypatch):
    report = send(client, paper, [slipping("Ann", paper.versions[0], 0)])
    monkeypatch.delattr("examsmith.api.results._marked")
    assert client.get("/papers/1/students/1").status_code == 200
    assert "19.0 / 20" in client.get(report.request.path).text


def test_an_outside_record_brings_its_corrections(client, workspace, paper, tmp_path):
    rows = [slipping("Ann", paper.versions[0], 0, 1), slipping("Bo", paper.versions[0], 1)]
    (record := tmp_path / "record.json").write_bytes(b"".join(record_chunks(paper)))
    grade(record, responses(tmp_path, rows), drop=1, points="Ann:2=0.5")
    saved = (tmp_path / f"{paper.name}-corrections.json").read_bytes()
    form = {"record": (BytesIO(record.read_bytes()), "r"), "corrections": (BytesIO(saved), "c")}
    page = client.post("/papers/add", data=form, follow_redirects=True).text
    assert "Not brought in: Question 2: Ann is given 0.5 of 1 by hand" in page
    client.post("/papers/1/upload", data={"responses": as_file(rows)})
    assert [(one.score, one.out_of) for one in marks_of(workspace, 1).students] == [(18, 19)] * 2
    send(client, paper, rows, corrections=(BytesIO(saved), "c.json"))
    assert scores(workspace) == {"Ann": 18.5, "Bo": 18}


def test_a_student_marked_alone_gets_the_page_that_the_class_gives(client, workspace, paper):
    send(client, paper, [slipping(name, paper.versions[1], 0, 1, 2) for name in ("Ann", "Bo")])
    post(client, workspace, "corrections", action="drop", question=paper.versions[1].order[0] + 1)
    with_class = post(client, workspace, "students/2", points_question=2, points="0.5").text
    client.get("/papers/1/results")
    alone = client.get("/papers/1/students/2").text
    assert "17.5 / 19" in alone
    assert alone.partition("crumbs")[2] == with_class.partition("crumbs")[2]


def test_a_file_keeps_its_meaning_when_it_is_stored(client, workspace, tmp_path):
    paper = worksheet("mse", n=1, kind="parts", difficulty="medium", seed=4)
    *_, mean = questions = paper.versions[0].questions
    cells = ["-, " + questions[0].answer.text.partition(", ")[2], "void", "1234,5"]
    lines = ["name;1a;1b;1c;1d", ";".join(["Ann", *cells, mean.answer.text.replace(".", ",")])]
    (path := tmp_path / "a.csv").write_text("\n".join(lines))
    add_paper(workspace, paper)
    client.post("/papers/1/upload", data={"responses": (BytesIO(path.read_bytes()), "a.csv")})
    [stored], [direct] = marks_of(workspace, 1).students, grade(paper, path).students
    assert stored.points == direct.points
    assert stored.responses[2].given.numbers[0].value == 1234.5


def test_the_grid_keeps_what_it_cannot_read_and_refuses_a_stale_cell(client, workspace, paper):
    add_paper(workspace, paper)

    def save(*edits):
        fields = ("column", "old", "new")
        sent = [dict(zip(fields, one, strict=True), key="k") for one in edits]
        return client.post("/papers/1/grid", json=sent).json

    typed = [(0, "", "Ann"), (2, "", "b"), (3, "", "2"), (4, "", "?")]
    assert save(*typed) == (answer := save(*typed))
    assert answer["rows"][0]["cells"][:5] == ["Ann", "", "B", "B", "?"]
    assert list(answer["rows"][0]["faults"]) == ["4"]
    assert "Ann: Question 2" in client.get("/papers/1/results").text
    assert [one["column"] for one in save((3, "", "C"), (4, "?", "D"))["refused"]] == [3]
    assert [one.answers[:2] for one in rows_of(workspace, 1)] == [("B", "D")]
    save((0, "Ann", ""), (2, "B", ""), (3, "B", ""), (4, "D", ""))
    assert not rows_of(workspace, 1)
    assert client.post("/papers/1/grid", data="[1]").status_code == 400


def test_the_term_counts_a_mistake_against_the_chances_to_make_it(client, workspace):
    names = [f"S{n}" for n in range(12)]
    add_class(workspace, "2-3", [*map(Student, names), Student("Away")])
    first = worksheet("precision", n=1, kind="choice", seed=1).versions[0].questions[0]
    mistake = next(one.mistakes[0] for one in first.options if len(one.mistakes) == 1)
    for id in (1, 2):
        paper = worksheet("precision", n=3, kind="choice", mistakes=mistake, seed=id)
        [version] = paper.versions
        add_paper(workspace, paper, 1)
        rows = [
            row(name, version, lambda q: "ABCD"[int(by_mistake(q, mistake)) - 1]) for name in names
        ]
        rows[0][2], rows[1] = "", row("S1", version, letter)
        client.post(f"/papers/{id}/upload", data={"responses": as_file(rows)})

    def cells(address, head):
        line = client.get(address).text.split(head)[1].partition("</tr>")[0]
        return [re.sub("<.*?>", "", one) for one in re.findall("<td>(.*?)</td>", line)]

    assert cells("/classes/1/term", ">S1<") == ["3 / 3", "3 / 3", "100%"]
    assert cells("/classes/1/term", ">Away<") == ["–", "–", "–"]
    assert cells("/classes/1/term", ">Persists<") == ["32 / 35 ★", "32 / 35 ★", "64 / 70"]
    assert cells("/classes/1/term/1", ">Persists<") == ["2 / 2", "2 / 2", "4 / 4"]
    post(client, workspace, "corrections", action="drop", question="3")
    assert cells("/classes/1/term/1", ">Persists<") == ["1 / 1", "2 / 2", "3 / 3"]
    assert "Persists" not in client.get("/classes/1/term/2").text


def test_a_named_record_that_is_sent_again_stays_one_paper(client, workspace, paper):
    """First with those who came late, and then alone, for scans. Its class can be no other."""
    named = for_class(paper, [Student(name) for name in ("Ann", "Bo", "Cy")])
    ann, bo, cy = (row(one.student, one, letter) for one in named.versions)
    send(client, named, [ann, bo])
    again(client, send(client, named, [cy]))
    record = BytesIO(b"".join(record_chunks(named))), "record.json"
    assert client.post("/marking/scans", data={"record": record}).location == "/papers/1/scans"
    assert [one.responses for one in list_papers(workspace)] == [3]

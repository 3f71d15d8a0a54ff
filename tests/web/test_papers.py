"""The front page, classes, and using a paper again."""

import re
import zlib
from fractions import Fraction
from io import BytesIO

import pytest
from editing import edit, go
from examsmith.api import workspace as api
from examsmith.api.drafts import get_draft, run_of
from examsmith.api.reusing import Reuse, use_again
from examsmith.api.workspace import Student
from examsmith.paper.record import record_chunks
from serving import only, record_in, unzipped
from term import CLASS_1, CLASS_2


def post(client, address, **form):
    form = {name.rstrip("_"): value for name, value in form.items()}
    return client.post(address, data=form, follow_redirects=True)


def listed(page):
    return [int(id) for id in re.findall(r'<div><a href="/papers/(\d+)"', page.text)]


def test_a_paper_downloads_in_any_format_with_its_own_code(client, filled):
    for format in ("md", "docx"):
        with client.post("/papers/2", data={"format": format, "page": "letter"}) as sent:
            files = unzipped(sent.data)
        assert record_in(files)["code"] == api.get_paper(filled, 2).code
        assert only(files, f"-worksheet.{format}") and only(files, "-responses.xlsx")
        assert [name for name in files if "students/" in name and "worksheet" not in name] == []
    page = client.get("/papers/2").text
    assert 'value="docx" checked' in page and 'value="letter" selected' in page
    for id in (99, 10**30):
        assert client.get(f"/papers/{id}").status_code == 404


def test_the_front_page_is_searched_and_paged(client, filled):
    for n in range(20):
        use_again(filled, 1, Reuse(title=f"<i>Week {n}", date="2027. 3. 9."))
    page = client.get("/")
    assert listed(page) == [*range(23, 3, -1)]
    assert "&lt;i&gt;Week 19" in page.text and "2027. 3. 9." in page.text
    assert "3 marked, mean 100%" in (last := client.get("/?page=99")).text
    assert listed(last) == [3, 2, 1]
    assert listed(client.get("/?q=class+2")) == [3]
    assert listed(client.get("/?q=17+WEEK")) == [21]
    assert listed(client.get(f"/?q={api.get_paper(filled, 2).code.lower()}")) == [2]


@pytest.mark.parametrize(
    ("names", "read"),
    [
        ("Ann Lee\r\n\r\nBo Kim\r\n", [("Ann Lee", ""), ("Bo Kim", "")]),
        ("김민수, 이서연,박지호\r\n", [("김민수", ""), ("이서연", ""), ("박지호", "")]),
        ("학번\t이름\r\n007\t김민수\r\n008\t이서연", [("김민수", "007"), ("이서연", "008")]),
        ("20270001 김민수\n20270002 이서연", [("김민수", "20270001"), ("이서연", "20270002")]),
    ],
)
def test_pasted_names_are_read_as_a_file_is_and_shown(client, workspace, names, read):
    page = post(client, "/classes/new", title="2반", names=names)
    assert [*api.students_of(workspace, 1).values()] == read
    assert "Pasted names" in page.text and str(workspace.folder) not in page.text
    assert not [*workspace.temporary().iterdir()]


def test_a_longer_list_adds_only_the_new_and_a_number_stays_one_students(client, filled):
    names = "\n".join(["name,student number", *(f"{a},{b}" for a, b in CLASS_1), "Late Comer,5"])
    assert "Students added: 1" in post(client, "/classes/1", names=names).text
    assert [*api.students_of(filled, 1).values()] == [*CLASS_1, Student("Late Comer", "5")]
    assert "same number" in post(client, "/students/1", name="Z", number="005", revision=1).text


def test_a_second_tab_cannot_overwrite_and_keeps_what_was_typed(client, filled):
    post(client, "/students/3", name="Ovid Gray", number="3", revision=1)
    page = post(client, "/students/3", name="Ovid Bray", revision=1)
    assert "another tab" in page.text and 'value="Ovid Bray"' in page.text
    assert api.get_student(filled, 3) == (1, Student("Ovid Gray", "3"))


def test_each_class_gets_its_own_paper_once(client, filled):
    twin = api.new_class(filled, "The same names", CLASS_2)
    for _ in range(2):
        page = post(client, "/papers/3/again", class_=twin, named="1", numbers="same")
        assert page.request.path == "/papers/4"
    assert len({one.code for one in api.list_papers(filled)}) == 4
    post(client, "/papers/3/again", class_=1, named="1", numbers="new", versions=3, date="Fall")
    new = api.get_paper(filled, 5)
    assert (new.class_title, new.date, new.versions, new.named) == ("Class 1", "Fall", 3, 3)


def test_an_outside_record_becomes_a_paper_and_can_be_given_a_class(client, filled):
    record = b"".join(record_chunks(api.record_of(filled, 1)))
    api.delete(filled, "papers", 1)
    for _ in range(2):
        assert (
            post(client, "/papers/add", record=(BytesIO(record), "a")).request.path == "/papers/4"
        )
    assert "a.json is not" in post(client, "/papers/add", record=(BytesIO(b"x"), "a.json")).text
    post(client, "/papers/4/class", class_=2)
    assert listed(client.get("/classes/2")) == [4, 3]


def test_new_numbers_come_from_the_teachers_own_data_again(client, filled):
    rows = {(1000 + 7 * i, 1000 + 7 * i + i % 9 - 4) for i in range(60)}
    data = "\n".join(["actual,predicted", *(f"{a},{b}" for a, b in sorted(rows))])
    sent = {"what": "mse", "count": 2, "kind": "number", "data": (BytesIO(data.encode()), "a.csv")}
    paper = edit(client, go(client, "/worksheet/data", **sent), "finish")
    post(client, f"{paper}/again", class_=2, named="1", numbers="new", versions=2, title="Next")
    old, new = (api.record_of(filled, id) for id in (4, 5))
    assert (new.title, [one.student for one in new.versions]) == ("Next", [s.name for s in CLASS_2])
    for question in (question for one in new.versions for question in one.questions):
        assert question.data not in [one.data for one in old.versions[0].questions]
        columns = (map(int, question.data[name]) for name in ("actual", "predicted"))
        assert {*zip(*columns, strict=True)} <= rows


@pytest.mark.parametrize(
    ("line", "actual"),
    [("{};{},125;{}", 0.125), ('{},"{},125",{}', None), ("{}\t{}.5\t{}", 0.5), ("{}|{}|{}", 0)],
)
def test_a_draft_keeps_a_data_files_numbers_and_not_its_names(client, workspace, line, actual):
    header = re.sub(r",125|\.5", "", line).format("이름", "actual", "predicted")
    values = {n: 1000 * n + 125 if actual is None else n + actual for n in range(1, 13)}
    lines = [header, *(line.format("Zenobia", n, int(x) + n % 5 - 2) for n, x in values.items())]
    data = BytesIO("\n".join(lines).encode("cp949")), "scores.csv"
    go(client, "/worksheet/data", what="mae", count=1, kind="number", data=data)
    draft = get_draft(workspace, 1)[1]
    assert b"Zenobia" not in zlib.decompress(draft.data[0].packed)
    [(_, question)] = run_of(bytes(next(iter(draft.others())).run), 1, "en")
    assert {float(Fraction(one)) for one in question.data["actual"]} <= {*values.values()}

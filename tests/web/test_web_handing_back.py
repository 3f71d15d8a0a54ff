"""The page from which a marked paper is handed back."""

import io
import re

import pytest
from classroom import by_mistake, right
from examsmith import worksheet
from examsmith.api.workspace import Workspace, add_class, add_paper, list_papers, record_of
from examsmith.paper.student import Student
from examsmith.workspace.responses import Row, put_row
from gradebooks import canvas, rows_of, saved
from pages import assert_usable
from serving import serving

NAMES = [f"Ann {letter}" for letter in "BCDEFG"]
EXPORT = canvas([(name, "", name[-1]) for name in [*NAMES, "Bo Park"]], "Quiz (7)", "8.00", ["1"])


def marked_paper(workspace):
    """The first student has full marks. The others make one mistake throughout."""
    paper = worksheet("mse", n=4, mistakes="no_division", title="Quiz", seed=2**50)
    kept = add_paper(workspace, paper, add_class(workspace, "Stats", [*map(Student, NAMES)]))
    questions = paper.versions[0].questions
    for name in NAMES:
        given = [by_mistake(q, "no_division") if name > NAMES[0] else right(q) for q in questions]
        put_row(workspace, kept, Row(name, "", "A", tuple(given)))
    return f"/papers/{kept}/hand-back"


@pytest.fixture
def address(workspace):
    return marked_paper(workspace)


def test_the_feedback_is_a_pdf(client, address):
    with client.post(f"{address}?task=feedback", data={"page": "letter"}) as response:
        assert response.data.startswith(b"%PDF") and b"/Count 12/" in response.data


def test_a_query_keeps_the_gradebook_and_the_file_comes_after_the_list(client, address, tmp_path):
    content = saved(tmp_path / "g.csv", EXPORT).read_bytes()
    address += "?task=gradebook"
    assert client.post(address).status_code == 422
    asked = client.post(address, data={"gradebook": (io.BytesIO(content), "g.csv")})
    assert asked.status_code == 422 and "already holds other grades" in asked.text
    token = re.search(r'name="kept_gradebook" value="([^"]+)"', asked.text)[1]
    form = {"kept_gradebook": token, "assignment": "Quiz"}
    assert "Bo Park" in client.post(address, data=form).text
    with client.post(address, data=form | {"download": "1"}) as response:
        assert [row[-1] for row in rows_of(response.data)] == ["Quiz (7)", "8", "8", *"00000"]


def test_a_retake_and_a_follow_up_become_papers_of_the_class(client, workspace, address):
    refused = client.post(f"{address}?task=retake")
    assert refused.status_code == 422 and "--below" not in refused.text
    made = client.post(f"{address}?task=retake", data={"below": "50"}, follow_redirects=True)
    assert "The retake is for (5)" in made.text
    client.post(f"{address}?task=follow-up")
    papers = {one.title: one for one in list_papers(workspace)}
    assert papers.keys() == {"Quiz", "Quiz (retake)", "Quiz (follow-up)"}
    assert {one.class_title for one in papers.values()} == {"Stats"}
    again = record_of(workspace, papers["Quiz (retake)"].id)
    assert [version.student for version in again.versions] == NAMES[1:]


def test_the_page_works_on_a_phone(page, tmp_path):
    address = marked_paper(Workspace(tmp_path / "examsmith"))
    with serving(tmp_path, page=page) as site:
        page.goto(site + address)
        page.set_input_files("#gradebook", saved(tmp_path / "g.csv", EXPORT))
        page.fill("#assignment", "Second")
        page.get_by_role("button", name="Match the students").click()
        button = page.get_by_role("button", name="Download the file for Canvas")
        button.wait_for()
        assert_usable(page)
        with page.expect_download() as download:
            button.click()
        assert rows_of(download.value.path().read_bytes())[0][-1] == "Second"

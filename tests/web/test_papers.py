import examsmith
from examsmith.api.workspace import add_paper
from serving import record_in, unzipped


def test_a_stored_paper_downloads_with_its_own_code(client, workspace):
    paper = examsmith.worksheet("recall", n=2)
    address = f"/papers/{add_paper(workspace, paper)}"
    assert paper.code in client.get(address).text
    with client.post(address, data={"format": "md"}) as sent:
        assert record_in(unzipped(sent.data))["code"] == paper.code
    assert client.get("/papers/99").status_code == 404

"""What the web app refuses, and how its server starts."""

import json
import re
import socket
from io import BytesIO

import pytest
from editing import go, sent
from examsmith.api.drafts import list_drafts
from examsmith.api.worksheets import worksheet
from examsmith.api.writing import paper_files, settings_of
from examsmith.web import server, uploads
from examsmith.web.app import create_app
from examsmith.web.drill import DRILLS
from serving import unzipped

EXAM = {"blueprint": "model-evaluation"}


@pytest.fixture
def client(tmp_path):
    return create_app(
        history=tmp_path / "history.sqlite", workspace=tmp_path / "kept"
    ).test_client()


@pytest.fixture
def site(client):
    return client.application.extensions["examsmith"]


@pytest.fixture(scope="module")
def record():
    [(_, file)] = paper_files(worksheet("mse", n=1, seed=1), [], settings_of())
    return json.loads(b"".join(file.chunks))


def mark(client, record, responses="name,1\nAnn,A", name="answers.csv"):
    sent = {
        "record": (BytesIO(json.dumps(record).encode()), name),
        "responses": (BytesIO(responses.encode()), name),
    }
    return client.post("/marking", data=sent, follow_redirects=True)


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("127.0.0.1:8642", 200),
        ("localhost", 200),
        ("other.test", 400),
        ("127.0.0.1.other.test:8642", 400),
        ("localhost:8642@other.test", 400),
        ("", 400),
    ],
)
def test_only_this_machines_own_names_are_answered(client, host, status):
    assert client.get("/", headers={"Host": host}).status_code == status


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://other.test"},
        {"Origin": "http://localhost:9"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_no_route_takes_a_post_from_another_site(client, headers):
    rules = [rule for rule in client.application.url_map.iter_rules() if "POST" in rule.methods]
    assert len(rules) > 5
    for rule in rules:
        address = re.sub("<.*?>", "1", rule.rule)
        assert client.post(address, headers=headers).status_code == 403


def test_another_site_may_link_to_a_page_but_not_load_it(client):
    for use, status in {"document": 200, "iframe": 403, "script": 403, "empty": 403}.items():
        headers = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": use}
        assert client.get("/bank/mse", headers=headers).status_code == status


def test_a_get_changes_nothing_and_has_the_policy(client, site):
    for address in ("/worksheet", "/exam", "/marking", "/drill", "/progress", "/language", "/no"):
        response = client.get(address, query_string=EXAM | {"count.ranking": 2, "lang": "ko"})
        policy = response.headers["Content-Security-Policy"].split("; ")
        assert {"default-src 'none'", "script-src 'self'", "frame-ancestors 'none'"} <= set(policy)
        assert "Set-Cookie" not in response.headers
    assert not DRILLS.of(site).latest()
    assert not list_drafts(site.workspace)
    assert not site.history.path.exists()


@pytest.mark.parametrize("back", ["//other.test", "/\\other.test", "http://other.test", "/\t/x"])
def test_the_language_switch_leads_only_to_our_own_pages(client, back):
    assert client.post("/language", data={"lang": "ko", "back": back}).location == "/"
    assert "페이지가 없습니다" in client.get("/no").text


def test_no_name_from_a_client_is_a_path(client, record, tmp_path):
    (path := tmp_path / "mine.toml").write_text(
        '[subjects.a]\nquestions.b = { what = "mse", count = 1 }', encoding="utf-8"
    )
    assert "no exam blueprint" in client.post("/exam", data=EXAM | {"blueprint": str(path)}).text
    assert "no longer kept" in client.post("/worksheet/data", data={"kept_data": str(path)}).text
    assert client.get("/assets/web/../wording/web.toml").status_code == 404
    report = mark(client, record, name=str(tmp_path / "sent.csv"))
    assert report.status_code == 200
    assert not (tmp_path / "sent.csv").exists()
    assert client.get(report.request.path + "/../x.html").status_code == 404


def test_a_strangers_record_and_names_stay_text(client, site, record):
    markup = "</main><script>alert(1)</script>"
    report = mark(client, record | {"title": markup, "name": "시험"}, f"name,1\n../{markup},A")
    assert "&lt;script&gt;alert" in report.text
    assert "<script>" not in report.text
    with client.post(report.request.path) as response:
        assert response.headers["Content-Disposition"].endswith("%EC%8B%9C%ED%97%98-results.zip")
        assert all(name.count("/") == 1 for name in unzipped(response.data))
    for name in ('a"\r\nX-Own: 1', "../a"):
        assert "damaged" in mark(client, record | {"name": name}).text
    refused = mark(client, [], name="<img src=x>.json")
    assert "&lt;img src=x&gt;.json is not an examsmith record" in refused.text


def test_large_forms_files_and_jobs_are_refused(client, site, monkeypatch):
    assert client.post("/worksheet", data={"only": "x" * 200_000}).status_code == 413
    draft = go(client, "/exam", blueprint="bigdata-analysis")
    assert "at most 112 versions" in sent(client, draft, "finish", versions=113).text
    monkeypatch.setitem(uploads.LIMITS, "data", 100)

    def with_data(rows):
        return client.post("/worksheet/data", data={"data": (BytesIO(b"1,2\n" * rows), "a.csv")})

    assert "a.csv is larger" in with_data(26).text
    assert with_data(30_000).status_code == 413


def test_two_jobs_run_at_once_and_one_that_nobody_waits_for_stops(client, site):
    with site.job_slots, site.job_slots:
        assert "still running" in client.post("/exam", data=EXAM).text
    left = {"waitress.client_disconnected": lambda: True}
    draft, finish = go(client, "/exam", **EXAM), {"do": "finish", "revision": 1}
    for _ in range(3):
        assert "was stopped" in client.post(draft, data=finish, environ_overrides=left).text


def test_a_taken_port_is_an_error_only_if_it_was_asked_for(cli, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} cannot be used" in cli("serve", "--port", port, code=1).stderr
        monkeypatch.setattr(server, "DEFAULT_PORT", port)
        with server.listen(None) as listener:
            host, other = listener.getsockname()
    assert host == "127.0.0.1"
    assert other != port

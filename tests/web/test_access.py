"""Only the account that started the server gets in."""

import re
import subprocess
import sys
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from examsmith.web import access
from serving import ENTRANCES, serving
from systems import WINDOWS, is_private


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with serving(folder := tmp_path_factory.mktemp("served")):
        yield folder, urlsplit(ENTRANCES[-1])


def ask(server, path, method="GET", **headers):
    connection = HTTPConnection(server[1].netloc)
    connection.request(method, path, headers=headers)
    response = connection.getresponse()
    text = response.read().decode()
    connection.close()
    return response, text


def test_without_the_secret_every_route_only_says_where_to_find_it(server, client):
    for rule in client.application.url_map.iter_rules():
        if rule.endpoint != "frame.asset":
            method = "GET" if "GET" in rule.methods else "POST"
            response, text = ask(server, re.sub("<.*?>", "1", rule.rule), method)
            assert (response.status, "examsmith serve" in text) == (403, True)
    secret = server[1].query.partition("=")[2]
    for wrong in ("", "%ED%95%9C", secret[:-1]):
        assert ask(server, f"/?token={wrong}")[0].status == 403
    assert ask(server, "/", Cookie=f"examsmith-{server[1].port}={secret}")[0].status == 403


def test_the_secret_is_exchanged_for_a_cookie_and_leaves_the_address(server):
    response, _ = ask(server, f"/bank?q=mse&{server[1].query}")
    assert (response.status, response.headers["Location"]) == (303, "/bank?q=mse")
    cookie = response.headers["Set-Cookie"]
    assert "HttpOnly" in cookie and server[1].query.partition("=")[2] not in cookie
    assert ask(server, "/", Cookie=cookie.partition(";")[0])[0].status == 200


def test_a_cookie_is_of_no_use_to_another_account(client, monkeypatch, tmp_path):
    def status(user, address="/"):
        ends = "0100007F:C350 0100007F:21C2"  # From port 50000 to 8642, as Linux lists it.
        listed.write_text(f"   1: {ends} 01 00000000:00000000 00:00000000 00000000  {user}   0 77")
        return client.get(address, environ_overrides={"REMOTE_PORT": "50000"}).status_code

    monkeypatch.setattr(access, "_CONNECTIONS", listed := tmp_path / "tcp")
    access.install(client.application, "secret", 8642)
    assert [status(1000, "/?token=secret"), status(1000), status(1001)] == [303, 200, 403]


def test_a_second_serve_opens_the_first_through_a_private_file(server):
    folder, address = server
    code = "import webbrowser, examsmith.cli; webbrowser.open = print; examsmith.cli.main()"
    command = [sys.executable, "-c", code, "serve", "--workspace", folder / "examsmith"]
    said, opened = subprocess.check_output(command, encoding="utf-8", timeout=60).splitlines()
    file = folder / "examsmith" / "examsmith-server" / "open.html"
    assert "already running" in said and address.geturl() in said
    assert opened == (str(file) if WINDOWS else file.as_uri())
    assert address.geturl() in file.read_text(encoding="utf-8")
    assert is_private(file)

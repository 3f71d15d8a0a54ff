"""No input gives a traceback. The routes come from the app, and the fields from its pages.

For a longer search, set EXAMSMITH_TRIES to 20.
"""

import json
import os
import re
import shutil
from io import BytesIO
from random import Random
from urllib.parse import parse_qsl, urlencode, urljoin, urlsplit
from zipfile import ZipFile

import pytest
from examsmith.api import workspace as api
from lxml import html
from werkzeug.datastructures import MultiDict

TRIES = int(os.environ.get("EXAMSMITH_TRIES", "1"))  # for each link and each button
LONE_SURROGATE = "\ud800".encode(errors="surrogatepass")
TEXTS = [
    *(None, "", " ", "0", "-1", "1", "2", "4", "9" * 18, "9" * 30, "9" * 5000, "가" * 3000, "²"),
    *("nan", "inf", "1e308", "1e-320", "1/0", "a\0b", LONE_SURROGATE, "../x", "a.b|c=d", "{{ x"),
]
IDS = [0, 2, 3, 4, 999, 10**30]  # Paper 4 is deleted, and response 4 is of paper 3.
STARTS = [
    "/",
    "/papers/2/results",
    "/bank/recall",
    "/drafts/1?q=recall",
    "/questions/new?model=mse",
    "/questions/edit?name=own",
]
OWN = '[fixed.one]\nask = "Which?"\nright = "This"\nwrong = ["That", "None"]\n'


def zipped(name):
    with ZipFile(content := BytesIO(), "w") as archive:
        archive.writestr(name, "<")
    return content.getvalue()


FILES = [
    *((b"", ""), (b"", "a.csv"), (b"\0\xff" * 99, "a.xlsx"), (b"{}", "a.json"), (b"[" * 9999, "a")),
    *((zipped("xl/workbook.xml"), "a.xlsx"), (zipped("examsmith-backup.json"), "a.zip")),
    *((b"name,1,2,3\nAnn,A,nan,\0\n", "../CON.csv"), (b"x,y\n1,inf\n", "x" * 300 + ".csv")),
]


@pytest.fixture
def stocked(filled, client):
    client.post("/worksheet", data={"count.classification": 2, "seed": 1})
    client.post("/papers/1/again", data={"versions": 1})
    api.delete(filled, "papers", 4)
    form = {"editor": "text", "text": OWN, "name": "own", "action": "save"}
    assert client.post("/questions/new", data=form).status_code == 303
    return filled


def route_of(client, method, address):
    return client.application.url_map.bind("").match(urlsplit(address).path, method, True)[0]


def offered(client):
    """What the pages' links and forms send: one request for each route and set of fields."""
    drill = client.post("/drill", data={"topic": "regression"}).location
    found, waiting = {}, [("GET", address, [], []) for address in [*STARTS, drill]]
    for method, address, fields, files in waiting:
        query = parse_qsl(urlsplit(address).query)
        names = frozenset(re.sub(r"\..*", "", name) for name, _ in query + fields)
        verb = re.match(r"\D*", fields[-1][1] or "")[0][:6] if fields else ""  # The button's.
        key = method, route_of(client, method, address).rule, names, verb
        if key in found:
            continue
        found[key] = method, urlsplit(address).path, query, fields, files
        if method == "POST" or (response := client.get(address)).mimetype != "text/html":
            continue
        page = html.fromstring(response.text)
        links = [urljoin(address, link) for link in page.xpath("//a/@href")]
        waiting += [("GET", link, [], []) for link in links if link.startswith("/")]
        for form in page.forms:
            values = dict.fromkeys(form.xpath(".//input[@type='text' or not(@type)]/@name"), "1")
            values |= {name: text for name, text in form.form_values() if text}
            rest = [(n, None) for n in dict.fromkeys(form.xpath(".//*/@name")) if n not in values]
            target, uploads = urljoin(address, form.action), form.xpath(".//*[@type='file']/@name")
            if form.method == "GET":
                waiting.append(("GET", f"{target}?{urlencode(values)}", [], []))
            else:
                buttons = [
                    [(one.get("name"), one.get("value"))] for one in form.xpath(".//button[@name]")
                ]
                waiting += [
                    ("POST", target, [*values.items(), *rest, *one], uploads)
                    for one in [[], *buttons]
                ]
    # The full check of anything but a fixed question takes seconds.
    return [
        (method, path, query, fields, files)
        for method, path, query, fields, files in found.values()
        if ("action", "check") not in fields or ("editor", "fixed") in fields
    ]


def unlinked(client, requests):
    """A request for each route that no page led to."""
    seen = {(method, route_of(client, method, path).rule) for method, path, *_ in requests}
    for rule in client.application.url_map.iter_rules():
        for method in sorted(rule.methods & {"GET", "POST"}):
            if (method, rule.rule) not in seen:
                path = re.sub(r"<any\((\w+).*?>", r"\1", rule.rule)
                yield method, re.sub("<.*?>", "1", path), [], [], []


def spoilt(chance, path, query, fields, files):
    """The request with one thing wrong: an id, a field or a file."""
    query, fields, sent = dict(query), dict(fields), {}
    places = [(query, name) for name in query] + [(fields, name) for name in fields]
    if files and chance.random() < 0.6:
        sent = {name: chance.choice(FILES) for name in files}
    elif places and chance.random() < 0.9:
        values, name = chance.choice(places)
        values[name] = chance.choice(TEXTS)
    else:
        path = re.sub(r"(?<=/)\d+", lambda _: str(chance.choice(IDS)), path)
    query, fields = ({k: v for k, v in one.items() if v is not None} for one in (query, fields))
    return f"{path}?{urlencode(query)}", fields, sent


def entered(workspace):
    tables = ("classes", "students", "responses", "files")
    return [workspace.rows(tuple, f"SELECT * FROM {table}") for table in tables]


def test_no_bad_request_gives_a_traceback_or_loses_anything(stocked, client, tmp_path):
    requests, chance, faults = offered(client), Random(16), []
    requests += list(unlinked(client, requests))
    assert len(requests) > 80
    shutil.copytree(stocked.folder, before := tmp_path / "before")
    whole = entered(stocked)
    for method, *request in requests:
        for _ in range(TRIES):
            address, fields, files = spoilt(chance, *request)
            body = {"data": urlencode(fields), "content_type": "application/x-www-form-urlencoded"}
            if files:
                uploads = {key: (BytesIO(data), name) for key, (data, name) in files.items()}
                body = {"data": MultiDict(fields | uploads)}
            with client.open(address, method=method, **body) as response:
                status = response.status_code
            if method == "POST" and status == 303:
                with client.get(response.location) as response:
                    status = response.status_code
                shutil.copytree(before, stocked.folder, dirs_exist_ok=True)
            if status >= 500 or (status >= 400 and entered(stocked) != whole):
                faults.append(f"{method} {address[:99]} {str(fields)[:300]} {files}"[:600])
    assert not faults


def test_no_bad_cell_of_the_grid_gives_a_traceback(filled, client):
    texts = [*(one for one in TEXTS if not isinstance(one, bytes)), "\ud800", float("nan")]
    for place, text in enumerate(texts):
        edit = {"key": "new", "column": (*range(-1, 7), 10**30)[place % 9], "old": "", "new": text}
        for sent in (edit, edit | {"key": text}):
            assert client.post("/papers/2/grid", data=json.dumps([sent])).status_code in (200, 400)
    assert client.get("/papers/2/results").status_code == 200

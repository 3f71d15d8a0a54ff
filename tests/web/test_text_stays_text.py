"""Markup, formulas and paths in every name, followed through a term to each page and file."""

import csv
import re
from io import BytesIO, StringIO
from urllib.parse import urljoin
from zipfile import ZipFile

import openpyxl
import pymupdf
from classroom import letter
from examsmith.api import workspace as api
from examsmith.api.grid import Edit, grid_of, save_cells
from lxml import etree, html

ODD = '=1+1<odd a="\'">#panic() $a$ \\ ../x\n{{7*7}} ]]>'
STUDENTS = [api.Student(ODD.replace("\n", " "), "=1+1<odd>"), api.Student("CON", "../2")]
UNSAFE_PATH = re.compile(r'(?i)(^|/)(\.*|con(\.[^/]*)?)(/|$)|[\\<>:"|?*\n]')


def check(name, content):
    assert not UNSAFE_PATH.search(name)
    match name.rpartition(".")[2]:
        case "zip" | "docx":
            with ZipFile(BytesIO(content)) as archive:
                for member in archive.namelist():
                    if not member.endswith(".rels"):
                        check(member, archive.read(member))
        case "xml":
            assert not etree.fromstring(content).xpath("//*[local-name() = 'odd']")
        case "html":
            assert not html.fromstring(content).xpath("//odd")
        case "csv":
            rows = csv.reader(StringIO(content.decode("utf-8-sig")))
            assert not [cell for row in rows for cell in row if cell.startswith("=")]
        case "xlsx":
            cells = (c for tab in openpyxl.load_workbook(BytesIO(content)) for r in tab for c in r)
            assert not [c for c in cells if c.data_type == "f" and "odd" in c.value]
        case "pdf":
            with pymupdf.open(stream=content) as printout:
                assert "#panic()" in "".join(page.get_text() for page in printout)


def test_no_name_becomes_markup_a_formula_or_a_path(client, workspace):
    def go(address, **form):
        method = "POST" if form else "GET"
        with client.open(address, method=method, data=form, follow_redirects=True) as response:
            assert response.status_code == 200, address
            check(response.headers.get("Examsmith-File", "page.html"), response.data)
            return response

    api.new_class(workspace, ODD, STUDENTS)
    go("/worksheet", **{"count.classification": 2, "kind": "choice", "seed": 1, "is_exam": 1})
    fields = dict.fromkeys(("title", "course", "teacher", "date", "note", "heading.0"), ODD)
    go("/drafts/1", revision=1, do="finish", **fields, **{"class": 1})
    go("/papers/1", format=["pdf", "html", "docx"])
    versions = api.record_of(workspace, 1).versions
    for row, version in zip(grid_of(workspace, 1).rows, versions, strict=True):
        cells = enumerate([*row.cells[:3], *map(letter, version.questions)])
        save_cells(workspace, 1, [Edit(row.key, i, "", text) for i, text in cells])
    go("/papers/1/results", download=1)
    go("/papers/1/hand-back?task=feedback", page="a4")
    book = b"Student,ID,SIS User ID,SIS Login ID,Section\n    Points Possible,,,,\nCON,1,,c,s"
    for more in ({}, {"download": 1}):
        sent = {"gradebook": (BytesIO(book), "<odd>.csv"), "assignment": ODD, **more}
        go("/papers/1/hand-back?task=gradebook", **sent)
    go("/students/1/delete", confirm=1)
    addresses = ["/", "/drafts/1", "/trash", "/marking", "/exam"]
    for address in addresses:
        links = html.fromstring(go(address).text).xpath("//main//a/@href")
        found = dict.fromkeys(urljoin(address, link).partition("#")[0] for link in links)
        ours = filter(re.compile("/(papers|classes|students|trash)[^?]*").fullmatch, found)
        addresses += [one for one in ours if one not in addresses]
    assert {"/papers/1/students/1", "/classes/1/term", "/trash/students/1"} <= {*addresses}

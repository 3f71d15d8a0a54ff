"""From pictures of printed sheets to marks, through the command line and the library."""

import csv
import json
import os
import re
import shutil
from base64 import b64decode
from pathlib import Path

import examsmith
import openpyxl
import pytest
from PIL import Image
from scanned_class import ROSTER, picks, pile, position, quiz, sat

NAME, NUMBER, ANSWERS, SCAN = 0, 1, 3, -2


@pytest.fixture(scope="module")
def scanned_once(tmp_path_factory):
    folder, paper = tmp_path_factory.mktemp("scanned"), quiz()[0]
    (scans := folder / "스캔").joinpath("더").mkdir(parents=True)
    for name, content in pile().items():
        ({"late.jpg": folder, "답안.pdf": scans / "더"}.get(name, scans) / name).write_bytes(
            content
        )
    Image.new("L", (800, 1100), 255).save(scans / "back.tif")
    for name in ("Thumbs.db", ".DS_Store", "._1.JPG", "notes.txt", "torn.jpg"):
        (scans / name).write_text("no picture")
    (folder / "class.csv").write_text(ROSTER, encoding="utf-8")
    shutil.copy(
        dict(examsmith.write(paper, folder / "x", format="json"))["record"], folder / "r.json"
    )
    found = examsmith.scan(
        folder / "r.json", scans, roster=folder / "class.csv", folder=folder / "output"
    )
    return folder, found


@pytest.fixture
def sheet(scanned_once, cli, tmp_path):
    """The responses sheet, in a copy of that folder, where commands run."""
    folder, found = scanned_once
    shutil.copytree(folder, tmp_path, dirs_exist_ok=True)
    return found.responses.relative_to(folder)


def rows_in(path):
    return [[cell or "" for cell in row] for row in openpyxl.load_workbook(path).active.values]


def saved_as_csv(sheet, rows):
    with (path := sheet.with_name("done.csv")).open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    os.utime(sheet, (0, 0))
    return path


def settled(sheet):
    """The header, and the rows of Ann, Bo, Minsu (who marked Bo's number) and Dee."""
    paper, _ = quiz()
    first = paper.versions[0]
    typed = position(first, "number")
    header, ann, bo, minsu, dee = rows_in(sheet)
    ann[ANSWERS + typed] = first.questions[typed].answer.text
    ann[ANSWERS + position(first, "written")] = "1"
    bo[NAME], bo[ANSWERS + picks(1)[0]] = "Bo Kim", "void"
    minsu[:2], dee[NUMBER] = ["김민수", "S1003"], "1004"
    return [header, ann, bo, minsu, dee]


def pictures_shown(sheet):
    """By student: the name of the file whose picture is on their page."""
    kept = sheet.parent / "scanned-pages"
    pages = [
        p for b in json.loads((kept / "index.json").read_bytes())["batches"] for p in b["pages"]
    ]
    names = {(kept / f"{page['id']}.jpg").read_bytes(): Path(page["file"]).name for page in pages}
    return {
        path.name.rpartition("-")[0]: [
            names[b64decode(found)]
            for found in re.findall(r"image/jpeg;base64,([^\"]+)", path.read_text(encoding="utf-8"))
        ]
        for path in Path("output").glob("*/results*/feedback/*.html")
    }


def test_the_json_has_every_sheet_and_writes_nothing(sheet, cli):
    shutil.rmtree("output")
    result = cli("scan", "r.json", "스캔", "--roster", "class.csv", "--format", "json")
    found, (first, _) = json.loads(result.stdout), quiz()[0].versions
    expected = [
        [key + 1 for key in one.keys]
        if one.kind == "select-all"
        else one.key + 1
        if one.keys
        else None
        for one in first.questions
    ]
    for i in picks(0)[:2]:
        expected[i] = expected[i] % 4 + 1
    doubtful = sorted(position(first, kind) + 1 for kind in ("number", "written"))
    assert found["sheets"][0] == {
        "file": str(Path("스캔/1.JPG")), "page": 1, "version": "A", "name": "Ann Lee",
        "number": "S1001", "answers": expected, "doubtful": doubtful,
    }  # fmt: skip
    assert [one["name"] for one in found["sheets"]] == ["Ann Lee", "Bo Kim", "Bo Kim", None]
    assert [(list(one), Path(one["file"]).name) for one in found["unread"]] == [
        (["file", "page", "why"], "torn.jpg")
    ]
    for told in (
        "notes.txt",
        "Blank pages skipped: 1",
        "김민수 (S1003), Dee Roy",
        "sheet for Bo Kim",
    ):
        assert told in result.stderr
    assert "Thumbs" not in result.stderr and not Path("output").exists()


def test_each_flag_has_its_cut_out_and_stops_the_marking_in_any_format(sheet, cli):
    cells = [cell for row in openpyxl.load_workbook(sheet).active for cell in row]
    flagged = [cell for cell in cells if str(cell.value).startswith("[?]")]
    page = next(sheet.parent.glob("*-review.html")).read_text(encoding="utf-8")
    assert len(flagged) == page.count('<img src="data:image/jpeg') == 6
    for cell in flagged:
        assert cell.fill.patternType == "solid"
        assert re.search(
            rf"<b>{cell.value.split()[1]}</b> <span[^>]*>cell {cell.coordinate}<", page
        )
    assert "Names overfitting." in page
    for path in (sheet, saved_as_csv(sheet, rows_in(sheet))):
        refusal = cli("grade", "r.json", path, "--confirm", "--swapped", code=1).stderr
        assert all(cell.value in refusal for cell in flagged)


def test_sorted_and_renamed_rows_keep_their_own_sheets_with_the_marks_drawn(sheet, cli):
    header, *rows = settled(sheet)
    rows[0][NAME] = "Anne Lee"
    path = saved_as_csv(sheet, [header, *rows[::-1]])
    scores = {one.student.name: one.score for one in examsmith.grade("r.json", path).students}
    assert scores == {"Anne Lee": 13, "Bo Kim": 12, "김민수": 8, "Dee Roy": 12}
    dropped = picks(0)[0] + 1
    for arguments, keys in (((), 2), (("--drop", dropped), 1)):
        cli("grade", "r.json", path, *arguments)
        page = next(Path("output").glob("*/results*/feedback/Anne*")).read_text(encoding="utf-8")
        assert (page.count('<path class="key"'), page.count('<path class="dropped"')) == (
            keys,
            2 - keys,
        )
        assert ">1 / 2</text>" in page
    assert pictures_shown(sheet) == {
        "Anne-Lee": ["1.JPG"], "Bo-Kim": ["2.png"], "김민수": ["10.jpeg"], "Dee-Roy": ["답안.pdf"],
    }  # fmt: skip


@pytest.mark.parametrize(
    "columns", [[SCAN], [SCAN, SCAN + 1], [NAME], [NAME, NUMBER], [NAME, NUMBER, SCAN]]
)
@pytest.mark.parametrize("pair", [(1, 3), (1, 2), (3, 4)])
def test_sorting_only_some_columns_shows_nobody_anothers_sheet(sheet, columns, pair):
    rows = settled(sheet)
    rows[4][NAME] = "Dee Roy"
    own = {row[NAME]: row[SCAN] for row in rows}
    one, other = (rows[i] for i in pair)
    for column in columns:
        one[column], other[column] = other[column], one[column]
    if pair == (3, 4) and SCAN not in columns:  # Neither page says whose it is: the teacher does.
        own = {row[NAME]: row[SCAN] for row in rows}
    for result in examsmith.grade("r.json", saved_as_csv(sheet, rows)).students:
        assert not result.sheet or result.sheet.pages[0][:9] in own[result.student.name]


def test_a_second_batch_keeps_what_was_settled_deleted_and_typed(sheet, cli):
    header, ann, bo, _, dee = settled(sheet)
    by_hand = ["Eve Ko", "S1009", *ann[2:SCAN], "", ""]
    dee[NUMBER] = rows_in(sheet)[4][NUMBER]  # Still flagged.
    done = saved_as_csv(sheet, [header, ann, bo, dee, by_hand])
    before = done.read_bytes(), sheet.read_bytes()
    result = cli("scan", "r.json", "스캔", "late.jpg")
    assert (done.read_bytes(), sheet.read_bytes()) == before
    assert "Left out, since you deleted their rows: 10.jpeg" in result.stderr
    second = sheet.with_stem(f"{sheet.stem}-2")
    assert str(second) in result.stdout
    rows = rows_in(second)[1:]
    assert [row[:SCAN] for row in (*rows[:2], rows[4])] == [
        row[:SCAN] for row in (ann, bo, by_hand)
    ]
    assert "No student number" in rows[2][NUMBER] and "777" in rows[3][NUMBER]
    assert examsmith.scan("r.json", "late.jpg").responses == second
    assert (
        "Pages scanned after" in cli("grade", "r.json", saved_as_csv(sheet, [header, ann])).stderr
    )


def test_a_named_sheet_with_another_name_written_on_it_is_flagged(cli):
    paper, pages = quiz(named=True, lang="ko")
    hand = sat(paper, pages[2], 2)
    hand.write((90, 43, 140, 52), "another")
    hand.picture.save("a.jpg")
    sat(paper, pages[0], 0).picture.save("b.jpg")
    found = examsmith.scan(paper, "a.jpg", "b.jpg")
    assert [one.name for one in found.sheets] == [None, "Ann Lee"]
    assert [one.name for one in found.missing] == ["Bo Kim", "김민수", "Dee Roy"]
    rows = rows_in(found.responses)
    assert "김민수" in rows[1][NAME] and not rows[1][NUMBER]
    rows[1][NAME] = "Dee Roy"
    marks = examsmith.grade(paper, saved_as_csv(found.responses, rows), swapped=True)
    assert [(one.student.number, one.score, bool(one.sheet)) for one in marks.students] == [
        ("S1004", 14, True), ("S1001", 14, True),
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["r.json", "스캔/torn.jpg"], "No answer sheet of this exam was read"),
        (["r.json", "nowhere"], "no file or folder nowhere"),
        (["r.json", "x"], "no PDF, TIFF"),
        (["late.jpg", "r.json"], "record.json first"),
    ],
)
def test_a_run_that_reads_nothing_fails(sheet, cli, arguments, message):
    assert message in cli("scan", *arguments, "-o", "fresh", code=1).stderr
    assert not Path("fresh").exists()
    assert message in cli("scan", *arguments, code=1).stderr  # Nor do earlier scans hide it.


def test_the_scans_of_another_class_or_a_later_release_are_not_added_to(sheet, cli):
    index = sheet.parent / "scanned-pages/index.json"
    stored = json.loads(index.read_bytes())
    for change, message in (({"paper": "x"}, "another class"), ({"format_version": 2}, "Upgrade")):
        index.write_text(json.dumps(stored | change))
        assert message in cli("scan", "r.json", "late.jpg", code=1).stderr
    before = sheet.read_bytes()
    assert "Sheets: 1." in cli("scan", "r.json", "late.jpg", "--force").stdout
    assert sheet.read_bytes() == before


def test_scanning_again_joins_the_pages_whose_student_was_typed_in(cli):
    for name, content in pile(long=True).items():
        Path(name).write_bytes(content)
    found = examsmith.scan(paper := quiz(written=3)[0], "back.jpg", "front.jpg")
    assert [one.number for one in found.sheets] == [None, "1001"]
    rows = rows_in(found.responses)
    rows[1][NUMBER] = "1001"
    saved_as_csv(found.responses, rows)
    [joined] = examsmith.scan(paper, "front.jpg").sheets
    assert (joined.number, len(joined.doubtful)) == ("1001", 1)

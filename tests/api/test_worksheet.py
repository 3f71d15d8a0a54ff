"""`worksheet` and `list`, as a teacher uses them."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import examsmith
import pytest
from examsmith.paper import record as records
from examsmith.paper import versions
from examsmith.writers.files import File, save
from pages import assert_usable


def written(pattern):
    [path] = Path("output").glob(pattern)
    return path


def text(pattern):
    return written(pattern).read_text(encoding="utf-8")


def test_it_writes_four_files_and_says_where_and_the_seed(cli):
    printed = cli("worksheet", "regression", "-n", 10, "--lang", "ko").stdout
    record = json.loads(text("*-record.json"))
    assert sorted(p.name.rpartition("-")[2] for p in Path("output").iterdir()) == [
        "key.html", "record.json", "responses.xlsx", "worksheet.html",
    ]  # fmt: skip
    assert all(str(path) in printed for path in Path("output").iterdir())
    assert str(record["seed"]) in printed and record["seed"] >= 2**48
    assert (record["format_version"], record["lang"]) == (2, "ko")
    [version] = record["versions"]
    assert version["label"] == "A" and len(version["questions"]) == 10
    fields = {"id", "topic", "kind", "calculation", "data", "stem", "steps", "answer", "options"}
    for question in version["questions"]:
        assert fields <= question.keys() and {"text", "value", "exact"} <= question["answer"].keys()
        for option in question["options"]:
            assert {"text", "value", "correct", "mistakes", "why"} <= option.keys()


def test_with_no_topic_the_sheet_is_mixed(cli):
    record = json.loads(cli("worksheet", "--format", "json", "-o", "-").stdout)
    assert len({question["topic"] for question in record["versions"][0]["questions"]}) >= 4
    assert not Path("output").exists()


@pytest.mark.parametrize("format", ["html", "md"])
def test_the_students_file_holds_no_answer_and_no_seed(cli, format):
    seed = 987654321987
    cli("worksheet", "rmse", "-n", 20, "--kind", "number", "--seed", seed, "--format", format)
    sheet = re.sub(r"(?s)<style>.*</style>", "", text(f"*-worksheet.{format}"))
    key = text(f"*-key.{format}")
    for question in json.loads(text("*.json"))["versions"][0]["questions"]:
        assert question["answer"]["text"] in key
        assert not re.search(rf"(?<![\d.]){re.escape(question['answer']['text'])}(?!\d)", sheet)
    assert str(seed) not in sheet + written(f"*-worksheet.{format}").name


def test_a_different_file_is_replaced_only_with_force(cli):
    cli("worksheet", "mse", "--seed", 1)
    cli("worksheet", "mse", "--seed", 1)
    written("*-key.html").write_text("my notes", encoding="utf-8")
    written("*-worksheet.html").unlink()
    assert "--force" in cli("worksheet", "mse", "--seed", 1, code=1).stderr
    assert text("*-key.html") == "my notes" and len(list(Path("output").iterdir())) == 3
    cli("worksheet", "mse", "--seed", 1, "--force")
    assert text("*-key.html").startswith("<!doctype html>")


def test_another_seed_or_language_never_collides(cli):
    for arguments in (["--seed", 1], ["--seed", 2], ["--seed", 1, "--lang", "ko"]):
        cli("worksheet", "mse", "-n", 1, *arguments)
    assert len(list(Path("output").iterdir())) == 12


def test_a_failure_half_way_leaves_nothing(tmp_path):
    def failing():
        yield b"half"
        raise OSError(28, "No space left on device")

    with pytest.raises(examsmith.UserError, match="No space left"):
        save([File("key", "a", [b"whole"]), File("key", "b", failing())], tmp_path)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("on_disk", [False, True])
def test_a_record_reads_back_whole(tmp_path, monkeypatch, on_disk):
    expected = examsmith.worksheet(n=12, versions=3, seed=4)
    if on_disk:
        monkeypatch.setattr(versions, "IN_MEMORY", 0)
        monkeypatch.setattr(records, "MAX_IN_MEMORY", 0)
    paper = examsmith.worksheet(n=12, versions=3, seed=4)
    [(_, path)] = examsmith.write(paper, tmp_path, format="json")
    assert list(examsmith.read_record(path).versions) == expected.versions


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ('{"format_version": 3}', "newer"),
        ("name,1,2", "not an examsmith record"),
        ("{}", "damaged"),
    ],
)
def test_what_is_not_a_record_is_refused(tmp_path, content, said):
    (tmp_path / "r.json").write_text(content, encoding="utf-8")
    with pytest.raises(examsmith.UserError, match=said):
        examsmith.read_record(tmp_path / "r.json")


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["regresion"], "Did you mean: regression"),
        (["mse.lsits"], "mse.lists"),
        (["mse", "--kind", "concept"], "It comes as"),
        (["mse", "--kind", "choise"], "Did you mean: choice"),
        (["mse", "--format", "htlm"], "Did you mean: html"),
        (["mse", "--mistakes", "no_divison"], "Did you mean: no_division"),
        (["-n", 0], "from 1 to 1000"),
        (["--versions", 10**6], "from 1 to 3000"),
        (["-n", 1000, "--versions", 3000], "the limit is"),
        (["--bank", "nowhere"], "does not exist"),
        (["없는주제", "--lang", "ko"], "오류: 이름이 '없는주제'인"),
    ],
)
def test_bad_requests_get_one_message_and_write_nothing(cli, arguments, said):
    result = cli("worksheet", *arguments, code=1)
    assert said in result.stderr and len(result.stderr.splitlines()) == 1
    assert not Path("output").exists()


def test_help_and_usage_errors_follow_the_language(cli, monkeypatch):
    assert "문항 수" in cli("worksheet", "--help", "--lang", "ko").stdout
    monkeypatch.setenv("LC_ALL", "ko_KR.UTF-8")
    assert "사용법:" in cli("--help").stdout
    assert "--seed" in cli("worksheet", "--sead", code=2).stderr
    assert "오류" in cli("worksheet", "-n", "many", code=2).stderr


@pytest.mark.parametrize(
    ("query", "calculation"), [("MAD", "mae"), ("민감도", "recall"), ("sensitivity", "recall")]
)
def test_list_finds_by_synonym(cli, query, calculation):
    first, *_ = json.loads(cli("list", query, "--format", "json").stdout)
    assert first["calculation"] == calculation and {"id", "topic", "kinds", "title"} <= first.keys()


def test_a_korean_windows_console_gets_no_crash_and_files_are_utf8(tmp_path):
    def run(*arguments):
        environment = os.environ | {"PYTHONIOENCODING": "cp949", "LC_ALL": "C", "PYTHONUTF8": "0"}
        command = [sys.executable, "-m", "examsmith", *arguments, "--lang", "ko"]
        return subprocess.check_output(command, cwd=tmp_path, env=environment).decode("cp949")

    assert "평균제곱오차" in run("solve", "mse", "actual=12,25,35", "predicted=10,28,33")
    run("worksheet", "mse", "--format", "md")
    assert "①" in next(tmp_path.glob("output/*-key.md")).read_text(encoding="utf-8")


@pytest.mark.parametrize("lang", ["en", "ko"])
def test_pages_work_on_a_phone(page, tmp_path, lang):
    paper = examsmith.worksheet(n=20, seed=2, lang=lang, title="R&D: a<b, c>d")
    for role, path in examsmith.write(paper, tmp_path)[:2]:
        page.goto(path.as_uri())
        assert "R&D: a<b, c>d" in page.inner_text("h1")
        assert page.locator("article").count() == 20
        assert page.locator(".answers li").count() == (20 if role == "key" else 0)
        assert_usable(page)
    assert page.evaluate("[...document.fonts].map(font => font.status)") == ["loaded"]

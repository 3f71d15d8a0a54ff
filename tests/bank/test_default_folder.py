"""The default bank folder: found by every command, and never asked without being named."""

import json
import shutil

import examsmith
import pytest
from examsmith.api.arguments import open_bank
from examsmith.bank.catalogue import Bank, built_in_bank
from examsmith.bank.search import select
from examsmith.question.make import can_offer
from PIL import Image
from systems import data_in, is_private, not_on_windows, set_variables

QUIZ = '[fixed.a]\nask = "Secret?"\nright = "Yes indeed"\nwrong = ["Not so"]\ntopic = "{}"\n'
STORY = 'calculation = "mse"\n[questions.a]\nlike = "mse.lists"\nstory = "Secret."\n'


@pytest.fixture
def mine(tmp_path, monkeypatch):
    set_variables(monkeypatch, data_in(tmp_path / "data"))
    (folder := tmp_path / "data" / "examsmith" / "questions").mkdir(parents=True)
    return folder


def asked(*what, n=1, **more):
    paper = examsmith.worksheet(*what, n=n, seed=1, **more)
    return {question.id for question in paper.versions[0].questions}


def test_new_and_import_write_there_only_when_told(cli, mine, tmp_path):
    shutil.rmtree(mine.parent)
    cli("new", "here", "--kind", "fixed")
    assert (tmp_path / "here.toml").exists()
    assert not mine.exists()
    cli("new", "there", "--kind", "fixed", "--mine")
    assert is_private(mine)
    (tmp_path / "Week 3.csv").write_text("question,answer,wrong 1\nBest?,This,That\n")
    cli("import", "Week 3.csv", "--mine")
    listed = json.loads(cli("list", "own", "--format", "json").stdout)
    assert {one["id"].partition(".")[0] for one in listed} == {"there", "week_3"}
    cli("check", "there")
    cli("worksheet", "week_3", "-n", 1)


@pytest.mark.parametrize("topic", ["regression", "adsp", "mse", "Unit 1"])
def test_its_questions_come_only_when_named(mine, topic):
    (mine / "quiz.toml").write_text(QUIZ.format(topic))
    (mine / "cafe.toml").write_text(STORY)
    bank = open_bank(())
    for what in ([], ["regression"], ["mse"], ["mean squared error"], ["adsp"]):
        assert select(bank, what) == select(built_in_bank(), what)
    assert [one.id for one in select(bank, ["quiz", "cafe.a"])] == ["quiz.a", "cafe.a"]
    if topic == "Unit 1":
        assert asked(topic) == {"quiz.a"}
    assert "cafe.a" in [one.id for one in select(open_bank(mine), ["mse"])]


def test_a_topic_says_what_it_did_not_add(cli, mine):
    (mine / "cafe.toml").write_text(STORY)
    assert "by name: cafe" in cli("worksheet", "mse", "-n", 1).stderr


def test_a_broken_file_is_named_and_stops_only_what_needs_it(cli, mine):
    (mine / "quiz.toml").write_text(QUIZ.format("x"))
    (mine / "half.toml").write_text("title = oops\n")
    (mine / "needs_half.toml").write_text('calculation = "half"\n[questions.a]\nstory = "x"\n')
    for _ in ("tried", "cached"):
        assert "left out: half, needs_half." in cli("list").stderr
    cli("worksheet", "quiz", "-n", 1)
    for command in ("worksheet", "check", "solve"):
        assert "half.toml:1" in cli(command, "half", code=1).stderr
    (mine / "half.toml").write_text(QUIZ.format("x"))
    assert "left out: needs_half." in cli("list").stderr


def test_two_files_of_one_id_are_left_out(cli, mine):
    (mine / "quiz.toml").write_text(QUIZ.format("x"))
    (mine / "quiz.csv").write_text("question,answer,wrong 1\nBest?,This,That\n")
    assert "left out: quiz." in cli("solve", "mse", "actual=1,2", "predicted=2,4").stderr


def test_a_given_folder_is_added_and_comes_first(mine, tmp_path):
    (mine / "quiz.toml").write_text(QUIZ.format("x"))
    (mine / "more.toml").write_text(QUIZ.format("x"))
    (other := tmp_path / "other").mkdir()
    (other / "quiz.toml").write_text(QUIZ.format("x").replace("fixed.a", "fixed.b"))
    assert asked("quiz", "more", n=2, bank=other) == {"quiz.b", "more.a"}


def test_a_built_in_exam_is_not_changed(mine):
    before = examsmith.exam("model-evaluation", seed=1)
    (mine / "mse.toml").write_text(QUIZ.format("regression"))
    assert examsmith.exam("model-evaluation", seed=1) == before


def test_a_built_in_question_offers_its_claims_though_its_id_is_hidden(tmp_path):
    for name in built_in_bank().by_topic["regression"]:
        (tmp_path / f"{name}.toml").write_text(QUIZ.format("x"))
    assert can_offer(Bank([tmp_path]), built_in_bank().source("mse.lists"), "claims", "medium", 3)


def test_an_imported_sheet_brings_its_pictures(cli, mine, tmp_path):
    Image.new("RGB", (4, 4)).save(tmp_path / "a.png")
    (tmp_path / "quiz.csv").write_text("question,picture,answer,wrong 1\nBest?,a.png,This,That\n")
    cli("import", "quiz.csv", "--mine")
    assert "left out" not in cli("worksheet", "quiz", "-n", 1).stderr


@not_on_windows("links that any user may make")
def test_a_link_in_a_circle_stops_nothing(mine):
    (mine / "quiz.toml").write_text(QUIZ.format("x"))
    (mine / "loop.toml").symlink_to("loop.toml")
    assert asked("quiz") == {"quiz.a"}

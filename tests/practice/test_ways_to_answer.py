"""Parts, lists, written answers, select-all, true or false and option counts, in the drill."""

import subprocess
import sys

import pytest
from examsmith.api.studying import AskAgainError, drill, progress
from examsmith.errors import UserError
from examsmith.writers.terminal import blocks_text
from exports import png
from systems import not_on_windows


@pytest.fixture
def sitting(homework, history):
    return drill("homework", bank=homework, history=history, seed=1)


def test_a_run_follows_through_and_is_one_question(sitting, homework, history):
    # √17 = 4.12, which is not under 3.
    results = [sitting.next().answer(text) for text in ("2, -3, 5", "17", "4.12", "no", "3")]
    assert [(one.outcome, one.points) for one in results] == [
        ("partly", pytest.approx(2 / 3)),
        ("wrong", 0),
        ("followed", 1),
        ("followed", 1),
        ("unmarked", 0),
    ]
    assert "your own earlier answer" in blocks_text(results[2].diagnosis)
    with pytest.raises(AskAgainError):
        sitting.current.mark_own(3)
    assert sitting.current.mark_own(1).points == 1
    assert sitting.run_points == (pytest.approx(11 / 3), 7)
    assert (sitting.asked, sitting.marks) == (1, {"wrong": 1})
    report = progress(history=history, bank=homework)
    assert (report.answered, report.elsewhere) == (1, [])
    assert [skill.id for skill in report.due] == ["homework"]
    assert [(one.skill, one.id) for one in report.mistakes] == [("mse", "no_division")]


def test_a_run_is_saved_from_its_first_part_and_keeps_its_worst_mark(sitting, history):
    def saved():
        tally = history.tallies()["homework"]
        return tally.answered, tally.correct, tally.form

    sitting.next().answer("2 -3 2")
    assert saved() == (1, 1, 0.3)
    sitting.next().answer("17")
    assert saved() == (1, 0, 0)
    sitting.next().answer("2.38")
    assert saved() == (1, 0, 0)


def test_another_drill_between_two_parts_loses_nothing(sitting, homework, history):
    sitting.next().answer("2 -3 2")
    drill("homework", bank=homework, history=history).next().answer("2 -3 2")
    sitting.next().answer("17")
    tally = history.tallies()["homework"]
    assert (tally.answered, tally.correct) == (3, 2)


def test_parts_in_the_terminal(cli, homework, history):
    typed = ["2 -3 2", "17", "4.12", "n", "It is the typical error", "maybe", "y", "n"]
    shown = cli("drill", "homework", "-n", 1, "--bank", homework, input="\n".join(typed)).stdout
    assert shown.count("A model makes three predictions") == 1
    for words in (
        "Part 2 of 5 · Points: 2",
        "Right, on your own earlier answer. Points: 1 of 1",
        "Model answer: About 2.38 off.",
        "Type y for yes",
        "Partly right. Points: 1 of 2",
        "all the parts: 3 of 7",
        "0 of 1 right",
    ):
        assert words in shown


def test_the_new_kinds_come_only_when_named(history):
    usual = drill("regression", history=history, seed=1)
    kinds = {usual.next().question.kind for _ in range(25)}
    assert kinds.isdisjoint({"parts", "written", "select-all", "true-false"})
    assert drill("mse", kind="parts", history=history).next().question.part.place == 0


def test_select_all_earns_partial_credit_and_ticking_everything_earns_nothing(tmp_path):
    def attempt(name):
        return drill(
            "about_r2", kind="select-all", options=5, seed=3, history=tmp_path / name
        ).next()

    keys = attempt("a").question.keys
    wrong = next(place for place in range(5) if place not in keys)
    assert len(keys) < 4
    for name, ticks, outcome, points in [
        ("right", keys, "right", 1),
        ("all", range(5), "wrong", 0),
        ("extra", [*keys, wrong], "partly", 1 - 1 / (5 - len(keys))),
    ]:
        result = attempt(name).answer(" ".join("ABCDE"[place] for place in ticks))
        assert (result.outcome, result.points) == (outcome, pytest.approx(points))
    with pytest.raises(AskAgainError, match="at least one"):
        attempt("a").answer("")


@pytest.mark.parametrize(("lang", "true", "false"), [("en", "t", "False"), ("ko", "O", "x")])
def test_true_or_false(history, lang, true, false):
    sitting = drill("about_r2", kind="true-false", lang=lang, history=history, seed=1)
    assert [sitting.next().answer(text).chosen for text in (true, false)] == [0, 1]


@pytest.mark.parametrize("count", [2, 3, 5])
def test_the_number_of_options_holds_when_a_mistake_comes_back(history, count):
    sitting = drill("mse", kind="choice", options=count, history=history, seed=1)
    history.record(sitting.next().question, "", "wrong", ["no_division"])
    options = sitting.next().question.options
    assert len(options) == count
    assert ("no_division",) in [option.mistakes for option in options]


def test_a_number_of_options_that_cannot_be_had(cli, history, own):
    assert "options" in cli("drill", "--options", 6, code=1).stderr
    with pytest.raises(UserError, match="with 5 options"):
        drill("precision", kind="faulty-step", options=5, history=history).next()


@pytest.mark.parametrize(("lang", "said"), [("en", "is true, so"), ("ko", "옳은 설명")])
def test_a_wrong_pick_in_which_is_not_says_what_was_picked(cli, history, lang, said):
    question = drill("about_r2", difficulty="medium", lang=lang, seed=1).next().question
    asked = ("about_r2", "-n", 1, "--difficulty", "medium", "--lang", lang, "--seed", 1)
    shown = cli("drill", *asked, input="ABCD"[question.key - 1]).stdout
    picked, _, after = shown.rpartition(question.options[question.key - 1].text)
    assert ("Your answer: " if lang == "en" else "내 답: ") in picked.splitlines()[-1]
    assert said in after.splitlines()[1]


def test_the_terminal_asks_pictures_in_options_by_their_descriptions(cli, history, own):
    options = '[fixed.q]\nask = "Which?"\nright = "![{}](a.png)"\nwrong = ["![{}](b.png)"]'
    own("told", options.format("a bell curve", "a long tail"))
    bank = own("mute", options.format("", ""))
    for name in "ab":
        (bank / f"{name}.png").write_bytes(png())
    assert ") [a bell curve]" in cli("drill", "told", "--bank", bank, input="q").stdout
    assert "need a picture" in cli("drill", "mute", "--bank", bank, code=1).stderr


@not_on_windows("shell that closes a stream")
def test_closed_standard_input_gets_a_message(history):
    command = ["sh", "-c", '"$0" -m examsmith drill <&-', sys.executable]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (1, "")
    assert "standard input, which is closed" in done.stderr

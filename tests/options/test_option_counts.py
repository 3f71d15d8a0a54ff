"""Two to five options, in every kind that has options."""

from collections import Counter
from statistics import mean

import pytest
from examsmith.bank.catalogue import Bank, built_in_bank
from examsmith.errors import UserError
from examsmith.formula.chance import Chance
from examsmith.options.balance import balance_of
from examsmith.question.make import can_offer, contest_of, make_question
from examsmith.question.request import Request
from systems import cache_in, set_variables

BANK = built_in_bank()
TWO_MISTAKES = """
title = "Area"
inputs = ["a", "b"]
steps.area.is = "a * b"
mistakes.added.instead.area = "a + b"
mistakes.with_walls.instead.area = "(a + 1) * (b + 1)"
[questions.room]
story = "A room is {{ a }} m by {{ b }} m."
draw = { a = "integer(3, 30)", b = "integer(3, 30)" }
"""


def drawn(name, kind, options, n, level="medium", bank=BANK, **more):
    source = bank.sources(name)[0]
    return [
        make_question(source, Request(bank, kind, level, "en", Chance(i), options=options, **more))
        for i in range(n)
    ]


@pytest.mark.parametrize("options", [2, 3, 4, 5])
@pytest.mark.parametrize(
    ("name", "kind", "level"),
    [
        *[("mse", kind, "medium") for kind in ("choice", "formula", "faulty-step", "claims")],
        *[("about_sampling", "concept", level) for level in ("easy", "medium", "hard")],
    ],
)
def test_there_are_that_many_real_options_and_one_key(name, kind, level, options):
    for question in drawn(name, kind, options, 10, level):
        assert len({option.text for option in question.options}) == options
        assert len(question.keys) == 1
        assert all(option.correct or option.why for option in question.options)


@pytest.mark.parametrize("options", [2, 3, 5])
def test_the_key_is_as_often_in_each_rank(options):
    questions = drawn("mse", "choice", options, 800)
    ranks = Counter(sum(o.value < q.answer.value for o in q.options) for q in questions)
    assert len(ranks) == options
    assert all(abs(n / 800 - 1 / options) < 0.08 for n in ranks.values())


def test_a_mistake_that_is_asked_for_is_never_dropped():
    for question in drawn("mse", "choice", 2, 30, mistakes=["n_minus_one"]):
        errors = map(int.__sub__, question.data["actual"], question.data["predicted"])
        squares = [error**2 for error in errors]
        wrong = question.options[1 - question.key]
        assert wrong.value == pytest.approx(sum(squares) / (len(squares) - 1))
        assert question.answer.value == pytest.approx(mean(squares))


def test_a_working_of_three_steps_cannot_have_five_options():
    story = BANK.sources("confidence")[0]
    assert can_offer(BANK, story, "faulty-step", "medium", 4)
    assert not can_offer(BANK, story, "faulty-step", "medium", 5)
    with pytest.raises(UserError) as refused:
        drawn("confidence", "faulty-step", 5, 1)
    assert "cannot be asked as faulty-step with 5 options" in refused.value.message("en")


@pytest.fixture
def own(tmp_path, monkeypatch):
    set_variables(monkeypatch, cache_in(tmp_path / "cache"))
    (tmp_path / "area.toml").write_text(TWO_MISTAKES, encoding="utf-8")
    return Bank([tmp_path])


def test_two_mistakes_give_no_filler_and_no_key_that_is_always_in_the_middle(own):
    [story] = own.sources("area")
    assert [n for n in (2, 3, 5) if can_offer(own, story, "choice", "easy", n)] == [2]


def test_damaged_weights_in_the_cache_are_fitted_again(own, tmp_path):
    contest = contest_of(own.sources("area")[0], "choice", "easy", 2)
    first = balance_of.__wrapped__(contest)
    [cached] = (tmp_path / "cache").rglob(contest.fingerprint)
    cached.write_bytes(cached.read_bytes().replace(b",[0.", b",[9.").replace(b"0.0,", b"7.0,"))
    assert balance_of.__wrapped__(contest) == first

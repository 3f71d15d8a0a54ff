"""Trying out one file."""

from examsmith.bank.catalogue import Bank
from examsmith.checking import trial

PARTS = """
inputs = ["a", "b"]
steps.total.is = "a + b"
steps.twice.is = "2 * total"
steps.more.is = "twice + a"
steps.most.is = "more + b"
parts = ["total", "twice", "more", "most"]

[questions.main]
story = "Two numbers."
draw = { a = "integer(2, 9)", b = "integer(11, 19)" }
hard.a = "1 / integer(0, 0)"
"""


def test_the_quick_trial_of_a_set_of_parts_reaches_the_last_difficulty(tmp_path):
    (tmp_path / "sums.toml").write_text(PARTS, encoding="utf-8")
    bank = Bank([tmp_path])
    fault = trial.first_fault(bank, bank.source("sums.main"))
    assert fault and "zero" in fault.message("en")


def test_a_sample_that_seems_guessable_is_extended_and_not_drawn_again(monkeypatch):
    asked, make = [], trial.make_questions
    monkeypatch.setattr(trial, "make_questions", lambda *given: asked.append(1) or make(*given))
    monkeypatch.setattr(trial, "most_lead", lambda _: -1)  # Every score is above the limit.
    batch = trial.Batch(("ai_terms",), "term", 4, listed=True)
    tried = trial.try_out(Bank(), batch, 80, "en", quick=True)
    assert tried.draws == len(asked) == 80
    assert len(tried.problems) == 1


MSE = trial.Batch(("mse.lists", "mse.sales"), "choice", 4, listed=True)


def test_a_quick_trial_near_the_limit_sees_the_very_options_of_a_full_one(monkeypatch):
    monkeypatch.setattr(trial, "most_lead", lambda _: 0)  # No rule is ever clearly below chance.
    quick, full = (trial.try_out(Bank(), MSE, 400, "en", quick) for quick in (True, False))
    assert quick == full and quick.draws == 400


def test_only_a_quick_trial_ends_early_and_only_far_below_the_limit(monkeypatch):
    monkeypatch.setattr(trial, "most_lead", lambda _: 0.5)
    draws = [trial.try_out(Bank(), MSE, 300, "en", quick).draws for quick in (True, False)]
    assert draws == [250, 300]


def test_a_trial_with_too_many_pairs_does_not_end_early(monkeypatch):
    monkeypatch.setattr(trial, "most_lead", lambda _: 0.5)
    monkeypatch.setattr(trial, "MOST_PAIRS", -1)
    assert trial.try_out(Bank(), MSE, 300, "en", quick=True).draws == 300

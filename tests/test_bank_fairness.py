"""`check` on the whole bank, at its full 2,000 draws."""

from statistics import mean

import examsmith


def test_the_whole_bank_passes_check():
    report = examsmith.check(workers=2)
    assert report.problems == []
    choice = [trial for trial in report.trials if trial.kind == "choice"]
    concept = [trial for trial in report.trials if trial.kind == "concept"]
    assert all(trial.draws >= 2000 for trial in choice + concept)
    assert not any(t.failed or t.equal_options or t.unexplained for t in report.trials)
    assert len(choice) >= 65
    assert max(trial.best_score for trial in choice) <= 0.35
    assert mean(trial.best_score for trial in choice) <= 0.30
    assert max(trial.best_score for trial in concept) <= 0.30
    [mse] = [trial.mistakes for trial in choice if trial.skill == "mse"]
    assert mse["no_division"] >= 1 / 3

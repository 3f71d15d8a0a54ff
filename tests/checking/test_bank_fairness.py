"""`check` on the whole bank, with 2,000 draws wherever fewer would leave a doubt."""

import json
import subprocess
import sys
from statistics import mean

from examsmith.bank.catalogue import built_in_bank
from examsmith.bank.schema import KINDS, LEVELS, TERM_KINDS
from examsmith.options.balance import balance_of
from examsmith.question.make import contest_of
from examsmith.question.term_picks import fair_level


def test_the_whole_bank_passes_check():
    command = [sys.executable, "-m", "examsmith", "check", "--format", "json"]
    finished = subprocess.run(command, capture_output=True)
    report = json.loads(finished.stdout)
    assert report["problems"] == [] and finished.returncode == 0
    trials = report["trials"]
    usual = [trial for trial in trials if trial["options"] == 4]
    choice, concept = ([t for t in usual if t["kind"] == kind] for kind in ("choice", "concept"))
    assert {trial["kind"] for trial in trials} == set(KINDS)
    assert {trial["options"] for trial in trials} == {None, 2, 3, 4, 5}
    assert not any(trial["advice"] for trial in trials)
    assert all(trial["draws"] >= 2000 for trial in concept)
    for trial in choice:  # Fewer will do only where they put it three standard errors below 35%.
        error = (0.35 * 0.65 / trial["draws"]) ** 0.5
        assert trial["draws"] >= 2000 or trial["best_score"] + 3 * error <= 0.35
    assert not any(t["failed"] or t["equal_options"] or t["unexplained"] for t in trials)
    assert len(choice) >= 80
    assert max(trial["best_score"] for trial in choice) <= 0.35
    assert mean(trial["best_score"] for trial in choice) <= 0.30
    assert max(trial["best_score"] for trial in concept) <= 0.30
    assert max(t["best_score"] for t in usual if t["kind"] in ("output", *TERM_KINDS)) <= 0.30


def test_there_are_800_pairs_of_statements_and_700_terms():
    bank = built_in_bank()
    assert sum(len(bank.file(name).spec.statements) for name in bank.paths) >= 800
    assert sum(len(bank.file(name).spec.terms) for name in bank.paths) >= 700


def test_the_fitted_weights_hold_terms_and_readings_to_30_percent_in_each_language():
    bank = built_in_bank()
    leads = {
        (source.id, kind, level): balance_of(contest).lead
        for name in bank.paths
        for source in bank.sources(name)
        for kind in set(source.kinds) & {"output", *TERM_KINDS}
        for level in LEVELS
        if (contest := contest_of(source, kind, fair_level(source, kind, level, 4), 4))
    }
    assert len(leads) > 1000
    assert {key: lead for key, lead in leads.items() if lead > 0.05} == {}

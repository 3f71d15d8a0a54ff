"""A teacher's own questions are fitted on first use, on as many cores as there are."""

import os
import pickle
import subprocess
from pathlib import Path

import examsmith
import pytest
from examsmith.errors import UserError
from examsmith.paper.plan import TooFewError
from systems import EXAMSMITH, cache_in

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"
OWN = ("compound_interest", "molarity", "moving_average")
SEED = 2**52


def test_a_cold_cache_a_warm_one_and_one_process_give_the_same_paper(tmp_path):
    command = [*EXAMSMITH, "worksheet", *OWN, "-n", "3", "--bank", EXAMPLES, "--seed", str(SEED)]
    for name in ("cold", "warm"):
        subprocess.run(
            [*command, "--format", "json", "-o", tmp_path / name],
            env=os.environ | cache_in(tmp_path / "cache"),
            capture_output=True,
            check=True,
        )
        [record] = (tmp_path / name).glob("*-record.json")
        here = examsmith.worksheet(*OWN, n=3, bank=EXAMPLES, seed=SEED)
        assert examsmith.read_record(record) == here


@pytest.mark.parametrize("cause", [UserError("errors.repeated"), TooFewError(2, "hard")])
def test_an_error_keeps_its_message_on_the_way_from_another_process(cause):
    error = UserError("errors.step_failed", step="total", cause=cause)
    back = pickle.loads(pickle.dumps(error))
    assert type(back.values["cause"]) is type(cause)
    assert back.message("ko") == error.message("ko")

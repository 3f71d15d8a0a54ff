"""No test can reach the developer's own history, workspace, questions or cache."""

import os
import re
import subprocess
import sys
from pathlib import Path

from examsmith.private import user_data_folder
from systems import cache_in, data_in

TESTS = Path(__file__).parents[1]
WHILE_COLLECTING = user_data_folder()  # Some modules read the bank on import, before any fixture.
PLACES = """
from examsmith import cache, private
from examsmith.practice.history import History
from examsmith.workspace.database import Workspace
places = [History().path, Workspace().folder, private.questions_folder(), cache._path("any")]
"""


def test_every_default_place_is_in_the_temporary_home(pytestconfig):
    exec(PLACES, found := {})
    assert all(p.is_relative_to(pytestconfig.home) for p in [WHILE_COLLECTING, *found["places"]])


def test_another_process_has_the_same_home_unless_a_test_moves_it(pytestconfig, tmp_path):
    moved = os.environ | data_in(tmp_path) | cache_in(tmp_path)
    for environment, home in ((None, pytestconfig.home), (moved, tmp_path)):
        command = [sys.executable, "-X", "utf8", "-c", PLACES + "print(*places, sep='\\n')"]
        lines = subprocess.check_output(command, env=environment, encoding="utf-8").splitlines()
        assert [Path(line).is_relative_to(home) for line in lines] == [True] * 4


def test_no_test_moves_the_home_for_some_systems_only():
    """Use `data_in` or `cache_in`."""
    naming = re.compile(r"XDG_\w+_HOME")
    found = [p.name for p in TESTS.rglob("*.py") if naming.search(p.read_text(encoding="utf-8"))]
    assert found == ["systems.py"]

"""The command line shares long jobs between cores. The library never forks, and must agree."""

import subprocess
import sys

import examsmith
import pytest
from examsmith import parallel
from hypothesis import given
from hypothesis import strategies as st
from systems import EXAMSMITH

SEED = 12345678901234567
JOBS = {
    "a class set": ([], {"n": 20, "versions": 9}, ["html", "moodle"]),
    "a pool of every kind": ([], {"n": 160}, ["moodle"]),
    "a pool with so few numbers that draws collide": (
        ["odds"],
        {"n": 150, "kind": "choice"},
        ["json"],
    ),
    "a PDF of several batches": (["mse"], {"n": 20, "versions": 6}, ["pdf"]),
    "so many that they are kept on disk": (["odds"], {"n": 20, "versions": 101}, ["html"]),
}


@pytest.mark.parametrize(("what", "asked", "formats"), JOBS.values(), ids=JOBS)
def test_the_files_are_those_of_one_core(tmp_path, what, asked, formats):
    flags = [f"-n{value}" if name == "n" else f"--{name}={value}" for name, value in asked.items()]
    flags += [f"--seed={SEED}", f"--format={','.join(formats)}"]
    subprocess.run([*EXAMSMITH, "worksheet", *what, *flags, "-o", tmp_path / "shared"], check=True)
    paper = examsmith.worksheet(*what, **asked, seed=SEED)
    for _, path in examsmith.write(paper, tmp_path / "alone", format=formats):
        assert (tmp_path / "shared" / path.name).read_bytes() == path.read_bytes(), path.name


@given(st.integers(1, 3000), st.integers(1, 100), st.integers(1, 4))
def test_lots_hold_everything_once_and_keep_every_core_busy(monkeypatch, count, most, cores):
    monkeypatch.setattr(parallel, "processes", lambda: cores)
    lots = parallel.lots(count, most, questions=1000)
    assert [place for lot in lots for place in lot] == list(range(count))
    sizes = [len(lot) for lot in lots]
    assert 1 <= min(sizes) <= max(sizes) <= min(most, min(sizes) + 1)
    assert len(lots) % cores == 0 or max(sizes) == 1


def with_three_cores(code):
    """A process of its own, since pytest's may have threads."""
    start = f"""
import os, signal, time
from {parallel.__name__} import *
os.sched_getaffinity = lambda _: range(3)
MAY_FORK.set(True)
"""
    return subprocess.Popen([sys.executable, "-c", start + code], stdout=subprocess.PIPE, text=True)


on_linux = pytest.mark.skipif(sys.platform != "linux", reason="We fork only on Linux")


@on_linux
def test_results_come_in_order_up_to_the_error_of_a_fork():
    process = with_three_cores("""
try:
    for result in in_turns(lambda n: (60 // (5 - n), os.getpid()), range(9), 1000):
        print(*result, flush=True)
except ZeroDivisionError:
    print("stopped", os.getpid())
""")
    results, processes = zip(*map(str.split, process.communicate()[0].splitlines()), strict=True)
    assert results == ("12", "15", "20", "30", "60", "stopped")
    assert len(set(processes)) == 3


@on_linux
def test_forks_that_the_system_reaps_are_no_fault():
    process = with_three_cores("""
signal.signal(signal.SIGCHLD, signal.SIG_IGN)
print(*in_turns(str, range(5), 1000))
""")
    assert process.communicate()[0] == "0 1 2 3 4\n"


@on_linux
@pytest.mark.parametrize("shared", ["in_turns(work, jobs, 1000)", "in_processes(work, jobs)"])
def test_no_worker_outlives_a_killed_job(shared):
    process = with_three_cores(f"""
work, jobs = lambda _: time.sleep(0.01) or os.getpid(), range(10**6)
for worker in {shared}:
    if worker != os.getpid():
        print(worker, flush=True)
""")
    assert int(process.stdout.readline()) != process.pid
    process.kill()
    process.communicate(timeout=60)  # The output ends only when every worker has let go of it.

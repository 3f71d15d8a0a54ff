"""Whole commands, each as a new process. Needs Linux or macOS, for the memory figure."""

import os
import random
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from statistics import median
from time import perf_counter

import examsmith
from platformdirs import user_cache_path

EXAMSMITH = str(Path(sys.executable).with_name("examsmith"))
EVERY_TOPIC = (
    "regression classification ranking clustering model-selection "
    "networks trees association statistics"
)


def measure(command, runs, typed=""):
    """The median wall time, and the highest peak memory in MiB of any one process."""
    times, peak = [], 0
    for _ in range(runs):
        shutil.rmtree("output", ignore_errors=True)
        start = perf_counter()
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        process = subprocess.Popen(command, stdin=subprocess.PIPE, text=True, **quiet)
        with process.stdin as keyboard:
            keyboard.write(typed)
        _, status, usage = os.wait4(process.pid, 0)
        times.append(perf_counter() - start)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, command)
        peak = max(peak, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))
    return median(times), peak


def floor():
    return measure([sys.executable, "-c", "import click, jinja2, numpy.random"], 15)[0]


def job(line, target=None, most=None, runs=7, typed="", one_core=False):
    """No seed is given, so every run draws other questions. `one_core` needs Linux's `taskset`."""
    command = [*["taskset", "-c", "0"] * one_core, EXAMSMITH, *shlex.split(line)]
    seconds, memory = measure(command, runs, typed)
    name = f"`{line.replace(EVERY_TOPIC, 'EVERY-TOPIC')}`" + ", on one core" * one_core
    return name, seconds, target, memory, most


def peer():
    yield job("worksheet mse -n 20", 1.4, 100, runs=15)
    yield job("worksheet mse -n 20 --versions 30", 4, 100)
    yield job("worksheet mse -n 20 --versions 30 --format pdf", 15)
    yield job("worksheet mse -n 200 --format moodle", 2.4)


def commands():
    numbers = "{:.2f},{:.3f}".format
    write_data(
        "100k.csv", "actual,predicted", lambda c: numbers(*(c.uniform(9, 999) for _ in "ap"))
    )
    write_data(
        "100k-scores.csv",
        "labels,scores",
        lambda c: f"{c.randrange(2)},{c.uniform(0.001, 0.999):.6f}",
    )
    write_data("100k-labels.csv", "a,b", lambda c: f"{c.randrange(9)},{c.randrange(9)}")
    yield job("--help", 1.5)
    yield job("list", 1.5)
    yield job("list sensitivity", 1.5)
    yield job("list standard deviation", 1.5)
    yield job("list 개인정보 비식별", 1.5)
    yield job("list sensitivty")
    yield job("solve mse actual=12,25,35 predicted=10,28,33 --got 7", 1.5)
    yield job("solve 민감도 tp=48 fn=12 fp=2 tn=38", 1.5)
    for name in ("mse", "mape", "r2", "correlation --column x=actual --column y=predicted"):
        yield job(f"solve {name} --data 100k.csv", 20, runs=3)
    yield job("solve auc --data 100k-scores.csv", 20, runs=3)
    yield job("solve log_loss --data 100k-scores.csv --column probabilities=scores", 20, runs=3)
    yield job("solve adjusted_rand --data 100k-labels.csv", 20, runs=3)
    yield job("worksheet")
    yield job("worksheet regression")
    yield job("worksheet -n 20 --versions 30", 6)
    yield job("worksheet -n 20 --versions 30", 8, one_core=True)
    yield job(f"worksheet {EVERY_TOPIC} -n 20 --versions 30", 20)
    yield job("worksheet clustering -n 20 --versions 30 --lang ko", 20)
    yield job("worksheet mse -n 20 --data 100k.csv", runs=3)
    yield job("drill -n 3 --kind choice", typed="A\n\nB\n\nC\n\n")
    yield job("drill")  # Up to its first question.
    yield job("drill regression")
    yield job("progress")
    yield job("lesson regression-metrics")
    yield job("new speed -o own")
    yield job("worksheet speed --bank own")
    yield job("check own", runs=3)
    yield job("check mse", runs=3)


def cold():
    """With an empty cache, as after installing. A teacher's own questions are then fitted."""
    for line in ("list", "list standard deviation", "worksheet", "drill"):
        yield cold_job(line)
    shutil.copytree(Path(__file__).parent.parent / "docs" / "examples", "three")
    own = "worksheet compound_interest molarity moving_average --bank three"
    yield cold_job(own, target=10)
    yield cold_job(own, target=10, one_core=True)
    write_data("300.csv", "actual,predicted", lambda c: f"{c.randrange(99)},{c.randrange(99)}", 300)
    yield cold_job("worksheet mse --data 300.csv", target=10)


def cold_job(line, **settings):
    times = []
    for _ in range(5):
        shutil.rmtree(user_cache_path("examsmith"), ignore_errors=True)
        name, seconds, *rest = job(line, runs=1, **settings)
        times.append(seconds)
    return name, median(times), *rest


def formats():
    for name in ("html", "md", "json", "pdf", "docx", "moodle", "qti", "anki"):
        yield job(f"worksheet {EVERY_TOPIC} -n 20 --lang ko --format {name}", runs=5)
    yield job("worksheet -n 10 --practice", runs=5)
    for name in ("html", "pdf", "docx"):
        yield job(f"exam model-evaluation --versions 30 --lang ko --format {name}", runs=3)


def exams():
    """The whole exams, and a series."""
    for name in ("adsp", "bigdata-analysis", "intro-statistics"):
        yield job(f"exam {name} --lang ko --format html", runs=5)
    yield job("exam bigdata-analysis --lang ko --format pdf", runs=3)
    for name in ("html", "pdf"):
        yield job(f"exam bigdata-analysis --versions 30 --lang ko --format {name}", runs=3)
    job("exam adsp --format json -o earlier", runs=1)
    yield job("exam adsp --after earlier --format html", runs=5)
    yield job("worksheet adsp.2 -n 20", runs=5)
    yield job("drill bigdata-analysis", runs=5)


def scale():
    for count in (30, 300, 3000):
        yield job(f"worksheet -n 20 --versions {count} --seed 1", most=500, runs=1)
    for count in (30, 300, 3000):
        yield job(f"exam model-evaluation --versions {count} --seed 1", most=500, runs=1)
        next(Path("output").rglob("*-record.json")).replace("record.json")
        write_responses("record.json")
        yield job(f"grade record.json {count}-students.csv", most=500, runs=1)
    yield job("render record.json --format html", most=500, runs=1)


def write_data(name, header, row, rows=100_000):
    chance = random.Random(1)
    with Path(name).open("w", encoding="utf-8") as file:
        file.write(header + "\n")
        file.writelines(row(chance) + "\n" for _ in range(rows))


def write_responses(record):
    """A student for each version, who knows two answers in three and guesses the rest."""
    chance, rows = random.Random(1), [["name", "version", *map(str, range(1, 26))]]
    for version in examsmith.read_record(record).versions:
        picks = [
            q.key if chance.random() < 2 / 3 else chance.randrange(4) for q in version.questions
        ]
        rows.append([f"Student {version.label}", version.label, *("ABCD"[i] for i in picks)])
    path = Path(f"{len(rows) - 1}-students.csv")
    path.write_text("\n".join(map(",".join, rows)), encoding="utf-8")

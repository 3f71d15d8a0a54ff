"""The library and the web app, once their imports are done. Needs no network."""

import re
import sqlite3
from contextlib import closing
from io import BytesIO
from pathlib import Path
from statistics import median
from time import perf_counter

from processes import EVERY_TOPIC, write_responses


def timed(name, work, target=None, runs=9):
    work()
    times = []
    for _ in range(runs):
        start = perf_counter()
        work()
        times.append(perf_counter() - start)
    return name, median(times), target, None, None


def request(client, address, form=None, json=None):
    """A GET, or a POST if there is anything to send. An error page must not be timed."""
    method = "GET" if form is None and json is None else "POST"
    sent = {"data": form} if json is None else {"json": json}
    with client.open(address, method=method, **sent) as reply:
        if reply.status_code not in (200, 303):
            raise RuntimeError(f"{address}: {reply.status}")
        reply.get_data()
        return reply


def library():
    import examsmith

    topics = EVERY_TOPIC.split()
    example = {"actual": [12, 25, 35], "predicted": [10, 28, 33]}
    yield timed("`list_questions()`", examsmith.list_questions)
    yield timed("`solve`, with `got`", lambda: examsmith.solve("mse", example, got=7))
    yield timed("`worksheet`, 20 on `mse`", lambda: examsmith.worksheet("mse", n=20))
    yield timed("`exam`: bigdata-analysis", lambda: examsmith.exam("bigdata-analysis"))
    yield timed("`worksheet`, 20 on every topic", lambda: examsmith.worksheet(*topics, n=20))
    yield timed(
        "`worksheet` and `write`, 20 × 30 on every topic",
        lambda: examsmith.write(examsmith.worksheet(*topics, n=20, versions=30)),
        target=20,
        runs=5,
    )


def long_history(path):
    """Real answers over every topic, then the same rows again up to 50,000."""
    import examsmith

    sitting = examsmith.drill(*EVERY_TOPIC.split(), kind=["choice", "concept"], history=path)
    for _ in range(500):
        sitting.next().answer("A")
    with closing(sqlite3.connect(path)) as database, database:
        rows = database.execute("SELECT * FROM answers").fetchall()
        marks = ", ".join("?" * (len(rows[0]) - 1))
        database.executemany(
            f"INSERT INTO answers VALUES (NULL, {marks})", [r[1:] for r in rows] * 99
        )


def web():
    import examsmith
    from examsmith.web.app import create_app

    long_history("history.sqlite")
    client = create_app(history="history.sqlite").test_client()

    def ask(address, form=None):
        send = client.get if form is None else client.post
        reply = send(address, data=form, follow_redirects=True)
        if reply.status_code != 200 or "problem" in (reply.get_json(silent=True) or {}):
            raise RuntimeError(f"{address}: {reply.status}")
        return reply

    drill = ask("/drill", {"topic": EVERY_TOPIC.split(), "kind": "choice"})

    def next_question():
        nonlocal drill
        for action in ("answer", "next"):
            turn = re.search(r'name="turn" value="([^"]+)"', drill.text)[1]
            drill = ask(drill.request.path, {"turn": turn, "do": action, "answer": "A"})

    yield timed("Drill: an answer and the next question, after 50,000", next_question, 0.5, 99)
    yield timed("Progress, after 50,000 answers", lambda: ask("/progress"), 0.5)
    numbers = iter(range(10**6))

    def typed():
        return {"input.actual": [12, 25, 35 + next(numbers)], "input.predicted": [10, 28, 33]}

    update = "/lessons/regression-metrics/update"
    yield timed("Lesson: a recalculation", lambda: ask(update, typed()), 0.5, 49)
    yield timed("Lesson: opening it", lambda: ask("/lessons/clustering-metrics"))
    yield timed("Live page of `silhouette`", lambda: ask("/live/silhouette"), 0.5)
    yield timed("Bank: the list", lambda: ask("/bank"))
    yield timed("Bank: a preview", lambda: ask("/bank/ndcg"))
    (_, record), _ = examsmith.write(examsmith.exam("model-evaluation", versions=30), format="json")
    write_responses(record)
    files = {"record": record, "responses": Path("30-students.csv")}

    def uploads():
        return {name: (BytesIO(path.read_bytes()), path.name) for name, path in files.items()}

    yield timed("Marking 30 students", lambda: ask("/marking", uploads()), runs=3)

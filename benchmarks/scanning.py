"""Scanning: the command's speed, and the reader's accuracy on simulated students' sheets.

The sheets are made in other processes, whose memory is then not counted as the command's.
"""

import io
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from multiprocessing import get_context
from pathlib import Path
from time import perf_counter

import examsmith
import processes
from examsmith.paper.numbering import question_labels

sys.path.append(str(Path(__file__).resolve().parent.parent / "tests"))

FIRST_SEED = 2_000_000  # The reader was tuned on lower seeds.
SHEETS = 1000


def speed():
    """The full certificate exam: 80 questions and a student number on each sheet."""
    for count, target, runs in ((120, 50, 3), (1200, 500, 1)):
        with _pool() as pool:
            pool.submit(write_class, count).result()
        yield processes.job(f"scan record.json {count}-sheets.pdf", target, 500, runs)


def accuracy():
    for kind in ("scanned", "photographed"):
        first = FIRST_SEED + (kind == "photographed")
        start = perf_counter()
        with _pool() as pool:
            seeds = range(first, first + SHEETS, 2)
            counts = sum(pool.map(_simulate, seeds, [kind] * len(seeds), chunksize=25), Counter())
        answers = counts["right"] + counts["doubtful"] + counts["misread"]
        figures = (
            f"{len(seeds)} sheets {kind}: {counts['unread']} unread; of {answers:,} answers, "
            f"{counts['misread']} misread and {counts['doubtful'] / answers:.2%} doubtful; of "
            f"{counts['numbers']} student numbers, {counts['numbers misread']} misread and "
            f"{counts['numbers doubtful']} doubtful"
        )
        yield figures, perf_counter() - start, None, None, None
        is_wrong = counts["misread"] or counts["numbers misread"]
        if is_wrong or counts["doubtful"] > answers / 100 or counts["unread"] > len(seeds) / 100:
            raise SystemExit("MISSED: none misread, and at most 1% doubtful or unread")


def write_class(count):
    import pymupdf
    import simulator
    from examsmith.paper.record import record_chunks

    paper = examsmith.exam("bigdata-analysis", versions=4, seed=1, lang="ko")
    Path("record.json").write_bytes(b"".join(record_chunks(paper)))
    pages = simulator.printed_pages(paper)
    with pymupdf.open() as document:
        for seed in range(count):
            rng = simulator.chance(seed)
            picture, _, _ = simulator.sat(pages[seed % len(pages)], rng)
            simulator.scanned(picture, rng, "plain").save(jpeg := io.BytesIO(), "JPEG")
            page = document.new_page()
            page.insert_image(page.rect, stream=jpeg.getvalue())
        document.save(f"{count}-sheets.pdf")


def _pool():
    return ProcessPoolExecutor(mp_context=get_context("spawn"))


@cache
def _printed():
    """Eighty choices; and every way to answer, named on Letter and unnamed on A4."""
    import simulator
    from printed import every_way, exam, question, words

    plain, ways = question(words("?")), every_way()
    papers = [
        (exam([plain] * 80, lang="ko"), "a4"),
        (exam([*ways, *[plain] * 15, *[ways[4], ways[0]] * 3], students=["Ada"]), "letter"),
        (exam([*ways, *[plain] * 15]), "a4"),
    ]
    return [(paper, simulator.printed_pages(paper, page=size)[0]) for paper, size in papers]


def _simulate(seed, kind):
    import simulator
    from examsmith.scanning.model import PageReading
    from examsmith.scanning.pages import read_pages

    paper, page = _printed()[seed % 3]
    rng = simulator.chance(seed)
    picture, meant, number = simulator.sat(page, rng)
    path = Path(f"{seed}.tiff")
    getattr(simulator, kind)(picture, rng).save(path)
    read, *_ = read_pages(paper, [path])
    path.unlink()
    if type(read) is not PageReading:
        return Counter(unread=1)
    counts = simulator.tally(read, meant, question_labels(paper.versions[0].questions, paper.lang))
    if read.number:
        counts["numbers"] += 1
        counts["numbers doubtful"] += bool(read.number.doubt)
        counts["numbers misread"] += not read.number.doubt and read.number.digits != number
    return counts

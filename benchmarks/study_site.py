"""The study site's four figures. Needs Chromium. See docs/study-site.md.

python benchmarks/study_site.py [FOLDER]    on a site that is built there, or else on a new one
"""

import gzip
import shutil
import sys
import tempfile
import threading
from contextlib import chdir
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import median, quantiles

import processes

BUILD_FLOORS, FIRST_KB, WHOLE_MB, ANSWER_MS = 150, 300, 15, 50
SLOWER = 4
EARLIER_ANSWERS = 5000

# From the tap until the frame with the verdict has been drawn.
TIME_AN_ANSWER = """async (skill) => {
    go(`#practise?skill=${skill}`);
    do await new Promise((resolve) => setTimeout(resolve, 150));
    while (visit.round?.open?.skill !== skill || !$("#question .reply"));
    const option = $(".options button");
    const fields = $$(".reply :is(input, textarea)");
    for (const field of fields) Object.assign(field, { value: "1", checked: true });
    await new Promise(requestAnimationFrame);
    const start = performance.now();
    (option ?? $(".send")).click();
    await new Promise((resolve) => setTimeout(resolve));
    return $(".verdict") && performance.now() - start;
}"""
ADD_ANSWERS = """(count) => store.merge({
    sittings: [],
    answers: Array.from({ length: count }, (_, i) => ({
        id: `a${i}`, time: i, skill: data.skills[i % skills.size][0], question: `q${i}`,
        credit: 1, right: [""], missed: [],
    })),
})"""


def builds():
    yield processes.job("site --lang ko", BUILD_FLOORS, runs=3)
    yield processes.job("site adsp --lang ko", runs=3)
    yield processes.job("site regression", runs=3)


def sizes(folder):
    files = [path.read_bytes() for path in folder.rglob("*") if path.is_file()]
    yield "Files", len(files), None
    yield "The whole site, MB", sum(map(len, files)) / 1e6, None
    yield "The whole site, gzipped, MB", sum(len(gzip.compress(f)) for f in files) / 1e6, WHOLE_MB


def in_a_browser(folder):
    from playwright.sync_api import sync_playwright

    sent = []

    class Host(SimpleHTTPRequestHandler):
        """It compresses nothing, as the plainest hosts."""

        def copyfile(self, source, target):
            sent.append((self.path, target.write(source.read())))

        def log_message(self, *_):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Host, directory=folder))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 360, "height": 740}, service_workers="block")
        page.goto(f"http://127.0.0.1:{server.server_port}/")
        page.click(".next a")
        page.wait_for_selector("#question")
        yield "To the first question, KB", sum(size for _, size in sent) / 1e3, FIRST_KB
        shell = sum(size for path, size in sent if not ("questions-" in path or "math-" in path))
        most = sum(
            max(path.stat().st_size for path in folder.glob(f"files/{stem}-*"))
            for stem in ("questions", "math")
        )
        yield "The same, with the largest file and the font, KB", (shell + most) / 1e3, FIRST_KB

        page.evaluate(ADD_ANSWERS, EARLIER_ANSWERS)
        session = page.context.new_cdp_session(page)
        session.send("Emulation.setCPUThrottlingRate", {"rate": SLOWER})
        times = [
            page.evaluate(TIME_AN_ANSWER, one) for one in page.evaluate("[...skills.keys()]")[::9]
        ]
        yield "An answer, median ms", median(times), ANSWER_MS
        yield "An answer, 95th percentile ms", quantiles(times, n=20)[-1], ANSWER_MS
        browser.close()
    server.shutdown()


def figures(folder):
    if not (folder / "index.html").exists():
        command = [processes.EXAMSMITH, "site", "--lang", "ko", "-o", folder]
        yield "Build, floors", processes.measure(command, 1)[0] / processes.floor(), BUILD_FLOORS
    yield from sizes(folder)
    yield from in_a_browser(folder)


def main(given):
    missed = 0
    with tempfile.TemporaryDirectory() as new, chdir(new):
        print("| Figure | Measured | Target |\n|---|--:|--:|")
        for name, value, target in figures(given or Path(new, "site")):
            missed += (fails := bool(target and value > target))
            print(f"| {name} | {value:.3g} | {target or ''} |" + " MISSED" * fails, flush=True)
    return bool(missed)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve() if sys.argv[1:] else None))

"""Follows the walkthroughs in Chromium, in both languages, and saves their pictures.

.venv/bin/python docs/screenshots.py

It needs what the tests need: Chromium, Korean fonts and their simulated answer sheets.
"""

import logging
import re
import shutil
import sys
import threading
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from unittest.mock import patch

import examsmith
from examsmith.paper.record import read_record
from examsmith.web.app import create_app
from examsmith.wording import say
from PIL import Image, ImageOps
from playwright.sync_api import sync_playwright
from werkzeug.serving import make_server

DOCS = Path(__file__).resolve().parent
sys.path.append(str(DOCS.parent / "tests"))

import simulator  # noqa: E402

SEED = 6
STUDENTS = 20
SAMPLE_CLASS = {"en": ("Sample class", "Student {:02}"), "ko": ("예시 학급", "학생{:02}")}
SITE_EXAM = {"en": "model-evaluation", "ko": "adsp"}
LAPTOP = {"viewport": {"width": 1200, "height": 720}, "device_scale_factor": 1.25}
PHONE = {"viewport": {"width": 360, "height": 660}, "device_scale_factor": 1.25}
SHEET = {"viewport": {"width": 740, "height": 1180}}
SEEDED_SCRIPT = "{ let n = 7; Math.random = () => (n = (n * 48271) % 2147483647) / 2147483647; }"


class Tab:
    """A browser tab, whose controls are found by the keys of their labels in templates/wording."""

    def __init__(self, browser, lang, screen):
        self.lang = lang
        self.page = browser.new_page(locale=lang, reduced_motion="reduce", **screen)
        self.page.set_default_timeout(120_000)
        self.page.add_init_script(SEEDED_SCRIPT)

    def press(self, key, **values):
        name = re.compile("^" + re.escape(say(key, self.lang, **values)))
        link, button = (self.page.get_by_role(role, name=name) for role in ("link", "button"))
        link.or_(button).last.click()

    def field(self, key):
        return self.page.get_by_label(say(key, self.lang), exact=True)

    def download(self, key, folder):
        with self.page.expect_download() as download:
            self.press(key)
        shutil.unpack_archive(download.value.path(), folder, "zip")

    def picture(self, **settings):
        self.page.wait_for_load_state("networkidle")
        self.page.mouse.move(0, 0)
        return Image.open(BytesIO(self.page.screenshot(**settings))).convert("RGB")

    def picture_between(self, top, bottom):
        """From the top of one element to the foot of another, as wide as the page's content."""
        selectors = ("main", top, bottom)
        main, first, last = (self.page.locator(one).first.bounding_box() for one in selectors)
        height = last["y"] + last["height"] - first["y"]
        clip = main | {"y": first["y"] - 10, "height": height + 20}
        return self.picture(clip=clip, full_page=True)


def save(name, lang, *pictures):
    """Side by side, each in a frame, and in few enough colours to keep the file small."""
    framed = [ImageOps.expand(picture, 1, "silver") for picture in pictures]
    gap = 16
    width = sum(picture.width + gap for picture in framed) - gap
    whole, left = Image.new("RGB", (width, framed[0].height), "white"), 0
    for picture in framed:
        whole.paste(picture, (left, 0))
        left += picture.width + gap
    whole = whole.quantize(256, Image.Quantize.MAXCOVERAGE)
    whole.save(DOCS / "images" / f"{name}-{lang}.png", optimize=True)


@contextmanager
def running_app(folder, lang):
    app = create_app(lang=lang, history=folder / "history.sqlite", workspace=folder / "workspace")
    server = make_server("127.0.0.1", 0, app, threaded=True)
    threading.Thread(target=server.serve_forever).start()
    try:
        with patch("secrets.randbits", Random(SEED).getrandbits):  # Seeds and exam codes.
            yield f"http://127.0.0.1:{server.port}/"
    finally:
        server.shutdown()


def scanned_class(folder):
    """A copier's PDF. Half of the class makes the same few mistakes, and one row has two marks."""
    paper = read_record(next(folder.rglob("*-record.json")))
    sheets = simulator.pages_of(next(folder.rglob("*-answer-sheets.pdf")).read_bytes())
    rng, pictures = Random(SEED), []
    for place, (version, sheet) in enumerate(zip(paper.versions, sheets, strict=True)):
        ability, answers = rng.uniform(0.4, 0.9), {}
        for number, question in enumerate(version.questions, 1):
            options = list(enumerate(question.options))
            traps = sorted((one.mistakes, i) for i, one in options if len(one.mistakes) == 1)
            if place % 2 and traps and question.skill in ("mse", "rmse", "precision", "recall"):
                answers[str(number)] = traps[0][1]
            else:
                knows = rng.random() < ability
                answers[str(number)] = question.key if knows else rng.randrange(len(options))
        if place == 2:
            answers["7"] = [0, 2]
        pictures.append(simulator.filled(sheet, answers, pen="pencil", seed=place))
    return simulator.save_pdf(pictures, folder / "scan.pdf")


def teacher(tab, folder):
    page, lang = tab.page, tab.lang
    title, name = SAMPLE_CLASS[lang]
    tab.press("workspace.new_class")
    tab.field("workspace.class_title").fill(title)
    tab.field("workspace.names").fill("\n".join(name.format(n + 1) for n in range(STUDENTS)))
    tab.press("workspace.add_class")

    tab.press("workspace.new_paper")
    tab.press("editor.from_blueprint")
    page.check("[value=model-evaluation]")
    tab.press("web.draw")
    page.wait_for_selector("#finish-button")
    tab.field("editor.class").select_option(index=1)
    tab.field("web.versions").fill("2")
    page.evaluate("document.activeElement.blur(); scrollTo(0, 0)")
    save("editor", lang, tab.picture())
    tab.press("editor.finish")
    tab.download("web.download_zip", folder)

    tab.press("results.scans")
    page.set_input_files("#scans", scanned_class(folder))
    tab.press("scan.read")
    tab.press("scan.settle")
    page.wait_for_selector("#decision")
    save("doubt", lang, tab.picture_between("h1", ".whole-sheet"))
    page.keyboard.press("3")
    tab.press("scan.see_results")
    save("report", lang, tab.picture_between("h1", ".mistakes"))

    tab.press("handing_back.title")
    with page.expect_download():
        tab.press("handing_back.download_pdf")


def publish_site(tab, folder):
    tab.press("roles.site")
    tab.page.check(f"[value={SITE_EXAM[tab.lang]}] >> nth=0")
    tab.field("site.language").select_option(tab.lang)
    tab.download("site.download", folder)
    return next(folder.rglob("index.html"))


def student(tab, index):
    page = tab.page
    page.goto(index.as_uri())
    page.wait_for_selector(".next a")
    pictures = [tab.picture()]

    page.goto(f"{index.as_uri()}#practise?skill=recall&kind=choice")
    key = page.locator(".answer .mark").text_content()
    page.locator(".options button").filter(has_not=page.get_by_text(key, exact=True)).first.click()
    page.wait_for_selector(".news")
    pictures.append(tab.picture())

    page.goto(index.as_uri())
    tab.press("study.mocks")
    page.wait_for_timeout(500)  # The site takes no second tap for 0.4 seconds.
    tab.press("study.mock", number=1)
    page.wait_for_timeout(500)
    tab.press("practice.start")
    page.wait_for_selector("#clock")
    pictures.append(tab.picture())
    save("study-site", tab.lang, *pictures)


def worksheet_and_key(tab, folder):
    examsmith.write(examsmith.worksheet("mse", n=5, seed=SEED, lang=tab.lang), folder)
    pictures = []
    for role in ("worksheet", "key"):
        tab.page.goto(next(folder.rglob(f"*-{role}.html")).as_uri())
        pictures.append(tab.picture())
    save("worksheet", tab.lang, *pictures)


def main():
    logging.getLogger("werkzeug").setLevel(logging.WARNING)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for lang in ("en", "ko"):
            with TemporaryDirectory() as name, running_app(folder := Path(name), lang) as address:
                tab = Tab(browser, lang, LAPTOP)
                tab.page.goto(address)
                teacher(tab, folder / "exam")
                student(Tab(browser, lang, PHONE), publish_site(tab, folder / "site"))
                worksheet_and_key(Tab(browser, lang, SHEET), folder / "worksheet")


if __name__ == "__main__":
    main()

"""The site, the lessons and the practice page in Firefox and in WebKit, the engine of iPhones.

Playwright drives only its own builds of these, so Selenium drives the system's.
"""

import os
from contextlib import ExitStack

import examsmith
import pytest
from pyvirtualdisplay import Display
from selenium import webdriver
from selenium.common.exceptions import WebDriverException
from selenium.webdriver import Keys
from selenium.webdriver.support.ui import WebDriverWait
from systems import gtk_settings_in

# Selenium's WebKitGTK class calls a deprecated part of Selenium.
pytestmark = pytest.mark.filterwarnings("ignore:setting remote_server_addr:DeprecationWarning")

WIDTH, HEIGHT = 360, 740

# Without MathML, or without a font for it, the pieces of a formula stand side by side.
FORMULAS = """
const box = (node) => node.getBoundingClientRect();
const shown = (tag) => [...document.querySelectorAll(tag)].filter((one) => one.checkVisibility());
const isRight = {
    mfrac: ([top, bottom]) => box(top).bottom <= box(bottom).top + 1,
    msup: ([base, power]) => box(power).bottom < box(base).bottom,
    mover: ([base, accent]) => box(base).top - box(accent).top < 8,
    msqrt: ([inside]) => box(inside).left > box(inside.parentNode).left + 4,
};
return {
    wrong: Object.entries(isRight).flatMap(
        ([tag, test]) => shown(tag).filter((one) => !test(one.children)).map((one) => one.outerHTML)
    ),
    fractions: shown("mfrac").length,
};"""
FILL_STORAGE = """for (let size = 1 << 20, key = 0; size; key++) {
    try { localStorage.setItem(key, "x".repeat(size)); } catch { size >>= 1; }
}"""
# A driver clicks on a point, from which a font that loads late could have moved the element.
HAS_SETTLED = """const [element] = arguments;
element.scrollIntoView({ block: "center" });
const before = element.lastPlace;
element.lastPlace = JSON.stringify(element.getBoundingClientRect());
return document.fonts.status === "loaded" && element.lastPlace === before;"""
FONT_IS_LOADED = """return [...document.fonts].some(
    (font) => font.family.includes("Page Math") && font.status === "loaded")"""


def firefox(program, folder, stack):
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr", "firefox")
    options.add_argument("-headless")
    options.enable_bidi = True  # A window cannot be as narrow as a phone, but a viewport can.
    options.set_preference("ui.useOverlayScrollbars", 1)
    service = webdriver.FirefoxService(program("geckodriver"))
    driver = stack.enter_context(webdriver.Firefox(options, service))
    size = {"width": WIDTH, "height": HEIGHT}
    driver.browsing_context.set_viewport(context=driver.current_window_handle, viewport=size)
    return driver


def webkit(program, folder, stack):
    path, _ = program("WebKitWebDriver"), program("Xvfb")
    display = stack.enter_context(Display(manage_global_env=False))
    (folder / "gtk-3.0").mkdir()
    # The toolbar would keep the window wider than a phone.
    (folder / "gtk-3.0" / "gtk.css").write_text("* { min-width: 0; padding: 0; margin: 0; }")
    env = os.environ | gtk_settings_in(folder) | {"DISPLAY": display.new_display_var}
    service = webdriver.WebKitGTKService(path, env=env)
    driver = stack.enter_context(webdriver.WebKitGTK(service=service))
    driver.set_window_size(WIDTH, HEIGHT)
    return driver


class Phone:
    """A student at a browser. Every look at the page waits until it shows what is expected."""

    def __init__(self, driver):
        self.driver, self.run = driver, driver.execute_script

    def until(self, test, what):
        wait = WebDriverWait(self.driver, 30, 0.05, ignored_exceptions=[WebDriverException])
        return wait.until(lambda _: test(), what)

    def find(self, selector, text=""):
        script = """return [...document.querySelectorAll(arguments[0])].find(
            (one) => one.checkVisibility() && one.textContent.includes(arguments[1]))"""
        return self.until(lambda: self.run(script, selector, text), f"no {selector} with {text!r}")

    def press(self, selector, text=""):
        self.find(selector, text).send_keys(Keys.ENTER)

    def tap(self, selector, text=""):
        """It is refused, and tried again, while anything covers the element."""
        element = self.find(selector, text)
        self.until(lambda: self.run(HAS_SETTLED, element), f"{selector} keeps moving")
        self.until(lambda: element.click() or True, f"{selector} is covered")

    def reload(self):
        """As a student does. The driver's own reload bypasses Firefox's service worker."""
        self.run("document.body.id = 'before'; location.reload()")
        self.find("body:not(#before)")

    def text(self, selector):
        return self.run("return document.querySelector(arguments[0]).textContent", selector)

    def pick(self, is_right):
        self.find(".options button")
        place = "ABCD".index(self.text(".answer .mark"))
        self.press(f".options li:nth-child({(place + (not is_right)) % 4 + 1}) button")

    def assert_fits(self):
        widths = "const { clientWidth, scrollWidth } = document.documentElement;"
        assert self.run(f"{widths} return [clientWidth, scrollWidth]") == [WIDTH, WIDTH]

    def assert_typeset(self):
        self.until(lambda: self.run(FONT_IS_LOADED), "the font of formulas has not loaded")
        self.until(lambda: self.run(FORMULAS)["fractions"], "no fraction is shown")
        assert self.run(FORMULAS)["wrong"] == []
        self.assert_fits()


@pytest.fixture(scope="module", params=[firefox, webkit])
def phone(request, program, tmp_path_factory):
    with ExitStack() as stack:
        yield Phone(request.param(program, tmp_path_factory.mktemp("browser"), stack))


def test_a_miss_is_typeset_kept_through_a_reload_and_cleared_from_the_notebook(phone, host):
    phone.driver.get(host.url + "#practise?skill=mse&kind=number")
    phone.tap("#hint")
    phone.find(".step.hint", "Hint 1")
    phone.find("#typed").send_keys("-98765")
    phone.tap(".send")
    phone.find(".outcome", "Not right.")
    phone.assert_typeset()
    phone.driver.get(host.url + "index.html#notebook")
    phone.find("#percent", "1")
    phone.assert_fits()

    phone.driver.get(host.url + "#practise?skill=mse&kind=choice")
    phone.pick(True)
    phone.find(".news", "once more")
    phone.driver.get(host.url + "index.html#practise?skill=mse&kind=number")
    phone.find("#typed").send_keys(phone.text(".answer strong"), Keys.ENTER)
    phone.find(".outcome", "Right.")
    phone.driver.get(host.url + "#notebook")
    phone.find("#percent", "0")


def test_storage_that_is_really_full_is_told(phone, host):
    phone.driver.get(host.url + "#practise?skill=mse&kind=choice")
    phone.run(FILL_STORAGE)
    phone.pick(False)
    phone.find("#unsaved", "full")
    phone.run("localStorage.clear()")


def test_a_mock_exam_is_sat_offline_through_a_reload_and_marked(phone, host):
    phone.driver.get(host.url)
    phone.find(".next")
    phone.assert_fits()
    phone.press(".next a")  # The first question starts the download.
    phone.find("#question")
    phone.driver.back()
    phone.find("#offline.ready")
    host.is_down = True
    phone.driver.get(host.url + "index.html#rules?exam=quiz&number=1")
    phone.tap("#start")
    for number, is_right in enumerate([True, True, False], 1):
        phone.find("#heading", f"Question {number}")
        phone.pick(is_right)
        phone.press("#next")
    phone.tap("#flag")
    phone.reload()
    phone.find("#answered", "3/5")
    phone.tap("#map")
    phone.find("#sheet [aria-label='Question 4 Flagged.']")
    phone.assert_fits()
    phone.tap("#sheet [aria-label='Close']")
    phone.tap("#hand-in")
    phone.tap("#confirmed")
    phone.find("#percent", "40%")
    phone.find(".standings li:has(.below)", "Ideas")
    phone.assert_fits()
    phone.driver.get(host.url + "#progress")
    phone.find("#screen", "Answers in all: 3.")
    phone.assert_fits()
    phone.driver.get(host.url + "#lessons")
    phone.tap(".rows a")
    phone.find("#stop")
    phone.assert_typeset()


def test_a_saved_lesson_is_typeset_and_its_slider_and_question_work(phone, cli, tmp_path):
    cli("lesson", "regression-metrics", "--lang", "ko")
    phone.driver.get(next(tmp_path.glob("output/*.html")).as_uri())
    phone.assert_typeset()
    before = phone.text("#stop-label")
    phone.find("#stop").send_keys(Keys.END)
    phone.until(lambda: phone.text("#stop-label") != before, "the slider changes nothing")
    phone.tap(".quiz .options button")
    phone.find(".quiz .verdict")
    phone.assert_typeset()


def test_the_practice_page_marks_an_answer_and_keeps_it(phone, tmp_path):
    paper = examsmith.worksheet("rmse", n=2, kind="choice", seed=1, lang="ko")
    [(_, path), *_] = examsmith.write(paper, tmp_path, format="practice")
    key = [option.correct for option in paper.versions[0].questions[0].options].index(True)
    phone.driver.get(path.as_uri())
    phone.tap(f".options li:nth-child({key + 1}) button")
    phone.find(".outcome", "정답입니다.")
    phone.reload()
    phone.find(".outcome", "정답입니다.")
    phone.assert_typeset()

import gc
import os
import shutil
import tempfile
from pathlib import Path

import pytest
import term
from click.testing import CliRunner
from examsmith.cli import main
from examsmith.private import questions_folder
from examsmith.web.app import create_app
from examsmith.workspace.database import Workspace
from hypothesis import HealthCheck, settings
from platformdirs import user_cache_path, user_data_path
from serving import ENTRANCES
from systems import cache_in, data_in

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")


def pytest_configure(config):
    """No test uses the real user's data or cache, or depends on their locale.

    It is no fixture, since some test modules read the bank as they are imported.
    """
    config.home = Path(tempfile.mkdtemp(prefix="examsmith-tests-")).resolve()
    config.add_cleanup(lambda: shutil.rmtree(config.home, ignore_errors=True))
    os.environ.update(cache_in(config.home / "cache") | data_in(config.home / "data"))
    os.environ.update(LC_ALL="C.UTF-8", PYTHONIOENCODING="utf-8")
    if not all(path.is_relative_to(config.home) for path in (user_data_path(), user_cache_path())):
        raise pytest.UsageError("This platformdirs would use your own data folder. Upgrade it.")


def pytest_collection_finish():
    """As the command line does, look for cycles seldom, and never among what has been imported."""
    gc.freeze()
    gc.set_threshold(150_000, 20, 20)


@pytest.fixture(autouse=True)
def _empty_default_bank():
    """Every command finds this folder, so what one test leaves there would reach the next."""
    folder = questions_folder()
    yield
    shutil.rmtree(folder, ignore_errors=True)


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """Runs a command line in an empty folder, and checks its exit code."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, code=0, input=None):
        result = CliRunner().invoke(main, [*map(str, arguments)], input, catch_exceptions=False)
        assert result.exit_code == code, result.output
        return result

    return run


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path / "workspace")


@pytest.fixture(scope="session")
def _term(tmp_path_factory):
    term.fill(filled := Workspace(tmp_path_factory.mktemp("term")))
    return filled.folder


@pytest.fixture
def filled(workspace, _term):
    """That workspace, with what `term.fill` puts in."""
    shutil.copytree(_term, workspace.folder)
    return workspace


@pytest.fixture
def client(workspace, tmp_path):
    """The web app on that workspace, without a server."""
    return create_app(history=tmp_path / "history.sqlite", workspace=workspace.folder).test_client()


@pytest.fixture(scope="session")
def program():
    """Finds a program on PATH. A test that needs a missing one is skipped, but never in CI."""

    def find(*names):
        if path := next(filter(None, map(shutil.which, names)), None):
            return path
        assert not os.environ.get("CI"), f"{names[0]} is not installed"
        return pytest.skip(f"needs {names[0]}")

    return find


# Chromium heeds only the last --disable-features, so ours has to repeat Playwright's.
UNWANTED_FEATURES = (
    # Pages behind the address bar, which take most of a second to load in every new window.
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,"
    # Playwright's.
    "AimEnabled,AvoidCorsURLLoaderRestartOnRedirect,AvoidUnnecessaryBeforeUnloadCheckSync,"
    "DestroyProfileOnBrowserClose,HttpsFirstBalancedModeAutoEnable,HttpsUpgrades,LensOverlay,"
    "MediaRouter,NetworkTimeServiceQuerying,OptimizationHints,PaintHolding,PreconnectToSearch,"
    "SuppressFullscreenFromUnfocusedView,TcpPortRandomizationWin,ThirdPartyStoragePartitioning"
)


@pytest.fixture(scope="session")
def browser(program):
    from playwright.sync_api import sync_playwright

    path = program("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(
            executable_path=path, args=[f"--disable-features={UNWANTED_FEATURES}"]
        )
        yield chromium
        chromium.close()


# After each tap, a page ignores taps for 0.4 s. Only tests that use `double_tap` wait for that.
SKIP_GUARD = """addEventListener("animationstart", ({ target }) => {
    if (target.id !== "tap-guard" || window.keepsGuard) return;
    for (const one of target.getAnimations()) one.finish();
})"""


@pytest.fixture
def page(browser):
    """A page at phone width. The test fails on a script error or a request to another host."""
    context = browser.new_context(viewport={"width": 360, "height": 740})
    context.add_init_script(SKIP_GUARD)
    opened, faults = context.new_page(), []
    local = ("file:", "data:", "blob:", "http://127.0.0.1:")
    context.on("request", lambda r: r.url.startswith(local) or faults.append(r.url))
    opened.on("pageerror", faults.append)
    for entrance in ENTRANCES:
        context.request.get(entrance)
    yield opened
    context.close()
    assert not faults


# Stops the clock of the guard against double taps, so that no test depends on the machine's speed.
HOLD_GUARD = """window.keepsGuard = true;
addEventListener("animationstart", () => {
    if (!sessionStorage.hold) return;
    for (const one of document.getAnimations()) { one.pause(); one.currentTime = 250; }
    sessionStorage.hold = "held";
})"""


@pytest.fixture
def double_tap(page):
    """Taps a button and then, 250 ms later, whatever the selector `landing` now finds."""

    page.add_init_script(HOLD_GUARD)

    def tap(button, landing):
        page.locator("#tap-guard").wait_for(state="hidden")
        page.evaluate("sessionStorage.hold = 'next'")
        button.click()
        page.wait_for_function("() => sessionStorage.hold === 'held'")
        box = page.locator(landing).first.bounding_box()
        assert 0 < box["y"] < page.viewport_size["height"] - 10
        page.mouse.click(box["x"] + 10, box["y"] + 10)
        page.evaluate("delete sessionStorage.hold")
        page.evaluate("document.getAnimations().forEach((one) => one.finish())")

    return tap

"""Checks that every page of ours has to pass."""

from axe_playwright_python.sync_playwright import Axe


def assert_usable(page):
    """It fits the width of the screen, and axe-core finds nothing serious."""
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    violations = Axe().run(page).response["violations"]
    serious = [v for v in violations if v["impact"] in ("serious", "critical")]
    assert not serious, [(v["id"], v["nodes"][0]["html"][:200]) for v in serious]

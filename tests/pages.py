"""Checks that every page of ours has to pass."""

from axe_playwright_python.sync_playwright import Axe

# axe-core spends a third of its time parsing the same few colours, again for each element.
PARSE_COLOURS_ONCE = """;{
    const { prototype } = axe.commons.color.Color, parse = prototype.parseString, seen = new Map();
    prototype.parseString = function (text) {
        if (!seen.has(text)) seen.set(text, parse.call({}, text));
        return Object.assign(this, seen.get(text));
    };
} undefined"""
AXE = Axe(Axe().axe_script + PARSE_COLOURS_ONCE)


def assert_usable(page):
    """It fits the width of the screen, and axe-core finds nothing serious."""
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    violations = AXE.run(page).response["violations"]
    serious = [v for v in violations if v["impact"] in ("serious", "critical")]
    assert not serious, [(v["id"], v["nodes"][0]["html"][:200]) for v in serious]

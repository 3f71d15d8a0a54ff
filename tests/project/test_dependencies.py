"""Each dependency has its reason written down, and is imported only by the jobs that need it."""

import re
import subprocess
import sys
import tomllib
from importlib.metadata import distributions
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]
RENAMED = {"pillow": "PIL", "zxing-cpp": "zxingcpp"}  # Their modules have other names.
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
NAMES = [re.match(r"[\w-]+", line)[0] for line in PROJECT["dependencies"]]
MODULES = {RENAMED.get(name, name.replace("-", "_")) for name in NAMES}
CORE = {"click", "gmpy2", "msgspec", "platformdirs", "pyromark", "rtoml"}
PAGES = CORE | {"jinja2", "math_core"}


def imported_by(folder, *arguments):
    command = [sys.executable, "-X", "importtime", *arguments]
    report = subprocess.run(command, cwd=folder, capture_output=True, check=True).stderr
    return MODULES & set(re.findall(r"(?m)\| +(\w+)", report.decode(errors="replace")))


def test_the_architecture_page_gives_a_reason_for_each():
    page = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
    table = page.partition("## Dependencies")[2].partition("\n## ")[0]
    first_cells = " ".join(re.findall(r"(?m)^\|([^|]+)", table))
    assert sorted(re.findall(r"`([\w-]+)`", first_cells)) == sorted(NAMES)


def test_all_that_a_pinned_package_needs_on_windows_is_pinned():
    """`.ci/windows` installs the pins and nothing else."""
    text = (ROOT / "constraints.txt").read_text(encoding="utf-8")
    pins = {canonicalize_name(name): pin for name, pin in re.findall(r"(?m)^(\S+)==(\S+)", text)}
    windows = {"os_name": "nt", "sys_platform": "win32", "platform_system": "Windows"}
    needed = {
        canonicalize_name(need.name)
        for package in distributions()
        if pins.get(canonicalize_name(package.name)) == package.version
        for need in map(Requirement, package.requires or ())
        if not need.marker or need.marker.evaluate(windows)
    }
    assert needed and needed - pins.keys() == set()


def test_importing_the_library_imports_none(tmp_path):
    assert imported_by(tmp_path, "-c", "import examsmith") == set()


@pytest.mark.parametrize(
    ("line", "allowed"),
    [
        ("--help", {"click", "rtoml"}),
        ("list", CORE),
        ("worksheet mse -n 2", PAGES | {"xlsxwriter"}),
        ("worksheet mse -n 2 --format pdf", PAGES | {"typst", "pylopdf_fonts_ko"}),
    ],
)
def test_a_command_imports_only_what_it_needs(tmp_path, line, allowed):
    assert {"click"} <= imported_by(tmp_path, "-m", "examsmith", *line.split()) <= allowed


def test_the_web_app_starts_without_what_only_some_pages_need(tmp_path):
    code = "from examsmith.web.app import create_app; create_app().test_client().get('/')"
    assert {"flask"} <= imported_by(tmp_path, "-c", code) <= PAGES | {"flask", "fsrs"}

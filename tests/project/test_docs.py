"""The manual says what the product does: its commands run, and its generated pages are current."""

import re
import runpy
import shlex
import shutil
import tomllib
from pathlib import Path
from statistics import NormalDist

import click
import examsmith
import openpyxl
import pytest
from examsmith.bank.catalogue import built_in_bank
from examsmith.cli import main

ROOT = Path(__file__).parents[2]
PAGES = [*sorted(ROOT.glob("README*.md")), *sorted(ROOT.glob("docs/**/*.md"))]
GUIDES = [
    *("teacher", "teacher.ko", "student", "student.ko", "teaching", "homework", "exams", "editor"),
    *("web-app", "marking", "scanning", "handing-back", "printing", "own-numbers", "studying"),
    *("lessons", "study-site"),
]


def read(path):
    return path.read_text(encoding="utf-8")


def blocks(path):
    """Each fenced block's language, the file name after it if any, and its text."""
    return re.findall(r"(?ms)^```(\w+) ?(\S*)\n(.*?)^```", read(path))


def prepare_what_the_reader_brings():
    shutil.copytree(ROOT / "docs" / "examples", "docs/examples")
    book = openpyxl.Workbook()
    for row in (["이름"], ["김하나"], ["이두리"]):
        book.active.append(row)
    book.save("class.xlsx")
    rows = [["name", *map(str, range(1, 26))], ["Ann Lee", *"1" * 25], ["김민수", *"2" * 25]]
    Path("answers.csv").write_text("\n".join(map(",".join, rows)), encoding="utf-8")


def after_the_exam(line):
    """The line with NAME filled in, once the responses sheet is."""
    [sheet] = Path("output").glob("*/teacher/*-responses.xlsx")
    book = openpyxl.load_workbook(sheet)
    for row in book.active.iter_rows(min_row=2):
        row[-1].value = "1"
    book.save(sheet)
    return line.replace("NAME", sheet.parent.parent.name)


@pytest.mark.parametrize(
    "path",
    [page for page in PAGES if {"sh", "python"} & {block[0] for block in blocks(page)}],
    ids=lambda path: path.relative_to(ROOT).as_posix(),
)
def test_the_commands_and_programs_of_a_page_run(cli, path):
    prepare_what_the_reader_brings()
    for language, name, text in blocks(path):
        if name:
            Path(name).write_text(text, encoding="utf-8")
        if language == "python":
            Path("example.py").write_text(text, encoding="utf-8")
            runpy.run_path("example.py")
        for line in text.splitlines() if language == "sh" else ():
            words = shlex.split(after_the_exam(line) if "NAME" in line else line, comments=True)
            command, *arguments = words[2 if words[1] == "run.py" else 1 :]
            if command == "serve":  # It never ends; the web app's own tests start it.
                main.get_command(click.Context(main), command).make_context(command, arguments)
            elif command not in ("test", "bench"):
                assert cli(command, *arguments, input="q\n").output


def test_the_guides_examples_pass_check(tmp_path):
    story, parts, fixed, _ = (
        text
        for language, _, text in blocks(ROOT / "docs/writing-questions.md")
        if language == "toml"
    )
    for name, text in (("cafe", story), ("homework", story + parts), ("quiz", fixed)):
        (tmp_path / f"{name}.toml").write_text(text, encoding="utf-8")
    report = examsmith.check(str(ROOT / "docs/examples"), str(tmp_path), draws=400)
    assert report.problems == []
    assert len({trial.skill.partition(".")[0] for trial in report.trials}) == 6


def test_the_guide_has_a_normal_probability_question_in_15_lines(tmp_path):
    guide = blocks(ROOT / "docs/writing-questions.md")
    [text] = [text for _, _, text in guide if "normal_cdf" in text]
    assert len(text.splitlines()) <= 15
    (tmp_path / "flour.toml").write_text(text, encoding="utf-8")
    assert examsmith.check(str(tmp_path), draws=400).problems == []
    for question in examsmith.worksheet("flour", bank=tmp_path, n=5, seed=1).versions[0].questions:
        given = question.data
        normal = NormalDist(given["mean"], given["sd"])
        assert question.answer.text == f"{normal.cdf(given['x']):.4f}"
        assert "Standard normal table" in question.stem


def test_generated_pages_are_current():
    pages = dict(runpy.run_path(str(ROOT / "docs" / "generate.py"))["pages"]())
    assert set(ROOT.glob("output/sample/**/*.*")) <= pages.keys()
    for path, content in pages.items():
        assert path.read_bytes() == content, "run: python docs/generate.py"


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.relative_to(ROOT).as_posix())
def test_links_lead_somewhere(path):
    prose = re.sub(r"(?s)```.*?```|`[^`]*`", "", read(path))
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        linked = path.parent / target if target else path
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", read(linked).lower())
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]


@pytest.mark.parametrize("path", [ROOT / "docs" / f"{name}.md" for name in GUIDES], ids=GUIDES)
def test_what_a_guide_has_in_bold_is_a_label_on_the_screen(path):
    lang = "ko" if path.name.endswith(".ko.md") else "en"
    labels = {
        texts[lang].replace("{{ count }}", "10")
        for file in ROOT.glob("templates/wording/*.toml")
        for texts in tomllib.loads(read(file)).values()
    }
    named = set(re.findall(r"\*\*(.+?)\*\*", read(path)))
    assert named
    assert named - labels == set()


def test_the_readmes_count_the_bank_rightly():
    specs = [built_in_bank().file(name).spec for name in built_in_bank().paths]
    calculations, pairs = sum(s.calculates for s in specs), sum(len(s.statements) for s in specs)
    assert f"{calculations} calculations and {pairs} pairs" in read(ROOT / "README.md")
    assert f"계산 {calculations}종과 개념 진술 {pairs}쌍" in read(ROOT / "README.ko.md")

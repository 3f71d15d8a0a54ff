import re
import subprocess
import zipfile
from collections import Counter
from unicodedata import normalize

import docx
import examsmith
import printed
import pymupdf
import pytest
from examsmith.document.tree import Figure, Picture
from examsmith.errors import UserError
from lxml import etree
from printed import MARKUP, exam, numbered, pages, question, sheet, words, written

NAMES = ["Ada", "Bo", "Cy"]
# As when printing. An export leaves out the blank backs of sheets unless it is told not to.
WITH_BLANKS = 'pdf:writer_pdf_Export:{"IsSkipEmptyPages":{"type":"boolean","value":"false"}}'


@pytest.fixture(scope="module")
def opened(program, tmp_path_factory):
    """Documents as LibreOffice prints them. It starts slowly, so it is run once."""
    soffice, folder = program("soffice"), tmp_path_factory.mktemp("office")
    roster = exam(*([question(*[words("line")] * n)] for n in (1, 120, 1)), students=NAMES)
    documents = {
        "formulas": (sheet(printed.with_formulas()), "worksheet"),
        "solved": (examsmith.worksheet("mse", n=3, seed=1, lang="ko"), "key"),
        "breaks": (exam(numbered(40)), "papers"),
        "oversized": (exam(printed.oversized()), "papers"),
        "roster": (roster, "papers"),
        "sheets": (roster, "answer-sheets"),
        "ways": (exam(printed.every_way()), "answer-sheets"),
        "twenty-en": (examsmith.worksheet("mse", n=20, seed=4, lang="en"), "worksheet"),
        "twenty-ko": (examsmith.worksheet("mse", n=20, seed=5, lang="ko"), "worksheet"),
        "key": (printed.big_class("en"), "key"),
    }
    sources = [
        printed.only(role, paper, folder, "docx", "letter").rename(folder / f"{name}.docx")
        for name, (paper, role) in documents.items()
    ]
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = [soffice, profile, "--headless", "--convert-to", WITH_BLANKS, "--outdir", folder]
    subprocess.run([*command, *sources], check=True, capture_output=True)
    return {name: folder / f"{name}.pdf" for name in documents}


def test_libreoffice_shows_every_formula(opened):
    text = " ".join(pages(opened["formulas"])).partition("Date")[2]
    assert not set(text + " ".join(pages(opened["solved"]))) & set("¿❑")  # Its marks for errors.
    shown = re.split(r"A\. 11 B\. 22 C\. 33 D\. 44", text)[:-1]
    assert len(shown) == 2 * len(printed.FORMULAS)
    expected = normalize("NFKC", "".join(printed.FORMULAS.values()) * 2)
    assert not Counter(expected) - Counter(normalize("NFKC", "".join(shown)))


def test_libreoffice_keeps_questions_whole_and_loses_nothing(opened):
    printed.assert_unsplit(opened["breaks"], 40, 2)
    printed.assert_nothing_lost(opened["oversized"])


def test_libreoffice_starts_each_paper_on_a_fresh_sheet(opened):
    texts = pages(opened["roster"])
    for start, label in zip(printed.assert_fresh_sheets(texts, NAMES), "ABC", strict=True):
        own = [text for text in texts if f"Version {label} · K7M2QX" in text]
        assert f"Version {label} · K7M2QX 1 of {len(own)}" in texts[start]
    assert printed.assert_fresh_sheets(pages(opened["sheets"]), NAMES) == [0, 2, 4]


def test_libreoffice_shows_the_key_of_a_class_on_one_page(opened):
    [text] = pages(opened["key"])
    printed.assert_whole_key(text)


def test_libreoffice_lines_up_the_bubbles(opened):
    printed.assert_bubbles_line_up(opened["ways"])


def test_libreoffice_fits_twenty_short_questions_on_four_pages(opened):
    assert len(pages(opened["twenty-en"])) <= 4 and len(pages(opened["twenty-ko"])) <= 4


def test_only_a_paper_that_barely_spills_is_tightened(tmp_path):
    def styles(count):
        paper = sheet([question(words("?"))] * count)
        document = docx.Document(printed.only("worksheet", paper, tmp_path / str(count), "docx"))
        used = set(document.element.xpath("//w:pStyle/@w:val"))
        assert used <= {style.style_id for style in document.styles}
        return used

    assert "QuestionTight" in styles(31) and "QuestionTight" not in styles(10)


def test_it_is_editable_and_the_same_each_time(cli, tmp_path):
    command = ("worksheet", "mse", "-n", 6, "--seed", 1, "--format", "docx")
    cli(*command)
    cli(*command)  # A file that differed from the first run's would be a conflict.
    [path] = tmp_path.glob("output/*-key.docx")
    document = docx.Document(path)
    used = set(document.element.xpath("//w:pStyle/@w:val|//w:rStyle/@w:val|//w:tblStyle/@w:val"))
    assert {"Question", "Heading1"} <= used <= {style.style_id for style in document.styles}
    assert document.element.xpath("//m:oMath//m:f") and document.tables
    with zipfile.ZipFile(path) as archive:
        assert {entry.date_time for entry in archive.infolist()} == {(1980, 1, 1, 0, 0, 0)}


def test_markup_and_control_characters_stay_text(tmp_path):
    asked = question(words(MARKUP + "\x01"))
    files = written(exam([asked], title=MARKUP, students=[MARKUP], note=MARKUP), tmp_path, "docx")
    for role in ("papers", "answer-sheets", "key", "solutions"):
        with zipfile.ZipFile(files[role]) as archive:
            assert all(etree.fromstring(archive.read(n)) is not None for n in archive.namelist())
        document = docx.Document(files[role])
        assert document.paragraphs[0].text.startswith(MARKUP)
        assert document.core_properties.title.startswith(MARKUP)
    paper = docx.Document(files["papers"])
    assert paper.tables[0].cell(0, 1).text == MARKUP
    assert paper.element.xpath("//w:cols/@w:num") == ["1", "2"]


def bars(label):
    return Figure("bars", {"names": [label, "b"], "values": [1, 2]}, "Two <bars>")


def test_figures_and_pictures_are_images_with_alt_text(tmp_path):
    grey = pymupdf.Pixmap(pymupdf.csRGB, (0, 0, 3000, 300), False)
    grey.clear_with(90)
    asked = question(bars("평균"), Picture("image/jpeg", grey.tobytes("jpeg"), "Grey"))
    document = docx.Document(written(sheet([asked], [asked]), tmp_path, "docx")["worksheet"])
    assert document.element.xpath("//wp:docPr/@descr") == ["Two <bars>", "Grey"] * 2
    figure, picture = (part.image for part in document.part.package.image_parts)
    assert (figure.content_type, picture.content_type) == ("image/png", "image/jpeg")
    assert not pymupdf.Pixmap(figure.blob).is_unicolor
    shown = document.inline_shapes[1]
    assert shown.width.mm < 182 and shown.width / shown.height == pytest.approx(10, rel=0.01)


@pytest.mark.parametrize(
    ("block", "message"), [(bars("😀"), "U\\+1F600"), (Picture("image/png", b"none", "Map"), "Map")]
)
def test_an_image_that_cannot_be_shown_is_an_error(tmp_path, block, message):
    with pytest.raises(UserError, match=message):
        written(sheet([question(block)]), tmp_path, "docx")

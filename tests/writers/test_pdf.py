import re
from collections import Counter
from unicodedata import normalize

import examsmith
import printed
import pymupdf
import pytest
from examsmith.document.tree import Box, Formula, Math, Paragraph, Picture, Styled
from examsmith.errors import UserError
from examsmith.writers.pdf import paper as pdf_paper
from hypothesis import given, settings
from hypothesis import strategies as st
from printed import MARKUP, exam, numbered, pages, question, sheet, words, written


def test_a_worksheet_and_its_key_from_the_command_line(cli, tmp_path):
    command = ("worksheet", "mse", "-n", 20, "--kind", "number", "--seed", 7, "--format", "pdf")
    cli(*command)
    cli(*command)  # A file that differed from the first run's would be a conflict.
    questions = examsmith.worksheet("mse", n=20, kind="number", seed=7).versions[0].questions
    [key], [worksheet] = tmp_path.glob("output/*-key.pdf"), tmp_path.glob("output/*-worksheet.pdf")
    answers = [q.answer.text for q in questions]
    assert " ".join(answers[:10]) in pages(key)[0] and " ".join(answers[10:]) in pages(key)[0]
    assert re.findall(r"Answer ([\d.]+)", " ".join(pages(key))) == answers
    assert re.search(r"Name Date 1\.", pages(worksheet)[0])


@pytest.mark.parametrize(("page", "size"), [("a4", (595, 842)), ("letter", (612, 792))])
def test_page_size_and_embedded_fonts(tmp_path, page, size):
    path = written(sheet([question(words("평균"))]), tmp_path, "pdf", page=page)["worksheet"]
    with pymupdf.open(path) as document:
        assert tuple(map(round, document[0].rect[2:])) == size
        fonts = document[0].get_fonts()
        assert all(document.extract_font(font[0])[3] for font in fonts)
        assert all(re.search("Noto(Sans|Serif)KR|Libertinus", font[3]) for font in fonts)


def test_markup_stays_text(tmp_path):
    asked = question(words(MARKUP), options=(MARKUP, "b", "c", "d"))
    files = written(exam([asked], title=MARKUP, students=[MARKUP], note=MARKUP), tmp_path, "pdf")
    assert pages(files["papers"])[0].count(MARKUP) == 5
    for role in ("answer-sheets", "key", "solutions"):
        assert MARKUP in pages(files[role])[0]
    with pymupdf.open(files["papers"]) as document:
        assert document.metadata["title"] == MARKUP


@settings(max_examples=15)
@given(st.text('#$"\\{}[]()/*_`<>@=;:u0a', min_size=1, max_size=20))
def test_no_text_is_read_as_typst(tmp_path, text):
    files = written(sheet([question(words(f"x{text}x"))]), tmp_path, "pdf", force=True)
    assert f"x{text}x" in pages(files["worksheet"])[0]


def test_no_question_is_split(tmp_path):
    printed.assert_unsplit(written(sheet(numbered(40)), tmp_path / "1", "pdf")["worksheet"], 40, 1)
    printed.assert_unsplit(written(exam(numbered(40)), tmp_path / "2", "pdf")["papers"], 40, 2)


@pytest.mark.parametrize("batch", [1, 10**9])
def test_each_paper_starts_a_sheet_and_counts_its_own_pages(tmp_path, monkeypatch, batch):
    monkeypatch.setattr(pdf_paper, "BATCH", batch)
    names = ["Ada", "Bo", "Cy", "Di"]
    lengths = (1, 60, 130, 1)
    versions = [[question(*[words("line")] * length)] * 2 for length in lengths]
    reports = []
    files = written(
        exam(*versions, students=names), tmp_path, "pdf", progress=lambda *r: reports.append(r)
    )
    texts = pages(files["papers"])
    for start, label in zip(printed.assert_fresh_sheets(texts, names), "ABCD", strict=True):
        own = [i for i, text in enumerate(texts) if f"Version {label} · K7M2QX" in text]
        assert [texts[i].split()[-3:] for i in own] == [
            [str(i - start + 1), "of", str(len(own))] for i in own
        ]
    assert "" in texts[:-1]
    assert printed.assert_fresh_sheets(pages(files["answer-sheets"]), names) == [0, 2, 4, 6]
    assert reports == [(done, 12) for done in range(1, 13)]


def test_what_is_too_tall_or_wide_is_all_there(tmp_path):
    path = written(exam(printed.oversized()), tmp_path, "pdf")["papers"]
    printed.assert_nothing_lost(path)
    assert "7019) ÷ 2" in re.sub(" *÷ *", " ÷ ", " ".join(pages(path)))


def test_a_fraction_written_along_the_line_keeps_its_meaning(tmp_path):
    top = "+".join(["1000"] * 20)
    asked = question(Formula((rf"\ln\frac{{{top}}}{{3-1}}",)))
    text = pages(written(sheet([asked]), tmp_path, "pdf")["worksheet"])[0]
    assert f"ln(({top})÷(3−1))" in text.replace(" ", "")


def test_formulas_show_every_symbol(tmp_path):
    path = written(sheet(printed.with_formulas()), tmp_path, "pdf")["worksheet"]
    shown = re.findall(r"\d+\. (.*?) Ⓐ", " ".join(pages(path)).partition("Date")[2])
    for text, expected in zip(shown, [*printed.FORMULAS.values()] * 2, strict=True):
        assert not Counter(normalize("NFKD", expected)) - Counter(normalize("NFKD", text)), text


def test_a_fraction_is_stacked_and_a_power_raised(tmp_path):
    asked = question(Formula((r"\frac{71}{83} + 95^{64}",)))
    with pymupdf.open(written(sheet([asked]), tmp_path, "pdf")["worksheet"]) as document:
        top, bottom, base, power = (document[0].search_for(n)[0] for n in ("71", "83", "95", "64"))
    assert top.x0 == pytest.approx(bottom.x0, abs=1) and top.y0 < base.y0 < bottom.y0
    assert power.x0 > base.x0 and power.y1 < base.y1 and power.width < base.width


def test_korean_breaks_between_words_and_shows_its_bold(tmp_path):
    sentence = "평균제곱오차는 실제값과 예측값의 차이를 제곱하여 평균한 값이다. " * 6
    line = (sentence, Math("n"), "으로 옳지 ", Styled("stress", "않은"), " 것은?")
    path = written(exam([question(Paragraph(line))], lang="ko"), tmp_path, "pdf")["papers"]
    with pymupdf.open(path) as document:
        page = document[0]
        assert sentence in " ".join(page.get_text().split())
        assert len({round(box.y0) for box in page.search_for("예측값의")}) > 3
        outlined = [span for span in page.get_texttrace() if span["type"] == 1]
        assert "않은" in ["".join(chr(char[0]) for char in span["chars"]) for span in outlined]
        word = page.search_for("않은")[-1]
        rules = [drawing["rect"] for drawing in page.get_drawings()]
        assert any(abs(r.x0 - word.x0) + abs(r.x1 - word.x1) + r.height < 1 for r in rules)


@pytest.mark.parametrize("block", [words("Smile 😀 now"), Formula((r"\text{😀}",))])
def test_a_missing_glyph_is_named_and_nothing_is_written(tmp_path, block):
    with pytest.raises(UserError, match=r"😀 \(U\+1F600 GRINNING FACE\)"):
        written(sheet([question(block)]), tmp_path, "pdf")
    assert not list(tmp_path.iterdir())


def test_pictures(tmp_path):
    png = pymupdf.Pixmap(pymupdf.csRGB, (0, 0, 3000, 300), False)
    png.clear_with(90)
    asked = question(Picture("image/png", png.tobytes(), "grey"))
    with pymupdf.open(written(exam([asked]), tmp_path, "pdf")["papers"]) as document:
        [image] = document[0].get_image_info()
    box = pymupdf.Rect(image["bbox"])
    assert box.x1 < 595 / 2 and box.width / box.height == pytest.approx(10, rel=0.01)
    with pytest.raises(UserError, match="could not be typeset"):
        written(sheet([question(Picture("image/png", b"none", "x"))]), tmp_path, "pdf")


def test_the_key_of_a_class_is_one_page(tmp_path):
    [text] = pages(printed.only("key", printed.big_class("en"), tmp_path, "pdf", "letter"))
    printed.assert_whole_key(text)


def test_the_label_of_a_statement_hangs(tmp_path):
    box = Box("Statements", (words("II. " + "word " * 40),))
    with pymupdf.open(printed.only("papers", exam([question(box)]), tmp_path, "pdf")) as pdf:
        found = pdf[0].get_text("words")
    [label] = [one for one in found if one[4] == "II."]
    assert len({round(one[1]) for one in found if one[4] == "word"}) > 1
    assert min(one[0] for one in found if one[4] == "word") > label[2]

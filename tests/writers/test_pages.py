"""Every way to answer on every printed page, and how the pages are filled."""

import logging
import re

import examsmith
import printed
import pyromark
import pytest
from examsmith.document.tree import Formula, Math, Paragraph, Styled, Table
from examsmith.errors import UserError
from examsmith.paper.model import Header, Subject, Version
from examsmith.writers.files import Settings
from examsmith.writers.html.paper import preview
from examsmith.writers.pdf import engine
from examsmith.writers.printing.fitting import unbroken
from examsmith.writers.printing.nodes import Asked, KeyBand
from examsmith.writers.printing.pages import Pages
from lxml import html
from msgspec.structs import replace
from pages import assert_usable
from printed import composed, every_way, exam, pages, question, sheet, text_of, words, written

FORMATS = ["html", "md", "pdf", "docx"]
HEADER = Header("STAT <201>", "Dr Ito", "3 March")


def in_order(text, *pieces):
    return re.search(".*".join(map(re.escape, pieces)), text)


@pytest.fixture
def paged(request, tmp_path):
    """A role's file as a PDF: our own, or the one that Chromium prints."""

    def made(format, role, paper, **settings):
        folder = tmp_path / str(len(list(tmp_path.iterdir())))
        path = printed.only(role, paper, folder, format, **settings)
        return (
            printed.print_out(request.getfixturevalue("page"), path) if format == "html" else path
        )

    return made


@pytest.mark.parametrize("format", FORMATS)
def test_every_way_to_answer_in_an_english_exam(tmp_path, format):
    files = written(replace(exam(every_way()), header=HEADER), tmp_path, format)
    papers, sheets, key, solutions = texts = [
        " ".join(text_of(files[role]).split())
        for role in ("papers", "answer-sheets", "key", "solutions")
    ]
    assert all("STAT <201> · Dr Ito · 3 March" in text for text in texts)
    assert "Questions: 5. Points: 10.5 in all" in papers and "10.5 points in all" in papers
    assert "Selecting everything earns nothing" in papers and "wrongly chosen option" in papers
    assert "one option or one number, a wrong answer loses 25%" in papers
    for text in (papers, solutions):
        assert text.count("PASSAGE") == 1
        assert in_order(text, "2. PASSAGE (a) LIST [3 points]", "(b) NUMBER [1 point]", "3. TICK")
        assert "(c) EXPLAIN [2.5 points]" in text
    assert in_order(papers, "55", "Mon", "Tue", "True", "False")
    assert not re.search("MODEL|GUIDE|617|73.19", papers + sheets)
    assert in_order(sheets, "squares", "2a", "2b", "2c", "Mon", "Tue", "Teacher only: _____ / 2.5")
    assert "1 2a 2b 2c 3 4 5 A E 617, 618 −73.19 written AC A A" in key
    assert in_order(solutions, "Model answer", "MODEL", "Marking guide", "GUIDE", "tea", "rum")


@pytest.mark.parametrize("format", FORMATS)
def test_a_korean_worksheet_numbers_its_parts_under_one_passage(tmp_path, format):
    files = written(sheet(every_way(), lang="ko"), tmp_path, format)
    asked, key = (" ".join(text_of(files[role]).split()) for role in ("worksheet", "key"))
    for text in (asked, key):
        assert "[2~4] 다음을 보고 물음에 답하시오. PASSAGE 2. LIST [3점]" in text
        assert in_order(text, "3. NUMBER [1점]", "4. EXPLAIN [2.5점]", "5. TICK")
    assert "전부 고르면 0점" in asked and "①③" in key and "예시 답안" in key


def test_plain_questions_have_no_points_or_instructions(tmp_path):
    text = text_of(written(sheet([question(words("?"))] * 2), tmp_path, "html")["worksheet"])
    assert "point" not in text and "marked" not in text


def test_options_have_their_pictures_and_boxes(tmp_path):
    paper = sheet(every_way())
    page = html.parse(written(paper, tmp_path, "html")["worksheet"])
    assert len(page.xpath("//ol[contains(@class, 'options')]/li//svg")) == 2
    assert len(page.xpath("//ol[contains(@class, 'tick-boxes')]/li")) == 4
    path = written(paper, tmp_path, "md")["worksheet"]
    source = path.read_text(encoding="utf-8")
    assert "- [ ] B. milk" in source
    assert "south" in (path.parent / re.search(r"B\. !\[chart two]\((.*)\)", source)[1]).read_text(
        "utf-8"
    )
    assert in_order(text_of(written(paper, tmp_path, "pdf")["worksheet"]), "north", "Ⓑ", "south")
    word = printed.docx.Document(written(paper, tmp_path, "docx")["worksheet"])
    assert word.element.xpath("//wp:docPr/@descr") == ["chart one", "chart two"]


def test_every_way_fits_a_phone(page, tmp_path):
    for path in written(exam(every_way()), tmp_path, "html").values():
        if path.suffix == ".html":
            page.goto(path.as_uri())
            assert_usable(page)


def test_a_preview_shows_options_that_the_solution_does_not():
    silent = question(words("?"))
    silent = replace(silent, options=tuple(replace(one, feedback=()) for one in silent.options))
    assert html.fromstring(preview(sheet([silent]))).xpath("//ol/li/span[.='44']")


@pytest.mark.parametrize("format", ["pdf", "html"])
def test_bubbles_line_up(paged, format):
    printed.assert_bubbles_line_up(paged(format, "answer-sheets", exam(every_way())))


@pytest.mark.parametrize("format", ["pdf", "html"])
@pytest.mark.parametrize(("lang", "seed"), [("en", 1), ("ko", 2)])
def test_twenty_short_questions_take_at_most_four_pages(paged, format, lang, seed):
    paper = examsmith.worksheet("mse", n=20, seed=seed, lang=lang)
    texts = pages(paged(format, "worksheet", paper, page="letter"))
    assert len(texts) <= 4
    assert texts[0].endswith(f"1 {'of' if lang == 'en' else '/'} {len(texts)}")


@pytest.mark.parametrize("format", ["pdf", "html"])
def test_no_last_page_holds_only_a_question_or_two(paged, format):
    """A page takes about 30 of these, so some of the counts would otherwise just spill over."""
    papers = [[question(words(f"Q{n}x")) for n in range(count)] for count in range(24, 46, 2)]
    texts = pages(paged(format, "worksheet", sheet(*papers)))
    second = [len(re.findall(r"Q\d+x", text)) for text in texts if text.endswith("2 of 2")]
    assert 0 < len(second) < len(papers) and min(second) > 3


@pytest.mark.parametrize("format", ["pdf", "html"])
def test_a_long_run_breaks_between_parts_and_a_short_one_does_not(paged, format):
    def run(name, count):
        part = every_way()[2]
        return [
            replace(
                part,
                body=(words(f"{name}START"), words(f"{name}{i}x")),
                part=replace(part.part, place=i, of=count),
            )
            for i in range(count)
        ]

    shorts = [one for name in "BCDEFG" for one in run(name, 3)]
    found = printed.placed(paged(format, "worksheet", sheet([*run("A", 12), *shorts])))
    page_of = {word: page for word, page, *_ in found}
    assert page_of["ASTART"] == page_of["A0x"] == 0 < page_of["A11x"]
    assert all(page_of[f"{name}START"] == page_of[f"{name}2x"] for name in "BCDEFG")


@pytest.mark.parametrize("format", ["pdf", "html"])
def test_each_versions_solutions_count_their_own_pages_and_lose_no_step(paged, format):
    def solved(name, count):
        steps = tuple(printed.Step((f"{name}{n}x",), ()) for n in range(count))
        return [replace(question(words("?")), steps=steps)]

    texts = pages(paged(format, "key", sheet(solved("S", 130), solved("T", 2))))
    assert [text[-6:] for text in texts] == ["1 of 2", "2 of 2", "1 of 1"]
    assert re.findall(r"(\d+)[.)] S(\d+)x", " ".join(texts)) == [
        (str(n + 1), str(n)) for n in range(130)
    ]


def test_layout_and_room(paged):
    def asked(questions, **settings):
        [composed_sheet] = composed(sheet(questions), "worksheet", **settings)
        return composed_sheet.columns, [n for n in composed_sheet.body if type(n) is Asked]

    picked, number = question(words("?")), question(words("?"), options=())
    assert (asked([picked])[0], asked([number])[0]) == (2, 1)
    assert (asked([picked], layout="wide")[0], asked([number], layout="compact")[0]) == (1, 2)
    rooms = ("none", "small", "normal", "large")
    lines = [asked(every_way(), room=room)[1][4].reply.count for room in rooms]
    assert lines == sorted(set(lines)) and lines[0] == 1
    paper = sheet([number] * 24)
    lengths = [len(pages(paged("pdf", "worksheet", paper, room=room))) for room in rooms]
    assert lengths == sorted(lengths) and lengths[0] < lengths[2] < lengths[3]


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("by n − 1, then", "by n~−~1, then"),
        ("so MSE ≈ 5.67 here", "so MSE~≈~5.67 here"),
        ("5.666666666666… ≈ 5.67", "5.666666666666… ≈~5.67"),
        ("1000 + 2000 + 3000 = 6000", "1000 +~2000 +~3000 =~6000"),
        (" − 1로 나눈다", "~−~1로 나눈다"),
        ("well - known words", "well - known words"),
    ],
)
def test_short_sums_are_not_broken(text, kept):
    assert unbroken(text) == kept.replace("~", "\u00a0")
    assert unbroken(Styled("code", text)).text == text


@pytest.mark.parametrize("format", ["pdf", "html"])
def test_no_line_ends_inside_a_short_sum(paged, format):
    ends = [("n − 1",), (Styled("strong", "n − 1"),), (Math("n - 1"),), (Math(r"7 \approx 5.67"),)]
    lines = [("word " * 5 + "i " * count, *end, " end") for count in range(32) for end in ends]
    found = printed.placed(
        paged(format, "worksheet", sheet([question(Paragraph(x)) for x in lines]))
    )
    signs = [place for place, (word, *_) in enumerate(found) if word.endswith(("−", "≈"))]
    assert len(signs) > 60
    assert all(found[place + 1][2].x0 > found[place][2].x0 for place in signs)


def test_students_who_share_versions_share_solutions_and_are_listed(tmp_path):
    both = {label: (question(words(f"Only{label}")),) for label in "AB"}
    names = ["Ada", "Bo", "Cy", "Di", "Ed"]
    versions = [Version("AB"[i % 2], both["AB"[i % 2]], name) for i, name in enumerate(names)]
    reports = []
    paper = replace(exam(both["A"]), versions=versions)
    files = written(paper, tmp_path, "html", progress=lambda *report: reports.append(report))
    assert re.findall("Only(.)", text_of(files["papers"])) == list("ABABA")
    assert re.findall("Only(.)", text_of(files["solutions"])) == ["A", "B"]
    assert "Version A: Ada; Cy; Ed Version B: Bo; Di" in text_of(files["key"])
    assert reports == [(done, 12) for done in range(1, 13)]


def test_a_key_of_long_lists_takes_more_pages_and_stays_legible():
    listed = every_way()[1]
    listed = replace(listed, part=None, answer=replace(listed.answer, text="10.25, " * 7 + "1"))
    [key] = composed(exam(*[[listed] * 20] * 30), "key")
    bands = [node for node in key.body if type(node) is KeyBand]
    assert min(band.size for band in bands) >= 6
    assert [label for band in bands for label in band.rows[0][1:]] == [*map(str, range(1, 21))]


def test_a_lone_untitled_subject_is_never_named():
    paper = exam([question(words("?"))], subjects=(Subject("", 1, 1, 70),))
    assert composed(paper, "papers")[0].head[1].rules[-1] == "The pass mark is 70% of the total."


def test_a_name_that_no_font_has_gets_a_line_and_a_warning(tmp_path, caplog, monkeypatch):
    ours = engine._fonts(False)
    monkeypatch.setattr(engine, "_fonts", lambda system: ours)  # A computer with no fonts.
    names = ["Åsa", "张伟", "김민수", "สมชาย"]
    with caplog.at_level(logging.WARNING):
        files = written(exam(*[[question(words("?"))]] * 4, students=names), tmp_path, "pdf")
    fronts = [re.search("Name (.*?) Version", text)[1] for text in pages(files["papers"])[::2]]
    assert [name.strip("_") for name in fronts] == ["Åsa", "", "김민수", ""]
    assert [re.search(r"name (\S+)\..*version (.)", said).groups() for said in caplog.messages] == [
        ("张伟", "B"),
        ("สมชาย", "D"),
    ]


def test_a_name_that_only_the_computers_fonts_have_is_printed(tmp_path, caplog, monkeypatch):
    # Here the Korean fonts stand for the computer's, and Typst's own for ours.
    fonts = {False: engine.typst.Fonts(include_system_fonts=False), True: engine._fonts(False)}
    monkeypatch.setattr(engine, "_fonts", fonts.get)
    assert engine.unprintable(["Åsa", "陳偉"]) == ["陳偉"]
    files = written(exam([question(words("?"))], students=["陳偉"]), tmp_path, "pdf")
    assert all("陳偉" in pages(files[role])[0] for role in ("papers", "key", "solutions"))
    headed = replace(sheet([question(words("?"))]), header=Header(teacher="陳偉"))
    assert "陳偉" in pages(written(headed, tmp_path, "pdf")["worksheet"])[0]
    assert not caplog.messages


@pytest.mark.parametrize("format", ["pdf", "docx", "html"])
def test_a_table_of_800_columns_is_printed_unless_it_is_huge(tmp_path, format):
    head = tuple((f"c{x}x",) for x in range(800))
    path = printed.only("worksheet", sheet([question(Table((head, head)))]), tmp_path, format)
    assert len(set(re.findall(r"c\d+x", text_of(path)))) == 800
    ragged = Table((*[head] * 300, head[:5]))  # As the Markdown parser gives up on one.
    with pytest.raises(UserError, match="more than 3000 cells"):
        written(sheet([question(ragged)]), tmp_path / "huge", format)


def formulas_of(path):
    options = pyromark.Options.ENABLE_MATH | pyromark.Options.ENABLE_TABLES
    page = html.fromstring(pyromark.html(path.read_text(encoding="utf-8"), options=options))
    return page.xpath("//*[contains(@class, 'math')]/text()")


@pytest.mark.parametrize(("n", "versions"), [(20, 5), (110, 1)])
def test_markdown_is_split_under_githubs_limit(tmp_path, n, versions):
    paper = examsmith.worksheet("mse", n=n, versions=versions, seed=1)
    chain = [written(paper, tmp_path, "md")["key"]]
    while link := re.search(r"\[Continued.*]\((.*)\)\n$", chain[-1].read_text(encoding="utf-8")):
        chain.append(tmp_path / link[1])
    assert len(chain) > 1 and set(chain) == set(tmp_path.glob("*-key*.md"))
    # As GitHub's script counts: `textContent.split("{").length`, summed over the page.
    assert all(0 < sum(len(tex.split("{")) for tex in formulas_of(path)) <= 2000 for path in chain)
    texts = [path.read_text(encoding="utf-8") for path in chain]
    assert all(text.startswith("# MSE") for text in texts)
    numbers = re.findall(r"^### (\d+)\.", "".join(texts), re.MULTILINE)
    assert numbers == [*map(str, range(1, n + 1))] * versions
    assert all((tmp_path / name).exists() for name in re.findall(r"\((\S+svg)\)", "".join(texts)))


def test_markdown_has_only_latex_that_github_knows(tmp_path):
    tex = r"\operatorname{Var}\argmax\bm{w}\R\phantom{x}"
    asked = question(Paragraph((Math(tex),)), Formula((tex,)), Table((((Math(tex),),),)))
    found = formulas_of(written(sheet([asked]), tmp_path, "md")["worksheet"])
    source = written(sheet([asked]), tmp_path, "md")["worksheet"].read_text(encoding="utf-8")
    assert found and source.count("Var") == 3
    assert not re.search(r"\\(operatorname|argmax|bm|R|phantom)\b", source)


def test_homework_in_parts_has_room_only_where_there_is_working():
    paper = examsmith.worksheet("testing_a_mean", n=1, seed=7)
    asked = [
        node
        for node in next(Pages(paper, Settings()).sheets("worksheet")).body
        if type(node) is Asked
    ]
    parts = paper.versions[0].questions
    rooms = [node.room for node in asked[-len(parts) :]]
    assert [room > 0 for room in rooms] == [
        part.answer.value is not None and not part.options for part in parts
    ]
    assert 0 < min(filter(None, rooms)) < 20

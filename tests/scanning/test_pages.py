"""From a file to what was marked, on answer sheets that the PDF writer printed."""

import io
from collections import Counter
from pathlib import Path

import numpy as np
import printed
import pymupdf
import pytest
import simulator
from examsmith import notices
from examsmith.paper import answer_sheet
from examsmith.paper.model import Subject
from examsmith.paper.numbering import question_labels
from examsmith.paper.record import read_record
from examsmith.scanning.model import BlankPage, PageReading
from examsmith.scanning.pages import read_pages
from msgspec.structs import replace
from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageOps
from printed import every_way, exam, question, words
from simulator import MM, PENS, Hand, chance, filled, photographed, save_pdf, scanned

RECORDS = Path(__file__).parent.parent / "records"
PLAIN = question(words("?"))
PAPER = exam([PLAIN] * 40)
ANSWERS = {str(n): n * n % 7 % 4 for n in range(1, 41)}
MARKED = [(option,) for option in ANSWERS.values()]


@pytest.fixture(scope="module")
def blank():
    return simulator.printed_pages(PAPER)[0]


@pytest.fixture(scope="module")
def sheet(blank):
    return filled(blank, ANSWERS, "0420137")


@pytest.fixture
def read(tmp_path):
    """The results for one picture."""

    def results(picture, paper=PAPER, name="sheet.tiff", **saving):
        picture.save(tmp_path / name, **saving)
        return list(read_pages(paper, [tmp_path / name]))

    return results


def outcome(result):
    """For each answer, its doubt or its options."""
    assert type(result) is PageReading, result
    return [answer.doubt or answer.marked for answer in result.answers]


def assert_whole(results):
    (result,) = results
    assert outcome(result) == MARKED
    assert result.number.digits == "0420137"


def kinds(results):
    return [(one.page, getattr(one, "reason", type(one).__name__)) for one in results]


# Marks


@pytest.mark.parametrize("capture", [scanned, photographed])
def test_simulated_students_are_never_misread(blank, read, capture):
    counts = Counter()
    for seed in range(12):
        rng = chance(seed)
        picture, meant, number = simulator.sat(blank, rng)
        (result,) = read(capture(picture, rng))
        counts += simulator.tally(result, meant, list(ANSWERS))
        assert result.number.doubt or result.number.digits == number
    assert counts["misread"] == 0
    assert counts["right"] >= 0.97 * 12 * 40


@pytest.mark.parametrize(
    ("style", "pen"),
    [
        ("tick", "pencil"),
        ("cross", "blue"),
        ("dot", "black"),
        ("fill", "felt"),
        ("tick", "red"),
        ("tick", "felt"),
    ],
)
def test_a_students_own_way_of_marking_is_read(blank, read, style, pen):
    assert_whole(read(scanned(filled(blank, ANSWERS, "0420137", style, pen), chance(1), "plain")))


def test_a_yellow_highlighter_is_read(blank, read):
    hand = Hand(blank, chance(1), simulator.Pen(0.7, 1, 0.02, (0, 0.05, 1)))
    assert_whole(read(hand.answer(ANSWERS, "0420137").picture))


@pytest.mark.parametrize("mode", ["plain", "dark", "light", "photocopy"])
def test_what_is_unclear_is_a_doubt(blank, read, mode):
    cases = [  # The marks on options A and C, and what may be made of them.
        ([(0, "fill"), (2, "fill")], {"several", "crossed_out"}),
        ([(0, "fill"), (2, "tick")], {"several", "stray", "faint"}),
        ([(0, "fill"), (0, "strike")], {"crossed_out"}),
        ([(0, "fill"), (0, "strike"), (2, "fill")], {"crossed_out", (2,)}),
        ([(0, "fill", 0.15)], {"faint"}),
        ([(0, "erased fill", 0.1), (2, "fill")], {(2,)}),
        ([(0, "tick")], {(0,), "faint"}),
        ([(0, "dot")], {"stray", "faint", (0,)}),
        ([(0, "circle")], {"stray", (0,)}),
        ([], {()}),
    ]
    labels = [str(2 * n + 1) for n in range(len(cases))]
    hand = Hand(blank, chance(3), PENS["pencil"])
    hand.answer({label: option for label, option in ANSWERS.items() if label not in labels})
    for label, (marks, _) in zip(labels, cases, strict=True):
        for option, *how in marks:
            hand.mark(blank.rows[label][option], *how)
    found = outcome(*read(scanned(hand.picture, chance(3), mode)))
    for got, (marks, allowed) in zip(found[::2], cases, strict=False):
        assert got in allowed, marks


@pytest.mark.parametrize("mode", ["plain", "dark", "1-bit", "photocopy"])
def test_a_blank_sheet_has_blanks(blank, read, mode):
    (result,) = read(scanned(blank.picture, chance(2), mode))
    assert not any(answer.marked for answer in result.answers)
    assert outcome(result).count(()) >= 39  # A speck of toner may be a doubt.
    assert (result.number.digits, result.number.doubt) == ("", None)


def test_where_a_copier_drops_light_ticks_no_row_is_taken_for_a_blank(blank, read):
    picture = filled(blank, ANSWERS, "0420137", "tick", "light pencil").filter(ImageFilter.SMOOTH)
    found = outcome(*read(picture.point(lambda level: 255 * (level > 135), "1")))
    assert "faint" in found
    assert all(got == meant or type(got) is str for got, meant in zip(found, MARKED, strict=True))


def _black_and_white(picture):
    return picture.filter(ImageFilter.SMOOTH).point(lambda level: 255 * (level > 165), "1")


def test_a_light_fill_that_a_copier_drops_leaves_a_doubt(blank, read):
    """All that is left of it is a bolder letter."""
    hand = Hand(blank, chance(1)).answer({label: ANSWERS[label] for label in ("1", "2", "3")})
    for label in ("5", "15", "25", "35"):
        hand.mark(blank.rows[label][ANSWERS[label]], "fill", 0.22)
    found = outcome(*read(_black_and_white(hand.picture)))
    assert found[:3] == MARKED[:3]
    assert all(found[i] in ("faint", MARKED[i]) for i in (4, 14, 24, 34))


def test_a_thin_slash_through_a_fill_is_a_doubt(blank, read):
    hand = Hand(blank, chance(2), PENS["blue"]).answer(ANSWERS)
    for label in list(ANSWERS)[::4]:
        hand.mark(blank.rows[label][ANSWERS[label]], "slash")
    assert outcome(*read(scanned(hand.picture, chance(2), "1-bit")))[::4] == ["crossed_out"] * 10


def test_rings_that_hug_the_bubbles_are_read(blank, read):
    picture = blank.picture.copy()
    for label, option in ANSWERS.items():
        centre = tuple(np.multiply(blank.rows[label][option], MM))
        ImageDraw.Draw(picture).circle(centre, 2.8 * MM, None, 40, 3)
    assert outcome(*read(picture)) == MARKED


def test_a_light_ring_off_centre_is_not_dropped_from_a_select_all_answer(read):
    paper = exam([every_way()[4], *[PLAIN] * 9])
    (blank,) = simulator.printed_pages(paper)
    picture = blank.picture.copy()
    rings = [(row[0], 3.1, 60) for row in blank.rows.values()]
    for centre, radius, shade in [*rings, (np.add(blank.rows["1"][2], (0, -1)), 3, 150)]:
        ImageDraw.Draw(picture).circle(tuple(np.multiply(centre, MM)), radius * MM, None, shade, 3)
    first, *rest = outcome(*read(picture, paper))
    assert first in ("stray", (0, 2)) and rest == [(0,)] * 9


def test_among_rings_no_blank_and_no_select_all_answer_is_taken_on_trust(read):
    paper = exam([every_way()[4], *[PLAIN] * 9])
    (blank,) = simulator.printed_pages(paper)
    picture = blank.picture.copy()
    for row in list(blank.rows.values())[:-1]:
        ImageDraw.Draw(picture).circle(tuple(np.multiply(row[0], MM)), 3.1 * MM, None, 60, 3)
    first, *rest, last = outcome(*read(picture, paper))
    assert type(first) is str and type(last) is str and rest == [(0,)] * 8


def test_letters_that_a_copier_made_bolder_are_not_a_habit_of_dots(read):
    ways = every_way()
    paper = exam([*ways, *[PLAIN] * 15, *[ways[4], ways[0]] * 3], students=["Ada"])
    rng = chance(951_142)  # A nearly blank sheet, photocopied.
    picture, meant, _ = simulator.sat(simulator.printed_pages(paper, page="letter")[0], rng)
    (result,) = read(scanned(picture, rng), paper)
    labels = question_labels(paper.versions[0].questions, paper.lang)
    assert simulator.tally(result, meant, labels)["misread"] == 0


@pytest.mark.parametrize("capture", [scanned, photographed])
@pytest.mark.parametrize("where", ["above", "beside", "in its row", "nowhere"])
def test_a_number_outside_its_box_is_a_doubt(read, capture, where):
    paper = exam([PLAIN, question(words("?"), options=()), PLAIN, PLAIN])
    (blank,) = simulator.printed_pages(paper)
    left, top, right, _ = blank.boxes["2"][0]
    row = np.mean([blank.rows["1"][0], blank.rows["3"][0]], axis=0)
    places = {"above": (left + 20, top - 3), "beside": (right + 6, top + 6), "in its row": row}
    hand = Hand(blank, chance(1)).answer({"1": 0, "3": 1, "4": 2})
    for step in (0, 3, 6) if where in places else ():
        hand.mark(np.add(places[where], (step, 0)), "scrawl")
    found = outcome(*read(capture(hand.picture, chance(3)), paper))
    assert found == [(0,), "outside" if where in places else (), (1,), (2,)]


def test_print_from_the_back_and_a_scanners_streak_are_not_marks(blank, sheet, read):
    back = ImageOps.mirror(sheet).filter(ImageFilter.BoxBlur(2)).point(lambda v: 225 + v * 30 / 255)
    picture = ImageChops.multiply(blank.picture, back)
    x = blank.rows["1"][1][0] * MM
    ImageDraw.Draw(picture).line([(x, 0), (x, picture.height)], 60, 3)
    assert not any(answer.marked for answer in read(picture)[0].answers)
    assert kinds(read(back)) == [(1, "BlankPage")]


@pytest.mark.parametrize(
    ("number", "digits", "doubt"),
    [
        ("    00071234", "00071234", None),
        ("123456789012", "123456789012", None),
        ("12 4", "", "gap"),
    ],
)
def test_student_numbers(blank, read, number, digits, doubt):
    (result,) = read(filled(blank, {}, number))
    assert (result.number.digits, result.number.doubt) == (digits, doubt)


@pytest.mark.parametrize(("column", "digits"), [(4, ""), (7, "1234")])
def test_a_smear_is_a_doubt_only_where_the_number_could_go_on(blank, read, column, digits):
    hand = Hand(blank, chance(1)).answer({}, "1234")
    hand.mark(blank.digits[column][5], "fill", 0.2)
    assert read(hand.picture)[0].number.digits == digits


# Pictures


def test_a_photo_of_200_megapixels_is_read(sheet, read):
    assert_whole(read(sheet.resize((12_240, 16_320), Image.Resampling.NEAREST), name="phone.jpg"))


def test_a_photo_is_shown_without_its_shadow(sheet, read):
    light = Image.linear_gradient("L").resize(sheet.size).point(lambda level: 110 + level // 3)
    shown = np.asarray(Image.open(io.BytesIO(read(ImageChops.multiply(sheet, light))[0].picture)))
    assert np.median(shown[:100]) > 240 and np.median(shown[-100:]) > 240 and shown.min() < 40


@pytest.mark.parametrize("shade", [255, 150, 40], ids=["glare", "finger", "phone"])
def test_a_covered_row_is_a_doubt(blank, sheet, read, shade):
    picture = sheet.copy()
    x, y = np.array(blank.rows["13"][ANSWERS["13"]]) * MM
    ImageDraw.Draw(picture).circle((x, y), 7 * MM, shade)
    found = outcome(*read(photographed(picture, chance(5))))
    assert found[12] == "hidden"
    assert all(got == meant or type(got) is str for got, meant in zip(found, MARKED, strict=True))
    assert found[20:] == MARKED[20:]


def test_a_block_that_slid_by_a_row_is_not_read_a_row_off(blank, sheet, read):
    """As a fold does. The first of its rows is lost under the block above."""
    (x, top), (_, bottom) = blank.rows["7"][0], blank.rows["10"][0]
    box = [round(side * MM) for side in (x - 4, top - 3.1, x + 25, bottom + 10)]
    picture = sheet.copy()
    picture.paste(sheet.crop(box), (box[0], box[1] - round(6.3 * MM)))
    assert outcome(*read(picture))[5:10] == ["hidden"] * 5


@pytest.mark.parametrize(("first", "last"), [(1, 1), (2, 4), (9, 11), (15, 16), (20, 21)])
def test_a_block_with_covered_rows_does_not_borrow_the_next_blocks(blank, sheet, read, first, last):
    (x, top), (_, bottom) = blank.rows[str(first)][0], blank.rows[str(last)][0]
    picture = sheet.copy()
    picture.paste(
        90, [round(side * MM) for side in (x - 12, top - 3, x + 30, max(top, bottom) + 3)]
    )
    found = outcome(*read(photographed(picture, chance(first), side=1400)))
    assert found[first - 1] == "hidden"
    assert all(got == meant or type(got) is str for got, meant in zip(found, MARKED, strict=True))


@pytest.mark.parametrize("seed", range(3))
def test_a_curled_sheet_is_read(sheet, read, seed):
    assert_whole(read(photographed(sheet, chance(seed), curl=18, side=1600)))


@pytest.mark.parametrize("corner", [(0, 0), (1, 0), (1, 1), (0, 1)])
def test_one_corner_may_be_torn_off(sheet, read, corner):
    picture = sheet.copy()
    ImageDraw.Draw(picture).circle(tuple(np.multiply(corner, picture.size)), 38 * MM, 255)
    assert_whole(read(photographed(picture, chance(4))))


def test_half_a_sheet_and_a_tiny_one_are_not_read(sheet, read):
    (half,) = read(sheet.crop((0, 0, sheet.width, sheet.height // 2)))
    assert half.reason == "corners"
    assert "Only 2 of" in half.why("en") and "2개만" in half.why("ko")
    assert read(sheet.reduce(5))[0].reason in ("too_small", "no_codes", "corners")


def test_two_copies_of_a_sheet_in_one_picture_are_both_read(blank, sheet, read):
    desk = Image.new("L", (2 * sheet.width + 60, sheet.height + 80), 90)
    desk.paste(sheet, (0, 70))
    desk.paste(filled(blank, {"1": 3}, "555"), (sheet.width + 50, 0))
    found = {one.number.digits: outcome(one) for one in read(desk)}
    assert found == {"0420137": MARKED, "555": [(3,), *[()] * 39]}


def _turned_by_exif():
    exif = Image.Exif()
    exif[0x0112] = 6
    return exif


def _ink_on_nothing(picture):
    return Image.merge("LA", (Image.new("L", picture.size), ImageOps.invert(picture)))


@pytest.mark.parametrize(
    ("name", "change", "saving"),
    [
        ("mirrored.jpg", ImageOps.mirror, {}),
        ("turned.JPG", lambda p: p.rotate(90, expand=True), {"exif": _turned_by_exif()}),
        ("slanted.tif", lambda p: p.rotate(40, Image.Resampling.BILINEAR, True, fillcolor=70), {}),
        ("cmyk.jpg", lambda p: p.convert("CMYK"), {}),
        ("cmyk.pdf", lambda p: p.convert("CMYK"), {}),
        ("deep.tiff", lambda p: Image.fromarray(np.asarray(p).astype("u2") * 257), {}),
        ("palette.png", lambda p: p.quantize(8), {}),
        ("clear.png", _ink_on_nothing, {"compress_level": 1}),
        ("fax.tif", lambda p: p.resize((p.width, p.height * 2 // 3)).convert("1", dither=0), {}),
        ("ccitt.pdf", lambda p: p.convert("1", dither=0), {}),
        ("dithered.tif", lambda p: p.convert("1"), {"compression": "group4"}),
        ("misnamed.pdf", lambda p: p, {"format": "JPEG"}),
    ],
)
def test_kinds_of_file(sheet, read, name, change, saving):
    assert_whole(read(change(sheet), name=name, **saving))


def test_a_pdf_page_in_layers_and_turned(sheet, tmp_path):
    with pymupdf.open() as document:
        made = document.new_page()
        for half in (0, 1):
            strip = sheet.crop((0, half * 1170, sheet.width, (half + 1) * 1170))
            strip.save(jpeg := io.BytesIO(), "JPEG")
            place = pymupdf.Rect(0, half * 421, 595, (half + 1) * 421)
            made.insert_image(place, stream=jpeg.getvalue(), keep_proportion=False)
        made.set_rotation(90)
        document.save(tmp_path / "layers.pdf")
    assert_whole(list(read_pages(PAPER, [tmp_path / "layers.pdf"])))


@pytest.mark.parametrize("is_scan", [False, True])
def test_a_pdf_marked_on_a_tablet(blank, tmp_path, is_scan):
    pdf = simulator.printed_pdf(PAPER)
    if is_scan:
        pdf = save_pdf([blank.picture], io.BytesIO()).getvalue()
    with pymupdf.open(stream=pdf) as document:
        first = document[0]
        for label, option in ANSWERS.items():
            x, y = (side * 72 / 25.4 for side in blank.rows[label][option])
            ink = first.add_ink_annot([[(x - 4, y), (x - 1, y + 3), (x + 6, y - 6)]])
            ink.set_border(width=1.5)
            ink.update()
        document.save(tmp_path / "tablet.pdf")
    assert outcome(next(read_pages(PAPER, [tmp_path / "tablet.pdf"]))) == MARKED


# Piles


@pytest.mark.parametrize("suffix", ["pdf", "tiff"])
def test_what_else_is_in_the_pile_is_skipped_or_listed(sheet, tmp_path, suffix):
    questions = printed.only("papers", PAPER, tmp_path, "pdf")
    others = [replace(PAPER, code="ZZZ999"), exam([PLAIN] * 40, students=["Bo"])]
    pile = [
        scanned(Image.new("L", sheet.size, 255), chance(1), "photocopy"),
        sheet.rotate(180),
        simulator.pages_of(questions.read_bytes())[0].picture,
        *(simulator.printed_pages(other)[0].picture for other in others),
    ]
    pile[0].save(path := tmp_path / f"pile.{suffix}", save_all=True, append_images=pile[1:])
    reports = []
    results = list(read_pages(PAPER, [path], lambda *report: reports.append(report)))
    reasons = ["BlankPage", "PageReading", "no_codes", "other_exam", "other_class"]
    assert kinds(results) == list(enumerate(reasons, 1))
    assert results[0] == BlankPage(str(path), 1) and "ZZZ999" in results[3].why("ko")
    assert reports == [(done, 5) for done in range(1, 6)]


def test_a_bad_file_is_named_and_the_rest_are_read(sheet, tmp_path):
    sheet.save(tmp_path / "good.jpg")
    whole = (tmp_path / "good.jpg").read_bytes()
    pdf = save_pdf([sheet, sheet], io.BytesIO()).getvalue()
    contents = {
        "cut.jpg": whole[: len(whole) // 2],
        "empty.png": b"",
        "notes.pdf": b"Bring a pencil.",
        "cut.pdf": pdf[:300],
        "page.pdf": pdf.replace(b"\xff\xd8\xff", b"\0\0\0", 1),
    }
    for name, content in contents.items():
        (tmp_path / name).write_bytes(content)
    Image.new("1", (10_000, 10_000)).save(tmp_path / "huge.png")
    save_pdf([Image.new("1", (9000, 9000))], tmp_path / "huge.pdf")
    with pymupdf.open(stream=pdf) as document:
        document.save(tmp_path / "locked.pdf", encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="a")
    names = [*contents, "huge.png", "huge.pdf", "locked.pdf", "missing.jpg", "good.jpg"]
    results = list(read_pages(PAPER, [tmp_path / name for name in names]))
    assert [
        (Path(one.file).name, *kind) for one, kind in zip(results, kinds(results), strict=True)
    ] == [
        ("cut.jpg", 1, "damaged"),
        ("empty.png", None, "not_a_picture"),
        ("notes.pdf", None, "not_a_picture"),
        ("cut.pdf", None, "damaged"),
        ("page.pdf", 1, "damaged"),
        ("page.pdf", 2, "PageReading"),
        ("huge.png", None, "oversized"),
        ("huge.pdf", 1, "oversized"),
        ("locked.pdf", None, "locked"),
        ("missing.jpg", None, "unopened"),
        ("good.jpg", 1, "PageReading"),
    ]


def test_a_later_layout_is_refused(read, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(answer_sheet, "LAYOUT", 2)
        (later,) = simulator.printed_pages(PAPER)
    assert kinds(read(later.picture)) == [(1, "newer_layout")]


# Layouts


@pytest.mark.parametrize(
    ("lang", "size", "room"), [("en", "letter", "large"), ("ko", "a4", "none")]
)
def test_every_way_to_answer_over_several_pages(read, lang, size, room):
    questions = [*every_way(), *[PLAIN] * 100]
    paper = exam(
        questions, questions[::-1][:100] + every_way(), students=["Ada", "김민수"], lang=lang
    )
    first, second, *_ = simulator.printed_pages(paper, page=size, room=room)
    ticks, listed, written = ("3", "2a", "2c") if lang == "en" else ("5", "2", "4")
    hand = Hand(first, chance(1)).answer({"1": 4, ticks: [0, 2], "98": 1})
    (front,) = read(scanned(hand.picture, chance(1), "plain"), paper)
    hand = Hand(second, chance(2), PENS["pencil"]).answer({written: "because"})
    hand.write(second.boxes[listed][1], "1")
    (back,) = read(photographed(hand.picture, chance(2)), paper)

    assert (front.version, front.place, front.sheet_page, front.sheet_pages) == ("A", 0, 1, 2)
    assert (back.sheet_page, back.number, back.has_other_name) == (2, None, False)
    answers = sorted(front.answers + back.answers, key=lambda answer: answer.question)
    assert [answer.question for answer in answers] == list(range(107))
    marked = {answer.question: answer.marked for answer in answers if answer.marked}
    assert marked == {0: (4,), 4: (0, 2), 99 if lang == "en" else 97: (1,)}
    assert [answer.question for answer in answers if answer.has_ink] == [1, 3]
    assert not any(answer.doubt for answer in answers)


def test_the_boxes_are_where_the_marks_are_in_the_picture(sheet, read):
    (result,) = read(photographed(sheet, chance(7), curl=12))
    picture = Image.open(io.BytesIO(result.picture))
    assert picture.size == result.size
    for answer, (option,) in zip(result.answers, MARKED, strict=True):
        assert np.argmin([np.mean(picture.crop(box)) for box in answer.bubbles]) == option
        assert answer.box[0] < answer.bubbles[0][0] and answer.bubbles[-1][2] < answer.box[2]


def test_another_name_on_a_named_sheet_is_noticed(read):
    paper = exam([PLAIN] * 5, [PLAIN] * 5, students=["Ada", "Bo"])
    hand = Hand(simulator.printed_pages(paper)[1], chance(1))
    hand.write((90, 43, 146, 52), "Cy Young")
    (result,) = read(hand.picture, paper)
    assert (result.place, result.version, result.has_other_name) == (1, "B", True)


def test_subjects_have_columns_of_their_own():
    subjects = tuple(
        Subject(title, n, 1) for title, n in (("Data", 10), ("Plans", 10), ("Use", 30))
    )
    (blank,) = simulator.printed_pages(exam([PLAIN] * 50, subjects=subjects))
    top = min(centres[0][1] for centres in blank.rows.values())
    firsts = [label for label, centres in blank.rows.items() if centres[0][1] == top]
    assert firsts == ["1", "11", "21", "36"]


@pytest.mark.parametrize("size", ["a4", "letter"])
def test_an_html_sheet_scans(page, read, tmp_path, size):
    path = printed.print_out(page, printed.only("answer-sheets", PAPER, tmp_path, "html", size))
    (made,) = simulator.pages_of(path.read_bytes())
    assert_whole(read(scanned(filled(made, ANSWERS, "0420137"), chance(1), "plain")))


@pytest.mark.parametrize("lang", ["en", "ko"])
def test_an_html_sheets_print_is_not_taken_for_writing(page, read, tmp_path, lang):
    paper = exam([*every_way(), *[PLAIN] * 5], lang=lang)
    path = printed.print_out(page, printed.only("answer-sheets", paper, tmp_path, "html"))
    (result,) = read(simulator.pages_of(path.read_bytes())[0].picture, paper)
    assert outcome(result) == [()] * 12


@pytest.mark.parametrize(("format", "told"), [("docx", 1), ("md", 1), ("html", 0), ("pdf", 0)])
def test_a_format_that_does_not_scan_says_so(tmp_path, format, told):
    heard = []
    with notices.listening(heard.append):
        printed.only("answer-sheets", PAPER, tmp_path, format)
    assert sum("cannot be scanned" in str(notice) for notice in heard) == told


def test_sheets_printed_with_the_first_layout_are_read():
    """A copier's scan of a named sheet, and a phone's photo of an unnamed one."""
    paper = read_record(RECORDS / "exam-v2.json")
    (scan,) = read_pages(paper, [RECORDS / "answer-sheet-v1.tiff"])
    assert outcome(scan) == [(4,), (0, 3), (1,), (), (), (), (), (), (0,), ()]
    assert [answer.question for answer in scan.answers if answer.has_ink] == [4, 6, 9]
    assert scan.place == 1

    paper = read_record(RECORDS / "exam-v1.json")
    (photo,) = read_pages(paper, [RECORDS / "answer-sheet-v1.heic"])
    assert outcome(photo) == [(), (3,), (0,), (2,), (1,), (3,)]
    assert (photo.version, photo.number.digits, photo.answers[0].has_ink) == ("B", "20240137", True)

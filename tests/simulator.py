"""Students, scanners and phones, made up, working on the answer sheets that the PDF writer prints.

    pages = printed_pages(paper)                              # every page, but for blank backs
    picture = filled(pages[0], {"1": 2, "2": [0, 3], "3": None, "4": "17"}, number="20240137")
    save_pdf([scanned(picture, chance(1))], path)             # or photographed(...).save(path)

Answers go by the questions' printed labels, with options from 0; a text is written by hand. Where
the bubbles and boxes are is taken from the PDF's own drawings, and not from the reader's layout.
"""

import io
import re
from collections import Counter
from typing import NamedTuple

import numpy as np
import pymupdf
from examsmith.writers.files import Settings
from examsmith.writers.formats import files_of
from PIL import Image, ImageChops, ImageDraw, ImageFilter

DPI = 200
MM = DPI / 25.4
RADIUS = 2.3

chance = np.random.default_rng


class Page(NamedTuple):
    """Places are in millimetres from the paper's corner."""

    picture: Image.Image
    rows: dict  # label: its bubbles' centres
    squares: set  # the labels of the select-all rows
    boxes: dict  # label: its boxes to write in, as left, top, right and bottom
    digits: list  # for each column of the student number, the centres of 0 to 9


def printed_pdf(paper, **settings):
    files = files_of(paper, "pdf", Settings(**settings))
    return b"".join(next(file for file in files if file.role == "answer-sheets").chunks)


def printed_pages(paper, **settings):
    return pages_of(printed_pdf(paper, **settings))


def pages_of(pdf):
    with pymupdf.open(stream=pdf) as document:
        return [_page(page) for page in document if page.get_text().strip()]


def _page(page):
    drawn = page.get_pixmap(dpi=DPI, colorspace="gray")
    to_mm = 25.4 / 72
    shapes = {
        tuple(round(side * to_mm, 2) for side in shape["rect"]): all(
            item[0] != "c" for item in shape["items"]
        )
        for shape in page.get_drawings()
        if "s" in shape["type"]
    }
    words = [(word[4], *(side * to_mm for side in word[:4])) for word in page.get_text("words")]
    bubbles = {
        ((x0 + x1) / 2, (y0 + y1) / 2): is_square
        for (x0, y0, x1, y1), is_square in shapes.items()
        if 4 < x1 - x0 < 5 and 4 < y1 - y0 < 5
    }
    rows, boxes, left = {}, {}, set(bubbles)
    for word, x0, y0, x1, y1 in words:
        x, y = (x0 + x1) / 2, (y0 + y1) / 2
        if re.fullmatch(r"\d+[a-z]?\.", word):
            below = [b for b in shapes if abs(b[0] - x0) < 1 and 0 < b[1] - y < 4.5]
            boxes.setdefault(word[:-1], []).extend(below)
        elif any(b[0] < x < b[2] < b[0] + 8 and b[1] < y < b[3] > b[1] + 8 for b in shapes):
            beside = sorted(c for c in bubbles if 0 < c[0] - x < 40 and abs(c[1] - y) < 2)
            rows |= {word: beside} if beside else {}
            left -= set(beside)
    columns = sorted(left, key=lambda centre: (round(centre[0]), centre[1]))
    return Page(
        Image.frombytes("L", (drawn.width, drawn.height), drawn.samples),
        rows,
        {label for label, centres in rows.items() if bubbles[centres[0]]},
        {label: found for label, found in boxes.items() if found},
        [columns[start : start + 10] for start in range(0, len(columns), 10)],
    )


# Students


class Pen(NamedTuple):
    darkness: float = 0.85
    width: float = 0.45  # millimetres
    grain: float = 0.08
    colour: tuple = (1, 1, 1)  # The share of its darkness in red, green and blue.


PENS = {
    "pencil": Pen(0.55, 0.55, 0.25),
    "light pencil": Pen(0.38, 0.5, 0.3),
    "black": Pen(),
    "blue": Pen(0.8, 0.4, 0.1, (1, 0.9, 0.45)),
    "red": Pen(0.8, 0.4, 0.1, (0.2, 1, 0.95)),
    "felt": Pen(0.93, 1.0, 0.02),
}
_FINE = 16  # pixels to a millimetre, at which a mark is drawn
_TILE = 12  # millimetres


class Hand:
    """Marks one page."""

    def __init__(self, page, rng, pen=PENS["black"], neatness=0.2):
        """`neatness` is how far, in millimetres, a mark usually is from where it was aimed."""
        self.page, self.rng, self.pen, self.neatness = page, rng, pen, neatness
        self.picture = page.picture.convert("L" if min(pen.colour) == 1 else "RGB")

    def mark(self, centre, style="fill", darkness=None):
        """The styles are those of `_strokes`. An "erased" fill or tick has "erased " before it."""
        rng, pen = self.rng, self.pen
        is_erased = style.startswith("erased ")
        tile = Image.new("L", (_TILE * _FINE,) * 2)
        aim = rng.normal(0, self.neatness, 2).clip(-0.7, 0.7) + _TILE / 2
        for stroke in _strokes(style.removeprefix("erased "), rng, pen.width):
            points = [tuple(point) for point in (np.array(stroke) + aim) * _FINE]
            ImageDraw.Draw(tile).line(points, 255, round(pen.width * _FINE))
        tile = tile.resize((round(_TILE * MM),) * 2, Image.Resampling.BOX)
        if is_erased:
            tile = Image.blend(tile, tile.filter(ImageFilter.GaussianBlur(0.5 * MM)), 0.6)
        if darkness is None:
            darkness = pen.darkness * (
                rng.uniform(0.1, 0.35) if is_erased else rng.uniform(0.85, 1.1)
            )
        ink = np.asarray(tile, np.float32) / 255 * darkness
        ink *= 1 + pen.grain * rng.standard_normal(ink.shape, np.float32)
        self.paste(ink, centre)

    def paste(self, ink, centre):
        """`ink` is darkness, from 0 to 1."""
        colour = self.pen.colour if self.picture.mode == "RGB" else (1,)
        light = (255 * (1 - ink.clip(0, 1)[..., None] * colour)).astype("u1").squeeze()
        left, top = round(centre[0] * MM - ink.shape[1] / 2), round(centre[1] * MM - len(ink) / 2)
        box = (left, top, left + ink.shape[1], top + len(ink))
        self.picture.paste(ImageChops.multiply(self.picture.crop(box), Image.fromarray(light)), box)

    def write(self, box, text):
        for place in range(min(len(text), int((box[2] - box[0] - 8) / 4))):
            self.mark(
                (box[0] + 6 + 4 * place, box[1] + 5), "one" if text[place] == "1" else "scrawl"
            )

    def answer(self, answers, number="", style="fill"):
        """In the number, a space leaves a column empty."""
        for label, answer in answers.items():
            if isinstance(answer, str) and label in self.page.boxes:
                self.write(self.page.boxes[label][0], answer)
            elif answer is not None and label in self.page.rows:
                for option in np.atleast_1d(answer):
                    self.mark(self.page.rows[label][option], style)
        for column, digit in zip(self.page.digits, number, strict=False):
            if digit != " ":
                self.mark(column[int(digit)], style)
        return self


def filled(page, answers, number="", style="fill", pen="black", seed=0):
    return Hand(page, chance(seed), PENS[pen]).answer(answers, number, style).picture


def _strokes(style, rng, width):
    """Lines through points, in millimetres from the bubble's centre."""

    def wobbly(points, by=0.25):
        return np.array(points) * rng.uniform(0.85, 1.15) + rng.normal(0, by, (len(points), 2))

    def round_about(radius, turns=1.05):
        angles = rng.uniform(0, 7) + np.linspace(0, turns * 2 * np.pi, 24)
        return (
            np.column_stack([np.cos(angles), np.sin(angles)]) * radius * rng.uniform(0.93, 1.07, 2)
        )

    match style:
        case "fill":
            radius = RADIUS * rng.uniform(0.8, 1.05)
            across = np.arange(-radius, radius, min(width * rng.uniform(0.4, 0.75), 0.4))
            along = np.sqrt(np.abs(radius**2 - across**2)) * (-1) ** np.arange(len(across))
            turned = (across + 1j * (along + rng.normal(0, 0.15, len(along)))) * 1j ** rng.random()
            return [np.column_stack([turned.real, turned.imag]), round_about(radius - 0.3)]
        case "tick":
            return [wobbly([(-1.6, -0.1), (-0.4, 1.3), (2.5, -2.5)])]
        case "cross":
            return [wobbly([(-2, -2), (2, 2)]), wobbly([(2, -2), (-2, 2)])]
        case "dot":
            return [round_about(0.3), round_about(0.55)]
        case "circle":
            return [round_about(rng.uniform(2.9, 3.4))]
        case "strike":
            return [wobbly([(-3, -3), (3, 3)]), wobbly([(3, -3), (-3, 3)])]
        case "slash":
            return [wobbly([(-3.3, 2.6), (3.3, -2.6)])]
        case "one":
            return [wobbly([(0.3, -2), (0, 2)])]
        case "scrawl":
            return [rng.uniform((-1.3, -2.2), (1.3, 2.2), (5, 2))]
    raise ValueError(style)


def sat(page, rng):
    """A student's page, what they meant (options, or whether they wrote), and their number."""
    name = rng.choice(list(PENS), p=(0.33, 0.1, 0.22, 0.15, 0.05, 0.15))
    style = rng.choice(["fill", "tick", "cross", "dot", "circle"], p=(0.75, 0.15, 0.07, 0.02, 0.01))
    hand = Hand(page, rng, PENS[name], rng.uniform(0.1, 0.3))
    blanks = rng.choice([0.02, 0.2, 0.9], p=(0.85, 0.12, 0.03))
    meant = {}
    for label, centres in page.rows.items():
        count = rng.integers(1, len(centres)) if label in page.squares else 1
        order = rng.permutation(len(centres)).tolist()
        meant[label] = tuple(sorted(order[: count * (rng.random() > blanks)]))
        for option in meant[label]:
            hand.mark(centres[option], style)
        # A change of mind, which now and then leaves no answer.
        if rng.random() < (0.06 if "pencil" in name else 0.004):
            if "pencil" in name:
                hand.mark(centres[order[-1]], f"erased {style}")
            else:
                hand.mark(centres[order[-1]], "fill")
                hand.mark(centres[order[-1]], "strike")
    for label, boxes in page.boxes.items():
        meant[label] = bool(rng.random() > 0.3)
        if meant[label]:
            hand.write(boxes[0], str(rng.integers(1, 10 ** rng.integers(1, 4))))
    number = "".join(map(str, rng.integers(0, 10, rng.integers(4, 11)))) * bool(page.digits)
    hand.answer({}, number.rjust(len(page.digits) * (rng.random() < 0.2)), style)
    return hand.picture, meant, number


# Scanners and phones


def scanned(picture, rng, mode=None):
    """`mode` is "plain", "dark", "light", "1-bit" or "photocopy"; by default, any."""
    mode = mode or rng.choice(
        ["plain", "dark", "light", "1-bit", "photocopy"], p=(0.4, *[0.15] * 4)
    )
    size = np.array(picture.size)
    turn = np.exp(1j * np.radians(rng.normal(0, 0.8) + 180 * (rng.random() < 0.3)))
    scale, slip, phase = rng.choice([1, 1, 0.97, 0.9]), rng.uniform(0, 1.2) * MM, rng.uniform(0, 7)

    def source(points):
        """The feeder pulls the sheet through unevenly."""
        at = ((points - size / 2) @ (1, 1j)) * turn / scale
        return (
            np.stack([at.real, at.imag + slip * np.sin(at.imag / (35 * MM) + phase)], -1) + size / 2
        )

    picture = _warped(picture if mode == "plain" else picture.convert("L"), size, source, "white")
    picture = picture.filter(ImageFilter.BoxBlur(rng.uniform(0.2, 0.7)))
    levels = np.linspace(0, 1, 256)
    tones = {
        "dark": 0.85 * levels ** rng.uniform(1.3, 1.9),
        "light": 0.25 + 0.77 * levels ** rng.uniform(0.7, 0.9),
        "photocopy": 0.08 + 0.9 / (1 + np.exp((rng.uniform(0.62, 0.75) - levels) * 11)),
    }.get(mode, 0.04 + 0.93 * levels)
    picture = picture.point((tones.clip(0, 1) * 255).round().tolist() * len(picture.getbands()))
    picture = _noisy(picture, rng, 7 if mode in ("photocopy", "1-bit") else 2.5)
    if mode in ("photocopy", "1-bit"):
        for x, y in rng.uniform(0, size, (60, 2)):
            ImageDraw.Draw(picture).circle((x, y), rng.uniform(0.3, 1.2), 40)
    if mode == "1-bit":
        threshold = rng.uniform(160, 190)
        return picture.point(lambda level: 255 * (level > threshold), "1")
    return _as_jpeg(picture, rng.integers(50, 85))


def photographed(picture, rng, curl=None, side=None):
    """`curl` is how many millimetres the sheet rises from the desk."""
    side = side or int(rng.choice([1280, 1600, 2000, 3000], p=(0.2, 0.4, 0.3, 0.1)))
    size, sheet = np.array([side * 3 // 4, side]), np.array(picture.size)
    curl = rng.uniform(0, 12) if curl is None else curl
    turn = np.exp(1j * np.radians(rng.normal(0, 3) + 180 * (rng.random() < 0.2)))
    tilt = rng.uniform(-0.22, 0.22, 2)  # About 20 degrees at most, each way.
    reach = rng.uniform(1.12, 1.35)
    bend, crest = np.exp(1j * rng.uniform(0, 7)), rng.uniform(-0.3, 0.3)
    camera = complex(*rng.uniform(-0.3, 0.3, 2))

    def source(points):
        seen = (points - size / 2) / side * reach
        at = (seen / (1 + seen @ tilt)[..., None]) @ (1, 1j) * turn  # in heights of the sheet
        rise = curl * np.minimum(4 * ((at * bend).real - crest) ** 2, 1.5)
        at = at - (at - camera) * rise / 330  # The phone is 330 mm above the desk.
        return np.stack([at.real, at.imag], -1) * sheet[1] + sheet / 2

    desk = (int(rng.integers(40, 200)),) * len(picture.getbands())
    picture = picture.filter(ImageFilter.BoxBlur(max(picture.height * reach / side - 1, 0) / 2))
    picture = _warped(picture, size, source, desk)
    y, x = np.mgrid[-0.5:0.5:160j, -0.5:0.5:120j]
    light = rng.uniform(0.7, 0.95) * (1 + x * rng.normal(0, 0.2) + y * rng.normal(0, 0.2))
    if rng.random() < 0.6:  # The shadow of the phone or of a hand.
        beyond = np.hypot(x - rng.uniform(-0.5, 0.5), y - rng.uniform(0, 0.6)) - rng.uniform(
            0.15, 0.4
        )
        light *= 1 - rng.uniform(0.2, 0.55) / (1 + np.exp(beyond / rng.uniform(0.004, 0.03)))
    lit = Image.fromarray((light.clip(0, 1) * 255).astype("u1"))
    lit = lit.resize(picture.size, Image.Resampling.BILINEAR).convert(picture.mode)
    picture = ImageChops.multiply(picture.point(lambda level: 25 + level * 0.9), lit)
    picture = picture.filter(ImageFilter.BoxBlur(rng.uniform(0.2, 0.9) * side / 1600))
    picture = _noisy(picture, rng, rng.uniform(1.5, 4))
    return _as_jpeg(picture.rotate(rng.choice([0, 90]), expand=True), rng.integers(60, 90))


def tally(page, meant, labels):
    """How many of a page reading's answers are "right", "doubtful" and "misread"."""
    counts = Counter()
    for answer in page.answers:
        truth = meant[labels[answer.question]]
        # Any ink in a box goes to a person, so a speck there costs only a look.
        if answer.doubt or (answer.has_ink and not truth):
            counts["doubtful"] += 1
        else:
            is_right = (answer.marked if answer.bubbles else answer.has_ink) == truth
            counts["right" if is_right else "misread"] += 1
    return counts


def save_pdf(pictures, path):
    """As a copier does: JPEG for grey and colour pages, and CCITT for those of one bit."""
    first, *rest = pictures
    first.save(path, "PDF", save_all=True, append_images=rest, resolution=DPI)
    return path


def _warped(picture, size, source, background):
    xs, ys = (np.linspace(0, side, 21).astype(int) for side in size)
    at = source(np.stack(np.meshgrid(xs, ys, indexing="ij"), -1))
    mesh = [
        (
            (xs[i], ys[j], xs[i + 1], ys[j + 1]),
            at[[i, i, i + 1, i + 1], [j, j + 1, j + 1, j]].ravel(),
        )
        for i in range(20)
        for j in range(20)
    ]
    return picture.transform(
        tuple(size), Image.Transform.MESH, mesh, Image.Resampling.BILINEAR, fillcolor=background
    )


def _noisy(picture, rng, amount):
    tile = rng.normal(128, amount, (251, 241)).astype("u1")
    noise = np.tile(tile, (picture.height // 251 + 1, picture.width // 241 + 1))
    noise = Image.fromarray(noise[: picture.height, : picture.width]).convert(picture.mode)
    return ImageChops.add(picture, noise, offset=-128)


def _as_jpeg(picture, quality):
    picture.save(saved := io.BytesIO(), "JPEG", quality=int(quality))
    return Image.open(saved).copy()

"""Where things go on an exam's answer sheet, and on its key for all versions."""

from collections.abc import Iterator, Sequence
from math import ceil
from typing import NamedTuple
from unicodedata import normalize

from ...document.text import plain
from ...paper.model import Paper, Version
from ...question.model import Question
from ...wording import say
from ..labels import batched, marks, short_answer
from .headings import title
from .widths import text_width

KEY_ROW = 1.4  # ems
# What is left of A4's width and of Letter's height, in points, under the heading.
_KEY_WIDTH, _KEY_HEIGHT = 520, 650
_TITLE_LINE, _TITLE_WIDTH = 19, 24  # points down and ems across, for a title that wraps
_KEY_ROWS, _KEY_ACROSS = 62, 30  # Two bands of 30 versions, each under a row of numbers.
_LONGEST_NAME = 13  # ems
_LARGEST_TYPE = 11


class Blank(NamedTuple):
    """A row of the answer sheet: bubbles or, without any, a box for a number."""

    number: int
    bubbles: str
    unit: str


class Band(NamedTuple):
    rows: list[list[str]]  # The questions' numbers, then each version's name and answers.
    widths: list[float]  # in ems


class KeyPage(NamedTuple):
    bands: list[Band]
    size: float  # of the type, in points


def sheet_pages(version: Version, lang: str) -> list[list[Sequence[Blank]]]:
    """Pages of columns of rows: three columns for up to 60 questions, and then four."""
    bubbles = marks(lang) if lang == "ko" else "ⒶⒷⒸⒹⒺ"
    blanks = [
        Blank(number, bubbles[: len(q.options)], "" if q.options else q.answer.unit)
        for number, q in enumerate(version.questions, 1)
    ]
    pages = []
    for page in batched(blanks, 100):
        across = 3 if len(blanks) <= 60 else 4
        columns = list(batched(page, 5 * ceil(len(page) / across / 5)))
        pages.append(columns + [[]] * (across - len(columns)))
    return pages


def inside(bubbles: str) -> str:
    """Their digits or letters, for a format that draws its own circles."""
    return normalize("NFKC", bubbles)


def key_pages(paper: Paper) -> Iterator[KeyPage]:
    """A row for each version. One page holds at least 30 versions of 60 questions."""
    count = len(paper.versions[0].questions)
    to_a_page = max(30, _KEY_ROWS // max(ceil(count / _KEY_ACROSS), 1) - 1)
    corner = say("print.version", paper.lang)
    height = _KEY_HEIGHT - _TITLE_LINE * (text_width(title(paper, "key")) // _TITLE_WIDTH)
    for start in range(0, len(paper.versions), to_a_page):
        versions = (paper.versions[i] for i in range(len(paper.versions))[start:][:to_a_page])
        rows = [[corner, *map(str, range(1, count + 1))]]
        rows += [[_owner(v), *(_answer(q, paper.lang) for q in v.questions)] for v in versions]
        for places in batched(range(1, count + 1), _KEY_ROWS // len(rows) * _KEY_ACROSS):
            layouts = (_key_page(rows, places, across, height) for across in (10, 15, 20, 25, 30))
            yield max(layouts, key=lambda page: page.size)


def _key_page(rows: list[list[str]], places: Sequence[int], across: int, height: float) -> KeyPage:
    bands = []
    for run in batched(places, across):
        cells = [[row[0], *row[run[0] : run[-1] + 1]] for row in rows]
        widths = [max(map(text_width, column)) + 0.5 for column in zip(*cells, strict=True)]
        bands.append(Band(cells, widths))
    tall = len(bands) * (len(rows) + 1) * KEY_ROW
    wide = max(sum(band.widths) for band in bands)
    size = max(int(2 * min(_LARGEST_TYPE, height / tall, _KEY_WIDTH / wide)) / 2, 1)
    for band in bands:  # Spread a full band across the page.
        spare = (_KEY_WIDTH / size - sum(band.widths)) / across
        band.widths[1:] = [width + min(spare, 2.5) for width in band.widths[1:]]
    return KeyPage(bands, size)


def _owner(version: Version) -> str:
    name = f"{version.label} {version.student or ''}".strip()[:60]
    if text_width(name) <= _LONGEST_NAME:
        return name
    while text_width(name) > _LONGEST_NAME - 1:
        name = name[:-1]
    return name + "…"


def _answer(question: Question, lang: str) -> str:
    if question.options:
        return plain(short_answer(question, lang))
    return question.answer.text.replace("-", "−")

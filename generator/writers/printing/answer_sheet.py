"""An answer sheet that scans, as shapes and lines of text at the places that its layout gives."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Literal

import zxingcpp

from ...figures.glyph_widths import text_width
from ...option_marks import bubble_marks
from ...paper import answer_sheet as layout
from ...paper.answer_sheet import Block, Column, Rect, Stamp, Writing
from ...paper.model import Paper, Version
from ...paper.numbering import question_labels
from ...question.model import WrittenAnswer
from ...wording import say
from . import compose
from .nodes import Bubbles, Drawing, Frame, Label, Masthead, QrCode, Shape

_LINE = 1.3  # times the size of the type
_SMALL, _USUAL, _LARGE, _TITLE = 2.6, layout.TYPE_SIZE, 4.2, 6.0  # millimetres
_BETWEEN_CODES = Rect(20, 0, layout.WIDTH - 40, layout.CODE_SIZE)


class AnswerSheet:
    """`subjects` are their names. `room` is in halves of the usual."""

    def __init__(
        self, paper: Paper, place: int, version: Version, subjects: Sequence[str], room: int
    ) -> None:
        self._lang, self._questions, self._subjects = paper.lang, version.questions, subjects
        self._labels = question_labels(version.questions, paper.lang)
        self._pages = layout.sheet_pages(paper, version, room)
        self._stamp = Stamp(paper.code, place, 0, room, layout.check_of(version))

    def drawings(self, masthead: Masthead, footer: str) -> Iterator[Drawing]:
        for index, page in enumerate(self._pages):
            count = f"{index + 1}{self._say('page_of')}{len(self._pages)}"
            groups = [
                self._codes(index),
                self._title(masthead),
                self._unnamed(masthead) if page.number else self._named(masthead),
                self._how_to(is_named=not page.number),
                *([self._number_grid(page.number)] if page.number else []),
                *map(self._column, page.columns),
                *map(self._writing, page.writings),
                self._foot(f"{footer} · {count}", is_last=page is self._pages[-1]),
            ]
            yield Drawing(tuple([tuple(group) for group in groups]))

    def _codes(self, page: int) -> Iterator[Shape]:
        for corner, box in enumerate(layout.CODES):
            text = self._stamp._replace(page=page, corner=corner).text()
            code = zxingcpp.create_barcode(text, zxingcpp.BarcodeFormat.QRCode, ec_level="Q")
            modules = memoryview(code.to_image(add_quiet_zones=False))  # type: ignore[arg-type]
            side, pixels = len(modules), modules.tobytes()
            path = "".join(
                f"M{run.start()} {y}h{len(run[0])}v1H{run.start()}z"
                for y in range(side)
                for run in re.finditer(b"\0+", pixels[y * side : (y + 1) * side])
            )
            yield QrCode(box, side, path)

    def _title(self, masthead: Masthead) -> Iterator[Shape]:
        box = _BETWEEN_CODES._replace(height=11 if masthead.details else 16)
        on_one_line = 0.99 * box.width / max(text_width(masthead.title), 1)
        size = min(max(on_one_line, _LARGE), _TITLE)  # It wraps only if that would be too small.
        yield from _text(masthead.title, box, size, "center", "bold")
        yield from _text(masthead.details, box._replace(y=11, height=6), _USUAL, "center")

    def _named(self, masthead: Masthead) -> Iterator[Shape]:
        name, version, code = masthead.boxes
        box, other = layout.PRINTED_NAME, layout.OTHER_NAME
        yield from _labelled_box(*name, box)
        caption = other._replace(y=box.y, height=other.y - box.y)
        yield from _text(self._say("other_name"), caption, _SMALL, style="soft")
        yield Frame(other)
        yield from _labelled_box(*version, box._replace(x=138, width=18))
        yield from _labelled_box(*code, box._replace(x=156, width=30))

    def _unnamed(self, masthead: Masthead) -> Iterator[Shape]:
        name, version, code = masthead.boxes
        box = layout.WRITTEN_NAME
        yield from _labelled_box(*name, box)
        half = Rect(box.x, box.bottom, box.width / 2, 12)
        yield from _labelled_box(*version, half)
        yield from _labelled_box(*code, half._replace(x=half.right))

    def _how_to(self, is_named: bool) -> Iterator[Shape]:
        keys = ["check_code", *["fill_number"] * (not is_named)]
        keys += ["number_each_page"] * (not is_named and len(self._pages) > 1)
        if ways := list(compose.how_to_fill_in(self._questions)):
            keys += [*ways, "correct_mark"]
        box = Rect(0, 36, layout.WIDTH, 22) if is_named else Rect(94.5, 51, 91.5, 44)
        yield Frame(box)
        yield from _text("\n".join(f"• {self._say(key)}" for key in keys), box.grown(-2), 3.0)

    def _number_grid(self, grid: Block) -> Iterator[Shape]:
        panel = layout.NUMBER_PANEL
        heading = panel._replace(height=4)
        yield Frame(heading, is_tinted=True)
        yield from _text(self._say("student_number"), heading, _SMALL, "center")
        yield Frame(grid.frame)
        cells = panel._replace(y=heading.bottom, height=grid.frame.y - heading.bottom)
        left, right = grid.rows[0].box.x, grid.rows[-1].box.right
        yield Frame(cells._replace(width=left - panel.x), is_tinted=True)
        yield Frame(cells._replace(x=right, width=panel.right - right), is_tinted=True)
        for column in grid.rows:
            yield Frame(cells._replace(x=column.box.x, width=column.box.width))
        for digit, (x, y) in enumerate(grid.rows[0].centres):
            yield Bubbles(x, y, str(digit) * len(grid.rows), is_round=True)

    def _column(self, column: Column) -> Iterator[Shape]:
        heading = column.heading
        yield Frame(heading, is_tinted=True)
        if column.subject is None:
            left = heading._replace(width=layout.LABEL_WIDTH)
            rest = heading._replace(x=left.right, width=heading.width - left.width)
            yield from _text(self._say("number"), left, _SMALL, "center")
            yield from _text(self._say("response"), rest, _SMALL, "center")
        else:
            yield from _text(self._subjects[column.subject], heading.grown(-0.4), _SMALL, "center")
        letters = bubble_marks(self._lang)
        for block in column.blocks:
            yield Frame(block.frame._replace(width=layout.LABEL_WIDTH), is_tinted=True)
            yield Frame(block.frame)
            for row in block.rows:
                left = row.box._replace(width=layout.LABEL_WIDTH)
                yield from _text(self._labels[row.position], left, _USUAL, "center")
                if row.centres:
                    inside = letters[: len(row.centres)]
                    yield Bubbles(*row.centres[0], inside, is_round=not row.is_select_all)
                    continue
                rest = row.box._replace(x=left.right, width=row.box.width - left.width)
                yield from _text(self._say("see_own_box"), rest, _SMALL, "center", "soft")

    def _writing(self, writing: Writing) -> Iterator[Shape]:
        question = self._questions[writing.question]
        for words, field in zip(writing.captions, writing.fields, strict=True):
            caption = field._replace(y=field.y - 4.8, height=4.2)
            yield Frame(field)
            yield from _text(words, caption, _USUAL)
            if type(question.response) is WrittenAnswer:
                points = self._say("teachers_points", points=compose.figure(question.points))
                yield from _text(points, caption, _SMALL, "right", "soft")

    def _foot(self, footer: str, is_last: bool) -> Iterator[Shape]:
        box = _BETWEEN_CODES._replace(y=layout.HEIGHT - 15, height=5)
        if not is_last:
            yield from _text(self._say("goes_on"), box, _USUAL, "center", "bold")
        for line, words in enumerate((self._say("keep_codes"), footer), 1):
            yield from _text(words, box._replace(y=box.y + 5 * line), _SMALL, "center", "soft")

    def _say(self, key: str, **values: object) -> str:
        return say(f"print.{key}", self._lang, **values)


def _labelled_box(word: str, value: str, box: Rect) -> Iterator[Shape]:
    heading = box._replace(height=layout.HEADING_HEIGHT)
    yield Frame(heading, is_tinted=True)
    yield Frame(box)
    yield from _text(word, heading, _SMALL, "center")
    below = box._replace(y=heading.bottom, height=box.height - heading.height)
    yield from _text(value, below.grown(-0.8), _LARGE, "center", "bold")


@lru_cache(maxsize=1024)
def _text(
    words: str,
    box: Rect,
    size: float,
    align: Literal["left", "center", "right"] = "left",
    style: Literal["plain", "bold", "soft"] = "plain",
) -> tuple[Label, ...]:
    """In lines about the middle of the box, and in smaller type if it would not fit."""
    while True:
        ems = box.width / size
        lines = [line for part in words.splitlines() for line in _wrapped(part, ems)]
        if len(lines) * size * _LINE <= box.height and all(text_width(x) <= ems for x in lines):
            break
        size *= 0.94
    x = {"left": box.x, "center": box.x + box.width / 2, "right": box.right}[align]
    # The baseline that puts a capital letter in the middle of its line.
    first = box.y + box.height / 2 + size * (0.36 - _LINE * (len(lines) - 1) / 2)
    return tuple(
        Label(x, first + i * size * _LINE, line, size, align, style) for i, line in enumerate(lines)
    )


def _wrapped(words: str, ems: float) -> list[str]:
    lines: list[str] = []
    for word in words.split():
        if lines and text_width(lines[-1]) + text_width(f" {word}") <= ems:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines

"""Where everything is on an answer sheet that scans, for both the printer and the reader.

Lengths are in millimetres, from the top left of a frame that fits both A4 and Letter. The layout
follows from the record and from what the corner codes say, so no record stores it. Sheets that are
already printed depend on every length here: a change needs a new `LAYOUT`, beside this one.
"""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from hashlib import sha256
from math import ceil
from typing import NamedTuple

from ..question.model import ManyOf, NumberList, Question, WrittenAnswer
from .model import Paper, Version
from .numbering import question_labels

LAYOUT = 1
WIDTH, HEIGHT = 186.0, 258.0
CODE_SIZE = 16.0
BUBBLE, SQUARE = 4.6, 4.4  # across
PITCH_X, PITCH_Y = 6.8, 6.3  # between the centres of bubbles
LABEL_WIDTH, HEADING_HEIGHT = 7.5, 4.5
NUMBER_DIGITS = 12
TYPE_SIZE = 3.2  # of questions' numbers and of captions

_COLUMNS, _COLUMN_WIDTH, _COLUMN_GAP = 4, 44.25, 3.0
_BLOCK_ROWS = 5
# Above and below a block's rows. Since rows are thus unevenly spaced from one block to the next,
# the reader cannot take a row for its neighbour.
_PADDING = 1.3
_BOTTOM = 239.0
_CAPTION, _FIELD_HEIGHT, _LINE_HEIGHT, _WRITING_GAP = 5.0, 12.0, 9.0, 2.5
_DIGITS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"
_STAMP = re.compile(r"X([1-9A-Z])(.*)", re.DOTALL)
_FIELDS = re.compile(r"([0-9A-Z]{3})([0-9A-Z]{2})([0-9A-Z])([0-9A-Z]{2})(.+)", re.DOTALL)

Point = tuple[float, float]


class Rect(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    def grown(self, by: float) -> "Rect":
        return Rect(self.x - by, self.y - by, self.width + 2 * by, self.height + 2 * by)

    def within(self, other: "Rect") -> "Rect":
        x, y = max(self.x, other.x), max(self.y, other.y)
        return Rect(x, y, min(self.right, other.right) - x, min(self.bottom, other.bottom) - y)


# Clockwise from the top left.
CODES = tuple(
    Rect(x * (WIDTH - CODE_SIZE), y * (HEIGHT - CODE_SIZE), CODE_SIZE, CODE_SIZE)
    for x, y in ((0, 0), (1, 0), (1, 1), (0, 1))
)
PRINTED_NAME = Rect(0, 19, 72, 14)
OTHER_NAME = Rect(76, 23.5, 58, 9.5)  # For a student who was handed another's sheet.
WRITTEN_NAME = Rect(94.5, 19, 91.5, 18)
NUMBER_PANEL = Rect(0, 19, 91.5, 76)
_NAMED_TOP, _UNNAMED_TOP = 61.0, 97.0
_ROWS_NAMED, _ROWS_UNNAMED = 25, 20  # to a column


class Row(NamedTuple):
    """A question's bubbles or, in the student-number grid, one column's ten digits."""

    position: int  # Of the question or the column, from 0.
    box: Rect
    centres: tuple[Point, ...]  # A handwritten answer has none: its row points to its box.
    is_select_all: bool = False


class Block(NamedTuple):
    """Rows within one frame."""

    frame: Rect
    rows: tuple[Row, ...]


class Column(NamedTuple):
    heading: Rect
    subject: int | None  # From 0, if subjects have columns of their own.
    blocks: tuple[Block, ...]


class Writing(NamedTuple):
    """The place for a handwritten answer: empty fields, each under a caption."""

    question: int
    box: Rect
    fields: tuple[Rect, ...]
    captions: tuple[str, ...]


class SheetPage(NamedTuple):
    columns: list[Column]
    writings: list[Writing]
    number: Block | None

    @property
    def blocks(self) -> list[Block]:
        return [block for column in self.columns for block in column.blocks]

    @property
    def room(self) -> Rect:
        """The part of the page that is for answers."""
        top = _UNNAMED_TOP if self.number else _NAMED_TOP
        return Rect(0, top, WIDTH, _BOTTOM - top)


class Stamp(NamedTuple):
    """What a corner's QR code says. Its 16 characters fit the smallest size of code."""

    code: str
    place: int  # In the paper's versions.
    page: int  # From 0.
    room: int  # For written answers, in halves of the usual: 0 to 8.
    check: str  # See `check_of`.
    corner: int = 0

    def text(self) -> str:
        numbers = _base36(self.place, 3) + _base36(self.page, 2)
        return f"X{LAYOUT}{numbers}{_DIGITS[4 * self.room + self.corner]}{self.check}{self.code}"


class NewerLayoutError(ValueError):
    pass


def read_stamp(text: str) -> Stamp | None:
    """None for a QR code that is not ours."""
    if not (ours := _STAMP.fullmatch(text)) or not (fields := _FIELDS.fullmatch(ours[2])):
        return None
    if int(ours[1], 36) > LAYOUT:
        raise NewerLayoutError
    place, page, both = (int(field, 36) for field in fields.groups()[:3])
    return Stamp(fields[5], place, page, both // 4, fields[4], both % 4)


def check_of(version: Version) -> str:
    """Tells apart two records of one exam that have different students at a place."""
    whose = repr((version.label, version.student, version.student_number))
    return _base36(int.from_bytes(sha256(whose.encode()).digest()[:4]), 2)


def sheet_pages(paper: Paper, version: Version, room: int) -> list[SheetPage]:
    """The bubbles first, then the boxes to write in. Each page can be read by itself."""
    questions, is_named = version.questions, bool(version.student)
    top, most = (_NAMED_TOP, _ROWS_NAMED) if is_named else (_UNNAMED_TOP, _ROWS_UNNAMED)
    number = None if is_named else _number_grid()
    spans = [span for _, span in paper.exam.spans()] if paper.exam else []
    slots = max(len(question.options) for question in questions)
    pages = [
        SheetPage(
            [_column(questions, *one, i, top, slots) for i, one in enumerate(page)], [], number
        )
        for page in _columns_by_page(questions, spans, most)
    ] or [SheetPage([], [], number)]

    ends = [column.blocks[-1].frame.bottom + _WRITING_GAP for column in pages[-1].columns]
    x, y = 0.0, max(ends, default=top)
    below = y
    for position, label in enumerate(question_labels(questions, paper.lang)):
        if questions[position].options:
            continue
        placed_at = partial(_writing, position, questions[position], label, room)
        writing = placed_at(x, y)
        if writing.box.right > WIDTH:
            writing = placed_at(0, below)
        if writing.box.bottom > _BOTTOM:
            pages.append(SheetPage([], [], number))
            writing, below = placed_at(0, top), top
        pages[-1].writings.append(writing)
        x, y = writing.box.right + _COLUMN_GAP, writing.box.y
        below = max(below, writing.box.bottom + _WRITING_GAP)
    return pages


def _columns_by_page(
    questions: Sequence[Question], subjects: Sequence[range], most: int
) -> Iterator[list[tuple[range, int | None]]]:
    """Each page's columns: their questions and, if all fit on a page that way, their subjects."""
    count = max((i + 1 for i, question in enumerate(questions) if question.options), default=0)
    heights = range(_BLOCK_ROWS, most + 1, _BLOCK_ROWS)
    for height in heights[1:] if len(subjects) > 1 else ():
        columns: list[tuple[range, int | None]] = [
            (run, number)
            for number, span in enumerate(subjects)
            for run in _chunks(range(span.start, min(span.stop, count)), height)
        ]
        if 0 < len(columns) <= _COLUMNS:
            yield columns
            return
    for page in _chunks(range(count), most * _COLUMNS):
        height = next(one for one in heights if one * _COLUMNS >= len(page))
        yield [(run, None) for run in _chunks(page, height)]


def _column(
    questions: Sequence[Question], run: range, subject: int | None, at: int, top: float, slots: int
) -> Column:
    x = at * (_COLUMN_WIDTH + _COLUMN_GAP)
    first = x + (LABEL_WIDTH + _COLUMN_WIDTH - (slots - 1) * PITCH_X) / 2
    blocks, y = [], top + HEADING_HEIGHT
    for some in _chunks(run, _BLOCK_ROWS):
        rows = []
        for line, position in enumerate(some):
            box = Rect(x, y + _PADDING + line * PITCH_Y, _COLUMN_WIDTH, PITCH_Y)
            places = range(len(questions[position].options))
            centres = tuple([(first + i * PITCH_X, box.y + PITCH_Y / 2) for i in places])
            rows.append(Row(position, box, centres, type(questions[position].response) is ManyOf))
        frame = Rect(x, y, _COLUMN_WIDTH, len(rows) * PITCH_Y + 2 * _PADDING)
        blocks.append(Block(frame, tuple(rows)))
        y = frame.bottom
    return Column(Rect(x, top, _COLUMN_WIDTH, HEADING_HEIGHT), subject, tuple(blocks))


def _number_grid() -> Block:
    height = 10 * PITCH_Y + 2 * _PADDING
    frame = NUMBER_PANEL._replace(y=NUMBER_PANEL.bottom - height, height=height)
    left = frame.x + (frame.width - NUMBER_DIGITS * PITCH_X) / 2
    columns = []
    for i in range(NUMBER_DIGITS):
        box = Rect(left + i * PITCH_X, frame.y + _PADDING, PITCH_X, 10 * PITCH_Y)
        centres = [(box.x + PITCH_X / 2, box.y + (digit + 0.5) * PITCH_Y) for digit in range(10)]
        columns.append(Row(i, box, tuple(centres)))
    return Block(frame, tuple(columns))


def _writing(
    position: int, question: Question, label: str, room: int, x: float, y: float
) -> Writing:
    response = question.response
    heads = response.heads if type(response) is NumberList else ("",)
    unit = f"({question.answer.unit})" if question.answer.unit else ""
    captions = tuple(" ".join(filter(None, (f"{label}.", head, unit))) for head in heads)
    if type(response) is WrittenAnswer:
        lines = min(max(ceil((2 + min(len(response.guide), 4)) * room / 2), 2), 14)
        fields = [Rect(x, y + _CAPTION, WIDTH, lines * _LINE_HEIGHT)]
    else:
        # A long list has narrower fields, so that it stays on one page.
        across = max(_COLUMNS, ceil(len(heads) / 7))
        step = (WIDTH + _COLUMN_GAP) / across
        fields = [
            Rect(
                x + i % across * step,
                y + _CAPTION + i // across * (_CAPTION + _FIELD_HEIGHT + _WRITING_GAP),
                step - _COLUMN_GAP,
                _FIELD_HEIGHT,
            )
            for i in range(len(heads))
        ]
    width = round(max(field.right for field in fields) - x, 6)
    return Writing(position, Rect(x, y, width, fields[-1].bottom - y), tuple(fields), captions)


def _chunks(positions: range, size: int) -> list[range]:
    return [positions[start : start + size] for start in range(0, len(positions), size)]


def _base36(number: int, digits: int) -> str:
    return "".join([_DIGITS[number // 36**power % 36] for power in reversed(range(digits))])

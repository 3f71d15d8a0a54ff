"""A confusion matrix: actual classes in rows, predictions in columns, darker for more."""

from typing import Literal

from ..marks import ACCENT, EDGE, GREY, INK, WIDTH, Drawing, label, line, rectangle, shape, upright
from ..schema import Schema, Size
from ..text import number, shorten, width

Cell = Literal["tp", "fn", "fp", "tn"]
_PLACES: dict[Cell, tuple[int, int]] = {"tp": (0, 0), "fn": (1, 0), "fp": (0, 1), "tn": (1, 1)}
_TOP, _WIDE, _TALL = 44, 100, 56
_DARKEST = 0.42  # Ink is still easy to read on this.


class Data(Schema, frozen=True):
    tp: Size
    fn: Size
    fp: Size
    tn: Size
    highlight: list[Cell] = []
    abbreviations: bool = True
    positive: str | None = None
    negative: str | None = None


def draw(data: Data) -> Drawing:
    classes = data.word("positive", data.positive), data.word("negative", data.negative)
    heads = [shorten(words, WIDTH - 2 * (_WIDE + EDGE) - 32) for words in classes]
    margin = max(map(width, heads)) + 30
    left = (WIDTH - 2 * _WIDE + margin) / 2
    body = label(left + _WIDE, 13, data.word("predicted_class"), fill=GREY)
    body += upright(left - margin + 7, _TOP + _TALL, data.word("actual_class"), fill=GREY)
    for k, words in enumerate(classes):
        body += label(left + (k + 0.5) * _WIDE, _TOP - 12, shorten(words, _WIDE - 4))
        body += label(left - 8, _TOP + (k + 0.5) * _TALL, heads[k], "end")

    largest = max(data.tp, data.fn, data.fp, data.tn) or 1
    frames = ""
    for cell, (column, row) in _PLACES.items():
        count: float = getattr(data, cell)
        x, y = left + column * _WIDE, _TOP + row * _TALL
        outline = rectangle(x, y, x + _WIDE, y + _TALL)
        shade = f' fill-opacity="{count / largest * _DARKEST:.3f}"'
        body += shape(outline, ACCENT, GREY, extra=shade)
        if data.abbreviations:
            body += label(x + _WIDE / 2, y + 17, cell.upper())
        words = number(count)
        middle = y + _TALL / 2 + (9 if data.abbreviations else 0)
        body += label(x + _WIDE / 2, middle, words, size=16 if len(words) < 9 else 12)
        if cell in data.highlight:
            frames += outline
    return Drawing(body + line(frames, INK, 3.5), _TOP + 2 * _TALL + 8)

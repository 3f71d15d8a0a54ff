"""The legend above a figure, and the note under one that shows only part of its data."""

from functools import lru_cache

from ..wording import say
from .axes import LINE
from .marks import EDGE, GREY, WIDTH, Drawing, Symbol, label
from .text import shorten, width

_KEY = 18  # The room for a symbol before its words.


@lru_cache(maxsize=64)
def legend(*entries: tuple[Symbol, str]) -> Drawing:
    """Symbols and their meanings, on as many lines as they need."""
    body, x, y = "", float(EDGE), 12
    for symbol, meaning in entries:
        words = shorten(meaning, WIDTH - 2 * EDGE - _KEY)
        if x + _KEY + width(words) > WIDTH - EDGE:
            x, y = EDGE, y + LINE
        body += symbol.at([(x + 7, y)]) + label(x + _KEY, y, words, "start")
        x += _KEY + width(words) + 12
    return Drawing(body, y + LINE if entries else 12)


def noted(drawing: Drawing, note: str, shown: int, total: int, lang: str) -> Drawing:
    """The drawing, with the note `figures.<note>` under it if anything was left out."""
    if shown >= total:
        return drawing
    words = say(f"figures.{note}", lang, shown=f"{shown:,}", total=f"{total:,}")
    body = drawing.body + label(WIDTH / 2, drawing.height + 8, words, fill=GREY)
    return Drawing(body, drawing.height + LINE + 2)


def spread(total: int, most: int) -> list[int]:
    """At most `most` evenly spaced indices, among them the first and the last."""
    if total <= most:
        return list(range(total))
    return [k * (total - 1) // (most - 1) for k in range(most)]

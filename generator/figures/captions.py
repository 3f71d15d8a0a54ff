"""The legend above a figure, and the note under one that shows only part of its data."""

from functools import lru_cache

from ..wording import say
from .marks import EDGE, GREY, LINE, WIDTH, Drawing, Symbol, label, line, rectangle, shade, shape
from .text import shorten, width


@lru_cache(maxsize=64)
def legend(*entries: tuple[Symbol, str], lines: tuple[str, ...] = ()) -> Drawing:
    """Symbols and their meanings. `lines` gives the dashes of a line through each symbol."""
    key = 36 if lines else 18  # The room before the words.
    body, x, y = "", float(EDGE), 12
    for k, (symbol, meaning) in enumerate(entries):
        words = shorten(meaning, WIDTH - 2 * EDGE - key)
        if x + key + width(words) > WIDTH - EDGE:
            x, y = EDGE, y + LINE
        if lines:
            body += line(f"M{x:.1f} {y}h{key - 4}", symbol.stroke, 1.6, lines[k])
        body += symbol.at([(x + key / 2 - 2, y)]) + label(x + key, y, words, "start")
        x += key + width(words) + 12
    return Drawing(body, y + LINE if entries else 12)


def shade_key(low: str, high: str, top: float) -> Drawing:
    """A strip of shades, between the words for its light and its dark end."""
    middle, y = WIDTH / 2, top + 12
    strip = "".join(
        shape(
            rectangle(middle - 50 + 20 * k, y - 5, middle - 30 + 20 * k, y + 5), shade(k / 4), GREY
        )
        for k in range(5)
    )
    ends = label(middle - 56, y, low, "end") + label(middle + 56, y, high, "start")
    return Drawing(strip + ends, y + 14)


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

"""How wide text and formulas are, in ems. Estimates that err on the wide side, for any font."""

from functools import lru_cache

from ...document.tree import Line, Math, Span
from .notation import (
    Accent,
    Enclosed,
    Fenced,
    Fraction,
    Gap,
    Grid,
    Piece,
    Root,
    Row,
    Scripts,
    Token,
    notation,
)

_LETTERS = {
    **dict.fromkeys("0123456789abcdeghknopqsuvxyz", 0.57),
    **dict.fromkeys("ABCDEFGHJKLNOPQRSTUVXYZ−+=", 0.74),
    **dict.fromkeys("frtI()[]-/²", 0.42),
    **dict.fromkeys("ijl.,:;'| ", 0.32),
}
_SCRIPT = 0.75


@lru_cache(maxsize=8192)
def text_width(text: str) -> float:
    return sum([_LETTERS.get(letter, 1.0) for letter in text])


@lru_cache(maxsize=8192)
def tex_width(tex: str) -> float:
    return row_width(notation(tex))


def line_width(line: Line) -> float:
    return sum(map(_span_width, line))


def word_width(line: Line) -> float:
    """Of its widest part that cannot be broken."""
    widths = [0.0]
    for span in line:
        if isinstance(span, Math):
            widths.append(tex_width(span.tex))
        else:
            widths += map(text_width, (span if isinstance(span, str) else span.text).split())
    return max(widths)


def _span_width(span: Span) -> float:
    if isinstance(span, str):
        return text_width(span)
    return tex_width(span.tex) if isinstance(span, Math) else text_width(span.text) * 1.08


def row_width(row: Row) -> float:
    return sum(map(piece_width, row))


def piece_width(piece: Piece) -> float:
    match piece:
        case Token("sign", text):
            return 0.5 if text in ",;!′|" else 1.65 if text in "∑∏→⇒" else 1.3
        case Token(kind, text):
            return text_width(text) + (0.1 if kind == "variable" else 0)
        case Gap(ems):
            return ems
        case Fraction(top, bottom):
            return max(row_width(top), row_width(bottom)) + 0.3
        case Root(body, index):
            return row_width(body) + row_width(index) / 2 + 1
        case Scripts(base, below, above, place):
            scripts = _SCRIPT * max(row_width(below), row_width(above))
            stacked = place == "stacked"
            return max(row_width(base), scripts) if stacked else row_width(base) + scripts
        case Fenced(_, body, _, grows):
            return row_width(body) + (1.3 if grows else 0.8)
        case Grid(rows):
            return sum(max(map(row_width, column)) + 0.8 for column in zip(*rows, strict=True))
        case Accent(body) | Enclosed(body):
            return row_width(body)
    raise TypeError(piece)

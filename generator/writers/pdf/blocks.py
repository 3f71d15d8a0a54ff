"""Lines and blocks as Typst code. `room` is always the width at hand, in ems."""

import re
from collections.abc import Iterator
from functools import lru_cache
from hashlib import sha256
from itertools import groupby
from pathlib import Path

from ... import figures
from ...document.text import plain, wide_runs
from ...document.tree import (
    Block,
    Blocks,
    Box,
    Figure,
    Formula,
    Items,
    Line,
    Math,
    Paragraph,
    Picture,
    Preformatted,
    Span,
    Styled,
    Table,
)
from ...figures.glyph_widths import text_width
from ...figures.marks import split_labels
from ..printing.fitting import (
    CELL_PADDING,
    fixed_type,
    formula_lines,
    labelled,
    line_width,
    table_bands,
    tex_width,
    unbroken,
)
from ..printing.notation import Token, notation
from .engine import array, ems, quoted, sequence
from .formulas import math

INDENT = 1.6  # As in the layout.
_HANGUL = re.compile("[가-힣]")
_TALL = re.compile(r"frac|binom|begin|sum|prod|int|brace|set\b|\\[bB]ig")
_SHORT_TABLE = 20  # rows
_SIDES = {"start": "left", "middle": "center", "end": "right"}
_STYLES = {"strong": "bold", "em": "emph", "code": "raw", "stress": "stress"}


class Typst:
    def __init__(self, pictures: Path) -> None:
        self.pictures = pictures  # The only folder that Typst may read.
        self._names: dict[str, str] = {}

    def definitions(self) -> str:
        """Of the names that the code has used since this was last called."""
        names, self._names = self._names, {}
        return "".join([f"let {name}={code};" for code, name in names.items()])

    def named(self, code: str) -> str:
        """Versions share most of their sentences, and Typst need read each only once."""
        return self._names.setdefault(code, f"b{len(self._names)}")

    def blocks(self, blocks: Blocks, room: float) -> str:
        return sequence([self.named(self.block(block, room)) for block in blocks])

    def block(self, block: Block, room: float) -> str:
        match block:
            case Paragraph(words):
                return f"paragraph({line(words, room)})"
            case Formula(parts):
                return _formula(parts, room)
            case Table():
                return sequence(self._table(*band) for band in table_bands(block, room, 1.08))
            case Items(lines, numbered):
                items = ",".join([line(item, room - INDENT) for item in lines])
                return f"{'enum' if numbered else 'list'}({items})"
            case Preformatted():
                return _preformatted(block, room)
            case Box(title, [Table() as table]) if title:  # Its own rules are frame enough.
                return f"captioned({quoted(title)},{self.block(table, room)})"
            case Box(title, inside):
                shown = sequence([self.named(self._boxed(one, room - INDENT)) for one in inside])
                return f"framed({quoted(title)},{shown})"
            case Figure():
                return _drawing(block)
        return self._picture(block)

    def _boxed(self, block: Block, room: float) -> str:
        if statement := labelled(block):
            return f"statement({quoted(statement[0])},{line(statement[1], room - INDENT)})"
        return self.block(block, room)

    def _table(self, table: Table, widths: list[float]) -> str:
        rooms = [round(width - CELL_PADDING / 2, 1) for width in widths]
        is_simple = len(table.rows) <= _SHORT_TABLE and all(
            all(map(_is_one_line, row, rooms)) for row in table.rows
        )
        cells = array([self.named(array(map(line, row, rooms))) for row in table.rows])
        style = "simple-data" if is_simple else "data"
        return f"{style}({ems(widths)},{table.head_rows},{table.head_columns},{cells})"

    def _picture(self, picture: Picture) -> str:
        name = f"{sha256(picture.content).hexdigest()}.{picture.media_type.partition('/')[2]}"
        if not (self.pictures / name).exists():
            (self.pictures / name).write_bytes(picture.content)
        return f"picture({quoted(name)})"


def _drawing(figure: Figure) -> str:
    """Text within an image is slow to set, since Typst then opens the font for every letter."""
    # The PDF has no use for the text alternative, which Typst would parse with every image.
    shapes, labels = split_labels(figures.svg(Figure(figure.kind, figure.data, alt="")))
    placed = (
        f'({x},{y},{_SIDES[anchor]},"{fill}",{size},{quoted(words)})'
        for x, y, words, anchor, fill, size in labels
    )
    return f"drawing({quoted(shapes)},{array(placed)})"


def _preformatted(block: Preformatted, room: float) -> str:
    fixed = fixed_type(block, room)
    lines = (
        sequence(f"wide({quoted(run)})" if wide else quoted(run) for run, wide in wide_runs(text))
        for text in fixed.lines
    )
    return f"preformatted({fixed.size:.3f}em,{fixed.squeeze:.1%},{array(lines)})"


@lru_cache(maxsize=4096)
def _formula(parts: tuple[str, ...], room: float) -> str:
    lines: list[str] = []
    carried = ""
    for row, width in formula_lines(parts, room):
        shown = f"$ {carried}{math(row)} $"
        # After a term, a − that starts the next line subtracts. After a comma, it is a sign.
        carried = "" if any(type(p) is Token and p.text == "," for p in row[-2:]) else '""'
        lines.append(f"fit({shown})" if width > room else shown)
    return sequence(lines)


@lru_cache(maxsize=8192)
def _is_one_line(cell: Line, room: float) -> bool:
    return line_width(cell) <= room and not any(
        isinstance(span, Math) and _TALL.search(span.tex) for span in cell
    )


def text(words: str, room: float) -> str:
    return line((words,), room)


@lru_cache(maxsize=8192)
def line(spans: Line, room: float, large: bool = False) -> str:
    """`large` gives fractions their full size."""
    if line_width(spans) <= room:
        return sequence([_span(span, room, large) for span in _merged(spans)])
    spans = tuple(map(unbroken, _merged(spans)))
    if _HANGUL.search(plain(spans)) or _overlong(spans, room):
        # Typst would break Korean after any syllable. A box keeps a word whole, and, unlike
        # joining characters, leaves the text as it was for searching and copying.
        return sequence([_word(word, room, large) for word in _words(spans)])
    return sequence(
        [
            _word((span,), room, large) if _is_sum(span) else _span(span, room, large)
            for span in spans
        ]
    )


def _is_sum(span: Span) -> bool:
    """Whether it is a formula with a sign in it, after which Typst would break the line."""
    return isinstance(span, Math) and any(
        type(piece) is Token and piece.kind == "sign" for piece in notation(span.tex)
    )


def _merged(spans: Line) -> Iterator[Span]:
    for is_text, run in groupby(spans, key=lambda span: isinstance(span, str)):
        alike = list(run)
        yield from ["".join(map(str, alike))] if is_text else alike


def _overlong(spans: Line, room: float) -> bool:
    texts = (s if isinstance(s, str) else s.text for s in spans if not isinstance(s, Math))
    return any(text_width(word) > room for words in texts for word in words.split(" "))


def _words(spans: Line) -> Iterator[Line]:
    """Words and the spaces between them. A formula and its particle are one word."""
    word: list[Span] = []
    for span in spans:
        if isinstance(span, Math):
            word.append(span)
            continue
        for part in filter(None, re.split("( +)", span if isinstance(span, str) else span.text)):
            piece = part if isinstance(span, str) else Styled(span.style, part)
            if part[0] == " ":
                yield from filter(None, (tuple(word), (piece,)))
                word = []
            else:
                word.append(piece)
    if word:
        yield tuple(word)


@lru_cache(maxsize=8192)
def _word(word: Line, room: float, large: bool) -> str:
    if _overlong(word, room):
        word = tuple(map(_breakable, word))
    code = sequence(_span(span, room, large) for span in word)
    may_break = any(map(_is_sum, word)) or (len(plain(word)) > 1 and _HANGUL.search(plain(word)))
    return f"box({code})" if may_break and line_width(word) <= room else code


def _breakable(span: Span) -> Span:
    if isinstance(span, Styled):
        return Styled(span.style, "\u200b".join(span.text))
    return "\u200b".join(span) if isinstance(span, str) else span


def _span(span: Span, room: float, large: bool) -> str:
    if isinstance(span, str):
        return quoted(span)
    if isinstance(span, Styled):
        return f"{_STYLES[span.style]}({quoted(span.text)})"
    if tex_width(span.tex) > room:
        lines = formula_lines((span.tex,), room)
        return sequence(f"box(fit({_inline(math(row), large)}))" for row, _ in lines)
    return _inline(math(notation(span.tex)), large and bool(_TALL.search(span.tex)))


def _inline(code: str, large: bool) -> str:
    return f"large($display({code})$)" if large else f"${code}$"

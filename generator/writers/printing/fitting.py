"""Fits text, formulas, tables and options into a column that has `room` ems across.

Sizes are estimates, in ems. Widths err on the wide side, so that they hold for any font.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from math import ceil
from typing import Any, NamedTuple, TypeVar, cast

from ...document.text import cell_width
from ...document.tree import (
    MAX_TABLE_CELLS,
    Block,
    Blocks,
    Box,
    Figure,
    Formula,
    Items,
    Line,
    Math,
    Paragraph,
    Preformatted,
    Span,
    Styled,
    Table,
)
from ...errors import UserError
from ...figures.glyph_widths import text_width
from .nodes import Asked, BodyNode, Choice, NumberBlanks, Options, RuledLines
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

Sliced = TypeVar("Sliced", bound=Sequence[Any])

WIDTHS = {1: 47.0, 2: 24.0}  # Beside a question's label on A4, by the number of columns.
KEY_ROW = 1.4
OPTION_PICTURE = 16  # The widest that one is shown.
CELL_PADDING = 0.9  # both sides together
_ROOMY_CELL = 3.0
_MARK = 2.2  # An option's mark, and the space after the option.
_TICK = 1.3
_BREAK_BEFORE = {Token("sign", sign) for sign in "=≈<>≤≥→⇒+−×÷"}
_COMMA = Token("sign", ",")
_OPEN, _CLOSE = Token("mark", "("), Token("mark", ")")
_LABEL = r"([가나다라마ㄱㄴㄷㄹㅁ]|I{1,3}|IV|V)\. "
_SUM = re.compile(r"(?<![^ ])[^ ]*(?:(?:^| )[−+×÷=≈<>≤≥] (?:$|[\w(|√−-][^ ]*))+")
_SHORT_SUM = 16  # characters
CELL = 0.602  # The width of a letter of fixed-width type, as a share of its size.
_FIXED_SIZE = 0.85
_FIXED_PADDING = 1.0  # both sides together
_MOST_SQUEEZE = 0.8
_MOST_CELLS = 132  # A longer line would be too small to read in a column, and so goes on below.
_MM = 0.3  # ems to a millimetre
_SCRIPT = 0.75
_SQUEEZE = 1.15  # A piece only this much too wide is better left whole, and made smaller.


def batched(items: Sliced, size: int) -> Iterator[Sliced]:
    return (cast(Sliced, items[start : start + size]) for start in range(0, len(items), size))


# Widths


@lru_cache(maxsize=8192)
def tex_width(tex: str) -> float:
    return row_width(notation(tex))


@lru_cache(maxsize=8192)
def line_width(line: Line) -> float:
    return sum(map(_span_width, line))


def word_width(line: Line) -> float:
    """Of its widest part that cannot be broken."""
    widths = [0.0]
    for span in line:
        if isinstance(span, Math):
            widths.append(tex_width(span.tex))
        else:
            widths += map(text_width, (span if isinstance(span, str) else span.text).split(" "))
    return max(widths)


def _span_width(span: Span) -> float:
    if isinstance(span, str):
        return text_width(span)
    return tex_width(span.tex) if isinstance(span, Math) else text_width(span.text) * 1.08


def row_width(row: Row) -> float:
    return sum(map(piece_width, row))


@lru_cache(maxsize=8192)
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


# Where lines break


@lru_cache(maxsize=8192)
def unbroken(span: Span) -> Span:
    """With spaces at which no line breaks: throughout n − 1, and after each sign of a long sum."""
    if isinstance(span, str):
        return _SUM.sub(_joined, span)
    if isinstance(span, Styled) and span.style != "code":
        return Styled(span.style, _SUM.sub(_joined, span.text))
    return span


def _joined(found: re.Match[str]) -> str:
    return re.sub(" " if len(found[0]) <= _SHORT_SUM else r"(?<=[−+×÷=≈<>≤≥]) ", "\u00a0", found[0])


def labelled(block: Block) -> tuple[str, Line] | None:
    """A statement's label, such as "가." or "II.", which hangs in the margin; and the rest."""
    if not (isinstance(block, Paragraph) and block.line and isinstance(block.line[0], str)):
        return None
    if not (found := re.match(_LABEL, block.line[0])):
        return None
    return found[0].rstrip(), tuple(filter(None, (block.line[0][found.end() :], *block.line[1:])))


@lru_cache(maxsize=4096)
def formula_lines(parts: tuple[str, ...], room: float) -> list[tuple[Row, float]]:
    """Each line, with its width. One is still too wide if it has no place to break."""
    lines: list[tuple[Row, float]] = []
    for part in parts:
        row, width = notation(part), tex_width(part)
        runs = [(row, width)]
        if width > room:
            runs = [(term, row_width(term)) for term in _terms(_opened(row, room * _SQUEEZE))]
        for run, width in runs:
            if lines and lines[-1][1] + width <= room:
                lines[-1] = (lines[-1][0] + run, lines[-1][1] + width)
            elif run:
                lines.append((run, width))
    return lines


def _opened(row: Row, room: float) -> Row:
    """With the brackets, roots and fractions that are too wide written along the line."""

    def bracketed(body: Row) -> Row:
        return body if len(body) == 1 and type(body[0]) is Token else (_OPEN, *body, _CLOSE)

    opened: list[Piece] = []
    for piece in row:
        flat: Row
        match piece:
            case _ if piece_width(piece) <= room:
                flat = ()
            case Fenced(opening, body, closing) if len(body) > 1:
                flat = (Token("mark", opening), *body, Token("mark", closing))
            case Root(body, ()):
                flat = (Token("mark", "√"), _OPEN, *body, _CLOSE)
            case Fraction(top, bottom, True):
                flat = (*bracketed(top), Token("sign", "÷"), *bracketed(bottom))
                before = [one for one in opened if type(one) is not Gap][-1:]
                if before and before[0] not in _BREAK_BEFORE - {Token("sign", "÷")}:
                    flat = bracketed(flat)  # ln a/b is not (ln a) ÷ b.
            case _:
                flat = ()
        opened += _opened(flat, room) or (piece,)
    return tuple(opened)


def _terms(row: Row) -> Iterator[Row]:
    term: list[Piece] = []
    for piece in row:
        if term and (term[-1] == _COMMA or (piece in _BREAK_BEFORE and _ends_a_term(term[-1]))):
            yield tuple(term)
            term = []
        term.append(piece)
    yield tuple(term)


def _ends_a_term(piece: Piece) -> bool:
    return piece not in _BREAK_BEFORE and piece != _OPEN


# Tables and options


def table_bands(table: Table, room: float, give: float = 1) -> Iterator[tuple[Table, list[float]]]:
    """The table and its columns' widths. One too wide is cut in bands, each with its headings.

    A format that knows its fonts to be narrower than the estimates can `give` more than 1.
    """
    if sum(map(len, table.rows)) > MAX_TABLE_CELLS:
        raise UserError("print.large_table", limit=MAX_TABLE_CELLS)
    columns = list(zip(*table.rows, strict=True))
    most = [max(map(line_width, column)) + CELL_PADDING for column in columns]
    if sum(most) <= room:
        spare = (room - sum(most)) / max(len(most), 1)
        if columns:
            yield table, [w + min(spare, max(_ROOMY_CELL - w, 0.5)) for w in most]
        return
    least = [max(map(word_width, column)) + CELL_PADDING for column in columns]
    heads = min(table.head_columns or 1, len(columns) - 1)
    for band in _bands(least, heads, room * give):
        rows = tuple(tuple(row[i] for i in band) for row in table.rows)
        widths = _shared([least[i] for i in band], [most[i] for i in band], room)
        yield Table(rows, table.head_rows, table.head_columns), widths


def _bands(widths: Sequence[float], heads: int, room: float) -> list[list[int]]:
    """As few as will fit, of about equal length."""
    body = range(heads, len(widths))
    free = room - sum(widths[:heads])
    size = len(body)
    for count in range(1, len(body) + 1):
        size = -(-len(body) // count)
        if all(sum(widths[start : start + size]) <= free for start in body[::size]):
            break
    return [[*range(heads), *body[i : i + size]] for i in range(0, len(body), size)]


def _shared(least: list[float], most: list[float], room: float) -> list[float]:
    if sum(most) <= room:
        return most
    if sum(least) >= room:
        return [width * room / sum(least) for width in least]
    share = (room - sum(least)) / (sum(most) - sum(least))
    return [low + share * (high - low) for low, high in zip(least, most, strict=True)]


def options_across(options: Options, room: float) -> int:
    """How many fit side by side, each on one line: all, half, two or one."""
    count = len(options.choices)
    widest = max(map(_choice_width, options.choices)) + _MARK + _TICK * options.ticks
    tried = (count, 3, 2) if count == 5 else (count, 2) if count == 4 else (count,)
    return next((across for across in tried if widest * across <= room), 1)


def _choice_width(choice: Choice) -> float:
    if choice.picture:  # A figure's lettering is too small to read in less.
        return 13 if type(choice.picture) is Figure else 9
    return line_width(choice.line)


def box_width(blanks: NumberBlanks, room: float) -> float:
    """Of each of its labelled boxes."""
    return min(max(4.6, *(text_width(head) + CELL_PADDING for head in blanks.heads)), room)


class FixedType(NamedTuple):
    lines: list[str]
    size: float  # ems
    squeeze: float  # The letters' width, as a share of their usual width.


def fixed_type(block: Preformatted, room: float) -> FixedType:
    """So that its longest line fits, the type is first made narrower, and then smaller."""
    lines = [part for line in block.lines for part in _folded(line)]
    cells = max(map(cell_width, lines), default=0) or 1
    fitting = min((room - _FIXED_PADDING) / (cells * CELL), _FIXED_SIZE)
    squeeze = max(fitting / _FIXED_SIZE, _MOST_SQUEEZE)
    return FixedType(lines, fitting / squeeze, squeeze)


def _folded(line: str) -> Iterator[str]:
    start = cells = 0
    for place, letter in enumerate(line if cell_width(line) > _MOST_CELLS else ""):
        if (cells := cells + cell_width(letter)) > _MOST_CELLS:
            yield line[start:place]
            start, cells = place, cell_width(letter)
    yield line[start:]


# Heights


def height(blocks: Blocks, room: float) -> float:
    total = 0.0
    for block in blocks:
        match block:
            case Paragraph(words):
                total += _line_height(words, room)
            case Formula(parts):
                total += 2.6 * len(formula_lines(parts, room)) + 1.5 * "".join(parts).count(r"\\")
            case Items(lines):
                total += sum(_line_height(item, room - _MARK) for item in lines)
            case Table(rows):
                total += 0.6 + sum(1.6 + 2 * (sum(map(line_width, r)) // room) for r in rows)
            case Preformatted():
                fixed = fixed_type(block, room)
                total += 1.8 + 1.25 * fixed.size * len(fixed.lines)
            case Box(_, inside):
                total += 2.5 + height(inside, room - _MARK)
            case _:
                total += 14 if type(block) is Figure else 22
    return total


def _line_height(words: Line, room: float) -> float:
    return 0.3 + 1.3 * (1 + 0.85 * line_width(words) // max(room, 1))


def node_height(node: BodyNode, room: float) -> float:
    """Of what a sheet of questions holds, with the gap above it."""
    if type(node) is not Asked:
        return 4
    total = 1.3 + height(node.body, room) + node.room * _MM
    match node.reply:
        case Options(choices):
            across = options_across(node.reply, room)
            for row in batched(choices, across):
                total += max(11 if c.picture else _line_height(c.line, room / across) for c in row)
        case NumberBlanks(_, _, heads):
            total += (
                4.5 * ceil(len(heads) / (room // box_width(node.reply, room))) if heads else 2.5
            )
        case RuledLines(count):
            total += 8 * _MM * count
    return total

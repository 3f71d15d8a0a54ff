"""Fits formulas, tables and options into a column that has `room` ems across."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from ...document.tree import Block, Blocks, Box, Table
from ...question.model import Question
from .notation import Fenced, Fraction, Gap, Piece, Root, Row, Token, notation
from .widths import line_width, piece_width, row_width, tex_width, word_width

CELL_PADDING = 0.9  # both sides together
_ROOMY_CELL = 3.0
_MARK = 2.2  # An option's mark, and the space after the option.
_BREAK_BEFORE = {Token("sign", sign) for sign in "=≈<>≤≥→⇒+−×÷"}
_COMMA = Token("sign", ",")
_OPEN, _CLOSE = Token("mark", "("), Token("mark", ")")
_SQUEEZE = 1.15  # A piece only this much too wide is better left whole, and made smaller.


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


def table_bands(table: Table, room: float, give: float = 1) -> Iterator[tuple[Table, list[float]]]:
    """The table and its columns' widths. One too wide is cut in bands, each with its headings.

    A format that knows its fonts to be narrower than the estimates can `give` more than 1.
    """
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


def banded(blocks: Blocks, room: float) -> Blocks:
    """With every table that is too wide cut in bands."""
    cut: list[Block] = []
    for block in blocks:
        if isinstance(block, Table):
            cut += (band for band, _ in table_bands(block, room))
        else:
            cut.append(
                Box(block.title, banded(block.blocks, room)) if type(block) is Box else block
            )
    return tuple(cut)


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


def options_across(question: Question, room: float) -> int:
    """How many options fit side by side, each on one line: 4, 2 or 1."""
    widest = max(line_width(option.line) for option in question.options) + _MARK
    return next((count for count in (4, 2) if widest * count <= room), 1)

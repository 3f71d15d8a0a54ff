"""Puts values in place of `{{ names }}`. A value is added to the tree, so it is never markup."""

import re
from functools import lru_cache
from typing import Protocol

from msgspec.structs import replace

from ..korean import agree
from ..wording import PLACEHOLDER
from .text import cell_width, plain
from .tree import (
    Block,
    Blocks,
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

_OPERATOR = re.compile(r"([-+]|\\times|\\cdot|\\div)\s*$")
_pieces = lru_cache(maxsize=8192)(PLACEHOLDER.split)


class LookUp(Protocol):
    def line(self, name: str) -> Line: ...

    def tex(self, name: str) -> str: ...


def fill_line(line: Line, values: LookUp) -> Line:
    spans: list[Span] = []
    filled: Line = ()  # What was just put in: a Korean particle after it has to agree with it.
    for span in line:
        if isinstance(span, str):
            for i, piece in enumerate(_pieces(span)):
                if i % 2:
                    filled = values.line(piece)
                    spans += filled
                elif piece:
                    spans.append(piece if piece.isascii() else agree(plain(filled), piece))
                    filled = ()
        elif isinstance(span, Math):
            pieces = _pieces(span.tex)
            spans.append(Math(_fill_tex(span.tex, values)) if pieces[1:] else span)
            filled = values.line(pieces[-2]) if pieces[1:] and not pieces[-1].strip() else ()
        elif "{{" in span.text:
            filled = fill_line((span.text,), values)
            spans += [Styled(span.style, s) if isinstance(s, str) else s for s in filled]
        else:
            spans.append(span)
            filled = ()
    return _merged(spans)


def fill_blocks(blocks: Blocks, values: LookUp) -> Blocks:
    return tuple([_fill_block(block, values) for block in blocks])


def _fill_block(block: Block, values: LookUp) -> Block:
    match block:
        case Paragraph(line):
            return Paragraph(fill_line(line, values))
        case Formula(parts):
            return Formula(tuple(_fill_tex(part, values) for part in parts))
        case Items(lines):
            return replace(block, lines=tuple(fill_line(line, values) for line in lines))
        case Table(rows):
            filled = tuple(tuple(fill_line(cell, values) for cell in row) for row in rows)
            return replace(block, rows=filled)
        case Preformatted(texts):
            return Preformatted(tuple(_fill_fixed(text, values) for text in texts))
    return block


def _fill_fixed(text: str, values: LookUp) -> str:
    """Extra spaces within the braces pad the value to their width, so that columns line up."""

    def padded(slot: re.Match[str]) -> str:
        value = plain(values.line(slot[1])).replace("−", "-")
        gap = " " * (cell_width(slot[0]) - cell_width(value))
        if slot[0].startswith("{{  "):
            return gap + value
        return value + gap if slot[0].endswith("  }}") else value

    return PLACEHOLDER.sub(padded, text)


def _fill_tex(tex: str, values: LookUp) -> str:
    text, *rest = _pieces(tex)
    for name, after in zip(rest[::2], rest[1::2], strict=True):
        value = values.tex(name)
        if value.startswith("-") and (_OPERATOR.search(text) or after.lstrip().startswith("^")):
            value = f"({value})"
        text += value + after
    return str(text)


def _merged(spans: list[Span]) -> Line:
    merged: list[Span] = []
    for span in spans:
        last = merged[-1] if merged else None
        if isinstance(span, str) and isinstance(last, str):
            merged[-1] = last + span
        elif isinstance(span, Styled) and isinstance(last, Styled) and span.style == last.style:
            merged[-1] = Styled(span.style, last.text + span.text)
        else:
            merged.append(span)
    return tuple(merged)

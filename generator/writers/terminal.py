"""Blocks as plain text, with tables lined up for a terminal."""

import re
from collections.abc import Iterator, Sequence
from textwrap import indent

from ..document.text import cell_width, plain, spoken
from ..document.tree import Block, Blocks, Box, Formula, Items, Paragraph, Preformatted, Step, Table
from .printing.nodes import Choice

_LEAD = r" +([A-E]\) |[①-⑤|-] |\d+\. )?"  # An indent, and an item's mark.
_FIXED = "│ "  # Starts each preformatted line, which is never wrapped.


def blocks_text(blocks: Blocks) -> str:
    return "\n".join(map(_block, blocks))


def steps_text(steps: Sequence[Step], start: int = 1) -> str:
    return "\n".join(
        f"{number}. " + indent(f"{plain(step.say)}\n{blocks_text(step.blocks)}", "   ").lstrip()
        for number, step in enumerate(steps, start)
    )


def choice_text(choice: Choice) -> str:
    """An option or an answer, after its mark. A picture is its text alternative."""
    mark = choice.mark and choice.mark + ")" * choice.mark.isascii()
    picture = _block(choice.picture) if choice.picture else ""
    return " ".join(filter(None, [mark, plain(choice.line), picture]))


def wrapped(line: str, width: int) -> Iterator[str]:
    """`textwrap` would count a Korean letter as one cell."""
    if line.lstrip(" |").startswith(_FIXED):
        yield line
        return
    lead = re.match(_LEAD, line)
    part = lead[0] if lead else ""
    hanging = " " * len(part)
    for piece in re.findall(r" *[^ ]+", line[len(part) :]):
        if len(part) > len(hanging) and cell_width(part + piece) > width:
            yield part
            part, piece = hanging, piece.lstrip()
        part += piece
    yield part


def columns(rows: Sequence[Sequence[str]], right: bool = False) -> str:
    """Rows of cells, padded to line up. Korean letters are two cells wide."""
    widths = [max(map(cell_width, column)) for column in zip(*rows, strict=True)]

    def padded(cell: str, width: int) -> str:
        gap = " " * (width - cell_width(cell))
        return gap + cell if right else cell + gap

    return "\n".join("  ".join(map(padded, row, widths)).rstrip() for row in rows)


def _block(block: Block) -> str:
    match block:
        case Paragraph(line):
            return plain(line)
        case Formula(parts):
            return spoken(" ".join(parts))
        case Table(rows):
            return indent(columns([[*map(plain, row)] for row in rows], right=True), "  ")
        case Items(lines, numbered):
            return "\n".join(
                f"{f'{i}.' if numbered else '-'} {plain(line)}" for i, line in enumerate(lines, 1)
            )
        case Preformatted(texts):
            return "\n".join((_FIXED + text).rstrip() for text in texts)
        case Box(title, inside):
            return indent((f"[{title}]\n" if title else "") + blocks_text(inside), "  | ")
    return f"[{block.alt}]"

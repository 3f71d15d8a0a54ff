"""Blocks as plain text, with tables lined up for a terminal."""

from collections.abc import Sequence
from textwrap import indent
from unicodedata import combining, east_asian_width

from ..document.text import plain, spoken
from ..document.tree import Block, Blocks, Box, Formula, Items, Paragraph, Step, Table


def blocks_text(blocks: Blocks) -> str:
    return "\n".join(map(_block, blocks))


def steps_text(steps: Sequence[Step], start: int = 1) -> str:
    return "\n".join(
        f"{number}. " + indent(f"{plain(step.say)}\n{blocks_text(step.blocks)}", "   ").lstrip()
        for number, step in enumerate(steps, start)
    )


def columns(rows: Sequence[Sequence[str]], right: bool = False) -> str:
    """Rows of cells, padded to line up. Korean letters are two cells wide."""
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]

    def padded(cell: str, width: int) -> str:
        gap = " " * (width - _width(cell))
        return gap + cell if right else cell + gap

    return "\n".join("  ".join(map(padded, row, widths)).rstrip() for row in rows)


def _width(text: str) -> int:
    return sum(2 if east_asian_width(c) in "WF" else 1 for c in text if not combining(c))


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
        case Box(title, inside):
            return indent(f"[{title}]\n{blocks_text(inside)}", "  | ")
    return f"[{block.alt}]"

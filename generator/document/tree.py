"""Spans and blocks. Records store these as they are, so a field's meaning never changes.

In a record, a line is a list of strings and of `math` or `styled` objects, and a block's `type` is
its tag.
"""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

MAX_TABLE_CELLS = 3000  # Typesetting takes about 70 KB of memory for each.
_FILLED = Meta(min_length=1)


class Node(Struct, frozen=True, omit_defaults=True, gc=False, tag=str.lower):
    """Anything in the tree but plain text, which is a `str`."""


class Math(Node, frozen=True):
    """A formula within a line, as LaTeX."""

    tex: str


Style = Literal["strong", "em", "code", "stress"]


class Styled(Node, frozen=True):
    """Marked text. `stress` is bold and underlined: the NOT of a negative question."""

    style: Style
    text: str


Span = str | Math | Styled
Line = tuple[Span, ...]


class Paragraph(Node, frozen=True):
    line: Line


class Formula(Node, frozen=True):
    """A formula on its own line, as pieces of LaTeX between which the line may break."""

    parts: tuple[str, ...]


class Table(Node, frozen=True):
    """Rows of equal length, of which the first rows and columns may be headings."""

    rows: Annotated[tuple[Annotated[tuple[Line, ...], _FILLED], ...], _FILLED]
    head_rows: int = 1
    head_columns: int = 0


class Items(Node, frozen=True):
    lines: tuple[Line, ...]
    numbered: bool = False


class Preformatted(Node, frozen=True):
    """Lines of fixed-width text, whose spaces are kept: code, or what a program printed."""

    lines: tuple[str, ...]


class Box(Node, frozen=True):
    """Framed blocks under a title: the 보기 of a Korean exam."""

    title: str
    blocks: tuple["Block", ...]


class Figure(Node, frozen=True):
    """What to draw: one of the kinds in `figures`, and its numbers and words."""

    kind: str
    data: dict[str, Any]
    alt: str


class Picture(Node, frozen=True):
    """An author's own image file."""

    media_type: Literal["image/png", "image/jpeg"]
    content: bytes
    alt: str


Block = Paragraph | Formula | Table | Items | Preformatted | Box | Figure | Picture
Blocks = tuple[Block, ...]


class Step(Struct, frozen=True, gc=False):
    """One step of a working: what to do, then the doing."""

    say: Line
    blocks: Blocks

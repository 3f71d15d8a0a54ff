"""Lines and blocks as WordprocessingML."""

from functools import lru_cache
from typing import NamedTuple

from ...document.text import cell_width, wide_runs
from ...document.tree import (
    Block,
    Blocks,
    Box,
    Formula,
    Items,
    Line,
    Math,
    Paragraph,
    Preformatted,
    Span,
    Table,
)
from ..printing.fitting import (
    CELL,
    fixed_type,
    formula_lines,
    labelled,
    table_bands,
    tex_width,
    unbroken,
)
from ..printing.notation import notation
from .formulas import equation
from .images import Images
from .markup import TAB, cell, paragraph, row, run, table

EM = 200  # twips, in the 10-point type of styles.xml
HANG = 400  # The indent of each level.
_STYLES = {"strong": "Strong", "em": "Emphasis", "code": "Code", "stress": "Stress"}
# On each run, since LibreOffice drops a character style from such runs in a table.
_FIXED = '<w:rFonts w:ascii="Courier New" w:hAnsi="Courier New" w:eastAsia="{}"/>'
# LibreOffice sets every equation in 12 points, whatever the size of the text.
_EQUATION_EM = 240


class Frame(NamedTuple):
    """Where blocks go."""

    style: str  # of a plain paragraph
    first: str  # of one that begins with a number or mark
    indent: int
    width: int  # what is left beside the indent


@lru_cache(maxsize=8192)
def line(spans: Line, width: int) -> str:
    return "".join([_span(unbroken(span), width / _EQUATION_EM) for span in spans])


def _span(span: Span, room: float) -> str:
    if isinstance(span, str):
        return run(span)
    if not isinstance(span, Math):
        return run(span.text, _STYLES[span.style])
    if tex_width(span.tex) <= room:
        return equation(notation(span.tex))
    return run(" ").join(equation(part) for part, _ in formula_lines((span.tex,), room))


class Word:
    def __init__(self, lang: str) -> None:
        self.lang = lang
        self.images = Images()

    def blocks(self, blocks: Blocks, place: Frame, lead: str = "", keep: bool = True) -> str:
        """Kept on one page, and, with `keep`, with what follows. `lead` hangs in the margin."""
        written = []
        if lead:
            words: Line = ()
            if blocks and isinstance(blocks[0], Paragraph):
                words, blocks = blocks[0].line, blocks[1:]
            runs = lead + TAB + line(words, place.width)
            written.append(paragraph(place.first, runs, keep or bool(blocks)))
        for index, block in enumerate(blocks, 1):
            written.append(self._block(block, place, keep or index < len(blocks)))
        return "".join(written)

    def _block(self, block: Block, place: Frame, keep: bool) -> str:
        match block:
            case Paragraph(words):
                return paragraph(place.style, line(words, place.width), keep)
            case Formula(parts):
                rows = formula_lines(parts, place.width / _EQUATION_EM)
                return "".join(
                    paragraph(place.style, _shown(equation(part)), keep or i < len(rows))
                    for i, (part, _) in enumerate(rows, 1)
                )
            case Table():
                bands = table_bands(block, place.width / EM)
                return "".join(_table(band, widths, place, keep) for band, widths in bands)
            case Items(lines, numbered):
                indent = f'<w:ind w:left="{place.indent + HANG}" w:hanging="{HANG}"/>'
                return "".join(
                    paragraph(
                        place.style,
                        run(f"{i}." if numbered else "•") + TAB + line(item, place.width - HANG),
                        keep or i < len(lines),
                        indent,
                    )
                    for i, item in enumerate(lines, 1)
                )
            case Preformatted():
                return _preformatted(block, place, keep)
            case Box():
                return self._box(block, place, keep)
        return paragraph(place.style, self.images.drawing(block, place.width), keep)

    def _boxed(self, block: Block, place: Frame) -> str:
        if not (statement := labelled(block)):
            return self._block(block, place, True)
        runs = run(statement[0]) + TAB + line(statement[1], place.width - HANG)
        return paragraph(place.style, runs, True, f'<w:ind w:left="{HANG}" w:hanging="{HANG}"/>')

    def _box(self, box: Box, place: Frame, keep: bool) -> str:
        title = f"<{box.title}>" if self.lang == "ko" else box.title
        inside = Frame("BoxText", "BoxText", 0, place.width - HANG)
        content = paragraph("BoxTitle", run(title), True) if box.title else ""
        content += "".join(self._boxed(one, inside) for one in box.blocks) or paragraph("BoxText")
        # A row that may not split would lose whatever runs past the foot of the column.
        rows = [row([cell(content)], whole=False)]
        return table("Box", [place.width], rows, place.indent, keep)


def _preformatted(block: Preformatted, place: Frame, keep: bool) -> str:
    fixed = fixed_type(block, (place.width - HANG / 2) / EM)
    size = max(round(fixed.size * EM / 10), 2)  # half-points
    squeeze = min(int(100 * fixed.squeeze * fixed.size * EM / 10 / size), 100)
    content = "".join(_fixed_line(text, size, squeeze) for text in fixed.lines or [""])
    return table("Box", [place.width], [row([cell(content)], whole=False)], place.indent, keep)


def _fixed_line(text: str, size: int, squeeze: int) -> str:
    """Korean letters are less than two cells wide, so a tab after them leads to the next cell."""
    look = f'<w:w w:val="{squeeze}"/><w:sz w:val="{size}"/>'
    runs, stops, cells = "", "", 0
    for part, is_wide in wide_runs(text):
        cells += cell_width(part)
        # Spaces after a Korean letter count as Korean, and have to keep the fixed width.
        runs += run(part, "", _FIXED.format("Malgun Gothic" if is_wide else "Courier New") + look)
        if is_wide:
            runs += TAB
            stops += f'<w:tab w:val="left" w:pos="{round(cells * CELL * size * squeeze / 10)}"/>'
    height = f'<w:spacing w:after="0" w:line="{size * 12}" w:lineRule="exact"/>'
    return paragraph("BoxText", runs, True, f"<w:tabs>{stops}</w:tabs>" * bool(stops) + height)


def _shown(math: str) -> str:
    return f'<m:oMathPara><m:oMathParaPr><m:jc m:val="left"/></m:oMathParaPr>{math}</m:oMathPara>'


def _table(data: Table, ems: list[float], place: Frame, keep: bool) -> str:
    widths = [round(width * EM) for width in ems]
    rows = []
    for y, cells in enumerate(data.rows):
        is_head = y < data.head_rows
        written = (
            cell(paragraph("TableText", line(words, width), True), is_head or x < data.head_columns)
            for x, (words, width) in enumerate(zip(cells, widths, strict=True))
        )
        rows.append(row(written, is_head=is_head))
    return table("Data", widths, rows, place.indent, keep)

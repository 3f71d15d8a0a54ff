"""Lines and blocks as HTML, with formulas as MathML and figures as SVG."""

from base64 import b64encode
from functools import lru_cache
from html import escape

from ... import figures
from ...document.mathml import mathml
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
    Span,
    Table,
)

_TAGS = {
    "strong": ("<strong>", "</strong>"),
    "em": ("<em>", "</em>"),
    "code": ("<code>", "</code>"),
    "stress": ("<strong><u>", "</u></strong>"),
}
_SCROLLS = ' tabindex="0"'  # What may be wider than a phone has to scroll by keyboard too.


class Html:
    """An importer that wants formulas or pictures its own way overrides those methods."""

    def __init__(self) -> None:
        # The same numbers and sentences recur throughout a class set.
        self.line = lru_cache(maxsize=8192)(self._line)

    def math(self, tex: str, large: bool) -> str:
        return mathml(tex, large)

    def figure(self, figure: Figure) -> str:
        return f"<figure>{figures.svg(figure)}</figure>"

    def picture(self, picture: Picture) -> str:
        address = f"data:{picture.media_type};base64,{b64encode(picture.content).decode()}"
        return f'<figure><img src="{address}" alt="{escape(picture.alt)}"/></figure>'

    def formula(self, formula: Formula) -> str:
        pieces = "<wbr/>".join([self.math(part, True) for part in formula.parts])
        wide = max(map(len, formula.parts), default=0) > 28
        return f'<div class="formula"{_SCROLLS * wide}>{pieces}</div>'

    def table(self, table: Table) -> str:
        wide = len(table.rows[0]) > 3
        return f'<div class="table"{_SCROLLS * wide}><table>{self.rows(table)}</table></div>'

    def box(self, box: Box) -> str:
        title = f'<p class="box-title">{escape(box.title)}</p>' if box.title else ""
        return f'<div class="box">{title}{self.blocks(box.blocks)}</div>'

    def rows(self, table: Table) -> str:
        line, rows, heads = self.line, [], table.head_columns
        for row in table.rows[: table.head_rows]:
            cells = [f'<th scope="col">{line(c)}</th>' if c else "<td></td>" for c in row]
            rows.append("".join(cells))
        for row in table.rows[table.head_rows :]:
            left = "".join(
                [f'<th scope="row">{line(c)}</th>' if c else "<td></td>" for c in row[:heads]]
            )
            rows.append(left + "".join([f"<td>{line(cell)}</td>" for cell in row[heads:]]))
        return "<tr>" + "</tr><tr>".join(rows) + "</tr>"

    def blocks(self, blocks: Blocks) -> str:
        return "".join([self.block(block) for block in blocks])

    def block(self, block: Block) -> str:
        if isinstance(block, Paragraph):
            return f"<p>{self.line(block.line)}</p>"
        if isinstance(block, Formula):
            return self.formula(block)
        if isinstance(block, Table):
            return self.table(block)
        if isinstance(block, Items):
            tag = "ol" if block.numbered else "ul"
            return (
                f"<{tag}>" + "".join(f"<li>{self.line(x)}</li>" for x in block.lines) + f"</{tag}>"
            )
        if isinstance(block, Box):
            return self.box(block)
        return self.figure(block) if isinstance(block, Figure) else self.picture(block)

    def _line(self, line: Line) -> str:
        return "".join(map(self._span, line))

    def _span(self, span: Span) -> str:
        if isinstance(span, str):
            return escape(span, quote=False)
        if isinstance(span, Math):
            return self.math(span.tex, False)
        opening, closing = _TAGS[span.style]
        return opening + escape(span.text, quote=False) + closing

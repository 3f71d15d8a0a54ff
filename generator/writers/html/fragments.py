"""Lines, blocks and a question's nodes as HTML, with formulas as MathML and figures as SVG."""

from base64 import b64encode
from collections.abc import Callable, Iterable
from functools import lru_cache
from html import escape
from itertools import starmap
from typing import Any

from ... import figures
from ...document.mathml import mathml
from ...document.text import cell_width, wide_runs
from ...document.tree import (
    Block,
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
    Table,
)
from ..printing.nodes import (
    AnswerBar,
    Choice,
    Explained,
    Guide,
    NumberBlanks,
    Options,
    Reply,
    RuledLines,
    SolutionNode,
    Working,
)

_TAGS = {
    "strong": ("<strong>", "</strong>"),
    "em": ("<em>", "</em>"),
    "code": ("<code>", "</code>"),
    "stress": ("<strong><u>", "</u></strong>"),
}
_SCROLLS = ' tabindex="0"'  # What may be wider than a phone has to scroll by keyboard too.
_SHORT_LINE = 44  # cells of fixed-width type


class Html:
    """An importer that wants formulas or pictures its own way overrides those methods."""

    def __init__(self) -> None:
        # The same numbers and sentences recur throughout a class set.
        self.line = lru_cache(maxsize=8192)(self._line)
        self._heads = lru_cache(maxsize=1024)(self._head_cells)
        self._writers: dict[type, Callable[[Any], str]] = {
            Paragraph: self.paragraph,
            Formula: self.formula,
            Table: self.table,
            Items: self.items,
            Preformatted: self.preformatted,
            Box: self.box,
            Figure: self.figure,
            Picture: self.picture,
            Options: self.option_list,
            NumberBlanks: self.number_blanks,
            RuledLines: self.ruled_lines,
            AnswerBar: self.answer_bar,
            Working: self.step_list,
            Guide: self.guide,
            Explained: self.comments,
        }

    def paragraph(self, paragraph: Paragraph) -> str:
        return f"<p>{self.line(paragraph.line)}</p>"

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

    def preformatted(self, block: Preformatted) -> str:
        """The style sheet shrinks the type to fit that many cells."""
        cells = max(map(cell_width, block.lines), default=0) or 1
        look = "preformatted" + " long" * (cells > _SHORT_LINE)
        opening = f'<div class="{look}"><pre style="--cells:{cells}"{_SCROLLS}>'
        return f"{opening}{self.fixed_width(block)}</pre></div>"

    def fixed_width(self, block: Preformatted) -> str:
        """Korean letters come from another font, and have to be given their two cells."""

        def run(text: str, is_wide: bool) -> str:
            box = f'<span style="display:inline-block;width:{2 * len(text)}ch">{{}}</span>'
            return box.format(self._span(text)) if is_wide else self._span(text)

        return "\n".join(["".join(starmap(run, wide_runs(line))) for line in block.lines])

    def box(self, box: Box) -> str:
        title = f'<p class="box-title">{escape(box.title)}</p>' if box.title else ""
        return f'<div class="box">{title}{self.blocks(box.blocks)}</div>'

    def rows(self, table: Table) -> str:
        top, heads = table.head_rows, table.head_columns
        rows = [self._heads(row, "col") for row in table.rows[:top]]
        for row in table.rows[top:]:
            cells = "</td><td>".join(map(self.line, row[heads:]))
            left = self._heads(row[:heads], "row") if heads else ""
            rows.append(f"{left}<td>{cells}</td>" if row[heads:] else left)
        return f"<tr>{'</tr><tr>'.join(rows)}</tr>"

    def _head_cells(self, cells: tuple[Line, ...], scope: str) -> str:
        return "".join(
            [f'<th scope="{scope}">{self.line(c)}</th>' if c else "<td></td>" for c in cells]
        )

    def items(self, items: Items) -> str:
        tag = "ol" if items.numbered else "ul"
        return f"<{tag}>" + "".join(f"<li>{self.line(x)}</li>" for x in items.lines) + f"</{tag}>"

    def mark(self, choice: Choice) -> str:
        return f'<span class="mark">{choice.mark}</span>' if choice.mark else ""

    def content(self, choice: Choice) -> str:
        return self.line(choice.line) + (self.block(choice.picture) if choice.picture else "")

    def option_list(self, options: Options) -> str:
        items = [f"<li>{self.mark(c)}<span>{self.content(c)}</span></li>" for c in options.choices]
        look = f"options across-{options.across}{' tick-boxes' * options.ticks}"
        return f'<ol class="{look}">{"".join(items)}</ol>' if items else ""

    def number_blanks(self, blanks: NumberBlanks) -> str:
        unit = self.line((blanks.unit,))
        if not blanks.heads:
            return f'<p class="blanks"><span>{blanks.word}</span>{unit}</p>'
        boxes = [
            f"<li><span>{self.line((h,))}</span><span>{unit}</span></li>" for h in blanks.heads
        ]
        return f'<ol class="number-boxes" aria-label="{blanks.word}">{"".join(boxes)}</ol>'

    def ruled_lines(self, lines: RuledLines) -> str:
        return f'<div class="ruled">{"<div></div>" * lines.count}</div>'

    def answer_bar(self, bar: AnswerBar) -> str:
        shown = [f"{self.mark(c)} <strong>{self.content(c)}</strong>" for c in bar.choices]
        if len(shown) > 1:
            shown = [f"<span>{one}</span> " for one in shown]
        return f'<div class="answer"><span>{bar.word}</span> {"".join(shown)}</div>'

    def step_list(self, working: Working) -> str:
        steps = [
            f'<li value="{number}">{f"<p>{self.line(step.say)}</p>" if step.say else ""}'
            f"{self.blocks(step.blocks)}</li>"
            for number, step in enumerate(working.steps, 1)
        ]
        look = "steps single" if len(steps) == 1 else "steps"
        listed = f'<ol class="{look}">{"".join(steps)}</ol>' if steps else ""
        drawn = self.figure(working.figure) if working.figure else ""
        return f'<div class="worked">{listed}{drawn}</div>'

    def guide(self, guide: Guide) -> str:
        listed = self.items(Items(guide.lines))
        return f'<div class="guide"><p class="aside">{guide.title}</p>{listed}</div>'

    def comments(self, explained: Explained) -> str:
        entries = [
            f"<div><dt>{self.mark(choice)}<span>{self.content(choice)}</span></dt>"
            f"<dd>{self.blocks(feedback)}</dd></div>"
            for choice, feedback in explained.entries
        ]
        listed = f'<dl class="explained{" across-4" * explained.brief}">{"".join(entries)}</dl>'
        return f'<p class="aside">{explained.title}</p>{listed}' if entries else ""

    def blocks(self, blocks: Iterable[Block | Reply | SolutionNode]) -> str:
        return "".join(map(self.block, blocks))

    def block(self, block: Block | Reply | SolutionNode) -> str:
        return self._writers[type(block)](block)

    def _line(self, line: Line) -> str:
        return "".join(map(self._span, line))

    def _span(self, span: Span) -> str:
        if isinstance(span, str):
            return escape(span, quote=False)
        if isinstance(span, Math):
            return self.math(span.tex, False)
        opening, closing = _TAGS[span.style]
        return opening + escape(span.text, quote=False) + closing

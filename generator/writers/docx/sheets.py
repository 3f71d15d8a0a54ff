"""A sheet as the sections of a Word document. Lengths are in twips.

Its pages depend on the reader's fonts, so a paper is tightened by an estimate, and may still spill
over.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import Literal, NamedTuple

from ...document.tree import Items, Paragraph
from ..files import Page
from ..printing.fitting import (
    KEY_ROW,
    OPTION_PICTURE,
    batched,
    box_width,
    line_width,
    node_height,
    options_across,
)
from ..printing.nodes import (
    AnswerBar,
    AnswerBox,
    AnswerGrid,
    AnswerTable,
    Asked,
    Banner,
    BodyNode,
    Choice,
    Closing,
    Explained,
    GridRow,
    Guide,
    Heading,
    HeadNode,
    Instructions,
    KeyBand,
    Masthead,
    NameLine,
    Note,
    NumberBlanks,
    Options,
    PageBreak,
    Reply,
    RuledLines,
    Sheet,
    SolutionNode,
    Solved,
    Working,
    circled,
    together,
)
from .blocks import EM, HANG, Frame, Word, line
from .markup import TAB, cell, paragraph, row, run, table

_SIZES = {"a4": (11906, 16838), "letter": (12240, 15840)}
_MARGIN, _GUTTER, _MM = 950, 454, 56.7  # The margin is above and below.
PAGE_WIDTH = 10318  # on A4, the narrower paper
_WIDTHS = {1: PAGE_WIDTH, 2: (PAGE_WIDTH - _GUTTER) // 2}
_PARTICULARS = (900, PAGE_WIDTH - 5700, 1100, 900, 1400, 1400)
_LABEL_WIDTH, _ROW_HEIGHT = 600, 420
_MARK, _TICK = 320, 260
# The styles that have a smaller twin in styles.xml.
TIGHT = ("Question", "QuestionText", "Part", "Passage", "Option", "TableText", "BoxText")
_HAS_TWIN = re.compile(f'(<w:pStyle w:val="(?:{"|".join(TIGHT)}))"')
_FONT_SPREAD = (1, 1.1, 1.2)  # How much taller than our estimate a reader's fonts may make it.
_NEARLY_EMPTY = 0.25  # of a page
_EAST_ASIAN = '<w:rFonts w:hint="eastAsia"/>'  # Without it, Word looks for ① in the Latin font.
_FRAMED = '<w:bdr w:val="single" w:sz="4" w:space="0" w:color="auto"/>'


class Section(NamedTuple):
    """A run of pages with its own columns."""

    content: str
    start: Literal["nextPage", "oddPage", "continuous"]
    columns: int = 1

    def properties(self, page: Page, footer: int) -> str:
        width, height = _SIZES[page]
        side = (width - PAGE_WIDTH) // 2  # So that tables and tabs suit either paper.
        return (
            f'<w:sectPr><w:footerReference w:type="default" r:id="footer{footer}"/>'
            f'<w:type w:val="{self.start}"/><w:pgSz w:w="{width}" w:h="{height}"/>'
            f'<w:pgMar w:top="{_MARGIN}" w:right="{side}" w:bottom="{_MARGIN}" '
            f'w:left="{side}" w:header="400" w:footer="450" w:gutter="0"/>'
            + '<w:pgNumType w:start="1"/>' * (self.start != "continuous")
            + f'<w:cols w:num="{self.columns}" w:sep="1" w:space="{_GUTTER}"/></w:sectPr>'
        )


class SheetWord(Word):
    def __init__(self, lang: str, page: Page) -> None:
        super().__init__(lang)
        self.page = page
        self._tight = False

    def sections(self, sheet: Sheet, number: int) -> list[Section]:
        """They end in the bookmark `end` and that number, by which the footer counts the pages."""
        head, width = "".join(map(_head, sheet.head)), _WIDTHS[sheet.columns]
        self._tight = sheet.kind == "questions" and any(
            self._barely_spills(sheet, scale) for scale in _FONT_SPREAD
        )
        turn = paragraph("Spacer", direct="<w:pageBreakBefore/>") + head
        body = "".join(turn if type(n) is PageBreak else self._body(n, width) for n in sheet.body)
        if self._tight:
            body = _HAS_TWIN.sub(r'\1Tight"', body)
        mark = f'<w:bookmarkStart w:id="{number}" w:name="end{number}"/>'
        mark += f'<w:bookmarkEnd w:id="{number}"/>'
        before, ending, _ = body.rpartition("</w:p>")
        first = Section(head, "oddPage" if sheet.own_paper else "nextPage")
        if sheet.columns == 1:
            return [first._replace(content=head + before + mark + ending)]
        return [first, Section(before + mark + ending, "continuous", sheet.columns)]

    def _barely_spills(self, sheet: Sheet, scale: float) -> bool:
        """Whether the last page seems nearly empty. Only the word processor knows for sure."""
        tall, room = (_SIZES[self.page][1] - 2 * _MARGIN) / EM, (_WIDTHS[sheet.columns] - HANG) / EM
        top = sum(2 + 1.5 * len(n.rules) if type(n) is Instructions else 4 for n in sheet.head)
        column, y = 0, top
        for group in together(sheet.body):
            height = scale * sum(node_height(node, room) for node in group)
            if y + height > tall:
                column += 1
                y = top * (column < sheet.columns)
            y += height
        pages, rest = divmod((column + y / tall) / sheet.columns, 1)
        return pages > 0 and rest < _NEARLY_EMPTY

    def _body(self, node: BodyNode, width: int) -> str:
        match node:
            case Asked():
                return self._asked(node, width, node.keep)
            case Solved(asked, solution):
                written = (text for one in solution for text in self._solution(one, width))
                return self._asked(asked, width, keep=True) + "".join(written)
            case Banner(name, detail):
                return paragraph("Heading2", run(name)) + paragraph("SubjectDetail", run(detail))
            case Closing(words):
                return paragraph("Closing", run(words))
            case AnswerGrid():
                return _grid(node)
            case AnswerBox(label, reply, points):
                top = run(label, "Strong") + TAB + run(points)
                return paragraph("AnswerBox", top, True) + self._reply(reply, width, False)
            case KeyBand():
                return _key_band(node)
            case Note():
                return _head(node)
        raise TypeError(node)

    def _asked(self, asked: Asked, width: int, keep: bool) -> str:
        first = "Part" if asked.is_part else "Question"
        place = Frame("QuestionText", first, HANG, width - HANG)
        if asked.label:
            written = self.blocks(asked.body, place, run(asked.label, "Strong"))
        else:
            written = self.blocks(asked.body[:1], Frame("Passage", "Passage", 0, width))
            written += self.blocks(asked.body[1:], Frame("Normal", "Normal", 0, width))
        if asked.reply:
            written += self._reply(asked.reply, width, keep)
        if space := round(asked.room * _MM * (0.5 if self._tight else 1)):
            exact = f'<w:spacing w:line="{space}" w:lineRule="exact"/>'
            written += paragraph("Spacer", keep=keep, direct=exact)
        return written

    def _reply(self, reply: Reply, width: int, keep: bool) -> str:
        room = width - HANG
        match reply:
            case Options():
                return self._options(reply, room, keep)
            case NumberBlanks(word, unit, ()):
                return paragraph("AnswerLine", run(f"{word} {'_' * 20} {unit}"), keep)
            case NumberBlanks(_, unit, heads):
                each = box_width(reply, room / EM) * EM
                rows = list(batched(heads, max(int(room // each), 1)))
                boxes = (
                    _boxes(one, unit, each, keep or i < len(rows)) for i, one in enumerate(rows, 1)
                )
                return "".join(boxes)
            case RuledLines(count):
                stop = (
                    f'<w:tabs><w:tab w:val="right" w:leader="underscore" w:pos="{width}"/></w:tabs>'
                )
                return "".join(
                    paragraph("Ruled", TAB, keep or i + 1 < count, stop) for i in range(count)
                )

    def _options(self, options: Options, room: int, keep: bool) -> str:
        across = options_across(options, room / EM * 0.95)
        hang = _MARK + _TICK * options.ticks
        tick = run("☐ ") * options.ticks
        shown = [
            tick + self._mark(choice) + TAB + self._choice(choice, room // across - hang)
            for choice in options.choices
        ]
        starts = [HANG + i * room // across for i in range(across)]
        stops = [stop for start in starts for stop in (start, start + hang)][1:]
        look = _tabs("left", stops) + f'<w:ind w:left="{HANG + hang}" w:hanging="{hang}"/>'
        *first, last = [TAB.join(one) for one in batched(shown, across)]
        kept = "".join(paragraph("Option", one, True, look) for one in first)
        return kept + paragraph("Option", last, keep, look)

    def _mark(self, choice: Choice) -> str:
        if choice.mark.isalpha():
            return run(f"{choice.mark}.")
        return run(choice.mark, direct=_EAST_ASIAN) if choice.mark else ""

    def _choice(self, choice: Choice, room: int) -> str:
        words = line(choice.line, room)
        if not choice.picture:
            return words
        free = min(room - (line_width(choice.line) + 0.5) * EM, OPTION_PICTURE * EM)
        return words + self.images.drawing(choice.picture, max(free, room / 2))

    def _solution(self, node: SolutionNode, width: int) -> Iterator[str]:
        place = Frame("QuestionText", "Question", HANG, width - HANG)
        inner = Frame("StepText", "Step", 2 * HANG, width - 2 * HANG)
        match node:
            case AnswerBar(word, choices):
                shown = [
                    self._mark(c) + run(" ") + self._choice(c, inner.width - HANG) for c in choices
                ]
                yield paragraph(
                    "Answer", run(word + " ", "Strong") + "<w:r><w:br/></w:r>".join(shown)
                )
            case Working(steps, figure):
                for index, step in enumerate(steps, 1):
                    blocks = (Paragraph(step.say), *step.blocks) if step.say else step.blocks
                    if steps[1:]:
                        yield self.blocks(blocks, inner, run(f"{index})"), keep=False)
                    else:
                        yield self.blocks(blocks, place, keep=False)
                if figure:
                    yield self.blocks((figure,), place, keep=False)
            case Guide(title, lines):
                yield paragraph("Aside", run(title)) + self.blocks(
                    (Items(lines),), place, keep=False
                )
            case Explained(title, entries):
                yield paragraph("Aside", run(title))
                for choice, feedback in entries:
                    lead = (self._mark(choice) or run("•")) + TAB
                    yield paragraph("Step", lead + self._choice(choice, inner.width), True)
                    yield self.blocks(feedback, inner, keep=False)


def _head(node: HeadNode) -> str:
    match node:
        case Heading(title, stamp, details):
            return paragraph("Heading1", run(title)) + paragraph(
                "Stamp", run(details) + TAB + run(stamp)
            )
        case Masthead(title, details, boxes):
            top = paragraph("Title", run(title)) + paragraph("Subtitle", run(details)) * bool(
                details
            )
            cells = (_entry(run(a), True) + _entry(run(b, "Strong")) for a, b in boxes)
            return top + table("Data", _PARTICULARS, [row(cells, 520)])
        case NameLine(words):
            return paragraph("Blanks", run("      ".join(f"{word} {'_' * 26}" for word in words)))
        case Instructions(title, rules):
            listed = "".join(paragraph("Instruction", run("•") + TAB + run(rule)) for rule in rules)
            return paragraph("Instruction", run(title, "Strong")) + listed
        case AnswerTable(_, answers, across):
            width, tables = PAGE_WIDTH // across, []
            for some in batched(answers, across):
                labels = row(_entry(run(label), True) for label, _ in some)
                below = row(_entry(line(answer, width)) for _, answer in some)
                tables.append(table("Data", [width] * len(some), [labels, below]))
            return "".join(tables)
    return paragraph("Note", run(node.text))


def _entry(runs: str, shaded: bool = False) -> str:
    return cell(paragraph("TableText", runs), shaded)


def _tabs(kind: str, stops: Sequence[float]) -> str:
    tabs = "".join(f'<w:tab w:val="{kind}" w:pos="{round(stop)}"/>' for stop in stops)
    return f"<w:tabs>{tabs}</w:tabs>"


def _boxes(heads: Sequence[str], unit: str, width: float, keep: bool) -> str:
    labels = row(cell(paragraph("TableText", run(head), True), True) for head in heads)
    empty = cell(paragraph("TableText", run(unit), keep, '<w:jc w:val="right"/>'))
    return table("Data", [width] * len(heads), [labels, row([empty] * len(heads), 460)], HANG, keep)


def _grid(grid: AnswerGrid) -> str:
    width = PAGE_WIDTH / len(grid.columns) - _LABEL_WIDTH
    columns = [column for column in grid.columns if column]
    stops = _tabs("center", [(width - 60) * (i + 0.5) / grid.slots for i in range(grid.slots)])

    def cells(one: GridRow | None) -> str:
        if one is None:
            return _entry("", True) + _entry("")
        if one.shape == "round":
            marks = [run(circled(letter), direct=_EAST_ASIAN) for letter in one.text]
        elif one.shape == "square":
            marks = [
                run(f"\u00a0{x}\u00a0", direct='<w:sz w:val="17"/>' + _FRAMED) for x in one.text
            ]
        else:
            place = paragraph("NumberBox" if one.shape == "box" else "TableText", run(one.text))
            return _entry(run(one.label), True) + cell(place)
        place = paragraph("Bubbles", TAB + TAB.join(marks), direct=stops)
        return _entry(run(one.label), True) + cell(place)

    words = "".join(_entry(run(word), True) for word in grid.words)
    rows = [row([words] * len(columns), is_head=True)]
    rows += [row(map(cells, across), _ROW_HEIGHT) for across in zip_longest(*columns)]
    return table("Data", [_LABEL_WIDTH, width] * len(columns), rows)


def _key_band(band: KeyBand) -> str:
    size = f'<w:sz w:val="{round(band.size * 2)}"/>'
    height = int(band.size * 20 * KEY_ROW) - 10  # The rule between rows takes the rest.
    exact = f'<w:spacing w:line="{height}" w:lineRule="exact"/>'

    def entry(words: str, x: int, y: int) -> str:
        look = exact + '<w:jc w:val="left"/>' * (x == 0)
        return cell(paragraph("KeyText", run(words, direct=size), direct=look), y % 2 == 0)

    rows = (
        row(entry(words, x, y) for x, words in enumerate(cells))
        for y, cells in enumerate(band.rows)
    )
    return table("Key", [width * band.size * 20 for width in band.widths], rows)

"""The `pdf` format: each sheet as a call to the layout, typeset in batches and joined."""

from collections.abc import Iterator

from ... import notices
from ...document.tree import Blocks, Items, Line, Math, Paragraph
from ...paper import answer_sheet
from ...paper.assignments import assignments
from ...paper.model import Paper
from ..files import File, Settings, paper_file
from ..printing.fitting import KEY_ROW, OPTION_PICTURE, WIDTHS, box_width, height, options_across
from ..printing.nodes import (
    AnswerBar,
    AnswerTable,
    Asked,
    Banner,
    BodyNode,
    Bubbles,
    Choice,
    Closing,
    DrawnSheet,
    Explained,
    Frame,
    Guide,
    Heading,
    HeadNode,
    Instructions,
    KeyBand,
    Label,
    Masthead,
    NameLine,
    Note,
    NumberBlanks,
    Options,
    PageBreak,
    QrCode,
    Reply,
    RuledLines,
    Shape,
    Sheet,
    SolutionNode,
    Solved,
    Working,
    together,
)
from ..printing.pages import Pages
from . import engine
from .batches import Document, opening, typeset
from .blocks import INDENT, Typst, line, text
from .engine import array, ems, quoted, sequence
from .joining import joined

BATCH = 20_000  # characters of Typst code
_DRAWN_BATCH = 150_000  # Answer sheets are mostly the data of their QR codes.
_PAGE, _TITLE, _SOLUTION = WIDTHS[1], 26.0, 26.0  # ems across. Solutions are in smaller type.
_SURELY_FITS = 35  # ems of estimated height, which is less than half a column


def files(paper: Paper, settings: Settings, questions_only: bool = False) -> Iterator[File]:
    students = assignments(paper)
    names = [one.student for one in students if one.student]
    foreign = engine.unprintable([*names, paper.header.teacher, paper.header.course])
    missing = engine.unprintable(foreign, system_fonts=True)
    for one in students:
        if one.student in missing:
            notices.warn("print.unprinted_name", name=one.student, label=one.label)
    pages = Pages(paper, settings, missing)

    def documents(writer: _SheetTypst) -> Iterator[Document]:
        for role in pages.roles[:1] if questions_only else pages.roles:
            if role == "answer-sheets":
                yield Document(role, map(writer.drawn, pages.drawn_sheets()), _DRAWN_BATCH)
            else:
                yield Document(role, map(writer.sheet, pages.sheets(role)), BATCH)

    layout = opening(paper.lang, settings.page)
    for role, parts in typeset(layout, _SheetTypst, documents, len(missing) < len(foreign)):
        yield paper_file(paper, role, "pdf", joined(parts, pages.title(role), paper.lang))


class _SheetTypst(Typst):
    def drawn(self, sheet: DrawnSheet) -> str:
        pages = (sequence(map(self._group, page.groups)) for page in sheet.pages)
        return f"drawn-sheet({answer_sheet.WIDTH}mm,{answer_sheet.HEIGHT}mm,{array(pages)})"

    def _group(self, shapes: tuple[Shape, ...]) -> str:
        code = f"layer({sequence(map(_shape, shapes))})"
        # Codes are never used twice. Left in the batch itself, they count towards its size.
        return code if type(shapes[0]) is QrCode else self.named(code)

    def sheet(self, sheet: Sheet) -> str:
        head = sequence(map(_head, sheet.head))
        room = (
            _SOLUTION if (sheet.kind, sheet.columns) == ("solutions", 2) else WIDTHS[sheet.columns]
        )
        if sheet.kind == "questions":
            body = array(
                f"({sequence([self._body(node, room) for node in group])},"
                f"{_flag(type(group[0]) is Asked and group[0].is_part)})"
                for group in together(sheet.body)
            )
        else:
            body = sequence(
                f"pagebreak();{head}" if type(node) is PageBreak else self._body(node, room)
                for node in sheet.body
            )
        about = f'"{sheet.kind}",{sheet.columns},{_flag(sheet.own_paper)},{quoted(sheet.stamp)}'
        return f"sheet({about},{head},{body})"

    def _body(self, node: BodyNode, room: float) -> str:
        match node:
            case Asked(label, _, _, space, is_part, keep):
                sticks = keep and not node.reply and height(node.body, room) <= _SURELY_FITS
                look = f"{space}mm,{_flag(is_part)},{_flag(sticks)}"
                return f'asked("{label}",{self._stem(node, room)},{look})'
            case Solved(asked, (bar, *rest)):
                shown = sequence([self._stem(asked, room), *self._solution(bar, room)])
                tall = _may_be_tall(asked.body, room)
                first = f'solved("{asked.label}",{shown},{tall},{_flag(asked.is_part)})'
                return sequence([first, *(x for one in rest for x in self._solution(one, room))])
            case Banner(name, detail):
                return f"subject({text(name, room * 0.8)},{quoted(detail)})"
            case Closing(words):
                return f"closing({quoted(words)})"
            case KeyBand(cells, widths, size):
                flat = array(quoted(cell) for row in cells for cell in row)
                return f"key-band({size}pt,{KEY_ROW}em,{ems(widths)},{flat})"
            case Note():
                return _head(node)
        raise TypeError(node)

    def _stem(self, asked: Asked, room: float) -> str:
        body = self.blocks(asked.body, room)
        return sequence([body, self._reply(asked.reply, room)]) if asked.reply else body

    def _reply(self, reply: Reply, room: float) -> str:
        match reply:
            case Options(choices, _, ticks):
                across = options_across(reply, room)
                free = room / across - INDENT * (1 + ticks)
                shown = array(f'("{c.mark}",{self._choice(c, free)})' for c in choices)
                return f"options({across},{_flag(ticks)},{shown})"
            case NumberBlanks(word, unit, ()):
                return f"answer-line({quoted(word)},{quoted(unit)})"
            case NumberBlanks(_, unit, heads):
                width = box_width(reply, room)
                labels = array(text(head, width) for head in heads)
                return f"number-boxes({width:.2f}em,{labels},{quoted(unit)})"
            case RuledLines(lines):
                return f"ruled({lines})"

    def _choice(self, choice: Choice, room: float) -> str:
        words = _option(choice.line, room)
        if not choice.picture:
            return words
        image = (
            f"thumbnail({min(room - 0.5, OPTION_PICTURE):.1f}em,{self.block(choice.picture, room)})"
        )
        return sequence([words, image]) if choice.line else image

    def _solution(self, node: SolutionNode, room: float) -> Iterator[str]:
        inner = room - INDENT
        match node:
            case AnswerBar(word, choices):
                shown = array(f'("{c.mark}",{self._choice(c, room - 6)})' for c in choices)
                yield f"answer-bar({quoted(word)},{shown})"
            case Working(steps, figure):
                for index, step in enumerate(steps, 1):
                    blocks = (Paragraph(step.say), *step.blocks) if step.say else step.blocks
                    number, free = (f'"{index})"', inner) if steps[1:] else ("none", room)
                    yield f"step({number},{self.blocks(blocks, free)},{_may_be_tall(blocks, free)})"
                if figure:
                    yield f"step(none,{self.blocks((figure,), room)},false)"
            case Guide(title, lines):
                yield f"aside({quoted(title)});step(none,{self.block(Items(lines), room)},true)"
            case Explained(title, entries):
                yield f"aside({quoted(title)})"
                for choice, feedback in entries:
                    tall = _may_be_tall((Paragraph(choice.line), *feedback), inner)
                    shown = f"{self._choice(choice, inner)},{self.blocks(feedback, inner)}"
                    yield f'explained("{choice.mark}",{shown},{tall})'


def _shape(shape: Shape) -> str:
    match shape:
        case Frame(box, is_tinted):
            return f"frame({_millimetres(*box)},{_flag(is_tinted)})"
        case Label(x, y, words, size, align, style):
            return f'label-at({_millimetres(x, y, size)},{align},"{style}",{quoted(words)})'
        case Bubbles(x, y, letters, is_round):
            size = answer_sheet.BUBBLE if is_round else answer_sheet.SQUARE
            lengths = _millimetres(x, y, size, answer_sheet.PITCH_X)
            return f'bubbles({lengths},{_flag(is_round)},"{letters}")'
        case QrCode(box, modules, path):
            return f'qr-code({_millimetres(*box[:3])},"{modules}","{path}")'


def _millimetres(*lengths: float) -> str:
    return ",".join([f"{length:.2f}mm" for length in lengths])


def _head(node: HeadNode) -> str:
    match node:
        case Heading(title, stamp, details):
            return f"heading({text(title, _TITLE)},{quoted(stamp)},{text(details, _PAGE)})"
        case Masthead(title, details, boxes):
            cells = array(text(cell, 20.0) for box in boxes for cell in box)
            return f"masthead({text(title, _TITLE)},{text(details, _PAGE)},{cells})"
        case NameLine(words):
            return f"name-line({array(map(quoted, words))})"
        case Instructions(title, rules):
            return f"instructions({quoted(title)},{array(text(rule, _PAGE) for rule in rules)})"
        case AnswerTable(_, answers, across):
            cells = array(f'("{label}",{line(words, 55 / across)})' for label, words in answers)
            return f"answer-table({across},{cells})"
    return f"note({text(node.text, _PAGE)})"


def _option(words: Line, room: float) -> str:
    """A formula that stands alone is set at full size."""
    return line(words, room, large=len(words) == 1 and isinstance(words[0], Math))


def _may_be_tall(blocks: Blocks, room: float) -> str:
    """Only then does the layout measure the blocks, which costs as much as setting them."""
    return _flag(height(blocks, room) > _SURELY_FITS)


def _flag(value: bool) -> str:
    return "true" if value else "false"

"""The `html` format. It uses no Jinja, whose import would be a fifth of a worksheet's time."""

from base64 import b64encode
from collections import deque
from collections.abc import Iterable, Iterator
from functools import cache
from html import escape

from ...document.tree import Span, Table
from ...paper.model import Paper
from ...parallel import in_turns
from ...wording import data_folder, say
from ..files import File, Settings, paper_file
from ..printing.fitting import KEY_ROW, WIDTHS, table_bands, unbroken
from ..printing.nodes import (
    AnswerTable,
    Asked,
    Banner,
    BodyNode,
    Closing,
    DrawnSheet,
    Heading,
    HeadNode,
    Instructions,
    KeyBand,
    Masthead,
    NameLine,
    Note,
    PageBreak,
    Sheet,
    Solved,
    together,
)
from ..printing.pages import Pages
from .fragments import Html

_NARROW_TABLE = 5  # columns
_SHRINK = 1.4  # A table only this much too wide is left whole, and made smaller in print.


def files(paper: Paper, settings: Settings) -> Iterator[File]:
    pages, html = Pages(paper, settings), _SheetHtml(paper)

    def markup(job: tuple[str, int]) -> bytes:
        role, place = job
        if role == "answer-sheets":
            return _drawn(pages.drawn_sheet_at(place)).encode()
        return "".join(map(html.sheet, pages.sheets_at(role, place))).encode()

    # The files share one queue, so that the cores are started only once.
    waiting = deque((role, place) for role in pages.roles for place in pages.places(role))
    written = in_turns(markup, [*waiting], len(paper.versions) * len(paper.versions[0].questions))

    def sheets(role: str) -> Iterator[bytes]:
        for place in pages.places(role):
            if waiting and waiting[0] == (role, place):
                waiting.popleft()
                yield next(written)
            else:  # An earlier file was passed over. The queue has that file's sheets next.
                yield markup((role, place))
            pages.count_written(role)

    try:
        for role in pages.roles:
            page = _page(paper.lang, pages.title(role), sheets(role), settings)
            yield paper_file(paper, role, "html", page)
    finally:
        waiting.clear()
        written.close()


def preview(paper: Paper) -> bytes:
    """For an author: each question with its options, and then its solution."""
    pages = Pages(paper, Settings())
    sheets = (s for version in paper.versions for s in pages.solutions(version, with_options=True))
    markup = "".join(map(_SheetHtml(paper).sheet, sheets)).encode()
    return b"".join(_page(paper.lang, pages.title("key"), [markup], Settings()))


@cache
def asset(name: str) -> str:
    """One of our own style sheets or scripts, to put in a page as it is."""
    return (data_folder("templates") / name).read_text(encoding="utf-8")


@cache
def math_font() -> str:
    """Without a math font of its own, Chromium drops a formula's variables."""
    font = b64encode((data_folder("templates") / "html" / "math.woff2").read_bytes()).decode()
    return f'@font-face{{font-family:"Page Math";src:url(data:font/woff2;base64,{font})}}'


def _page(lang: str, title: str, sheets: Iterable[bytes], settings: Settings) -> Iterator[bytes]:
    yield (
        f'<!doctype html>\n<html lang="{escape(lang)}">\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f'<link rel="icon" href="data:,">\n<title>{escape(title)}</title>\n<style>\n{math_font()}\n'
        f"{asset('html/base.css')}{asset('html/sheet.css')}@page {{ size: {settings.page}; }}\n"
        f'</style>\n</head>\n<body>\n<main class="{settings.page}" '
        f'data-of="{say("print.page_of", lang)}">\n'
    ).encode()
    yield from sheets
    yield f"</main>\n<script>{asset('html/sheet.js')}</script>\n</body>\n</html>\n".encode()


def _drawn(sheet: DrawnSheet) -> str:
    from .drawn import drawing

    pages = "".join(map(drawing, sheet.pages))
    return f'<section class="sheet drawn-sheet own">\n{pages}</section>\n'


class _SheetHtml(Html):
    def __init__(self, paper: Paper) -> None:
        super().__init__()
        self._label_tag = "h3" if paper.exam else "h2"  # An exam's subjects are the h2.
        self._room = WIDTHS[1]

    def sheet(self, sheet: Sheet) -> str:
        self._room = WIDTHS[sheet.columns]
        items = [
            f'<div class="item">{"".join(map(self._body, group))}</div>\n'
            for group in together(sheet.body)
        ]
        look = f"sheet {sheet.kind}-sheet{' two' * (sheet.columns == 2)}{' own' * sheet.own_paper}"
        return (
            f'<section class="{look}" data-stamp="{escape(sheet.stamp)}">\n'
            f"<header>{''.join(map(self._head, sheet.head))}</header>\n"
            f'<div class="flow">\n{"".join(items)}</div>\n</section>\n'
        )

    def _head(self, node: HeadNode) -> str:
        match node:
            case Heading(title, stamp, details):
                shown = _tag("h1", title) + _tag("p", stamp, "code") + _tag("p", details, "details")
                return f'<div class="heading">{shown}</div>'
            case Masthead(title, details, boxes):
                cells = "".join(f"<div>{_tag('dt', a)}<dd>{escape(b)}</dd></div>" for a, b in boxes)
                shown = _tag("h1", title) + _tag("p", details, "details")
                return f'<div class="masthead">{shown}<dl class="particulars">{cells}</dl></div>'
            case NameLine(words):
                return f'<p class="blanks">{"".join(_tag("span", word) for word in words)}</p>'
            case Instructions(title, rules):
                listed = "".join(_tag("li", rule) for rule in rules)
                return f'<div class="instructions">{_tag("strong", title)}<ul>{listed}</ul></div>'
            case AnswerTable(title, answers):
                cells = "".join(
                    [
                        f"<li><span>{n}</span><strong>{self.line(a)}</strong></li>"
                        for n, a in answers
                    ]
                )
                return f'<ol class="answers" aria-label="{title}">{cells}</ol>'
        return _tag("p", node.text, "note")

    def _body(self, node: BodyNode) -> str:
        match node:
            case Asked():
                return self._labelled(node, self._stem(node))
            case Solved(asked, solution):
                inside = f'<div class="asked">{self._stem(asked)}</div>{self.blocks(solution)}'
                return self._labelled(asked, inside, " solved")
            case Banner(name, detail):
                return f'<h2 class="subject">{escape(name)} {_tag("small", detail)}</h2>'
            case Closing(text):
                return _tag("p", text, "end")
            case KeyBand():
                return _key_band(node)
            case PageBreak():
                return '<hr class="page-break">'
            case Note():
                return self._head(node)
        raise TypeError(node)

    def _stem(self, asked: Asked) -> str:
        return self.blocks(asked.body) + (self.block(asked.reply) if asked.reply else "")

    def _labelled(self, asked: Asked, inside: str, look: str = "") -> str:
        look += " part" * asked.is_part + " passage" * (not asked.label)
        room = f' style="--room:{asked.room:g}mm"' if asked.room else ""
        label = _tag(self._label_tag, asked.label)
        return f'<article class="question{look}"{room}>{label}<div>{inside}</div></article>'

    def table(self, table: Table) -> str:
        whole = super().table
        if len(table.rows[0]) <= _NARROW_TABLE:
            return whole(table)
        return "".join([whole(band) for band, _ in table_bands(table, self._room, _SHRINK)])

    def _span(self, span: Span) -> str:
        return super()._span(unbroken(span))


def _tag(name: str, text: str, look: str = "") -> str:
    """Nothing, if there is no text."""
    opening = f'{name} class="{look}"' if look else name
    return f"<{opening}>{escape(text)}</{name}>" if text else ""


def _key_band(band: KeyBand) -> str:
    head = "".join(
        f'<th scope="col" style="width:{width:.2f}em">{cell}</th>'
        for cell, width in zip(band.rows[0], band.widths, strict=True)
    )
    rows = "".join(
        f'<tr><th scope="row">{escape(name)}</th>{"".join([_tag("td", a) for a in answers])}</tr>'
        for name, *answers in band.rows[1:]
    )
    return (
        f'<div class="table" tabindex="0" style="--size:{band.size}pt;--row:{KEY_ROW}em">'
        f'<table style="width:{sum(band.widths):.1f}em"><tr>{head}</tr>{rows}</table></div>'
    )

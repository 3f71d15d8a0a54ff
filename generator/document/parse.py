"""Reads an author's Markdown into the document tree. Raw HTML is only ever text."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import Any

import pyromark

from ..errors import UserError
from .tree import (
    MAX_TABLE_CELLS,
    Block,
    Blocks,
    Formula,
    Items,
    Line,
    Math,
    Paragraph,
    Picture,
    Preformatted,
    Span,
    Style,
    Styled,
    Table,
)

Pictures = Callable[[str, str], Picture]  # From a path and a text alternative.

# A formula opens and closes tight against its dollars, and no digit follows it: $5-$10 is a price.
FORMULA = r"\$\$(?P<shown>[^$]+)\$\$|\$(?P<inline>(?!\s)(?:\\.|[^$\\\n])+(?<!\s))\$(?!\d|\{\{)"
# A < is held back with the placeholders, so that Markdown never sees HTML.
_VERBATIM = re.compile(rf"`[^`]*`|\\[$<\\]|{FORMULA}|(?P<slot>\{{\{{[\w. ]+\}}\}}|<)")
# A fence that is never closed runs to the end of the text, as in Markdown.
FENCED = re.compile(
    r"(?ms)^(?P<indent> *)(?P<fence>`{3,}+|~{3,}+)[^`\n]*\n(?P<code>.*?)"
    r"(?:^ *(?P=fence)[`~]*[ \r]*$|\Z)"
)
_CODE = re.compile("\ue003(\\d+)\ue003")
_CONTROLS = re.compile("[\0-\x09\x0b-\x1f\x7f-\x9f\u2028\u2029]")
_PICTURE = re.compile(r"(?i)(?<=\]\()[^()\n]{1,200}\.(?:png|jpe?g)(?=\))")
_BOLD = re.compile(r"`[^`]*`|\*\*(?=\S)([^*]+)(?<=\S)\*\*")
# Private-use characters count as letters to Markdown, so they pass through it untouched.
_HELD = re.compile("\ue000(\\d+)\ue001")
_PAD = "\ue002"
# What teachers start the lines of a list with, where Markdown knows only - and 1.
_ITEM = r"(?m)^ *(?=[①-⑳㉠-㉭ⓐ-ⓩ•·○]|\(?([A-Za-zㄱ-ㅎ가나다라마]|[ivxIVX]+)[.)] |\(\w\) )"
_STYLES: dict[str, Style] = {"Strong": "strong", "Emphasis": "em", "Heading": "strong"}
_BREAKS = {"Paragraph", "Heading", "CodeBlock"}


def _no_pictures(path: str, alt: str) -> Picture:
    raise UserError("errors.picture_here", path=path)


@lru_cache(maxsize=8192)
def parse_blocks(markdown: str, pictures: Pictures = _no_pictures) -> Blocks:
    code: list[Preformatted] = []

    def set_aside(fenced: re.Match[str]) -> str:
        code.append(_preformatted(fenced))
        return f"\n{fenced['indent']}\ue003{len(code) - 1}\ue003\n"

    if "\n" in markdown:
        from inspect import cleandoc

        markdown = cleandoc(markdown)  # Text that is indented in its file is no block of code.
        markdown = FENCED.sub(set_aside, markdown.replace("\ue003", ""))
        if len(re.findall(_ITEM, markdown)) > 1:
            markdown = re.sub(_ITEM, "\n", markdown)
    return tuple(_Reader(markdown, pictures, code).blocks())


def _preformatted(fenced: re.Match[str]) -> Preformatted:
    text = re.sub(f"(?m)^ {{0,{len(fenced['indent'])}}}", "", _CONTROLS.sub("", fenced["code"]))
    lines = "\n".join(line.rstrip() for line in text.split("\n")).strip("\n")
    return Preformatted(tuple(lines.split("\n")))


@lru_cache(maxsize=8192)
def parse_line(markdown: str) -> Line:
    """Text that must stay on one line, where "1. " or "- " starts no list."""
    reader = _Reader(_PAD + " ".join(markdown.split()), _no_pictures)
    return reader.line()


class _Reader:
    def __init__(
        self, markdown: str, pictures: Pictures, code: Sequence[Preformatted] = ()
    ) -> None:
        self.code = code
        self.held: list[re.Match[str]] = []
        self.pictures = pictures
        self.lifted: list[Block] = []  # Met within a line, and placed after it.
        text = _VERBATIM.sub(self._hold, re.sub("[\ue000\ue001]", "", markdown))
        # Markdown allows no space in a picture's path, but teachers' file names have them.
        text = _PICTURE.sub(lambda found: found[0].replace(" ", "%20"), text)
        # Without the padding, CommonMark leaves **95%**이다 and **MSE(오차)**는 as they are.
        text = _BOLD.sub(lambda bold: f"**{_PAD}{bold[1]}{_PAD}**" if bold[1] else bold[0], text)
        self.events = map(_flat, pyromark.events(text, options=pyromark.Options.ENABLE_TABLES))

    def _hold(self, match: re.Match[str]) -> str:
        if match.lastgroup is None:
            return match[0]
        self.held.append(match)
        return f"\ue000{len(self.held) - 1}\ue001"

    def blocks(self) -> Iterator[Block]:
        for event, tag, detail in self.events:
            if event != "Start":
                continue
            if tag == "List":
                yield from self._list(numbered=detail is not None)
            elif tag == "Table":
                cells = list(islice(self._lines("TableCell", "Table"), MAX_TABLE_CELLS + 1))
                if len(cells) > MAX_TABLE_CELLS:
                    raise UserError("print.large_table", limit=MAX_TABLE_CELLS)
                width = len(detail)
                yield Table(tuple(tuple(cells[i : i + width]) for i in range(0, len(cells), width)))
            elif tag in _BREAKS and (line := self.line(tag)):
                match line:
                    case (Math(tex),) if any(m["shown"] and _tex(m) == tex for m in self.held):
                        yield Formula((tex,))
                    case _:
                        yield Paragraph(line)
            yield from self.lifted
            self.lifted.clear()

    def _list(self, numbered: bool) -> Iterator[Block]:
        """An item holds only a line. So that code stays under its item, they become paragraphs."""
        lines: list[Line] = []
        spelt_out: list[Block] = []
        for line in self._lines("Item", "List"):
            seen = len(spelt_out) - len(lines)
            lines.append(line)
            mark = f"{len(lines)}. " if numbered else "• "
            spelt_out += [Paragraph((mark, *line)), *self.lifted[seen:]]
        if any(isinstance(block, Preformatted) for block in self.lifted):
            self.lifted.clear()
            yield from spelt_out
        else:
            yield Items(tuple(lines), numbered)

    def _lines(self, each: str, until: str) -> Iterator[Line]:
        for event, tag, _ in self.events:
            if (event, tag) == ("End", until):
                return
            if (event, tag) == ("Start", each):
                yield self.line(each)

    def line(self, until: str = "") -> Line:
        spans: list[Span] = []
        style, depth = _STYLES.get(until), 0
        for event, tag, detail in self.events:
            if tag == until and event in ("Start", "End"):
                depth += 1 if event == "Start" else -1
                if depth < 0:
                    break
            if event == "Start" and tag == "Image":
                alt = "".join(span for span in self.line("Image") if isinstance(span, str))
                self.lifted.append(self.pictures(detail["dest_url"], alt))
            elif tag in _STYLES and event in ("Start", "End"):
                style = _STYLES[tag] if event == "Start" else None
            elif event == "Text" and self.code and (code := _CODE.fullmatch(tag.strip())):
                self.lifted.append(self.code[int(code[1])])
            elif event in ("Text", "Code"):
                self._add(spans, tag, "code" if event == "Code" else style)
            elif event in ("SoftBreak", "HardBreak") or (spans and tag in ("Item", "Paragraph")):
                self._add(spans, " ", None)
        if spans and isinstance(spans[-1], str):
            spans[-1] = spans[-1].rstrip()
        return tuple(filter(None, spans))

    def _add(self, spans: list[Span], text: str, style: Style | None) -> None:
        for i, piece in enumerate(_HELD.split(text.replace(_PAD, "").replace("\n", " "))):
            held = self.held[int(piece)] if i % 2 else None
            if held and not held["slot"]:
                spans.append(Math(_tex(held)))
            elif words := (held["slot"] if held else piece):
                match spans[-1:]:
                    case [str(before)] if style is None:
                        spans[-1] = before + words
                    case [Styled(same, before)] if same == style:
                        spans[-1] = Styled(same, before + words)
                    case _:
                        spans.append(Styled(style, words) if style else words)


def _tex(match: re.Match[str]) -> str:
    """On one line, and with % as a sign: to LaTeX it would silently end the formula."""
    tex = " ".join((match["shown"] or match["inline"]).replace("`", "'").split())
    return re.sub(r"(?<!\\)%", r"\\%", tex)


def _flat(event: Any) -> tuple[str, str, Any]:
    """pyromark's nested event as (event, tag or text, detail)."""
    if isinstance(event, str):
        return event, "", None
    [(name, content)] = event.items()
    if isinstance(content, dict):
        [(tag, detail)] = content.items()
        return name, tag, detail
    return name, content, None

"""Reads a question's HTML, Markdown or plain text into the document tree.

Paragraphs, lists, tables, code, bold and italics are kept. Colours, fonts, alignment and pictures'
display sizes are lost, and underlining becomes bold. Formulas are read from MathJax's delimiters,
Canvas's equation images and plain presentation MathML. A single $ is a dollar sign.
"""

import re
from collections.abc import Callable
from urllib.parse import unquote

from ..bank.sources import MAX_PICTURES
from ..document.mathml import mathml
from ..document.tree import (
    Block,
    Blocks,
    Formula,
    Math,
    Paragraph,
    Preformatted,
    Span,
    Style,
    Styled,
)
from ..errors import UserError
from .fonts_and_colours import PLAIN, Colours, colours_in, convert_symbols
from .lines import tidied
from .lists_and_tables import list_blocks, table_blocks
from .markdown import SLOT
from .model import Files, Markup, WholeFileError
from .pictures import Pictures
from .source_html import BLOCKS, MATH, MEDIA, STRUCK, STYLES, UNSEEN, UNWANTED, parsed
from .tex import as_tex, has_overline, mathml_as_tex, take_base
from .xml import Element

MAX_SOURCE = 200_000  # characters of one text, its pictures apart

_BREAK = "\ue013"
_HIDDEN = re.compile(r"display: *none|hidden-readable|screenreader-only|sr-only|accesshide")


class TextReader:
    """What a text of one question cannot keep is passed to `note`."""

    def __init__(self, pictures: Pictures, note: Callable[[UserError], None]) -> None:
        self.pictures, self.note = pictures, note
        self.pictures_left = 0  # in the text that is being read
        self.colours: set[Colours] = set()  # of the question and its options

    def blocks(self, markup: Markup, is_needed: bool = True) -> Blocks:
        """Losing a picture or a formula raises an error if the question `is_needed` to be whole."""
        source = UNWANTED.sub("", re.sub(r"\r\n?", "\n", markup.source))
        if not source.strip():
            return ()
        if len(re.sub(r";base64,[\w+/=%\n]*", "", source)) > MAX_SOURCE:
            raise UserError("importing.long_source", limit=f"{MAX_SOURCE:,}")
        self.pictures_left = MAX_PICTURES
        walk = _Walk(self, markup.files, is_needed)
        if not re.search(r"[<&\n]", source) and markup.syntax != "markdown":
            walk.add_text(source, None)
            colours = {PLAIN}
        else:
            page = parsed(source, markup.syntax)
            if not convert_symbols(page):
                walk.lose(UserError("importing.symbol_font"))
            walk.children(page, None)
            colours = set(colours_in(page))
        if is_needed and not colours <= self.colours:
            had_one = len(self.colours) < 2
            self.colours |= colours
            if had_one and len(self.colours) > 1:
                self.note(UserError("importing.colour"))
        return walk.finished()


class _Walk:
    def __init__(self, reader: TextReader, files: Files, is_needed: bool) -> None:
        self.reader, self.files, self.is_needed = reader, files, is_needed
        self.blocks: list[Block] = []
        self.spans: list[Span] = []
        self.is_shown = False  # Whether the line has a formula that is meant to stand alone.

    def finished(self) -> Blocks:
        self.end_line()
        return tuple(self.blocks)

    def inside(self, element: Element, style: Style | None = None) -> Blocks:
        walk = _Walk(self.reader, self.files, self.is_needed)
        walk.children(element, style)
        return walk.finished()

    def lose(self, error: UserError) -> None:
        if self.is_needed or isinstance(error, WholeFileError):
            raise error
        self.reader.note(UserError("importing.in_feedback", problem=error))

    def end_line(self) -> None:
        line = tidied(self.spans)
        formulas = [span.tex for span in line if isinstance(span, Math)]
        if line and self.is_shown and len(formulas) == len(line):
            self.blocks.append(Formula((" ".join(formulas),)))
        elif line:
            self.blocks.append(Paragraph(line))
        self.spans, self.is_shown = [], False

    def add_blocks(self, *blocks: Block) -> None:
        self.end_line()
        self.blocks += blocks

    def add_text(self, text: str, style: Style | None) -> None:
        start = 0
        for found in () if style == "code" else MATH.finditer(text):
            self._add_words(text[start : found.start()], style)
            self.add_math(found[found.lastgroup or 0], found.lastgroup in ("shown", "dollars"))
            start = found.end()
        self._add_words(text[start:], style)

    def _add_words(self, text: str, style: Style | None) -> None:
        for place, words in enumerate(text.split(_BREAK)):
            if place:
                self.end_line()
            self.spans.append(Styled(style, words) if style and words.strip() else words)

    def add_math(self, tex: str, is_shown: bool = False) -> None:
        tex = " ".join(tex.replace(_BREAK, " ").split())
        self.is_shown = self.is_shown or is_shown or tex.startswith(r"\displaystyle")
        tex = re.sub(r"(?<!\\)([%$])", r"\\\1", tex.removeprefix(r"\displaystyle").strip())
        tex = re.sub(r"(?<!\\)\\$", r"\\,", tex)  # It ended in a backslash and a space.
        try:
            mathml(SLOT.sub("1", tex))
        except UserError as error:
            self.lose(error)
            self.spans.append(Styled("code", tex))
        else:
            self.spans += [Math(tex)] if tex else []

    def children(self, element: Element, style: Style | None) -> None:
        if not has_overline(element):
            self._contents(element, style)
            return
        walk = _Walk(self.reader, self.files, self.is_needed)
        walk._contents(element, None)
        if tex := as_tex(walk.finished()):
            self.add_math(rf"\{'overline' if tex[1:] else 'bar'}{{{tex}}}")

    def _contents(self, element: Element, style: Style | None) -> None:
        """As in MathJax, a formula may run over a <br>, but over no other tag."""
        text = element.text or ""
        for child in element:
            if child.tag == "br":
                text += _BREAK
            else:
                self.add_text(text, style)
                self._element(child, style)
                text = ""
            text += child.tail or ""
        self.add_text(text, style)

    def _element(self, element: Element, style: Style | None) -> None:
        tag, look = element.tag, f"{element.get('style', '')} {element.get('class', '')}".lower()
        if tag == "script" and element.get("type", "").startswith("math/tex"):
            self.add_math(element.text or "")
        elif tag in UNSEEN or _HIDDEN.search(look) or element.get("hidden") is not None:
            return
        elif tag in MEDIA:
            self.lose(UserError("importing.media"))
        elif tag == "img":
            self._image(element)
        elif tag == "math":
            self._mathml(element)
        elif tag in ("sub", "sup"):
            self._script(element)
        elif tag == "pre" or (tag == "code" and "\n" in _as_typed(element).strip()):
            lines = _as_typed(element).expandtabs(4).strip("\n").rstrip().split("\n")
            self.add_blocks(*[Preformatted(tuple(map(str.rstrip, lines)))] * any(lines))
        elif tag in ("ul", "ol"):
            self.add_blocks(*list_blocks(element, self.inside))
        elif tag == "table":
            self.add_blocks(*table_blocks(element, self.inside, self.reader.note))
        else:
            self._styled(element, look, style)

    def _styled(self, element: Element, look: str, style: Style | None) -> None:
        tag = element.tag
        if tag in STRUCK or "line-through" in look:
            self.lose(UserError("importing.struck"))
        if tag == "u" or re.search("text-decoration[-a-z]*: *underline", look):
            self.reader.note(UserError("importing.underline"))
            style = "strong"
        elif re.search("font-weight: *(bold|[6-9]00)", look):
            style = "strong"
        if tag in BLOCKS:
            self.end_line()
        self.children(element, style if style == "code" else STYLES.get(tag, style))
        if tag in BLOCKS:
            self.end_line()
        if tag == "a" and (address := element.get("href", "#"))[:1] != "#":
            if not address.startswith(("http://", "https://")):
                self.reader.note(UserError("importing.attachment"))
            elif address.rstrip("/") not in _as_typed(element):
                self.spans.append(f" ({address})")

    def _image(self, image: Element) -> None:
        address, alt = image.get("src", "").strip(), " ".join(image.get("alt", "").split())
        in_address = re.search(r"/equation_images/([^?]+)", address)
        if tex := image.get("data-equation-content") or (
            in_address and unquote(unquote(in_address[1]))
        ):
            self.add_math(UNWANTED.sub("", tex))
            return
        self.reader.pictures_left -= 1
        try:
            if self.reader.pictures_left < 0:
                raise UserError("importing.many_pictures", limit=MAX_PICTURES)
            self.add_blocks(self.reader.pictures.add(address, self.files, alt))
        except UserError as error:
            self.lose(error)

    def _mathml(self, math: Element) -> None:
        if tex := mathml_as_tex(math):
            self.add_math(tex, math.get("display") == "block")
        else:
            self.lose(UserError("importing.bad_mathml"))

    def _script(self, element: Element) -> None:
        """The tree has raised and lowered text only within a formula."""
        if tex := as_tex(self.inside(element)):
            sign = "^" if element.tag == "sup" else "_"
            self.add_math(f"{take_base(self.spans, sign)}{sign}{{{tex}}}")


def _as_typed(element: Element) -> str:
    pieces = [element.text or ""]
    for child in element:
        pieces += [_as_typed(child), "\n" * (child.tag in ("br", "p", "div")), child.tail or ""]
    return "".join(pieces).replace("\xa0", " ")

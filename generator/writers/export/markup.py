"""HTML for someone else's page: MathJax formulas, pictures as files, and styles inline."""

import re
from functools import lru_cache
from hashlib import sha256
from html import escape

from ... import figures
from ...document.mathjax import mathjax_tex
from ...document.tree import Box, Figure, Formula, Items, Math, Picture, Preformatted, Span, Table
from ...option_marks import marks
from ...question.model import ManyOf, Question
from ...wording import say
from ..html.fragments import Html
from ..printing import compose
from ..printing.nodes import AnswerBar, Choice, Explained, Guide, Working
from .pools import keeps_order

_CONTROLS = "\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff"  # XML holds none; one parts Anki's fields.
# MathJax finds no delimiter across the edge of an element. Anki's [sound:x] and [latex], and
# Moodle's @@PLUGINFILE@@ and {1:SA:x}, are sought in the source, where an entity hides them.
_INERT = {sign: f"<span>{sign}</span>" for sign in "\\$`"}
_ENTITIES = {sign: f"&#{ord(sign)};" for sign in "\\$[{@"}
_IN_TEXT = re.compile(rf"[\\$`\[{{@{_CONTROLS}]")
_IN_ATTRIBUTE = re.compile(rf"[\\$\[{{@{_CONTROLS}]")
_IN_TEX = re.compile(rf"[$\[@{_CONTROLS}]|(?<=\\)\{{|\{{(?=#|\d*:)")
_MAY_BREAK = "&#8203;"  # Canvas drops <wbr>.

# Only what Canvas's sanitiser allows, in greys that suit a light page and a dark one.
_CELL = ' style="border:1px solid #999;padding:3px 8px;text-align:center"'
_TABLE = '<div style="overflow-x:auto;margin:8px 0"{}><table style="border-collapse:collapse">'
_FORMULA = '<p style="overflow-x:auto;overflow-y:hidden;padding:4px 0"{}>'
_SCROLLS = ' tabindex="0"'  # What may be wider than a phone has to scroll by keyboard too.
_BOX = '<div style="border:1px solid #999;padding:8px 12px 0;margin:8px 0">'
_PRE = (
    '<pre style="border:1px solid #999;padding:8px;margin:8px 0;overflow-x:auto;white-space:pre;'
    'font-family:monospace;font-size:13px;line-height:1.35;text-align:left"'
)
_IMAGE = 'style="display:block;margin:8px 0;max-width:100%;height:auto;background-color:#fff"'


class ExportHtml(Html):
    """Collects in `images` the files that its HTML refers to."""

    image_prefix = ""  # What the importer wants before a file's name.

    def __init__(self, lang: str) -> None:
        super().__init__()
        self.lang = lang
        self.images: dict[str, bytes] = {}

    def math(self, tex: str, large: bool) -> str:
        return _delimited(tex, large)

    def formula(self, formula: Formula) -> str:
        pieces = _MAY_BREAK.join([self.math(part, True) for part in formula.parts])
        wide = max(map(len, formula.parts), default=0) > 28
        return f"{_FORMULA.format(_SCROLLS * wide)}{pieces}</p>"

    def figure(self, figure: Figure) -> str:
        return self._image(figures.svg(figure).encode(), "svg", figure.alt)

    def picture(self, picture: Picture) -> str:
        return self._image(picture.content, picture.media_type.partition("/")[2], picture.alt)

    def table(self, table: Table) -> str:
        rows = self.rows(table).replace("<td", "<td" + _CELL).replace("<th", "<th" + _CELL)
        wide = len(table.rows[0]) > 3
        return f"{_TABLE.format(_SCROLLS * wide)}{rows}</table></div>"

    def preformatted(self, block: Preformatted) -> str:
        return f"{_PRE}{_SCROLLS}>{self.fixed_width(block)}</pre>"

    def box(self, box: Box) -> str:
        title = self.heading(box.title) if box.title else ""
        return f"{_BOX}{title}{self.blocks(box.blocks)}</div>"

    def heading(self, text: str) -> str:
        return f"<p><strong>{self.line((text,))}</strong></p>"

    def content(self, choice: Choice) -> str:
        """An option that is one formula has the room to be full size."""
        match choice:
            case Choice(_, (Math(tex),), None):
                return self.math(tex, True)
        return super().content(choice)

    def mark(self, choice: Choice) -> str:
        """None, since an importer may shuffle the options, and does not letter them."""
        return ""

    def answer_bar(self, bar: AnswerBar) -> str:
        shown = [self.content(choice) for choice in bar.choices]
        if len(shown) > 1:
            return f"{self.heading(bar.word + ':')}<ul><li>{'</li><li>'.join(shown)}</li></ul>"
        return f"<p><strong>{bar.word}:</strong> {''.join(shown)}</p>"

    def step_list(self, working: Working) -> str:
        steps = [
            (f"<p>{self.line(step.say)}</p>" if step.say else "") + self.blocks(step.blocks)
            for step in working.steps
        ]
        text = f"<ol><li>{'</li><li>'.join(steps)}</li></ol>" if len(steps) > 1 else "".join(steps)
        return text + (self.figure(working.figure) if working.figure else "")

    def guide(self, guide: Guide) -> str:
        return self.heading(guide.title) + self.items(Items(guide.lines))

    def comments(self, explained: Explained) -> str:
        entries = "".join(
            f"<dt>{self.mark(choice)}{self.content(choice)}</dt><dd>{self.blocks(feedback)}</dd>"
            for choice, feedback in explained.entries
        )
        return f"{self.heading(explained.title)}<dl>{entries}</dl>" if entries else ""

    def stem(self, question: Question, passage: bool = True) -> str:
        """A part has its heading after the passage."""
        if not question.part:
            return self.blocks(question.body)
        shared = question.part.shared
        before = self.blocks(question.body[:shared]) if passage else ""
        return before + self.part_heading(question) + self.blocks(question.body[shared:])

    def part_heading(self, question: Question) -> str:
        if not question.part:
            return ""
        place, points = question.part.place, compose.figure(question.points)
        label = place + 1 if self.lang == "ko" else chr(ord("a") + place)
        key = "export.part_one_point" if question.points == 1 else "export.part"
        return self.heading(say(key, self.lang, label=label, points=points))

    def option(self, question: Question, place: int, marked: bool = False) -> str:
        """Options that have an order bear their marks, since one may say "Both A and C"."""
        option = question.options[place]
        content = self.content(Choice("", option.line, option.picture))
        if marked or (keeps_order(question) and len(question.options) > 2):
            return f"<strong>{marks(self.lang)[place]}</strong>&#160; {content}"
        return content

    def lettered_options(self, question: Question) -> str:
        places = range(len(question.options))
        return "".join(f"<p>{self.option(question, place, marked=True)}</p>" for place in places)

    def solution(self, question: Question) -> str:
        """For a page that itself shows the feedback on the answer that was given."""
        nodes = compose.solution(question, self.lang)
        # Without steps, or where an option may be wrongly left out, all the reasons are needed.
        if question.steps and not isinstance(question.response, ManyOf):
            return self.blocks(node for node in nodes if not isinstance(node, Explained))
        return self.blocks(nodes)

    def _span(self, span: Span) -> str:
        markup = super()._span(span)
        return markup if isinstance(span, Math) else _IN_TEXT.sub(_inert, markup)

    def _image(self, content: bytes, extension: str, alt: str) -> str:
        # Named by its content: no name gives an answer away, or replaces another paper's file.
        name = f"examsmith-{sha256(content).hexdigest()[:20]}.{extension}"
        self.images[name] = content
        return f'<img src="{self.image_prefix}{name}" alt="{attribute(alt)}" {_IMAGE}/>'


@lru_cache(maxsize=4096)
def _delimited(tex: str, large: bool) -> str:
    source = escape(tex_source(tex, large), quote=False)
    return rf"\({_IN_TEX.sub(_entity, source)}\)"


def tex_source(tex: str, large: bool) -> str:
    source = mathjax_tex(tex).replace(
        r"\ -", r"\ {-}"
    )  # Or a list's −3 is spaced as a subtraction.
    return rf"\displaystyle {source}" if large else source


def attribute(text: str) -> str:
    return _IN_ATTRIBUTE.sub(_entity, escape(text))


def cdata(text: str) -> str:
    return f"<![CDATA[{text.replace(']]>', ']]]]><![CDATA[>')}]]>"


def _entity(found: re.Match[str]) -> str:
    return _ENTITIES.get(found[0], " ")


def _inert(found: re.Match[str]) -> str:
    return _INERT.get(found[0]) or _entity(found)

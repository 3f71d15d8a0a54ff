"""Writes as LaTeX what HTML shows in other ways: MathML, overlines, and raised or lowered text."""

import re

from lxml import etree

from ..document.text import plain
from ..document.tree import (
    Blocks,
    Math,
    Span,
    Styled,
)
from .lines import one_line
from .markdown import SLOT
from .source_html import MATHML
from .xml import Element

_HAT = "\u0302"
_OVERLINE = re.compile(r"text-decoration[-a-z]*:[^;]{0,60}overline")
_TOP_BORDER = re.compile(r"border-top:[^;]{0,60}solid")
# What a raised or lowered text belongs to: a letter and its accent, a word, a number or a bracket.
_BASE = re.compile(
    r"(?:(?P<letter>[A-Za-zΑ-ω)\]])(?P<accent>[\u0302\u0304\u0305])?"
    r"|(?P<word>[A-Za-z]{2,})|(?P<number>[0-9]+(?:[.,][0-9]+)*))\Z"
)
_LONGEST_BASE = 60  # characters


def mathml_as_tex(math: Element) -> str:
    """Empty if it cannot be translated faithfully."""
    from mathml_to_latex.converter import MathMLToLaTeX

    annotations = (
        one for one in math.iter("annotation") if "tex" in one.get("encoding", "").lower()
    )
    tex = next((one.text or "" for one in annotations), "")
    etree.strip_elements(math, "annotation", "annotation-xml", with_tail=False)
    # The converter drops tags that it does not know, and gives a binomial a fraction's bar.
    is_plain = all(one.tag in MATHML and not one.get("linethickness") for one in math.iter())
    if not tex and is_plain:
        try:
            tex = MathMLToLaTeX.convert(etree.tostring(math, encoding="unicode", with_tail=False))
        except Exception:  # Its errors have no base class of their own.
            tex = ""
    return tex


def take_base(spans: list[Span], sign: str) -> str:
    """Takes it off the line, to go into the script's formula: no line then breaks between."""
    while spans[-1:] == [""]:
        spans.pop()
    last = spans[-1] if spans else ""
    if isinstance(last, Math):
        if len(last.tex) > _LONGEST_BASE:
            return "{}"
        spans.pop()
        return last.tex + "{}" * bool(sign in last.tex or SLOT.search(last.tex))
    text = plain((last,))
    found = _BASE.search(text, max(len(text) - _LONGEST_BASE, 0))
    if not found:
        return "{}"
    rest = text[: found.start()]
    spans[-1] = Styled(last.style, rest) if isinstance(last, Styled) and rest else rest
    if found["accent"]:
        return rf"\{'hat' if found['accent'] == _HAT else 'bar'}{{{found['letter']}}}"
    return rf"\text{{{found[0]}}}" if found["word"] else found[0].replace(",", "{,}")


def as_tex(blocks: Blocks) -> str:
    pieces = []
    for span in one_line(blocks):
        if isinstance(span, Math):
            pieces.append(span.tex)
            continue
        for i, words in enumerate(
            re.split(f"({SLOT.pattern.replace('(', '(?:')})", plain((span,)))
        ):
            if i % 2 or re.fullmatch(r"[-+−\d./() =]*[A-Za-z]?[-+−\d./() =]*", words):
                pieces.append(words)
            else:
                text = re.sub(r"[{}_&#%$]", r"\\\g<0>", re.sub(r"[\\^~]", " ", words))
                pieces.append(rf"\text{{{text}}}")
    return "".join(pieces)


def has_overline(element: Element) -> bool:
    """A border above a span, and on no other side, is a way to draw one."""
    look = element.get("style", "").lower()
    is_ruled = element.tag == "span" and _TOP_BORDER.search(look) and look.count("border") == 1
    return bool(is_ruled or _OVERLINE.search(look))

"""Parses a question's HTML, Markdown or plain text, each as HTML."""

import re
from html import escape, unescape

import pyromark
from lxml import etree

from ..document.tree import Style
from ..errors import UserError
from .xml import MAX_DEPTH, Element

UNWANTED = re.compile(
    "[\0-\x08\x0b-\x1f\x7f-\x9f\xad\u200b\ufeff\ue000-\ue003\ue013\ud800-\udfff\ufffe\uffff]"
)
MATH = re.compile(
    r"(?s)\\\((?P<inline>(?:(?!\\\().)+?)\\\)|\\\[(?P<shown>(?:(?!(?<!\\)\\\[).)+?)\\\]"
    r"|\$\$(?P<dollars>.+?)\$\$|\[tex\](?P<tex>(?:(?!\[tex\]).)+?)\[/tex\]"
)
BLOCKS = {
    "p", "div", "blockquote", "center", "section", "article", "figure", "figcaption", "hr", "dl",
    "dt", "dd", "li", "tr", "td", "th", "caption", "details", "summary", "h1", "h2", "h3", "h4",
    "h5", "h6",
}  # fmt: skip
STYLES: dict[str, Style] = {
    **dict.fromkeys(["b", "strong", "u", "mark", "h1", "h2", "h3", "h4", "h5", "h6"], "strong"),
    **dict.fromkeys(["i", "em", "var", "cite"], "em"),
    **dict.fromkeys(["code", "tt", "kbd", "samp"], "code"),
}
STRUCK = {"s", "del", "strike"}
MEDIA = {"audio", "video", "iframe", "object", "embed", "canvas", "applet", "svg"}
UNSEEN = {"script", "style", "head", "title", "template"}
MATHML = {
    "math", "semantics", "mrow", "mstyle", "mi", "mn", "mo", "mtext", "mspace", "mfrac", "msqrt",
    "mroot", "msub", "msup", "msubsup", "mover", "munder", "munderover", "mfenced", "mtable",
    "mtr", "mtd",
}  # fmt: skip
_TAGS = {*BLOCKS, *STYLES, *STRUCK, *MEDIA, *MATHML, *UNSEEN} | {
    "a", "br", "img", "span", "font", "sub", "sup", "pre", "ul", "ol", "table", "thead", "tbody",
    "tfoot", "col", "colgroup", "small", "big", "annotation", "source",
}  # fmt: skip
_TAG = re.compile(r"""</?(\w+)(?:\s+[\w:-]+\s*=\s*(?:"[^"]*"|'[^']*'|[^\s<>"']+)){0,30}+\s*/?>|<""")
# A line of prose that was wrapped by hand, as opposed to a line of code or of a list.
_WRAPPED = re.compile(r"(?m)^([^\n=(){};_*<>]*[a-z,])\n *(?=[a-z]+ [^\n={};*<>]*$)")


def parsed(source: str, syntax: str) -> Element:
    parser = etree.HTMLParser(remove_comments=True, remove_pis=True, huge_tree=True)
    html = re.sub(
        r"&(#[0-9]{1,20}|#[xX][0-9a-fA-F]{1,20}|[A-Za-z]+(?=;));?",
        _if_wanted,
        _html(source, syntax),
    )
    page = etree.fromstring(f"<body>{html}", parser)
    if page.find("/".join("*" * MAX_DEPTH)) is not None:
        raise UserError("importing.too_deep", limit=MAX_DEPTH)
    return page


def _if_wanted(entity: re.Match[str]) -> str:
    meant = unescape(entity[0])
    return entity[0] if meant and not UNWANTED.match(meant) else ""


def _html(source: str, syntax: str) -> str:
    if syntax == "html":
        return _formulas_escaped(source)
    if syntax == "plain":
        indented = re.sub(r"(?m)^ +", lambda spaces: "\xa0" * len(spaces[0]), escape(source))
        return indented.replace("\n", "<br>")
    if syntax == "auto":
        source = _TAG.sub(_tag_or_text, _formulas_escaped(source))
        pieces = re.split(r"(?is)(<pre\b(?:(?!<pre\b).)*?</pre>|<\w[^<>]*>|</\w+>)", source)
        pieces[::2] = [
            _WRAPPED.sub(r"\1 ", text).replace("\n", "<br>") if text.strip() else text
            for text in pieces[::2]
        ]
        return "".join(pieces)
    # Markdown would take a formula's backslashes and stars for its own.
    formulas: list[str] = []

    def hold(found: re.Match[str]) -> str:
        formulas.append(escape(found[0]))
        return f"\ue000{len(formulas) - 1}\ue001"

    html = pyromark.html(MATH.sub(hold, source), options=pyromark.Options.ENABLE_TABLES)
    html = _TAG.sub(_tag_or_text, html)
    return re.sub("\ue000(\\d+)\ue001", lambda held: formulas[int(held[1])], html)


def _formulas_escaped(source: str) -> str:
    """In `\\(a<b\\)`, the < opens no tag."""
    return MATH.sub(lambda found: _TAG.sub(_tag_or_text, found[0]), source)


def _tag_or_text(found: re.Match[str]) -> str:
    """`x<y` and `List<int>` are text."""
    return found[0] if (found[1] or "").lower() in _TAGS else "&lt;" + found[0][1:]

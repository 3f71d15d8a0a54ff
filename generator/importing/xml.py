"""Reads untrusted XML: no entities, nothing fetched, and a bound on its size."""

import re
from pathlib import Path
from typing import TypeAlias

from lxml import etree

from ..bank.files import at_line
from ..causes import cause
from ..errors import UserError
from ..reading import decoded

Element: TypeAlias = etree._Element

MAX_TAGS = 2_000_000  # Each takes about 200 bytes of memory.
MAX_DEPTH = 100

_OTHER_ENCODING = re.compile(rb"""(?i)\s*<\?xml[^>]{0,60}encoding=["'](?!utf-?(8|16)\b)""")
_DECLARATION = re.compile(r"\A(\s*)<\?xml[^>]*>")
_CONTROLS = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")  # Pasted from Word, and exported.


def read_xml(content: bytes, path: Path) -> Element:
    """Its root, with every name stripped of its namespace."""
    if content.count(b"<") > MAX_TAGS:
        raise UserError("importing.many_tags", path=path, limit=f"{MAX_TAGS:,}")
    if _OTHER_ENCODING.match(content):  # It names its encoding, so there is nothing to judge.
        content = content.lstrip()
    else:
        text = _DECLARATION.sub(r"\1", decoded(content, path))
        content = _CONTROLS.sub("", text).encode()
    # A picture is one long text, which needs `huge_tree`. The limits here take its place.
    parser = etree.XMLParser(
        resolve_entities=False, no_network=True, huge_tree=True, remove_comments=True,
        remove_pis=True,
    )  # fmt: skip
    try:
        root = etree.fromstring(content, parser)
    except etree.XMLSyntaxError as error:
        _refuse_entities(content, path)
        detail = re.sub(r",? line \d+, column \d+.*", "", error.msg, flags=re.S)[:200].strip()
        problem = UserError("importing.bad_xml", detail=cause(detail))
        raise at_line(path, error.lineno or 1, problem) from None
    for entity in root.iter(etree.Entity):
        raise at_line(path, line_of(entity.getparent()), UserError("importing.entities"))
    if (dtd := root.getroottree().docinfo.internalDTD) is not None and dtd.entities():
        raise at_line(path, _line_of_entity(content), UserError("importing.entities"))
    for deep in root.iterfind("/".join("*" * MAX_DEPTH)):
        raise at_line(path, line_of(deep), UserError("importing.too_deep", limit=MAX_DEPTH))
    for element in root.iter() if b"xmlns" in content else ():
        element.tag = element.tag.rpartition("}")[2]
    return root


def line_of(element: Element | None) -> int:
    return (element is not None and element.sourceline) or 1


def text_at(element: Element, path: str, default: str = "") -> str:
    return (element.findtext(path) or "").strip() or default


def inner_markup(element: Element | None) -> str:
    """HTML is meant to be escaped within XML, but files that are typed by hand have it as tags."""
    if element is None:
        return ""
    tags = [etree.tostring(child, encoding="unicode", method="html") for child in element]
    return ((element.text or "") + "".join(tags)).strip()


def _refuse_entities(content: bytes, path: Path) -> None:
    if b"<!ENTITY" in content.partition(b"<![CDATA[")[0]:
        raise at_line(path, _line_of_entity(content), UserError("importing.entities")) from None


def _line_of_entity(content: bytes) -> int:
    return content.count(b"\n", 0, max(content.find(b"<!ENTITY"), 0)) + 1

"""Writes Python values as Typst values, and runs Typst.

It has our dependencies' fonts. The computer's are added only for the sake of a name, and such
a PDF may differ between computers.
"""

import re
import tempfile
import unicodedata
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Any, cast

import pylopdf_fonts_ko
import typst

from ...causes import cause
from ...errors import UserError

_AGEING = 5
_NO_GLYPH = re.compile(r'the text `"(.+?)"` could not be displayed')
_UNUSUAL = re.compile("[^\n -~²×−≈…가-힣]")
_CONTEXT = 20  # characters on each side of one that is missing
# Control characters, and code points that are no character, have no glyph and mean nothing.
_MEANINGLESS = re.compile("[\0-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff]")


def quoted(text: str) -> str:
    if not text.isprintable():
        text = _MEANINGLESS.sub(" ", text)
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def array(items: Iterable[str]) -> str:
    return f"({','.join([*items, ''])})"


def sequence(items: Iterable[str]) -> str:
    """Pieces of content, one after another."""
    pieces = list(items)
    return pieces[0] if len(pieces) == 1 else "{" + ";".join(pieces) + "}" if pieces else '""'


def ems(widths: Iterable[float]) -> str:
    return array([f"{width:.2f}em" for width in widths])


def pdf(source: str, root: Path, system_fonts: bool = False) -> bytes:
    # Only under a PDF/A standard does Typst refuse to print an empty box for a missing glyph.
    # That wants a date, though the joined file has none.
    options = {"pdf_standards": ["a-2b"], "pdf_tags": False, "timestamp": 0}
    return cast(bytes, _compiled(source, root, system_fonts, **options))


def unprintable(texts: Sequence[str], system_fonts: bool = False) -> list[str]:
    """Those that no font can print. They are tried together, and then by halves."""
    if not (texts := list(filter(_UNUSUAL.search, texts))):
        return []
    try:
        with tempfile.TemporaryDirectory() as empty:
            pdf(f"#{quoted(' '.join(texts))}", Path(empty), system_fonts)
    except UserError:
        if len(texts) == 1:
            return texts
        halves = texts[: len(texts) // 2], texts[len(texts) // 2 :]
        return [text for half in halves for text in unprintable(half, system_fonts)]
    return []


def pngs(svgs: Sequence[str], root: Path, ppi: float) -> list[bytes]:
    pages = ";".join(f'page(image(bytes({quoted(svg)}),format:"svg"))' for svg in svgs)
    source = f"#set page(width:auto,height:auto,margin:0pt)\n#{{{pages}}}"
    if _UNUSUAL.search(source):
        pdf(source, root)  # For its check on glyphs.
    return page_pictures(source, root, ppi)


def page_pictures(source: str, root: Path, ppi: float) -> list[bytes]:
    made = _compiled(source, root, False, format="png", ppi=ppi)
    return made if isinstance(made, list) else [made]


def has_run() -> bool:
    """Typst starts threads on first use. A fork made after that would wait for them for ever."""
    return bool(_fonts.cache_info().currsize)


def _compiled(source: str, root: Path, system_fonts: bool, **options: Any) -> bytes | list[bytes]:
    compiler = typst.Compiler(root=root, font_paths=_fonts(system_fonts))
    # Typst keeps all that it has laid out for ten more runs. Empty ones free that memory sooner.
    for _ in range(_AGEING):
        compiler.compile(b"", format="svg")
    try:
        made = compiler.compile(source.encode(), **options)
    except typst.TypstError as error:
        raise _explained(error.message, source) from None
    return cast(bytes | list[bytes], made)


@cache
def _fonts(system: bool) -> typst.Fonts:
    return typst.Fonts(
        include_system_fonts=system, font_paths=[pylopdf_fonts_ko.sans_path().parent]
    )


def _explained(message: str, source: str) -> UserError:
    if not (found := _NO_GLYPH.search(message)):
        return UserError("print.not_typeset", detail=cause(message))
    escape = re.match(r"\\u\{(\w+)\}", found[1])
    letter = chr(int(escape[1], 16)) if escape else found[1][0]
    name = f"U+{ord(letter):04X} {unicodedata.name(letter, '')}".strip()
    near = f'[^"<>]{{0,{_CONTEXT}}}'
    at = source.find(letter)
    place = re.search(near + re.escape(letter) + near, source[max(at - _CONTEXT, 0) :])
    text = place[0] if place else letter
    return UserError("print.missing_glyph", character=f"{letter} ({name})", text=text)

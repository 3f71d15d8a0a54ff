"""Python values as Typst values."""

import re
from collections.abc import Iterable

# Control characters, and code points that are no character, have no glyph and mean nothing.
_SPECIAL = re.compile('["\\\\\0-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff]')
_ESCAPED = {'"': '\\"', "\\": "\\\\"}


def quoted(text: str) -> str:
    return '"' + _SPECIAL.sub(lambda found: _ESCAPED.get(found[0], " "), text) + '"'


def array(items: Iterable[str]) -> str:
    return "(" + "".join([f"{item}," for item in items]) + ")"


def sequence(items: Iterable[str]) -> str:
    """Pieces of content, one after another."""
    pieces = list(items)
    return pieces[0] if len(pieces) == 1 else "{" + ";".join(pieces) + "}" if pieces else '""'


def ems(widths: Iterable[float]) -> str:
    return array(f"{width:.2f}em" for width in widths)

"""Words and numbers as they appear in a figure, and the room that they take."""

import re
from functools import lru_cache

from .glyph_widths import text_width
from .schema import Name

_NOT_IN_XML = "[\x00-\x1f\ud800-\udfff\ufffe\uffff]"
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&#39;"})
_EXPONENT = re.compile(r"e\+?(-?)0*")
_EM = 12.0  # pixels
_SPARE = 1.11  # The fonts that stand in for Noto Sans KR have wider Latin letters.


@lru_cache(maxsize=4096)
def escape(words: str) -> str:
    """Safe in an element or an attribute. What XML cannot hold becomes a space."""
    return (words if words.isprintable() else re.sub(_NOT_IN_XML, " ", words)).translate(_ENTITIES)


@lru_cache(maxsize=4096)
def width(words: str) -> float:
    return _EM * sum(min(text_width(letter) * _SPARE, 1) for letter in words)


def shorten(words: str, room: float) -> str:
    """`words`, cut and ended with an ellipsis if they are wider than `room`."""
    words = words[:100]
    if width(words) <= room:
        return words
    while words and width(words) + _EM > room:
        words = words[:-1]
    return words.rstrip() + "…"


def typeset(digits: str) -> str:
    """Python's `-1e+09` as `−1e9`."""
    return _EXPONENT.sub(r"e\1", digits).replace("-", "−")


@lru_cache(maxsize=4096)
def number(value: float) -> str:
    """A short label: exact up to seven digits, and otherwise rounded and marked with ≈."""
    digits = f"{value + 0.0:.7g}"  # Adding zero turns -0.0 into 0.0.
    if abs(float(digits) - value) <= abs(value) * 1e-11:
        return typeset(digits)
    return "≈" + typeset(f"{value:.0f}" if 1000 <= abs(value) < 1e7 else f"{value:.3g}")


def name(value: Name) -> str:
    return value if isinstance(value, str) else number(value)

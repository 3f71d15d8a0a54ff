"""The marks of options (A, ①), as we print them and as people write them."""

import re
from typing import NamedTuple

from .names import caseless

MIN_OPTIONS, USUAL_OPTIONS, MAX_OPTIONS = 2, 4, 5

# Unicode's own folding covers ① and Ⓐ, but not these.
_DINGBATS = str.maketrans("➀➁➂➃➄❶❷❸❹❺➊➋➌➍➎", "①②③④⑤" * 3)
_CIRCLED = "[①-⑤ⒶⒷⒸⒹⒺⓐⓑⓒⓓⓔ]"
_MARK = r"\(?([1-5a-e])(?:\)| ?번|\.(?!\d))?"
_BETWEEN = r"(?:[\s,;/&+·|]|\band\b|[과와])*"
_BEFORE_TEXT = r"\(?([1-5a-e])(?:\) ?|[.:번] )"


class Marked(NamedTuple):
    places: tuple[int, ...]  # From 0, in the order written.
    rest: str = ""  # What follows the first mark, as in "② 5.67", folded to small letters.


def marks(lang: str) -> str:
    return "①②③④⑤" if lang == "ko" else "ABCDE"


def bubble_marks(lang: str) -> str:
    """The marks without their circles, to print inside an answer sheet's bubbles."""
    return "12345" if lang == "ko" else "ABCDE"


def read_marks(text: str) -> Marked | None:
    """Reads 2, (2), 2번, b, B. and ❷; several (AC, "1, 3", ①과 ③); and marks before their texts."""
    bracketed = re.sub(f"({_CIRCLED})번?", r"(\1)", text.translate(_DINGBATS))
    plain = " ".join(caseless(bracketed).split())
    first = re.match(_BEFORE_TEXT, plain)
    # In "② 13", 13 is the option's text and not two more marks, since it is not circled too.
    has_text = first and re.fullmatch(r"[\w./]+(?<![.번])", plain[first.end() :])
    if not has_text and len(plain) <= 40 and re.fullmatch(f"(?:{_MARK}{_BETWEEN})+", plain):
        places = _places(re.findall(_MARK, re.sub(r"\band\b", " ", plain)))
        return Marked(places) if len(set(places)) == len(places) else None
    if first:
        rest = plain[first.end() :]
        others = re.findall(f"[,;] ?{_BEFORE_TEXT}", rest)  # A form lists every ticked option.
        return Marked(_places([first[1], *others]), rest.strip())
    return None


def _places(written: list[str]) -> tuple[int, ...]:
    return tuple("12345abcde".index(mark) % MAX_OPTIONS for mark in written)

"""A formula's MathML as a small tree, which the PDF and Word writers each spell their own way."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Literal

from msgspec import Struct
from msgspec.structs import astuple

from ...document.mathml import mathml
from ...errors import UserError

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element


class Piece(Struct, frozen=True, gc=False):
    """Anything in a formula."""


Row = tuple[Piece, ...]


class Token(Piece, frozen=True):
    """A `name` is upright (MSE, log). A `mark` is a sign with no space around it (1,000)."""

    kind: Literal["variable", "number", "sign", "mark", "name", "text"]
    text: str


class Gap(Piece, frozen=True):
    ems: float


class Fraction(Piece, frozen=True):
    top: Row
    bottom: Row
    ruled: bool = True  # A binomial has no rule.
    large: bool | None = None  # Whether the author asked for a size.


class Root(Piece, frozen=True):
    body: Row
    index: Row = ()


class Scripts(Piece, frozen=True):
    base: Row
    below: Row = ()
    above: Row = ()
    place: Literal["after", "before", "stacked"] = "after"


class Accent(Piece, frozen=True):
    base: Row
    mark: str  # A combining character, a brace, or RULE.
    below: bool = False


class Fenced(Piece, frozen=True):
    opening: str
    body: Row
    closing: str
    grows: bool = True


class Grid(Piece, frozen=True):
    rows: tuple[tuple[Row, ...], ...]
    aligns: tuple[str, ...]  # For each column: left, center or right.


class Enclosed(Piece, frozen=True):
    body: Row
    how: Literal["boxed", "struck", "hidden"]


RULE = "\u0332"
BRACES = "⏞⏟⎴⎵⏜⏝"
_COMBINING = str.maketrans(
    "ˆ¯˜˙¨ˇ˘´`˚→←↔",
    "\u0302\u0304\u0303\u0307\u0308\u030c\u0306\u0301\u0300\u030a\u20d7\u20d6\u20e1",
)
_UNSEEN = dict.fromkeys(map(ord, "\u2061\u2062\u2063\u2064\ufe00\ufe01"))
_PAIRS = dict(zip("([{|‖⌊⌈⟨", ")]}|‖⌋⌉⟩", strict=True))
_FENCES = {*_PAIRS, *_PAIRS.values(), "\u2063"}  # The last is \left. or \right.
_DOTS = [Token("mark", ".")] * 3
_THIN = 0.17
_NUMBER = re.compile(r"(?<=<mn>)([0-9][0-9.]*)(?=</mn>)")


@lru_cache(maxsize=8192)
def notation(tex: str) -> Row:
    """Most formulas differ from an earlier one only in their numbers, and share its outline."""
    from xml.etree.ElementTree import ParseError

    markup = _NUMBER.split(mathml(tex))
    try:
        return _filled(_outline(*markup[::2]), markup[1::2])
    except (ParseError, RecursionError) as error:
        raise UserError("errors.bad_latex", tex=tex[:80], detail=error) from None


@lru_cache(maxsize=4096)
def _outline(first: str, *later: str) -> Row:
    """Of the markup that lies between the numbers. In their place it has #0, #1 and so on."""
    from xml.etree.ElementTree import fromstring

    return _row(fromstring(first + "".join([f"#{i}{text}" for i, text in enumerate(later)])))


def _filled(outline: tuple[Any, ...], numbers: list[str]) -> tuple[Any, ...]:
    """A row, or the fields of a piece, with the numbers in their places."""
    filled = []
    for part in outline:
        if type(part) is Token:
            if part.kind == "number" and part.text[:1] == "#":
                part = Token("number", numbers[int(part.text[1:])])
        elif type(part) is tuple:
            part = _filled(part, numbers)
        elif isinstance(part, Piece):
            part = type(part)(*_filled(astuple(part), numbers))
        filled.append(part)
    return tuple(filled)


def _row(elements: Iterable["Element"]) -> Row:
    """Also pairs plain brackets, which MathML leaves as loose signs and Word wants whole."""
    row: list[Piece] = []
    opened: list[tuple[str, int]] = []

    def close(sign: str, grows: bool) -> bool:
        for depth in reversed(range(len(opened))):
            opening, start = opened[depth]
            if _PAIRS[opening] == sign or (opening in "([" and sign in ")]"):
                row[start:] = [Fenced(opening, tuple(row[start + 1 :]), sign, grows)]
                del opened[depth:]
                return True
            if opening not in "|‖":  # The bar in P(A|B) never closes.
                break
        return False

    for element in elements:
        head = element[0] if element.tag in ("msub", "msup", "msubsup") else element
        sign = head.text if head.tag == "mo" and head.text in _FENCES else None
        if sign and close(sign, "minsize" in head.attrib):
            if head is not element:
                row.append(_scripts(element, (row.pop(),)))
            continue
        if sign in _PAIRS and head is element:
            opened.append((sign, len(row)))
        row += _pieces(element)
        if sign is None and head.text == "." and row[-3:] == _DOTS:
            row[-3:] = [Token("mark", "…")]
    return tuple(row)


def _pieces(element: "Element") -> Iterator[Piece]:
    def part(index: int) -> Row:
        return _row(element[index : index + 1])

    match element.tag:
        case "mi" | "mn" | "mo" | "mtext":
            yield from _token(element)
        case "mspace":
            if found := re.fullmatch(r"([\d.]+)r?em", element.get("width", "")):
                yield Gap(min(round(float(found[1]), 2), 10))
        case "mfrac":
            large = {"true": True, "false": False}.get(element.get("displaystyle", ""))
            yield Fraction(part(0), part(1), element.get("linethickness") != "0", large)
        case "msqrt":
            yield Root(_row(element))
        case "mroot":
            yield Root(part(0), part(1))
        case "mover" | "munder" if "true" in (element.get("accent"), element.get("accentunder")):
            mark = (element[1].text or RULE)[0].translate(_COMBINING)
            yield Accent(part(0), mark, element.tag == "munder")
        case "msub" | "msup" | "msubsup" | "munder" | "mover" | "munderover":
            yield _scripts(element, part(0))
        case "mmultiscripts":
            split = [child.tag for child in element].index("mprescripts")
            base = (Scripts(part(0), part(1), part(2)),) if split > 1 else part(0)
            yield Scripts(base, part(split + 1), part(split + 2), "before")
        case "mtable":
            yield from _grid(element)
        case "menclose":
            yield Enclosed(_row(element), "boxed" if "box" in element.attrib.values() else "struck")
        case "mphantom":
            yield Enclosed(_row(element), "hidden")
        case _ if len(element) > 1 and _is_stretched(element[0]) and _is_stretched(element[-1]):
            opening, closing = ((element[i].text or "").translate(_UNSEEN) for i in (0, -1))
            yield Fenced(opening, _row(element[1:-1]), closing)
        case _:
            yield from _row(element)


def _is_stretched(element: "Element") -> bool:
    plain = element.get("stretchy") == "false" or "minsize" in element.attrib
    return element.tag == "mo" and element.text in _FENCES and not plain


def _token(element: "Element") -> Iterator[Piece]:
    text = "".join(element.itertext()).translate(_UNSEEN)
    if element.tag == "mo":
        before, after = element.get("lspace"), element.get("rspace")
        if not text:
            yield from [Gap(_THIN)] * bool(before and before != "0")  # As in "log x".
        elif text == "." or (text in ",/|" and after == "0"):
            yield Token("mark", text)
        else:
            yield Token("sign", text)
    elif text.isspace():
        yield Gap(0.25 * len(text))
    elif text in (":", "%", "…"):
        yield Token("mark", text)
    elif element.tag == "mn":
        yield Token("number", text)
    elif element.tag == "mi" and len(text) == 1 and "mathvariant" not in element.attrib:
        yield Token("text" if "\u2e80" <= text < "\ud7b0" else "variable", text)
    elif text:
        yield Token("name" if element.tag == "mi" else "text", text)


def _scripts(element: "Element", base: Row) -> Scripts:
    below = _row(element[1:2]) if element.tag.startswith(("msub", "munder")) else ()
    above = _row(element[-1:]) if element.tag.endswith(("sup", "over")) else ()
    return Scripts(base, below, above, "after" if element.tag.startswith("ms") else "stacked")


def _grid(table: "Element") -> Iterator[Grid]:
    # An `align` is centred by a wide cell at each side, one of which holds a number that we drop.
    lines = [[c for c in line if "width: 50%" not in c.get("style", "")] for line in table]
    if longest := max(lines, key=len, default=[]):
        found = [re.search("text-align: (left|right)", cell.get("style", "")) for cell in longest]
        rows = [(*map(_row, line), *[()] * (len(longest) - len(line))) for line in lines]
        yield Grid(tuple(rows), tuple(match[1] if match else "center" for match in found))

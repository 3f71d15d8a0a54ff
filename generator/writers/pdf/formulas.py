"""A formula as Typst math. Every character is an escape or in a string, so none is syntax."""

from functools import lru_cache

from ..printing.notation import (
    BRACES,
    RULE,
    Accent,
    Enclosed,
    Fenced,
    Fraction,
    Gap,
    Grid,
    Piece,
    Root,
    Row,
    Scripts,
    Token,
)
from .engine import array, quoted

_BRACES = dict(
    zip(
        BRACES,
        ("overbrace", "underbrace", "overbracket", "underbracket", "overparen", "underparen"),
        strict=True,
    )
)
_ENCLOSURES = {"boxed": "boxed", "struck": "cancel", "hidden": "hide"}
_SIZES = {True: "display", False: "inline"}
_WITH_LIMITS = {(Token("name", name),) for name in ("lim", "max", "min", "argmax", "argmin")}
_SPACED = set("+−×÷=≈→")
_DOTS = Token("mark", "…")
_COMMA = Token("sign", ",")
_LARGE = {(Token("sign", sign),) for sign in "∑∏∐⋃⋂"}


def math(row: Row) -> str:
    """Arithmetic from one number to another is one string, which Typst sets many times faster."""
    code: list[str] = []
    run = ""  # Up to its last number.
    pending: list[Piece] = []  # What follows that. It joins the run only if a number comes next,
    between, after_number = "", False  # and is then spelt so.
    for piece in row:
        if type(piece) is Token and piece.kind == "number":
            run, between, after_number = run + between + piece.text, "", True
            pending.clear()
        elif not run:
            code.append(_piece(piece))
        elif (spelt := _spelt(piece, after_number)) is not None:
            between, after_number = between + spelt, after_number and piece == _DOTS
            pending.append(piece)
        else:
            code += [quoted(run), *map(_piece, pending), _piece(piece)]
            run, between, pending = "", "", []
    if run:
        code += [quoted(run), *map(_piece, pending)]
    # No spaces between the pieces: Typst would print those that touch a string.
    return "".join(code) or '""'


def _spelt(piece: Piece, after_number: bool) -> str | None:
    if type(piece) is Gap:
        return " " if piece.ems < 0.3 else None
    if type(piece) is not Token:
        return None
    if piece.text in _SPACED:
        return f" {piece.text} " if after_number else "−" if piece.text == "−" else None
    if piece.text in (",", "…"):
        return ",\u2009" if piece == _COMMA else piece.text
    return None


@lru_cache(maxsize=8192)
def _piece(piece: Piece) -> str:
    match piece:
        case Token("variable" | "sign", text):
            return _escaped(text)
        case Token("mark", text):
            return f'class("normal",{_escaped(text)})'
        case Token(_, text):
            return quoted(text)
        case Gap(ems):
            return f"#h({ems}em);"
        case Fraction(top, bottom, ruled, large):
            if not ruled:
                return f"vec(delim:#none,{math(top)},{math(bottom)})"
            fraction = f"frac({math(top)},{math(bottom)})"
            return fraction if large is None else f"{_SIZES[large]}({fraction})"
        case Root(body, index):
            return f"root({math(index)},{math(body)})" if index else f"sqrt({math(body)})"
        case Scripts():
            return _scripts(piece)
        case Accent(base, mark, below):
            if mark == RULE or mark in _BRACES:
                name = _BRACES.get(mark) or ("underline" if below else "overline")
                return f"{name}({math(base)})"
            return f"accent({math(base)},{quoted(mark)})"
        case Fenced(opening, body, closing, grows):
            whole = _escaped(opening) + math(body) + _escaped(closing)
            return f"lr({whole})" if grows else f"lr({whole},size:#1em)"
        case Grid(rows, ("right", "left", *_)):
            # Equations lined up at their signs.
            lines = ("&".join(map(math, row)) for row in rows)
            return "mat(delim:#none," + ";".join(f"display({line})" for line in lines) + ")"
        case Grid(rows, aligns):
            side = aligns[0] if len(set(aligns)) == 1 else "center"
            cells = array(array(f"${math(cell)}$" for cell in row) for row in rows)
            return f"#math.mat(delim:none,align:{side},column-gap:0.8em,..{cells});"
        case Enclosed(body, how):
            return f"#{'math.' * (how == 'struck')}{_ENCLOSURES[how]}(${math(body)}$);"
    raise TypeError(piece)


def _scripts(scripts: Scripts) -> str:
    base = math(scripts.base)
    if scripts.base in _WITH_LIMITS:
        base = f"limits({base},inline:#false)"
    elif scripts.place == "stacked" and scripts.base not in _LARGE:
        base = f"limits({base})"
    side = "l" if scripts.place == "before" else ""
    below = f",b{side}:{math(scripts.below)}" if scripts.below else ""
    above = f",t{side}:{math(scripts.above)}" if scripts.above else ""
    return f"attach({base}{below}{above})"


def _escaped(text: str) -> str:
    return "".join([f"\\u{{{ord(letter):x}}}" for letter in text])

"""A formula as OMML, Word's own equations.

LibreOffice reads these by spelling them in its formula language and parsing that. So brackets
are paired, no operator lacks an operand, and what it could take for a command is marked literal.
"""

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
from .markup import escape

_BINARY = {Token("sign", sign) for sign in "+−±×÷⋅=≠≈<>≤≥∩∪∈"}
_UNARY = {Token("sign", sign) for sign in "+−±"}
_SERIES: dict[Row, str] = {(Token("sign", sign),): sign for sign in "∑∏∐∫∬∭∮"}
_ENDS_A_TERM = {Token("sign", sign) for sign in "+−±=≠≈<>≤≥→,"}
_WITH_LIMITS = {(Token("name", name),) for name in ("lim", "max", "min", "argmax", "argmin")}
_OPENING, _CLOSING = {"", *"([{|‖⟨"}, {"", *")]}|‖⟩"}  # Those that LibreOffice can stretch.
_NOTHING = '<m:r><m:rPr><m:nor/></m:rPr><m:t xml:space="preserve">\u200b</m:t></m:r>'


@lru_cache(maxsize=8192)
def equation(row: Row) -> str:
    return _element("oMath", _row(row))


def _row(row: Row) -> str:
    match row:
        case (Token("sign", sign),) if row not in _SERIES:
            return _token(Token("mark", sign))
    written: list[str] = []
    index, needs_operand = 0, True
    while index < len(row):
        piece, index = row[index], index + 1
        scripts = piece if isinstance(piece, Scripts) else Scripts((piece,))
        if scripts.base in _SERIES:
            ends = (i for i in range(index + 1, len(row)) if row[i] in _ENDS_A_TERM)
            end = next(ends, len(row))
            written.append(_series(scripts, row[index:end]))
            index = end
        else:
            lacks_left = needs_operand and piece in _BINARY and piece not in _UNARY
            written.append(_NOTHING * lacks_left + _piece(piece))
        needs_operand = piece in _BINARY
    return "".join(written) + _NOTHING * needs_operand


def _piece(piece: Piece) -> str:
    match piece:
        case Token():
            return _token(piece)
        case Gap(ems):
            return _run(" " * round(ems * 4) if ems > 0.2 else "\u2009", "<m:nor/>")
        case Fraction(top, bottom, ruled):
            look = "" if ruled else _settings("f", type="noBar")
            return _element("f", look + _parts(num=top, den=bottom))
        case Root(body, index):
            degree = _parts(deg=index) if index else _settings("rad", degHide="1") + "<m:deg/>"
            return _element("rad", degree + _parts(e=body))
        case Scripts():
            return _scripts(piece)
        case Accent(base, mark, below):
            side = "bot" if below else "top"
            if mark == RULE:
                return _element("bar", _settings("bar", pos=side) + _parts(e=base))
            if mark in BRACES or below:
                look = _settings("groupChr", chr=mark, pos=side, vertJc="top" if below else "bot")
                return _element("groupChr", look + _parts(e=base))
            return _element("acc", _settings("acc", chr=mark) + _parts(e=base))
        case Fenced(opening, body, closing) if opening in _OPENING and closing in _CLOSING:
            return _element("d", _settings("d", begChr=opening, endChr=closing) + _parts(e=body))
        case Fenced(opening, body, closing):
            return _row((Token("mark", opening), *body, Token("mark", closing)))
        case Grid(rows, aligns):
            columns = (_element("mc", _settings("mc", count="1", mcJc=side)) for side in aligns)
            lines = (_element("mr", "".join(_parts(e=cell) for cell in row)) for row in rows)
            look = _element("mPr", _element("mcs", "".join(columns)))
            return _element("m", look + "".join(lines))
        case Enclosed(_, "hidden"):
            return _piece(Gap(0.5))
        case Enclosed(body, how):
            sides = dict.fromkeys(("hideTop", "hideBot", "hideLeft", "hideRight", "strikeH"), "1")
            look = _settings("borderBox", **sides) if how == "struck" else ""
            return _element("borderBox", look + _parts(e=body))
    raise TypeError(piece)


@lru_cache(maxsize=4096)
def _token(token: Token) -> str:
    text = token.text.replace('"', "”")  # It would end LibreOffice's string.
    if token.kind in ("name", "text"):
        return _run(text, "<m:nor/>")
    is_plain = text.isalpha() if token.kind == "variable" else text.replace(".", "", 1).isdigit()
    return _run(text) if is_plain or token in _BINARY else _run(text, "<m:lit/>")


def _scripts(scripts: Scripts) -> str:
    base, below, above = scripts.base, scripts.below, scripts.above
    if scripts.place == "before":
        return _element("sPre", _parts(sub=below, sup=above, e=base))
    if scripts.place == "stacked" or (base in _WITH_LIMITS and not above):
        written = _element("limLow", _parts(e=base, lim=below)) if below else _row(base)
        return _element("limUpp", _element("e", written) + _parts(lim=above)) if above else written
    if below and above:
        return _element("sSubSup", _parts(e=base, sub=below, sup=above))
    if below:
        return _element("sSub", _parts(e=base, sub=below))
    return _element("sSup", _parts(e=base, sup=above))


def _series(scripts: Scripts, term: Row) -> str:
    look = _settings(
        "nary",
        chr=_SERIES[scripts.base],
        limLoc="undOvr" if scripts.place == "stacked" else "subSup",
        subHide=str(int(not scripts.below)),
        supHide=str(int(not scripts.above)),
    )
    return _element("nary", look + _parts(sub=scripts.below, sup=scripts.above, e=term))


def _run(text: str, look: str = "") -> str:
    look = _element("rPr", look) if look else ""
    font = '<w:rPr><w:rFonts w:ascii="Cambria Math" w:hAnsi="Cambria Math"/></w:rPr>'
    return f'<m:r>{look}{font}<m:t xml:space="preserve">{escape(text)}</m:t></m:r>'


def _element(name: str, inside: str) -> str:
    return f"<m:{name}>{inside}</m:{name}>"


def _parts(**rows: Row) -> str:
    return "".join([_element(name, _row(row)) for name, row in rows.items()])


def _settings(name: str, **values: str) -> str:
    entries = (f'<m:{key} m:val="{escape(value)}"/>' for key, value in values.items())
    return _element(f"{name}Pr", "".join(entries))

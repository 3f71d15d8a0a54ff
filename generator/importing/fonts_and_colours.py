"""Fonts and colours, which a question file does not have, though they may carry meaning."""

import re
from collections.abc import Iterator
from string import ascii_letters, digits

from .xml import Element

# What Adobe's Symbol font draws for each character. Only those that questions use are here.
_SYMBOL = {
    **{same: same for same in digits + "!#%&()+,./:;<=>?[]_{|}°±"},
    **dict(zip(ascii_letters, "αβχδεφγηιϕκλμνοπθρστυϖωξψζΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ", strict=True)),
    **dict(
        zip('-*^"$¢£¥¬®³´¶·¸¹º»¼ÆÇÈÌÎÏÕÖ×ÛÞåò', "−∗⊥∀∃′≤∞←→≥×∂•÷≠≡≈…∅∩∪⊂∈∉∏√⋅⇔⇒∑∫", strict=True)
    ),
}
_WORD_SYMBOLS = range(0xF020, 0xF100)  # Word may store a symbol font's character up here.
_PICTURE_FONT = re.compile(r"wingdings|webdings|zapf ?dingbats|mt extra")
_FONT = re.compile(r"(?:^|;)\s*font(?:-family)?\s*:([^;,]*)")
_TEXT_COLOUR = re.compile(r"(?:^|;)\s*color\s*:([^;]*)")
_BACKGROUND = re.compile(r"(?:^|;)\s*background(?:-color)?\s*:([^;]*)")
_COLOUR_CLASS = re.compile(r"\b(?:text|bg|table)-(?:danger|success|warning|info|primary)\b")
_NO_COLOUR = {"black", "white", "windowtext", "transparent", "initial", "unset", "none"}

Colours = tuple[str, str]  # Of a text, and behind it. Empty for the usual one.
PLAIN: Colours = ("", "")


def convert_symbols(element: Element, font: str = "") -> bool:
    """Turns text in the Symbol font into what it shows. False if some sign is not known."""
    named = _FONT.search(element.get("style", "").lower())
    font = named[1] if named else element.get("face", font).lower().partition(",")[0]
    element.text, is_known = _as_shown(element.text or "", font)
    for child in element:
        child.tail, is_tail_known = _as_shown(child.tail or "", font)
        is_known &= convert_symbols(child, font) and is_tail_known
    return is_known


def _as_shown(text: str, font: str) -> tuple[str, bool]:
    if not re.search(r"(?:^|[\"']|\d\w* )\s*symbol(?: ?mt)?[\"'\s]*$", font[:100]):
        return text, not (text.strip() and _PICTURE_FONT.search(font))
    signs = [chr(ord(sign) & 0xFF) if ord(sign) in _WORD_SYMBOLS else sign for sign in text]
    is_known = all(sign in _SYMBOL or sign.isspace() or ord(sign) > 0xFF for sign in signs)
    return "".join(_SYMBOL.get(sign, sign) for sign in signs), is_known


def colours_in(element: Element, around: Colours = PLAIN) -> Iterator[Colours]:
    """Those of each piece of text."""
    style = element.get("style", "").lower()
    colour, background = _TEXT_COLOUR.search(style), _BACKGROUND.search(style)
    by_class = _COLOUR_CLASS.search(element.get("class", ""))
    own = (
        _colour(
            colour[1] if colour else by_class[0] if by_class else element.get("color"), around[0]
        ),
        _colour(background[1] if background else element.get("bgcolor"), around[1]),
    )
    if any(text and text.strip() for text in (element.text, *(one.tail for one in element))):
        yield own
    for child in element:
        yield from colours_in(child, own)


def _colour(written: str | None, around: str) -> str:
    """Pasted text is often in some near black on some near white, which means nothing."""
    name = (written or "").lower().replace("!important", "").strip()
    if name in ("", "inherit"):
        return around
    if re.fullmatch("#([0-9a-f]{3}){1,2}", name):
        levels = [*bytes.fromhex(name[1:] if name[4:] else re.sub("(.)", r"\1\1", name[1:]))]
    else:
        levels = [int(level) for level in re.findall("[0-9]{1,3}", name)[:3]]
    is_usual = levels and (max(levels) < 90 or min(levels) > 240) and max(levels) - min(levels) < 30
    return "" if is_usual or name in _NO_COLOUR or name.startswith("var(") else str(levels or name)

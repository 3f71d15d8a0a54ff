"""LaTeX in a form that Moodle, Canvas, Anki and GitHub all typeset.

They use MathJax 2.7 or 3, each with its own extensions, and our converter accepts much that one
of them lacks or forbids. A formula that keeps to common ground is left as it is. Any other is
written anew from its MathML, so whatever the converter accepts has a translation.

A few details are then approximate: a phantom becomes a space of about its width, a cancellation a
slash, and an unusual bracket does not grow. Equation numbers and an array's rules are dropped.
"""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from ..errors import UserError
from .mathml import mathml

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

_SYMBOLS = r"""
    \alpha \beta \gamma \delta \epsilon \varepsilon \zeta \eta \theta \vartheta \iota \kappa \lambda
    \mu \nu \xi \pi \rho \sigma \tau \upsilon \phi \varphi \chi \psi \omega \Gamma \Delta \Theta
    \Lambda \Xi \Pi \Sigma \Upsilon \Phi \Psi \Omega \ell \infty \partial \nabla \prime \emptyset
    \times \div \cdot \pm \mp \circ \ast \star \odot \oplus \otimes \cap \cup \setminus \land \lor
    \neg \le \leq \ge \geq \ne \neq \lt \gt \ll \gg \approx \sim \simeq \equiv \propto \perp \top
    \in \notin \subset \subseteq \supset \supseteq \mid \forall \exists \to \rightarrow \leftarrow
    \leftrightarrow \Rightarrow \Leftarrow \Leftrightarrow \mapsto \cdots \vdots \ddots \sum \prod
    \coprod \int \iint \iiint \oint \bigcup \bigcap \bigvee \bigwedge \bigoplus \bigotimes \% \# \&
    \_ \$
"""
_DELIMITERS = r"""
    \{ \} \| \Vert \lVert \rVert \vert \lvert \rvert \langle \rangle \lfloor \rfloor \lceil \rceil
    \backslash \uparrow \downarrow
"""
_WORDS_AND_SPACES = r"""
    \log \ln \exp \sin \cos \tan \tanh \max \min \arg \lim \det \Pr \ldots \dots \, \; \! \quad
    \qquad \displaystyle \textstyle \colon \left \right
"""
_ONE_ARGUMENT = r"""
    \sqrt \hat \widehat \bar \overline \underline \tilde \vec \dot \mathrm \mathbf \mathit \mathbb
    \mathcal \boldsymbol \text
"""
_TWO_ARGUMENTS = r"\frac \dfrac \tfrac \binom"
_COMMON = {
    "\\ ",
    *f"{_SYMBOLS} {_DELIMITERS} {_WORDS_AND_SPACES} {_ONE_ARGUMENT} {_TWO_ARGUMENTS}".split(),
}
_COMMAND_OR_SPECIAL_SIGN = re.compile(r"\\[A-Za-z]+|\\.?|[%#&$`]", re.DOTALL)
_NUMBER = re.compile("[0-9][0-9.]*")
_PLAIN_TEXT = re.compile(r"\\text\{[^\\{}~^_]*\}")


def _any_of(names: str) -> str:
    return f"(?:{'|'.join(map(re.escape, names.split()))})"


# Sought once plain text is emptied.
_STRICTER_IN_MATHJAX = re.compile(
    r"[_^]\s*\\"  # x_\max
    rf"|{_any_of(_ONE_ARGUMENT)}\s*[\\_^]"  # \hat\mathbf{x}
    rf"|[}}\]]\s*{_any_of(_ONE_ARGUMENT + _TWO_ARGUMENTS)}"  # \frac{1}\sqrt{2}
    rf"|{_any_of(_TWO_ARGUMENTS)}(?:(?!\{{)|\{{[^{{}}]*\}}(?!\{{))"  # \frac12
    rf"|\\(?:left|right)(?![a-z()\[\]|.]|{_any_of(_DELIMITERS)})"
    r"|\\text(?![a-z]|\{\})"  # Only some read commands within text.
    r"|[^\0-~]"  # MathJax 3.2 fails on such signs as ₩ and ①, unless they are text.
)

_SIGNS = {"−": "-", "″": r"\prime\prime ", "~": r"\sim ", "^": r"\hat{\ }", "`": "‘", "\u00a0": "~"}
_UNSEEN = dict.fromkeys(map(ord, "\u2061\u2062\u2063\u2064\ufe00\ufe01"))
_OVER = {
    "ˆ": "hat", "\u0302": "widehat", "¯": "bar", "\u0332": "overline", "˜": "tilde", "˙": "dot",
    "¨": "ddot", "\u20db": "dddot", "\u20dc": "ddddot", "ˇ": "check", "˘": "breve", "´": "acute",
    "`": "grave", "˚": "mathring", "\u20d7": "vec", "→": "overrightarrow", "←": "overleftarrow",
    "↔": "overleftrightarrow", "⏞": "overbrace",
}  # fmt: skip
_UNDER = {"\u0332": "underline", "⏟": "underbrace", "→": "underrightarrow", "←": "underleftarrow"}
# By a word in a letter's Unicode name. The first that fits decides.
_FONTS = {
    "DOUBLE-STRUCK": "mathbb", "FRAKTUR": "mathfrak", "BLACK-LETTER": "mathfrak",
    "SCRIPT": "mathcal", "SANS-SERIF": "mathsf", "MONOSPACE": "mathtt",
    "BOLD ITALIC": "boldsymbol", "BOLD": "mathbf", "ITALIC": "mathit",
}  # fmt: skip
_TEXT_FONTS = {"b": "textbf", "i": "textit", "em": "textit", "code": "texttt"}
_SIZES = {"1.2em": "big", "1.623em": "Big", "2.047em": "bigg", "2.470em": "Bigg"}
_STYLES = {"1": "scriptstyle", "2": "scriptscriptstyle"}


@lru_cache(maxsize=8192)
def mathjax_tex(tex: str) -> str:
    if _is_common_ground(_NUMBER.sub("0", tex)):  # Formulas differ mostly in their numbers.
        return tex
    from xml.etree.ElementTree import ParseError, fromstring

    try:
        return _row(fromstring(mathml(tex, True)))
    except (ParseError, RecursionError) as error:
        raise UserError("errors.bad_latex", tex=tex[:80], detail=error) from None


@lru_cache(maxsize=1024)
def _is_common_ground(tex: str) -> bool:
    commands = _COMMAND_OR_SPECIAL_SIGN.findall(tex)
    without_text = _PLAIN_TEXT.sub(r"\\text{}", tex)
    return _COMMON.issuperset(commands) and not _STRICTER_IN_MATHJAX.search(without_text)


def _row(elements: Iterable["Element"]) -> str:
    return "".join(map(_written, elements))


def _written(element: "Element") -> str:
    match element.tag:
        case "mi" | "mn" | "mo":
            return _token(element)
        case "mtext":
            return _text(element, "text")
        case "mspace":
            size = re.search(r"-?[\d.]+r?em", element.get("width") or element.get("style", ""))
            return rf"\hspace{{{size[0].replace('r', '')}}}" if size else ""
        case "mphantom":  # GitHub forbids \phantom.
            return rf"\hspace{{{len(''.join(element.itertext())) / 2}em}}"
        case "mpadded" if element.get("width") == "0" and element.find("mphantom") is not None:
            return "{}"
        case "mfrac":
            top, bottom = map(_written, element)
            if element.get("linethickness") == "0":
                return rf"{{{{{top}}}\atop {{{bottom}}}}}"
            size_letter = {"true": "d", "false": "t"}.get(element.get("displaystyle", ""), "")
            return rf"\{size_letter}frac{{{top}}}{{{bottom}}}"
        case "msqrt":
            return rf"\sqrt{{{_row(element)}}}"
        case "mroot":
            return rf"\sqrt[{{{_written(element[1])}}}]{{{_written(element[0])}}}"
        case "msub" | "msup" | "msubsup" | "munder" | "mover" | "munderover":
            return _scripts(element)
        case "mmultiscripts":
            base, *scripts = [_written(child) for child in element if child.tag != "mprescripts"]
            *after, below, above = scripts
            return f"{{}}_{{{below}}}^{{{above}}}{{{base}}}" + _attached("_^", after)
        case "mtable":
            return _table(element)
        case "menclose":
            notation = element.get("notation", "")
            name = "not" if "strike" in notation else "boxed" if notation == "box" else "overline"
            return rf"\{name}{{{_row(element)}}}"
    return _group(element)


def _group(element: "Element") -> str:
    children = list(element)
    if len(children) > 1 and _is_stretched(children[0]) and _is_stretched(children[-1]):
        opening, closing = (_delimiter(children[end]) for end in (0, -1))
        return rf"\left{opening}{_row(children[1:-1])}\right{closing}"
    inside = _row(children)
    if colour := re.match(r"color:(#\w+)", element.get("style", "")):
        return rf"{{\color{{{colour[1]}}}{{{inside}}}}}"
    if large := element.get("displaystyle"):
        usual = "displaystyle" if large == "true" else "textstyle"
        return rf"{{\{_STYLES.get(element.get('scriptlevel', ''), usual)} {inside}}}"
    return inside if len(children) == 1 or element.find("mspace") is not None else f"{{{inside}}}"


def _is_stretched(element: "Element") -> bool:
    is_fixed = element.get("stretchy") == "false" or "minsize" in element.attrib
    return element.tag == "mo" and not is_fixed and bool(_delimiter(element))


def _delimiter(element: "Element") -> str:
    """As it follows \\left, or "" if it cannot."""
    sign = element.text or ""
    if sign == "\u2063":  # No bracket on this side.
        return "."
    return sign if sign in tuple("()[]|/") else _commands(_DELIMITERS).get(sign, "")


def _token(element: "Element") -> str:
    text = (element.text or "").translate(_UNSEEN)
    if element.text == "\u2061":  # As in "log x".
        return "" if element.get("lspace", "0") == "0" else r"\,"
    if (size := _SIZES.get(element.get("minsize", ""))) and (delimiter := _delimiter(element)):
        return f"\\{size}{delimiter}"
    if any(map(unicodedata.combining, text)):
        struck = text.removesuffix("\u0338")
        return rf"\not{{{_sign(struck)}}}" if len(struck) == 1 else rf"\text{{{text}}}"
    signs = "".join(map(_sign, text))
    is_word = element.tag != "mn" and len(text) > 1 and text[0].isalpha()
    if is_word or (element.get("mathvariant") == "normal" and text.isascii()):
        return rf"\mathrm{{{signs}}}"
    is_unspaced = element.get("rspace") == "0" and text in (",", "+", "−")  # 1,000 or −3
    return f"{{{signs}}}" if is_unspaced else signs


def _sign(sign: str) -> str:
    if known := _SIGNS.get(sign) or _commands(_SYMBOLS + _DELIMITERS).get(sign):
        return "|" if sign == "|" else known
    if sign.isspace():
        return r"\,"
    if unicodedata.decomposition(sign).startswith("<font>"):
        name, letter = unicodedata.name(sign), _sign(unicodedata.normalize("NFKC", sign))
        font = next((font for word, font in _FONTS.items() if word in name), None)
        if font:
            return rf"\{font}{{{letter}}}"
    is_math = sign.isascii() or unicodedata.category(sign) in ("Sm", "Ps", "Pe")
    return sign if is_math else rf"\text{{{sign}}}"


@cache
def _commands(names: str) -> dict[str, str]:
    """For each sign, the first of these commands that gives it."""
    from html import unescape

    return {
        unescape(re.sub("<.*?>", "", mathml(name))).translate(_UNSEEN): name + " "
        for name in reversed(names.split())
    }


def _text(element: "Element", font: str) -> str:
    """Special signs go outside \\text, where every MathJax reads them alike."""

    def words(text: str | None) -> str:
        plain = unicodedata.normalize("NFC", text or "").replace("\u00a0", " ")
        return "".join(
            _sign(piece) if place % 2 else rf"\{font}{{{piece}}}"
            for place, piece in enumerate(re.split(r"([\\{}~^_%#&$`])", plain))
            if piece
        )

    inner = (_text(one, _TEXT_FONTS.get(one.tag, font)) + words(one.tail) for one in element)
    return words(element.text) + "".join(inner)


def _scripts(element: "Element") -> str:
    base, *scripts = map(_written, element)
    places = {"msub": "_", "munder": "_", "msup": "^", "mover": "^"}.get(element.tag, "_^")
    if element.tag.startswith("ms"):
        is_bare = element[0].tag in ("mi", "mn", "mo") and base
        return (base if is_bare else f"{{{base}}}") + _attached(places, scripts)
    if "true" in (element.get("accent"), element.get("accentunder")):
        accent = (_OVER if places == "^" else _UNDER).get(element[1].text or "")
        if accent:
            return rf"\{accent}{{{base}}}"
    elif element[0].tag == "mo" and "N-ARY" in unicodedata.name((element[0].text or "?")[0], ""):
        return base + _attached(places, scripts)  # A sum, whose limits move aside within a line.
    for place, script in zip(places, scripts, strict=True):
        base = rf"\{'under' if place == '_' else 'over'}set{{{script}}}{{{base}}}"
    return base


def _attached(places: str, scripts: Iterable[str]) -> str:
    return "".join(f"{place}{{{script}}}" for place, script in zip(places, scripts, strict=False))


def _table(table: "Element") -> str:
    # An `align` is centred by a wide cell at each side, one of which holds a number that we drop.
    rows = [[cell for cell in row if "width: 50%" not in cell.get("style", "")] for row in table]
    styles = [cell.get("style", "") for cell in max(rows, key=len, default=[])]
    found = [re.search("text-align: ([lr])", style) for style in styles]
    columns = "".join(match[1] if match else "c" for match in found) or "c"
    body = r" \\ {}".join(" & ".join(map(_row, row)) for row in rows)
    return rf"\begin{{array}}{{{columns}}}{body}\end{{array}}"

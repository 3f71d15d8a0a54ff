"""Lines as plain text, for terminals, spreadsheets and text alternatives."""

import re
from functools import lru_cache
from itertools import groupby
from unicodedata import combining, east_asian_width

from .tree import Line, Math, Styled

_SIGNS = {
    "times": "×", "div": "÷", "cdot": "·", "approx": "≈", "le": "≤", "leq": "≤", "ge": "≥",
    "geq": "≥", "ne": "≠", "neq": "≠", "pm": "±", "ldots": "…", "cdots": "…", "dots": "…",
    "sum": "Σ", "prod": "Π", "to": "→", "rightarrow": "→", "Rightarrow": "⇒", "mid": "|",
    "cap": "∩", "cup": "∪", "infty": "∞", "lfloor": "⌊", "rfloor": "⌋", "lceil": "⌈",
    "rceil": "⌉", "lVert": "‖", "rVert": "‖", "|": "‖", "partial": "∂", "nabla": "∇", "sim": "~",
    "alpha": "α", "beta": "β", "gamma": "γ", "delta": "δ", "Delta": "Δ", "epsilon": "ε",
    "varepsilon": "ε", "eta": "η", "theta": "θ", "kappa": "κ", "lambda": "λ", "mu": "μ",
    "pi": "π", "rho": "ρ", "sigma": "σ", "phi": "φ", "chi": "χ", "left": "", "right": "",
    "Phi": "Φ",
    "displaystyle": "", "colon": ":", ",": " ", ";": " ", "!": "", "quad": "  ", "qquad": "  ",
}  # fmt: skip
_ACCENTS = {"hat": "\u0302", "bar": "\u0304", "overline": "\u0304", "tilde": "\u0303"}
_FONTS = {"text", "mathrm", "mathbf", "mathit", "operatorname", "boldsymbol", "textrm"}
_SCRIPTS = {
    "^": str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹"),
    "_": str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"),
}
_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|.", re.DOTALL)
_SIMPLE = r"[\w.*\u0300-\u036f]+|\w* ?\([^()]*\)|\|[^|]*\|"


def plain(line: Line) -> str:
    return "".join([span if isinstance(span, str) else _plain(span) for span in line])


def cell_width(text: str) -> int:
    """In fixed-width type, where a Korean letter takes two cells."""
    if text.isascii():
        return len(text)
    return sum(2 if east_asian_width(c) in "WF" else 1 for c in text if not combining(c))


def wide_runs(text: str) -> list[tuple[str, bool]]:
    """The text in runs, each with whether its letters take two cells."""
    if text.isascii():
        return [(text, False)]
    return [("".join(run), wide) for wide, run in groupby(text, lambda c: cell_width(c) == 2)]


def _plain(span: Math | Styled) -> str:
    return spoken(span.tex) if isinstance(span, Math) else span.text


@lru_cache(maxsize=4096)
def spoken(tex: str) -> str:
    """LaTeX as one would type it on a line: (4 + 9)/3 ≈ 4.33."""
    tokens = _TOKEN.findall(tex)[::-1]
    text = ""
    while tokens:
        text += _next(tokens, depth=40)
    return re.sub(" +", " ", text).strip()


def _next(tokens: list[str], depth: int) -> str:
    def argument() -> str:
        while tokens and tokens[-1] == " ":
            tokens.pop()
        return _next(tokens, depth - 1) if tokens else ""

    token = tokens.pop()
    name = token[1:] if token.startswith("\\") else ""
    if not depth:
        return token
    if token == "{":
        text = ""
        while tokens and tokens[-1] != "}":
            text += _next(tokens, depth - 1)
        del tokens[-1:]
        return text
    if token in _SCRIPTS:
        script = argument()
        return script.translate(_SCRIPTS[token]) if script.isdigit() else token + _unit(script)
    if name in ("frac", "dfrac", "tfrac"):
        return f"{_unit(argument())}/{_unit(argument())}"
    if name == "binom":
        return f"C({argument()}, {argument()})"
    if name == "sqrt":
        return "√" + _unit(argument())
    if name in _ACCENTS:
        return argument() + _ACCENTS[name]
    if name in _FONTS:
        return argument()
    return _SIGNS.get(name, name) if name else token.replace("-", "−")


def _unit(text: str) -> str:
    return text if re.fullmatch(_SIMPLE, text := text.strip()) else f"({text})"

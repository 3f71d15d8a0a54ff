"""LaTeX as MathML, from which pages, PDFs and Word files all take their formulas."""

import re
from functools import lru_cache

from math_core import LatexError, LatexToMathML

from ..causes import cause
from ..errors import UserError

_CONVERTER = LatexToMathML(fancy_error=False, max_expansions=20)
_TEXT = re.compile(r"\\text[a-z]*\{(?:\\.|[^\\{}])*\}")
_SPACE_AFTER_SIGN = re.compile(r"(?<=\\[%&#_$]) +")  # The converter drops it from "5\% off".


@lru_cache(maxsize=8192)
def mathml(tex: str, large: bool = False) -> str:
    """A `<math>` element that flows with the text and is also well-formed XML.

    `large` gives fractions and sums the size that they have on a line of their own.
    """
    spaced = _TEXT.sub(_with_spaces_kept, tex) if "\\text" in tex else tex
    try:
        markup = _CONVERTER.convert_with_local_state(spaced, displaystyle=large)
    except LatexError as error:
        detail = str(error).lstrip("0123456789: ").rstrip(".")
        raise UserError("errors.bad_latex", tex=tex[:80], detail=cause(detail)) from None
    if "&" in markup:
        markup = markup.replace("&ApplyFunction;", "\u2061").replace("&nbsp;", "\u00a0")
    return markup.replace('<math display="block"', '<math displaystyle="true"', 1)


def _with_spaces_kept(text: re.Match[str]) -> str:
    return _SPACE_AFTER_SIGN.sub(r"\\ ", text[0])

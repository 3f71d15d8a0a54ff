"""The one place where a user's file becomes text.

CP949 and CP1252 are told apart by which reading is tidier. Of 3,480 generated lists of 1 to 26
names, two were misread, each at a single Korean name. A wrong encoding that leaves only ordinary
letters (Dvoøák for Dvořák) cannot be detected.
"""

import re
from pathlib import Path

from .errors import UserError, unreadable

_SAMPLE = 100_000  # bytes by which an encoding is judged; it must also fit all the rest
_COLOUR = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
_SYMBOL = "[¡-©¬®-³µ¶¸¹¼-¿×÷€‚ƒ„†‡ˆ‰˜™?]"
_CAPITAL = "[À-ÖØ-ÞŠŒŽŸ]"
# Compiled on first use, since it is slow to compile and most jobs read no names.
_GARBLED = rf"""(?x)
    \ufffd | \?\? | {_SYMBOL}[^\W\d] | [^\W\d]{_SYMBOL}  # £ukasz, Wa??sa
    | [a-zß-ÿœ][–—…•][a-z] | [a-z]‘(?!\w)  # Nœ–ez, Zo‘
    | [a-z]{_CAPITAL}(?![a-z]) | [A-Z]{_CAPITAL}[a-z]  # JosŽ, MŸller
    | \b(?!Ma?c|[DL][aeiu]{_CAPITAL})[A-Z][a-z]+{_CAPITAL}  # RenŽe, but not DeÁngelo
    | [A-Za-z][가-힣一-鿿]+[a-z] | \b[가-힣一-鿿][a-z]  # O묪rien"""


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(limit + 1)
    except OSError as error:
        raise unreadable(path, error) from None
    if len(content) > limit:
        raise UserError("files.too_big", path=path, megabytes=f"{limit / 1e6:g}")
    return content


def read_text(path: Path, limit: int) -> str:
    return decoded(read_bytes(path, limit), path)


def decoded(content: bytes, path: Path) -> str:
    """Text as Notepad and Excel save it, in Korea or the West."""
    from charset_normalizer import CharsetMatch, from_bytes

    # If several encodings fit equally well, the first is used. CP949 comes last: it is EUC-KR
    # with rare syllables added, whose bytes also occur in Western words such as Åsa.
    encodings = ["utf_8", "utf_16", "euc_kr", "cp1252", "cp949"]
    readings = from_bytes(
        content,
        cp_isolation=encodings,
        steps=1,
        chunk_size=_SAMPLE,
        threshold=1,
        language_threshold=1,
        preemptive_behaviour=False,
    )
    if not readings:
        raise UserError("files.not_text", path=path)

    def rank(reading: CharsetMatch) -> tuple[bool, float, int]:
        place = min(map(encodings.index, reading.could_be_from_charset))
        return place > 0, reading.chaos, place  # Valid UTF-8 is hardly ever anything else.

    return without_colours(str(min(readings, key=rank)))


def without_colours(text: str) -> str:
    """Text copied from a terminal may have its colour codes."""
    return _COLOUR.sub("", text)


def is_garbled(name: str) -> bool:
    """Whether it has a symbol or a capital where no name has one, as a wrong encoding leaves."""
    return bool(re.search(_GARBLED, name))

"""Evens out what people vary when they type, so that two texts can be compared or one be read."""

import re
from unicodedata import normalize

# NFKC would make 25 of 2⁵, and 11/2 of 1½.
_POWER_OR_FRACTION = r"([²³¹⁰-₎]+|(?<=\d)[¼-¾⅐-⅞])"


def caseless(text: str) -> str:
    """In small letters, with ordinary characters for wide, circled and raised ones."""
    return normalize("NFKC", text).casefold()


def caseless_unspaced(text: str) -> str:
    """To compare texts in which signs matter, such as two options or two people's names."""
    return "".join(caseless(text).split())


def fold(name: str) -> str:
    """To compare headers, ids and search terms: "Student No." and "student_no" are "studentno"."""
    return re.sub(r"[\W_]+", "", caseless(name))


def plain_digits(text: str) -> str:
    """To read a number: ordinary digits and signs for wide ones, with no change in its value."""
    pieces = re.split(_POWER_OR_FRACTION, text)
    pieces[::2] = [normalize("NFKC", piece) for piece in pieces[::2]]
    return "".join(pieces).replace("\N{FRACTION SLASH}", "/")

"""Reads numbers as people type them."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from ..errors import UserError
from ..names import plain_digits
from .numbers import Number, exact

Comma = Literal["decimal", "thousands", "either"]
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?")
# Digits in threes, counted from the decimal mark: 12 000 and 2.400 00.
_SPACED = re.compile(r"^[-+]?(\d+|[1-9]\d{0,2}( \d{3})+)([.,](\d{3} )*\d+)?%?$")

_THOUSANDS = re.compile(r"[-+−]?[1-9]\d{0,2}(([, ])\d{3})(\2\d{3})*(\.\d+)?%?")
_PART_OF_ONE = re.compile(r"00|0\d\d(\.\d+)?%?")  # No number is written so, but part of one is.
_DECIMAL_COMMA = re.compile(r"[-+−]?\d+(\.\d{3})*,\d+%?")  # 1,5 and 1.200,50
_LEADING_GROUP = re.compile(r"[-+−]?[1-9]\d?")
_GROUP = re.compile(r"[1-9]\d\d(\.\d+)?")
_JUMP = 4  # Neighbours in a list are seldom so many times each other, as 1 and 200 are.
# A currency sign before a number, or a unit after it. The practice page's script uses it too.
# Units are listed, since another word can change what the number means: 2 pi, 3 squared, 5 이상.
UNIT = (
    r"^([-+]?)[$€£¥₩] *|(\d) *(?:[천만억]|백만|천만)? *(?:[$€£¥₩]|°[cf]?|[kmc]?[gml]"
    r"|원|달러|유로|엔|개|명|건|회|점|배|대|마리|가지|가구|세|년|개월|일|시간|분|초|도"
    r"|won|krw|usd|people|min|sec"
    r"|(?:dollar|euro|pound|point|item|unit|case|time|year|month|day|hour|minute|second)s?)?$"
)
_SAME_SIZE = 5  # Two numbers are of the same size if they differ by no more than this factor.


class Typed(NamedTuple):
    value: Number
    places: int | None  # None for a fraction, which is exact.
    percent: bool

    def as_share(self) -> "Typed":
        """80% as 0.80."""
        if not self.percent:
            return self
        return Typed(self.value / 100, None if self.places is None else self.places + 2, False)


def read_number(text: str, comma: Comma = "either", key: Number | None = None) -> Typed:
    """Reads 5.67, 17/3, 5,67, 11.46% and −3.

    In 1,234 the comma may group thousands or mark decimals. `comma` says which; with "either",
    such a number is refused.

    With the `key` of the question that it answers, 1,234 and 1234원 are read as 1234 if the key is
    of about that size. If it is not, the student may have meant 1.234, or used another unit.
    """
    typed = plain_digits(text).strip()
    typed = re.sub(r"\s*([-/%])\s*", r"\1", re.sub("[−\u2010-\u2015]", "-", typed))
    bare = typed if key is None else re.sub(UNIT, r"\1\2", typed, flags=re.IGNORECASE)
    has_unit = bare != typed
    typed = _SPACED.sub(lambda found: found[0].replace(" ", ""), bare)
    digits = typed.removesuffix("%")
    doubtful = _GROUPED.fullmatch(digits) and len(re.findall("[,.]", digits)) == 1
    grouped = comma != "decimal" if doubtful else _GROUPED.fullmatch(digits)
    digits = digits.replace(",", "" if grouped else ".")
    try:
        value = exact(digits)
    except UserError as error:
        raise UserError(error.key, text=text[:40]) from None
    if key is None or not _is_same_size(value, key):
        if doubtful and comma == "either":
            raise UserError("errors.ambiguous_comma", text=typed)
        if has_unit:
            raise UserError("answers.other_unit", text=text[:40])
    places = None if re.search("[/eE]", digits) else len(digits.partition(".")[2])
    return Typed(value, places, typed.endswith("%"))


def _is_same_size(value: Number, key: Number) -> bool:
    """Zero is the same in any unit, so it goes with any size."""
    small, large = sorted((abs(value), abs(key)))
    return bool(not small or large <= _SAME_SIZE * small)


def read_numbers(text: str, keys: Sequence[Number]) -> list[Typed]:
    """Reads one number for each key: `2, -3, 2`, `2 -3 2`, `(2,-3,2)` or `0,5; 1,5`."""
    if (count := len(keys)) == 1:
        return [read_number(text, key=keys[0])]
    listed = re.sub(r"\s*/\s*", "/", " ".join(plain_digits(text).split()))
    for between in (";", ", ", " ", "[ ,;]"):
        parts = [bare for part in re.split(between, listed) if (bare := part.strip(" ,;()[]"))]
        if len(parts) == count:
            return [read_number(part, key=key) for part, key in zip(parts, keys, strict=True)]
    raise UserError("answers.needs_values", count=count)


def split_rows(text: str) -> list[str]:
    """The rows of a typed table: on lines, between semicolons, or each in its brackets."""
    plain = re.sub(r"[)\]]\s*,?\s*[(\[]", ";", plain_digits(text))
    # A comma or a new line at the end only means that more is to come.
    return [bare for row in re.split(r"[;\r\n]", plain) if (bare := row.strip("()[] \t,"))]


def split_list(text: str) -> list[str]:
    """The numbers of a list, whether typed in a row or pasted as a column. See `split_row`."""
    rows = split_rows(text)
    if not rows[1:]:
        return split_row(rows[0]) if rows else []
    if all(_THOUSANDS.fullmatch(row) or not re.search(r"[,\s]", row) for row in rows):
        # In a column, 1,234 may be either; 12,000 or 1,234.5 settles it for them all.
        commas = [row for row in rows if "," in row]
        if commas and not any(re.search(r",000|\.|,.*,", row) for row in commas):
            raise UserError("errors.ambiguous_commas", text=commas[0][:40])
        return [re.sub("[, ]", "", row) for row in rows]
    if doubtful := [row for row in rows if _DECIMAL_COMMA.fullmatch(row)]:
        raise UserError("errors.ambiguous_commas", text=doubtful[0][:40])
    if not any("," in row for row in rows):  # Several columns were pasted.
        raise UserError("errors.needs_flat")
    return [value for row in rows for value in split_row(row)]


def split_row(text: str) -> list[str]:
    """The numbers of `12,25,35`, `12, 25, 35`, `12 25 35` or `12,000, 25,000`.

    A comma with no space after it groups thousands only where other values are spaced apart,
    and nothing else explains it. What stays in doubt is refused.
    """
    row = re.sub(r" *(/) *| +([%,])", r"\1\2", text)
    pieces = re.split(r",\s+|\s*\t\s*" if re.search(r",\s|\t", row) else r"\s+", row)
    joined = [piece for piece in pieces if re.search("[, ]", piece)] if pieces[1:] else []
    grouped = [piece for piece in joined if _THOUSANDS.fullmatch(piece)]
    # 100,200 could as well be two values, but hardly beside 1,500 or 250,000.
    if grouped == joined and any(re.search(r"^\D?\d\d?[, ]|[, ]0", piece) for piece in grouped):
        return [re.sub("[, ]", "", piece) for piece in pieces]
    decimals = [piece for piece in joined if _DECIMAL_COMMA.fullmatch(piece)]
    # Among commas with spaces, one may have lost its space: 12,25, 35.
    is_slip = len(decimals) == 1 and ", " in row and not re.match(r"0,|.*\.", decimals[0])
    if doubtful := grouped or ([] if is_slip else decimals):
        raise UserError("errors.ambiguous_commas", text=doubtful[0][:40])
    values = re.split(r",\s*|\s+", row)
    for before, value in pairwise(values):
        if _PART_OF_ONE.fullmatch(value):
            raise UserError("errors.ambiguous_commas", text=f"{before},{value}"[:40])
    if not pieces[1:] and _may_be_thousands(values):
        raise UserError("errors.ambiguous_commas", text=row[:40])
    return values


def _may_be_thousands(values: list[str]) -> bool:
    """Whether values are as likely groups of digits: 1,200,1,500, but not 95,102,98,110."""
    has_jump = False
    for value, after in pairwise([*values, ""]):
        if _LEADING_GROUP.fullmatch(value) and _GROUP.fullmatch(after):
            has_jump |= float(after) >= _JUMP * int(value.lstrip("-+−"))
        elif not _GROUP.fullmatch(value.lstrip("-+−")):
            return False
    return has_jump and len(values) > 2

"""A student's name and number."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ..names import caseless, caseless_unspaced

MAX_NAME = 80
MAX_NUMBER = 40

# A school's year, class and number. Excel takes 2-3-15 for a date, and saves it as 2002-03-15.
_IN_SCHOOL = re.compile(r"(?:(?:200)?(\d)-)?(\d\d?)-(\d\d?)")


class Student(NamedTuple):
    name: str
    number: str = ""

    @property
    def name_key(self) -> str:
        return caseless_unspaced(self.name)

    @property
    def number_key(self) -> str:
        """A spreadsheet may drop leading zeros, group the digits or add ".0". 2-3-15 is 20315."""
        number = caseless(self.number).removesuffix(".0")
        if parts := _IN_SCHOOL.fullmatch(number):
            number = "".join(part.zfill(2) for part in parts.groups(""))
        return re.sub(r"[\s,.]", "", number).lstrip("0") or self.number[:1]

    def number_fits(self, other: "Student") -> bool:
        """Whether two numbers that differ may be one student's: 2-3-15 and 3-15, 15 or 2315.

        A place in a class also says nothing against a number of another sort, such as S2026001.
        """
        if not any(_IN_SCHOOL.fullmatch(one.number) for one in (self, other)):
            return not other.number
        return all(a == b for a, b in zip(self._place(), other._place(), strict=False))

    def _place(self) -> list[int]:
        """The number in the class, the class and the year, as far as the number gives them."""
        forms = (_IN_SCHOOL, r"(\d)(\d\d?)(\d\d)", r"(\d)?(\d\d)", r"(\d)")
        parts = next(filter(None, (re.fullmatch(form, self.number) for form in forms)), None)
        return [int(part) for part in reversed(parts.groups()) if part] if parts else []

    def __str__(self) -> str:
        return f"{self.name} ({self.number})" if self.number else self.name


def printed_names(students: Sequence[Student]) -> list[str]:
    """A name that two share has its number beside it, so that each gets the right paper."""
    uses = Counter(student.name_key for student in students)
    return [str(one) if uses[one.name_key] > 1 else one.name for one in students]

"""What was read from each page of a scan: plain data, which msgspec can store."""

import os
from typing import Literal

from msgspec import Struct

from ..errors import UserError

Box = tuple[int, int, int, int]  # Left, top, right and bottom, in pixels of a page's picture.

# Each is worded in templates/wording/pages_read.toml, after "doubt_".
Doubt = Literal[
    "several",  # More marks than the question allows.
    "faint",  # A light mark, or an erased one.
    "crossed_out",  # A filled bubble with strokes through it.
    "stray",  # Ink that may not be meant as a mark.
    "hidden",  # Glare, a finger, a fold or the picture's edge is in the way.
    "outside",  # The box is empty, but something is written near it, or in the question's row.
    "gap",  # An empty column between the digits of a student number.
]
# Likewise, after "unread_".
Reason = Literal[
    "unopened",
    "not_a_picture",
    "damaged",
    "locked",
    "oversized",
    "no_codes",
    "corners",
    "too_small",
    "distorted",
    "other_exam",
    "other_class",
    "newer_layout",
]


class AnswerReading(Struct, frozen=True, gc=False):
    """A row of bubbles or, if it has no `bubbles`, the place for a handwritten answer."""

    question: int  # Its position in the version, from 0.
    box: Box  # What to cut out for a person to look at, with the question's number.
    bubbles: tuple[Box, ...] = ()
    marked: tuple[int, ...] = ()  # Options, from 0. Empty for a blank, and for a doubt.
    doubt: Doubt | None = None
    has_ink: bool = False  # Whether there is handwriting to read. If not, and no doubt: a blank.


class NumberReading(Struct, frozen=True, gc=False):
    """The student-number grid, which is on every page of an unnamed sheet."""

    box: Box  # With the digits written above it.
    digits: str = ""  # Leading zeros are kept. Empty for a blank grid, and for a doubt.
    doubt: Doubt | None = None


class PageReading(Struct, frozen=True, kw_only=True):
    """One side of an answer sheet. A picture of two sheets gives two, with one `page`."""

    file: str
    page: int  # In the file, from 1.
    code: str  # The exam's.
    version: str  # Its label.
    place: int  # In `Paper.versions`, from 0: on a named sheet, this says whose it is.
    sheet_page: int  # From 1.
    sheet_pages: int
    answers: tuple[AnswerReading, ...]  # The questions on this page, in order.
    number: NumberReading | None  # None on a named sheet.
    name_box: Box  # The name, printed or handwritten.
    has_other_name: bool = False  # Whether a named sheet may have another name written on it.
    picture: bytes  # The page, upright and straightened, as a grey JPEG of about 80 KB.
    size: tuple[int, int]  # The picture's width and height.


class UnreadPage(Struct, frozen=True):
    file: str
    page: int | None  # None if the whole file could not be read.
    reason: Reason
    detail: str = ""  # Such as the other exam's code, or the number of the system's error.

    def why(self, lang: str) -> str:
        """The cause and what to do, without the file's name."""
        detail: object = self.detail
        if self.reason == "unopened":
            detail = OSError(int(self.detail), os.strerror(int(self.detail)))
        return UserError(f"pages_read.unread_{self.reason}", detail=detail).message(lang)


class BlankPage(Struct, frozen=True):
    """Such as the back of a sheet."""

    file: str
    page: int


PageResult = PageReading | UnreadPage | BlankPage

"""Turns a page's reading into what is kept: a small `Page`, and its `Picture`.

All the pages of a class are held at once. A picture is loaded only to be shown.
"""

import re
import unicodedata
from base64 import b32encode
from collections.abc import Callable, Sequence
from hashlib import sha256
from pathlib import PurePath
from typing import NamedTuple

import msgspec
from msgspec import Struct

from ..errors import UserError
from ..paper.assignments import Assignment, assignments
from ..paper.model import Paper
from ..paper.record import VersionsOnDisk
from ..paper.student import Student
from ..question.model import ManyOf, NumberList, OneNumber, OneOf, Response, WrittenAnswer
from .model import Box, PageReading

_PHOTOS = (".jpg", ".jpeg", ".png", ".heic", ".heif")
SUFFIXES = (".pdf", ".tif", ".tiff", *_PHOTOS)
# How a question is answered, as one letter of `Page.ways`.
ONE, MANY, NUMBER, WRITTEN = "omnw"
_WAYS = {OneOf: ONE, ManyOf: MANY, OneNumber: NUMBER, NumberList: NUMBER, WrittenAnswer: WRITTEN}
PAGE_ID = re.compile("[a-z2-7]{16}")


class Page(Struct, frozen=True, kw_only=True, gc=False):
    """One side of an answer sheet. Questions are known by their position in the version."""

    id: str  # The same whenever the same file is read.
    file: str
    page: int  # In the file, from 1.
    version: str
    place: int  # In `Paper.versions`.
    sheet_page: int  # From 1.
    student: Student  # As printed, or only the digits that were marked in the grid.
    student_doubt: str  # Why it may be someone else's: a key of the wording, or "".
    ways: str  # For every question of the version, on whatever page.
    order: tuple[int, ...]  # As `Version.order`.
    marked: dict[int, tuple[int, ...]]  # The answers that were read for sure. A blank is ().
    doubts: dict[int, str]  # For the page's other questions, why: a key of the wording.

    def holds(self, position: int) -> bool:
        return position in self.marked or position in self.doubts

    def where(self) -> UserError:
        return place_in_file(PurePath(self.file).name, self.page)


class AnswerPlace(Struct, frozen=True, gc=False):
    box: Box
    bubbles: tuple[Box, ...]


class Places(Struct, frozen=True):
    """Where things are in a page's picture."""

    size: tuple[int, int]
    student: Box  # The name, and the student-number grid if there is one.
    answers: dict[int, AnswerPlace]


class Picture(NamedTuple):
    jpeg: bytes
    places: Places


Pictures = Callable[[str], Picture]  # By a page's id.


class ShownSheet(NamedTuple):
    """One student's scanned pages."""

    pages: Sequence[str]
    pictures: Pictures


class _Asked(Struct, gc=False):
    response: Response


class _Outline(Struct):
    questions: tuple[_Asked, ...]
    order: tuple[int, ...] = ()


def place_in_file(file: str, page: int | None) -> UserError:
    is_whole = page is None or (page == 1 and file.lower().endswith(_PHOTOS))
    return UserError("scan.file" if is_whole else "scan.file_page", file=file, page=page)


def file_name(name: str) -> str:
    """As text that any file can hold. macOS keeps a Korean syllable as its separate letters."""
    return unicodedata.normalize("NFC", name.encode(errors="replace").decode())


def short_digest(content: bytes) -> str:
    return b32encode(sha256(content).digest()[:10]).decode().lower()


def printed_students(paper: Paper) -> list[Student]:
    """The class list of a named paper, in the order of its versions."""
    return [_student(one) for one in assignments(paper) if one.student]


def take_in(paper: Paper, reading: PageReading, file: str) -> tuple[Page, Picture]:
    """`file` is the name by which the teacher knows the file."""
    versions, grid, file = paper.versions, reading.number, file_name(file)
    if isinstance(versions, VersionsOnDisk):  # Much quicker than unpacking the whole version.
        encoded = versions.encoded(reading.place)
        outline = msgspec.json.decode(encoded, type=_Outline)
        printed = msgspec.json.decode(encoded, type=Assignment)
    else:
        version = versions[reading.place]
        outline = _Outline(tuple(_Asked(one.response) for one in version.questions), version.order)
        printed = Assignment(version.label, version.student, version.student_number)
    ways = "".join([_WAYS[type(one.response)] for one in outline.questions])
    marked, doubts = {}, {}
    for answer in reading.answers:
        if answer.doubt:
            doubts[answer.question] = f"pages_read.doubt_{answer.doubt}"
        elif answer.has_ink:
            is_written = ways[answer.question] == WRITTEN
            doubts[answer.question] = "scan.written" if is_written else "scan.handwritten"
        else:
            marked[answer.question] = answer.marked
    page = Page(
        id=short_digest(f"{PurePath(file).name}/{reading.page}".encode() + reading.picture),
        file=file,
        page=reading.page,
        version=reading.version,
        place=reading.place,
        sheet_page=reading.sheet_page,
        student=Student("", grid.digits) if grid else _student(printed),
        student_doubt=_student_doubt(reading),
        ways=ways,
        order=outline.order,
        marked=marked,
        doubts=doubts,
    )
    boxes = [reading.name_box, *([grid.box] if grid else [])]
    left, top, right, bottom = zip(*boxes, strict=True)
    answers = {one.question: AnswerPlace(one.box, one.bubbles) for one in reading.answers}
    places = Places(reading.size, (min(left), min(top), max(right), max(bottom)), answers)
    return page, Picture(reading.picture, places)


def _student(printed: Assignment) -> Student:
    return Student(printed.name, printed.student_number or "")


def _student_doubt(reading: PageReading) -> str:
    if not (grid := reading.number):
        return "scan.name_changed" if reading.has_other_name else ""
    if grid.doubt:
        return "scan.unclear_number"
    return "" if grid.digits else "scan.no_number"

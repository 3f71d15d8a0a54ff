"""`list_lessons` and `write_lesson`."""

from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct

from ..bank.catalogue import Bank
from ..bank.schema import pick
from ..errors import UserError
from ..lessons.loading import all_lessons, lesson_paths, open_lesson
from .arguments import FilePath, Folders, language, open_bank

if TYPE_CHECKING:
    from ..writers.files import File


class LessonEntry(Struct, frozen=True):
    name: str
    title: str
    about: str


def list_lessons(*, lang: str = "en", bank: Folders = ()) -> list[LessonEntry]:
    """The lessons, in the order in which to study them."""
    entries, fault = lesson_index(open_bank(bank), language(lang))
    if fault:
        raise fault
    return entries


def lesson_index(bank: Bank, lang: str) -> tuple[list[LessonEntry], UserError | None]:
    """The lessons that can be read, and what is wrong with the others."""
    lessons, fault = all_lessons(bank)
    entries = [
        LessonEntry(one.name, pick(one.spec.title, lang), pick(one.spec.about, lang))
        for one in lessons
    ]
    return entries, fault


def lesson_names(bank: Folders = ()) -> list[str]:
    return list(lesson_paths(open_bank(bank)))


def lesson_page(name: str, *, lang: str = "en", bank: Folders = ()) -> "File":
    from ..writers.lesson import lesson_file

    return lesson_file(open_lesson(open_bank(bank), name), language(lang))


def write_lesson(
    name: str,
    folder: FilePath = "output",
    *,
    lang: str = "en",
    bank: Folders = (),
    force: bool = False,
) -> Path:
    """Save a lesson as one offline page, and return its path."""
    from ..writers.files import save

    [(_, path)] = save([lesson_page(name, lang=lang, bank=bank)], Path(folder), force)
    return path

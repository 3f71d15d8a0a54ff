"""Checks the arguments that several library functions share."""

from collections.abc import Collection, Iterable
from os import PathLike
from pathlib import Path
from typing import TypeVar

from ..bank.catalogue import Bank
from ..bank.default_folder import bank_with_default
from ..bank.schema import KINDS, LEVELS, Kind, Level
from ..errors import check_range, unknown
from ..notices import warn
from ..option_marks import MAX_OPTIONS, MIN_OPTIONS
from ..private import questions_folder
from ..wording import LANGUAGES

FilePath = str | PathLike[str]
Folders = Bank | FilePath | Iterable[FilePath]
Name = TypeVar("Name", bound=str)


def open_bank(bank: Folders, default: Path | None = None) -> Bank:
    """The built-in bank and the default folder, with a teacher's other folders added."""
    if isinstance(bank, Bank):
        return bank
    folders = [Path(place) for place in ([bank] if isinstance(bank, str | PathLike) else bank)]
    opened = bank_with_default(folders, default or questions_folder())
    if names := sorted(opened.left_out):
        warn("mine.left_out", names=", ".join(names), first=names[0])
    return opened


def one_of(sort: str, name: str, known: Collection[Name]) -> Name:
    """`name` as `known` spells it. `sort` is for the error: see `errors.unknown`."""
    for option in known:
        if option == name.strip().lower().replace("_", "-"):
            return option
    raise unknown(sort, name, known)


def language(lang: str) -> str:
    return one_of("language", lang, LANGUAGES)


def several(names: str | Iterable[str] | None) -> list[str]:
    """Names given as a list, or as one text with commas between, each once."""
    texts = [names] if isinstance(names, str) else names or ()
    return list(dict.fromkeys(n.strip() for text in texts for n in text.split(",") if n.strip()))


def kinds_of(names: str | Iterable[str] | None) -> list[Kind]:
    return [one_of("kind", name, KINDS) for name in several(names)]


def level_of(difficulty: str | None) -> Level | None:
    return one_of("difficulty", difficulty, LEVELS) if difficulty else None


def option_count(options: int | None) -> int | None:
    if options is not None:
        check_range("options", options, MIN_OPTIONS, MAX_OPTIONS)
    return options

"""Finds the scans among the files and folders that a teacher names."""

import os
import re
from collections.abc import Iterable, Iterator
from itertools import filterfalse
from pathlib import Path

from .. import notices
from ..errors import UserError, unreadable
from .folder import PAGES
from .intake import SUFFIXES, file_name

# What Windows, macOS and Office leave in a folder, and the pictures that we keep ourselves.
_CLUTTER = re.compile(rf"\..+|~\$.*|(eh)?thumbs\.db|desktop\.ini|__MACOSX|{PAGES}", re.IGNORECASE)
_LISTED = 10


def scan_files(paths: Iterable[Path]) -> list[Path]:
    """Each once. A folder gives those in it and below it, by name, with 2 before 10."""
    found: dict[Path, Path] = {}
    others = []
    for path in paths:
        if not path.exists():
            raise UserError("scan.not_found", path=file_name(str(path)))
        is_folder = path.is_dir()
        for file in _within(path) if is_folder else [path]:
            if _CLUTTER.fullmatch(file.name):  # A shell's * names these too.
                continue
            if is_folder and _is_other(file):
                others.append(file_name(file.name))
            else:
                found.setdefault(file.resolve(), file)
    if others:
        names = ", ".join(others[:_LISTED]) + ", …" * (len(others) > _LISTED)
        notices.warn("scan.other_files", count=len(others), names=names)
    if not found:
        raise UserError("scan.no_files")
    return list(found.values())


def _is_other(file: Path) -> bool:
    return file.suffix.lower() not in SUFFIXES


def _within(folder: Path) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        raise unreadable(error.filename, error)

    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = sorted(filterfalse(_CLUTTER.fullmatch, folders), key=_by_number)
        yield from (Path(parent, name) for name in sorted(names, key=_by_number))


def _by_number(name: str) -> list[str]:
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", name.lower())]

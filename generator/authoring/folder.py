"""Saves, deletes and restores the files of the default bank folder.

Work with errors is kept beside its file, as `NAME.toml.unfinished`, which no bank reads. So the
last version that worked stays in use. A deleted file waits in `.deleted/TIME-RANDOM/`.
"""

import os
import re
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from itertools import count
from pathlib import Path
from threading import RLock
from typing import NamedTuple

from ..bank.catalogue import MAX_FILES
from ..bank.files import MAX_BYTES, SPREADSHEETS
from ..bank.folders import id_of, question_files
from ..bank.starters import check_name
from ..errors import UserError
from ..private import make_private_folder, replacing, sync_folder
from ..reading import decoded, read_bytes

KEPT_DAYS = 30

_UNFINISHED = ".unfinished"
_DELETED = ".deleted"
_TOKEN = re.compile(r"\d{1,12}-[0-9a-f]{8}")
_changing = RLock()


class ChangedError(UserError):
    """Another tab or program has changed the file since it was opened."""


class OwnFile(NamedTuple):
    name: str
    path: Path  # It does not exist until a version without errors has been saved.

    @property
    def unfinished(self) -> Path:
        return self.path.with_name(self.path.name + _UNFINISHED)

    @property
    def versions(self) -> list[Path]:
        """The file and its unfinished work, where they exist. The editor opens the last."""
        return [path for path in (self.path, self.unfinished) if path.is_file()]

    @property
    def is_sheet(self) -> bool:
        return self.path.suffix.lower() in SPREADSHEETS

    @property
    def is_outdated(self) -> bool:
        """Whether another program changed the file after the unfinished work was kept."""
        times = [path.stat().st_mtime_ns for path in self.versions]
        return times != sorted(times)

    def revision(self) -> str:
        contents = [(path.name, read_bytes(path, MAX_BYTES)) for path in self.versions]
        return sha256(repr(contents).encode()).hexdigest()[:20]

    def opened(self) -> tuple[str, str]:
        """Its text, and the revision that `save` will ask for."""
        # The revision first: an edit between the two readings then shows as a conflict.
        revision = "outdated" if self.is_outdated else self.revision()
        path = self.versions[-1]
        return decoded(read_bytes(path, MAX_BYTES), path).replace("\r\n", "\n"), revision


class Deleted(NamedTuple):
    token: str
    name: str
    time: int


def own_files(folder: Path, only: str | None = None) -> dict[str, OwnFile]:
    """By id. With `only`, no other is looked at."""
    paths = [*question_files(folder, only)]
    for pattern in ("[!.]*", "[!.]*/[!.]*"):
        paths += (path.with_suffix("") for path in folder.glob(pattern + _UNFINISHED))
    files = (OwnFile(id_of(path), path) for path in reversed(paths))
    return {file.name: file for file in files if only in (None, file.name)}


def find(folder: Path, name: str) -> OwnFile:
    """The file of that id, or else the one that it would be. A name is never used as a path."""
    if found := own_files(folder, name).get(name):
        return found
    check_name(name)
    return OwnFile(name, folder / f"{name}.toml")


def free_name(folder: Path, stem: str) -> str:
    taken = own_files(folder)
    return next(name for n in count(1) if (name := f"{stem[:55]}-{n}") not in taken)


def save(folder: Path, name: str, text: str, revision: str, works: bool) -> None:
    """`revision` is as when the file was opened, or empty for a new file."""
    if len(content := text.encode()) > MAX_BYTES:
        raise UserError("files.too_big", path=name, megabytes=MAX_BYTES // 10**6)
    with _changes(folder):
        file = find(folder, name)
        if file.is_sheet or (file.versions and not revision):
            raise UserError("mine.name_taken", name=name)
        if revision and revision != file.revision():
            raise ChangedError("mine.changed", name=name)
        if not revision and len(own_files(folder)) >= MAX_FILES:
            raise UserError("files.too_many", path=folder, limit=MAX_FILES)
        _write(file.path if works else file.unfinished, content)
        if works:
            file.unfinished.unlink(missing_ok=True)


def overwrite(folder: Path, name: str, text: str, works: bool) -> None:
    """Saves without checking the revision. What the file held goes among the deleted files."""
    with _changes(folder):
        file = find(folder, name)
        _keep_copy(folder, file)
        save(folder, name, text, file.revision(), works)


def delete(folder: Path, name: str) -> None:
    with _changes(folder):
        _keep_copy(folder, file := find(folder, name))
        for path in file.versions:
            path.unlink()


def rename(folder: Path, name: str, new: str) -> None:
    """It stays in its folder, beside its pictures."""
    with _changes(folder):
        file = find(folder, name)
        if find(folder, new).versions:
            raise UserError("mine.name_taken", name=new)
        renamed = OwnFile(new, file.path.with_stem(new))
        for old, path in ((file.path, renamed.path), (file.unfinished, renamed.unfinished)):
            if old.is_file():
                old.rename(path)


def files_naming(folder: Path, name: str) -> list[Path]:
    """The blueprints that ask that file, and the question files that build on it."""
    naming = re.compile(rf"""\b(what|like|extends|calculation) *=[^=]*["']{re.escape(name)}[."']""")
    return [
        path
        for path in sorted(folder.rglob("[!.]*.toml"))
        if id_of(path) != name and _DELETED not in path.relative_to(folder).parts
        if naming.search(path.read_text("utf-8", "replace"))
    ]


def discard_unfinished(folder: Path, name: str) -> None:
    with _changes(folder):
        _keep_copy(folder, file := find(folder, name))
        file.unfinished.unlink(missing_ok=True)


def deleted(folder: Path) -> list[Deleted]:
    """The latest first. Those that have waited long enough are removed for good."""
    found = []
    with _changing:
        for kept in folder.glob(f"{_DELETED}/*"):
            if not _TOKEN.fullmatch(kept.name):
                continue
            when, paths = int(kept.name.partition("-")[0]), _files_under(kept)
            if paths and time.time() - when < KEPT_DAYS * 24 * 3600:
                found.append(Deleted(kept.name, _id_of_version(paths[0]), when))
            else:
                shutil.rmtree(kept, ignore_errors=True)
    return sorted(found, key=lambda one: -one.time)


def restore(folder: Path, token: str) -> None:
    """Brings a deleted file back. A file that has its name now is deleted in its turn."""
    with _changes(folder):
        entry = next((one for one in deleted(folder) if one.token == token), None)
        if entry is None:
            raise UserError("mine.gone")
        if entry.name in own_files(folder, entry.name):
            delete(folder, entry.name)
        kept = folder / _DELETED / token
        for path in _files_under(kept):
            make_private_folder((target := folder / path.relative_to(kept)).parent)
            path.replace(target)
        shutil.rmtree(kept)


def _keep_copy(folder: Path, file: OwnFile) -> None:
    kept = folder / _DELETED / f"{int(time.time())}-{os.urandom(4).hex()}"
    for path in file.versions:
        _write(kept / path.relative_to(folder), path.read_bytes())


def _files_under(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("[!.]*") if path.is_file())


def _id_of_version(path: Path) -> str:
    return id_of(path.with_name(path.name.removesuffix(_UNFINISHED)))


def _write(path: Path, content: bytes) -> None:
    """Whole or not at all."""
    make_private_folder(path.parent)
    with replacing(path) as stream:
        stream.write(content)
    sync_folder(path.parent)


@contextmanager
def _changes(folder: Path) -> Iterator[None]:
    try:
        with _changing:
            yield
    except OSError as error:
        raise UserError("mine.unwritable", path=folder, detail=error) from None

"""What a writer yields, and how it reaches the disk: whole, or not at all."""

import filecmp
import sys
from collections.abc import Iterable, Mapping
from io import BytesIO
from operator import eq
from pathlib import Path
from typing import Literal, NamedTuple, get_args

from msgspec.structs import replace

from ..errors import UserError
from ..paper.model import Paper
from ..paper.record import read_record
from ..paper.versions import Progress
from .staging import staging_in, without_staging

Page = Literal["a4", "letter"]
PAGES: tuple[Page, ...] = get_args(Page)
Layout = Literal["auto", "compact", "wide"]  # Two columns or one; "auto" goes by the questions.
LAYOUTS: tuple[Layout, ...] = get_args(Layout)
Room = Literal["none", "small", "normal", "large"]  # to work and to write
ROOMS: tuple[Room, ...] = get_args(Room)
_FOR_STUDENTS = {"worksheet", "papers", "answer-sheets", "practice"}
_FILLED_IN = "responses"  # It may hold a class's answers by now, so not even force replaces it.
_UNIX, _READABLE_FILE = 3, 0o100644
_LONG_PATH = 248  # Windows' limit for a folder. That for a file is 260.


class Settings(NamedTuple):
    page: Page = "a4"
    progress: Progress | None = None
    layout: Layout = "auto"
    room: Room = "normal"


class File(NamedTuple):
    role: str  # A key of templates/wording/roles.toml, or "" for a file that only serves another.
    path: str  # Within the output folder, with / between folders.
    chunks: Iterable[bytes]


class ExistsError(UserError):
    """A different file is in the way."""


def readership(role: str) -> str:
    return "students" if role in _FOR_STUDENTS else "teacher"


def paper_file(paper: Paper, role: str, extension: str, chunks: Iterable[bytes]) -> File:
    """A worksheet's files lie side by side. An exam's are in a folder for each readership."""
    name = f"{paper.name}-{role}.{extension}"
    if paper.exam:
        name = f"{paper.name}/{readership(role)}/{name}"
    return File(role, name, chunks)


def zipped(members: Mapping[str, Iterable[bytes]]) -> bytes:
    """A zip file that is the same whenever, and on whatever system, it is made."""
    from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

    buffer = BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name, chunks in members.items():
            entry = ZipInfo(name)  # Dated 1980, and not now.
            entry.create_system, entry.external_attr = _UNIX, _READABLE_FILE << 16
            entry.compress_type = ZIP_DEFLATED
            with archive.open(entry, "w") as member:
                member.writelines(chunks)
    return buffer.getvalue()


def save(files: Iterable[File], folder: Path, force: bool = False) -> list[tuple[str, Path]]:
    """Write them all, or none if one would replace a different file. Gives roles and paths."""
    roles: dict[str, str] = {}
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with staging_in(folder) as staging:

            def is_needed(path: str) -> bool:
                target = folder / path
                if not target.exists():
                    return True
                if target.is_file() and _may_stay(roles[path], target, staging.new / path):
                    return False
                if not (force and target.is_file()):
                    raise ExistsError("files.exists", path=target)
                return True

            for file in files:
                target, draft = folder / file.path, staging.new / file.path
                if not (_is_within(target, folder) and _is_within(draft, staging.new)):
                    raise UserError("files.outside_output", path=target)
                roles[file.path] = file.role
                draft.parent.mkdir(parents=True, exist_ok=True)
                with draft.open("wb") as stream:
                    stream.writelines(file.chunks)
                is_needed(file.path)  # So that a refusal does not wait for the end of a long job.
            staging.commit(roles, is_needed)
    except OSError as error:
        path = without_staging(Path(error.filename or folder))
        if _is_too_long(error):
            raise UserError("writing.long_path", path=path) from None
        raise UserError("writing.unwritable", path=path, detail=error) from None
    return [(role, folder / path) for path, role in roles.items() if role]


def _is_too_long(error: OSError) -> bool:
    """Unless it is set to allow long paths, Windows says of one that it was not found."""
    length = len(str(Path(error.filename or "").absolute()))
    return sys.platform == "win32" and isinstance(error, FileNotFoundError) and length >= _LONG_PATH


def _is_within(file: Path, folder: Path) -> bool:
    return file.parent.resolve().is_relative_to(folder.resolve())


def _may_stay(role: str, old: Path, new: Path) -> bool:
    if role == _FILLED_IN or filecmp.cmp(old, new, shallow=False):
        return True
    return role == "record" and _is_same_paper(old, new)


def _is_same_paper(old: Path, new: Path) -> bool:
    """A record of an earlier format has other bytes."""
    try:
        one, other = read_record(old), read_record(new)
        return (
            replace(one, versions=()) == replace(other, versions=())
            and len(one.versions) == len(other.versions)
            and all(map(eq, one.versions, other.versions))
        )
    except UserError:
        return False

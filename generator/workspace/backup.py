"""A whole workspace as one zip file: writing it, and unpacking it with every check."""

import os
import re
import shutil
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

import msgspec

from ..errors import UserError, unreadable
from ..notices import warn
from ..paper.record import read_record
from ..paper.validate_record import check_whole
from ..private import QUESTIONS, make_private_folder, open_private, sync
from .classes import list_classes
from .database import DATABASE, FILE_NAME, FILES, DamagedError, Workspace
from .drafts import list_drafts
from .papers import list_papers
from .schema import VERSION

MAX_BYTES = 20_000_000_000  # unpacked
MAX_FILES = 200_000

_MANIFEST, _MAX_MANIFEST = "examsmith-backup.json", 10_000_000
_UNSAFE = re.compile(r"[\\\0-\x1f]|(^|/)\.{0,2}(/|$)" + r"|:|[. ](/|$)" * (os.name == "nt"))
# What zipfile raises for a file that is cut short, altered, encrypted or packed in another way.
_BAD_ZIP = (BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, KeyError)


class _Manifest(msgspec.Struct):
    format_version: int
    lost: list[str] = []  # Files that were already missing or damaged when it was made.


def write_backup(workspace: Workspace, stream: IO[bytes]) -> None:
    """It holds the write lock throughout, so that the database and the files agree."""
    with workspace.writing() as db, ZipFile(stream, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        workspace.check(db)
        archive.writestr(DATABASE, db.serialize())
        lost = []
        for name, role in workspace.rows(tuple[str, str], "SELECT name, role FROM files"):
            try:
                packing = ZIP_DEFLATED if role == "record" else ZIP_STORED
                archive.write(workspace.file(name), f"{FILES}/{name}", packing)
            except DamagedError:
                warn("workspace.not_backed_up", path=workspace.files / name)
                lost.append(name)
        for path in _files_in(workspace.questions):
            name = path.relative_to(workspace.folder).as_posix()
            if path.is_file() and not _UNSAFE.search(name):
                archive.writestr(name, path.read_bytes())
            else:
                warn("workspace.not_backed_up", path=path)
        archive.writestr(_MANIFEST, msgspec.json.encode(_Manifest(VERSION, lost)))
        _check_size(archive.infolist())  # Never write one that cannot be restored.


def _files_in(folder: Path, above: tuple[Path, ...] = ()) -> Iterator[Path]:
    """Follows symbolic links, as the bank does, except those that lead to a folder `above`."""
    if folder.is_dir() and (real := folder.resolve()) not in above:
        for path in sorted(folder.iterdir()):
            if path.name.startswith("~$"):  # Excel's lock on an open file, which may be unreadable.
                continue
            yield from _files_in(path, (*above, real)) if path.is_dir() else [path]


def unpacked(backup: Path, folder: Path) -> Workspace:
    """Unpacks the backup into an empty `folder`, and checks its database and every file."""
    try:
        file = backup.open("rb")
    except OSError as error:
        raise unreadable(backup, error) from None
    try:
        with file, ZipFile(file) as archive:
            with archive.open(_MANIFEST) as member:
                manifest = msgspec.json.decode(member.read(_MAX_MANIFEST), type=_Manifest)
            if manifest.format_version > VERSION:
                raise UserError("workspace.newer", path=backup, version=manifest.format_version)
            if not archive.getinfo(DATABASE).file_size:
                raise BadZipFile(DATABASE)
            _extract(archive, backup, folder)
    except (*_BAD_ZIP, msgspec.DecodeError, FileExistsError, IsADirectoryError) as error:
        raise UserError("workspace.bad_backup", path=backup, detail=error) from None
    try:
        _check_contents(workspace := Workspace(folder), manifest.lost)
    except UserError as error:
        detail = error.values.get("detail") or Path(str(error.values.get("path", ""))).name
        raise UserError("workspace.bad_backup", path=backup, detail=detail) from None
    return workspace


def _extract(archive: ZipFile, backup: Path, folder: Path) -> None:
    members = [one for one in archive.infolist() if not one.is_dir()]
    for one in members:
        top, _, rest = one.filename.partition("/")
        is_known = one.filename in (DATABASE, _MANIFEST) or (top == QUESTIONS and rest)
        is_ours = is_known or (top == FILES and FILE_NAME.fullmatch(rest))
        is_plain = one.compress_type in (ZIP_STORED, ZIP_DEFLATED) and one.header_offset >= 0
        if not (is_ours and is_plain) or _UNSAFE.search(one.filename):
            raise UserError("workspace.unsafe_backup", path=backup, name=repr(one.filename[:100]))
    size = _check_size(members)  # zipfile reads no more than the size that a member declares.
    if size > shutil.disk_usage(folder).free:
        raise UserError("workspace.no_room", megabytes=size // 10**6 + 1)
    for one in members:
        make_private_folder((path := folder / one.filename).parent)
        with archive.open(one) as member, open_private(path) as file:
            shutil.copyfileobj(member, file)
            sync(file)


def _check_size(members: list[ZipInfo]) -> int:
    size = sum(one.file_size for one in members)
    if size > MAX_BYTES or len(members) > MAX_FILES:
        raise UserError("workspace.large_backup", gigabytes=MAX_BYTES // 10**9, files=MAX_FILES)
    return size


def _check_contents(workspace: Workspace, lost: list[str]) -> None:
    with workspace.reading() as db:
        workspace.check(db)
        unrecorded = "SELECT id FROM papers EXCEPT SELECT paper FROM files WHERE role = 'record'"
        for query in ("PRAGMA foreign_key_check", unrecorded):
            if row := db.execute(query).fetchone():
                raise workspace.damaged(row)
        for name, role in workspace.rows(tuple[str, str], "SELECT name, role FROM files"):
            if not FILE_NAME.fullmatch(name):
                raise workspace.damaged(repr(name[:100]))
            if name not in lost and (path := workspace.file(name)) and role == "record":
                check_whole(read_record(path))
        for listed in (list_classes, list_drafts, list_papers):
            listed(workspace)

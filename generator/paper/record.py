"""The record: a paper as JSON, a version to a line, so that it need not fit in memory."""

import os
import sys
import tempfile
import weakref
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from itertools import chain
from pathlib import Path
from threading import Lock
from typing import BinaryIO, overload

import msgspec
from msgspec.structs import replace

from ..errors import UserError, unreadable
from ..reading import read_bytes
from .migration import upgraded
from .model import FORMAT_VERSION, Paper, Version
from .pictures import Pictures, decode_version, without_pictures

MAX_WHOLE = 100_000_000  # bytes of a record that is not laid out a version to a line
MAX_IN_MEMORY = 10_000_000  # bytes; a larger record is read line by line

_OPENING, _CLOSING = b'"versions":[\n', b"]}"


class VersionsOnDisk(Sequence[Version]):
    def __init__(self, lines: Iterable[bytes], pictures: Pictures | None = None) -> None:
        self.pictures = {} if pictures is None else pictures
        with ExitStack() as stack:
            self._file = stack.enter_context(tempfile.TemporaryFile())
            self._ends = [0]
            for line in lines:
                self._ends.append(
                    self._ends[-1] + self._file.write(without_pictures(line, self.pictures))
                )
            self._file.flush()
            weakref.finalize(self, stack.pop_all().close)
        self._lock = Lock()

    def __len__(self) -> int:
        return len(self._ends) - 1

    def encoded(self, index: int) -> bytes:
        index = range(len(self))[index]
        start, size = self._ends[index], self._ends[index + 1] - self._ends[index]
        if sys.platform == "linux":  # Forks would share the position in the file.
            return os.pread(self._file.fileno(), size, start)
        with self._lock:
            self._file.seek(start)
            return self._file.read(size)

    @overload
    def __getitem__(self, index: int) -> Version: ...
    @overload
    def __getitem__(self, index: slice) -> list[Version]: ...
    def __getitem__(self, index: int | slice) -> Version | list[Version]:
        if isinstance(index, slice):
            return [self[i] for i in range(len(self))[index]]
        try:
            return decode_version(self.encoded(index), self.pictures)
        except msgspec.DecodeError as error:
            raise UserError("files.damaged_record", detail=error) from None


def record_chunks(paper: Paper) -> Iterator[bytes]:
    head = msgspec.json.encode(replace(paper, versions=[]))
    yield head.removesuffix(_CLOSING) + b"\n"
    versions = paper.versions
    pictures = versions.pictures if isinstance(versions, VersionsOnDisk) else {}
    for i in range(len(versions)):
        if isinstance(versions, VersionsOnDisk):
            yield versions.encoded(i)
        else:
            yield without_pictures(msgspec.json.encode(versions[i]), pictures)
        yield b",\n" if i + 1 < len(versions) else b"\n"
    yield b'],"pictures":%b}\n' % msgspec.json.encode(pictures) if pictures else _CLOSING + b"\n"


def read_record(path: Path) -> Paper:
    """A record of any format so far, as one of the latest."""
    try:
        with path.open("rb") as file:
            head = file.readline(1_000_000).replace(b"\r\n", b"\n")
            if head.endswith(_OPENING) and path.stat().st_size > MAX_IN_MEMORY:
                return _decoded(head + _CLOSING, path, file)
    except OSError as error:
        raise unreadable(path, error) from None
    return _decoded(read_bytes(path, MAX_WHOLE).removeprefix(b"\xef\xbb\xbf"), path)


def _lines(file: BinaryIO, path: Path, pictures: Pictures) -> Iterator[bytes]:
    """The versions. The pictures, which follow them, are added to `pictures`."""
    for line in file:
        if line.startswith(b"]"):
            pictures |= msgspec.json.decode(b"{" + line[1:].lstrip(b","), type=_Ending).pictures
            return
        yield line.rstrip(b",\r\n")
    raise UserError("files.not_a_record", path=path, detail=UserError("causes.truncated"))


class _Ending(msgspec.Struct):
    pictures: Pictures = {}


class _Stamp(msgspec.Struct):
    format_version: int


def format_version_of(content: bytes) -> int:
    """Of stored JSON. It is read first, since a later format may not decode as ours."""
    return msgspec.json.decode(content, type=_Stamp).format_version


class _Packed(Paper, frozen=True, kw_only=True):
    versions: list[msgspec.Raw]  # type: ignore[assignment]
    pictures: Pictures = {}


def _decoded(content: bytes, path: Path, rest: BinaryIO | None = None) -> Paper:
    """For a large file, `content` has no versions: they are read line by line from `rest`."""
    try:
        if (found := format_version_of(content)) > FORMAT_VERSION:
            raise UserError("files.newer_record", path=path, version=found)
        packed = msgspec.json.decode(content, type=_Packed)
        pictures = packed.pictures
        encoded = _lines(rest, path, pictures) if rest else map(bytes, packed.versions)
        if found < FORMAT_VERSION:
            encoded = (upgraded(version, packed.exam) for version in encoded)
        versions = _versions(encoded, pictures, MAX_IN_MEMORY if rest else MAX_WHOLE)
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        raise UserError("files.not_a_record", path=path, detail=error) from None
    if not versions:
        raise UserError("files.not_a_record", path=path, detail="versions: []")
    fields = {name: getattr(packed, name) for name in Paper.__struct_fields__}
    return replace(Paper(**fields), format_version=FORMAT_VERSION, versions=versions)


class _Copy(Version, frozen=True):
    """One student's paper, with its questions still as JSON."""

    questions: msgspec.Raw  # type: ignore[assignment]


def _versions(encoded: Iterator[bytes], pictures: Pictures, limit: int) -> Sequence[Version]:
    """A named class's record repeats the questions for each student. Those are decoded once.

    If the distinct versions come to more than `limit` bytes, all are kept on disk instead.
    """
    copies: list[_Copy] = []
    latest: dict[str, msgspec.Raw] = {}  # The questions, by their version's label.
    size = 0
    for line in encoded:
        copy = msgspec.json.decode(line, type=_Copy)
        if latest.get(copy.label) != copy.questions:
            latest[copy.label] = copy.questions
            size += len(line)
        copies.append(replace(copy, questions=latest[copy.label]))
        if size > limit:
            return VersionsOnDisk(chain(map(msgspec.json.encode, copies), encoded), pictures)
    distinct = {id(one.questions): one for one in copies}  # Equal ones are now one object.
    questions = {
        key: decode_version(msgspec.json.encode(one), pictures).questions
        for key, one in distinct.items()
    }
    return [
        Version(one.label, questions[id(one.questions)], one.student, one.order, one.student_number)
        for one in copies
    ]

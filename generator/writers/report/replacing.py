"""Saves results over earlier ones, as after a correction or a late student, and loses nothing.

A hidden file beside their folder has a checksum of each student's answers, and of each file.
"""

from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from hashlib import sha256
from itertools import chain
from pathlib import Path, PurePosixPath

import msgspec

from ...marking.model import Marks
from ...notices import warn
from ..files import File, save

_SCORES = "-scores.xlsx"


class _Written(msgspec.Struct):
    students: frozenset[str] | None = None  # Those who sat. None if nothing is known of them.
    files: dict[str, str] = {}  # By path within the output folder.


def save_results(
    marks: Marks, files: Iterable[File], folder: Path, force: bool
) -> list[tuple[str, Path]]:
    """The first file's folder is that of the results. One edited since then is kept as a copy."""
    first = next(files := iter(files))
    results = PurePosixPath(first.path).parent
    listing = str(results.with_name(f".{results.name}.json"))
    before, copies = _Written(), dict[Path, Path]()
    with suppress(OSError, ValueError, msgspec.DecodeError):
        before = msgspec.json.decode((folder / listing).read_bytes(), type=_Written)
    rows = (
        f"{r.student}{r.version}{[one.given[:2] for one in r.responses]}" for r in marks.present
    )
    students = frozenset(_checksum(row.encode(errors="replace")) for row in rows)
    now = _Written(students, dict(before.files))
    is_ours = before.students is not None and (
        before.students <= students or not any((folder / path).exists() for path in before.files)
    )

    def all_files() -> Iterator[File]:
        for file in chain([first], files):
            content, target = b"".join(file.chunks), folder / file.path
            now.files[file.path] = _checksum(content)
            yield file._replace(chunks=[content])
            if is_ours and not force and target.is_file():
                old = _checksum(edited := target.read_bytes())
                if old not in (before.files.get(file.path), now.files[file.path]):
                    copies[target] = copy = target.with_stem(f"{target.stem}-edited-{old[:4]}")
                    yield File("", copy.relative_to(folder).as_posix(), [edited])
        yield File("", listing, [msgspec.json.encode(now, order="deterministic")])

    saved = save(all_files(), folder, force or is_ours)
    for path, copy in copies.items():
        warn("correct.kept_copy", path=path, copy=copy.name)
    _set_aside(folder, before, now, [path.relative_to(folder).as_posix() for _, path in saved])
    return saved


def _set_aside(folder: Path, before: _Written, now: _Written, written: Collection[str]) -> None:
    """Once the scores change, a PDF or a gradebook file that was not asked for again is wrong."""
    if any(now.files[one] != old for one, old in before.files.items() if one.endswith(_SCORES)):
        for path in (folder / one for one in before.files if one not in written):
            if path.suffix in (".pdf", ".csv") and path.is_file():
                renamed = path.replace(path.with_stem(f"{path.stem}-outdated"))
                warn("handout.outdated", path=path, name=renamed.name)


def _checksum(content: bytes) -> str:
    return sha256(content).hexdigest()[:16]

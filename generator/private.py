"""The user's data folder, and files that no other account can read."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

QUESTIONS = "questions"


def user_data_folder() -> Path:
    """The default workspace. The drill's history is in it too."""
    from platformdirs import user_data_path

    return user_data_path("examsmith", appauthor=False)


def questions_folder(workspace: Path | None = None) -> Path:
    """Where a workspace has the teacher's own question files and blueprints. It may not exist."""
    return (workspace or user_data_folder()) / QUESTIONS


def make_private_folder(path: Path) -> None:
    """Any folder above it that is missing is made private too."""
    if not path.is_dir():
        if path.parent != path:
            make_private_folder(path.parent)
        path.mkdir(0o700, exist_ok=True)


def open_private(path: Path) -> BinaryIO:
    """To write, from the start."""
    return open(path, "wb", opener=lambda name, flags: os.open(name, flags, 0o600))


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A private file that takes that name only once it is whole and on disk."""
    partial = path.with_name(f".{path.name}.{os.urandom(4).hex()}.partial")
    try:
        with open_private(partial) as file:
            yield file
            sync(file)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def sync(file: BinaryIO) -> None:
    file.flush()
    os.fsync(file.fileno())


def sync_folder(path: Path) -> None:
    """So that the names of its new files outlast a power cut. Windows has no such call."""
    if os.name == "posix":
        handle = os.open(path, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)

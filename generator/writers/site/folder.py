"""Writes a study site into a folder that may hold an earlier build, and other people's files."""

import re
from collections.abc import Iterable, Sequence
from hashlib import sha256
from pathlib import Path

from ..files import ExistsError, File, save

PAGE, QR_PAGE = "index.html", "qr.html"
SIGNATURE = "examsmith study site"  # Near the top of each file whose name has no hash.

_HASHED = re.compile(r"([a-z\d-]+)-[0-9a-f]{12}\.(\w+)")
_SIGNED_WITHIN = 2000  # bytes


def hashed_name(stem: str, extension: str, content: bytes) -> str:
    """The name changes with the content, so no cache can mix two builds."""
    return f"files/{stem}-{sha256(content).hexdigest()[:12]}.{extension}"


def refuse_others(folder: Path, names: Iterable[str]) -> None:
    for path in (folder / name for name in names):
        if path.exists() and not _is_signed(path):
            raise ExistsError("files.exists", path=path)


def save_site(files: Sequence[File], folder: Path, force: bool) -> list[tuple[str, Path]]:
    """An earlier build is replaced without `force`, and what is left of it is removed."""
    if not force:
        refuse_others(folder, (file.path for file in files if "/" not in file.path))
    saved = save(files, folder, force=True)
    current = {folder / file.path for file in files}
    for path in (folder / "files").iterdir():
        if path not in current and _is_hashed(path):
            path.unlink(missing_ok=True)
    if folder / QR_PAGE not in current and _is_signed(folder / QR_PAGE):
        (folder / QR_PAGE).unlink()
    return saved


def _is_signed(path: Path) -> bool:
    return path.is_file() and SIGNATURE.encode() in path.read_bytes()[:_SIGNED_WITHIN]


def _is_hashed(path: Path) -> bool:
    """Whether it has the very name that a build gives to its content."""
    found = _HASHED.fullmatch(path.name)
    if not found or not path.is_file() or path.is_symlink():
        return False
    return hashed_name(found[1], found[2], path.read_bytes()) == f"files/{path.name}"

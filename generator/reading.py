"""The one place where a user's file becomes text."""

from contextlib import suppress
from pathlib import Path

from .errors import UserError


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(limit + 1)
    except OSError as error:
        raise UserError("files.unreadable", path=path, detail=error.strerror) from None
    if len(content) > limit:
        raise UserError("files.too_big", path=path, megabytes=f"{limit / 1e6:g}")
    return content


def starts_with(path: Path, signature: bytes) -> bool:
    """Whether it is a file of that binary format. Reading it is left to report any fault."""
    if not path.is_file():  # A pipe can be read only once.
        return False
    with suppress(OSError), path.open("rb") as file:
        return file.read(len(signature)) == signature
    return False


def read_text(path: Path, limit: int) -> str:
    """A file as Notepad and Excel save text, in Korea or the West."""
    from charset_normalizer import from_bytes

    encodings = ["utf_8", "utf_16", "cp949", "cp1252"]
    # With a sample of one character and no guess at the language, the first encoding that fits
    # the whole file wins. Left to judge, the library took UTF-8's ① and CP949's names for CP1252.
    found = from_bytes(
        read_bytes(path, limit),
        steps=1,
        chunk_size=1,
        threshold=1,
        cp_isolation=encodings,
        preemptive_behaviour=False,
        language_threshold=1,
    ).best()
    if found is None:
        raise UserError("files.not_text", path=path)
    return str(found)

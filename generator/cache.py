"""Keeps slow results in the user's cache folder. A damaged or missing entry is computed again."""

import os
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from .private import make_private_folder, open_private

_CHECKSUM_SIZE = sha256().digest_size


def read_cached(name: str) -> bytes | None:
    """None unless it is exactly what was written under this name."""
    try:
        stored = _path(name).read_bytes()
    except OSError:
        return None
    content = stored[_CHECKSUM_SIZE:]
    return content if stored[:_CHECKSUM_SIZE] == _checksum(name, content) else None


def write_cached(name: str, content: bytes) -> None:
    """It needs no lock: a file that is half written fails its checksum."""
    path = _path(name)
    with suppress(OSError):
        make_private_folder(path.parent)
        with open_private(path) as file:
            file.write(_checksum(name, content) + content)


def derived(name: str, files: Sequence[Path], make: Callable[[], bytes]) -> bytes:
    """What `make` gives, kept for as long as those files stay as they are.

    Each installation has one entry of that name, which the next version replaces.
    """
    stamps = [(str(file), (status := file.stat()).st_mtime_ns, status.st_size) for file in files]
    stamp = sha256(repr(stamps).encode()).digest()
    key = f"{name}-{sha256(os.fsencode(__file__)).hexdigest()[:16]}"
    if (cached := read_cached(key)) and cached.startswith(stamp):
        return cached[len(stamp) :]
    write_cached(key, stamp + (content := make()))
    return content


def clear_memory() -> None:
    """Empties this package's `lru_cache`s that have a `maxsize`. The others hold no user's data."""
    for name, module in list(sys.modules.items()):
        for value in list(vars(module).values()) if name.startswith(f"{__package__}.") else ():
            if hasattr(type(value), "cache_info") and value.cache_info().maxsize:
                value.cache_clear()


def _path(name: str) -> Path:
    from platformdirs import user_cache_path

    return user_cache_path("examsmith") / name


def _checksum(name: str, content: bytes) -> bytes:
    return sha256(name.encode() + content).digest()

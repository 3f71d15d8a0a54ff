"""A zip file that is the same whenever, and on whatever system, it is made."""

from collections.abc import Iterable, Mapping
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

_UNIX, _READABLE_FILE = 3, 0o100644


def zipped(members: Mapping[str, Iterable[bytes]]) -> bytes:
    buffer = BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name, chunks in members.items():
            entry = ZipInfo(name)  # Dated 1980, and not now.
            entry.create_system, entry.external_attr = _UNIX, _READABLE_FILE << 16
            entry.compress_type = ZIP_DEFLATED
            with archive.open(entry, "w") as member:
                member.writelines(chunks)
    return buffer.getvalue()

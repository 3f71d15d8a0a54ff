"""A zip file that is the same whenever, and on whatever system, it is made."""

from collections.abc import Mapping
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

_UNIX, _READABLE_FILE = 3, 0o100644


def zipped(members: Mapping[str, bytes]) -> bytes:
    buffer = BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name, content in members.items():
            entry = ZipInfo(name)  # Dated 1980, and not now.
            entry.create_system, entry.external_attr = _UNIX, _READABLE_FILE << 16
            archive.writestr(entry, content, ZIP_DEFLATED)
    return buffer.getvalue()

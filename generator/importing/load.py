"""Tells a file's format by its content, since GIFT and Aiken share .txt, and two formats .xml."""

import re
from itertools import islice
from pathlib import Path

from ..errors import UserError
from ..reading import decoded, read_bytes
from .model import MAX_QUESTIONS, Original

MAX_BYTES = 100_000_000
MAX_TEXT_BYTES = 20_000_000  # of GIFT or Aiken
MAX_LINES = 500_000  # likewise

_XML = re.compile(rb"(?i)[\xef\xbb\xbf\xff\xfe\s]*<(\?xml|!doctype|!--|quiz|questestinterop)")
_ANOTHER_FORMAT = (b"%PDF", b"{\\rtf", b"\xd0\xcf\x11\xe0", b"\x1f\x8b")


def read_questions(path: Path) -> list[Original]:
    from . import canvas, canvas_zip, moodle, text_formats  # They import lxml.
    from .xml import read_xml

    content, suffix = read_bytes(path, MAX_BYTES), path.suffix.lower()
    if not content.strip():
        raise UserError("importing.no_questions", path=path)
    found = None
    if content.startswith((b"PK\x03\x04", b"PK\x05\x06")) or suffix in (".zip", ".imscc"):
        found = canvas_zip.package_questions(content, path)
    elif _XML.match(content[:400].replace(b"\0", b"")):
        root = read_xml(content, path)
        reader = {"quiz": moodle.questions, "questestinterop": canvas.questions}.get(root.tag)
        found = reader(root) if reader else None
    elif not content.startswith(_ANOTHER_FORMAT):
        if len(content) > MAX_TEXT_BYTES:
            raise UserError("files.too_big", path=path, megabytes=MAX_TEXT_BYTES // 10**6)
        if max(content.count(b"\n"), content.count(b"\r")) > MAX_LINES:
            raise UserError("importing.many_lines", path=path, limit=f"{MAX_LINES:,}")
        found = text_formats.questions(decoded(content, path), suffix)
    if found is None:
        raise UserError("importing.other_format", path=path)
    originals = list(islice(found, MAX_QUESTIONS + 1))
    if len(originals) > MAX_QUESTIONS:
        raise UserError("importing.many_questions", path=path, limit=f"{MAX_QUESTIONS:,}")
    if not originals:
        raise UserError("importing.no_questions", path=path)
    return originals

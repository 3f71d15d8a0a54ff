"""Finds the quizzes, question banks and pictures in a zip that Canvas exports."""

import posixpath
import re
import zlib
from collections.abc import Iterator
from functools import partial
from io import BytesIO
from pathlib import Path
from unicodedata import normalize
from urllib.parse import unquote
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from ..errors import UserError
from .canvas import SeenBanks, questions_in
from .model import Original, WholeFileError
from .xml import read_xml

MAX_MEMBERS = 20_000
MAX_UNPACKED = 200_000_000  # bytes, of the members that are read

_FILE_BASE = re.compile(r"\$IMS[-_]CC[-_]FILE[-_]?BASE\$/?")


class Package:
    """A zip that is only ever read into memory, so that no member's name becomes a path."""

    def __init__(self, content: bytes, path: Path) -> None:
        self.path, self.room = path, MAX_UNPACKED
        if content.count(b"PK\x01\x02") > MAX_MEMBERS:
            raise UserError("importing.many_members", path=path, limit=f"{MAX_MEMBERS:,}")
        try:
            self.zip = ZipFile(BytesIO(content))
        except (BadZipFile, ValueError, NotImplementedError):
            raise UserError("importing.bad_zip", path=path) from None
        self.members = {
            normalize("NFC", one.filename.replace("\\", "/")): one
            for one in self.zip.infolist()
            if not one.filename.startswith("__MACOSX/")
        }
        manifests = [name for name in self.members if name.endswith("imsmanifest.xml")]
        self.top = posixpath.dirname(min(manifests, key=len, default=""))
        self.pictures: dict[str, bytes] = {}

    def read(self, name: str) -> bytes:
        member = self.members[name]
        if member.file_size > self.room:
            raise WholeFileError(
                "importing.large_zip", path=self.path, megabytes=MAX_UNPACKED // 10**6
            )
        self.room -= member.file_size
        try:
            if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # Others unpack unbounded.
                raise BadZipFile
            with self.zip.open(member) as file:
                return file.read(member.file_size)
        except (BadZipFile, zlib.error, EOFError, RuntimeError, ValueError):
            raise WholeFileError("importing.bad_zip", path=self.path) from None

    def picture(self, beside: str, address: str) -> bytes | None:
        relative = normalize("NFC", _FILE_BASE.sub("", unquote(address.partition("?")[0])))
        for folder in (posixpath.join(self.top, "web_resources"), self.top, beside):
            name = posixpath.normpath(posixpath.join(folder, relative))
            if name in self.members:
                if name not in self.pictures:
                    self.pictures[name] = self.read(name)
                return self.pictures[name]
        return None


def package_questions(content: bytes, path: Path) -> Iterator[Original]:
    package = Package(content, path)
    names = [name for name in package.members if name.lower().endswith((".xml", ".qti"))]
    # A course export has each quiz twice, and only the copy that ends in .qti is whole.
    whole = {posixpath.basename(name).partition(".")[0] for name in names if name.endswith(".qti")}
    documents = {}
    for name in names:
        is_copy = name.endswith("/assessment_qti.xml") and name.split("/")[-2] in whole
        if not is_copy and b"questestinterop" in (xml := package.read(name)).replace(b"\0", b""):
            documents[name] = xml
    if not documents:
        raise UserError("importing.no_qti", path=path)
    seen = SeenBanks()
    banks = {name for name, xml in documents.items() if b"<objectbank" in xml}
    for name in sorted(documents, key=lambda name: name not in banks):
        try:
            root = read_xml(documents.pop(name), path / name)
        except UserError as error:
            yield Original(name, 1, name, refusal=error)
            continue
        quiz = next((one.get("ident", "") for one in root.iterfind("assessment")), "")
        settings = posixpath.join(package.top, quiz, "assessment_meta.xml")
        shuffle = None
        if settings in package.members:
            found = re.search(rb"<shuffle_answers>\s*(\w+)", package.read(settings))
            shuffle = bool(found and found[1] == b"true")
        files = partial(package.picture, posixpath.dirname(name))
        yield from questions_in(root, name, files, shuffle, seen)

"""The pictures of an import, each as a PNG or JPEG file that a question file may use."""

import re
import warnings
from base64 import b64decode
from collections.abc import Callable
from hashlib import sha256
from io import BytesIO
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING
from urllib.parse import unquote, unquote_to_bytes

from ..bank.sources import MAX_PICTURE
from ..document.tree import Picture
from ..errors import UserError
from .model import Files, WholeFileError

if TYPE_CHECKING:
    from .xml import Element

MAX_PIXELS = 30_000_000
MAX_PIXELS_IN_ALL = 2_000_000_000
MAX_SIDE = 1600  # pixels, of a picture that has to be made smaller
MAX_SHAPES = 20_000  # in an SVG

_FORMATS = ["PNG", "JPEG", "GIF", "BMP", "WEBP"]
_PPI = 192
# No image, filter, mask, pattern or marker: those can read files, or multiply the work.
_SVG_TAGS = {
    "svg", "g", "defs", "title", "desc", "style", "path", "rect", "circle", "ellipse", "line",
    "polyline", "polygon", "text", "tspan", "clipPath", "linearGradient", "radialGradient", "stop",
    "use", "symbol",
}  # fmt: skip


class Pictures:
    """Keeps them in `folder`, under `root`, where the question files are tried out."""

    def __init__(self, root: Path, folder: str) -> None:
        self.root, self.folder = root, folder
        self._paths: dict[bytes, str] = {}  # By the original content. Empty if it is unusable.
        self._pixels = 0

    def add(self, address: str, files: Files, alt: str) -> Picture:
        """The picture's `content` is its path, which is all that Markdown needs."""
        is_inline = address.startswith("data:")
        name = "" if is_inline else PurePosixPath(unquote(address.partition("?")[0])).name
        content = _inline(address) if is_inline else files(address)
        if content is None:
            raise UserError("importing.no_picture", name=name[:60] or address[:60])
        if content not in self._paths:
            self._paths[content] = self._saved(content, name)
        if not self._paths[content]:
            raise UserError("importing.bad_picture", name=name[:60] or "data:")
        return Picture("image/png", self._paths[content].encode(), alt)

    def _saved(self, content: bytes, name: str) -> str:
        try:
            printable, extension = _printable(content, self.root, self._count)
        except WholeFileError:
            raise
        except UserError:
            return ""
        stem = re.sub(r"[\W_]+", "-", name.rpartition(".")[0])[:30].strip("-") or "picture"
        path = f"{self.folder}/{stem}-{sha256(content).hexdigest()[:10]}.{extension}"
        (self.root / self.folder).mkdir(exist_ok=True)
        (self.root / path).write_bytes(printable)
        return path

    def _count(self, pixels: int) -> None:
        """Before a picture is unpacked: a small file can hold a huge one."""
        if pixels > MAX_PIXELS:
            raise _unusable()
        self._pixels += pixels
        if self._pixels > MAX_PIXELS_IN_ALL:
            raise WholeFileError("importing.many_pixels", limit=f"{MAX_PIXELS_IN_ALL:,}")

    def used_in(self, text: str) -> set[str]:
        return set(re.findall(rf"\]\(({re.escape(self.folder)}/[\w-]+\.(?:png|jpg))\)", text))


def _inline(address: str) -> bytes | None:
    header, _, data = address.partition(",")
    try:
        return b64decode(unquote(data)) if header.endswith(";base64") else unquote_to_bytes(data)
    except ValueError:
        return None


def _unusable() -> UserError:
    return UserError("importing.bad_picture", name="")


def _printable(content: bytes, root: Path, count: Callable[[int], None]) -> tuple[bytes, str]:
    """As it is, unless it is in another format or too large for a question file."""
    from PIL import Image, ImageOps

    if content.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<"):
        content = _drawn(content, root)
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            Image.open(BytesIO(content), "r", _FORMATS) as read,
        ):
            count(read.width * read.height)
            read.load()
            extension = {"PNG": "png", "JPEG": "jpg"}.get(read.format or "")
            if extension and len(content) <= MAX_PICTURE:
                return content, extension
            image = ImageOps.exif_transpose(read).convert("RGBA")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        raise _unusable() from None
    image.thumbnail((MAX_SIDE, MAX_SIDE))
    on_white = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB")
    ways = [("png", "PNG", 0), *(("jpg", "JPEG", quality) for quality in (90, 70, 30))]
    for extension, name, quality in ways:
        on_white.save(saved := BytesIO(), name, quality=quality)
        if saved.tell() <= MAX_PICTURE:
            return saved.getvalue(), extension
    raise _unusable()


def _drawn(content: bytes, root: Path) -> bytes:
    """A plain SVG as a PNG."""
    from lxml import etree

    from ..writers.pdf.engine import pngs
    from .xml import read_xml

    if len(content) > MAX_PICTURE:
        raise _unusable()
    svg = read_xml(content, root)
    etree.strip_elements(svg, "metadata", with_tail=False)
    if svg.tag != "svg" or not {one.tag for one in svg.iter()} <= _SVG_TAGS or _is_heavy(svg):
        raise _unusable()
    box = re.findall(
        r"-?\d+\.?\d*", svg.get("viewBox") or f"{svg.get('width')} {svg.get('height')}"
    )
    if len(box) < 2 or min(width := float(box[-2]), height := float(box[-1])) <= 0:
        raise _unusable()
    scale = min(1, MAX_SIDE / 2 / max(width, height))
    svg.set("viewBox", " ".join(["0", "0", *box][-4:]))
    svg.set("width", f"{width * scale:f}")
    svg.set("height", f"{height * scale:f}")
    etree.cleanup_namespaces(svg)
    source = etree.tostring(svg, encoding="unicode")
    return pngs([source.replace("<svg", '<svg xmlns="http://www.w3.org/2000/svg"', 1)], root, _PPI)[
        0
    ]


def _is_heavy(svg: "Element") -> bool:
    """Whether it has too many shapes, counting copies. A copy or a clip may not hold another."""
    named = {f"#{one.get('id')}": one for one in svg.iter()}
    count = sum(1 for _ in svg.iter())
    for use in svg.iter("use"):
        targets = [named[value] for value in use.attrib.values() if value in named]
        copied = [one.tag for target in targets for one in target.iter()]
        count += len(copied)
        if "use" in copied or count > MAX_SHAPES:
            return True
    in_clips = (one for clip in svg.iter("clipPath") for one in clip.iter())
    return count > MAX_SHAPES or any("url(" in str(one.attrib) for one in in_clips)

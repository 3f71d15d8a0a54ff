"""The pages of a scanner's or a phone's files, as grey pictures."""

import struct
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, nullcontext
from functools import reduce
from io import BytesIO
from pathlib import Path
from threading import RLock
from typing import Any

import numpy as np
from PIL import Image, ImageChops, JpegImagePlugin, UnidentifiedImageError

from .model import Reason

MAX_MEGAPIXELS = 70  # A4 at 600 dpi has 35, and most phones' largest photos 48 to 64.
MAX_JPEG_MEGAPIXELS = 210  # Some have 200, and a plain JPEG can be decoded at a smaller size.

_FORMATS = ("PNG", "TIFF", "HEIF")  # JPEG is opened by `_grey_jpeg`.
_LARGE = 16e6  # pixels. Larger pictures are decoded one at a time, to bound memory.
_PAGES_PER_OPENING = 40  # PDFium keeps all that it has read until the file is closed.
_LOCK = RLock()  # PDFium is not thread-safe, even with different files.
# Pillow's decoders have no common class of error. PDFium's is a RuntimeError.
_DAMAGE = (OSError, ValueError, SyntaxError, EOFError, TypeError, LookupError, RuntimeError)


class Unreadable(Exception):
    def __init__(self, reason: Reason, detail: object = "") -> None:
        self.reason, self.detail = reason, str(detail)


class Loader:
    """Gives pages to several threads. It keeps the last file of many pages open, until closed."""

    def __init__(self) -> None:
        self._kinds: dict[Path, str | None] = {}
        self._stack = ExitStack()
        self._open: tuple[Path, Any] | None = None
        self._uses = 0

    def count_pages(self, path: Path) -> int:
        """To be called for a file before `picture`."""
        try:
            with path.open("rb") as file:
                start = file.read(1024)
        except OSError as error:
            raise Unreadable("unopened", error.errno) from None
        with _LOCK, _explained(), warnings.catch_warnings():
            warnings.simplefilter("ignore")  # Of size, and of damage: we report both.
            if b"%PDF-" in start:
                self._kinds[path] = "PDF"
                return len(self._opened(path))
            if start.startswith(b"\xff\xd8\xff"):
                self._kinds[path] = "JPEG"
                return 1
            from pi_heif import register_heif_opener

            register_heif_opener()
            with Image.open(path, formats=_FORMATS) as image:
                self._kinds[path] = image.format
                if image.format == "TIFF":
                    return _count_frames(image)
                _check_size(image.size)
                return 1

    def picture(self, path: Path, index: int, side: int) -> Image.Image:
        """Its longer side has at least `side` pixels, if the original's has."""
        with _explained():
            if self._kinds[path] == "TIFF":
                with _LOCK:
                    image = self._opened(path)
                    image.seek(index)
                    return _grey(image, side)
            source: Path | BytesIO = path
            if self._kinds[path] == "PDF":
                with _LOCK, closing(self._opened(path)[index]) as page:
                    if not (jpeg := _only_jpeg(page)):
                        scale = side / max(page.get_size())
                        with closing(page.render(scale, may_draw_forms=False)) as bitmap:
                            return _grey(bitmap.to_pil(), side)
                source = BytesIO(jpeg)
            if self._kinds[path] in ("PDF", "JPEG"):
                return _grey_jpeg(source, side)
            with Image.open(source, formats=_FORMATS) as image:
                return _grey(image, side)

    def close(self) -> None:
        with _LOCK:
            self._open = None
            self._stack.close()

    def _opened(self, path: Path) -> Any:
        is_pdf = self._kinds[path] == "PDF"
        self._uses += is_pdf
        if not self._open or self._open[0] != path or self._uses > _PAGES_PER_OPENING:
            self.close()
            file = _open_pdf(path) if is_pdf else Image.open(path, formats=_FORMATS)
            self._open, self._uses = (path, self._stack.enter_context(closing(file))), 0
        return self._open[1]


def _open_pdf(path: Path) -> Any:
    import pypdfium2 as pdfium

    try:
        return pdfium.PdfDocument(path)
    except pdfium.PdfiumError as error:
        is_locked = error.err_code == pdfium.raw.FPDF_ERR_PASSWORD
        raise Unreadable("locked" if is_locked else "damaged") from None


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except UnidentifiedImageError:
        raise Unreadable("not_a_picture") from None
    except Image.DecompressionBombError:
        raise Unreadable("oversized", MAX_MEGAPIXELS) from None
    except (*_DAMAGE, struct.error):
        raise Unreadable("damaged") from None


def _count_frames(image: Image.Image) -> int:
    """A file that was cut short still has its first pages. The last one counted is damaged."""
    count = 1
    while True:
        try:
            image.seek(count)
        except EOFError:
            return count
        except _DAMAGE:
            return count + 1
        count += 1


def _check_size(size: tuple[int, int], megapixels: int = MAX_MEGAPIXELS) -> None:
    if size[0] * size[1] > megapixels * 1e6:
        raise Unreadable("oversized", megapixels)


def _only_jpeg(page: Any) -> bytes | None:
    """The JPEG that is all of a page, as in most scans. Pillow reads it five times as fast."""
    from pypdfium2 import raw

    shown = []
    for part in page.get_objects():
        if part.type == raw.FPDF_PAGEOBJ_IMAGE:
            _check_size(part.get_px_size())
        # A scanner's recognised text is invisible.
        if raw.FPDFTextObj_GetTextRenderMode(part) != raw.FPDF_TEXTRENDERMODE_INVISIBLE:
            shown.append(part)
    if (
        len(shown) != 1
        or shown[0].type != raw.FPDF_PAGEOBJ_IMAGE
        or raw.FPDFPage_GetAnnotCount(page)
    ):
        return None
    if shown[0].get_filters(skip_simple=True) != ["DCTDecode"]:
        return None
    jpeg = bytes(shown[0].get_data(decode_simple=True))
    try:
        with Image.open(BytesIO(jpeg), formats=["JPEG"]) as image:
            return None if image.mode == "CMYK" else jpeg  # Only the PDF says if it is inverted.
    except UnidentifiedImageError:
        raise Unreadable("damaged") from None


def _grey_jpeg(source: Path | BytesIO, side: int) -> Image.Image:
    """Not by `Image.open`, which goes by the full size, and refuses the largest photos."""
    with JpegImagePlugin.JpegImageFile(source) as image:
        # A progressive one is held whole while it is decoded, however small it comes out.
        is_whole = "progressive" in image.info
        _check_size(image.size, MAX_MEGAPIXELS if is_whole else MAX_JPEG_MEGAPIXELS)
        shrink = max(max(image.size) // side, 1)
        image.draft(None, (max(image.width // shrink, 1), max(image.height // shrink, 1)))
        return _grey(image, side)


def _grey(image: Image.Image, side: int) -> Image.Image:
    """The darkest of red, green and blue, in which ink of any colour shows."""
    _check_size(image.size)
    with _LOCK if image.width * image.height > _LARGE else nullcontext():
        if image.mode.startswith(("I", "F")):
            levels = np.asarray(image)
            grey = np.empty(levels.shape, np.uint8)
            np.multiply(levels, 255 / (levels.max() or 1), out=grey, casting="unsafe")
            image = Image.fromarray(grey)
        elif image.has_transparency_data:
            image = image if image.mode in ("RGBA", "LA") else image.convert("RGBA")
        elif image.mode not in ("L", "RGB"):
            image = image.convert("L" if image.mode == "1" else "RGB")
        bands = list(image.reduce(max(max(image.size) // side, 1)).split())
    clear = [ImageChops.invert(bands.pop())] if image.mode.endswith("A") else []
    return reduce(ImageChops.screen, clear, reduce(ImageChops.darker, bands))

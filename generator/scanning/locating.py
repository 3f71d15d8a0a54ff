"""Finds the sheets in a picture by their corner codes, and straightens them.

A page is read with one corner code missing, but not with two.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice, product, starmap
from typing import Any, NamedTuple

import numpy as np
import zxingcpp
from numpy.typing import NDArray
from PIL import Image, ImageFilter

from ..paper.answer_sheet import CODE_SIZE, CODES, HEIGHT, WIDTH, Rect, Stamp, read_stamp
from .model import Box

Array = NDArray[Any]

SCALE = 4  # pixels to a millimetre, in a straightened picture
MARGIN = 8  # millimetres of it around the sheet's frame
SIZE = (round((WIDTH + 2 * MARGIN) * SCALE), round((HEIGHT + 2 * MARGIN) * SCALE))

_CORNERS = np.array([[(0, 0), (1, 0), (1, 1), (0, 1)]]) * CODE_SIZE + [[box[:2]] for box in CODES]
_AS_SEEN, _MIRRORED = [0, 1, 2, 3], [0, 3, 2, 1]  # orders of a code's corners
_MISFIT = 2.5  # millimetres by which a bent sheet's codes may miss a flat one's
_WIDEST_MARK = 9  # millimetres. Anything dark that is wider both ways is taken for a shadow.
_WHITE = 225
_DEEPEST_SHADOW = 0.4  # of the brightest paper. What is darker is a thing, and is shown as dark.
_MOST_TRIES = 1296  # ways to take one code for each corner: six sheets that are all alike


class Code(NamedTuple):
    stamp: Stamp
    points: Array  # Its four corners in the picture, clockwise from its own top left.


class Found(NamedTuple):
    """One sheet's codes. With fewer than three, `to_picture` is only good close to them."""

    codes: tuple[Code, ...]
    to_picture: Array  # The homography from millimetres on the sheet.
    misfit: float

    @property
    def stamp(self) -> Stamp:
        return self.codes[0].stamp._replace(corner=0)

    @property
    def resolution(self) -> float:
        """In pixels to a millimetre, along the sides of the codes."""
        sides = [np.diff(code.points, axis=0) for code in self.codes]
        return float(np.linalg.norm(sides, axis=2).mean()) / CODE_SIZE

    @property
    def is_mirrored(self) -> bool:
        return bool(np.linalg.det(self.to_picture) < 0)


class Straightened(NamedTuple):
    picture: Image.Image
    darkness: Array  # 0 for the paper nearby, and about 1 for the black of the codes.
    paper: Array  # How bright the paper is, at half the scale.
    contrast: float  # The darkness of that black, before it was made 1.

    def evenly_lit(self) -> Image.Image:
        """For people to look at: white paper, where a photo has grey and shadows."""
        if (self.paper > _WHITE).mean() > 0.95:  # A scan, as a rule.
            return self.picture
        lit = np.maximum(self.paper, np.float32(_DEEPEST_SHADOW * self.paper.max() + 1))
        gain = (255 / lit).repeat(2, 0).repeat(2, 1)
        gain *= np.asarray(self.picture)
        return Image.fromarray(gain.clip(max=255, out=gain).astype(np.uint8))


def pixels(millimetres: Any) -> Array:
    """Where points of the sheet are in its straightened picture, if it lay flat."""
    return (np.asarray(millimetres, np.float64) + MARGIN) * SCALE


def pixel_box(box: Rect, shift: Any = (0, 0)) -> Box:
    x, y = (box.x + MARGIN) * SCALE + shift[0], (box.y + MARGIN) * SCALE + shift[1]
    right, bottom = x + box.width * SCALE, y + box.height * SCALE
    return (
        max(round(x), 0),
        max(round(y), 0),
        min(round(right), SIZE[0]),
        min(round(bottom), SIZE[1]),
    )


def find_sheets(picture: Image.Image) -> list[Found]:
    """Those with the most codes first."""
    codes = _read_codes(picture) or _read_codes(_sharpened(picture))
    found = _grouped(codes)
    more = [code for sheet in found for code in _missing_codes(picture, sheet)]
    return _grouped(codes + more) if more else found


def straighten(picture: Image.Image, sheet: Found) -> Straightened:
    to_picture = sheet.to_picture
    if (shrink := int(sheet.resolution / SCALE / 1.5 + 0.8)) > 1:  # Or thin lines could be missed.
        picture, to_picture = picture.reduce(shrink), np.diag([1, 1, shrink]) @ to_picture
    picture = _view(picture, to_picture, Rect(0, 0, WIDTH, HEIGHT).grown(MARGIN))
    paper = paper_brightness(picture.reduce(2), _WIDEST_MARK * SCALE // 2).clip(16)
    around = np.asarray(Image.fromarray(paper).resize(SIZE, Image.Resampling.BILINEAR))
    darkness = np.subtract(around, np.asarray(picture), dtype=np.float32)
    darkness /= around
    boxes = [pixel_box(CODES[code.stamp.corner]) for code in sheet.codes]
    inside = [darkness[top:bottom:2, left:right:2].ravel() for left, top, right, bottom in boxes]
    contrast = float(np.percentile(np.concatenate(inside), 90))
    darkness /= max(contrast, 0.3)
    return Straightened(picture, darkness, paper, contrast)


def paper_brightness(picture: Image.Image, widest_mark: int) -> Array:
    """The picture without its print and marks. Shadows stay, with their edges where they were."""
    levels = np.asarray(picture.filter(ImageFilter.BoxBlur(1)))
    for extreme in (np.maximum, np.minimum):
        for axis in (0, 1):
            levels = spread(levels, widest_mark // 2, axis, extreme)
    return levels


def spread(values: Array, reach: int, axis: int, extreme: Any = np.maximum) -> Array:
    """The largest value within `reach` places along an axis."""
    values = values.swapaxes(0, axis)
    values = np.concatenate([values[:1].repeat(reach, 0), values, values[-1:].repeat(reach, 0)])
    covered = 1
    while step := min(covered, 2 * reach + 1 - covered):
        values, covered = extreme(values[step:], values[:-step]), covered + step
    return values.swapaxes(0, axis)


def _read_codes(picture: Image.Image, **options: Any) -> list[Code]:
    codes = []
    formats: Any = zxingcpp.BarcodeFormat.QRCode
    for one in zxingcpp.read_barcodes(np.asarray(picture), formats, try_invert=False, **options):
        if stamp := read_stamp(one.text):
            at = one.position
            corners = (at.top_left, at.top_right, at.bottom_right, at.bottom_left)
            codes.append(Code(stamp, np.array([(point.x, point.y) for point in corners], float)))
    return codes


def _sharpened(picture: Image.Image, radius: float = 2) -> Image.Image:
    return picture.filter(ImageFilter.UnsharpMask(radius, 200, 0))


def _missing_codes(picture: Image.Image, sheet: Found) -> Iterator[Code]:
    """Looks again where they should be, enlarged. That reads most blurred and blotted codes."""
    for corner in {0, 1, 2, 3} - {code.stamp.corner for code in sheet.codes}:
        area = CODES[corner].grown(8 if len(sheet.codes) > 2 else 24)
        scale = 2 * SCALE
        view = _view(picture, sheet.to_picture, area, scale, Image.Resampling.BICUBIC)
        for attempt in _retouched(view):
            codes = _read_codes(attempt, try_downscale=False)
            if code := next(
                (c for c in codes if c.stamp == sheet.stamp._replace(corner=corner)), None
            ):
                points = _mapped(sheet.to_picture, code.points / scale + area[:2])
                yield Code(code.stamp, points[_MIRRORED if sheet.is_mirrored else _AS_SEEN])
                break


def _retouched(view: Image.Image) -> Iterator[Image.Image]:
    yield (sharp := _sharpened(view, 5))
    yield view
    yield sharp.filter(ImageFilter.MaxFilter(3))  # A dark copy has thickened the black.
    yield view.filter(ImageFilter.MinFilter(3))  # A light one has thinned it.


def _grouped(codes: list[Code]) -> list[Found]:
    """Copies of one unnamed sheet have the same codes, so only their places tell them apart."""
    by_stamp: dict[Stamp, list[Code]] = defaultdict(list)
    for code in codes:
        same = by_stamp[code.stamp._replace(corner=0)]
        if all(np.abs(code.points - other.points).max() > 8 for other in same):
            same.append(code)
    found = []
    for left in by_stamp.values():
        while left:
            found.append(best := _best_sheet(left))
            left = [code for code in left if all(code is not used for used in best.codes)]
    return sorted(found, key=lambda sheet: -len(sheet.codes))


def _best_sheet(codes: list[Code]) -> Found:
    at = [[code for code in codes if code.stamp.corner == corner] for corner in range(4)]
    for count in (4, 3, 2):
        ways = product(*[[*some, None] for some in at])
        chosen = (some for way in ways if len(some := tuple(filter(None, way))) == count)
        tries = product(islice(chosen, _MOST_TRIES), (_AS_SEEN, _MIRRORED))
        best = min(starmap(_fitted, tries), key=lambda sheet: sheet.misfit, default=None)
        if best and best.misfit < _MISFIT:
            return best
    return _fitted((codes[0],), _AS_SEEN)


def _fitted(codes: tuple[Code, ...], order: list[int]) -> Found:
    """Fitted from the picture to the sheet, so that errors are in millimetres."""
    seen = np.concatenate([code.points[order] for code in codes])
    meant = np.concatenate([_CORNERS[code.stamp.corner] for code in codes])
    middle, size = seen.mean(0), seen.std(0).max()
    to_unit = np.array([[1, 0, -middle[0]], [0, 1, -middle[1]], [0, 0, size]]) / size
    unit = np.column_stack([_mapped(to_unit, seen), np.ones(len(seen))])
    equations = np.zeros((len(seen), 2, 8))
    equations[:, 0, :3] = equations[:, 1, 3:6] = unit
    if len(codes) > 2:  # Fewer say too little about perspective.
        equations[:, :, 6:] = -meant[:, :, None] * unit[:, None, :2]
    terms = np.linalg.lstsq(equations.reshape(-1, 8), meant.ravel())[0]
    to_sheet = np.append(terms, 1).reshape(3, 3) @ to_unit
    misfit = np.linalg.norm(_mapped(to_sheet, seen) - meant, axis=1).mean()
    return Found(codes, np.linalg.pinv(to_sheet), float(misfit))


def _mapped(homography: Array, points: Array) -> Array:
    mapped: Array = points @ homography[:, :2].T + homography[:, 2]
    return mapped[:, :2] / mapped[:, 2:]


def _view(
    picture: Image.Image,
    to_picture: Array,
    area: Rect,
    scale: int = SCALE,
    resampling: Image.Resampling = Image.Resampling.BILINEAR,
) -> Image.Image:
    """That area of the sheet, upright. What lies outside the picture is white."""
    whole = to_picture @ np.array([[1 / scale, 0, area.x], [0, 1 / scale, area.y], [0, 0, 1]])
    size = round(area.width * scale), round(area.height * scale)
    terms = tuple((whole / whole[2, 2]).ravel()[:8])
    return picture.transform(size, Image.Transform.PERSPECTIVE, terms, resampling, fillcolor=255)

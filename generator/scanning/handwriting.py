"""Whether an answer was written in its box, or elsewhere. What it says is for a person to read."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ..figures.glyph_widths import text_width
from ..paper.answer_sheet import LABEL_WIDTH, TYPE_SIZE, Rect, Row, SheetPage, Writing
from .locating import SCALE, Array, Straightened, pixel_box
from .model import AnswerReading

Shift = tuple[float, float]  # in pixels, from where a thing would be on a flat sheet

_REACH = 6 * SCALE  # How far a bent sheet may have moved a box.
_STRIP = 8 * SCALE  # A side is followed in pieces of this length.
_CLEAR = 5  # pixels inside a side, which its own line may darken
_LEAST_INK = 11  # pixels: a thin stroke of 2 mm
_LEAST_FIGURE = 20  # Likewise, a figure. Outside a box, less may be a slip of the pen.
_UNEVEN = 1.55  # The darkest 3 mm of printed words have less than this times the usual ink.
_NEAR = 12  # millimetres from an empty box, within which writing may be its answer
_OFF_PRINT = 1.8  # millimetres that print may be from its place, with its blur
# The room that "Write it in its box" takes, with its blur, in either language.
_POINTER = (22.5, 3.9)


class Inspected(NamedTuple):
    is_visible: bool
    has_ink: bool = False
    shift: Shift = (0, 0)


def read_writing(page: Straightened, meant: SheetPage, writing: Writing) -> AnswerReading:
    fields = [inspect(page, field) for field in writing.fields]
    has_ink, shift = any(field.has_ink for field in fields), fields[0].shift
    if not all(field.is_visible for field in fields):
        box = pixel_box(writing.box.grown(7), shift)
        return AnswerReading(writing.question, box, doubt="hidden", has_ink=has_ink)
    if not has_ink and any(
        _has_ink_near(page, meant, writing, field, found.shift)
        for field, found in zip(writing.fields, fields, strict=True)
    ):
        box = pixel_box(writing.box.grown(_NEAR), shift)
        return AnswerReading(writing.question, box, doubt="outside")
    box = pixel_box(writing.box.grown(2.5), shift)
    return AnswerReading(writing.question, box, has_ink=has_ink)


def read_pointer(page: Straightened, row: Row, shift: Shift) -> AnswerReading | None:
    """A doubt, if the student wrote in the row that only points to the answer's box."""
    x, y, width, height = row.box
    area = Rect(x + LABEL_WIDTH + _OFF_PRINT, y, width - LABEL_WIDTH - 2 * _OFF_PRINT, height)
    across, down = area.width - _POINTER[0], area.height - _POINTER[1]
    words = Rect(area.x + across / 2, area.y + down / 2, *_POINTER)
    is_overwritten = _is_uneven(page.darkness[_slices(words.grown(0.2), shift)])
    if not is_overwritten and _ink_outside(page, area, [words], shift) < _LEAST_INK:
        return None
    return AnswerReading(row.position, pixel_box(row.box.grown(2.5), shift), doubt="outside")


def inspect(page: Straightened, field: Rect) -> Inspected:
    left, top, right, bottom = pixel_box(field)
    width, height = right - left, bottom - top
    dark = page.darkness[top - _REACH : bottom + _REACH, left - _REACH : right + _REACH]
    level = _sides(dark, height, 2 * _REACH, width)
    if level is None:
        return Inspected(False)
    upper, lower = level
    upright = _sides(dark.T, width, int(upper.max()) + 2, int(lower.min()) - 2)
    if upright is None:
        return Inspected(False)
    first, last = upright
    y, x = np.ogrid[: dark.shape[0], : dark.shape[1]]
    is_inside = (y > upper + _CLEAR) & (y < lower - _CLEAR)
    is_inside &= (x > first[:, None] + _CLEAR) & (x < last[:, None] - _CLEAR)
    inside = dark[is_inside]
    if not inside.size:
        return Inspected(False)
    has_ink = _densest(is_inside & (dark > _ink_level(inside))) >= _LEAST_INK
    light = page.paper[top // 2 : bottom // 2, left // 2 : right // 2]
    has_glare = light.max() > 250 and light.min() < 225
    shift = float(first.mean()) - _REACH, float(upper.mean()) - _REACH
    return Inspected(bool(has_ink or not has_glare), has_ink, shift)


def _has_ink_near(
    page: Straightened, meant: SheetPage, writing: Writing, field: Rect, shift: Shift
) -> bool:
    """Beside its caption, or on the free paper around it. Others' boxes are theirs."""
    if field.width == meant.room.width:  # Sentences have no other room to go to.
        return False
    printed = [block.frame for block in meant.blocks]
    printed += [other.box for other in meant.writings if other is not writing]
    for caption, (x, y, width, height) in zip(writing.captions, writing.fields, strict=True):
        words = Rect(x, y - TYPE_SIZE - 1, min(text_width(caption) * TYPE_SIZE, width), TYPE_SIZE)
        printed += [words, Rect(x, y, width, height)]
    area = field.grown(_NEAR).within(meant.room)
    kept_off = [one.grown(_OFF_PRINT) for one in printed]
    return _ink_outside(page, area, kept_off, shift) >= _LEAST_FIGURE


def _ink_outside(page: Straightened, area: Rect, printed: Iterable[Rect], shift: Shift) -> int:
    """The densest ink in the area, but for what is printed there."""
    is_free = np.zeros(page.darkness.shape, bool)
    is_free[place := _slices(area, shift)] = True
    for one in printed:
        is_free[_slices(one, shift)] = False
    dark, is_free = page.darkness[place], is_free[place]
    return _densest(is_free & (dark > _ink_level(dark[is_free]))) if is_free.any() else 0


def _is_uneven(darkness: Array) -> bool:
    """A line of print has much the same ink all along. Figures written over it add to a part."""
    along = np.convolve(darkness.sum(0), np.ones(3 * SCALE), "valid")
    return bool(along.max() > _UNEVEN * np.percentile(along, 35) + _LEAST_INK / 3)


def _slices(area: Rect, shift: Shift) -> tuple[slice, slice]:
    left, top, right, bottom = pixel_box(area, shift)
    return slice(top, bottom), slice(left, right)


def _ink_level(darkness: Array) -> float:
    """What is darker than this stands out from the grain of that paper."""
    low, paper = np.percentile(darkness[::7], (16, 50))
    return float(paper + 0.08 + 4 * (paper - low))


def _densest(is_ink: Array) -> int:
    """The most pixels of ink in any square of 4 mm. A stroke has more than a speck of toner."""
    for _ in range(2):
        cells = np.add.reduceat(is_ink, np.arange(0, len(is_ink), 2 * SCALE), dtype=np.int16)
        is_ink = (cells[1:] + cells[:-1]).T
    return int(is_ink.max())


def _sides(dark: Array, apart: int, start: int, stop: int) -> tuple[Array, Array] | None:
    """The rows of two lines about that far apart, at each column. They span `start` to `stop`."""
    if stop <= start:
        return None
    cuts = np.linspace(start, stop, max((stop - start) // _STRIP, 1) + 1).astype(int)
    strips = np.add.reduceat(dark[:, :stop], cuts[:-1], axis=1) / np.diff(cuts)
    span = 2 * _REACH
    first, second = strips[:span, None], strips[None, apart : apart + span]
    # Of the pairs of lines, take the one that is most nearly as far apart as they were printed.
    places = np.arange(span)
    strain = np.abs(places[:, None] - places)[..., None] / (4 + apart / 12)
    both = np.minimum(first, second)
    scores = np.where(strain <= 1, np.minimum(both, 0.7 * both.max()) * (1 - strain / 3), 0)
    scores = scores.reshape(span * span, -1)
    strength = scores.max(0)
    if strength.min() < min(max(0.4 * strength.max(), 0.06), 0.15):
        return None
    upper, lower = np.divmod(scores.argmax(0), span)
    middles, columns = (cuts[1:] + cuts[:-1]) / 2, np.arange(dark.shape[1])
    return np.interp(columns, middles, upper), np.interp(columns, middles, lower + apart)

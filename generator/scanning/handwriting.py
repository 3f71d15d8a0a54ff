"""Whether a box to write in holds any ink. The writing itself is for a person to read."""

from typing import NamedTuple

import numpy as np

from ..paper.answer_sheet import Rect
from .locating import SCALE, Array, Straightened, pixel_box

_REACH = 6 * SCALE  # How far a bent sheet may have moved a box.
_STRIP = 8 * SCALE  # A side is followed in pieces of this length.
_CLEAR = 5  # pixels inside a side, which its own line may darken
_LEAST_INK = 11  # pixels: a thin stroke of 2 mm


class Inspected(NamedTuple):
    is_visible: bool
    has_ink: bool = False
    shift: tuple[float, float] = (0, 0)  # in pixels, from where it would be on a flat sheet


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
    low, paper = np.percentile(inside[::7], (16, 50))
    has_ink = _densest(is_inside & (dark > paper + 0.08 + 4 * (paper - low))) >= _LEAST_INK
    light = page.paper[top // 2 : bottom // 2, left // 2 : right // 2]
    has_glare = light.max() > 250 and light.min() < 225
    shift = float(first.mean()) - _REACH, float(upper.mean()) - _REACH
    return Inspected(bool(has_ink or not has_glare), has_ink, shift)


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

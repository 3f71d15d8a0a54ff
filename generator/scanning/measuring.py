"""What ink there is in and around each bubble, beside what the page's empty bubbles have."""

from functools import cache
from typing import NamedTuple

import numpy as np

from ..paper.answer_sheet import PITCH_X, PITCH_Y
from .aligning import outline
from .locating import SCALE, SIZE, Array, spread

_RAYS = 48
_ANGLES = np.arange(_RAYS) * 2 * np.pi / _RAYS
_ACROSS, _DOWN = np.cos(_ANGLES), np.sin(_ANGLES)
_OUTLINES = np.array([[outline(_ANGLES, is_square)] for is_square in (False, True)])
_INSIDE = 1.7  # millimetres from the centre, which stays clear of the outline
_LETTER = 1.3  # Likewise, the reach of its letter.
_ON_LINE = np.array([-0.5, -0.25, 0, 0.25, 0.5])  # millimetres beyond the outline
_BEYOND = np.array([0.72, 0.97, 1.22, 1.47])
_EDGE = 5 * SCALE


class Ink(NamedTuple):
    """One bubble. Darkness runs from 0 for paper to 1 for black."""

    is_visible: bool  # Whether its outline is all there, on clean paper.
    tone: float  # The mean darkness that has been added inside.
    excess: float  # The same, counting only what is darker than any empty bubble there.
    peak: float  # The darkness of the darkest twentieth of that.
    outer_peak: float  # The same, away from the letter, where a tick goes and a dot does not.
    cover: float  # The share of the inside that is at least half as dark as the peak.
    rim: float  # The darkness along the outline, as a multiple of an empty bubble's.
    around: float  # The share of directions in which there is ink outside.
    circle: float  # The same, counting too where ink thickens the outline.
    spikes: float  # The length in millimetres of the strokes that stick out of it.
    is_ruled: bool  # Whether one straight line goes right through it, as a scanner's streak does.
    smudge: float  # The darkness of the cleanest quarter of the inside.
    boldness: float  # How much darker it is than others with its letter, in their usual spreads.


def measure(darkness: Array, centres: Array, squares: Array, letters: Array) -> list[Ink]:
    """`letters` has the same number for bubbles that have the same letter printed in them."""
    x, y = np.floor(centres).astype(int).clip(_EDGE, np.array(SIZE) - _EDGE - 1).T
    at, flat = y * SIZE[0] + x, darkness.ravel()
    inside = flat.take(at[:, None] + _inside_offsets())
    rayed = flat.take(at[:, None, None] + _ray_offsets()[squares])
    # The paper is not quite 0, because of noise and of the halo that phones add around lines.
    paper = np.sort(rayed[:, len(_ON_LINE) :].min(1), axis=1)[:, _RAYS // 4]
    usual_paper = np.median(paper)
    base = paper.clip(usual_paper - 0.04, usual_paper + 0.04)
    inside -= base[:, None]
    rayed -= base[:, None, None]
    line, beyond = rayed[:, : len(_ON_LINE)], rayed[:, len(_ON_LINE) :]

    tones, outside = inside.mean(1), rayed.sum(1)
    is_empty = tones <= np.percentile(tones, 15) * 1.4 + 0.025
    lightest = np.percentile(outside.mean(1)[is_empty], 30)
    is_empty &= outside.mean(1) <= lightest + 0.3 * abs(lightest)
    empty = inside[is_empty].mean(0)
    boldness = _boldness(tones, letters)
    noise = float(np.median(beyond[is_empty, -1].std(1)))
    # Letters differ, and so does their place within a pixel.
    limit = np.percentile(inside[is_empty], 90, axis=0)[_letter_neighbours()].max(1) + 0.04 + noise
    excess, tones = (inside - limit).clip(0), tones - empty.mean()
    darkest = line.max(1)
    usual_line = float(np.median(darkest[is_empty]))
    on_letter = _is_on_letter()
    is_letter = _is_only_letter(inside, is_empty, usual_line)
    is_letter &= excess[:, ~on_letter].sum(1) < 0.15
    excess[is_letter], tones[is_letter] = 0, 0
    added = np.where(excess > 0, inside - empty, 0)
    peak = np.sort(added, axis=1)[:, -added.shape[1] // 20 :].mean(1)
    cover = (inside - empty / 2 > np.maximum(peak / 2, 0.08)[:, None]).mean(1)

    sectors = np.sort(darkest.reshape(len(at), -1, 4).max(2), axis=1)
    is_visible = (sectors[:, 1] > 0.4 * usual_line) & (paper < usual_paper + 0.3)
    is_visible &= usual_line > 0.08 + 2 * noise and empty.mean() < 0.75 * usual_line
    is_visible &= (centres > _EDGE).all(1) & (centres < np.array(SIZE) - _EDGE).all(1)
    rims = line.mean((1, 2))

    blur = np.percentile(beyond[is_empty][::3], 97, axis=(0, 2))
    is_inked = beyond > (blur + 0.1 + noise)[:, None]
    is_stroke = beyond > np.maximum(0.25 * peak, 0.1)[:, None, None]
    for step in range(1, len(_BEYOND)):  # Specks and the next bubble's mark are not attached.
        nearer = is_stroke[:, step - 1]
        is_stroke[:, step] &= nearer | np.roll(nearer, 1, 1) | np.roll(nearer, -1, 1)
    is_stroke &= is_inked
    # Something that lies on the sheet darkens a wide arc, all the way out.
    is_visible &= ~spread(np.tile(beyond.min(1) > 0.2, 2), 4, 1, np.minimum)[:, 4:-4].any(1)
    spikes = _spikes((is_stroke * _ray_reaches()[squares, len(_ON_LINE) :]).max(1))
    columns = (
        is_visible,
        tones,
        excess.mean(1),
        peak,
        np.sort(added[:, ~on_letter], axis=1)[:, -3:].mean(1),
        cover,
        rims / max(np.median(rims[is_empty]), 0.01),
        is_inked.any(1).mean(1),
        (outside > 1.35 * np.median(outside[is_empty]) + 0.15).mean(1),
        np.maximum(spikes, 2 * _BEYOND[1] * _is_slashed(is_inked)),
        _is_ruled(is_stroke),
        np.sort(inside - empty, axis=1)[:, len(empty) // 4],
        boldness,
    )
    return list(map(Ink, *[column.tolist() for column in columns]))


def _boldness(tones: Array, letters: Array) -> Array:
    """Where a scan in black and white drops a light fill, it leaves the letter under it bolder."""
    added = np.zeros_like(tones)
    is_unfilled = tones < np.percentile(tones, 15) + 0.2
    for letter in np.unique(letters):
        if len(others := tones[is_unfilled & (letters == letter)]) > 5:
            added[letters == letter] = tones[letters == letter] - np.median(others)
    return np.asarray(added / max(1.5 * np.median(np.abs(added[is_unfilled])), 0.008))


def _is_only_letter(inside: Array, is_empty: Array, usual_line: float) -> Array:
    """Which bubbles hold nothing but their printed letter.

    A copier keeps more of one letter than of another, and in black and white it may drop most.
    """
    tones, darkest = inside.mean(1), inside.max(1)
    usual_darkest = np.percentile(inside[is_empty][:, _is_on_letter()].max(1), 90)
    is_usual = (tones < 1.55 * tones[is_empty].mean() + 0.015) & (
        darkest < 1.2 * usual_darkest + 0.03
    )
    return np.asarray(is_usual | (tones < 0.1 * usual_line) & (darkest < 1.15 * usual_line))


def _spikes(reach: Array) -> Array:
    """`reach` is how far outside there is ink, on each ray. A blot's is much the same nearby."""
    near, far = (np.maximum(np.roll(reach, by, 1), np.roll(reach, -by, 1)) for by in (3, 5))
    height = reach - np.minimum(near, far)
    sectors = np.where(height > 0.4, height, 0).reshape(len(reach), 12, -1).max(2)
    # A short one may be a slip of the hand, unless it has another on the far side.
    facing = np.max([np.roll(sectors, turn, 1) for turn in range(4, 9)], axis=0)
    is_meant = (sectors + facing > 1.6) | (sectors > 1.1)
    return np.asarray(np.where(is_meant, sectors, 0).sum(1))


def _is_slashed(is_inked: Array) -> Array:
    """Narrow ink, well outside, on opposite sides. A thin slash may not show all the way there."""
    is_far = is_inked[:, 1:].any(1)
    is_tip = is_far & ~np.roll(is_far, 3, 1) & ~np.roll(is_far, -3, 1)
    return np.asarray((is_tip & spread(np.roll(is_tip, _RAYS // 2, 1), 3, 1)).any(1))


def _is_ruled(is_stroke: Array) -> Array:
    leaves, goes_far = is_stroke.any(1), is_stroke[:, -1]
    exits = (leaves & ~np.roll(leaves, 1, 1)).sum(1)
    facing = np.any([np.roll(goes_far, turn, 1) for turn in range(17, _RAYS // 2 + 1)], axis=0)
    return np.asarray((exits == 2) & (goes_far & facing).any(1))


@cache
def _inside_offsets() -> Array:
    y, x = np.mgrid[-_EDGE : _EDGE + 1, -_EDGE : _EDGE + 1]
    return np.asarray((y * SIZE[0] + x)[np.hypot(x, y) <= _INSIDE * SCALE])


@cache
def _is_on_letter() -> Array:
    y, x = np.divmod(_inside_offsets() + _EDGE, SIZE[0])
    return np.asarray(np.hypot(x - _EDGE, y) <= _LETTER * SCALE)


@cache
def _letter_neighbours() -> Array:
    """For each pixel inside: itself and, where a letter may be, the four beside it."""
    offsets = _inside_offsets()
    steps = np.array([0, -1, 1, -SIZE[0], SIZE[0]]) * _is_on_letter()[:, None]
    return np.asarray(np.searchsorted(offsets, offsets[:, None] + steps))


@cache
def _ray_reaches() -> Array:
    """How far beyond the outline each point of each ray is, for a round and a square bubble.

    The rays stop short of the next bubbles and of the frame.
    """
    room = np.minimum((PITCH_X - 3) / np.abs(_ACROSS), (PITCH_Y - 3) / np.abs(_DOWN).clip(1e-9))
    wanted = np.concatenate([_ON_LINE, _BEYOND])[:, None]
    return np.asarray(np.minimum(wanted, room - _OUTLINES), np.float32)


@cache
def _ray_offsets() -> Array:
    radii = (_OUTLINES + _ray_reaches()) * SCALE
    return np.asarray(np.rint(radii * _DOWN) * SIZE[0] + np.rint(radii * _ACROSS), int)

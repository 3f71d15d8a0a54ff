"""Finds the printed bubbles in a straightened picture, where curl and stretch have moved them.

Bubbles repeat, so a block that is placed one row or column off still matches well. It is accepted
only if the bubbles along all four of its sides are there, its frame is where they imply, and it
agrees with its neighbours.
"""

from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..paper.answer_sheet import BUBBLE, PITCH_X, PITCH_Y, SQUARE, Block, Rect
from .locating import SCALE, Array, pixels, spread

_STEP = 2  # The search is in a picture that is this many times smaller.
_PER_MM = SCALE // _STEP
_FAR, _NEAR = 7 * _PER_MM, 3 * _PER_MM  # How far a block is looked for. A small one may not go far.
_PAD = 16 * _PER_MM
_STRETCHES = sorted(product((0, -0.06, 0.06), repeat=2), key=lambda pair: np.abs(pair).sum())
_LEAST_LIKENESS = 500  # An outline that is black all round has 3,900.
# Across and down from a bubble's centre: points just inside its outline, and between it and others.
_INNER = np.array([(-2, -2), (2, -2), (2, 2), (-2, 2), (0, -3), (3, 0), (0, 3), (-3, 0)]).T
_OUTER = np.array([(x, y) for x in (-6, 6) for y in (-3, 3)]).T


def outline(angles: Array, is_square: bool) -> Array:
    """How far a bubble's printed line is from its centre, in millimetres."""
    if is_square:
        return np.asarray(SQUARE / 2 / np.maximum(np.abs(np.cos(angles)), np.abs(np.sin(angles))))
    return np.full_like(angles, BUBBLE / 2)


def find_bubbles(darkness: Array, blocks: Sequence[Block]) -> list[Array | None]:
    """For each block, its bubbles' centres in pixels; None if they were not found for certain."""
    shapes = {row.is_select_all for block in blocks for row in block.rows if row.centres}
    search = _Search(darkness, shapes)
    meant = [pixels([c for row in block.rows for c in row.centres]) / _STEP for block in blocks]
    moves: dict[int, Array] = {}
    # The largest first, since they are the surest. Those that fail get help from the rest.
    order = sorted(range(len(blocks)), key=lambda i: -len(meant[i]))
    for i in order * 2:
        if i in moves:
            continue
        rows = blocks[i].rows
        squares = np.array([row.is_select_all for row in rows for _ in row.centres], int)
        start = np.zeros(2)
        if moves:
            placed = np.concatenate([meant[j] for j in moves])
            nearest = np.abs(placed - meant[i].mean(0)).sum(1).argmin()
            start = np.concatenate(list(moves.values()))[nearest].clip(-_FAR, _FAR)
        reach = _FAR if sum(bool(row.centres) for row in rows) > 3 else _NEAR
        if (found := search.block(blocks[i].frame, meant[i], squares, start, reach)) is not None:
            moves[i] = found - meant[i]
    torn = _disagreeing(blocks, meant, moves)
    return [
        (meant[i] + moves[i]) * _STEP if i in moves and i not in torn else None
        for i in range(len(blocks))
    ]


def _disagreeing(blocks: Sequence[Block], meant: list[Array], moves: dict[int, Array]) -> set[int]:
    """Blocks that touch on the sheet, but were moved apart by more than paper allows."""
    torn = set()
    for upper, lower in product(moves, repeat=2):
        above, below = blocks[upper].frame, blocks[lower].frame
        if above.x == below.x and above.bottom == below.y:
            nearest = np.abs(meant[upper] - meant[lower][0]).sum(1).argmin()
            if np.abs(moves[upper][nearest] - moves[lower][0]).max() > PITCH_Y / 2 * _PER_MM:
                torn |= {upper, lower}
    return torn


class _Search:
    def __init__(self, darkness: Array, shapes: set[bool]) -> None:
        halved = darkness[::2] + darkness[1::2]
        self._dark = np.zeros(np.array(darkness.shape) // _STEP + 2 * _PAD, np.float32)
        np.add(halved[:, ::2], halved[:, 1::2], out=self._dark[_PAD:-_PAD, _PAD:-_PAD])
        self._dark /= 4
        # Capped, so that a filled bubble pulls no harder than an empty one.
        capped = (self._dark.clip(0, 0.35) * 700).astype(np.int16)
        # For round and for square bubbles: how much each place looks like the centre of one.
        self._likeness = np.zeros((2, *capped.shape), np.int16)
        for is_square in shapes:
            self._likeness[int(is_square)] = _likeness(capped, is_square)
        self._windows = {
            reach: sliding_window_view(self._likeness, (2 * reach + 1,) * 2, (1, 2))
            for reach in (1, 2, 3)
        }
        # The first, rough search forgives each bubble an error of a pixel.
        rough = np.zeros_like(self._likeness)
        for shape in map(int, shapes):
            rough[shape] = spread(spread(self._likeness[shape].clip(0), 1, 0), 1, 1)
        for reach in (_NEAR, _FAR):
            self._windows[reach] = sliding_window_view(rough, (2 * reach + 1,) * 2, (1, 2))

    def block(
        self, frame: Rect, meant: Array, squares: Array, start: Array, reach: int
    ) -> Array | None:
        centred = meant - meant.mean(0)
        for guess in self._guesses(meant + start, centred, squares, reach):
            found = self._fitted(guess, centred, squares)
            is_there = _is_evenly_spaced(found, meant) and self._is_there(found, meant, squares)
            if is_there and self._is_framed(found, meant, frame):
                return found
        return None

    def _around(self, centres: Array, squares: Array, reach: int) -> tuple[Array, Array]:
        """The likeness near each centre, and the place of each window's first value."""
        windows = self._windows[reach]
        first = np.floor(centres).astype(int) - reach
        x, y = (first + _PAD).clip(0, (windows.shape[2] - 1, windows.shape[1] - 1)).T
        return windows[squares, y, x], first + 0.5

    def _guesses(self, meant: Array, centred: Array, squares: Array, reach: int) -> Iterator[Array]:
        for stretch in _STRETCHES:
            stretched = meant + centred * stretch
            total = self._around(stretched, squares, reach)[0].sum(0)
            for _ in range(2):
                y, x = divmod(int(total.argmax()), len(total))
                yield stretched + np.array([x - reach, y - reach])
                total[max(y - 5, 0) : y + 6, max(x - 5, 0) : x + 6] = 0

    def _fitted(self, centres: Array, centred: Array, squares: Array) -> Array:
        """Moves the centres smoothly towards the best place near each, ignoring the odd ones."""
        x, y = centred.T / (15 * _PER_MM)
        terms = np.column_stack([np.ones(len(x)), x, y, x * y, x * x, y * y])
        stiffness = np.diag([1e-6, 0.02, 0.02, 0.15, 0.3, 0.15])
        for reach in (3, 2, 2) if len(x) > 25 else (3, 2):
            near, first = self._around(centres, squares, reach)
            best = near.max((1, 2)).clip(1)
            mass = (near - 0.6 * best[:, None, None]).clip(1e-6)
            steps = np.arange(2 * reach + 1)
            middle = np.column_stack([mass.sum(1) @ steps, mass.sum(2) @ steps])
            errors = first + middle / mass.sum((1, 2))[:, None] - centres
            weights = trust = (best / best.max()) ** 2
            for _ in range(2):
                weighted = terms.T * weights
                move = terms @ np.linalg.solve(weighted @ terms + stiffness, weighted @ errors)
                weights = trust / (1 + 2 * ((errors - move) ** 2).sum(1)) ** 2
            centres = centres + move
        return centres

    def _is_there(self, found: Array, meant: Array, squares: Array) -> bool:
        likeness = self._around(found, squares, 1)[0].max((1, 2))
        usual = np.sort(likeness)[len(likeness) * 3 // 4]
        is_seen = (likeness > max(0.33 * usual, _LEAST_LIKENESS)) | self._is_filled(found)
        across, down = meant.T
        is_last = ~((down == down[:, None]) & (across > across[:, None])).any(1)  # of its row
        sides = [down == down.min(), down == down.max(), across == across.min(), is_last]
        return all(some.mean() > 0.5 for some in [is_seen, *(is_seen[side] for side in sides)])

    def _is_framed(self, found: Array, meant: Array, frame: Rect) -> bool:
        """Whether the frame's top or bottom shows. It is looked for between columns of bubbles."""
        down = meant[:, 1]
        for row, line in zip(
            (down.min(), down.max()), pixels([frame.y, frame.bottom]), strict=True
        ):
            points = found[down == row] + np.array([PITCH_X / 2 * _PER_MM, line / _STEP - row])
            x, y = self._places(points)
            across = np.median(self._dark[y + np.arange(-3, 4), x], axis=0)
            if across.max() - max(across[0], across[-1]) > 0.07:
                return True
        return False

    def _places(self, points: Array) -> Array:
        """Their columns and rows in the padded picture, with room around each."""
        last = np.array(self._dark.shape[::-1]) - 7
        return np.asarray((points.astype(int) + _PAD).clip(6, last).T[..., None])

    def _is_filled(self, centres: Array) -> Array:
        x, y = self._places(centres)
        inside = self._dark[y + _INNER[1], x + _INNER[0]].mean(1)
        outside = self._dark[y + _OUTER[1], x + _OUTER[0]].mean(1)
        return np.asarray(inside > outside + 0.2)


def _is_evenly_spaced(found: Array, meant: Array) -> bool:
    """If not, the block was stretched to reach a row of the next one."""
    is_first = meant[:, 0] == meant[:, 0].min()
    stretch = np.diff(found[is_first, 1]) / np.diff(meant[is_first, 1]) - 1
    return bool((np.abs(stretch) < 0.12).all() and (np.abs(np.diff(stretch)) < 0.03).all())


def _likeness(dark: Array, is_square: bool) -> Array:
    """The darkness on the outline, less that just inside and outside it."""
    angles = (np.arange(16) + 0.5) * np.pi / 8
    edge, reach = outline(angles, is_square), 4 * _PER_MM
    height, width = np.array(dark.shape) - 2 * reach

    def total(radii: Array, chosen: Array) -> Array:
        points = np.rint(np.array([np.cos(angles), np.sin(angles)]) * radii * _PER_MM).astype(int)
        summed = np.zeros((height, width), np.int16)
        for x, y in points.T[chosen] + reach:
            summed += dark[y : y + height, x : x + width]
        return summed

    is_odd, is_slanting = np.arange(16) % 2 == 1, (np.arange(16) + 1) % 4 > 1
    # The space between four bubbles has their outlines at its slants, and nothing on its axes.
    on_line = 2 * np.minimum(total(edge, is_slanting), total(edge, ~is_slanting))
    return np.pad(on_line - total(edge - 0.9, is_odd) - total(edge + 0.9, ~is_odd), reach)

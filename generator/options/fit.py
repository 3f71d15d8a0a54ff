"""Finds the smallest penalties that hold every blind rule near chance."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from ..formula.chance import Chance
from ..formula.limits import time_limit

DRAWS = 800
CEILING = 0.258  # Chance is 0.25, and the four ranks cannot all be held at exactly that.
GOOD_ENOUGH = 0.025  # above a ceiling
EFFORTS = ((1, 4), (1, 10), (2, 6), (4, 6))  # (draws, sets of each), cheapest first
WORTH_MORE_EFFORT = 0.01
SOFTNESS = 0.002  # Where the ceilings cannot all be met, this shares out the excess.
SECONDS = 60

Array = NDArray[np.float64]


def fit(
    offers: Callable[[Chance, int], Sequence[tuple[object, tuple[float, ...]]]],
    shares: tuple[float, ...],
) -> tuple[int, int, tuple[float, ...]]:
    """The least effort that does the job, as draws and sets, and the penalties."""
    chance, most = Chance("fit"), max(sets for _, sets in EFFORTS)
    with time_limit(SECONDS):
        scores = np.array([[scores for _, scores in offers(chance, most)] for _ in range(DRAWS)])
    ceilings = np.array([CEILING] * (scores.shape[2] - len(shares)) + list(shares))
    least_excess = np.inf
    best: tuple[int, int, tuple[float, ...]] = (1, 1, ())
    for draws, sets in EFFORTS:
        rivals = [np.roll(scores[:, :sets], -shift, axis=0) for shift in range(draws)]
        excess, penalties = _ascend(np.concatenate(rivals, axis=1), ceilings)
        if excess < least_excess - WORTH_MORE_EFFORT:
            least_excess = excess
            best = draws, sets, tuple(round(float(penalty), 1) for penalty in penalties)
        if excess < GOOD_ENOUGH:
            break
    return best


def _ascend(groups: Array, ceilings: Array) -> tuple[float, Array]:
    """Accelerated gradient ascent on the dual of "choose as evenly as the ceilings allow"."""
    flat = groups.reshape(-1, groups.shape[2])
    spread = (groups - groups.mean(axis=1, keepdims=True)).reshape(flat.shape)
    curvature = np.linalg.eigvalsh(np.einsum("ij,ik->jk", spread, spread) / len(flat))[-1]
    penalties = ahead = np.zeros(len(ceilings))
    for turn in range(150):
        cost = np.einsum("ij,j->i", flat, ahead).reshape(groups.shape[:2])
        chosen = np.exp(cost.min(axis=1, keepdims=True) - cost)
        chosen /= chosen.sum(axis=1, keepdims=True) * len(groups)
        excess = np.einsum("i,ij->j", chosen.ravel(), flat) - ceilings
        moved = np.maximum(ahead + (excess - SOFTNESS * ahead) / (curvature + SOFTNESS), 0)
        penalties, ahead = moved, moved + turn / (turn + 4) * (moved - penalties)
    return float(excess.max()), penalties

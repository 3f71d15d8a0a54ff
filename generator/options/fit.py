"""Finds the smallest penalties that hold every blind rule near chance."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from ..formula.chance import Chance
from ..formula.limits import time_limit

DRAWS = 800
CEILING = 0.258  # Chance is 0.25, and the four ranks cannot all be held at exactly that.
GOOD_ENOUGH = 0.015  # above a ceiling
WORTH_MORE_DRAWS = 0.01
SOFTNESS = 0.002  # Where the ceilings cannot all be met, this shares out the excess.
SECONDS = 60

Array = NDArray[np.float64]


def fit(
    offers: Callable[[Chance], Sequence[tuple[object, tuple[float, ...]]]],
    shares: tuple[float, ...],
    efforts: tuple[int, ...],
) -> tuple[int, tuple[float, ...]]:
    """How many draws should compete, and the penalties. More draws help but cost time."""
    chance = Chance("fit")
    with time_limit(SECONDS):
        scores = np.array([[scores for _, scores in offers(chance)] for _ in range(DRAWS)])
    ceilings = np.array([CEILING] * (scores.shape[2] - len(shares)) + list(shares))
    best = (np.inf, 1, np.zeros(len(ceilings)))
    for draws in efforts:
        groups = np.concatenate([np.roll(scores, -shift, axis=0) for shift in range(draws)], axis=1)
        excess, penalties = _ascend(groups, ceilings)
        if excess < best[0] - WORTH_MORE_DRAWS:
            best = (excess, draws, penalties)
        if excess < GOOD_ENOUGH:
            break
    return best[1], tuple(round(float(penalty), 1) for penalty in best[2])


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

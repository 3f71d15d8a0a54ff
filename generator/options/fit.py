"""Finds the smallest penalties that hold every blind rule near chance."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

GOOD_ENOUGH = 0.02  # above a ceiling
CLOSE_ENOUGH = 0.005  # to stop improving the penalties
EFFORTS = ((1, 4), (1, 7), (1, 10), (2, 6), (3, 6), (4, 6))  # (draws, sets of each), cheapest first
MOST_SETS = max(sets for _, sets in EFFORTS)
WORTH_MORE_EFFORT = 0.012
FAR_ABOVE = 0.06  # So far above a ceiling, any gain is worth more effort.
SOFTNESS = 0.0007  # Where the ceilings cannot all be met, this shares out the excess.
_MOST_TURNS = 200

Array = NDArray[np.float64]
Indices = NDArray[np.intp]


class Fit(NamedTuple):
    draws: int
    sets: int
    penalties: tuple[float, ...]
    lead: float  # How far above chance the best rule scores.
    excess: float  # How far the worst of all the scores, shares too, passes its ceiling.


def fit(
    sample: Sequence[Sequence[tuple[float, ...]]],
    options: int,
    shares: tuple[float, ...],
    leeway: float,
) -> Fit:
    """The least effort that will do, and the penalties for it."""
    # By rule, set and draw, since a long last axis is quickest.
    scores = np.ascontiguousarray(np.array(sample, dtype=float).T)
    rules = len(scores) - len(shares)
    ceilings = np.array([1 / options + leeway] * rules + list(shares))
    fits = []
    for draws, sets in EFFORTS:
        excess, penalties = _solve(scores[:, :sets], draws, ceilings)
        lead = round(float(excess[:rules].max()) + leeway, 3)
        fits.append(Fit(draws, sets, tuple(penalties.tolist()), lead, float(excess.max())))
        if excess.max() <= GOOD_ENOUGH:
            return fits[-1]
    least = min(one.excess for one in fits)
    allowed = max(least, min(least + WORTH_MORE_EFFORT, FAR_ABOVE))
    return next(one for one in fits if one.excess <= allowed)


def _solve(scores: Array, draws: int, ceilings: Array) -> tuple[Array, Array]:
    """By how much each score passes its ceiling, and its penalty."""
    count = scores.shape[2]
    # Each column lists the draws that compete for one question: a draw, and those after it.
    rivals = (np.arange(draws)[:, None] + np.arange(count)) % count
    # A rule that cannot pass its ceiling, whatever is chosen, needs no penalty.
    excess = scores.max(axis=1)[:, rivals].max(axis=1).mean(axis=1) - ceilings
    penalties, live = np.zeros(len(ceilings)), excess > 0
    if live.any():
        excess[live], penalties[live] = _ascend(scores[live], rivals, ceilings[live])
    return excess, penalties


def _ascend(scores: Array, rivals: Indices, ceilings: Array) -> tuple[Array, Array]:
    """Accelerated gradient ascent on the dual of "choose as evenly as the ceilings allow"."""
    flat = scores.reshape(len(scores), -1)
    means = scores.mean(axis=1)[:, rivals].mean(axis=1)
    curvature = np.linalg.eigvalsh(_mean_products(flat) - _mean_products(means))[-1]

    def excess_with(penalties: Array) -> Array:
        chosen = _chosen(np.einsum("r,rsd->sd", penalties, scores), rivals)
        excess: Array = np.einsum("ri,i->r", flat, chosen.ravel()) - ceilings
        return excess

    penalties = ahead = np.zeros(len(ceilings))
    run = 0  # How many turns have gone the same way. Momentum grows with them.
    for _ in range(_MOST_TURNS):
        excess = excess_with(ahead)
        moved = np.maximum(ahead + (excess - SOFTNESS * ahead) / (curvature + SOFTNESS), 0)
        if (ahead - moved) @ (moved - penalties) > 0:  # It has overshot.
            run = 0
        penalties, ahead = moved, moved + run / (run + 4) * (moved - penalties)
        run += 1
        if excess.max() < CLOSE_ENOUGH:
            break
    penalties = penalties.round(1)
    return excess_with(penalties), penalties


def _mean_products(rows: Array) -> Array:
    """Of each row with each. Not `@`, whose threads cost more than they save at this size."""
    products: Array = np.einsum("ai,bi->ab", rows, rows) / rows.shape[1]
    return products


def _chosen(costs: Array, rivals: Indices) -> Array:
    """The share of all questions in which each set of each draw is chosen."""
    least = costs.min(axis=0)
    weights = np.exp(least - costs)  # Beside the best set of the same draw.
    totals = weights.sum(axis=0)
    best = least[rivals]
    wins = totals[rivals] * np.exp(best.min(axis=0) - best)
    wins /= wins.sum(axis=0) * len(least)
    shares: Array = weights * (np.bincount(rivals.ravel(), wins.ravel()) / totals)
    return shares

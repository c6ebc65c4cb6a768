"""Ranks within many groups, and Spearman's correlation under many weightings, each in linear time."""

import math

from cooc.kernels.arrays import Array
from cooc.kernels.jit import kernel, step


@kernel
def rank_in_groups(ascending: Array, scores: Array, groups: Array, seen: Array, lower: Array, tied: Array) -> None:
    """Walks up the runs of equal scores. `seen` holds how many of each group have been passed."""
    first = 0
    for end in range(1, len(ascending) + 1):
        if end < len(ascending) and scores[ascending[end]] == scores[ascending[first]]:
            continue
        run, first = ascending[first:end], end
        for item in run:
            lower[item] = seen[groups[item]]
        for item in run:
            seen[groups[item]] += 1
        for item in run:
            tied[item] = seen[groups[item]] - lower[item]


@step
def _centred_midranks(levels: Array, weights: Array, midranks: Array) -> None:
    """For each level, its items' mean rank less the mean of all, with each item repeated as often as it weighs."""
    for level in range(len(midranks)):
        midranks[level] = 0
    total = 0.0
    for item, level in enumerate(levels):
        midranks[level] += weights[item]
        total += weights[item]
    below = 0.0
    for level, tied in enumerate(midranks):
        midranks[level] = below + (tied - total) / 2
        below += tied


@kernel
def weighted_spearman(gold: Array, scores: Array, weightings: Array, scratch: Array, correlations: Array) -> None:
    """`gold` and `scores` are dense ranks. Constant gold gives NaN, and constant scores give 0."""
    gold_ranks, score_ranks = scratch[0], scratch[1]
    for row in range(len(weightings)):
        weights = weightings[row]
        _centred_midranks(gold, weights, gold_ranks)
        _centred_midranks(scores, weights, score_ranks)
        xx = yy = xy = 0.0
        for item, weight in enumerate(weights):
            x, y = gold_ranks[gold[item]], score_ranks[scores[item]]
            xx, yy, xy = xx + weight * x * x, yy + weight * y * y, xy + weight * x * y
        correlations[row] = math.nan if xx == 0 else 0.0 if yy == 0 else xy / math.sqrt(xx * yy)

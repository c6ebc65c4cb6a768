"""Ranks within many small groups, and statistics under many weightings.

The innermost loops run over plain rows of numbers, so that the processor does several at a time. That is why weights
come with a row for each item and a column for each weighting.
"""

import math

from cooc.kernels.arrays import Array
from cooc.kernels.jit import kernel, step


@kernel
def rank_in_segments(scores: Array, bounds: Array, lower: Array, tied: Array) -> None:
    """Compares each score with all of its segment's, which for a few dozen is much quicker than sorting them."""
    for segment in range(len(bounds) - 1):
        members = scores[bounds[segment] : bounds[segment + 1]]
        for item in range(bounds[segment], bounds[segment + 1]):
            own, below, same = scores[item], 0, 0
            for other in range(len(members)):
                below += members[other] < own
                same += members[other] == own
            lower[item], tied[item] = below, same


@kernel
def weighted_sums(values: Array, weights: Array, sums: Array) -> None:
    for item in range(len(values)):
        _add(weights[item], values[item], sums)


@step
def _add(row: Array, factor: float, sums: Array) -> None:
    for weighting in range(len(sums)):
        sums[weighting] += row[weighting] * factor


@step
def _end_of_tie(values: Array, ascending: Array, first: int) -> int:
    end = first + 1
    while end < len(ascending) and values[ascending[end]] == values[ascending[first]]:
        end += 1
    return end


@step
def _midranks(items: Array, weights: Array, start: Array, tied: Array, midranks: Array, squares: Array) -> None:
    """Of one tie, less the mean of all ranks. `start` is the weight below it less half of all, and moves past it."""
    for weighting in range(len(tied)):
        tied[weighting] = 0
    for item in items:
        _add(weights[item], 1.0, tied)
    for weighting in range(len(tied)):
        midranks[weighting] = start[weighting] + tied[weighting] / 2
    for weighting in range(len(tied)):
        squares[weighting] += tied[weighting] * midranks[weighting] * midranks[weighting]
    _add(tied, 1.0, start)


@kernel
def weighted_spearman(
    outcome: Array, ascending: Array, weights: Array, gold_ranks: Array, scratch: Array, correlations: Array
) -> None:
    """An item is repeated as often as it weighs. Constant gold gives NaN, and constant scores give 0.

    `outcome` holds gold and scores, and `ascending` their orders. `scratch` is seven rows of zeros.
    """
    gold_start, score_start, tied, midranks = scratch[0], scratch[1], scratch[2], scratch[3]
    xx, yy, xy = scratch[4], scratch[5], scratch[6]
    for item in range(len(weights)):
        _add(weights[item], -0.5, gold_start)
    _add(gold_start, 1.0, score_start)
    first = 0
    while first < len(weights):
        end = _end_of_tie(outcome[0], ascending[0], first)
        _midranks(ascending[0, first:end], weights, gold_start, tied, midranks, xx)
        for item in ascending[0, first:end]:
            row, weighted = weights[item], gold_ranks[item]
            for weighting in range(len(tied)):
                weighted[weighting] = row[weighting] * midranks[weighting]
        first = end
    first = 0
    while first < len(weights):
        end = _end_of_tie(outcome[1], ascending[1], first)
        _midranks(ascending[1, first:end], weights, score_start, tied, midranks, yy)
        for item in ascending[1, first:end]:
            weighted = gold_ranks[item]
            for weighting in range(len(tied)):
                xy[weighting] += weighted[weighting] * midranks[weighting]
        first = end
    for at in range(len(tied)):
        correlations[at] = math.nan if xx[at] == 0 else 0.0 if yy[at] == 0 else xy[at] / math.sqrt(xx[at] * yy[at])

"""Statistics under many weightings at once.

A weighting says how often each unit counts. All ones gives the plain statistic, zeros and ones a fold,
and draws with replacement a bootstrap resample, so one function serves all three.
"""

from collections.abc import Callable

import numpy as np
from scipy import stats

from cooc.kernels.arrays import Array, offsets_of
from cooc.kernels.ranks import rank_in_groups, weighted_spearman, weighted_sums


def _sortable(scores: Array) -> Array:
    """NaN, which stands for null, must rank below -inf. So it becomes -inf, and -inf the lowest finite number."""
    return np.fmax(np.maximum(scores, np.finfo(np.float64).min), -np.inf)


def dense_ranks(scores: Array) -> Array:
    """Equal scores share a rank."""
    return np.unique(_sortable(scores), return_inverse=True)[1]


def ranks_within(groups: Array, scores: Array) -> tuple[Array, Array]:
    """For each item, how many of its group score lower, and how many the same, itself included."""
    lower, tied = np.empty((2, len(scores)), np.int64)
    order = np.argsort(groups, kind="stable") if (groups[1:] < groups[:-1]).any() else slice(None)
    rank_in_groups(_sortable(scores[order]), offsets_of(np.bincount(groups)), lower, tied)
    lower[order], tied[order] = lower.copy(), tied.copy()
    return lower, tied


def finite(scores: Array) -> Array:
    """-inf and null take the lowest finite score."""
    known = scores[np.isfinite(scores)]
    low, high = (known.min(), known.max()) if len(known) else (0.0, 0.0)
    return np.nan_to_num(scores, nan=low, neginf=low, posinf=high)


def mean(outcome: Array, weights: Array) -> Array:
    """`outcome` holds each unit's value and its size."""
    values, sizes = outcome
    sums, by_unit = np.zeros((2, len(weights))), np.ascontiguousarray(weights.T)
    weighted_sums(values * sizes, by_unit, sums[0])
    weighted_sums(sizes.astype(np.float64), by_unit, sums[1])
    with np.errstate(invalid="ignore"):
        return sums[0] / sums[1]


def pearson(outcome: Array, weights: Array) -> Array:
    """`outcome` holds gold and scores. Constant gold gives NaN, and constant scores give 0."""
    weights = weights.astype(np.float64)
    size = weights.sum(axis=1)

    def centred(values: Array) -> tuple[Array, Array]:
        centre = weights @ values / size
        deviations = values - centre[:, None]
        spread = (weights * deviations**2).sum(axis=1)
        return deviations, np.where(spread > 1e-24 * size * centre**2, spread, 0.0)  # less is rounding

    with np.errstate(invalid="ignore", divide="ignore"):
        (gold, gold_spread), (scores, score_spread) = map(centred, outcome)
        r = np.clip((weights * gold * scores).sum(axis=1) / np.sqrt(gold_spread * score_spread), -1, 1)
    return np.where(gold_spread > 0, np.where(score_spread > 0, r, 0.0), np.nan)


def spearman(outcome: Array, weights: Array) -> Array:
    """Like `pearson`, on ranks that are worked out anew under each weighting."""
    outcome, by_unit = np.ascontiguousarray(outcome, np.float64), np.ascontiguousarray(weights.T)
    scratch, correlations = np.zeros((7, len(weights))), np.empty(len(weights))
    weighted_spearman(outcome, np.argsort(outcome), by_unit, np.empty(by_unit.shape), scratch, correlations)
    return correlations


def spearman_by_group(groups: Array, gold: Array) -> Callable[[Array], Array]:
    """A function of the scores. It gives NaN for a group of constant gold, and 0 for one of constant scores."""
    middle = np.bincount(groups)[groups] / 2

    def centred_ranks(values: Array) -> Array:
        lower, tied = ranks_within(groups, values)
        return lower + tied / 2 - middle

    x = centred_ranks(gold)
    xx = np.bincount(groups, x * x)

    def correlations(scores: Array) -> Array:
        y = centred_ranks(scores)
        yy, xy = np.bincount(groups, y * y), np.bincount(groups, x * y)
        return np.where(xx > 0, xy / np.sqrt(np.where(xx * yy > 0, xx * yy, 1)), np.nan)

    return correlations


def share_in_top(groups: Array, is_true: Array, scores: Array) -> Array:
    """For each group with n true items, their share of its top n. Ties earn their expected credit."""
    lower, tied = ranks_within(groups, scores)
    places = np.bincount(groups, is_true)
    higher = np.bincount(groups)[groups] - lower - tied
    return np.bincount(groups, is_true * np.clip((places[groups] - higher) / tied, 0, 1)) / places


def correlation_p_value(r: float, size: int) -> float:
    """Student's t, two-sided, as SciPy tests both correlations."""
    if size < 3:
        return np.nan
    return float(2 * stats.t.sf(abs(r) * np.sqrt((size - 2) / max(1 - r * r, 1e-300)), size - 2))


def accuracy_p_value(accuracy: float, size: int, chance: float) -> float:
    """The binomial test, one-sided. Shared credit is rounded down to whole answers."""
    return float(stats.binom.sf(np.floor(accuracy * size + 1e-9) - 1, size, chance))


def mean_p_value(differences: Array, sizes: Array) -> float:
    """The one-sample t-test against 0, two-sided, with Kish's effective sample size under weights."""
    effective = sizes.sum() ** 2 / (sizes**2).sum()
    if effective <= 1:
        return np.nan
    centre = np.average(differences, weights=sizes)
    error = np.sqrt(np.average((differences - centre) ** 2, weights=sizes) / (effective - 1))
    if error < 1e-12:
        return float(abs(centre) < 1e-12)
    return float(2 * stats.t.sf(abs(centre) / error, effective - 1))

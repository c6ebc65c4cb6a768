"""Statistics under many weightings at once.

A weighting says how often each unit counts. All ones gives the plain statistic, zeros and ones a fold,
and draws with replacement a bootstrap resample, so one function serves all three.
"""

import numpy as np
from scipy import stats

from cooc.kernels.arrays import Array
from cooc.kernels.ranks import rank_in_groups, weighted_spearman


def _sortable(scores: Array) -> Array:
    """NaN, which stands for null, must rank below -inf. So it becomes -inf, and -inf the lowest finite number."""
    return np.nan_to_num(scores.astype(np.float64), nan=-np.inf)


def dense_ranks(scores: Array) -> Array:
    """Equal scores share a rank."""
    return np.unique(_sortable(scores), return_inverse=True)[1]


def ranks_within(groups: Array, scores: Array) -> tuple[Array, Array]:
    """For each item, how many of its group score lower, and how many the same, itself included."""
    ordered = _sortable(scores)
    lower, tied = np.empty((2, len(scores)), np.int64)
    rank_in_groups(np.argsort(ordered), ordered, groups, np.zeros(groups.max(initial=0) + 1, np.int64), lower, tied)
    return lower, tied


def finite(scores: Array) -> Array:
    """-inf and null take the lowest finite score."""
    known = scores[np.isfinite(scores)]
    low, high = (known.min(), known.max()) if len(known) else (0.0, 0.0)
    return np.nan_to_num(scores, nan=low, neginf=low, posinf=high)


def mean(outcome: Array, weights: Array) -> Array:
    """`outcome` holds each unit's value and its size."""
    values, sizes = outcome
    with np.errstate(invalid="ignore"):
        return weights @ (values * sizes) / (weights @ sizes)


def pearson(outcome: Array, weights: Array) -> Array:
    """`outcome` holds gold and scores. Constant gold gives NaN, and constant scores give 0."""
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
    gold, scores = (np.unique(values, return_inverse=True)[1].astype(np.uint32) for values in outcome)
    correlations = np.empty(len(weights))
    weighted_spearman(gold, scores, np.ascontiguousarray(weights), np.empty(outcome.shape), correlations)
    return correlations


def spearman_by_group(groups: Array, gold: Array, scores: Array) -> Array:
    """NaN for a group of constant gold, and 0 for one of constant scores."""

    def centred_ranks(values: Array) -> Array:
        lower, tied = ranks_within(groups, values)
        return lower + tied / 2 - np.bincount(groups)[groups] / 2

    x, y = centred_ranks(gold), centred_ranks(scores)
    xx, yy, xy = (np.bincount(groups, product) for product in (x * x, y * y, x * y))
    return np.where(xx > 0, xy / np.sqrt(np.where(xx * yy > 0, xx * yy, 1)), np.nan)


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

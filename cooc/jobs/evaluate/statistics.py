"""Statistics under many weightings at once.

A weighting says how often each unit counts. All ones gives the plain statistic, zeros and ones a fold,
and draws with replacement a bootstrap resample, so one function serves all three.
"""

from collections.abc import Callable

import numpy as np
from scipy import stats

from cooc.kernels.arrays import Array, offsets_of
from cooc.kernels.ranks import rank_in_segments, weighted_spearman, weighted_sums


def _sortable(scores: Array) -> Array:
    """Returns the scores with NaN as -inf, and -inf as the lowest finite number, so that null ranks last of all."""
    return np.fmax(np.maximum(scores, np.finfo(np.float64).min), -np.inf)


def dense_ranks(scores: Array) -> Array:
    """Returns ranks from 0, which equal scores share."""
    return np.unique(_sortable(scores), return_inverse=True)[1]


def ranks_within(sets: Array, scores: Array) -> tuple[Array, Array]:
    """Returns, for each item, how many of its set score lower, and how many the same, itself included."""
    lower, tied = np.empty((2, len(scores)), np.int64)
    is_sorted = not (sets[1:] < sets[:-1]).any()
    order = slice(None) if is_sorted else np.argsort(sets, kind="stable")
    rank_in_segments(_sortable(scores[order]), offsets_of(np.bincount(sets)), lower, tied)
    lower[order] = lower.copy()
    tied[order] = tied.copy()
    return lower, tied


def finite(scores: Array) -> Array:
    """Returns the scores with -inf and null as the lowest finite one, and inf as the highest."""
    known = scores[np.isfinite(scores)]
    low, high = (known.min(), known.max()) if len(known) else (0.0, 0.0)
    return np.nan_to_num(scores, nan=low, neginf=low, posinf=high)


def mean(outcome: Array, weights: Array) -> Array:
    """Returns the mean under each weighting. `outcome` holds each unit's value and its size."""
    values, sizes = outcome
    by_unit = np.ascontiguousarray(weights.T)
    value_sums, size_sums = np.zeros((2, len(weights)))
    weighted_sums(values * sizes, by_unit, value_sums)
    weighted_sums(sizes.astype(np.float64), by_unit, size_sums)
    with np.errstate(invalid="ignore"):
        return value_sums / size_sums


def pearson(outcome: Array, weights: Array) -> Array:
    """Returns Pearson's correlation under each weighting.

    `outcome` holds the gold and the scores. Constant gold gives NaN, and constant scores give 0.
    """
    weights = weights.astype(np.float64)
    size = weights.sum(axis=1)

    def centred(values: Array) -> tuple[Array, Array]:
        centre = weights @ values / size
        deviations = values - centre[:, None]
        spread = (weights * deviations**2).sum(axis=1)
        return deviations, np.where(spread > 1e-24 * size * centre**2, spread, 0.0)  # less is rounding

    with np.errstate(invalid="ignore", divide="ignore"):
        gold, gold_spread = centred(outcome[0])
        scores, score_spread = centred(outcome[1])
        r = np.clip((weights * gold * scores).sum(axis=1) / np.sqrt(gold_spread * score_spread), -1, 1)
    r = np.where(score_spread > 0, r, 0.0)
    return np.where(gold_spread > 0, r, np.nan)


def spearman(outcome: Array, weights: Array) -> Array:
    """Returns what `pearson` does, on ranks that are worked out anew under each weighting."""
    outcome = np.ascontiguousarray(outcome, np.float64)
    by_unit = np.ascontiguousarray(weights.T)
    scratch = np.zeros((7, len(weights)))
    correlations = np.empty(len(weights))
    weighted_spearman(outcome, np.argsort(outcome), by_unit, np.empty(by_unit.shape), scratch, correlations)
    return correlations


def spearman_by_set(sets: Array, gold: Array) -> Callable[[Array], Array]:
    """Returns a function from the scores to each set's correlation: NaN for constant gold, 0 for constant scores."""
    middle = np.bincount(sets)[sets] / 2

    def centred_ranks(values: Array) -> Array:
        lower, tied = ranks_within(sets, values)
        return lower + tied / 2 - middle

    x = centred_ranks(gold)
    xx = np.bincount(sets, x * x)

    def correlations(scores: Array) -> Array:
        y = centred_ranks(scores)
        yy = np.bincount(sets, y * y)
        xy = np.bincount(sets, x * y)
        spreads = np.sqrt(np.where(xx * yy > 0, xx * yy, 1))
        return np.where(xx > 0, xy / spreads, np.nan)

    return correlations


def share_in_top(sets: Array, is_true: Array, scores: Array) -> Array:
    """Returns, for each set with n true items, their share of its best n. Ties earn their expected credit."""
    lower, tied = ranks_within(sets, scores)
    places = np.bincount(sets, is_true)
    higher = np.bincount(sets)[sets] - lower - tied
    credit = np.clip((places[sets] - higher) / tied, 0, 1)
    return np.bincount(sets, is_true * credit) / places


def correlation_p_value(r: float, size: int) -> float:
    """Returns the p-value of Student's t, two-sided, as SciPy tests both correlations."""
    if size < 3:
        return np.nan
    return float(2 * stats.t.sf(abs(r) * np.sqrt((size - 2) / max(1 - r * r, 1e-300)), size - 2))


def accuracy_p_value(accuracy: float, size: int, chance: float) -> float:
    """Returns the p-value of the one-sided binomial test. Shared credit is rounded down to whole answers."""
    return float(stats.binom.sf(np.floor(accuracy * size + 1e-9) - 1, size, chance))


def mean_p_value(differences: Array, sizes: Array) -> float:
    """Returns the p-value of the two-sided t-test against 0, with Kish's effective sample size under weights."""
    effective = sizes.sum() ** 2 / (sizes**2).sum()
    if effective <= 1:
        return np.nan
    centre = np.average(differences, weights=sizes)
    error = np.sqrt(np.average((differences - centre) ** 2, weights=sizes) / (effective - 1))
    if error < 1e-12:
        return float(abs(centre) < 1e-12)
    return float(2 * stats.t.sf(abs(centre) / error, effective - 1))

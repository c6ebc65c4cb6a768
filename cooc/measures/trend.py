"""Whether a series rises or falls, and by how much."""

import math

import numpy as np

from cooc.measures.contingency import Value


def mann_kendall_p(times: Value, scores: Value) -> float:
    """Returns the two-sided p of Mann and Kendall's test. It uses only ranks, so a score may be infinite."""
    from scipy import stats  # deferred: importing it takes longer than a look-up

    if len(set(scores.tolist())) == 1:
        return 1.0
    return float(stats.kendalltau(times, stats.rankdata(scores)).pvalue)


def poisson_growth(times: Value, counts: Value, exposures: Value) -> float | None:
    """Returns by what share the rate grows in one unit of time, by a Poisson regression with these exposures.

    The likelihood is greatest at the slope for which the expected counts have the same mean time as the observed ones.
    """
    from scipy import optimize, special

    used = times[counts > 0]
    if not len(used):
        return None
    if used.min() == times.max():
        return math.inf
    if used.max() == times.min():
        return -1.0
    length = times.max() - times.min()
    scaled = (times - times.min()) / length
    observed = np.average(scaled, weights=counts)

    def excess(slope: float) -> float:
        return special.softmax(slope * scaled + np.log(exposures)) @ scaled - observed

    with np.errstate(over="ignore"):
        return float(np.expm1(optimize.brentq(excess, -1e9, 1e9, maxiter=500) / length))

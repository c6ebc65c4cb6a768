"""Tukey's honestly significant difference at 0.05.

SciPy's own function integrates a p-value for every pair, which for 29 measures takes seconds each time.
The decision needs only one critical value.
"""

from collections.abc import Iterator, Mapping
from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy import stats

from cooc.kernels.arrays import Array


class Difference(NamedTuple):
    first: str
    second: str
    difference: float
    low: float
    high: float
    significant: bool


def tukey_hsd(samples: Mapping[str, Array]) -> Iterator[Difference]:
    """Yields the difference between the means of each two samples, with its interval."""
    degrees = sum(len(sample) - 1 for sample in samples.values())
    if len(samples) < 2 or degrees < 1:
        return
    variance = sum(sample.var() * len(sample) for sample in samples.values()) / degrees
    for (first, a), (second, b) in combinations(samples.items(), 2):
        margin = _critical_range(len(samples), degrees) * np.sqrt(variance / 2 * (1 / len(a) + 1 / len(b)))
        gap = a.mean() - b.mean()
        yield Difference(first, second, gap, gap - margin, gap + margin, bool(abs(gap) > margin))


@cache
def _critical_range(samples: int, degrees: int) -> float:
    return float(stats.studentized_range.ppf(0.95, samples, degrees))

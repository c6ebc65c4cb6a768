"""Cuts the alphabetical vocabulary into ranges of equal work. By Zipf's law, equal ranges would not be."""

import math

import numpy as np

from cooc.kernels.arrays import Array

_WRITING_COST = 4  # of a finished entry, against 1 for adding up a partial one
_TASK_COST = 48_000_000
_SMALLEST_TASK_COST = 2_000_000
MAX_BUCKETS = 1 << 15


def merge_costs(frequencies: Array, neighbours: float, chunks: int, labels: int = 1) -> Array:
    """The expected work for each word's whole row, if every occurrence meets `neighbours` random tokens.

    With several `labels`, such as distances or groups, the meetings are spread over as many rows.
    """
    if not len(frequencies):
        return np.zeros(0)
    counts, words = np.unique(frequencies, return_counts=True)
    shares = counts / frequencies.sum()
    grid = np.geomspace(1e-3 / labels, frequencies.max() * neighbours + 1, 64)
    distinct = np.array([words @ -np.expm1(-draws * shares) for draws in grid])

    def partners(draws: Array) -> Array:
        return np.exp(np.interp(np.log(draws / labels), np.log(grid), np.log(distinct))) * labels

    draws = frequencies * neighbours
    holding = np.minimum(frequencies, chunks)
    return _WRITING_COST * partners(draws) + holding * partners(draws / holding)


def later_shares(frequencies: Array) -> Array:
    """The part of a row that lies right of the diagonal. A long row is spread over words, not tokens."""
    by_tokens = 1 - np.cumsum(frequencies) / max(1, frequencies.sum())
    by_words = 1 - np.arange(1, len(frequencies) + 1) / max(1, len(frequencies))
    return (by_tokens + by_words) / 2


def equal_ranges(costs: Array, cores: int) -> Array:
    """Bounds of consecutive ranges of rows, as many as the work calls for."""
    total = costs.sum()
    whole_waves = cores * math.ceil(total / _TASK_COST / cores)
    tasks = int(np.clip(min(whole_waves, total // _SMALLEST_TASK_COST), 1, MAX_BUCKETS))
    inner = np.searchsorted(np.cumsum(costs), total * np.arange(1, tasks) / tasks)
    return np.concatenate([[0], np.unique(inner[inner > 0]), [len(costs)]]).astype(np.int64)

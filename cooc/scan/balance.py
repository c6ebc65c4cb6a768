"""Cuts the alphabetical vocabulary into ranges of equal work. By Zipf's law, equal ranges would not be."""

import numpy as np

from cooc.engine.task_count import task_count
from cooc.kernels.arrays import Array

_WRITING_COST = 4  # of a finished entry, against 1 for adding up a partial one
_TASK_COST = 48_000_000
_SMALLEST_TASK_COST = 2_000_000
MAX_BUCKETS = 1 << 15


def summing_costs(frequencies: Array, neighbours: float, batches: int, rows_per_word: int = 1) -> Array:
    """Returns the expected work of adding up and writing each word's whole row.

    It takes every occurrence to meet `neighbours` random tokens, and the corpus to be counted in so many `batches`,
    each of which sends a partial row. Distances and groups spread a word's co-occurrences over several rows.
    """
    if not len(frequencies):
        return np.zeros(0)
    # How many different words do n random tokens hold? That is worked out for a grid of n, and interpolated.
    distinct_frequencies, words_with_each = np.unique(frequencies, return_counts=True)
    probabilities = distinct_frequencies / frequencies.sum()
    grid = np.geomspace(1e-3 / rows_per_word, frequencies.max() * neighbours + 1, 64)
    different_words = np.array([words_with_each @ -np.expm1(-tokens * probabilities) for tokens in grid])

    def entries_from(cooccurrences: Array) -> Array:
        per_row = np.interp(np.log(cooccurrences / rows_per_word), np.log(grid), np.log(different_words))
        return np.exp(per_row) * rows_per_word

    cooccurrences = frequencies * neighbours
    batches_with_word = np.minimum(frequencies, batches)
    partial_entries = batches_with_word * entries_from(cooccurrences / batches_with_word)
    return _WRITING_COST * entries_from(cooccurrences) + partial_entries


def later_shares(frequencies: Array) -> Array:
    """Returns the share of each word's row that later words take up.

    A short row's partners are spread as the tokens are, and a long row's as the words are. This is the mean of both.
    """
    by_tokens = 1 - np.cumsum(frequencies) / max(1, frequencies.sum())
    by_words = 1 - np.arange(1, len(frequencies) + 1) / max(1, len(frequencies))
    return (by_tokens + by_words) / 2


def equal_ranges(costs: Array, cores: int) -> Array:
    """Returns the bounds of consecutive ranges of rows with equal costs, as many as the work calls for."""
    total = costs.sum()
    tasks = min(task_count(total, cores, _TASK_COST, _SMALLEST_TASK_COST), MAX_BUCKETS)
    cuts = np.searchsorted(np.cumsum(costs), total * np.arange(1, tasks) / tasks)
    return np.concatenate([[0], np.unique(cuts[cuts > 0]), [len(costs)]]).astype(np.int64)

"""A measure for every counted pair, with words numbered by descending frequency."""

from collections.abc import Iterator
from itertools import chain

import numpy as np
from scipy import sparse

from cooc.counts.lexicon import Lexicon
from cooc.counts.pairs import Pairs
from cooc.counts.stored import StoredCounts
from cooc.kernels.arrays import Array
from cooc.measures.catalog import uses_sliding_windows
from cooc.vectors.matrix import RankedWords, sparse_matrix

Entries = tuple[Array, Array, Array]


def measure_entries(counts: StoredCounts, ranked: RankedWords, name: str, span: int, delta: float) -> Iterator[Entries]:
    """x, y and the value, for both orders of each pair that met."""
    lexicon = Lexicon(counts)

    def entries(stored: Pairs) -> list[Entries]:
        return [
            (ranked.ranks.take(x), ranked.ranks.take(y), lexicon.rows(x, y, pair_counts).measure(name, delta))
            for pairs in stored.both_ways()
            for _, x, y, pair_counts in pairs.in_slices()
        ]

    return chain.from_iterable(ranked.map(None if uses_sliding_windows(name) else span, entries))


def measure_matrix(counts: StoredCounts, name: str, span: int, delta: float) -> tuple[sparse.csr_array, list[str]]:
    """With x in the rows, and the words of the rows and columns."""
    ranked = RankedWords(counts)
    size = len(ranked.words)
    return sparse_matrix(
        measure_entries(counts, ranked, name, span, delta), (size, size), np.float64
    ), ranked.words.to_pylist()

"""A measure for every counted pair, with words numbered by descending frequency."""

from collections.abc import Iterator
from itertools import chain

import numpy as np
from scipy import sparse

from cooc.counts.lexicon import Lexicon
from cooc.counts.pairs import Pairs
from cooc.counts.stored import StoredCounts
from cooc.kernels.arrays import Array
from cooc.vectors.matrix import RankedWords, sparse_matrix

Entries = tuple[Array, Array, Array]


def _measure_entries(view: StoredCounts, ranked: RankedWords, name: str, delta: float) -> Iterator[Entries]:
    """Yields x, y and the value, for both orders of each pair that met."""
    lexicon = Lexicon(view)

    def entries(stored: Pairs) -> list[Entries]:
        found = []
        for pairs in stored.both_ways():
            for some in pairs.in_slices():
                values = lexicon.rows(some.x, some.y, some.counts).measure(name, delta)
                found.append((ranked.ranks.take(some.x), ranked.ranks.take(some.y), values))
        return found

    return chain.from_iterable(ranked.map(view.table_for(name).span, entries))


def measure_matrix(view: StoredCounts, name: str, delta: float) -> tuple[sparse.csr_array, list[str]]:
    """Returns the matrix, with x in the rows, and the words of its rows and columns."""
    ranked = RankedWords(view)
    size = len(ranked.words)
    matrix = sparse_matrix(_measure_entries(view, ranked, name, delta), (size, size), np.float64)
    return matrix, ranked.words.to_pylist()

"""Embeddings from the positions. docs/similarity.md gives the recipe, and says what it was chosen on.

A word's nearest neighbours, with their sides told apart, show what kind of word it is. The wider window shows what it
is about. Each gives half of the dimensions.
"""

from collections.abc import Iterator

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import randomized_svd

from cooc.counts.pairs import Pairs
from cooc.counts.stored import StoredCounts
from cooc.kernels.arrays import Array
from cooc.measures.arrays import measure_array
from cooc.measures.catalog import DEFAULT_DELTA
from cooc.measures.window import EMBEDDING_WINDOW, CollocationWindow
from cooc.vectors.matrix import RankedWords, sparse_matrix
from cooc.vectors.ppmi import SMOOTHING
from cooc.vectors.settings import ContextSettings
from cooc.vectors.space import Space

_NEAR = CollocationWindow(2, 2, "harmonic")
_DIMENSIONS = 1200
_CONTEXTS = 10_000  # the most frequent words, which are the columns
_BASIS_WORDS = 25_000  # the most frequent words, whose rows span the space
_WIDE_WEIGHT = 0.75  # of the wide half's cosine, against 1 for the near half's
_DIRECT_WEIGHT = 0.05  # of two words' own PMI in `relatedness`
Entries = tuple[Array, Array, Array]  # the rows, columns and values of a sparse matrix


def embedded(counts: StoredCounts, settings: ContextSettings) -> Space:
    """Returns the space whose cosines are `embedding_cosine`. With its direct part they are `relatedness`."""
    dimensions = settings.dimensions or _DIMENSIONS
    basis = min(_BASIS_WORDS, settings.context_words)
    ranked = RankedWords(counts.within(_NEAR))
    contexts = _Contexts(ranked, min(_CONTEXTS, settings.context_words, len(ranked.words)))
    near = _reduced(contexts.near(), basis, dimensions - dimensions // 2, power=-1)

    matrix, direct = contexts.wide(RankedWords(counts.within(EMBEDDING_WINDOW)), counts.totals["tokens"])
    # The first dimension says only how frequent a word is.
    wide = _reduced(matrix, basis, dimensions // 2 + 1, power=-0.75, skipped=1)
    del matrix
    wide *= _WIDE_WEIGHT**0.5
    return Space.of(ranked.words.to_pylist(), np.hstack([near, wide]), direct)


class _Contexts:
    """The most frequent words, as columns. Each is expected by its frequency to the power 0.75."""

    def __init__(self, ranked: RankedWords, size: int) -> None:
        self._ranked = ranked
        self._size = size
        self._f = ranked.frequencies.astype(np.float64)
        self._shares = self._f**SMOOTHING / (self._f**SMOOTHING).sum()

    def near(self) -> sparse.csr_array:
        """Returns positive PMI, with a column for each side of each context."""

        def entries(pairs: Pairs) -> list[Entries]:
            found = []
            for side, name in enumerate(("n_left", "n_right")):
                x, y, lift = self._lifts(pairs, pairs.counts[name], _NEAR.total_weight / 2)
                found.append((x[lift > 1], y[lift > 1] + side * self._size, np.log(lift[lift > 1])))
            return found

        parts = (part for found in self._ranked.map(None, entries) for part in found)
        return sparse_matrix(parts, (len(self._f), 2 * self._size), np.float32)

    def wide(self, ranked: RankedWords, tokens: int) -> tuple[sparse.csr_array, sparse.csr_array]:
        """Returns ln(1 + observed/expected) for each context, and the direct part: any two words' positive PMI."""
        places = EMBEDDING_WINDOW.total_weight
        words = len(self._f)

        def entries(pairs: Pairs) -> tuple[Entries, Entries]:
            n = pairs.counts["n_left"] + pairs.counts["n_right"]
            x, y, lift = self._lifts(pairs, n, places)
            one, other = ranked.ranks[pairs.x], ranked.ranks[pairs.y]
            once = np.flatnonzero(one > other)
            one, other = one[once], other[once]
            table = {"f_xy": n[once], "f_x": places * self._f[one], "f_y": places * self._f[other]}
            pmi = measure_array("pmi", table | {"tokens": places * tokens}, DEFAULT_DELTA).astype(np.float32)
            is_positive = pmi > 0
            of_contexts = x, y, np.log1p(lift)
            of_pairs = one[is_positive], other[is_positive], _DIRECT_WEIGHT * pmi[is_positive]
            return of_contexts, of_pairs

        direct: list[Entries] = []

        def context_entries() -> Iterator[Entries]:
            for of_contexts, of_pairs in ranked.map(None, entries):
                direct.append(of_pairs)
                yield of_contexts

        matrix = sparse_matrix(context_entries(), (words, self._size), np.float32)
        drained = (direct.pop() for _ in range(len(direct)))  # so that the entries are freed as the matrix takes them
        return matrix, sparse_matrix(drained, (words, words), np.float32)

    def _lifts(self, pairs: Pairs, n: Array, places: float) -> Entries:
        """Returns observed/expected for the pairs that meet and whose y is a context."""
        y = self._ranked.ranks[pairs.y]
        met = np.flatnonzero((y < self._size) & (n > 0))
        x, y = self._ranked.ranks[pairs.x[met]], y[met]
        return x, y, (n[met] / (places * self._f[x] * self._shares[y])).astype(np.float32)


def _reduced(matrix: sparse.csr_array, basis: int, dimensions: int, power: float, skipped: int = 0) -> Array:
    """Returns the rows with length 1 in the space that the first `basis` rows span.

    Each direction is weighted by its singular value to this power, and the first `skipped` directions are dropped.
    """
    frequent = matrix[:basis].toarray()  # these rows are so full that dense arithmetic is faster
    _, singular_values, directions = randomized_svd(
        frequent, min(dimensions, *frequent.shape), n_iter=2, power_iteration_normalizer="LU", random_state=0
    )
    kept = np.flatnonzero(singular_values > 1e-3 * singular_values[0])[skipped:]
    projection = np.ascontiguousarray(directions[kept].T * singular_values[kept] ** power)
    rows = np.empty((matrix.shape[0], len(kept)), np.float32)
    rows[:basis] = frequent @ projection
    del frequent
    rows[basis:] = matrix[basis:] @ projection
    rows /= np.maximum(np.sqrt(np.einsum("ij,ij->i", rows, rows)), 1e-12)[:, None]
    return rows

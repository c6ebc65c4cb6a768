"""PPMI vectors and their truncated SVD, after Levy, Goldberg & Dagan (2015)."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import svds

from cooc.counts.pairs import Pairs
from cooc.counts.stored import StoredCounts
from cooc.kernels.arrays import Array
from cooc.vectors.matrix import RankedWords, sparse_matrix
from cooc.vectors.settings import ContextSettings

SMOOTHING = 0.75
_DIMENSIONS = 500


class ContextSpace:
    """The pair counts of one span, in memory. Words are numbered by descending frequency."""

    def __init__(self, counts: StoredCounts, span: int | None, settings: ContextSettings) -> None:
        ranked = RankedWords(counts)
        self.words = ranked.words
        self._settings = settings
        self._sums = np.zeros(len(self.words))  # of each word's pair counts

        def by_rank(pairs: Pairs) -> tuple[Array, Array, Array]:
            return ranked.ranks[pairs.x], ranked.ranks[pairs.y], pairs.joint_frequency

        self._pairs = []
        for x, y, shared in ranked.map(span, by_rank):
            for side in (x, y):
                np.add.at(self._sums, side, shared)
            self._pairs.append((x, y, shared.astype(np.float32)))

    def vectors(self, measure: str, words: Array) -> sparse.csr_array | Array:
        """Returns a row for each of the distinct `words`. The rows' cosines are that measure."""
        if measure == "ppmi_cosine":
            return self.ppmi(words, len(self.words))
        return self.embeddings(words)

    def ppmi(self, words: Array, contexts: int) -> sparse.csr_array:
        """Returns max(0, ln(P(x,y) / (P(x) P(y)))), where P(y) is proportional to y's sum raised to 0.75."""
        row_of = np.full(len(self.words), -1, np.int32)
        row_of[words] = np.arange(len(words))
        smoothed = self._sums**SMOOTHING
        context_shares = smoothed / (smoothed.sum() or 1)

        def entries() -> Iterator[tuple[Array, Array, Array]]:
            for first, second, counts in self._pairs:
                for x, y in ((first, second), (second, first)):
                    wanted = np.flatnonzero((row_of[x] >= 0) & (y < contexts))
                    x, y = x[wanted], y[wanted]
                    lift = counts[wanted] / (self._sums[x] * context_shares[y])
                    yield row_of[x[lift > 1]], y[lift > 1], np.log(lift[lift > 1])

        return sparse_matrix(entries(), (len(words), contexts), np.float32)

    def embeddings(self, words: Array) -> Array:
        """Returns rows of U, unweighted. The most frequent words span the space, and any word is projected into it."""
        size = min(len(self.words), self._settings.context_words)
        dimensions = self._settings.dimensions or _DIMENSIONS
        singular_values, directions = _truncated_svd(self.ppmi(np.arange(size), size), dimensions)
        return self.ppmi(words, size) @ (directions.T / singular_values)


def _truncated_svd(matrix: sparse.csr_array, dimensions: int) -> tuple[Array, Array]:
    """Returns the largest singular values that are not zero, descending, and their right vectors."""
    if matrix.shape[0] <= 4 * dimensions or not matrix.nnz:
        _, singular_values, directions = np.linalg.svd(matrix.toarray())
    else:
        _, singular_values, directions = svds(matrix, dimensions, return_singular_vectors="vh", random_state=0)
    largest = np.argsort(-singular_values)[:dimensions]
    kept = largest[singular_values[largest] > 1e-3 * singular_values.max()]
    return singular_values[kept], directions[kept]

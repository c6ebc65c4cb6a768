"""PPMI vectors and their truncated SVD, after Levy, Goldberg & Dagan (2015)."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import svds

from cooc.counting.stored import StoredCounts
from cooc.kernels.arrays import Array
from cooc.kernels.vocabulary import Vocabulary
from cooc.vectors.matrix import sparse_matrix, stored_entries, words_by_frequency
from cooc.vectors.settings import ContextSettings

SMOOTHING = 0.75


class ContextSpace:
    """Words are numbered by descending frequency."""

    def __init__(self, counts: StoredCounts, span: int, settings: ContextSettings) -> None:
        self.words = words_by_frequency(counts)
        self.vocabulary = Vocabulary.of(self.words)
        self._settings, self._words = settings, len(self.words)
        self._pairs, self._sums = [], np.zeros(self._words)
        for x, y, shared, _ in stored_entries(counts, span, self.vocabulary):
            for side in (x, y):
                np.add.at(self._sums, side, shared.astype(np.float64))
            self._pairs.append((x, y, shared.astype(np.float32)))

    def vectors(self, measure: str, words: Array) -> sparse.csr_array | Array:
        """A row for each of the distinct `words`, whose cosines are that measure."""
        return self.ppmi(words, self._words) if measure == "ppmi_cosine" else self.embeddings(words)

    def ppmi(self, words: Array, contexts: int) -> sparse.csr_array:
        """max(0, ln(P(x,y) / (P(x) P(y)))), where P(y) is proportional to y's sum raised to 0.75."""
        row_of = np.full(self._words, -1, np.int32)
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
        """Rows of U, unweighted. The most frequent words span the space, and any word is projected into it."""
        size = min(self._words, self._settings.context_words)
        strengths, directions = _truncated_svd(self.ppmi(np.arange(size), size), self._settings.dimensions)
        return self.ppmi(words, size) @ (directions.T / strengths)


def _truncated_svd(matrix: sparse.csr_array, dimensions: int) -> tuple[Array, Array]:
    """The largest singular values that are not zero, descending, and their right vectors."""
    if matrix.shape[0] <= 4 * dimensions or not matrix.nnz:
        _, strengths, directions = np.linalg.svd(matrix.toarray())
    else:
        _, strengths, directions = svds(matrix, dimensions, return_singular_vectors="vh", random_state=0)
    largest = np.argsort(-strengths)[:dimensions]
    kept = largest[strengths[largest] > 1e-3 * strengths.max()]
    return strengths[kept], directions[kept]


def unit_rows(vectors: sparse.csr_array | Array) -> sparse.csr_array | Array:
    """A row of zeros stays as it is, so its cosine with anything is 0."""
    lengths = np.sqrt((vectors * vectors).sum(axis=1, dtype=np.float64))
    return sparse.diags_array(1 / np.where(lengths > 0, lengths, 1)).tocsr() @ vectors


def cosines(vectors: sparse.csr_array | Array, x: Array, y: Array) -> Array:
    """Of rows x[i] and y[i]."""
    units, result = unit_rows(vectors), np.empty(len(x))
    for at in range(0, len(x), 1000):
        result[at : at + 1000] = (units[x[at : at + 1000]] * units[y[at : at + 1000]]).sum(axis=1)
    return np.where(x == y, 1.0, np.clip(result, -1, 1))

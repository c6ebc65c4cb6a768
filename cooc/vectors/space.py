"""Words with their vectors, and the scores between them. Dense ones need NumPy alone, so a look-up starts quickly."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from cooc.store.buffers import Array

_ROWS_AT_ONCE = 1000


@dataclass(frozen=True)
class Space:
    """A score is the cosine of two rows, plus their entry in `direct`. The most frequent words come first."""

    words: list[str]
    vectors: Any  # a NumPy array, or a SciPy CSR array
    lengths: Array
    direct: Any = None  # a CSR array, with each pair once: in the row of its later word

    @classmethod
    def of(cls, words: list[str], vectors: Any, direct: Any = None) -> "Space":
        """Returns the space of these vectors. A row of zeros gets the length 1, so its cosines are 0."""
        squares = np.zeros(len(words))
        for start in range(0, len(words), _ROWS_AT_ONCE):
            rows = vectors[start : start + _ROWS_AT_ONCE]
            squares[start : start + _ROWS_AT_ONCE] = (rows * rows).sum(axis=1, dtype=np.float64)
        return cls(words, vectors, np.where(squares > 0, np.sqrt(squares), 1), direct)

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words)}

    def scores(self, first: Sequence[str], second: Sequence[str]) -> Array:
        """Returns the score of each pair of words, or NaN where one of them has no vector."""
        x = np.array([self._rows.get(word, -1) for word in first])
        y = np.array([self._rows.get(word, -1) for word in second])
        known = np.flatnonzero((x >= 0) & (y >= 0))
        scores = np.full(len(x), np.nan)
        for start in range(0, len(known), _ROWS_AT_ONCE):
            batch = known[start : start + _ROWS_AT_ONCE]
            one, other = x[batch], y[batch]
            products = (self.vectors[one].astype(np.float64) * self.vectors[other]).sum(axis=1)
            cosines = np.clip(products / self.lengths[one] / self.lengths[other], -1, 1)
            scores[batch] = np.where(one == other, 1, cosines)
            if self.direct is not None:
                scores[batch] += self.direct[np.maximum(one, other), np.minimum(one, other)]
        return scores

    def nearest(self, word: str, among: int, limit: int) -> list[tuple[str, float]]:
        """Returns the best other words among the `among` most frequent. It reads only their rows and the word's own."""
        own_row = self.words.index(word)
        among = min(among, len(self.words))
        products = _first_rows(self.vectors, among) @ _dense_row(self.vectors, own_row)
        scores = products / self.lengths[:among] / self.lengths[own_row]
        if self.direct is not None:
            # A pair stands in the row of its later word: the earlier words are in this row, and the later in theirs.
            scores += _dense_row(self.direct, own_row)[:among]
            entries = np.flatnonzero(self.direct.indices[: self.direct.indptr[among]] == own_row)
            later_rows = np.searchsorted(self.direct.indptr, entries, side="right") - 1
            scores[later_rows] += self.direct.data[entries]
        best_first = np.argsort(-scores, kind="stable")
        return [(self.words[row], float(scores[row])) for row in best_first[best_first != own_row][:limit]]


def _first_rows(matrix: Any, rows: int) -> Any:
    """Returns `matrix[:rows]` without the copy that SciPy makes of a slice."""
    if isinstance(matrix, np.ndarray):
        return matrix[:rows]
    first = type(matrix)((rows, matrix.shape[1]), dtype=matrix.dtype)
    first.data = matrix.data
    first.indices = matrix.indices
    first.indptr = matrix.indptr[: rows + 1]
    return first


def _dense_row(matrix: Any, row: int) -> Array:
    return matrix[row] if isinstance(matrix, np.ndarray) else matrix[[row]].toarray()[0]

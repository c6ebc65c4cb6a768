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
        """A row of zeros gets the length 1, so its cosine with anything is 0."""
        some = (vectors[at : at + _ROWS_AT_ONCE] for at in range(0, len(words), _ROWS_AT_ONCE))
        squares = np.concatenate([[], *((rows * rows).sum(axis=1, dtype=np.float64) for rows in some)])
        return cls(words, vectors, np.where(squares > 0, np.sqrt(squares), 1), direct)

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words)}

    def scores(self, first: Sequence[str], second: Sequence[str]) -> Array:
        """For each pair of words, or NaN where one has no vector."""
        x, y = (np.array([self._rows.get(word, -1) for word in side]) for side in (first, second))
        scores, known = np.full(len(x), np.nan), np.flatnonzero((x >= 0) & (y >= 0))
        for at in range(0, len(known), _ROWS_AT_ONCE):
            some = known[at : at + _ROWS_AT_ONCE]
            one, other = x[some], y[some]
            products = (self.vectors[one].astype(np.float64) * self.vectors[other]).sum(axis=1)
            scores[some] = np.where(one == other, 1, np.clip(products / self.lengths[one] / self.lengths[other], -1, 1))
            if self.direct is not None:
                scores[some] += self.direct[np.maximum(one, other), np.minimum(one, other)]
        return scores

    def nearest(self, word: str, among: int, limit: int) -> list[tuple[str, float]]:
        """The best of the `among` most frequent other words."""
        own, among = self.words.index(word), min(among, len(self.words))
        products = _first_rows(self.vectors, among) @ _dense_row(self.vectors, own)
        scores = products / self.lengths[:among] / self.lengths[own]
        if self.direct is not None:
            scores += _dense_row(self.direct, own)[:among]
            in_later_rows = np.flatnonzero(self.direct.indices[: self.direct.indptr[among]] == own)
            scores[np.searchsorted(self.direct.indptr, in_later_rows, side="right") - 1] += self.direct.data[
                in_later_rows
            ]
        best_first = np.argsort(-scores, kind="stable")
        return [(self.words[row], float(scores[row])) for row in best_first[best_first != own][:limit]]


def _first_rows(matrix: Any, rows: int) -> Any:
    """Without the copy that SciPy makes of a slice."""
    if isinstance(matrix, np.ndarray):
        return matrix[:rows]
    first = type(matrix)((rows, matrix.shape[1]), dtype=matrix.dtype)
    first.data, first.indices, first.indptr = matrix.data, matrix.indices, matrix.indptr[: rows + 1]
    return first


def _dense_row(matrix: Any, row: int) -> Array:
    return matrix[row] if isinstance(matrix, np.ndarray) else matrix[[row]].toarray()[0]

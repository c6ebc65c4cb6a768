"""The denominator of BCM: for each word x, the partner t with the highest w(x,t) * idf(t)."""

import numpy as np

from cooc.kernels.arrays import Array
from cooc.kernels.jit import kernel
from cooc.kernels.rows import Entries
from cooc.measures.arrays import NUMPY
from cooc.measures.formulas import strength


class Maxima:
    """Keeps the strongest partner's two counts for each word, since those are exact and a product is not."""

    def __init__(self, words: int) -> None:
        self.strength = np.full(words, -1.0)
        self.counts = np.zeros((words, 2), np.int64)  # w(x,t) and w(t)
        self._idf: tuple[Array, Array] | None = None

    def add(self, entries: Entries, row_windows: Array, windows: int) -> None:
        """Offers each entry's row to its column as a partner. `row_windows` holds w(t) for each row."""
        if self._idf is None or self._idf[0] is not row_windows:
            self._idf = row_windows, strength(NUMPY, 1.0, np.maximum(row_windows, 1), windows)
        _keep_strongest(entries.rows, entries.columns, entries.counts, *self._idf, self.strength, self.counts)

    def add_both_ways(self, entries: Entries, word_windows: Array, windows: int) -> None:
        self.add(entries, word_windows, windows)
        self.add(entries._replace(rows=entries.columns, columns=entries.rows), word_windows, windows)

    def offer(self, words: Array, strength: Array, counts: Array) -> None:
        """Takes over another task's maxima where they are higher."""
        held = self.strength[words]
        wins = (strength > held) | ((strength == held) & (counts[:, 0] > self.counts[words, 0]))
        self.strength[words[wins]], self.counts[words[wins]] = strength[wins], counts[wins]


@kernel
def _keep_strongest(
    partners: Array, words: Array, shared: Array, partner_windows: Array, idf: Array, best: Array, counts: Array
) -> None:
    for i in range(len(words)):
        x, partner = np.uint32(words[i]), np.uint32(partners[i])
        strength = shared[i] * idf[partner]
        if strength < best[x]:
            continue
        if strength > best[x] or shared[i] > counts[x, 0]:
            best[x], counts[x, 0], counts[x, 1] = strength, shared[i], partner_windows[partner]

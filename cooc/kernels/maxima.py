"""The denominator of BCM: for each word x, the partner t with the highest w(x,t) * idf(t)."""

import math

import numpy as np

from cooc.kernels.arrays import Array
from cooc.kernels.jit import kernel
from cooc.kernels.rows import Entries


class Maxima:
    """Keeps the strongest partner's two counts for each column, since those are exact and a product is not."""

    def __init__(self, columns: int) -> None:
        self.strength = np.full(columns, -1.0)
        self.counts = np.zeros((columns, 2), np.int64)  # w(x,t) and w(t)

    def add(self, entries: Entries, row_windows: Array, windows: int) -> None:
        """`entries` are whole rows, one for each partner t; `row_windows` holds each w(t)."""
        rows, columns, shared, _ = entries
        _keep_strongest(rows, columns, shared, row_windows, windows, self.strength, self.counts)

    def offer(self, columns: Array, strength: Array, counts: Array) -> None:
        """Takes over another task's maxima where they are higher."""
        held = self.strength[columns]
        wins = (strength > held) | ((strength == held) & (counts[:, 0] > self.counts[columns, 0]))
        self.strength[columns[wins]], self.counts[columns[wins]] = strength[wins], counts[wins]


@kernel
def _keep_strongest(
    rows: Array, columns: Array, shared: Array, row_windows: Array, windows: int, best: Array, counts: Array
) -> None:
    idf = 0.0
    for i, x in enumerate(columns):
        w_t = row_windows[rows[i]]
        if i == 0 or rows[i] != rows[i - 1]:
            idf = math.log(windows / w_t)
        strength = shared[i] * idf
        if strength > best[x] or (strength == best[x] and shared[i] > counts[x, 0]):
            best[x], counts[x, 0], counts[x, 1] = strength, shared[i], w_t

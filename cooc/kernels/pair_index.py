"""Finds pairs in a list, a word at a time: no hash table and no binary search."""

import numpy as np

from cooc.kernels.arrays import Array, offsets_of
from cooc.kernels.jit import kernel


class PairIndex:
    def __init__(self, x: Array, y: Array, words: int) -> None:
        """Takes a list of different pairs, in which x ascends."""
        self._offsets = offsets_of(np.bincount(x, minlength=words))
        self._partners = y.astype(np.int32)
        self._places = np.full(words, -1, np.int64)

    def find(self, x: Array, y: Array) -> Array:
        """Returns each pair's place in the list, or -1. It is quick if the pairs of each x stand together."""
        found = np.empty(len(x), np.int64)
        _find(x, y, self._offsets, self._partners, self._places, found)
        return found


@kernel
def _find(x: Array, y: Array, offsets: Array, partners: Array, places: Array, found: Array) -> None:
    """`places` has the place of each partner of the current word. Those of other words lie outside its range."""
    word, first, end = -1, 0, 0
    for i in range(len(x)):
        if x[i] != word:
            word = x[i]
            first, end = offsets[word], offsets[word + 1]
            for place in range(first, end):
                places[partners[place]] = place
        place = places[y[i]]
        found[i] = place if first <= place < end else -1

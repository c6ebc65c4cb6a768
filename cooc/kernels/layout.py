"""Puts summed entries into the order and the encoding in which they are stored."""

import numpy as np
import pyarrow as pa

from cooc.kernels.arrays import Array, offsets_of
from cooc.kernels.jit import kernel


def order_by(keys: Array, distinct: int) -> Array:
    """A stable argsort, by counting, of keys below `distinct`."""
    order = np.empty(len(keys), np.int64)
    _scatter(keys, offsets_of(np.bincount(keys, minlength=distinct)), order)
    return order


class WordEncoder:
    """Spells out ids as Arrow dictionary arrays, which Parquet stores without touching a string per row."""

    def __init__(self, words: pa.Array) -> None:
        self._words = words
        self._codes = np.full(len(words), -1, np.int32)

    def encode(self, ids: Array) -> pa.DictionaryArray:
        used, indexes = np.empty(len(ids) + 1, np.int32), np.empty(len(ids), np.int32)
        size = _number_distinct(ids, self._codes, used, indexes)
        return pa.DictionaryArray.from_arrays(indexes, self._words.take(used[:size]).cast(pa.string()), safe=False)


@kernel
def _scatter(keys: Array, next_free: Array, order: Array) -> None:
    for i, key in enumerate(keys):
        order[next_free[key]] = i
        next_free[key] += 1


@kernel
def _number_distinct(ids: Array, codes: Array, used: Array, indexes: Array) -> int:
    size = 0
    for i, word in enumerate(ids):
        if codes[word] < 0:
            codes[word], used[size] = size, word
            size += 1
        indexes[i] = codes[word]
    for word in used[:size]:
        codes[word] = -1
    return size

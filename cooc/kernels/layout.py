"""Puts summed entries into the order and the encoding in which they are stored."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import pyarrow as pa

from cooc.kernels.arrays import Array, offsets_of
from cooc.kernels.jit import kernel
from cooc.kernels.rows import Entries


def split_into_row_groups(entries: Entries, words: int, size: int) -> Iterator[Entries]:
    """Splits entries by ranges of columns into parts of about `size`, keeping their order within each."""
    per_column = np.zeros(words, np.int64)
    _tally(entries.columns, per_column)
    before = offsets_of(per_column)
    tile_of = (before[:-1] // size).astype(np.int32)
    firsts = before[np.searchsorted(tile_of, np.arange(len(entries.columns) // size + 2))]
    tiled = Entries(*map(np.empty_like, entries))
    _scatter(entries, tile_of, firsts.copy(), tiled)
    return (Entries(*(field[first:end] for field in tiled)) for first, end in pairwise(firsts) if first < end)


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
def _tally(columns: Array, per_column: Array) -> None:
    for column in columns:
        per_column[column] += 1


@kernel
def _scatter(entries: Entries, tile_of: Array, next_free: Array, tiled: Entries) -> None:
    for i, column in enumerate(entries.columns):
        at = next_free[tile_of[column]]
        next_free[tile_of[column]] += 1
        tiled.rows[at], tiled.columns[at] = entries.rows[i], column
        tiled.counts[at], tiled.documents[at] = entries.counts[i], entries.documents[i]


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

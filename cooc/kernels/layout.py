"""Puts summed entries into the order and the encoding in which they are stored."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import pyarrow as pa

from cooc.kernels.arrays import Array, offsets_of
from cooc.kernels.jit import kernel
from cooc.kernels.rows import Entries


class RowGroupSplitter:
    """Splits entries by ranges of columns into row groups of about `size`, keeping their order within each."""

    def __init__(self, words: int, size: int) -> None:
        self._words, self._size = words, size
        self._room: Entries | None = None  # reused, since fresh memory costs more than the sorting does

    def split(self, entries: Entries) -> Iterator[Entries]:
        per_column = np.zeros(self._words, np.int64)
        _tally(entries.columns, per_column)
        before = offsets_of(per_column)
        row_group_of = (before[:-1] // self._size).astype(np.int32)
        firsts = before[np.searchsorted(row_group_of, np.arange(len(entries.columns) // self._size + 2))]
        ordered = self._room_for(entries)
        _scatter(entries, row_group_of, firsts.copy(), ordered)
        for first, end in pairwise(firsts):
            if first < end:
                yield Entries(*(field[first:end].copy() for field in ordered))

    def _room_for(self, entries: Entries) -> Entries:
        """All entries of one table have the same types."""
        if self._room is None or len(self._room.rows) < len(entries.rows):
            self._room = Entries(*(np.empty(len(field) * 5 // 4, field.dtype) for field in entries))
        return self._room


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
        per_column[np.uint32(column)] += 1


@kernel
def _scatter(entries: Entries, row_group_of: Array, next_free: Array, ordered: Entries) -> None:
    for i, column in enumerate(entries.columns):
        row_group = np.uint32(row_group_of[np.uint32(column)])
        at = np.uint64(next_free[row_group])
        next_free[row_group] += 1
        ordered.rows[at], ordered.columns[at] = entries.rows[i], column
        ordered.counts[at], ordered.documents[at] = entries.counts[i], entries.documents[i]


@kernel
def _number_distinct(ids: Array, codes: Array, used: Array, indexes: Array) -> int:
    size = 0
    for i, word in enumerate(ids):
        code = codes[np.uint32(word)]
        if code < 0:
            code = codes[word] = size
            used[size] = word
            size += 1
        indexes[i] = code
    for word in used[:size]:
        codes[word] = -1
    return size

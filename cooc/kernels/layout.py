"""Puts summed entries into the order and the encoding in which they are stored."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import pyarrow as pa

from cooc.kernels.arrays import Array, buffers_of, offsets_of
from cooc.kernels.chunk import renumber
from cooc.kernels.copying import concatenated
from cooc.kernels.jit import kernel, prefetch
from cooc.kernels.positions import tally
from cooc.kernels.rows import Entries

_LOOKAHEAD = 16
_PLACE_BITS = 16  # a destination is a row group, and in its lowest bits a place among that one's columns
ENCODED_WORDS = pa.dictionary(pa.int32(), pa.string())


class RowGroupSplitter:
    """Splits entries by ranges of columns into row groups of about `size`, keeping their order within each.

    Entries whose count is below `rare_below` get row groups of their own. So they are split by a sort key, which is
    the column for the frequent ones, and the column plus the number of words for the rare ones.
    """

    def __init__(self, words: int, size: int, with_documents: bool, rare_below: int = 0) -> None:
        """Unless `with_documents`, the row groups have any numbers in that field."""
        assert size <= 1 << _PLACE_BITS
        self._words, self._size, self._with_documents, self._rare_below = words, size, with_documents, rare_below
        self._destination_of_key = np.empty(2 * words if rare_below else words, np.int32)
        self._room: Entries | None = None  # reused, since fresh memory costs more than the sorting does

    def split(self, entries: Entries) -> Iterator[tuple[Entries, Array]]:
        """Yields each row group, and its different columns in ascending order. Its own `columns` are places in those.

        The next call overwrites the row groups.
        """
        keys = np.empty_like(entries.columns)
        _find_keys(entries, self._words, self._rare_below, keys)
        per_key = tally(keys, len(self._destination_of_key))
        used = np.flatnonzero(per_key != 0)
        before = offsets_of(per_key[used])
        is_rare = used >= self._words
        starts_row_group = np.diff(before[:-1] // self._size + is_rare, prepend=-1) > 0
        cuts = np.append(np.flatnonzero(starts_row_group), len(used))
        row_group_of = np.cumsum(starts_row_group) - 1
        self._destination_of_key[used] = row_group_of << _PLACE_BITS | np.arange(len(used)) - cuts[row_group_of]

        # Looking the destinations up in a loop of its own lets the processor wait for many of them at once.
        destinations = renumber(keys, self._destination_of_key, in_place=True)
        ordered = self._room_for(entries)
        _scatter(entries, destinations, before[cuts], self._with_documents, ordered)
        columns = used - self._words * is_rare
        for first, end in pairwise(cuts):
            yield Entries(*(field[before[first] : before[end]] for field in ordered)), columns[first:end]

    def _room_for(self, entries: Entries) -> Entries:
        """All entries of one table have the same types."""
        if self._room is None or len(self._room.rows) < len(entries.rows):
            self._room = Entries(*(np.empty(len(field) * 5 // 4, field.dtype) for field in entries))
        return self._room


class WordEncoder:
    """Spells out ids as Arrow dictionary arrays, which Parquet stores without touching a string per row."""

    def __init__(self, words: pa.Array) -> None:
        self._text, self._bounds = buffers_of(words)
        self._codes = np.full(len(words), -1, np.int32)

    def encode(self, ids: Array) -> pa.DictionaryArray:
        used, indexes = np.empty(len(ids) + 1, np.int64), np.empty(len(ids), np.int32)
        size = _number_distinct(ids, self._codes, used, indexes)
        return self.spell(indexes, used[:size])

    def spell(self, indexes: Array, ids: Array) -> pa.DictionaryArray:
        """Returns the words of ids[indexes]. The ids must differ, and all be used. The indexes have 32 bits."""
        text, offsets = concatenated(self._text, self._bounds, ids)
        words = pa.StringArray.from_buffers(len(ids), pa.py_buffer(offsets.astype(np.int32)), pa.py_buffer(text))
        return pa.DictionaryArray.from_buffers(ENCODED_WORDS, len(indexes), [None, pa.py_buffer(indexes)], words)


@kernel
def _find_keys(entries: Entries, words: int, rare_below: int, keys: Array) -> None:
    for i in range(len(keys)):
        keys[i] = entries.columns[i] + words * (entries.counts[i] < rare_below)


@kernel
def _scatter(entries: Entries, destinations: Array, next_free: Array, with_documents: bool, ordered: Entries) -> None:
    for i, destination in enumerate(destinations):
        row_group, place = destination >> _PLACE_BITS, destination & (1 << _PLACE_BITS) - 1
        at = np.uint32(next_free[np.uint32(row_group)])
        next_free[np.uint32(row_group)] += 1
        ordered.rows[at], ordered.columns[at], ordered.counts[at] = entries.rows[i], place, entries.counts[i]
        # The processor cannot foresee so many runs of writes by itself.
        prefetch(ordered.rows, at + _LOOKAHEAD)
        prefetch(ordered.columns, at + _LOOKAHEAD)
        prefetch(ordered.counts, at + _LOOKAHEAD)
        if with_documents:
            ordered.documents[at] = entries.documents[i]
            prefetch(ordered.documents, at + _LOOKAHEAD)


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

"""Adds up the packed rows that different chunks made for the same words."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from cooc.kernels.arrays import PADDING, Array, offsets_of
from cooc.kernels.jit import kernel, step
from cooc.kernels.row_keys import words_in
from cooc.kernels.rows import Entries, PackedRows, entry_bytes_for, pack_entries, read_entry

_ENTRIES_AT_ONCE = 1_500_000
_MOST_ENTRIES = 2_000_000  # then a yield ends even in the middle of a word's rows


class _Summands(NamedTuple):
    """Packed rows by key. Those of the i-th key are stretches[firsts[i] : firsts[i + 1]] of `data`."""

    data: Array
    entry_bytes: int
    stretches: Array
    firsts: Array


class RowSums:
    """Holds blocks, and adds them up early when they pile up: memory follows the result, not the input."""

    def __init__(self, columns: int, budget_bytes: int = 192 << 20) -> None:
        self._columns = columns
        self._blocks: list[PackedRows] = []
        self._budget, self._pending = budget_bytes, 0

    def add(self, block: PackedRows) -> None:
        self._blocks.append(block)
        self._pending += sum(part.nbytes for part in block)
        if self._pending > self._budget:
            self._blocks = [pack_entries(entries, self._columns) for entries in self.drain() if len(entries.rows)]

    def drain(self) -> Iterator[Entries]:
        """Yields the sums by ascending key, with each row's columns in no order. Each yield overwrites the last."""
        if not self._blocks:
            return
        keys, summands = self._take_blocks()
        room = min(_MOST_ENTRIES + self._columns, len(summands.data))
        entries = Entries(*(np.empty(room, kind) for kind in (keys.dtype, np.int32, np.int64, np.int64)))
        ends_word = np.diff(words_in(keys), append=-1) != 0
        row = 0
        while row < len(keys):
            latest = np.full(self._columns, -1, np.int32)
            row, size = _add_up_rows(row, keys, ends_word, summands, latest, entries)
            yield Entries(*(field[:size] for field in entries))

    def _take_blocks(self) -> tuple[Array, _Summands]:
        """Returns the distinct keys in ascending order, and their rows."""
        blocks, self._blocks, self._pending = self._blocks, [], 0
        keys = np.concatenate([block.keys for block in blocks])
        offsets = offsets_of(np.concatenate([np.diff(block.offsets) for block in blocks]))
        data = np.concatenate([*(block.data[:-PADDING] for block in blocks), np.zeros(PADDING, np.uint8)])
        order = np.argsort(keys, kind="stable")
        keys = keys[order]
        firsts = np.flatnonzero(np.diff(keys, prepend=-1, append=-1))
        stretches = np.column_stack([offsets[order], offsets[order + 1]])
        return keys[firsts[:-1]], _Summands(data, entry_bytes_for(self._columns), stretches, firsts)


@step
def _start_row(summands: _Summands, summand: int, latest: Array, entries: Entries, filled: int) -> int:
    """Unpacks a row's first summand, whose columns are all new. Returns how many entries there are then."""
    at, end = summands.stretches[summand, 0], summands.stretches[summand, 1]
    while at < end:
        column, count, repeats, at = read_entry(summands.data, at, summands.entry_bytes)
        new = np.uint32(filled)
        latest[np.uint32(column)] = new
        entries.columns[new], entries.counts[new], entries.documents[new] = column, count, count - repeats
        filled += 1
    return filled


@step
def _add_to_row(summands: _Summands, summand: int, latest: Array, entries: Entries, first: int, filled: int) -> int:
    """Adds a summand to the row that starts at entry `first`. Returns how many entries there are then.

    No processor can guess whether a column is new. So an empty entry is prepared for each, and kept only if it is.
    """
    at, end = summands.stretches[summand, 0], summands.stretches[summand, 1]
    while at < end:
        column, count, repeats, at = read_entry(summands.data, at, summands.entry_bytes)
        new, earlier = np.uint32(filled), latest[np.uint32(column)]
        entries.columns[new], entries.counts[new], entries.documents[new] = column, 0, 0
        is_new = earlier < first
        own = np.uint32(filled if is_new else earlier)
        latest[np.uint32(column)] = own
        entries.counts[own] += count
        entries.documents[own] += count - repeats
        filled += is_new
    return filled


@kernel
def _add_up_rows(
    first_row: int, keys: Array, ends_word: Array, summands: _Summands, latest: Array, entries: Entries
) -> tuple[int, int]:
    """Fills `entries` with whole rows. Returns the row to go on with, and how many entries it wrote.

    `latest` has the last entry in each column. It stops after a word's last row if it can, so that a reader of that
    word or the next needs fewer row groups.
    """
    filled = 0
    for row in range(first_row, len(keys)):
        first = filled
        filled = _start_row(summands, summands.firsts[row], latest, entries, filled)
        for summand in range(summands.firsts[row] + 1, summands.firsts[row + 1]):
            filled = _add_to_row(summands, summand, latest, entries, first, filled)
        entries.rows[first:filled] = keys[row]
        if filled >= (_ENTRIES_AT_ONCE if ends_word[row] else _MOST_ENTRIES):
            return row + 1, filled
    return len(keys), filled

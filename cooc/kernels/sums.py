"""Adds up the packed rows that different chunks made for the same words."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from cooc.kernels.arrays import PADDING, Array, offsets_of
from cooc.kernels.jit import kernel
from cooc.kernels.row_keys import words_in
from cooc.kernels.rows import (
    BLOCK_BYTES,
    COUNT,
    REPEATS,
    Entries,
    PackedRows,
    Workspace,
    pack_blocks,
    pack_row,
    read_entry,
)

_ENTRIES_AT_ONCE = 1_500_000
_MOST_ENTRIES = 2_000_000


class _Summands(NamedTuple):
    """Packed rows by key. Those of the i-th key are stretches[firsts[i] : firsts[i + 1]] of `data`."""

    data: Array
    stretches: Array
    firsts: Array

    def last(self, keys: int) -> "_Summands":
        return self._replace(firsts=self.firsts[-keys - 1 :])


class RowSums:
    """Holds blocks, and adds them up early when they pile up: memory follows the result, not the input."""

    def __init__(self, columns: int, budget_bytes: int = 192 << 20) -> None:
        self._space = Workspace.create(columns, 2, np.int64)
        self._blocks: list[PackedRows] = []
        self._budget, self._pending = budget_bytes, 0

    def add(self, block: PackedRows) -> None:
        self._blocks.append(block)
        self._pending += sum(part.nbytes for part in block)
        if self._pending > self._budget:
            self._blocks, self._pending = list(self.drain()), 0

    def drain(self) -> Iterator[PackedRows]:
        """Yields one row for each key, in ascending order."""
        if not self._blocks:
            return
        keys, summands = self._take_blocks()

        def fill(rows: Array, ends: Array) -> int:
            return _sum_and_pack(summands.last(len(rows)), self._space, ends)

        yield from pack_blocks(keys, self._space, fill)

    def drain_entries(self) -> Iterator[Entries]:
        """Yields the same rows unpacked, with their columns in no order. Each yield overwrites the one before."""
        if not self._blocks:
            return
        keys, summands = self._take_blocks()
        room = min(_MOST_ENTRIES + len(self._space.cells), len(summands.data))
        entries = Entries(*(np.empty(room, kind) for kind in (keys.dtype, np.int32, np.int64, np.int64)))
        ends_word = np.diff(words_in(keys), append=-1) != 0
        while len(keys):
            done, size = _sum_into_entries(keys, ends_word, summands.last(len(keys)), self._space, entries)
            yield Entries(*(field[:size] for field in entries))
            keys, ends_word = keys[done:], ends_word[done:]

    def _take_blocks(self) -> tuple[Array, _Summands]:
        """Returns the distinct keys in ascending order, and their rows."""
        blocks, self._blocks = self._blocks, []
        keys = np.concatenate([block.keys for block in blocks])
        offsets = offsets_of(np.concatenate([np.diff(block.offsets) for block in blocks]))
        data = np.concatenate([*(block.data[:-PADDING] for block in blocks), np.zeros(PADDING, np.uint8)])
        order = np.argsort(keys, kind="stable")
        keys = keys[order]
        firsts = np.flatnonzero(np.diff(keys, prepend=-1, append=-1))
        return keys[firsts[:-1]], _Summands(data, np.column_stack([offsets[order], offsets[order + 1]]), firsts)


@kernel
def _add_up(summands: _Summands, row: int, space: Workspace) -> int:
    """Gathers the sum of one key's rows in the cells, and returns how many it touched."""
    data, stretches, firsts = summands
    size = 0
    for part in range(firsts[row], firsts[row + 1]):
        at, end = stretches[part, 0], stretches[part, 1]
        while at < end:
            column, count, repeats, at = read_entry(data, at, space.entry_bytes)
            cell = space.cells[np.uint32(column)]
            space.touched[np.uint32(size)] = column
            size += cell[COUNT] == 0
            cell[COUNT] += count
            cell[REPEATS] += repeats
    return size


@kernel
def _sum_and_pack(summands: _Summands, space: Workspace, ends: Array) -> int:
    rows = len(summands.firsts) - 1
    for row in range(rows):
        size = _add_up(summands, row, space)
        ends[row + 1] = pack_row(space, size, ends[row])
        if ends[row + 1] >= BLOCK_BYTES:
            return row + 1
    return rows


@kernel
def _sum_into_entries(
    keys: Array, ends_word: Array, summands: _Summands, space: Workspace, entries: Entries
) -> tuple[int, int]:
    """Fills `entries` with whole rows. Returns how many rows and how many entries it wrote.

    It stops after a word's last row if it can, so that a reader of that word or the next needs fewer row groups.
    """
    filled = 0
    for row, key in enumerate(keys):
        size = _add_up(summands, row, space)
        for column in space.touched[:size]:
            cell, at = space.cells[np.uint32(column)], np.uint32(filled)
            entries.rows[at], entries.columns[at] = key, column
            entries.counts[at], entries.documents[at] = cell[COUNT], cell[COUNT] - cell[REPEATS]
            cell[COUNT] = cell[REPEATS] = 0
            filled += 1
        if filled >= (_ENTRIES_AT_ONCE if ends_word[row] else _MOST_ENTRIES):
            return row + 1, filled
    return len(keys), filled

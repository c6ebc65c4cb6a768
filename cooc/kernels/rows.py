"""Sparse rows of counts, packed small for the shuffle.

A kernel gathers one row at a time in a dense array of cells, noting which columns it touched. `pack_row` writes an
entry for each of those, in the order in which they were touched, since sorting them would cost more than counting did.

An entry is one number, in as few whole bytes as the columns allow. It holds the column and, in its lowest bits, two
small counts. Those bits are 0 in the few entries whose counts are too large for them, and two varints follow.
"""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from cooc.kernels.arrays import PADDING, Array
from cooc.kernels.jit import eight_bytes, kernel, step, write_eight_bytes

# The fields of a cell that are packed. A kernel may keep only the first, or one more after both.
COUNT = 0
REPEATS = 1  # the count less the documents: a smaller number than they are, and 0 where documents are not counted

BLOCK_BYTES = 4 << 20
_COUNT_BITS, _REPEATS_BITS = 4, 2
_COLUMN_SHIFT = _COUNT_BITS + _REPEATS_BITS
_MAX_VARINT_BYTES = 9


class PackedRows(NamedTuple):
    """The row of keys[i] is data[offsets[i] : offsets[i + 1]]. `data` ends with padding."""

    keys: Array
    offsets: Array
    data: Array

    def without_empty(self) -> "PackedRows":
        used = np.flatnonzero(np.diff(self.offsets))
        return PackedRows(self.keys[used], np.append(0, self.offsets[used + 1]), self.data)


class Entries(NamedTuple):
    """The cells of a sparse matrix of counts.

    `rows` has word ids, or as int64 the composite keys of `row_keys`. Only spans count `documents`: entries that are
    read from the sliding windows have their count there again, and those from the positions their distance.
    """

    rows: Array
    columns: Array
    counts: Array
    documents: Array

    def where(self, is_kept: Array | np.bool_) -> "Entries":
        if is_kept.all():
            return self
        places = np.flatnonzero(is_kept)
        return Entries(*(field.take(places) for field in self))

    def with_at_least(self, count: int) -> "Entries":
        return self if count == 1 else self.where(self.counts >= count)


class Workspace(NamedTuple):
    """What a kernel needs to gather and pack rows. The cells are all zero between rows."""

    cells: Array
    touched: Array
    out: Array
    entry_bytes: int

    @classmethod
    def create(cls, columns: int, fields: int, dtype: Any) -> "Workspace":
        entry_bytes = entry_bytes_for(columns)
        longest_row = columns * (entry_bytes + 2 * _MAX_VARINT_BYTES)
        out = np.zeros(BLOCK_BYTES + longest_row + PADDING, np.uint8)
        return cls(np.zeros((columns, fields), dtype), np.empty(columns + 1, np.int32), out, entry_bytes)


def entry_bytes_for(columns: int) -> int:
    return (columns.bit_length() + _COLUMN_SHIFT + 7) // 8


def pack_entries(entries: Entries, columns: int) -> PackedRows:
    """Packs entries that stand row by row."""
    firsts = np.flatnonzero(np.diff(entries.rows, prepend=-1, append=-1))
    entry_bytes = entry_bytes_for(columns)
    out = np.empty(len(entries.rows) * (entry_bytes + 2 * _MAX_VARINT_BYTES) + PADDING, np.uint8)
    offsets = np.zeros(len(firsts), np.int64)
    _pack_entries(entries, firsts, entry_bytes, out, offsets)
    return PackedRows(entries.rows[firsts[:-1]], offsets, out[: offsets[-1] + PADDING].copy())


def pack_blocks(keys: Array, space: Workspace, fill: Callable[[Array, Array], int]) -> Iterator[PackedRows]:
    """Calls `fill(keys, offsets)`, which packs rows until a block is full and returns how many, for all the keys."""
    offsets = np.zeros(len(keys) + 1, np.int64)
    while len(keys):
        done = fill(keys, offsets)
        yield PackedRows(keys[:done], offsets[: done + 1].copy(), space.out[: offsets[done] + PADDING].copy())
        keys = keys[done:]


@step
def _write_number(out: Array, at: int, number: int) -> int:
    while number >= 0x80:
        out[at] = number & 0x7F | 0x80
        number >>= 7
        at += 1
    out[at] = number
    return at + 1


@step
def _read_number(data: Array, at: int) -> tuple[int, int]:
    number = shift = 0
    while data[at] >= 0x80:
        number |= (np.int64(data[at]) & 0x7F) << shift
        shift += 7
        at += 1
    return number | np.int64(data[at]) << shift, at + 1


@step
def _write_entry(out: Array, at: int, entry_bytes: int, column: int, count: int, repeats: int) -> int:
    """Returns where the next entry starts."""
    if (count >> _COUNT_BITS) | (repeats >> _REPEATS_BITS) == 0:
        write_eight_bytes(out, at, column << _COLUMN_SHIFT | repeats << _COUNT_BITS | count)
        return at + entry_bytes
    write_eight_bytes(out, at, column << _COLUMN_SHIFT)
    at = _write_number(out, at + entry_bytes, count)
    return _write_number(out, at, repeats)


@step
def _lowest_bits(number: int, bits: int) -> int:
    return number & ((1 << bits) - 1)


@step
def read_entry(data: Array, at: int, entry_bytes: int) -> tuple[int, int, int, int]:
    """Returns the column, the count, the repeats, and where the next entry starts."""
    entry = _lowest_bits(eight_bytes(data, at), 8 * entry_bytes)
    count = _lowest_bits(entry, _COUNT_BITS)
    repeats = _lowest_bits(entry >> _COUNT_BITS, _REPEATS_BITS)
    at += entry_bytes
    if count == 0:
        count, at = _read_number(data, at)
        repeats, at = _read_number(data, at)
    return entry >> _COLUMN_SHIFT, count, repeats, at


@kernel
def pack_row(space: Workspace, size: int, at: int) -> int:
    """Appends the row in the workspace to `out` at `at`, clears it, and returns the new end."""
    cells, touched, out, entry_bytes = space
    fields = cells.shape[1]
    for column in touched[:size]:
        cell = cells[np.uint32(column)]
        count, repeats = np.int64(cell[COUNT]), 0
        cell[COUNT] = 0
        if fields > REPEATS:
            repeats = np.int64(cell[REPEATS])
            cell[REPEATS] = cell[fields - 1] = 0
        at = _write_entry(out, at, entry_bytes, np.int64(column), count, repeats)
    return at


@kernel
def _pack_entries(entries: Entries, firsts: Array, entry_bytes: int, out: Array, offsets: Array) -> None:
    at = 0
    for row in range(len(firsts) - 1):
        for i in range(firsts[row], firsts[row + 1]):
            count = entries.counts[i]
            at = _write_entry(out, at, entry_bytes, np.int64(entries.columns[i]), count, count - entries.documents[i])
        offsets[row + 1] = at

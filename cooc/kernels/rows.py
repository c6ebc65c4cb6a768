"""Sparse rows of counts, packed small for the shuffle.

A kernel gathers one row at a time in a dense array of cells, noting which columns it touched.
`pack_row` then writes those in ascending order as varints: the gap to the previous column, and two
counts unless both are 1, which half of all entries are.
"""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from cooc.kernels.arrays import Array, offsets_of
from cooc.kernels.jit import kernel, lowest_bit, step

COUNT, DOCUMENTS = 0, 1  # the fields of a cell that are packed; a kernel may keep more after them
BLOCK_BYTES = 4 << 20
_MAX_ENTRY_BYTES = 25


class PackedRows(NamedTuple):
    """Row i is data[offsets[i] : offsets[i + 1]], and holds sizes[i] entries."""

    keys: Array
    sizes: Array
    offsets: Array
    data: Array


class Entries(NamedTuple):
    rows: Array
    columns: Array
    counts: Array
    documents: Array

    def where(self, is_kept: Array | np.bool_) -> "Entries":
        if is_kept.all():
            return self
        places = np.flatnonzero(is_kept)
        return Entries(*(field.take(places) for field in self))


class Workspace(NamedTuple):
    """What a kernel needs to gather and pack rows. Cells and bits are all zero between rows."""

    cells: Array
    touched: Array
    bits: Array  # one for each column
    summary: Array  # one for each word of `bits`
    out: Array

    @classmethod
    def create(cls, columns: int, fields: int, dtype: Any) -> "Workspace":
        return cls(
            np.zeros((columns, fields), dtype),
            np.empty(columns + 1, np.int32),
            np.zeros(columns // 64 + 1, np.int64),
            np.zeros(columns // 4096 + 1, np.int64),
            np.empty(BLOCK_BYTES + columns * _MAX_ENTRY_BYTES, np.uint8),
        )


def pack_blocks(keys: Array, space: Workspace, fill: Callable[[Array, Array, Array], int]) -> Iterator[PackedRows]:
    """Calls `fill(keys, sizes, offsets)`, which packs rows until a block is full, for all the keys."""
    sizes, offsets = np.empty(len(keys), np.int32), np.zeros(len(keys) + 1, np.int64)
    while len(keys):
        done = fill(keys, sizes, offsets)
        data = space.out[: offsets[done]].copy()
        yield PackedRows(keys[:done], sizes[:done].copy(), offsets[: done + 1].copy(), data)
        keys = keys[done:]


def unpack(block: PackedRows) -> Entries:
    total = block.sizes.sum()
    columns, counts, documents = np.empty(total, np.int32), np.empty(total, np.int64), np.empty(total, np.int64)
    _unpack(block.data, offsets_of(block.sizes), columns, counts, documents)
    return Entries(np.repeat(block.keys, block.sizes), columns, counts, documents)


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
def read_entry(data: Array, at: int) -> tuple[int, int, int, int]:
    """The gap to the previous column, both counts, and where the next entry starts."""
    head, at = _read_number(data, at)
    if head & 1:
        return head >> 1, 1, 1, at
    count, at = _read_number(data, at)
    documents, at = _read_number(data, at)
    return head >> 1, count, documents, at


@step
def _sort_touched(space: Workspace, size: int) -> None:
    touched, bits, summary = space.touched, space.bits, space.summary
    if size * size < len(summary):  # a short row in a huge vocabulary: insertion beats the scan
        for i in range(1, size):
            while i and touched[i - 1] > touched[i]:
                touched[i - 1], touched[i] = touched[i], touched[i - 1]
                i -= 1
        return
    for column in touched[:size]:
        bits[column >> 6] |= 1 << (column & 63)
        summary[column >> 12] |= 1 << (column >> 6 & 63)
    done = 0
    for group in range(len(summary)):
        groups, summary[group] = summary[group], 0
        while groups:
            word = group << 6 | lowest_bit(groups)
            groups &= groups - 1
            members, bits[word] = bits[word], 0
            while members:
                touched[done] = word << 6 | lowest_bit(members)
                members &= members - 1
                done += 1


@kernel
def pack_row(space: Workspace, size: int, at: int) -> int:
    """Appends the row in the workspace to `out` at `at`, clears it, and returns the new end."""
    _sort_touched(space, size)
    cells, out, previous = space.cells, space.out, 0
    for column in space.touched[:size]:
        count, documents = np.int64(cells[column, COUNT]), np.int64(cells[column, DOCUMENTS])
        is_single = (count == 1) & (documents == 1)
        at = _write_number(out, at, (column - previous) << 1 | is_single)
        if not is_single:
            at = _write_number(out, _write_number(out, at, count), documents)
        for field in range(cells.shape[1]):
            cells[column, field] = 0
        previous = column
    return at


@kernel
def _unpack(data: Array, firsts: Array, columns: Array, counts: Array, documents: Array) -> None:
    at = 0
    for row in range(len(firsts) - 1):
        column = 0
        for entry in range(firsts[row], firsts[row + 1]):
            gap, counts[entry], documents[entry], at = read_entry(data, at)
            column += gap
            columns[entry] = column

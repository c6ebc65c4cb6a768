"""Sparse rows of counts, packed small for the shuffle.

A kernel gathers one row at a time in a dense array of cells, noting which columns it touched.
`pack_row` then writes those in ascending order as varints: the gap to the previous column, and two
counts unless both are 1, which half of all entries are.

No processor can guess an entry's length. So a short entry, which nearly all are, is written and read as one
64-bit number, without a branch.
"""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from cooc.kernels.arrays import PADDING, Array, offsets_of
from cooc.kernels.jit import eight_bytes, kernel, lowest_bit, step, write_eight_bytes

COUNT, DOCUMENTS = 0, 1  # the fields of a cell that are packed; a kernel may keep one more after them
BLOCK_BYTES = 4 << 20
_MAX_ENTRY_BYTES = 25
_SHORT_HEAD, _SHORT_COUNT = 1 << 21, 1 << 7  # in a short entry the head has at most three bytes, and a count one


class PackedRows(NamedTuple):
    """Row i is data[offsets[i] : offsets[i + 1]], and holds sizes[i] entries. `data` ends with padding."""

    keys: Array
    sizes: Array
    offsets: Array
    data: Array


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


class Workspace(NamedTuple):
    """What a kernel needs to gather and pack rows. Cells and bits are all zero between rows."""

    cells: Array
    touched: Array
    bits: Array  # one for each column
    summary: Array  # one for each word of `bits`
    listed: Array  # room for the numbers of the words of `summary`, and of `bits`, that are not zero
    out: Array

    @classmethod
    def create(cls, columns: int, fields: int, dtype: Any) -> "Workspace":
        return cls(
            np.zeros((columns, fields), dtype),
            np.empty(columns + 1, np.int32),
            np.zeros(columns // 64 + 1, np.int64),
            np.zeros(columns // 4096 + 1, np.int64),
            np.zeros((2, columns // 64 + 2), np.int32),
            np.zeros(BLOCK_BYTES + columns * _MAX_ENTRY_BYTES + PADDING, np.uint8),
        )


def pack_blocks(keys: Array, space: Workspace, fill: Callable[[Array, Array, Array], int]) -> Iterator[PackedRows]:
    """Calls `fill(keys, sizes, offsets)`, which packs rows until a block is full, for all the keys."""
    sizes, offsets = np.empty(len(keys), np.int32), np.zeros(len(keys) + 1, np.int64)
    while len(keys):
        done = fill(keys, sizes, offsets)
        data = space.out[: offsets[done] + PADDING].copy()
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
def _write_long_entry(out: Array, at: int, head: int, count: int, documents: int) -> int:
    at = _write_number(out, at, head)
    if head & 1:
        return at
    return _write_number(out, _write_number(out, at, count), documents)


@step
def _write_entry(out: Array, at: int, gap: int, count: int, documents: int) -> int:
    """Returns where the next entry starts."""
    is_single = (count == 1) & (documents == 1)
    head = gap << 1 | is_single
    if (head >= _SHORT_HEAD) | (count | documents >= _SHORT_COUNT):
        return _write_long_entry(out, at, head, count, documents)
    has_second, has_third = np.int64(head >= 1 << 7), np.int64(head >= 1 << 14)
    head_bytes = 1 + has_second + has_third
    varint = head & 0x7F | has_second << 7 | head << 1 & 0x7F00 | has_third << 15 | head << 2 & 0x7F0000
    write_eight_bytes(out, at, varint | (count | documents << 8) << 8 * head_bytes)
    return at + head_bytes + 2 - 2 * is_single


@step
def _read_long_entry(data: Array, at: int) -> tuple[int, int, int, int]:
    head, at = _read_number(data, at)
    if head & 1:
        return head >> 1, 1, 1, at
    count, at = _read_number(data, at)
    documents, at = _read_number(data, at)
    return head >> 1, count, documents, at


@step
def read_entry(data: Array, at: int) -> tuple[int, int, int, int]:
    """Returns the gap to the previous column, both counts, and where the next entry starts."""
    packed = eight_bytes(data, at)
    head_bits = lowest_bit(~packed & 0x808080 | 1 << 31) + 1
    is_single = packed & 1
    counts = packed >> head_bits & 0xFFFF & is_single - 1 | 0x0101 & -is_single
    if (head_bits > 24) | (counts & 0x8080 != 0):
        return _read_long_entry(data, at)
    varint = packed & (1 << head_bits) - 1
    head = varint & 0x7F | varint >> 1 & 0x3F80 | varint >> 2 & 0x1FC000
    return head >> 1, counts & 0xFF, counts >> 8, at + (head_bits >> 3) + 2 - 2 * is_single


@step
def _take_bits(bits: Array, used: Array, size: int, found: Array) -> None:
    """Lists the `size` bits that are set, and clears them. `used` lists the words of `bits` that hold them."""
    at = np.uint64(0)
    for i in range(size):
        word = np.uint32(used[at])
        members = bits[word]
        found[np.uint32(i)] = np.int64(word) << 6 | lowest_bit(members)
        members &= members - 1
        bits[word] = members
        at += np.uint64(members == 0)


@kernel
def sort_touched(touched: Array, size: int, bits: Array, summary: Array, listed: Array) -> None:
    """Puts the first `size` touched columns in ascending order. The arrays are a workspace's."""
    if size * size < len(summary):  # a short row in a huge vocabulary: insertion beats the scan
        for i in range(1, size):
            while i and touched[i - 1] > touched[i]:
                touched[i - 1], touched[i] = touched[i], touched[i - 1]
                i -= 1
        return
    used_words = used_summaries = 0
    for column in touched[:size]:
        word = np.uint32(column >> 6)
        used_words += bits[word] == 0
        bits[word] |= 1 << (column & 63)
        summary[np.uint32(column >> 12)] |= 1 << (column >> 6 & 63)
    for i in range(len(summary)):
        listed[0, np.uint32(used_summaries)] = i
        used_summaries += summary[i] != 0
    _take_bits(summary, listed[0], used_words, listed[1])
    _take_bits(bits, listed[1], size, touched)


@kernel
def pack_row(space: Workspace, size: int, at: int) -> int:
    """Appends the row in the workspace to `out` at `at`, clears it, and returns the new end."""
    sort_touched(space.touched, size, space.bits, space.summary, space.listed)
    cells, out, previous = space.cells, space.out, 0
    for column in space.touched[:size]:
        cell = cells[np.uint32(column)]
        at = _write_entry(out, at, column - previous, np.int64(cell[COUNT]), np.int64(cell[DOCUMENTS]))
        cell[COUNT] = cell[DOCUMENTS] = cell[len(cell) - 1] = 0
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

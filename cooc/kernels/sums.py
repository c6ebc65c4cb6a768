"""Adds up the packed rows that different chunks made for the same words."""

from collections.abc import Iterator

import numpy as np

from cooc.kernels.arrays import Array, offsets_of
from cooc.kernels.jit import kernel
from cooc.kernels.rows import BLOCK_BYTES, COUNT, DOCUMENTS, PackedRows, Workspace, pack_blocks, pack_row, read_entry


class RowSums:
    """Holds blocks, and adds them up early when they pile up: memory follows the result, not the input."""

    def __init__(self, columns: int, budget_bytes: int = 128 << 20) -> None:
        self._space = Workspace.create(columns, 2, np.int64)
        self._blocks: list[PackedRows] = []
        self._budget, self._pending = budget_bytes, 0

    def add(self, block: PackedRows) -> None:
        self._blocks.append(block)
        self._pending += sum(part.nbytes for part in block)
        if self._pending > self._budget:
            self._blocks, self._pending = list(self.drain()), 0

    def drain(self) -> Iterator[PackedRows]:
        """One row for each key, in ascending order."""
        if not self._blocks:
            return
        keys = np.concatenate([block.keys for block in self._blocks])
        offsets = offsets_of(np.concatenate([np.diff(block.offsets) for block in self._blocks]))
        data = np.concatenate([block.data for block in self._blocks])
        self._blocks = []
        order = np.argsort(keys, kind="stable")
        stretches = np.column_stack([offsets[order], offsets[order + 1]])
        distinct, repeats = np.unique(keys, return_counts=True)
        firsts = offsets_of(repeats)

        def fill(rows: Array, sizes: Array, ends: Array) -> int:
            return _sum_rows(data, stretches, firsts[len(distinct) - len(rows) :], self._space, sizes, ends)

        yield from pack_blocks(distinct, self._space, fill)


@kernel
def _sum_rows(data: Array, stretches: Array, firsts: Array, space: Workspace, sizes: Array, ends: Array) -> int:
    cells, touched = space.cells, space.touched
    for row in range(len(firsts) - 1):
        size = 0
        for part in range(firsts[row], firsts[row + 1]):
            at, end, column = stretches[part, 0], stretches[part, 1], 0
            while at < end:
                gap, count, documents, at = read_entry(data, at)
                column += gap
                touched[size] = column
                size += cells[column, COUNT] == 0
                cells[column, COUNT] += count
                cells[column, DOCUMENTS] += documents
        sizes[row], ends[row + 1] = size, pack_row(space, size, ends[row])
        if ends[row + 1] >= BLOCK_BYTES:
            return row + 1
    return len(firsts) - 1

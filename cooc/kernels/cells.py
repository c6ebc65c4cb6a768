"""Finds the lines of a text, and their tab-separated cells."""

import numpy as np

from cooc.kernels.arrays import Array
from cooc.kernels.jit import kernel, lowest_bit
from cooc.kernels.masks import MASK_BYTES, bytes_equal

_TAB, _NEWLINE = b"\t\n"


def find_cells(text: Array, size: int) -> tuple[Array, Array, Array]:
    """Returns where each cell starts, each line's first cell, and where each line starts.

    The padded text has `size` bytes of whole lines. Each array ends with what a further line would have.
    """
    most_cells, most_lines = np.count_nonzero(text <= _NEWLINE), np.count_nonzero(text == _NEWLINE)
    cell_starts = np.empty(most_cells + 1, np.int32)
    first_cells, line_starts = np.empty(most_lines + 1, np.int32), np.empty(most_lines + 1, np.int32)
    cells, lines = _find_cells(text, size, cell_starts, first_cells, line_starts)
    return cell_starts[: cells + 1], first_cells[: lines + 1], line_starts[: lines + 1]


def cells_in_column(cell_starts: Array, first_cells: Array, lines: Array, column: int) -> tuple[Array, Array]:
    """Returns where one cell of each of these lines starts and ends. They must have that column."""
    starts, ends = np.empty(len(lines), np.int32), np.empty(len(lines), np.int32)
    _cells_in_column(cell_starts[column:], first_cells, lines, starts, ends)
    return starts, ends


@kernel
def _cells_in_column(cell_starts: Array, first_cells: Array, lines: Array, starts: Array, ends: Array) -> None:
    for at, line in enumerate(lines):
        cell = first_cells[line]
        starts[at], ends[at] = cell_starts[cell], cell_starts[cell + 1] - 1


@kernel
def _find_cells(text: Array, size: int, cell_starts: Array, first_cells: Array, line_starts: Array) -> tuple[int, int]:
    """Takes each cell for the first of the next line, which holds once a line break comes. That saves a branch."""
    cells = lines = 0
    cell_starts[0] = first_cells[0] = line_starts[0] = 0
    for at in range(0, size, MASK_BYTES):
        line_ends = bytes_equal(text, at, _NEWLINE)
        cell_ends = line_ends | bytes_equal(text, at, _TAB)
        while cell_ends:
            place = lowest_bit(cell_ends)
            cells += 1
            cell_starts[np.uint64(cells)] = line_starts[np.uint64(lines + 1)] = at + place + 1
            first_cells[np.uint64(lines + 1)] = cells
            lines += line_ends >> place & 1
            cell_ends &= cell_ends - 1
    return cells, lines

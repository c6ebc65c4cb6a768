"""The windows that a word shares with every other, a row at a time: the overlaps of its visits with those near them."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from cooc.kernels.arrays import Array, offsets_of
from cooc.kernels.chunk import renumber
from cooc.kernels.jit import kernel, prefetch, step
from cooc.kernels.positions import tally
from cooc.kernels.rows import BLOCK_BYTES, COUNT, PackedRows, Workspace, pack_blocks, pack_row
from cooc.kernels.windows import Visits, Windows

_LOOKAHEAD, _NUMBERS_PER_CACHE_LINE = 4, 16
_VISITS_AT_ONCE = 1024
_CELLS_PER_VISIT = 40  # scanning this many after a row costs about as much as noting the columns of one visit
_SHARE_WORTH_DROPPING = 0.15  # of the visits that are left


class _ByWord(NamedTuple):
    """The first and the end of each visit. Those of word i are ranges[offsets[i] : offsets[i + 1]]."""

    offsets: Array
    ranges: Array


class _Partners(NamedTuple):
    """The visits of the column words. Only those from near[w, 0] up to near[w, 1] can cover window w."""

    visits: Visits  # with columns in place of words
    near: Array


class WindowCounter:
    """For any word of a chunk, the windows that it shares with each of the column words."""

    def __init__(self, windows: Windows, column_of: Array, columns: int) -> None:
        """`column_of` gives each of the chunk's words its column, or -1."""
        windows.refuse_crowded(column_of)
        visits = windows.visits
        self._column_of = column_of
        self._by_word = _ByWord(
            offsets_of(tally(visits.words, len(column_of))), np.empty((len(visits.words), 2), np.int32)
        )
        _sort_by_word(visits, self._by_word.offsets.copy(), self._by_word.ranges)

        in_columns = Visits(renumber(visits.words, column_of), visits.firsts.copy(), visits.ends.copy())
        self._partners = _Partners(in_columns, np.empty((windows.total + 1, 2), np.int32))
        self._drop_columns_before(0)
        self._visits_before_column = offsets_of(tally(self._partners.visits.words, columns))
        self._space = Workspace.create(columns, 1, np.int32)
        self._overlaps = np.empty(_VISITS_AT_ONCE, np.int32)

    def rows(self, words: Array, later_only: bool = False) -> Iterator[PackedRows]:
        """Yields the row of each of `words`; with `later_only`, just the columns after its own.

        Rows of later columns must be asked for last, and in the order of their columns. The counter forgets the
        columns that it has passed, which saves nearly half of the work.
        """

        def fill(rows: Array, ends: Array) -> int:
            self._advance_to(self._column_of[rows[0]] if later_only else 0)
            index = self._column_of, self._by_word, self._partners
            return _count_overlaps(rows, later_only, *index, self._overlaps, self._space, ends)

        return pack_blocks(words, self._space, fill)

    def _advance_to(self, column: int) -> None:
        assert column >= self._first_column
        passed = self._visits_before_column[column] - self._visits_before_column[self._first_column]
        if passed > _SHARE_WORTH_DROPPING * len(self._partners.visits.words):
            self._drop_columns_before(int(column))

    def _drop_columns_before(self, column: int) -> None:
        visits, near = self._partners
        near.fill(0)
        kept = _keep_from_column(column, visits, near)
        self._partners = _Partners(visits.head(kept), near)
        self._first_column = column


@kernel
def _sort_by_word(visits: Visits, next_free: Array, ranges: Array) -> None:
    for visit, word in enumerate(visits.words):
        slot = next_free[word]
        ranges[slot, 0], ranges[slot, 1] = visits.firsts[visit], visits.ends[visit]
        next_free[word] += 1


@kernel
def _keep_from_column(lowest: int, visits: Visits, near: Array) -> int:
    """Moves the visits that stay to the front, and returns how many they are. It fills `near`, which must be zero."""
    columns, firsts, ends = visits
    kept = 0
    for visit in range(len(columns)):
        column, first, end = columns[visit], firsts[visit], ends[visit]
        at = np.uint32(kept)
        columns[at], firsts[at], ends[at] = column, first, end
        kept += column >= lowest
        near[np.uint32(end), 0] = near[np.uint32(first), 1] = kept
    for window in range(1, len(near)):  # at which no visit may start, or none end
        near[window, 0] = max(near[window, 0], near[window - 1, 0])
        near[window, 1] = max(near[window, 1], near[window - 1, 1])
    return kept


@step
def _prefetch_after(visit: int, ranges: Array, partners: _Partners) -> None:
    visits, near = partners
    prefetch(near, 2 * ranges[min(visit + 3 * _LOOKAHEAD, len(ranges) - 1), 0])
    soon = ranges[min(visit + _LOOKAHEAD, len(ranges) - 1)]
    for other in range(near[soon[0], 0], near[soon[1] - 1, 1] + _NUMBERS_PER_CACHE_LINE - 1, _NUMBERS_PER_CACHE_LINE):
        prefetch(visits.words, other)
        prefetch(visits.firsts, other)
        prefetch(visits.ends, other)


@step
def _find_overlaps(first: int, end: int, own_column: int, floor: int, visits: Visits, start: int, found: Array) -> None:
    """Fills `found` for the visits from `start` on, with 0 for a column that is not wanted."""
    for i in range(len(found)):
        other = np.uint64(start + i)
        shared = np.int32(min(end, visits.ends[other]) - max(first, visits.firsts[other]))
        is_wanted = (shared > 0) & (visits.words[other] > floor) & (visits.words[other] != own_column)
        found[i] = shared if is_wanted else np.int32(0)


@step
def _add(columns: Array, overlaps: Array, cells: Array) -> None:
    for i in range(len(columns)):
        cells[np.uint32(columns[i]), COUNT] += overlaps[i]


@step
def _add_and_note(columns: Array, overlaps: Array, space: Workspace, size: int) -> int:
    """Noting has a loop of its own, so that the processor can wait for many cells at once."""
    are_new = overlaps
    for i in range(len(columns)):
        column, shared = np.uint32(columns[i]), overlaps[i]
        so_far = space.cells[column, COUNT]
        space.cells[column, COUNT] = so_far + shared
        are_new[i] = (so_far == 0) & (shared > 0)
    for i in range(len(columns)):
        space.touched[np.uint32(size)] = columns[i]
        size += are_new[i]
    return size


@step
def _find_touched(floor: int, space: Workspace) -> int:
    size = 0
    for column in range(floor + 1, len(space.cells)):
        space.touched[np.uint32(size)] = column
        size += space.cells[np.uint32(column), COUNT] != 0
    return size


@kernel
def _count_overlaps(
    rows: Array,
    later_only: bool,
    column_of: Array,
    by_word: _ByWord,
    partners: _Partners,
    overlaps: Array,
    space: Workspace,
    ends: Array,
) -> int:
    offsets, ranges = by_word
    visits, near = partners
    for row, word in enumerate(rows):
        size, visit, stop = 0, offsets[word], offsets[word + 1]
        floor = column_of[word] if later_only else np.int32(-1)
        is_dense = (stop - visit) * _CELLS_PER_VISIT > len(space.cells)
        while visit < stop:
            _prefetch_after(visit, ranges, partners)
            first, end = ranges[visit, 0], ranges[visit, 1]
            visit += 1
            while visit < stop and ranges[visit, 0] == end:  # a frequent word's visits join into long stretches
                end = ranges[visit, 1]
                visit += 1
            for start in range(near[first, 0], near[end - 1, 1], len(overlaps)):
                columns = visits.words[start : min(start + len(overlaps), near[end - 1, 1])]
                found = overlaps[: len(columns)]
                _find_overlaps(first, end, column_of[word], floor, visits, start, found)
                if is_dense:
                    _add(columns, found, space.cells)
                else:
                    size = _add_and_note(columns, found, space, size)
        if is_dense:
            size = _find_touched(floor, space)
        ends[row + 1] = pack_row(space, size, ends[row])
        if ends[row + 1] >= BLOCK_BYTES:
            return row + 1
    return len(rows)

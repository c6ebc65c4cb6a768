"""How often each word stands at exactly one distance from another: a row for each row key and distance."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from cooc.kernels.arrays import Array
from cooc.kernels.jit import kernel, prefetch, step
from cooc.kernels.positions import DOCUMENT_SHIFT, POSITION_MASK, Positions, index_positions
from cooc.kernels.row_keys import RowKeys
from cooc.kernels.rows import BLOCK_BYTES, COUNT, DOCUMENTS, PackedRows, Workspace, pack_blocks, pack_row

_LOOKAHEAD = 8
_KEYS_AT_ONCE = 20_000
_GATHERED_PARTNERS = 1 << 23  # a very frequent word takes several walks, each for some of the distances


class DistanceCounter:
    """Counts in one stretch of the corpus. No pair crosses one of the `bounds`."""

    def __init__(self, tokens: Array, bounds: Array, words: int, row_keys: RowKeys) -> None:
        self._row_keys, self._text = row_keys, (row_keys.words, tokens, bounds)
        self._positions = index_positions(row_keys.tokens, bounds, len(row_keys.words))
        self._space = Workspace.create(words, 2, np.int32)
        most_frequent = np.diff(self._positions.offsets).max(initial=0)
        self._partners = np.empty(max(_GATHERED_PARTNERS, most_frequent), np.int32)

    def rows(self, key_ids: Array, farthest: int, later_only: bool) -> Iterator[PackedRows]:
        """Yields rows with composite keys, for both directions; with `later_only`, the columns from their own on."""
        offsets = self._positions.offsets
        key_ids = key_ids[offsets[key_ids + 1] > offsets[key_ids]]
        distances = np.delete(np.arange(-farthest, farthest + 1), farthest)
        gathered = _Gathered(self._partners, np.empty(2 * farthest + 1, np.uint32))

        def fill(rows: Array, sizes: Array, ends: Array) -> int:
            return _count_at_distances(
                rows, *self._text, self._positions, farthest, later_only, gathered, self._space, sizes, ends
            )

        for first in range(0, len(key_ids), _KEYS_AT_ONCE):
            some = key_ids[first : first + _KEYS_AT_ONCE]
            wanted = np.column_stack([np.repeat(some, len(distances)), np.tile(distances, len(some))])
            for rows, sizes, ends, data in pack_blocks(wanted, self._space, fill):
                used = np.flatnonzero(sizes)
                keys = self._row_keys.keys(rows[used, 0], rows[used, 1])
                yield PackedRows(keys, sizes[used], np.append(0, ends[used + 1]), data)


class _Gathered(NamedTuple):
    """The partners around n places. Those at the i-th distance of the walk are partners[i * n : ends[i]]."""

    partners: Array
    ends: Array


@step
def _gather(places: Array, tokens: Array, bounds: Array, first: int, end: int, floor: int, gathered: _Gathered) -> None:
    """Walks the places once, for the distances from `first` up to `end`.

    No branch on whether a token counts: about half do, which no processor can guess.
    """
    partners, ends = gathered
    for nth in range(end - first):
        ends[nth] = nth * len(places)
    for i, place in enumerate(places):
        ahead = places[min(i + _LOOKAHEAD, len(places) - 1)] & POSITION_MASK
        prefetch(tokens, ahead + first)
        prefetch(tokens, ahead + (first + end) // 2)
        prefetch(tokens, ahead + end - 1)
        document, start = place >> DOCUMENT_SHIFT, (place & POSITION_MASK) + first
        for nth in range(max(0, bounds[document] - start), min(end - first, bounds[document + 1] - start)):
            partner, at = tokens[np.uint64(start + nth)], ends[np.uint64(nth)]
            partners[at] = partner
            ends[np.uint64(nth)] = at + (partner >= floor)


@step
def _tally(partners: Array, cells: Array, touched: Array) -> int:
    """Returns how many different partners there are."""
    size = 0
    for partner in partners:
        cell = cells[np.uint32(partner)]
        touched[np.uint32(size)] = partner
        size += cell[COUNT] == 0
        cell[COUNT] += 1
        cell[DOCUMENTS] = 1  # unused, but an entry of two ones is packed smallest
    return size


@kernel
def _count_at_distances(
    rows: Array,
    word_of: Array,
    tokens: Array,
    bounds: Array,
    positions: Positions,
    farthest: int,
    later_only: bool,
    gathered: _Gathered,
    space: Workspace,
    sizes: Array,
    ends: Array,
) -> int:
    """Each of `rows` is a key's id and a distance. A key's rows are consecutive, and their distances ascend."""
    walked_key, first, end = -1, 0, 0
    for row in range(len(rows)):
        key_id, distance = rows[row, 0], rows[row, 1]
        places = positions.places[positions.offsets[key_id] : positions.offsets[key_id + 1]]
        if key_id != walked_key or distance >= end:
            walked_key, first = key_id, distance
            end = min(farthest + 1, first + len(gathered.partners) // len(places))
            _gather(places, tokens, bounds, first, end, word_of[key_id] if later_only else 0, gathered)
        nth = distance - first
        size = _tally(gathered.partners[nth * len(places) : gathered.ends[nth]], space.cells, space.touched)
        sizes[row], ends[row + 1] = size, pack_row(space, size, ends[row])
        if ends[row + 1] >= BLOCK_BYTES:
            return row + 1
    return len(rows)

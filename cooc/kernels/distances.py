"""How often each word stands at exactly one distance from another: a row for each row key and distance."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from cooc.kernels.arrays import Array
from cooc.kernels.jit import kernel, prefetch, step
from cooc.kernels.positions import DOCUMENT_SHIFT, POSITION_MASK, Positions, index_positions
from cooc.kernels.row_keys import RowKeys
from cooc.kernels.rows import BLOCK_BYTES, COUNT, PackedRows, Workspace, pack_blocks, pack_row

_LOOKAHEAD = 16
_PLACES_AT_ONCE = 64
_KEYS_AT_ONCE = 20_000
_GATHERED_PARTNERS = 1 << 23  # a very frequent word takes several walks, each for some of the distances


class DistanceCounter:
    """Counts in one stretch of the corpus. No pair crosses one of the `bounds`."""

    def __init__(self, tokens: Array, bounds: Array, words: int, row_keys: RowKeys) -> None:
        self._row_keys, self._text = row_keys, (row_keys.words, tokens, bounds)
        self._positions = index_positions(row_keys.tokens, bounds, len(row_keys.words))
        self._space = Workspace.create(words, 1, np.int32)
        most_frequent = np.diff(self._positions.offsets).max(initial=0)
        self._partners = np.empty(max(_GATHERED_PARTNERS, most_frequent), np.int32)

    def rows(self, key_ids: Array, farthest: int, later_only: bool) -> Iterator[PackedRows]:
        """Yields rows with composite keys, for both directions; with `later_only`, the columns from their own on."""
        offsets = self._positions.offsets
        key_ids = key_ids[offsets[key_ids + 1] > offsets[key_ids]]
        distances = np.delete(np.arange(-farthest, farthest + 1), farthest)
        width = 2 * farthest + 1
        gathered = _Gathered(self._partners, np.empty(width, np.int64), np.empty((_PLACES_AT_ONCE, width), np.int32))

        def fill(rows: Array, ends: Array) -> int:
            return _count_at_distances(
                rows, *self._text, self._positions, farthest, later_only, gathered, self._space, ends
            )

        for first in range(0, len(key_ids), _KEYS_AT_ONCE):
            some = key_ids[first : first + _KEYS_AT_ONCE]
            wanted = np.column_stack([np.repeat(some, len(distances)), np.tile(distances, len(some))])
            for packed in pack_blocks(wanted, self._space, fill):
                rows = packed.without_empty()
                yield rows._replace(keys=self._row_keys.keys(rows.keys[:, 0], rows.keys[:, 1]))


class _Gathered(NamedTuple):
    """The partners around n places. Those at the i-th distance of the walk are partners[i * n : ends[i]]."""

    partners: Array
    ends: Array
    contexts: Array  # room for the tokens around a few of the places


@step
def _copy_context(tokens: Array, bounds: Array, place: int, first: int, end: int, context: Array) -> None:
    """Copies the tokens at the distances from `first` up to `end`, with -1 for those beyond the place's bounds."""
    document, start = np.uint32(place >> DOCUMENT_SHIFT), (place & POSITION_MASK) + first
    low, high = bounds[document], bounds[document + 1]
    if low <= start and start + end - first <= high:
        for nth in range(end - first):
            context[np.uint64(nth)] = tokens[np.uint64(start + nth)]
    else:
        for nth in range(end - first):
            context[nth] = tokens[start + nth] if low <= start + nth < high else -1


@step
def _append_partners(contexts: Array, nth: int, floor: int, partners: Array, at: int) -> int:
    """Takes one distance from each context. No branch on whether a token counts: about half do, which no processor
    can guess."""
    for i in range(len(contexts)):
        partner = contexts[np.uint64(i), np.uint64(nth)]
        partners[np.uint64(at)] = partner
        at += partner >= floor
    return at


@step
def _gather(places: Array, tokens: Array, bounds: Array, first: int, end: int, floor: int, gathered: _Gathered) -> None:
    """Walks the places once, for the distances from `first` up to `end`."""
    partners, ends, contexts = gathered
    for nth in range(end - first):
        ends[nth] = nth * len(places)
    for done in range(0, len(places), _PLACES_AT_ONCE):
        some = places[done : done + _PLACES_AT_ONCE]
        for i, place in enumerate(some):
            ahead = places[min(done + i + _LOOKAHEAD, len(places) - 1)] & POSITION_MASK
            prefetch(tokens, ahead + first)
            prefetch(tokens, ahead + (first + end) // 2)
            prefetch(tokens, ahead + end - 1)
            _copy_context(tokens, bounds, place, first, end, contexts[i])
        for nth in range(end - first):
            ends[nth] = _append_partners(contexts[: len(some)], nth, floor, partners, ends[nth])


@step
def _tally(partners: Array, cells: Array, touched: Array) -> int:
    """Returns how many different partners there are."""
    size = 0
    for partner in partners:
        cell = cells[np.uint32(partner)]
        touched[np.uint32(size)] = partner
        size += cell[COUNT] == 0
        cell[COUNT] += 1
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
        ends[row + 1] = pack_row(space, size, ends[row])
        if ends[row + 1] >= BLOCK_BYTES:
            return row + 1
    return len(rows)

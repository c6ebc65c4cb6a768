"""Span counts of a word with every other word, a row at a time: no hash table and no sort of pairs."""

from collections.abc import Iterator

import numpy as np

from cooc.kernels.arrays import Array
from cooc.kernels.jit import kernel, prefetch, step
from cooc.kernels.positions import DOCUMENT_SHIFT, POSITION_MASK, Positions, index_positions
from cooc.kernels.row_keys import RowKeys
from cooc.kernels.rows import BLOCK_BYTES, COUNT, REPEATS, PackedRows, Workspace, pack_blocks, pack_row

_FREE_FROM = 2  # in a cell: the first position that the pair's last occurrence left unused
_LOOKAHEAD = 6


class NeighbourCounter:
    """Counts in one stretch of the corpus, whose tokens are vocabulary ids, or -1 for dropped words."""

    def __init__(self, tokens: Array, documents: Array, words: int, row_keys: RowKeys | None = None) -> None:
        row_keys = row_keys or RowKeys.of_words(tokens, words)
        self._row_keys, self._text = row_keys, (row_keys.words, tokens, documents)
        self._positions = index_positions(row_keys.tokens, documents, len(row_keys.words))
        self._space = Workspace.create(words, 3, np.int32)

    def rows(self, key_ids: Array, span: int, later_only: bool) -> Iterator[PackedRows]:
        """Yields the row of each of `key_ids` that occurs; with `later_only`, just its columns of higher id."""
        offsets, near = self._positions.offsets, np.empty(2 * span, np.uint32)

        def fill(rows: Array, ends: Array) -> int:
            return _count_within_span(rows, *self._text, self._positions, span, later_only, near, self._space, ends)

        for rows in pack_blocks(key_ids[offsets[key_ids + 1] > offsets[key_ids]], self._space, fill):
            yield rows._replace(keys=self._row_keys.keys(rows.keys))


@step
def _partners_near(tokens: Array, low: int, high: int, word: int, floor: int, near: Array) -> int:
    """Lists the positions that hold a partner. No branch: about half do, which no processor can guess."""
    found = 0
    for position in range(np.uint32(low), np.uint32(high)):
        near[np.uint32(found)] = position
        found += (tokens[position] > floor) & (tokens[position] != word)
    return found


@step
def _count_around(tokens: Array, position: int, document_start: int, near: Array, space: Workspace, size: int) -> int:
    """Takes each occurrence that starts after the pair's last one ended, which gives the largest set."""
    cells = space.cells
    for other in near:
        partner = np.uint32(tokens[other])
        free_from = cells[partner, _FREE_FROM]
        is_taken = min(position, np.int64(other)) >= free_from
        space.touched[np.uint32(size)] = partner
        size += free_from == 0
        cells[partner, COUNT] += is_taken
        cells[partner, REPEATS] += is_taken & (free_from > document_start)
        cells[partner, _FREE_FROM] = max(free_from, (max(position, np.int64(other)) + 1) * is_taken)
    return size


@kernel
def _count_within_span(
    rows: Array,
    word_of: Array,
    tokens: Array,
    documents: Array,
    positions: Positions,
    span: int,
    later_only: bool,
    near: Array,
    space: Workspace,
    ends: Array,
) -> int:
    places = positions.places
    for row, key_id in enumerate(rows):
        word = word_of[key_id]
        size, floor = 0, word if later_only else -1
        for i in range(positions.offsets[key_id], positions.offsets[key_id + 1]):
            ahead = places[min(i + _LOOKAHEAD, len(places) - 1)] & POSITION_MASK
            prefetch(tokens, ahead - span + 1)
            prefetch(tokens, ahead)
            prefetch(tokens, ahead + span - 1)
            document, position = places[i] >> DOCUMENT_SHIFT, places[i] & POSITION_MASK
            low = max(documents[document], position - span + 1)
            high = min(documents[document + 1], position + span)
            found = _partners_near(tokens, low, high, word, floor, near)
            size = _count_around(tokens, position, documents[document], near[:found], space, size)
        ends[row + 1] = pack_row(space, size, ends[row])
        if ends[row + 1] >= BLOCK_BYTES:
            return row + 1
    return len(rows)

"""Span counts of a word with every other word, a row at a time: no hash table and no sort of pairs."""

from collections.abc import Iterator

import numpy as np

from cooc.kernels.arrays import COMPARED_TOKENS, Array
from cooc.kernels.jit import kernel, lowest_bit, prefetch, step
from cooc.kernels.masks import tokens_between
from cooc.kernels.positions import DOCUMENT_SHIFT, POSITION_MASK, Positions, index_positions
from cooc.kernels.row_keys import RowKeys
from cooc.kernels.rows import BLOCK_BYTES, COUNT, REPEATS, PackedRows, Workspace, pack_blocks, pack_row

_FREE_FROM = 2  # in a cell: the first position that the pair's last occurrence left unused
_FIELDS = 3
_TOKENS_AHEAD, _CELLS_AHEAD = 12, 3  # in places


class NeighbourCounter:
    """Counts in one stretch of the corpus, whose tokens are vocabulary ids, or -1 for dropped words."""

    def __init__(self, tokens: Array, documents: Array, words: int, row_keys: RowKeys | None = None) -> None:
        row_keys = row_keys or RowKeys.of_words(tokens, words)
        self._row_keys, self._text = row_keys, (row_keys.words, tokens, documents)
        self._positions = index_positions(row_keys.tokens, documents, len(row_keys.words))
        self._space = Workspace.create(words, _FIELDS, np.int32)

    def rows(self, key_ids: Array, span: int, later_only: bool) -> Iterator[PackedRows]:
        """Yields the row of each of `key_ids` that occurs; with `later_only`, just its columns of higher id."""
        offsets = self._positions.offsets

        def fill(rows: Array, ends: Array) -> int:
            return _count_within_span(rows, *self._text, self._positions, span, later_only, self._space, ends)

        for rows in pack_blocks(key_ids[offsets[key_ids + 1] > offsets[key_ids]], self._space, fill):
            yield rows._replace(keys=self._row_keys.keys(rows.keys))


@step
def _count_around(
    tokens: Array, position: int, document_start: int, first: int, partners: int, space: Workspace, size: int
) -> int:
    """Takes each occurrence that starts after the pair's last one ended, which gives the largest set.

    `partners` is a mask of the tokens from `first` on.
    """
    cells = space.cells
    while partners:
        other = first + lowest_bit(partners)
        partners &= partners - 1
        partner = np.uint32(tokens[np.uint64(other)])
        free_from = cells[partner, _FREE_FROM]
        is_taken = min(position, other) >= free_from
        space.touched[np.uint64(size)] = partner
        size += free_from == 0
        cells[partner, COUNT] += is_taken
        cells[partner, REPEATS] += is_taken & (free_from > document_start)
        cells[partner, _FREE_FROM] = max(position, other) + 1 if is_taken else free_from
    return size


@step
def _prefetch_after(nth: int, places: Array, tokens: Array, span: int, lowest: int, cells: Array) -> None:
    """Asks for the tokens around a later place, and for the partners' cells at a place whose tokens have arrived."""
    later = places[np.uint64(min(nth + _TOKENS_AHEAD, len(places) - 1))] & POSITION_MASK
    prefetch(tokens, later - span + 1)
    prefetch(tokens, later)
    prefetch(tokens, later + span - 1)
    soon = places[np.uint64(min(nth + _CELLS_AHEAD, len(places) - 1))] & POSITION_MASK
    for position in range(max(0, soon - span + 1), min(len(tokens), soon + span)):
        prefetch(cells, _FIELDS * max(lowest, tokens[np.uint64(position)]) + _FREE_FROM)


@kernel
def _count_within_span(
    rows: Array,
    word_of: Array,
    tokens: Array,
    documents: Array,
    positions: Positions,
    span: int,
    later_only: bool,
    space: Workspace,
    ends: Array,
) -> int:
    offsets, places = positions
    for row, key_id in enumerate(rows):
        word = word_of[key_id]
        size, lowest = 0, word + 1 if later_only else 0
        for nth in range(offsets[key_id], offsets[key_id + 1]):
            _prefetch_after(nth, places, tokens, span, lowest, space.cells)
            place = places[np.uint64(nth)]
            document, position = np.uint32(place >> DOCUMENT_SHIFT), place & POSITION_MASK
            start = documents[document]
            first, end = max(start, position - span + 1), min(documents[document + 1], position + span)
            while first < end:
                partners = tokens_between(tokens, first, end, lowest, len(space.cells))
                if not later_only:
                    partners &= ~tokens_between(tokens, first, end, word, word)
                size = _count_around(tokens, position, start, first, partners, space, size)
                first += COMPARED_TOKENS
        ends[row + 1] = pack_row(space, size, ends[row])
        if ends[row + 1] >= BLOCK_BYTES:
            return row + 1
    return len(rows)

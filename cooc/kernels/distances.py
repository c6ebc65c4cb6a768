"""How often each word stands at exactly one distance from another: a row for each subject and distance."""

from collections.abc import Iterator

import numpy as np

from cooc.kernels.arrays import Array
from cooc.kernels.jit import kernel, prefetch
from cooc.kernels.positions import DOCUMENT_SHIFT, POSITION_MASK, Positions, index_positions
from cooc.kernels.row_keys import RowKeys
from cooc.kernels.rows import BLOCK_BYTES, COUNT, DOCUMENTS, PackedRows, Workspace, pack_blocks, pack_row

_LOOKAHEAD = 16
_SUBJECTS_AT_ONCE = 20_000


class DistanceCounter:
    """Counts in one stretch of the corpus. No pair crosses one of the `bounds`."""

    def __init__(self, tokens: Array, bounds: Array, words: int, subjects: RowKeys) -> None:
        self._subjects, self._text = subjects, (subjects.words, tokens, bounds)
        self._positions = index_positions(subjects.tokens, bounds, len(subjects.words))
        self._space = Workspace.create(words, 2, np.int32)

    def rows(self, subjects: Array, farthest: int, later_only: bool) -> Iterator[PackedRows]:
        """Rows with labelled keys, for both directions; with `later_only`, just the columns from their own on."""
        offsets = self._positions.offsets
        subjects = subjects[offsets[subjects + 1] > offsets[subjects]]
        distances = np.delete(np.arange(-farthest, farthest + 1), farthest)

        def fill(rows: Array, sizes: Array, ends: Array) -> int:
            return _count_at_distances(rows, *self._text, self._positions, later_only, self._space, sizes, ends)

        for first in range(0, len(subjects), _SUBJECTS_AT_ONCE):
            some = subjects[first : first + _SUBJECTS_AT_ONCE]
            wanted = np.column_stack([np.repeat(some, len(distances)), np.tile(distances, len(some))])
            for rows, sizes, ends, data in pack_blocks(wanted, self._space, fill):
                used = np.flatnonzero(sizes)
                keys = self._subjects.keys(rows[used, 0], rows[used, 1])
                yield PackedRows(keys, sizes[used], np.append(0, ends[used + 1]), data)


@kernel
def _count_at_distances(
    rows: Array,
    word_of: Array,
    tokens: Array,
    bounds: Array,
    positions: Positions,
    later_only: bool,
    space: Workspace,
    sizes: Array,
    ends: Array,
) -> int:
    """No branch on whether a token counts: about half do, which no processor can guess."""
    places, cells = positions.places, space.cells
    for row in range(len(rows)):
        subject, distance = rows[row, 0], rows[row, 1]
        size, floor = 0, word_of[subject] if later_only else 0
        for i in range(positions.offsets[subject], positions.offsets[subject + 1]):
            prefetch(tokens, (places[min(i + _LOOKAHEAD, len(places) - 1)] & POSITION_MASK) + distance)
            document, other = places[i] >> DOCUMENT_SHIFT, (places[i] & POSITION_MASK) + distance
            is_inside = (other >= bounds[document]) & (other < bounds[document + 1])
            partner = tokens[np.uint32(other * is_inside)]
            counts = is_inside & (partner >= floor)
            column = np.uint32(partner * counts)
            space.touched[np.uint32(size)] = column
            size += counts & (cells[column, COUNT] == 0)
            cells[column, COUNT] += counts
            cells[column, DOCUMENTS] |= counts  # unused, but an entry of two ones is packed smallest
        sizes[row], ends[row + 1] = size, pack_row(space, size, ends[row])
        if ends[row + 1] >= BLOCK_BYTES:
            return row + 1
    return len(rows)

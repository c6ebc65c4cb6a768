"""Counts of windows that slide over sentences. A token or a whole document can stand in for the sentence.

Windows are numbered through the chunk. A word in a sentence lies in a range of consecutive windows;
its *visit* is the part of that range that the word's earlier visits do not cover. A word's visits are
disjoint, so w(x) is the sum of their lengths and w(x, y) the sum of their overlaps, and memory does
not grow with the window's width.
"""

from collections.abc import Iterator

import numpy as np

from cooc.errors import CoocError
from cooc.kernels.arrays import Array, offsets_of
from cooc.kernels.chunk import Chunk
from cooc.kernels.jit import kernel, prefetch, step
from cooc.kernels.rows import BLOCK_BYTES, COUNT, PackedRows, Workspace, pack_blocks, pack_row
from cooc.limits import MAX_WINDOW_PAIRS

_WORD, _FIRST, _END = 0, 1, 2  # a visit covers the windows from _FIRST up to, but not including, _END
_LOOKAHEAD, _NUMBERS_PER_CACHE_LINE = 2, 16
_CELLS_PER_VISIT = 200  # scanning this many after a row costs about as much as noting the columns of one visit


class Windows:
    """The windows of one chunk."""

    def __init__(self, chunk: Chunk, width: int, unit: str = "sentence") -> None:
        """`unit` is "sentence", "token" or "document". Negative tokens only take up room."""
        sentences = chunk.documents if unit == "document" else chunk.sentences
        if unit == "token":
            sentences = np.arange(len(chunk.tokens) + 1)
        first_sentences = np.searchsorted(sentences, chunk.documents)
        self.in_documents = np.maximum(1, np.diff(first_sentences) - width + 1)
        self.total = int(self.in_documents.sum())
        self._unit, self._most_tokens = unit, width * (1 if unit == "token" else int(np.diff(sentences).max()))
        self.word_counts = np.zeros(len(chunk.words), np.int64)
        covered = np.zeros(len(chunk.words), np.int32)
        visits = np.empty((len(chunk.tokens), 3), np.int32)
        found = _list_visits(chunk.tokens, sentences, first_sentences, width, covered, visits, self.word_counts)
        self._visits = visits[:found]

    def counter(self, column_of: Array, columns: int) -> "WindowCounter":
        """`column_of` gives each of the chunk's words its column, or -1."""
        in_columns = self._visits.compress((column_of >= 0)[self._visits[:, _WORD]], axis=0)
        in_columns[:, _WORD] = column_of[in_columns[:, _WORD]]
        if self._most_tokens**2 > MAX_WINDOW_PAIRS:
            self._refuse_crowded_window(in_columns)
        return WindowCounter(self._visits, in_columns, column_of, columns, self.total)

    def _refuse_crowded_window(self, in_columns: Array) -> None:
        def words_by_window(visits: Array) -> Array:
            entering, leaving = (np.bincount(visits[:, edge], minlength=self.total + 1) for edge in (_FIRST, _END))
            return np.cumsum(entering - leaving)

        words = words_by_window(self._visits)
        if (words * words_by_window(in_columns)).max() > MAX_WINDOW_PAIRS:
            way_out = "The text seems to have no sentence ends: pass `sentence_window=0`."
            raise CoocError(
                f"One {self._unit} window holds {words.max():,} different words, which makes more than "
                f"{MAX_WINDOW_PAIRS:,} pairs. {way_out if self._unit == 'sentence' else 'Use shorter documents.'}"
            )


class WindowCounter:
    """For any word of the chunk, the windows it shares with each of the column words."""

    def __init__(self, visits: Array, in_columns: Array, column_of: Array, columns: int, windows: int) -> None:
        self._in_columns, self._column_of = in_columns, column_of
        self._offsets = offsets_of(np.bincount(visits[:, _WORD], minlength=len(column_of)))
        self._by_word = np.empty((len(visits), 2), np.int32)
        _sort_by_word(visits, self._offsets.copy(), self._by_word)
        # For each window: the first column visit that may touch it, and the end of those that may.
        self._near_window = np.empty((windows, 2), np.int32)
        self._near_window[:, 0] = _at_most(in_columns[:, _END], windows)
        earliest_from_here = np.minimum.accumulate(in_columns[::-1, _FIRST])[::-1]
        self._near_window[:, 1] = _at_most(earliest_from_here, windows)
        self._space = Workspace.create(columns, 2, np.int32)

    def rows(self, words: Array, later_only: bool = False) -> Iterator[PackedRows]:
        """The row of each of `words`; with `later_only`, just the columns after its own."""

        def fill(rows: Array, sizes: Array, ends: Array) -> int:
            index = self._offsets, self._by_word, self._near_window, self._in_columns
            return _overlap(rows, self._column_of, later_only, *index, self._space, sizes, ends)

        return pack_blocks(words, self._space, fill)


def _at_most(numbers: Array, windows: int) -> Array:
    """For each window, how many of the numbers do not exceed its own."""
    return np.cumsum(np.bincount(numbers, minlength=windows)[:windows])


@kernel
def _list_visits(
    tokens: Array, sentences: Array, first_sentences: Array, width: int, covered: Array, visits: Array, counts: Array
) -> int:
    found = base = 0
    for document in range(len(first_sentences) - 1):
        length = first_sentences[document + 1] - first_sentences[document]
        windows = max(1, length - width + 1)
        for nth in range(length):
            sentence = first_sentences[document] + nth
            first, end = base + max(0, nth - width + 1), base + min(nth + 1, windows)
            for word in tokens[sentences[sentence] : sentences[sentence + 1]]:
                if word < 0:
                    continue
                start = max(first, covered[word])
                visits[found, _WORD], visits[found, _FIRST], visits[found, _END] = word, start, end
                found += start < end
                counts[word] += end - start
                covered[word] = end
        base += windows
    return found


@kernel
def _sort_by_word(visits: Array, next_free: Array, by_word: Array) -> None:
    for visit in range(len(visits)):
        slot = next_free[visits[visit, _WORD]]
        by_word[slot, 0], by_word[slot, 1] = visits[visit, _FIRST], visits[visit, _END]
        next_free[visits[visit, _WORD]] += 1


@step
def _shared(first: int, end: int, visits: Array, visit: int) -> int:
    return max(0, min(end, visits[visit, _END]) - max(first, visits[visit, _FIRST]))


@step
def _add_overlaps(first: int, end: int, visits: Array, cells: Array) -> None:
    for visit in range(len(visits)):
        cells[np.uint32(visits[visit, _WORD]), COUNT] += _shared(first, end, visits, visit)


@step
def _add_and_note_overlaps(
    first: int, end: int, own_column: int, floor: int, visits: Array, space: Workspace, size: int
) -> int:
    for visit in range(len(visits)):
        column = np.uint32(visits[visit, _WORD])
        shared = _shared(first, end, visits, visit) * ((column != own_column) & (np.int64(column) > floor))
        space.touched[np.uint32(size)] = column
        size += (space.cells[column, COUNT] == 0) & (shared > 0)
        space.cells[column, COUNT] += shared
    return size


@step
def _find_touched(own_column: int, floor: int, space: Workspace) -> int:
    if own_column >= 0:
        space.cells[own_column, COUNT] = 0
    for column in range(floor):
        space.cells[column, COUNT] = 0
    size = 0
    for column in range(floor + 1, len(space.cells)):
        space.touched[np.uint32(size)] = column
        size += space.cells[column, COUNT] != 0
    return size


@kernel
def _overlap(
    rows: Array,
    column_of: Array,
    later_only: bool,
    offsets: Array,
    by_word: Array,
    near_window: Array,
    in_columns: Array,
    space: Workspace,
    sizes: Array,
    ends: Array,
) -> int:
    for row, word in enumerate(rows):
        size, visit, stop = 0, offsets[word], offsets[word + 1]
        floor = column_of[word] if later_only else -1
        is_dense = (stop - visit) * _CELLS_PER_VISIT > len(space.cells)
        while visit < stop:
            prefetch(near_window, 2 * by_word[min(visit + 2 * _LOOKAHEAD, len(by_word) - 1), 0])
            soon = by_word[min(visit + _LOOKAHEAD, len(by_word) - 1)]
            for number in range(3 * near_window[soon[0], 0], 3 * near_window[soon[1] - 1, 1], _NUMBERS_PER_CACHE_LINE):
                prefetch(in_columns, number)
            first, end = by_word[visit, 0], by_word[visit, 1]
            visit += 1
            while visit < stop and by_word[visit, 0] == end:  # a frequent word's visits join into long stretches
                end = by_word[visit, 1]
                visit += 1
            nearby = in_columns[near_window[first, 0] : near_window[end - 1, 1]]
            if is_dense:
                _add_overlaps(first, end, nearby, space.cells)
            else:
                size = _add_and_note_overlaps(first, end, column_of[word], floor, nearby, space, size)
        if is_dense:
            size = _find_touched(column_of[word], floor, space)
        sizes[row], ends[row + 1] = size, pack_row(space, size, ends[row])
        if ends[row + 1] >= BLOCK_BYTES:
            return row + 1
    return len(rows)

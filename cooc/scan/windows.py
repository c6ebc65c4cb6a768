"""The rows of window counts that a chunk sends.

BCM needs, for a word x, the maximum of w(x,t) * idf(t) over *every* word t, however rare. So each chunk sends a row
for every t, with the paired words as columns. A paired word's row has only the later columns, since the earlier ones
have the same pair in their own rows. Any other row is keyed by its spelling, and summing it also gives w(t). So no
step needs the whole vocabulary in one place.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from cooc.counts.paired import PairedVocabulary
from cooc.engine.blocks import Block, split_by_bucket
from cooc.kernels.arrays import Array
from cooc.kernels.chunk import Chunk
from cooc.kernels.overlaps import WindowCounter
from cooc.kernels.rows import PackedRows
from cooc.kernels.vocabulary import Vocabulary, hashes_of
from cooc.kernels.windows import Windows

WINDOW_ROWS = "window rows"


class UnpairedRows(NamedTuple):
    """The rows of words that are not paired, which have no id that other tasks know."""

    words: pa.Array
    word_counts: Array  # w of each word in the chunk
    rows: PackedRows


class WindowRows:
    """Makes the blocks. Paired words are bucketed by the ranges in `bounds`, so their pairs are stored in order."""

    def __init__(self, paired: PairedVocabulary, bounds: Array) -> None:
        self._columns = Vocabulary.of(paired.words)
        self._bounds = bounds

    def blocks(self, chunk: Chunk, windows: Windows) -> Iterator[Block]:
        """Yields the row of every word that occurs in the chunk."""
        column_of = self._columns.find(chunk.words)
        counter = WindowCounter(windows, column_of, len(self._columns))
        used = np.flatnonzero(windows.word_counts).astype(np.int32)

        unpaired = used[column_of[used] < 0]
        by_spelling = hashes_of(chunk.words)[unpaired] % (len(self._bounds) - 1)
        for bucket, ids in split_by_bucket(unpaired, by_spelling):
            for rows in counter.rows(ids):
                spelled = UnpairedRows(chunk.words.take(rows.keys), windows.word_counts[rows.keys], rows)
                yield Block(WINDOW_ROWS, bucket, spelled)

        paired = used[column_of[used] >= 0]
        paired = paired[np.argsort(column_of[paired])]
        by_range = np.searchsorted(self._bounds, column_of[paired], side="right") - 1
        for bucket, ids in split_by_bucket(paired, by_range):
            for rows in counter.rows(ids, later_only=True):
                yield Block(WINDOW_ROWS, bucket, rows._replace(keys=column_of[rows.keys]))

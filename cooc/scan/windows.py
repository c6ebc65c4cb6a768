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
from cooc.kernels.rows import PackedRows
from cooc.kernels.vocabulary import Vocabulary, hashes_of
from cooc.kernels.windows import Windows

WINDOW_ROWS = "window rows"


class OtherRows(NamedTuple):
    words: pa.Array
    word_counts: Array
    rows: PackedRows


class WindowRows:
    """Makes the blocks. PairedVocabulary words are bucketed by range, so that their pairs are stored in order."""

    def __init__(self, paired: PairedVocabulary, bounds: Array) -> None:
        self._columns, self._bounds = Vocabulary.of(paired.words), bounds

    def blocks(self, chunk: Chunk, windows: Windows) -> Iterator[Block]:
        column_of = self._columns.find(chunk.words)
        counter = windows.counter(column_of, len(self._columns))
        used = np.flatnonzero(windows.word_counts).astype(np.int32)
        inside, outside = used[column_of[used] >= 0], used[column_of[used] < 0]
        by_range = np.searchsorted(self._bounds, column_of[inside], side="right") - 1
        for bucket, ids in split_by_bucket(inside, by_range):
            for rows in counter.rows(ids, later_only=True):
                yield Block(WINDOW_ROWS, bucket, rows._replace(keys=column_of[rows.keys]))
        for bucket, ids in split_by_bucket(outside, hashes_of(chunk.words)[outside] % (len(self._bounds) - 1)):
            for rows in counter.rows(ids):
                yield Block(
                    WINDOW_ROWS, bucket, OtherRows(chunk.words.take(rows.keys), windows.word_counts[rows.keys], rows)
                )

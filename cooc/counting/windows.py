"""Window counts and BCM's maxima.

BCM needs, for a word x, the maximum of w(x,t) * idf(t) over *every* word t, however rare. So each chunk
emits a row for every t, keyed by its spelling, with the focus words as columns. Summing t's rows also
gives w(t), and each task reduces its rows to a maximum for each column. No step needs the whole
vocabulary in one place.
"""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
from pyspark import Broadcast

from cooc.counting.blocks import Block, receive, send, split_by_bucket
from cooc.counting.focus import Focus, PairRows
from cooc.counting.words import WordSums
from cooc.kernels.arrays import Array
from cooc.kernels.chunk import Chunk
from cooc.kernels.maxima import Maxima
from cooc.kernels.rows import unpack
from cooc.kernels.sums import RowSums
from cooc.kernels.vocabulary import Vocabulary, hashes_of
from cooc.kernels.windows import Windows
from cooc.store.frames import Batches
from cooc.store.tables import SCHEMAS

FOCUS_ROWS, OTHER_ROWS, MAXIMA = "focus rows", "other rows", "maxima"
COLUMNS_PER_BUCKET = 200_000


class WindowRows:
    """Makes the blocks. Focus words are bucketed by range, so that their pairs are stored in order."""

    def __init__(self, focus: Focus, bounds: Array) -> None:
        self._columns, self._bounds = Vocabulary.of(focus.words), bounds

    def blocks(self, chunk: Chunk, windows: Windows) -> Iterator[Block]:
        column_of = self._columns.find(chunk.words)
        counter = windows.counter(column_of, len(self._columns))
        used = np.flatnonzero(windows.word_counts).astype(np.int32)
        inside, outside = used[column_of[used] >= 0], used[column_of[used] < 0]
        by_range = np.searchsorted(self._bounds, column_of[inside], side="right") - 1
        by_hash = hashes_of(chunk.words)[outside] % (len(self._bounds) - 1)
        for kind, words, buckets in ((FOCUS_ROWS, inside, by_range), (OTHER_ROWS, outside, by_hash)):
            for bucket, ids in split_by_bucket(words, buckets):
                for rows in counter.rows(ids):
                    yield Block(kind, bucket, (chunk.words.take(rows.keys), windows.word_counts[rows.keys], rows))


def window_blocks(focus: Broadcast, width: int, bounds: Array, batches: Batches) -> Batches:
    rows = WindowRows(focus.value, bounds)
    for chunk in receive(batches):
        yield from send(rows.blocks(chunk, Windows(chunk, width)))


def window_pair_rows(focus: Broadcast, least: int, batches: Batches) -> Batches:
    columns, sums = Vocabulary.of(focus.value.words), RowSums(len(focus.value.words))
    for words, _, rows in receive(batches):
        sums.add(rows._replace(keys=columns.find(words)))
    table = PairRows(focus.value.words, "window_pairs")
    for rows in sums.drain():
        yield from table.groups(focus.value.wanted(unpack(rows), True, least))


def maxima_blocks(columns: int, windows: int, batches: Batches) -> Batches:
    partners, sums, maxima = WordSums(1), RowSums(columns), Maxima(columns)
    for words, word_counts, rows in receive(batches):
        sums.add(rows._replace(keys=partners.add(words, word_counts[:, None])))
    for rows in sums.drain():
        maxima.add(unpack(rows), partners.sums.ravel(), windows)
    met = np.flatnonzero(maxima.strength >= 0)
    shares = split_by_bucket(met, met // COLUMNS_PER_BUCKET)
    yield from send(Block(MAXIMA, bucket, (ids, maxima.strength[ids], maxima.counts[ids])) for bucket, ids in shares)


def maxima_rows(focus: Broadcast, batches: Batches) -> Batches:
    maxima = Maxima(len(focus.value.words))
    for ids, strength, counts in receive(batches):
        maxima.offer(ids, strength, counts)
    met = np.flatnonzero(maxima.strength >= 0)
    if len(met):
        yield pa.record_batch([focus.value.words.take(met), *maxima.counts[met].T], schema=SCHEMAS["window_maxima"])

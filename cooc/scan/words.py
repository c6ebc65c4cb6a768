"""The word table: f, d and w of every word."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from cooc.engine.blocks import Batches, Block, split_by_bucket
from cooc.kernels.arrays import Array
from cooc.kernels.chunk import Chunk
from cooc.kernels.positions import count_words
from cooc.kernels.vocabulary import Vocabulary, hashes_of
from cooc.store.tables import ROW_GROUP_ROWS, SCHEMAS

WORDS = "words"


class WordSums:
    """Adds up rows of counts by word."""

    def __init__(self, fields: int) -> None:
        self.vocabulary = Vocabulary()
        self._sums = np.zeros((0, fields), np.int64)

    def add(self, words: pa.Array, counts: Array) -> Array:
        """Adds a row of counts for each word, and returns the words' ids. No word may stand twice in one call."""
        ids = self.vocabulary.add(words)
        if len(self.vocabulary) > len(self._sums):
            self._sums = np.pad(self._sums, ((0, len(self.vocabulary)), (0, 0)))
        self._sums[ids] = self._sums.take(ids, axis=0) + counts  # taking rows is several times as fast as indexing
        return ids

    @property
    def sums(self) -> Array:
        return self._sums[: len(self.vocabulary)]


def word_blocks(chunk: Chunk, documents: Array, windows: Array | None, buckets: int) -> Iterator[Block]:
    """Yields f, d and w of the chunk's words. `windows` has each word's w, if windows are counted."""
    f, d = count_words(chunk.tokens, documents, len(chunk.words))
    w = np.zeros_like(f) if windows is None else windows
    counts = np.column_stack([f, d, w]).astype(np.int32)
    yield from blocks_by_word(chunk.words, np.flatnonzero(f), counts, buckets)


def blocks_by_word(words: pa.Array, ids: Array, counts: Array, buckets: int) -> Iterator[Block]:
    """Sends the words at `ids`, each with its row of `counts`, to the bucket that its spelling decides."""
    for bucket, own_ids in split_by_bucket(ids, hashes_of(words)[ids] % buckets):
        yield Block(WORDS, bucket, (words.take(own_ids), counts.take(own_ids, axis=0)))


def word_table_batches(received: Iterator[tuple[pa.Array, Array]], has_windows: bool) -> Batches:
    """Adds up a bucket's blocks, and yields them as row groups with the most frequent words first."""
    totals = WordSums(fields=3)
    for words, counts in received:
        totals.add(words, counts)
    order = np.argsort(-totals.sums[:, 0], kind="stable")
    for first in range(0, len(order), ROW_GROUP_ROWS):
        ids = order[first : first + ROW_GROUP_ROWS]
        f, d, w = totals.sums[ids].T
        if not has_windows:
            w = pa.nulls(len(ids), pa.int64())
        yield pa.record_batch([totals.vocabulary.words().take(ids), f, d, w], schema=SCHEMAS["words"])

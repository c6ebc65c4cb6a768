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
        """Returns the words' ids. No word may stand twice in one call."""
        ids = self.vocabulary.add(words)
        if len(self.vocabulary) > len(self._sums):
            self._sums = np.pad(self._sums, ((0, len(self.vocabulary)), (0, 0)))
        self._sums[ids] += counts
        return ids

    @property
    def sums(self) -> Array:
        return self._sums[: len(self.vocabulary)]


def word_blocks(chunk: Chunk, documents: Array, windows: Array | None, buckets: int) -> Iterator[Block]:
    f, d = count_words(chunk.tokens, documents, len(chunk.words))
    counts = np.column_stack([f, d, np.zeros_like(f) if windows is None else windows]).astype(np.int32)
    used = np.flatnonzero(f)
    for bucket, ids in split_by_bucket(used, hashes_of(chunk.words)[used] % buckets):
        yield Block(WORDS, bucket, (chunk.words.take(ids), counts[ids]))


def word_rows(has_windows: bool, received: Iterator[tuple[pa.Array, Array]]) -> Batches:
    """Sums one partition's blocks, and puts the most frequent words first."""
    totals = WordSums(3)
    for words, counts in received:
        totals.add(words, counts)
    order = np.argsort(-totals.sums[:, 0], kind="stable")
    for first in range(0, len(order), ROW_GROUP_ROWS):
        ids = order[first : first + ROW_GROUP_ROWS]
        f, d, w = totals.sums[ids].T
        columns = [totals.vocabulary.words().take(ids), f, d, w if has_windows else pa.nulls(len(ids), pa.int64())]
        yield pa.record_batch(columns, schema=SCHEMAS["words"])

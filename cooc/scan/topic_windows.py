"""The windows that a topic's words share, in the three kinds of window that coherence needs."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np
import pyarrow as pa

from cooc.counts.paired import PairedVocabulary, matches, pair_keys
from cooc.kernels.arrays import Array
from cooc.kernels.chunk import Chunk, renumber
from cooc.kernels.rows import unpack
from cooc.kernels.vocabulary import Vocabulary
from cooc.kernels.windows import Windows
from cooc.store.tables import SCHEMAS

TOPIC_WINDOWS = "topic windows"


class TopicCounter:
    """Its sums have a row for each width: the windows of every pair, then of every word, then their total."""

    def __init__(self, topics: Sequence[Sequence[str]], widths: Sequence[int]) -> None:
        """A width is in tokens, and 0 stands for whole documents."""
        pairs = [(word, word) for topic in topics for word in topic]
        self._focus = PairedVocabulary.of_pairs(pairs + [pair for topic in topics for pair in combinations(topic, 2)])
        assert self._focus.pairs is not None
        self._pairs, self._widths = self._focus.pairs, widths

    def sums_in(self, chunk: Chunk) -> Array:
        words, keys = self._focus.words, pair_keys(*self._pairs.T)
        every = np.arange(len(words), dtype=np.int32)
        listed = replace(chunk, words=words, tokens=renumber(chunk.tokens, Vocabulary.of(words).find(chunk.words)))
        sums = np.zeros((len(self._widths), len(keys) + len(words) + 1), np.int64)
        for row, width in zip(sums, self._widths, strict=True):
            windows = Windows(listed, width or 1, "token" if width else "document")
            row[len(keys) : -1], row[-1] = windows.word_counts, windows.total
            for x, y, shared, _ in map(unpack, windows.counter(every, len(words)).rows(every, later_only=True)):
                entries, pairs = matches(keys, pair_keys(x, y))
                row[pairs] = shared[entries]
        return sums

    def table(self, sums: Array) -> pa.Table:
        """A word's own windows stand in its row with itself."""
        every = np.arange(len(self._focus.words))
        x, y = (self._focus.words.take(np.append(side, every)).cast(pa.string()) for side in self._pairs.T)
        return pa.concat_tables(
            pa.table(
                [x, y, np.full(len(x), width), row[:-1], np.full(len(x), row[-1])], schema=SCHEMAS["topic_windows"]
            )
            for width, row in zip(self._widths, sums, strict=True)
        )

"""The windows that a topic's words share, in the three kinds of window that coherence needs."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np
import pyarrow as pa

from cooc.counts.paired import PairedVocabulary
from cooc.kernels.arrays import Array
from cooc.kernels.chunk import Chunk, renumber
from cooc.kernels.overlaps import WindowCounter
from cooc.kernels.sums import RowSums
from cooc.kernels.vocabulary import Vocabulary
from cooc.kernels.windows import Windows
from cooc.scan.topic_phrases import Occurrences
from cooc.store.tables import SCHEMAS

TOPIC_WINDOWS = "topic windows"


class TopicCounter:
    """Its sums have a row for each width: the windows of every pair, then of every word, then their total."""

    def __init__(self, topics: Sequence[Sequence[str]], widths: Sequence[int], separator: str | None = None) -> None:
        """Lists the pairs within each topic. A width is in tokens, and 0 stands for whole documents.

        With the `separator` of a term's words, such terms are found as phrases. The chunks then need their sentences.
        """
        pairs: list[tuple[str, str]] = []
        for topic in topics:
            pairs += combinations(topic, 2)
            pairs += [(word, word) for word in topic]  # so that a topic's only word is numbered too
        paired = PairedVocabulary.of_pairs(pairs)
        assert paired.pairs is not None
        self._words = paired.words
        self._pairs = paired.pairs
        self._pair_index = paired.pair_index
        self._widths = widths
        self._terms = [term.split(separator) if separator else [term] for term in self._words.to_pylist()]
        is_phrase = np.array([len(term) > 1 for term in self._terms])
        self._phrases = np.flatnonzero(is_phrase)
        self._pairs_with_phrases = np.flatnonzero(is_phrase[self._pairs].any(axis=1))

    @property
    def has_phrases(self) -> bool:
        return len(self._phrases) > 0

    def sums_in(self, chunk: Chunk) -> Array:
        """Returns the chunk's sums, with a row for each width."""
        tokens = renumber(chunk.tokens, Vocabulary.of(self._words).find(chunk.words))
        topic_chunk = replace(chunk, words=self._words, tokens=tokens)
        rows = []
        for width in self._widths:
            windows = Windows(topic_chunk, width, "token") if width else Windows(topic_chunk, 1, "document")
            rows.append(np.concatenate([self._shared_windows(windows), windows.word_counts, [windows.total]]))
        sums = np.array(rows, np.int64)
        if self.has_phrases:
            self._fill_in_phrases(chunk, sums)
        return sums

    def _fill_in_phrases(self, chunk: Chunk, sums: Array) -> None:
        """Sets the sums of each phrase and of its pairs, which are 0 so far since no token is a phrase."""
        needed = np.union1d(self._phrases, self._pairs[self._pairs_with_phrases]).tolist()
        occurrences = Occurrences(chunk, [self._terms[term] for term in needed])
        for width, row in zip(self._widths, sums, strict=True):
            windows = dict(zip(needed, occurrences.windows(width), strict=True))
            for phrase in self._phrases:
                row[len(self._pairs) + phrase] = windows[phrase].size
            for pair in self._pairs_with_phrases:
                x, y = self._pairs[pair]
                row[pair] = windows[x].shared_with(windows[y])

    def _shared_windows(self, windows: Windows) -> Array:
        """Returns for each pair the number of windows that hold both of its words."""
        every_word = np.arange(len(self._words), dtype=np.int32)
        shared = np.zeros(len(self._pairs), np.int64)
        sums = RowSums(len(every_word))
        for rows in WindowCounter(windows, every_word, len(every_word)).rows(every_word, later_only=True):
            sums.add(rows)
            for x, y, counts, _ in sums.drain():
                places = self._pair_index.find(x, y)
                shared[places[places >= 0]] = counts[places >= 0]
        return shared

    def table(self, sums: Array) -> pa.Table:
        """Returns the sums as the table topic_windows. A word's own windows stand in its row with itself."""
        every_word = np.arange(len(self._words))
        x = self._words.take(np.append(self._pairs[:, 0], every_word)).cast(pa.string())
        y = self._words.take(np.append(self._pairs[:, 1], every_word)).cast(pa.string())
        tables = []
        for width, row in zip(self._widths, sums, strict=True):
            shared, total = row[:-1], row[-1]
            columns = [x, y, np.full(len(x), width), shared, np.full(len(x), total)]
            tables.append(pa.table(columns, schema=SCHEMAS["topic_windows"]))
        return pa.concat_tables(tables)

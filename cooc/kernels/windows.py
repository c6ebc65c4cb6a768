"""Counts of windows that slide over sentences. A token or a whole document can stand in for the sentence.

Windows are numbered through the chunk. A word in a sentence lies in a range of consecutive windows;
its *visit* is the part of that range that the word's earlier visits do not cover. A word's visits are
disjoint, so w(x) is the sum of their lengths and w(x, y) the sum of their overlaps, and memory does
not grow with the window's width.
"""

from typing import NamedTuple

import numpy as np

from cooc.errors import CoocError
from cooc.kernels.arrays import Array
from cooc.kernels.chunk import Chunk
from cooc.kernels.jit import kernel
from cooc.limits import MAX_WINDOW_PAIRS


class Visits(NamedTuple):
    """Visits in the order of the text. Each covers the windows from its first up to, but not including, its end."""

    words: Array
    firsts: Array
    ends: Array

    def head(self, size: int) -> "Visits":
        return Visits(*(field[:size] for field in self))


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
        visits = Visits(*np.empty((3, len(chunk.tokens)), np.int32))
        found = _list_visits(chunk.tokens, sentences, first_sentences, width, covered, visits, self.word_counts)
        self.visits = visits.head(found)

    def refuse_crowded(self, column_of: Array) -> None:
        """Refuses a window in which too many pairs would be counted. Each word pairs with those that have a column."""
        if self._most_tokens**2 <= MAX_WINDOW_PAIRS:
            return

        def words_by_window(chosen: Array | slice) -> Array:
            entering = np.bincount(self.visits.firsts[chosen], minlength=self.total + 1)
            leaving = np.bincount(self.visits.ends[chosen], minlength=self.total + 1)
            return np.cumsum(entering - leaving)

        words = words_by_window(slice(None))
        if (words * words_by_window(column_of[self.visits.words] >= 0)).max() > MAX_WINDOW_PAIRS:
            way_out = "The text seems to have no sentence ends: pass `sentence_window=0`."
            raise CoocError(
                f"One {self._unit} window holds {words.max():,} different words, which makes more than "
                f"{MAX_WINDOW_PAIRS:,} pairs. {way_out if self._unit == 'sentence' else 'Use shorter documents.'}"
            )


@kernel
def _list_visits(
    tokens: Array, sentences: Array, first_sentences: Array, width: int, covered: Array, visits: Visits, counts: Array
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
                visits.words[found], visits.firsts[found], visits.ends[found] = word, start, end
                found += start < end
                counts[word] += end - start
                covered[word] = end
        base += windows
    return found

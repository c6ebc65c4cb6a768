"""The windows that hold a topic's term of several words. Its words stay tokens, so no other term's count changes."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from cooc.kernels.arrays import Array, offsets_of
from cooc.kernels.chunk import Chunk, renumber
from cooc.kernels.vocabulary import Vocabulary


class WindowRanges(NamedTuple):
    """Some windows of a chunk, as ascending ranges of their numbers that do not overlap."""

    starts: Array
    ends: Array

    @property
    def size(self) -> int:
        return int((self.ends - self.starts).sum())

    def shared_with(self, other: "WindowRanges") -> int:
        """Returns the number of windows that are among both."""
        return int((self._sizes_below(other.ends) - self._sizes_below(other.starts)).sum())

    def _sizes_below(self, bounds: Array) -> Array:
        """Returns for each bound how many of these windows have a lower number."""
        begun = np.searchsorted(self.starts, bounds)
        overhang = np.maximum(np.append(0, self.ends)[begun] - bounds, 0)
        return offsets_of(self.ends - self.starts)[begun] - overhang


class Occurrences:
    """Where some terms stand in a chunk. A term is a list of words, which follow each other within a sentence."""

    def __init__(self, chunk: Chunk, terms: Sequence[list[str]]) -> None:
        self._chunk = chunk
        self._lengths = list(map(len, terms))
        ids = {word: at for at, word in enumerate(dict.fromkeys(word for term in terms for word in term))}
        tokens = renumber(chunk.tokens, Vocabulary.of(pa.array(list(ids))).find(chunk.words))
        places = np.flatnonzero(tokens >= 0)
        places = places[np.argsort(tokens[places], kind="stable")]
        places_by_word = np.split(places, np.searchsorted(tokens[places], np.arange(1, len(ids))))
        self._starts = []
        for first, *others in terms:
            starts = places_by_word[ids[first]]
            if others:
                sentence_ends = chunk.sentences[np.searchsorted(chunk.sentences, starts, side="right")]
                starts = starts[starts + len(others) < sentence_ends]
            for shift, word in enumerate(others, 1):
                starts = starts[tokens[starts + shift] == ids[word]]
            self._starts.append(starts)

    def windows(self, width: int) -> list[WindowRanges]:
        """Returns for each term the windows of so many tokens that hold it whole. With 0 they are the documents."""
        bounds = self._chunk.documents
        sizes = np.diff(bounds)
        width = width or int(sizes.max())
        counts = np.maximum(sizes - width + 1, 1)
        first_windows = offsets_of(counts)
        ranges = []
        for starts, length in zip(self._starts, self._lengths, strict=True):
            documents = np.searchsorted(bounds, starts, side="right") - 1
            within = starts - bounds[documents]
            firsts = first_windows[documents] + np.maximum(within + min(length, width) - width, 0)
            ends = first_windows[documents] + np.minimum(within + 1, counts[documents])
            ranges.append(WindowRanges(np.maximum(firsts, np.append(0, ends)[:-1]), ends))
        return ranges

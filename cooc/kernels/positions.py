"""Counts words, and lists where each one stands."""

from typing import NamedTuple

import numpy as np

from cooc.kernels.arrays import Array, offsets_of
from cooc.kernels.jit import kernel, prefetch

# A place is document << 32 | position, so places in different documents are never close.
DOCUMENT_SHIFT = 32
POSITION_MASK = (1 << DOCUMENT_SHIFT) - 1
_LOOKAHEAD = 24


class Positions(NamedTuple):
    """The places of word i, in order, are places[offsets[i] : offsets[i + 1]]."""

    offsets: Array
    places: Array

    def of(self, word: int) -> Array:
        return self.places[self.offsets[word] : self.offsets[word + 1]]


def count_words(tokens: Array, documents: Array, words: int) -> tuple[Array, Array]:
    """f and d for each word. Negative tokens are not counted."""
    counts = np.zeros((words, 3), np.int32)
    _count_words(tokens, documents, counts)
    return counts[:, 0].astype(np.int64), counts[:, 1].astype(np.int64)


def tally(ids: Array, size: int) -> Array:
    """How often each id occurs, without the 64-bit copy of `ids` that NumPy would make. Negative ones are left out."""
    counts = np.zeros(size, np.int64)
    _tally(ids, counts)
    return counts


def index_positions(tokens: Array, documents: Array, words: int) -> Positions:
    """A counting sort of the places by word. Negative tokens are left out."""
    offsets = offsets_of(tally(tokens, words))
    places = np.empty(offsets[-1], np.int64)
    _scatter_places(tokens, documents, offsets.astype(np.uint32), places)
    return Positions(offsets, places)


@kernel
def _tally(ids: Array, counts: Array) -> None:
    for number in ids:
        if number >= 0:
            counts[np.uint32(number)] += 1


@kernel
def _count_words(tokens: Array, documents: Array, counts: Array) -> None:
    occurrences, holders, last_holder = 0, 1, 2
    for document in range(1, len(documents)):
        for word in tokens[documents[document - 1] : documents[document]]:
            if word >= 0:
                row = np.uint32(word)
                counts[row, occurrences] += 1
                counts[row, holders] += counts[row, last_holder] != document
                counts[row, last_holder] = document


@kernel
def _scatter_places(tokens: Array, documents: Array, next_free: Array, places: Array) -> None:
    for document in range(len(documents) - 1):
        for position in range(documents[document], documents[document + 1]):
            later_word = tokens[np.uint64(min(position + _LOOKAHEAD, len(tokens) - 1))]
            prefetch(places, next_free[np.uint32(max(0, later_word))])
            word = tokens[np.uint64(position)]
            if word >= 0:
                slot = next_free[np.uint32(word)]
                places[slot] = document << DOCUMENT_SHIFT | position
                next_free[np.uint32(word)] = slot + 1

"""Span counts for listed pairs of words and phrases: each pair's two lists of places, walked together."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from cooc.kernels.arrays import Array, offsets_of
from cooc.kernels.chunk import Chunk
from cooc.kernels.jit import kernel, step
from cooc.kernels.positions import DOCUMENT_SHIFT, POSITION_MASK, Positions, tally
from cooc.kernels.vocabulary import Vocabulary


class ListedCounter:
    """Sums f and d over chunks, for every pair at every span and for every term."""

    def __init__(self, terms: Sequence[str], pairs: Array, spans: Sequence[int], separator: str = " ") -> None:
        """`pairs` holds indexes into `terms`; `spans` ascend."""
        self._pairs, self._spans = pairs, np.array(spans, np.int64)
        parts = [term.split(separator) for term in terms]
        self._lengths = np.array([len(part) for part in parts], np.int64)
        self._words = Vocabulary()
        all_words = self._words.add(pa.array([word for part in parts for word in part], pa.string()))
        self._term_words = np.split(all_words, offsets_of(self._lengths)[1:-1]) if terms else []
        self._first_words = all_words[offsets_of(self._lengths)[:-1]]
        self.pair_counts = np.zeros((len(pairs), len(spans), 2), np.int64)
        self.phrase_counts = np.zeros((len(terms), 2), np.int64)

    def add(self, chunk: Chunk, documents: Array) -> None:
        self.add_tokens(chunk.tokens, self.ids_of(chunk), documents)

    def ids_of(self, chunk: Chunk) -> Array:
        """For each word of the chunk, its id among the terms' words, or -1."""
        return self._words.find(chunk.words)

    def add_tokens(self, tokens: Array, ids: Array, documents: Array) -> None:
        positions = _listed_positions(tokens, ids, documents, len(self._words))
        bounds = np.column_stack([positions.offsets[self._first_words], positions.offsets[self._first_words + 1]])
        places, filled = [positions.places], len(positions.places)
        for term in np.flatnonzero(self._lengths > 1):
            ends = _phrase_ends(self._term_words[term], tokens, ids, documents, positions)
            self.phrase_counts[term] += len(ends), len(np.unique(ends >> DOCUMENT_SHIFT))
            bounds[term] = filled, filled + len(ends)
            places.append(ends)
            filled += len(ends)
        if not len(self._spans):  # baskets have none
            return
        every_end = np.concatenate(places) if len(places) > 1 else places[0]
        last_end = np.empty_like(self._spans)
        _count_pairs(self._pairs, every_end, bounds, self._lengths, self._spans, last_end, self.pair_counts)


def _listed_positions(tokens: Array, ids: Array, documents: Array, words: int) -> Positions:
    """The places of the listed words. Those are few as a rule, so they are picked out before they are sorted."""
    picked_words, picked_places = np.empty(len(tokens) + 1, np.int32), np.empty(len(tokens) + 1, np.int64)
    picked = _pick_listed(tokens, ids, documents, picked_words, picked_places)
    offsets = offsets_of(tally(picked_words[:picked], words))
    places = np.empty(picked, np.int64)
    _sort_by_word(picked_words[:picked], picked_places, offsets.copy(), places)
    return Positions(offsets, places)


@kernel
def _pick_listed(tokens: Array, ids: Array, documents: Array, words: Array, places: Array) -> int:
    """Writes each token down, to be overwritten by the next unless it is listed. That saves a branch."""
    picked = 0
    for document in range(len(documents) - 1):
        for position in range(documents[document], documents[document + 1]):
            word = ids[np.uint32(tokens[np.uint64(position)])]
            words[np.uint64(picked)], places[np.uint64(picked)] = word, document << DOCUMENT_SHIFT | position
            picked += word >= 0
    return picked


@kernel
def _sort_by_word(words: Array, places: Array, next_free: Array, sorted_places: Array) -> None:
    for at, word in enumerate(words):
        sorted_places[next_free[word]] = places[at]
        next_free[word] += 1


def _phrase_ends(words: Array, tokens: Array, ids: Array, documents: Array, positions: Positions) -> Array:
    """The place of the last token of each occurrence, found from the phrase's rarest word."""
    rarest = int(np.argmin(positions.offsets[words + 1] - positions.offsets[words]))
    places = positions.of(words[rarest])
    document, start = places >> DOCUMENT_SHIFT, (places & POSITION_MASK) - rarest
    fits = (start >= documents[document]) & (start + len(words) <= documents[document + 1])
    places, start = places[fits], start[fits]
    for shift, word in enumerate(words):
        matches = ids[tokens[start + shift]] == word
        places, start = places[matches], start[matches]
    return places + (len(words) - 1 - rarest)


@step
def _first_from(places: Array, low: int, high: int, target: int) -> int:
    """The first index in [low, high) whose place is at least `target`, by galloping from `low`."""
    stride = 1
    while low + stride < high and places[low + stride] < target:
        low += stride
        stride *= 2
    high = min(high, low + stride)
    while low < high:
        middle = (low + high) >> 1
        if places[middle] < target:
            low = middle + 1
        else:
            high = middle
    return low


@step
def _take(start: int, end: int, distance: int, spans: Array, last_end: Array, counts: Array) -> None:
    """Counts an occurrence at each span that reaches it and that has not used its places yet."""
    for i in range(len(spans)):
        is_taken = (distance < spans[i]) & (start > last_end[i])
        counts[i, 0] += is_taken
        counts[i, 1] += is_taken & (last_end[i] >> DOCUMENT_SHIFT != end >> DOCUMENT_SHIFT)
        last_end[i] += (end - last_end[i]) * is_taken


@step
def _match_words(rarer: Array, others: Array, spans: Array, last_end: Array, counts: Array) -> None:
    """Only the other word's nearest occurrence on each side can count, so the rarer word sets the cost."""
    at = 0
    for i, place in enumerate(rarer):
        at = _first_from(others, at, len(others), place)
        if at > 0 and place - others[at - 1] < spans[-1]:
            _take(others[at - 1], place, place - others[at - 1], spans, last_end, counts)
        if at == len(others) or others[at] - place >= spans[-1]:
            continue
        if i + 1 == len(rarer) or others[at] < rarer[i + 1]:
            _take(place, others[at], others[at] - place, spans, last_end, counts)


@step
def _match_phrases(
    term: int, other: int, ends: Array, bounds: Array, lengths: Array, spans: Array, last_end: Array, counts: Array
) -> None:
    """Visits both terms' occurrences in the order of their ends, pairing each with the other's latest clear of it."""
    at, other_at = bounds[term, 0], bounds[other, 0]
    while True:
        other_is_done = other_at == bounds[other, 1]
        if at == bounds[term, 1] or (not other_is_done and ends[other_at] < ends[at]):
            if other_is_done:
                break
            term, other, at, other_at = other, term, other_at, at
        start = ends[at] - lengths[term] + 1
        partner = other_at - 1
        while partner >= bounds[other, 0] and ends[partner] >= start:
            partner -= 1
        if partner >= bounds[other, 0] and start - ends[partner] < spans[-1]:
            _take(ends[partner] - lengths[other] + 1, ends[at], start - ends[partner], spans, last_end, counts)
            at += 1
        elif partner < other_at - 1:
            at += 1
        elif other_at == bounds[other, 1]:
            break
        else:  # too far from the other
            at = _first_from(ends, at + 1, bounds[term, 1], ends[other_at])


@kernel
def _count_pairs(
    pairs: Array, ends: Array, bounds: Array, lengths: Array, spans: Array, last_end: Array, counts: Array
) -> None:
    """Takes each occurrence as soon as it completes, which gives the largest disjoint set."""
    for pair in range(len(pairs)):
        x, y = pairs[pair, 0], pairs[pair, 1]
        for i in range(len(spans)):
            last_end[i] = -1
        if lengths[x] > 1 or lengths[y] > 1:
            _match_phrases(x, y, ends, bounds, lengths, spans, last_end, counts[pair])
            continue
        rarer, others = ends[bounds[x, 0] : bounds[x, 1]], ends[bounds[y, 0] : bounds[y, 1]]
        if len(rarer) > len(others):
            rarer, others = others, rarer
        _match_words(rarer, others, spans, last_end, counts[pair])

"""Each word's k best partners, from a stream of candidates. Of equal scores, the lower partner is the better."""

from typing import NamedTuple

import numpy as np

from cooc.kernels.arrays import Array, offsets_of
from cooc.kernels.jit import kernel, step

_LEAST_PENDING = 1 << 19


class Candidates(NamedTuple):
    words: Array
    partners: Array
    scores: Array
    counts: Array  # a row of the pair's counts for each

    def take(self, places: Array | slice) -> "Candidates":
        return Candidates(
            *(field[places] if isinstance(places, slice) else field.take(places, axis=0) for field in self)
        )


class BestPartners:
    """Holds candidates, and weeds them out when they pile up. `floor` is the score that a word's next one needs."""

    def __init__(self, words: int, k: int) -> None:
        self.floor, self._k = np.full(words, -np.inf), k
        self._held: list[Candidates] = []
        self.kept = self._pending = 0

    def add(self, candidates: Candidates) -> None:
        self._held.append(candidates)
        self._pending += len(candidates.words)
        if self._pending > max(self.kept, _LEAST_PENDING):
            self._held = self.drain()
            self.kept = len(self._held[0].words)

    def drain(self) -> list[Candidates]:
        """Hands over the best so far, if there are any: by word, and the best first. The floors stay."""
        held, self._held, self.kept, self._pending = self._held, [], 0, 0
        if not held:
            return []
        pool = Candidates(*map(np.concatenate, zip(*held, strict=True)))
        del held
        starts = offsets_of(np.minimum(np.bincount(pool.words, minlength=len(self.floor)), self._k))
        chosen, sizes = np.empty(starts[-1], np.int32), np.zeros(len(self.floor), np.int32)
        _choose(pool.words, pool.partners, pool.scores, starts, sizes, chosen)
        best, is_full = pool.take(chosen), sizes == self._k
        self.floor[is_full] = np.maximum(self.floor[is_full], best.scores[starts[1:][is_full] - 1])
        return [best]


@step
def _is_worse(one: int, other: int, partners: Array, scores: Array) -> bool:
    return scores[one] < scores[other] or (scores[one] == scores[other] and partners[one] > partners[other])


@step
def _sink(heap: Array, at: int, candidate: int, partners: Array, scores: Array) -> None:
    """Puts a candidate at `at` or below, in a heap whose root is its worst."""
    while 2 * at + 1 < len(heap):
        child = 2 * at + 1
        if child + 1 < len(heap) and _is_worse(heap[child + 1], heap[child], partners, scores):
            child += 1
        if not _is_worse(heap[child], candidate, partners, scores):
            break
        heap[at], at = heap[child], child
    heap[at] = candidate


@kernel
def _choose(words: Array, partners: Array, scores: Array, starts: Array, sizes: Array, chosen: Array) -> None:
    """Fills each word's stretch of `chosen` with its best candidates, in order."""
    for candidate, word in enumerate(words):
        heap = chosen[starts[word] : starts[word + 1]]
        if sizes[word] < len(heap):  # a heap is built from its leaves up
            sizes[word] += 1
            _sink(heap, len(heap) - sizes[word], candidate, partners, scores)
        elif _is_worse(heap[0], candidate, partners, scores):
            _sink(heap, 0, candidate, partners, scores)
    for word in range(len(sizes)):
        heap = chosen[starts[word] : starts[word + 1]]
        for last in range(len(heap) - 1, 0, -1):
            candidate, heap[last] = heap[last], heap[0]
            _sink(heap[:last], 0, candidate, partners, scores)

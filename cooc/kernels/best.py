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
            best = self._take_best(ranked=False)
            self._held, self.kept = [best], len(best.words)

    def drain(self, ranked: bool = True) -> list[Candidates]:
        """Hands over the best so far, if there are any: by word, and if `ranked` the best first. The floors stay."""
        return [self._take_best(ranked)] if self._held else []

    def _take_best(self, ranked: bool) -> Candidates:
        held, self._held, self.kept, self._pending = self._held, [], 0, 0
        pool = Candidates(*map(np.concatenate, zip(*held, strict=True)))
        del held
        sizes = np.bincount(pool.words, minlength=len(self.floor))
        starts = offsets_of(sizes)
        by_word, chosen = np.empty(len(pool.words), np.int64), np.empty(np.minimum(sizes, self._k).sum(), np.int64)
        _sort_by_word(pool.words, starts.copy(), by_word)
        _choose(pool.partners.take(by_word), pool.scores.take(by_word), starts, self._k, ranked, self.floor, chosen)
        return pool.take(by_word.take(chosen))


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


@step
def _fill_heap(heap: Array, first: int, end: int, partners: Array, scores: Array) -> None:
    """Fills a heap with the best of the candidates from `first` to `end`. It is built from its leaves up."""
    for added in range(len(heap)):
        _sink(heap, len(heap) - 1 - added, first + added, partners, scores)
    for candidate in range(first + len(heap), end):
        if _is_worse(heap[0], candidate, partners, scores):
            _sink(heap, 0, candidate, partners, scores)


@step
def _put_best_first(heap: Array, partners: Array, scores: Array) -> None:
    for last in range(len(heap) - 1, 0, -1):
        candidate, heap[last] = heap[last], heap[0]
        _sink(heap[:last], 0, candidate, partners, scores)


@kernel
def _sort_by_word(words: Array, next_free: Array, by_word: Array) -> None:
    for candidate, word in enumerate(words):
        by_word[next_free[word]] = candidate
        next_free[word] += 1


@kernel
def _choose(partners: Array, scores: Array, starts: Array, k: int, ranked: bool, floor: Array, chosen: Array) -> None:
    """Lists each word's best candidates, and raises its floor if it has k. Its candidates begin at starts[word]."""
    filled = 0
    for word in range(len(floor)):
        heap = chosen[filled : filled + min(k, starts[word + 1] - starts[word])]
        filled += len(heap)
        _fill_heap(heap, starts[word], starts[word + 1], partners, scores)
        if len(heap) == k:
            floor[word] = max(floor[word], scores[heap[0]])
        if ranked:
            _put_best_first(heap, partners, scores)

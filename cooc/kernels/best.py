"""Each word's k best partners, from a stream of candidates. Of equal scores, the lower partner is the better.

A word's candidates lie side by side in one array of slots. Once they are k, they form a heap with the worst at its
root, so most later ones are turned away by one comparison, and the others replace the root.
"""

from typing import NamedTuple

import numpy as np

from cooc.kernels.arrays import Array
from cooc.kernels.jit import kernel, step

_SCORE, _PARTNER, _COUNTS = range(3)  # in a slot; the counts take the rest of it
_FIRST, _SIZE, _ROOM = range(3)  # in a word's stretch of slots
_LEAST_ROOM, _GROWTH = 5, 4  # most words never have k partners, so a stretch starts short
_MOST_SLOTS_AT_FIRST = 1 << 22
_SPARE = 0  # a slot of no word, for a candidate that is being moved


class Candidates(NamedTuple):
    words: Array
    partners: Array
    scores: Array  # NaN never wins
    counts: Array  # a row of the pair's counts for each

    def between(self, first: int, end: int) -> "Candidates":
        return Candidates(*(field[first:end] for field in self))


class BestPartners:
    """`used_slots` tells how much memory it has filled."""

    def __init__(self, words: int, k: int, counts_per_pair: int) -> None:
        self._k = k
        self._floor = np.full(words, -np.inf)  # the score that a word's next candidate needs
        self._stretches = np.zeros((words, 3), np.int32)
        self._slots = np.empty((min(2 * words * k, _MOST_SLOTS_AT_FIRST) + 1, _COUNTS + counts_per_pair))
        self.used_slots = _SPARE + 1

    def add(self, candidates: Candidates) -> None:
        done = 0
        while True:
            held = self._floor, self._stretches, self._slots
            done, self.used_slots = _add(candidates, done, self._k, *held, self.used_slots)
            if done == len(candidates.words):
                return
            self._slots = np.pad(self._slots, ((0, len(self._slots) // 2 + 1), (0, 0)))

    def drain(self, ranked: bool = True) -> Candidates:
        """Hands over the best so far: by word, and if `ranked` the best first. Later ones must still beat them."""
        size = self._stretches[:, _SIZE].sum()
        counts = np.empty((size, self._slots.shape[1] - _COUNTS))
        best = Candidates(np.empty(size, np.int32), np.empty(size, np.int32), np.empty(size), counts)
        _hand_over(self._stretches, self._slots, ranked, best)
        self._stretches.fill(0)
        self.used_slots = _SPARE + 1
        return best


@step
def _copy(slots: Array, source: int, target: int) -> None:
    for field in range(slots.shape[1]):
        slots[np.uint32(target), field] = slots[np.uint32(source), field]


@step
def _is_worse(slots: Array, one: int, other: int) -> bool:
    own, others = slots[np.uint32(one)], slots[np.uint32(other)]
    is_tied = own[_SCORE] == others[_SCORE]
    return (own[_SCORE] < others[_SCORE]) | (is_tied & (own[_PARTNER] > others[_PARTNER]))


@step
def _sink_spare(slots: Array, first: int, size: int, at: int) -> None:
    """Puts the spare slot's candidate into the heap that starts at `first`, at its place `at` or below."""
    while 2 * at + 1 < size:
        child = 2 * at + 1
        if child + 1 < size:
            child += _is_worse(slots, first + child + 1, first + child)
        if not _is_worse(slots, first + child, _SPARE):
            break
        _copy(slots, first + child, first + at)
        at = child
    _copy(slots, _SPARE, first + at)


@step
def _make_heap(slots: Array, first: int, size: int) -> None:
    for at in range(size // 2 - 1, -1, -1):
        _copy(slots, first + at, _SPARE)
        _sink_spare(slots, first, size, at)


@step
def _put_best_first(slots: Array, first: int, size: int) -> None:
    _make_heap(slots, first, size)
    for last in range(size - 1, 0, -1):
        _copy(slots, first + last, _SPARE)
        _copy(slots, first, first + last)
        _sink_spare(slots, first, last, 0)


@step
def _fill(slots: Array, slot: int, candidates: Candidates, i: int) -> None:
    slots[slot, _SCORE], slots[slot, _PARTNER] = candidates.scores[i], candidates.partners[i]
    for field in range(candidates.counts.shape[1]):
        slots[slot, _COUNTS + field] = candidates.counts[i, field]


@step
def _move(stretch: Array, slots: Array, first: int, room: int) -> None:
    for at in range(stretch[_SIZE]):
        _copy(slots, stretch[_FIRST] + at, first + at)
    stretch[_FIRST], stretch[_ROOM] = first, room


@kernel
def _add(
    candidates: Candidates, done: int, k: int, floor: Array, stretches: Array, slots: Array, used: int
) -> tuple[int, int]:
    """Adds the candidates from `done` on until the slots run out. Returns the new `done` and `used`."""
    for i in range(done, len(candidates.words)):
        word = np.uint32(candidates.words[i])
        if not candidates.scores[i] >= floor[word]:
            continue
        stretch = stretches[word]
        if stretch[_SIZE] == k:
            _fill(slots, _SPARE, candidates, i)
            if _is_worse(slots, stretch[_FIRST], _SPARE):
                _sink_spare(slots, stretch[_FIRST], k, 0)
                floor[word] = slots[stretch[_FIRST], _SCORE]
            continue
        if stretch[_SIZE] == stretch[_ROOM]:
            room = min(k, max(_LEAST_ROOM, _GROWTH * stretch[_ROOM]))
            if used + room > len(slots):
                return i, used
            _move(stretch, slots, used, room)
            used += room
        _fill(slots, stretch[_FIRST] + stretch[_SIZE], candidates, i)
        stretch[_SIZE] += 1
        if stretch[_SIZE] == k:
            _make_heap(slots, stretch[_FIRST], k)
            floor[word] = slots[stretch[_FIRST], _SCORE]
    return len(candidates.words), used


@kernel
def _hand_over(stretches: Array, slots: Array, ranked: bool, best: Candidates) -> None:
    filled = 0
    for word in range(len(stretches)):
        first, size = stretches[word, _FIRST], stretches[word, _SIZE]
        if ranked:
            _put_best_first(slots, first, size)
        for slot in slots[first : first + size]:
            best.words[filled], best.partners[filled], best.scores[filled] = word, slot[_PARTNER], slot[_SCORE]
            for field in range(best.counts.shape[1]):
                best.counts[filled, field] = slot[_COUNTS + field]
            filled += 1

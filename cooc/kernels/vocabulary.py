"""A hash table from words to dense ids, which compares bytes and never trusts a hash alone."""

import numpy as np
import pyarrow as pa

from cooc.kernels.arrays import PADDING, Array, buffers_of, strings_of
from cooc.kernels.jit import eight_bytes, kernel, prefetch, step

ABSENT = -1
# A slot is two numbers: the word's first eight bytes, and (id + 1) << 32 | length. Most words are
# that short, so one cache line settles a look-up.
_HEAD, _ENTRY = 0, 1
_LOW_HALF = 0xFFFFFFFF
_MIX = 0x2545F4914F6CDD1D


class Vocabulary:
    """Words numbered in the order of their first appearance."""

    def __init__(self, capacity: int = 1 << 12) -> None:
        self._size = 0
        self._spellings = np.zeros(capacity * 8, np.uint8)
        self._offsets = np.zeros(capacity + 1, np.int64)
        self._slots = _empty_slots(capacity)

    @classmethod
    def of(cls, words: pa.Array) -> "Vocabulary":
        vocabulary = cls(len(words) + 1)
        vocabulary.add(words)
        return vocabulary

    def __len__(self) -> int:
        return self._size

    @property
    def spelled_bytes(self) -> int:
        return int(self._offsets[self._size])

    def words(self) -> pa.Array:
        return strings_of(self._spellings[: self.spelled_bytes], self._offsets[: self._size + 1])

    def add(self, words: pa.Array) -> Array:
        text, offsets = buffers_of(words)
        return self.add_stretches(text, offsets[:-1].astype(np.int32), offsets[1:].astype(np.int32))

    def add_stretches(self, text: Array, starts: Array, ends: Array) -> Array:
        """The id of each text[start:end]; new words get new ids. `text` must be padded."""
        ids = np.empty(len(starts), np.int32)
        done = 0
        while True:
            table = self._slots, self._spellings, self._offsets
            added, self._size = _intern(text, starts[done:], ends[done:], *table, self._size, ids[done:])
            done += added
            if done == len(ids):
                return ids
            self._grow(int(ends[done] - starts[done]))

    def find(self, words: pa.Array) -> Array:
        """The id of each word, or ABSENT."""
        ids = np.empty(len(words), np.int32)
        _find(*buffers_of(words), self._slots, self._spellings, self._offsets, ids)
        return ids

    def _grow(self, next_length: int) -> None:
        if self.spelled_bytes + next_length + PADDING > len(self._spellings):
            self._spellings = np.pad(self._spellings, (0, len(self._spellings) + next_length + PADDING))
        if self._size == len(self._offsets) - 1:
            self._offsets = np.pad(self._offsets, (0, self._size))
            self._slots = _empty_slots(2 * self._size)
            _refill(self._slots, self._spellings, self._offsets, self._size)


def hashes_of(words: pa.Array) -> Array:
    """A non-negative hash of each word that is the same in every process."""
    hashes = np.empty(len(words), np.int64)
    _hash_all(*buffers_of(words), hashes)
    return hashes


def _empty_slots(capacity: int) -> Array:
    return np.zeros((1 << (capacity * 4 // 3).bit_length(), 2), np.int64)


@step
def _leading_bytes(text: Array, at: int, end: int) -> int:
    """Up to eight bytes from `at`, with whatever lies past `end` zeroed."""
    spare_bits = 4 * (8 - min(end - at, 8))  # shifted twice, since a shift by 64 is undefined
    return eight_bytes(text, at) & np.int64(~np.uint64(0) >> np.uint64(spare_bits) >> np.uint64(spare_bits))


@step
def _hash(text: Array, start: int, end: int) -> int:
    state = _leading_bytes(text, start, end) * _MIX
    for at in range(start + 8, end, 8):
        state = ((state >> 29) ^ state ^ _leading_bytes(text, at, end)) * _MIX
    return (((state ^ (state >> 32)) * _MIX) >> 32) & _LOW_HALF


@step
def _same_tail(text: Array, start: int, end: int, spellings: Array, other: int) -> bool:
    difference = 0
    for shift in range(8, end - start, 8):
        difference |= _leading_bytes(text, start + shift, end) ^ _leading_bytes(
            spellings, other + shift, other + end - start
        )
    return difference == 0


@step
def _slot_of(text: Array, start: int, end: int, slots: Array, spellings: Array, offsets: Array) -> int:
    """The slot that holds the word, or else the empty one where it belongs."""
    head, length, mask = _leading_bytes(text, start, end), end - start, len(slots) - 1
    slot = _hash(text, start, end) & mask
    while True:
        entry = slots[slot, _ENTRY]
        if entry == 0:
            return slot
        alike = slots[slot, _HEAD] == head and entry & _LOW_HALF == length
        if alike and (length <= 8 or _same_tail(text, start, end, spellings, offsets[(entry >> 32) - 1])):
            return slot
        slot = (slot + 1) & mask


@step
def _occupy(slots: Array, slot: int, word: int, text: Array, start: int, end: int) -> None:
    slots[slot, _HEAD] = _leading_bytes(text, start, end)
    slots[slot, _ENTRY] = (word + 1) << 32 | (end - start)


@kernel
def _intern(
    text: Array,
    starts: Array,
    ends: Array,
    slots: Array,
    spellings: Array,
    offsets: Array,
    size: int,
    ids: Array,
) -> tuple[int, int]:
    """Fills `ids` until the table is full. Returns how many it filled, and the new number of words."""
    for i in range(len(starts)):
        if i + 16 < len(starts):
            ahead = np.int64(starts[i + 16])
            prefetch(slots, 2 * (_hash(text, ahead, np.int64(ends[i + 16])) & (len(slots) - 1)))
        start, end = np.int64(starts[i]), np.int64(ends[i])
        slot = _slot_of(text, start, end, slots, spellings, offsets)
        if slots[slot, _ENTRY] == 0:
            free = offsets[size]
            if size == len(offsets) - 1 or free + end - start + PADDING > len(spellings):
                return i, size
            for at in range(start, end):
                spellings[free + at - start] = text[at]
            offsets[size + 1] = free + end - start
            _occupy(slots, slot, size, text, start, end)
            size += 1
        ids[i] = (slots[slot, _ENTRY] >> 32) - 1
    return len(starts), size


@kernel
def _find(text: Array, bounds: Array, slots: Array, spellings: Array, offsets: Array, ids: Array) -> None:
    for i in range(len(ids)):
        ids[i] = (slots[_slot_of(text, bounds[i], bounds[i + 1], slots, spellings, offsets), _ENTRY] >> 32) - 1


@kernel
def _refill(slots: Array, spellings: Array, offsets: Array, size: int) -> None:
    for word in range(size):
        start, end = offsets[word], offsets[word + 1]
        _occupy(slots, _slot_of(spellings, start, end, slots, spellings, offsets), word, spellings, start, end)


@kernel
def _hash_all(text: Array, bounds: Array, hashes: Array) -> None:
    for i in range(len(hashes)):
        hashes[i] = _hash(text, bounds[i], bounds[i + 1])

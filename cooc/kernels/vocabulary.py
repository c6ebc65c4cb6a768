"""A hash table from words to dense ids, which compares bytes and never trusts a hash alone."""

import numpy as np
import pyarrow as pa

from cooc.kernels.arrays import TEXT_PADDING, Array, buffers_of, strings_of
from cooc.kernels.copying import append, concatenated
from cooc.kernels.jit import eight_bytes, kernel, prefetch, step

ABSENT = -1
# A slot is two numbers. The head is the word's first eight bytes. The entry has id + 1 in its high half, and the rest
# in its low one: three more bytes and the length. Nearly all words are that short, so one cache line settles a look-up.
_HEAD, _ENTRY = 0, 1
_SHORT_BYTES = 11
_BATCH_WORDS = 256  # whose slots are fetched into the cache together
_HEADS, _RESTS, _FIRST_SLOTS, _OTHERS = range(4)  # the rows of the working space for one batch
# By a short word's length, which bits of its first and its second eight bytes are its own.
_HEAD_MASKS = np.array([(1 << 8 * min(length, 8)) - 1 for length in range(_SHORT_BYTES + 1)], np.uint64).view(np.int64)
_REST_MASKS = np.array([(1 << 8 * max(length - 8, 0)) - 1 for length in range(_SHORT_BYTES + 1)], np.int64)
_LOW_HALF = 0xFFFFFFFF
_MIX = 0x2545F4914F6CDD1D
_OTHER_MIX = 0x61C8864680B583EB


class Vocabulary:
    """Words numbered in the order of their first appearance."""

    def __init__(self, capacity: int = 1 << 12) -> None:
        self._size = 0
        self._spellings = np.zeros(capacity * 8 + TEXT_PADDING, np.uint8)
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

    def spelled_out(self, ids: Array) -> tuple[Array, Array]:
        """The bytes of these words one after another, and the offsets that delimit each."""
        return concatenated(self._spellings, self._offsets, ids.astype(np.int32, copy=False))

    def add(self, words: pa.Array) -> Array:
        text, offsets = buffers_of(words)
        return self.add_stretches(text, offsets[:-1].astype(np.int32), offsets[1:].astype(np.int32))

    def add_stretches(self, text: Array, starts: Array, ends: Array) -> Array:
        """The id of each text[start:end]; new words get new ids. `text` must be padded."""
        ids = np.empty(len(starts), np.int32)
        keys = np.empty((4, _BATCH_WORDS), np.int64)
        done = 0
        while True:
            table = self._slots, self._spellings, self._offsets
            done, self._size = _intern(text, starts, ends, done, keys, *table, self._size, ids)
            if done == len(ids):
                return ids
            self._grow(int(ends[done] - starts[done]))

    def find(self, words: pa.Array) -> Array:
        """The id of each word, or ABSENT."""
        ids = np.empty(len(words), np.int32)
        _find(*buffers_of(words), self._slots, self._spellings, self._offsets, ids)
        return ids

    def _grow(self, next_length: int) -> None:
        if self.spelled_bytes + next_length + TEXT_PADDING > len(self._spellings):
            self._spellings = np.pad(self._spellings, (0, len(self._spellings) + next_length + TEXT_PADDING))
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
def _slot_for(mixed: int, slots: Array) -> int:
    return (mixed >> 32 & _LOW_HALF) * len(slots) >> 32  # the highest bits depend on all the others


@step
def _short_key(text: Array, start: int, end: int, slots: Array) -> tuple[int, int, int]:
    """A word's head and rest, and the slot at which the search for it starts if it is short."""
    length = np.uint64(min(end - start, _SHORT_BYTES))
    head = eight_bytes(text, start) & _HEAD_MASKS[length]
    rest = (eight_bytes(text, start + 8) & _REST_MASKS[length]) << 8 | min(end - start, 0xFF)
    return head, rest, _slot_for(head * _MIX + rest * _OTHER_MIX, slots)


@step
def _key(text: Array, start: int, end: int, slots: Array) -> tuple[int, int, int]:
    """The same for a word of any length."""
    head, rest, slot = _short_key(text, start, end, slots)
    if end - start > _SHORT_BYTES:
        slot = _slot_for(_hash(text, start, end) << 32, slots)
    return head, rest, slot


@step
def _is_spelled(text: Array, start: int, end: int, spellings: Array, offsets: Array, word: int) -> bool:
    """Whether a word that has the same head is the one in the text."""
    other, other_end = offsets[word], offsets[word + 1]
    if other_end - other != end - start:
        return False
    difference = 0
    for shift in range(8, end - start, 8):
        difference |= _leading_bytes(text, start + shift, end) ^ _leading_bytes(spellings, other + shift, other_end)
    return difference == 0


@step
def _slot_of(text: Array, start: int, end: int, slots: Array, spellings: Array, offsets: Array) -> int:
    """The slot that holds the word, or else the empty one where it belongs."""
    head, rest, slot = _key(text, start, end, slots)
    while True:
        entry = slots[slot, _ENTRY]
        if entry == 0:
            return slot
        is_alike = slots[slot, _HEAD] == head and entry & _LOW_HALF == rest
        if is_alike and (end - start <= _SHORT_BYTES or _is_spelled(text, start, end, spellings, offsets, _id(entry))):
            return slot
        slot = (slot + 1) & (len(slots) - 1)


@step
def _id(entry: int) -> int:
    """The id in a slot's entry, which is ABSENT for an empty one."""
    return (entry >> 32) - 1


@step
def _occupy(slots: Array, slot: int, word: int, text: Array, start: int, end: int) -> None:
    head, rest, _ = _key(text, start, end, slots)
    slots[slot, _HEAD], slots[slot, _ENTRY] = head, (word + 1) << 32 | rest


@step
def _find_at_first_try(text: Array, starts: Array, ends: Array, keys: Array, slots: Array, ids: Array) -> int:
    """Fills in the ids of the short words that are in the first slot of their search. Lists and counts the others."""
    heads, rests, first_slots, others = keys[_HEADS], keys[_RESTS], keys[_FIRST_SLOTS], keys[_OTHERS]
    for i in range(len(starts)):
        heads[i], rests[i], first_slots[i] = _short_key(text, np.int64(starts[i]), np.int64(ends[i]), slots)
        prefetch(slots, 2 * first_slots[i])
    missed = 0
    for i in range(len(starts)):
        slot = np.uint64(first_slots[i])
        entry = slots[slot, _ENTRY]
        is_alike = (slots[slot, _HEAD] == heads[i]) & (entry & _LOW_HALF == rests[i])
        is_short = np.uint8(entry - 1) < _SHORT_BYTES  # which the 0 of an empty slot is not
        ids[i] = _id(entry)
        others[np.uint64(missed)] = i
        missed += not (is_alike & is_short)
    return missed


@step
def _prefetch_spellings(first_slots: Array, slots: Array, spellings: Array, offsets: Array) -> None:
    """Fetches what the search for long words will compare. With no branch between them, the waits overlap."""
    for slot in first_slots:
        prefetch(spellings, offsets[max(_id(slots[slot, _ENTRY]), 0)])


@kernel
def _intern(
    text: Array,
    starts: Array,
    ends: Array,
    done: int,
    keys: Array,
    slots: Array,
    spellings: Array,
    offsets: Array,
    size: int,
    ids: Array,
) -> tuple[int, int]:
    """Fills `ids` from `done` on until the table is full. Returns how many are filled, and the new number of words."""
    for first in range(done, len(starts), _BATCH_WORDS):
        after = min(first + _BATCH_WORDS, len(starts))
        missed = _find_at_first_try(text, starts[first:after], ends[first:after], keys, slots, ids[first:after])
        first_slots, others = keys[_FIRST_SLOTS, :missed], keys[_OTHERS, :missed]
        for at, other in enumerate(others):
            first_slots[at] = _key(text, np.int64(starts[first + other]), np.int64(ends[first + other]), slots)[2]
            prefetch(slots, 2 * first_slots[at])
        _prefetch_spellings(first_slots, slots, spellings, offsets)
        for other in others:
            i = first + other
            start, end = np.int64(starts[i]), np.int64(ends[i])
            slot = _slot_of(text, start, end, slots, spellings, offsets)
            if slots[slot, _ENTRY] == 0:
                if size == len(offsets) - 1 or offsets[size] + end - start + TEXT_PADDING > len(spellings):
                    return i, size
                offsets[size + 1] = append(text, start, end, spellings, offsets[size])
                _occupy(slots, slot, size, text, start, end)
                size += 1
            ids[i] = _id(slots[slot, _ENTRY])
    return len(starts), size


@kernel
def _find(text: Array, bounds: Array, slots: Array, spellings: Array, offsets: Array, ids: Array) -> None:
    for i in range(len(ids)):
        ahead = min(i + _BATCH_WORDS, len(ids) - 1)
        prefetch(slots, 2 * _key(text, bounds[ahead], bounds[ahead + 1], slots)[2])
        ids[i] = _id(slots[_slot_of(text, bounds[i], bounds[i + 1], slots, spellings, offsets), _ENTRY])


@kernel
def _refill(slots: Array, spellings: Array, offsets: Array, size: int) -> None:
    for word in range(size):
        ahead = min(word + _BATCH_WORDS, size - 1)
        prefetch(slots, 2 * _key(spellings, offsets[ahead], offsets[ahead + 1], slots)[2])
        start, end = offsets[word], offsets[word + 1]
        _occupy(slots, _slot_of(spellings, start, end, slots, spellings, offsets), word, spellings, start, end)


@kernel
def _hash_all(text: Array, bounds: Array, hashes: Array) -> None:
    for i in range(len(hashes)):
        hashes[i] = _hash(text, bounds[i], bounds[i + 1])

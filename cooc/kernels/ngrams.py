"""Lists and numbers n-grams, for finding phrases."""

import numpy as np

from cooc.kernels.arrays import Array, offsets_of
from cooc.kernels.jit import kernel, prefetch, step

_MIX, _HALF = np.uint64(0x2545F4914F6CDD1D), np.uint64(32)
_LOOKAHEAD = 16


def ngrams_by_bucket(
    tokens: Array, sentences: Array, documents: Array, length: int, buckets: int
) -> list[tuple[Array, Array]]:
    """Returns for each bucket its n-grams, and whether each is its document's first there.

    An n-gram is a row of `length` words, with -1 from the sentence's end on. It is left out if one of its first two
    words is -1.
    """
    sizes = np.zeros(buckets, np.int64)
    _tally_ngrams(tokens, sentences, sizes)
    offsets = offsets_of(sizes)
    ngrams, opens = np.empty((offsets[-1], length), np.int32), np.empty(offsets[-1], np.bool_)
    document_of = np.searchsorted(documents, sentences, side="right")
    _scatter_ngrams(tokens, sentences, document_of, offsets.copy(), np.zeros(buckets, np.int64), ngrams, opens)
    return list(zip(np.split(ngrams, offsets[1:-1]), np.split(opens, offsets[1:-1]), strict=True))


def number_ngrams(shorter: Array, next_words: Array) -> tuple[Array, Array]:
    """Returns an id for each n-gram with its next word, or -1 if it has none; and for each id a place that has it."""
    slots = np.full(1 << (len(shorter) * 4 // 3 + 1).bit_length(), -1, np.int32)
    ids, examples, keys = np.empty_like(shorter), np.empty_like(shorter), np.empty(len(shorter), np.int64)
    size = _number_ngrams(shorter, next_words, slots, keys, ids, examples)
    return ids, examples[:size]


@step
def _hash(first: int, second: int) -> int:
    """Unsigned, since the compiler takes it that signed numbers never overflow."""
    state = (np.uint64(first) << _HALF ^ np.uint64(second)) * _MIX
    return np.int64((state ^ (state >> _HALF)) * _MIX >> _HALF)


@kernel
def _tally_ngrams(tokens: Array, sentences: Array, sizes: Array) -> None:
    for sentence in range(len(sentences) - 1):
        for at in range(sentences[sentence], sentences[sentence + 1] - 1):
            sizes[_hash(tokens[at], tokens[at + 1]) * len(sizes) >> 32] += (tokens[at] >= 0) & (tokens[at + 1] >= 0)


@kernel
def _scatter_ngrams(
    tokens: Array,
    sentences: Array,
    document_of: Array,
    next_free: Array,
    last_document: Array,
    ngrams: Array,
    opens: Array,
) -> None:
    for sentence in range(len(sentences) - 1):
        end = sentences[sentence + 1]
        for at in range(sentences[sentence], end - 1):
            if tokens[at] >= 0 and tokens[at + 1] >= 0:
                bucket = _hash(tokens[at], tokens[at + 1]) * len(last_document) >> 32
                row = next_free[bucket]
                for shift in range(ngrams.shape[1]):
                    ngrams[row, shift] = tokens[at + shift] if at + shift < end else -1
                opens[row] = last_document[bucket] != document_of[sentence]
                next_free[bucket], last_document[bucket] = row + 1, document_of[sentence]


@kernel
def _number_ngrams(shorter: Array, next_words: Array, slots: Array, keys: Array, ids: Array, examples: Array) -> int:
    size, mask = 0, len(slots) - 1
    for at in range(len(shorter)):
        ahead = min(at + _LOOKAHEAD, len(shorter) - 1)
        prefetch(slots, _hash(shorter[ahead], next_words[ahead]) & mask)
        ids[at] = -1
        if next_words[at] >= 0:
            key, slot = np.int64(shorter[at]) << 32 | next_words[at], _hash(shorter[at], next_words[at]) & mask
            while slots[slot] >= 0 and keys[slots[slot]] != key:
                slot = (slot + 1) & mask
            if slots[slot] < 0:
                slots[slot], keys[size], examples[size] = size, key, at
                size += 1
            ids[at] = slots[slot]
    return size

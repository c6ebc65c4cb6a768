"""A row key says what a row of counts is about: a word, or a word within one group.

Counters number the keys and treat those ids as they treat words, so groups need no counters of their own. Where a
table has distances or groups, its keys are *composite*: they hold these in the bits below the word.
"""

from typing import Any, NamedTuple

import numpy as np

from cooc.kernels.arrays import Array, offsets_of
from cooc.kernels.jit import kernel

_GROUP_BITS, _DISTANCE_BITS = 14, 7
_WORD_SHIFT = _GROUP_BITS + _DISTANCE_BITS
_NO_DISTANCE = 1 << (_DISTANCE_BITS - 1)


def composite_keys(words: Array, distances: Any = 0, groups: Any = 0) -> Array:
    return words.astype(np.int64) << _WORD_SHIFT | (distances + _NO_DISTANCE) << _GROUP_BITS | groups


def are_composite(keys: Array) -> bool:
    """Tells composite keys from plain ones, which are words and have 32 bits."""
    return keys.dtype == np.int64


def words_in(keys: Array) -> Array:
    return (keys >> _WORD_SHIFT).astype(np.int32) if are_composite(keys) else keys


def distances_in(keys: Array) -> Array:
    return (keys >> _GROUP_BITS & (1 << _DISTANCE_BITS) - 1) - _NO_DISTANCE


def groups_in(keys: Array) -> Array:
    return keys & (1 << _GROUP_BITS) - 1


def without_groups(keys: Array) -> Array:
    """Returns keys that are the same for all groups."""
    return keys - groups_in(keys) if are_composite(keys) else keys


class RowKeys(NamedTuple):
    """The row keys of some tokens, numbered by word and then by group."""

    tokens: Array  # the id of each token's key, or -1
    words: Array  # each key's word
    groups: Array | None

    @classmethod
    def of_words(cls, tokens: Array, words: int) -> "RowKeys":
        return cls(tokens, np.arange(words, dtype=np.int32), None)

    @classmethod
    def of(cls, tokens: Array, words: int, documents: Array, groups: Array | None) -> "RowKeys":
        """`groups` has a number for each document."""
        if groups is None:
            return cls.of_words(tokens, words)
        by_group = np.argsort(groups, kind="stable")
        keys_per_word = np.zeros(words, np.int64)
        _count_keys(tokens, documents, groups, by_group, np.full(words, -1, np.int32), keys_per_word)
        offsets = offsets_of(keys_per_word)
        latest = np.column_stack([np.full(words, -1), offsets[:-1] - 1]).astype(np.int32)
        key_words = np.repeat(np.arange(words, dtype=np.int32), keys_per_word)
        key_ids, key_groups = np.full_like(tokens, -1), np.empty_like(key_words)
        _number_keys(tokens, documents, groups, by_group, latest, key_ids, key_groups)
        return cls(key_ids, key_words, key_groups)

    def between(self, first_word: int, end_word: int) -> Array:
        return np.arange(*np.searchsorted(self.words, np.array([first_word, end_word], np.int32)), dtype=np.int32)

    def keys(self, key_ids: Array, distances: Array | None = None) -> Array:
        if self.groups is None and distances is None:
            return self.words[key_ids]
        groups = 0 if self.groups is None else self.groups[key_ids]
        return composite_keys(self.words[key_ids], 0 if distances is None else distances, groups)


@kernel
def _count_keys(tokens: Array, documents: Array, groups: Array, by_group: Array, latest: Array, counts: Array) -> None:
    """Goes through one group after another, so `latest` need hold only each word's last group."""
    for document in by_group:
        group = groups[document]
        for word in tokens[documents[document] : documents[document + 1]]:
            if word >= 0:
                counts[word] += latest[word] != group
                latest[word] = group


@kernel
def _number_keys(
    tokens: Array, documents: Array, groups: Array, by_group: Array, latest: Array, key_ids: Array, key_groups: Array
) -> None:
    """Goes the same way. Here `latest` holds each word's last group and the id of its last key."""
    for document in by_group:
        group = groups[document]
        for at in range(documents[document], documents[document + 1]):
            word = tokens[at]
            if word >= 0:
                key_id = latest[word, 1] + (latest[word, 0] != group)
                latest[word, 0], latest[word, 1] = group, key_id
                key_ids[at], key_groups[key_id] = key_id, group

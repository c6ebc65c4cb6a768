"""Sentence similarity from word similarity, after Li et al. (2006)."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from cooc.jobs.evaluate.settings import EvaluateSettings
from cooc.kernels.arrays import Array

_ITEMS_AT_ONCE = 32


class _Side(NamedTuple):
    """One sentence of each of several items, seen from the item's joint word set. Shorter ones are padded."""

    pairs: Array  # item × joint word × own word: the index of that pair's similarity
    is_own: Array  # item × joint word
    positions: Array  # item × own word: of its first occurrence, from 1
    information: Array  # item × own word


class _Batch(NamedTuple):
    """Several items, which are compared at once."""

    information: Array  # item × joint word
    first: _Side
    second: _Side


class SentenceComparer:
    """Compares pairs of sentences. `rows` gives each word pair's index in the similarities that `compare` takes."""

    def __init__(
        self,
        sentences: list[tuple[list[str], list[str]]],
        rows: Mapping[tuple[str, str], int],
        information: Mapping[str, float],
        settings: EvaluateSettings,
    ) -> None:
        self._settings = settings
        self._rows = rows
        self._information = information
        # `compare` appends two similarities to those that it is given: 1 and 0.
        self._same_row = len(rows)
        self._unrelated_row = len(rows) + 1
        self._has_words = np.array([bool(first and second) for first, second in sentences])
        starts = range(0, len(sentences), _ITEMS_AT_ONCE)
        self._batches = [self._batch(sentences[start : start + _ITEMS_AT_ONCE]) for start in starts]

    def compare(self, similarities: Array) -> Array:
        """Returns a score for each pair of sentences, from word similarities between 0 and 1."""
        extended = np.append(similarities, [1.0, 0.0])
        scores = np.concatenate([self._scores(extended, batch) for batch in self._batches])
        return np.where(self._has_words, scores, np.nan)

    def _batch(self, sentences: list[tuple[list[str], list[str]]]) -> _Batch:
        joint_words = [list(dict.fromkeys(first + second)) for first, second in sentences]
        information = np.zeros((len(sentences), _longest(joint_words)))
        for item, words in enumerate(joint_words):
            information[item, : len(words)] = [self._information[word] for word in words]
        firsts, seconds = zip(*sentences, strict=True)
        return _Batch(information, self._side(joint_words, firsts), self._side(joint_words, seconds))

    def _side(self, joint_words: list[list[str]], sentences: Sequence[list[str]]) -> _Side:
        items = len(sentences)
        side = _Side(
            pairs=np.full((items, _longest(joint_words), _longest(sentences)), self._unrelated_row),
            is_own=np.zeros((items, _longest(joint_words)), np.bool_),
            positions=np.zeros((items, _longest(sentences))),
            information=np.zeros((items, _longest(sentences))),
        )
        for item, (words, sentence) in enumerate(zip(joint_words, sentences, strict=True)):
            own = list(dict.fromkeys(sentence))
            for at, word in enumerate(words):
                if word in own:  # it matches itself and nothing else
                    side.is_own[item, at] = True
                    side.pairs[item, at, own.index(word)] = self._same_row
                else:
                    side.pairs[item, at, : len(own)] = [self._rows[word, other] for other in own]
            side.positions[item, : len(own)] = [sentence.index(word) + 1 for word in own]
            side.information[item, : len(own)] = [self._information[word] for word in own]
        return side

    def _scores(self, similarities: Array, batch: _Batch) -> Array:
        """Returns each item's score. As in the paper, s is a semantic vector and r an order vector."""
        s1, r1 = self._vectors(similarities, batch.information, batch.first)
        s2, r2 = self._vectors(similarities, batch.information, batch.second)
        lengths = np.sqrt((s1 * s1).sum(axis=1) * (s2 * s2).sum(axis=1))
        meaning = (s1 * s2).sum(axis=1) / np.where(lengths > 0, lengths, 1)
        both_orders = np.linalg.norm(r1 + r2, axis=1)
        order = 1 - np.linalg.norm(r1 - r2, axis=1) / np.where(both_orders > 0, both_orders, 1)
        return self._settings.semantic_weight * meaning + (1 - self._settings.semantic_weight) * order

    def _vectors(self, similarities: Array, information: Array, side: _Side) -> tuple[Array, Array]:
        """Returns the semantic vector and the order vector of each item's sentence."""
        candidates = similarities.take(side.pairs)
        match = candidates.argmax(axis=2)  # the earliest of equals
        best = np.take_along_axis(candidates, match[:, :, None], axis=2)[:, :, 0]
        semantic = best * information * np.take_along_axis(side.information, match, axis=1)
        order = np.take_along_axis(side.positions, match, axis=1)
        counts_for_meaning = side.is_own | (best > self._settings.semantic_threshold)
        counts_for_order = side.is_own | (best > self._settings.order_threshold)
        return np.where(counts_for_meaning, semantic, 0), np.where(counts_for_order, order, 0)


def _longest(sentences: Sequence[list[str]]) -> int:
    """Returns the length to which these are padded, which is at least 1."""
    return max(1, *map(len, sentences))


def information_content(frequency: float, tokens: int) -> float:
    return float(1 - np.log(frequency + 1) / np.log(tokens + 1))


def scaled_to_unit(scores: Array, are_different: Array, never_met: Array) -> Array:
    """Returns the scores, min-max scaled over the finite ones of different words. Words that never meet get 0."""
    is_finite = np.isfinite(scores)
    known = scores[is_finite & are_different]
    if not len(known) or known.min() == known.max():
        return np.zeros(len(scores))
    return np.where(is_finite & ~never_met, (scores - known.min()) / (known.max() - known.min()), 0.0)

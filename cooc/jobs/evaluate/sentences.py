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


class SentenceComparer:
    """`rows` gives the index of each word pair in the arrays of similarities that come later."""

    def __init__(
        self,
        sentences: list[tuple[list[str], list[str]]],
        rows: Mapping[tuple[str, str], int],
        information: Mapping[str, float],
        settings: EvaluateSettings,
    ) -> None:
        self._settings, self._rows, self._information = settings, rows, information
        self._is_whole = np.array([bool(first and second) for first, second in sentences])
        self._batches: list[tuple[Array, _Side, _Side]] = []
        for at in range(0, len(sentences), _ITEMS_AT_ONCE):
            firsts, seconds = zip(*sentences[at : at + _ITEMS_AT_ONCE], strict=True)
            joints = [list(dict.fromkeys(first + second)) for first, second in zip(firsts, seconds, strict=True)]
            weights = np.zeros((len(joints), max(1, *map(len, joints))))
            for item, joint in enumerate(joints):
                weights[item, : len(joint)] = [information[word] for word in joint]
            first, second = (self._side(joints, side, weights.shape) for side in (firsts, seconds))
            self._batches.append((weights, first, second))

    def _side(self, joints: list[list[str]], sentences: Sequence[list[str]], shape: tuple[int, ...]) -> _Side:
        same, unrelated, longest = len(self._rows), len(self._rows) + 1, max(1, *map(len, sentences))
        side = _Side(
            np.full((*shape, longest), unrelated), np.zeros(shape, np.bool_), *np.zeros((2, shape[0], longest))
        )
        for item, (joint, sentence) in enumerate(zip(joints, sentences, strict=True)):
            own = list(dict.fromkeys(sentence))
            for at, x in enumerate(joint):
                side.pairs[item, at, : len(own)] = [
                    same if x == y else unrelated if x in own else self._rows[x, y] for y in own
                ]
                side.is_own[item, at] = x in own
            side.positions[item, : len(own)] = [sentence.index(word) + 1 for word in own]
            side.information[item, : len(own)] = [self._information[word] for word in own]
        return side

    def compare(self, similarities: Array) -> Array:
        """A score for each pair of sentences, from word similarities between 0 and 1."""
        extended = np.append(similarities, [1.0, 0.0])
        return np.where(
            self._is_whole, np.concatenate([self._scores(extended, *batch) for batch in self._batches]), np.nan
        )

    def _scores(self, similarities: Array, information: Array, *sides: _Side) -> Array:
        (s1, r1), (s2, r2) = (self._vectors(similarities, information, side) for side in sides)
        lengths, both_orders = np.sqrt((s1 * s1).sum(axis=1) * (s2 * s2).sum(axis=1)), np.linalg.norm(r1 + r2, axis=1)
        meaning = (s1 * s2).sum(axis=1) / np.where(lengths > 0, lengths, 1)
        order = 1 - np.linalg.norm(r1 - r2, axis=1) / np.where(both_orders > 0, both_orders, 1)
        return self._settings.semantic_weight * meaning + (1 - self._settings.semantic_weight) * order

    def _vectors(self, similarities: Array, information: Array, side: _Side) -> tuple[Array, Array]:
        """The semantic vector and the order vector of each item's sentence."""
        candidates = similarities.take(side.pairs)
        match = candidates.argmax(axis=2)  # the earliest of equals
        best = np.take_along_axis(candidates, match[:, :, None], axis=2)[:, :, 0]
        counts_for_meaning = side.is_own | (best > self._settings.semantic_threshold)
        counts_for_order = side.is_own | (best > self._settings.order_threshold)
        semantic = best * counts_for_meaning * information * np.take_along_axis(side.information, match, axis=1)
        return semantic, np.take_along_axis(side.positions, match, axis=1) * counts_for_order


def information_content(frequency: float, tokens: int) -> float:
    return float(1 - np.log(frequency + 1) / np.log(tokens + 1))


def scaled_to_unit(scores: Array, are_different: Array, never_met: Array) -> Array:
    """Min-max scaling over the finite scores of different words. Words that never meet get 0."""
    is_finite = np.isfinite(scores)
    known = scores[is_finite & are_different]
    if not len(known) or known.min() == known.max():
        return np.zeros(len(scores))
    return np.where(is_finite & ~never_met, (scores - known.min()) / (known.max() - known.min()), 0.0)

"""Sentence similarity from word similarity, after Li et al. (2006)."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from cooc.evaluation.settings import EvaluateSettings
from cooc.kernels.arrays import Array


class _Side(NamedTuple):
    """One sentence, seen from the joint word set."""

    pairs: Array  # joint word × own word: the index of that pair's similarity
    is_own: Array  # for each joint word
    positions: Array  # of each own word's first occurrence, from 1
    information: Array  # of each own word


class SentenceComparer:
    """`rows` gives the index of each word pair in the arrays of similarities that come later."""

    def __init__(
        self,
        sentences: list[tuple[list[str], list[str]]],
        rows: Mapping[tuple[str, str], int],
        information: Mapping[str, float],
        settings: EvaluateSettings,
    ) -> None:
        self._settings = settings
        same, unrelated = len(rows), len(rows) + 1

        def side(joint: list[str], sentence: list[str]) -> _Side:
            own = list(dict.fromkeys(sentence))
            pairs = [[same if x == y else unrelated if x in own else rows[x, y] for y in own] for x in joint]
            positions = [sentence.index(word) + 1 for word in own]
            is_own, weights = [word in own for word in joint], [information[word] for word in own]
            return _Side(*map(np.array, (pairs, is_own, positions, weights)))

        self._items: list[tuple[Array, _Side, _Side] | None] = []
        for first, second in sentences:
            joint = list(dict.fromkeys(first + second))
            weights = np.array([information[word] for word in joint])
            self._items.append((weights, side(joint, first), side(joint, second)) if first and second else None)

    def compare(self, similarities: Array) -> Array:
        """A score for each pair of sentences, from word similarities between 0 and 1."""
        extended = np.append(similarities, [1.0, 0.0])
        return np.array([self._score(extended, *item) if item else np.nan for item in self._items])

    def _score(self, similarities: Array, information: Array, *sides: _Side) -> float:
        (s1, r1), (s2, r2) = (self._vectors(similarities, information, side) for side in sides)
        lengths = np.sqrt((s1 @ s1) * (s2 @ s2))
        meaning = s1 @ s2 / lengths if lengths else 0.0
        order = 1 - np.linalg.norm(r1 - r2) / (np.linalg.norm(r1 + r2) or 1)
        return float(self._settings.semantic_weight * meaning + (1 - self._settings.semantic_weight) * order)

    def _vectors(self, similarities: Array, information: Array, side: _Side) -> tuple[Array, Array]:
        candidates = similarities[side.pairs]
        match, best = candidates.argmax(axis=1), candidates.max(axis=1)  # the earliest of equals
        is_own = side.is_own
        semantic = best * (is_own | (best > self._settings.semantic_threshold)) * information * side.information[match]
        return semantic, side.positions[match] * (is_own | (best > self._settings.order_threshold))


def information_content(frequency: float, tokens: int) -> float:
    return float(1 - np.log(frequency + 1) / np.log(tokens + 1))


def scaled_to_unit(scores: Array, are_different: Array, never_met: Array) -> Array:
    """Min-max scaling over the finite scores of different words. Words that never meet get 0."""
    is_finite = np.isfinite(scores)
    known = scores[is_finite & are_different]
    if not len(known) or known.min() == known.max():
        return np.zeros(len(scores))
    return np.where(is_finite & ~never_met, (scores - known.min()) / (known.max() - known.min()), 0.0)

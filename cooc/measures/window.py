"""The places around a word that a collocation window takes in, and what each weighs."""

from dataclasses import dataclass

import numpy as np

from cooc.limits import MAX_POSITIONS
from cooc.measures.contingency import Value

WEIGHTS = ("flat", "harmonic", "linear")


@dataclass(frozen=True)
class CollocationWindow:
    left: int
    right: int
    weight: str = "flat"

    def weights(self, side: str, mirrored: bool = False) -> Value:
        """Returns the weight of each distance on the "left" or the "right". Negative distances index it from the end.

        `mirrored` is for distances that were stored from the partner's point of view.
        """
        size = self.left if side == "left" else self.right
        distances = np.arange(1, size + 1)
        values = np.ones(size)
        if self.weight == "harmonic":
            values = 1 / distances
        elif self.weight == "linear":
            values = (size + 1 - distances) / max(size, 1)
        is_negative = (side == "left") != mirrored
        weights = np.zeros(2 * MAX_POSITIONS + 1)
        weights[-distances if is_negative else distances] = values
        return weights

    @property
    def distances(self) -> list[int]:
        """From the farthest on the left, which is negative, to the farthest on the right."""
        return [*range(-self.left, 0), *range(1, self.right + 1)]

    @property
    def total_weight(self) -> float:
        """The sum of all weights, which the formulas call k."""
        return float(self.weights("left").sum() + self.weights("right").sum())

    @property
    def is_whole(self) -> bool:
        """Whether the counts are whole numbers."""
        return self.weight == "flat"


EMBEDDING_WINDOW = CollocationWindow(10, 10)

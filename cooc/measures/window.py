"""The places around a word that `--window L,R` takes in, and what each weighs."""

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
        """The weight of each distance on the "left" or "right". Negative distances index it from the end.

        `mirrored` is for distances that were stored from the partner's point of view.
        """
        size = self.left if side == "left" else self.right
        weights, distances = np.zeros(2 * MAX_POSITIONS + 1), np.arange(1, size + 1)
        by_name: dict[str, Value] = {
            "flat": 1.0,
            "harmonic": 1 / distances,
            "linear": (size + 1 - distances) / max(size, 1),
        }
        weights[-distances if (side == "left") != mirrored else distances] = by_name[self.weight]
        return weights

    @property
    def places(self) -> float:
        """k: the sum of all weights."""
        return float(self.weights("left").sum() + self.weights("right").sum())

    @property
    def is_whole(self) -> bool:
        """Whether the counts are whole numbers."""
        return self.weight == "flat"


EMBEDDING_WINDOW = CollocationWindow(10, 10)

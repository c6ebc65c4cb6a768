"""The bootstrap and cross-validation. Every measure sees the same resamples and folds, so they can be compared."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cooc.jobs.evaluate.protocols import Protocol
from cooc.kernels.arrays import Array

FOLDS, SHUFFLES = 5, 10
_CELLS_AT_ONCE = 1 << 23


class Estimate(NamedTuple):
    value: float
    resampled: Array


def interval(resampled: Array) -> tuple[float, float]:
    """The 95% percentile interval."""
    defined = resampled[~np.isnan(resampled)]
    low, high = np.percentile(defined, [2.5, 97.5]) if len(defined) else (np.nan, np.nan)
    return float(low), float(high)


def _mean_of_defined(folds: Array) -> Array:
    """A fold of constant gold has no correlation."""
    with np.errstate(invalid="ignore"):
        return np.nansum(folds, axis=0) / (~np.isnan(folds)).sum(axis=0)


class Resampler:
    def __init__(self, protocol: Protocol, resamples: int, seed: int) -> None:
        self._statistic, units = protocol.statistic, protocol.units
        for_draws, for_folds = np.random.default_rng(seed).spawn(2)
        draws = (np.bincount(for_draws.integers(units, size=units), minlength=units) for _ in range(resamples))
        self._draws = np.array([draw.astype(np.uint8) for draw in draws], order="F")  # a unit's weights lie together
        fold_of = [for_folds.permutation(units) % FOLDS for _ in range(SHUFFLES)]
        self.held_out = np.array([folds == fold for folds in fold_of for fold in range(FOLDS)])

    def estimate(self, outcome: Array, units: Array | slice = slice(None)) -> Estimate:
        outcome, draws = outcome[:, units], self._draws.T[units].T
        return Estimate(float(self._apply(outcome, np.ones_like(draws[:1]))[0]), self._apply(outcome, draws))

    def tune(self, candidates: Sequence[Array]) -> Array:
        """For each held-out fold, the first candidate that does best on the other four."""
        training = np.array([self._apply(outcome, (~self.held_out).view(np.uint8)) for outcome in candidates])
        return np.nan_to_num(training, nan=-np.inf).round(12).argmax(axis=0)

    def cross_validate(self, candidates: Sequence[Array]) -> tuple[Estimate, int]:
        """The mean over the held-out folds, and the candidate most often chosen. Resamples keep the choices."""
        chosen = self.tune(candidates)
        folds = [self.estimate(candidates[choice], fold) for choice, fold in zip(chosen, self.held_out, strict=True)]
        value = float(_mean_of_defined(np.array([fold.value for fold in folds])))
        resampled = _mean_of_defined(np.array([fold.resampled for fold in folds]))
        return Estimate(value, resampled), Counter(sorted(chosen.tolist())).most_common(1)[0][0]

    def _apply(self, outcome: Array, weights: Array) -> Array:
        rows = max(1, _CELLS_AT_ONCE // weights.shape[1])
        parts = (weights[at : at + rows] for at in range(0, len(weights), rows))
        return np.concatenate([self._statistic(outcome, part) for part in parts])

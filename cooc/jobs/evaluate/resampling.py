"""The bootstrap and cross-validation. Every measure sees the same resamples and folds, so they can be compared."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cooc.jobs.evaluate.protocols import Protocol
from cooc.kernels.arrays import Array

FOLDS = 5
SHUFFLES = 10
_CELLS_AT_ONCE = 1 << 23


class Estimate(NamedTuple):
    value: float
    resampled: Array


def interval(resampled: Array) -> tuple[float, float]:
    """Returns the 95% percentile interval."""
    defined = resampled[~np.isnan(resampled)]
    if not len(defined):
        return np.nan, np.nan
    low, high = np.percentile(defined, [2.5, 97.5])
    return float(low), float(high)


def _mean_of_defined(folds: Array) -> Array:
    """Returns the mean over the folds that have a value. One of constant gold has no correlation."""
    with np.errstate(invalid="ignore"):
        return np.nansum(folds, axis=0) / (~np.isnan(folds)).sum(axis=0)


class Resampler:
    def __init__(self, protocol: Protocol, resamples: int, seed: int) -> None:
        self._statistic = protocol.statistic
        units = protocol.units
        for_draws, for_folds = np.random.default_rng(seed).spawn(2)

        # How often each resample draws each unit. In this order, a unit's weights lie together.
        draws = (np.bincount(for_draws.integers(units, size=units), minlength=units) for _ in range(resamples))
        self._draws = np.array([draw.astype(np.uint8) for draw in draws], order="F")

        held_out = []
        for _ in range(SHUFFLES):
            fold_of_unit = for_folds.permutation(units) % FOLDS
            held_out += [fold_of_unit == fold for fold in range(FOLDS)]
        self.held_out = np.array(held_out)

    def estimate(self, outcome: Array, units: Array | slice = slice(None)) -> Estimate:
        """Returns the statistic on these units, and its value in each resample."""
        outcome = outcome[:, units]
        draws = self._draws.T[units].T  # selecting in this way keeps a unit's weights together
        (value,) = self._apply(outcome, np.ones_like(draws[:1]))
        return Estimate(float(value), self._apply(outcome, draws))

    def tune(self, candidates: Sequence[Array]) -> Array:
        """Returns, for each held-out fold, the first candidate that does best on the other four."""
        training_weights = (~self.held_out).view(np.uint8)
        training = np.array([self._apply(outcome, training_weights) for outcome in candidates])
        return np.nan_to_num(training, nan=-np.inf).round(12).argmax(axis=0)

    def cross_validate(self, candidates: Sequence[Array]) -> tuple[Estimate, int]:
        """Returns the mean over the held-out folds, and the candidate most often chosen. Resamples keep the choices."""
        chosen = self.tune(candidates)
        folds = [self.estimate(candidates[choice], fold) for choice, fold in zip(chosen, self.held_out, strict=True)]
        value = float(_mean_of_defined(np.array([fold.value for fold in folds])))
        resampled = _mean_of_defined(np.array([fold.resampled for fold in folds]))
        return Estimate(value, resampled), int(np.bincount(chosen).argmax())

    def _apply(self, outcome: Array, weights: Array) -> Array:
        """Returns the statistic under each row of weights."""
        rows = max(1, _CELLS_AT_ONCE // weights.shape[1])
        batches = (weights[start : start + rows] for start in range(0, len(weights), rows))
        return np.concatenate([self._statistic(outcome, batch) for batch in batches])

"""The measures on NumPy arrays, for work without a JVM. NaN stands for null."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np

from cooc.measures.catalog import apply_measure
from cooc.measures.contingency import Operations


def _where(condition: Any, a: Any, b: Any) -> Any:
    """Does what np.where does. Most conditions guard a rare case, and looking for it first is several times as fast."""
    holding = np.count_nonzero(condition)
    if holding in (0, np.size(condition)):
        chosen = a if holding else b
        shape = np.broadcast(condition, a, b).shape
        kind = np.result_type(a, b)
        if isinstance(chosen, np.ndarray) and chosen.shape == shape and chosen.dtype == kind:
            return chosen
        return np.full(shape, chosen, kind)
    return np.where(condition, a, b)


def _ln(values: Any) -> Any:
    """Does what np.log does, which is slow at 0. Pairs that never met come many at a time."""
    if np.ndim(values) and np.all(values[:1] == 0) and np.all(values == 0):
        return np.full(np.shape(values), -np.inf)
    return np.log(values)


NUMPY = Operations(
    ln=_ln,
    ln1p=np.log1p,
    sqrt=np.sqrt,
    least=np.minimum,
    greatest=np.maximum,
    where=_where,
    number=lambda value: np.asarray(value, np.float64),  # None becomes NaN
    is_known=lambda values: ~np.isnan(values),
    is_always_known=lambda values: not np.isnan(values).any(),
    quietly=partial(np.errstate, all="ignore"),  # both branches of a `where` are worked out
)


def measure_array(name: str, counts: Mapping[str, Any], delta: float) -> Any:
    return apply_measure(NUMPY, name, counts.__getitem__, delta)

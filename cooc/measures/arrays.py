"""The measures on NumPy arrays, for work without a JVM. NaN stands for null."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np

from cooc.measures.catalog import apply_measure
from cooc.measures.contingency import Operations


def _where(condition: Any, a: Any, b: Any) -> Any:
    """Does what np.where does. Most conditions guard a rare case, and looking for it first is several times as fast."""
    if np.all(condition) and np.shape(a) == np.shape(condition):
        return a
    return np.where(condition, a, b)


NUMPY = Operations(
    ln=np.log,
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

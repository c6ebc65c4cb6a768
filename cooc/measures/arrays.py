"""The measures on NumPy arrays, for work without a JVM. NaN stands for null."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from cooc.measures.catalog import MEASURES
from cooc.measures.contingency import Contingency, Operations

NUMPY = Operations(np.log, np.log1p, np.sqrt, np.minimum, np.maximum, np.where)


def measure_array(name: str, counts: Mapping[str, Any], delta: float) -> Any:
    measure = MEASURES[name]
    inputs = np.broadcast_arrays(*(np.asarray(counts[key], np.float64) for key in measure.inputs))
    with np.errstate(all="ignore"):  # np.where works out the branch it discards, too
        value = measure.formula(Contingency(NUMPY, delta, *inputs))
    return np.where(np.isnan(sum(inputs)), np.nan, value)

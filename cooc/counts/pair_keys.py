"""One number for a pair of word ids, so that pairs can be sorted and searched as plain arrays."""

import numpy as np

from cooc.store.buffers import Array


def pair_keys(x: Array, y: Array) -> Array:
    """Returns one number for each pair of ids, which sorts as the pairs do."""
    return x.astype(np.int64) << 32 | y

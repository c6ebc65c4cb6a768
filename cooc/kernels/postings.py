"""Turns a sequence of ids into the positions of each id, which is a counting sort."""

import numpy as np

from cooc.kernels.arrays import Array
from cooc.kernels.jit import kernel


def postings_of(tokens: Array, starts: Array) -> Array:
    """Returns all positions, those of each id in ascending order from `starts[id]` on."""
    positions = np.empty(len(tokens), np.int32)
    _distribute(tokens, starts.astype(np.int32), positions)
    return positions


def frequencies_of(tokens: Array, ids: int) -> Array:
    """Does what np.bincount does, without its 64-bit copy of the tokens."""
    frequencies = np.zeros(ids, np.int32)
    _count(tokens, frequencies)
    return frequencies


@kernel
def _count(tokens: Array, frequencies: Array) -> None:
    for token in tokens:
        frequencies[token] += 1


@kernel
def _distribute(tokens: Array, next_free: Array, positions: Array) -> None:
    for at in range(len(tokens)):
        token = tokens[at]
        positions[next_free[token]] = at
        next_free[token] += 1

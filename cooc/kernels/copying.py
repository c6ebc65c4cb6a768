"""Puts short stretches of a text together, eight bytes at a time."""

import numpy as np

from cooc.kernels.arrays import TEXT_PADDING, Array
from cooc.kernels.jit import eight_bytes, kernel, step, write_eight_bytes


def concatenated(text: Array, bounds: Array, chosen: Array) -> tuple[Array, Array]:
    """The chosen strings of a padded text one after another, and the offsets that delimit each there."""
    offsets = np.empty(len(chosen) + 1, np.int64)
    _add_up_lengths(bounds, chosen, offsets)
    out = np.empty(offsets[-1] + TEXT_PADDING, np.uint8)
    _concatenate(text, bounds, chosen, out)
    return out[: offsets[-1]], offsets


@step
def append(text: Array, start: int, end: int, out: Array, size: int) -> int:
    """Appends text[start:end] to out[:size], and returns the new size. Both must be padded."""
    write_eight_bytes(out, size, eight_bytes(text, start))
    write_eight_bytes(out, size + 8, eight_bytes(text, start + 8))
    shift = 16  # nearly any word is done by now, without a branch to mispredict
    while shift < end - start:
        write_eight_bytes(out, size + shift, eight_bytes(text, start + shift))
        shift += 8
    return size + end - start


@kernel
def _add_up_lengths(bounds: Array, chosen: Array, offsets: Array) -> None:
    size = offsets[0] = 0
    for at, string in enumerate(chosen):
        size += bounds[string + 1] - bounds[string]
        offsets[at + 1] = size


@kernel
def _concatenate(text: Array, bounds: Array, chosen: Array, out: Array) -> None:
    size = 0
    for string in chosen:
        size = append(text, bounds[string], bounds[string + 1], out, size)

"""Tests many bytes or tokens at once. A mask has a bit for each of them, and the lowest stands for the first.

A loop over bytes mispredicts a branch at nearly every one that it finds. A loop over a mask's bits does so only once.
"""

import numpy as np

from cooc.kernels.arrays import COMPARED_TOKENS, TEXT_PADDING, Array
from cooc.kernels.jit import instruction, lowest_bit, step

MASK_BYTES = 62  # of the 64 that are loaded, so that a mask stays a positive number when it is shifted up
_SMALL_A, _SMALL_Z, _CAPITAL_A, _CAPITAL_Z, _ZERO, _NINE = b"azAZ09"

_unchecked_between = instruction("compare_many")
bit_length = instruction("bit_length")


@step
def first_bytes(count: int) -> int:
    """The mask of so many bytes, or of all that a mask holds."""
    return (1 << min(count, MASK_BYTES)) - 1


@step
def bytes_between(text: Array, at: int, low: int, high: int) -> int:
    """The mask of the bytes from `at` on that are at least `low` and at most `high`. The text must be padded."""
    _ = text[np.uint64(at + TEXT_PADDING - 1)]  # compiled away, unless bounds are being checked
    return _unchecked_between(text, at, low, high) & ((1 << MASK_BYTES) - 1)


@step
def bytes_equal(text: Array, at: int, byte: int) -> int:
    return bytes_between(text, at, byte, byte)


@step
def tokens_between(tokens: Array, at: int, end: int, low: int, high: int) -> int:
    """The mask of the tokens from `at` up to `end` that are at least `low` and at most `high`, as many as it holds."""
    size = min(end - at, COMPARED_TOKENS)
    if at + COMPARED_TOKENS <= len(tokens):
        return _unchecked_between(tokens, at, low, high) & ((1 << size) - 1)
    mask = 0
    for nth in range(size):
        mask |= (low <= tokens[at + nth] <= high) << nth
    return mask


@step
def next_of(text: Array, at: int, end: int, first: int, second: int, third: int) -> int:
    """Where the next of these three bytes stands, or `end` if none comes before that."""
    while at < end:
        found = bytes_equal(text, at, first) | bytes_equal(text, at, second) | bytes_equal(text, at, third)
        if found:
            return min(at + lowest_bit(found), end)
        at += MASK_BYTES
    return end


@step
def add_runs(mask: int, at: int, starts: Array, ends: Array, found: int) -> int:
    """Notes where each run of a mask's bytes starts and ends, after the `found` ones. Returns their number then."""
    firsts, afters = mask & ~(mask << 1), ~mask & (mask << 1)
    while firsts:
        starts[np.uint64(found)], ends[np.uint64(found)] = at + lowest_bit(firsts), at + lowest_bit(afters)
        firsts, afters = firsts & (firsts - 1), afters & (afters - 1)
        found += 1
    return found


@step
def ascii_letters_and_digits(text: Array, at: int) -> int:
    letters = bytes_between(text, at, _SMALL_A, _SMALL_Z) | bytes_between(text, at, _CAPITAL_A, _CAPITAL_Z)
    return letters | bytes_between(text, at, _ZERO, _NINE)

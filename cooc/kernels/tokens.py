"""Finds the tokens that are runs of letters, or that stand between separators, in valid UTF-8."""

import numpy as np

from cooc.kernels.arrays import Array
from cooc.kernels.jit import kernel, lowest_bit, step
from cooc.kernels.masks import add_runs, ascii_letters_and_digits, bit_length, bytes_between, bytes_equal, first_bytes
from cooc.kernels.unicode import character_at
from cooc.limits import MAX_TOKEN_BYTES
from cooc.text.characters import IDEOGRAPH, JOINER, WORD_PART

_TAB, _NEWLINE, _SPACE = b"\t\n "


@step
def _add_plain_tokens(text: Array, at: int, end: int, starts: Array, ends: Array, found: int) -> tuple[int, int]:
    """Adds tokens while they are ASCII letters and digits between spaces. Returns where that ends, and `found`."""
    while at < end and text[at] < 0x80:
        in_tokens = ascii_letters_and_digits(text, at)
        spaces = bytes_equal(text, at, _SPACE) | bytes_between(text, at, _TAB, _NEWLINE)
        size = bit_length(spaces & first_bytes(min(lowest_bit(~(in_tokens | spaces)), end - at)))
        if not size:
            break
        found = add_runs(in_tokens & first_bytes(size), at, starts, ends, found)
        at += size
    return at, found


@step
def _end_of_word(text: Array, at: int, end: int, roles: Array) -> int:
    """Follows a sequence of word parts, and of joiners that lie between them."""
    word_end = at
    while at < end:
        code, at = character_at(text, at)
        role = roles[np.uint32(code)]
        if role & WORD_PART:
            word_end = at
        elif not role & JOINER:
            break
    return word_end


@kernel
def find_tokens(text: Array, offsets: Array, roles: Array, starts: Array, ends: Array, firsts: Array) -> int:
    """Fills in each token's bounds and each document's first token. Returns the overlong tokens skipped."""
    found = overlong = 0
    for document in range(len(offsets) - 1):
        firsts[document] = found
        at, end = offsets[document], offsets[document + 1]
        while at < end:
            start = at
            code, at = character_at(text, at)
            role = roles[np.uint32(code)]
            if code == _SPACE and not role & JOINER:
                at, found = _add_plain_tokens(text, at, end, starts, ends, found)
                continue
            if role & (WORD_PART | JOINER) == WORD_PART:
                at = _end_of_word(text, at, end, roles)
            elif not role & IDEOGRAPH:
                continue
            if at - start > MAX_TOKEN_BYTES:
                overlong += 1
            else:
                starts[found], ends[found] = start, at
                found += 1
    firsts[len(offsets) - 1] = found
    return overlong


@kernel
def lower_ascii(text: Array, spared: int) -> None:
    for at in range(len(text)):
        text[at] |= 32 * ((np.uint8(text[at] - 65) < 26) & (text[at] != np.uint8(spared)))

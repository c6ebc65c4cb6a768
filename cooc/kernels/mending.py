"""Finds the stretches of text that are invalid UTF-8 or may need mending, so that Python sees only those."""

from collections.abc import Callable

import numpy as np

from cooc.kernels.arrays import Array, offsets_of
from cooc.kernels.jit import eight_bytes, kernel, step
from cooc.kernels.unicode import character_at
from cooc.text.characters import UNSTABLE

_HIGH_BITS = 0x8080808080808080 - (1 << 64)
_SPACE = ord(" ")
_NEAR_BYTES = 256  # mending so much between two stretches takes no longer than a further call


def with_suspects_mended(
    text: Array, offsets: Array, roles: Array, mend: Callable[[bytes], bytes]
) -> tuple[Array, Array]:
    """Returns the padded text and its documents' offsets, with `mend` applied wherever it may change anything."""
    stretches = np.empty((offsets[-1] // _NEAR_BYTES + len(offsets), 2), np.int64)
    stretches = stretches[: _find_suspects(text, offsets, roles, stretches)]
    if not len(stretches):
        return text, offsets
    pieces: list[bytes | memoryview] = []
    growths = []
    done = 0
    for start, end in stretches.tolist():
        mended = mend(text[start:end].tobytes())
        pieces += [text.data[done:start], mended]
        growths.append(len(mended) - (end - start))
        done = end
    shifts = offsets_of(np.array(growths))[np.searchsorted(stretches[:, 0], offsets)]
    return np.frombuffer(bytearray().join([*pieces, text.data[done:]]), np.uint8), offsets + shifts


@step
def _next_suspect(text: Array, at: int, end: int, roles: Array) -> int:
    """Where the next character starts that is invalid or unstable, or else `end`."""
    while at < end:
        if eight_bytes(text, at) & _HIGH_BITS == 0:
            at += 8
        elif text[at] < 0x80:
            at += 1
        else:
            code, after = character_at(text, at)
            size = after - at
            shortest = 2 if code < 0x800 else 3 if code < 0x10000 else 4
            in_range = 0xC2 <= text[at] <= 0xF4 and code <= 0x10FFFF and not 0xD800 <= code <= 0xDFFF
            if after > end or size != shortest or not in_range or roles[code] & UNSTABLE:
                return at
            for following in range(at + 1, after):
                if text[following] & 0xC0 != 0x80:
                    return at
            at = after
    return end


@step
def _stretch_around(text: Array, at: int, first: int, end: int) -> tuple[int, int]:
    """The bounds of what lies between spaces, with the spaces after it, which a soft hyphen may take away."""
    start = at
    while start > first and text[start - 1] > _SPACE:
        start -= 1
    while at < end and text[at] > _SPACE:
        at += 1
    while at < end and text[at] <= _SPACE:
        at += 1
    return start, at


@kernel
def _find_suspects(text: Array, offsets: Array, roles: Array, stretches: Array) -> int:
    """Fills in the bounds of the stretches, and counts them. No mending reaches across such a bound."""
    found = 0
    for document in range(len(offsets) - 1):
        first, end = offsets[document], offsets[document + 1]
        at = _next_suspect(text, first, end, roles)
        while at < end:
            start, after = _stretch_around(text, at, first, end)
            if not found or stretches[found - 1, 1] <= max(first, start - _NEAR_BYTES):
                stretches[found, 0] = start
                found += 1
            stretches[found - 1, 1] = after
            at = _next_suspect(text, after, end, roles)
    return found

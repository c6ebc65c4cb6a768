"""Makes words of a tagger's usual tokens, as `cooc.text.terms.tagged_token` does for any."""

import numpy as np
import pyarrow as pa

from cooc.kernels.arrays import TEXT_PADDING, Array, buffers_of, strings_of
from cooc.kernels.copying import append
from cooc.kernels.jit import kernel, step

_CLINGS = np.isin(np.arange(256), list(b'",;:!?'))
_IS_LETTER_OR_DIGIT = np.array([bytes([byte]).isalnum() for byte in range(256)])
# Every kind of space and every other sign that clings starts with one of these bytes.
_IS_UNUSUAL = np.isin(np.arange(256), [*range(ord(" ") + 1), 0xC2, 0xE1, 0xE2, 0xE3, 0xEF])
_SPACE, _STOP = b" ."


def usual_words(tokens: pa.Array) -> tuple[pa.Array, Array]:
    """Returns each usual token's word and a space, and which tokens are usual."""
    text, bounds = buffers_of(tokens)
    out, offsets = np.empty(len(text) + len(tokens) + TEXT_PADDING, np.uint8), np.zeros_like(bounds)
    _write_usual_words(text, bounds, out, offsets)
    return strings_of(out, offsets).view(pa.large_binary()), np.diff(offsets) > 0


@step
def _is_usual(text: Array, start: int, end: int) -> bool:
    """A usual token has a letter or a digit of ASCII, and no unusual byte."""
    has_unusual = has_letter_or_digit = False
    for byte in text[start:end]:
        has_unusual |= _IS_UNUSUAL[byte]
        has_letter_or_digit |= _IS_LETTER_OR_DIGIT[byte]
    return has_letter_or_digit and not has_unusual


@step
def _without_clinging(text: Array, start: int, end: int) -> tuple[int, int]:
    """Returns the bounds of a usual token's word. One with a stop inside, such as U.S., keeps its last stop."""
    while _CLINGS[text[start]]:
        start += 1
    while _CLINGS[text[end - 1]]:
        end -= 1
    stem_end = end
    while _CLINGS[text[stem_end - 1]] or text[stem_end - 1] == _STOP:
        stem_end -= 1
    for at in range(start, stem_end):
        if text[at] == _STOP:
            return start, end
    return start, stem_end


@kernel
def _write_usual_words(text: Array, bounds: Array, out: Array, offsets: Array) -> None:
    size = 0
    for token in range(len(bounds) - 1):
        if _is_usual(text, bounds[token], bounds[token + 1]):
            start, end = _without_clinging(text, bounds[token], bounds[token + 1])
            size = append(text, start, end, out, size) + 1
            out[size - 1] = _SPACE
        offsets[token + 1] = size

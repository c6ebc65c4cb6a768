"""Where each token lies in its document's bytes, stored in little space.

Most tokens are plain runs of letters and digits, whose bounds anyone can find again. So only the irregular bounds are
stored: those that a token has and no run has, or the other way round. Whatever the tokenizer did is restored exactly,
without it. Stored text depends on this very definition of a run.

A bound that several tokens share, as the words of a contraction do, is stored once for each of them.
"""

from itertools import pairwise

import numpy as np
import pyarrow as pa

from cooc.store.buffers import Array

Lists = tuple[Array, Array]  # the values of several lists, and the offsets that delimit each
_BATCH_BYTES = 1 << 19  # so that the flags stay in the processor's cache


def irregular_bounds(texts: pa.LargeStringArray, starts: Array, ends: Array, documents: Array) -> tuple[Lists, Lists]:
    """Returns each document's irregular starts and ends. `documents` has the tokens at which they begin."""
    _, offset_buffer, data = texts.buffers()
    offsets = np.frombuffer(offset_buffer, np.int64)[texts.offset : texts.offset + len(texts) + 1]
    batch_bounds = np.append(np.flatnonzero(np.diff(offsets[:-1] // _BATCH_BYTES, prepend=-1)), len(texts))
    found_starts, found_ends = [], []
    for first, after in pairwise(batch_bounds):
        text = np.frombuffer(data, np.uint8)[offsets[first] : offsets[after]]
        own_offsets = offsets[first : after + 1] - offsets[first]
        tokens = slice(documents[first], documents[after])
        shifts = np.repeat(own_offsets[:-1], np.diff(documents[first : after + 1]))
        opens, closes = _bounds_of_runs(text, own_offsets)
        found_starts.append(_toggled(opens, starts[tokens] + shifts) + offsets[first])
        found_ends.append(_toggled(closes, ends[tokens] + shifts - 1) + offsets[first])
    last_bytes, lists = _by_document(np.concatenate(found_ends), offsets)
    return _by_document(np.concatenate(found_starts), offsets), (last_bytes + 1, lists)


def token_bounds(text: bytes, irregular_starts: Array, irregular_ends: Array) -> tuple[Array, Array]:
    """Returns where each token of a document starts and ends."""
    opens, closes = _bounds_of_runs(np.frombuffer(text, np.uint8), np.array([0, len(text)]))
    return _toggled(opens, irregular_starts), _toggled(closes, irregular_ends - 1) + 1


def _bounds_of_runs(text: Array, offsets: Array) -> tuple[Array, Array]:
    """Returns whether each byte opens a run, and whether it closes one. All bytes beyond ASCII count as letters."""
    is_letter = (text | 0x20) - np.uint8(ord("a")) < 26  # lower codes wrap around
    is_in_run = is_letter | (text - np.uint8(ord("0")) < 10) | (text >= 0x80)
    opens, closes = is_in_run.copy(), is_in_run.copy()
    opens[1:] &= ~is_in_run[:-1]
    closes[:-1] &= ~is_in_run[1:]
    opens[offsets[:-1]] = is_in_run[offsets[:-1]]
    closes[offsets[1:] - 1] = is_in_run[offsets[1:] - 1]
    return opens, closes


def _toggled(flags: Array, places: Array) -> Array:
    """Returns the places that are either flagged or given, but not both. Doing that twice undoes it.

    `places` ascend. One that is given several times is returned as often.
    """
    flags[places] ^= True
    is_repeat = places[1:] == places[:-1]
    if not is_repeat.any():
        return np.flatnonzero(flags)
    repeats = places[1:][is_repeat]
    flags[repeats] = True
    return np.sort(np.concatenate([np.flatnonzero(flags), repeats]))


def _by_document(places: Array, offsets: Array) -> Lists:
    lists = np.searchsorted(places, offsets)
    return places - np.repeat(offsets[:-1], np.diff(lists)), lists

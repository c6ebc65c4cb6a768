"""Moves between Arrow strings and NumPy arrays."""

from typing import Any

import numpy as np
import pyarrow as pa

Array = np.ndarray[Any, Any]
PADDING = 8  # kernels read eight bytes at a time


def buffers_of(strings: pa.Array) -> tuple[Array, Array]:
    """A padded copy of the strings' bytes, and the offsets that delimit each string in it."""
    strings = strings.cast(pa.large_binary())
    if strings.null_count:
        strings = strings.fill_null(b"")
    _, offset_buffer, data = strings.buffers()
    if not len(strings):
        return np.zeros(PADDING, np.uint8), np.zeros(1, np.int64)
    offsets = np.frombuffer(offset_buffer, np.int64)[strings.offset : strings.offset + len(strings) + 1]
    size = offsets[-1] - offsets[0]
    text = np.zeros(size + PADDING, np.uint8)
    if size:
        text[:size] = np.frombuffer(data, np.uint8)[offsets[0] : offsets[-1]]
    return text, offsets - offsets[0]


def strings_of(text: Array, offsets: Array) -> pa.Array:
    return pa.LargeStringArray.from_buffers(len(offsets) - 1, pa.py_buffer(offsets), pa.py_buffer(text))


def offsets_of(sizes: Array) -> Array:
    """Where each of several consecutive stretches starts, and where the last one ends."""
    offsets = np.zeros(len(sizes) + 1, np.int64)
    np.cumsum(sizes, out=offsets[1:])
    return offsets

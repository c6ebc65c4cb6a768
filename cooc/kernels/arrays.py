"""NumPy arrays as the kernels need them, and the way between those and Arrow strings."""

from typing import Any

import numpy as np
import pyarrow as pa

Array = np.ndarray[Any, Any]
PADDING = 8  # kernels read eight bytes at a time
TEXT_PADDING = 64  # and those that search a text, so many
COMPARED_TOKENS = 24  # at once, by those that search tokens
_BYTES = pa.large_binary()


def padded(data: bytes | Array) -> Array:
    """A copy of the bytes that zeros follow."""
    text = np.empty(len(data) + TEXT_PADDING, np.uint8)
    text[: len(data)] = np.frombuffer(data, np.uint8)
    text[len(data) :] = 0
    return text


def buffers_of(strings: pa.Array) -> tuple[Array, Array]:
    """A padded copy of the strings' bytes, and the offsets that delimit each string in it."""
    text, offsets = shared_buffers_of(strings)
    return padded(text), offsets


def shared_buffers_of(strings: pa.Array) -> tuple[Array, Array]:
    """The strings' own bytes, and the offsets that delimit each string in them. Null is empty."""
    strings = as_bytes(strings)
    if not len(strings):
        return np.zeros(0, np.uint8), np.zeros(1, np.int64)
    _, offset_buffer, data = strings.buffers()
    offsets = np.frombuffer(offset_buffer, np.int64)[strings.offset : strings.offset + len(strings) + 1]
    return np.frombuffer(data or b"", np.uint8)[offsets[0] : offsets[-1]], offsets - offsets[0]


def as_bytes(strings: pa.Array) -> pa.Array:
    """The strings as large binary ones. Null is empty."""
    if strings.type != _BYTES:  # even a cast that changes nothing takes long beside a small file
        strings = strings.cast(_BYTES)
    return strings.fill_null(b"") if strings.null_count else strings


def strings_of(text: Array, offsets: Array) -> pa.Array:
    return pa.LargeStringArray.from_buffers(len(offsets) - 1, pa.py_buffer(offsets), pa.py_buffer(text))


def offsets_of(sizes: Array) -> Array:
    """Where each of several consecutive stretches starts, and where the last one ends."""
    offsets = np.zeros(len(sizes) + 1, np.int64)
    np.cumsum(sizes, out=offsets[1:])
    return offsets


class GrowingArray:
    """Joins arrays as they come. Keeping them all until then would take twice the memory, and new memory is slow."""

    def __init__(self, expected_size: int) -> None:
        self._expected_size = expected_size
        self._values: Array = np.empty(0)
        self.size = 0

    def append(self, more: Array) -> None:
        size = self.size + len(more)
        if not self.size:
            self._values = more
        elif size <= len(self._values):
            self._values[self.size : size] = more
        else:
            larger = np.empty(max(size, self._expected_size), more.dtype)
            np.concatenate([self._values[: self.size], more], out=larger[:size])
            self._values = larger
        self.size = size

    def drain(self) -> Array:
        """Returns the values, and starts anew."""
        values = self._values[: self.size]
        self._values, self.size = np.empty(0), 0
        return values

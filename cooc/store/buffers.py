"""Arrow columns read straight from their buffers, since pyarrow's own conversions import pandas, which is slow."""

from typing import Any

import numpy as np
import pyarrow as pa

Array = np.ndarray[Any, Any]


def numbers(column: pa.Array) -> Array:
    """A column of integers. A null holds any number."""
    values = np.frombuffer(column.buffers()[1], f"i{column.type.byte_width}")
    return values[column.offset : column.offset + len(column)]


def _bytes_and_offsets(strings: pa.Array) -> tuple[bytes, Array]:
    _, offsets, data = strings.buffers()
    return data.to_pybytes(), np.frombuffer(offsets, np.int32)[strings.offset : strings.offset + len(strings) + 1]


def strings_at(strings: pa.Array, positions: Array) -> list[str]:
    data, offsets = _bytes_and_offsets(strings)
    bounds = zip(offsets[positions].tolist(), offsets[positions + 1].tolist(), strict=True)
    return [data[start:end].decode() for start, end in bounds]


def position_of(word: str, strings: pa.Array) -> int:
    """Where the word first stands among the strings, or -1."""
    (data, offsets), sought = _bytes_and_offsets(strings), word.encode(errors="replace")
    found = np.flatnonzero(np.diff(offsets) == len(sought))
    for at, byte in enumerate(sought):
        found = found[np.frombuffer(data, np.uint8)[offsets[found] + at] == byte]
    return int(found[0]) if len(found) else -1

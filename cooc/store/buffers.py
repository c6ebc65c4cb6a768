"""Arrow columns to and from their buffers, since pyarrow's own conversions import pandas, which is slow."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa

Array = np.ndarray[Any, Any]


def numbers(column: pa.Array) -> Array:
    """Returns a column of integers without copying it. Where it has a null, the array has any number."""
    values = np.frombuffer(column.buffers()[1], f"i{column.type.byte_width}")
    return values[column.offset : column.offset + len(column)]


def doubles(column: pa.Array) -> Array:
    """Returns a column of integers as doubles, with NaN for null."""
    if column.null_count == len(column):
        return np.full(len(column), np.nan)
    values = numbers(column).astype(np.float64)
    if column.null_count:
        is_valid = np.unpackbits(np.frombuffer(column.buffers()[0], np.uint8), bitorder="little")
        values[is_valid[column.offset : column.offset + len(column)] == 0] = np.nan
    return values


def mask_of(flags: Array) -> pa.Array:
    """Returns booleans as a column to filter by."""
    return pa.Array.from_buffers(pa.bool_(), len(flags), [None, _bits(flags)])


def column_of(values: Array, is_null: Array | None = None) -> pa.Array:
    """Returns numbers as a column, without copying them if they lie side by side."""
    validity = None if is_null is None else _bits(~is_null)
    data = pa.py_buffer(np.ascontiguousarray(values))
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [validity, data])


def column_of_strings(strings: Sequence[str]) -> pa.Array:
    encoded = [string.encode() for string in strings]
    offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int32)
    return pa.StringArray.from_buffers(len(strings), pa.py_buffer(offsets), pa.py_buffer(b"".join(encoded)))


def _bits(flags: Array) -> pa.Buffer:
    return pa.py_buffer(np.packbits(flags, bitorder="little"))


def _bytes_and_offsets(strings: pa.Array) -> tuple[bytes, Array]:
    _, offsets, data = strings.buffers()
    own_offsets = np.frombuffer(offsets, np.int32)[strings.offset : strings.offset + len(strings) + 1]
    return data.to_pybytes(), own_offsets


def strings_at(strings: pa.Array, positions: Array) -> list[str]:
    data, offsets = _bytes_and_offsets(strings)
    bounds = zip(offsets[positions].tolist(), offsets[positions + 1].tolist(), strict=True)
    return [data[start:end].decode() for start, end in bounds]


def position_of(word: str, strings: pa.Array) -> int:
    """Returns where the word first stands among the strings, or -1."""
    positions = positions_of(word, strings)
    return int(positions[0]) if len(positions) else -1


def positions_of(word: str, strings: pa.Array) -> Array:
    data, offsets = _bytes_and_offsets(strings)
    all_bytes = np.frombuffer(data, np.uint8)
    sought = word.encode(errors="replace")
    candidates = np.flatnonzero(np.diff(offsets) == len(sought))
    for at, byte in enumerate(sought):
        candidates = candidates[all_bytes[offsets[candidates] + at] == byte]
    return candidates


def values_and_offsets(lists: pa.ListArray) -> tuple[Array, Array]:
    """Returns the integers of a column of lists, and the offsets that delimit each list among them."""
    return numbers(lists.values), numbers(lists.offsets)

"""Finds one word's rows in a pair table, reading only the row groups whose statistics allow it."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from cooc.store.location import Location
from cooc.store.manifest import data_files
from cooc.store.tables import open_parquet

Array = np.ndarray[Any, Any]
_X, _Y, _SPAN = 0, 1, 2  # positions in both pair tables; only span_pairs has the third


def partners_of(table: Location, word: str, span: int | None, only: str | None = None) -> dict[str, tuple[int, ...]]:
    """Each partner's counts, as they follow x, y and span in the table. With `only`, just that partner's."""

    def search(file: Location) -> list[tuple[str, tuple[int, ...]]]:
        with open_parquet(file, dictionaries=["x", "y"]) as parquet:
            return [row for side in (_X, _Y) for row in _search(parquet, side, word, span, only)]

    with ThreadPoolExecutor(min(8, pa.cpu_count())) as pool:
        return {partner: counts for rows in pool.map(search, data_files(table)) for partner, counts in rows}


def may_hold(group: pq.RowGroupMetaData, column: int, value: str | int | None) -> bool:
    statistics = None if value is None else group.column(column).statistics
    return statistics is None or not statistics.has_min_max or statistics.min <= value <= statistics.max


def _search(
    parquet: pq.ParquetFile, side: int, word: str, span: int | None, only: str | None
) -> Iterator[tuple[str, tuple[int, ...]]]:
    names, metadata, other = parquet.schema_arrow.names, parquet.metadata, _X + _Y - side
    for index in range(metadata.num_row_groups):
        group = metadata.row_group(index)
        if not (may_hold(group, side, word) and may_hold(group, other, only) and may_hold(group, _SPAN, span)):
            continue
        keys = parquet.read_row_group(index, [names[side]], use_threads=False).column(0).combine_chunks()
        rows = np.flatnonzero(numbers(keys.indices) == position_of(word, keys.dictionary))
        if not len(rows):
            continue
        found = parquet.read_row_group(index, [names[other], *names[_SPAN:]], use_threads=False).combine_chunks()
        partners, *counts = (column.chunk(0) for column in found.columns)
        if span is not None:
            rows = rows[numbers(counts.pop(0))[rows] == span]
        spelled = strings_at(partners.dictionary, numbers(partners.indices)[rows])
        for partner, *values in zip(spelled, *(numbers(column)[rows].tolist() for column in counts), strict=True):
            if only in (None, partner):
                yield partner, tuple(values)


def numbers(column: pa.Array) -> Array:
    """Straight from the buffer, since pyarrow's own conversions import pandas."""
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
    """Or -1."""
    (data, offsets), sought = _bytes_and_offsets(strings), word.encode(errors="replace")
    found = np.flatnonzero(np.diff(offsets) == len(sought))
    for at, byte in enumerate(sought):
        found = found[np.frombuffer(data, np.uint8)[offsets[found] + at] == byte]
    return int(found[0]) if len(found) else -1

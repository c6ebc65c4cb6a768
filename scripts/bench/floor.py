"""The least that a pass costs: what pyarrow alone needs, on all cores, to read its input and to write its output.

Some evenly spaced row groups of each table are timed, and their time is scaled by their share of the table's bytes.
They are written with the compression and the encodings that cooc chooses.
"""

import math
import os
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from cooc.store.parquet_options import writer_options

CORES = os.cpu_count() or 1
_MOST_ROW_GROUPS = 128  # that are timed, of each table
_MOST_PLAIN_BYTES = 1 << 28  # that are timed, of a file that is no table
_BLOCK = bytes(1 << 20)


class Cost(NamedTuple):
    seconds: float
    timed_bytes: int
    all_bytes: int

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s (from {self.timed_bytes / self.all_bytes:.0%} of it)"


class _RowGroup(NamedTuple):
    file: Path
    footer: pq.FileMetaData
    number: int

    @property
    def size(self) -> int:
        return self.footer.row_group(self.number).total_byte_size

    @property
    def columns(self) -> list[pq.ColumnChunkMetaData]:
        return [self.footer.row_group(self.number).column(at) for at in range(self.footer.num_columns)]

    def read(self) -> pa.Table:
        """Reads a corpus's text alone, and of any other table every column, with its words as a dictionary."""
        if "text" in self.footer.schema.names:
            wanted, dictionaries = ["text"], []
        else:
            wanted, dictionaries = (
                None,
                [column.path_in_schema for column in self.columns if column.has_dictionary_page],
            )
        with pq.ParquetFile(self.file, metadata=self.footer, read_dictionary=dictionaries) as parquet:
            return parquet.read_row_group(self.number, wanted, use_threads=False)


def reading(folders: Sequence[Path]) -> Cost:
    return _total([_table_cost(table, _seconds_of_reading) for folder in folders for table in _tables(folder)])


def writing(folder: Path) -> Cost:
    tables = [_table_cost(table, _seconds_of_writing) for table in _tables(folder)]
    return _total([*tables, *map(_plain_cost, folder.glob("*.bin"))])


def _total(costs: list[Cost]) -> Cost:
    seconds, timed_bytes, all_bytes = map(sum, zip(*costs, strict=True))
    return Cost(seconds, timed_bytes, all_bytes)


def _tables(folder: Path) -> set[Path]:
    """Returns the folders of the tables that have rows."""
    return {file.parent for file in folder.rglob("*.parquet") if pq.read_metadata(file).num_rows}


def _table_cost(table: Path, seconds_of: Callable[[list[_RowGroup]], float]) -> Cost:
    footers = {file: pq.read_metadata(file) for file in sorted(table.glob("*.parquet"))}
    every = [_RowGroup(file, footer, at) for file, footer in footers.items() for at in range(footer.num_row_groups)]
    some = every[:: math.ceil(len(every) / _MOST_ROW_GROUPS)]
    timed_bytes = sum(row_group.size for row_group in some)
    all_bytes = sum(row_group.size for row_group in every)
    return Cost(seconds_of(some) * all_bytes / timed_bytes, timed_bytes, all_bytes)


def _seconds_of_reading(row_groups: list[_RowGroup]) -> float:
    return _seconds_on_all_cores(lambda row_group: len(row_group.read()), row_groups)


def _seconds_of_writing(row_groups: list[_RowGroup]) -> float:
    tables = [row_group.read() for row_group in row_groups]
    shares = [tables[first::CORES] for first in range(min(CORES, len(tables)))]
    return _seconds_on_all_cores(_write, shares)


def _write(tables: list[pa.Table]) -> None:
    schema = tables[0].schema
    with (
        tempfile.NamedTemporaryFile(dir=".") as file,
        pq.ParquetWriter(file.name, schema, **writer_options(schema)) as writer,
    ):
        for table in tables:
            writer.write(table)


def _plain_cost(file: Path) -> Cost:
    """Times writing as many bytes as the file has."""

    def write(blocks: int) -> None:
        with tempfile.TemporaryFile(dir=".") as stream:
            stream.writelines([_BLOCK] * blocks)

    all_bytes = file.stat().st_size
    timed_bytes = min(all_bytes, _MOST_PLAIN_BYTES)
    seconds = _seconds_on_all_cores(write, [timed_bytes // len(_BLOCK) // CORES] * CORES)
    return Cost(seconds * all_bytes / timed_bytes, timed_bytes, all_bytes)


def _seconds_on_all_cores(work: Callable[[Any], object], items: Sequence[object]) -> float:
    started = time.perf_counter()
    with ThreadPoolExecutor(CORES) as pool:
        list(pool.map(work, items))
    return time.perf_counter() - started

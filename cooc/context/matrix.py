"""Stored pair counts as numbers in memory."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from cooc.errors import CoocError
from cooc.lookup.rows import Array, may_hold
from cooc.store.counts import StoredCounts
from cooc.store.location import Location
from cooc.store.manifest import data_files
from cooc.store.tables import frequent_words, open_parquet

_RUN_ROWS = 1 << 21


class Pairs(NamedTuple):
    """A run of a pair table's rows, with words as indexes into the vocabulary."""

    x: Array
    y: Array
    counts: Array


def paired_vocabulary(counts: StoredCounts) -> pa.Table:
    """The word table's rows above the cut-off, the most frequent first."""
    parts = list(frequent_words(counts.folder / "words", counts.settings.min_count))
    if not sum(map(len, parts)):
        raise CoocError(f"{counts.folder} pairs no words. Count with a lower --min-count.")
    if counts.has("phrases"):
        parts += [part.cast(parts[0].schema) for part in frequent_words(counts.folder / "phrases", 1)]
    return pa.concat_tables(parts).sort_by([("f", "descending"), ("word", "ascending")]).combine_chunks()


def stored_runs(table: Location, count: str, span: int | None) -> Iterator[pa.Table]:
    for file in data_files(table):
        with open_parquet(file, dictionaries=["x", "y"]) as parquet:
            for index in range(parquet.num_row_groups):
                if may_hold(parquet.metadata.row_group(index), 2, span):
                    rows = parquet.read_row_group(index, ["x", "y", count, *["span"] * (span is not None)])
                    yield rows if span is None else rows.filter(pc.equal(rows["span"], span)).drop_columns("span")


def numbered(runs: Iterable[pa.Table | pa.RecordBatch], words: pa.Array) -> Iterator[Pairs]:
    """From rows of x, y and a count. Small runs are joined, so that the vocabulary is hashed less often."""
    held: list[pa.Table] = []

    def joined() -> Pairs:
        rows = pa.concat_tables(held)
        held.clear()
        x, y = (_indexes(rows.column(side), words) for side in (0, 1))
        return Pairs(x, y, rows.column(2).to_numpy().astype(np.float64))

    for run in runs:
        held.append(pa.table(run))
        if sum(map(len, held)) >= _RUN_ROWS:
            yield joined()
    if sum(map(len, held)):
        yield joined()


def _indexes(column: pa.ChunkedArray, words: pa.Array) -> Array:
    encoded = column.dictionary_encode().combine_chunks()
    return pc.index_in(encoded.dictionary, words).fill_null(0).to_numpy()[encoded.indices.to_numpy()]


def sparse_matrix(
    entries: Iterable[tuple[Array, Array, Array]], shape: tuple[int, int], dtype: Any
) -> sparse.csr_array:
    parts = [(np.empty(0, np.int32), np.empty(0, np.int32), np.empty(0, dtype))]
    parts += [(rows, columns, values.astype(dtype)) for rows, columns, values in entries]
    rows, columns, values = map(np.concatenate, zip(*parts, strict=True))
    del parts
    return sparse.csr_array((values, (rows, columns)), shape=shape)

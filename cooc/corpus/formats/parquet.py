"""Parquet, which tasks share by its row groups."""

from collections.abc import Iterator
from typing import BinaryIO

import pyarrow.parquet as pq

from cooc.corpus.formats.columnar import (
    BATCH_BYTES,
    MOST_BATCH_ROWS,
    as_damage,
    columns_to_read,
    documents_in,
    text_column_of,
)
from cooc.corpus.settings import ReadSettings
from cooc.corpus.source import Findings, Format, Input, Reading
from cooc.text.documents import Documents


def _opened(stream: BinaryIO) -> pq.ParquetFile:
    # With a buffer, a huge row group is read a little at a time.
    return pq.ParquetFile(stream, page_checksum_verification=True, buffer_size=BATCH_BYTES, pre_buffer=False)


def _examine(name: str, stream: BinaryIO, settings: ReadSettings) -> Findings:
    with as_damage(name, "Parquet"):
        parquet = _opened(stream)
        schema, metadata = parquet.schema_arrow, parquet.metadata
    column, has_items = text_column_of(name, schema, settings)
    paths = [metadata.schema.column(at).path for at in range(metadata.num_columns)]
    if has_items:
        paths = [path.rsplit(".", 2)[0] for path in paths]  # a list is stored as NAME.list.element
    index = paths.index(column)
    row_groups = map(metadata.row_group, range(metadata.num_row_groups))
    sizes = tuple(row_group.column(index).total_uncompressed_size for row_group in row_groups)
    return Findings(column, has_items=has_items, part_bytes=sizes)


def _read(opened: tuple[BinaryIO, range], reading: Reading) -> Iterator[Documents]:
    stream, row_groups = opened
    with as_damage(reading.source.name, "Parquet"):
        parquet = _opened(stream)
        fitting_rows = BATCH_BYTES * parquet.metadata.num_rows // (reading.source.text_bytes + 1)
        batch_rows = min(max(1, fitting_rows), MOST_BATCH_ROWS)
        columns = columns_to_read(parquet.schema_arrow.names, reading)
        for batch in parquet.iter_batches(batch_rows, list(row_groups), columns, use_threads=False):
            yield documents_in(batch, reading)


PARQUET = Format(_examine, _read, takes=Input.FILE, is_table=True, may_hold_markup=True)

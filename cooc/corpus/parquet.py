"""Parquet corpora: finding the text column, and reading it in batches of bounded size."""

from collections.abc import Iterator
from typing import NamedTuple

import pyarrow as pa

from cooc.corpus.source import Source, choose_text_column
from cooc.settings import ReadSettings
from cooc.store.location import Entry, LocalPath
from cooc.store.tables import open_parquet
from cooc.text.documents import Documents

_BATCH_BYTES = 8 << 20
_TEXT_TYPES = ("string", "large_string", "string_view", "binary", "large_binary", "null")


class ParquetLayout(NamedTuple):
    column: str
    group_bytes: tuple[int, ...]


def examine_parquet(file: Entry, settings: ReadSettings) -> Source:
    name = str(file.location)
    with open_parquet(file.location) as parquet:
        schema, metadata = parquet.schema_arrow, parquet.metadata
    kinds = [field.type.value_type if pa.types.is_dictionary(field.type) else field.type for field in schema]
    textual = [column for column, kind in zip(schema.names, kinds, strict=True) if str(kind) in _TEXT_TYPES]
    column = choose_text_column(name, schema.names, textual, settings.text_column)
    index = [metadata.schema.column(i).path for i in range(metadata.num_columns)].index(column)
    sizes = tuple(metadata.row_group(i).column(index).total_uncompressed_size for i in range(metadata.num_row_groups))
    return Source(
        name,
        file.location.uri,
        file.size,
        file.modified,
        "parquet",
        layout=ParquetLayout(column, sizes),
        text_bytes=sum(sizes),
        record_bytes=sum(sizes) // max(1, metadata.num_rows) + 1,
    )


def read_row_groups(source: Source, groups: range) -> Iterator[Documents]:
    rows = min(max(1, _BATCH_BYTES // source.record_bytes), 1024)
    with open_parquet(LocalPath(str(source.local_path))) as parquet:
        for batch in parquet.iter_batches(rows, list(groups), [source.layout.column], use_threads=False):
            yield Documents(batch.column(0))

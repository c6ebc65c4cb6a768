"""Parquet: a document a row. Its functions take the open file, since it is no stream of text."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO, NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from cooc.corpus.formats.baskets import joined_item_lists
from cooc.corpus.settings import ReadSettings
from cooc.corpus.source import Findings, Format, Reading, choose_text_column
from cooc.errors import CoocError
from cooc.text.documents import Documents

_BATCH_BYTES = 4 << 20
_TEXT_TYPES = ("string", "large_string", "string_view", "binary", "large_binary", "null")


class _Layout(NamedTuple):
    column: str
    group_bytes: tuple[int, ...]


@contextmanager
def _opened(name: str, stream: BinaryIO) -> Iterator[pq.ParquetFile]:
    try:
        # With a buffer, a huge row group is read a little at a time.
        yield pq.ParquetFile(stream, page_checksum_verification=True, buffer_size=_BATCH_BYTES, pre_buffer=False)
    except (pa.ArrowException, OSError) as error:
        reason = " ".join(str(error).split()).rstrip(".")
        raise CoocError(f"{name} cannot be read as Parquet: {reason}. Restore or remove the file.") from None


def _examine(name: str, stream: BinaryIO, settings: ReadSettings) -> Findings:
    with _opened(name, stream) as parquet:
        schema, metadata = parquet.schema_arrow, parquet.metadata
    kinds = [field.type.value_type if pa.types.is_dictionary(field.type) else field.type for field in schema]
    textual = [column for column, kind in zip(schema.names, kinds, strict=True) if str(kind) in _TEXT_TYPES]
    lists = [
        field.name for field in schema if "list" in str(field.type)[:16] and str(field.type.value_type) in _TEXT_TYPES
    ]
    column = choose_text_column(name, schema.names, textual, settings.text_column, lists)
    paths = [metadata.schema.column(i).path for i in range(metadata.num_columns)]
    index = next(at for at, path in enumerate(paths) if (path.rsplit(".", 2)[0] if column in lists else path) == column)
    groups = map(metadata.row_group, range(metadata.num_row_groups))
    sizes = tuple(group.column(index).total_uncompressed_size for group in groups)
    return Findings(_Layout(column, sizes), has_items=column in lists)


def _read(opened: tuple[BinaryIO, range | None], reading: Reading) -> Iterator[Documents]:
    (stream, groups), (column, group_bytes) = opened, reading.layout
    with _opened(reading.source.name, stream) as parquet:
        rows = min(max(1, _BATCH_BYTES * parquet.metadata.num_rows // (sum(group_bytes) + 1)), 4096)
        names, kept = parquet.schema_arrow.names, reading.keeps_fields
        columns = [name for name in names if name == column or kept is True or name in (kept or ())]
        for batch in parquet.iter_batches(rows, list(groups or range(len(group_bytes))), columns, use_threads=False):
            fields = batch.drop_columns([column]).to_pylist() if reading.keeps_fields else None
            texts = joined_item_lists(batch[column]) if reading.source.findings.has_items else batch[column]
            yield reading.documents(texts, fields)


PARQUET = Format((), lambda head: False, _examine, _read, is_table=True)

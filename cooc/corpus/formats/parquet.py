"""Parquet: a document a row. Its functions take the open file, since it is no stream of text."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO, NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from cooc.corpus.field_names import is_needed
from cooc.corpus.formats.baskets import joined_item_lists
from cooc.corpus.settings import ReadSettings
from cooc.corpus.source import Findings, Format, Reading, choose_text_column
from cooc.errors import CoocError
from cooc.text.documents import Documents

_BATCH_BYTES = 4 << 20
_MOST_BATCH_ROWS = 4096
_TEXT_TYPES = ("string", "large_string", "string_view", "binary", "large_binary", "null")


class _Layout(NamedTuple):
    column: str
    row_group_bytes: tuple[int, ...]  # of that column


@contextmanager
def _opened(name: str, stream: BinaryIO) -> Iterator[pq.ParquetFile]:
    try:
        # With a buffer, a huge row group is read a little at a time.
        yield pq.ParquetFile(stream, page_checksum_verification=True, buffer_size=_BATCH_BYTES, pre_buffer=False)
    except (pa.ArrowException, OSError) as error:
        reason = " ".join(str(error).split()).rstrip(".")
        raise CoocError(f"{name} cannot be read as Parquet: {reason}. Restore or remove the file.") from None


def _is_text(kind: pa.DataType) -> bool:
    if pa.types.is_dictionary(kind):
        kind = kind.value_type
    return str(kind) in _TEXT_TYPES


def _is_list_of_texts(kind: pa.DataType) -> bool:
    is_list = str(kind).startswith(("list", "large_list", "fixed_size_list"))
    return is_list and str(kind.value_type) in _TEXT_TYPES


def _examine(name: str, stream: BinaryIO, settings: ReadSettings) -> Findings:
    with _opened(name, stream) as parquet:
        schema, metadata = parquet.schema_arrow, parquet.metadata
    textual = [field.name for field in schema if _is_text(field.type)]
    lists = [field.name for field in schema if _is_list_of_texts(field.type)]
    column = choose_text_column(name, schema.names, textual, settings.text_column, lists)
    has_items = column in lists
    paths = [metadata.schema.column(at).path for at in range(metadata.num_columns)]
    if has_items:
        paths = [path.rsplit(".", 2)[0] for path in paths]  # a list is stored as NAME.list.element
    index = paths.index(column)
    row_groups = map(metadata.row_group, range(metadata.num_row_groups))
    sizes = tuple(row_group.column(index).total_uncompressed_size for row_group in row_groups)
    return Findings(_Layout(column, sizes), has_items=has_items)


def _columns_to_read(names: list[str], reading: Reading) -> list[str]:
    if reading.keeps_fields is True:
        return names
    return [name for name in names if name == reading.layout.column or is_needed(name, reading.keeps_fields or ())]


def _read(opened: tuple[BinaryIO, range | None], reading: Reading) -> Iterator[Documents]:
    """Yields the documents of the given row groups, or of all."""
    stream, row_groups = opened
    column, row_group_bytes = reading.layout
    if row_groups is None:
        row_groups = range(len(row_group_bytes))
    with _opened(reading.source.name, stream) as parquet:
        fitting_rows = _BATCH_BYTES * parquet.metadata.num_rows // (sum(row_group_bytes) + 1)
        batch_rows = min(max(1, fitting_rows), _MOST_BATCH_ROWS)
        columns = _columns_to_read(parquet.schema_arrow.names, reading)
        for batch in parquet.iter_batches(batch_rows, list(row_groups), columns, use_threads=False):
            fields = batch.drop_columns([column]).to_pylist() if reading.keeps_fields else None
            texts = joined_item_lists(batch[column]) if reading.source.findings.has_items else batch[column]
            yield reading.documents(texts, fields)


PARQUET = Format(_examine, _read, is_table=True)

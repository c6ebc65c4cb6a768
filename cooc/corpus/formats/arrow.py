"""Arrow's file format, which is also Feather's, and its stream format, in which Hugging Face saves data sets."""

import io
from collections.abc import Iterator
from typing import Any, BinaryIO

import pyarrow as pa

from cooc.corpus.formats.columnar import as_damage, columns_to_read, documents_in_slices, text_column_of
from cooc.corpus.settings import ReadSettings
from cooc.corpus.source import Findings, Format, Input, Reading
from cooc.text.documents import Documents


def _opened(stream: BinaryIO) -> Any:
    stream.seek(0)
    is_file = stream.read(6) == b"ARROW1"
    stream.seek(0)
    options = pa.ipc.IpcReadOptions(use_threads=False)
    return pa.ipc.open_file(stream, options=options) if is_file else pa.ipc.open_stream(stream, options=options)


def _examine(name: str, stream: BinaryIO, settings: ReadSettings) -> Findings:
    """Takes a file's batches to be equally large. A stream has no index, so it is one part."""
    size = stream.seek(0, io.SEEK_END)
    with as_damage(name, "Arrow"):
        reader = _opened(stream)
        column, has_items = text_column_of(name, reader.schema, settings)
    parts = reader.num_record_batches if isinstance(reader, pa.RecordBatchFileReader) else 1
    return Findings(column, has_items=has_items, part_bytes=(size // max(1, parts),) * parts)


def _read(opened: tuple[BinaryIO, range], reading: Reading) -> Iterator[Documents]:
    stream, parts = opened
    with as_damage(reading.source.name, "Arrow"):
        reader = _opened(stream)
        batches = map(reader.get_batch, parts) if isinstance(reader, pa.RecordBatchFileReader) else reader
        for batch in batches:
            wanted = batch.select(columns_to_read(batch.schema.names, reading))
            wanted.validate(full=True)  # Arrow trusts a file's offsets, and damaged ones would end the process
            yield from documents_in_slices(wanted, reading)


ARROW = Format(_examine, _read, takes=Input.FILE, is_table=True, may_hold_markup=True)

"""What Parquet, Arrow and ORC share: a document a row. Their functions take the open file, which is no text."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import pyarrow as pa

from cooc.corpus.field_names import is_needed
from cooc.corpus.formats.gutenberg import without_licence
from cooc.corpus.formats.items import joined_item_lists
from cooc.corpus.settings import ReadSettings
from cooc.corpus.source import Reading, choose_text_column
from cooc.errors import CoocError
from cooc.kernels.arrays import shared_buffers_of
from cooc.text.documents import Documents

BATCH_BYTES = 4 << 20
MOST_BATCH_ROWS = 4096
_SHORTEST_BOOK_BYTES = 10_000  # Project Gutenberg's licence alone is longer
_TEXT_TYPES = ("string", "large_string", "string_view", "binary", "large_binary", "null")


@contextmanager
def as_damage(name: str, kind: str) -> Iterator[None]:
    """Turns Arrow's errors into one that names the file."""
    try:
        yield
    except (pa.ArrowException, OSError, UnicodeError) as error:
        reason = " ".join(str(error).split()).rstrip(".")
        raise CoocError(f"{name} cannot be read as {kind}: {reason}. Restore or remove the file.") from None


def _is_text(kind: pa.DataType) -> bool:
    if pa.types.is_dictionary(kind):
        kind = kind.value_type
    return str(kind) in _TEXT_TYPES


def _is_list_of_texts(kind: pa.DataType) -> bool:
    is_list = str(kind).startswith(("list", "large_list", "fixed_size_list"))
    return is_list and str(kind.value_type) in _TEXT_TYPES


def text_column_of(name: str, schema: pa.Schema, settings: ReadSettings) -> tuple[str, bool]:
    """Returns the column to count, and whether it holds lists of tokens."""
    textual = [field.name for field in schema if _is_text(field.type)]
    lists = [field.name for field in schema if _is_list_of_texts(field.type)]
    column = choose_text_column(name, schema.names, textual, settings.text_column, lists)
    if schema.names.count(column) > 1:
        raise CoocError(f"{name} has several columns called {column!r}. Rename or drop one.")
    return column, column in lists


def columns_to_read(names: list[str], reading: Reading) -> list[str]:
    """Returns the text's column, which is the format's layout, and those of the fields that are wanted."""
    if reading.keeps_fields is True:
        return names
    return [name for name in names if name == reading.layout or is_needed(name, reading.keeps_fields or ())]


def documents_in(batch: pa.RecordBatch, reading: Reading) -> Documents:
    column = reading.layout
    fields = batch.drop_columns([column]).to_pylist() if reading.keeps_fields else None
    texts = joined_item_lists(batch[column]) if reading.source.findings.has_items else batch[column]
    if texts.nbytes >= _SHORTEST_BOOK_BYTES and not (reading.source.findings.has_items or reading.settings.keep_markup):
        texts = _without_licences(texts.cast(pa.large_binary()))
    return reading.documents(texts, fields)


def _without_licences(texts: pa.Array) -> pa.Array | list[str]:
    """Cuts Project Gutenberg's books to their own text. Only the starts of long texts are looked at, for speed."""
    data, offsets = shared_buffers_of(texts)
    starts = offsets[:-1][np.diff(offsets) >= _SHORTEST_BOOK_BYTES]
    if not any(b"project gutenberg" in data[start : start + 200].tobytes().lower() for start in starts.tolist()):
        return texts
    return [without_licence((text or b"").decode(errors="replace")) for text in texts.to_pylist()]


def documents_in_slices(batch: pa.RecordBatch, reading: Reading) -> Iterator[Documents]:
    """Yields a large batch a few megabytes at a time."""
    rows = min(max(1, BATCH_BYTES * len(batch) // (batch.nbytes + 1)), MOST_BATCH_ROWS)
    for first in range(0, len(batch), rows):
        # Taking copies the rows. A slice would keep, and send to other tasks, the buffers of the whole batch.
        yield documents_in(batch.take(pa.array(range(first, min(first + rows, len(batch))))), reading)

"""A segment's three tables in memory, and the way from there into files."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from cooc.store.buffers import Array
from cooc.store.draft import Draft, PartWriter
from cooc.store.parts import Part
from cooc.store.tables import ROW_GROUP_ROWS, SCHEMAS, TEXT_TABLES

# A line costs reading one row group of the content, and a rare word one of the index.
_CONTENT_BYTES = 512 << 10
_INDEX_POSITIONS = 1 << 17


class SegmentParts(NamedTuple):
    documents: Part
    content: Part
    word_index: Part


class SegmentTables(NamedTuple):
    documents: pa.Table
    content: pa.Table
    word_index: pa.Table

    def write(self, writers: Sequence[PartWriter]) -> SegmentParts:
        """Writes a file with each of the writers that `text_writers` gives."""
        import pyarrow.compute as pc  # deferred: look-ups use this module, and do not come here

        text_bytes = pc.binary_length(self.content["text"]).to_numpy()
        positions = pc.list_value_length(self.word_index["positions"]).to_numpy()
        return SegmentParts(
            write_documents(self.documents, writers[0]),
            _write(writers[1], _row_groups(self.content, text_bytes, _CONTENT_BYTES)),
            _write(writers[2], _row_groups(self.word_index, positions, _INDEX_POSITIONS)),
        )


def write_documents(documents: pa.Table, writer: PartWriter) -> Part:
    return _write(writer, _row_groups(documents, np.ones(len(documents), np.int64), ROW_GROUP_ROWS))


def text_writers(draft: Draft) -> list[PartWriter]:
    return [draft.writer(table) for table in TEXT_TABLES]


def adopt_segments(draft: Draft, segments: Sequence[SegmentParts]) -> None:
    """Makes the three tables, with their files in the same order."""
    for at, table in enumerate(TEXT_TABLES):
        draft.adopt_in_order(table, [parts[at] for parts in segments], SCHEMAS[table])


def lists_of(values: Array, offsets: Array) -> pa.Array:
    """Returns a column of lists, in the type that the text's tables have."""
    kind = SCHEMAS["text_index"].field("positions").type
    return pa.ListArray.from_arrays(offsets.astype(np.int32), values.astype(np.int32, copy=False), kind)


def _write(writer: PartWriter, row_groups: Iterator[pa.Table]) -> Part:
    part = writer.write(0, row_groups)
    assert part is not None  # a segment has a token
    return part


def _row_groups(rows: pa.Table, sizes: Array, size: int) -> Iterator[pa.Table]:
    """Cuts the rows where their sizes reach another multiple of `size`. A larger row thus opens a row group."""
    firsts = np.flatnonzero(np.diff(np.cumsum(sizes) // size, prepend=-1))
    for first, after in pairwise([*firsts.tolist(), len(rows)]):
        yield rows[first:after]

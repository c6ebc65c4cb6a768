"""Makes a segment of kept text from a chunk. `cooc.counts.text` describes its tables."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cooc.counts.text.tables import SegmentTables, lists_of
from cooc.counts.text.token_bounds import irregular_bounds
from cooc.kernels.arrays import Array, offsets_of
from cooc.kernels.chunk import Chunk, Written
from cooc.kernels.postings import frequencies_of, postings_of
from cooc.scan.groups import GroupValues
from cooc.scan.origins import Splits, numbers_in_files
from cooc.store.tables import SCHEMAS, TOKEN_ATTRIBUTES


class NewSegment(NamedTuple):
    """A segment whose documents and groups cannot be numbered yet, since that takes all the tasks' reports."""

    origins: pa.Table
    groups: Array | None  # for each document, an index into `group_values`
    group_values: tuple[GroupValues, ...]
    documents: pa.Table  # the columns that are known already, here and in `content`
    content: pa.Table
    word_index: pa.Table

    def numbered(self, documents_before: Splits, group_ids: Mapping[GroupValues, int]) -> SegmentTables:
        names = {"source": self.origins["source"], "document": numbers_in_files(self.origins, documents_before)}
        groups = np.zeros(len(self.origins), np.int64)
        if self.groups is not None:
            # A group that has no token has no id either, and no document here.
            groups = np.array([group_ids.get(values, -1) for values in self.group_values])[self.groups]
        described = {"name": self.origins["name"], "group_id": groups}
        return SegmentTables(
            pa.table(names | described | _columns_of(self.documents), SCHEMAS["text_documents"]),
            pa.table(names | _columns_of(self.content), SCHEMAS["text_content"]),
            self.word_index,
        )


def new_segment(chunk: Chunk) -> NewSegment:
    written = chunk.written
    assert written is not None
    first_sentences = np.searchsorted(chunk.sentences, chunk.documents)
    sentences = lists_of(np.diff(chunk.sentences), first_sentences)
    documents = pa.table({"tokens": np.diff(chunk.documents), "sentence_lengths": sentences})
    content = _content_of(written, chunk.documents)
    return NewSegment(written.origins, chunk.groups, chunk.group_values, documents, content, _index_of(chunk, written))


def _columns_of(table: pa.Table) -> dict[str, pa.ChunkedArray]:
    return dict(zip(table.column_names, table.columns, strict=True))


def _content_of(written: Written, documents: Array) -> pa.Table:
    starts, ends = irregular_bounds(written.texts, written.starts, written.ends, documents)
    return pa.table({"text": written.texts, "irregular_starts": lists_of(*starts), "irregular_ends": lists_of(*ends)})


def _index_of(chunk: Chunk, written: Written) -> pa.Table:
    """Returns a row for each word, or for each combination of a word and its attributes, in alphabetical order."""
    ids, size = chunk.tokens, len(chunk.words)
    for values in written.attributes.values():
        combined = pa.array(ids.astype(np.int64) << 32 | values.indices.to_numpy()).dictionary_encode()
        ids, size = combined.indices.to_numpy(), len(combined.dictionary)

    frequencies = frequencies_of(ids, size)
    word_of_id = np.arange(size)
    if written.attributes:
        word_of_id[ids] = chunk.tokens
    used = np.flatnonzero(frequencies)
    used = used[pc.sort_indices(chunk.words.take(word_of_id[used])).to_numpy()]
    offsets = offsets_of(frequencies[used])
    starts = np.zeros(size, np.int64)
    starts[used] = offsets[:-1]
    positions = postings_of(ids, starts)

    columns = {"word": chunk.words.take(word_of_id[used])}
    for name in TOKEN_ATTRIBUTES:
        if name in written.attributes:
            values = written.attributes[name].take(positions[offsets[:-1]]).dictionary_decode()
            columns[name] = pc.if_else(pc.equal(values, ""), None, values)
        else:
            columns[name] = pa.nulls(len(used), pa.string())
    return pa.table(columns | {"positions": lists_of(positions, offsets)}, SCHEMAS["text_index"])

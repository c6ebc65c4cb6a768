"""The kept text of a sum. A segment is taken over with new group ids, and the text of a dropped group goes for good."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
import pyarrow as pa

from cooc.counts.stored import StoredCounts
from cooc.counts.text.segment import segment_parts
from cooc.counts.text.tables import (
    SegmentParts,
    SegmentTables,
    adopt_segments,
    lists_of,
    text_writers,
    write_documents,
)
from cooc.engine.blocks import Block
from cooc.engine.protocol import Engine
from cooc.kernels.arrays import Array, offsets_of
from cooc.store.draft import Draft, PartWriter
from cooc.store.stored import read_row_groups

_SEGMENTS_PER_TASK = 8


def merge_text(engine: Engine, summands: Sequence[StoredCounts], new_ids: Sequence[Array], draft: Draft) -> None:
    """`new_ids` has each summand's new id for each of its groups, or -1 for one that is dropped."""
    segments = [(parts, ids) for counts, ids in zip(summands, new_ids, strict=True) for parts in segment_parts(counts)]
    shares = [segments[first : first + _SEGMENTS_PER_TASK] for first in range(0, len(segments), _SEGMENTS_PER_TASK)]
    adopt_segments(draft, engine.distribute(shares).send(partial(_take_over, text_writers(draft))).collect())


def _take_over(writers: Sequence[PartWriter], shares: Iterator[list[tuple[SegmentParts, Array]]]) -> Iterator[Block]:
    for_documents, for_content, for_index = writers
    for parts, new_ids in next(shares):
        documents = pa.concat_tables(read_row_groups([parts.documents]))
        groups = new_ids[documents["group_id"].to_numpy()]
        at = documents.schema.get_field_index("group_id")
        documents = documents.set_column(at, documents.field(at), [groups])
        stays = groups >= 0
        if stays.all():
            own = write_documents(documents, for_documents)
            yield Block(
                "parts", 0, SegmentParts(own, for_content.copy(parts.content), for_index.copy(parts.word_index))
            )
        elif stays.any():
            content = pa.concat_tables(read_row_groups([parts.content])).filter(stays)
            index = _index_without(pa.concat_tables(read_row_groups([parts.word_index])), documents, stays)
            yield Block("parts", 0, SegmentTables(documents.filter(stays), content, index).write(writers))


def _index_without(index: pa.Table, documents: pa.Table, stays: Array) -> pa.Table:
    """Returns the index of the documents that stay, whose positions close up."""
    token_stays = np.repeat(stays, documents["tokens"].to_numpy())
    new_positions = np.cumsum(token_stays, dtype=np.int32) - 1
    lists = index["positions"].combine_chunks()
    positions = lists.flatten().to_numpy()
    is_kept = token_stays[positions]
    frequencies = np.add.reduceat(is_kept, lists.offsets.to_numpy()[:-1], dtype=np.int32)
    occurs = frequencies > 0
    new_lists = lists_of(new_positions[positions[is_kept]], offsets_of(frequencies[occurs]))
    at = index.schema.get_field_index("positions")
    return index.filter(occurs).set_column(at, index.field(at), new_lists)

"""Writes the segments of kept text that the first pass has made. They stay in their tasks."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from cooc.counts.text.tables import adopt_segments, text_writers
from cooc.engine.blocks import Block
from cooc.engine.protocol import Blocks
from cooc.scan.groups import GroupValues, numbered
from cooc.scan.origins import Splits, documents_before
from cooc.scan.segments import NewSegment
from cooc.scan.task import SEGMENTS, Summary
from cooc.store.draft import Draft, PartWriter


def write_text(blocks: Blocks, summary: Summary, draft: Draft) -> None:
    write = partial(
        _write_segments, text_writers(draft), documents_before(summary.split_sizes), numbered(summary.groups)
    )
    adopt_segments(draft, blocks.of_kind(SEGMENTS).in_place().send(write).collect())


def _write_segments(
    writers: Sequence[PartWriter], before: Splits, group_ids: Mapping[GroupValues, int], segments: Iterator[NewSegment]
) -> Iterator[Block]:
    for segment in segments:
        yield Block("parts", 0, segment.numbered(before, group_ids).write(writers))

"""Span counts against the whole vocabulary, from the chunks that the first pass kept."""

import itertools
from collections.abc import Iterator

import numpy as np

from cooc.counting.focus import Focus, PairRows
from cooc.counting.settings import CountSettings
from cooc.engine.blocks import Batches, Block
from cooc.engine.progress import TaskProgress
from cooc.kernels.arrays import Array
from cooc.kernels.chunk import Chunk, join_bounds, renumber
from cooc.kernels.neighbours import NeighbourCounter
from cooc.kernels.rows import PackedRows, unpack
from cooc.kernels.sums import RowSums
from cooc.kernels.vocabulary import Vocabulary

SPANS = "spans"
CHUNKS_PER_SWEEP = 3  # longer sweeps sum more before the shuffle, and take more memory


def span_blocks(
    focus: Focus, settings: CountSettings, ranges: list[Array], expected_tokens: float, chunks: Iterator[Chunk]
) -> Iterator[Block]:
    """`ranges` holds, for each span, the bounds of its buckets of rows."""
    buckets = [
        (span, *rows)
        for span, bounds in zip(settings.spans, ranges, strict=True)
        for rows in itertools.pairwise(bounds)
    ]
    progress = TaskProgress(expected_tokens * len(buckets))
    for tokens, documents in _sweeps(chunks, focus, settings.max_doc_tokens):
        counter = NeighbourCounter(tokens, documents, len(focus.words))
        for bucket, (span, first, end) in enumerate(buckets):
            words = np.arange(first, end, dtype=np.int32)
            if focus.is_listed is not None:
                words = words[focus.is_listed[words]]
            for rows in counter.rows(words, span, later_only=focus.is_listed is None):
                yield Block(SPANS, bucket, (span, rows))
            progress.advance(len(tokens))
        del counter, tokens  # or they would live on while the next sweep is built


def _sweeps(chunks: Iterator[Chunk], focus: Focus, max_doc_tokens: int | None) -> Iterator[tuple[Array, Array]]:
    """Joins a few chunks at a time, with their tokens as ids of the focus words."""
    vocabulary = Vocabulary.of(focus.words)
    tokens: list[Array] = []
    documents: list[Array] = []

    def joined() -> tuple[Array, Array]:
        sweep = np.concatenate(tokens), join_bounds(documents)
        tokens.clear()
        documents.clear()
        return sweep

    for chunk in chunks:
        tokens.append(renumber(chunk.tokens, vocabulary.find(chunk.words)))
        documents.append(chunk.pieces(max_doc_tokens))
        del chunk
        if len(tokens) == CHUNKS_PER_SWEEP or len(tokens[-1]) > 24_000_000:
            yield joined()
    if tokens:
        yield joined()


def span_rows(focus: Focus, least: int, received: Iterator[tuple[int, PackedRows]]) -> Batches:
    """Sums a bucket's rows, and spells them out."""
    sums: dict[int, RowSums] = {}
    for span, rows in received:
        if span not in sums:
            sums[span] = RowSums(len(focus.words))
        sums[span].add(rows)
    table = PairRows(focus.words, "span_pairs")
    for span in sorted(sums):
        for rows in sums[span].drain():
            yield from table.groups(focus.wanted(focus.once_each(unpack(rows)), least), span)

"""Span counts against the whole vocabulary, from the chunks that the first pass kept."""

import itertools
from collections.abc import Iterator

import numpy as np
from pyspark import Broadcast

from cooc.counting.blocks import Block, receive, send
from cooc.counting.focus import Focus, PairRows
from cooc.kernels.arrays import Array
from cooc.kernels.chunk import Chunk, join_bounds, renumber
from cooc.kernels.neighbours import NeighbourCounter
from cooc.kernels.rows import unpack
from cooc.kernels.sums import RowSums
from cooc.kernels.vocabulary import Vocabulary
from cooc.settings import CountSettings
from cooc.store.frames import Batches

SPANS = "spans"
CHUNKS_PER_SWEEP = 3  # longer sweeps sum more before the shuffle, and take more memory


def span_blocks(focus: Broadcast, settings: CountSettings, ranges: list[Array], batches: Batches) -> Batches:
    """`ranges` holds, for each span, the bounds of its buckets of rows."""
    for tokens, documents in _sweeps(receive(batches), focus.value, settings.max_doc_tokens):
        yield from send(_sweep(tokens, documents, focus.value, settings.spans, ranges))


def _sweeps(chunks: Iterator[Chunk], focus: Focus, max_doc_tokens: int | None) -> Iterator[tuple[Array, Array]]:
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


def _sweep(
    tokens: Array, documents: Array, focus: Focus, spans: tuple[int, ...], ranges: list[Array]
) -> Iterator[Block]:
    counter = NeighbourCounter(tokens, documents, len(focus.words))
    bucket = 0
    for span, bounds in zip(spans, ranges, strict=True):
        for first, end in itertools.pairwise(bounds):
            words = np.arange(first, end, dtype=np.int32)
            if focus.is_listed is not None:
                words = words[focus.is_listed[words]]
            for rows in counter.rows(words, span, later_only=focus.is_listed is None):
                yield Block(SPANS, bucket, (span, rows))
            bucket += 1


def span_rows(focus: Broadcast, least: int, batches: Batches) -> Batches:
    words, are_whole_rows = focus.value.words, focus.value.is_listed is not None
    sums: dict[int, RowSums] = {}
    for span, rows in receive(batches):
        if span not in sums:
            sums[span] = RowSums(len(words))
        sums[span].add(rows)
    table = PairRows(words, "span_pairs")
    for span in sorted(sums):
        for rows in sums[span].drain():
            yield from table.groups(focus.value.wanted(unpack(rows), are_whole_rows, least), span)

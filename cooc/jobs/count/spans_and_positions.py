"""The span and position tables, counted a row at a time from the chunks that the first pass kept.

A word's row holds its counts with each of its partners. For each batch of chunks, a task lists where every word stands,
visits those places to make the word's row, and sends the row to the bucket for that word's range of the alphabet. The
bucket's task adds up the rows from all batches, and writes them.
"""

import math
from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from cooc.counts.paired import PairedVocabulary
from cooc.counts.settings import CountSettings
from cooc.engine.blocks import Block
from cooc.engine.progress import TaskProgress
from cooc.jobs.count.batches import CHUNKS_PER_BATCH, BoundsOf, batches_of
from cooc.jobs.count.context import CountContext
from cooc.jobs.count.summing import write_sums
from cooc.kernels.arrays import Array
from cooc.kernels.chunk import Chunk
from cooc.kernels.distances import DistanceCounter
from cooc.kernels.neighbours import NeighbourCounter
from cooc.scan.balance import equal_ranges, later_shares, summing_costs

_PAIR_ROWS = "pair rows"


class _Bucket(NamedTuple):
    """The rows of a range of words, at one width."""

    width: int  # the span, or the farthest position
    first_word: int
    end_word: int


class _Counting(NamedTuple):
    """How the tasks count one table."""

    counter: type[NeighbourCounter] | type[DistanceCounter]
    bounds_of: BoundsOf
    buckets: list[_Bucket]


def count_spans(context: CountContext) -> None:
    """Writes span_pairs, and its grouped table."""
    settings = context.settings
    if not settings.spans:  # baskets have none
        for table in context.tables_for("span_pairs"):
            context.write_empty(table)
        return
    buckets = []
    for span in settings.spans:
        buckets += _buckets_for(context, span, neighbours=2 * (span - 1), rows_per_word=1)
    counting = _Counting(NeighbourCounter, partial(_span_bounds, settings), buckets)
    with context.runtime.step("Counting the pairs"):
        _count_and_write(context, counting, "span_pairs", settings.min_pair_count)


def count_positions(context: CountContext) -> None:
    """Writes position_pairs, and its grouped table. A word has a row for each distance.

    `min_pair_count` does not apply, since a window's count is a sum of many small ones.
    """
    farthest = context.settings.positions
    assert farthest
    buckets = _buckets_for(context, farthest, neighbours=2 * farthest, rows_per_word=2 * farthest)
    counting = _Counting(DistanceCounter, partial(_position_bounds, context.settings), buckets)
    with context.runtime.step("Counting the positions"):
        _count_and_write(context, counting, "position_pairs", min_pair_count=1)


def _buckets_for(context: CountContext, width: int, neighbours: int, rows_per_word: int) -> list[_Bucket]:
    """Cuts the vocabulary into ranges of equal work, given that each token meets so many `neighbours`."""
    paired = context.paired
    batches = math.ceil(context.summary.totals["chunks"] / CHUNKS_PER_BATCH)
    whole_rows = summing_costs(context.frequencies, neighbours, batches, rows_per_word * paired.group_count)
    counted_shares = later_shares(context.frequencies) if paired.is_listed is None else paired.is_listed
    word_cuts = equal_ranges(whole_rows * counted_shares, context.runtime.engine.cores)
    return [_Bucket(width, first, end) for first, end in pairwise(word_cuts)]


def _count_and_write(context: CountContext, counting: _Counting, table: str, min_pair_count: int) -> None:
    count = partial(_row_blocks, context.paired, counting, context.summary.tokens_per_task)
    shuffled = context.chunks().send(count).shuffle(len(counting.buckets))
    write_sums(context, shuffled, context.tables_for(table), min_pair_count)


def _span_bounds(settings: CountSettings, chunk: Chunk) -> Array:
    return chunk.cut_documents(settings.max_doc_tokens)


def _position_bounds(settings: CountSettings, chunk: Chunk) -> Array:
    """Returns the limits that no pair crosses. `max_doc_tokens` serves the document counts, which positions lack."""
    return chunk.sentences if settings.within_sentences else chunk.documents


def _row_blocks(
    paired: PairedVocabulary, counting: _Counting, expected_tokens: float, chunks: Iterator[Chunk]
) -> Iterator[Block]:
    """Yields each batch's rows for each bucket."""
    progress = TaskProgress(expected_tokens * len(counting.buckets))
    # Where every word has a row, a pair is counted only in the row of its earlier word.
    later_only = paired.is_listed is None
    for tokens, bounds, row_keys in batches_of(chunks, paired, counting.bounds_of):
        counter = counting.counter(tokens, bounds, len(paired.words), row_keys)
        for number, bucket in enumerate(counting.buckets):
            key_ids = row_keys.between(bucket.first_word, bucket.end_word)
            if paired.is_listed is not None:
                key_ids = key_ids[paired.is_listed[row_keys.words[key_ids]]]
            for rows in counter.rows(key_ids, bucket.width, later_only):
                yield Block(_PAIR_ROWS, number, (bucket.width, rows))
            progress.advance(len(tokens))
        del counter, tokens, row_keys  # or they would live on while the next batch is built

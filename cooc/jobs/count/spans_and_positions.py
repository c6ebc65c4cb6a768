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
from cooc.jobs.count.second_pass import SecondPass
from cooc.jobs.count.summing import summed_rows
from cooc.kernels.arrays import Array
from cooc.kernels.chunk import Chunk
from cooc.kernels.distances import DistanceCounter
from cooc.kernels.neighbours import NeighbourCounter
from cooc.scan.balance import equal_ranges, later_shares, merge_costs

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


def count_spans(second: SecondPass) -> None:
    """Writes span_pairs, or its grouped table."""
    settings = second.settings
    table = second.table_for("span_pairs")
    if not settings.spans:  # baskets have none
        second.write_empty(table)
        return
    buckets = []
    for span in settings.spans:
        buckets += _buckets_for(second, span, neighbours=2 * (span - 1), rows_per_word=1)
    counting = _Counting(NeighbourCounter, partial(_span_bounds, settings), buckets)
    with second.runtime.step(second.title_for("pairs")):
        _count_and_write(second, counting, table, settings.min_pair_count)


def count_positions(second: SecondPass) -> None:
    """Writes position_pairs, or its grouped table. A word has a row for each distance."""
    farthest = second.settings.positions
    assert farthest
    buckets = _buckets_for(second, farthest, neighbours=2 * farthest, rows_per_word=2 * farthest)
    counting = _Counting(DistanceCounter, partial(_position_bounds, second.settings), buckets)
    with second.runtime.step(second.title_for("positions")):
        _count_and_write(second, counting, second.table_for("position_pairs"), min_pair_count=1)


def _buckets_for(second: SecondPass, width: int, neighbours: int, rows_per_word: int) -> list[_Bucket]:
    """Cuts the vocabulary into ranges of equal work, given that each token meets so many `neighbours`."""
    paired = second.paired
    batches = math.ceil(second.summary.totals["chunks"] / CHUNKS_PER_BATCH)
    whole_rows = merge_costs(second.frequencies, neighbours, batches, rows_per_word * paired.group_count)
    counted_shares = later_shares(second.frequencies) if paired.is_listed is None else paired.is_listed
    bounds = equal_ranges(whole_rows * counted_shares, second.runtime.engine.cores)
    return [_Bucket(width, first, end) for first, end in pairwise(bounds)]


def _count_and_write(second: SecondPass, counting: _Counting, table: str, min_pair_count: int) -> None:
    count = partial(_row_blocks, second.paired, counting, second.summary.tokens_per_task)
    add_up = partial(summed_rows, second.paired, table, min_pair_count)
    second.chunks().send(count).shuffle(len(counting.buckets)).write(add_up, second.draft, table)


def _span_bounds(settings: CountSettings, chunk: Chunk) -> Array:
    return chunk.cut_documents(settings.max_doc_tokens)


def _position_bounds(settings: CountSettings, chunk: Chunk) -> Array:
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

"""Counts of spans and of positions, a row at a time, from the chunks that the first pass kept."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from cooc.counts.paired import PairedVocabulary, PairRows, is_among, pair_keys
from cooc.counts.settings import CountSettings
from cooc.engine.blocks import Batches, Block
from cooc.engine.progress import TaskProgress
from cooc.kernels.arrays import Array
from cooc.kernels.chunk import Chunk, join_bounds, renumber
from cooc.kernels.distances import DistanceCounter
from cooc.kernels.neighbours import NeighbourCounter
from cooc.kernels.row_keys import RowKeys, words_in
from cooc.kernels.rows import Entries, PackedRows, unpack
from cooc.kernels.sums import RowSums
from cooc.kernels.vocabulary import Vocabulary

CHUNKS_PER_SWEEP = 3  # longer sweeps sum more before the shuffle, and take more memory
_SWEEP_TOKENS = 24_000_000


class Bucket(NamedTuple):
    reach: int  # the span, or the farthest position
    first: int  # a range of words
    end: int


def swept_blocks(
    paired: PairedVocabulary,
    settings: CountSettings,
    table: str,
    buckets: list[Bucket],
    tokens: float,
    chunks: Iterator[Chunk],
) -> Iterator[Block]:
    """`table` is span_pairs or position_pairs, and `tokens` what a task can expect."""

    def bounds_of(chunk: Chunk) -> Array:
        if table == "span_pairs":
            return chunk.cut_documents(settings.max_doc_tokens)
        return chunk.sentences if settings.within_sentences else chunk.documents

    progress = TaskProgress(tokens * len(buckets))
    for words, bounds, subjects in _sweeps(chunks, paired, bounds_of):
        counter = (NeighbourCounter if table == "span_pairs" else DistanceCounter)(
            words, bounds, len(paired.words), subjects
        )
        for bucket, (reach, first, end) in enumerate(buckets):
            chosen = subjects.between(first, end)
            if paired.is_listed is not None:
                chosen = chosen[paired.is_listed[subjects.words[chosen]]]
            for rows in counter.rows(chosen, reach, later_only=paired.is_listed is None):
                yield Block(table, bucket, (reach, rows))
            progress.advance(len(words))
        del counter, words, subjects  # or they would live on while the next sweep is built


def _sweeps(
    chunks: Iterator[Chunk], paired: PairedVocabulary, bounds_of: Callable[[Chunk], Array]
) -> Iterator[tuple[Array, Array, RowKeys]]:
    """Joins a few chunks at a time, with their tokens as ids of the paired words."""
    vocabulary = Vocabulary.of(paired.words)
    held: list[tuple[Array, Array, Array, Array | None]] = []

    def joined() -> tuple[Array, Array, RowKeys]:
        tokens, bounds, documents, groups = map(list, zip(*held, strict=True))
        held.clear()
        words = np.concatenate(tokens)
        tokens.clear()
        numbers = None if paired.groups is None else np.concatenate(groups)
        return words, join_bounds(bounds), RowKeys.of(words, len(vocabulary), join_bounds(documents), numbers)

    for chunk in chunks:
        words = renumber(chunk.tokens, vocabulary.find(chunk.words))
        held.append((words, bounds_of(chunk), chunk.documents, paired.groups_of(chunk)))
        is_full = len(held) == CHUNKS_PER_SWEEP or len(words) > _SWEEP_TOKENS
        del chunk, words
        if is_full:
            yield joined()
    if held:
        yield joined()


def summed_rows(
    paired: PairedVocabulary, table: str, least: int, received: Iterator[tuple[int | None, PackedRows]]
) -> Batches:
    """Sums a bucket's rows, and spells them out. `least` tests a pair's count in the whole corpus."""
    sums: dict[int | None, RowSums] = defaultdict(lambda: RowSums(len(paired.words)))
    for span, rows in received:
        sums[span].add(rows)
    spelled = PairRows(paired.words, table)
    for span in sorted(sums, key=lambda span: span or 0):
        kept: Iterator[Entries]
        if paired.groups is None or least == 1:
            kept = (paired.wanted(paired.once_each(entries), least) for entries in sums[span].drain_entries())
        else:
            kept = _frequent_over_all_groups(paired, least, list(sums[span].drain()))
        for entries in kept:
            yield from spelled.groups(entries, span)


def _frequent_over_all_groups(paired: PairedVocabulary, least: int, blocks: list[PackedRows]) -> Iterator[Entries]:
    totals = RowSums(len(paired.words))
    for rows in blocks:
        totals.add(rows._replace(keys=words_in(rows.keys)))
    frequent = [np.empty(0, np.int64)]
    frequent += [pair_keys(x, y)[counts >= least] for x, y, counts, _ in map(unpack, totals.drain())]
    keys = np.concatenate(frequent)
    for entries in map(unpack, blocks):
        is_frequent = is_among(pair_keys(words_in(entries.rows), entries.columns), keys)
        yield paired.wanted(paired.once_each(entries.where(is_frequent)), 1)

"""The window tables: counting the kept chunks, and adding up the rows that `cooc.scan.windows` makes."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import pairwise

import numpy as np

from cooc.counts.paired import PairedVocabulary, PairTableEncoder
from cooc.engine.blocks import Batches, Block
from cooc.engine.progress import TaskProgress, task_number
from cooc.engine.protocol import Partitions
from cooc.jobs.count.context import CountContext
from cooc.jobs.count.maxima import maxima_blocks, write_maxima
from cooc.jobs.count.summing import write_sums
from cooc.kernels.arrays import Array
from cooc.kernels.chunk import Chunk, renumber
from cooc.kernels.maxima import Maxima
from cooc.kernels.overlaps import WindowCounter
from cooc.kernels.row_keys import RowKeys
from cooc.kernels.rows import PackedRows
from cooc.kernels.sums import RowSums
from cooc.kernels.vocabulary import Vocabulary
from cooc.kernels.windows import Windows
from cooc.scan import first_pass
from cooc.scan.balance import equal_ranges, later_shares, summing_costs
from cooc.scan.windows import WINDOW_ROWS, UnpairedRows, WindowRows
from cooc.scan.words import WordSums
from cooc.store.draft import PartWriter
from cooc.store.tables import SCHEMAS

_PARTS = "parts"
_TEXT_PER_BUCKET = 16 << 20

_SlidingWindow = tuple[int, str]  # the width, and its unit


def count_sliding_windows(context: CountContext, word_windows: Array) -> None:
    """Writes window_pairs and window_maxima from the kept chunks. `word_windows` has w of each paired word."""
    window = _sliding_window(context)
    bounds = _balanced_bounds(context, groups=1)
    count = partial(_window_blocks, context.paired, window, bounds, context.summary.tokens_per_task)
    _write_pairs_and_maxima(context, context.chunks().send(count).shuffle(len(bounds) - 1), word_windows)


def listed_bounds(paired: PairedVocabulary, text_bytes: int) -> Array:
    """Returns the buckets' ranges of words for the first pass, which knows no frequencies to balance them by."""
    buckets = first_pass.buckets_for(text_bytes, _TEXT_PER_BUCKET, least=8)
    return np.linspace(0, len(paired.words), buckets + 1).astype(np.int64)


def add_up_listed_windows(context: CountContext, word_windows: Array, bounds: Array) -> None:
    """Writes window_pairs and window_maxima from the rows that the first pass sent."""
    sent_bytes = context.summary.sent_bytes[WINDOW_ROWS]
    tasks = first_pass.tasks_for(sent_bytes, len(bounds) - 1, context.runtime.engine.cores)
    _write_pairs_and_maxima(context, context.blocks.of_kind(WINDOW_ROWS).shuffle(tasks), word_windows)


def count_group_windows(context: CountContext) -> None:
    """Writes group_window_pairs."""
    bounds = _balanced_bounds(context, context.paired.group_count)
    window = _sliding_window(context)
    count = partial(_group_window_blocks, context.paired, window, bounds, context.summary.tokens_per_task)
    with context.runtime.step("Counting the windows of each group"):
        shuffled = context.chunks().send(count).shuffle(len(bounds) - 1)
        write_sums(context, shuffled, ["group_window_pairs"], context.settings.min_pair_count)


def _sliding_window(context: CountContext) -> _SlidingWindow:
    assert context.settings.sliding_window
    return context.settings.sliding_window


def _balanced_bounds(context: CountContext, groups: int) -> Array:
    """Returns the bounds of ranges of words that take equal work."""
    totals = context.summary.totals
    width, _ = _sliding_window(context)
    neighbours = (2 * width - 1) * totals["tokens"] / totals["windows"]
    whole_rows = summing_costs(context.frequencies, neighbours, totals["chunks"], groups)
    return equal_ranges(whole_rows * later_shares(context.frequencies), context.runtime.engine.cores)


def _write_pairs_and_maxima(context: CountContext, shuffled: Partitions, word_windows: Array) -> None:
    paired = context.paired
    draft = context.draft
    windows = context.summary.totals["windows"]
    writer = draft.writer("window_pairs")
    add_up = partial(_add_up_windows, paired, word_windows, windows, context.settings.min_pair_count, writer)
    with context.runtime.step("Counting the windows"), shuffled.send(add_up).persisted() as added:
        draft.adopt("window_pairs", added.of_kind(_PARTS).collect(), SCHEMAS["window_pairs"])
        write_maxima(added, len(paired.words), lambda: paired.words, draft)


def _window_blocks(
    paired: PairedVocabulary, window: _SlidingWindow, bounds: Array, expected_tokens: float, chunks: Iterator[Chunk]
) -> Iterator[Block]:
    rows = WindowRows(paired, bounds)
    progress = TaskProgress(expected_tokens)
    for chunk in chunks:
        yield from rows.blocks(chunk, Windows(chunk, *window))
        progress.advance(len(chunk.tokens))


def _group_window_blocks(
    paired: PairedVocabulary, window: _SlidingWindow, bounds: Array, expected_tokens: float, chunks: Iterator[Chunk]
) -> Iterator[Block]:
    """Yields a row for each paired word in each group. Groups have no maxima, so the other words need none."""
    vocabulary = Vocabulary.of(paired.words)
    progress = TaskProgress(expected_tokens)
    width, _ = window
    for chunk in chunks:
        tokens = renumber(chunk.tokens, vocabulary.find(chunk.words))
        row_keys = RowKeys.of(tokens, len(vocabulary), chunk.documents, paired.groups_of(chunk))
        keyed_chunk = replace(chunk, tokens=row_keys.tokens, words=paired.words.take(row_keys.words))
        counter = WindowCounter(Windows(keyed_chunk, *window), row_keys.words, len(vocabulary))
        for bucket, (first, end) in enumerate(pairwise(bounds)):
            for rows in counter.rows(row_keys.between(first, end), later_only=True):
                yield Block(WINDOW_ROWS, bucket, (width, rows._replace(keys=row_keys.keys(rows.keys))))
        progress.advance(len(chunk.tokens))


def _add_up_windows(
    paired: PairedVocabulary,
    word_windows: Array,
    windows: int,
    min_pair_count: int,
    writer: PartWriter,
    received: Iterator[PackedRows | UnpairedRows],
) -> Iterator[Block]:
    """Sums a bucket's rows once, for both its part of the pair table and its candidates for the maxima."""
    paired_sums = RowSums(len(paired.words))
    unpaired_sums = RowSums(len(paired.words))
    unpaired_windows = WordSums(fields=1)
    for content in received:
        if isinstance(content, PackedRows):
            paired_sums.add(content)
        else:
            ids = unpaired_windows.add(content.words, content.word_counts[:, None])
            unpaired_sums.add(content.rows._replace(keys=ids))

    maxima = Maxima(len(paired.words))
    for entries in unpaired_sums.drain():
        maxima.add(entries, unpaired_windows.sums.ravel(), windows)

    def row_groups() -> Batches:
        encoder = PairTableEncoder(paired.words, "window_pairs")
        for entries in paired_sums.drain():
            maxima.add_both_ways(entries, word_windows, windows)
            yield from encoder.row_groups(paired.wanted(entries).with_at_least(min_pair_count))

    yield Block(_PARTS, 0, writer.write(task_number(), row_groups()))
    yield from maxima_blocks(maxima)

"""The merge job's plan. No document lies in two counts, so every count is a plain sum."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np
import pyarrow as pa

from cooc.counting.focus import PairRows
from cooc.counting.maxima import maxima_blocks, write_maxima
from cooc.counting.stored import StoredCounts
from cooc.counting.tiles import RangeReader, WordRange, tiles_of, word_ranges
from cooc.counting.vocabulary import alphabetical
from cooc.counting.words import WORDS, word_rows
from cooc.engine.blocks import Batches, Block, split_by_bucket
from cooc.engine.engine import FEW_BLOCKS_AT_ONCE
from cooc.engine.runtime import Runtime
from cooc.kernels.maxima import Maxima
from cooc.kernels.vocabulary import hashes_of
from cooc.store.draft import Draft
from cooc.store.parts import Part
from cooc.store.stored import row_groups
from cooc.store.tables import SCHEMAS

_STORED_WORD_BYTES_PER_TASK = 16 << 20
Words = Callable[[], pa.Array]  # gives a task the paired terms, in alphabetical order


def add_tables(runtime: Runtime, summands: Sequence[StoredCounts], draft: Draft, windows: int | None) -> None:
    """With `windows`, which is their total, BCM's maxima are worked out anew."""
    engine, first = runtime.engine, summands[0]

    def parts_of(table: str) -> list[Part]:
        return [part for counts in summands for part in counts.parts[table]]

    with runtime.step("Adding up the words"), engine.configured(FEW_BLOCKS_AT_ONCE):
        for table in filter(first.has, ("words", "phrases")):
            parts = parts_of(table)
            tasks = math.ceil(sum(part.size for part in parts) / _STORED_WORD_BYTES_PER_TASK)
            shares = engine.distribute([parts[task::tasks] for task in range(tasks)])
            has_windows = table == "words" and first.settings.sentence_window > 0
            shares.send(partial(_word_blocks, tasks)).shuffle(tasks).write(
                partial(word_rows, has_windows), draft, table
            )

    words = partial(_listed_terms, first) if first.scope.knows_its_pairs else partial(_all_words, draft.parts["words"])
    with runtime.step("Adding up the pairs"):
        for table, layers in (("span_pairs", first.settings.spans), ("window_pairs", [None])):
            if tiles := tiles_of(parts_of(table)):
                engine.distribute(word_ranges(tiles, engine.cores)).write(
                    partial(_pair_rows, words, table, layers), draft, table
                )
            else:
                draft.write_table(table, SCHEMAS[table].empty_table())
    if windows:
        with runtime.step("Finding BCM's maxima"), engine.configured(FEW_BLOCKS_AT_ONCE):
            ranges = engine.distribute(word_ranges(tiles_of(draft.parts["window_pairs"]), engine.cores))
            size = sum(part.rows or 0 for part in draft.parts["words"])
            write_maxima(ranges.send(partial(_maxima_of, draft.parts["words"], windows)), size, words, draft)


def _all_words(parts: list[Part]) -> pa.Array:
    return alphabetical(list(row_groups(parts)))["word"].combine_chunks()


def _listed_terms(counts: StoredCounts) -> pa.Array:
    pairs = counts.read("listed_pairs")
    return pa.chunked_array([*pairs["x"].chunks, *pairs["y"].chunks], pa.string()).unique().sort()


def _word_blocks(buckets: int, shares: Iterator[list[Part]]) -> Iterator[Block]:
    for rows in filter(len, row_groups(next(shares))):
        words = rows["word"].chunk(0)
        counts = np.column_stack([rows[name].fill_null(0).to_numpy() for name in "fdw"])
        for bucket, ids in split_by_bucket(np.arange(len(words)), hashes_of(words) % buckets):
            yield Block(WORDS, bucket, (words.take(ids), counts[ids]))


def _pair_rows(vocabulary: Words, table: str, layers: Sequence[int | None], ranges: Iterator[WordRange]) -> Batches:
    words = vocabulary()
    rows = PairRows(words, table)
    for alignment in RangeReader(words).aligned(next(ranges)):
        for layer in layers:
            summed = alignment.sums(layer)
            yield from rows.groups(summed.where(summed.counts > 0), layer)


def _maxima_of(word_parts: list[Part], windows: int, ranges: Iterator[WordRange]) -> Iterator[Block]:
    words = alphabetical(list(row_groups(word_parts)))
    maxima, word_windows = Maxima(len(words)), words["w"].to_numpy()
    for _, entries in RangeReader(words["word"].combine_chunks()).entries(next(ranges)):
        maxima.add_both_ways(entries, word_windows, windows)
    return maxima_blocks(maxima)

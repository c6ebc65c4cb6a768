"""The merge job's plan. No document lies in two counts, so every count is a plain sum."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np
import pyarrow as pa

from cooc.counts.paired import PairRows
from cooc.counts.row_groups import RangeReader, WordRange, row_groups_of, word_ranges
from cooc.counts.stored import StoredCounts
from cooc.counts.vocabulary import alphabetical
from cooc.engine.blocks import Batches, Block, split_by_bucket
from cooc.engine.runtime import Runtime
from cooc.jobs.count.group_words import group_blocks_by_word, group_word_rows
from cooc.jobs.count.maxima import maxima_blocks, write_maxima
from cooc.kernels.arrays import Array
from cooc.kernels.maxima import Maxima
from cooc.kernels.vocabulary import hashes_of
from cooc.scan.groups import Label, group_table, numbered, require_few_groups
from cooc.scan.words import WORDS, word_rows
from cooc.store.draft import Draft
from cooc.store.parts import Part
from cooc.store.stored import read_row_groups
from cooc.store.tables import (
    PAIR_TABLES,
    POSITION_PAIRS,
    SCHEMAS,
    WINDOW_PAIRS,
    WORD_TABLES,
    PairTable,
    grouped,
    span_pairs,
)

_STORED_WORD_BYTES_PER_TASK = 16 << 20
Words = Callable[[], pa.Array]  # gives a task the paired terms, in alphabetical order


def add_tables(runtime: Runtime, summands: Sequence[StoredCounts], draft: Draft, windows: int | None) -> None:
    """With `windows`, which is their total, BCM's maxima are worked out anew."""
    engine, first = runtime.engine, summands[0]

    def parts_of(table: str) -> list[Part]:
        return [part for counts in summands for part in counts.parts[table]]

    new_groups = _merge_groups(summands, draft)
    with runtime.step("Adding up the words"):
        for table in filter(first.has, (*WORD_TABLES, *map(grouped, WORD_TABLES))):
            parts = parts_of(table)
            tasks = math.ceil(sum(part.size for part in parts) / _STORED_WORD_BYTES_PER_TASK)
            shares = engine.distribute([parts[task::tasks] for task in range(tasks)])
            has_windows = table.endswith("words") and bool(first.settings.sliding_window)
            if table in WORD_TABLES:
                blocks, rows = partial(_word_blocks, tasks), partial(word_rows, has_windows)
            else:
                blocks, rows = partial(_group_word_blocks, new_groups, tasks), partial(group_word_rows, has_windows)
            shares.send(blocks).shuffle(tasks).write(rows, draft, table)

    words = partial(_listed_terms, first) if first.scope.knows_its_pairs else partial(_all_words, draft.parts["words"])
    kinds = [*map(span_pairs, first.settings.spans), WINDOW_PAIRS, POSITION_PAIRS]
    with runtime.step("Adding up the pairs"):
        for table in filter(first.has, (*PAIR_TABLES, *map(grouped, PAIR_TABLES))):
            if row_groups := row_groups_of(parts_of(table)):
                has_labels = table not in ("span_pairs", "window_pairs")
                own_kinds = [kind for kind in kinds if table in (kind.name, grouped(kind.name))]
                rows = partial(_pair_rows, words, table, own_kinds, new_groups if has_labels else None)
                engine.distribute(word_ranges(row_groups, engine.cores)).write(rows, draft, table)
            else:
                draft.write_table(table, SCHEMAS[table].empty_table())
    if first.has("topic_windows"):
        draft.write_table("topic_windows", _added_topic_windows(summands))
    if windows:
        with runtime.step("Finding BCM's maxima"):
            ranges = engine.distribute(word_ranges(row_groups_of(draft.parts["window_pairs"]), engine.cores))
            size = sum(part.rows or 0 for part in draft.parts["words"])
            write_maxima(ranges.send(partial(_maxima_of, draft.parts["words"], windows)), size, words, draft)


def _merge_groups(summands: Sequence[StoredCounts], draft: Draft) -> dict[str, Array]:
    """Groups with the same values become one. Returns, for each file of the summands, its groups' new numbers."""
    names = summands[0].settings.group_by
    totals: dict[Label, Array] = {}
    labels: list[list[Label]] = []
    for counts in summands:
        rows = [tuple(row.values()) for row in counts.read("groups").to_pylist()] if names else [(0, 0, 0, 0)]
        labels.append([row[4:] for row in rows])
        for row in rows:
            totals[row[4:]] = totals.get(row[4:], 0) + np.array([n or 0 for n in row[1:4]])
    require_few_groups(names, totals)
    if names:
        draft.write_table("groups", group_table(names, totals))
    numbers = numbered(totals)
    renumbered = [np.array([numbers[label] for label in own]) for own in labels]
    return {
        part.location.uri: new
        for counts, new in zip(summands, renumbered, strict=True)
        for parts in counts.parts.values()
        for part in parts
    }


def _added_topic_windows(summands: Sequence[StoredCounts]) -> pa.Table:
    tables = [counts.read("topic_windows") for counts in summands]
    sums = [sum(table[name].to_numpy() for table in tables) for name in ("w_xy", "windows")]
    return pa.table([*tables[0].columns[:3], *sums], schema=SCHEMAS["topic_windows"])


def _all_words(parts: list[Part]) -> pa.Array:
    return alphabetical(read_row_groups(parts))["word"].combine_chunks()


def _listed_terms(counts: StoredCounts) -> pa.Array:
    pairs = counts.read("listed_pairs")
    return pa.chunked_array([*pairs["x"].chunks, *pairs["y"].chunks], pa.string()).unique().sort()


def _word_blocks(buckets: int, shares: Iterator[list[Part]]) -> Iterator[Block]:
    for rows in filter(len, read_row_groups(next(shares))):
        words = rows["word"].chunk(0)
        counts = np.column_stack([rows[name].fill_null(0).to_numpy() for name in "fdw"])
        for bucket, ids in split_by_bucket(np.arange(len(words)), hashes_of(words) % buckets):
            yield Block(WORDS, bucket, (words.take(ids), counts[ids]))


def _group_word_blocks(new_groups: dict[str, Array], buckets: int, shares: Iterator[list[Part]]) -> Iterator[Block]:
    for part in next(shares):
        for rows in filter(len, read_row_groups([part])):
            words, groups = rows["word"].chunk(0).dictionary_encode(), rows["group_id"].to_numpy()
            counts = [new_groups[part.location.uri][groups], *(rows[name].fill_null(0).to_numpy() for name in "fdw")]
            yield from group_blocks_by_word(
                words.dictionary, words.indices.to_numpy(), np.column_stack(counts), buckets
            )


def _pair_rows(
    vocabulary: Words,
    table: str,
    kinds: Sequence[PairTable],
    new_groups: dict[str, Array] | None,
    ranges: Iterator[WordRange],
) -> Batches:
    words = vocabulary()
    rows = PairRows(words, table)
    for alignment in RangeReader(words, new_groups=new_groups).aligned(next(ranges)):
        for kind in kinds:
            summed = alignment.sums(kind)
            yield from rows.groups(summed.where(summed.counts > 0), kind.span)


def _maxima_of(word_parts: list[Part], windows: int, ranges: Iterator[WordRange]) -> Iterator[Block]:
    words = alphabetical(read_row_groups(word_parts))
    maxima, word_windows = Maxima(len(words)), words["w"].to_numpy()
    for _, entries in RangeReader(words["word"].combine_chunks()).entries(next(ranges)):
        maxima.add_both_ways(entries, word_windows, windows)
    return maxima_blocks(maxima)

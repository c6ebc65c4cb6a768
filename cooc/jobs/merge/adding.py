"""The merge job's plan. No document lies in two counts, so every count is a plain sum."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np
import pyarrow as pa

from cooc.counts.paired import PairTableEncoder
from cooc.counts.row_groups import RangeReader, WordRange, row_groups_of, word_ranges
from cooc.counts.stored import StoredCounts
from cooc.counts.vocabulary import alphabetical
from cooc.engine.blocks import Batches, Block
from cooc.engine.protocol import Engine
from cooc.engine.runtime import Runtime
from cooc.jobs.count.group_words import group_blocks_by_word, group_word_rows
from cooc.jobs.count.maxima import maxima_blocks, write_maxima
from cooc.kernels.arrays import Array
from cooc.kernels.maxima import Maxima
from cooc.scan.groups import GroupValues, group_table, numbered, require_few_groups
from cooc.scan.words import blocks_by_word, word_table_batches
from cooc.store.draft import Draft
from cooc.store.parts import Part
from cooc.store.stored import read_row_groups
from cooc.store.tables import (
    PAIR_TABLES,
    POSITION_PAIRS,
    SCHEMAS,
    SLIDING_WINDOW_PAIRS,
    WORD_TABLES,
    PairTable,
    grouped,
    span_pairs,
)

_STORED_WORD_BYTES_PER_TASK = 16 << 20
Words = Callable[[], pa.Array]  # gives a task the paired terms, in alphabetical order
NewGroups = dict[str, Array]  # for the URI of each file of the summands, the new id of each of its groups


def add_tables(runtime: Runtime, summands: Sequence[StoredCounts], draft: Draft, windows: int | None) -> None:
    """Writes the sum of every table. With `windows`, which is their total, it works out BCM's maxima anew."""
    first = summands[0]
    new_groups = _merge_groups(summands, draft)
    with runtime.step("Adding up the words"):
        for table in _tables_of(first, WORD_TABLES):
            _add_word_table(runtime.engine, summands, table, new_groups, draft)

    words = _paired_terms(first, draft)
    with runtime.step("Adding up the pairs"):
        for table in _tables_of(first, PAIR_TABLES):
            _add_pair_table(runtime.engine, summands, table, words, new_groups, draft)
    if first.has("topic_windows"):
        draft.write_table("topic_windows", _added_topic_windows(summands))
    if windows:
        with runtime.step("Finding BCM's maxima"):
            _find_maxima(runtime.engine, words, windows, draft)


def _paired_terms(counts: StoredCounts, draft: Draft) -> Words:
    """Returns the function with which each task reads the paired terms for itself."""
    if counts.scope.knows_its_pairs:
        return partial(_listed_terms, counts)
    return partial(_all_words, draft.parts["words"])


def _tables_of(counts: StoredCounts, names: Sequence[str]) -> list[str]:
    """Returns those of the tables, and of their grouped tables, that the counts have."""
    return [table for table in (*names, *map(grouped, names)) if counts.has(table)]


def _parts_of(summands: Sequence[StoredCounts], table: str) -> list[Part]:
    return [part for counts in summands for part in counts.parts[table]]


def _merge_groups(summands: Sequence[StoredCounts], draft: Draft) -> NewGroups:
    """Writes the table of groups, in which those with the same field values have become one."""
    names = summands[0].settings.group_by
    if not names:
        return {}
    groups_of_summands = [_stored_groups(counts, names) for counts in summands]
    totals: dict[GroupValues, Array] = {}
    for groups in groups_of_summands:
        for values, own_totals in groups.items():
            totals[values] = totals.get(values, 0) + own_totals
    require_few_groups(names, totals)
    draft.write_table("groups", group_table(names, totals))

    id_of = numbered(totals)
    new_groups = {}
    for counts, groups in zip(summands, groups_of_summands, strict=True):
        new_ids = np.array([id_of[values] for values in groups])
        for parts in counts.parts.values():
            for part in parts:
                new_groups[part.location.uri] = new_ids
    return new_groups


def _stored_groups(counts: StoredCounts, names: Sequence[str]) -> dict[GroupValues, Array]:
    """Returns the tokens, documents and windows of each group, in the order of the groups' ids."""
    groups = {}
    for row in counts.read("groups").to_pylist():
        values = tuple(row[name] for name in names)
        groups[values] = np.array([row["tokens"], row["documents"], row["windows"] or 0])
    return groups


def _add_word_table(
    engine: Engine, summands: Sequence[StoredCounts], table: str, new_groups: NewGroups, draft: Draft
) -> None:
    """Shuffles the rows by word and adds them up, as a count does."""
    parts = _parts_of(summands, table)
    tasks = math.ceil(sum(part.size for part in parts) / _STORED_WORD_BYTES_PER_TASK)
    holds_words = table in ("words", grouped("words"))  # phrases have no windows
    has_windows = holds_words and bool(summands[0].settings.sliding_window)
    if table in WORD_TABLES:
        read = partial(_word_blocks, tasks)
        add_up = partial(word_table_batches, has_windows=has_windows)
    else:
        read = partial(_group_word_blocks, new_groups, tasks)
        add_up = partial(group_word_rows, has_windows=has_windows)
    shares = engine.distribute([parts[task::tasks] for task in range(tasks)])
    shares.send(read).shuffle(tasks).write(add_up, draft, table)


def _add_pair_table(
    engine: Engine, summands: Sequence[StoredCounts], table: str, words: Words, new_groups: NewGroups, draft: Draft
) -> None:
    """Gives each task a range of x in all summands, so that nothing is shuffled."""
    row_groups = row_groups_of(_parts_of(summands, table))
    if not row_groups:
        draft.write_table(table, SCHEMAS[table].empty_table())
        return
    all_kinds = [*map(span_pairs, summands[0].settings.spans), SLIDING_WINDOW_PAIRS, POSITION_PAIRS]
    kinds = [kind for kind in all_kinds if table in (kind.name, grouped(kind.name))]
    has_distances_or_groups = table not in ("span_pairs", "window_pairs")
    add_up = partial(_pair_rows, words, table, kinds, new_groups if has_distances_or_groups else None)
    engine.distribute(word_ranges(row_groups, engine.cores)).write(add_up, draft, table)


def _added_topic_windows(summands: Sequence[StoredCounts]) -> pa.Table:
    """Adds the tables row by row, since counts of the same topics have the same rows."""
    tables = [counts.read("topic_windows") for counts in summands]
    columns = [tables[0][name] for name in ("x", "y", "width")]
    for name in ("w_xy", "windows"):
        columns.append(sum(table[name].to_numpy() for table in tables))
    return pa.table(columns, schema=SCHEMAS["topic_windows"])


def _find_maxima(engine: Engine, words: Words, windows: int, draft: Draft) -> None:
    """Writes window_maxima from the summed tables of words and window pairs."""
    word_parts = draft.parts["words"]
    ranges = word_ranges(row_groups_of(draft.parts["window_pairs"]), engine.cores)
    candidates = engine.distribute(ranges).send(partial(_maxima_of, word_parts, windows))
    write_maxima(candidates, sum(part.rows or 0 for part in word_parts), words, draft)


def _all_words(parts: list[Part]) -> pa.Array:
    return alphabetical(read_row_groups(parts))["word"].combine_chunks()


def _listed_terms(counts: StoredCounts) -> pa.Array:
    pairs = counts.read("listed_pairs")
    return pa.chunked_array([*pairs["x"].chunks, *pairs["y"].chunks], pa.string()).unique().sort()


def _counts_in(rows: pa.Table) -> Array:
    """Returns a row of f, d and w for each row of a word table. w is 0 where windows were not counted."""
    return np.column_stack([rows[name].fill_null(0).to_numpy() for name in ("f", "d", "w")])


def _word_blocks(buckets: int, shares: Iterator[list[Part]]) -> Iterator[Block]:
    for rows in filter(len, read_row_groups(next(shares))):
        yield from blocks_by_word(rows["word"].chunk(0), np.arange(len(rows)), _counts_in(rows), buckets)


def _group_word_blocks(new_groups: NewGroups, buckets: int, shares: Iterator[list[Part]]) -> Iterator[Block]:
    for part in next(shares):
        for rows in filter(len, read_row_groups([part])):
            words = rows["word"].chunk(0).dictionary_encode()
            groups = new_groups[part.location.uri][rows["group_id"].to_numpy()]
            counts = np.column_stack([groups, _counts_in(rows)])
            yield from group_blocks_by_word(words.dictionary, words.indices.to_numpy(), counts, buckets)


def _pair_rows(
    vocabulary: Words,
    table: str,
    kinds: Sequence[PairTable],
    new_groups: NewGroups | None,
    ranges: Iterator[WordRange],
) -> Batches:
    """Yields the sums in the task's range as row groups."""
    words = vocabulary()
    encoder = PairTableEncoder(words, table)
    for alignment in RangeReader(words, new_groups=new_groups).aligned(next(ranges)):
        for kind in kinds:
            summed = alignment.sums(kind)
            yield from encoder.row_groups(summed.where(summed.counts > 0), kind.span)


def _maxima_of(word_parts: list[Part], windows: int, ranges: Iterator[WordRange]) -> Iterator[Block]:
    """Returns the blocks of each word's strongest partner in the task's range."""
    words = alphabetical(read_row_groups(word_parts))
    word_windows = words["w"].to_numpy()
    maxima = Maxima(len(words))
    for _, entries in RangeReader(words["word"].combine_chunks()).entries(next(ranges)):
        maxima.add_both_ways(entries, word_windows, windows)
    return maxima_blocks(maxima)

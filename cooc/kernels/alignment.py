"""Finds the entries of several tables that belong to the same pair, a row at a time: no hash table and no shuffle."""

from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from cooc.kernels.arrays import Array, offsets_of
from cooc.kernels.chunk import renumber
from cooc.kernels.jit import kernel
from cooc.kernels.row_keys import are_composite
from cooc.kernels.rows import Entries


class Alignment:
    """The distinct pairs among some row groups, in the order of their rows. Each row group is of one pair table."""

    def __init__(self, row_groups: Sequence[tuple[Hashable, Entries]], words: int) -> None:
        rows, columns = (np.concatenate([entries[side] for _, entries in row_groups]) for side in (0, 1))
        keys, runs = _runs_by_row(rows)
        self._row_groups, self._words = row_groups, words
        self._pair_of_entry = np.empty(len(rows), np.int32)
        pair_columns, row_sizes = np.empty(len(rows), np.int32), np.empty(len(keys), np.int64)
        _number_pairs(runs, columns, np.full(words, -1, np.int32), self._pair_of_entry, pair_columns, row_sizes)
        self.rows = np.repeat(keys, row_sizes)
        self.columns = pair_columns[: len(self.rows)]

    def order_by_ranges_of_columns(self, size: int) -> None:
        """Reorders the pairs so that each `size` of them have a narrow range of columns, and hence few words."""
        before = offsets_of(np.bincount(self.columns, minlength=self._words))
        range_of_column = (before[:-1] // size).astype(np.int32)
        firsts = before[np.searchsorted(range_of_column, np.arange(range_of_column[-1] + 1))]
        rows, columns, places = np.empty_like(self.rows), np.empty_like(self.columns), np.empty_like(self.columns)
        _move_to_ranges(self.rows, self.columns, range_of_column, firsts, rows, columns, places)
        self.rows, self.columns = rows, columns
        self._pair_of_entry = renumber(self._pair_of_entry, places)

    def sums(self, table: Hashable) -> Entries:
        """Returns every pair, with its counts summed over the table's row groups. They are 0 where it has none."""
        counts, documents = np.zeros((2, len(self.rows)), np.int64)
        for entries, pairs in self._entries_of(table):
            _add_at(pairs, entries.counts, entries.documents, counts, documents)
        return Entries(self.rows, self.columns, counts, documents)

    def weighted_sums(self, table: Hashable, weights: Array) -> Array:
        """For positions, whose entries have a distance in place of documents. It indexes `weights`, from either end."""
        sums = np.zeros(len(self.rows))
        for entries, pairs in self._entries_of(table):
            _add_weighted_at(pairs, entries.counts, entries.documents, weights, sums)
        return sums

    def _entries_of(self, table: Hashable) -> Iterator[tuple[Entries, Array]]:
        """Yields the table's row groups, each with the places of its entries among the pairs."""
        first = 0
        for own_table, entries in self._row_groups:
            end = first + len(entries.rows)
            if own_table == table:
                yield entries, self._pair_of_entry[first:end]
            first = end


def known_counts_at(sums: Array, places: Array) -> Array:
    """Returns some of a table's sums as doubles, with NaN for a pair that the table lacks."""
    counts = np.empty(len(places))
    _known_counts_at(sums, places, counts)
    return counts


class _Runs(NamedTuple):
    """Stretches of neighbouring entries of one row. Those of the i-th row are bounds[firsts[i] : firsts[i + 1]]."""

    bounds: Array  # each run's first entry, and the one after its last
    firsts: Array


def _runs_by_row(rows: Array) -> tuple[Array, _Runs]:
    """Returns the keys of the rows in order, and their runs. There are far fewer runs to sort than entries."""
    edges = np.concatenate([[0], np.flatnonzero(rows[1:] != rows[:-1]) + 1, [len(rows)]])
    run_keys = rows[edges[:-1]]
    if are_composite(rows):  # such keys lie far apart
        keys, row_of_run = _ranked(run_keys)
    else:
        keys = np.arange(run_keys.min(), run_keys.max() + 1, dtype=np.int32)
        row_of_run = run_keys - keys[0]
    runs = _Runs(np.empty((len(run_keys), 2), np.uint32), offsets_of(np.bincount(row_of_run)))
    _sort_runs(row_of_run, edges, runs.firsts.copy(), runs.bounds)
    return keys, runs


def _ranked(keys: Array) -> tuple[Array, Array]:
    """Returns the different keys in order, and each key's place among them. Hashing first leaves few to sort."""
    encoded = pa.array(keys).dictionary_encode()
    different = encoded.dictionary.to_numpy()
    order = np.argsort(different)
    ranks = np.empty(len(order), np.int32)
    ranks[order] = np.arange(len(order))
    return different[order], ranks.take(encoded.indices.to_numpy())


@kernel
def _sort_runs(row_of_run: Array, edges: Array, next_free: Array, bounds: Array) -> None:
    for run, row in enumerate(row_of_run):
        at = next_free[row]
        next_free[row] += 1
        bounds[at, 0], bounds[at, 1] = edges[run], edges[run + 1]


@kernel
def _number_pairs(
    runs: _Runs, columns: Array, latest: Array, pair_of_entry: Array, pair_columns: Array, row_sizes: Array
) -> None:
    """`latest` has the last pair in each column, which is the current row's if it is not below that row's first.

    No processor can guess whether a pair is new. So each is noted as if it were, and `size` moves on only if it is.
    """
    size = 0
    for row in range(len(row_sizes)):
        first_of_row = size
        for run in range(runs.firsts[row], runs.firsts[row + 1]):
            for entry in range(runs.bounds[run, 0], runs.bounds[run, 1]):
                column = np.uint32(columns[entry])
                is_new = latest[column] < first_of_row
                pair_of_entry[entry] = latest[column] = size if is_new else latest[column]
                pair_columns[np.uint32(size)] = column
                size += is_new
        row_sizes[row] = size - first_of_row


@kernel
def _move_to_ranges(
    rows: Array,
    columns: Array,
    range_of_column: Array,
    next_free: Array,
    new_rows: Array,
    new_columns: Array,
    places: Array,
) -> None:
    """Keeps the order of the pairs within each range, and notes in `places` where each has gone."""
    for pair, column in enumerate(columns):
        own_range = np.uint32(range_of_column[np.uint32(column)])
        place = np.uint32(next_free[own_range])
        next_free[own_range] += 1
        new_rows[place], new_columns[place], places[pair] = rows[pair], column, place


@kernel
def _add_at(places: Array, counts: Array, documents: Array, count_sums: Array, document_sums: Array) -> None:
    for i, place in enumerate(places):
        count_sums[np.uint32(place)] += counts[i]
        document_sums[np.uint32(place)] += documents[i]


@kernel
def _add_weighted_at(places: Array, amounts: Array, distances: Array, weights: Array, sums: Array) -> None:
    for i, place in enumerate(places):
        sums[place] += amounts[i] * weights[distances[i]]


@kernel
def _known_counts_at(sums: Array, places: Array, counts: Array) -> None:
    for i, place in enumerate(places):
        count = sums[np.uint64(place)]
        counts[i] = count if count > 0 else np.nan

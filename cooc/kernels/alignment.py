"""Finds the entries of several tables that belong to the same pair, a row at a time: no hash table and no shuffle."""

from collections.abc import Hashable, Sequence

import numpy as np
import pyarrow as pa

from cooc.kernels.arrays import Array, offsets_of
from cooc.kernels.jit import kernel
from cooc.kernels.rows import Entries


class Alignment:
    """The distinct pairs among some row groups, in the order of their rows. Each row group is of one pair table."""

    def __init__(self, row_groups: Sequence[tuple[Hashable, Entries]], words: int) -> None:
        rows, columns = (np.concatenate([entries[side] for _, entries in row_groups]) for side in (0, 1))
        if rows.dtype == np.int64:  # composite keys lie far apart
            keys, rows = _ranked(rows)
        else:
            keys = np.arange(rows.min(), rows.max() + 1, dtype=np.int32)
            rows -= keys[0]
        row_starts, by_row = offsets_of(np.bincount(rows)), np.empty(len(rows), np.int32)
        _sort_by_row(rows, row_starts.copy(), by_row)
        pair_of_entry, pairs = np.empty(len(rows), np.int32), np.empty((2, len(rows)), np.int32)
        size = _number_pairs(by_row, row_starts, columns, np.full(words, -1, np.int32), pair_of_entry, pairs)
        self.rows, self.columns = keys.take(pairs[0, :size]), pairs[1, :size]
        self._row_groups = row_groups
        self._pairs_of_row_group = np.split(
            pair_of_entry, np.cumsum([len(entries.rows) for _, entries in row_groups])[:-1]
        )

    def sums(self, table: Hashable) -> Entries:
        """Returns every pair, with its counts summed over the table's row groups. They are 0 where it has none."""
        counts, documents = np.zeros((2, len(self.rows)), np.int64)
        for (own_table, entries), pairs in zip(self._row_groups, self._pairs_of_row_group, strict=True):
            if own_table == table:
                _add_at(pairs, entries.counts, counts)
                _add_at(pairs, entries.documents, documents)
        return Entries(self.rows, self.columns, counts, documents)

    def weighted_sums(self, table: Hashable, weights: Array) -> Array:
        """For positions, whose entries have a distance in place of documents. It indexes `weights`, from either end."""
        sums = np.zeros(len(self.rows))
        for (own_table, entries), pairs in zip(self._row_groups, self._pairs_of_row_group, strict=True):
            if own_table == table:
                _add_weighted_at(pairs, entries.counts, entries.documents, weights, sums)
        return sums


def _ranked(keys: Array) -> tuple[Array, Array]:
    """Returns the different keys in order, and each key's place among them. Hashing first leaves few to sort."""
    encoded = pa.array(keys).dictionary_encode()
    different = encoded.dictionary.to_numpy()
    order = np.argsort(different)
    ranks = np.empty(len(order), np.int32)
    ranks[order] = np.arange(len(order))
    return different[order], ranks.take(encoded.indices.to_numpy())


@kernel
def _sort_by_row(rows: Array, next_free: Array, by_row: Array) -> None:
    for entry, row in enumerate(rows):
        by_row[next_free[row]] = entry
        next_free[row] += 1


@kernel
def _number_pairs(
    by_row: Array, row_starts: Array, columns: Array, latest: Array, pair_of_entry: Array, pairs: Array
) -> int:
    """`latest` has the last pair in each column, which is the current row's if it is not below that row's first."""
    size = 0
    for row in range(len(row_starts) - 1):
        first_of_row = size
        for entry in by_row[row_starts[row] : row_starts[row + 1]]:
            column = columns[entry]
            if latest[column] < first_of_row:
                latest[column], pairs[0, size], pairs[1, size] = size, row, column
                size += 1
            pair_of_entry[entry] = latest[column]
    return size


@kernel
def _add_at(places: Array, amounts: Array, sums: Array) -> None:
    for i, place in enumerate(places):
        sums[place] += amounts[i]


@kernel
def _add_weighted_at(places: Array, amounts: Array, distances: Array, weights: Array, sums: Array) -> None:
    for i, place in enumerate(places):
        sums[place] += amounts[i] * weights[distances[i]]

"""Every stored pair of a count or of a view, as arrays of word ids. Scores, vectors and exports are made from these."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from cooc.counts.range_reader import RangeReader
from cooc.counts.row_groups import WordRange, row_groups_of, word_ranges
from cooc.counts.stored import StoredCounts
from cooc.kernels.alignment import Alignment, known_counts_at
from cooc.kernels.arrays import Array
from cooc.kernels.chunk import gathered
from cooc.kernels.rows import Entries
from cooc.measures.window import CollocationWindow
from cooc.store.tables import (
    POSITION_PAIRS,
    ROW_GROUP_ROWS,
    SCORE_ROW_GROUP_ROWS,
    SLIDING_WINDOW_PAIRS,
    PairTable,
    span_pairs,
)


class Pairs(NamedTuple):
    """Some pairs at one span, or at none, with NaN for a count that their tables lack."""

    span: int | None
    x: Array
    y: Array
    counts: dict[str, Array]

    @property
    def joint_frequency(self) -> Array:
        """How often each pair met, for pairs that come from one table alone."""
        if "n_left" in self.counts:
            return self.counts["n_left"] + self.counts["n_right"]
        return self.counts["f_xy" if self.span else "w_xy"]

    def take(self, places: Array) -> "Pairs":
        counts = {name: gathered(values, places) for name, values in self.counts.items()}
        return Pairs(self.span, gathered(self.x, places), gathered(self.y, places), counts)

    def where(self, is_kept: Array) -> "Pairs":
        return self if is_kept.all() else self.take(np.flatnonzero(is_kept))

    def both_ways(self) -> Sequence["Pairs"]:
        """Returns the pairs in both orders. Counts of positions have a direction, and come in both already."""
        if "n_left" in self.counts:
            return [self]
        return [self, self._replace(x=self.y, y=self.x)]

    def in_slices(self) -> Iterator["Pairs"]:
        """Yields so few pairs at a time that formulas work within the processor's cache.

        The slices are equal, since many a stored row group is just over the usual size, and would leave a tiny one.
        """
        slices = max(1, round(len(self.x) / ROW_GROUP_ROWS))
        size = max(1, math.ceil(len(self.x) / slices))
        for first in range(0, len(self.x), size):
            own = slice(first, first + size)
            counts = {name: values[own] for name, values in self.counts.items()}
            yield Pairs(self.span, self.x[own], self.y[own], counts)


def ranges_of(counts: StoredCounts, tables: Sequence[str], cores: int, span: int | None = None) -> list[WordRange]:
    """Shares the row groups of these tables out among tasks. With a span, it leaves out those of other spans."""
    row_groups = []
    for table in tables:
        row_groups += row_groups_of(counts.parts[table], span if table == "span_pairs" else None)
    return word_ranges(row_groups, cores)


def pairs_in(
    words: WordRange, counts: StoredCounts, reader: RangeReader, tables: Sequence[PairTable], least_count: int = 1
) -> Iterator[Pairs]:
    """Yields the pairs that met in each of the tables, or within the view's collocation window.

    Pairs that met less often than `least_count` are left out where that saves work, which is not everywhere.
    """
    if counts.window:
        for alignment in reader.aligned(words):
            yield from _within_window(alignment, counts.window)
    elif counts.chosen is None:
        for table, entries in reader.entries(words, least_count):
            if table in tables:
                yield _as_pairs(table, entries)
    else:  # a pair has a row for each chosen group
        for alignment in reader.aligned(words):
            for table in tables:
                sums = alignment.sums(table)
                yield _as_pairs(table, sums.where(sums.counts > 0))


def aligned_pairs_in(words: WordRange, counts: StoredCounts, reader: RangeReader) -> Iterator[Pairs]:
    """Yields each pair that any table holds, at every span, together with its count of sliding windows."""
    for alignment in reader.aligned(words):
        alignment.order_by_ranges_of_columns(SCORE_ROW_GROUP_ROWS)
        windows = {"w_xy": alignment.sums(SLIDING_WINDOW_PAIRS).counts} if counts.settings.sliding_window else {}
        for span in counts.spans:
            x, y, f_xy, d_xy = alignment.sums(span_pairs(span))
            pairs = Pairs(span, x, y, {"f_xy": f_xy, "d_xy": d_xy} | windows)
            # The rules, the formulas and the writer are all quicker where the pairs that met stand apart.
            for places in (np.flatnonzero(f_xy > 0), np.flatnonzero(f_xy == 0)):
                for first in range(0, len(places), SCORE_ROW_GROUP_ROWS):
                    yield _with_absent_counts_unknown(pairs, places[first : first + SCORE_ROW_GROUP_ROWS])


def _with_absent_counts_unknown(pairs: Pairs, places: Array) -> Pairs:
    """Returns the pairs at these places."""
    counts = {name: known_counts_at(values, places) for name, values in pairs.counts.items()}
    return Pairs(pairs.span, gathered(pairs.x, places), gathered(pairs.y, places), counts)


def _as_pairs(table: PairTable, entries: Entries) -> Pairs:
    if table == SLIDING_WINDOW_PAIRS:
        counts = {"w_xy": entries.counts.astype(np.float64)}
    else:
        counts = {"f_xy": entries.counts.astype(np.float64), "d_xy": entries.documents.astype(np.float64)}
    return Pairs(table.span, entries.rows, entries.columns, counts)


def _within_window(alignment: Alignment, window: CollocationWindow) -> Iterator[Pairs]:
    """Yields the pairs as they are stored, and then the other way round."""
    x, y = alignment.rows, alignment.columns
    left, right = (alignment.weighted_sums(POSITION_PAIRS, window.weights(side)) for side in ("left", "right"))
    yield _that_met(x, y, left, right, np.True_)
    if window.left == window.right:
        left, right = right, left
    else:
        left, right = (
            alignment.weighted_sums(POSITION_PAIRS, window.weights(side, mirrored=True)) for side in ("left", "right")
        )
    yield _that_met(y, x, left, right, x != y)


def _that_met(x: Array, y: Array, left: Array, right: Array, is_wanted: Array | np.bool_) -> Pairs:
    pairs = Pairs(None, x, y, {"n_left": left, "n_right": right})
    return pairs.where((left + right > 0) & is_wanted)

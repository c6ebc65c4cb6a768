"""Every stored pair of a count or of a view, as arrays of word ids. Scores, vectors and exports are made from these."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from cooc.counts.stored import StoredCounts
from cooc.counts.tiles import Layer, RangeReader, WordRange, tiles_of, word_ranges
from cooc.kernels.alignment import Alignment
from cooc.kernels.arrays import Array
from cooc.measures.reach import Reach
from cooc.store.tables import ROW_GROUP_ROWS


class Pairs(NamedTuple):
    """Some pairs at one span, or at none, with NaN for a count that their tables lack."""

    span: int
    x: Array
    y: Array
    counts: dict[str, Array]

    def take(self, places: Array | slice) -> "Pairs":
        return Pairs(self.span, self.x[places], self.y[places], {name: n[places] for name, n in self.counts.items()})

    def both_ways(self) -> Sequence["Pairs"]:
        """Counts within a reach have a direction, and come in both already."""
        return [self] if "n_left" in self.counts else [self, self._replace(x=self.y, y=self.x)]

    def in_slices(self) -> Iterator["Pairs"]:
        """So few at a time that formulas work within the processor's cache."""
        return (self.take(slice(first, first + ROW_GROUP_ROWS)) for first in range(0, len(self.x), ROW_GROUP_ROWS))


def ranges_of(counts: StoredCounts, tables: Sequence[str], cores: int, span: int | None = None) -> list[WordRange]:
    return word_ranges([tile for table in tables for tile in tiles_of(counts.parts[table], span)], cores)


def pairs_in(task: WordRange, counts: StoredCounts, reader: RangeReader, layers: Sequence[Layer]) -> Iterator[Pairs]:
    """The pairs that met, in each of the layers or within the view's reach."""
    if counts.reach:
        for alignment in reader.aligned(task):
            yield from _within_reach(alignment, counts.reach)
        return
    found = reader.entries(task)
    if counts.chosen is not None:
        found = ((layer, alignment.sums(layer)) for alignment in reader.aligned(task) for layer in layers)
    for layer, entries in found:
        if layer in layers:
            x, y, shared, documents = entries if counts.chosen is None else entries.where(entries.counts > 0)
            named = {"f_xy": shared, "d_xy": documents} if layer else {"w_xy": shared}
            yield Pairs(layer or 0, x, y, {name: n.astype(np.float64) for name, n in named.items()})


def aligned_pairs_in(task: WordRange, counts: StoredCounts, reader: RangeReader) -> Iterator[Pairs]:
    """Each pair that any table holds, at every span, and with its windows."""
    for alignment in reader.aligned(task):
        windows = {"w_xy": alignment.sums(None).counts} if counts.settings.windows else {}
        for span in counts.settings.spans:
            x, y, f_xy, d_xy = alignment.sums(span)
            for some in Pairs(span, x, y, {"f_xy": f_xy, "d_xy": d_xy} | windows).in_slices():
                yield some._replace(counts={name: np.where(n > 0, n, np.nan) for name, n in some.counts.items()})


def _within_reach(alignment: Alignment, reach: Reach) -> Iterator[Pairs]:
    x, y = alignment.rows, alignment.columns
    left, right = (alignment.weighted_sums(reach.weights(side)) for side in ("left", "right"))
    yield _that_met(x, y, left, right, np.True_)
    if reach.left == reach.right:
        left, right = right, left
    else:
        left, right = (alignment.weighted_sums(reach.weights(side, mirrored=True)) for side in ("left", "right"))
    yield _that_met(y, x, left, right, x != y)


def _that_met(x: Array, y: Array, left: Array, right: Array, is_wanted: Array | np.bool_) -> Pairs:
    pairs, have_met = Pairs(0, x, y, {"n_left": left, "n_right": right}), (left + right > 0) & is_wanted
    return pairs if have_met.all() else pairs.take(np.flatnonzero(have_met))

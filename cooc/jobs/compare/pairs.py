"""Compares every pair. Tasks go through ranges of the stored rows, as the score job's do, and add up both sides.

`lrc` depends on how many pairs there are, so the sums wait on disk until all tasks have told their number.
"""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from cooc.counts.lexicon import Lexicon
from cooc.counts.pairs import ranges_of
from cooc.counts.range_reader import RangeReader
from cooc.counts.row_groups import WordRange
from cooc.counts.rules import reaches_minimum
from cooc.counts.stored import StoredCounts
from cooc.engine.blocks import UNSHUFFLED, Batches, Block
from cooc.engine.protocol import Engine
from cooc.jobs.compare.columns import comparison_schema, keyness_columns
from cooc.jobs.compare.settings import CompareSettings
from cooc.kernels.alignment import Alignment
from cooc.kernels.arrays import Array
from cooc.kernels.layout import WordEncoder
from cooc.store.draft import Draft
from cooc.store.tables import ROW_GROUP_ROWS

_SUMS, _SIZE = "sums", "size"
_FOCUS, _REFERENCE = 0, 1
_BLOCK_ROWS = 4 * ROW_GROUP_ROWS


class _Sums(NamedTuple):
    x: Array
    y: Array
    focus: Array
    reference: Array

    def take(self, places: Array | slice) -> "_Sums":
        return _Sums(*(column[places] for column in self))


def compare_pairs(
    engine: Engine, focus: StoredCounts, reference: StoredCounts, settings: CompareSettings, draft: Draft
) -> int:
    """Writes the table `pairs`, and returns how many different pairs either side has."""
    side_of_group = np.full(focus.groups.size, -1)
    side_of_group[focus.chosen] = _FOCUS
    side_of_group[reference.chosen] = _REFERENCE
    ranges = ranges_of(focus, [focus.pair_table(focus.span).name], engine.cores, focus.span)
    add_up = partial(_sum_blocks, focus, side_of_group, settings.min_pair_count)
    with engine.distribute(ranges).send(add_up).persisted() as blocks:
        tests = sum(blocks.of_kind(_SIZE).collect())
        unit = "windows" if focus.settings.has_baskets else "tokens"
        sizes = (focus.totals[unit], reference.totals[unit])
        is_mirrored = _is_symmetric(focus) and bool(focus.window or settings.both_orders)
        compared = partial(_compared_pairs, focus, sizes, tests, is_mirrored)
        schema = comparison_schema(["x", "y"], _is_whole(focus))
        blocks.of_kind(_SUMS).in_place().write(compared, draft, "pairs", schema)
    return tests


def _is_symmetric(view: StoredCounts) -> bool:
    """Returns whether a pair has the same count in either order."""
    return view.window is None or view.window.left == view.window.right


def _is_whole(view: StoredCounts) -> bool:
    return view.window is None or view.window.is_whole


def _sum_blocks(view: StoredCounts, side_of_group: Array, least: int, ranges: Iterator[WordRange]) -> Iterator[Block]:
    """Yields the pairs that are to be written, and the number of all that met."""
    lexicon = Lexicon(view)
    reader = RangeReader(lexicon.words, lexicon.vocabulary, side_of_group, window=view.window)
    pairs = 0
    for alignment in reader.aligned(next(ranges)):
        for sums in _sums_of(alignment, view):
            together = sums.focus + sums.reference
            pairs += int(np.count_nonzero(together))
            kept = np.flatnonzero(reaches_minimum(together, least))
            for first in range(0, len(kept), _BLOCK_ROWS):
                yield Block(_SUMS, UNSHUFFLED, sums.take(kept[first : first + _BLOCK_ROWS]))
    yield Block(_SIZE, 0, pairs)


def _sums_of(alignment: Alignment, view: StoredCounts) -> Iterator[_Sums]:
    """Yields the pairs as they are stored, and the other way round too where that gives other counts."""
    x, y = alignment.rows, alignment.columns
    tables = [view.pair_table(view.span)._replace(subcorpus=side) for side in (_FOCUS, _REFERENCE)]
    window = view.window
    if window is None:
        yield _Sums(x, y, *(alignment.sums(table).counts for table in tables))
        return

    def within_window(mirrored: bool) -> list[Array]:
        weights = window.weights("left", mirrored) + window.weights("right", mirrored)
        sums = [alignment.weighted_sums(table, weights) for table in tables]
        return [values.astype(np.int64) for values in sums] if window.is_whole else sums

    yield _Sums(x, y, *within_window(mirrored=False))
    if not _is_symmetric(view):
        yield _Sums(y, x, *within_window(mirrored=True)).take(x != y)


def _compared_pairs(
    view: StoredCounts, sizes: tuple[int, int], tests: int, is_mirrored: bool, received: Iterator[_Sums]
) -> Batches:
    encoder = WordEncoder(Lexicon(view).words)
    for sums in received:
        x, y = encoder.encode(sums.x), encoder.encode(sums.y)
        columns = keyness_columns(sums.focus, sums.reference, sizes, tests)
        yield pa.record_batch({"x": x, "y": y} | columns)
        if is_mirrored:
            yield pa.record_batch({"x": y, "y": x} | columns).filter(sums.x != sums.y)

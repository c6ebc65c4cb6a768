"""Span counts in the listed scope. A task sums its whole partition in one dense array."""

from collections.abc import Iterator

import numpy as np

from cooc.counting.focus import Focus, PairRows
from cooc.engine.blocks import Batches, Block
from cooc.kernels.arrays import Array
from cooc.kernels.rows import Entries

LISTED = "listed"
PAIRS_PER_BUCKET = 50_000


def listed_blocks(pair_counts: Array) -> Iterator[Block]:
    for bucket, first in enumerate(range(0, len(pair_counts), PAIRS_PER_BUCKET)):
        yield Block(LISTED, bucket, (first, pair_counts[first : first + PAIRS_PER_BUCKET]))


def listed_rows(focus: Focus, spans: tuple[int, ...], received: Iterator[tuple[int, Array]]) -> Batches:
    assert focus.pairs is not None
    sums: dict[int, Array] = {}
    for first, counts in received:
        sums[first] = sums.get(first, 0) + counts
    table = PairRows(focus.words, "span_pairs")
    for first, counts in sorted(sums.items()):
        for index, span in enumerate(spans):
            met = np.flatnonzero(counts[:, index, 0])
            x, y = focus.pairs[first + met].T.astype(np.int32, order="C")
            yield from table.groups(Entries(x, y, counts[met, index, 0], counts[met, index, 1]), span)

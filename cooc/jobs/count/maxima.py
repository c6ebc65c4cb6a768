"""The table of BCM's maxima. Each task reduces the rows that it has summed to one candidate for each word."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pyarrow as pa

from cooc.engine.blocks import Batches, Block, split_by_bucket
from cooc.engine.protocol import Blocks
from cooc.kernels.arrays import Array
from cooc.kernels.maxima import Maxima
from cooc.store.draft import Draft
from cooc.store.tables import SCHEMAS

_MAXIMA = "maxima"
_WORDS_PER_BUCKET = 200_000


def maxima_blocks(maxima: Maxima) -> Iterator[Block]:
    """Yields a task's candidate for each word that has met a partner."""
    met = np.flatnonzero(maxima.strength >= 0)
    for bucket, ids in split_by_bucket(met, met // _WORDS_PER_BUCKET):
        yield Block(_MAXIMA, bucket, (ids, maxima.strength[ids], maxima.counts[ids]))


def write_maxima(blocks: Blocks, size: int, words: Callable[[], pa.Array], draft: Draft) -> None:
    """Writes the strongest of each word's candidates. `words` gives a task the vocabulary, which has `size` words."""
    shuffled = blocks.of_kind(_MAXIMA).shuffle(size // _WORDS_PER_BUCKET + 1)
    shuffled.write(partial(_maxima_rows, words), draft, "window_maxima")


def _maxima_rows(vocabulary: Callable[[], pa.Array], candidates: Iterator[tuple[Array, Array, Array]]) -> Batches:
    words = vocabulary()
    maxima = Maxima(len(words))
    for ids, strength, counts in candidates:
        maxima.offer(ids, strength, counts)
    met = np.flatnonzero(maxima.strength >= 0)
    if len(met):
        yield pa.record_batch([words.take(met), *maxima.counts[met].T], schema=SCHEMAS["window_maxima"])

"""Joins a few chunks into a batch, whose tokens are ids of the paired words."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from cooc.counts.paired import PairedVocabulary
from cooc.kernels.arrays import Array
from cooc.kernels.chunk import Chunk, join_bounds, join_renumbered
from cooc.kernels.row_keys import RowKeys
from cooc.kernels.vocabulary import Vocabulary

CHUNKS_PER_BATCH = 3  # longer batches sum more before the shuffle, and take more memory
_HUGE_CHUNK_TOKENS = 24_000_000  # such a chunk, which one long document makes, ends its batch

BoundsOf = Callable[[Chunk], Array]  # gives the bounds in a chunk that no pair may cross


class Batch(NamedTuple):
    tokens: Array  # -1 for a word that is not paired
    bounds: Array  # which no pair crosses
    row_keys: RowKeys


class _HeldChunk(NamedTuple):
    tokens: Array
    paired_ids: Array  # of the chunk's own words
    bounds: Array
    documents: Array
    groups: Array | None


def batches_of(chunks: Iterator[Chunk], paired: PairedVocabulary, bounds_of: BoundsOf) -> Iterator[Batch]:
    """Yields the batches, and holds no other copy of their tokens meanwhile."""
    vocabulary = Vocabulary.of(paired.words)
    held: list[_HeldChunk] = []
    for chunk in chunks:
        paired_ids = vocabulary.find(chunk.words)
        held.append(_HeldChunk(chunk.tokens, paired_ids, bounds_of(chunk), chunk.documents, paired.groups_of(chunk)))
        is_full = len(held) == CHUNKS_PER_BATCH or len(chunk.tokens) > _HUGE_CHUNK_TOKENS
        del chunk
        if is_full:
            yield _take_batch(held, paired)
    if held:
        yield _take_batch(held, paired)


def _take_batch(held: list[_HeldChunk], paired: PairedVocabulary) -> Batch:
    """Joins the chunks, and empties their list."""
    tokens = join_renumbered([(chunk.tokens, chunk.paired_ids) for chunk in held])
    bounds = join_bounds([chunk.bounds for chunk in held])
    documents = join_bounds([chunk.documents for chunk in held])
    groups = [chunk.groups for chunk in held if chunk.groups is not None]
    held.clear()
    row_keys = RowKeys.of(tokens, len(paired.words), documents, np.concatenate(groups) if groups else None)
    return Batch(tokens, bounds, row_keys)

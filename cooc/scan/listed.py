"""Listed pairs are counted in the first pass. A task sums its whole partition in one dense array."""

from collections.abc import Iterator

from cooc.counts.paired import PairedVocabulary
from cooc.counts.settings import CountSettings
from cooc.engine.blocks import Block
from cooc.kernels.arrays import Array
from cooc.kernels.listed import ListedCounter

LISTED = "listed"
PAIRS_PER_BUCKET = 50_000


def counter_for(paired: PairedVocabulary, settings: CountSettings) -> ListedCounter:
    assert paired.pairs is not None
    return ListedCounter(paired.words.to_pylist(), paired.pairs, settings.spans, settings.spelling.separator)


def listed_blocks(pair_counts: Array) -> Iterator[Block]:
    """Yields a task's counts in slices, each with the place of its first pair."""
    for bucket, first in enumerate(range(0, len(pair_counts), PAIRS_PER_BUCKET)):
        yield Block(LISTED, bucket, (first, pair_counts[first : first + PAIRS_PER_BUCKET]))

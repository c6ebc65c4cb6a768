"""The task after a shuffle: it adds up a bucket's rows, and spells them out as row groups."""

from collections.abc import Iterator

import numpy as np

from cooc.counts.pair_keys import pair_keys
from cooc.counts.paired import PairedVocabulary, PairTableEncoder, is_among
from cooc.engine.blocks import Batches
from cooc.kernels.arrays import Array
from cooc.kernels.row_keys import words_in
from cooc.kernels.rows import Entries, PackedRows, unpack
from cooc.kernels.sums import RowSums


def summed_rows(
    paired: PairedVocabulary, table: str, min_pair_count: int, received: Iterator[tuple[int, PackedRows]]
) -> Batches:
    """Yields the bucket's part of the table. Rows arrive with their width, which the span tables store."""
    sums_by_width: dict[int, RowSums] = {}
    for width, rows in received:
        if width not in sums_by_width:
            sums_by_width[width] = RowSums(len(paired.words))
        sums_by_width[width].add(rows)
    encoder = PairTableEncoder(paired.words, table)
    for width in sorted(sums_by_width):
        for entries in _wanted_entries(paired, sums_by_width[width], min_pair_count):
            yield from encoder.row_groups(entries, span=width)


def _wanted_entries(paired: PairedVocabulary, sums: RowSums, min_pair_count: int) -> Iterator[Entries]:
    """Yields the sums that are to be stored. `min_pair_count` tests a pair's count in the whole corpus."""
    if paired.group_ids is None or min_pair_count == 1:
        for entries in sums.drain_entries():
            yield paired.wanted(paired.once_each(entries), min_pair_count)
        return
    blocks = list(sums.drain())
    frequent = _frequent_over_all_groups(blocks, len(paired.words), min_pair_count)
    for entries in map(unpack, blocks):
        is_frequent = is_among(pair_keys(words_in(entries.rows), entries.columns), frequent)
        yield paired.wanted(paired.once_each(entries.where(is_frequent)), min_pair_count=1)


def _frequent_over_all_groups(blocks: list[PackedRows], words: int, min_pair_count: int) -> Array:
    """Returns the keys of the pairs whose counts add up to `min_pair_count` over the groups, in ascending order."""
    totals = RowSums(words)
    for rows in blocks:
        totals.add(rows._replace(keys=words_in(rows.keys)))
    frequent = [np.empty(0, np.int64)]
    for x, y, counts, _ in totals.drain_entries():
        frequent.append(pair_keys(x, y)[counts >= min_pair_count])
    return np.concatenate(frequent)

"""The task after a shuffle: it adds up a bucket's rows, and writes its part of each table that they make.

The rows of groups make the whole corpus's table as well as their own, since no pair crosses the end of a document.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from cooc.counts.paired import PairedVocabulary, PairTableEncoder
from cooc.engine.blocks import Batches, Block
from cooc.engine.progress import task_number
from cooc.engine.protocol import Partitions
from cooc.jobs.count.context import CountContext
from cooc.kernels.pair_index import PairIndex
from cooc.kernels.row_keys import without_groups, words_in
from cooc.kernels.rows import Entries, PackedRows
from cooc.kernels.sums import RowSums
from cooc.store.draft import PartWriter
from cooc.store.tables import PAIR_TABLES, SCHEMAS


def write_sums(context: CountContext, shuffled: Partitions, tables: Sequence[str], min_pair_count: int) -> None:
    """Writes the tables from packed rows. Each block arrives with its width, which the span tables store."""
    writers = {table: context.draft.writer(table) for table in tables}
    written = shuffled.send(partial(_write_parts, context.paired, writers, min_pair_count)).collect()
    for table in tables:
        context.draft.adopt(table, [parts[table] for parts in written], SCHEMAS[table])


def _write_parts(
    paired: PairedVocabulary,
    writers: dict[str, PartWriter],
    min_pair_count: int,
    received: Iterator[tuple[int, PackedRows]],
) -> Iterator[Block]:
    sums = {table: _TableSums(paired, table, min_pair_count) for table in writers}
    for width, rows in received:
        for table in writers:
            sums[table].add(width, rows)
    parts = {table: writer.write(task_number(), sums.pop(table).row_groups()) for table, writer in writers.items()}
    yield Block("parts", 0, parts)


class _TableSums:
    """A bucket's part of one table. `min_pair_count` tests a pair's count in the whole corpus, also for a group."""

    def __init__(self, paired: PairedVocabulary, table: str, min_pair_count: int) -> None:
        self._paired = paired
        self._table = table
        self._min_pair_count = min_pair_count
        self._is_grouped = table not in PAIR_TABLES
        new_sums = partial(RowSums, len(paired.words))
        self._whole: dict[int, RowSums] = defaultdict(new_sums)  # by width
        self._by_group: dict[int, RowSums] = defaultdict(new_sums)

    def add(self, width: int, rows: PackedRows) -> None:
        if self._is_grouped:
            self._by_group[width].add(rows)
        if not self._is_grouped or self._min_pair_count > 1:
            self._whole[width].add(rows._replace(keys=without_groups(rows.keys)))

    def row_groups(self) -> Batches:
        paired = self._paired
        encoder = PairTableEncoder(paired.words, self._table)
        for width in sorted({*self._whole, *self._by_group}):
            for entries in self._frequent_by_group(width) if self._is_grouped else self._frequent(width):
                yield from encoder.row_groups(paired.wanted(paired.once_each(entries)), span=width)

    def _frequent(self, width: int) -> Iterator[Entries]:
        for entries in self._whole.pop(width).drain():
            yield entries.with_at_least(self._min_pair_count)

    def _frequent_by_group(self, width: int) -> Iterator[Entries]:
        sums = self._by_group.pop(width).drain()
        if self._min_pair_count == 1:
            yield from sums
            return
        pairs = [np.empty((2, 0), np.int32)]
        pairs += [np.stack([words_in(entries.rows), entries.columns]) for entries in self._frequent(width)]
        x, y = np.concatenate(pairs, axis=1)
        frequent = PairIndex(x, y, len(self._paired.words))
        for entries in sums:
            yield entries.where(frequent.find(words_in(entries.rows), entries.columns) >= 0)

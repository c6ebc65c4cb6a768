"""Adds up word tables. Their rows are shuffled by word and summed, as a count's are."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cooc.counts.stored import StoredCounts
from cooc.counts.vocabulary import selected_words
from cooc.engine.blocks import Block
from cooc.engine.protocol import Engine, Task
from cooc.engine.task_count import task_count
from cooc.jobs.count.group_words import group_blocks_by_word, group_word_rows
from cooc.kernels.arrays import Array
from cooc.scan.words import blocks_by_word, word_table_batches
from cooc.store.draft import Draft
from cooc.store.parts import Part
from cooc.store.stored import read_row_groups
from cooc.store.tables import grouped

_LARGEST_TASK_BYTES, _SMALLEST_TASK_BYTES = 16 << 20, 1 << 20  # as stored
_Files = list[tuple[Part, Any]]  # each with what is known of its count's groups


def add_words(engine: Engine, summands: Sequence[StoredCounts], draft: Draft) -> None:
    files = [(part, counts.chosen) for counts in summands for part in counts.parts["words"]]
    add_up = partial(word_table_batches, has_windows=bool(summands[0].settings.sliding_window))
    _shuffle_and_write(engine, files, _word_blocks, add_up, draft, "words")


def add_group_words(
    engine: Engine, summands: Sequence[StoredCounts], new_ids: Sequence[Array], table: str, draft: Draft
) -> None:
    files = [(part, ids) for counts, ids in zip(summands, new_ids, strict=True) for part in counts.parts[table]]
    has_windows = table == grouped("words") and bool(summands[0].settings.sliding_window)  # phrases never have w
    add_up = partial(group_word_rows, has_windows=has_windows)
    _shuffle_and_write(engine, files, _group_word_blocks, add_up, draft, table)


def _shuffle_and_write(engine: Engine, files: _Files, read: Any, add_up: Task, draft: Draft, table: str) -> None:
    tasks = task_count(sum(part.size for part, _ in files), engine.cores, _LARGEST_TASK_BYTES, _SMALLEST_TASK_BYTES)
    shares = engine.distribute([files[task::tasks] for task in range(tasks)])
    shares.send(partial(read, tasks)).shuffle(tasks).write(add_up, draft, table)


def _counts_in(rows: pa.Table) -> Array:
    """Returns a row of f, d and w for each row of a word table. w is 0 where windows were not counted."""
    return np.column_stack([rows[name].fill_null(0).to_numpy() for name in ("f", "d", "w")])


def _word_blocks(buckets: int, shares: Iterator[_Files]) -> Iterator[Block]:
    for part, chosen in next(shares):
        if chosen is None:
            tables = read_row_groups([part])
        else:
            tables = (rows.filter(pc.greater(rows["f"], 0)) for rows in selected_words([part], 1, chosen))
        for rows in filter(len, tables):
            yield from blocks_by_word(rows["word"].combine_chunks(), np.arange(len(rows)), _counts_in(rows), buckets)


def _group_word_blocks(buckets: int, shares: Iterator[_Files]) -> Iterator[Block]:
    for part, new_ids in next(shares):
        for rows in filter(len, read_row_groups([part])):
            words = rows["word"].chunk(0).dictionary_encode()
            groups = new_ids[rows["group_id"].to_numpy()]
            counts = np.column_stack([groups, _counts_in(rows)])[groups >= 0]
            yield from group_blocks_by_word(words.dictionary, words.indices.to_numpy()[groups >= 0], counts, buckets)

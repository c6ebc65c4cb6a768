"""The words that a count pairs, read from its word table."""

from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa

from cooc.store.buffers import Array, numbers
from cooc.store.parts import Part
from cooc.store.tables import SCHEMAS


def frequent_words(parts: list[Part], min_count: int) -> Iterator[pa.Table]:
    """The rows with f >= min_count. The files descend by f, so the long tail is not read."""
    for part in parts:
        with part.open() as reader:
            for group in reader.row_groups:
                if (reader.bounds(group, "f") or (0, min_count))[1] >= min_count and len(rows := reader.read(group)):
                    yield rows.filter(pa.array(numbers(rows["f"].chunk(0)) >= min_count))


def selected_words(parts: list[Part], min_count: int, chosen: Array) -> Iterator[pa.Table]:
    """The same from a grouped word table, with the counts summed over the chosen groups."""
    for part in parts:
        with part.open(dictionaries=["word"]) as reader:
            for group in reader.row_groups:
                if (reader.bounds(group, "f_corpus") or (0, min_count))[1] < min_count or not reader.rows_in(group):
                    continue
                words, *counts, in_corpus, groups = (column.chunk(0) for column in reader.read(group).columns)
                ids, size = numbers(words.indices), len(words.dictionary)
                is_chosen, is_frequent = chosen[numbers(groups)], np.zeros(size, np.bool_)
                is_frequent[ids] = numbers(in_corpus) >= min_count
                sums = [
                    pa.nulls(size, pa.int64())
                    if column.null_count
                    else np.bincount(ids, numbers(column) * is_chosen, size).astype(np.int64)
                    for column in counts
                ]
                yield pa.table([words.dictionary, *sums], schema=SCHEMAS["words"]).filter(is_frequent)


def alphabetical(tables: Iterable[pa.Table]) -> pa.Table:
    """Rows of word tables in the order of their UTF-8 bytes, which is how words are numbered.

    A column at a time, and its memory given back at once: ten million words would otherwise fill a worker.
    """
    import pyarrow.compute as pc  # deferred: look-ups use this module, and do not come here

    wide = SCHEMAS["words"].set(0, pa.field("word", pa.large_string()))
    columns = pa.concat_tables([wide.empty_table(), *(table.cast(wide) for table in tables)]).columns
    columns[0] = columns[0].combine_chunks()
    order = pc.sort_indices(columns[0])
    for at in range(len(columns)):
        pa.default_memory_pool().release_unused()
        columns[at] = columns[at].take(order)
    return pa.table(columns, schema=wide)

"""The words that a count pairs, read from its word table."""

from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa

from cooc.store.buffers import Array, mask_of, numbers
from cooc.store.parts import Part, PartReader
from cooc.store.tables import SCHEMAS


def frequent_words(parts: list[Part], min_count: int) -> Iterator[pa.Table]:
    """Yields the rows with f >= min_count. The files descend by f, so the long tail is not read."""
    for part in parts:
        with part.open() as reader:
            for rows in _row_groups_reaching(reader, "f", min_count):
                yield rows.filter(mask_of(numbers(rows["f"].chunk(0)) >= min_count))


def selected_words(parts: list[Part], min_count: int, chosen: Array) -> Iterator[pa.Table]:
    """Yields the words of a grouped word table, with their counts summed over the chosen groups.

    `min_count` tests a word's frequency in the whole corpus.
    """
    for part in parts:
        with part.open(dictionaries=["word"]) as reader:
            for rows in _row_groups_reaching(reader, "f_corpus", min_count):
                yield _summed_over_groups(rows, min_count, chosen)


def _row_groups_reaching(reader: PartReader, column: str, min_count: int) -> Iterator[pa.Table]:
    """Yields the row groups in which the column may be as high as `min_count`."""
    for row_group in reader.row_groups:
        if reader.may_reach(row_group, column, min_count) and reader.rows_in(row_group):
            yield reader.read(row_group)


def _summed_over_groups(rows: pa.Table, min_count: int, chosen: Array) -> pa.Table:
    """Returns one row for each frequent word of a row group, which holds all of that word's rows."""
    words = rows["word"].chunk(0)
    ids = numbers(words.indices)
    size = len(words.dictionary)
    is_chosen = chosen[numbers(rows["group_id"].chunk(0))]
    columns = [words.dictionary]
    for name in ("f", "d", "w"):
        counts = rows[name].chunk(0)
        if counts.null_count:  # windows were not counted
            columns.append(pa.nulls(size, pa.int64()))
        else:
            columns.append(np.bincount(ids, numbers(counts) * is_chosen, size).astype(np.int64))
    is_frequent = np.zeros(size, np.bool_)
    is_frequent[ids] = numbers(rows["f_corpus"].chunk(0)) >= min_count
    return pa.table(columns, schema=SCHEMAS["words"]).filter(is_frequent)


def alphabetical(tables: Iterable[pa.Table]) -> pa.Table:
    """Returns the rows of word tables in the order of their UTF-8 bytes, which is how words are numbered.

    It sorts a column at a time and gives its memory back at once: ten million words would otherwise fill a worker.
    """
    import pyarrow.compute as pc  # deferred: look-ups use this module, and do not come here

    wide = SCHEMAS["words"].set(0, pa.field("word", pa.large_string()))
    batches = (batch for table in tables for batch in table.cast(wide).to_batches())
    columns = pa.Table.from_batches(batches, wide).columns
    columns[0] = columns[0].combine_chunks()
    order = pc.sort_indices(columns[0])
    for at in range(len(columns)):
        pa.default_memory_pool().release_unused()
        columns[at] = columns[at].take(order)
    return pa.table(columns, schema=wide)

"""The words that a count pairs, read from its word table."""

from collections.abc import Iterator

import pyarrow as pa

from cooc.store.buffers import numbers
from cooc.store.parts import Part
from cooc.store.tables import SCHEMAS


def frequent_words(parts: list[Part], min_count: int) -> Iterator[pa.Table]:
    """The rows with f >= min_count. The files descend by f, so the long tail is not read."""
    for part in parts:
        with part.open() as reader:
            for group in reader.groups:
                if (reader.bounds(group, "f") or (0, min_count))[1] >= min_count and len(rows := reader.read(group)):
                    yield rows.filter(pa.array(numbers(rows["f"].chunk(0)) >= min_count))


def alphabetical(tables: list[pa.Table]) -> pa.Table:
    """Rows of word tables in the order of their UTF-8 bytes, which is how words are numbered."""
    wide = SCHEMAS["words"].set(0, pa.field("word", pa.large_string()))
    rows = pa.concat_tables([wide.empty_table(), *(table.cast(wide) for table in tables)])
    return rows.sort_by("word").combine_chunks()

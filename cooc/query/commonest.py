"""The commonest words."""

import pyarrow as pa

from cooc.counts.stored import StoredCounts
from cooc.query.words import least_of_frequent_words


def commonest(counts: StoredCounts) -> pa.Table:
    """Returns the word table's rows from the most frequent down, without a large corpus's long tail."""
    rows = pa.concat_tables(counts.terms("words", least_of_frequent_words(counts)))
    return rows.sort_by([("f", "descending"), ("word", "ascending")])

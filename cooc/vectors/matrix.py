"""Stored pair counts as numbers in memory."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pyarrow as pa
from scipy import sparse

from cooc.counting.stored import StoredCounts
from cooc.counting.tiles import Layer, read_tiles, tiles_of
from cooc.counting.vocabulary import alphabetical, frequent_words
from cooc.errors import CoocError
from cooc.kernels.arrays import Array
from cooc.kernels.rows import Entries
from cooc.kernels.vocabulary import Vocabulary


def words_by_frequency(counts: StoredCounts) -> pa.Array:
    """The paired terms, the most frequent first. This is the order of a matrix's rows."""
    tables = list(frequent_words(counts.parts["words"], counts.settings.min_count))
    if not sum(map(len, tables)):
        raise CoocError(f"{counts.folder} pairs no words. Count with a lower --min-count.")
    terms = alphabetical([*tables, *frequent_words(counts.parts.get("phrases", []), 1)])
    return terms.sort_by([("f", "descending")])["word"].combine_chunks()  # the sort is stable


def stored_entries(counts: StoredCounts, layer: Layer, vocabulary: Vocabulary) -> Iterator[Entries]:
    tiles = tiles_of(counts.parts["window_pairs" if layer is None else "span_pairs"], layer)
    return (entries for _, own_layer, entries in read_tiles(tiles, vocabulary) if own_layer == layer)


def sparse_matrix(
    entries: Iterable[tuple[Array, Array, Array]], shape: tuple[int, int], dtype: Any
) -> sparse.csr_array:
    parts = [(np.empty(0, np.int32), np.empty(0, np.int32), np.empty(0, dtype))]
    parts += [(rows, columns, values.astype(dtype)) for rows, columns, values in entries]
    rows, columns, values = map(np.concatenate, zip(*parts, strict=True))
    del parts
    return sparse.csr_array((values, (rows, columns)), shape=shape)

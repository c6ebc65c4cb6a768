"""The words whose pairs are counted, numbered alphabetically, and which of their pairs are wanted."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa

from cooc.counts.choice import DEFAULT_MIN_PAIR_COUNT
from cooc.kernels.arrays import Array
from cooc.kernels.chunk import Chunk
from cooc.kernels.layout import ENCODED_WORDS, RowGroupSplitter, WordEncoder
from cooc.kernels.pair_index import PairIndex
from cooc.kernels.row_keys import are_composite, composite_keys, distances_in, groups_in, words_in
from cooc.kernels.rows import Entries
from cooc.store.tables import ROW_GROUP_ROWS, SCHEMAS


@dataclass(frozen=True)
class PairedVocabulary:
    """A pair is stored once, with x before y in the order of `words`, which is that of their UTF-8 bytes.

    With neither `pairs` nor `is_listed`, all pairs are wanted.
    """

    words: pa.Array
    pairs: Array | None = None  # where pairs are listed: their ids, in ascending order
    is_listed: Array | None = None  # where words are listed: whether each word is one of them
    group_ids: Mapping[Any, int] | None = None  # where there are groups: the id for each one's field values

    @classmethod
    def of_pairs(cls, pairs: Sequence[tuple[str, str]]) -> "PairedVocabulary":
        """Numbers the terms of listed pairs. An empty term is left out, and so is the pair of a term with itself."""
        terms = sorted({term for pair in pairs for term in pair if term})
        ids = {term: index for index, term in enumerate(terms)}
        distinct = set()
        for x, y in pairs:
            if x and y and x != y:
                distinct.add((min(ids[x], ids[y]), max(ids[x], ids[y])))
        return cls(pa.array(terms, pa.large_string()), np.array(sorted(distinct), np.int64).reshape(-1, 2))

    @property
    def group_count(self) -> int:
        """How many groups there are. Without groups, the corpus is the only one."""
        return len(self.group_ids) if self.group_ids else 1

    def groups_of(self, chunk: Chunk) -> Array | None:
        """Returns the id of each document's group, or None if there are no groups."""
        if self.group_ids is None:
            return None
        ids = np.array([self.group_ids.get(values, -1) for values in chunk.group_values], np.int32)
        return ids[chunk.groups]

    @cached_property
    def pair_index(self) -> PairIndex:
        """Finds the listed pairs."""
        assert self.pairs is not None
        return PairIndex(self.pairs[:, 0], self.pairs[:, 1], len(self.words))

    def wanted(self, entries: Entries) -> Entries:
        """Returns the entries that the scope covers. x must not come after y."""
        if self.is_listed is not None:
            return entries.where(self.is_listed[words_in(entries.rows)] | self.is_listed[entries.columns])
        if self.pairs is not None:
            words = words_in(entries.rows)
            is_with_itself = words == entries.columns  # which only positions count
            return entries.where((self.pair_index.find(words, entries.columns) >= 0) | is_with_itself)
        return entries

    def once_each(self, entries: Entries) -> Entries:
        """Returns the entries with each pair once, and with x before y.

        Only the rows of listed words need this. They hold the earlier words as well as the later ones, so a pair of
        two listed words stands in both of their rows.
        """
        if self.is_listed is None:
            return entries
        is_repeat = (words_in(entries.rows) > entries.columns) & self.is_listed[entries.columns]
        entries = entries.where(~is_repeat)
        words = words_in(entries.rows)
        x = np.minimum(words, entries.columns)
        y = np.maximum(words, entries.columns)
        if are_composite(entries.rows):
            signs = np.where(x == words, 1, -1)  # a distance is measured from x
            x = composite_keys(x, signs * distances_in(entries.rows), groups_in(entries.rows))
        return entries._replace(rows=x, columns=y)


class PairTableEncoder:
    """Spells entries out as row groups of a pair table.

    The entries of one call cover a narrow range of x. They are cut by ranges of y, so each row group covers a narrow
    range of both, and Parquet's statistics lead a reader to one word's partners in either column. Where a row holds a
    pair's whole count, the rare pairs stand apart: they are most of the rows, and a ranking skips them.
    """

    def __init__(self, words: pa.Array, table: str) -> None:
        self._encoder = WordEncoder(words)
        with_documents = "d_xy" in SCHEMAS[table].names
        rare_below = DEFAULT_MIN_PAIR_COUNT if table in ("span_pairs", "window_pairs") else 0
        self._splitter = RowGroupSplitter(len(words), ROW_GROUP_ROWS, with_documents, rare_below)
        x, y, *numbers = SCHEMAS[table]
        self._schema = pa.schema([x.with_type(ENCODED_WORDS), y.with_type(ENCODED_WORDS), *numbers])

    def row_groups(self, entries: Entries, span: int | None = None) -> Iterator[pa.RecordBatch]:
        """Yields the entries as row groups, which the next call overwrites. Only the span tables need `span`."""
        for row_group, partners in self._splitter.split(entries):
            columns = [self._column(name, row_group, partners, span) for name in self._schema.names]
            yield pa.record_batch(columns, schema=self._schema)

    def _column(self, name: str, entries: Entries, partners: Array, span: int | None) -> pa.Array | Array:
        match name:
            case "x":
                return self._encoder.encode(words_in(entries.rows))
            case "y":
                return self._encoder.spell(entries.columns, partners)
            case "span":
                return np.full(len(entries.rows), span)
            case "distance":
                return distances_in(entries.rows)
            case "group_id":
                return groups_in(entries.rows)
            case "d_xy":
                return entries.documents
            case _:  # f_xy, w_xy or n
                return entries.counts
